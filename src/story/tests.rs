//! Damaged and random Markdown, from reading to the choice of tests.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::issue::{Comment, Issue, Status, TrackedStory};
use super::plan::Plan;
use crate::lang::Lang;
use crate::testing::{check_mostly, fixture, mutated_bytes};

/// Each story with its manual results: both layouts, in both languages.
fn samples() -> [[String; 2]; 4] {
    [
        ("us001-coupon", "05"),
        ("us002-checkout", "12"),
        ("us003-coupon-ja", "05"),
        ("us004-checkout-ja", "12"),
    ]
    .map(|(story, day)| {
        let folder = format!("stories/docs/tasks/epics/epic-1-buying/stories/{story}");
        [
            "story.md".into(),
            format!("comments/2026-11-{day}T10-00-00Z.md"),
        ]
        .map(|file| String::from_utf8(fixture(&format!("{folder}/{file}"))).unwrap())
    })
}

/// Whether there is a plan. If so, it has tests, and every scenario has a score within the scale.
fn plans(story: &str, results: &str) -> bool {
    let story = Issue {
        id: "US001".into(),
        handle: String::new(),
        url: "story.md".into(),
        title: "Story".into(),
        status: Status::Done,
        labels: Vec::new(),
        body: story.into(),
    };
    let tracked_story = TrackedStory {
        tasks: vec![story.clone()],
        story,
        comments: vec![Comment {
            place: "results.md".into(),
            body: results.into(),
        }],
    };
    let Ok(mut plan) = Plan::read(&tracked_story, &[], Lang::En) else {
        return false;
    };
    plan.select(&[], &tracked_story.tasks, Lang::En);
    assert!(plan.tests().count() >= 2);
    for entry in &plan.entries {
        let scores = [entry.score.impact, entry.score.probability];
        assert!(scores.iter().all(|score| (1..=5).contains(score)));
    }
    true
}

#[test]
fn a_damaged_story_is_refused_or_gets_a_sound_plan() {
    for [story, results] in samples() {
        assert!(plans(&story, &results));
        let damaged = [story, results].map(|text| mutated_bytes(text.into_bytes()));
        check_mostly(50, damaged, |files| {
            let [story, results] = files
                .each_ref()
                .map(|file| String::from_utf8_lossy(&file.bytes));
            plans(&story, &results)
        });
    }
}

#[test]
fn random_markdown_is_refused_or_gets_a_sound_plan() {
    let samples = samples().concat().concat();
    let lines: Vec<_> = samples.lines().map(str::to_owned).collect();
    let marks = vec![
        "", "", "", "- ", "  ", "    - ", "1. ", "> ", "### ", "| ", "```", "・", "---\n",
    ];
    let line = (select(marks), select(lines), "\\PC{0,2}")
        .prop_map(|(mark, line, more)| format!("{mark}{line}{more}\n"));
    let text = vec(line, 0..30).prop_map(|lines| lines.concat());
    check_mostly(200, [text.clone(), text], |[story, results]| {
        plans(
            &format!("## Acceptance Criteria\n- it works\n{story}"),
            &format!(
                "## Manual Testing Results\n### Main Scenarios\n**AC9:** it works\n- Result: PASS\n{results}"
            ),
        )
    });
}
