//! What stands before a rule's block: its selectors, or the terms of an at-rule.

use std::sync::{Arc, OnceLock};

use cssparser::Parser;
use selectors::parser::ParseRelative;

use super::condition::eat;
use super::dialect::SelectorList;
use super::media::Device;
use super::parsing::{Parsed, invalid, remainder};
use super::selector::{Grammar, is_manageable};
use super::supports;

/// A selector list that is parsed only if a rule under it turns out to matter.
pub struct Selectors {
    text: Box<str>,
    /// The rule that this one is nested in.
    parent: Option<Arc<Selectors>>,
    scoped: bool,
    parsed: OnceLock<Option<SelectorList>>,
}

impl Selectors {
    pub fn new(text: &str, parent: Option<Arc<Self>>, scoped: bool) -> Arc<Self> {
        Arc::new(Self {
            text: text.into(),
            parent,
            scoped,
            parsed: OnceLock::new(),
        })
    }

    /// `None` if the list is invalid, which voids its rule.
    pub fn list(&self) -> Option<&SelectorList> {
        let grammar = Grammar { forgiving: true };
        let parse = || match &self.parent {
            Some(parent) => {
                let nested = grammar.parse(&self.text, ParseRelative::ForNesting)?;
                Some(nested.replace_parent_selector(parent.list()?)).filter(is_manageable)
            }
            None if self.scoped => grammar.parse(&self.text, ParseRelative::ForScope),
            None => grammar.parse(&self.text, ParseRelative::No),
        };
        self.parsed.get_or_init(parse).as_ref()
    }
}

/// The names from the outermost layer inwards. An anonymous layer's name starts with NUL.
pub type LayerPath = Vec<Box<str>>;

pub fn anonymous_layer(number: usize) -> LayerPath {
    vec![format!("\0{number}").into()]
}

pub enum AtRule<'i> {
    /// `@media` or `@supports`, whose condition holds.
    Group,
    Container(&'i str),
    Layers(Vec<LayerPath>),
    Scope {
        start: Option<&'i str>,
        end: Option<&'i str>,
    },
    Property(Box<str>),
    Import(Import),
}

pub struct Import {
    pub href: Box<str>,
    pub layer: LayerPath,
}

impl<'i> AtRule<'i> {
    /// Fails on a rule that does not matter or does not apply, so that it is skipped.
    pub fn parse(name: &str, input: &mut Parser<'i>, device: Device) -> Parsed<Self> {
        let group = |applies| if applies { Ok(Self::Group) } else { invalid() };
        match name.to_ascii_lowercase().as_str() {
            "media" => group(device.matches(remainder(input))),
            "container" => Ok(Self::Container(remainder(input))),
            "supports" => group(supports::holds(remainder(input))),
            "layer" if input.is_exhausted() => Ok(Self::Layers(Vec::new())),
            "layer" => input.parse_comma_separated(layer_path).map(Self::Layers),
            "scope" => {
                let start = input.try_parse(bracketed).ok();
                let end = eat(input, "to").then(|| bracketed(input)).transpose()?;
                Ok(Self::Scope { start, end })
            }
            "property" => Ok(Self::Property((**input.expect_ident()?).into())),
            "import" => import(input, device).map(Self::Import),
            _ => invalid(),
        }
    }
}

fn bracketed<'i>(input: &mut Parser<'i>) -> Parsed<&'i str> {
    input.expect_parenthesis_block()?;
    input.parse_nested_block(|input| Ok(remainder(input)))
}

fn layer_path(input: &mut Parser) -> Parsed<LayerPath> {
    let mut path = Vec::new();
    loop {
        path.push((**input.expect_ident()?).into());
        if input.try_parse(|input| input.expect_delim('.')).is_err() {
            return Ok(path);
        }
    }
}

fn import(input: &mut Parser, device: Device) -> Parsed<Import> {
    let href = (*input.expect_url_or_string()?).into();
    let calls = |input: &mut Parser, name| {
        input
            .try_parse(|input| input.expect_function_matching(name))
            .is_ok()
    };
    let layer = if eat(input, "layer") {
        // Counted from the other end, to stay apart from the sheet's own anonymous layers.
        anonymous_layer(usize::MAX - input.position().byte_index())
    } else if calls(input, "layer") {
        input.parse_nested_block(layer_path)?
    } else {
        Vec::new()
    };
    let is_supported =
        |input: &mut Parser| -> Parsed<bool> { Ok(supports::holds(remainder(input))) };
    let supported = !calls(input, "supports") || input.parse_nested_block(is_supported)?;
    if supported && device.matches(remainder(input)) {
        Ok(Import { href, layer })
    } else {
        invalid()
    }
}

pub struct Scope {
    /// With none, the root is the parent of the sheet's `style` element.
    pub start: Option<Arc<Selectors>>,
    pub end: Option<Arc<Selectors>>,
    pub outer: Option<Arc<Scope>>,
}
