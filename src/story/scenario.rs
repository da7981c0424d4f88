//! One thing that the story must do, from the story itself or from the manual results.

use itertools::Itertools;
use serde::Serialize;

use super::phrase::Terms;
use super::verdict::Verdict;
use crate::config::typed::fold;
use crate::text::{pattern, shorten};

const TITLE_LETTERS: usize = 140;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Main,
    Edge,
    Error,
    Flow,
}

impl Kind {
    /// The kind that a heading or a table's cell names, by its key.
    pub fn named(key: &str) -> Option<Self> {
        pattern!(EDGE, "edge|boundary|エッジ|境界");
        pattern!(ERROR, "error|negative|エラー|異常系");
        pattern!(FLOW, "integration|^flow|連携|結合|統合");
        pattern!(
            MAIN,
            r"main|acceptance|byac|^acs?\d*$|メイン|主要|正常系|受け?入れ?|ac別|acごと"
        );
        [
            (&EDGE, Self::Edge),
            (&ERROR, Self::Error),
            (&FLOW, Self::Flow),
            (&MAIN, Self::Main),
        ]
        .into_iter()
        .find_map(|(words, kind)| words.is_match(key).then_some(kind))
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Scenario {
    /// Such as `AC1` or `EDGE2`.
    pub id: String,
    pub kind: Kind,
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
            r"(?ix) (?:^|\n) (?:(given|when|then)\b | (前提条件|前提|操作|もし|期待結果|期待|結果|ならば)[\s:：])
            | \b(given|when|then)\b | (前提条件|前提|操作|期待結果|期待|結果)\s?[:：]"
        );
        let text = lines.into_iter().join("\n");
        let marks = KEYWORD.captures_iter(&text).filter_map(|found| {
            let word = found.iter().skip(1).flatten().next()?;
            let part = match word.as_str().to_lowercase().as_str() {
                "given" | "前提条件" | "前提" => 1,
                "when" | "操作" | "もし" => 2,
                _ => 3,
            };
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
        Terms::of(&format!("{} {}", self.given, self.gist()))
    }

    /// Whether the app is to refuse something.
    pub fn is_negative(&self) -> bool {
        pattern!(
            NO_ERROR,
            r"\b(no|without( an| any)?) errors?\b|エラー(なし|なく|[がはに](表示され|出|なら)ない)"
        );
        pattern!(
            REFUSAL,
            r"\b(refus|reject|den(y|ie)|invalid|not valid|errors?\b|wrong|forbidden|unauthori[sz]ed|not allowed|cannot\b|can't)|拒否|エラー|無効|できない|できません|不正|誤っ|受け付けな"
        );
        self.kind == Kind::Error || REFUSAL.is_match(&NO_ERROR.replace_all(&fold(&self.gist()), ""))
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
