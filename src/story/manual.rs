//! The `Manual Testing Results` comment, in either layout.

use std::collections::BTreeMap;

use super::issue::Comment;
use super::markdown::{self, Line, Row, Shape, rows};
use super::phrase::{key, labelled, value_of};
use super::reading;
use super::scenario::{Kind, Scenario, numbered};
use super::verdict::Verdict;
use crate::text::pattern;

const STATUS: &[&str] = &[
    "status",
    "result",
    "verdict",
    "verified",
    "状態",
    "ステータス",
    "結果",
    "判定",
    "確認",
    "確認済み",
];
const INPUT: &[&str] = &["input", "steps", "入力", "入力値", "手順"];
const EXPECTED: &[&str] = &[
    "expected",
    "expectedresult",
    "errormessage",
    "message",
    "期待",
    "期待値",
    "期待結果",
    "エラーメッセージ",
    "メッセージ",
];
const NAME: &[&str] = &["scenario", "case", "name", "シナリオ", "ケース", "項目"];

#[derive(Debug, Default)]
pub struct Results {
    pub place: String,
    pub version: Option<String>,
    pub criteria: BTreeMap<usize, Scenario>,
    /// Edge cases, errors and flows, as yet without ids.
    pub others: Vec<Scenario>,
    /// The kinds that have a section.
    pub sections: Vec<Kind>,
    pub scores: Vec<ScoreRow>,
}

/// A row of the risk table, as typed.
#[derive(Debug)]
pub struct ScoreRow {
    pub scenario: String,
    pub kind: String,
    pub impact: String,
    pub probability: String,
    pub priority: String,
    pub reason: String,
}

pub fn read(comments: &[Comment]) -> Option<Results> {
    pattern!(TITLE, "^(manualtest(ing)?results?|手動テスト(の)?結果)");
    pattern!(RISK, "risk|リスク");
    let (comment, lines) = reading::latest(comments, &TITLE)?;
    let mut results = Results {
        place: comment.place.clone(),
        version: markdown::field(
            &lines,
            &["formatversion", "フォーマットバージョン", "形式バージョン"],
        )
        .map(str::to_owned),
        ..Results::default()
    };
    // Headings below a section's own, such as `#### AC1`, belong to it.
    let mut skipped_until = 0;
    for (at, line) in lines.iter().enumerate() {
        let Some((title, body)) = line
            .level()
            .filter(|_| at >= skipped_until)
            .and_then(|_| markdown::sections(&lines[at..]).next())
        else {
            continue;
        };
        let title = key(title);
        match Kind::named(&title) {
            _ if RISK.is_match(&title) => results.scores.extend(rows(body).map(score_row)),
            None => continue,
            Some(kind) => {
                results.sections.push(kind);
                match kind {
                    Kind::Main => {
                        read_criteria(&lines[at..=at + body.len()], &mut results.criteria)
                    }
                    _ => results.others.extend(cases(body, kind)),
                }
            }
        }
        skipped_until = at + 1 + body.len();
    }
    Some(results)
}

/// The latest comment that gives a verdict on a criterion, whatever its heading.
pub fn without_heading(comments: &[Comment]) -> Option<&Comment> {
    comments.iter().rfind(|comment| {
        let mut criteria = BTreeMap::new();
        read_criteria(&markdown::read(&comment.body), &mut criteria);
        criteria
            .values()
            .any(|criterion| criterion.verdict != Verdict::Untested)
    })
}

/// Layout 1 names each criterion twice: once with its clauses, once with its result.
fn read_criteria(lines: &[Line], criteria: &mut BTreeMap<usize, Scenario>) {
    pattern!(
        CLAUSE,
        r"(?i)^(given|when|then|and)\b|^(前提|操作|もし|期待|結果|ならば)"
    );
    for entry in lines.chunk_by(|_, next| numbered(&next.text).is_none()) {
        let Some((number, first)) = numbered(&entry[0].text) else {
            continue;
        };
        let (mut verdict, first) = match &entry[0].shape {
            Shape::Row(cells) => (
                cells.iter().rev().find_map(|cell| Verdict::split(cell).0),
                cells.get(1).map_or("", |cell| Verdict::split(cell).1),
            ),
            _ => Verdict::split(first),
        };
        verdict = verdict.or(entry[0]
            .text
            .split(char::is_alphanumeric)
            .next()
            .and_then(Verdict::stated));
        let mut clauses = vec![first];
        for line in entry[1..].iter().filter(|line| line.shape != Shape::Code) {
            match status(&line.text) {
                Some(stated) => verdict = verdict.max(Some(stated)),
                None if CLAUSE.is_match(&line.text) => clauses.push(&line.text),
                None => {}
            }
        }
        let known = criteria.entry(number).or_default();
        known.complete_with(Scenario::from_clauses(clauses));
        known.verdict = verdict.unwrap_or(known.verdict);
    }
}

