//! The viewpoints, as coverage.json has them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::catalogue::Entry;
use crate::config::Priority;
use crate::config::typed::fold;
use crate::evidence::ids::{SquareId, TestId};
use crate::lang::{Lang, tr};
use crate::text::is_default;

pub const TAG: &str = "@viewpoint:";

pub fn is_tag_of(tag: &str, id: &str) -> bool {
    tag.strip_prefix(TAG)
        .is_some_and(|own| fold(own) == fold(id))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Viewpoint {
    /// The catalogue's id, or the row's No in the team's sheet.
    pub id: String,
    pub name: String,
    pub name_ja: String,
    pub priority: Priority,
    /// The ids of the catalogue's entries that judge it. Without any, only a tag can claim it.
    pub rules: Vec<String>,
    /// What else its row says, such as examples and the bugs to look for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    pub targets: Vec<ViewpointTarget>,
}

/// One page, form or field to which a viewpoint applies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewpointTarget {
    /// A form is known by its button. `None` if no rule can tell where the viewpoint applies.
    pub square: Option<SquareId>,
    pub state: State,
    pub tests: Vec<TestId>,
    #[serde(skip_serializing_if = "is_default")]
    pub rule: String,
    /// Empty for what belongs to the whole app.
    pub page: String,
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    /// The button of its form, if its page has several forms.
    #[serde(skip_serializing_if = "is_default")]
    pub form: String,
    /// The reason that the config gives for its state.
    #[serde(skip_serializing_if = "is_default")]
    pub correction: String,
    /// The values, lengths or options that no test has tried.
    #[serde(skip_serializing_if = "is_default")]
    pub values: Vec<String>,
    /// How many plans have asked for it.
    #[serde(skip_serializing_if = "is_default")]
    pub times_planned: u32,
}

/// Of several targets, the earliest state here is their cell's.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    #[default]
    Missing,
    Claimed,
    Covered,
}

impl State {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Missing => tr!(lang, "missing", "未実施"),
            Self::Claimed => tr!(lang, "claimed", "申告のみ"),
            Self::Covered => tr!(lang, "covered", "実施済み"),
        }
    }

    pub fn mark(self) -> &'static str {
        match self {
            Self::Missing => "×",
            Self::Claimed => "△",
            Self::Covered => "○",
        }
    }
}

impl Viewpoint {
    pub fn name_in(&self, lang: Lang) -> &str {
        lang.pick(&self.name, &self.name_ja)
    }

    /// With its No, if it is a row of the team's sheet.
    pub fn title(&self, lang: Lang) -> String {
        match self.rules.first() {
            Some(rule) if *rule == self.id => self.name_in(lang).to_owned(),
            _ => format!("{} {}", self.id, self.name_in(lang)),
        }
    }

    /// The same in every iteration, as long as the square keeps its id.
    pub fn key_of(&self, target: &ViewpointTarget) -> String {
        match &target.square {
            Some(square) => format!("{} {square}", target.rule),
            None => self.id.clone(),
        }
    }

    /// What a test is to do, and what it is to expect. `quote` sets the app's own words apart.
    pub fn advice(
        &self,
        target: &ViewpointTarget,
        quote: &dyn Fn(&str) -> String,
        lang: Lang,
    ) -> (String, String) {
        if let Some(entry) = Entry::with_id(&target.rule) {
            return entry.advice(&target.name, &target.values, quote, lang);
        }
        let (name, tag) = (quote(self.name_in(lang)), format!("{TAG}{}", self.id));
        let notes = self.notes.iter().map(|note| quote(note)).join(", ");
        let action = tr!(
            lang,
            "Test {name}, and give the test the tag {tag}",
            "{name}をテストし、そのテストにタグ {tag} を付ける"
        );
        match notes.is_empty() {
            true => (
                action,
                tr!(
                    lang,
                    "the app does what the sheet says",
                    "観点表のとおりに動作する"
                ),
            ),
            false => (
                action,
                tr!(
                    lang,
                    "the app does what the sheet says: {notes}",
                    "観点表のとおりに動作する（{notes}）"
                ),
            ),
        }
    }

    /// The advice as one plain sentence.
    pub fn what_to_write(&self, target: &ViewpointTarget, lang: Lang) -> String {
        let (action, expected) = self.advice(target, &|text| lang.quote(text), lang);
        tr!(
            lang,
            "{action}, and check that {expected}.",
            "{action}。期待結果: {expected}。"
        )
    }
}

/// Whether any first test of a page or a control covers a rule.
pub fn is_a_first_test(rule: &str) -> bool {
    matches!(
        rule,
        "initial_display" | "navigation" | "valid_input" | "download" | "confirm"
    )
}

/// Whether a rule is about a limit on what one field takes.
fn is_of_a_limit(rule: &str) -> bool {
    matches!(
        rule,
        "required_input" | "format" | "min_length" | "max_length" | "min_value" | "max_value"
    )
}

/// Whether an input that the app refuses covers a rule.
pub fn is_of_a_refusal(rule: &str) -> bool {
    is_of_a_limit(rule) || matches!(rule, "field_agreement" | "error_message")
}

/// Whether a rule's test is a form's valid case, with one value changed.
pub fn varies_one_value(rule: &str) -> bool {
    is_of_a_limit(rule) || matches!(rule, "full_width" | "half_width" | "symbols")
}

/// Each missing target with its viewpoint, the most urgent first.
pub fn missing(
    viewpoints: &[Viewpoint],
    lowest: Priority,
) -> impl Iterator<Item = (&Viewpoint, &ViewpointTarget)> {
    let urgent = viewpoints
        .iter()
        .filter(|viewpoint| viewpoint.priority <= lowest);
    let all = urgent.sorted_by_key(|viewpoint| viewpoint.priority);
    all.flat_map(|viewpoint| {
        viewpoint
            .targets
            .iter()
            .map(move |target| (viewpoint, target))
    })
    .filter(|(_, target)| target.state == State::Missing)
}

/// Of targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub covered: usize,
    pub claimed: usize,
    pub missing: usize,
}

impl Counts {
    pub fn from_viewpoints<'v>(viewpoints: impl IntoIterator<Item = &'v Viewpoint>) -> Self {
        let targets = viewpoints
            .into_iter()
            .flat_map(|viewpoint| &viewpoint.targets);
        targets.fold(Self::default(), |mut counts, target| {
            *match target.state {
                State::Covered => &mut counts.covered,
                State::Claimed => &mut counts.claimed,
                State::Missing => &mut counts.missing,
            } += 1;
            counts
        })
    }

    pub fn done(self) -> usize {
        self.covered + self.claimed
    }

    pub fn total(self) -> usize {
        self.covered + self.claimed + self.missing
    }

    /// `None` if no viewpoint was judged.
    pub fn describe(self, lang: Lang) -> Option<String> {
        let (covered, claimed, missing, total) =
            (self.covered, self.claimed, self.missing, self.total());
        (total > 0).then(|| match claimed {
            0 => tr!(lang, "{covered} of {total} covered", "{total} 件中 {covered} 件が実施済み"),
            _ => tr!(
                lang,
                "{covered} of {total} covered, {claimed} only claimed, {missing} missing",
                "{total} 件中 {covered} 件が実施済み、{claimed} 件がタグによる申告のみ、{missing} 件が未実施"
            ),
        })
    }
}
