//! Reads from a spec the statements by which a test gets ready, so that a new test can begin in the same way.

use itertools::Itertools;

use crate::evidence::recording::{Call, Recording, Step};
use crate::evidence::statement::{Import, Preparer, Snippet, Statement};
use crate::evidence::{DRAFT_TAG, PROBE_TAG};
use crate::text::js_syntax::{Code, Script};
use crate::text::local_fixtures;

/// A test that signs in later than this is about signing in.
const MAX_STATEMENTS: usize = 12;
/// After a password come the click that sends it, and the check that waits for the result.
const AFTER_A_PASSWORD: usize = 3;
/// How deep one declaration may need another.
const MAX_DEPTH: usize = 6;

/// The index of a recording's spec among its files, and its test's line.
pub fn place_of_test(recording: &Recording) -> Option<(usize, u32)> {
    let (place, _) = recording.title.as_ref()?.split_once(" › ")?;
    let (spec, line) = place.rsplit_once(':')?;
    let mut files = recording.files.iter();
    Some((
        files.position(|file| file.ends_with(spec))?,
        line.parse().ok()?,
    ))
}

/// Those up to the last that signs in, sends an API request, prepares, opens what was prepared or stands in a hook.
/// `spec` is the script's index among the recording's files.
pub fn read(recording: &Recording, script: &Script, spec: u32, line: u32) -> Vec<Statement> {
    let title = recording.title.as_deref().unwrap_or_default();
    // What a draft or a probe has taken from the project is in the hook at its top.
    let is_othellos = title.contains(DRAFT_TAG) || title.contains(PROBE_TAG);
    let Some(test) = test_on(script, line) else {
        return Vec::new();
    };
    let scopes = lineage(test).filter(|up| !is_othellos || up.kind() == "program");
    let hooks = Vec::from_iter(scopes).into_iter().rev().flat_map(hooks_in);
    let functions = hooks.map(|hook| (hook, true));
    let functions = functions.chain((!is_othellos).then_some((test, false)));
    let with_statements = |(function, in_hook)| {
        let all = statements_of(function).into_iter();
        all.map(move |code| (code, function, in_hook))
    };
    let all = functions.flat_map(with_statements).take(MAX_STATEMENTS);
    let with_steps = |(at, own): (usize, (Code, Code, bool))| match own {
        (code, function, true)
            if at == 0
                && function
                    .field("body")
                    .is_some_and(|body| body.is_same_as(code)) =>
        {
            steps_of_the_first_hook(code, recording, spec)
        }
        (code, ..) => steps_of(code, recording, spec),
    };
    let all = Vec::from_iter(all.enumerate().map(|own| (own.1, with_steps(own))));
    let (mut statements, mut end, mut has_a_page) = (Vec::new(), 0, false);
    for (at, ((code, function, in_hook), steps)) in all.into_iter().enumerate() {
        let taken = &recording.steps[steps.clone()];
        let may_prepare = !has_a_page && taken.is_empty();
        let statement = Statement {
            steps,
            in_hook,
            prepares: may_prepare.then(|| preparer(code, function)).flatten(),
            snippet: snippet_of(code, function),
        };
        let sends_a_request = taken.iter().any(|step| step.call == Call::Request);
        let gets_ready = statement.prepares.is_some() || recording.opens_a_result(&statement);
        if taken.iter().any(Step::enters_a_password) {
            end = at + 1 + AFTER_A_PASSWORD;
        } else if sends_a_request || in_hook || gets_ready {
            end = end.max(at + 1);
        }
        has_a_page |= taken.iter().any(|step| step.call != Call::Request);
        // Any other declaration is copied with the statement that needs it.
        if !taken.is_empty() || gets_ready || code.text().starts_with("await ") {
            statements.push((at, statement));
        }
    }
    let wanted = statements.into_iter().take_while(|(at, _)| *at < end);
    wanted.map(|(_, statement)| statement).collect()
}

/// What a statement awaits, unless that is a call of Playwright's own such as `page.route(…)`.
fn preparer(code: Code, function: Code) -> Option<Preparer> {
    let value = match code.kind() {
        "lexical_declaration" => code.parts().first()?.field("value")?,
        _ => code,
    };
    let call = value.as_call()?;
    let callee = *call.function.path().first()?;
    let is_playwrights = matches!(callee, "page" | "context" | "browser" | "test" | "expect");
    if is_playwrights || !value.text().starts_with("await ") {
        return None;
    }
    Some(match fixture_of(callee, function) {
        Some(_) => Preparer::Fixture,
        None => Preparer::Helper,
    })
}

fn lineage(code: Code) -> impl Iterator<Item = Code> {
    std::iter::successors(code.parent(), |up| up.parent())
}

/// The function that a call such as `test(…)` or `test.beforeEach(…)` ends with.
fn function_of(statement: Code) -> Option<Code> {
    let last = statement.as_call()?.arguments.pop()?;
    last.field("body").map(|_| last)
}

fn test_on(script: &Script, line: u32) -> Option<Code<'_>> {
    lineage(script.first_on_line(line)?).find_map(function_of)
}

