//! Where each viewpoint applies, and what covers it. The catalogue names these functions.

pub mod choices;
pub mod fields;
pub mod forms;
pub mod lists;
pub mod pages;
pub mod sessions;

use crate::board::square::{ControlSquare, PageSquare, Square};

/// A square to which a viewpoint applies.
pub struct Need<'a> {
    pub square: Square<'a>,
    /// The values to try.
    pub values: Vec<String>,
    /// How many different ones cover it.
    pub least_values: usize,
}

/// A step by which a test covered a viewpoint.
pub struct Hit<'a> {
    pub square: Square<'a>,
    pub step: usize,
    pub value: Option<String>,
}

impl<'a, T: Into<Square<'a>>> From<T> for Need<'a> {
    fn from(square: T) -> Self {
        Self {
            square: square.into(),
            values: Vec::new(),
            least_values: 0,
        }
    }
}

impl<'a> From<&'a PageSquare> for Square<'a> {
    fn from(page: &'a PageSquare) -> Self {
        Self::Page(page)
    }
}

impl<'a> From<&'a ControlSquare> for Square<'a> {
    fn from(control: &'a ControlSquare) -> Self {
        Self::Control(control)
    }
}

fn needs<'a>(squares: impl IntoIterator<Item = impl Into<Square<'a>>>) -> Vec<Need<'a>> {
    squares.into_iter().map(Need::from).collect()
}

fn hits<'a>(steps: impl IntoIterator<Item = (usize, impl Into<Square<'a>>)>) -> Vec<Hit<'a>> {
    steps
        .into_iter()
        .map(|(step, square)| Hit {
            square: square.into(),
            step,
            value: None,
        })
        .collect()
}
