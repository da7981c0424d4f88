//! The plan that the explorer follows. templates/explore/plan.cjs describes the same types.

use std::collections::BTreeSet;

use serde::Serialize;

use super::starts::{self, Start};
use crate::board::Board;
use crate::config::Config;
use crate::evidence::mask::MASK;
use crate::judge::purpose::harm::Judge;
use crate::judge::request::addresses::COMMAND;
use crate::lang::Lang;
use crate::playwright::runner::{RunnableTest, secret_names};
use crate::suite::Suite;

const DEFAULT_BUDGET_MS: u64 = 5 * 60_000;

pub struct Options<'a> {
    /// The time of planning, in milliseconds since 1970.
    pub now: i64,
    pub budget_ms: Option<u64>,
    pub lang: Lang,
    /// The paths at which pages renew a login.
    pub renewals: &'a BTreeSet<String>,
    /// This binary, and the flags by which it finds the same config again.
    pub othello: Vec<String>,
}

#[derive(Serialize)]
pub struct ExplorationPlan {
    /// Whoever writes the file sets it.
    pub format_version: u32,
    id: i64,
    lang: Lang,
    pub budget_ms: u64,
    pub walks: Vec<PlannedWalk>,
    addresses: Vec<String>,
    selectors: Vec<String>,
    renewals: BTreeSet<String>,
    commands: &'static str,
    secret_names: String,
    othello: Vec<String>,
    rules: String,
}

#[derive(Serialize)]
pub struct PlannedWalk {
    pub test: RunnableTest,
    login: Option<String>,
    pub signed_out: bool,
}

pub fn plan(board: &Board, suite: &Suite, config: &Config, options: Options) -> ExplorationPlan {
    let starts = starts::choose(board, suite);
    let walk_from = |start: &Start, signed_out: bool| PlannedWalk {
        test: RunnableTest::new(
            start.recorded.execution,
            &suite.tests[start.recorded.test].id,
        ),
        login: start.login.filter(|_| !signed_out).map(str::to_owned),
        signed_out,
    };
    let mut walks = Vec::from_iter(starts.iter().map(|start| walk_from(start, false)));
    // A guest's walk needs a test only for its browser, so the quickest will do.
    let quickest = starts
        .iter()
        .min_by_key(|start| start.recorded.recording.duration_ms);
    let has_logins = starts.iter().any(|start| start.login.is_some());
    walks.extend(
        quickest
            .filter(|_| has_logins)
            .map(|start| walk_from(start, true)),
    );
    // The explorer gets an address without its link's label, which may be all that tells of its harm.
    let judge = Judge {
        rules: &config.hazards,
    };
    let pages = board.pages.iter();
    let harmless = pages.filter(|page| judge.link(&page.name, &page.url).hazards().is_empty());
    let addresses = harmless.map(|page| page.url.clone());
    let addresses = addresses.filter(|address| !address.contains(MASK) && !address.contains("/:"));
    ExplorationPlan {
        format_version: 0,
        id: options.now,
        lang: options.lang,
        budget_ms: options.budget_ms.unwrap_or(DEFAULT_BUDGET_MS),
        walks,
        addresses: addresses.collect(),
        selectors: config.selectors().into_iter().map(str::to_owned).collect(),
        renewals: options.renewals.clone(),
        commands: &COMMAND,
        secret_names: secret_names(),
        othello: options.othello,
        rules: super::judge::rules_hash(config),
    }
}