/// The verdict of a line such as `✅ Status: PASS`, or of one that is nothing but a verdict.
fn status(line: &str) -> Option<Verdict> {
    match value_of(line, STATUS) {
        Some(value) => Verdict::stated(value).or_else(|| Verdict::split(line).0),
        None => {
            Some(Verdict::split(line))
                .filter(|(_, rest)| rest.is_empty())?
                .0
        }
    }
}

/// Whatever is listed without a verdict was seen to work.
fn cases(lines: &[Line], kind: Kind) -> Vec<Scenario> {
    pattern!(NOTHING, r"^(none(found)?|na|なし|特になし|該当なし|)$");
    let prose: Vec<_> = lines
        .iter()
        .filter(|line| matches!(line.shape, Shape::Item | Shape::Text | Shape::Heading(_)))
        .collect();
    let mut found: Vec<Scenario> = rows(lines).map(case_in_row).collect();
    for group in prose.chunk_by(|_, next| next.depth > 0) {
        let (label, listed) = group.split_at(usize::from(group[0].depth == 0));
        // A label stands over one case, unless the bullets are cases with names and verdicts of their own.
        let is_case = |line: &&Line| {
            line.opens_entry()
                && status(&line.text).is_none()
                && labelled(&line.text).is_some_and(|(_, value)| Verdict::split(value).0.is_some())
        };
        let is_numbered_list = listed
            .iter()
            .any(|line| line.depth > 1 && status(&line.text).is_some());
        if label.is_empty() || is_numbered_list || listed.iter().any(is_case) {
            found.extend(listed.chunk_by(|_, next| !next.opens_entry()).map(case));
        } else if !listed.is_empty()
            || is_case(&&Line {
                shape: Shape::Item,
                depth: 1,
                ..group[0].clone()
            })
        {
            found.push(case(group));
        }
    }
    found.retain(|case| !NOTHING.is_match(&key(&case.name)));
    found
        .into_iter()
        .map(|case| Scenario { kind, ..case })
        .collect()
}

fn case(lines: &[&Line]) -> Scenario {
    pattern!(
        ASIDE,
        "^(actual|notes?|evidence|実際|実際の結果|実測|備考)$"
    );
    let (name, rest) = labelled(&lines[0].text).unwrap_or((&lines[0].text, ""));
    let ((on_name, name), (on_rest, details)) = (Verdict::split(name), Verdict::split(rest));
    let mut scenario = Scenario {
        name: name.to_owned(),
        ..Scenario::default()
    };
    let (mut verdict, mut seen) = (on_name.max(on_rest), vec![details]);
    for line in &lines[1..] {
        if let Some(stated) = status(&line.text) {
            verdict = verdict.max(Some(stated));
        } else if let Some(input) = value_of(&line.text, INPUT) {
            input.clone_into(&mut scenario.when);
        } else if let Some(expected) = value_of(&line.text, EXPECTED) {
            expected.clone_into(&mut scenario.then);
        } else if !labelled(&line.text).is_some_and(|(label, _)| {
            ASIDE.is_match(&key(label)) || STATUS.contains(&key(label).as_str())
        }) {
            let (marked, text) = Verdict::split(&line.text);
            verdict = verdict.max(marked);
            seen.push(text);
        }
    }
    seen.retain(|text| !text.is_empty());
    scenario.complete_with(Scenario {
        then: seen.join("; "),
        ..Scenario::default()
    });
    Scenario {
        verdict: verdict.unwrap_or(Verdict::Passed),
        ..scenario
    }
}

fn case_in_row(row: Row) -> Scenario {
    let code = row.cell(|column| column.starts_with("http"));
    let message = row.under(EXPECTED);
    // A table may have both a status code and a result; the result is the last.
    let mut verdicts = row
        .0
        .iter()
        .rev()
        .filter(|(column, _)| STATUS.contains(&column.as_str()));
    Scenario {
        name: row.under(NAME),
        when: row.under(INPUT),
        then: if key(&code).is_empty() {
            message
        } else {
            format!("{message} (HTTP {code})")
        },
        verdict: verdicts
            .find_map(|(_, cell)| Verdict::stated(cell))
            .unwrap_or(Verdict::Passed),
        ..Scenario::default()
    }
}

fn score_row(row: Row) -> ScoreRow {
    let about = |words: &[&str]| row.cell(|column| words.iter().any(|word| column.contains(word)));
    let factor = |words: &[&str]| {
        row.cell(|column| {
            !column.starts_with("priority")
                && !column.starts_with("優先")
                && words.iter().any(|word| column.contains(word))
        })
    };
    ScoreRow {
        scenario: about(NAME),
        kind: about(&["type", "種別", "種類"]),
        impact: factor(&["impact", "影響"]),
        probability: factor(&["probability", "likelihood", "確率", "可能性"]),
        priority: about(&["priority", "優先"]),
        reason: about(&["reason", "理由", "根拠"]),
    }
}
