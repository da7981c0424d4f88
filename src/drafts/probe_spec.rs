//! Probes as a spec file, which hands each one's plan to the probes' script.

use itertools::Itertools;

use super::case;
use super::probe::{Probe, ProbeKind, Variation};
use super::setting::Setting;
use super::spec::{Guarded, day_function, head, import, login, path_to, statements, with_checksum};
use super::{draft_spec, guard};
use crate::board::route::RouteStep;
use crate::config::Hazard;
use crate::evidence::recording::Call;
use crate::judge::purpose::label;
use crate::judge::request::addresses;
use crate::lang::tr;
use crate::playwright::assertion::Tab;
use crate::playwright::code;
use crate::playwright::template::DECLARE_UNIQUE;
use crate::text::hash;
use crate::text::js::js_string;
use crate::words::{DESTRUCTION, EDITING, GO_AHEAD, REMOVAL};

pub const SCRIPT_NAME: &str = "othello-probe.cjs";
/// How many times as long a patient probe waits for a page to come to rest.
const PATIENCE: u32 = 5;

/// The probes of one page share a file, so that they run one after another.
pub fn render(probes: &[&Probe], file: &str, iteration: u32, setting: &Setting) -> String {
    let note = tr!(
        setting.lang,
        "Probes: they explore, and check nothing. Othello removes them in the next iteration.",
        "プローブです。探索するだけで何も検証せず、次のイテレーションで Othello が削除します。"
    );
    let first = probes[0];
    let mut lines = vec![
        "// @ts-nocheck".to_owned(),
        "/* eslint-disable */".to_owned(),
    ];
    lines.extend(head(
        &note,
        file,
        &first.style,
        &login(&first.access, setting),
        Guarded::ByTheProbe,
        setting,
    ));
    let mut body = vec![
        import("probe", &path_to(SCRIPT_NAME, file), &first.style),
        format!("const commands = {};", js_string(&addresses::COMMAND)),
        "test.describe.configure({ mode: 'default', retries: 0, timeout: 120000 });".to_owned(),
        format!(
            "const background = [{}];",
            setting
                .known
                .background
                .iter()
                .map(|own| js_string(own))
                .join(", ")
        ),
    ];
    for probe in probes {
        for (number, viewpoint) in probe.viewpoints.iter().enumerate() {
            let title = js_string(&probe.title(iteration, number));
            body.extend([
                String::new(),
                format!(
                    "test({title}, async ({{ {} }}, testInfo) => {{",
                    probe.style.parameters()
                ),
            ]);
            body.extend([
                format!("  {DECLARE_UNIQUE}"),
                "  await probe(page, expect, testInfo, {".to_owned(),
            ]);
            body.extend(
                plan(probe, viewpoint, setting)
                    .into_iter()
                    .chain((number == 0 && probe.makes_a_record()).then(|| record_words(setting)))
                    .map(|line| format!("    {line}")),
            );
            body.extend(["  });", "});"].map(str::to_owned));
        }
    }
    lines.extend(day_function(file, &body));
    with_checksum(&(lines.iter().chain(&body).join("\n") + "\n"))
}

