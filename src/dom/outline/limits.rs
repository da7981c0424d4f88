//! A field's limits and format, and the values that lie on either side of them.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Field;
use crate::config::typed::fold;
use crate::text::js_regex::ValuePattern;
use crate::text::pattern;
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Limit {
    MinLength,
    MaxLength,
    MinValue,
    MaxValue,
}

/// The last value that a field takes, and the first that it does not. For a length they are numbers of characters.
pub struct Boundary {
    pub inside: String,
    pub outside: String,
}

impl Limit {
    pub const ALL: [Self; 4] = [
        Self::MinLength,
        Self::MaxLength,
        Self::MinValue,
        Self::MaxValue,
    ];

    pub fn is_a_length(self) -> bool {
        matches!(self, Self::MinLength | Self::MaxLength)
    }

    pub fn is_upper(self) -> bool {
        matches!(self, Self::MaxLength | Self::MaxValue)
    }

    pub fn of(self, field: &Field) -> Option<Boundary> {
        let name = match self {
            Self::MinLength => "minlength",
            Self::MaxLength => "maxlength",
            Self::MinValue => "min",
            Self::MaxValue => "max",
        };
        let (limit, sign) = (
            field.limit(name)?.trim(),
            if self.is_upper() { 1 } else { -1 },
        );
        let is_ordered = matches!(&*field.kind, "number" | "date");
        // HTML ignores a length on a number, and a range on a text.
        if !is_typed(field) || self.is_a_length() == is_ordered {
            return None;
        }
        let (inside, outside) = match &*field.kind {
            "date" => {
                let day: Date = limit.parse().ok()?;
                (
                    day.to_string(),
                    day.checked_add(jiff::Span::new().days(sign))
                        .ok()?
                        .to_string(),
                )
            }
            "number" => {
                let step = field
                    .constraint("step")
                    .and_then(number)
                    .filter(|step| *step > 0.0);
                let value = number(limit)?;
                (
                    value.to_string(),
                    rounded(value + step.unwrap_or(1.0) * sign as f64).to_string(),
                )
            }
            _ => {
                // One character fewer than one is an empty field, which is another viewpoint.
                let length = limit
                    .parse::<i64>()
                    .ok()
                    .filter(|&length| length > i64::from(!self.is_upper()))?;
                (length.to_string(), length.checked_add(sign)?.to_string())
            }
        };
        Some(Boundary { inside, outside })
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

fn rounded(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

/// The one spelling of a number, so that `09` meets a limit of `9`.
pub fn plain_value(text: &str) -> String {
    number(text).map_or_else(|| text.to_owned(), |number| number.to_string())
}

/// Whether a user can type any text into it.
pub fn is_typed(field: &Field) -> bool {
    field.is_typed_into()
        && !matches!(&*field.kind, "range" | "color" | "hidden")
        && !field.is_read_only()
}

pub enum Format {
    Email,
    Url,
    /// A phone number or a postcode.
    Digits,
    Pattern(ValuePattern),
}

impl Format {
    pub fn of(field: &Field, label: &str) -> Option<Self> {
        let (label, source) = (fold(label), field.constraint("pattern"));
        let pattern = source.and_then(ValuePattern::from_attribute);
        match &*field.kind {
            _ if !is_typed(field) || field.secret.is_some() => None,
            "text" | "email" | "url" | "tel" if pattern.is_some() => pattern.map(Self::Pattern),
            "email" => Some(Self::Email),
            "url" => Some(Self::Url),
            "tel" => Some(Self::Digits),
            // "Username or email" takes any name.
            "text" if words::ONLY_EMAIL.is_in(&label) && !words::ALTERNATIVE.is_in(&label) => {
                Some(Self::Email)
            }
            "text" if words::ONLY_DIGITS.is_in(&label) => Some(Self::Digits),
            _ => None,
        }
    }

    pub fn allows(&self, value: &str) -> bool {
        pattern!(EMAIL, r"^[!-?A-~]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$");
        pattern!(DIGITS, r"^[+〒]?[0-9() -]{5,}$");
        match self {
            Self::Email => EMAIL.is_match(value),
            Self::Url => url::Url::parse(value).is_ok(),
            Self::Digits => DIGITS.is_match(value),
            Self::Pattern(pattern) => pattern.allows(value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_outside_a_limit_is_one_step_or_one_day_away() {
        let sides = |limit: Limit, kind: &str, attributes: &[(&str, &str)]| {
            let field = Field {
                kind: kind.to_owned(),
                constraints: attributes
                    .iter()
                    .map(|&(name, value)| (name.to_owned(), value.to_owned()))
                    .collect(),
                ..Field::default()
            };
            limit
                .of(&field)
                .map(|found| format!("{} {}", found.inside, found.outside))
        };
        assert_eq!(
            sides(
                Limit::MinValue,
                "number",
                &[("min", "0.3"), ("step", "0.1")]
            )
            .unwrap(),
            "0.3 0.2"
        );
        assert_eq!(
            sides(Limit::MaxValue, "date", &[("max", "2028-02-29")]).unwrap(),
            "2028-02-29 2028-03-01"
        );
        assert_eq!(
            sides(Limit::MaxLength, "text", &[("maxlength", "20")]).unwrap(),
            "20 21"
        );
        assert_eq!(sides(Limit::MinLength, "text", &[("minlength", "1")]), None);
        assert_eq!(
            sides(Limit::MaxLength, "number", &[("maxlength", "3")]),
            None
        );
        assert_eq!(
            sides(
                Limit::MaxLength,
                "text",
                &[("maxlength", "9223372036854775807")]
            ),
            None
        );
    }
}
