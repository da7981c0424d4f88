//! The rows under a sheet's header as viewpoints.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::grid::{DATE, Grid};
use super::header::{self, Header};
use super::{priority, rule_names};
use crate::config::Priority;
use crate::config::typed::composed;
use crate::lang::tr;
use crate::text::{excerpt, one_line, pattern};
use crate::viewpoints::catalogue::Entry;
use crate::words;

pub const MAX_VIEWPOINTS: usize = 2000;
const MAX_TEXT_LENGTH: usize = 300;

/// One viewpoint of a sheet, or of the catalogue.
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
    pub fn of_entry(entry: &'static Entry) -> Self {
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

/// The cells of one row that matter. Each is empty if the row says nothing there.
struct Line<'g> {
    index: usize,
    number: &'g str,
    name: &'g str,
    priority: &'g str,
    rule: &'g str,
    notes: Vec<String>,
    is_hidden: bool,
    is_struck: bool,
}

/// What a row hands down to those below it that leave a cell empty.
#[derive(Default)]
struct Above<'g> {
    number: &'g str,
    /// How many viewpoints there have been under that number.
    numbered: usize,
    name: &'g str,
    is_struck: bool,
    priority: &'g str,
    rule: &'g str,
    /// Whether it is the last of the rows that count.
    counts: bool,
}

struct Reader<'g> {
    grid: &'g Grid,
    header: &'g Header,
    above: Above<'g>,
    rows: Vec<Row>,
    /// The index in the sheet of the row that has each id, in lower case.
    ids: BTreeMap<String, usize>,
    /// The indexes of the rows that are hidden or struck through.
    left_out: Vec<usize>,
    /// The indexes of the rows that have no priority, and do not get that of the row above.
    without_priority: Vec<usize>,
}

pub fn read(grid: &Grid, header: &Header, warnings: &mut Vec<String>) -> Result<Vec<Row>> {
    let mut reader = Reader {
        grid,
        header,
        above: Above::default(),
        rows: Vec::new(),
        ids: BTreeMap::new(),
        left_out: Vec::new(),
        without_priority: Vec::new(),
    };
    for &index in grid.rows.keys().filter(|&&index| index > header.last_row) {
        if let Some(line) = Line::at(index, grid, header) {
            reader.add(line).with_context(|| grid.place(index))?;
        }
        if reader.rows.len() > MAX_VIEWPOINTS {
            break;
        }
    }
    if let Some(rows) = name_rows(grid, &reader.left_out) {
        warnings.push(tr!(
            "{rows}: a row that is hidden or struck through is left out",
            "{rows}: 非表示または取り消し線があるため、除外しました"
        ));
    }
    if let Some(rows) = name_rows(grid, &reader.without_priority) {
        warnings.push(tr!(
            "{rows}: the priority is empty, so it is the usual one of the rule, or P2. If the one above is meant, write it in",
            "{rows}: 優先度が空欄のため、ルールの標準の優先度（なければ P2）にしました。上の行と同じであれば、その値を記入してください"
        ));
    }
    Ok(reader.rows)
}

/// The place of the first of some rows, and the numbers of the others.
fn name_rows(grid: &Grid, indexes: &[usize]) -> Option<String> {
    let (&first, others) = indexes.split_first()?;
    let place = grid.place(first);
    if others.is_empty() {
        return Some(place);
    }
    let others = excerpt(&others.iter().map(|index| index + 1).join(", "), 100);
    Some(tr!(
        "{place} (and {others})",
        "{place}（および {others} 行目）"
    ))
}

impl<'g> Line<'g> {
    /// `None` for a heading across the table, or the header again on a new printed page.
    fn at(index: usize, grid: &'g Grid, header: &Header) -> Option<Self> {
        let own = |column: usize| grid.text(index, column);
        let name_column = header
            .names
            .iter()
            .rev()
            .find(|&&column| !own(column).is_empty());
        let name = name_column.map_or("", |&column| own(column));
        let note_columns = header
            .notes
            .iter()
            .copied()
            .filter(|&column| !own(column).is_empty());
        let has_a_priority = header
            .priority
            .is_some_and(|column| !own(column).is_empty());
        let says_something =
            !name.is_empty() || has_a_priority || note_columns.clone().next().is_some();
        if !says_something || header::is_the_name_title(name) {
            return None;
        }
        // A cell that is merged with those above it has their text, unless that was struck through.
        let shown = |column: usize| {
            let first_row = grid.first_row_of(index, column);
            if first_row <= header.last_row || grid.is_struck(first_row, column) {
                return "";
            }
            grid.text(first_row, column)
        };
        let notes = note_columns
            .map(shown)
            .filter(|note| !note.is_empty() && !is_unreadable(note));
        let is_struck = |&column: &usize| grid.is_struck(index, column);
        Some(Self {
            index,
            number: header.number.map_or("", own),
            name,
            priority: header.priority.map_or("", shown),
            rule: header.rule.map_or("", shown),
            notes: notes.map(|note| excerpt(note, MAX_TEXT_LENGTH)).collect(),
            is_hidden: grid.hidden_rows.contains(&index),
            is_struck: name_column
                .or(header.number.as_ref())
                .is_some_and(is_struck),
        })
    }
}

