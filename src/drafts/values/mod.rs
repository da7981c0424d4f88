//! The texts to try in a field, likeliest first.

mod constraints;
pub mod dates;
mod samples;

use itertools::Itertools;
use jiff::civil::Date;

pub use self::constraints::example_in;
use self::samples::{Content, Sample};
use crate::board::route::UNIQUE;
use crate::dom::outline::Field;
use crate::judge::volatile::read_date;
use crate::playwright::template;
use crate::text::pattern;
use crate::words;

/// A field, and what is known of its surroundings.
#[derive(Clone, Copy)]
pub struct Blank<'a> {
    pub field: &'a Field,
    pub label: &'a str,
    pub hint: &'a str,
    /// The page's `lang` attribute, if a probe has seen it.
    pub language: &'a str,
    pub today: Date,
}

/// The value with a word that is new on each run.
pub fn made_unique(value: &str) -> String {
    match value.split_once('@') {
        _ if value.contains(UNIQUE) => value.to_owned(),
        Some((name, host)) => format!("{name}{UNIQUE}@{host}"),
        None if value.contains(' ') => format!("{value} {UNIQUE}"),
        None => format!("{value}{UNIQUE}"),
    }
}

impl Blank<'_> {
    fn sample(self) -> &'static Sample {
        Sample::for_field(self.field, self.label)
    }

    /// Templates often leave `lang="en"` on a Japanese page, so the label's script counts too.
    fn is_japanese(self) -> bool {
        pattern!(JAPANESE, r"[\p{Hiragana}\p{Katakana}\p{Han}]");
        self.language.starts_with("ja") || JAPANESE.is_match(self.label)
    }

    pub fn is_a_guess(self) -> bool {
        self.sample().content == Content::Unknown
    }

    pub fn may_need_to_be_unique(self) -> bool {
        self.sample().content == Content::Unique
    }

    /// Whether the text is Othello's own guess at what a search would find.
    pub fn is_a_sample_search(self, text: &str) -> bool {
        let sample = self.sample();
        sample.content == Content::Search && sample.values(self.is_japanese()).contains(&text)
    }

    /// Whether any words will do, as for a title or a description.
    pub fn is_free_text(self) -> bool {
        let is_text = matches!(&*self.field.kind, "text" | "textarea");
        is_text
            && self
                .sample()
                .values(false)
                .first()
                .is_some_and(|value| value.starts_with(['S', '見']))
    }

    /// Whether there is such a thing as a malformed value for it.
    pub fn has_a_format(self) -> bool {
        let is_text = matches!(&*self.field.kind, "text" | "email" | "tel" | "url");
        let is_an_address = self
            .sample()
            .values(false)
            .iter()
            .any(|value| value.contains('@'));
        is_text
            && (self.sample().content == Content::Formatted
                || is_an_address
                || self.field.constraint("pattern").is_some())
    }

    pub fn allows(self, value: &str) -> bool {
        constraints::allow(self.field, &template::fill_in(value, "1234567", self.today))
    }

    /// What follows from its constraints, its hint and its placeholder, and then what its like usually takes.
    pub fn texts(self) -> Vec<String> {
        let placeholder = self.field.constraint("placeholder").unwrap_or_default();
        let usual = self.usual(&format!("{placeholder} {} {}", self.hint, self.label));
        if !matches!(
            &*self.field.kind,
            "text" | "tel" | "email" | "url" | "search" | "password" | "textarea" | "editable"
        ) {
            return usual;
        }
        let first = usual.first().cloned().unwrap_or_default();
        let is_a_date = read_date(&template::fill_in(&first, "", self.today)).is_some();
        // An example would be taken after one run, and may be somebody's real address.
        let takes_examples =
            !is_a_date && !first.contains(['@', '/']) && self.field.secret.is_none();
        let examples = [
            constraints::example_in_placeholder(placeholder),
            example_in(self.hint),
        ];
        let examples = examples.into_iter().flatten().filter(|_| takes_examples);
        let examples = examples.map(|example| {
            if self.may_need_to_be_unique() {
                made_unique(&example)
            } else {
                example
            }
        });
        let by_rule = constraints::by_rule(&format!("{} {}", self.label, self.hint), &first)
            .filter(|_| !is_a_date);
        let fitted = constraints::fitted(self.field, &first);
        let fitted = fitted
            .into_iter()
            .filter(|_| !usual.iter().any(|value| self.allows(value)));
        let all = examples.chain(by_rule).chain(usual.clone()).chain(fitted);
        let allowed = all
            .filter(|value| self.allows(value))
            .unique()
            .collect_vec();
        if allowed.is_empty() { usual } else { allowed }
    }

    /// What the app's objection to a value suggests in its place.
    pub fn after(self, objection: &str, value: &str) -> Option<String> {
        let as_date = dates::format_in(objection).map(|format| match self.sample().content {
            Content::Birthday => template::format_date(dates::BIRTHDAY, &format),
            _ => template::day(7, &format),
        });
        let unique = words::ALREADY_TAKEN
            .is_in(objection)
            .then(|| made_unique(value));
        let all = [
            as_date,
            unique,
            example_in(objection),
            constraints::by_rule(objection, value),
        ];
        all.into_iter()
            .flatten()
            .find(|other| other != value && self.allows(other))
    }

    fn usual(self, said: &str) -> Vec<String> {
        let sample = self.sample();
        let spelt = dates::format_in(said);
        let formats = match &*self.field.kind {
            "number" | "range" => return vec![constraints::number(self.field), "100".to_owned()],
            "time" => return vec![self.field.constraint("min").unwrap_or("10:30").to_owned()],
            "week" => {
                return vec![
                    self.field
                        .constraint("min")
                        .unwrap_or("2039-W03")
                        .to_owned(),
                ];
            }
            "color" => return vec!["#336699".to_owned()],
            "month" => return vec![template::day(40, "YYYY-MM")],
            "date" | "datetime-local" => vec!["YYYY-MM-DD"],
            "text" if spelt.is_some() => Vec::from_iter(spelt.as_deref()),
            _ if !matches!(sample.content, Content::Date(_) | Content::Birthday) => {
                return sample
                    .values(self.is_japanese())
                    .iter()
                    .map(|&value| value.to_owned())
                    .collect();
            }
            _ if self.is_japanese() => vec!["YYYY/MM/DD", "YYYY-MM-DD"],
            _ => vec!["YYYY-MM-DD", "MM/DD/YYYY"],
        };
        let time = if self.field.kind == "datetime-local" {
            "T10:30"
        } else {
            ""
        };
        let days = formats
            .into_iter()
            .map(|format| self.days(format))
            .collect_vec();
        let ranks = (0..2).flat_map(|rank| days.iter().filter_map(move |days| days.get(rank)));
        ranks.map(|day| format!("{day}{time}")).unique().collect()
    }

    /// A day ahead and a day past, or the nearest that the field's bounds allow.
    fn days(self, format: &str) -> Vec<String> {
        let offsets = match self.sample().content {
            Content::Birthday => vec![dates::days_until(dates::BIRTHDAY, self.today)],
            Content::Date(ahead) => vec![ahead, ahead - 21],
            _ => vec![7, -7],
        };
        let bound = |name| {
            Some(dates::days_until(
                read_date(self.field.constraint(name)?)?.0,
                self.today,
            ))
        };
        let day = |offset: i32| {
            let offset = offset
                .max(bound("min").unwrap_or(i32::MIN))
                .min(bound("max").unwrap_or(i32::MAX));
            dates::relative(
                &template::fill_in(&template::day(offset, format), "", self.today),
                self.today,
            )
        };
        offsets.into_iter().map(day).collect()
    }
}

