//! The `Manual Testing Results` comment, in either layout.

use std::collections::BTreeMap;

use super::issue::Comment;
use super::markdown::{self, Line, Row, Shape, rows};
use super::phrase::{is_one_of, key, labelled, value_of};
use super::reading;
use super::scenario::{CaseType, Clause, Scenario, numbered};
use super::verdict::Verdict;
use crate::words::{self, Concept};

static STATUS: &[&Concept] = &[&words::STATUS_LABEL, &words::VERDICT_LABEL];
static INPUT: &[&Concept] = &[&words::INPUT_COLUMN];
static EXPECTED: &[&Concept] = &[&words::EXPECTED_COLUMN, &words::MESSAGE_COLUMN];

/// What the comment says of each scenario that was tried by hand.
#[derive(Debug, Default)]
pub struct Results {
    pub place: String,
    pub version: Option<String>,
    pub criteria: BTreeMap<usize, Scenario>,
    /// Edge cases, errors and flows, as yet without ids.
    pub others: Vec<Scenario>,
    /// The kinds that have a section.
    pub sections: Vec<CaseType>,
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
    let (comment, lines) = reading::latest(comments, &words::MANUAL_RESULTS_HEADING)?;
    let mut results = Results {
        place: comment.place.clone(),
        version: markdown::field(&lines, &words::FORMAT_VERSION_LABEL).map(str::to_owned),
        ..Results::default()
    };
    // Headings below a section's own, such as `#### AC1`, belong to it.
    let mut skipped_until = 0;
    for (at, line) in lines.iter().enumerate() {
        if at < skipped_until || line.level().is_none() {
            continue;
        }
        let Some((title, body)) = markdown::sections(&lines[at..]).next() else {
            continue;
        };
        let title = key(title);
        match CaseType::named(&title) {
            _ if words::RISK_HEADING.is_part_of(&title) => {
                results.scores.extend(rows(body).map(score_row))
            }
            None => continue,
            Some(kind) => {
                results.sections.push(kind);
                match kind {
                    CaseType::Main => {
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
                None if Clause::opening(&line.text).is_some()
                    || words::AND_KEYWORD.is_in(&line.text) =>
                {
                    clauses.push(&line.text)
                }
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
fn cases(lines: &[Line], kind: CaseType) -> Vec<Scenario> {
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
    found.retain(|case| {
        let name = key(&case.name);
        !name.is_empty() && !words::NOTHING_TO_LIST.is_all_of(&name)
    });
    found
        .into_iter()
        .map(|case| Scenario { kind, ..case })
        .collect()
}

fn case(lines: &[&Line]) -> Scenario {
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
            words::ASIDE_LABEL.is_all_of(&key(label)) || is_one_of(&key(label), STATUS)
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
        .filter(|(column, _)| is_one_of(column, STATUS));
    Scenario {
        name: row.under(&[&words::TITLE_COLUMN]),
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
    let about = |concept: &Concept| row.cell(|column| concept.is_part_of(column));
    // "Priority (Impact × Probability)" names both factors, and is neither.
    let factor = |concept: &Concept| {
        row.cell(|column| concept.is_part_of(column) && !words::SCORE_COLUMN.is_part_of(column))
    };
    ScoreRow {
        scenario: about(&words::TITLE_COLUMN),
        kind: about(&words::CASE_TYPE_COLUMN),
        impact: factor(&words::IMPACT_COLUMN),
        probability: factor(&words::PROBABILITY_COLUMN),
        priority: about(&words::SCORE_COLUMN),
        reason: about(&words::REASON_COLUMN),
    }
}