fn hooks_in(scope: Code) -> Vec<Code> {
    let is_a_hook = |code: &Code| code.as_call().is_some_and(|own| own.name() == "beforeEach");
    let statements = scope.parts().into_iter();
    let statements = statements.filter(|code| code.kind() == "expression_statement");
    statements
        .filter(is_a_hook)
        .filter_map(function_of)
        .collect()
}

/// A function without braces has one expression in their place.
fn statements_of(function: Code) -> Vec<Code> {
    match function.field("body") {
        Some(block) if block.kind() == "statement_block" => block.parts(),
        expression => Vec::from_iter(expression),
    }
}

fn steps_of(code: Code, recording: &Recording, spec: u32) -> std::ops::Range<usize> {
    let lines = code.line()..code.line() + code.text().lines().count();
    let is_its_own = |step: &Step| {
        let (file, line) = step.caller.unwrap_or((step.file, step.line.unwrap_or(0)));
        file == spec && lines.contains(&(line as usize))
    };
    let own = recording.steps.iter().positions(is_its_own);
    let ends = own.minmax().into_option();
    ends.map_or(0..0, |(first, last)| first..last + 1)
}

/// A hook that returns a helper's promise is in no stack after the helper's first `await`.
/// Its steps are those before the first that another line of the spec takes.
fn steps_of_the_first_hook(code: Code, recording: &Recording, spec: u32) -> std::ops::Range<usize> {
    let own = steps_of(code, recording, spec);
    let is_of_another_line = |(at, step): &(usize, &Step)| {
        step.caller.map_or(step.file, |(file, _)| file) == spec && !own.contains(at)
    };
    let steps = recording.steps.iter().enumerate();
    let earlier = steps.take_while(|step| !is_of_another_line(step));
    let ends = earlier
        .filter(|(_, step)| step.fixture.is_none())
        .map(|(at, _)| at);
    ends.minmax()
        .into_option()
        .map_or(0..0, |(first, last)| first..last + 1)
}

fn snippet_of(code: Code, function: Code) -> Option<Snippet> {
    let mut snippet = Snippet::default();
    add_needs(code, function, &mut snippet, 0)?;
    let is_a_statement = code.parent()?.kind() == "statement_block";
    snippet.code.push(match is_a_statement {
        true => unindented(code),
        false => format!("await {};", unindented(code.bare())),
    });
    Some(Snippet::join([&snippet].into_iter()))
}

fn unindented(code: Code) -> String {
    let mut lines = code.text().lines();
    let first = lines.next();
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = lines.clone().filter(|line| !line.trim().is_empty());
    let least = filled.map(indent).min().unwrap_or_default();
    let rest = lines.map(|line| line.get(least..).unwrap_or_default());
    first.into_iter().chain(rest).join("\n")
}

/// Adds what the names in some code stand for. `function` is the test or the hook. `None` if one of them cannot be copied.
fn add_needs(code: Code, function: Code, snippet: &mut Snippet, depth: usize) -> Option<()> {
    for used in code.descendants() {
        let name = used.text();
        // A path from the spec's own folder would lead elsewhere from another.
        if used.kind() == "meta_property" || name == "__dirname" || depth > MAX_DEPTH {
            return None;
        }
        let kinds = [
            "identifier",
            "type_identifier",
            "shorthand_property_identifier",
        ];
        if !kinds.contains(&used.kind()) || matches!(name, "test" | "expect") {
            continue;
        }
        let Some(source) = declaration_of(used).filter(|source| !code.contains(*source)) else {
            continue;
        };
        if source.is_same_as(function) {
            snippet.fixtures.push(fixture_of(name, function)?);
        } else if let Some(import) = import_of(name, source) {
            snippet.imports.push(import);
        } else if source.text().starts_with("const ") || source.kind() == "function_declaration" {
            add_needs(source, function, snippet, depth + 1)?;
            match function.contains(source) {
                true => snippet.code.push(unindented(source)),
                false => snippet.declarations.push(unindented(source)),
            }
        } else {
            return None;
        }
    }
    Some(())
}

fn binds(pattern: Option<Code>, name: &str) -> bool {
    let mut parts = pattern.into_iter().flat_map(Code::descendants);
    // The type of a parameter is named in its list too.
    let is_a_type = |part: Code| {
        part.kind() == "type_identifier" && pattern.is_some_and(|whole| !whole.is_same_as(part))
    };
    parts
        .any(|part| part.text() == name && part.kind() != "property_identifier" && !is_a_type(part))
}

/// The statement, the function or the loop that gives a name its meaning. `None` for a global one.
fn declaration_of(used: Code) -> Option<Code> {
    let name = used.text();
    let declares = |statement: &Code| match statement.kind() {
        "import_statement" => binds(statement.parts().first().copied(), name),
        "lexical_declaration" | "variable_declaration" => {
            let mut declarators = statement.parts().into_iter();
            declarators.any(|own| binds(own.field("name"), name))
        }
        kind => kind.ends_with("_declaration") && binds(statement.field("name"), name),
    };
    lineage(used).find_map(|scope| {
        let is_a_loop = scope.kind() == "for_in_statement";
        let own = [
            scope.field("parameters"),
            scope.field("parameter"),
            scope.field("left").filter(|_| is_a_loop),
        ];
        if own.into_iter().any(|pattern| binds(pattern, name)) {
            return Some(scope);
        }
        let parts = scope.parts().into_iter();
        parts
            .map(|part| part.field("declaration").unwrap_or(part))
            .find(declares)
    })
}

