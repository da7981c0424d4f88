//! The text that the `content` property adds to a name.

use cssparser::{Parser, Token};

use super::declaration::{Display, Property, Value};
use super::index::StyledPart;
use super::parsing::{Parsed, remainder};
use super::style::Cascaded;
use crate::dom::Page;
use crate::dom::tree::{Element, NodeId};

impl Page<'_> {
    /// The text of `::before` or `::after`, padded if it is not inline. For the element itself,
    /// the alternative text of an image that replaces its children.
    pub(in crate::dom) fn generated_text(&self, id: NodeId, target: StyledPart) -> Option<String> {
        let style = self.style(id);
        if target == StyledPart::Element && !style.has_content {
            return None;
        }
        let element = self.doc.element(id)?;
        let cascaded = Cascaded::new(self, style.styled(id, element, target));
        let Value::Text(source) = cascaded.value(&Property::Content)? else {
            return None;
        };
        let text = spoken(&source, element, target)?;
        if target == StyledPart::Element {
            return Some(text);
        }
        let hidden = cascaded
            .flag(&Property::Visibility)
            .unwrap_or(!style.visible);
        match cascaded.display(None, Display::Inline, &style) {
            _ if hidden => None,
            Display::None => None,
            Display::Inline => Some(text),
            _ => Some(format!(" {text} ")),
        }
    }
}

/// Playwright reads what follows a slash, or else the whole value, if that is only strings and
/// `attr()`. Counters, quotes and images give nothing.
fn spoken(source: &str, element: &Element, target: StyledPart) -> Option<String> {
    let mut input = Parser::new(source);
    let mut text = (target != StyledPart::Element).then(String::new);
    while let Ok(token) = input.next() {
        match (token, &mut text) {
            (Token::Delim('/'), _) => text = Some(String::new()),
            (Token::QuotedString(string), Some(text)) => text.push_str(string),
            (Token::Function(name), Some(text)) if name.eq_ignore_ascii_case("attr") => {
                text.push_str(
                    &input
                        .parse_nested_block(|input| attribute(input, element))
                        .ok()?,
                );
            }
            _ => text = None,
        }
    }
    text
}

fn attribute(input: &mut Parser, element: &Element) -> Parsed<String> {
    let value = element.attr(&input.expect_ident()?.to_ascii_lowercase());
    let fallback = input
        .expect_comma()
        .and_then(|()| input.expect_string_cloned());
    remainder(input);
    Ok(value.or(fallback.as_deref().ok()).unwrap_or("").into())
}
