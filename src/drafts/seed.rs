//! Reads the spec whose route a draft follows: its import of `test`, its options, its set-up and its fixtures.

use itertools::Itertools;

use super::style::{PLAYWRIGHT, Style};
use crate::text::js_syntax::{Code, Script};

/// `line` is that of the test within its spec.
pub fn read_style(source: &str, spec: &str, line: Option<u32>, may_write: bool) -> Style {
    let mut style = Style {
        spec: spec.to_owned(),
        ..Style::default()
    };
    let Some(script) = &Script::parse(source, spec) else {
        return style;
    };
    let statements = script.root().parts();
    let mut imports = statements.iter().filter_map(|&code| Import::read(code));
    if let Some(import) = imports.find(|import| import.names.contains(&"test")) {
        style.module_has_expect = import.names.contains(&"expect");
        style.uses_require = import.uses_require;
        if import.module != PLAYWRIGHT {
            style.module = import.module;
        }
    }
    let options = statements.iter().filter(|&&code| sets_options(code));
    style.options = options.map(|&code| copied(code)).collect();
    style.options.extend(set_up(&statements, may_write));
    if let Some(line) = line
        && !style.module.is_empty()
    {
        take_fixtures(&mut style, script, &fixtures_of_test(script, line));
    }
    style
}

/// An `import { … } from` or a `const { … } = require(…)`.
struct Import<'s> {
    /// Each as it is written, so that one with an alias is not taken for `test`.
    names: Vec<&'s str>,
    module: String,
    uses_require: bool,
}

impl<'s> Import<'s> {
    fn read(statement: Code<'s>) -> Option<Self> {
        let first = *statement.parts().first()?;
        let (list, module) = match statement.kind() {
            "import_statement" => (first.parts().pop()?, statement.field("source")?),
            "lexical_declaration" => {
                let call = first.field("value")?.as_call()?;
                if call.name() != "require" {
                    return None;
                }
                (first.field("name")?, *call.arguments.first()?)
            }
            _ => return None,
        };
        Some(Self {
            names: list.parts().into_iter().map(Code::text).collect(),
            module: module.as_string()?,
            uses_require: statement.kind() != "import_statement",
        })
    }
}

fn copied(statement: Code) -> String {
    statement.text().replace("\r\n", "\n")
}

/// Whether a statement is a `test.use(…)` that needs nothing from the rest of its file.
fn sets_options(statement: Code) -> bool {
    statement.as_call().is_some_and(|call| {
        call.function.path() == ["test", "use"] && call.arguments.into_iter().all(Code::is_literal)
    })
}

/// A hook with those requests of the spec's own hook that need nothing from the rest of its file.
/// A part of a hook may clear data that the rest would have seeded again, so a part is copied only if writes are allowed.
fn set_up(statements: &[Code], may_write: bool) -> Option<String> {
    let mut calls = statements.iter().filter_map(|code| code.as_call());
    let hook = calls.find(|call| call.function.path() == ["test", "beforeEach"])?;
    let (mut fixtures, mut body) = (Vec::new(), String::new());
    for statement in hook.arguments.last()?.field("body")?.parts() {
        if let Some(fixture) = fixture_of_request(statement) {
            fixtures.push(fixture);
            body += &format!("  {}\n", copied(statement));
        } else if !may_write && !is_repeated_by_the_route(statement) {
            return None;
        }
    }
    if body.is_empty() {
        return None;
    }
    let fixtures = fixtures.into_iter().unique().join(", ");
    Some(format!(
        "test.beforeEach(async ({{ {fixtures} }}) => {{\n{body}}});"
    ))
}

/// The fixture through which a statement sends a write, if all of that write is written out.
fn fixture_of_request(statement: Code<'_>) -> Option<&str> {
    let call = statement.as_call()?;
    let fixture = match call.function.path()[..] {
        [fixture @ ("page" | "context"), "request", _] | [fixture @ "request", _] => fixture,
        _ => return None,
    };
    let writes = matches!(call.name(), "post" | "put" | "patch" | "delete");
    (writes && call.arguments.into_iter().all(Code::is_literal)).then_some(fixture)
}

/// Whether a statement only acts on the page or checks it.
fn is_repeated_by_the_route(statement: Code) -> bool {
    let calls = statement.descendants().filter_map(Code::as_call);
    let paths = calls.map(|call| call.function.path());
    // A call in the middle of a chain has no path, and the call that the chain begins with decides.
    let starts = paths.filter(|path| !path.is_empty()).collect_vec();
    let is_on_the_page = |path: &Vec<&str>| match path[..] {
        ["expect"] | ["page", "goto" | "locator"] => true,
        ["page", method] => method.starts_with("getBy") || method.starts_with("waitFor"),
        _ => false,
    };
    statement.as_call().is_some() && !starts.is_empty() && starts.iter().all(is_on_the_page)
}

