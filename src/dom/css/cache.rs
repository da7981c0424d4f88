//! Parsed sheets and merged rule sets, shared by every page and thread.

use std::sync::Arc;

use super::media::Device;
use super::rule_set::{RuleSet, Source};
use super::sheet::Sheet;
use crate::cache::Recent;
use crate::dom::tree::CssText;
use crate::text::fingerprint;

/// The rules that each of the two caches holds; some tens of megabytes in all.
const CAPACITY: usize = 60_000;

/// The sheets that recent pages had, and the rule sets that were merged from them.
pub struct SheetCache {
    sheets: Recent<Arc<Sheet>>,
    rule_sets: Recent<Arc<RuleSet>>,
}

impl Default for SheetCache {
    fn default() -> Self {
        Self {
            sheets: Recent::new(CAPACITY, |sheet| {
                sheet.rules.len() + sheet.layers.len() + sheet.registrations.len()
            }),
            rule_sets: Recent::new(CAPACITY, |rule_set| rule_set.len()),
        }
    }
}

impl SheetCache {
    pub(super) fn sheet(&self, css: &CssText, device: Device) -> Arc<Sheet> {
        let parse = || Arc::new(Sheet::parse(&css.text, device));
        self.sheets
            .get_or_make(fingerprint((css.hash, device)), parse)
    }

    pub(super) fn rule_set(&self, sources: &[Source], device: Device) -> Arc<RuleSet> {
        let keys = sources
            .iter()
            .map(|source| (source.hash, &source.layer, source.preamble, source.place));
        let key = fingerprint((device, Vec::from_iter(keys)));
        self.rule_sets
            .get_or_make(key, || Arc::new(RuleSet::new(sources)))
    }
}
