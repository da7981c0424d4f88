//! Addresses that switch the language, such as `/lang/de` and `/set?locale=ja`.

use crate::text::pattern;
use crate::words::LANGUAGE_SETTING;

fn is_a_language_tag(text: &str) -> bool {
    pattern!(TAG, r"^[a-z]{2}([-_][A-Za-z0-9]{2,8}){0,2}$");
    TAG.is_match(text)
}

/// A path with `:language` for a tag that follows a word for language.
pub fn fold(path: &str) -> String {
    match path.rsplit_once('/') {
        Some((start, tag)) if is_a_language_tag(tag) && names_the_setting(start) => {
            format!("{start}/:language")
        }
        _ => path.to_owned(),
    }
}

fn names_the_setting(path: &str) -> bool {
    LANGUAGE_SETTING.is_in(path.rsplit('/').next().unwrap_or_default())
}

pub fn is_switched_by(address: &str) -> bool {
    let path = super::pattern::tidy(address);
    let mut parameters = super::parameters(address);
    fold(&path) != path
        || parameters
            .any(|(name, value)| is_a_language_tag(&value) && LANGUAGE_SETTING.is_in(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_switches_the_language_only_after_a_word_for_it() {
        assert_eq!(fold("/lang/pt_BR"), "/lang/:language");
        assert!(is_switched_by("/lang/es_419"));
        assert!(is_switched_by("/set?locale=ja&next=/"));
        for address in ["/languages/new", "/users/jo", "/search?q=de"] {
            assert!(!is_switched_by(address), "{address}");
        }
    }
}
