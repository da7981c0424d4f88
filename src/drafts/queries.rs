//! What a search or a filter is tried with. One that finds nothing would find nothing if it were broken too.

use itertools::Itertools;

use super::input::{Entry, Input};
use super::probe::{Probe, ProbeKind, Variation};
use super::run::Run;
use crate::dom::outline::content::Content;
use crate::evidence::recording::Call;
use crate::judge::volatile::{NUMBER, is_lasting, read_date};

/// The pieces of data in the middle row of the largest list, so that a filter for one of them leaves some rows and takes others.
fn middle_row(contents: &[Content]) -> Vec<&str> {
    let largest = contents.iter().max_by_key(|content| content.count);
    let rows = largest.map_or(&[][..], |content| &content.rows);
    let cells = rows
        .get(rows.len() / 2)
        .filter(|_| rows.len() > 1)
        .into_iter()
        .flatten();
    cells
        .flat_map(|cell| &cell.pieces)
        .map(String::as_str)
        .collect()
}

/// The word that fewest other rows have is the likeliest to be the record's own name.
fn text_for(kind: &str, is_a_number: bool, contents: &[Content]) -> Option<String> {
    let mut pieces = middle_row(contents).into_iter();
    if kind == "date" {
        return pieces.find_map(|piece| Some(read_date(piece)?.0.to_string()));
    }
    let pieces = pieces.filter(|piece| is_lasting(piece));
    if is_a_number {
        let mut numbers = pieces.filter_map(|piece| NUMBER.find(piece));
        return numbers.next().map(|found| found.as_str().replace(',', ""));
    }
    let cells = contents.iter().flat_map(|own| &own.rows).flatten();
    let uses = |word: &&str| {
        cells
            .clone()
            .filter(|cell| cell.text.contains(*word))
            .count()
    };
    let words = pieces.filter_map(|piece| piece.split(' ').find(|word| word.chars().count() > 2));
    let words = words.filter(|word| word.starts_with(char::is_alphabetic));
    words.min_by_key(uses).map(str::to_owned)
}

fn is_a_number(text: Option<&str>) -> bool {
    text.is_some_and(|text| text.parse::<f64>().is_ok())
}

/// Whether a run only changed what its page lists, on data that is the same for each test.
fn is_a_query(probe: &Probe, run: &Run, data_persists: bool) -> bool {
    let only_reads = run.report.own_writes().next().is_none() && run.is_on_the_same_page();
    let has_data = !middle_row(&run.probed.contents_before).is_empty();
    only_reads && has_data && !data_persists && !probe.is_narrowed && !probe.may_store
}

/// Gives a field that no button sends a text from its own page. False if nothing changed.
pub fn give_data(probe: &mut Probe, run: &Run, data_persists: bool) -> bool {
    if probe.kind != ProbeKind::Field || !is_a_query(probe, run, data_persists) {
        return false;
    }
    probe.is_narrowed = true;
    let contents = &run.probed.contents_before;
    if let Some(input) = probe.inputs.first_mut() {
        return enter_data(input, contents);
    }
    let text = text_for("", is_a_number(probe.action.value.as_deref()), contents);
    let text = text.filter(|_| probe.action.action == Call::Fill);
    text.map(|text| probe.action.value = Some(text)).is_some()
}

fn enter_data(input: &mut Input, contents: &[Content]) -> bool {
    let text = text_for(&input.field.kind, is_a_number(input.text()), contents);
    let text = text.filter(|_| !input.is_given && input.text().is_some());
    text.map(|text| input.entries.insert(0, Entry::Text(text)))
        .is_some()
}

/// Leaves a form of filters one of its fields, and returns a probe for each of the others.
pub fn one_at_a_time(probe: &mut Probe, run: &Run, data_persists: bool) -> Vec<Probe> {
    let is_a_filter = |input: &Input| input.is_set() && !input.is_required;
    if !run.has_navigated() && run.probed.observation.requests.is_empty()
        || !is_a_query(probe, run, data_persists)
    {
        return Vec::new();
    }
    let with_only = |kept: usize| {
        let mut own = probe.clone();
        for (at, input) in own.inputs.iter_mut().enumerate() {
            if at == kept {
                enter_data(input, &run.probed.contents_before);
            } else if is_a_filter(input) {
                input.square = None;
                input.leave();
            }
        }
        own.square = own.inputs[kept].square.clone()?;
        (own.is_narrowed, own.viewpoints) = (true, vec![Variation::Valid]);
        Some(own)
    };
    let filters = probe.inputs.iter().positions(is_a_filter);
    let mut all = filters.filter_map(with_only).collect_vec();
    if !all.is_empty() {
        let own = all.iter().position(|own| own.square == probe.square);
        *probe = all.remove(own.unwrap_or_default());
    }
    all
}
