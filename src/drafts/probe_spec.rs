//! Probes as a spec file, which hands each one's plan to the probes' script.

use itertools::Itertools;

use super::case;
use super::probe::{Probe, ProbeKind, Variation};
use super::setting::Setting;
use super::spec::{Guarded, day_function, head, import, login, path_to, statements, with_checksum};
use super::tours::Try;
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

/// Each of `tests` is a title, and tries of `probes`.
pub fn render(
    probes: &[Probe],
    tests: &[(String, Vec<Try>)],
    file: &str,
    iteration: u32,
    setting: &Setting,
) -> String {
    let note = tr!(
        setting.lang,
        "Probes: they explore, and check nothing. Othello removes them in the next iteration.",
        "プローブです。探索するだけで何も検証せず、次のイテレーションで Othello が削除します。"
    );
    let first = &probes[tests[0].1[0].0];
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
    for (title, tries) in tests {
        let (first, may_write) = (&probes[tries[0].0], setting.config.may_write());
        let (title, fixtures) = (js_string(title), first.style.parameters());
        let sign_in = guard::sign_in_fields(&first.route, setting).into_iter();
        let sign_in = sign_in.map(|field| field + ", ").join("");
        body.extend([
            format!("\ntest({title}, async ({{ {fixtures} }}, testInfo) => {{"),
            format!("  await probe(page, expect, testInfo, {{ mayWrite: {may_write}, background, {sign_in}tries: ["),
        ]);
        for &(at, number) in tries {
            let probe = &probes[at];
            let id = probe.id_of_try(iteration, number);
            let finds_its_record = probe.makes_a_record() && probe.last_valid_try() == Some(number);
            let mut fields = plan(probe, &probe.viewpoints[number], setting);
            fields.extend(finds_its_record.then(|| record_words(setting)));
            body.push(format!(
                "    () => {{ {DECLARE_UNIQUE} return {{ id: '{id}',"
            ));
            body.extend(fields.iter().map(|line| format!("      {line}")));
            body.push("    }; },".to_owned());
        }
        body.extend(["  ] });", "});"].map(str::to_owned));
    }
    lines.extend(day_function(file, &body));
    with_checksum(&(lines.iter().chain(&body).join("\n") + "\n"))
}

/// What is typed or sent may have a late effect, and a click seldom has.
fn settle_ms(probe: &Probe, setting: &Setting) -> u32 {
    let usual = setting.config.settle_ms;
    let only_clicks = !probe.enters_a_value() && probe.permits.is_empty() && !probe.needs_a_load;
    if probe.is_patient {
        usual * PATIENCE
    } else if only_clicks && probe.kind == ProbeKind::Control {
        usual * 2 / 3
    } else {
        usual
    }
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
    let may_write = setting.config.may_write();
    let (gap, settle) = (hash(&*probe.square), settle_ms(probe, setting));
    let (accepts, edits, enters) = (probe.accepts, probe.is_edit, probe.enters_a_value());
    let has_a_form = probe.kind == ProbeKind::Form || probe.hands_in;
    let mut permits = probe.permits.iter().map(|permit| js_string(permit));
    let mut lines = vec![
        format!("gap: '{gap}', unique, settle: {settle}, accepts: {accepts}, edits: {edits},"),
        format!(
            "enters: {enters}, hasAForm: {has_a_form}, permits: [{}],",
            permits.join(", ")
        ),
    ];
    // A page's address has been judged already. Where a control leads, only the browser knows.
    if !matches!(probe.kind, ProbeKind::Page | ProbeKind::Access) {
        let is_a_command = !may_write && label::is_a_command(&probe.label);
        lines.push(format!("commands, isCommand: {is_a_command},"));
    }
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
    if let Some(start) = probe.start() {
        lines.push("start: { open: async () => {".to_owned());
        lines.extend(indented(probe.route.get(start..).unwrap_or_default()));
        lines.push("}, clicks: [".to_owned());
        let clicks = probe.clicks().iter().filter(|_| probe.may_follow());
        lines.extend(clicks.map(|click| format!("  {}", step(click, Vec::new()))));
        let addresses = [
            ("address", probe.start_address()),
            ("leadsTo", probe.leads_to.as_deref()),
        ];
        let field = |(name, address): (&str, Option<&str>)| {
            Some(format!("{name}: {}", js_string(address?)))
        };
        let addresses = addresses.into_iter().filter(|_| probe.may_follow());
        lines.push(format!("], {} }},", addresses.filter_map(field).join(", ")));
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
