//! While the loop runs, a draft that fails or proves nothing is Othello's mistake: it is repaired, or else taken back.

use itertools::Itertools;

use super::case::Case;
use super::check::Check;
use super::part::Stage;
use super::probe::Variation;
use super::proving::TriedFault;
use super::proving::{self, Judgement};
use super::reasons::{self, Reason};
use super::state::{Draft, Line};
use crate::evidence::ids::{SquareId, TestId};
use crate::playwright::assertion::Assertion;
use crate::suite::execution::Execution;

const MAX_REPAIRS: u8 = 3;

#[derive(Default)]
pub struct Review {
    pub withdrawn: Vec<TestId>,
    pub repaired: usize,
    pub taken_back: usize,
    pub given_up: Vec<(SquareId, Reason)>,
}

/// Drops from a case what holds only on today's data. False if it had nothing of the kind, or nothing else.
fn loosen(case: &mut Case) -> bool {
    let checks = &mut case.parts[0].checks;
    let mut lasting = checks
        .iter()
        .cloned()
        .filter_map(Check::on_any_data)
        .collect_vec();
    if lasting.is_empty() {
        lasting.extend(case.spares.pop());
    }
    let changes = !lasting.is_empty() && lasting != *checks;
    if changes {
        *checks = lasting;
    }
    changes
}

fn repair(case: &mut Case, line: Line, error: &str) -> bool {
    case.repairs += 1;
    if case.repairs > MAX_REPAIRS {
        return false;
    }
    // Rows that were added since have the same control or text.
    let is_ambiguous = error.contains("strict mode violation");
    let (Line::Step(_, part, _) | Line::Check(_, part, _)) = line;
    // A record that the test made need not be put back, so the test can do without what follows.
    let is_an_extra = matches!(case.parts[part].stage, Stage::SecondLook | Stage::Removal);
    let is_a_step = matches!(line, Line::Step(..));
    if is_an_extra && is_a_step && !is_ambiguous && !case.puts_a_record_back() {
        case.parts.remove(part);
        return true;
    }
    match line {
        Line::Step(_, part, step) => {
            let locator = case.parts[part].steps[step]
                .locator
                .as_mut()
                .filter(|_| is_ambiguous);
            locator
                .map(|locator| *locator = locator.clone().nth(0))
                .is_some()
        }
        Line::Check(_, part, index) => {
            let stage = case.parts[part].stage;
            let checks = &mut case.parts[part].checks;
            let (is_the_outcome, has_others) = (checks[index].is_the_outcome, checks.len() > 1);
            match &mut checks[index].assertion {
                Assertion::KeptFrom(addresses, _) => {
                    let first_line = error.lines().next().unwrap_or_default();
                    let before = addresses.len();
                    addresses.retain(|address| !first_line.ends_with(&format!(" {address}")));
                    return (1..before).contains(&addresses.len());
                }
                Assertion::Element(_, locator, _) if is_ambiguous => {
                    *locator = locator.clone().nth(0)
                }
                Assertion::FileHolds(_) => drop(checks.remove(index)),
                Assertion::Element(..) if stage == Stage::Removal => drop(case.parts.remove(part)),
                Assertion::Element(..) if stage != Stage::Action && has_others => {
                    drop(checks.remove(index))
                }
                // The app did not do what it did for the probe, so the rest would prove nothing.
                Assertion::Element(..) | Assertion::Title(..) if part == 0 && !is_the_outcome => {
                    let looser = checks
                        .remove(index)
                        .looser
                        .map(|looser| Check::new(looser, String::new()));
                    checks.extend(looser);
                    if !checks
                        .iter()
                        .any(|check| matches!(check.assertion, Assertion::Element(..)))
                        && !case.spares.is_empty()
                    {
                        checks.push(case.spares.remove(0));
                    }
                    let has_a_check = checks
                        .iter()
                        .any(|check| !matches!(check.assertion, Assertion::OpensPopup(_)));
                    return has_a_check;
                }
                _ => return false,
            }
            true
        }
    }
}

/// Puts a spare check in place of those that held before the action too. False if it has none.
fn strengthen(case: &mut Case) -> bool {
    let has_a_spare = !case.spares.is_empty();
    if has_a_spare {
        case.parts[0].checks = vec![case.spares.remove(0)];
    }
    has_a_spare
}

