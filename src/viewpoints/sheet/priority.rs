//! The ways in which teams write a priority, and the column in which they write it.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::grid::Grid;
use super::header::Header;
use crate::config::Priority;
use crate::config::typed::keyword;
use crate::lang::tr;
use crate::text::{excerpt, one_line, pattern};
use crate::words;

/// How surely a cell's text is a priority, if its column's title does not say so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// A digit, a letter or a circle, which could as well be a count, a class or a result.
    Sign,
    /// A grade such as "High", which could also be one of effort.
    Grade,
    /// P0 to P3.
    Sure,
}

fn known(cell: &str) -> Option<(Priority, Certainty)> {
    use Certainty::{Grade, Sign, Sure};
    use Priority::{NotApplicable, P0, P1, P2, P3};
    // What follows explains, as in "P1 (High)" and "1 - High".
    pattern!(ASIDE, r"\s*[(:].*|\s-\s.*|[\u{fe0e}\u{fe0f}]");
    let cell = one_line(&keyword(cell));
    let cell = ASIDE.replace_all(&cell, "");
    let spellings = [
        (&words::HIGHEST_GRADE, P0, Grade),
        (&words::HIGH_GRADE, P1, Grade),
        (&words::MEDIUM_GRADE, P2, Grade),
        (&words::LOW_GRADE, P3, Grade),
        (&words::HIGHEST_SIGN, P0, Sign),
        (&words::HIGH_SIGN, P1, Sign),
        (&words::MEDIUM_SIGN, P2, Sign),
        (&words::LOW_SIGN, P3, Sign),
        (&words::NOT_APPLICABLE, NotApplicable, Sign),
    ];
    match &*cell {
        "p0" => Some((P0, Sure)),
        "p1" => Some((P1, Sure)),
        "p2" => Some((P2, Sure)),
        "p3" | "p4" => Some((P3, Sure)),
        _ => spellings
            .into_iter()
            .find(|(concept, ..)| concept.is_all_of(&cell))
            .map(|(_, priority, certainty)| (priority, certainty)),
    }
}

pub fn read(cell: &str) -> Result<Priority> {
    if let Some((priority, _)) = known(cell) {
        return Ok(priority);
    }
    let cell = excerpt(cell, 40);
    bail!(tr!(
        "its priority `{cell}` is unknown; write P0, P1, P2, P3 or N/A",
        "優先度 `{cell}` を解釈できません。P0、P1、P2、P3、N/A のいずれかにしてください"
    ))
}

/// Finds the column of priorities by its cells, in a sheet whose header names none.
/// Where that would be a guess, it fails, or adds to `warnings` if the column most likely holds something else.
pub fn find_column(
    grid: &Grid,
    header: &Header,
    warnings: &mut Vec<String>,
) -> Result<Option<usize>> {
    let mut columns: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for cells in grid
        .rows
        .range(header.last_row + 1..)
        .map(|(_, cells)| cells)
    {
        let has_a_name = header.names.iter().any(|column| cells.contains_key(column));
        for (&column, cell) in cells {
            if has_a_name && !header.reads(column) {
                columns.entry(column).or_default().push(cell);
            }
        }
    }
    let candidates = columns.into_iter().filter_map(|(column, cells)| {
        let certainties = cells
            .iter()
            .filter_map(|cell| Some(known(cell)?.1))
            .collect_vec();
        let is_mostly_priorities = 2 * certainties.len() > cells.len();
        is_mostly_priorities.then_some((certainties.into_iter().max()?, column))
    });
    let candidates = candidates.max_set_by_key(|(certainty, _)| *certainty);
    let title = |&(_, column): &(Certainty, usize)| {
        format!("`{}`", excerpt(header.title(grid, column), 40))
    };
    let (titles, place) = (
        candidates.iter().map(title).join(", "),
        grid.place(header.last_row),
    );
    match candidates[..] {
        [] => {}
        [(Certainty::Sure, column)] => return Ok(Some(column)),
        [(Certainty::Sign, _), ..] => warnings.push(tr!(
            "{place}: no column is headed Priority, so each row has the usual priority of its rule. If {titles} holds the priorities, head it Priority",
            "{place}: 「優先度」の列がないため、各行にはルールの標準の優先度を使います。{titles} が優先度であれば、見出しを「優先度」にしてください"
        )),
        _ => bail!(tr!(
            "{place}: no column is headed Priority, but {titles} seems to hold priorities. Head that column Priority, or else add an empty one of that name",
            "{place}: 「優先度」の列がありませんが、{titles} が優先度のように見えます。その列の見出しを「優先度」にするか、空の「優先度」列を追加してください"
        )),
    }
    Ok(None)
}