/// The fixtures that the test on a line takes, each with the name that it gives it.
fn fixtures_of_test(script: &Script, line: u32) -> Vec<(&str, &str)> {
    let parameters = script.root().descendants().find_map(|code| {
        if code.line() != line as usize {
            return None;
        }
        let function = code.as_call()?.arguments.pop()?;
        let first = *function.field("parameters")?.parts().first()?;
        Some(first.field("pattern")?.parts())
    });
    let parameters = parameters.unwrap_or_default().into_iter();
    let named = parameters.filter_map(|parameter| match parameter.kind() {
        "shorthand_property_identifier_pattern" => Some((parameter, parameter)),
        _ => parameter.field("key").zip(parameter.field("value")),
    });
    named
        .map(|(fixture, local)| (fixture.text(), local.text()))
        .collect()
}

/// A fixture that the spec never uses is there for what it does. One on which it finds elements is its page.
fn take_fixtures(style: &mut Style, script: &Script, fixtures: &[(&str, &str)]) {
    let takes_page = fixtures.contains(&("page", "page"));
    for &(fixture, local) in fixtures.iter().filter(|(fixture, _)| *fixture != "page") {
        let holders = script.mentions(local).filter_map(Code::parent);
        let uses = holders.filter(|holder| !holder.kind().ends_with("_pattern"));
        let uses = uses.collect_vec();
        let mut methods = uses.iter().filter_map(|used| used.field("property"));
        let is_a_page =
            methods.any(|method| method.text().starts_with("getBy") || method.text() == "locator");
        if is_a_page && !takes_page && style.page.is_none() {
            style.page = Some(fixture.to_owned());
        } else if uses.is_empty() {
            style.fixtures.push(fixture.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str, line: Option<u32>, may_write: bool) -> Style {
        read_style(source, "admin/notes.spec.ts", line, may_write)
    }

    #[test]
    fn a_draft_takes_the_import_the_fixtures_and_the_options_of_its_seed() {
        let source = "import { helper } from './helper';
import {\n  expect,\n  test,\n} from \"../../support/fixtures.js\";
test.use({ locale: 'ja-JP' });
test.use({ storageState: file });
test.beforeEach(async ({ page }) => {
  await page.request.post('/reset', { data: { keep: -1 } });
  await page.request.post(`/seed/${name}`);
});
test('saves', async ({ adminPage, seeded, api }) => {
  await api.reset();
  await adminPage.getByRole('button').click();
});";
        let style = read(source, Some(12), true);
        assert_eq!(style.parameters(), "adminPage: page, seeded");
        assert_eq!(
            style.options,
            [
                "test.use({ locale: 'ja-JP' });",
                "test.beforeEach(async ({ page }) => {\n  await page.request.post('/reset', { data: { keep: -1 } });\n});"
            ]
        );
        assert_eq!(
            style.module_from(&["drafts", "admin"]),
            "../../../support/fixtures.js"
        );
    }

    #[test]
    fn comments_and_titles_are_not_read_as_code() {
        let source = "/*
import { test } from './old';
test.use({ locale: 'fr' });
*/
const { test /* ours */, expect } = require('./fixtures');
test('a seeded note is listed', { tag: '@smoke' }, async function ({ page, seeded: _data, admin }) {
  await page.goto('/admin');
});";
        let style = read(source, Some(6), true);
        assert_eq!((&*style.module, style.uses_require), ("./fixtures", true));
        assert_eq!(style.parameters(), "page, seeded, admin");
        assert!(style.options.is_empty());
    }

    #[test]
    fn without_permission_a_hook_is_copied_whole_or_not_at_all() {
        let options = |more: &str| {
            let source = format!(
                "test.beforeEach(async ({{ page }}) => {{\n  await page.request.post('/reset');\n  {more}\n}});"
            );
            read(&source, None, false).options.len()
        };
        assert_eq!(options("await page.goto('/notes');"), 1);
        assert_eq!(options("await page\n.getByText('Notes')\n.click();"), 1);
        assert_eq!(options("await seed(page);"), 0);
        assert_eq!(options("await page.goto(await seed(page));"), 0);
        assert_eq!(options("await page.request.post(`/seed/${name}`);"), 0);
    }
}
