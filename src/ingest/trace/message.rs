//! What a request or a socket's frame says of itself.
//!
//! templates/hook/identity.cjs does the same in the browser's tests, and tests/expected/requests.json holds the two to
//! the same answers.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;
use regex::Regex;
use serde_json::{Map, Value};

use super::graphql::{self, Definition, GraphqlCall};
use crate::evidence::request::{Declaration, FRAME, Request};
use crate::judge::request::vocabulary::{VOCABULARY, is_safe};
use crate::text::pattern;

/// A request as it was sent.
pub struct Message<'a> {
    method: &'a str,
    /// With their names in lower case.
    headers: &'a [(String, String)],
    query: Vec<(String, String)>,
    /// Its body, if that is JSON, or else null.
    json: Value,
    /// The names and values of its query and its body. Of JSON, only the top level counts.
    fields: Vec<(String, Value)>,
}

/// Whether a header bears on what a request is.
pub fn is_telling(header: &str) -> bool {
    let own = VOCABULARY.method_headers.iter();
    let mut all = own
        .chain(VOCABULARY.operation_headers)
        .chain(&["content-type", "authorization"]);
    all.any(|name| name.eq_ignore_ascii_case(header))
}

/// Whether it is a name that a programmer chose. It has no digit, so it is neither an id nor a token.
fn is_plain_name(text: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphabetic() || "_.:/-".contains(letter);
    (1..=60).contains(&text.len()) && text.chars().all(is_allowed)
}

fn pairs_in(text: &str) -> impl Iterator<Item = (String, String)> {
    url::form_urlencoded::parse(text.as_bytes()).into_owned()
}

fn entries(value: &Value) -> Map<String, Value> {
    value.as_object().cloned().unwrap_or_default()
}

/// The items of a list, or else the value itself.
fn items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

impl<'a> Message<'a> {
    pub fn new(method: &'a str, url: &str, headers: &'a [(String, String)], body: &str) -> Self {
        pattern!(PART, r#"(?s); name="([^"]*)"\r\n\r\n(.*?)\r\n--"#);
        let query = crate::urls::without_fragment(url).split_once('?');
        let query = pairs_in(query.map_or("", |(_, query)| query)).collect_vec();
        let as_field = |(name, value): (String, String)| (name, Value::from(value));
        let mut message = Self {
            method,
            headers,
            json: serde_json::from_str(body).unwrap_or_default(),
            fields: query.iter().cloned().map(as_field).collect(),
            query,
        };
        let content_type = message.header("content-type").unwrap_or_default();
        if !message.json.is_null() {
            message
                .fields
                .extend(items(&message.json).iter().flat_map(entries));
        } else if content_type.starts_with("multipart/") {
            let parts = PART.captures_iter(body);
            message
                .fields
                .extend(parts.map(|part| (part[1].into(), part[2].into())));
        } else {
            message.fields.extend(pairs_in(body).map(as_field));
        }
        message
    }

    pub fn of_frame(text: &str) -> Self {
        // Socket.IO puts a type, a namespace and a number before the JSON, and SignalR puts a separator after it.
        pattern!(PREFIX, r"^[0-9]+(/[^,]*,[0-9]*)?");
        let first = text.split('\x1e').next().unwrap_or_default();
        let json: Value = serde_json::from_str(&PREFIX.replace(first, "")).unwrap_or_default();
        let mut fields = Vec::from_iter(entries(&json));
        // GraphQL's protocol for sockets has the request in this field.
        let query = json["payload"].get("query");
        fields.extend(query.map(|query| ("query".to_owned(), query.clone())));
        Self {
            method: FRAME,
            headers: &[],
            query: Vec::new(),
            json,
            fields,
        }
    }

    fn header(&self, wanted: &str) -> Option<&'a str> {
        let found = self.headers.iter().find(|(name, _)| name == wanted);
        found.map(|(_, value)| value.as_str())
    }

