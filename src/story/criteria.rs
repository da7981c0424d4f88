//! A story's acceptance criteria, whether they are a list, blocks of Gherkin or a table.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::gherkin::{self, Numbered};
use super::markdown::{self, Line, Row, Shape};
use super::phrase::key;
use super::scenario::{CaseType, Clause, Scenario, numbered};
use crate::config::typed::fold;
use crate::words;

/// One criterion while it is being read.
struct Entry<'a> {
    kind: CaseType,
    number: Option<usize>,
    /// Its lines of prose.
    lines: Vec<&'a str>,
    /// What a block of Gherkin or a table's row says of it.
    spelled_out: Option<Scenario>,
}

#[derive(Default)]
struct Reader<'a> {
    entries: Vec<Entry<'a>>,
    /// The kind that the last heading named.
    kind: CaseType,
    /// Further lines may belong to the last entry.
    is_open: bool,
    /// The last entry's first line is a title, and not a clause.
    is_titled: bool,
}

/// The acceptance criteria. One without a number of its own takes the next that no other has.
pub fn read(story: &[Line]) -> Vec<Scenario> {
    let lines = markdown::section(story, &words::CRITERIA_HEADING).unwrap_or_default();
    let mut reader = Reader::default();
    let is_one_block = |line: &Line, next: &Line| match next.shape {
        Shape::Code => line.shape == Shape::Code,
        Shape::Row(_) => true,
        _ => false,
    };
    for block in lines.chunk_by(is_one_block) {
        match block[0].shape {
            Shape::Code => {
                let code = block.iter().map(|line| line.text.as_str()).collect_vec();
                reader.add_scenarios(gherkin::read(&code));
            }
            Shape::Columns(_) | Shape::Row(_) => reader.add_scenarios(of_table(block)),
            _ => reader.add_prose(&block[0]),
        }
    }
    reader.into_scenarios()
}

impl<'a> Reader<'a> {
    fn begin(&mut self, number: Option<usize>, line: &'a str, is_titled: bool) {
        self.entries.push(Entry {
            kind: self.kind,
            number,
            lines: vec![line],
            spelled_out: None,
        });
        (self.is_open, self.is_titled) = (true, is_titled);
    }

    fn add_prose(&mut self, line: &'a Line) {
        let own = Scenario::from_clauses([line.text.as_str()]);
        let is_clause = own.name.is_empty();
        let last = self.entries.last();
        let has_clauses = last.is_some_and(|entry| entry.lines.len() > usize::from(self.is_titled));
        let starts_anew = if is_clause {
            Clause::Given.opens(&line.text)
                && line.depth <= usize::from(line.opens_entry())
                && has_clauses
        } else {
            line.opens_entry() && !(self.is_titled && words::AND_KEYWORD.is_in(&line.text))
        };
        if let Some((number, rest)) = numbered(&line.text) {
            self.begin(Some(number), rest, !Clause::Given.opens(rest));
        } else if line.level().is_some() {
            self.kind = CaseType::named(&key(&line.text)).unwrap_or(self.kind);
            self.is_open = false;
        } else if starts_anew
            || (!self.is_open && (is_clause || line.opens_entry()))
            || (line.opens_entry() && !own.when.is_empty() && !own.then.is_empty() && has_clauses)
        {
            self.begin(None, &line.text, false);
        } else if self.is_open
            && (line.depth > 0 || is_clause)
            && let Some(entry) = self.entries.last_mut()
        {
            entry.lines.push(&line.text);
        }
    }

    /// The first scenario belongs to the title that stands right above it, such as `AC1: A valid coupon`.
    fn add_scenarios(&mut self, scenarios: Vec<Numbered>) {
        for (number, scenario) in scenarios {
            match self.entries.last_mut() {
                Some(entry) if self.is_open && entry.is_the_title_for(number) => {
                    entry.number = entry.number.or(number);
                    entry.spelled_out = Some(scenario);
                }
                _ => self.entries.push(Entry {
                    kind: if scenario.kind == CaseType::Main {
                        self.kind
                    } else {
                        scenario.kind
                    },
                    number,
                    lines: Vec::new(),
                    spelled_out: Some(scenario),
                }),
            }
            self.is_open = false;
        }
    }

