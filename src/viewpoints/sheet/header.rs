//! Finds a sheet's header under its title block, on one row or on two.

use itertools::Itertools;

use super::grid::Grid;
use crate::config::typed::fold;
use crate::words;

pub const DEEPEST_ROW: usize = 30;

/// The index of each column that matters.
pub struct Header {
    pub last_row: usize,
    pub number: Option<usize>,
    /// From the broadest to the finest, if the viewpoint has levels.
    pub names: Vec<usize>,
    pub priority: Option<usize>,
    pub rule: Option<usize>,
    pub notes: Vec<usize>,
}

/// What a column holds, by its title.
#[derive(Clone, Copy, PartialEq)]
enum Title {
    Number,
    Name,
    Priority,
    /// It stands for the priority in a sheet that has no column for that.
    Severity,
    Rule,
    Note,
}

fn title(cell: &str) -> Option<Title> {
    let cell = fold(cell);
    // A title may be followed by its reading or an explanation in brackets.
    let title = cell.split(['(', '※']).next()?;
    let bare = title.replace(
        |letter: char| !letter.is_alphanumeric() && letter != '#',
        "",
    );
    let titles = [
        (&words::NUMBER_COLUMN, Title::Number),
        (&words::VIEWPOINT_COLUMN, Title::Name),
        (&words::PRIORITY_COLUMN, Title::Priority),
        (&words::SEVERITY_COLUMN, Title::Severity),
        (&words::RULE_COLUMN, Title::Rule),
    ];
    if let Some((_, known)) = titles.iter().find(|(concept, _)| concept.is_all_of(&bare)) {
        return Some(*known);
    }
    let is_a_note = words::NOTE_COLUMN.is_in(title) || words::NOTE_COLUMN.is_in(&bare);
    is_a_note.then_some(Title::Note)
}

pub fn is_the_name_title(cell: &str) -> bool {
    title(cell) == Some(Title::Name)
}

impl Header {
    /// Whether a column has a meaning already.
    pub fn reads(&self, column: usize) -> bool {
        let single = [self.number, self.priority, self.rule];
        single.contains(&Some(column))
            || self.names.contains(&column)
            || self.notes.contains(&column)
    }

    /// The title of a column, from whichever of the header's rows has one.
    pub fn title<'g>(&self, grid: &'g Grid, column: usize) -> &'g str {
        match grid.text(self.last_row, column) {
            "" => grid.text(self.last_row.saturating_sub(1), column),
            title => title,
        }
    }

    /// A title block may hold the word for a viewpoint too, so the row with the most titles wins.
    pub fn find(grid: &Grid) -> Option<Self> {
        let rows = grid
            .rows
            .range(..DEEPEST_ROW)
            .filter(|(_, cells)| cells.values().any(|cell| is_the_name_title(cell)));
        let known = |header: &Self| {
            [header.number, header.priority, header.rule]
                .iter()
                .flatten()
                .count()
                + header.notes.len()
        };
        rows.rev()
            .map(|(&row, _)| Self::at(grid, row))
            .max_by_key(|header| (known(header), header.names.len()))
    }

    fn at(grid: &Grid, row: usize) -> Self {
        let titles = |row: Option<usize>| {
            let cells = row
                .and_then(|row| grid.rows.get(&row))
                .into_iter()
                .flatten();
            cells
                .map(|(&column, cell)| (column, title(cell)))
                .collect_vec()
        };
        let (above, own, below) = (
            titles(row.checked_sub(1)),
            titles(Some(row)),
            titles(Some(row + 1)),
        );
        let column = |titles: &[(usize, Option<Title>)], wanted| {
            titles
                .iter()
                .find(|(_, title)| *title == Some(wanted))
                .map(|(column, _)| *column)
        };
        let has = |titles: &[(usize, _)], column| titles.iter().any(|(own, _)| *own == column);
        // The titles that span both rows stand in the upper one, and leave a gap in the lower.
        let spanning =
            [Title::Number, Title::Priority, Title::Severity].map(|wanted| column(&own, wanted));
        let is_level =
            |cell: &String| words::LEVEL_COLUMN.is_in(&fold(cell)) && cell.chars().count() < 12;
        let has_subtitles = grid.rows.get(&(row + 1)).is_some_and(|cells| {
            cells.values().any(is_level) || below.iter().any(|(_, title)| title.is_some())
        });
        let has_second_row = has_subtitles
            && spanning.iter().any(Option::is_some)
            && spanning
                .iter()
                .flatten()
                .all(|&column| !has(&below, column));
        let lower = if has_second_row { below } else { Vec::new() };
        let upper = above.into_iter().filter(|(column, _)| !has(&own, *column));
        let all = lower
            .iter()
            .copied()
            .chain(own.iter().copied())
            .chain(upper)
            .collect_vec();
        let name = column(&all, Title::Name).unwrap_or_default();
        let is_a_level = |&at: &usize| !has(&own, at) && lower.contains(&(at, None));
        Self {
            last_row: row + usize::from(has_second_row),
            number: column(&all, Title::Number),
            names: [name]
                .into_iter()
                .chain((name + 1..).take_while(is_a_level))
                .collect(),
            priority: column(&all, Title::Priority).or(column(&all, Title::Severity)),
            rule: column(&all, Title::Rule),
            notes: all
                .iter()
                .filter(|(_, title)| *title == Some(Title::Note))
                .map(|(column, _)| *column)
                .sorted()
                .dedup()
                .collect(),
        }
    }
}
