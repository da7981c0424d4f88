//! Playwright's selectors, as far as a snapshot can answer them.

use itertools::Itertools;
use regex::{Regex, RegexBuilder};

use crate::dom::UserSelector;
use crate::dom::description::Description;
use crate::dom::role::is_value_role;
use crate::text::{fold_space, pattern};

const MAX_NESTING: usize = 8;

/// The parts between `>>`. Each searches within what the one before has found, or narrows it.
pub struct Selector(pub(super) Vec<Engine>);

pub(super) enum Engine {
    Css(UserSelector),
    Role(String, Option<TextMatch>, Vec<(String, String)>),
    Text(TextMatch),
    Label(TextMatch),
    Attribute(String, TextMatch),
    HasText(TextMatch, bool),
    Has(Selector, bool),
    Or(Selector),
    And(Selector),
    Within(Selector),
    Visible(bool),
    Nth(isize),
    Parent,
}

pub enum TextMatch {
    Whole(String),
    /// In lower case, since any case will do; and as it was written.
    Part(String, String),
    Pattern(Regex),
}

impl TextMatch {
    /// `None` if the expression is one that only JavaScript can run.
    pub fn pattern(source: &str, flags: &str) -> Option<Self> {
        let mut builder = RegexBuilder::new(source);
        builder
            .case_insensitive(flags.contains('i'))
            .size_limit(1 << 20);
        builder.build().ok().map(Self::Pattern)
    }

    /// Reads `"text"s`, `"text"i` or `/pattern/flags`.
    fn parse(source: &str) -> Option<Self> {
        if let Some((pattern, flags)) = source
            .strip_prefix('/')
            .and_then(|rest| rest.rsplit_once('/'))
        {
            return Self::pattern(pattern, flags);
        }
        let text: String = serde_json::from_str(source.trim_end_matches(['i', 's'])).ok()?;
        Some(match source.ends_with('i') {
            true => Self::part(&fold_space(&text)),
            false => Self::Whole(fold_space(&text)),
        })
    }

    fn part(text: &str) -> Self {
        Self::Part(text.to_lowercase(), text.to_owned())
    }

    fn written(&self) -> String {
        match self {
            Self::Whole(text) | Self::Part(_, text) => text.clone(),
            Self::Pattern(pattern) => format!("/{pattern}/"),
        }
    }

    pub fn fits(&self, text: &str) -> bool {
        match self {
            Self::Whole(whole) => whole == text,
            Self::Part(part, _) => text.to_lowercase().contains(part),
            Self::Pattern(pattern) => pattern.is_match(text),
        }
    }
}

impl Selector {
    /// What it asks for within its last frame. `None` if it uses XPath, layout or a custom engine.
    pub fn parse(source: &str) -> Option<Self> {
        let in_frame = source.rsplit("internal:control=enter-frame >> ").next()?;
        Self::nested(in_frame, 0)
    }

    fn nested(source: &str, depth: usize) -> Option<Self> {
        pattern!(PART, r#"(?s)((?:"(?:[^"\\]|\\.)*"|.)+?)(?:\s*>>\s*|$)"#);
        let mut engines = Vec::new();
        for part in PART.captures_iter(source) {
            let (_, [part]) = part.extract();
            let shown = part
                .strip_suffix(":visible")
                .filter(|css| !css.contains(','));
            if !part.starts_with("internal:describe=") {
                engines.push(engine(shown.unwrap_or(part), depth)?);
            }
            engines.extend(shown.map(|_| Engine::Visible(true)));
        }
        Some(Self(engines))
    }

    /// What it says of its element, which may not be there.
    pub fn describe(&self) -> Description {
        let mut found = Description::default();
        for engine in &self.0 {
            let (role, name) = match engine {
                Engine::Role(role, name, _) => (role.as_str(), name.as_ref()),
                Engine::Text(name) | Engine::Label(name) | Engine::Attribute(_, name) => {
                    ("", Some(name))
                }
                Engine::Css(_) => ("", None),
                Engine::HasText(text, true) => {
                    found.name = text.written();
                    continue;
                }
                _ => continue,
            };
            let around = std::mem::take(&mut found);
            found = Description {
                role: role.to_owned(),
                name: name.map(TextMatch::written).unwrap_or_default(),
                record: if around.role == "row" {
                    around.name
                } else {
                    around.record
                },
                takes_a_value: matches!(engine, Engine::Label(_)) || is_value_role(role),
                ..Description::default()
            };
        }
        found
    }

    /// The texts and names that it looks for.
    pub fn texts(&self) -> Vec<&TextMatch> {
        let mut texts = Vec::new();
        for engine in &self.0 {
            match engine {
                Engine::Role(_, Some(text), _)
                | Engine::Text(text)
                | Engine::Label(text)
                | Engine::HasText(text, true) => texts.push(text),
                Engine::Has(inner, true)
                | Engine::Or(inner)
                | Engine::And(inner)
                | Engine::Within(inner) => texts.extend(inner.texts()),
                _ => {}
            }
        }
        texts
    }

    /// Whether it picks an element by its place among others.
    pub fn is_positional(&self) -> bool {
        self.0.iter().any(|engine| matches!(engine, Engine::Nth(_)))
    }
}

fn engine(part: &str, depth: usize) -> Option<Engine> {
    pattern!(NAMED, r"(?s)^(?:internal:)?([a-z][a-z-]*)=(.*)$");
    pattern!(
        ATTRIBUTE,
        r#"\[([\w,-]+)=("(?:[^"\\]|\\.)*"[is]?|/(?:[^/\\]|\\.)*/\w*|[\w-]+)\]"#
    );
    let css = |source| UserSelector::parse(source).ok().map(Engine::Css);
    let Some(named) = NAMED.captures(part) else {
        return if part == ".." {
            Some(Engine::Parent)
        } else {
            css(part)
        };
    };
    let (_, [name, body]) = named.extract();
    let inner = || {
        let source: String = serde_json::from_str(body)
            .ok()
            .filter(|_| depth < MAX_NESTING)?;
        Selector::nested(&source, depth + 1)
    };
    let mut attributes = ATTRIBUTE.captures_iter(body).map(|found| found.extract().1);
    Some(match name {
        "css" => css(body)?,
        "role" => {
            let (names, states): (Vec<_>, Vec<_>) = attributes.partition(|[key, _]| *key == "name");
            let name = names
                .first()
                .map(|[_, name]| TextMatch::parse(name).ok_or(()));
            let states = states
                .iter()
                .map(|&[key, value]| (key.to_owned(), value.to_owned()));
            Engine::Role(
                body.split('[').next()?.to_owned(),
                name.transpose().ok()?,
                states.collect_vec(),
            )
        }
        "text" if !body.starts_with(['"', '/', '\'']) => Engine::Text(TextMatch::part(body)),
        "text" => Engine::Text(TextMatch::parse(body)?),
        "label" => Engine::Label(TextMatch::parse(body)?),
        "attr" | "testid" => {
            let [names, value] = attributes.next()?;
            Engine::Attribute(names.to_owned(), TextMatch::parse(value)?)
        }
        "has-text" | "has-not-text" => Engine::HasText(TextMatch::parse(body)?, name == "has-text"),
        "has" | "has-not" => Engine::Has(inner()?, name == "has"),
        "or" => Engine::Or(inner()?),
        "and" => Engine::And(inner()?),
        "chain" => Engine::Within(inner()?),
        "visible" => Engine::Visible(body == "true"),
        "nth" => Engine::Nth(body.parse().ok()?),
        _ => return None,
    })
}
