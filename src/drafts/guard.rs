//! The script that holds a test's writes back, and the lines by which a spec uses it.

use itertools::Itertools;

use super::setting::Setting;
use crate::board::route::RouteStep;
use crate::playwright::code;
use crate::text::js::js_string;

/// What specs import, from the drafts folder.
pub const MODULE: &str = "othello-guard.cjs";

/// Lets a project that checks its types import the module.
const TYPES: &str = "import type { Page } from '@playwright/test';

export function holdBackWrites(page: Page, signIn?: { signIn?: string[]; renewals?: string[] }): Promise<void>;
export function letFixturesWrite(): void;
";

const SCRIPT: &str = include_str!("../../templates/probe/othello-guard.cjs");
/// The modules that the script requires, by their paths from it.
const PARTS: [(&str, &str); 2] = [
    (
        "./guard/page.cjs",
        include_str!("../../templates/probe/guard/page.cjs"),
    ),
    (
        "./guard/requests.cjs",
        include_str!("../../templates/probe/guard/requests.cjs"),
    ),
];

/// Playwright does not route a service worker's requests in every version.
pub const BLOCK_SERVICE_WORKERS: &str = "test.use({ serviceWorkers: 'block' });";
pub const LET_FIXTURES_WRITE: &str = "test.afterEach(letFixturesWrite);";

/// Each file's path from the drafts folder, and its content. Users commit the script, so it is one file with its parts in it.
pub fn files() -> [(&'static str, String); 2] {
    let is_plumbing = |line: &&str| line.starts_with("module.exports") || *line == "'use strict';";
    let mut lines = Vec::new();
    for line in SCRIPT.lines() {
        let mut parts = PARTS.iter();
        match parts.find(|(path, _)| line.contains(&format!("require('{path}')"))) {
            Some((_, part)) => lines.extend(part.lines().filter(|own| !is_plumbing(own))),
            None => lines.push(line),
        }
    }
    [
        (MODULE, lines.join("\n") + "\n"),
        ("othello-guard.d.cts", TYPES.to_owned()),
    ]
}

/// The fields of the script's `SignIn` that these steps need, each as `name: value`.
pub fn sign_in_fields(steps: &[RouteStep], setting: &Setting) -> Vec<String> {
    let entered = steps.iter().filter(|step| step.signs_in).map(code::value);
    let renewals = setting.known.renewals.iter().map(|path| js_string(path));
    let lists = [
        ("signIn", entered.collect_vec()),
        ("renewals", renewals.collect_vec()),
    ];
    lists
        .into_iter()
        .filter(|(_, values)| !values.is_empty())
        .map(|(name, values)| format!("{name}: [{}]", values.join(", ")))
        .collect()
}

/// The first statement of a draft that may not write.
pub fn statement(steps: &[RouteStep], setting: &Setting) -> String {
    let fields = sign_in_fields(steps, setting);
    if fields.is_empty() {
        return "await holdBackWrites(page);".to_owned();
    }
    format!("await holdBackWrites(page, {{ {} }});", fields.join(", "))
}
