//! What a field usually takes, by its type and its wording.

use crate::dom::label_marks::bare_label;
use crate::dom::outline::{Field, SecretKind};
use crate::words::{self, Concept};

/// What a probe must know about the values of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A day, so many days from today.
    Date(i32),
    Birthday,
    /// The app may refuse a value that it already has.
    Unique,
    /// The app may well check its form.
    Formatted,
    /// A text that is likely to find something.
    Search,
    Plain,
    /// Nothing is known of what the field takes.
    Unknown,
}

/// The values that one kind of field usually takes, in an English form and in a Japanese one.
pub struct Sample {
    pub content: Content,
    en: Values,
    ja: Values,
}

type Values = &'static [&'static str];

const fn both(content: Content, values: Values) -> Sample {
    each(content, values, values)
}

const fn each(content: Content, en: Values, ja: Values) -> Sample {
    Sample { content, en, ja }
}

/// The first that fits is taken. Each has its likeliest value first, and `unique0` is a word that is new on each run.
#[rustfmt::skip]
static SAMPLES: [(&Concept, Sample); 35] = [
    (&words::CARD_EXPIRY, both(Content::Plain, &["12/39", "12/2039", "{today+14:YYYY-MM-DD}"])),
    (&words::CARD_CODE, both(Content::Plain, &["123"])),
    // A number that payment providers keep for tests, and never charge.
    (&words::CARD_NUMBER, both(Content::Formatted, &["4242424242424242"])),
    (&words::EMAIL, both(Content::Unique, &["sampleunique0@example.com"])),
    // No host has a name under `.test`.
    (&words::WEB_ADDRESS, both(Content::Formatted, &["https://example.test/"])),
    (&words::PHONE, each(Content::Formatted,
        &["2025550123", "202-555-0123", "+12025550123"], &["09000000000", "090-0000-0000", "0300000000"])),
    (&words::POSTCODE, each(Content::Formatted, &["10001", "100-0001"], &["100-0001", "1000001"])),
    (&words::BIRTHDAY, both(Content::Birthday, &[])),
    (&words::DEADLINE, both(Content::Date(14), &[])),
    (&words::DATE_FIELD, both(Content::Date(7), &[])),
    (&words::QUANTITY, both(Content::Plain, &["2", "10"])),
    (&words::AGE, both(Content::Plain, &["30"])),
    (&words::TIME_FIELD, both(Content::Plain, &["10:30", "2"])),
    (&words::COLOUR, both(Content::Plain, &["#336699"])),
    (&words::KATAKANA_SURNAME, both(Content::Plain, &["ミホン", "みほん"])),
    (&words::KATAKANA_GIVEN_NAME, both(Content::Plain, &["タロウ", "たろう"])),
    (&words::HIRAGANA_SURNAME, both(Content::Plain, &["みほん", "ミホン"])),
    (&words::HIRAGANA_GIVEN_NAME, both(Content::Plain, &["たろう", "タロウ"])),
    (&words::HIRAGANA, both(Content::Plain, &["みほん　たろう", "みほんたろう", "ミホンタロウ"])),
    (&words::KATAKANA, both(Content::Plain, &["ミホン　タロウ", "ミホンタロウ", "みほんたろう"])),
    (&words::HANDLE, both(Content::Unique, &["sampleunique0"])),
    (&words::SURNAME, each(Content::Plain, &["Sample"], &["見本"])),
    (&words::GIVEN_NAME, each(Content::Plain, &["Sam"], &["太郎"])),
    (&words::FULL_NAME, each(Content::Plain, &["Sam Sample"], &["見本 太郎", "見本太郎"])),
    (&words::COMPANY, each(Content::Plain, &["Sample Company"], &["見本株式会社"])),
    (&words::PREFECTURE, each(Content::Plain, &["New York", "NY"], &["東京都"])),
    (&words::CITY, each(Content::Plain, &["Sample City"], &["千代田区"])),
    (&words::STREET, each(Content::Plain, &["1 Sample Street"], &["見本町1-2-3"])),
    (&words::POSTAL_ADDRESS, each(Content::Plain, &["1 Sample Street"], &["東京都千代田区見本町1-2-3"])),
    (&words::SEARCH, each(Content::Search, &["a", "sample"], &["の", "a"])),
    (&words::KEYWORDS, each(Content::Search, &["a", "sample"], &["の", "a"])),
    (&words::TITLE_FIELD, each(Content::Unique, &["Sample unique0"], &["見本unique0"])),
    (&words::ANY_NAME, each(Content::Unique, &["Sample-unique0", "sampleunique0", "Sample"], &["見本unique0", "sampleunique0", "見本"])),
    (&words::PERSON_OR_THING_NAME, both(Content::Unique, &["見本 太郎", "見本unique0"])),
    (&words::THING_NAME, both(Content::Unique, &["見本unique0", "sampleunique0"])),
];

static ANY_TEXT: Sample = each(
    Content::Unknown,
    &["Sample text unique0", "sampleunique0", "2"],
    &["見本の文章です unique0", "sampleunique0", "2"],
);
static PASSWORD: Sample = both(Content::Plain, &["Sample-pass-2046", "Samplepass2046"]);

impl Sample {
    pub fn values(&self, is_japanese: bool) -> &'static [&'static str] {
        if is_japanese { self.ja } else { self.en }
    }

    /// What the markup declares comes before the label, and the label before the `name`.
    pub fn for_field(field: &Field, label: &str) -> &'static Self {
        if field.secret == Some(SecretKind::Password) {
            return &PASSWORD;
        }
        let declared = match (&*field.kind, field.constraint("autocomplete")) {
            ("textarea" | "editable", _) if !asks_for_an_address(label) => return &ANY_TEXT,
            (kind @ ("email" | "url" | "tel" | "search"), _) => kind,
            (_, Some("name")) => "full name",
            (_, declared) => declared.unwrap_or_default(),
        };
        let [name, placeholder] =
            ["name", "placeholder"].map(|name| field.constraint(name).unwrap_or_default());
        // In `time_entry[comments]`, only the last word is the field's own.
        let own_name = name.trim_end_matches(['[', ']']).rsplit(['[', '.']).next();
        let texts = [declared, label, own_name.unwrap_or(name), placeholder];
        let found = texts.into_iter().find_map(named_by);
        found.map_or(&ANY_TEXT, |(_, sample)| sample)
    }
}

fn named_by(text: &str) -> Option<&'static (&'static Concept, Sample)> {
    let text = bare_label(text);
    SAMPLES.iter().find(|(concept, _)| concept.is_in(text))
}

/// "Email address" names an address too, but an earlier sample takes it.
fn asks_for_an_address(label: &str) -> bool {
    named_by(label).is_some_and(|(concept, _)| std::ptr::eq(*concept, &words::POSTAL_ADDRESS))
}
