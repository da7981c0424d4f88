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
pub const EXPLORER: [Script; 20] = scripts![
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
    "hook/storage.cjs",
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
pub const PROBE: [Script; 8] = scripts![
    "probe/othello-probe.cjs",
    "probe/record.cjs",
    "probe/requests.cjs",
    "probe/try.cjs",
    "probe/visits.cjs",
    "probe/way.cjs",
    "hook/quiet.cjs",
    "hook/storage.cjs",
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

/// The first script, with each of the others in place of the first line that requires it. Users then have one file to commit.
pub fn as_one_file(scripts: &[Script]) -> String {
    let mut lines = Vec::new();
    add_lines(0, scripts, &mut vec![0], &mut lines);
    lines.join("\n") + "\n"
}

/// `added` has the numbers of the scripts that are in `lines` already.
fn add_lines(number: usize, scripts: &[Script], added: &mut Vec<usize>, lines: &mut Vec<&str>) {
    pattern!(REQUIRE, r"^const .* = require\('\.[./]*/(.+)'\);$");
    for line in scripts[number].source.lines() {
        let is_plumbing = line.starts_with("module.exports") || line == "'use strict';";
        let required = REQUIRE.captures(line);
        match required.and_then(|name| scripts.iter().position(|own| own.path.ends_with(&name[1])))
        {
            Some(part) if added.contains(&part) => {}
            Some(part) => {
                added.push(part);
                add_lines(part, scripts, added, lines);
            }
            None if is_plumbing && number > 0 => {}
            None => lines.push(line),
        }
    }
}
