//! Probes and drafts as spec files that say whether anyone has edited them.

use itertools::Itertools;

use super::assertions::Check;
use super::case::{self, Case};
use super::guard;
use super::probe::{Probe, ProbeKind, Variation};
use super::setting::Setting;
use super::state::{Draft, Line};
use super::style::{PLAYWRIGHT, Style};
use crate::board::route::RouteStep;
use crate::board::square::Access;
use crate::evidence::DRAFT_TAG;
use crate::evidence::recording::Call;
use crate::judge::purpose::label;
use crate::judge::request::addresses;
use crate::lang::tr;
use crate::playwright::assertion::{Assertion, Tab};
use crate::playwright::code;
use crate::playwright::template::{self, DECLARE_UNIQUE};
use crate::text::js::js_string;
use crate::text::{hash, pattern};

pub const SCRIPT_NAME: &str = "othello-probe.cjs";
/// How many times as long a patient probe waits for a page to come to rest.
const PATIENCE: u32 = 5;

pattern!(CHECKSUM, r"\A// othello:([0-9a-f]{16})\n");

/// Puts a hash of the content on the first line.
fn with_checksum(content: &str) -> String {
    format!("// othello:{}\n{content}", hash(content))
}

/// Whether a file is just as Othello wrote it. Git may have changed its line ends.
pub fn is_untouched(file: &str) -> bool {
    let file = file.replace("\r\n", "\n");
    CHECKSUM
        .captures(&file)
        .is_some_and(|checksum| checksum[1] == hash(&file[checksum[0].len()..]))
}

/// One of Othello's own scripts, as a file of the user's project. Their linter's rules are not for it.
pub fn script(source: &str) -> String {
    let source = source.replace("\r\n", "\n");
    with_checksum(&format!("/* eslint-disable */\n{source}"))
}

/// The statements for each step, in a test that has declared `unique`.
fn statements(steps: &[RouteStep]) -> Vec<Vec<String>> {
    let mut all = code::bare_statements(steps)
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect_vec();
    for (at, (step, next)) in steps.iter().tuple_windows().enumerate() {
        all[at + 1].splice(0..0, code::wait_for_scripts(step, next));
    }
    all
}

/// What a spec takes from the guard's script.
#[derive(Clone, Copy, PartialEq)]
enum Guarded {
    /// It may write.
    No,
    /// Each test starts the guard.
    ByEachTest,
    /// The probes' script starts it.
    ByTheProbe,
}

/// The path from a spec to a file of the drafts folder.
fn path_to(script: &str, file: &str) -> String {
    match file.matches('/').count() {
        0 => format!("./{script}"),
        depth => "../".repeat(depth) + script,
    }
}

fn head(
    note: &str,
    file: &str,
    style: &Style,
    login: &[String],
    guarded: Guarded,
    setting: &Setting,
) -> Vec<String> {
    let folders = setting
        .folder
        .iter()
        .map(String::as_str)
        .chain(file.split('/').dropping_back(1))
        .collect_vec();
    let (module, has_expect) = match &setting.config.test_module {
        Some(module) => {
            let spec = setting
                .folder
                .iter()
                .map(String::as_str)
                .chain([""])
                .join("/");
            (
                Style {
                    spec,
                    module: module.clone(),
                    ..Style::default()
                }
                .module_from(&folders),
                true,
            )
        }
        None if style.module.is_empty() => (PLAYWRIGHT.to_owned(), true),
        None => (style.module_from(&folders), style.module_has_expect),
    };
    let mut lines = vec![format!("// {note}")];
    lines.extend((!has_expect).then(|| import("expect", PLAYWRIGHT, style)));
    let names = if has_expect { "expect, test" } else { "test" };
    lines.push(import(names, &module, style));
    let (mut from_guard, mut for_guard) = (Vec::new(), Vec::new());
    if guarded == Guarded::ByEachTest {
        from_guard.push("holdBackWrites");
    }
    if guarded != Guarded::No {
        for_guard.push(guard::BLOCK_SERVICE_WORKERS.to_owned());
        if module != PLAYWRIGHT {
            from_guard.push("letFixturesWrite");
            for_guard.push(guard::LET_FIXTURES_WRITE.to_owned());
        }
    }
    if !from_guard.is_empty() {
        lines.push(import(
            &from_guard.join(", "),
            &path_to(guard::MODULE, file),
            style,
        ));
    }
    lines.push(String::new());
    let sets_its_login = style
        .options
        .iter()
        .any(|option| option.contains("storageState"));
    let options = login
        .iter()
        .filter(|_| !sets_its_login)
        .chain(&style.options)
        .chain(&for_guard)
        .cloned()
        .collect_vec();
    let gap = options.first().map(|_| String::new());
    lines.extend(options.into_iter().chain(gap));
    lines
}

fn import(names: &str, module: &str, style: &Style) -> String {
    match style.uses_require {
        true => format!("const {{ {names} }} = require({});", js_string(module)),
        false => format!("import {{ {names} }} from {};", js_string(module)),
    }
}

/// The statement that gives a file the login of its route, whichever project runs it.
pub fn login(access: &Access, setting: &Setting) -> Vec<String> {
    let state = access
        .storage_state
        .as_deref()
        .map(|path| path.strip_prefix(setting.working_folder).unwrap_or(path));
    let state = state.map(|path| format!("test.use({{ storageState: {} }});", js_string(path)));
    Vec::from_iter(state.or(access.signed_out.then(|| code::SIGNED_OUT.to_owned())))
}