impl<'g> Reader<'g> {
    fn add(&mut self, line: Line<'g>) -> Result<()> {
        let has_own_name = !line.name.is_empty() && !is_ditto(line.name);
        let only_adds_notes = !has_own_name && line.number.is_empty() && self.above.counts;
        if only_adds_notes && let Some(above) = self.rows.last_mut() {
            if line.is_hidden {
                return Ok(());
            }
            above.notes.extend(line.notes);
            // A viewpoint is as urgent as the most urgent of its examples.
            if !line.priority.is_empty() && !is_ditto(line.priority) {
                above.priority = above
                    .priority
                    .min(priority::read(readable(line.priority)?)?);
            }
            return Ok(());
        }
        let is_the_same_viewpoint = !has_own_name || line.name == self.above.name;
        let takes_over = |cell: &str| is_ditto(cell) || cell.is_empty() && is_the_same_viewpoint;
        let priority_above = self.above.priority;
        if has_own_name {
            (self.above.name, self.above.is_struck) = (line.name, line.is_struck);
        }
        if !takes_over(line.rule) {
            self.above.rule = line.rule;
        }
        // In CSV, an empty priority may have been merged with the one above, and so may the next.
        let may_be_merged = self.grid.merges.is_none() && line.priority.is_empty();
        if !takes_over(line.priority) && !may_be_merged {
            self.above.priority = line.priority;
        }
        if !line.number.is_empty() {
            (self.above.number, self.above.numbered) = (line.number, 0);
        }
        self.above.numbered += 1;
        self.above.counts = !(line.is_hidden || line.is_struck || self.above.is_struck);
        if !self.above.counts {
            self.left_out.push(line.index);
            return Ok(());
        }

        let name = self.name()?;
        let rules = match readable(self.above.rule)? {
            "" => rule_names::named(&name),
            listed => rule_names::listed(listed)?,
        };
        let usual = rules
            .iter()
            .map(|entry| entry.priority)
            .min()
            .unwrap_or(Priority::P2);
        let priority = match (readable(self.above.priority)?, self.rows.last()) {
            ("", _) => usual,
            (_, Some(above)) if may_be_merged && is_the_same_viewpoint => above.priority,
            // The guess may raise a row's priority, but must not let it slip through a gate.
            _ if may_be_merged => usual.min(priority::read(priority_above)?),
            (cell, _) => priority::read(cell)?,
        };
        let differs_from_above = self
            .rows
            .last()
            .is_some_and(|above| above.priority != priority);
        if self.header.priority.is_some() && line.priority.is_empty() && differs_from_above {
            self.without_priority.push(line.index);
        }
        let id = self.id(line.index)?;
        self.rows.push(Row {
            id,
            name_ja: name.clone(),
            name,
            priority,
            rules,
            notes: line.notes,
        });
        Ok(())
    }

    fn name(&self) -> Result<String> {
        // A line break in Japanese text stands for no space.
        pattern!(BREAK, r"([^\x00-\x7f])[ \r]*\n\s*");
        let cell = readable(self.above.name)?;
        ensure!(
            !cell.is_empty(),
            tr!("its viewpoint is empty", "テスト観点が空欄です")
        );
        let name = composed(&one_line(&BREAK.replace_all(cell, "$1"))).into_owned();
        Ok(excerpt(&name, MAX_TEXT_LENGTH))
    }

    /// Rows that are left out are counted too, so that hiding one changes no other's id.
    fn id(&mut self, index: usize) -> Result<String> {
        let Above {
            number, numbered, ..
        } = self.above;
        let id = match number {
            _ if self.header.number.is_none() => numbered.to_string(),
            "" => bail!(tr!("its No is empty", "No が空欄です")),
            DATE => bail!(tr!(
                "Excel has turned its No into a date; format the column as text and type it again",
                "No が Excel によって日付に変換されています。列の書式を文字列にして入力し直してください"
            )),
            _ if numbered == 1 => as_tag(readable(number)?),
            // One No is merged over several viewpoints.
            _ => format!("{}+{}", as_tag(readable(number)?), numbered - 1),
        };
        if let Some(earlier) = self.ids.insert(id.to_ascii_lowercase(), index) {
            bail!(tr!(
                "No {id} is also in row {}, so a tag could not tell them apart",
                "No {id} は {} 行目にもあり、タグで区別できません",
                earlier + 1
            ));
        }
        Ok(id)
    }
}

/// A tag can hold no space.
fn as_tag(cell: &str) -> String {
    let usual = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(cell);
    excerpt(&usual.split_whitespace().join("_"), 60)
}

fn is_ditto(cell: &str) -> bool {
    words::DITTO.is_all_of(cell)
}

/// Whether a cell shows a formula's error or a date where words should be. CSV keeps an error as text.
fn is_unreadable(cell: &str) -> bool {
    pattern!(ERROR, r"^#(N/A|NAME\?|DIV/0!|[A-Z_]+!|スピル!)$");
    cell == DATE || ERROR.is_match(cell)
}

fn readable(cell: &str) -> Result<&str> {
    ensure!(
        cell != DATE,
        tr!(
            "Excel has turned one of its cells into a date; format the column as text and type it again",
            "セルが Excel によって日付に変換されています。列の書式を文字列にして入力し直してください"
        )
    );
    ensure!(
        !is_unreadable(cell),
        tr!(
            "one of its cells shows the error {cell}; repair the formula, or type the value",
            "セルがエラー {cell} になっています。数式を直すか、値を入力してください"
        )
    );
    Ok(cell)
}
