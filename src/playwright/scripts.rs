//! The scripts of `templates/` that Othello writes into a project. Those in `hook/` are shared by the others.

use crate::text::pattern;

/// One file of `templates/`.
pub struct Script {
    path: &'static str,
    source: &'static str,
}

macro_rules! scripts {
    ($($path:literal),* $(,)?) => { [$(Script { path: $path, source: include_str!(concat!("../../templates/", $path)) }),*] };
}

/// The fault runner's scripts, with the one to start first.
pub const FAULT_RUNNER: [Script; 22] = scripts![
    "faults/run.cjs",
    "faults/breaker.cjs",
    "faults/faults.cjs",
    "faults/fields.cjs",
    "faults/hook.cjs",
    "faults/journal.cjs",
    "faults/judge.cjs",
    "faults/messages.cjs",
    "faults/readouts.cjs",
    "faults/rehearsal.cjs",
    "faults/replies.cjs",
    "faults/reporter.cjs",
    "faults/schedule.cjs",
    "faults/trial.cjs",
    "hook/identity.cjs",
    "hook/launch.cjs",
    "hook/playwright.cjs",
    "hook/project.cjs",
    "hook/routing.cjs",
    "hook/runner.cjs",
    "hook/secrets.cjs",
    "hook/worker.cjs",
];

/// The explorer's scripts, with the one to start first. It needs the guard beside them.
pub const EXPLORER: [Script; 19] = scripts![
    "explore/run.cjs",
    "explore/frontier.cjs",
    "explore/hook.cjs",
    "explore/judge.cjs",
    "explore/memory.cjs",
    "explore/messages.cjs",
    "explore/plan.cjs",
    "explore/reporter.cjs",
    "explore/routers.cjs",
    "explore/survey.cjs",
    "explore/tab.cjs",
    "explore/walk.cjs",
    "hook/launch.cjs",
    "hook/playwright.cjs",
    "hook/project.cjs",
    "hook/quiet.cjs",
    "hook/runner.cjs",
    "hook/secrets.cjs",
    "hook/worker.cjs",
];

/// The guard, and then its parts.
pub const GUARD: [Script; 4] = scripts![
    "probe/othello-guard.cjs",
    "probe/guard/page.cjs",
    "hook/identity.cjs",
    "hook/routing.cjs",
];

/// The probes' script, and then its parts.
pub const PROBE: [Script; 3] = scripts![
    "probe/othello-probe.cjs",
    "probe/record.cjs",
    "hook/quiet.cjs"
];

impl Script {
    pub fn name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    /// Its source for a runner's folder, in which all scripts lie side by side.
    pub fn for_one_folder(&self) -> String {
        self.source
            .replace("'../hook/", "'./")
            .replace("'../probe/", "'./")
    }
}

/// The first script, with each of the others in place of the line that requires it. Users then have one file to commit.
pub fn as_one_file(scripts: &[Script]) -> String {
    pattern!(REQUIRE, r"^const .* = require\('\.[./]*/(.+)'\);$");
    let is_plumbing = |line: &&str| line.starts_with("module.exports") || *line == "'use strict';";
    let mut lines = Vec::new();
    for line in scripts[0].source.lines() {
        let required = REQUIRE.captures(line);
        let part =
            required.and_then(|name| scripts[1..].iter().find(|own| own.path.ends_with(&name[1])));
        match part {
            Some(part) => lines.extend(part.source.lines().filter(|own| !is_plumbing(own))),
            None => lines.push(line),
        }
    }
    lines.join("\n") + "\n"
}
