//! Parses the selectors that Chromium does, with the `selectors` crate.

use std::borrow::Cow;

use cssparser::{ParseError, Parser};
use selectors::parser::{self, Component, ParseRelative, SelectorParseErrorKind};

use super::dialect::{Dialect, PseudoClass, PseudoElement, Selector, SelectorList};
use crate::text::pattern;

type Parsed<T> = Result<T, ParseError<SelectorParseErrorKind>>;

/// The most parts that one selector may have once its `&`s are expanded, which can double it at
/// each level of nesting. Matching recurses over the parts.
const MAX_PARTS: usize = 1000;

pub struct Grammar {
    /// Whether `:is()` and `:where()` skip what they cannot parse, as they do in a sheet.
    pub forgiving: bool,
}

impl Grammar {
    pub fn parse(&self, text: &str, relative: ParseRelative) -> Option<SelectorList> {
        Parser::new(&anchor_host_context(text))
            .parse_entirely(|input| SelectorList::parse(self, input, relative))
            .ok()
            .filter(is_manageable)
    }
}

/// The `selectors` crate lets only `:host()` match a host from inside, so `:host-context()` goes in one.
fn anchor_host_context(text: &str) -> Cow<'_, str> {
    pattern!(CALL, r":host-context\((?:[^()]|\([^()]*\))*\)");
    if text.contains(":host-context(") {
        CALL.replace_all(text, ":host($0)")
    } else {
        text.into()
    }
}

pub fn is_manageable(list: &SelectorList) -> bool {
    list.slice()
        .iter()
        .all(|selector| fits(selector, &mut { MAX_PARTS }))
}

fn fits(selector: &Selector, budget: &mut usize) -> bool {
    let Some(left) = budget.checked_sub(selector.len()) else {
        return false;
    };
    *budget = left;
    selector
        .iter_raw_match_order()
        .all(|component| match component {
            Component::Is(list) | Component::Where(list) | Component::Negation(list) => {
                list.slice().iter().all(|inner| fits(inner, budget))
            }
            Component::NthOf(nth) => nth.selectors().iter().all(|inner| fits(inner, budget)),
            Component::Has(list) => list.iter().all(|inner| fits(&inner.selector, budget)),
            Component::NonTSPseudoClass(PseudoClass::HostContext(inner))
            | Component::Host(Some(inner))
            | Component::Slotted(inner) => fits(inner, budget),
            _ => true,
        })
}

fn known<T>(pseudo: Option<T>) -> Parsed<T> {
    pseudo
        .ok_or_else(|| ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement))
}

impl<'i> parser::Parser<'i> for Grammar {
    type Impl = Dialect;
    type Error = SelectorParseErrorKind;

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn is_is_alias(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("-webkit-any")
    }

    fn allow_forgiving_selectors(&self) -> bool {
        self.forgiving
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Parsed<PseudoClass> {
        known(PseudoClass::named(&name.to_ascii_lowercase()))
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        input: &mut Parser<'i>,
        _: bool,
    ) -> Parsed<PseudoClass> {
        known(PseudoClass::function(
            &name.to_ascii_lowercase(),
            input,
            self,
        ))
    }

    fn parse_pseudo_element(&self, name: &str) -> Parsed<PseudoElement> {
        known(PseudoElement::named(&name.to_ascii_lowercase()))
    }

    fn parse_functional_pseudo_element(
        &self,
        name: &str,
        input: &mut Parser<'i>,
    ) -> Parsed<PseudoElement> {
        while input.next().is_ok() {}
        known(PseudoElement::function(&name.to_ascii_lowercase()))
    }
}
