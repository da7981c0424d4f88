//! The pages, controls and readouts of a finished analysis: which of them are gaps, and which make up a form.

use std::cmp::Reverse;

use itertools::Itertools;

use super::square::{ControlSquare, PageSquare, Square, State};
use crate::config::Credit;

/// All the squares of an analysis, and what one needs in order to count.
#[derive(Clone, Copy)]
pub struct Squares<'c> {
    pub pages: &'c [PageSquare],
    pub controls: &'c [ControlSquare],
    pub readouts: &'c [ControlSquare],
    pub credit: Credit,
}

impl<'c> Squares<'c> {
    pub fn all(self) -> impl Iterator<Item = Square<'c>> {
        self.pages
            .iter()
            .map(Square::Page)
            .chain(self.controls.iter().map(Square::Control))
            .chain(self.readouts.iter().map(Square::Readout))
    }

    pub fn is_credited(self, square: Square) -> bool {
        square.is_credited(self.credit)
    }

    pub fn is_a_gap(self, square: Square) -> bool {
        !self.is_credited(square) && !square.is_minor()
    }

    /// The squares that count and have no credit, riskiest first.
    pub fn gaps(self) -> Vec<Square<'c>> {
        let mut gaps: Vec<_> = self.all().filter(|&square| self.is_a_gap(square)).collect();
        // Among equals, the button that acts comes before the fields that feed it, and a large form before a small one.
        let is_field =
            |square: &Square| matches!(square, Square::Control(control) if control.field.is_some());
        let impact = |square: &Square| square.gap().risk.as_ref().map(|risk| risk.impact);
        let sizes = gaps.iter().counts_by(|gap| gap.form_or_id());
        gaps.sort_by_key(|square| {
            (
                Reverse((square.gap().priority(), impact(square))),
                is_field(square),
                Reverse(sizes[square.form_or_id()]),
                matches!(square, Square::Page(_)),
            )
        });
        gaps
    }

    /// The gaps that need a new test, and not only proof.
    pub fn untested_gaps(self) -> Vec<Square<'c>> {
        let mut gaps = self.gaps();
        gaps.retain(|gap| gap.state() != State::Tested);
        gaps
    }

    /// The fields of a control's form, then a submit button; nothing if the control is neither.
    pub fn form_around(self, control: &ControlSquare) -> Vec<&'c ControlSquare> {
        let takes_part = |part: &ControlSquare| {
            let form = part.form.as_ref();
            form.is_some_and(|form| form.submits || part.field.is_some())
        };
        if !takes_part(control) {
            return Vec::new();
        }
        let parts = self
            .controls
            .iter()
            .filter(|part| part.form_id == control.form_id && takes_part(part))
            .collect_vec();
        // Where two parts rule each other out, the gap itself stays, then what its route chose, then other gaps.
        let claim = |part: &&ControlSquare| {
            let is_a_gap = part.field.is_some() && !self.is_credited(Square::Control(part));
            let is_on_the_route = control
                .gap
                .route
                .iter()
                .flatten()
                .any(|step| step.locator.as_ref() == Some(&part.locator));
            (
                part.id != control.id,
                !is_on_the_route || part.field.is_none(),
                part.field.as_ref().is_some_and(|field| field.checked),
                !is_a_gap,
            )
        };
        let mut chosen: Vec<&ControlSquare> = Vec::new();
        for part in parts.iter().copied().sorted_by_key(claim) {
            let rules_out = |other: &&ControlSquare| {
                other.never_with.contains(&part.id)
                    || other.field.is_none() && part.field.is_none()
                    || radio_group(part).is_some_and(|group| radio_group(other) == Some(group))
            };
            if !chosen.iter().any(rules_out) {
                chosen.push(part);
            }
        }
        let chosen = parts
            .into_iter()
            .filter(|part| chosen.iter().any(|own| own.id == part.id));
        chosen.sorted_by_key(|part| part.field.is_none()).collect()
    }
}

/// The name that the radio buttons of one group share.
fn radio_group(control: &ControlSquare) -> Option<&String> {
    control
        .field
        .as_ref()
        .filter(|field| field.kind == "radio")?
        .constraints
        .get("name")
}
