//! Plausible values for a field, from its type, its constraints and its label.

use itertools::Itertools;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::dom::outline::{Field, SecretKind};
use crate::lang::Lang;
use crate::risk::hazard;
use crate::text::{pattern, words};

/// What a field that is named like this usually takes: wording, English value, Japanese value.
const BY_WORDING: [(&str, &str, &str); 17] = [
    (r"\b(cc exp|expiry|expiration)\b|有効期限", "12/39", "12/39"),
    (
        r"\b(cc csc|cvv|cvc|security code)\b|セキュリティコード",
        "123",
        "123",
    ),
    // A number that payment providers keep for tests, and never charge.
    (
        r"\b(cc number|card ?(number|no))\b|カード番号",
        "4242424242424242",
        "4242424242424242",
    ),
    (
        r"\be ?mail\b|メール",
        "sample@example.com",
        "sample@example.com",
    ),
    (
        r"\b(url|website|homepage)\b",
        "https://example.com/",
        "https://example.com/",
    ),
    (r"\b(tel|phone|mobile)\b|電話", "2025550123", "0300000000"),
    (r"\b(postal|zip|postcode)\b|郵便番号", "10001", "100-0001"),
    (
        r"\b(date|birthday|bday)\b|日付|年月日",
        "2030-01-15",
        "2030-01-15",
    ),
    (r"\btime\b|時刻", "10:30", "10:30"),
    (
        r"\b(quantity|qty|amount|price|count|age)\b|数量|金額|価格|個数",
        "2",
        "2",
    ),
    (
        r"\b(slug|username|user name|handle)\b",
        "sample-name",
        "sample-name",
    ),
    (
        r"\b(street|address)\b|住所|番地",
        "1 Sample Street",
        "サンプル町1-2-3",
    ),
    (r"\bcity\b|市区町村", "Sample City", "サンプル市"),
    (r"\bkana\b|カナ", "サンプル", "サンプル"),
    (r"\b(search|query|q|keyword)\b|検索", "a", "a"),
    (
        r"\b(name|title|subject)\b|名前|氏名|件名|タイトル",
        "Sample name",
        "サンプル名",
    ),
    (r"", "Sample text for a test", "テスト用のサンプル文です"),
];

/// The option to choose: never one that deletes, pays or signs out.
pub fn option(field: &Field) -> Option<&String> {
    let mut labels = field.options.iter();
    labels.find(|label| !label.is_empty() && hazard::named_by(label).is_none())
}

pub fn text(field: &Field, label: &str, lang: Lang) -> String {
    let constraint = |name: &str| {
        field
            .constraints
            .get(name)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    };
    let fixed = match field.kind.as_str() {
        "number" | "range" => return number(field),
        "date" => "2030-01-15",
        "time" => "10:30",
        "datetime-local" => "2030-01-15T10:30",
        "month" => "2030-01",
        "week" => "2030-W03",
        "color" => "#336699",
        _ => "",
    };
    if !fixed.is_empty() {
        // These formats sort as text.
        let earliest = constraint("min").filter(|min| *min > fixed);
        return earliest
            .or(constraint("max").filter(|max| *max < fixed))
            .unwrap_or(fixed)
            .to_owned();
    }
    let length = |name| constraint(name).and_then(|length| length.parse::<usize>().ok());
    let shortest = length("minlength").unwrap_or(0).min(2000);
    let longest = length("maxlength").unwrap_or(usize::MAX);
    let expression =
        constraint("pattern").and_then(|source| regex::Regex::new(&format!("^(?:{source})$")).ok());
    let is_valid = |value: &String| {
        (shortest..=longest).contains(&value.chars().count())
            && expression
                .as_ref()
                .is_none_or(|expression| expression.is_match(value))
    };

    let usual = if field.secret == Some(SecretKind::Password) {
        "Sample-pass-2046"
    } else {
        by_wording(field, label, lang)
    };
    let fitted: String = usual
        .chars()
        .cycle()
        .take(usual.chars().count().clamp(shortest, longest.max(shortest)))
        .collect();
    let generated = constraint("pattern")
        .and_then(|source| regex_syntax::parse(source).ok())
        .map(|pattern| example_of(&pattern));
    let candidates = [
        example_in(constraint("placeholder").unwrap_or_default()),
        Some(fitted.trim_end().to_owned()),
        Some(fitted.clone()),
        generated,
    ];
    candidates
        .into_iter()
        .flatten()
        .find(is_valid)
        .unwrap_or(fitted)
}

