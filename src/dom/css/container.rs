//! `@container`. Snapshots hold no layout, so a container's width is estimated.
//!
//! The estimate starts at the viewport and follows `width`, `max-width` and grid columns down the
//! tree. Padding, gaps and flex sharing are not taken off. Its height is the viewport's.

use std::cell::OnceCell;
use std::rc::Rc;

use cssparser::{Parser, Token};

use super::computed::Sizing;
use super::declaration::{Display, Value};
use super::index::StyledPart;
use super::media::Device;
use super::parsing::{Parsed, invalid};
use crate::dom::Page;
use crate::dom::tree::NodeId;

const MAX_COLUMNS: usize = 64;

#[derive(Clone, Copy)]
enum Track {
    Fixed(f32),
    Share(f32),
}

impl Page<'_> {
    /// Queries of style and of scroll state never hold.
    pub(super) fn container_matches(&self, id: NodeId, queries: &str) -> bool {
        let query = |input: &mut Parser| -> Parsed<bool> {
            let name = input.try_parse(|input| match input.expect_ident() {
                Ok(name) if !name.eq_ignore_ascii_case("not") => Ok(name.to_string()),
                _ => invalid(),
            });
            let answers = |names: &String| {
                name.as_ref()
                    .map_or(true, |name| names.split_whitespace().any(|own| own == name))
            };
            let ancestors =
                std::iter::successors(self.flat_parent(id), |&ancestor| self.flat_parent(ancestor));
            let mut sizings = ancestors.map(|ancestor| self.sizing(ancestor));
            let Some(container) = sizings.find(|sizing| sizing.names.as_ref().is_some_and(answers))
            else {
                return invalid();
            };
            let device = Device {
                width: container.width as u32,
                ..self.env.device()
            };
            Ok(device.condition(input)? == Some(true))
        };
        Parser::new(queries)
            .parse_comma_separated_ignoring_errors(query)
            .contains(&true)
    }

    fn sizing(&self, id: NodeId) -> Rc<Sizing> {
        if let Some(known) = self.styles.sizings.borrow().get(&id) {
            return known.clone();
        }
        let device = self.env.device();
        let room = self.flat_parent(id).map_or(device.width as f32, |parent| {
            self.room(&self.sizing(parent), id)
        });
        let property = |name| self.sizing_property(id, name).unwrap_or_default();
        let size = |name| length(&mut Parser::new(&property(name)), device, room).ok();
        let width = size("width")
            .unwrap_or(room)
            .min(size("max-width").unwrap_or(f32::MAX));

        let shorthand = property("container");
        let (names, kind) = shorthand.split_once('/').unwrap_or((&shorthand, ""));
        let is_container = kind.contains("size") || property("container-type").contains("size");
        let names = is_container.then(|| format!("{names} {}", property("container-name")));
        let is_grid = self.style(id).display == Display::Container;
        let columns = is_grid
            .then(|| columns(&property("grid-template-columns"), device, width))
            .flatten()
            .unwrap_or_default();

        let sizing = Rc::new(Sizing {
            items: OnceCell::new(),
            width,
            columns,
            names,
        });
        self.styles.sizings.borrow_mut().insert(id, sizing.clone());
        sizing
    }

    /// The children of a grid are taken to fill its columns in order.
    fn room(&self, parent: &Sizing, child: NodeId) -> f32 {
        match parent.columns.as_slice() {
            [] => parent.width,
            [first, rest @ ..] if rest.iter().all(|width| width == first) => *first,
            columns => {
                let items = parent.items.get_or_init(|| {
                    let siblings = self
                        .doc
                        .parent(child)
                        .into_iter()
                        .flat_map(|grid| self.doc.child_elements(grid));
                    siblings
                        .filter(|&sibling| self.style(sibling).laid_out)
                        .collect()
                });
                columns[items.partition_point(|&item| item < child) % columns.len()]
            }
        }
    }

    fn sizing_property(&self, id: NodeId, name: &str) -> Option<String> {
        let styled = self
            .style(id)
            .styled(id, self.doc.element(id)?, StyledPart::Element);
        match self.declared(styled, name)? {
            Value::Text(text) => Some(text.into()),
            Value::Pending(source) => self.substitute(styled, &source, 0),
            _ => None,
        }
    }
}

fn length(input: &mut Parser, device: Device, whole: f32) -> Parsed<f32> {
    input
        .try_parse(Parser::expect_percentage)
        .map(|part| part * whole)
        .or_else(|_| device.quantity(input))
}

/// `None` for a template that depends on the content, such as one with `auto-fill`.
fn columns(template: &str, device: Device, width: f32) -> Option<Vec<f32>> {
    let tracks = tracks(&mut Parser::new(template), device, width).ok()?;
    let (fixed, shares) = tracks
        .iter()
        .fold((0.0, 0.0), |(fixed, shares), track| match track {
            Track::Fixed(length) => (fixed + length, shares),
            Track::Share(share) => (fixed, shares + share),
        });
    let widths = tracks.iter().map(|track| match track {
        Track::Fixed(length) => *length,
        Track::Share(share) => (width - fixed) * share / shares,
    });
    Some(widths.collect())
}

fn tracks(input: &mut Parser, device: Device, width: f32) -> Parsed<Vec<Track>> {
    let mut found = Vec::new();
    while !input.is_exhausted() {
        if let Ok(length) = input.try_parse(|input| length(input, device, width)) {
            found.push(Track::Fixed(length));
            continue;
        }
        match input.next()?.clone() {
            Token::SquareBracketBlock => {}
            Token::Dimension { value, unit, .. } if unit.eq_ignore_ascii_case("fr") => {
                found.push(Track::Share(value))
            }
            // The second argument is what `repeat()` repeats, and the upper bound of `minmax()`.
            Token::Function(name) => input.parse_nested_block(|input| -> Parsed<()> {
                let times = if name.eq_ignore_ascii_case("repeat") {
                    input.expect_integer()?
                } else {
                    input.next().map(|_| 1)?
                };
                input.expect_comma()?;
                let inner = tracks(input, device, width)?;
                let count = inner
                    .len()
                    .saturating_mul(times.max(0) as usize)
                    .min(MAX_COLUMNS);
                found.extend(inner.iter().cycle().take(count));
                Ok(())
            })?,
            _ => return invalid(),
        }
    }
    Ok(found)
}
