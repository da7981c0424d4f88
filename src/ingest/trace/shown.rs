//! Which part of a JSON reply the page went on to show.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::model::Snapshot;
use super::network::Exchange;
use super::snapshot_reader::SnapshotReader;
use crate::dom::Page;
use crate::dom::tree::{Document, NodeId, NodeKind};
use crate::evidence::request::{Request, Shown};
use crate::text::fold_space;

/// A larger reply is not searched.
const MAX_SEARCHED_BYTES: usize = 256 << 10;
/// A page's own data comes last, after its settings and its menus.
const SEARCHED_REPLIES: usize = 6;
const MAX_SHOWN: usize = 5;

fn has_json(exchange: &Exchange) -> bool {
    exchange.is_json && exchange.size <= MAX_SEARCHED_BYTES
}

/// `None` if the reply is not JSON, or is too large to search.
pub fn json_reply(exchange: &Exchange, reader: &SnapshotReader) -> Option<Value> {
    if !has_json(exchange) {
        return None;
    }
    serde_json::from_slice(&reader.entry(exchange.received.as_ref()?)?).ok()
}

/// Marks the last of these requests whose reply has a text that is new on the page `after`.
pub fn mark<'r, 'e: 'r>(
    requests: impl DoubleEndedIterator<Item = &'r mut (&'e Exchange, Request)>,
    reader: &SnapshotReader,
    before: Option<&Snapshot>,
    after: &Snapshot,
) {
    let searched = requests
        .rev()
        .filter(|(exchange, _)| has_json(exchange) && exchange.status < 300);
    let searched = searched.take(SEARCHED_REPLIES).collect_vec();
    if searched.is_empty() {
        return;
    }
    let known = before
        .map(|before| texts(&before.root.document(), |_| true))
        .unwrap_or_default();
    let new = reader.with_page(after, |page| new_texts(page, &known));
    for (exchange, request) in searched {
        request.shown = json_reply(exchange, reader).and_then(|reply| shown(&reply, &new));
        if request.shown.is_some() {
            break;
        }
    }
}

fn texts(doc: &Document, is_wanted: impl Fn(NodeId) -> bool) -> FxHashSet<String> {
    let text = |id| match doc.kind(id) {
        NodeKind::Text(text)
            if text.len() < 200 && text.contains(char::is_alphabetic) && is_wanted(id) =>
        {
            Some(fold_space(text))
        }
        _ => None,
    };
    doc.descendants(Document::ROOT).filter_map(text).collect()
}

fn new_texts(page: &Page, known: &FxHashSet<String>) -> FxHashSet<String> {
    let is_content = |id| {
        let is_frame = |up| {
            matches!(
                page.role(up),
                Some("navigation" | "banner" | "columnheader" | "combobox" | "listbox")
            )
        };
        page.is_rendered(id) && !page.doc.ancestors(id).any(is_frame)
    };
    &texts(page.doc, is_content) - known
}

/// Each text of a reply that is on the page, with its pointer and that of the outermost list around it.
fn search<'v>(
    value: &'v Value,
    pointer: &mut String,
    list: Option<usize>,
    visit: &mut impl FnMut(&'v str, &str, Option<usize>),
) {
    let length = pointer.len();
    let children: Vec<_> = match value {
        Value::String(text) => return visit(text, pointer, list),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(at, item)| (at.to_string(), item))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, item)| (name.replace('~', "~0").replace('/', "~1"), item))
            .collect(),
        _ => return,
    };
    for (name, child) in children {
        *pointer += "/";
        *pointer += &name;
        search(
            child,
            pointer,
            list.or(value.is_array().then_some(length)),
            visit,
        );
        pointer.truncate(length);
    }
}

fn shown(reply: &Value, on_page: &FxHashSet<String>) -> Option<Shown> {
    let mut found = Vec::new();
    search(
        reply,
        &mut String::new(),
        None,
        &mut |text, pointer, list| {
            if text.chars().count() > 1 && on_page.contains(text) {
                found.push((text, pointer[..list.unwrap_or(pointer.len())].to_owned()));
            }
        },
    );
    let texts = found
        .iter()
        .map(|(text, _)| (*text).to_owned())
        .unique()
        .take(MAX_SHOWN)
        .collect_vec();
    let pointers = found
        .into_iter()
        .map(|(_, pointer)| pointer)
        .unique()
        .take(4 * MAX_SHOWN)
        .collect();
    (!texts.is_empty()).then_some(Shown { pointers, texts })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_shown_text_is_named_by_its_list_or_else_by_itself() {
        let on_page = ["Sencha", "Uji / Kyoto"]
            .map(String::from)
            .into_iter()
            .collect();
        let reply =
            json!({ "from/to": "Uji / Kyoto", "kind": "tea", "items": [{ "tags": ["Sencha"] }] });
        assert_eq!(
            shown(&reply, &on_page).unwrap().pointers,
            ["/from~1to", "/items"]
        );
        assert_eq!(shown(&json!({ "kind": "tea" }), &on_page), None);
    }
}
