//! The script that holds a test's writes back, and the lines by which a spec uses it.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use strum::IntoEnumIterator;

use super::known::Known;
use super::setting::Setting;
use crate::board::route::RouteStep;
use crate::evidence::request::{Declaration, Intent, Request};
use crate::judge::request::judge_alone;
use crate::judge::request::vocabulary::{VOCABULARY, Vocabulary};
use crate::playwright::code;
use crate::playwright::scripts::{self, GUARD};
use crate::text::js::js_string;

/// What specs import, from the drafts folder.
pub const MODULE: &str = "othello-guard.cjs";

/// Lets a project that checks its types import the module.
const TYPES: &str = "import type { Page } from '@playwright/test';

export function holdBackWrites(page: Page, signIn?: { signIn?: string[]; renewals?: string[] }): Promise<void>;
export function letFixturesWrite(): void;
";

/// The place in the script where the decisions go.
const NO_DECISIONS: &str = "JSON.parse('{}')";

/// What the script needs in order to let a request go. templates/probe/othello-guard.cjs describes the same type.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Decisions<'a> {
    reads: Vec<String>,
    sign_ins: Vec<String>,
    queries: &'a BTreeSet<String>,
    vocabulary: &'a Vocabulary,
}

/// Playwright does not route a service worker's requests in every version.
pub const BLOCK_SERVICE_WORKERS: &str = "test.use({ serviceWorkers: 'block' });";
pub const LET_FIXTURES_WRITE: &str = "test.afterEach(letFixturesWrite);";

/// Each file's path from the drafts folder, and its content. Users commit the script, so it is one file with its parts in it.
pub fn files(setting: &Setting) -> [(&'static str, String); 2] {
    [
        (MODULE, script(&setting.known)),
        ("othello-guard.d.cts", TYPES.to_owned()),
    ]
}

pub fn script(known: &Known) -> String {
    let decisions = Decisions {
        reads: forms_that(Intent::Reads),
        sign_ins: forms_that(Intent::SignsIn),
        queries: &known.queries,
        vocabulary: &VOCABULARY,
    };
    let decisions = format!("{:#}", serde_json::json!(decisions));
    scripts::as_one_file(&GUARD).replacen(NO_DECISIONS, &decisions, 1)
}

/// Asks the judge about each method with each declaration, and lists those that get an answer: `GET`, `POST graphql_query`.
fn forms_that(intent: Intent) -> Vec<String> {
    let mut forms = Vec::new();
    for method in VOCABULARY.safe_methods.iter().chain(&["POST"]) {
        for declares in [None].into_iter().chain(Declaration::iter().map(Some)) {
            let request = Request {
                method: (*method).to_owned(),
                declares,
                ..Request::default()
            };
            if judge_alone(&request) == intent {
                forms.push(
                    declares.map_or(request.method, |declares| format!("{method} {declares}")),
                );
            }
        }
    }
    forms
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
