//! The story's own text, its finished tasks, and the research comment.

use itertools::Itertools;

use super::issue::{Comment, Issue};
use super::markdown::{self, Line, Shape};
use super::phrase::key;
use super::scenario::{Kind, Scenario, numbered};
use crate::config::typed::fold;
use crate::text::pattern;

/// "As a customer, I want …"
pub fn statement(story: &[Line]) -> String {
    pattern!(STORY, r"^\d*((user)?story|(ユーザー?)?ストーリー)$");
    let lines = markdown::section(story, &STORY).unwrap_or_default();
    lines.iter().map(|line| line.text.as_str()).join(" ")
}

/// The acceptance criteria. One without a number of its own takes the next.
pub fn criteria(story: &[Line]) -> Vec<Scenario> {
    pattern!(CRITERIA, r"^\d*(acceptancecriteria|受け?入れ?(基準|条件))");
    pattern!(OPENING, r"(?i)^(given\b|前提)");
    let lines = markdown::section(story, &CRITERIA).unwrap_or_default();
    let (mut kind, mut is_open, mut is_titled) = (Kind::Main, false, false);
    let mut entries: Vec<(Kind, Option<usize>, Vec<&str>)> = Vec::new();
    for line in lines
        .iter()
        .filter(|line| matches!(line.shape, Shape::Heading(_) | Shape::Item | Shape::Text))
    {
        let own = Scenario::from_clauses([line.text.as_str()]);
        let is_clause = own.name.is_empty();
        let has_clauses = entries
            .last()
            .is_some_and(|entry| entry.2.len() > usize::from(is_titled));
        let starts_anew = if is_clause {
            OPENING.is_match(&line.text)
                && line.depth <= usize::from(line.opens_entry())
                && has_clauses
        } else {
            line.opens_entry() && !(is_titled && line.text.to_lowercase().starts_with("and "))
        };
        if let Some((number, rest)) = numbered(&line.text) {
            entries.push((kind, Some(number), vec![rest]));
            (is_open, is_titled) = (true, !OPENING.is_match(rest));
        } else if line.level().is_some() {
            kind = Kind::named(&key(&line.text)).unwrap_or(kind);
            is_open = false;
        } else if starts_anew
            || (!is_open && (is_clause || line.opens_entry()))
            || (line.opens_entry() && !own.when.is_empty() && !own.then.is_empty() && has_clauses)
        {
            entries.push((kind, None, vec![&line.text]));
            (is_open, is_titled) = (true, false);
        } else if let Some(entry) = entries
            .last_mut()
            .filter(|_| is_open && (line.depth > 0 || is_clause))
        {
            entry.2.push(&line.text);
        }
    }
    let mut last = 0;
    let scenario = |(kind, number, lines): (Kind, Option<usize>, Vec<&str>)| {
        last = number.unwrap_or(last + 1);
        Scenario {
            id: format!("AC{last}"),
            kind,
            ..Scenario::from_clauses(lines)
        }
    };
    entries.into_iter().map(scenario).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FollowUp {
    Tests,
    Infrastructure,
    Documentation,
    Cleanup,
}

/// Something that a finished task says it touched or left behind.
#[derive(Debug)]
pub struct Note {
    pub follow_up: FollowUp,
    pub task: String,
    pub text: String,
}

pub fn notes(task: &Issue) -> Vec<Note> {
    pattern!(
        IMPACT,
        r"^\d*(affectedcomponents|existingcodeimpact|影響(する|を受ける|のある)?(コンポーネント|範囲)|既存コードへの影響)"
    );
    pattern!(NOTHING, r"^(none|na|nothing|なし|特になし|該当なし)$");
    let lines = markdown::read(&task.body);
    let mut notes = Vec::new();
    for (_, section) in markdown::sections(&lines).filter(|(title, _)| IMPACT.is_match(&key(title)))
    {
        for group in section.chunk_by(|_, next| next.depth > 0) {
            let heading = group
                .first()
                .filter(|line| line.depth == 0)
                .and_then(|line| follow_up(&line.text));
            let texts = markdown::items(group)
                .into_iter()
                .filter(|text| !NOTHING.is_match(&key(text)));
            notes.extend(texts.filter_map(|text| {
                Some(Note {
                    follow_up: heading.or_else(|| follow_up(&text))?,
                    task: task.id.clone(),
                    text,
                })
            }));
        }
    }
    notes
}

fn follow_up(text: &str) -> Option<FollowUp> {
    pattern!(
        DOCUMENTATION,
        r"\b(docs?|documentation|readme|changelog)\b|\.md\b|ドキュメント|文書|手順書"
    );
    pattern!(TESTS, r"\b(tests?|specs?)\b|テスト");
    pattern!(
        CLEANUP,
        r"\b(refactor\w*|legacy|deprecated|workaround|obsolete|unused|dead code)\b|リファクタ|非推奨|不要|暫定|廃止"
    );
    pattern!(
        INFRASTRUCTURE,
        r"\b(infrastructure|docker\w*|migrations?|environment variables?|ci)\b|package\.json|\.env\b|インフラ|環境変数|マイグレーション"
    );
    let text = fold(text);
    [
        (&DOCUMENTATION, FollowUp::Documentation),
        (&TESTS, FollowUp::Tests),
        (&CLEANUP, FollowUp::Cleanup),
        (&INFRASTRUCTURE, FollowUp::Infrastructure),
    ]
    .into_iter()
    .find_map(|(words, follow_up)| words.is_match(&text).then_some(follow_up))
}

/// The latest comment with such a heading, and its lines from there on. The heading may be a mere first line.
pub fn latest<'a>(
    comments: &'a [Comment],
    heading: &regex::Regex,
) -> Option<(&'a Comment, Vec<Line>)> {
    comments.iter().rev().find_map(|comment| {
        let mut lines = markdown::read(&comment.body);
        let has_headings = lines.iter().any(|line| line.level().is_some());
        let is_title = |(at, line): &(usize, &Line)| {
            (line.level().is_some() || (*at == 0 && has_headings))
                && heading.is_match(&key(&line.text))
        };
        let (at, _) = lines.iter().enumerate().find(is_title)?;
        Some((comment, lines.split_off(at + 1)))
    })
}

