//! How a scenario fared by hand, as testers mark it: with an emoji, a word, or both.

use super::phrase::key;
use crate::lang::{Lang, tr};
use crate::text::pattern;
use crate::words;

/// The later, the worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Warned,
    #[default]
    Untested,
    Failed,
}

const MARKS: &str = "✅✔☑✓○〇◯⭕❌✖✗✘×⚠△⏭\u{fe0f}";

impl Verdict {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Passed => tr!(lang, "passed", "合格"),
            Self::Warned => tr!(lang, "warning", "警告"),
            Self::Untested => tr!(lang, "not tested", "未実施"),
            Self::Failed => tr!(lang, "failed", "不合格"),
        }
    }

    /// The value of a status field or column, such as `✅ PASS with notes`.
    pub fn stated(value: &str) -> Option<Self> {
        let first = value
            .split(|letter: char| !letter.is_alphanumeric() || is_mark(letter))
            .find(|word| !word.is_empty());
        Self::split(value).0.or_else(|| Self::of_word(first?))
    }

    /// Takes a verdict off either end of a sentence. A word counts only where punctuation sets it apart.
    pub fn split(text: &str) -> (Option<Self>, &str) {
        pattern!(
            LEADING,
            r"^[\[(（【]?(\p{L}+(?: \p{L}+)?)\s*(?:$|[\])）】]|[-–—－] |[–—－:：(（、。])"
        );
        pattern!(
            TRAILING,
            r"(?: -|[–—－:：(（\[【→✅❌⚠\u{fe0f}])\s*(\p{L}+)[\])）】]?$"
        );
        let is_padding = |letter: char| letter.is_whitespace() || is_mark(letter);
        let bare = text.trim_matches(is_padding);
        let mut ends = text
            .chars()
            .take_while(|&letter| is_padding(letter))
            .chain(text.chars().rev().take_while(|&letter| is_padding(letter)));
        let marked = ends.find_map(Self::of_mark);
        let worded = |found: Option<regex::Captures>| {
            let found = found?;
            Some((Self::of_word(&found[1])?, found.get(0)?.range()))
        };
        let (word, rest) = if let Some((verdict, range)) = worded(LEADING.captures(bare)) {
            (Some(verdict), &bare[range.end..])
        } else if let Some((verdict, range)) = worded(TRAILING.captures(bare)) {
            (Some(verdict), &bare[..range.start])
        } else {
            (None, bare)
        };
        let rest = rest.trim_end_matches(|letter| is_padding(letter) || "-–—－".contains(letter));
        (
            word.or(marked),
            rest.trim_start_matches(|letter| is_padding(letter) || "–—－".contains(letter))
                .trim_start_matches("- "),
        )
    }

    fn of_mark(mark: char) -> Option<Self> {
        match mark {
            '❌' | '✖' | '✗' | '✘' | '×' => Some(Self::Failed),
            '⚠' | '△' => Some(Self::Warned),
            '⏭' => Some(Self::Untested),
            '\u{fe0f}' => None,
            _ => is_mark(mark).then_some(Self::Passed),
        }
    }

    fn of_word(word: &str) -> Option<Self> {
        let word = key(word);
        let verdicts = [
            (&words::VERDICT_PASSED, Self::Passed),
            (&words::VERDICT_FAILED, Self::Failed),
            (&words::VERDICT_WARNED, Self::Warned),
            (&words::VERDICT_UNTESTED, Self::Untested),
        ];
        let (_, verdict) = verdicts
            .into_iter()
            .find(|(concept, _)| concept.is_all_of(&word))?;
        Some(verdict)
    }
}

fn is_mark(letter: char) -> bool {
    MARKS.contains(letter)
}

#[cfg(test)]
mod tests {
    use super::Verdict::{self, Failed, Passed, Warned};

    #[test]
    fn a_verdict_is_taken_off_either_end_but_not_out_of_a_sentence() {
        for (text, verdict, rest) in [
            ("✅ PASS - the total drops", Some(Passed), "the total drops"),
            ("fail – the total stays", Some(Failed), "the total stays"),
            ("⚠️ the total is late", Some(Warned), "the total is late"),
            ("the total stays (NG)", Some(Failed), "the total stays"),
            ("不合格：合計が変わらない", Some(Failed), "合計が変わらない"),
            ("No coupon is stored", None, "No coupon is stored"),
            (
                "Failed payments are undone",
                None,
                "Failed payments are undone",
            ),
            (
                "Pass-through of the total",
                None,
                "Pass-through of the total",
            ),
        ] {
            assert_eq!(Verdict::split(text), (verdict, rest), "{text}");
        }
    }
}
