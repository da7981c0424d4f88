//! What a test's source says of its steps: whether it has changed, and what it calls its pages.

use crate::evidence::recording::Recording;
use crate::text::js_syntax::{Code, Script};
use crate::text::{hash, pattern};

/// What one line of a spec or a helper is part of.
#[derive(Clone, Default)]
pub struct Line {
    /// A hash of the test, the hook or the helper around it.
    digest: String,
    /// Code for the page that its statement acts on.
    page: Option<String>,
    /// The variable whose method its statement calls.
    receiver: Option<String>,
    /// The function that its statement calls, such as `signIn` or `cart.add`.
    callee: Option<String>,
    has_the_page_fixture: bool,
}

impl Line {
    pub fn read(script: &Script, line: u32) -> Option<Self> {
        let start = script.first_on_line(line)?;
        let lineage = Vec::from_iter(std::iter::successors(Some(start), |code| code.parent()));
        let mut functions = lineage
            .iter()
            .filter(|code| code.field("parameters").is_some() || code.kind() == "arrow_function");
        // A `describe` block holds other tests too.
        let function = functions.rfind(|function| !is_a_group(**function))?;
        let statement = lineage.iter().find(|code| {
            code.parent()
                .is_some_and(|up| up.kind() == "statement_block")
        });
        let mut inner = statement.unwrap_or(&start).descendants();
        let call = inner
            .find(|code| code.kind() == "call_expression")
            .and_then(Code::as_call);
        let callee = call.as_ref().map(|call| call.function.path());
        let callee = callee.filter(|path| {
            !matches!(
                path.first(),
                None | Some(&("expect" | "test" | "page" | "Promise"))
            )
        });
        let object = call.and_then(|call| call.function.field("object"));
        let parameters = function
            .field("parameters")
            .into_iter()
            .flat_map(Code::descendants);
        let mut names =
            parameters.filter(|code| code.kind() == "shorthand_property_identifier_pattern");
        Some(Self {
            digest: hash(function.text().split_whitespace().collect::<String>()),
            callee: callee.map(|path| path.join(".")),
            page: object.and_then(|object| page_of(object, *function)),
            receiver: object
                .map(|object| object.path().join("."))
                .filter(|path| !path.is_empty()),
            has_the_page_fixture: names.any(|name| name.text() == "page"),
        })
    }
}

fn is_a_group(function: Code) -> bool {
    let call = function
        .parent()
        .and_then(Code::parent)
        .and_then(Code::as_call);
    call.is_some_and(|call| call.function.path().contains(&"describe"))
}

/// The page behind the object of an action, such as `popup` in `popup.getByRole('button').click()`.
fn page_of(object: Code, function: Code) -> Option<String> {
    pattern!(FINDS, r"\.(getBy\w+|locator|frameLocator)\(");
    let (mut start, mut has_searched) = (object.bare(), false);
    while let Some(call) = start.as_call() {
        has_searched = true;
        start = call.function.field("object")?.bare();
    }
    let name = Some(start.path().join(".")).filter(|name| !name.is_empty())?;
    let name = name.strip_suffix(".keyboard").unwrap_or(&name);
    let mut declarations = function
        .descendants()
        .filter(|code| code.kind() == "variable_declarator");
    let declared = declarations.find(|own| own.field("name").is_some_and(|own| own.text() == name));
    let value = declared.and_then(|own| own.field("value")).map(Code::text);
    let is_a_locator =
        value.is_some_and(|value| FINDS.is_match(value) && !value.starts_with("await"));
    let is_a_page = name.rsplit('.').next() == Some("page")
        || value.is_some_and(|value| value.starts_with("await"));
    if is_a_locator || !is_a_page && !has_searched && name.contains('.') {
        Some(format!("{name}.page()"))
    } else {
        (is_a_page || has_searched && value.is_none()).then(|| name.to_owned())
    }
}

/// Gives a recording the digest of its code, and each action the code for its page. `line_at` takes a file's path.
pub fn describe(recording: &mut Recording, mut line_at: impl FnMut(&str, u32) -> Option<Line>) {
    let mut digests = Vec::new();
    let has_one_tab = recording.steps.iter().all(|step| step.tab == 0);
    for step in &mut recording.steps {
        let mut read =
            |(file, line): (u32, u32)| line_at(recording.files.get(file as usize)?, line);
        let own = step.line.and_then(|line| read((step.file, line)));
        let caller = step.caller.and_then(&mut read);
        digests.extend(own.iter().chain(&caller).map(|line| line.digest.clone()));
        let helper = caller.as_ref().and_then(|line| line.callee.clone());
        let helper = helper
            .filter(|_| step.fixture.is_none())
            .map(|name| (step.file, name));
        if let Some(helper) =
            helper.filter(|new| recording.helpers.iter().all(|own| own.1 != new.1))
        {
            recording.helpers.push(helper);
        }
        let Some(in_the_test) = caller
            .as_ref()
            .or(own.as_ref())
            .filter(|_| step.call.is_action())
        else {
            continue;
        };
        let own_page = own.as_ref().and_then(|own| own.page.clone());
        step.page_code = if in_the_test.has_the_page_fixture && has_one_tab {
            Some("page".to_owned())
        } else if step.caller.is_none() {
            own_page
        } else {
            // A page object's `this` is, to the test, the object whose method it called.
            let member = own_page
                .as_deref()
                .and_then(|page| page.strip_prefix("this."));
            let of_object = member
                .zip(in_the_test.receiver.as_ref())
                .map(|(member, object)| format!("{object}.{member}"));
            of_object
                .or((in_the_test.has_the_page_fixture && step.tab == 0).then(|| "page".to_owned()))
        };
    }
    digests.sort();
    digests.dedup();
    recording.code_digest = (!digests.is_empty()).then(|| hash(digests.concat()));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_line(body: &str) -> Line {
        let source = format!(
            "test.describe('all', () => {{\ntest('one', async ({{ shop }}) => {{\n{body}\n}});\n}});"
        );
        let script = Script::parse(&source, "a.spec.ts").unwrap();
        Line::read(&script, 2 + body.lines().count() as u32).unwrap()
    }

    #[test]
    #[rustfmt::skip]
    fn a_page_goes_by_the_name_that_the_test_has_for_it() {
        for (body, expected) in [
            ("await shop.getByRole('button').click();", Some("shop")),
            ("const tab = await opening;\nawait tab.getByLabel('Name').fill('Aki');", Some("tab")),
            ("const row = shop.getByRole('row');\nawait row.getByRole('button').click();", Some("row.page()")),
            ("await shop.page.locator('a').first().click();", Some("shop.page")),
            ("await shop.saveButton.click();", Some("shop.saveButton.page()")),
            ("await shop\n  .getByRole('button')\n  .click();", Some("shop")),
            ("await rowOf('Tea').click();", None),
        ] {
            assert_eq!(last_line(body).page.as_deref(), expected, "{body}");
        }
    }

    #[test]
    fn the_digest_changes_with_the_test_and_not_with_its_layout() {
        let digest = |body| last_line(body).digest;
        let plain = digest("await expect(a).toHaveText(/[1-9]/);");
        assert_eq!(plain, digest("await expect(a)\n  .toHaveText(/[1-9]/);"));
        assert_ne!(plain, digest("await expect(a).toHaveText(/[0-9]/);"));
        assert_ne!(
            plain,
            digest("await expect(a).toHaveText(/[1-9]/).catch(() => {});")
        );
    }
}