/// The fields of a `Plan`, as the probes' script takes it.
fn plan(probe: &Probe, viewpoint: &Variation, setting: &Setting) -> Vec<String> {
    let step = |step: &RouteStep, more: Vec<Option<String>>| {
        let find = code::target(step).map(|target| format!("find: (page) => page.{target}"));
        let act = code::method(step).map(|method| format!("act: (target) => target.{method}"));
        format!(
            "{{ {} }},",
            [find, act].into_iter().chain(more).flatten().join(", ")
        )
    };
    let indented = |steps: &[RouteStep]| {
        statements(steps)
            .concat()
            .into_iter()
            .map(|line| format!("  {line}"))
    };
    let (id, settle, accepts) = (
        hash(&*probe.square),
        setting.config.settle_ms * if probe.is_patient { PATIENCE } else { 1 },
        probe.accepts,
    );
    let edits = probe.is_edit;
    let permits = probe
        .permits
        .iter()
        .map(|permit| js_string(permit))
        .join(", ");
    let may_write = setting.config.may_write();
    let mut lines = vec![
        format!("id: '{id}', unique, settle: {settle}, accepts: {accepts}, edits: {edits},"),
        format!("mayWrite: {may_write}, background, permits: [{permits}],"),
    ];
    // A page's address has been judged already. Where a control leads, only the browser knows.
    if !matches!(probe.kind, ProbeKind::Page | ProbeKind::Access) {
        let is_a_command = !may_write && label::is_a_command(&probe.label);
        lines.push(format!("commands, isCommand: {is_a_command},"));
    }
    let sign_in = guard::sign_in_fields(&probe.route, setting);
    lines.extend(sign_in.into_iter().map(|field| field + ","));
    lines.push("route: async () => {".to_owned());
    match probe
        .first_time
        .as_ref()
        .filter(|_| matches!(viewpoint, Variation::Taken(_)))
    {
        Some(first_time) => {
            let own = draft_spec::part(first_time, statements(&first_time.steps), (0, 0));
            lines.extend(own.into_iter().map(|(line, _)| format!("  {line}")));
            lines.extend(indented(&probe.reopen));
        }
        None => lines.extend(indented(&probe.route)),
    }
    let wait = probe.action.wait_for.as_ref().filter(|wait| wait.is_hidden);
    lines.extend(wait.map(|wait| format!("  await expect(page.{}).toBeHidden();", wait.locator)));
    lines.extend([
        format!("  return {};", Tab::from(probe.action.tab)),
        "},".to_owned(),
    ]);
    if probe.kind == ProbeKind::Access {
        let mut addresses = probe.addresses.iter().map(|own| js_string(own));
        lines.push(format!(
            "inputs: [], addresses: [{}],",
            addresses.join(", ")
        ));
        // Only a test that opens a page covers the viewpoints of access.
        lines.push(format!("asksTheServer: {},", !setting.wants_viewpoints));
        return lines;
    }
    let prelude = probe.prelude.iter();
    lines.extend(prelude.map(|prelude| format!("prelude: {}", step(prelude, Vec::new()))));
    lines.push("inputs: [".to_owned());
    for (number, own) in probe.entries(viewpoint) {
        let input = &probe.inputs[number];
        let more = vec![
            input.field.is_a_box().then(|| "key: 'Space'".to_owned()),
            (!probe.has_seen_its_form
                && !input.is_given
                && own.action == Call::Fill
                && input.locator != probe.action.locator.clone().unwrap_or_default())
            .then(|| "keeps: true".to_owned()),
            (input.field.secret.is_some() || own.value_env.is_some())
                .then(|| "secret: true".to_owned()),
            (!input.can_be_put_back()).then(|| "stays: true".to_owned()),
            input
                .former
                .as_ref()
                .map(|former| format!("former: (page) => page.{former}")),
        ];
        lines.push(format!("  {}", step(&own, more)));
    }
    let key = case::key_for_action(probe).map(|key| format!("key: '{key}'"));
    lines.extend([
        "],".to_owned(),
        format!("action: {}", step(&probe.action, vec![key])),
    ]);
    if !probe.reopen.is_empty() && (probe.is_edit || *viewpoint == Variation::Valid) {
        let in_place = probe
            .reopen
            .iter()
            .map(|step| RouteStep {
                tab: 0,
                ..step.clone()
            })
            .collect_vec();
        lines.push("reopen: async (page) => {".to_owned());
        lines.extend(indented(&in_place).chain(["},".to_owned()]));
    }
    lines
}

/// What the script needs in order to find a record again, and to remove it if that is allowed.
fn record_words(setting: &Setting) -> String {
    let mut words = vec![("edit", EDITING.bounded())];
    if Hazard::Delete.is_among(&setting.config.allow) {
        words.push((
            "remove",
            format!("{}|{}", DESTRUCTION.bounded(), REMOVAL.bounded()),
        ));
        words.push(("confirm", GO_AHEAD.bounded()));
    }
    let mut fields = words
        .iter()
        .map(|(name, words)| format!("{name}: {}", js_string(words)));
    format!("record: {{ {} }},", fields.join(", "))
}
