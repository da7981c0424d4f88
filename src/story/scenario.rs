//! One thing that the story must do, from the story itself or from the manual results.

use itertools::Itertools;
use serde::Serialize;

use super::phrase::{Terms, is_one_of, key};
use super::verdict::Verdict;
use crate::config::typed::fold;
use crate::text::{pattern, shorten};
use crate::words::{self, Concept};

const TITLE_LETTERS: usize = 140;

/// What sort of case a scenario is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseType {
    #[default]
    Main,
    Edge,
    Error,
    Flow,
}

impl CaseType {
    /// The kind that a heading or a table's cell names, by its key.
    pub fn named(key: &str) -> Option<Self> {
        [
            (&words::EDGE_CASE, Self::Edge),
            (&words::ERROR_CASE, Self::Error),
            (&words::FLOW_CASE, Self::Flow),
            (&words::MAIN_CASE, Self::Main),
        ]
        .into_iter()
        .find_map(|(concept, kind)| concept.is_part_of(key).then_some(kind))
    }
}

/// One of the three parts of a scenario.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clause {
    Given,
    When,
    Then,
}

impl Clause {
    pub const ALL: [Self; 3] = [Self::Given, Self::When, Self::Then];

    fn keywords(self) -> &'static Concept {
        match self {
            Self::Given => &words::GIVEN_KEYWORD,
            Self::When => &words::WHEN_KEYWORD,
            Self::Then => &words::THEN_KEYWORD,
        }
    }

    /// The clause that a keyword or a table's column names.
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|clause| {
            let columns = match clause {
                Self::Given => &words::PRECONDITION_COLUMN,
                Self::When => &words::INPUT_COLUMN,
                Self::Then => &words::EXPECTED_COLUMN,
            };
            is_one_of(&key(word), &[clause.keywords(), columns])
        })
    }

    /// The clause whose keyword begins a line, and the rest of the line.
    pub fn opening(line: &str) -> Option<(Self, &str)> {
        pattern!(
            OPENING,
            &format!(r"(?i)^({})[\s:：]*(.*)$", any_keyword(Concept::bounded))
        );
        let (_, [keyword, rest]) = OPENING.captures(line)?.extract();
        Some((Self::named(keyword)?, rest))
    }

    pub fn opens(self, line: &str) -> bool {
        Self::opening(line).is_some_and(|(clause, _)| clause == self)
    }

    pub fn text_in(self, scenario: &mut Scenario) -> &mut String {
        match self {
            Self::Given => &mut scenario.given,
            Self::When => &mut scenario.when,
            Self::Then => &mut scenario.then,
        }
    }
}

/// A part of a regular expression that matches the keywords of any clause.
fn any_keyword(spelled: fn(&Concept) -> String) -> String {
    Clause::ALL
        .map(|clause| spelled(clause.keywords()))
        .join("|")
}

/// A criterion or a manual test, as its set-up, its action and its outcome.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scenario {
    /// Such as `AC1` or `EDGE2`.
    pub id: String,
    pub kind: CaseType,
    /// Empty if nobody named it.
    #[serde(skip)]
    pub name: String,
    pub given: String,
    pub when: String,
    pub then: String,
    #[serde(rename = "manual")]
    pub verdict: Verdict,
}

