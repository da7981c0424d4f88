//! Masks the secrets in one text.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::fingerprints::{Fingerprint, FingerprintSet};
use super::known::is_long_enough;
use super::marks::{self, MASK};
use super::own_texts::{is_ordinary, is_the_address};
use super::randomness::{is_hex, is_random, is_word};
use super::secrets::{Reach, Secrets};
use super::shapes::{self, continues_a_word};
use super::spellings::{self, json_escaped};
use super::text_set::TextSet;
use crate::text::pattern;

/// A secret of this length does not turn up inside another word by chance.
const MIN_LENGTH_INSIDE_A_WORD: usize = 12;

// Java and ASP.NET put the session in the path for a browser without cookies. The address works without it.
pattern!(
    SESSION_IN_PATH,
    r"(?i-u:;jsessionid=)[A-Za-z0-9_.:!*+%-]+|/\((?:[SAF]\([A-Za-z0-9_-]{16,}\))+\)"
);

/// What kind of text is being masked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// An error or a message, which may quote a step.
    Prose,
    /// A name, an address, a locator or a value, from which the analysis draws conclusions.
    Page,
    /// A test's title or the name of its trace, which must still tell it from the others.
    Title,
    /// The name of a build or a file, or a page that anyone can open. A random string in it is a hash or an id.
    Public,
    /// Styles and drawings, in which random strings are no secrets.
    Drawing,
}

/// What to do about a text that has been found.
enum Spelling {
    /// It is a secret, perhaps the value of a variable.
    Secret {
        variable: Option<Box<str>>,
        must_stand_alone: bool,
    },
    /// It is a secret with the words that show it to be one. Only this part of it is masked.
    Quoted(Range<usize>),
    /// It is a field's name and its secret, as a form puts them into a URL. The secret begins here.
    Parameter(usize),
}

/// A secret in a text, and the variable that holds it.
type Hit<'m> = (Range<usize>, Option<&'m str>);

pub struct Masker {
    in_text: TextSet<Spelling>,
    in_json: TextSet<()>,
    remembered: FingerprintSet,
    /// Traces have shown which secrets are addresses of the app. Without them, any origin and any whole path may be one.
    knows_the_app: bool,
    /// Every known secret, however short.
    exact: BTreeSet<String>,
    /// The value of each variable that a route can name.
    pub(super) variables: BTreeMap<String, String>,
}

fn spellings_of(secret: &str, variable: Option<&str>) -> Vec<(String, Spelling)> {
    let must_stand_alone = secret.len() < MIN_LENGTH_INSIDE_A_WORD || is_ordinary(secret);
    let spelling = |variable: Option<&str>| Spelling::Secret {
        variable: variable.map(Box::from),
        must_stand_alone,
    };
    let direct = spellings::direct(secret).into_iter();
    let indirect = spellings::indirect(secret).into_iter();
    direct
        .map(|text| (text, spelling(variable)))
        .chain(indirect.map(|text| (text, spelling(None))))
        .filter(|(text, _)| is_long_enough(text))
        .collect()
}

/// How Playwright's call log and its assertion errors quote a value.
fn quotations_of(secret: &str) -> [(String, Spelling); 6] {
    let quotes = [
        ("fill(\"", "\")"),
        ("type(\"", "\")"),
        ("value \"", "\""),
        ("value=\"", "\""),
        (": \"", "\"\n"),
        ("\"value\":\"", "\""),
    ];
    quotes.map(|(before, after)| {
        let inner = before.len()..before.len() + secret.len();
        (format!("{before}{secret}{after}"), Spelling::Quoted(inner))
    })
}

impl Masker {
    pub fn new(secrets: Secrets) -> Self {
        let (mut texts, mut exact, mut variables) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
        for (secret, known, reach) in secrets.each_known() {
            exact.insert(secret.to_owned());
            if reach == Reach::Everywhere {
                texts.extend(spellings_of(secret, known.variable.as_deref()));
                texts.extend(spellings_of(&spellings::in_base64(secret), None));
            } else {
                texts.extend(quotations_of(secret));
            }
            // A link into the app stays a link, but a route that opens it reads the variable.
            let is_a_link = secrets.own_texts.has_address(secret) && secret.contains("://");
            if let Some(name) = &known.variable
                && (reach == Reach::Everywhere || is_a_link)
            {
                variables.insert(name.clone(), secret.to_owned());
            }
        }
        for token in secrets.each_token() {
            texts.extend(spellings_of(token, None));
        }
        for (name, secret) in &secrets.fields {
            let pair = url::form_urlencoded::Serializer::new(String::new())
                .append_pair(name, secret)
                .finish();
            let value_start = pair.find('=').unwrap_or_default() + 2;
            texts.extend(
                ['?', '&'].map(|sign| (format!("{sign}{pair}"), Spelling::Parameter(value_start))),
            );
        }
        let knows_the_app = !secrets.own_texts.is_empty() && !secrets.has_unread_evidence;
        let mut remembered = FxHashSet::from_iter(secrets.remembered);
        if !remembered.is_empty() {
            // What this call has seen for itself, it can judge better.
            for text in exact.iter().chain(texts.iter().map(|(text, _)| text)) {
                remembered.remove(&Fingerprint::new(text));
            }
        }
        Self {
            in_json: texts
                .iter()
                .map(|(text, _)| (json_escaped(text), ()))
                .collect(),
            in_text: texts.into_iter().collect(),
            remembered: remembered.into_iter().collect(),
            knows_the_app,
            exact,
            variables,
        }
    }

