//! Things worth a person's attention. Each rule is one file.

mod agent_report;
mod config_advice;
mod error_responses;
mod lost_checks;
mod lost_coverage;
mod newly_skipped;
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
    /// In English, its name in coverage.json.
    pub fn label(self, lang: Lang) -> String {
        let ja = match self {
            Self::NewlySkipped => "新たなスキップ",
            Self::Removed => "テストの削除",
            Self::LostChecks => "検証の減少",
            Self::LostCoverage => "カバレッジの喪失",
            Self::SwallowedFailure => "握りつぶされた失敗",
            Self::NoCheck => "検証なし",
            Self::WeakCheck => "弱い検証",
            Self::StaleLocator => "古いロケーター",
            Self::ProbeError => "プローブ中のエラー",
            Self::PageError => "ページの例外",
            Self::ServerError => "サーバーエラー",
            Self::BrokenLink => "リンク切れ",
            Self::CountMismatch => "件数の不一致",
            Self::UnconfirmedResult => "未確認の結果",
            Self::NoVisibleEffect => "画面の変化なし",
            Self::Stuck => "進展なし",
            Self::NewerFormat => "新しいトレース形式",
            Self::OlderEvidence => "古い証跡",
            Self::MissingStylesheet => "スタイルシートの欠落",
            Self::AssumedOutcome => "推定した結果",
            Self::UnlabelledRuns => "ラベルのない実行",
            Self::NoReport => "レポートなし",
            Self::Unattributed => "対象が不明な操作",
            Self::UnusedRule => "使われていないルール",
            Self::UnknownViewpoint => "不明な観点",
            Self::PatternSuggestion => "パターンの提案",
            Self::UnnamedControl => "名前のないコントロール",
        };
        lang.pick(self.to_string(), ja.to_owned())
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
        format!("{}: {}{test}", self.kind.label(lang), self.message_in(lang))
    }
}

type Rule = fn(&Context, &Coverage) -> Vec<Finding>;

const RULES: &[Rule] = &[
    agent_report::find,
    error_responses::find,
    config_advice::find,
    lost_checks::find,
    lost_coverage::find,
    newly_skipped::find,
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
