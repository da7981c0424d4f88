//! Judges one whole name: a segment of an address, or the value of an attribute.

use super::spelling::{
    UUID, changes, is_arbitrary_number, is_hex, is_random, switches, unique_suffix,
};
use crate::cache::memoized;
use crate::judge::table::{Rule, decide, rule};
use crate::text::{MARK, pattern};

/// Stands in routes and drafts for a word that must be new on each run.
pub const UNIQUE: &str = "unique0";

/// Why a name will not be the same for another record, or on another run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Source {
    /// A program gave it out.
    Program,
    /// A test made it up, or a part of it.
    Test,
}

type Ask = fn(&str) -> Option<Source>;

/// For a segment of a path, or the value of a parameter.
const SEGMENT_RULES: &[Rule<Ask>] = &[
    rule!(Markup, is_a_masked_secret),
    rule!(Markup, is_a_uuid),
    rule!(Markup, is_an_email_address),
    rule!(Words, is_a_number_or_a_date),
    rule!(Words, is_a_code_with_a_number),
    rule!(Words, is_a_number_before_a_title),
    rule!(Words, is_a_random_token),
    rule!(Words, has_a_made_up_part),
    rule!(Words, is_a_short_hash),
];

/// For an id, a class, a name or a test id in the markup. People number these too, but such numbers shift as the page changes.
const ATTRIBUTE_RULES: &[Rule<Ask>] = &[
    rule!(Markup, ends_like_base64),
    rule!(Markup, has_a_framed_counter),
    rule!(Words, ends_in_a_counter),
    rule!(Words, has_a_random_word),
];

fn judge(rules: &[Rule<Ask>], name: &str) -> Option<Source> {
    decide(rules, |ask| ask(name)).map(|ruling| ruling.answer)
}

/// Whether a part of an address stands for one record.
pub fn is_id(segment: &str) -> bool {
    memoized!(bool, segment, || {
        judge(SEGMENT_RULES, segment) == Some(Source::Program)
    })
}

/// Whether a part of an address is an id, or a name that only this run has.
pub fn is_one_off(segment: &str) -> bool {
    memoized!(bool, segment, || judge(SEGMENT_RULES, segment).is_some())
}

/// Whether a path has a name that one run of a test made unique, as `/org/team-4e2ad4` has.
pub fn has_a_made_up_name(path: &str) -> bool {
    let mut segments = path.split(['/', '?']);
    segments.any(|own| super::unique_suffix(own).is_some() && is_one_off(own) && !is_id(own))
}

/// Whether the value of an attribute is likely to differ on the next load or build.
pub fn looks_generated(value: &str) -> bool {
    memoized!(bool, value, || judge(ATTRIBUTE_RULES, value).is_some())
}

/// A token without the letters that say what it is for, as `cus_` does in `cus_N4f8Gh2kLm`.
fn without_prefix(segment: &str) -> Option<&str> {
    let (prefix, rest) = segment.split_once(['-', '_'])?;
    let is_in_small_letters = prefix.bytes().all(|letter| letter.is_ascii_lowercase());
    ((1..=8).contains(&prefix.len()) && is_in_small_letters).then_some(rest)
}

/// What was masked was a token, and so must count as one.
fn is_a_masked_secret(segment: &str) -> Option<Source> {
    let token = without_prefix(segment).unwrap_or(segment);
    (MARK.find(token)?.len() == token.len()).then_some(Source::Program)
}

fn is_a_uuid(segment: &str) -> Option<Source> {
    (UUID.find(segment)?.len() == segment.len()).then_some(Source::Program)
}

fn is_an_email_address(segment: &str) -> Option<Source> {
    pattern!(ADDRESS, r"^[^@]+@[^@]+\.[[:word:]]+$");
    ADDRESS.is_match(segment).then_some(Source::Program)
}

/// `42` or `2026-12-01`.
fn is_a_number_or_a_date(segment: &str) -> Option<Source> {
    pattern!(NUMBER, r"^\d[\d._-]*$");
    NUMBER.is_match(segment).then_some(Source::Program)
}

/// `ORD-1042` or `order_123456`, but not `report-2026`.
fn is_a_code_with_a_number(segment: &str) -> Option<Source> {
    pattern!(
        CODE,
        r"(?-u)^([A-Z]{1,5}-?\d{3,}(-\d+)*|[a-z]{1,8}[-_]\d{5,})$"
    );
    CODE.is_match(segment).then_some(Source::Program)
}

/// `42-some-title`.
fn is_a_number_before_a_title(segment: &str) -> Option<Source> {
    pattern!(TITLED, r"^\d{2,}-[\w-]+-[\w-]+$");
    TITLED.is_match(segment).then_some(Source::Program)
}

/// `507f1f77bcf86cd7` or `cus_N4f8Gh2kLm`. A token that begins with a title, as `Roadmap-9f86d081` does, is a name.
fn is_a_random_token(segment: &str) -> Option<Source> {
    pattern!(TOKEN, r"^[A-Za-z0-9_-]{7,}$");
    pattern!(TITLE, r"^[A-Z][a-z]{3,}[-_]");
    if !TOKEN.is_match(segment) || TITLE.is_match(segment) {
        return None;
    }
    let token = without_prefix(segment).filter(|rest| rest.len() >= 7);
    let token = token.unwrap_or(segment);
    let is_a_hash = token.len() >= 8
        && token.bytes().all(|letter| letter.is_ascii_hexdigit())
        && token.contains(char::is_numeric);
    let is_one_word = !token.contains(['-', '_']) || token.contains(char::is_uppercase);
    // A word with a number, like `oauth2` or `step10`, changes between letters and digits once or twice.
    let mixes_digits_in = switches(token) >= 3;
    let mixes_capitals_in =
        token.len() >= 16 && changes(token, u8::is_ascii_uppercase) * 5 >= token.len() * 2;
    (is_a_hash || is_one_word && (mixes_digits_in || mixes_capitals_in)).then_some(Source::Program)
}

