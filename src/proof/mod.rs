//! Whether the tests would notice if a square broke: its faults, their verdicts, and the assertions that are missing.

mod faults;
mod forecast;
mod identity;
mod placing;
pub mod plan;
pub mod record;
pub mod source;
mod suggestion;
mod ways;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use self::faults::{Breakage, Fault};
use self::placing::Placer;
use self::record::FaultRecord;
use crate::board::Board;
use crate::board::advice::ProofNote;
use crate::board::square::{Gap, Notes, Proof, Square, State};
use crate::config::{Config, FaultKind, ProofConfig};
use crate::evidence::verdict::{FaultOutcome, Verdict, Verdicts};
use crate::suite::Suite;

/// The verdicts as they count. One flaky run puts all that a test has noticed in doubt.
struct Standing<'v> {
    verdicts: &'v Verdicts,
    flaky_tests: BTreeSet<usize>,
}

impl<'v> Standing<'v> {
    fn new(targets: &[Breakage], verdicts: &'v Verdicts) -> Self {
        let is_flaky = |fault: &&Fault| {
            verdicts
                .get(&fault.key)
                .is_some_and(|verdict| verdict.outcome == FaultOutcome::Flaky)
        };
        let all = targets.iter().flat_map(|target| &target.faults);
        Self {
            verdicts,
            flaky_tests: all
                .filter(is_flaky)
                .map(|fault| fault.recorded.test)
                .collect(),
        }
    }

    fn verdict_on(&self, fault: &Fault) -> Option<Verdict> {
        let mut verdict = self.verdicts.get(&fault.key)?.clone();
        if verdict.outcome == FaultOutcome::Noticed
            && self.flaky_tests.contains(&fault.recorded.test)
        {
            verdict.outcome = FaultOutcome::Flaky;
        }
        Some(verdict)
    }

    fn proof(&self, target: &Breakage) -> Proof {
        let outcomes = || {
            target
                .faults
                .iter()
                .map(|fault| self.verdict_on(fault).map(|verdict| verdict.outcome))
        };
        match () {
            () if outcomes().contains(&Some(FaultOutcome::Noticed)) => Proof::Proven,
            () if outcomes().all(|outcome| outcome == Some(FaultOutcome::Unnoticed)) => {
                Proof::Unnoticed
            }
            () => Proof::Untried,
        }
    }
}

/// Gives each square its proof, and each touched one its suggestion. Returns the faults that have been tried, the riskiest first.
pub fn judge(
    board: &mut Board,
    suite: &Suite,
    config: &Config,
    verdicts: &Verdicts,
) -> Vec<FaultRecord> {
    let mut placer = Placer::default();
    let mut records = Vec::new();
    if !verdicts.is_empty() {
        credit_what_was_noticed(board, suite, config, verdicts);
        records = give_proofs(board, suite, config, verdicts, &mut placer);
    }
    let touched = board
        .squares()
        .filter(|square| square.state() == State::Touched);
    let suggest = |square: Square| {
        let mut tried = records
            .iter()
            .filter(|record| record.square == *square.id());
        let known = tried.find_map(|record| record.suggestion.clone());
        Some((
            square.id().clone(),
            known.or_else(|| suggestion::to_test(square, board, &mut placer))?,
        ))
    };
    let mut suggestions = BTreeMap::from_iter(touched.filter_map(suggest));
    for square in board.squares_mut() {
        square.notes.suggestion = suggestions.remove(square.id);
    }
    records
}

/// A test that failed with a control dead outranks what the traces suggest.
pub fn credit_what_was_noticed(
    board: &mut Board,
    suite: &Suite,
    config: &Config,
    verdicts: &Verdicts,
) {
    let targets = faults::targets(board, suite, &config.proof.faults);
    let standing = Standing::new(&targets, verdicts);
    let wronged = targets.iter().filter(|target| {
        target.square.state() == State::Touched && standing.proof(target) == Proof::Proven
    });
    let wronged = BTreeSet::from_iter(wronged.map(|target| target.square.id().clone()));
    for control in board
        .controls
        .iter_mut()
        .filter(|control| wronged.contains(&control.id))
    {
        control.state = State::Tested;
        control.notes = Notes {
            owed_to_proof: true,
            ..Notes::default()
        };
        if control
            .state
            .is_credited(Proof::Untried, config.coverage.credit)
        {
            (control.gap, control.idle_step) = Default::default();
        }
    }
}

fn give_proofs(
    board: &mut Board,
    suite: &Suite,
    config: &Config,
    verdicts: &Verdicts,
    placer: &mut Placer,
) -> Vec<FaultRecord> {
    let kinds = &config.proof.faults;
    let targets = faults::targets(board, suite, kinds);
    let standing = Standing::new(&targets, verdicts);
    let (mut proofs, mut records) = (BTreeMap::new(), Vec::new());
    for target in &targets {
        let proof = standing.proof(target);
        let worst = proofs.entry(target.square.id().clone()).or_insert(proof);
        *worst = proof.min(*worst);
        let first = records.len();
        let tried = target
            .faults
            .iter()
            .filter_map(|fault| Some((fault, standing.verdict_on(fault)?)));
        records
            .extend(tried.map(|(fault, verdict)| FaultRecord::new(target, fault, verdict, suite)));
        if proof == Proof::Unnoticed {
            let mut all = target.faults.iter().enumerate();
            let found = all.find_map(|(at, fault)| {
                Some((at, suggestion::to_notice(fault, target.square, placer)?))
            });
            let record = &mut records[first + found.as_ref().map_or(0, |(at, _)| *at)];
            record.suggestion = found.map(|(_, suggestion)| suggestion);
            record.risk = Some(target.risk.clone());
        }
    }
    let loses_writes = BTreeSet::from_iter(
        targets
            .iter()
            .filter(|target| target.kind == FaultKind::LostWrite)
            .map(|target| target.square.id().clone()),
    );
    let mut obstacles = BTreeMap::from_iter(faults::obstacles(board));
    obstacles.retain(|id, note| {
        kinds.contains(&FaultKind::LostWrite)
            && (*note == ProofNote::WritesOverASocket || !loses_writes.contains(id))
    });
    let tries_every_kind = *kinds == ProofConfig::default().faults;
    for square in board.squares_mut() {
        let proof = proofs.get(square.id).copied();
        let has_no_fault = proof.is_none() && square.state == State::Tested && tries_every_kind;
        square.notes.proof_note = obstacles
            .remove(square.id)
            .or(has_no_fault.then_some(ProofNote::StepCannotBeBroken));
        let best = if square.notes.proof_note.is_some() {
            Proof::Untried
        } else {
            Proof::Proven
        };
        *square.proof = proof.unwrap_or_default().min(best);
        if *square.proof == Proof::Proven {
            *square.gap = Gap::default();
        }
    }
    records
}