#[derive(Debug)]
pub struct Research {
    /// The common problems and the customers' pain points.
    pub problems: Vec<String>,
    pub recommended: Vec<String>,
}

pub fn research(comments: &[Comment]) -> Option<Research> {
    pattern!(RESEARCH, "^(testresearch|テスト(調査|リサーチ))");
    pattern!(PROBLEMS, "commonproblems|よくある(問題|不具合)");
    pattern!(
        PAINS,
        "painpoints|(顧客|利用者|ユーザー?)の(不満|課題|困りごと)"
    );
    pattern!(RECOMMENDED, "recommended|推奨");
    let (_, lines) = latest(comments, &RESEARCH)?;
    let listed = |heading| markdown::items(markdown::section(&lines, heading).unwrap_or_default());
    Some(Research {
        problems: [listed(&PROBLEMS), listed(&PAINS)].concat(),
        recommended: listed(&RECOMMENDED),
    })
}

#[cfg(test)]
mod tests {
    use super::{criteria, markdown};

    #[test]
    fn criteria_are_told_apart_however_they_are_listed() {
        for list in [
            "- **Given** a\n  **When** b\n  **Then** c\n- **Given** d\n  **When** e\n  **Then** f",
            "1. Given a\n   - When b\n   - Then c\n2. Given d, when e, then f",
            "- Given a\n- When b\n- Then c\n\n- Given d\n- When e\n- Then f",
            "Given a\nWhen b\nThen c\n\nGiven d\nWhen e\nThen f",
            "#### AC1: One\n- Given a\n- When b\n- Then c\n#### AC2: Two\n- Given d\n- When e\n- Then f",
            "・前提：a\n操作：b\n結果：c\n・前提：d\n操作：e\n結果：f",
        ] {
            let story = markdown::read(&format!(
                "## Acceptance Criteria\nThese hold:\n\n{list}\n## Notes\n- x"
            ));
            let found: Vec<_> = criteria(&story)
                .into_iter()
                .map(|it| [it.id, it.given, it.when, it.then])
                .collect();
            assert_eq!(
                found,
                [["AC1", "a", "b", "c"], ["AC2", "d", "e", "f"]],
                "{list}"
            );
        }
    }
}
