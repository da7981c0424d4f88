//! Builds pages from markup, for tests.
//!
//! Tags nest exactly as written. `<template shadowrootmode=open>` is a shadow root and
//! `<style adopted>` an adopted sheet. The attributes `:modal`, `:popover-open` and `:defined` set
//! live state.

use html5gum::Token;
use itertools::Itertools;

use super::identity::{Clues, Items};
use super::label::Labels;
use super::outline::{Control, Outliner};
use super::tree::{Builder, CssText, Document, Element, NodeId, NodeKind};
use super::{Environment, Page, SheetCache};

const VOID: [&str; 9] = [
    "area", "base", "br", "col", "hr", "img", "input", "link", "meta",
];

/// Runs `check` on the markup as a page at `http://app.test/`, 1280 by 720.
pub(crate) fn with_page<T>(markup: &str, check: impl FnOnce(&Page) -> T) -> T {
    with_sheets(markup, &[], check)
}

/// As [`with_page`], with sheets to link or import, each given as its path and its text.
pub(crate) fn with_sheets<T>(
    markup: &str,
    sheets: &[(&str, &str)],
    check: impl FnOnce(&Page) -> T,
) -> T {
    let sheet_at = |url: &str| {
        let (_, text) = sheets
            .iter()
            .find(|(path, _)| url.strip_prefix("http://app.test") == Some(path))?;
        Some(CssText::new((*text).into()))
    };
    let env = Environment {
        url: "http://app.test/",
        width: 1280,
        height: 720,
        dark: false,
        touch: false,
        hover_focus: super::HoverFocus::default(),
        test_id_attribute: "data-testid",
        sheet_at: &sheet_at,
        cache: &SheetCache::default(),
    };
    check(&Page::new(&document(markup), &env))
}

/// As [`with_page`], with the clues that tell which of its controls are the same.
pub(crate) fn with_clues<T>(markup: &str, check: impl FnOnce(&Clues) -> T) -> T {
    with_page(markup, |page| {
        let (items, labels) = (Items::new(page), Labels::new(page));
        check(&Clues::new(page, &items, &labels, false))
    })
}

/// The links and controls that `collect` would store for the markup.
pub(crate) fn controls(markup: &str) -> Vec<Control> {
    with_page(markup, |page| {
        Outliner::with(page, &[], |outliner| outliner.controls())
    })
}

/// The first element with this id, in any tree.
pub(crate) fn find(page: &Page, id: &str) -> NodeId {
    let found = page
        .doc
        .elements()
        .find(|(_, element)| element.attr("id") == Some(id));
    found
        .unwrap_or_else(|| panic!("no element has the id {id}"))
        .0
}

/// The ids of the elements that have one and pass the test, joined by spaces.
pub(crate) fn ids_where(page: &Page, test: impl Fn(NodeId) -> bool) -> String {
    let mut ids = page
        .doc
        .elements()
        .filter_map(|(id, element)| element.attr("id").filter(|_| test(id)));
    ids.join(" ")
}

pub(crate) fn visible_ids(markup: &str) -> String {
    with_page(markup, |page| ids_where(page, |id| page.is_visible(id)))
}

/// Markup that does not start with `<html` is put inside `html` and `body`.
pub(crate) fn document(markup: &str) -> Document {
    let wrapper = if markup.starts_with("<html") {
        ""
    } else {
        "<html><body>"
    };
    let markup = format!("{wrapper}{markup}");
    let mut builder = Builder::with_capacity(0);
    let mut emitter = html5gum::DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (mut in_style, mut is_adopted) = (false, false);
    for token in html5gum::Tokenizer::new_with_emitter(&markup, emitter).flatten() {
        match token {
            Token::String(css) if in_style => {
                builder.leaf(NodeKind::Sheet(CssText::new(text(&css).into())))
            }
            Token::String(words) => builder.leaf(NodeKind::Text(text(&words).into())),
            Token::EndTag(_) if is_adopted => (in_style, is_adopted) = (false, false),
            Token::EndTag(_) => {
                in_style = false;
                builder.close()
            }
            Token::StartTag(tag) => {
                let mut element = Element {
                    tag: text(&tag.name).into(),
                    ..Element::default()
                };
                for (name, value) in &tag.attributes {
                    match &*text(name) {
                        ":modal" => element.live.modal = true,
                        ":popover-open" => element.live.popover_open = true,
                        ":defined" => element.live.defined = true,
                        name => element.attributes.push((name.into(), text(value).into())),
                    }
                }
                (in_style, is_adopted) = (element.is("style"), element.has_attr("adopted"));
                match element {
                    _ if is_adopted => {}
                    _ if element.has_attr("shadowrootmode") => builder.open(NodeKind::ShadowRoot),
                    _ if VOID.contains(&&*element.tag) => {
                        builder.leaf(NodeKind::Element(element.into()))
                    }
                    _ => builder.open(NodeKind::Element(element.into())),
                }
            }
            _ => {}
        }
    }
    builder.finish()
}