fn day_function(file: &str, body: &[String]) -> Vec<String> {
    pattern!(CALL, r"\bday\(-?\d+, '");
    let is_needed = body.iter().any(|line| CALL.is_match(line));
    let function = template::declare_day(file.trim_end_matches('x').ends_with("ts")) + "\n";
    function
        .split('\n')
        .filter(|_| is_needed)
        .map(str::to_owned)
        .collect()
}

/// The probes of one page share a file, so that they run one after another.
pub fn probes(probes: &[&Probe], file: &str, iteration: u32, setting: &Setting) -> String {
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
                    .iter()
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
    if probe.kind != ProbeKind::Page {
        let is_a_command = !may_write && label::is_a_command(&probe.label);
        lines.push(format!("commands, isCommand: {is_a_command},"));
    }
    let sign_in = guard::sign_in_fields(&probe.route, setting);
    lines.extend(sign_in.into_iter().map(|field| field + ","));
    lines.push("route: async () => {".to_owned());
    lines.extend(indented(&probe.route));
    lines.extend([
        format!("  return {};", Tab::from(probe.action.tab)),
        "},".to_owned(),
    ]);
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

fn body(case: &Case, number: usize, setting: &Setting) -> Vec<(String, Option<Line>)> {
    let steps = case
        .parts
        .iter()
        .flat_map(|part| part.steps.clone())
        .collect_vec();
    let mut of_steps = statements(&steps).into_iter();
    let mut lines = Vec::new();
    if !setting.config.may_write() {
        lines.push((guard::statement(&steps, setting), None));
    }
    for (at, part) in case.parts.iter().enumerate() {
        let reply = if at == 0 { "reply" } else { "restored" };
        lines.extend((at > 0).then(|| (String::new(), None)));
        lines.extend((!part.comment.is_empty()).then(|| (format!("// {}", part.comment), None)));
        for (index, mut own) in of_steps.by_ref().take(part.steps.len()).enumerate() {
            if index + 1 == part.steps.len() {
                let call = own.pop().unwrap_or_default();
                own.extend(
                    part.checks
                        .iter()
                        .filter_map(|check| check.assertion.wait(reply)),
                );
                let closes = part
                    .checks
                    .iter()
                    .any(|check| matches!(check.assertion, Assertion::Closes(_)));
                own.push(if closes {
                    call.trim_end_matches(';').to_owned()
                        + ".catch(() => {}); // The tab may close before Playwright hears back."
                } else {
                    call
                });
            }
            lines.extend(
                own.into_iter()
                    .map(|line| (line, Some(Line::Step(number, at, index)))),
            );
        }
        lines.extend((case.parts.len() == 1).then(|| (String::new(), None)));
        // Nothing on the next page is worth a look before the browser is there.
        let rank = |(_, check): &(usize, &Check)| match check.assertion {
            Assertion::Url(..) => 1,
            Assertion::Element(..) | Assertion::Title(..) => 2,
            _ => 0,
        };
        let checks = part.checks.iter().enumerate().sorted_by_key(rank);
        lines.extend(checks.map(|(index, check)| {
            (
                check.assertion.code(reply),
                Some(Line::Check(number, at, index)),
            )
        }));
    }
    pattern!(USES_UNIQUE, r"\$\{unique\}|[( ]unique[,) ]");
    if lines.iter().any(|(line, _)| USES_UNIQUE.is_match(line)) {
        lines.insert(0, (DECLARE_UNIQUE.to_owned(), None));
    }
    lines
}

/// Also notes in `draft` what each of its lines does.
pub fn draft(draft: &mut Draft, setting: &Setting) -> String {
    let note = tr!(
        setting.lang,
        "A draft by Othello. It records what the app does today, so review it. Once edited, it is never overwritten.",
        "Othello が作成したドラフトです。現在の動作を記録したものなのでレビューしてください。編集後は上書きされません。"
    );
    let guarded = if setting.config.may_write() {
        Guarded::No
    } else {
        Guarded::ByEachTest
    };
    let mut lines = head(
        &note,
        &draft.file,
        &draft.style,
        &draft.login,
        guarded,
        setting,
    );
    let bodies = draft
        .cases
        .iter()
        .enumerate()
        .map(|(number, case)| body(case, number, setting))
        .collect_vec();
    lines.extend(day_function(
        &draft.file,
        &bodies
            .iter()
            .flatten()
            .map(|(line, _)| line.clone())
            .collect_vec(),
    ));
    let title = js_string(&format!("{} {DRAFT_TAG}", draft.page.replace('@', "＠")));
    lines.push(format!("test.describe({title}, () => {{"));
    if draft.cases.iter().any(|case| case.parts.len() > 2) && draft.cases.len() > 1 {
        lines.extend([
            "  test.describe.configure({ mode: 'default' });".to_owned(),
            String::new(),
        ]);
    }
    // The checksum is line 1, and an option may take several lines.
    let mut lines = lines.join("\n").lines().map(str::to_owned).collect_vec();
    lines.extend(
        lines
            .last()
            .filter(|last| last.contains("configure"))
            .map(|_| String::new()),
    );
    (draft.lines, draft.starts) = Default::default();
    for (number, (case, body)) in draft.cases.iter().zip(bodies).enumerate() {
        lines.extend((number > 0).then(String::new));
        lines.push(format!(
            "  test({}, async ({{ {} }}) => {{",
            js_string(&case.title),
            case.fixtures
        ));
        draft.starts.push(lines.len() as u32 + 1);
        for (text, meaning) in body {
            lines.push(format!("    {text}").trim_end().to_owned());
            draft
                .lines
                .extend(meaning.map(|meaning| (lines.len() as u32 + 1, meaning)));
        }
        lines.push("  });".to_owned());
    }
    with_checksum(&(lines.join("\n") + "\n});\n"))
}