/// The next day or the next number, written as the one that a record holds.
pub fn next_to(held: &str, today: Date) -> Option<String> {
    pattern!(DECIMAL, r"^[0-9]{1,4}(\.[0-9]+)?$");
    if let Some((date, format)) = read_date(held) {
        let [own, next] =
            [date, date.tomorrow().ok()?].map(|day| template::format_date(day, &format));
        return Some(dates::relative(&held.replace(&own, &next), today));
    }
    let places = DECIMAL
        .captures(held)?
        .get(1)
        .map_or(0, |own| own.len() - 1);
    Some(format!("{:.places$}", held.parse::<f64>().ok()? + 1.0))
}

/// A number that differs from the one that the field holds, so that a test shows the field at work.
pub fn other_number(field: &Field, held: &str) -> Option<String> {
    Some(constraints::number(field))
        .filter(|number| matches!(&*field.kind, "number" | "range") && number != held)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TODAY: Date = jiff::civil::date(2026, 12, 29);

    fn with_blank<T>(
        kind: &str,
        label: &str,
        constraints: &[(&str, &str)],
        work: impl Fn(Blank) -> T,
    ) -> T {
        let owned = constraints
            .iter()
            .map(|&(name, value)| (name.into(), value.into()));
        let field = Field {
            kind: kind.into(),
            constraints: owned.collect(),
            ..Field::default()
        };
        let hint = field.constraint("hint").unwrap_or_default();
        work(Blank {
            field: &field,
            label,
            hint,
            language: "",
            today: TODAY,
        })
    }

    fn value(kind: &str, label: &str, constraints: &[(&str, &str)]) -> String {
        with_blank(kind, label, constraints, |blank| {
            template::fill_in(&blank.texts()[0], "1234567", TODAY)
        })
    }

    #[test]
    fn a_number_lies_on_a_step_between_its_bounds() {
        crate::testing::check(200, (-50..50, 0..100, 1..7), |(min, steps, step)| {
            let bounds = [min, min + steps * step, step].map(|bound: i32| bound.to_string());
            let constraints = [
                ("min", &*bounds[0]),
                ("max", &bounds[1]),
                ("step", &bounds[2]),
            ];
            let offset = value("number", "", &constraints).parse::<i32>().unwrap() - min;
            assert!((0..=steps * step).contains(&offset) && offset % step == 0);
        });
    }

    #[test]
    fn a_text_has_the_form_that_its_field_asks_for() {
        let cases: [(_, _, &[_], _); 20] = [
            (
                "text",
                "Title",
                &[("pattern", "/^[a-z0-9 ]+$/i")],
                "Sample 1234567",
            ),
            (
                "email",
                "Contact",
                &[("placeholder", "e.g. me@mail.org")],
                r"\w+1234567@example\.com",
            ),
            ("date", "Start", &[], "2027-01-05"),
            (
                "date",
                "Start",
                &[("max", "2001-03-01")],
                "2001-0(3-01|[12]-..)",
            ),
            ("date", "生年月日", &[], "19..-..-.."),
            (
                "text",
                "宿泊日",
                &[("hint", "yyyy/mm/dd の形式")],
                "2027/01/05",
            ),
            (
                "text",
                "Member",
                &[("pattern", r"[A-Z]{2}-\d{4}")],
                r"[A-Z]{2}-\d{4}",
            ),
            ("text", "Tint", &[("pattern", "/#[a-f]{6}/i")], "#[a-f]{6}"),
            ("text", "Note", &[("maxlength", "6")], ".{1,6}"),
            ("textarea", "Story", &[("minlength", "60")], ".{60,}"),
            (
                "text",
                "Expiry",
                &[("placeholder", "MM/YY")],
                r"(0\d|1[012])/\d\d",
            ),
            (
                "text",
                "Remark",
                &[("class", "email price")],
                "Sample text .*",
            ),
            (
                "text",
                "郵便番号",
                &[("placeholder", "例: 530-0001")],
                r"\d{3}-\d{4}",
            ),
            ("text", "郵便番号", &[("hint", "ハイフンなし")], r"\d{7}"),
            ("tel", "電話番号", &[("hint", "１１桁の数字")], r"0\d{10}"),
            (
                "text",
                "氏名 必須",
                &[("name", "username")],
                r"\p{Han}+ \p{Han}+",
            ),
            ("text", "氏名（フリガナ）", &[], r"[\p{Katakana}　]+"),
            ("text", "ふりがな", &[], r"[\p{Hiragana}　]+"),
            ("text", "セイ", &[], r"\p{Katakana}+"),
            ("text", "名", &[], r"\p{Han}+"),
        ];
        for (kind, label, constraints, valid) in cases {
            let (valid, value) = (
                regex::Regex::new(&format!("^{valid}$")).unwrap(),
                value(kind, label, constraints),
            );
            assert!(valid.is_match(&value), "{label}: {value}");
        }
    }

    #[test]
    fn an_objection_suggests_another_value() {
        for (objection, expected) in [
            ("Write it as DD.MM.YYYY", Some("{today+7:DD.MM.YYYY}")),
            ("This code is already taken", Some("abcunique0")),
            ("5文字以上で入力してください", Some("abcxx")),
            ("Enter a number between 18 and 99", Some("18")),
            ("Invalid code", None),
        ] {
            let next = with_blank("text", "Code", &[], |blank| blank.after(objection, "abc"));
            assert_eq!(next.as_deref(), expected, "{objection}");
        }
    }
}
