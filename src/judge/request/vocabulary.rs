//! The names by which a request says what it is. A trace is read by them, and scripts get them as data.

use std::sync::LazyLock;

use serde::Serialize;

use crate::words::{FRAME_FIELD, OPERATION_FIELD};

/// templates/hook/identity.cjs describes the same type. Its patterns are valid in both Rust and JavaScript.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Vocabulary {
    /// The methods that HTTP defines as safe.
    pub safe_methods: &'static [&'static str],
    /// The headers that name another method for the server to act on.
    pub method_headers: &'static [&'static str],
    /// The headers by which Next.js, SOAP and AWS name an operation.
    pub operation_headers: &'static [&'static str],
    /// The fields of a GraphQL request.
    pub graphql_fields: &'static [&'static str],
    /// The fields by which one names a document that the server keeps.
    pub document_fields: &'static [&'static str],
    /// OAuth's grants for a login that exists.
    pub token_grants: &'static [&'static str],
    /// Matches the name of a field that names an operation, whatever its case.
    pub operation_field: String,
    /// The same for a field of a socket's frame.
    pub frame_field: String,
    /// Matches Socket.IO's handshake and heartbeat, which are no messages of the app's.
    pub socket_upkeep: &'static str,
}

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary {
    safe_methods: &["GET", "HEAD", "OPTIONS", "QUERY", "SEARCH"],
    method_headers: &[
        "x-http-method-override",
        "x-http-method",
        "x-method-override",
    ],
    operation_headers: &["next-action", "soapaction", "x-amz-target"],
    graphql_fields: &["query", "variables", "operationName", "extensions"],
    document_fields: &["documentId", "doc_id", "id"],
    token_grants: &["authorization_code", "refresh_token"],
    operation_field: format!("^_*{}$", OPERATION_FIELD.any()),
    frame_field: format!("^({}|{})$", OPERATION_FIELD.any(), FRAME_FIELD.any()),
    socket_upkeep: r"^([0-9](probe)?|40[^\p{Cc}]*)$",
});

pub fn is_safe(method: &str) -> bool {
    VOCABULARY.safe_methods.contains(&method)
}
