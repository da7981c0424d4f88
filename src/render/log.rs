//! The analysis as a person reads it in a CI log.

use crate::analysis::criteria;
use crate::analysis::output::Coverage;
use crate::lang::{Lang, tr};
use crate::risk::Level;
use crate::text::shorten;

const TOP_GAPS: usize = 5;
const TOP_FINDINGS: usize = 8;

/// First the health of the evidence, then the counts, the top gaps and the decision.
pub fn analysis(coverage: &Coverage, lang: Lang) -> Vec<String> {
    let health = coverage.evidence.describe(lang);
    let tests = coverage.tests.describe(lang);
    let figure = coverage.coverage_summary.describe(lang);
    let mut lines = vec![tr!(lang, "Evidence: {health}", "証跡: {health}")];
    lines.extend(
        coverage
            .evidence
            .problems_in(lang)
            .iter()
            .map(|problem| format!("  - {problem}")),
    );
    lines.push(tr!(lang, "Tests:    {tests}", "テスト: {tests}"));
    lines.push(tr!(lang, "Coverage: {figure}", "カバレッジ: {figure}"));
    lines.extend(
        coverage
            .coverage_summary
            .describe_drafts(lang)
            .map(|owed| format!("  {owed}")),
    );
    lines.extend(proof(coverage, lang));
    let viewpoints = coverage.coverage_summary.viewpoints.describe(lang);
    lines
        .extend(viewpoints.map(|counts| tr!(lang, "Viewpoints: {counts}", "テスト観点: {counts}")));
    if let Some(changes) = &coverage.baseline {
        let changes = changes.describe(lang);
        lines.push(tr!(lang, "Baseline: {changes}", "ベースライン: {changes}"));
    }
    if !coverage.criteria.is_empty() {
        let counts = criteria::describe(&coverage.criteria, lang);
        lines.push(tr!(lang, "Criteria: {counts}", "受け入れ基準: {counts}"));
        lines.extend(
            criteria::by_urgency(&coverage.criteria)
                .into_iter()
                .map(|criterion| {
                    let (state, rank) = (criterion.state.label(lang), criterion.rank(lang));
                    format!(
                        "  {state:<7} {rank:<9} {} {}",
                        criterion.tag,
                        shorten(&criterion.title, 100)
                    )
                }),
        );
    }
    let gaps = coverage.things_to_test();
    if !gaps.is_empty() {
        let (shown, all) = (gaps.len().min(TOP_GAPS), coverage.coverage_summary.gaps());
        lines.push(tr!(
            lang,
            "Top gaps ({shown} of {all}):",
            "優先度の高い未テスト箇所（{all} 件中 {shown} 件）:"
        ));
        for (gap, others) in &gaps[..shown] {
            let others = gap
                .describe_others(*others, lang)
                .map(|others| format!(" ({others})"))
                .unwrap_or_default();
            let priority = gap.gap().priority();
            lines.push(format!(
                "  {:<6} {priority:>2}  {}{others}",
                Level::of(priority).label(lang),
                shorten(&gap.describe(lang), 160)
            ));
        }
    }
    let (warnings, findings): (Vec<_>, Vec<_>) = coverage
        .findings
        .iter()
        .partition(|finding| finding.kind.is_warning());
    if !findings.is_empty() {
        let (shown, all) = (findings.len().min(TOP_FINDINGS), findings.len());
        lines.push(tr!(
            lang,
            "Findings ({shown} of {all}):",
            "指摘（{all} 件中 {shown} 件）:"
        ));
        lines.extend(
            findings[..shown]
                .iter()
                .map(|finding| format!("  - {}", shorten(&finding.describe(lang), 400))),
        );
    }
    lines.extend(
        warnings
            .iter()
            .take(4 * TOP_FINDINGS)
            .map(|finding| tr!(lang, "warning: {}", "警告: {}", finding.message_in(lang))),
    );
    let decision = coverage.decision.describe(lang);
    lines.push(tr!(lang, "Decision: {decision}", "判定: {decision}"));
    lines
}

fn proof(coverage: &Coverage, lang: Lang) -> Vec<String> {
    let counts = coverage.coverage_summary.proof;
    let estimate = counts
        .describe_estimate(lang)
        .map(|estimate| format!("  {estimate}"));
    if !coverage.shows_proof() {
        return Vec::from_iter(estimate);
    }
    let figures = counts.describe(lang);
    let mut lines = vec![tr!(lang, "Proof:    {figures}", "実証: {figures}")];
    lines.extend(estimate);
    if coverage.faults.is_empty() {
        lines.push(tr!(
            lang,
            "  only proven squares count; run `othello plan --faults`",
            "  実証済みのマスだけを数えます。`othello plan --faults` を実行してください"
        ));
    }
    lines.extend(
        coverage
            .describe_unclear_faults(lang)
            .map(|unclear| format!("  {unclear}")),
    );
    let unnoticed = coverage.unnoticed();
    if !unnoticed.is_empty() {
        let (shown, all) = (unnoticed.len().min(TOP_GAPS), unnoticed.len());
        lines.push(tr!(
            lang,
            "Unnoticed faults ({shown} of {all}):",
            "見逃された故障（{all} 件中 {shown} 件）:"
        ));
    }
    for (square, fault) in unnoticed.into_iter().take(TOP_GAPS) {
        lines.push(format!("  - {}", fault.describe(square, lang)));
        lines.extend(
            fault
                .advice(lang)
                .iter()
                .map(|line| format!("      {line}")),
        );
    }
    lines
}