fn by_wording(field: &Field, label: &str, lang: Lang) -> &'static str {
    static WORDINGS: std::sync::LazyLock<regex::RegexSet> = std::sync::LazyLock::new(|| {
        regex::RegexSet::new(BY_WORDING.map(|(wording, ..)| wording)).expect("valid patterns")
    });
    let hints = ["autocomplete", "name", "class"]
        .iter()
        .filter_map(|hint| field.constraints.get(*hint))
        .map(String::as_str);
    let said = words(
        &[field.kind.as_str(), label]
            .into_iter()
            .chain(hints)
            .join(" "),
    );
    let (_, en, ja) = BY_WORDING[WORDINGS
        .matches(&said)
        .iter()
        .next()
        .unwrap_or(BY_WORDING.len() - 1)];
    lang.pick(en, ja)
}

/// A placeholder that is a value, such as `100-0001` or "e.g. Kyoto", and not a prompt or a format.
fn example_in(placeholder: &str) -> Option<String> {
    pattern!(
        EXAMPLE,
        r"^(?:(?i:e\.g\.|for example|例)[:：,）)]?\s*([^,、…]+)|([A-Za-z0-9-]*\d[A-Za-z0-9-]*)$|(\pL+), .*(?:…|\.\.\.)$)"
    );
    let found = EXAMPLE.captures(placeholder.trim())?;
    Some(
        found
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str()
            .trim()
            .to_owned(),
    )
}

/// Not the least value, which a field often starts with.
fn number(field: &Field) -> String {
    let bound = |name: &str| {
        field
            .constraints
            .get(name)
            .and_then(|value| value.parse::<f64>().ok())
            .filter(|value| value.is_finite())
    };
    let step = bound("step")
        .filter(|step| *step > 0.0)
        .map_or(1.0, |step| step * (1.0 / step).round().max(1.0));
    let value = match (bound("min"), bound("max")) {
        (Some(min), Some(max)) if max - min > 20.0 * step => {
            min + ((max - min) / step / 3.0).floor() * step
        }
        (Some(min), max) => Some(min + step)
            .filter(|next| max.is_none_or(|max| *next <= max))
            .unwrap_or(min),
        (None, max) => max.map_or(2.0 * step, |max| max.min(2.0 * step)),
    };
    format!("{}", (value * 1e6).round() / 1e6)
}

/// The shortest text that a pattern accepts, give or take.
fn example_of(pattern: &Hir) -> String {
    match pattern.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |letter: &char| {
                class
                    .ranges()
                    .iter()
                    .any(|range| (range.start()..=range.end()).contains(letter))
            };
            ['a', 'A', '1', 'ア', 'あ']
                .into_iter()
                .find(has)
                .or(class.ranges().first().map(|range| range.start()))
                .into_iter()
                .collect()
        }
        HirKind::Repetition(repeat) => {
            let one = example_of(&repeat.sub);
            one.repeat((repeat.min as usize).min(2000 / one.len().max(1)))
        }
        HirKind::Capture(group) => example_of(&group.sub),
        HirKind::Concat(parts) => parts.iter().map(example_of).collect(),
        HirKind::Alternation(choices) => choices.first().map(example_of).unwrap_or_default(),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(kind: &str, label: &str, constraints: &[(&str, &str)]) -> String {
        let owned = constraints
            .iter()
            .map(|&(name, value)| (name.into(), value.into()));
        let field = Field {
            kind: kind.into(),
            constraints: owned.collect(),
            ..Field::default()
        };
        text(&field, label, Lang::En)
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
        let cases: [(_, _, &[_], _); 7] = [
            ("email", "Contact", &[], r"\w+@example\.com"),
            (
                "date",
                "Start",
                &[("max", "2001-03-01")],
                "2001-0(3-01|[12]-..)",
            ),
            (
                "text",
                "Member",
                &[("pattern", r"[A-Z]{2}-\d{4}")],
                r"[A-Z]{2}-\d{4}",
            ),
            ("text", "Note", &[("maxlength", "6")], ".{1,6}"),
            ("textarea", "Story", &[("minlength", "60")], ".{60,}"),
            (
                "text",
                "郵便番号",
                &[("placeholder", "例: 530-0001")],
                r"\d{3}-\d{4}",
            ),
            (
                "text",
                "Expiry",
                &[("placeholder", "MM/YY")],
                r"(0\d|1[012])/\d\d",
            ),
        ];
        for (kind, label, constraints, valid) in cases {
            let valid = regex::Regex::new(&format!("^{valid}$")).unwrap();
            assert!(valid.is_match(&value(kind, label, constraints)), "{label}");
        }
    }
}
