//! A locator as the selector that Playwright compiles it to. The server hands `css` to `page.locator()`,
//! and has no other way into a frame, to a label or to the nth match.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::dom::css::quote;
use crate::dom::environment::DEFAULT_TEST_ID;
use crate::dom::locator::parts::{Locator, Wording};
use crate::dom::{Part, Source};

const ENTER_FRAME: &str = "internal:control=enter-frame";

/// The `selectors` for an element, of which the server takes the first that finds something.
pub fn selectors(
    locator: Option<&Locator>,
    css: Option<&str>,
    test_id: Option<&str>,
) -> Option<Value> {
    let test_id = test_id.unwrap_or(DEFAULT_TEST_ID);
    let parts = locator.map_or(Some(Vec::new()), |locator| compile(locator, test_id))?;
    let in_frames = parts
        .iter()
        .rposition(|part| part == ENTER_FRAME)
        .map_or(0, |last| last + 1);
    let recorded = css.map(|css| {
        [&parts[..in_frames], &[css.to_owned()]]
            .concat()
            .join(" >> ")
    });
    let compiled = (!parts.is_empty()).then(|| parts.join(" >> "));
    // A path by position finds the wrong element more readily than none.
    let is_positional = css.is_some_and(|css| css.contains(":nth-"));
    let mut choices: Vec<_> = if is_positional {
        [compiled, recorded]
    } else {
        [recorded, compiled]
    }
    .into_iter()
    .flatten()
    .collect();
    choices.dedup();
    (!choices.is_empty()).then(|| choices.iter().map(|css| json!({ "css": css })).collect())
}

/// `None` if the locator has a call that no route needs.
fn compile(locator: &Locator, test_id: &str) -> Option<Vec<String>> {
    let case = |wording: &Wording| if wording.exact { 's' } else { 'i' };
    let text = |wording: &Wording| format!("{}{}", json!(wording.text), case(wording));
    let attribute = |name: &str, text: &str, case: char| {
        let text = text.replace('\\', "\\\\").replace('"', "\\\"");
        format!("[{name}=\"{text}\"{case}]")
    };
    let mut selectors = Vec::new();
    for part in &locator.0 {
        selectors.push(match part {
            Part::Css(css) | Part::Frame(css) => css.clone(),
            Part::Role(role) => format!("internal:role={role}"),
            Part::Named(role, name) => {
                let name = attribute("name", &name.text, case(name));
                format!("internal:role={role}{name}")
            }
            Part::By(Source::Label, label) => format!("internal:label={}", text(label)),
            Part::By(Source::Text, wording) => format!("internal:text={}", text(wording)),
            Part::By(source, value) => {
                let name = source.to_string().to_lowercase();
                format!(
                    "internal:attr={}",
                    attribute(&name, &value.text, case(value))
                )
            }
            // The server's Playwright may be too old to know a list of names.
            Part::TestId(id) if test_id.contains(',') => test_id
                .split(',')
                .map(|name| format!("[{name}={}]", quote(id)))
                .join(","),
            Part::TestId(id) => format!("internal:testid={}", attribute(test_id, id, 's')),
            Part::HasText(text) => format!("internal:has-text={}i", json!(text)),
            Part::First => "nth=0".to_owned(),
            Part::Nth(position) => format!("nth={position}"),
            Part::MainHeading | Part::Code(_) => return None,
        });
        selectors.extend(matches!(part, Part::Frame(_)).then(|| ENTER_FRAME.to_owned()));
    }
    Some(selectors)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(code: &str) -> Locator {
        code.to_owned().into()
    }

    /// The right-hand sides are what Playwright's own `Locator` holds for the left-hand ones.
    #[test]
    fn a_locator_compiles_as_in_playwright() {
        for (locator, selector) in [
            (
                r#"getByRole('button', { name: 'it\'s "x")', exact: true })"#,
                r#"internal:role=button[name="it's \"x\")"s]"#,
            ),
            (
                "getByRole('row').filter({ hasText: '保存' }).getByLabel('Size').nth(2)",
                r#"internal:role=row >> internal:has-text="保存"i >> internal:label="Size"i >> nth=2"#,
            ),
            (
                "getByTestId('a').getByText('b', { exact: true }).first()",
                r#"internal:testid=[data-testid="a"s] >> internal:text="b"s >> nth=0"#,
            ),
            (
                "locator('#a').getByPlaceholder('c')",
                r#"#a >> internal:attr=[placeholder="c"i]"#,
            ),
        ] {
            assert_eq!(
                compile(&parse(locator), DEFAULT_TEST_ID)
                    .unwrap()
                    .join(" >> "),
                selector
            );
        }
        assert_eq!(compile(&parse("getByText(/a/)"), DEFAULT_TEST_ID), None);
    }

    #[test]
    fn recorded_css_is_looked_for_in_the_locators_frame() {
        let locator = parse("frameLocator('#pay').getByRole('button')");
        let found = selectors(Some(&locator), Some("#ok"), None).unwrap();
        assert_eq!(
            found[0]["css"],
            "#pay >> internal:control=enter-frame >> #ok"
        );
    }
}
