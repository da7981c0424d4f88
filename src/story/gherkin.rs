//! The scenarios in a block of Gherkin, with its English or its Japanese keywords.

use itertools::Itertools;

use super::scenario::{Clause, Scenario, numbered};
use crate::text::{join_non_empty, pattern};

/// A scenario, and the number that its title or a tag such as `@AC2` gives it.
pub type Numbered = (Option<usize>, Scenario);

/// What the lines that are being read belong to.
#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    /// No scenario has begun, or a new feature or rule has.
    #[default]
    Preamble,
    Background,
    /// A scenario that a `Scenario:` line began.
    Titled,
    /// A scenario that is only its steps.
    Untitled,
    Examples,
}

/// Reads a block line by line.
#[derive(Default)]
struct Reader {
    scenarios: Vec<Numbered>,
    part: Part,
    /// The clause that the last step was in, if the part has had a step.
    clause: Option<Clause>,
    background: String,
    tagged_number: Option<usize>,
    in_doc_string: bool,
}

/// Gives no scenario for code of another kind, such as an example of JSON or SQL.
pub fn read(lines: &[&str]) -> Vec<Numbered> {
    pattern!(SCENARIO, r"(?i)^(scenario\b|シナリオ).*[:：]");
    let is_gherkin = |line: &&str| {
        let may_be_sql = line.starts_with("WHEN") || line.starts_with("when");
        SCENARIO.is_match(line)
            || Clause::Given.opens(line)
            || Clause::When.opens(line) && !may_be_sql
    };
    if !lines.iter().any(is_gherkin) {
        return Vec::new();
    }
    let mut reader = Reader::default();
    lines.iter().for_each(|line| reader.read(line));
    reader.scenarios
}

impl Reader {
    fn read(&mut self, line: &str) {
        // Gherkin itself fixes these keywords.
        pattern!(
            HEADING,
            r"(?i)^(feature|rule|background|scenario(?: outline| template)?|examples?|scenarios|機能|フィーチャ|ルール|背景|シナリオ(?:アウトライン|テンプレート|テンプレ)?|テンプレ|例|サンプル)\s*\d*\s*[:：]\s*(.*)$"
        );
        if line.starts_with("\"\"\"") {
            self.in_doc_string = !self.in_doc_string;
        } else if self.in_doc_string {
            self.append(line);
        } else if line.starts_with('@') {
            let number = line.split_whitespace().find_map(numbered);
            self.tagged_number = number.map(|(number, _)| number).or(self.tagged_number);
        } else if let Some(found) = HEADING.captures(line) {
            self.begin_part(&found[1].to_lowercase(), &found[2]);
        } else if let Some((clause, text)) = Clause::opening(line) {
            self.add_step(clause, text, line);
        } else if line.starts_with('|') {
            let mut cells = line.trim_matches('|').split('|').map(str::trim);
            self.append(&format!("({})", cells.join(", ")));
        } else if !line.starts_with('#') {
            // A step that begins with "And" or "But", or the rest of a long step.
            self.append(line.trim_start_matches("* "));
        }
    }

    fn begin_part(&mut self, keyword: &str, title: &str) {
        self.clause = None;
        self.part = match keyword {
            "feature" | "機能" | "フィーチャ" => {
                self.background.clear();
                Part::Preamble
            }
            "rule" | "ルール" => Part::Preamble,
            "background" | "背景" => Part::Background,
            "examples" | "scenarios" | "例" | "サンプル" => {
                // The rows of an outline are its data, so they join what it is given.
                self.clause = Some(Clause::Given);
                Part::Examples
            }
            _ => {
                self.begin_scenario(title);
                Part::Titled
            }
        };
    }

    fn begin_scenario(&mut self, title: &str) {
        let tagged = self.tagged_number.take();
        let (number, name) =
            numbered(title).map_or((tagged, title), |(own, name)| (Some(own), name));
        let scenario = Scenario {
            name: name.to_owned(),
            given: self.background.clone(),
            ..Scenario::default()
        };
        self.scenarios.push((number, scenario));
    }

    fn add_step(&mut self, clause: Clause, text: &str, whole_line: &str) {
        let goes_back = self.clause == Some(Clause::Then) && clause != Clause::Then;
        let begins_a_scenario = match self.part {
            Part::Preamble | Part::Examples => true,
            Part::Untitled => goes_back && (clause == Clause::Given || !self.has_a_given()),
            Part::Background | Part::Titled => false,
        };
        if begins_a_scenario {
            self.begin_scenario("");
            (self.part, self.clause) = (Part::Untitled, None);
        }
        // A second "When" after a "Then" keeps its place and its keyword.
        if self.clause >= Some(clause) {
            self.append(whole_line);
        } else {
            self.clause = Some(clause);
            self.append(text);
        }
    }

    fn has_a_given(&self) -> bool {
        let last = self.scenarios.last();
        last.is_some_and(|(_, scenario)| scenario.given != self.background)
    }

    /// Adds text to the step that was read last. Text before any step only describes, and is dropped.
    fn append(&mut self, text: &str) {
        let Some(clause) = self.clause else {
            return;
        };
        let step = match self.scenarios.last_mut() {
            _ if self.part == Part::Background => &mut self.background,
            Some((_, scenario)) => clause.text_in(scenario),
            None => return,
        };
        *step = join_non_empty(&[step, text], " ");
    }
}
