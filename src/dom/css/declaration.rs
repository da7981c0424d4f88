//! The properties that matter, and their values.

use cssparser::{Parser, Token, match_ignore_ascii_case};

use super::parsing::{Parsed, invalid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Display {
    None,
    Contents,
    Inline,
    /// Any box that does not flow with the text around it, `inline-block` included.
    Block,
    /// A flex or grid container, which makes blocks of its children.
    Container,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Display,
    Visibility,
    ContentVisibility,
    Position,
    Float,
    Content,
    /// Stands for all of the above.
    All,
    /// A custom property, or one that only sizes a container.
    Custom(Box<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Inherit,
    Initial,
    Unset,
    Revert,
    RevertLayer,
    Display(Display),
    /// Whether it hides, for the two visibilities, or leaves the flow, for `position` and `float`.
    Flag(bool),
    /// `position: fixed`, which also leaves the flow.
    Fixed,
    /// The source of `content` or of a custom property.
    Text(Box<str>),
    /// Source that uses `var()`.
    Pending(Box<str>),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub property: Property,
    pub value: Value,
    pub important: bool,
}

impl Declaration {
    /// Parses what follows the colon. Gives `None` for a property that does not matter or a bad
    /// value, and fails on what is really a nested rule, such as `a:hover {}`.
    pub fn parse(name: &str, input: &mut Parser) -> Parsed<Option<Self>> {
        let start = input.position();
        let (source, important) = loop {
            let end = input.position();
            match input.next() {
                Ok(Token::CurlyBracketBlock) if !name.starts_with("--") => return invalid(),
                Ok(Token::Delim('!')) => {
                    if input.expect_ident_matching("important").is_err() || !input.is_exhausted() {
                        return Ok(None);
                    }
                    break (input.slice(start..end), true);
                }
                Ok(
                    Token::Function(_)
                    | Token::ParenthesisBlock
                    | Token::SquareBracketBlock
                    | Token::CurlyBracketBlock,
                ) => {
                    // Steps over the block, so that the position is past its end.
                    input.skip_whitespace();
                }
                Ok(_) => {}
                Err(_) => break (input.slice_from(start), false),
            }
        };
        Ok(Property::named(name).and_then(|property| {
            let value = property.parse_value(source)?;
            Some(Self {
                property,
                value,
                important,
            })
        }))
    }

    pub fn sets(&self, property: &Property) -> bool {
        self.property == *property || self.property == Property::All && !property.is_custom()
    }
}

impl Property {
    pub fn named(name: &str) -> Option<Self> {
        Some(match_ignore_ascii_case! { name,
            "display" => Self::Display,
            "visibility" => Self::Visibility,
            "content-visibility" => Self::ContentVisibility,
            "position" => Self::Position,
            "float" => Self::Float,
            "content" => Self::Content,
            "all" => Self::All,
            _ => return (name.starts_with("--") || SIZING_PROPERTIES.contains(&name)).then(|| Self::Custom(name.into())),
        })
    }

    pub fn is_custom(&self) -> bool {
        matches!(self, Self::Custom(_))
    }

    pub fn parse_value(&self, source: &str) -> Option<Value> {
        let source = source.trim();
        if source
            .as_bytes()
            .windows(4)
            .any(|four| four.eq_ignore_ascii_case(b"var("))
        {
            return Some(Value::Pending(source.into()));
        }
        self.parse_substituted(source)
    }

    pub fn parse_substituted(&self, source: &str) -> Option<Value> {
        let words = keywords(source).unwrap_or_default();
        Some(match (self, words.as_str()) {
            (_, "inherit") => Value::Inherit,
            (_, "initial") => Value::Initial,
            (_, "unset") => Value::Unset,
            (_, "revert") => Value::Revert,
            (_, "revert-layer") => Value::RevertLayer,
            (Self::Display, words) => Value::Display(display(words)?),
            (Self::Visibility, "hidden" | "collapse")
            | (Self::ContentVisibility, "hidden")
            | (Self::Position, "absolute")
            | (Self::Float, "left" | "right" | "inline-start" | "inline-end") => Value::Flag(true),
            (Self::Visibility, "visible")
            | (Self::ContentVisibility, "visible" | "auto")
            | (Self::Position, "static" | "relative" | "sticky")
            | (Self::Float, "none") => Value::Flag(false),
            (Self::Position, "fixed") => Value::Fixed,
            (Self::Content | Self::Custom(_), _) => Value::Text(source.into()),
            _ => return None,
        })
    }
}

/// A value that is only identifiers, in lower case with one space between them.
fn keywords(source: &str) -> Option<String> {
    let mut input = Parser::new(source);
    let mut words = String::new();
    while let Ok(token) = input.next() {
        let Token::Ident(word) = token else {
            return None;
        };
        if !words.is_empty() {
            words.push(' ');
        }
        words.push_str(word);
    }
    words.make_ascii_lowercase();
    Some(words)
}

fn display(words: &str) -> Option<Display> {
    let is_part = |word| {
        matches!(
            word,
            "block"
                | "inline"
                | "flow"
                | "flow-root"
                | "table"
                | "flex"
                | "grid"
                | "ruby"
                | "math"
                | "list-item"
        )
    };
    Some(match words {
        "none" => Display::None,
        "contents" => Display::Contents,
        "inline" | "inline flow" | "flow inline" => Display::Inline,
        "inline-flex" | "inline-grid" | "-webkit-flex" | "-webkit-inline-flex" => {
            Display::Container
        }
        "inline-block" | "inline-table" | "table-caption" | "table-cell" | "table-column"
        | "table-column-group" | "table-footer-group" | "table-header-group" | "table-row"
        | "table-row-group" | "ruby-text" | "-webkit-box" | "-webkit-inline-box" => Display::Block,
        _ if !words.split(' ').all(is_part) => return None,
        _ if words.contains("flex") || words.contains("grid") => Display::Container,
        _ => Display::Block,
    })
}

/// Looked up one at a time, like custom properties, since few pages need them.
pub const SIZING_PROPERTIES: [&str; 6] = [
    "container",
    "container-name",
    "container-type",
    "grid-template-columns",
    "max-width",
    "width",
];