    fn into_scenarios(self) -> Vec<Scenario> {
        let taken: BTreeSet<_> = self
            .entries
            .iter()
            .filter_map(|entry| entry.number)
            .collect();
        let mut last = 0;
        let mut scenarios = Vec::new();
        for entry in self.entries {
            let next_free = (last + 1..).find(|number| !taken.contains(number));
            last = entry.number.or(next_free).unwrap_or_default();
            let mut scenario = Scenario::from_clauses(entry.lines);
            scenario.complete_with(entry.spelled_out.unwrap_or_default());
            scenarios.push(Scenario {
                id: format!("AC{last}"),
                kind: entry.kind,
                ..scenario
            });
        }
        scenarios
    }
}

impl Entry<'_> {
    /// Whether it has no clauses of its own, and no other number than that of a scenario which follows it.
    fn is_the_title_for(&self, number: Option<usize>) -> bool {
        let own = Scenario::from_clauses(self.lines.iter().copied());
        let has_another_number = self.number.zip(number).is_some_and(|(own, its)| own != its);
        own.given.is_empty() && own.then.is_empty() && !has_another_number
    }
}

/// A table has a row for each criterion, or else a row for each clause of one. Any other table holds no criteria.
fn of_table(table: &[Line]) -> Vec<Numbered> {
    let in_rows = markdown::rows(table).filter_map(of_row).collect_vec();
    let opens_with_a_clause = |line: &&Line| match &line.shape {
        Shape::Row(cells) => cells
            .first()
            .is_some_and(|cell| Clause::named(cell).is_some()),
        _ => false,
    };
    if table.iter().filter(opens_with_a_clause).count() < 2 {
        return in_rows;
    }
    gherkin::read(&table.iter().map(|line| line.text.as_str()).collect_vec())
}

fn of_row(row: Row) -> Option<Numbered> {
    // The key of the column `#` is empty.
    let id =
        row.cell(|column| column.is_empty() || words::CRITERION_NUMBER_COLUMN.is_all_of(column));
    let text = row.under(&[&words::TITLE_COLUMN]);
    let text = if text.is_empty() && numbered(&id).is_some() {
        row.under(&[&words::DESCRIPTION_COLUMN])
    } else {
        text
    };
    let (number, text) = match (numbered(&id), numbered(&text)) {
        (Some((number, rest)), _) if text.is_empty() => (Some(number), rest),
        (Some((number, _)), _) => (Some(number), text.as_str()),
        (None, Some((number, rest))) => (Some(number), rest),
        (None, None) => (
            fold(&id)
                .trim_end_matches('.')
                .parse::<u16>()
                .ok()
                .map(usize::from),
            text.as_str(),
        ),
    };
    let mut scenario = Scenario::from_clauses([text]);
    for clause in Clause::ALL {
        // A column may be headed in two languages, as "Given（前提）" is.
        let cell = row.cell(|column| names_clause(column, clause));
        let mut own = Scenario::from_clauses([cell.as_str()]);
        if own.name.is_empty() && !clause.text_in(&mut own).is_empty() {
            *clause.text_in(&mut scenario) = clause.text_in(&mut own).clone();
        } else if !key(&cell).is_empty() {
            *clause.text_in(&mut scenario) = cell;
        }
    }
    scenario.kind =
        CaseType::named(&key(&row.under(&[&words::CASE_TYPE_COLUMN]))).unwrap_or_default();
    let is_a_criterion = !scenario.then.is_empty() || !scenario.name.is_empty();
    is_a_criterion.then_some((number, scenario))
}

fn names_clause(column: &str, clause: Clause) -> bool {
    let english = column.replace(|letter: char| !letter.is_ascii(), "");
    [column, &english]
        .into_iter()
        .any(|word| Clause::named(word) == Some(clause))
}

#[cfg(test)]
mod tests {
    use super::{CaseType, Scenario, markdown};

    fn criteria(section: &str) -> Vec<Scenario> {
        super::read(&markdown::read(&format!(
            "## Acceptance Criteria\nThese hold:\n\n{section}\n## Notes\n- x"
        )))
    }