/// The part of a test's first parameter that takes a fixture: `request`, or `adminPage: page`. `None` if only its own spec has it.
fn fixture_of(name: &str, function: Code) -> Option<String> {
    let first = *function.field("parameters")?.parts().first()?;
    let mut fixtures = first.field("pattern")?.parts().into_iter();
    let own = fixtures.find(|&own| binds(Some(own), name))?;
    let fixture = own.field("key").unwrap_or(own).text();
    let is_local = local_fixtures::of(lineage(function).last()?).contains(&fixture);
    (!is_local || fixture == "page").then(|| own.text().to_owned())
}

/// `statement` may be an `import`, or a `const … = require(…)`.
fn import_of(name: &str, statement: Code) -> Option<Import> {
    let first = *statement.parts().first()?;
    let (names, module) = match statement.field("source") {
        Some(module) => (first.parts(), module),
        None => {
            let call = first.field("value")?.as_call()?;
            let module = call
                .arguments
                .first()
                .filter(|_| call.name() == "require")?;
            (vec![first.field("name")?], *module)
        }
    };
    let own = names.into_iter().find(|&own| binds(Some(own), name))?;
    let is_whole = !own.text().starts_with('{');
    let mut listed = own.parts().into_iter().filter(|_| !is_whole);
    let own = listed.find(|&own| binds(Some(own), name)).unwrap_or(own);
    let is_a_type = statement.text().starts_with("import type ");
    Some(Import {
        name: format!("{}{}", if is_a_type { "type " } else { "" }, own.text()),
        module: module.as_string()?,
        is_whole,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The snippet for the last statement of the test on the last line but one.
    fn snippet(source: &str) -> Option<Snippet> {
        let script = Script::parse(source, "a.spec.ts").unwrap();
        let line = source.lines().position(|line| line.contains("test('"));
        let test = test_on(&script, line.unwrap() as u32 + 1).unwrap();
        snippet_of(statements_of(test).pop().unwrap(), test)
    }

    #[test]
    fn a_statement_brings_what_it_names_and_nothing_else() {
        let source = "import { LoginPage, other } from '../pages';
import type { Page } from '@playwright/test';
import * as users from './users';
const ROLE = 'admin', UNUSED = 1;
const unused = 2;
async function ready(page: Page) {
  await page.waitForLoadState();
}
test('a', async ({ adminPage: page, api }) => {
  const title = 'x';
  const login = new LoginPage(page);
  await login.enter(users[ROLE], { ready }).then((done) => done);
});";
        let found = snippet(source).unwrap();
        assert_eq!(found.code[0], "const login = new LoginPage(page);");
        assert_eq!((found.code.len(), found.declarations.len()), (2, 2));
        assert_eq!(found.fixtures, ["adminPage: page"]);
        let imports = found.imports.iter().map(|own| (&*own.name, own.is_whole));
        assert_eq!(
            Vec::from_iter(imports),
            [
                ("LoginPage", false),
                ("* as users", true),
                ("type Page", false)
            ]
        );
    }

    #[test]
    fn a_call_of_a_fixture_or_a_helper_prepares() {
        for (statement, expected) in [
            ("await login();", Some(Preparer::Fixture)),
            (
                "const user = await login({ role: 1 });",
                Some(Preparer::Fixture),
            ),
            (
                "const note = await db.notes.create();",
                Some(Preparer::Helper),
            ),
            ("const name = randomName();", None),
            ("await page.route('**', mock);", None),
        ] {
            let source = format!("test('a', async ({{ page, login }}) => {{ {statement} }});");
            let script = Script::parse(&source, "a.spec.ts").unwrap();
            let test = test_on(&script, 1).unwrap();
            assert_eq!(
                preparer(statements_of(test)[0], test),
                expected,
                "{statement}"
            );
        }
    }

    #[test]
    fn a_required_helper_is_an_import() {
        let source = "const { login } = require('./util');\ntest('a', ({ page }) => login(page));";
        let found = snippet(source).unwrap();
        assert_eq!(found.code, ["await login(page);"]);
        assert_eq!(found.imports[0].module, "./util");
    }

    #[test]
    fn what_only_its_own_spec_can_run_is_not_copied() {
        for source in [
            "let user;\ntest('a', async ({ page }) => { await login(page, user); });",
            "for (const role of roles)\ntest('a', async ({ page }) => { await login(page, role); });",
            "test('a', async ({ page }, info) => { await login(page, info.workerIndex); });",
            "const test = base.extend({ seed: async ({}, use) => use(1) });\ntest('a', async ({ seed }) => { await seed(); });",
            "const file = __dirname + '/a';\ntest('a', async () => { await seed(file); });",
        ] {
            assert_eq!(snippet(source), None, "{source}");
        }
    }
}
