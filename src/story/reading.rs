//! The story's own text, its finished tasks, and the research comment.

use itertools::Itertools;

use super::issue::{Comment, Issue};
use super::markdown::{self, Line};
use super::phrase::key;
use crate::config::typed::fold;
use crate::text::pattern;

/// "As a customer, I want …"
pub fn statement(story: &[Line]) -> String {
    pattern!(STORY, r"^\d*((user)?story|(ユーザー?)?ストーリー)$");
    let lines = markdown::section(story, &STORY).unwrap_or_default();
    lines.iter().map(|line| line.text.as_str()).join(" ")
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
