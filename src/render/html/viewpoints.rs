//! The report's matrix of pages and viewpoints.

use super::display::Few;
use super::results::{TestLink, Tests};
use crate::render::Report;
use crate::viewpoints::matrix::{Cell, Matrix};
use crate::viewpoints::record::{Counts, State, Viewpoint};

const MAX_PAGES: usize = 150;
const LISTED: usize = 8;

pub struct ViewpointSection<'a> {
    pub figure: String,
    pub columns: Vec<&'a Viewpoint>,
    pub rows: Few<(String, Vec<Option<Mark<'a>>>)>,
}

/// A cell to which its viewpoint applies.
pub struct Mark<'a> {
    pub state: State,
    pub share: Option<String>,
    pub title: String,
    pub corrections: Vec<&'a str>,
    pub what_to_write: Few<String>,
    pub tests: Few<TestLink<'a>>,
}

impl<'a> ViewpointSection<'a> {
    pub fn new(&Report { coverage, lang, .. }: &Report<'a>) -> Option<Self> {
        let figure = Counts::from_viewpoints(&coverage.viewpoints).describe(lang)?;
        let (mut matrix, tests) = (Matrix::by_form(&coverage.viewpoints), Tests::new(coverage));
        let mark = |cell: Cell<'a>| {
            Some(Mark {
                state: cell.state()?,
                share: cell.share(),
                title: cell.viewpoint.title(lang),
                corrections: cell.corrections().collect(),
                what_to_write: Few::first(
                    Vec::from_iter(cell.what_to_write(lang)).into_iter(),
                    LISTED,
                    lang,
                ),
                tests: Few::first(
                    Vec::from_iter(cell.tests())
                        .into_iter()
                        .map(|test| tests.link(test)),
                    LISTED,
                    lang,
                ),
            })
        };
        // Pages that no test has opened have little in their rows.
        matrix.rows.sort_by_key(|(_, cells)| {
            cells.iter().filter(|cell| cell.state().is_some()).count() <= 2
        });
        let rows = matrix
            .rows
            .into_iter()
            .map(|(place, cells)| (place.label(lang), cells.into_iter().map(mark).collect()));
        Some(Self {
            figure,
            columns: matrix.columns,
            rows: Few::first(rows, MAX_PAGES, lang),
        })
    }
}
