//! A feature is what a person would call one thing to test: a form with its opener and its dialog, an action, or a page with what it shows.

pub mod grouping;
mod naming;

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::square::{Square, State};
use super::squares::Squares;
use crate::dom::label_marks::bare_label;
use crate::evidence::ids::{SquareId, TestId};
use crate::lang::{Lang, count, tr};
use crate::risk::{Level, Risk};
use crate::text::{is_default, shorten};

/// How many of its untested parts a line about a feature names.
const NAMED_PARTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureState {
    Untested,
    Partly,
    Tested,
}

impl FeatureState {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Untested => tr!(lang, "untested", "未テスト"),
            Self::Partly => tr!(lang, "partly tested", "一部テスト済み"),
            Self::Tested => tr!(lang, "tested", "テスト済み"),
        }
    }
}

pub struct Feature<'c> {
    pub id: &'c str,
    pub name: String,
    /// Its pages, controls and readouts, without the minor ones.
    pub parts: Vec<Square<'c>>,
    /// Those of them without credit, the riskiest first.
    pub gaps: Vec<Square<'c>>,
}

/// A feature as coverage.json has it.
#[derive(Clone, Debug, Serialize)]
pub struct FeatureRecord {
    id: String,
    name: String,
    pages: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    risk: Option<Risk>,
    state: FeatureState,
    squares: Vec<SquareId>,
    tests: BTreeSet<TestId>,
}

/// How many features are in each state.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FeatureCounts {
    pub tested: usize,
    pub partly: usize,
    pub untested: usize,
}

impl<'c> Squares<'c> {
    /// Those with gaps come first, in the order of their riskiest.
    pub fn features(self) -> Vec<Feature<'c>> {
        let counted = || self.all().filter(|square| !square.is_minor());
        let mut parts = counted().into_group_map_by(|square| square.feature());
        let all_gaps = self.gaps();
        let mut gaps = all_gaps
            .iter()
            .copied()
            .into_group_map_by(|gap| gap.feature());
        let pages = FxHashMap::from_iter(self.pages.iter().map(|page| (&*page.pattern, page)));
        let ids = all_gaps
            .iter()
            .copied()
            .chain(counted())
            .map(Square::feature);
        ids.filter_map(|id| {
            let parts = parts.remove(id)?;
            Some(Feature {
                id,
                name: naming::name(&parts, &pages),
                gaps: gaps.remove(id).unwrap_or_default(),
                parts,
            })
        })
        .collect()
    }

    /// The features that have gaps, the riskiest first.
    pub fn features_to_test(self) -> Vec<Feature<'c>> {
        let mut features = self.features();
        features.retain(|feature| !feature.gaps.is_empty());
        features
    }
}

impl<'c> Feature<'c> {
    pub fn state(&self) -> FeatureState {
        if self.gaps.is_empty() {
            FeatureState::Tested
        } else if self.gaps.len() < self.parts.len() {
            FeatureState::Partly
        } else {
            FeatureState::Untested
        }
    }

    /// That of its riskiest gap.
    pub fn risk(&self) -> Option<&'c Risk> {
        self.gaps.first()?.gap().risk.as_ref()
    }

    pub fn level(&self) -> Level {
        self.risk().map(Risk::level).unwrap_or_default()
    }

    /// Its name and where to find it, such as `"Place order" on /checkout`.
    pub fn describe(&self, lang: Lang) -> String {
        let lead = *self.gaps.first().unwrap_or(&self.parts[0]);
        let (name, page) = (&self.name, lead.page());
        if page.is_empty() {
            tr!(lang, "\"{name}\"", "「{name}」")
        } else if matches!(lead, Square::Control(control) if control.shared) {
            tr!(lang, "\"{name}\" (shared)", "共通部分の「{name}」")
        } else if name == page {
            tr!(lang, "page {page}", "ページ {page}")
        } else {
            tr!(lang, "\"{name}\" on {page}", "{page} の「{name}」")
        }
    }

    pub fn name_of_part(part: Square, lang: Lang) -> String {
        match part.as_control() {
            Some(own) => lang.quote(&shorten(bare_label(own.label_or_role()), 24)),
            None => tr!(lang, "the page itself", "ページ自体"),
        }
    }

    /// What is left to test of it. `None` if its name says all.
    pub fn describe_gaps(&self, lang: Lang) -> Option<String> {
        let number = self.gaps.len();
        if self.state() == FeatureState::Untested {
            let parts = count(number, "part");
            return match self.gaps[..] {
                [only] if only.state() == State::Untested => None,
                [only] => Some(only.state().describe(lang)),
                _ => Some(tr!(lang, "all {parts}", "全 {number} 箇所")),
            };
        }
        let name = |gap: &Square| Self::name_of_part(*gap, lang);
        let names = self.gaps.iter().take(NAMED_PARTS).map(name);
        let names = names.unique().join(&tr!(lang, ", ", "、"));
        Some(match number.saturating_sub(NAMED_PARTS) {
            0 => tr!(lang, "left: {names}", "残り: {names}"),
            more => tr!(
                lang,
                "left: {names} and {more} more",
                "残り: {names} ほか {more} 件"
            ),
        })
    }

    pub fn record(&self) -> FeatureRecord {
        let pages = self.parts.iter().flat_map(|part| part.pages());
        let tests = self.parts.iter().flat_map(|part| part.tests());
        FeatureRecord {
            id: self.id.to_owned(),
            name: self.name.clone(),
            pages: pages.sorted().dedup().cloned().collect(),
            risk: self.risk().cloned(),
            state: self.state(),
            squares: self.parts.iter().map(|part| part.id().clone()).collect(),
            tests: tests.cloned().collect(),
        }
    }
}

impl FeatureCounts {
    pub fn new(features: &[Feature]) -> Self {
        let count = |state| features.iter().filter(|own| own.state() == state).count();
        Self {
            tested: count(FeatureState::Tested),
            partly: count(FeatureState::Partly),
            untested: count(FeatureState::Untested),
        }
    }

    /// `None` if there are no features.
    pub fn describe(self, lang: Lang) -> Option<String> {
        let Self {
            tested,
            partly,
            untested,
        } = self;
        (tested + partly + untested > 0).then(|| {
            tr!(
                lang,
                "{tested} tested, {partly} partly tested, {untested} untested",
                "テスト済み {tested}、一部テスト済み {partly}、未テスト {untested}"
            )
        })
    }
}
