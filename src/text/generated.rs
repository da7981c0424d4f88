//! Tells names that a person chose from those that a program made up.

use super::pattern;
use crate::cache::memoized;

/// Numbers that are part of a name, as in `sha256` and `error-404`.
const FAMILIAR_NUMBERS: [&str; 12] = [
    "100", "128", "256", "360", "365", "384", "401", "403", "404", "500", "509", "512",
];

/// For each letter from a to z, the letters that seldom follow it within a word.
const ODD_FOLLOWERS: [&str; 26] = [
    "",
    "fhkqvwxz",
    "bfgjpvwxz",
    "kqxz",
    "",
    "bghjkmpqvwxz",
    "cfjkqvwxz",
    "bcfghjkqvxz",
    "",
    "bcdfghjklmnqrtvwxyz",
    "cjqvxz",
    "hjqxz",
    "cghjkqrvwxz",
    "qx",
    "",
    "bjkqvwxz",
    "abcdefghijkmnopqrstvwxyz",
    "jqxz",
    "jxz",
    "gjkqvz",
    "q",
    "bcdfhjklmnpqrstvwxyz",
    "bcfgjkmpqtvxz",
    "bdfgjknqrvwz",
    "fhjkqvxy",
    "bcdfghjkmnpqrstvwx",
];

/// Whether an id, name or test id is likely to differ on the next load or build.
pub fn looks_generated(token: &str) -> bool {
    memoized!(bool, token, || {
        let words = || {
            token
                .split(|character: char| !character.is_alphanumeric())
                .filter(|word| !word.is_empty())
        };
        let ends_in_counter = words().next_back().is_some_and(is_arbitrary_number);
        let is_base64 = token.ends_with('=');
        is_base64 || ends_in_counter || has_framed_counter(token) || words().any(is_random)
    })
}

/// Whether running text holds a hash or a random id. Numbers, as in `INV20417`, are ordinary there.
pub fn mentions_random_id(text: &str) -> bool {
    let mut words = text.split(|character: char| !character.is_ascii_alphanumeric());
    words.any(|word| word.len() >= 8 && switches(word) >= 2 && is_random(word))
}

fn is_arbitrary_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit()) && !FAMILIAR_NUMBERS.contains(&word)
}

/// A count between marks that no author would type: `:r8:`, `«r1»`, `_r_8_`.
fn has_framed_counter(token: &str) -> bool {
    let frames = [
        (":r", ':'),
        (":R", ':'),
        ("«", '»'),
        ("_r_", '_'),
        ("_R_", '_'),
    ];
    frames.into_iter().any(|(open, close)| {
        token.match_indices(open).any(|(start, _)| {
            // Within a word, as in `form:rows:name`, the marks only separate.
            let stands_alone = open == "«" || !token[..start].ends_with(char::is_alphanumeric);
            let inside = token[start + open.len()..].split_once(close);
            stands_alone
                && inside.is_some_and(|(count, _)| count.chars().all(char::is_alphanumeric))
        })
    })
}

fn is_random(word: &str) -> bool {
    if !word.is_ascii() {
        return false;
    }
    let mut numbers = word.split(|character: char| !character.is_ascii_digit());
    if numbers.any(|number| number.len() >= 3 && is_arbitrary_number(number)) {
        return true;
    }
    let bytes = word.as_bytes();
    let pairs = |test: fn(u8, u8) -> bool| {
        bytes
            .windows(2)
            .filter(|pair| test(pair[0], pair[1]))
            .count()
    };
    let is_hash =
        bytes.len() >= 6 && switches(word) >= 2 && bytes.iter().all(u8::is_ascii_hexdigit);
    // A digit before a capital, as in `step2Title`, is how people write.
    let oddities = pairs(|left, right| left.is_ascii_digit() && right.is_ascii_lowercase()) * 2
        + pairs(|left, right| left.is_ascii_alphabetic() && right.is_ascii_digit())
        + pairs(is_odd_pair) * 2
        + bytes
            .windows(3)
            .filter(|three| is_stray_capital(three))
            .count()
            * 2;
    let vowels = bytes
        .iter()
        .filter(|byte| b"aeiou".contains(&byte.to_ascii_lowercase()))
        .count();
    // Words, even run together, have about one vowel in three letters.
    let (floor, weight) = if bytes.len() >= 8 && vowels * 4 <= bytes.len() {
        (3, 4)
    } else {
        (4, 2)
    };
    is_hash
        || bytes.len() >= 5
            && oddities >= floor
            && (oddities * weight >= bytes.len() || oddities >= 8)
}