impl Scenario {
    /// Reads `Given … When … Then …`, on lines of their own or on one. What comes before them is the name.
    pub fn from_clauses<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        pattern!(
            KEYWORD,
            &format!(
                r"(?ix) (?:^|\n) (?:({english})\b | ({japanese})[\s:：]) | \b({english})\b | ({japanese})\s?[:：]",
                english = any_keyword(Concept::english),
                japanese = any_keyword(Concept::japanese),
            )
        );
        let text = lines.into_iter().join("\n");
        let marks = KEYWORD.captures_iter(&text).filter_map(|found| {
            let word = found.iter().skip(1).flatten().next()?;
            // Part 0 is the name.
            let part = Clause::named(word.as_str())? as usize + 1;
            Some((
                part,
                found.get(1).or(found.get(2)).is_some(),
                found.get(0)?.range(),
            ))
        });
        let marks: Vec<_> = marks.collect();
        let opens_a_line: [bool; 4] =
            std::array::from_fn(|part| marks.iter().any(|mark| mark.0 == part && mark.1));
        let has_outcome = marks.iter().any(|mark| mark.0 == 3);
        let (mut parts, mut current, mut from) = ([""; 4], 0, 0);
        for (part, is_first_word, range) in marks {
            // A "when" within a sentence is an ordinary word if another opens a line, or if no "then" follows.
            if part > current && (is_first_word || (has_outcome && !opens_a_line[part])) {
                parts[current] = &text[from..range.start];
                (current, from) = (part, range.end);
            }
        }
        parts[current] = &text[from..];
        let [name, given, when, then] = parts.map(|part| {
            let part = part
                .trim_matches(|letter: char| letter.is_whitespace() || ":：,、;".contains(letter));
            part.replace('\n', " ")
        });
        Self {
            name,
            given,
            when,
            then,
            ..Self::default()
        }
    }

    pub fn title(&self) -> String {
        let mut said = [&self.when, &self.then]
            .map(String::as_str)
            .into_iter()
            .filter(|part| !part.is_empty());
        let titles = [
            self.name.clone(),
            said.join(" → "),
            self.given.clone(),
            self.id.clone(),
        ];
        shorten(
            &titles
                .into_iter()
                .find(|title| !title.is_empty())
                .unwrap_or_default(),
            TITLE_LETTERS,
        )
    }

    /// What is done and what comes of it, without the set-up.
    pub fn gist(&self) -> String {
        format!("{} {} {}", self.name, self.when, self.then)
    }

    pub fn terms(&self) -> Terms {
        Terms::in_text(&format!("{} {}", self.given, self.gist()))
    }

    /// Whether the app is to refuse something.
    pub fn is_negative(&self) -> bool {
        pattern!(NO_ERROR, &words::ABSENCE_OF_ERROR.bounded());
        let gist = fold(&self.gist());
        self.kind == CaseType::Error || words::DENIAL.is_in(&NO_ERROR.replace_all(&gist, ""))
    }

    /// Takes over whatever `other` says and this one does not.
    pub fn complete_with(&mut self, other: Self) {
        let pairs = [
            (&mut self.name, other.name),
            (&mut self.given, other.given),
            (&mut self.when, other.when),
            (&mut self.then, other.then),
        ];
        for (own, theirs) in pairs.into_iter().filter(|(own, _)| own.is_empty()) {
            *own = theirs;
        }
    }
}

/// The number and the rest of a line such as `AC1: title`.
pub fn numbered(line: &str) -> Option<(usize, &str)> {
    pattern!(
        NUMBERED,
        r"(?i)^\W*(?:ac|ａｃ)[\s_-]?(\d{1,4})\s*(?:[:：.．)）\]–—-]|\s|$)\s*(.*)$"
    );
    let (_, [number, rest]) = NUMBERED.captures(line)?.extract();
    Some((fold(number).parse().ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::Scenario;

    #[test]
    fn clauses_are_found_on_their_own_lines_or_on_one() {
        for (text, expected) in [
            (
                "Given a cart, when I pay, then it is empty",
                ["", "a cart", "I pay", "it is empty"],
            ),
            (
                "GIVEN a day when it rains\nWHEN I pay, then wait\nTHEN it ships",
                ["", "a day when it rains", "I pay, then wait", "it ships"],
            ),
            (
                "支払い\n前提：カートがある\n操作：支払う\n結果：空になる",
                ["支払い", "カートがある", "支払う", "空になる"],
            ),
            (
                "The cart is empty when paid",
                ["The cart is empty when paid", "", "", ""],
            ),
        ] {
            let Scenario {
                name,
                given,
                when,
                then,
                ..
            } = Scenario::from_clauses(text.lines());
            assert_eq!([name, given, when, then], expected);
        }
    }
}
