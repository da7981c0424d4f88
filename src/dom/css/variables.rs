//! Custom properties, worked out only for the `var()`s that a value in use contains.

use std::rc::Rc;

use cssparser::{Parser, Token};

use super::cascade::Styled;
use super::declaration::{Property, Value};
use super::parsing::{Parsed, invalid, remainder};
use crate::dom::Page;
use crate::dom::tree::Document;

/// A longer value, or a longer chain of references, is invalid. Either can grow without bound.
const MAX_LENGTH: usize = 4096;
const MAX_DEPTH: u32 = 64;

impl Page<'_> {
    /// The source with its `var()`s replaced; `None` if one has neither a value nor a fallback.
    pub(super) fn substitute(&self, styled: Styled, source: &str, depth: u32) -> Option<String> {
        let mut text = String::new();
        self.substitute_into(&mut text, styled, &mut Parser::new(source), depth)
            .ok()?;
        Some(text)
    }

    fn substitute_into(
        &self,
        out: &mut String,
        styled: Styled,
        input: &mut Parser,
        depth: u32,
    ) -> Parsed<()> {
        loop {
            let start = input.position();
            match input.next_including_whitespace() {
                Err(_) => return Ok(()),
                _ if depth > MAX_DEPTH || out.len() > MAX_LENGTH => return invalid(),
                Ok(Token::Function(name)) if name.eq_ignore_ascii_case("var") => {
                    input.parse_nested_block(|input| {
                        self.reference(out, styled, input, depth + 1)
                    })?;
                }
                Ok(Token::Function(_) | Token::ParenthesisBlock) => {
                    out.push_str(input.slice_from(start));
                    input.parse_nested_block(|input| {
                        self.substitute_into(out, styled, input, depth + 1)
                    })?;
                    out.push(')');
                }
                Ok(_) => out.push_str(input.slice_from(start)),
            }
        }
    }

    fn reference(
        &self,
        out: &mut String,
        styled: Styled,
        input: &mut Parser,
        depth: u32,
    ) -> Parsed<()> {
        let name: Rc<str> = (**input.expect_ident()?).into();
        out.push(' ');
        if let Some(value) = self.variable(styled, &name, depth) {
            out.push_str(&value);
            remainder(input);
        } else {
            input.expect_comma()?;
            self.substitute_into(out, styled, input, depth)?;
        }
        out.push(' ');
        Ok(())
    }

    fn variable(&self, styled: Styled, name: &Rc<str>, depth: u32) -> Option<Rc<str>> {
        let known = &self.styles.variables;
        let document_rules = self.sheets().rule_sets.get(&Document::ROOT);
        let registration = document_rules.and_then(|rules| rules.registrations.get(&**name));
        let initial = || Some(registration?.initial.as_deref()?.into());
        let inherits = registration.is_none_or(|registration| registration.inherits);

        let mut heirs = Vec::new();
        let mut next = Some(styled);
        let value = loop {
            let Some(holder) = next else { break initial() };
            let key = (holder.id, holder.target, name.clone());
            if let Some(value) = known.borrow().get(&key) {
                break value.clone();
            }
            known.borrow_mut().insert(key.clone(), None);
            heirs.push(key);
            match self.declared(holder, name) {
                Some(Value::Text(text)) => break Some(text.into()),
                Some(Value::Pending(source)) => {
                    break self
                        .substitute(holder, &source, depth)
                        .map(Rc::from)
                        .or_else(initial);
                }
                Some(Value::Inherit) => {}
                Some(Value::Unset) | None if inherits => {}
                _ => break initial(),
            }
            next = self.styled_parent(holder);
        };
        known
            .borrow_mut()
            .extend(heirs.into_iter().map(|key| (key, value.clone())));
        value
    }

    /// The winning value of a property that is looked up on its own.
    pub(super) fn declared(&self, styled: Styled, name: &str) -> Option<Value> {
        let doc = self.doc;
        let hosts = std::iter::successors(Some(styled.id), |&inner| doc.host(inner));
        let slots = std::iter::successors(self.assigned_slot(styled.id), |&slot| {
            self.assigned_slot(slot)
        });
        let indexes: Vec<_> = hosts
            .chain(slots)
            .chain(doc.shadow_root(styled.id))
            .filter_map(|node| self.sheets().rule_sets.get_key_value(&doc.scope(node)))
            .map(|(&root, rules)| (root, rules.custom(name)))
            .collect();
        let index_of = |wanted| {
            indexes
                .iter()
                .find(|(root, _)| *root == wanted)
                .map(|(_, index)| &**index)
        };
        self.matched(styled, index_of)
            .winner(&Property::Custom(name.into()))
            .cloned()
    }
}