/// `notes-3f9a1c`, or a name with a placeholder or a secret in it.
fn has_a_made_up_part(segment: &str) -> Option<Source> {
    let is_made_up =
        unique_suffix(segment).is_some() || segment.contains(UNIQUE) || MARK.is_match(segment);
    is_made_up.then_some(Source::Test)
}

/// `a1b2c3` is too short to be sure that it names no page, but no test should expect it.
fn is_a_short_hash(segment: &str) -> Option<Source> {
    (is_hex(segment) && switches(segment) >= 2).then_some(Source::Test)
}

fn ends_like_base64(value: &str) -> Option<Source> {
    value.ends_with('=').then_some(Source::Program)
}

/// A count between marks that no author would type, as React's are: `:r8:`, `«r1»`, `_r_8_`.
/// Within a word, as in `form:rows:name`, the marks only separate.
fn has_a_framed_counter(value: &str) -> Option<Source> {
    pattern!(
        FRAMED,
        r"(^|[^[:alnum:]])(:[rR][[:alnum:]]*:|_[rR]_[[:alnum:]]*_)|«[[:alnum:]]*»"
    );
    FRAMED.is_match(value).then_some(Source::Program)
}

/// `mui-12`, but not `error-404`.
fn ends_in_a_counter(value: &str) -> Option<Source> {
    is_arbitrary_number(words_of(value).next_back()?).then_some(Source::Program)
}

/// `css-1x2y3z` or `ember482`.
fn has_a_random_word(value: &str) -> Option<Source> {
    words_of(value).any(is_random).then_some(Source::Program)
}

fn words_of(value: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words = value.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::Source::{Program, Test};
    use super::*;
    use crate::judge::testing::check_table;

    fn check(rules: &[Rule<Ask>], cases: &[(&'static str, Option<(Source, &'static str)>)]) {
        let cases = Vec::from_iter(cases.iter().map(|&(name, answer)| (name, name, answer)));
        check_table(rules, &cases, |ask, name| ask(name));
    }

    #[test]
    fn each_segment_is_judged_by_its_rule() {
        check(
            SEGMENT_RULES,
            &[
                ("inv_***", Some((Program, "is_a_masked_secret"))),
                (
                    "a50e8400-e29b-41d4-a716-446655440000",
                    Some((Program, "is_a_uuid")),
                ),
                ("aiko@example.com", Some((Program, "is_an_email_address"))),
                ("7", Some((Program, "is_a_number_or_a_date"))),
                ("ORD-1042", Some((Program, "is_a_code_with_a_number"))),
                (
                    "42-some-title",
                    Some((Program, "is_a_number_before_a_title")),
                ),
                ("cus_N4f8Gh2kLm", Some((Program, "is_a_random_token"))),
                ("notes-3f9a1c", Some((Test, "has_a_made_up_part"))),
                (
                    "Roadmap-9f86d081884c7d65",
                    Some((Test, "has_a_made_up_part")),
                ),
                ("a1b2c3", Some((Test, "is_a_short_hash"))),
                ("facade", None),
                ("report-2026", None),
                ("oauth2", None),
            ],
        );
    }

    #[test]
    fn each_attribute_is_judged_by_its_rule() {
        check(
            ATTRIBUTE_RULES,
            &[
                ("qO8k/d0=", Some((Program, "ends_like_base64"))),
                ("radix-:r8:", Some((Program, "has_a_framed_counter"))),
                ("mui-12", Some((Program, "ends_in_a_counter"))),
                ("css-1x2y3z", Some((Program, "has_a_random_word"))),
                ("form:rows:name", None),
            ],
        );
    }

    #[test]
    fn counters_hashes_and_random_strings_look_generated() {
        let tokens = "radix-:r8: :R2m:-label _r_8_ base-ui-_r_a_ «r1» id-k3j9x0qzpl mui-12 ember482 42 css-1x2y3z
            550e8400-e29b-41d4-a716-446655440000 field_a3f9c2 V1StGXR8_Z5jdHi6B input-qzplkxmvbw qO8k/d0=";
        let missed: Vec<_> = tokens
            .split_whitespace()
            .filter(|token| !looks_generated(token))
            .collect();
        assert_eq!(missed, [""; 0]);
    }

    #[test]
    fn chosen_names_do_not() {
        let tokens = "address2 id_form-0-title oauth2-login sha256 error-404 i18n-menu base64url step2Title firstName
            form:rows:name user_r_name btnSubmit txtPwd checkbox searchbar changelist-form kensaku_jouken 検索 e2e-login
            2fa-code userID signInWithSSO addToCart h1 csrfmiddlewaretoken ipv4address facade qty zipcode";
        let mistaken: Vec<_> = tokens
            .split_whitespace()
            .filter(|token| looks_generated(token))
            .collect();
        assert_eq!(mistaken, [""; 0]);
    }
}
