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
mod stale_locator;
mod stuck;
mod trace_limits;
mod unclear_runs;
mod unnamed_controls;
mod viewpoint_tags;
mod weaknesses;

use super::context::Context;
use super::output::{Coverage, Finding, Kind};
use crate::evidence::ids::TestId;
use crate::lang::{Lang, Text};

impl Kind {
    pub fn label(self, lang: Lang) -> &'static str {
        match self {
            Self::NewlySkipped => lang.pick("Newly skipped", "新たなスキップ"),
            Self::Removed => lang.pick("Test removed", "テストの削除"),
            Self::LostChecks => lang.pick("Assertions lost", "検証の減少"),
            Self::LostCoverage => lang.pick("Coverage lost", "カバレッジの喪失"),
            Self::SwallowedFailure => lang.pick("Swallowed failure", "握りつぶされた失敗"),
            Self::NoCheck => lang.pick("No assertion", "検証なし"),
            Self::WeakCheck => lang.pick("Weak assertion", "弱い検証"),
            Self::IdleStep => lang.pick("Step without effect", "効果のない操作"),
            Self::StaleLocator => lang.pick("Stale locator", "古いロケーター"),
            Self::ProbeError => lang.pick("Error in a probe", "プローブ中のエラー"),
            Self::PageError => lang.pick("Error on a page", "ページの例外"),
            Self::ServerError => lang.pick("Server error", "サーバーエラー"),
            Self::BrokenLink => lang.pick("Broken link", "リンク切れ"),
            Self::CountMismatch => lang.pick("Counts disagree", "件数の不一致"),
            Self::UnconfirmedResult => lang.pick("Unconfirmed result", "未確認の結果"),
            Self::NoVisibleEffect => lang.pick("No visible effect", "画面の変化なし"),
            Self::Stuck => lang.pick("No progress", "進展なし"),
            Self::NewerFormat => lang.pick("Newer trace format", "新しいトレース形式"),
            Self::OlderEvidence => lang.pick("Older evidence", "古い証跡"),
            Self::MissingStylesheet => lang.pick("Missing stylesheet", "スタイルシートの欠落"),
            Self::AssumedOutcome => lang.pick("Assumed outcome", "推定した結果"),
            Self::UnlabelledRuns => lang.pick("Unlabelled runs", "ラベルのない実行"),
            Self::NoReport => lang.pick("No report", "レポートなし"),
            Self::Unattributed => lang.pick("Unknown control", "対象が不明な操作"),
            Self::UnusedRule => lang.pick("Unused rule", "使われていないルール"),
            Self::OtherOrigin => lang.pick("Another origin", "別のオリジン"),
            Self::UnknownViewpoint => lang.pick("Unknown viewpoint", "不明な観点"),
            Self::PatternSuggestion => lang.pick("Suggested pattern", "パターンの提案"),
            Self::UnnamedControl => lang.pick("No accessible name", "名前のないコントロール"),
        }
    }

    /// Whether it says that the figure may be off, and so belongs in the log as a warning.
    pub fn is_warning(self) -> bool {
        matches!(
            self,
            Self::NewerFormat
                | Self::OlderEvidence
                | Self::UnlabelledRuns
                | Self::NoReport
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
    pub fn new(kind: Kind, text: Text) -> Self {
        Self {
            kind,
            test: None,
            message: text.en,
            message_ja: text.ja,
            page: None,
            weakens: false,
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
    stale_locator::find,
    stuck::find,
    trace_limits::find,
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