impl Review {
    /// `runs` are those of the draft's file in the last iteration, and `ids` gives the ids of a title in any iteration.
    pub fn draft(
        &mut self,
        draft: &mut Draft,
        runs: &[&Execution],
        ids: &dyn Fn(&str) -> Vec<TestId>,
        faults: &[TriedFault],
        data_persists: bool,
    ) {
        let mut lost = Vec::new();
        for (number, case) in draft.cases.iter_mut().enumerate() {
            let own = runs
                .iter()
                .filter(|run| run.test.titles.last() == Some(&case.title))
                .collect_vec();
            let is_changed = match own.iter().find(|run| run.test.status.has_failed()) {
                Some(failed) => {
                    let error = failed
                        .test
                        .attempts
                        .iter()
                        .find_map(|attempt| attempt.error.as_deref())
                        .unwrap_or_default();
                    let mut steps = failed
                        .all_recordings()
                        .flat_map(|recording| &recording.steps);
                    let line = steps
                        .rfind(|step| step.failure.is_some())
                        .and_then(|step| step.line);
                    let is_own = |meaning: &Line| matches!(*meaning, Line::Step(own, ..) | Line::Check(own, ..) if own == number);
                    let meaning = draft
                        .lines
                        .iter()
                        .find(|(at, meaning)| Some(*at) == line && is_own(meaning));
                    // A check of a plain value leaves no step, and a test of access has only one check.
                    let only_check =
                        (case.viewpoint == Variation::Access).then_some(Line::Check(number, 0, 0));
                    let meaning = only_check.or(meaning.map(|&(_, meaning)| meaning));
                    let is_repaired = meaning.is_some_and(|meaning| repair(case, meaning, error));
                    self.repaired += usize::from(is_repaired);
                    lost.extend((!is_repaired).then(|| (number, reasons::draft_failed(error))));
                    is_repaired
                }
                None if own.iter().any(|run| run.checks_prove_nothing()) => {
                    let is_repaired = strengthen(case);
                    self.repaired += usize::from(is_repaired);
                    lost.extend((!is_repaired).then(|| (number, reasons::draft_proved_nothing())));
                    is_repaired
                }
                None => {
                    case.has_passed |= own.iter().any(|run| run.test.succeeded());
                    let own = ids(&case.title);
                    let tried = faults.iter().filter(|fault| own.contains(&fault.test));
                    match proving::judge(case, &tried.collect_vec()) {
                        Judgement::Stands(left) => {
                            self.given_up.extend(left);
                            data_persists && loosen(case)
                        }
                        Judgement::Strengthened => {
                            self.repaired += 1;
                            true
                        }
                        Judgement::Falls(reason) => {
                            lost.push((number, reason));
                            false
                        }
                    }
                }
            };
            if is_changed {
                self.withdrawn.extend(ids(&case.title));
                (case.has_passed, case.title) = (false, String::new());
            }
        }
        // Without its valid case, a form would look tested on its refusals alone.
        let groups = lost
            .iter()
            .filter(|(number, _)| draft.cases[*number].viewpoint == Variation::Valid);
        let groups = groups
            .map(|(number, reason)| (draft.cases[*number].group.clone(), reason))
            .collect_vec();
        for (number, case) in std::mem::take(&mut draft.cases).into_iter().enumerate() {
            let reason = groups
                .iter()
                .find(|(group, _)| *group == case.group)
                .map(|&(_, reason)| reason);
            if reason.is_none() && lost.iter().all(|(own, _)| *own != number) {
                draft.cases.push(case);
                continue;
            }
            self.withdrawn.extend(ids(&case.title));
            self.taken_back += 1;
            self.given_up.extend(
                case.squares
                    .iter()
                    .filter_map(|square| Some((square.clone(), reason?.clone()))),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::drafts::part::Part;
    use crate::playwright::assertion::Tab;

    #[test]
    fn a_spare_check_takes_the_place_of_one_that_proved_nothing() {
        let check = |tab: u32| Check::new(Assertion::OpensPopup(Tab::from(tab)), String::new());
        let mut case = Case {
            parts: vec![Part {
                checks: vec![check(1)],
                ..Part::default()
            }],
            spares: vec![check(2)],
            ..Case::default()
        };
        assert!(strengthen(&mut case));
        assert_eq!(case.parts[0].checks, [check(2)]);
        assert!(!strengthen(&mut case));
    }
}
