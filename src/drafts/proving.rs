//! A draft is kept only if it notices its faults. One that does not gets a further check, or else is taken back.

use super::case::Case;
use super::part::{Part, Stage};
use super::probe::Variation;
use super::reasons::{self, Reason};
use crate::board::route::RouteStep;
use crate::config::FaultKind;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::recording::Call;
use crate::evidence::verdict::FaultOutcome;
use crate::lang::Text;
use crate::playwright::assertion::{Assertion, Matcher};

/// One fault of one test, with its verdict.
pub struct TriedFault {
    pub test: TestId,
    pub square: SquareId,
    pub kind: FaultKind,
    pub outcome: FaultOutcome,
    /// What was done to the square, as a clause.
    pub breakage: Text,
}

pub enum Judgement {
    /// It stands. The fields that it enters and cannot check are left to an agent.
    Stands(Vec<(SquareId, Reason)>),
    Strengthened,
    Falls(Reason),
}

/// `faults` are those that were tried on the case's own test.
pub fn judge(case: &mut Case, faults: &[&TriedFault]) -> Judgement {
    let is_unsteady = |fault: &&&TriedFault| {
        matches!(
            fault.outcome,
            FaultOutcome::Flaky | FaultOutcome::FailsWithoutFault
        )
    };
    if faults.iter().any(|fault| is_unsteady(&fault)) {
        return Judgement::Falls(reasons::draft_is_flaky());
    }
    let is_missed = |fault: &&&TriedFault| {
        fault.outcome == FaultOutcome::Unnoticed && case.squares.contains(&fault.square)
    };
    // A refusal is about one field, and says nothing of the others or of what the app stores.
    let missed = faults.iter().filter(is_missed).filter(|fault| {
        case.viewpoint == Variation::Valid
            || fault.kind == FaultKind::DeadControl && fault.square == case.action_square
    });
    let (of_action, of_fields): (Vec<&TriedFault>, Vec<_>) =
        missed.partition(|fault| fault.square == case.action_square);
    match of_action.first() {
        Some(fault) if strengthen(case, fault.kind) => Judgement::Strengthened,
        Some(fault) => Judgement::Falls(reasons::draft_missed(&fault.breakage)),
        None => {
            let left = of_fields
                .iter()
                .map(|fault| (fault.square.clone(), reasons::field_is_unchecked()));
            Judgement::Stands(left.collect())
        }
    }
}

fn strengthen(case: &mut Case, kind: FaultKind) -> bool {
    if kind == FaultKind::LostWrite {
        return look_again(case);
    }
    // A draft checks its page's data from the start, so no spare check would see that it is wrong.
    if kind == FaultKind::WrongData {
        return false;
    }
    let spare = case.spares.pop();
    spare
        .map(|check| case.parts[0].checks.push(check))
        .is_some()
}

/// A page may show a change that the app never stored, until it is loaded again.
fn look_again(case: &mut Case) -> bool {
    let mut checks = case.parts[0].checks.clone();
    checks.retain(|check| match &check.assertion {
        Assertion::Element(_, _, Matcher::Focused) => false,
        Assertion::Element(..) => !check.is_a_message,
        _ => false,
    });
    if checks.is_empty()
        || case
            .parts
            .iter()
            .any(|part| part.stage == Stage::SecondLook)
    {
        return false;
    }
    let reload = RouteStep {
        action: Call::Reload,
        tab: case.parts[0].steps.last().map_or(0, |step| step.tab),
        ..RouteStep::default()
    };
    let part = Part {
        stage: Stage::Proof,
        steps: vec![reload],
        checks,
        ..Part::default()
    };
    let is_new = case.parts.iter().all(|own| own.stage != Stage::Proof);
    case.parts.splice(1..1, is_new.then_some(part));
    is_new
}
