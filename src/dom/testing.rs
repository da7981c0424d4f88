//! Builds pages from markup, for tests.
//!
//! Tags nest exactly as written. `<template shadowrootmode=open>` is a shadow root and
//! `<style adopted>` an adopted sheet. The attributes `:modal`, `:popover-open` and `:defined` set
//! live state.

use std::rc::Rc;

use itertools::Itertools;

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
    let mut rest = markup.as_str();
    while !rest.is_empty() {
        if let Some(closing) = rest.strip_prefix("</") {
            builder.close();
            rest = closing.split_once('>').expect("an end tag ends").1;
        } else if let Some(opening) = rest.strip_prefix('<') {
            rest = open(&mut builder, opening);
        } else {
            let (text, after) = rest.split_at(rest.find('<').unwrap_or(rest.len()));
            builder.leaf(NodeKind::Text(text.into()));
            rest = after;
        }
    }
    builder.finish()
}

fn open<'m>(builder: &mut Builder, markup: &'m str) -> &'m str {
    let (element, rest) = start_tag(markup);
    if element.has_attr("shadowrootmode") {
        builder.open(NodeKind::ShadowRoot);
    } else if element.is("style") {
        let (css, after) = rest.split_once("</style>").expect("a style element ends");
        let sheet = NodeKind::Sheet(CssText::new(css.into()));
        if element.has_attr("adopted") {
            builder.leaf(sheet);
        } else {
            builder.open(NodeKind::Element(Rc::new(element)));
            builder.leaf(sheet);
            builder.close();
        }
        return after;
    } else if VOID.contains(&&*element.tag) {
        builder.leaf(NodeKind::Element(Rc::new(element)));
    } else {
        builder.open(NodeKind::Element(Rc::new(element)));
    }
    rest
}

fn start_tag(markup: &str) -> (Element, &str) {
    let (tag, mut rest) = word(markup, '>');
    let mut element = Element {
        tag: tag.into(),
        ..Element::default()
    };
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix('>') {
            return (element, after);
        }
        let (name, after) = word(rest, '=');
        let value;
        (value, rest) = match after.strip_prefix('=') {
            Some(quoted) if quoted.starts_with(['"', '\'']) => {
                quoted[1..].split_once(&quoted[..1]).expect("a quote ends")
            }
            Some(bare) => word(bare, '>'),
            None => ("", after),
        };
        match name {
            ":modal" => element.live.modal = true,
            ":popover-open" => element.live.popover_open = true,
            ":defined" => element.live.defined = true,
            _ => element.attributes.push((name.into(), value.into())),
        }
    }
}

fn word(markup: &str, stop: char) -> (&str, &str) {
    let end = markup.find(|next: char| next.is_whitespace() || next == '>' || next == stop);
    markup.split_at(end.expect("a start tag ends"))
}
