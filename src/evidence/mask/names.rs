//! What the name of a variable, a field, a parameter or a header says about its value.

use crate::cache::memoized;
use crate::words::{
    CARD_SECRET, FACT_ABOUT_A_SECRET, HASH, IDENTIFIER, PASSWORD, POSSIBLE_SECRET, SECRET,
};

/// Whether the name of a query parameter, a cookie, a header or an attribute suggests a secret.
/// Such a name may also belong to a plain word, as in `session=expired`.
pub fn is_secret_name(name: &str) -> bool {
    memoized!(bool, name, || {
        names_a_secret(name) || POSSIBLE_SECRET.is_in(name) || CARD_SECRET.is_in(name)
    })
}

/// Whether a name says that its value is a secret, as `DB_PASSWORD` does and `PASSWORD_RESET_URL` does not.
pub fn calls_it_a_secret(name: &str) -> bool {
    memoized!(bool, name, || names_a_secret(name)
        && !FACT_ABOUT_A_SECRET.is_in(name))
}

fn names_a_secret(name: &str) -> bool {
    PASSWORD.is_in(name) || SECRET.is_in(name)
}

/// Whether a name says that its value identifies something, however random that value looks.
pub fn calls_it_an_id(name: &str) -> bool {
    IDENTIFIER.is_in(name) || HASH.is_in(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_judged_by_what_it_ends_in() {
        for (name, expected) in [
            ("DB_PASSWORD", true),
            ("OTHELLO_PASSWORD_ADMIN", true),
            ("SECRET_KEY_BASE", true),
            ("accessToken", true),
            ("recovery_codes", true),
            ("password_hash", true),
            ("Private key", true),
            ("秘密鍵", true),
            ("PASSWORD_RESET_URL", false),
            ("token_type", false),
            ("Token name", false),
            ("トークン名", false),
            ("AWS_ACCESS_KEY_ID", false),
            ("XDG_SESSION_TYPE", false),
            ("Email signature", false),
            ("Passenger", false),
        ] {
            assert_eq!(calls_it_a_secret(name), expected, "{name}");
        }
    }
}
