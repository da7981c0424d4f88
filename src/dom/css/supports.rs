//! `@supports`, answered as a current Chromium would.
//!
//! Sheets ask about real features, and Chromium has nearly all of them. So the answer is yes unless
//! the feature is another engine's.

use cssparser::Parser;
use selectors::parser::ParseRelative;

use super::condition::{self, Truth};
use super::declaration::Property;
use super::parsing::{Parsed, remainder};
use super::selector::Grammar;

const FOREIGN_PREFIXES: [&str; 6] = [
    "-moz-",
    "-ms-",
    "-o-",
    "-apple-",
    "-khtml-",
    "-webkit-named-image",
];
const FOREIGN_PROPERTIES: [&str; 6] = [
    "-webkit-backdrop-filter",
    "-webkit-hyphens",
    "-webkit-overflow-scrolling",
    "-webkit-touch-callout",
    "hanging-punctuation",
    "margin-trim",
];

/// Takes a condition, or the bare declaration that `@import` allows.
pub fn holds(text: &str) -> bool {
    let bracketed = format!("({text})");
    let truth =
        Parser::new(&bracketed).parse_entirely(|input| condition::evaluate(input, &feature));
    matches!(truth, Ok(Some(true)))
}

fn feature(function: Option<&str>, input: &mut Parser) -> Parsed<Truth> {
    let text = remainder(input);
    Ok(Some(match function {
        None => text.split_once(':').is_some_and(|(name, value)| {
            declaration(&name.trim().to_ascii_lowercase(), value.trim())
        }),
        Some("selector") => (Grammar { forgiving: false })
            .parse(text, ParseRelative::No)
            .is_some(),
        Some(other) => matches!(other, "at-rule" | "font-format" | "font-tech"),
    }))
}

fn declaration(name: &str, value: &str) -> bool {
    match Property::named(name) {
        Some(property) => property.parse_value(value).is_some(),
        None => {
            let is_foreign = |prefix| name.starts_with(prefix) || value.starts_with(prefix);
            !FOREIGN_PROPERTIES.contains(&name) && !FOREIGN_PREFIXES.into_iter().any(is_foreign)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn standard_features_hold_and_other_engines_do_not() {
        assert!(holds(
            "(display: grid) and (aspect-ratio: 1 / 1) and selector(:has(a))"
        ));
        assert!(holds(
            "not ((-moz-appearance: none) or (-webkit-touch-callout: none))"
        ));
        assert!(holds("display: flex"));
        assert!(!holds(
            "(display: -ms-grid) or selector(::-moz-range-thumb) or nonsense(1)"
        ));
    }
}
