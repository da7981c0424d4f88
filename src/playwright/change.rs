//! The assertion that a page has changed as a trace shows.

use super::assertion::{Assertion, Expected, Matcher, Tab};
use super::expected::text_of;
use crate::dom::changes::{Aspect, Change};
use crate::dom::{Locator, Part};
use crate::judge::volatile::{has_a_number, is_lasting};

/// Whether a locator will find its element on another day. Unless `is_exact`, numbers may have changed too.
pub fn will_last(locator: &Locator, is_exact: bool) -> bool {
    let mut locator = locator.clone();
    let mut texts = locator.texts_mut();
    texts.all(|text| is_lasting(text) && (is_exact || !has_a_number(text)))
}

/// Unless `is_exact`, any number will do in a text. Its locator may not last.
pub fn assertion_of(change: &Change, tab: Tab, is_exact: bool) -> Option<Assertion> {
    let (locator, value) = (change.locator.clone(), &change.value);
    // Playwright folds white space for a string, and not for an expression.
    let text = || match text_of(value, is_exact)? {
        Expected::Pattern(source) if change.is_spread => Some(Expected::Pattern(
            source.replace(' ', r"\s+").replace(".+", "[^]+"),
        )),
        text => Some(text),
    };
    let lasting = || Some(value.clone()).filter(|value| is_lasting(value));
    let matcher = match change.kind {
        Aspect::TabTitle => return Some(Assertion::Title(tab, text()?)),
        Aspect::Message | Aspect::Heading | Aspect::Text if locator.quotes(value) => {
            match text()? {
                Expected::Text(_) => Matcher::Visible,
                pattern => {
                    let code = match (change.kind, pattern.code()) {
                        (Aspect::Heading, name) => {
                            format!("getByRole('heading', {{ name: {name} }})")
                        }
                        (_, text) => format!("getByText({text})"),
                    };
                    let locator = Locator::from(Part::Code(code)).nth(0);
                    return Some(Assertion::Element(tab, locator, Matcher::Visible));
                }
            }
        }
        Aspect::Title | Aspect::Message | Aspect::Heading | Aspect::Text => Matcher::Text(text()?),
        Aspect::Echo | Aspect::Dialog | Aspect::Control => Matcher::Visible,
        Aspect::Rows => Matcher::Count(value.parse().ok()?),
        Aspect::FirstRow => Matcher::ContainsText(lasting()?),
        Aspect::Selected if value != "true" => return None,
        Aspect::Invalid => Matcher::Attribute("aria-invalid".into(), value.clone()),
        Aspect::Pressed => Matcher::Attribute("aria-pressed".into(), value.clone()),
        Aspect::Expanded => Matcher::Attribute("aria-expanded".into(), value.clone()),
        Aspect::Selected => Matcher::Attribute("aria-selected".into(), value.clone()),
        Aspect::Enabled => Matcher::Enabled(value == "true"),
        Aspect::Checked => Matcher::Checked(value == "true"),
        Aspect::Value => Matcher::Value(Expected::Text(lasting()?)),
        Aspect::Gone => Matcher::Hidden,
    };
    Some(Assertion::Element(tab, locator, matcher))
}