/// How often digits give way to letters, or letters to digits.
fn switches(word: &str) -> usize {
    let pairs = word.as_bytes().windows(2);
    pairs
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count()
}

fn is_odd_pair(left: u8, right: u8) -> bool {
    let starts_word = left.is_ascii_lowercase() && right.is_ascii_uppercase();
    let followers = ODD_FOLLOWERS.get(usize::from(left.to_ascii_lowercase().wrapping_sub(b'a')));
    !starts_word
        && followers.is_some_and(|odd| odd.as_bytes().contains(&right.to_ascii_lowercase()))
}

/// A capital that starts no word, or a word of one letter between capitals.
fn is_stray_capital(three: &[u8]) -> bool {
    match (three[0], three[1], three[2]) {
        (b'a'..=b'z' | b'0'..=b'9', b'A'..=b'Z', next) => !next.is_ascii_lowercase(),
        (b'A'..=b'Z', b'a'..=b'z', next) => !next.is_ascii_lowercase(),
        _ => false,
    }
}

/// Whether a part of a URL's path stands for one record.
pub fn is_id(segment: &str) -> bool {
    memoized!(bool, segment, || {
        pattern!(
            ID,
            r"(?x)^(\d[\d._-]*                           # 42, 2026-12-01
        | (?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})
        | (?i:[0-9a-f]{16,})
        | [A-Z]{1,5}-?\d{3,}(-\d+)*                  # ORD-1042
        | [a-z]{1,8}[-_]\d{5,}                       # order_123456, but not report-2026
        | \d{2,}-[\w-]+-[\w-]+                       # 42-some-title
        | ([a-z]{1,8}[-_])?\*\*\*(\w+\*\*\*)?        # a masked secret
        | [^@]+@[^@]+\.\w+)$"
        );
        pattern!(TOKEN, r"^([a-z]{1,8}[-_])?([A-Za-z0-9_-]{7,})$");
        // A word with a number, like `oauth2` or `step10`, changes between letters and digits once or twice.
        let is_random = |token: &str| {
            let bytes = token.as_bytes();
            let changes = |kind: fn(&u8) -> bool| {
                bytes
                    .windows(2)
                    .filter(|pair| kind(&pair[0]) != kind(&pair[1]))
                    .count()
            };
            let is_hex = token.len() >= 8
                && bytes.iter().all(u8::is_ascii_hexdigit)
                && bytes.iter().any(u8::is_ascii_digit);
            let is_one_word =
                !token.contains(['-', '_']) || bytes.iter().any(u8::is_ascii_uppercase);
            is_hex
                || (is_one_word
                    && (changes(u8::is_ascii_digit) >= 3
                        || (token.len() >= 16
                            && changes(u8::is_ascii_uppercase) * 5 >= token.len() * 2)))
        };
        pattern!(TITLED, r"^[A-Z][a-z]{3,}[-_]");
        ID.is_match(segment)
            || !TITLED.is_match(segment)
                && TOKEN
                    .captures(segment)
                    .is_some_and(|found| is_random(&found[2]))
    })
}

pattern!(
    VOLATILE,
    r"(?x)\d{4}\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d\d?日?(T[\d:.]+Z?)? | \d\d?[/.]\d\d?[/.]\d{2,4} | \d\d?月\d\d?日
    | (\d\d?\s)?\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?\s\d+(,?\s\d{4})?
    | \d\d?:\d\d(:\d\d)?(\s?(?i:[ap]\.?m\.?))? | \d\d?時\d\d?分
    | \d+\s?(second|minute|hour|day|week|month|year)s?\sago | \d+(秒|分|時間|日)前
    | (?i:\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b) | (?-u:\b[A-Za-z0-9]*[0-9][A-Za-z]+[0-9]+[A-Za-z0-9]{4,}\b)
    | (?<amount>[$€£¥￥]\s?[\d,.]*\d | [\d,.]*\d\s?[円€%]) | \#\d+ | \d{4,} | \*\*\*(?-u:\w+\*\*\*)?"
);

/// The parts of a text between its dates, times and ids. An amount of money is not volatile.
pub fn steady_parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for volatile in VOLATILE
        .captures_iter(text)
        .filter(|found| found.name("amount").is_none())
        .filter_map(|found| found.get(0))
    {
        parts.push(&text[start..volatile.start()]);
        start = volatile.end();
    }
    parts.push(&text[start..]);
    parts
}