    /// Masks a message, or any text of which nothing more is known.
    pub fn mask(&self, text: &str) -> String {
        self.mask_in(Place::Prose, text, &[]).into_owned()
    }

    /// Masks the name of a build or a file, or the address of a public page, and leaves its hashes and ids.
    pub fn mask_name(&self, text: &str) -> String {
        self.mask_in(Place::Public, text, &[]).into_owned()
    }

    /// Masks only the secrets that are known by their value, as styles and encoded images need.
    pub fn mask_known(&self, text: &str) -> String {
        self.mask_in(Place::Drawing, text, &[]).into_owned()
    }

    /// Masks a whole file of Othello's, in whatever format. It may hold the ids of tests, so the marks are those of titles.
    pub fn mask_file<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let known = self.known_secrets(Place::Title, text);
        if known.is_empty() {
            return text.into();
        }
        with_marks(text, known, Place::Title).into()
    }

    /// Where a text has secrets that are known by their value.
    pub fn find_known(&self, text: &str) -> Vec<Range<usize>> {
        let hits = self.known_secrets(Place::Drawing, text).into_iter();
        hits.map(|(range, _)| range).collect()
    }

    /// Whether a text is nothing but a short secret. A short word, such as `admin`, is more likely an account's name.
    pub fn is_short_secret(&self, text: &str) -> bool {
        text.len() >= 4 && !is_long_enough(text) && !is_word(text) && self.is_secret(text)
    }

    /// Whether a whole value is a known secret, however short.
    pub fn is_secret(&self, value: &str) -> bool {
        self.exact.contains(value)
    }

    /// `ids` are random strings that the evidence shows to be no secrets.
    pub(super) fn mask_in<'t>(&self, place: Place, text: &'t str, ids: &[String]) -> Cow<'t, str> {
        let mut text = SESSION_IN_PATH.replace_all(text, "");
        let known = self.known_secrets(place, &text);
        if !known.is_empty() {
            text = with_marks(&text, known, place).into();
        }
        let shaped = self.shaped_secrets(place, &text, ids);
        if !shaped.is_empty() {
            text = with_marks(&text, shaped, place).into();
        }
        text
    }

    /// Whether masking could change any text of a JSON document. It is quicker than going through them.
    pub(super) fn may_change(&self, json: &str) -> bool {
        self.in_json.find(json).is_some()
            || SESSION_IN_PATH.is_match(json)
            || !self.cut_secrets(json).is_empty()
            || !self.shaped_secrets(Place::Prose, json, &[]).is_empty()
            || !self.remembered.find(json).is_empty()
    }

    fn known_secrets(&self, place: Place, text: &str) -> Vec<Hit<'_>> {
        let mut hits = Vec::new();
        for (start, (found, spelling)) in self.in_text.find_all(text) {
            let end = start + found.len();
            match spelling {
                Spelling::Secret {
                    variable,
                    must_stand_alone,
                } if !must_stand_alone || stands_alone(text, start, end) => {
                    hits.push((start..end, variable.as_deref()));
                }
                // In a locator, `value="admin"` is an option's.
                Spelling::Quoted(inner) if place == Place::Prose => {
                    hits.push((start + inner.start..start + inner.end, None));
                }
                Spelling::Parameter(value) if !text[end..].starts_with(char::is_alphanumeric) => {
                    hits.push((start + value..end, None));
                }
                _ => {}
            }
        }
        let is_no_address = |range: &Range<usize>| {
            is_random(&text[range.clone()]) || !is_the_address(text, range.start, range.end)
        };
        if !self.knows_the_app {
            hits.retain(|(range, _)| is_no_address(range));
        }
        let remembered = self.remembered.find(text).into_iter().filter(is_no_address);
        hits.extend(
            remembered
                .chain(self.cut_secrets(text))
                .map(|range| (range, None)),
        );
        hits
    }

    /// The beginnings of secrets that were cut off with an ellipsis.
    fn cut_secrets(&self, text: &str) -> Vec<Range<usize>> {
        let cut_at = |(end, _)| Some(self.in_text.start_of_one_cut_at(text, end)?..end);
        let cuts = text.match_indices('…').filter_map(cut_at);
        // The menu item "Password…" is not the start of `Password123`.
        cuts.filter(|cut| {
            let start = &text[cut.clone()];
            is_long_enough(start) && !is_ordinary(start) && !start.chars().all(char::is_alphabetic)
        })
        .collect()
    }

    fn shaped_secrets(&self, place: Place, text: &str, ids: &[String]) -> Vec<Hit<'static>> {
        let mut ranges = Vec::from_iter(shapes::in_urls(text));
        if place != Place::Drawing {
            ranges.extend(shapes::keys(text));
            ranges.extend(shapes::labelled(text, |value| self.is_secret(value)));
        }
        if !matches!(place, Place::Drawing | Place::Public) {
            ranges.extend(shapes::long_tokens(text).into_iter().filter(|range| {
                let token = &text[range.clone()];
                // Playwright's HTML and blob reports name traces by their hashes.
                let is_a_name = place == Place::Title
                    && is_hex(token)
                    && !text[..range.start].ends_with(['/', '=']);
                !is_a_name && !ids.iter().any(|id| id == token)
            }));
        }
        ranges.retain(|range| !is_masked(&text[range.clone()]));
        ranges.into_iter().map(|range| (range, None)).collect()
    }
}

