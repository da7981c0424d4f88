//! Gaps that a probe tried, and could not turn into a draft.

use std::collections::BTreeMap;

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::evidence::NoteKind;
use crate::lang::{Lang, Text};

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let squares: BTreeMap<_, _> = coverage
        .squares()
        .map(|square| (square.id(), square))
        .collect();
    let findings = context.inputs.draft_notes().iter().filter_map(|note| {
        let square = *squares.get(&note.square)?;
        let kind = match note.kind {
            NoteKind::ProbeError | NoteKind::ChangedData => FindingKind::ProbeError,
            NoteKind::NoEffect if !coverage.is_credited(square) => FindingKind::NoVisibleEffect,
            _ => return None,
        };
        let text = Text {
            en: format!("{}: {}", square.describe(Lang::En), note.message),
            ja: format!("{}: {}", square.describe(Lang::Ja), note.message_ja),
        };
        Some(Finding::new(kind, text).on_page(square.page()))
    });
    findings.collect()
}
