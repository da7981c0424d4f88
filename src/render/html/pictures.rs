//! Chooses the pictures that the report has room for.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::board::Board;
use crate::board::pictures::{self, Placed};
use crate::board::square::State;
use crate::evidence::ids::SquareId;
use crate::evidence::picture::{Picture, behind_a_dialog, cover};
use crate::lang::{Lang, count, tr};
use crate::render::Report;
use crate::text::shorten;

/// What the report's script reads.
pub struct EmbeddedPictures {
    /// The id and the JSON of each data block.
    pub blocks: Vec<(String, String)>,
    /// Why there are fewer pictures than there might be.
    pub notes: Vec<String>,
}

struct Candidate<'a> {
    picture: &'a Picture,
    placed: Placed<'a>,
}

pub fn embed(report: &Report, board: &Board) -> EmbeddedPictures {
    let Report {
        coverage,
        config,
        lang,
        ..
    } = *report;
    let stored = report.pictures;
    let placed = pictures::place(
        &stored.pictures,
        &config.coverage,
        coverage.target_url.as_deref(),
        &coverage.pages,
        &coverage.controls,
        &coverage.readouts,
    );
    let candidates = stored.pictures.iter().zip(placed);
    let candidates: Vec<_> = candidates
        .filter_map(|(picture, placed)| {
            Some(Candidate {
                picture,
                placed: placed?,
            })
        })
        .collect();
    let mut room = config.report.picture_budget_bytes() - stored.screenshot_bytes;
    let (mut blocks, mut catalogue) = (Vec::new(), Vec::new());
    let (mut held_parts, mut pictured_pages, mut left_out) = (BTreeSet::new(), BTreeSet::new(), 0);
    let mut seen_on_page = FxHashMap::default();
    for candidate in in_order_of_need(&candidates, board) {
        let seen = seen_on_page.entry(&candidate.placed.page.id).or_default();
        let (entry, parts) = (candidate.entry(seen, lang), &candidate.picture.parts);
        let new_parts = parts.iter().filter(|hash| !held_parts.contains(hash));
        let mut needed: Vec<_> = new_parts
            .filter_map(|hash| {
                Some(block(
                    format!("part-{hash}"),
                    &json!(stored.parts.get(hash)?),
                ))
            })
            .collect();
        needed.push(block(
            format!("picture-{}", catalogue.len()),
            &json!(candidate.picture.html),
        ));
        let size =
            needed.iter().map(|(_, json)| json.len()).sum::<usize>() + entry.to_string().len();
        let Some(rest) = room.checked_sub(size) else {
            left_out += 1;
            continue;
        };
        room = rest;
        held_parts.extend(parts);
        pictured_pages.insert(&candidate.placed.page.id);
        blocks.extend(needed);
        catalogue.push(entry);
    }
    blocks.push(block("pictures".to_owned(), &catalogue.into()));
    let opened = coverage
        .pages
        .iter()
        .filter(|page| page.state != State::Untested);
    let unpictured = opened
        .filter(|page| !pictured_pages.contains(&page.id))
        .count();
    let notes = if coverage.coverage_summary.measured {
        notes(left_out + stored.screenshots_left_out, unpictured, report)
    } else {
        Vec::new()
    };
    EmbeddedPictures { blocks, notes }
}

fn notes(left_out: usize, unpictured: usize, report: &Report) -> Vec<String> {
    let Report { config, lang, .. } = *report;
    if !config.report.pictures {
        return vec![tr!(
            lang,
            "Pictures are turned off (report.pictures).",
            "画面の表示は無効になっています（report.pictures）。"
        )];
    }
    let budget = config.report.picture_budget_kb;
    let (pictures, pages) = (count(left_out, "picture"), count(unpictured, "opened page"));
    let notes = [
            (left_out > 0).then(|| tr!(
                lang,
                "Left out {pictures} to stay within the budget of {budget} kB (report.picture_budget_kb). The riskiest pages come first.",
                "容量の上限 {budget} kB（report.picture_budget_kb）に収めるため、画面 {left_out} 件を省きました。リスクの高いページを優先しています。"
            )),
            (unpictured > 0).then(|| tr!(
                lang,
                "There is no picture of {pages}: the traces had no snapshot, or the budget of {budget} kB left no room.",
                "訪問済みのページのうち {unpictured} 件には画面がありません。トレースにスナップショットがないか、容量の上限 {budget} kB を超えたためです。"
            )),
        ];
    notes.into_iter().flatten().collect()
}

