//! What the name of a variable, a field, a parameter or a header says about its value.

use crate::cache::memoized;
use crate::text::{pattern, words};

/// Whether the name of a query parameter, a cookie, a header or an attribute suggests a secret.
/// Such a name may also belong to a plain word, as in `session=expired`.
pub fn is_secret_name(name: &str) -> bool {
    pattern!(
        NAME,
        r"(token|secret|password|passwd|passphrase|apikey|session|sessionid|sessid|credentials?|signature)\b|\b(pass|pwd|pw|pin|otp|jwt|sid|sig|auth|authorization|csrf|xsrf|cvv|cvc|card ?number|(api|access|private|secret) key)\b"
    );
    memoized!(bool, name, || NAME.is_match(&words(name)))
}

/// Whether a name says that its value is a secret, as `DB_PASSWORD` does and `PASSWORD_RESET_URL` does not.
pub fn calls_it_a_secret(name: &str) -> bool {
    pattern!(
        SECRET,
        r"(?x)(token|secret|password|passwd|passphrase|passcode|apikey|credential)s?[0-9]*\b
        | \b(pass|pwd|pw|jwt|t?otp|authorization
            | (api|access|private|secret|licen[cs]e|signing|encryption|master|app|auth)\ keys?
            | (recovery|backup|access)\ codes?)\b
        | パスワード|トークン|シークレット|秘密鍵|(api|アクセス)\ ?キー"
    );
    memoized!(bool, name, || {
        let name = words(name);
        SECRET.is_match(&name) && !is_about_something(&name)
    })
}

/// Whether the last of these words makes the value a fact about a secret, such as its name or its place.
pub(super) fn is_about_something(words: &str) -> bool {
    pattern!(
        FACT,
        r"(?x)\b(url|uri|link|path|file|dir|endpoint|host|port|sock|page|header|prefix|field
        | (user)?names?|user|e?mail|ids?|type|kind|mode|method|provider|policy|format|scopes?|status
        | length|min|max|count|ttl|timeout|expiry|expires|expiration|at|in|enabled|required
        | label|hint|title|description|placeholder|message|error)$
        | (名|名前|説明|期限)$"
    );
    FACT.is_match(words)
}

/// Whether a name says that its value identifies something, however random that value looks.
pub fn calls_it_an_id(name: &str) -> bool {
    pattern!(
        ID,
        r"\b(u?u?ids?|sha\d*|commits?|rev(ision)?s?|ref|version|digest|checksum|integrity)\b|コミット"
    );
    ID.is_match(&words(name))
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