    #[test]
    fn criteria_are_told_apart_however_they_are_listed() {
        for section in [
            "- **Given** a\n  **When** b\n  **Then** c\n- **Given** d\n  **When** e\n  **Then** f",
            "1. Given a\n   - When b\n   - Then c\n2. Given d, when e, then f",
            "- Given a\n- When b\n- Then c\n\n- Given d\n- When e\n- Then f",
            "Given a\nWhen b\nThen c\n\nGiven d\nWhen e\nThen f",
            "#### AC1: One\n- Given a\n- When b\n- Then c\n#### AC2: Two\n- Given d\n- When e\n- Then f",
            "・前提：a\n操作：b\n結果：c\n・前提：d\n操作：e\n結果：f",
            "```gherkin\nFeature: F\n  Why\n\n  Scenario: One\n    Given a\n    When b\n    Then c\n\n  # Later\n  @slow\n  Example: Two\n    Given d\n    When e\n    Then f\n```",
            "```\nGIVEN a\nWHEN b\nTHEN c\n```\n\n```\nGiven d\nWhen e\nThen f\n```",
            "#### AC1: One\n```gherkin\nGiven a\nWhen b\nThen c\n```\n#### AC2: Two\n```gherkin\nScenario: Two\nGiven d\nWhen e\nThen f\n```",
            "1. One\n   ```gherkin\n   Given a\n   When b\n   Then c\n   ```\n2. Two\n   ```gherkin\n   Given d\n   When e\n   Then f\n   ```",
            "```feature\n# language: ja\n機能: F\nシナリオ: 一\n　前提a\n　もしb\n　ならばc\nシナリオ：二\n　前提 d\n　もし e\n　ならば f\n```",
            "- Given a, when b, then c\n\n```sql\nCASE\nWHEN x\nTHEN y\nEND\n```\n\n| Code | Rate |\n|-|-|\n| A | 1 |\n\n- Given d, when e, then f",
            "| Given | When | Then |\n|-|-|-|\n| a | b | c |\n| | | |\n| d | e | f |",
            "| # | Scenario | **Given** | When | Then |\n|-|-|-|-|-|\n| 1 | One | Given a | When b | Then c |\n| 2 | Two | d | e | f |",
            "| ID | Given（前提） | 操作 | 期待結果 |\n|-|-|-|-|\n| AC-1 | a | b | c |\n| ＡＣ２ | d | e | f |",
            "| AC | Description |\n|-|-|\n| AC1 | Given a, when b, then c |\n| AC2 | Given d<br>When e<br>Then f |",
            "| Given | a |\n|-|-|\n| When | b |\n| Then | c |\n\n| Step | |\n|-|-|\n| Given | d |\n| When | e |\n| Then | f |",
        ] {
            let found: Vec<_> = criteria(section)
                .into_iter()
                .map(|it| [it.id, it.given, it.when, it.then])
                .collect();
            assert_eq!(
                found,
                [["AC1", "a", "b", "c"], ["AC2", "d", "e", "f"]],
                "{section}"
            );
        }
    }

    #[test]
    fn gherkin_keeps_its_background_its_numbers_and_its_examples() {
        let found = criteria(
            "### Error handling
```gherkin
Background:
  Given a cart
Scenario Outline: A bad code
  When I enter <code>
  And I apply it
  Then it is refused
  When I reload
  Then the total stays
  Examples:
    | code |
    | OLD  |
@AC1
Scenario: A note
  When I write
    \"\"\"
    Then nothing
    \"\"\"
  Then it is kept
```",
        );
        assert!(found.iter().all(|it| it.kind == CaseType::Error));
        let found: Vec<_> = found
            .into_iter()
            .map(|it| [it.id, it.name, it.given, it.when, it.then])
            .collect();
        assert_eq!(
            found,
            [
                [
                    "AC2",
                    "A bad code",
                    "a cart (code) (OLD)",
                    "I enter <code> And I apply it",
                    "it is refused When I reload Then the total stays"
                ],
                [
                    "AC1",
                    "A note",
                    "a cart",
                    "I write Then nothing",
                    "it is kept"
                ]
            ]
        );
    }
}