/// Whether a value is a mark, or is made of a variable and something that is known to be no secret.
fn is_masked(value: &str) -> bool {
    value.starts_with(MASK) || value.ends_with(MASK)
}

/// Whether a part of a text is more than a piece of a longer word or number, as `123456789` is in `01234567891`.
fn stands_alone(text: &str, start: usize, end: usize) -> bool {
    let bytes = text.as_bytes();
    let runs_on = |inner: u8, outer: u8| {
        inner.is_ascii_digit() && outer.is_ascii_digit()
            || inner.is_ascii_alphabetic() && outer.is_ascii_lowercase()
    };
    let runs_on_before =
        continues_a_word(&text[..start]) && runs_on(bytes[start], bytes[start - 1]);
    let runs_on_after = bytes
        .get(end)
        .is_some_and(|&next| runs_on(bytes[end - 1], next));
    !runs_on_before && !runs_on_after
}

/// Puts a mark in place of each hit. Of two that overlap, the second is taken into the first one's mark.
fn with_marks(text: &str, mut hits: Vec<Hit>, place: Place) -> String {
    hits.sort_by_key(|(range, variable)| (range.start, usize::MAX - range.end, variable.is_none()));
    let (mut masked, mut done) = (String::new(), 0);
    for (range, variable) in hits {
        if range.start >= done {
            let before = &text[done..range.start];
            let is_in_a_path = before.ends_with('/') && !before.ends_with("//");
            masked += before;
            masked += &match variable {
                Some(name) => marks::of_variable(name),
                None if place == Place::Title || place == Place::Page && is_in_a_path => {
                    marks::numbered(&text[range.clone()])
                }
                None => MASK.to_owned(),
            };
        }
        done = done.max(range.end);
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::super::known::Known;
    use super::*;

    fn typed(secrets: &[&str]) -> Secrets {
        let mut known = Secrets::default();
        for secret in secrets {
            known.add_typed(secret, Some("p"));
        }
        known
    }

    #[track_caller]
    fn check(secrets: Secrets, cases: &[(&str, &str)]) {
        let masker = Masker::new(secrets);
        for (text, expected) in cases {
            let masked = masker.mask(text);
            assert_eq!(masked, *expected);
            assert_eq!(masker.mask(&masked), masked, "masking it again");
            let json = serde_json::json!({ "error": text }).to_string();
            assert!(masked == *text || masker.may_change(&json), "{json}");
        }
    }

    #[test]
    fn a_long_secret_is_masked_in_every_spelling() {
        let spellings = [
            "p@ss word'1!",
            "p%40ss%20word'1!",
            "p%40ss+word%271%21",
            r"p@ss word\'1!",
            "p-ss-word-1",
            "cEBzcyB3b3JkJzEh",
            "4242424242424242",
        ];
        let secrets = typed(&["p@ss word'1!", "4242 4242 4242 4242"]);
        check(secrets, &spellings.map(|text| (text, "***")));
    }

    #[test]
    fn a_short_secret_is_masked_only_at_its_source() {
        check(
            typed(&["admin"]),
            &[
                ("/admin?p=admin&tab=admin", "/admin?p=***&tab=admin"),
                (
                    r#"the admin page: fill("admin")"#,
                    r#"the admin page: fill("***")"#,
                ),
                (
                    "The admin's password is admin.",
                    "The admin's password is ***.",
                ),
            ],
        );
    }

    #[test]
    fn a_secret_is_not_seen_in_a_longer_number_or_in_an_address() {
        check(
            typed(&[
                "123456789",
                "shop.example",
                "checkout-step-2",
                "Password123!",
            ]),
            &[
                ("01234567891 or 123456789", "01234567891 or ***"),
                ("q%3D123456789", "q%3D***"),
                ("https://shop.example/a", "https://shop.example/a"),
                (
                    "http://h/checkout-step-2?a=checkout-step-2",
                    "http://h/checkout-step-2?a=***",
                ),
                ("Change Password… Password12…", "Change Password… ***…"),
            ],
        );
    }

    #[test]
    fn a_secret_from_a_variable_is_marked_with_its_name() {
        let mut secrets = Secrets::default();
        for (name, value) in [
            ("HOOK", "plum orchard/7"),
            ("DB", "postgres://qa:fig-tree-88@db/a"),
        ] {
            let known = Known {
                variable: Some(name.into()),
                ..Known::default()
            };
            secrets.add_known(value, known);
        }
        check(
            secrets,
            &[
                (
                    "http://h/in?token=plum%20orchard%2F7",
                    "http://h/in?token=***HOOK***",
                ),
                (
                    "postgres://qa:fig-tree-88@db/a refused fig-tree-88",
                    "***DB*** refused ***",
                ),
            ],
        );
    }

    #[test]
    fn keys_and_tokens_are_masked_unseen() {
        let hex = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b";
        let pem = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIGq7\nq8Jd==";
        check(
            Secrets::default(),
            &[
                (
                    "http://u:p@h/?code=JP#access_token=a1",
                    "http://***@h/?code=JP#access_token=***",
                ),
                ("値はBearer abcdefghijklmnop12です", "値はBearer ***です"),
                ("got\neyJhbGciOiJub25lIn0.eyJhIjoxfQ.c2ln.", "got\n***."),
                (&format!("a {pem}\n-----END PRIVATE KEY----- b"), "a *** b"),
                (&format!("{pem}…"), "***…"),
                (&format!("use {}_4kQ9zX2mW7vB", "sk_live"), "use ***"),
                (
                    &format!("http://h:1/feeds/{hex}/all"),
                    "http://h:1/feeds/***/all",
                ),
                (&format!("signing_key_{hex}"), "signing_key_***"),
                ("key wJ4lrXUtnF3MI/K7MD9NG/bPxRf1CYz8Qm2LEk5V0", "key ***"),
                ("/reset/u4Jc8Ne2Ry6Gb1Wf5Qa9", "/reset/***"),
                ("$2b$10$N9qo8uLOickgx2ZMRZoMye", "***"),
                (
                    r#"DB_PASSWORD=fig88tree {"secret":"plum-orchard"}"#,
                    r#"DB_PASSWORD=*** {"secret":"***"}"#,
                ),
            ],
        );
    }

    #[test]
    fn ids_hashes_and_words_about_secrets_stay() {
        let texts = [
            "http://h/orders/550e8400-e29b-41d4-a716-446655440000?session=morning",
            "http://h/tea/commit/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
            "http://h/users/507f1f77bcf86cd799439011/posts/01ARZ3NDEKTSV4RRFFQ69G5FAV",
            "http://h/wiki/Plans-for-May-9f86d081884c7d659a2feaa0c55ad015",
            "at /home/runner/work/shop/e2e/tests/checkout2/v3/CartPage.ts:12:5",
            "Password: required. The token is missing. Basic authentication failed.",
            "getByLabel('Password:').locator('.token:nth-child(2)')",
            "Begins with -----BEGIN PRIVATE KEY----- or ghp_xxxxxxxxxxxxxxxx",
            "task-4kQ9zX2mW7vB sk-fading-circle",
        ];
        check(Secrets::default(), &texts.map(|text| (text, text)));
    }

    #[test]
    fn a_reply_gives_its_tokens_away_but_not_its_labels() {
        let mut secrets = Secrets::default();
        secrets.add_from_json(
            r#"{"data": {"accessToken" : "plum-71", "token_type": "Bearer2"}, "recovery_codes": ["fig8-tree"],
            "password": "Password", "forgot_password": "Forgot it?", "reset_password": "/account/reset"}"#,
        );
        let others = "Bearer2 Password Forgot it? /account/reset";
        check(
            secrets,
            &[("Copy plum-71 fig8-tree", "Copy *** ***"), (others, others)],
        );
    }

    #[test]
    fn a_fingerprint_finds_a_secret_that_is_no_longer_known() {
        let mut later = Secrets::default();
        later.remembered = typed(&["plum & orchard", "marmalade"])
            .unmistakable()
            .fingerprints();
        check(
            later,
            &[(
                "is\nplum & orchard, ?q=plum+%26+orchard marmalade",
                "is\n***, ?q=*** marmalade",
            )],
        );
    }
}
