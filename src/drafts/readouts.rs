//! The checks that read a page's tables, lists and figures.

use itertools::Itertools;

use super::assertions::Scene;
use super::check::Check;
use super::probe::ProbeKind;
use crate::dom::locator::parts::{Part, Source, Wording};
use crate::dom::outline::content::{Cell, Content, LONG_TEXT};
use crate::judge::volatile::{self, is_lasting};
use crate::lang::tr;
use crate::playwright::assertion::{Assertion, Expected, Matcher};
use crate::playwright::change::will_last;
use crate::playwright::expected::{self, escape, text_of};

const MAX_LISTS: usize = 4;
const MAX_FIGURES: usize = 8;
/// Of a list that is too long to be checked whole.
const FIRST_ROWS: usize = 8;
const PIECES_OF_A_FILE: usize = 6;
/// A longer text is prose, of which a piece will do.
const MAX_CELL_LENGTH: usize = 80;

/// The data of a cell that will be the same on another day. `again` is the same cell in a second run.
fn lasting_pieces<'c>(cell: &'c Cell, again: Option<&Cell>) -> Vec<&'c str> {
    let is_repeated = |piece: &String| again.is_none_or(|other| other.pieces.contains(piece));
    let is_short = |piece: &String| piece.chars().count() <= MAX_CELL_LENGTH;
    let pieces = cell.pieces.iter();
    let lasting = pieces.filter(|piece| is_lasting(piece) && is_short(piece) && is_repeated(piece));
    lasting.map(String::as_str).collect()
}

/// What a cell's whole text must be. `None` if any text will do.
fn whole(cell: &Cell, again: Option<&Cell>) -> Option<Expected> {
    let pieces = lasting_pieces(cell, again);
    let has_only_data = cell.text.len() <= pieces.iter().map(|piece| piece.len() + 3).sum();
    let is_the_same = again.is_none_or(|other| other.text == cell.text);
    let is_short = cell.text.chars().count() <= MAX_CELL_LENGTH && cell.text != LONG_TEXT;
    if has_only_data && is_lasting(&cell.text) && is_the_same && is_short {
        return Some(Expected::Text(cell.text.clone()));
    }
    let source = pieces.iter().map(|piece| escape(piece, true)).join("[^]*");
    // Playwright folds white space for a string, and not for an expression.
    let source = if cell.is_spread {
        source.replace(' ', r"\s+")
    } else {
        source
    };
    (!source.is_empty()).then_some(Expected::Pattern(source))
}

/// Each row's cells, each with the same cell of the second run.
fn paired<'c>(
    content: &'c Content,
    again: Option<&'c Content>,
) -> impl Iterator<Item = Vec<(&'c Cell, Option<&'c Cell>)>> {
    content.rows.iter().enumerate().map(move |(row, cells)| {
        let other = |column: usize| again?.rows.get(row)?.get(column);
        let cells = cells.iter().enumerate();
        cells.map(|(column, cell)| (cell, other(column))).collect()
    })
}

fn of_list(content: &Content, again: Option<&Content>) -> Vec<Matcher> {
    let with_wildcards = |row: Vec<(&Cell, Option<&Cell>)>| {
        let any = || Expected::Pattern(".".into());
        let cells = row.into_iter();
        Vec::from_iter(cells.map(|(cell, other)| whole(cell, other).unwrap_or_else(any)))
    };
    let telling = |row: Vec<(&Cell, Option<&Cell>)>| {
        let cells = row.into_iter().filter(|(cell, _)| !cell.text.is_empty());
        Vec::from_iter(cells.filter_map(|(cell, other)| whole(cell, other)))
    };
    let first = paired(content, again).take(FIRST_ROWS).map(telling);
    let first = first.filter(|row| !row.is_empty()).collect_vec();
    if first.is_empty() {
        Vec::new()
    } else if content.is_whole() {
        let rows = paired(content, again).map(with_wildcards);
        vec![Matcher::Texts(rows.collect())]
    } else {
        vec![Matcher::ContainsTexts(first), Matcher::Count(content.count)]
    }
}

fn of_figure(content: &Content, again: Option<&Content>) -> Option<Matcher> {
    let text = &content.rows.first()?.first()?.text;
    let is_the_same = again.is_none_or(|other| other.rows == content.rows);
    let text = text_of(text, true).filter(|text| matches!(text, Expected::Text(_)));
    Some(Matcher::Text(text.filter(|_| is_the_same)?))
}

