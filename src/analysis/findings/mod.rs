//! Things worth a person's attention. Each rule is one file.

mod agent_report;
mod config_advice;
mod error_responses;
mod idle_steps;
mod lost_checks;
mod lost_coverage;
mod newly_skipped;
mod other_origins;
mod page_errors;
mod probes;
mod removed;
mod set_aside;
mod stale_locator;
mod stuck;
mod trace_limits;
mod unchecked_steps;
mod unclear_runs;
mod unnamed_controls;
mod viewpoint_tags;
mod weaknesses;

use super::context::Context;
use super::output::{Coverage, Finding, FindingKind};
use crate::evidence::ids::TestId;
use crate::lang::{Lang, Text, tr};

impl FindingKind {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::NewlySkipped => tr!(lang, "Newly skipped", "新たなスキップ"),
            Self::Removed => tr!(lang, "Test removed", "テストの削除"),
            Self::LostChecks => tr!(lang, "Assertions lost", "検証の減少"),
            Self::LostCoverage => tr!(lang, "Coverage lost", "カバレッジの喪失"),
            Self::SwallowedFailure => tr!(lang, "Swallowed failure", "握りつぶされた失敗"),
            Self::NoCheck => tr!(lang, "No assertion", "検証なし"),
            Self::WeakCheck => tr!(lang, "Weak assertion", "弱い検証"),
            Self::UncheckedSteps => tr!(lang, "Unchecked steps", "検証されない操作"),
            Self::SetAside => tr!(lang, "Set aside", "保留"),
            Self::IdleStep => tr!(lang, "Step without effect", "効果のない操作"),
            Self::StaleLocator => tr!(lang, "Stale locator", "古いロケーター"),
            Self::ProbeError => tr!(lang, "Error in a probe", "プローブ中のエラー"),
            Self::PageError => tr!(lang, "Error on a page", "ページの例外"),
            Self::ServerError => tr!(lang, "Server error", "サーバーエラー"),
            Self::BrokenLink => tr!(lang, "Broken link", "リンク切れ"),
            Self::CountMismatch => tr!(lang, "Counts disagree", "件数の不一致"),
            Self::UnconfirmedResult => tr!(lang, "Unconfirmed result", "未確認の結果"),
            Self::NoVisibleEffect => tr!(lang, "No visible effect", "画面の変化なし"),
            Self::Stuck => tr!(lang, "No progress", "進展なし"),
            Self::NewerFormat => tr!(lang, "Newer trace format", "新しいトレース形式"),
            Self::OlderEvidence => tr!(lang, "Older evidence", "古い証跡"),
            Self::MissingStylesheet => tr!(lang, "Missing stylesheet", "スタイルシートの欠落"),
            Self::AssumedOutcome => tr!(lang, "Assumed outcome", "推定した結果"),
            Self::UnlabelledRuns => tr!(lang, "Unlabelled runs", "ラベルのない実行"),
            Self::Unattributed => tr!(lang, "Unknown control", "対象が不明な操作"),
            Self::UnusedRule => tr!(lang, "Unused rule", "使われていないルール"),
            Self::OtherOrigin => tr!(lang, "Another origin", "別のオリジン"),
            Self::UnknownViewpoint => tr!(lang, "Unknown viewpoint", "不明な観点"),
            Self::PatternSuggestion => tr!(lang, "Suggested pattern", "パターンの提案"),
            Self::UnnamedControl => tr!(lang, "No accessible name", "名前のないコントロール"),
        }
    }

    /// Whether it says that the figure may be off, and so belongs in the log as a warning.
    pub fn is_warning(self) -> bool {
        matches!(
            self,
            Self::NewerFormat
                | Self::OlderEvidence
                | Self::UnlabelledRuns
                | Self::MissingStylesheet
                | Self::AssumedOutcome
                | Self::UnusedRule
                | Self::OtherOrigin
                | Self::UnknownViewpoint
                | Self::CountMismatch
        )
    }
}

impl Finding {
    pub fn new(kind: FindingKind, text: Text) -> Self {
        Self {
            kind,
            test: None,
            message: text.en,
            message_ja: text.ja,
            page: None,
            weakens: false,
            is_old: false,
        }
    }

    pub fn in_test(self, test: &TestId) -> Self {
        Self {
            test: Some(test.to_owned()),
            ..self
        }
    }

    pub fn weakening(self) -> Self {
        Self {
            weakens: true,
            ..self
        }
    }

    pub fn on_page(self, page: &str) -> Self {
        Self {
            page: Some(page.to_owned()),
            ..self
        }
    }

    pub fn message_in(&self, lang: Lang) -> &str {
        lang.pick(&self.message, &self.message_ja)
    }

    pub fn describe(&self, lang: Lang) -> String {
        let test = self
            .test
            .as_ref()
            .map(|test| format!(" ({test})"))
            .unwrap_or_default();
        format!("{}{test}", self.message_in(lang))
    }
}

type Rule = fn(&Context, &Coverage) -> Vec<Finding>;

const RULES: &[Rule] = &[
    agent_report::find,
    error_responses::find,
    config_advice::find,
    idle_steps::find,
    lost_checks::find,
    lost_coverage::find,
    newly_skipped::find,
    other_origins::find,
    page_errors::find,
    probes::find,
    removed::find,
    set_aside::find,
    stale_locator::find,
    stuck::find,
    trace_limits::find,
    unchecked_steps::find,
    unclear_runs::find,
    unnamed_controls::find,
    viewpoint_tags::find,
    weaknesses::find,
];

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let mut findings: Vec<_> = RULES
        .iter()
        .flat_map(|rule| rule(context, coverage))
        .collect();
    findings.sort();
    findings.dedup();
    findings
}
