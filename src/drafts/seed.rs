//! Reads the spec whose route a draft follows: its import of `test`, its options and its fixtures.

use itertools::Itertools;

use super::style::{PLAYWRIGHT, Style};
use crate::text::js_syntax::{Code, Script};
use crate::text::local_fixtures;

/// `line` is that of the test within its spec.
pub fn read_style(source: &str, spec: &str, line: Option<u32>) -> Style {
    let mut style = Style {
        spec: spec.to_owned(),
        ..Style::default()
    };
    let Some(script) = &Script::parse(source, spec) else {
        return style;
    };
    let statements = script.root().parts();
    let imports = statements.iter().filter_map(|&code| Import::read(code));
    // A spec that extends `test` for itself imports it under another name.
    let is_test = |name: &&str| name.split([' ', ':']).next() == Some("test");
    let of_test = imports.filter(|import| import.names.iter().any(is_test));
    if let Some(import) = of_test.min_by_key(|import| !import.names.contains(&"test")) {
        style.module_has_expect = import.names.contains(&"expect");
        style.uses_require = import.uses_require;
        if import.module != PLAYWRIGHT {
            style.module = import.module;
        }
    }
    let options = statements.iter().filter(|&&code| sets_options(code));
    style.options = options.map(|&code| copied(code)).collect();
    if let Some(line) = line
        && !style.module.is_empty()
    {
        let local = local_fixtures::of(script.root());
        let mut fixtures = fixtures_of_test(script, line);
        fixtures.retain(|(fixture, _)| *fixture == "page" || !local.contains(fixture));
        take_fixtures(&mut style, script, &fixtures);
    }
    style
}

/// An `import { … } from` or a `const { … } = require(…)`.
struct Import<'s> {
    /// Each as it is written, with its alias.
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

    fn read(source: &str, line: Option<u32>) -> Style {
        read_style(source, "admin/notes.spec.ts", line)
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
        let style = read(source, Some(12));
        assert_eq!(style.parameters(), "adminPage: page, seeded");
        assert_eq!(style.options, ["test.use({ locale: 'ja-JP' });"]);
        assert_eq!(
            style.module_from(&["drafts", "admin"]),
            "../../../support/fixtures.js"
        );
    }

    #[test]
    fn a_spec_that_extends_test_for_itself_gives_the_fixtures_of_its_base() {
        let source = "import { expect, test as base } from '#support';
const test = base.extend<{ mail: Mail }>({ mail: async ({}, use) => use(1), async inbox({}, use) {} });
test('reads', async ({ page, mail, inbox, seeded }) => {});";
        let style = read(source, Some(3));
        assert_eq!(
            (&*style.module, style.module_has_expect),
            ("#support", true)
        );
        assert_eq!(style.parameters(), "page, seeded");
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
        let style = read(source, Some(6));
        assert_eq!((&*style.module, style.uses_require), ("./fixtures", true));
        assert_eq!(style.parameters(), "page, seeded, admin");
        assert!(style.options.is_empty());
    }
}
