//! The drafts of one feature as a spec file.

use itertools::Itertools;

use super::case::Case;
use super::check::Check;
use super::guard;
use super::part::{Part, Stage};
use super::setting::Setting;
use super::spec::{Guarded, day_function, head, statements, with_checksum};
use super::state::{Draft, Line};
use crate::board::route::RouteStep;
use crate::evidence::DRAFT_TAG;
use crate::lang::tr;
use crate::playwright::assertion::Assertion;
use crate::playwright::code;
use crate::playwright::template::DECLARE_UNIQUE;
use crate::text::js::js_string;
use crate::text::pattern;

/// Statements, each with what it does in its case.
type Lines = Vec<(String, Option<Line>)>;

/// A part's statements. `of_steps` has those for each of its steps, and `place` the numbers of its case and of itself.
pub fn part(part: &Part, of_steps: Vec<Vec<String>>, place: (usize, usize)) -> Lines {
    let (number, at) = place;
    let reply = match (at, part.stage) {
        (0, _) => "reply",
        (_, Stage::Action) => "refusal",
        _ => "restored",
    };
    let mut lines = Lines::new();
    lines.extend((!part.comment.is_empty()).then(|| (format!("// {}", part.comment), None)));
    let count = of_steps.len();
    for (index, mut own) in of_steps.into_iter().enumerate() {
        if index + 1 == count
            && let Some(call) = own.pop()
        {
            own.extend(
                part.checks
                    .iter()
                    .filter_map(|check| check.assertion.wait(reply)),
            );
            own.push(call);
        }
        lines.extend(
            own.into_iter()
                .map(|line| (line, Some(Line::Step(number, at, index)))),
        );
    }
    lines.extend((at == 0 && !lines.is_empty()).then(|| (String::new(), None)));
    // Nothing on the next page is worth a look before the browser is there.
    let rank = |(_, check): &(usize, &Check)| match check.assertion {
        Assertion::Url(..) => 1,
        Assertion::Element(..) | Assertion::Title(..) => 2,
        // Proof can try a step's faults in one run only if a check of the page comes next.
        Assertion::Response(..) => 3,
        _ => 0,
    };
    for (index, check) in part.checks.iter().enumerate().sorted_by_key(rank) {
        let meaning = Some(Line::Check(number, at, index));
        let code = check.assertion.code(reply);
        lines.extend(code.lines().map(|line| (line.to_owned(), meaning)));
    }
    lines
}

/// The steps that each part of a case takes in its test.
fn steps_of(case: &Case) -> Vec<Vec<RouteStep>> {
    let mut all = Vec::from_iter(case.parts.iter().map(|part| part.steps.clone()));
    if let Some(sequel) = &case.sequel {
        all[0].splice(..sequel.skipped, sequel.lead.iter().cloned());
    }
    all
}

/// `first` is the number of the test's first case, and `shared` that of the steps which the file's hook takes.
fn body(test: &[Case], first: usize, shared: usize, setting: &Setting) -> Lines {
    let steps = test.iter().flat_map(steps_of).flatten().collect_vec();
    let mut of_steps = statements(&steps);
    of_steps[..shared].fill(Vec::new());
    let mut lines = Lines::new();
    if !setting.config.may_write() && shared == 0 {
        lines.push((guard::statement(&steps, setting), None));
    }
    for (number, case) in (first..).zip(test) {
        let mut own = Lines::new();
        for (at, steps) in steps_of(case).iter().enumerate() {
            own.extend((at > 0).then(|| (String::new(), None)));
            let of_part = of_steps.drain(..steps.len()).collect();
            own.extend(part(&case.parts[at], of_part, (number, at)));
        }
        if test.len() == 1 {
            lines.extend(own);
            continue;
        }
        let title = js_string(&case.describe(setting.lang));
        lines.extend((!lines.is_empty()).then(|| (String::new(), None)));
        lines.push((format!("await test.step({title}, async () => {{"), None));
        own.retain(|(line, _)| !line.is_empty());
        lines.extend(
            own.into_iter()
                .map(|(line, meaning)| (format!("  {line}"), meaning)),
        );
        lines.push(("});".to_owned(), None));
    }
    pattern!(USES_UNIQUE, r"\$\{unique\}|[( \[]unique[,) \]]");
    if lines.iter().any(|(line, _)| USES_UNIQUE.is_match(line)) {
        lines.insert(0, (DECLARE_UNIQUE.to_owned(), None));
    }
    lines
}