/// The parts of a text between its dates and times.
pub fn undated_parts(text: &str) -> Vec<&str> {
    pattern!(
        DATE,
        r"(?x)\d{4}\s?[-/.年]\s?\d\d?\s?[-/.月]\s?\d\d?日?(T[\d:.]+Z?)? | \d\d?/\d\d?/\d{2,4} | \d\d?月\d\d?日 | \d{4}年\s?\d\d?月
        | (?-u:((Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},?\ )?(\d\d?\ )?\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?\ \d+(st|nd|rd|th)?(,?\ \d{4})?)
        | \d\d?:\d\d(:\d\d)?(\s?(?i:[ap]\.?m\.?))? | \d\d?時\d\d?分
        | \d+\s?(second|minute|hour|day|week|month|year)s?(\sago)? | \d+(秒|分|時間|日)前"
    );
    if text.contains(|letter: char| letter.is_ascii_digit()) {
        DATE.split(text).collect()
    } else {
        vec![text]
    }
}

/// The word that makes a name unique, such as `3f9a1c` in `notes-3f9a1c`, or a timestamp.
pub fn unique_suffix(name: &str) -> Option<&str> {
    pattern!(WORD, r"[0-9A-Za-z]{5,}");
    pattern!(NUMBERED, r"^[A-Za-z]+([0-9]{6,})$");
    if !name.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    WORD.find_iter(name).find_map(|found| {
        let (word, before) = (found.as_str(), &name[..found.start()]);
        let follows_a_name = before
            .trim_end_matches(['-', '_', '+', '.', ' ', '#'])
            .ends_with(char::is_alphabetic);
        let is_hex = word.len() >= 6 && word.bytes().all(|letter| letter.is_ascii_hexdigit());
        match NUMBERED.captures(word).and_then(|parts| parts.get(1)) {
            Some(number) if !is_hex => Some(number.as_str()),
            _ => (follows_a_name
                && word.contains(|letter: char| letter.is_ascii_digit())
                && (is_hex || is_random(word)))
            .then_some(word),
        }
    })
}

/// The word by which a test may have made a value unique. In what a test typed, it need not follow a name:
/// it can be a timestamp anywhere, or the end of an address.
pub fn made_up_word(typed: &str) -> Option<&str> {
    // Seconds or milliseconds since 1970, for the years 2017 to 2065.
    pattern!(
        TIMESTAMP,
        r"(?:^|[^0-9])((?:1[5-9]|2[0-9])[0-9]{8}(?:[0-9]{3})?)(?:$|[^0-9])"
    );
    pattern!(LAST_WORD, r"[/=:]([0-9A-Za-z]{6,})/?$");
    let word = |pattern: &regex::Regex| Some(pattern.captures(typed)?.get(1)?.as_str());
    unique_suffix(typed)
        .or_else(|| word(&TIMESTAMP))
        .or_else(|| word(&LAST_WORD).filter(|word| switches(word) >= 2 && is_random(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn a_name_is_made_unique_by_a_random_word_or_a_timestamp() {
        for (name, expected) in [
            ("notes-3f9a1c", Some("3f9a1c")),
            ("Slow gallery a5455f", Some("a5455f")),
            ("user1798517699@example.com", Some("1798517699")),
            ("会議 1798517699", Some("1798517699")),
            ("1798517699", None),
            ("Room 101", None),
            ("sha256 digest", None),
            ("A decade", None),
        ] {
            assert_eq!(unique_suffix(name), expected, "{name}");
        }
    }

    #[test]
    fn a_typed_value_is_made_unique_by_a_timestamp_anywhere_or_a_random_end() {
        for (typed, expected) in [
            ("http://127.0.0.1/p/1798517699123", Some("1798517699123")),
            ("1798517699@example.com", Some("1798517699")),
            ("https://example.com/?id=k3j9x0qz", Some("k3j9x0qz")),
            ("https://example.com/oauth2", None),
            ("09012345678", None),
            ("4242424242424242", None),
        ] {
            assert_eq!(made_up_word(typed), expected, "{typed}");
        }
    }

    #[test]
    fn dates_and_times_are_cut_out_of_a_text() {
        for (text, expected) in [
            ("Report for 2027-05-01", "Report for "),
            ("Due Sat, May 1st, 2027 at 9:30 pm", "Due  at "),
            ("2027年5月1日の予約", "の予約"),
            ("Edited 3 days ago", "Edited "),
            ("Order 11", "Order 11"),
        ] {
            assert_eq!(undated_parts(text).concat(), expected);
        }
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
