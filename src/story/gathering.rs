//! Joins the story's criteria, the manual results and the rows of the risk table into one list of scenarios.

use super::manual::{Results, ScoreRow};
use super::phrase::{Terms, key, quotations};
use super::scenario::{CaseType, Scenario, numbered};
use crate::lang::{Lang, tr};

/// How much of a short name must be found in a scenario for the two to be the same.
const SAME_CASE: f64 = 0.75;

pub struct Gathered<'a> {
    pub scenario: Scenario,
    pub row: Option<&'a ScoreRow>,
}

pub fn gather<'a>(
    criteria: Vec<Scenario>,
    results: Option<&'a Results>,
    lang: Lang,
    warnings: &mut Vec<String>,
) -> Vec<Gathered<'a>> {
    let mut scenarios = criteria;
    let Some(results) = results else {
        return scenarios
            .into_iter()
            .map(|scenario| Gathered {
                scenario,
                row: None,
            })
            .collect();
    };
    warnings.extend(omissions(&scenarios, results, lang));
    for (number, tested) in &results.criteria {
        let id = format!("AC{number}");
        match scenarios.iter_mut().find(|scenario| scenario.id == id) {
            Some(scenario) => take_result(scenario, tested),
            None => scenarios.push(Scenario {
                id,
                ..tested.clone()
            }),
        }
    }
    // The story's own edge cases and errors come back under those headings, without their numbers.
    let has_number = |scenario: &Scenario| {
        numbered(&scenario.id).is_some_and(|(number, _)| results.criteria.contains_key(&number))
    };
    let mut open: Vec<_> = scenarios
        .iter()
        .enumerate()
        .filter(|(_, scenario)| !has_number(scenario))
        .map(|(at, scenario)| (at, scenario.terms()))
        .collect();
    for case in &results.others {
        let (name, terms) = (Terms::in_text(&case.name), case.terms());
        let is_same = |(at, own): &&(usize, Terms)| {
            let criterion = &scenarios[*at];
            let says_it = |message: &&str| {
                key(message).chars().count() >= 8 && key(&case.then).contains(&key(message))
            };
            criterion.kind == case.kind
                && ((name.len() > 1 && name.share_in(own) >= SAME_CASE)
                    || quotations(&criterion.then).iter().any(says_it))
        };
        let best = open
            .iter()
            .rev()
            .filter(is_same)
            .max_by(|a, b| terms.likeness(&a.1).total_cmp(&terms.likeness(&b.1)));
        if let Some(&(at, _)) = best {
            take_result(&mut scenarios[at], case);
            open.retain(|other| other.0 != at);
        } else {
            scenarios.push(Scenario {
                id: next_id(&scenarios, case.kind),
                ..case.clone()
            });
        }
    }
    with_rows(scenarios, results, lang, warnings)
}

fn take_result(scenario: &mut Scenario, tested: &Scenario) {
    scenario.complete_with(tested.clone());
    scenario.verdict = tested.verdict;
}

fn next_id(scenarios: &[Scenario], kind: CaseType) -> String {
    let prefix = match kind {
        CaseType::Main => "RISK",
        CaseType::Edge => "EDGE",
        CaseType::Error => "ERR",
        CaseType::Flow => "FLOW",
    };
    let taken = scenarios
        .iter()
        .filter(|scenario| scenario.id.starts_with(prefix))
        .count();
    format!("{prefix}{}", taken + 1)
}

/// The surest pairs of a row and a scenario are made first. A row that is left over is a scenario of its own.
fn with_rows<'a>(
    mut scenarios: Vec<Scenario>,
    results: &'a Results,
    lang: Lang,
    warnings: &mut Vec<String>,
) -> Vec<Gathered<'a>> {
    let known: Vec<_> = scenarios
        .iter()
        .map(|scenario| (key(&scenario.id), key(&scenario.name), scenario.terms()))
        .collect();
    let mut pairs = Vec::new();
    for (row_at, row) in results.scores.iter().enumerate() {
        let number = numbered(&row.scenario)
            .or_else(|| numbered(&row.kind))
            .map(|(number, _)| format!("ac{number}"));
        let (said, terms) = (key(&row.scenario), Terms::in_text(&row.scenario));
        for (at, (id, name, own)) in known.iter().enumerate() {
            let sureness = match &number {
                Some(number) if number == id => 4.0,
                Some(_) => continue,
                None if !said.is_empty() && (said == *name || said == *id) => 3.0,
                None if terms.share_in(own) >= SAME_CASE => {
                    terms.share_in(own) + terms.likeness(own)
                }
                None => continue,
            };
            pairs.push((sureness, row_at, at));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut rows = vec![None; scenarios.len()];
    let mut is_placed = vec![false; results.scores.len()];
    for (_, row_at, at) in pairs {
        if rows[at].is_none() && !is_placed[row_at] {
            (rows[at], is_placed[row_at]) = (Some(&results.scores[row_at]), true);
        }
    }
    for (row, _) in results
        .scores
        .iter()
        .zip(is_placed)
        .filter(|(_, is_placed)| !is_placed)
    {
        let kind = CaseType::named(&key(&row.kind)).unwrap_or_default();
        let (id, name, place) = (next_id(&scenarios, kind), &row.scenario, &results.place);
        warnings.push(tr!(
            lang,
            "{place}: the risk table's row \"{name}\" matches no scenario without a row, and is planned as {id}; name it as in the results, or by its AC number",
            "{place}: リスク表の行「{name}」に対応するシナリオがないため、{id} として扱います。結果と同じ名前か AC 番号で書いてください"
        ));
        scenarios.push(Scenario {
            id,
            kind,
            name: name.clone(),
            ..Scenario::default()
        });
        rows.push(Some(row));
    }
    scenarios
        .into_iter()
        .zip(rows)
        .map(|(scenario, row)| Gathered { scenario, row })
        .collect()
}

fn omissions(criteria: &[Scenario], results: &Results, lang: Lang) -> Vec<String> {
    let place = &results.place;
    let mut warnings = Vec::new();
    match &results.version {
        None => warnings.push(tr!(
            lang,
            "{place} has no Format Version, and is read as 1.0",
            "{place} に Format Version がないため、1.0 として読み取ります"
        )),
        Some(version) if !["1", "10", "v10"].contains(&key(version).as_str()) => {
            warnings.push(tr!(
                lang,
                "{place} has Format Version {version}, and is read as 1.0",
                "{place} の Format Version は {version} ですが、1.0 として読み取ります"
            ))
        }
        Some(_) => {}
    }
    let sections = [
        (CaseType::Edge, "Edge Cases"),
        (CaseType::Error, "Error Handling"),
        (CaseType::Flow, "Integration"),
    ];
    for (_, name) in sections
        .iter()
        .filter(|(kind, _)| !results.sections.contains(kind))
    {
        warnings.push(tr!(
            lang,
            "{place} has no {name} section",
            "{place} に {name} の節がありません"
        ));
    }
    // Testers number either the main scenarios or all of them.
    let (tested, all) = (results.criteria.len(), criteria.len());
    let main = criteria
        .iter()
        .filter(|criterion| criterion.kind == CaseType::Main)
        .count();
    if tested != all && tested != main {
        warnings.push(tr!(
            lang,
            "{place} has results for {tested} acceptance criteria, but the story has {all}, of which {main} are main scenarios",
            "{place} には受け入れ基準 {tested} 件の結果がありますが、ストーリーには {all} 件（うちメインシナリオ {main} 件）あります"
        ));
    }
    warnings
}
