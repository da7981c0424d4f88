//! The scripts that hold a test's writes back, and the lines by which a spec uses them.

use itertools::Itertools;

use super::setting::Setting;
use crate::board::route::RouteStep;
use crate::playwright::code;
use crate::text::js::js_string;

/// What specs import, from the drafts folder.
pub const MODULE: &str = "othello-guard/index.cjs";

/// Lets a project that checks its types import the module.
const TYPES: &str = "import type { Page } from '@playwright/test';

export function holdBackWrites(page: Page, signIn?: { signIn?: string[]; renewals?: string[] }): Promise<void>;
export function letFixturesWrite(): void;
";

/// Each file's path from the drafts folder, and its content.
pub const FILES: [(&str, &str); 4] = [
    (
        MODULE,
        include_str!("../../templates/probe/othello-guard/index.cjs"),
    ),
    ("othello-guard/index.d.cts", TYPES),
    (
        "othello-guard/page.cjs",
        include_str!("../../templates/probe/othello-guard/page.cjs"),
    ),
    (
        "othello-guard/requests.cjs",
        include_str!("../../templates/probe/othello-guard/requests.cjs"),
    ),
];

/// Playwright does not route a service worker's requests in every version.
pub const BLOCK_SERVICE_WORKERS: &str = "test.use({ serviceWorkers: 'block' });";
pub const LET_FIXTURES_WRITE: &str = "test.afterEach(letFixturesWrite);";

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
