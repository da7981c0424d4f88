//! A locator as data. Files hold it as the code that it prints as.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::text::js::js_string;

/// Printed without the leading `page.`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Locator(pub Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Css(String),
    Frame(String),
    Role(String),
    Named(String, Wording),
    MainHeading,
    By(Source, Wording),
    TestId(String),
    HasText(String),
    First,
    Nth(usize),
    /// A test's own locator, with calls that Othello never writes.
    Code(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wording {
    pub text: String,
    pub exact: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::EnumString,
)]
pub enum Source {
    Label,
    Placeholder,
    Text,
    Title,
}

impl Locator {
    pub fn then(mut self, part: Part) -> Self {
        self.0.push(part);
        self
    }

    pub fn nth(self, position: usize) -> Self {
        self.then(match position {
            0 => Part::First,
            _ => Part::Nth(position),
        })
    }

    /// `quote` makes a JavaScript expression of a text.
    pub fn code(&self, quote: fn(&str) -> String) -> String {
        self.0.iter().map(|part| part.code(quote)).join(".")
    }

    /// The words by which it finds a row or a card, before it looks inside that.
    pub fn record(&self) -> Option<&str> {
        match &self.0[..] {
            [.., Part::HasText(_), Part::First | Part::Nth(_)] => None,
            [Part::Role(_), Part::HasText(text), _, ..] => Some(text),
            [
                Part::Css(_) | Part::TestId(_),
                Part::HasText(text),
                Part::Named(..) | Part::By(..),
                ..,
            ] => Some(text),
            [Part::Named(role, name), _, ..] if role == "row" => Some(&name.text),
            _ => None,
        }
    }

    /// Every text that it searches for.
    pub fn texts(&self) -> Vec<String> {
        self.clone().texts_mut().map(std::mem::take).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it depends on the element's position among its like.
    pub fn is_positional(&self) -> bool {
        self.0.iter().any(|part| match part {
            Part::Css(css) => css.contains(":nth-"),
            _ => matches!(part, Part::First | Part::Nth(_)),
        })
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.iter_mut().filter_map(|part| match part {
            Part::Named(_, Wording { text, .. })
            | Part::By(_, Wording { text, .. })
            | Part::HasText(text)
            | Part::Css(text)
            | Part::TestId(text) => Some(text),
            _ => None,
        })
    }

    pub fn quotes(&self, wanted: &str) -> bool {
        self.0.iter().any(|part| match part {
            Part::Named(_, Wording { text, .. })
            | Part::By(_, Wording { text, .. })
            | Part::HasText(text) => text == wanted,
            _ => false,
        })
    }
}

impl From<Part> for Locator {
    fn from(part: Part) -> Self {
        Self(vec![part])
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.code(js_string))
    }
}

impl Part {
    fn code(&self, quote: fn(&str) -> String) -> String {
        match self {
            Self::Css(css) => format!("locator({})", quote(css)),
            Self::Frame(css) => format!("frameLocator({})", quote(css)),
            Self::Role(role) => format!("getByRole({})", quote(role)),
            Self::Named(role, Wording { text, exact }) => {
                let (role, name) = (quote(role), quote(text));
                let exact = if *exact { ", exact: true" } else { "" };
                format!("getByRole({role}, {{ name: {name}{exact} }})")
            }
            Self::MainHeading => "getByRole('heading', { level: 1 })".to_owned(),
            Self::By(source, Wording { text, exact }) => {
                let exact = if *exact { ", { exact: true }" } else { "" };
                format!("getBy{source}({}{exact})", quote(text))
            }
            Self::TestId(id) => format!("getByTestId({})", quote(id)),
            Self::HasText(text) => format!("filter({{ hasText: {} }})", quote(text)),
            Self::First => "first()".to_owned(),
            Self::Nth(position) => format!("nth({position})"),
            Self::Code(code) => code.clone(),
        }
    }
}

impl From<Locator> for String {
    fn from(locator: Locator) -> Self {
        locator.to_string()
    }
}

impl From<String> for Locator {
    fn from(code: String) -> Self {
        let parts = Reader(&code).parts();
        parts.map_or_else(|| Part::Code(code).into(), Self)
    }
}

/// The code that is still to be read.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn parts(mut self) -> Option<Vec<Part>> {
        let mut parts = Vec::new();
        while !self.0.is_empty() {
            self.take(if parts.is_empty() { "" } else { "." })?;
            parts.push(self.part()?);
            self.take(")")?;
        }
        Some(parts)
    }

    fn part(&mut self) -> Option<Part> {
        let method;
        (method, self.0) = self.0.split_once('(')?;
        Some(match method {
            "locator" => Part::Css(self.literal()?),
            "frameLocator" => Part::Frame(self.literal()?),
            "getByTestId" => Part::TestId(self.literal()?),
            "getByRole" if self.take("'heading', { level: 1 }").is_some() => Part::MainHeading,
            "getByRole" => match (self.literal()?, self.take(", { name: ")) {
                (role, None) => Part::Role(role),
                (role, Some(())) => {
                    let name = self.wording(", exact: true")?;
                    self.take(" }").and(Some(Part::Named(role, name)))?
                }
            },
            "filter" => {
                self.take("{ hasText: ")?;
                let text = self.literal()?;
                self.take(" }").and(Some(Part::HasText(text)))?
            }
            "first" => Part::First,
            "nth" => {
                let digits;
                (digits, self.0) = self.0.split_at(self.0.find(')')?);
                Part::Nth(digits.parse().ok()?)
            }
            _ => {
                let source = method.strip_prefix("getBy")?.parse().ok()?;
                Part::By(source, self.wording(", { exact: true }")?)
            }
        })
    }

    fn take(&mut self, text: &str) -> Option<()> {
        self.0.strip_prefix(text).map(|rest| self.0 = rest)
    }

    fn wording(&mut self, exact: &str) -> Option<Wording> {
        let (text, exact) = (self.literal()?, self.take(exact).is_some());
        Some(Wording { text, exact })
    }

    fn literal(&mut self) -> Option<String> {
        self.take("'")?;
        let mut text = String::new();
        loop {
            let (plain, rest) = self.0.split_at(self.0.find(['\'', '\\'])?);
            text.push_str(plain);
            self.0 = rest;
            let (letter, length) = match *rest.as_bytes() {
                [b'\'', ..] => return self.take("'").and(Some(text)),
                [_, b'n', ..] => ('\n'.into(), 2),
                [_, sign @ (b'\'' | b'\\'), ..] => (sign.into(), 2),
                [_, b'u', ..] => (u32::from_str_radix(rest.get(2..6)?, 16).ok()?, 6),
                _ => return None,
            };
            text.push(char::from_u32(letter)?);
            self.0 = &rest[length..];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_locator_is_read_as_it_was() {
        crate::testing::check(
            100,
            ("(?s)[\\\\')\n.]{0,4}.{0,4}", 0..3usize),
            |(text, at)| {
                let wording = Wording {
                    text: text.clone(),
                    exact: at == 0,
                };
                let parts = vec![
                    Part::Frame(text.clone()),
                    Part::Named("tab".into(), wording.clone()),
                    Part::HasText(text),
                    Part::By(Source::Title, wording),
                ];
                let locator = Locator(parts).nth(at);
                assert_eq!(Locator::from(locator.to_string()), locator);
            },
        );
        let own = "getByText(/a/).last()";
        assert_eq!(Locator::from(own.to_owned()).to_string(), own);
    }
}
