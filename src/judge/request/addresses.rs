//! Tells an address that is a command, as `/users/3/ban` is, from one that is a place.
//!
//! HTTP says that a GET only reads, and some apps change data on one all the same. These words only ever stop a
//! request. None of them lets one go.

use std::sync::LazyLock;

use crate::text::pattern;
use crate::words::{
    COMMAND_PARTICLE, COMMAND_VERB, FORGERY_TOKEN, OPERATION_FIELD, PASSWORD, VERB_IN_NAMES,
    VERB_WITH_OBJECT,
};

/// Matches a path and query, whatever their case. It is valid in both Rust and JavaScript.
pub static COMMAND: LazyLock<String> = LazyLock::new(|| {
    let (verb, field) = (COMMAND_VERB.any(), OPERATION_FIELD.any());
    let weak_verb = format!("({}|{})", VERB_WITH_OBJECT.any(), VERB_IN_NAMES.any());
    let end = r"(\.[a-z]{2,4})?/?($|[?&#])";
    [
        format!(r"(/|[?&]{field}=){verb}([-_]?all)?([-_][a-z]+)?{end}"),
        format!(r"([0-9]/|[?&]{field}=)(un)?{weak_verb}{end}"),
        format!(r"[/?&]{weak_verb}[-_]{}\b", COMMAND_PARTICLE.any()),
        format!(r"[?&]{}=", FORGERY_TOKEN.any()),
    ]
    .join("|")
});

/// Whether asking for a path and query may change something.
pub fn is_a_command(address: &str) -> bool {
    pattern!(ANY_CASE, &format!("(?i-u){}", *COMMAND));
    // A password cannot be set without being typed, so `/password/reset` only leads to a form.
    ANY_CASE.is_match(address) && !PASSWORD.is_in(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_a_command_if_it_ends_in_such_a_verb_or_is_protected_as_a_write() {
        for address in [
            "/tools/reset",
            "/cache/clear_all.php",
            "/admin/rebuild-index/",
            "/issues/3/close",
            "/index.php?action=lock&id=3",
            "/inbox/mark-all-read",
            "/?add-to-cart=12",
            "/post.php?id=3&_wpnonce=4f2a",
        ] {
            assert!(is_a_command(address), "{address}");
        }
        for address in [
            "/archive",
            "/orders/3",
            "/join",
            "/sync/settings",
            "/blog/restore-your-old-photos",
            "/search?q=reset",
            "/password/reset",
        ] {
            assert!(!is_a_command(address), "{address}");
        }
    }
}