    fn values_of(&self, wanted: &'static str) -> impl Iterator<Item = &Value> {
        let named = self.fields.iter().filter(move |(name, _)| name == wanted);
        named.map(|(_, value)| value)
    }

    /// A request with its method, its declaration and its operation.
    pub fn identify(&self) -> Request {
        let method = self.method_acted_on();
        let calls = self.graphql_calls();
        let definitions = self.values_of("query").filter_map(graphql::definitions);
        let definitions = definitions.flatten().collect_vec();
        let mut request = Request {
            method: self.method.to_owned(),
            declares: self.declaration(&calls, &definitions),
            ..Request::default()
        };
        if !is_safe(&method) || request.declares.is_some() {
            let documents = calls.iter().filter_map(GraphqlCall::document).collect_vec();
            request.document = documents.join(",");
            let names = self.names(&definitions).into_iter();
            request.operation = names.chain(documents).unique().join(",");
        }
        if method != self.method {
            request.overriding_method = Some(method);
        }
        request
    }

    /// The least harmless of the methods that it names.
    fn method_acted_on(&self) -> String {
        if self.method == FRAME {
            return FRAME.to_owned();
        }
        let in_headers = VOCABULARY
            .method_headers
            .iter()
            .filter_map(|name| self.header(name));
        let in_fields = self.values_of("_method").filter_map(Value::as_str);
        let named = in_headers
            .chain(in_fields)
            .chain([self.method])
            .map(str::to_uppercase);
        let not_safe = named.filter(|method| !method.is_empty() && !is_safe(method));
        let worst = not_safe.min_by_key(|method| method == "POST");
        worst.unwrap_or_else(|| self.method.to_owned())
    }

    /// The GraphQL requests in its body, or in the query of a GET. There are none if it has anything else beside them.
    fn graphql_calls(&self) -> Vec<GraphqlCall> {
        let values = match self.method {
            "GET" => {
                let parameters = self.query.iter().map(|(name, value)| match name.as_str() {
                    "extensions" => (name, serde_json::from_str(value).unwrap_or_default()),
                    _ => (name, Value::from(value.as_str())),
                });
                vec![parameters.collect()]
            }
            FRAME => vec![self.json["payload"].clone()],
            _ => items(&self.json).to_vec(),
        };
        let calls: Option<_> = values.into_iter().map(GraphqlCall::new).collect();
        calls.unwrap_or_default()
    }

    fn declaration(
        &self,
        calls: &[GraphqlCall],
        definitions: &[Definition],
    ) -> Option<Declaration> {
        let mut grants = self.values_of("grant_type").filter_map(Value::as_str);
        if definitions.iter().any(|own| own.keyword == "mutation") {
            Some(Declaration::GraphqlMutation)
        } else if !calls.is_empty() && calls.iter().all(GraphqlCall::has_only_queries) {
            Some(Declaration::GraphqlQuery)
        } else if !calls.is_empty() && calls.iter().all(GraphqlCall::is_persisted) {
            Some(Declaration::PersistedOperation)
        } else if grants.any(|grant| VOCABULARY.token_grants.contains(&grant)) {
            Some(Declaration::TokenRequest)
        } else {
            None
        }
    }

