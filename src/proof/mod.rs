//! Whether the tests would notice if a square broke: its faults, their verdicts, and an estimate that needs no run.

mod faults;
mod forecast;
mod identity;
pub mod plan;
pub mod record;
mod source;
mod suggestion;
mod ways;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use self::faults::{Breakage, Fault};
use self::record::FaultRecord;
use crate::board::Board;
use crate::board::square::{Gap, Proof};
use crate::config::{Config, FaultKind};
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

/// Gives each square its proof and its estimate. Returns the faults that have been tried, the riskiest first.
pub fn judge(
    board: &mut Board,
    suite: &Suite,
    config: &Config,
    verdicts: &Verdicts,
) -> Vec<FaultRecord> {
    let mut likely = faults::likely_unnoticed(board);
    let targets = match verdicts.is_empty() {
        true => Vec::new(),
        false => faults::targets(board, suite, &config.proof.faults),
    };
    let standing = Standing::new(&targets, verdicts);
    let (mut proofs, mut records) = (BTreeMap::new(), Vec::new());
    for target in &targets {
        let (id, proof) = (target.square.id(), standing.proof(target));
        let worst = proofs.entry(id.clone()).or_insert(proof);
        *worst = proof.min(*worst);
        // A verdict outranks the estimate.
        if (target.kind, proof) == (FaultKind::DeadControl, Proof::Proven) {
            likely.remove(id);
        }
        let first = records.len();
        let tried = target
            .faults
            .iter()
            .filter_map(|fault| Some((fault, standing.verdict_on(fault)?)));
        records
            .extend(tried.map(|(fault, verdict)| FaultRecord::new(target, fault, verdict, suite)));
        if proof == Proof::Unnoticed {
            let mut suggestions = target
                .faults
                .iter()
                .map(|fault| suggestion::to_notice(fault, target.square))
                .enumerate();
            let found = suggestions.find_map(|(at, suggestion)| Some((at, suggestion?)));
            let record = &mut records[first + found.as_ref().map_or(0, |(at, _)| *at)];
            record.suggestion = found.map(|(_, suggestion)| suggestion);
            record.risk = Some(target.risk.clone());
        }
    }
    let proof_of = |id: &_, gap: &mut Gap| {
        let proof = proofs.get(id).copied().unwrap_or_default();
        if proof == Proof::Proven {
            *gap = Gap::default();
        }
        proof
    };
    for page in &mut board.pages {
        page.proof = proof_of(&page.id, &mut page.gap);
    }
    for control in &mut board.controls {
        control.proof = proof_of(&control.id, &mut control.gap);
        control.likely_unnoticed = likely.contains(&control.id);
    }
    records
}
