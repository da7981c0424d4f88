//! The story's own text, its finished tasks, and the research comment.

use itertools::Itertools;

use super::issue::{Comment, Issue};
use super::markdown::{self, Line};
use super::phrase::{heading_names, key};
use crate::config::typed::fold;
use crate::words::{self, Concept};

/// "As a customer, I want …"
pub fn statement(story: &[Line]) -> String {
    let lines = markdown::section(story, &words::STORY_HEADING).unwrap_or_default();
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
    let lines = markdown::read(&task.body);
    let mut notes = Vec::new();
    for (_, section) in
        markdown::sections(&lines).filter(|(title, _)| heading_names(title, &words::IMPACT_HEADING))
    {
        for group in section.chunk_by(|_, next| next.depth > 0) {
            let heading = group
                .first()
                .filter(|line| line.depth == 0)
                .and_then(|line| follow_up(&line.text));
            let texts = markdown::items(group)
                .into_iter()
                .filter(|text| !words::NOTHING_TO_LIST.is_all_of(&key(text)));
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
    let text = fold(text);
    [
        (&words::DOCUMENTATION, FollowUp::Documentation),
        (&words::TEST_CODE, FollowUp::Tests),
        (&words::LEFTOVER_CODE, FollowUp::Cleanup),
        (&words::INFRASTRUCTURE, FollowUp::Infrastructure),
    ]
    .into_iter()
    .find_map(|(concept, follow_up)| concept.is_in(&text).then_some(follow_up))
}

/// The latest comment with such a heading, and its lines from there on. The heading may be a mere first line.
pub fn latest<'a>(comments: &'a [Comment], heading: &Concept) -> Option<(&'a Comment, Vec<Line>)> {
    comments.iter().rev().find_map(|comment| {
        let mut lines = markdown::read(&comment.body);
        let has_headings = lines.iter().any(|line| line.level().is_some());
        let is_title = |(at, line): &(usize, &Line)| {
            (line.level().is_some() || (*at == 0 && has_headings))
                && heading_names(&line.text, heading)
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
    let (_, lines) = latest(comments, &words::RESEARCH_HEADING)?;
    let listed = |heading| {
        let sections =
            markdown::sections(&lines).filter(|(title, _)| heading_names(title, heading));
        sections
            .flat_map(|(_, body)| markdown::items(body))
            .unique()
            .collect()
    };
    Some(Research {
        problems: listed(&words::PROBLEMS_HEADING),
        recommended: listed(&words::RECOMMENDATION_HEADING),
    })
}
