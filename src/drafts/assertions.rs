//! Turns what a probe's action changed into assertions that will hold on another day.

use itertools::Itertools;

use crate::dom::changes::{Aspect, Change};
use crate::evidence::mask::MASK;
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::text::generated::{is_id, is_steady, steady_parts};
use crate::text::js::regex_escape;
use crate::text::pattern;
use crate::urls;

const MAX_ASSERTIONS: usize = 8;

pattern!(AMOUNT, r"[$€£¥￥]\s?\d|\d\s?[円€]");

/// A string, or an expression that leaves the volatile parts open. `None` if little else is left.
pub fn expected_text(text: &str) -> Option<Expected> {
    let parts = steady_parts(text);
    if parts.len() == 1 {
        return Some(Expected::Text(text.to_owned()));
    }
    let letters = parts
        .iter()
        .flat_map(|part| part.chars())
        .filter(|letter| letter.is_alphabetic())
        .count();
    (letters >= 3).then(|| Expected::Pattern(parts.into_iter().map(regex_escape).join(".+")))
}

/// An expression for a URL that leaves out its origin and its ids; and its query, unless that is all there is to tell.
pub fn expected_url(url: &url::Url, with_query: bool) -> Expected {
    let place = match urls::route_of(url) {
        Some(route) => format!("{}#{}", url.path(), urls::without_query(route)),
        None => url.path().to_owned(),
    };
    let is_id = |segment: &str| segment.contains(MASK) || is_id(segment);
    let place: Vec<_> = place
        .split('/')
        .map(|segment| {
            if is_id(segment) {
                "[^/]+".to_owned()
            } else {
                regex_escape(segment)
            }
        })
        .collect();
    let start = if place.concat().is_empty() {
        r"\/\/[^/]+"
    } else {
        ""
    };
    let end = match url.query() {
        Some(query) if with_query && is_steady(query) => format!(r"\?{}$", regex_escape(query)),
        Some(_) => r"\?".to_owned(),
        None if url.fragment().is_some() => r"([?#]|$)".to_owned(),
        None => "$".to_owned(),
    };
    Expected::Pattern(format!("{start}{}{end}", place.join(r"\/")))
}

/// `is_same_page` is false if the action led to another page.
pub fn for_changes(
    changes: &[Change],
    tab: Tab,
    is_same_page: bool,
    checks_values: bool,
) -> Vec<Assertion> {
    // An amount is worth more than other text, and the ids in a locator would not hold.
    let mut changes = Vec::from_iter(changes);
    changes.retain(|change| is_steady(&change.locator.to_string()));
    changes.sort_by_key(|change| (change.kind, !AMOUNT.is_match(&change.value)));
    let (mut assertions, mut kinds) = (Vec::new(), Vec::new());
    for change in changes {
        let (kind, value) = (change.kind, &change.value);
        let limit = match kind {
            // On another page everything is new, and only its figures are worth repeating.
            Aspect::Heading | Aspect::Text
                if !is_same_page && !value.contains(char::is_numeric) && !kinds.is_empty() =>
            {
                0
            }
            Aspect::Title | Aspect::Message | Aspect::Heading | Aspect::Text | Aspect::Rows => 2,
            Aspect::Control => usize::from(is_same_page || kinds.is_empty()) * 2,
            Aspect::Checked | Aspect::Value => usize::from(checks_values) * 3,
            Aspect::Gone => usize::from(kinds.len() < 2),
            _ => 1,
        };
        let has_room = kinds.iter().filter(|&&earlier| earlier == kind).count() < limit;
        if let Some(matcher) = matcher_for(change).filter(|_| has_room) {
            kinds.push(kind);
            assertions.push(Assertion::Element(tab, change.locator.clone(), matcher));
        }
    }
    assertions.truncate(MAX_ASSERTIONS);
    assertions
}

fn matcher_for(
    Change {
        kind,
        locator,
        value,
    }: &Change,
) -> Option<Matcher> {
    let steady = || is_steady(value).then(|| value.clone());
    Some(match kind {
        Aspect::Message | Aspect::Heading | Aspect::Text if locator.quotes(value) => {
            Matcher::Visible
        }
        Aspect::Title | Aspect::Message | Aspect::Heading | Aspect::Text => {
            Matcher::Text(expected_text(value)?)
        }
        Aspect::Dialog | Aspect::Control => Matcher::Visible,
        Aspect::Rows => Matcher::Count(value.parse().ok()?),
        Aspect::FirstRow => Matcher::ContainsText(steady()?),
        Aspect::Pressed => Matcher::Attribute("aria-pressed", value.clone()),
        Aspect::Expanded => Matcher::Attribute("aria-expanded", value.clone()),
        Aspect::Selected if value != "true" => return None,
        Aspect::Selected => Matcher::Attribute("aria-selected", value.clone()),
        Aspect::Checked => Matcher::Checked(value == "true"),
        Aspect::Value => Matcher::Value(steady()?),
        Aspect::Gone => Matcher::Hidden,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_times_and_ids_stay_out_of_what_is_expected() {
        for (text, expected) in [
            (
                "Total: $1490.00 for 2 items",
                Some("'Total: $1490.00 for 2 items'"),
            ),
            ("合計 12,800円", Some("'合計 12,800円'")),
            ("Order 10482 is placed.", Some(r"/Order .+ is placed\./")),
            (
                "Saved on Dec. 25, 2026, 9:30 a.m. (UTC)",
                Some(r"/Saved on .+, .+ \(UTC\)/"),
            ),
            ("2026年12月25日に保存しました", Some("/.+に保存しました/")),
            ("Edited 3 minutes ago", Some("/Edited .+/")),
            ("Key k3j9x0qzpl made", Some("/Key .+ made/")),
            ("2026-12-25 10:00", None),
        ] {
            let code = expected_text(text).map(|text| text.code());
            assert_eq!(code.as_deref(), expected);
        }
    }

    #[test]
    fn an_expected_url_has_no_origin_and_no_id() {
        let expected =
            |url: &str, with_query| expected_url(&url::Url::parse(url).unwrap(), with_query).code();
        assert_eq!(
            expected("http://h:1/orders/1004", false),
            r"/\/orders\/[^/]+$/"
        );
        assert_eq!(expected("http://h:1/", false), r"/\/\/[^/]+\/$/");
        assert_eq!(
            expected("http://h:1/list?sort=up", true),
            r"/\/list\?sort=up$/"
        );
        assert_eq!(
            expected("http://h:1/list?at=1766660000", true),
            r"/\/list\?/"
        );
    }
}
