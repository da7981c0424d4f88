//! The requests and the frames that one action caused.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::Value;
use strum::IntoEnumIterator;

use super::message::Message;
use super::model::Snapshot;
use super::network::Exchange;
use super::shown;
use super::snapshot_reader::SnapshotReader;
use crate::evidence::request::{Declaration, FRAME, Intent, Replayable, Request, Spelling};
use crate::judge::request::judge_alone;
use crate::judge::request::vocabulary::VOCABULARY;
use crate::text::{pattern, shorten};
use crate::words::{ERROR_FIELD, SUCCESS_FIELD};

/// How many are kept of the requests that only fetch something.
const MAX_PLAIN_REQUESTS: usize = 12;
/// The same for frames, of which a chat or a game sends a stream.
const MAX_FRAMES: usize = 20;
const MAX_REQUESTS: usize = 60;
const MAX_URL_LENGTH: usize = 500;

/// One action of a test, as far as it bears on its requests.
#[derive(Default)]
pub struct Action<'a> {
    /// The tab's snapshots around it.
    pub before: Option<&'a Snapshot>,
    pub after: Option<&'a Snapshot>,
    /// It loads a page, and operates nothing.
    pub navigates: bool,
    /// What the test has lately typed into ordinary fields.
    pub entered: &'a [&'a str],
    /// The last password that the test has typed.
    pub password: Option<&'a str>,
}

/// `exchanges` are those from the action up to the next one.
pub fn of_action(exchanges: &[Exchange], reader: &SnapshotReader, action: &Action) -> Vec<Request> {
    // Playwright cannot intercept what a redirect leads to.
    let led_to: FxHashSet<_> = exchanges.iter().map(|own| &own.redirect_url).collect();
    let mut described = Vec::new();
    for (at, exchange) in exchanges.iter().enumerate() {
        let is_wanted = match exchange.method.as_str() {
            "OPTIONS" => false,
            "GET" if at > 0 && led_to.contains(&exchange.url) => false,
            "GET" | "HEAD" => exchange.is_page || exchange.is_api,
            _ => true,
        };
        if is_wanted {
            let requests = describe(exchange, reader, action).into_iter();
            described.extend(requests.map(|request| (exchange, request)));
        }
    }
    if let Some(after) = action.after {
        let may_read = |request: &Request| {
            let is_persisted = request.declares == Some(Declaration::PersistedOperation);
            let is_on_load = action.navigates && request.declares.is_none();
            is_persisted || is_on_load || !request.submits()
        };
        let reads = described
            .iter_mut()
            .filter(|(_, request)| may_read(request));
        shown::mark(reads, reader, action.before, after);
    }
    most_telling(described.into_iter().map(|(_, request)| request))
}

/// Keeps what writes, loads a page or was shown, and the first few of the rest.
fn most_telling(requests: impl Iterator<Item = Request>) -> Vec<Request> {
    let (mut kept, mut plain, mut frames) = (Vec::new(), 0, 0);
    for request in requests {
        let is_plain = request.intent == Intent::Reads
            && !request.is_page
            && request.shown.is_none()
            && request.document.is_empty();
        let has_room = if is_plain {
            plain += 1;
            plain <= MAX_PLAIN_REQUESTS
        } else if request.is_frame() {
            frames += 1;
            frames <= MAX_FRAMES
        } else {
            true
        };
        if has_room && kept.len() < MAX_REQUESTS {
            kept.push(request);
        }
    }
    kept
}

