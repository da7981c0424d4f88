//! While the loop runs, a draft that fails or proves nothing is Othello's mistake: it is repaired, or else taken back.

use std::ops::Range;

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
    // The app may not be as ready for a test's next step as it was for the probe's, which waited.
    if matches!(line, Line::Step(..)) && case.sequel.take().is_some() {
        return true;
    }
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
            let is_data = case.parts[part].checks[index].needs_same_data;
            if is_data && case.repairs > 1 && part == 0 {
                return loosen(case);
            }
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

/// The error of a test that failed, and what the line does on which it did.
fn failure(run: &Execution, lines: &[(u32, Line)]) -> (String, Option<Line>) {
    let mut attempts = run.test.attempts.iter();
    let error = attempts.find_map(|attempt| attempt.error.clone());
    let mut steps = run.all_recordings().flat_map(|recording| &recording.steps);
    let line = steps
        .rfind(|step| step.failure.is_some())
        .and_then(|step| step.line);
    let meaning = lines.iter().find(|(at, _)| Some(*at) == line);
    (error.unwrap_or_default(), meaning.map(|own| own.1))
}

/// What a review has found of one case.
enum Finding {
    Sound,
    Changed,
    Lost(Reason),
}

impl Review {
    fn repaired_or(&mut self, is_repaired: bool, reason: Reason) -> Finding {
        self.repaired += usize::from(is_repaired);
        if is_repaired {
            Finding::Changed
        } else {
            Finding::Lost(reason)
        }
    }

    /// `numbers` are the case's own, and those of all the cases of its test.
    fn after_a_failure(
        &mut self,
        case: &mut Case,
        (number, all): (usize, Range<usize>),
        (error, meaning): &(String, Option<Line>),
    ) -> Finding {
        let meaning = meaning.filter(|own| all.contains(&own.case()));
        // A check of a plain value leaves no step, and a test of access has only one check.
        let only_check = (case.viewpoint == Variation::Access).then_some(Line::Check(number, 0, 0));
        let is_repaired = match only_check.or(meaning) {
            Some(line) if line.case() != number => return Finding::Sound,
            Some(line) => repair(case, line, error),
            // Each case gets a test of its own, which will tell.
            None => all.len() > 1,
        };
        case.sequel.take_if(|_| meaning.is_none());
        self.repaired_or(is_repaired, reasons::draft_failed(error))
    }

    fn after_a_pass(
        &mut self,
        case: &mut Case,
        faults: &[&TriedFault],
        data_persists: bool,
    ) -> Finding {
        case.has_had_its_faults = !faults.is_empty();
        match proving::judge(case, faults) {
            Judgement::Stands(left) => {
                self.given_up.extend(left);
                if data_persists && loosen(case) {
                    return Finding::Changed;
                }
                Finding::Sound
            }
            Judgement::Strengthened => {
                self.repaired += 1;
                Finding::Changed
            }
            Judgement::Falls(reason) => Finding::Lost(reason),
        }
    }

    /// `runs` are those of the draft's file in the last iteration, and `ids` gives the ids of a title in any iteration.
    pub fn draft(
        &mut self,
        draft: &mut Draft,
        runs: &[&Execution],
        ids: &dyn Fn(&str) -> Vec<TestId>,
        faults: &[TriedFault],
        data_persists: bool,
    ) {
        let (mut lost, mut end, lines) = (Vec::new(), 0, std::mem::take(&mut draft.lines));
        for test in draft.tests_mut() {
            let numbers = end..end + test.len();
            end = numbers.end;
            let (title, ids) = (test[0].title.clone(), ids(&test[0].title));
            let own = runs
                .iter()
                .filter(|run| run.test.titles.last() == Some(&title));
            let failed = own.clone().find(|run| run.test.status.has_failed());
            let failure = failed.map(|run| failure(run, &lines));
            let proves_nothing = own.clone().any(|run| run.checks_prove_nothing());
            let tried = faults.iter().filter(|fault| ids.contains(&fault.test));
            let (tried, mut is_changed) = (tried.collect_vec(), false);
            for (number, case) in numbers.clone().zip(test.iter_mut()) {
                let only_opens_a_page = case.action_square.is_page() && numbers.len() > 1;
                let finding = if let Some(failure) = &failure {
                    self.after_a_failure(case, (number, numbers.clone()), failure)
                } else if proves_nothing && !only_opens_a_page {
                    self.repaired_or(strengthen(case), reasons::draft_proved_nothing())
                } else {
                    case.has_passed |= own.clone().any(|run| run.test.succeeded());
                    self.after_a_pass(case, &tried, data_persists)
                };
                is_changed |= !matches!(finding, Finding::Sound);
                if let Finding::Lost(reason) = finding {
                    lost.push((number, reason));
                }
            }
            if is_changed {
                self.withdrawn.extend(ids);
                test.iter_mut().for_each(Case::reopen);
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
        draft.mend_sequels();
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