/// How many steps all the tests begin with. Each keeps its own action, and whatever needs one of its variables.
fn shared_steps(draft: &Draft) -> usize {
    let cases = draft.tests().map(|test| &test[0]).collect_vec();
    let first = cases[0];
    // A form's refusals come later, and must not move the lines of its first test.
    let has_others = cases.len() > 1 || first.squares.len() > 1;
    let code = |step: &RouteStep| code::bare_statements(std::slice::from_ref(step));
    let is_shared = |(at, step): &(usize, &RouteStep)| {
        let is_alike = |case: &&Case| {
            let steps = &case.parts[0].steps;
            case.fixtures == first.fixtures
                && at + 1 < steps.len()
                && code(&steps[*at]) == code(step)
        };
        let is_a_way = step.value.is_none() && step.opens_tab.is_none() && step.tab == 0;
        let only_leads_there = is_a_way && !step.unique || step.signs_in;
        has_others && only_leads_there && cases.iter().all(is_alike)
    };
    let steps = first.parts[0].steps.iter().enumerate();
    let shared = steps.take_while(is_shared).count();
    // The guard is told of a sign-in as a whole.
    let mut later = cases.iter().flat_map(|case| &case.parts[0].steps[shared..]);
    if later.any(|step| step.signs_in) {
        0
    } else {
        shared
    }
}

fn hook(first: &Case, shared: usize, setting: &Setting) -> Vec<String> {
    let steps = &first.parts[0].steps[..shared];
    let guard = (!setting.config.may_write()).then(|| guard::statement(steps, setting));
    let body = guard.into_iter().chain(statements(steps).concat());
    let start = format!("test.beforeEach(async ({{ {} }}) => {{", first.fixtures);
    let body = body.map(|line| format!("  {line}"));
    [start]
        .into_iter()
        .chain(body)
        .chain(["});".to_owned()])
        .collect()
}

/// Also notes in `draft` what each of its lines does.
pub fn render(draft: &mut Draft, setting: &Setting) -> String {
    let note = tr!(
        setting.lang,
        "A draft by Othello. It records what the app does today, so review it. Once edited, it is never overwritten.",
        "Othello が作成したドラフトです。現在の動作を記録したものなのでレビューしてください。編集後は上書きされません。"
    );
    let guarded = match setting.config.may_write() {
        true => Guarded::No,
        false => Guarded::ByEachTest,
    };
    let mut top = head(
        &note,
        &draft.file,
        &draft.style,
        &draft.login,
        guarded,
        setting,
    );
    let shared = shared_steps(draft);
    let mut first = 0;
    let bodies = Vec::from_iter(draft.tests().map(|test| {
        first += test.len();
        body(test, first - test.len(), shared, setting)
    }));
    let code = bodies.iter().flatten().map(|(line, _)| line.clone());
    top.extend(day_function(&draft.file, &code.collect_vec()));
    let name = if draft.name.is_empty() {
        &draft.page
    } else {
        &draft.name
    };
    let title = js_string(&format!("{} {DRAFT_TAG}", name.replace('@', "＠")));
    top.push(format!("test.describe({title}, () => {{"));
    if draft.cases.iter().any(Case::puts_a_record_back) {
        top.push("  test.describe.configure({ mode: 'default' });\n".to_owned());
    }
    if shared > 0 {
        let lines = hook(&draft.cases[0], shared, setting).into_iter();
        top.push(lines.map(|line| format!("  {line}\n")).collect());
    }
    // The checksum is line 1, and an option may take several lines.
    let mut lines = top.join("\n").split('\n').map(str::to_owned).collect_vec();
    let mut meanings = Vec::new();
    for (number, (test, body)) in draft.tests_mut().zip(bodies).enumerate() {
        lines.extend((number > 0).then(String::new));
        let (title, fixtures) = (js_string(&test[0].title), &test[0].fixtures);
        lines.push(format!("  test({title}, async ({{ {fixtures} }}) => {{"));
        let line = lines.len() as u32 + 1;
        for case in test {
            // Proof finds a step by its line, so a test that has moved must run again first.
            case.has_passed &= case.line == line || case.has_had_its_faults;
            case.line = line;
        }
        for (text, meaning) in body {
            lines.push(format!("    {text}").trim_end().to_owned());
            let line = lines.len() as u32 + 1;
            meanings.extend(meaning.map(|meaning| (line, meaning)));
        }
        lines.push("  });".to_owned());
    }
    draft.lines = meanings;
    with_checksum(&(lines.join("\n") + "\n});\n"))
}