/// One request, or the frames that an exchange stands for.
fn describe(exchange: &Exchange, reader: &SnapshotReader, action: &Action) -> Vec<Request> {
    let bytes = exchange.sent.as_ref().and_then(|entry| reader.entry(entry));
    let bytes = bytes.unwrap_or_default();
    let body = String::from_utf8_lossy(&bytes);
    let body = exchange.frame_text.as_deref().unwrap_or(&body);
    let complete = |message: Message, text: &str| {
        let (carries, spelling) = carried_words(text, action.entered);
        let mut request = Request {
            url: shorten(&exchange.url, MAX_URL_LENGTH),
            status: exchange.status,
            is_html: exchange.is_html,
            is_page: exchange.is_page,
            is_beacon: exchange.is_beacon,
            carries,
            spelling,
            carries_password: action.password.is_some_and(|own| message.has_value(own)),
            ..message.identify()
        };
        request.intent = judge_alone(&request);
        request.is_html &= !request.is_frame();
        request.says_error = request.submits() && says_error(exchange, reader);
        let can_be_replayed = !exchange.is_mocked && exchange.status < 400;
        request.reply = (request.submits() && can_be_replayed).then_some(Replayable {});
        request
    };
    pattern!(SOCKET_IO, r"[?&]EIO=");
    pattern!(UPKEEP, VOCABULARY.socket_upkeep);
    if exchange.method != "GET" && SOCKET_IO.is_match(&exchange.url) {
        // Until Socket.IO has a WebSocket, it sends its frames in the body of a POST, with this between them.
        let frames = body.split('\x1e').filter(|frame| !UPKEEP.is_match(frame));
        frames
            .map(|frame| complete(Message::of_frame(frame), frame))
            .collect()
    } else if exchange.method == FRAME {
        vec![complete(Message::of_frame(body), body)]
    } else {
        let message = Message::new(&exchange.method, &exchange.url, &exchange.headers, body);
        vec![complete(message, body)]
    }
}

/// A text's longest run of letters, all within ASCII or all beyond it. A body has few ways to write such a word.
fn longest_word(text: &str) -> Option<&str> {
    pattern!(PLAIN_WORD, r"(?-u)\b[A-Za-z]{3,}\b");
    let plain = PLAIN_WORD.find_iter(text).map(|word| word.as_str());
    let others = text.split(|letter: char| letter.is_ascii() || !letter.is_alphabetic());
    let others = others.filter(|word| word.chars().count() >= 2);
    plain.chain(others).max_by_key(|word| word.chars().count())
}

/// The longest word of each entered text that a body has, and how the body spells those.
fn carried_words(body: &str, entered: &[&str]) -> (Vec<String>, Spelling) {
    if body.is_empty() {
        return Default::default();
    }
    let words = entered
        .iter()
        .filter_map(|text| longest_word(text))
        .collect_vec();
    let has = |word: &str, spelling: Spelling| body.contains(&spelling.spell(word));
    let fits = |spelling: &Spelling| {
        words
            .iter()
            .any(|word| !word.is_ascii() && has(word, *spelling))
    };
    let spelling = Spelling::iter().find(fits).unwrap_or_default();
    let carried = words.iter().filter(|word| has(word, spelling));
    (carried.map(|word| (*word).to_owned()).collect(), spelling)
}

/// Many APIs, and all of GraphQL, answer a refusal with the status 200.
fn says_error(exchange: &Exchange, reader: &SnapshotReader) -> bool {
    let Some(Value::Object(fields)) = shown::json_reply(exchange, reader) else {
        return false;
    };
    fields.iter().any(|(name, value)| match value {
        Value::Bool(false) => SUCCESS_FIELD.is_in(name),
        Value::Bool(true) => ERROR_FIELD.is_in(name),
        Value::String(text) => !text.is_empty() && ERROR_FIELD.is_in(name),
        Value::Array(items) => !items.is_empty() && ERROR_FIELD.is_in(name),
        Value::Object(inner) => !inner.is_empty() && ERROR_FIELD.is_in(name),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn japanese_text_is_seen_however_a_body_spells_it() {
        for (body, spelling) in [
            (r#"{"name":"煎茶 2","from":"Uji"}"#, Spelling::Plain),
            (
                "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n煎茶 2 Uji\r\n--b--",
                Spelling::Plain,
            ),
            ("name=%E7%85%8E%E8%8C%B6+2&from=Uji", Spelling::Percent),
            ("name=%90%F7%92%83+2&from=Uji", Spelling::PercentShiftJis),
            ("name=%C0%F9%C3%E3+2&from=Uji", Spelling::PercentEucJp),
            (
                r#"{"name":"\u714e\u8336 2","from":"Uji"}"#,
                Spelling::JsonEscapes,
            ),
            (
                r#"{"name":"\u714E\u8336 2","from":"Uji"}"#,
                Spelling::UpperCaseJsonEscapes,
            ),
        ] {
            let expected = (vec!["煎茶".to_owned(), "Uji".to_owned()], spelling);
            assert_eq!(
                carried_words(body, &["煎茶 2", "抹茶", "Uji"]),
                expected,
                "{body}"
            );
        }
    }
}
