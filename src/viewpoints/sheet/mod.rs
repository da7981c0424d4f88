//! A team's own sheet of viewpoints, as an Excel file or as CSV.

mod grid;
mod header;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use self::grid::Grid;
use self::header::Header;
use super::catalogue::{CATALOGUE, Entry};
use crate::config::Priority;
use crate::config::typed::{composed, fold, keyword};
use crate::lang::message;
use crate::text::{excerpt, one_line, pattern};

pub const MAX_BYTES: u64 = 20 << 20;
const MAX_VIEWPOINTS: usize = 2000;
const MAX_TEXT_LENGTH: usize = 300;

pub struct Row {
    pub id: String,
    pub name: String,
    pub name_ja: String,
    pub priority: Priority,
    /// Empty if no rule can judge it.
    pub rules: Vec<&'static Entry>,
    pub notes: Vec<String>,
}

impl Row {
    pub(super) fn of_entry(entry: &'static Entry) -> Self {
        Self {
            id: entry.id.to_owned(),
            name: entry.name.0.to_owned(),
            name_ja: entry.name.1.to_owned(),
            priority: entry.priority,
            rules: vec![entry],
            notes: Vec::new(),
        }
    }
}

/// The rows of every visible worksheet that has a header, or of the one that is named.
pub fn read(bytes: &[u8], only: Option<&str>) -> Result<Vec<Row>> {
    let grids = grid::read(bytes, only, |grid| Header::find(grid).is_some())?;
    let mut sheets = Vec::new();
    for grid in &grids {
        if let Some(header) = Header::find(grid) {
            sheets.push((&grid.name, rows_of(grid, &header)?));
        }
    }
    let names = grids
        .iter()
        .map(|grid| &grid.name)
        .filter(|name| !name.is_empty())
        .join(", ");
    let searched = if names.is_empty() {
        names
    } else {
        message!(" (sheets: {names})", "（シート: {names}）")
    };
    let rows = header::DEEPEST_ROW;
    ensure!(
        !sheets.is_empty(),
        message!(
            "no header was found in the first {rows} rows{searched}; one column must be headed テスト観点 or Viewpoint",
            "先頭 {rows} 行に見出し行がありません{searched}。「テスト観点」または「Viewpoint」という列が必要です"
        )
    );
    // Each sheet may count from 1.
    let overlap = !sheets
        .iter()
        .flat_map(|(_, rows)| rows)
        .map(|row| fold(&row.id))
        .all_unique();
    let mut all = Vec::new();
    for (name, rows) in sheets {
        let id = |id: String| {
            if overlap {
                format!("{}-{id}", name.split_whitespace().join("_"))
            } else {
                id
            }
        };
        all.extend(rows.into_iter().map(|row| Row {
            id: id(row.id),
            ..row
        }));
    }
    ensure!(
        !all.is_empty(),
        message!(
            "it has a header, and no viewpoint under it",
            "見出し行の下に観点がありません"
        )
    );
    ensure!(
        all.len() <= MAX_VIEWPOINTS,
        message!(
            "it has more than the limit of {MAX_VIEWPOINTS} viewpoints",
            "観点の数が上限の {MAX_VIEWPOINTS} 件を超えています"
        )
    );
    Ok(all)
}

/// The cells of one row that matter.
struct Line<'g> {
    id: String,
    name: Option<String>,
    priority: &'g str,
    rule: &'g str,
    notes: Vec<String>,
}

impl<'g> Line<'g> {
    /// `None` for a heading across the table, or the header again on a new printed page.
    fn of(cells: &'g BTreeMap<usize, String>, header: &Header) -> Option<Self> {
        let cell = |column: Option<usize>| {
            column
                .and_then(|column| cells.get(&column))
                .map_or("", String::as_str)
        };
        let name = header
            .names
            .iter()
            .rev()
            .find_map(|column| cells.get(column));
        let notes = header.notes.iter().filter_map(|column| cells.get(column));
        let line = Self {
            id: keyword_id(cell(header.number)),
            name: name.map(|name| excerpt(&composed(&joined_lines(name)), MAX_TEXT_LENGTH)),
            priority: cell(header.priority),
            rule: cell(header.rule),
            notes: notes.map(|note| excerpt(note, MAX_TEXT_LENGTH)).collect(),
        };
        let says_something = name.is_some() || !line.notes.is_empty() || !line.priority.is_empty();
        (says_something && !name.is_some_and(|name| header::is_the_name_title(name)))
            .then_some(line)
    }

    /// `earlier` are the rows above, each with its index in the sheet.
    fn id(&self, header: &Header, earlier: &[(usize, Row)]) -> Result<String> {
        let first_part = |row: &Row| row.id.split('+').next().map(str::to_owned);
        let id = match (&*self.id, earlier.last()) {
            ("", _) if header.number.is_none() => (earlier.len() + 1).to_string(),
            // One No is merged over several viewpoints.
            ("", Some((_, above))) => {
                let alike = earlier
                    .iter()
                    .rev()
                    .take_while(|(_, row)| first_part(row) == first_part(above));
                format!(
                    "{}+{}",
                    first_part(above).unwrap_or_default(),
                    alike.count()
                )
            }
            ("", None) => bail!(message!("its No is empty", "No が空欄です")),
            (grid::DATE, _) => bail!(message!(
                "Excel has turned its No into a date; format the column as text and type it again",
                "No が Excel によって日付に変換されています。列の書式を文字列にして入力し直してください"
            )),
            (id, _) => id.to_owned(),
        };
        match earlier
            .iter()
            .find(|(_, row)| row.id.eq_ignore_ascii_case(&id))
        {
            Some((index, _)) => bail!(message!(
                "No {id} is also in row {}, so a tag could not tell them apart",
                "No {id} は {} 行目にもあり、タグで区別できません",
                index + 1
            )),
            None => Ok(id),
        }
    }
}