    /// The first field of each GraphQL mutation, or else of each query, and then what its fields and headers call it.
    fn names<'s>(&'s self, definitions: &'s [Definition]) -> Vec<&'s str> {
        pattern!(OF_REQUEST, &format!("(?i){}", VOCABULARY.operation_field));
        pattern!(OF_FRAME, &format!("(?i){}", VOCABULARY.frame_field));
        if let (FRAME, Value::Array(items)) = (self.method, &self.json) {
            let mut texts = items.iter().filter_map(Value::as_str);
            return Vec::from_iter(texts.find(|text| is_plain_name(text)));
        }
        let has_a_mutation = definitions.iter().any(|own| own.keyword == "mutation");
        let leading = if has_a_mutation { "mutation" } else { "query" };
        let selected = definitions.iter().filter(|own| own.keyword == leading);
        let mut names = selected.map(|own| own.field.as_str()).collect_vec();

        let pattern: &Regex = if self.method == FRAME {
            &OF_FRAME
        } else {
            &OF_REQUEST
        };
        let fields = self.fields.iter();
        let naming = fields.filter(|(name, _)| name != "_method" && pattern.is_match(name));
        // Some frameworks name the action by a parameter without a value, as in `?/delete`.
        let bare = self.query.iter().filter(|(_, value)| value.is_empty());
        let given = naming.filter_map(|(_, value)| value.as_str());
        let given = given.chain(bare.map(|(name, _)| name.as_str()));
        names.extend(given.filter(|name| is_plain_name(name)));

        for value in VOCABULARY
            .operation_headers
            .iter()
            .filter_map(|name| self.header(name))
        {
            let is_a_hash = value
                .bytes()
                .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
            names.push(if is_a_hash {
                graphql::end_of_hash(value)
            } else {
                value
            });
        }
        names
    }

    /// Whether it sends this text as one whole value, at any depth.
    pub fn has_value(&self, text: &str) -> bool {
        let login = self
            .header("authorization")
            .and_then(|own| own.strip_prefix("Basic "));
        let login = BASE64_STANDARD
            .decode(login.unwrap_or_default())
            .unwrap_or_default();
        let mut values = self
            .fields
            .iter()
            .map(|(_, value)| value)
            .chain([&self.json]);
        login.ends_with(format!(":{text}").as_bytes()) || values.any(|value| holds(value, text))
    }
}

/// A string may be JSON in its turn.
fn holds(value: &Value, text: &str) -> bool {
    match value {
        Value::String(own) => own == text || own.contains(&Value::from(text).to_string()),
        Value::Array(items) => items.iter().any(|item| holds(item, text)),
        Value::Object(fields) => fields.values().any(|field| holds(field, text)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::request::Intent;
    use crate::judge::request::judge_alone;

    fn shared_cases() -> Value {
        serde_json::from_str(include_str!("../../../tests/expected/requests.json")).unwrap()
    }

    #[test]
    fn a_request_is_what_the_shared_cases_say() {
        let cases = shared_cases();
        for case in items(&cases["requests"]) {
            let text = |name: &str| case[name].as_str().unwrap_or_default();
            let (method, path) = text("request").split_once(' ').unwrap();
            let url = format!("http://app.test{path}");
            let headers = entries(&case["headers"]).into_iter();
            let headers = headers.map(|(name, value)| (name, value.as_str().unwrap().to_owned()));
            let headers = headers.collect_vec();
            let body = match &case["body"] {
                Value::Null | Value::String(_) => text("body").to_owned(),
                json => json.to_string(),
            };
            let message = Message::new(method, &url, &headers, &body);
            let request = Request {
                url,
                ..message.identify()
            };
            let method = request.overriding_method.as_deref().unwrap_or(method);
            let declares = request.declares.map(|own| own.to_string());
            let form = [method].into_iter().chain(declares.as_deref()).join(" ");
            assert_eq!(form, text("form"), "{case}");
            assert_eq!(request.operation, text("operation"), "{case}");
            let passes = matches!(judge_alone(&request), Intent::Reads | Intent::SignsIn);
            assert_eq!(passes, case["passes"] == true, "{case}");
            let has_password = message.has_value(cases["password"].as_str().unwrap());
            assert_eq!(has_password, case["has_password"] == true, "{case}");
        }
    }

    #[test]
    fn a_frame_names_the_operation_that_the_shared_cases_say() {
        for case in items(&shared_cases()["frames"]) {
            let frame = Message::of_frame(case["text"].as_str().unwrap());
            assert_eq!(frame.identify().operation, case["operation"], "{case}");
        }
    }
}
