//! Risk is impact times probability, each from 1 to 5, with the reasons.

mod impact;
mod probability;
mod subject;

use serde::{Deserialize, Serialize};

pub use self::subject::{Audience, FormUse, Signs, Subject};
use crate::config::RiskRule;
use crate::lang::{Lang, Text, tr};

/// The score of a page or a control, with its reasons.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Risk {
    pub impact: u8,
    pub probability: u8,
    /// Impact times probability.
    pub priority: u8,
    pub reasons: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons_ja: Vec<String>,
}

/// A range of priorities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    High,
    Medium,
    #[default]
    Low,
}

impl Level {
    pub fn of_priority(priority: u8) -> Self {
        match priority {
            15.. => Self::High,
            9.. => Self::Medium,
            _ => Self::Low,
        }
    }

    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::High => tr!(lang, "high", "高"),
            Self::Medium => tr!(lang, "medium", "中"),
            Self::Low => tr!(lang, "low", "低"),
        }
    }

    pub fn describe(self, lang: Lang) -> String {
        tr!(lang, "{} risk", "リスク{}", self.label(lang))
    }
}

impl Risk {
    pub fn new(impact: u8, probability: u8, reasons: Vec<Text>) -> Self {
        let (reasons, reasons_ja) = Text::unzip(reasons);
        Self {
            impact,
            probability,
            priority: impact * probability,
            reasons,
            reasons_ja,
        }
    }

    pub fn level(&self) -> Level {
        Level::of_priority(self.priority)
    }

    pub fn reasons_in(&self, lang: Lang) -> &[String] {
        lang.pick(&self.reasons, &self.reasons_ja)
    }
}

/// `rules` are those of the config that apply.
pub fn assess(subject: &Subject, rules: &[&RiskRule]) -> Risk {
    let (mut impact, mut reasons) = impact::score(subject);
    let (mut probability, more_reasons) = probability::score(subject, impact);
    reasons.extend(more_reasons);
    // The config has the last word, and its first rule that gives a score wins.
    for rule in rules.iter().rev() {
        impact = rule.impact.unwrap_or(impact);
        probability = rule.probability.unwrap_or(probability);
        reasons.insert(
            0,
            Text {
                en: rule.reason.clone(),
                ja: rule.reason.clone(),
            },
        );
    }
    Risk::new(impact, probability, reasons)
}

/// `page` is a pattern of the subject's page.
pub fn applies(rule: &RiskRule, subject: &Subject, page: &str) -> bool {
    let matcher = rule.matcher();
    match (subject.control, subject.readout) {
        (Some(control), _) => matcher.matches_control(page, &control.name, &control.selectors),
        (_, Some(readout)) => matcher.matches_control(page, &readout.label, &readout.selectors),
        _ => matcher.matches_page(page),
    }
}
