//! Knows a GraphQL request by its body. templates/hook/identity.cjs does the same.

use serde_json::{Map, Value};

use crate::judge::request::vocabulary::VOCABULARY;
use crate::text::pattern;

/// So much of a hash tells operations apart, and is too short to be masked as a secret.
const HASH_LENGTH: usize = 12;

/// An operation or a fragment of a document.
pub struct Definition {
    /// Such as `query`.
    pub keyword: String,
    /// The first field that it selects.
    pub field: String,
}

/// `None` for a value that is no GraphQL document.
pub fn definitions(document: &Value) -> Option<Vec<Definition>> {
    pattern!(
        TEXTS_AND_COMMENTS,
        r#"(?s)""".*?"""|"(?:[^"\\]|\\.)*"|#[^\r\n]*"#
    );
    pattern!(ARGUMENTS, r"\([^()]*\)");
    pattern!(
        START,
        r"^\s*(?:(query|mutation|subscription|fragment)(?-u:\b)[^{}]*)?\{\s*(?:\.\.\.\s*)?(?:(?-u:\w)+\s*:\s*)?([A-Za-z_](?-u:\w)*)"
    );
    let without_texts = TEXTS_AND_COMMENTS.replace_all(document.as_str()?, " ");
    let bare = ARGUMENTS.replace_all(&without_texts, " ");
    let (mut rest, mut definitions) = (&*bare, Vec::new());
    while !rest.trim().is_empty() {
        let start = START.captures(rest)?;
        definitions.push(Definition {
            keyword: start
                .get(1)
                .map_or("query", |word| word.as_str())
                .to_owned(),
            field: start[2].to_owned(),
        });
        rest = &rest[start[0].len()..];
        let mut depth = 1;
        while depth > 0 {
            let brace = rest.find(['{', '}'])?;
            depth += if rest[brace..].starts_with('{') {
                1
            } else {
                -1
            };
            rest = &rest[brace + 1..];
        }
    }
    Some(definitions)
}

/// One GraphQL request. A body may hold several.
pub struct GraphqlCall(Map<String, Value>);

impl GraphqlCall {
    /// `None` if the value has anything that such a request has not.
    pub fn new(value: Value) -> Option<Self> {
        let Value::Object(fields) = value else {
            return None;
        };
        let is_own = |name: &String| VOCABULARY.graphql_fields.contains(&name.as_str());
        let is_an_id = |name: &String| VOCABULARY.document_fields.contains(&name.as_str());
        let is_a_call =
            fields.keys().any(is_own) && fields.keys().all(|name| is_own(name) || is_an_id(name));
        is_a_call.then_some(Self(fields))
    }

    fn ids(&self) -> impl Iterator<Item = &Value> {
        let names = VOCABULARY.document_fields.iter();
        names.filter_map(|&name| self.0.get(name))
    }

    /// The end of the id under which the server keeps its document.
    pub fn document(&self) -> Option<&str> {
        pattern!(ID, r"(?-u)^[\w:.-]+$");
        let extensions = self.0.get("extensions");
        let hash = extensions.and_then(|own| own.pointer("/persistedQuery/sha256Hash"));
        let mut ids = hash.into_iter().chain(self.ids()).filter_map(Value::as_str);
        ids.find(|id| ID.is_match(id)).map(end_of_hash)
    }

    pub fn is_persisted(&self) -> bool {
        !self.0.contains_key("query") && self.document().is_some()
    }

    /// A server that gets both an id and a text may go by the id, so such a call does not count.
    pub fn has_only_queries(&self) -> bool {
        let all = self
            .0
            .get("query")
            .and_then(definitions)
            .unwrap_or_default();
        self.ids().next().is_none()
            && all.iter().any(|own| own.keyword == "query")
            && all
                .iter()
                .all(|own| matches!(&*own.keyword, "query" | "fragment"))
    }
}

/// `hash` is ASCII.
pub fn end_of_hash(hash: &str) -> &str {
    &hash[hash.len().saturating_sub(HASH_LENGTH)..]
}
