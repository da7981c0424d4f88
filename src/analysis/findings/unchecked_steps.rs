//! Tests that do much and check little, as one that was written only to raise the figure does.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::board::TestRecording;
use crate::evidence::recording::{Call, Fact};
use crate::evidence::sight::Topic;
use crate::judge::notice::{Action, Notice};
use crate::lang::tr;
use crate::suite::Outcome;

/// Any test has a few steps that it need not check.
const MIN_UNCHECKED: usize = 5;

pub fn find(context: &Context, _: &Coverage) -> Vec<Finding> {
    let finding = |recorded: &TestRecording| {
        let recording = recorded.recording;
        let steps = (0..recording.steps.len()).map(|index| Action::new(recording, index));
        let mut actions = Vec::from_iter(steps.filter(|action| action.step().is_a_users()));
        // Signing in is the same for a good test and a bad one.
        actions.retain(|action| {
            !recording
                .sign_ins
                .iter()
                .any(|own| own.steps.contains(&action.index))
        });
        let all = actions.len();
        let unchecked = actions
            .into_iter()
            .filter(|&action| !is_checked(action))
            .count();
        let text = tr!(
            both,
            "no assertion depends on {unchecked} of the test's {all} actions",
            "テストの {all} 回の操作のうち {unchecked} 回は、どの検証にも影響しません"
        );
        let is_most = unchecked >= MIN_UNCHECKED && unchecked * 4 >= all * 3;
        is_most.then(|| {
            Finding::new(FindingKind::UncheckedSteps, text)
                .in_test(&context.suite.tests[recorded.test].id)
        })
    };
    let current = context.board.current_recordings(context.suite);
    let judged =
        current.filter(|own| own.outcome == Outcome::Passing && own.recording.has(Fact::Sights));
    judged.filter_map(finding).collect()
}

/// Whether an assertion of some worth rests on an action, or on the next action that it made possible.
fn is_checked(action: Action) -> bool {
    // A test of access is sent to the same sign-in by one page after another, and checks that each time.
    let is_turned_away = action
        .step()
        .requests()
        .first()
        .is_some_and(|request| request.status >= 300);
    let next = action.recording.steps.get(action.index + 1);
    if is_turned_away
        && next.is_some_and(|next| next.is_passed_assertion() && next.topic() != Topic::AnyPage)
    {
        return true;
    }
    let mut heeding = action
        .notices()
        .filter(|(_, notice)| !matches!(notice, Notice::Passes(_)));
    let says_something = |later: Action| {
        later.step().call == Call::Assertion
            && !matches!(later.step().topic(), Topic::AnyPage | Topic::Frame)
    };
    heeding.any(|(later, _)| {
        let later = Action::new(action.recording, later);
        says_something(later) && !later.reads_an_entry_back()
            || later.writes()
            || later.sender().is_some()
    })
}
