//! Values that follow from a field's attributes, from its hint, or from the app's objection.

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::config::typed::fold;
use crate::dom::outline::Field;
use crate::text::js_regex::ValuePattern;
use crate::text::pattern;
use crate::words;

const MAX_LENGTH: usize = 2000;

fn length(field: &Field, name: &str) -> Option<usize> {
    field.constraint(name)?.parse().ok()
}

/// An app that checks the value itself may write its pattern as a JavaScript literal, slashes and all.
fn source_and_flags(field: &Field) -> Option<(&str, &str)> {
    pattern!(LITERAL, r"^/(.+)/([gimu]+)$");
    let source = field.constraint("pattern")?;
    match LITERAL.captures(source).map(|parts| parts.extract()) {
        Some((_, [source, flags])) => Some((source, flags)),
        None => Some((source, "v")),
    }
}

/// A browser ignores a pattern such as `[a-z+-]`, and the app's own script may still hold a value against it.
fn pattern_of(field: &Field) -> Option<ValuePattern> {
    let (source, flags) = source_and_flags(field)?;
    ValuePattern::new(source, flags).or_else(|| ValuePattern::new(source, ""))
}

pub fn allow(field: &Field, value: &str) -> bool {
    let lengths =
        length(field, "minlength").unwrap_or(0)..=length(field, "maxlength").unwrap_or(usize::MAX);
    lengths.contains(&value.chars().count())
        && pattern_of(field).is_none_or(|pattern| pattern.allows(value))
}

/// A value that is lengthened or cut to fit, and one that is made from the pattern.
pub fn fitted(field: &Field, value: &str) -> Vec<String> {
    let shortest = length(field, "minlength").unwrap_or(0);
    let cut = lengthened(value, shortest)
        .chars()
        .take(length(field, "maxlength").unwrap_or(usize::MAX))
        .collect::<String>();
    let pattern = source_and_flags(field).and_then(|(source, _)| regex_syntax::parse(source).ok());
    [cut.trim_end().to_owned()]
        .into_iter()
        .chain(pattern.as_ref().map(example_of))
        .collect()
}

fn lengthened(value: &str, length: usize) -> String {
    let filler = if value.bytes().all(|byte| byte.is_ascii_digit()) {
        "0"
    } else if value.is_ascii() {
        "x"
    } else {
        "あ"
    };
    format!(
        "{value}{}",
        filler.repeat(length.min(MAX_LENGTH).saturating_sub(value.chars().count()))
    )
}

/// An example that a text gives, as in "e.g. Kyoto".
pub fn example_in(text: &str) -> Option<String> {
    pattern!(
        EXAMPLE,
        &format!(
            r#"(?:\b(?i:{})\.?|{})[:：,]?\s*["“「]?([^,、…()（）"”「」]+)"#,
            words::EXAMPLE_MARK.english(),
            words::EXAMPLE_MARK.japanese()
        )
    );
    let example = EXAMPLE
        .captures(text)?
        .get(1)?
        .as_str()
        .split(". ")
        .next()?;
    Some(example.trim().trim_end_matches(['.', '。']).to_owned())
        .filter(|example| !example.is_empty())
}

/// A placeholder that is a value, such as `100-0001`, and not a prompt or a format.
pub fn example_in_placeholder(placeholder: &str) -> Option<String> {
    pattern!(
        VALUE,
        r"^(?:([A-Za-z0-9-]*\d[A-Za-z0-9-]*)$|(\pL+), .*(?:…|\.\.\.)$)"
    );
    let value = || {
        Some(
            VALUE
                .captures(placeholder.trim())?
                .iter()
                .skip(1)
                .flatten()
                .next()?
                .as_str()
                .to_owned(),
        )
    };
    example_in(placeholder).or_else(value)
}

/// What a rule in words makes of a value: "11 digits", "at least 20 characters", "ハイフンなし".
pub fn by_rule(text: &str, value: &str) -> Option<String> {
    pattern!(DIGITS, &words::DIGIT_COUNT.any());
    pattern!(SHORTEST, &words::LEAST_LENGTH.any());
    pattern!(LOWEST, &words::LEAST_VALUE.bounded());
    let text = fold(text);
    let number = |rule: &regex::Regex| {
        rule.captures(&text)?
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str()
            .parse::<usize>()
            .ok()
    };
    let digits = value.replace(['-', ' '], "");
    let digits = Some(digits)
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()));
    if let Some(count) = number(&DIGITS) {
        return Some(lengthened(digits.as_deref().unwrap_or("1"), count)[..count].to_owned());
    }
    if let Some(count) = number(&SHORTEST) {
        return Some(lengthened(value, count));
    }
    if let Some(lowest) = number(&LOWEST)
        && !words::CHARACTERS.is_in(&text)
    {
        return Some(lowest.to_string());
    }
    if words::NUMERIC.is_in(&text) {
        return Some(digits.unwrap_or_else(|| "2".to_owned()));
    }
    if words::NO_HYPHENS.is_in(&text) {
        digits
    } else {
        None
    }
}

/// Not the least value, which a field often starts with.
pub fn number(field: &Field) -> String {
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