impl Scene<'_> {
    /// All that a page shows as it opens, or what an action changed. They hold only while each test starts from the same data.
    pub fn of_readouts(&self) -> Vec<Check> {
        let opens_a_page = self.probe.kind == ProbeKind::Page;
        let writes = self.run.report.own_writes().next().is_some();
        let only_leads_there = self.probe.kind == ProbeKind::Control && !writes;
        let stays = self.run.is_on_the_same_page();
        if self.data_persists || only_leads_there && !stays || self.run.seen().download.is_some() {
            return Vec::new();
        }
        let is_its_gap = |content: &Content| self.probe.readout.as_ref() == Some(&content.readout);
        let contents = self.run.probed.contents.iter();
        let wanted = contents.filter(|own| own.is_new || is_its_gap(own));
        let wanted = wanted.sorted_by_key(|own| !is_its_gap(own));
        let (figures, lists): (Vec<_>, Vec<_>) = wanted.partition(|own| own.is_a_figure());
        // A number with its words reads better than a locator of it, and "3" is no date until "days" follows.
        let facts = self.run.probed.overview.iter().flat_map(|own| &own.facts);
        let is_a_fact = |figure: &Content| {
            let mut texts = figure.rows.iter().flatten().map(|cell| &cell.text);
            let has_it = |text: &String| {
                facts
                    .clone()
                    .any(|fact| fact.contains(text) && fact.contains(&figure.label))
            };
            opens_a_page && texts.any(has_it)
        };
        let figures = figures.into_iter().filter(|figure| !is_a_fact(figure));
        let checks = |content: &Content| self.of_content(content, opens_a_page);
        let lists = lists.into_iter().filter_map(checks).take(MAX_LISTS);
        let figures = figures.filter_map(checks).take(MAX_FIGURES);
        lists.chain(figures).flatten().collect()
    }

    /// Some of the data in a file that the action downloaded.
    pub fn of_file(&self) -> Option<Check> {
        let file = &self.run.report.file;
        let is_text = !file.contains(|letter: char| letter.is_control() && !letter.is_whitespace());
        let lines = file.lines().filter(|_| is_text && !self.data_persists);
        let pieces = lines
            .flat_map(volatile::lasting_parts)
            .map(|piece| piece.trim_matches([' ', ',', '"']));
        let is_repeated = |piece: &&str| {
            self.again
                .is_none_or(|again| again.report.file.contains(piece))
        };
        let pieces = pieces.filter(|piece| piece.contains(char::is_alphabetic) && piece.len() > 8);
        let pieces = pieces.filter(|piece| !piece.contains(char::REPLACEMENT_CHARACTER));
        let pieces = pieces
            .filter(is_repeated)
            .map(|piece| piece.chars().take(2 * MAX_CELL_LENGTH).collect::<String>());
        let pieces = pieces.unique().take(PIECES_OF_A_FILE).collect_vec();
        (!pieces.is_empty()).then(|| Check {
            needs_same_data: true,
            ..Check::new(Assertion::FileHolds(pieces), String::new())
        })
    }

    fn of_content(&self, content: &Content, opens_a_page: bool) -> Option<Vec<Check>> {
        let is_alike =
            |other: &&Content| other.cells == content.cells && other.count == content.count;
        let again = match self.again {
            Some(run) => Some(run.probed.contents.iter().find(is_alike)?),
            None => None,
        };
        // A record whose name a test made up is gone from a fresh database.
        let mut cells = content.rows.iter().flatten();
        let has_leftovers =
            cells.any(|cell| volatile::holds(&cell.text, volatile::Content::MadeUp));
        if has_leftovers || !will_last(&content.readout, true) {
            return None;
        }
        let matchers = match content.is_a_figure() {
            true => Vec::from_iter(of_figure(content, again)),
            false => of_list(content, again),
        };
        // A place in the markup says less than a figure's own words, and lasts less long.
        let (locator, matchers) = match &matchers[..] {
            [Matcher::Text(Expected::Text(text))]
                if content.cells.is_positional() && text.contains(char::is_alphabetic) =>
            {
                let wording = Wording {
                    text: text.clone(),
                    exact: true,
                };
                (
                    Part::By(Source::Text, wording).into(),
                    vec![Matcher::Visible],
                )
            }
            [Matcher::Text(Expected::Text(text))] if content.cells.quotes(text) => {
                (content.cells.clone(), vec![Matcher::Visible])
            }
            _ => (content.cells.clone(), matchers),
        };
        let label = expected::quote(&content.label, self.lang);
        let proves = match (opens_a_page, content.label.is_empty()) {
            (true, _) => tr!(self.lang, "shows its data", "データが表示される"),
            (false, true) => tr!(self.lang, "changes the list", "一覧が変わる"),
            (false, false) => tr!(self.lang, "changes {label}", "{label}が変わる"),
        };
        let check = |matcher| Check {
            needs_same_data: true,
            ..Check::new(
                Assertion::Element(self.tab(), locator.clone(), matcher),
                proves.clone(),
            )
        };
        Some(Vec::from_iter(matchers.into_iter().map(check))).filter(|all| !all.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::outline::Outliner;
    use crate::dom::testing::with_page;
    use crate::playwright::assertion::Tab;

    fn code(markup: &str) -> String {
        let content = with_page(markup, |page| {
            Outliner::with(page, &[], |outliner| outliner.readouts()[0].content(page))
        });
        let assertion = |matcher| Assertion::Element(Tab::First, content.cells.clone(), matcher);
        let matchers = of_list(&content, None).into_iter();
        matchers.map(|own| assertion(own).code("")).join("\n")
    }

    #[test]
    fn a_table_is_read_without_its_dates_and_its_buttons() {
        let markup = "<table><tr><th>Day</th><th>Item</th><th>Price</th></tr>
            <tr><td>2026-05-01</td><td>Tea <button>Remove it</button></td><td>$4.50</td></tr>
            <tr><td>2026-05-02</td><td>Jam</td><td></td></tr></table>";
        assert_eq!(
            code(markup),
            "await expect(page.getByRole('table').getByRole('cell')).toHaveText([
  /./, /Tea/, '$4.50',
  /./, 'Jam', '',
]);"
        );
    }

    #[test]
    fn of_a_long_list_the_first_items_and_the_length_are_read() {
        let items = (1..=20).map(|id| format!("<li><a href=/notes/{id}>Note {id}</a></li>"));
        let code = code(&format!("<ul>{}</ul>", items.collect::<String>()));
        let first = (1..=8).map(|id| format!("  'Note {id}',\n")).join("");
        assert!(
            code.contains(&format!("toContainText([\n{first}])")),
            "{code}"
        );
        assert!(
            code.ends_with("getByRole('listitem')).toHaveCount(20);"),
            "{code}"
        );
    }
}
