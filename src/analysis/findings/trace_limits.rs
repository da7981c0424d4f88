//! What the traces did not show, and which may make the figure a little off.

use std::collections::BTreeMap;

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::lang::{count, tr};

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let test_recordings = || context.board.current_recordings(context.suite);
    let mut findings = Vec::new();
    if let Some(format) = test_recordings()
        .filter_map(|recorded| recorded.recording.newer_format)
        .max()
    {
        let text = tr!(
            both,
            "trace format {format} is newer than this Othello knows, and was read as far as possible. Upgrade Othello",
            "トレース形式 {format} はこの Othello より新しいため、読める範囲だけを使いました。Othello を更新してください"
        );
        findings.push(Finding::new(FindingKind::NewerFormat, text));
    }
    let number = test_recordings()
        .filter(|recorded| !recorded.recording.lacks.is_empty())
        .count();
    if number > 0 {
        let traces = count(number, "trace");
        let text = tr!(
            both,
            "an earlier Othello read {traces}, so the figure may be too high, and some controls may lack a label or count twice. Collect these traces again",
            "{number} 件のトレースは以前の Othello で読み込まれたため、数値が高すぎることがあります。ラベルがない、または重複して数えられるコントロールもありえます。もう一度 collect してください"
        );
        findings.push(Finding::new(FindingKind::OlderEvidence, text));
    }
    let mut sheets = BTreeMap::new();
    for recorded in test_recordings() {
        for url in &recorded.recording.missing_sheets {
            let address = context
                .board
                .places
                .of(url)
                .map_or_else(|| url.clone(), |place| place.address.to_string());
            sheets.entry(address).or_insert(recorded.test);
        }
    }
    for (sheet, test) in sheets {
        let text = tr!(
            both,
            "the stylesheet {sheet} is not in the trace, so controls that it hides may be counted",
            "スタイルシート {sheet} がトレースにないため、非表示のコントロールが数えられている可能性があります"
        );
        findings.push(
            Finding::new(FindingKind::MissingStylesheet, text)
                .in_test(&context.suite.tests[test].id),
        );
    }
    let number = test_recordings()
        .filter(|recorded| recorded.execution.run.is_none() && !recorded.recording.from_runner)
        .count();
    if number > 0 {
        let traces = count(number, "trace");
        let text = tr!(
            both,
            "no report gives the outcome of {traces}, so each is taken as passed unless its last step failed. Collect the run's JUnit XML too",
            "{number} 件のトレースは結果が不明なため、最後のステップが失敗していなければ成功とみなしました。JUnit XML も collect してください"
        );
        findings.push(Finding::new(FindingKind::AssumedOutcome, text));
    }
    if let Some(first) = coverage.unattributed.first() {
        let number = coverage.unattributed.len();
        let actions = count(number, "action");
        let text = tr!(
            both,
            "{actions} named no control and tested none, as with a click at coordinates or from a script",
            "{number} 件の操作は対象のコントロールを特定できず、カバレッジに数えていません（座標やスクリプトによるクリックなど）"
        );
        findings.push(Finding::new(FindingKind::Unattributed, text).in_test(&first.test));
    }
    findings
}