/// JSON that cannot end the element that holds it.
fn block(id: String, value: &Value) -> (String, String) {
    (id, value.to_string().replace('<', "\\u003c"))
}

/// For each page, the few pictures that show its gaps and then its other squares.
/// Every page gets its first before any gets its second.
fn in_order_of_need<'c>(candidates: &'c [Candidate<'c>], board: &Board) -> Vec<&'c Candidate<'c>> {
    let mut by_page = candidates
        .iter()
        .into_group_map_by(|own| &own.placed.page.id);
    let entries = board.rows.iter().flat_map(|row| &row.entries);
    let gaps: FxHashSet<_> = entries
        .filter(|entry| entry.is_gap)
        .map(|entry| entry.square.id())
        .collect();
    let (mut shown, mut chosen) = (FxHashSet::default(), Vec::new());
    for page in board.rows.iter().filter_map(|row| row.page) {
        let mut own = by_page.remove(&page.id).unwrap_or_default();
        own.sort_by_key(|candidate| Reverse(candidate.picture.taken_at));
        let mut taken = Vec::new();
        for wants_gaps in [true, false] {
            let is_wanted = |&(id, is_clear): &(&SquareId, bool)| match (wants_gaps, id.is_page()) {
                (true, is_link) => gaps.contains(id) && !(is_link && is_clear),
                (false, is_link) => !is_link && !is_clear,
            };
            let sets: Vec<_> = own
                .iter()
                .map(|candidate| Vec::from_iter(candidate.sights().into_iter().filter(is_wanted)))
                .collect();
            let sets: Vec<_> = sets.iter().map(Vec::as_slice).collect();
            for at in cover(&sets, &mut shown) {
                shown.extend(own[at].sights());
                taken.push(own[at]);
            }
        }
        let is_whole = |candidate: &&Candidate| candidate.picture.host_url.is_none();
        if !taken.iter().any(is_whole) {
            taken.extend(own.iter().copied().find(is_whole));
        }
        chosen.extend(taken.into_iter().enumerate());
    }
    chosen.sort_by_key(|(turn, _)| *turn);
    chosen.into_iter().map(|(_, candidate)| candidate).collect()
}

impl<'a> Candidate<'a> {
    /// Its squares, each with whether a dialog may be in front of it.
    fn squares(&self) -> impl Iterator<Item = (&'a SquareId, bool)> {
        let squares = self
            .placed
            .squares
            .iter()
            .zip(behind_a_dialog(self.picture.controls.iter()).chain(std::iter::repeat(false)));
        squares.filter_map(|(id, is_behind)| Some(((*id)?, is_behind)))
    }

    /// Each square with `false`, and again with `true` if it is in clear view.
    fn sights(&self) -> BTreeSet<(&'a SquareId, bool)> {
        self.squares()
            .flat_map(|(id, is_behind)| [(id, false), (id, !is_behind)])
            .collect()
    }

    /// `seen` has the squares in the earlier pictures of its page, so that it can be named for what it adds.
    fn entry(&self, seen: &mut FxHashSet<&'a SquareId>, lang: Lang) -> Value {
        let (picture, is_first) = (self.picture, seen.is_empty());
        let controls = picture.controls.iter().zip(&self.placed.squares);
        let added = controls.filter(|(_, id)| id.is_some_and(|id| seen.insert(id)));
        let added = added
            .map(|(control, _)| shorten(control.label(), 24))
            .collect_vec();
        let news = added
            .iter()
            .find(|name| !name.is_empty())
            .filter(|_| !is_first);
        let dialog = picture
            .controls
            .iter()
            .find_map(|control| control.dialog.as_deref());
        let label = match dialog.map(|name| shorten(name, 30)) {
            Some(name) if !name.is_empty() => tr!(lang, "Dialog: {name}", "ダイアログ: {name}"),
            Some(_) => tr!(lang, "Dialog", "ダイアログ"),
            None if picture.host_url.is_some() => tr!(lang, "Frame", "フレーム"),
            None => match news.map(|name| lang.quote(name)) {
                Some(name) => tr!(lang, "With {name}", "{name}がある状態"),
                None => tr!(lang, "Whole page", "ページ全体"),
            },
        };
        json!({
            "page": self.placed.page.id,
            "label": label,
            "width": picture.width,
            "height": picture.height,
            "dark": picture.dark,
            "squares": self.placed.squares,
            "behind": Vec::from_iter(self.squares().filter_map(|(id, is_behind)| is_behind.then_some(id))),
            "parts": picture.parts,
        })
    }
}