/// CSV has no merged cells, only empty ones. So in both formats an empty name or priority is that of the row above.
fn rows_of(grid: &Grid, header: &Header) -> Result<Vec<Row>> {
    let (mut rows, mut priority_above): (Vec<(usize, Row)>, _) = (Vec::new(), None);
    let body = grid.rows.range(header.last_row + 1..);
    for (&index, line) in body.filter_map(|(index, cells)| Some((index, Line::of(cells, header)?)))
    {
        let name = match (&line.name, rows.last_mut()) {
            (Some(name), _) => name.clone(),
            (None, Some((_, above))) if line.id.is_empty() => {
                above.notes.extend(line.notes);
                continue;
            }
            (None, Some((_, above))) => above.name.clone(),
            (None, None) => Err(anyhow!(message!(
                "its viewpoint is empty",
                "テスト観点が空欄です"
            )))
            .context(grid.place(index))?,
        };
        let place = || grid.place(index);
        let rules = match (line.rule, rows.last()) {
            ("", Some((_, above))) if above.name == name => above.rules.clone(),
            ("", _) => named(&name),
            (rules, _) => listed(rules).with_context(place)?,
        };
        priority_above = priority(line.priority)
            .with_context(place)?
            .or(priority_above);
        let usual = rules.iter().map(|entry| entry.priority).min();
        let row = Row {
            id: line.id(header, &rows).with_context(place)?,
            name_ja: name.clone(),
            name,
            priority: priority_above.or(usual).unwrap_or(Priority::P2),
            rules,
            notes: line.notes,
        };
        rows.push((index, row));
        if rows.len() > MAX_VIEWPOINTS {
            break;
        }
    }
    Ok(rows.into_iter().map(|(_, row)| row).collect())
}

/// A tag can hold no space.
fn keyword_id(cell: &str) -> String {
    let usual = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(cell);
    excerpt(&usual.split_whitespace().join("_"), 60)
}

/// A line break in Japanese text stands for no space.
fn joined_lines(cell: &str) -> String {
    pattern!(BREAK, r"([^\x00-\x7f])[ \r]*\n\s*");
    one_line(&BREAK.replace_all(cell, "$1"))
}

/// Without its spaces, signs and the words that only say "check".
fn bare(name: &str) -> String {
    pattern!(
        FILLER,
        r"^the |(の?(チェック|確認|テスト|検証)|\b(check|test)s?)$"
    );
    let name = keyword(name);
    let bare = FILLER.replace_all(&name, "");
    bare.chars()
        .filter(|letter| letter.is_alphanumeric())
        .collect()
}

/// Only a whole name counts. "初期表示時の税額" is about tax, which no rule can judge.
fn named(name: &str) -> Vec<&'static Entry> {
    pattern!(ASIDE, r"[(（].*[)）]\s*$");
    let entries = |name: String| {
        let names = |entry: &Entry| {
            [entry.id, entry.name.0, entry.name.1]
                .into_iter()
                .chain(entry.other_names.split('|'))
                .map(bare)
                .collect_vec()
        };
        CATALOGUE
            .iter()
            .filter(|entry| !name.is_empty() && names(entry).contains(&name))
            .collect_vec()
    };
    let aside = ASIDE
        .find(name)
        .map(|aside| entries(bare(aside.as_str())))
        .unwrap_or_default();
    let mut found = entries(bare(&ASIDE.replace(name, "")));
    // "境界値（最大値）" is one of the boundaries.
    if found
        .iter()
        .any(|entry| aside.iter().any(|own| own.id == entry.id))
    {
        found.retain(|entry| aside.iter().any(|own| own.id == entry.id));
    }
    found
}

fn listed(cell: &str) -> Result<Vec<&'static Entry>> {
    if matches!(
        &*keyword(cell),
        "-" | "ー" | "―" | "none" | "なし" | "tag" | "タグ"
    ) {
        return Ok(Vec::new());
    }
    let mut rules = Vec::new();
    for name in cell
        .split([',', '、', '，', '/', ';', '\n'])
        .map(str::trim)
        .filter(|name| !name.is_empty())
    {
        let found = named(name);
        let (name, ids) = (
            excerpt(name, 60),
            CATALOGUE.iter().map(|entry| entry.id).join(", "),
        );
        ensure!(
            !found.is_empty(),
            message!(
                "its rule `{name}` is unknown; the rules are {ids}",
                "ルール `{name}` は存在しません。使えるルール: {ids}"
            )
        );
        rules.extend(found);
    }
    Ok(rules.into_iter().unique_by(|entry| entry.id).collect())
}

fn priority(cell: &str) -> Result<Option<Priority>> {
    pattern!(ASIDE, r"\s*[(:].*");
    Ok(Some(match &*ASIDE.replace(&one_line(&keyword(cell)), "") {
        "" => return Ok(None),
        "p0" | "0" | "s" | "最高" | "最重要" | "critical" => Priority::P0,
        "p1" | "1" | "a" | "高" | "high" => Priority::P1,
        "p2" | "2" | "b" | "中" | "medium" => Priority::P2,
        "p3" | "3" | "c" | "低" | "low" => Priority::P3,
        "n/a" | "na" | "-" | "ー" | "―" | "対象外" => Priority::NotApplicable,
        _ => {
            let cell = excerpt(cell, 40);
            bail!(message!(
                "its priority `{cell}` is unknown; write P0, P1, P2, P3 or N/A",
                "優先度 `{cell}` を解釈できません。P0、P1、P2、P3、N/A のいずれかにしてください"
            ))
        }
    }))
}
