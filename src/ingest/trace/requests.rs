//! The requests that one action caused, and what the page showed of their replies.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::model::Snapshot;
use super::network::Exchange;
use super::snapshot_reader::SnapshotReader;
use crate::dom::Page;
use crate::dom::tree::{Document, NodeId, NodeKind};
use crate::evidence::request::{Replayable, Request, Shown};
use crate::text::{fold_space, pattern, shorten};

const MAX_REQUESTS: usize = 12;
const MAX_URL_LENGTH: usize = 500;
/// A larger reply to a read is not searched.
const MAX_SEARCHED_BYTES: usize = 256 << 10;
/// A page's own data comes last, after its settings and its menus.
const SEARCHED_REPLIES: usize = 6;
const MAX_SHOWN: usize = 5;

/// `before` and `after` are the tab's snapshots around the action, and `entered` is what the test has typed.
pub fn of_action(
    exchanges: &[Exchange],
    reader: &SnapshotReader,
    before: Option<&Snapshot>,
    after: Option<&Snapshot>,
    entered: &[&str],
) -> Vec<Request> {
    // Playwright cannot intercept what a redirect leads to.
    let led_to: FxHashSet<_> = exchanges
        .iter()
        .map(|exchange| &exchange.redirect_url)
        .collect();
    let own = exchanges.iter().enumerate().filter(|&(at, exchange)| {
        (exchange.is_page || exchange.is_api)
            && exchange.method != "OPTIONS"
            && (at == 0 || exchange.method != "GET" || !led_to.contains(&exchange.url))
    });
    let mut requests = own
        .map(|(_, exchange)| (exchange, describe(exchange, reader, entered)))
        .collect_vec();
    let replies = requests.iter_mut().rev().filter(|(exchange, request)| {
        exchange.is_json
            && exchange.size <= MAX_SEARCHED_BYTES
            && request.status < 300
            && !request.writes
    });
    let replies = replies.take(SEARCHED_REPLIES).collect_vec();
    if let Some(after) = after.filter(|_| !replies.is_empty()) {
        let known = before
            .map(|before| texts(&before.root.document(), |_| true))
            .unwrap_or_default();
        let new = reader.with_page(after, |page| new_texts(page, &known));
        for (exchange, request) in replies {
            request.shown =
                json(exchange.received.as_deref(), reader).and_then(|reply| shown(&reply, &new));
            if request.shown.is_some() {
                break;
            }
        }
    }
    let is_plain =
        |request: &Request| !request.writes && !request.is_page && request.shown.is_none();
    let mut spare = MAX_REQUESTS.saturating_sub(
        requests
            .iter()
            .filter(|(_, request)| !is_plain(request))
            .count(),
    );
    let has_room = |request: &Request| {
        !is_plain(request) || spare.checked_sub(1).inspect(|&left| spare = left).is_some()
    };
    requests
        .into_iter()
        .map(|(_, request)| request)
        .filter(has_room)
        .take(MAX_REQUESTS)
        .collect()
}

fn json(entry: Option<&str>, reader: &SnapshotReader) -> Option<Value> {
    serde_json::from_slice(&reader.entry(entry?)?).ok()
}

/// A word of plain letters is the same in every encoding of a body.
fn carried_words(
    exchange: &Exchange,
    reader: &SnapshotReader,
    entered: &[&str],
) -> Option<Vec<String>> {
    pattern!(WORD, r"(?-u)\b[A-Za-z]{3,}\b");
    let sent = exchange.sent.as_deref().filter(|_| !entered.is_empty())?;
    let body = reader.entry(sent)?;
    let longest = |text: &&str| {
        WORD.find_iter(text)
            .max_by_key(|word| word.len())
            .map(|word| word.as_str().to_owned())
    };
    let words = entered.iter().filter_map(longest);
    Some(
        words
            .filter(|word| memchr::memmem::find(&body, word.as_bytes()).is_some())
            .collect(),
    )
}

fn describe(exchange: &Exchange, reader: &SnapshotReader, entered: &[&str]) -> Request {
    pattern!(
        OPERATION,
        r"^\s*(query|mutation)?[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)"
    );
    let sent = exchange
        .sent
        .as_deref()
        .filter(|_| exchange.url.contains("graphql"));
    let sent = json(sent, reader).unwrap_or_default();
    let operation = sent["query"]
        .as_str()
        .and_then(|query| OPERATION.captures(query));
    let writes = match &operation {
        Some(operation) => operation
            .get(1)
            .is_some_and(|kind| kind.as_str() == "mutation"),
        None => !matches!(&*exchange.method, "GET" | "HEAD" | "QUERY" | "SEARCH"),
    };
    Request {
        method: exchange.method.clone(),
        url: shorten(&exchange.url, MAX_URL_LENGTH),
        status: exchange.status,
        operation: operation
            .map(|operation| operation[2].to_owned())
            .unwrap_or_default(),
        writes,
        says_error: writes && says_error(exchange, reader),
        is_html: exchange.is_html,
        is_page: exchange.is_page,
        reply: (writes && can_be_replayed(exchange)).then_some(Replayable {}),
        shown: None,
        carries: writes
            .then(|| carried_words(exchange, reader, entered))
            .flatten()
            .unwrap_or_default(),
    }
}

/// Whether a JSON reply has an error in one of the usual places.
fn says_error(exchange: &Exchange, reader: &SnapshotReader) -> bool {
    if !exchange.is_json || exchange.size > MAX_SEARCHED_BYTES {
        return false;
    }
    let reply = json(exchange.received.as_deref(), reader).unwrap_or_default();
    let is_given = |name: &str| match &reply[name] {
        Value::Bool(is_set) => *is_set,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        _ => false,
    };
    let has_errors = is_given("errors") || is_given("error") || is_given("errorMessage");
    has_errors || reply["ok"] == false || reply["success"] == false
}

/// Whether the fault runner could answer in the server's place. A page or a part of one shows the stored data itself.
fn can_be_replayed(exchange: &Exchange) -> bool {
    let is_empty = exchange.size == 0 && exchange.received.is_none();
    let is_markup = exchange.is_html || exchange.is_page;
    !exchange.is_mocked
        && exchange.status < 400
        && (!exchange.redirect_url.is_empty() || is_empty || !is_markup)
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
