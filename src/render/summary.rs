//! summary.md: the report's first screen as Markdown.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::{Report, changes};
use crate::analysis::criteria;
use crate::analysis::output::{Changes, Coverage, Finding};
use crate::board::advice::Suggestion;
use crate::evidence::run::Status;
use crate::lang::{Lang, count, tr};
use crate::text::ci_log::defuse;
use crate::text::markdown::code_span;
use crate::text::{pattern, shorten};

/// How many rows each table may have, from the fullest summary to the barest.
const ROWS: [usize; 4] = [10, 5, 2, 0];

/// Untrusted text in a code span, where markup and mentions have no effect.
pub fn inert(text: &str) -> String {
    // Bots read a comment's raw text, code spans and all.
    pattern!(MENTION, r"(^|[^A-Za-z0-9])@");
    let text = defuse(&shorten(text, 300));
    code_span(MENTION.replace_all(&text, "$1@\u{200b}"))
}

/// Parsers disagree on whether a pipe after two backslashes ends a cell.
fn cell(text: &str) -> String {
    inert(text).replace("\\|", "\\ |").replace('|', "\\|")
}

pub fn render(report: &Report) -> Result<String> {
    Ok(with_rows(report, ROWS[0]))
}

/// The fullest summary that fits, or else the barest.
pub fn within(report: &Report, max_bytes: usize) -> String {
    let mut summaries = ROWS.iter().map(|&rows| with_rows(report, rows));
    summaries
        .find(|summary| summary.len() <= max_bytes)
        .unwrap_or_else(|| with_rows(report, 0))
}

fn with_rows(report: &Report, rows: usize) -> String {
    let mut lines = head(report, rows);
    // A verdict is never left out.
    lines.extend(gates(report).lines(usize::MAX, report.lang));
    let lines_of = |table: fn(&Report) -> Table| table(report).lines(rows, report.lang);
    let Some(baseline) = &report.coverage.baseline else {
        let tables = [
            offenders,
            criteria,
            unnoticed,
            gaps,
            failures,
            new_findings,
            trend,
        ];
        lines.extend(tables.into_iter().flat_map(lines_of));
        return lines.join("\n") + "\n";
    };
    let tables = [
        changes,
        offenders,
        criteria,
        unnoticed,
        failures,
        new_findings,
    ];
    lines.extend(tables.into_iter().flat_map(lines_of));
    let folded = [gaps, old_findings, trend].into_iter().flat_map(lines_of);
    let folded = folded.collect_vec();
    if !folded.is_empty() {
        let title = already_so(report.coverage, baseline, report.lang);
        lines.push(format!("\n<details><summary>{title}</summary>"));
        lines.extend(folded);
        lines.push("\n</details>".to_owned());
    }
    lines.join("\n") + "\n"
}

/// The line behind which a summary with a baseline folds all that is no news.
fn already_so(coverage: &Coverage, baseline: &Changes, lang: Lang) -> String {
    let news = BTreeSet::from_iter(baseline.new_gaps.iter().chain(&baseline.lost));
    let features = coverage.board().features_to_test().into_iter();
    let features = features.filter(|own| own.gaps.iter().any(|gap| !news.contains(gap.id())));
    let findings = coverage.findings.iter().filter(|own| own.is_old);
    let (features, findings) = (features.count(), findings.count());
    let (some_features, some_findings) = (count(features, "feature"), count(findings, "finding"));
    tr!(
        lang,
        "As in the baseline: {some_features} with gaps, and {some_findings}",
        "ベースラインから変わらないもの: テストが足りない機能 {features} 件、指摘 {findings} 件"
    )
}

fn head(report: &Report, rows: usize) -> Vec<String> {
    let Report { coverage, lang, .. } = *report;
    let figure = coverage.coverage_summary.describe(lang);
    let item = |label: String, value: String| format!("- **{label}:** {value}");
    let mut lines = vec![
        format!("## Othello: {figure}\n"),
        item(
            tr!(lang, "Evidence", "証跡"),
            coverage.evidence.describe(lang),
        ),
    ];
    let problems = coverage.evidence.problems_in(lang);
    let shown = problems.iter().take(rows);
    lines.extend(shown.map(|problem| format!("  - {}", inert(problem))));
    lines.extend(more(problems.len(), rows, lang).map(|more| format!("  - {more}")));
    let unopened = coverage.coverage_summary.describe_unopened(lang);
    lines
        .extend(unopened.map(|text| item(tr!(lang, "Unopened pages", "開いていないページ"), text)));
    let never_run = coverage.coverage_summary.describe_never_run(lang);
    lines.extend(never_run.map(|text| item(tr!(lang, "Skipped", "スキップ"), text)));
    let drafts = coverage.coverage_summary.describe_drafts(lang);
    lines.extend(drafts.map(|owed| item(tr!(lang, "Drafts", "ドラフト"), owed)));
    let features = coverage.coverage_summary.features.describe(lang);
    lines.extend(features.map(|counts| item(tr!(lang, "Features", "機能"), counts)));
    let proof = coverage.coverage_summary.proof;
    lines.extend(
        coverage
            .shows_proof()
            .then(|| item(tr!(lang, "Proof", "実証"), proof.describe(lang))),
    );
    let viewpoints = coverage.coverage_summary.viewpoints.describe(lang);
    lines.extend(viewpoints.map(|counts| item(tr!(lang, "Viewpoints", "テスト観点"), counts)));
    lines.push(item(
        tr!(lang, "Tests", "テスト"),
        coverage.tests.describe(lang),
    ));
    let criteria = Some(&coverage.criteria).filter(|criteria| !criteria.is_empty());
    lines.extend(criteria.map(|criteria| {
        item(
            tr!(lang, "Criteria", "受け入れ基準"),
            criteria::describe(criteria, lang),
        )
    }));
    let baseline = coverage.baseline.iter();
    lines.extend(baseline.map(|changes| {
        item(
            tr!(lang, "Baseline", "ベースライン"),
            changes.describe(coverage.coverage_summary.credit, lang),
        )
    }));
    if coverage.in_loop {
        lines.push(item(
            tr!(lang, "Decision", "判定"),
            coverage.describe_decision(lang),
        ));
        lines.extend(
            coverage
                .describe_open_risks(lang)
                .map(|risks| format!("  - {risks}")),
        );
    }
    lines
}

fn more(all: usize, shown: usize, lang: Lang) -> Option<String> {
    let more = all.checked_sub(shown).filter(|&more| more > 0)?;
    Some(match shown {
        0 => tr!(
            lang,
            "{more} in the HTML report.",
            "{more} 件。HTML レポートを参照してください。"
        ),
        _ => tr!(
            lang,
            "And {more} more in the HTML report.",
            "ほか {more} 件は HTML レポートを参照してください。"
        ),
    })
}

struct Table {
    title: String,
    header: String,
    rows: Vec<String>,
}

impl Table {
    fn lines(&self, limit: usize, lang: Lang) -> Vec<String> {
        if self.rows.is_empty() {
            return Vec::new();
        }
        let mut lines = vec![format!("\n### {}", self.title)];
        if limit > 0 {
            let rule = "|---".repeat(self.header.split('|').count());
            lines.push(format!("\n| {} |\n{rule}|", self.header));
            lines.extend(self.rows.iter().take(limit).map(|row| format!("| {row} |")));
        }
        lines.extend(more(self.rows.len(), limit, lang).map(|more| format!("\n{more}")));
        lines
    }
}

fn gates(&Report { gates, lang, .. }: &Report) -> Table {
    let rows = gates.iter().map(|gate| {
        let verdict = if gate.passed {
            tr!(lang, "passed", "合格")
        } else {
            tr!(lang, "**failed**", "**不合格**")
        };
        format!("{} | {verdict} | {}", gate.name, gate.message)
    });
    Table {
        title: tr!(lang, "Gates", "ゲート"),
        header: tr!(lang, "Gate | Result | Why", "ゲート | 結果 | 理由"),
        rows: rows.collect(),
    }
}

/// The gates take turns, so that one long list cannot crowd out the others.
fn offenders(&Report { gates, lang, .. }: &Report) -> Table {
    let mut rows: Vec<_> = gates
        .iter()
        .flat_map(|gate| {
            let row = |detail: &String| format!("{} | {}", gate.name, cell(detail));
            gate.details.iter().map(row).enumerate()
        })
        .collect();
    rows.sort_by_key(|(turn, _)| *turn);
    Table {
        title: tr!(lang, "What failed the gates", "ゲート不合格の原因"),
        header: tr!(lang, "Gate | Cause", "ゲート | 原因"),
        rows: rows.into_iter().map(|(_, row)| row).collect(),
    }
}

fn criteria(&Report { coverage, lang, .. }: &Report) -> Table {
    let rows = criteria::by_urgency(&coverage.criteria)
        .into_iter()
        .map(|criterion| {
            let (id, title) = (cell(&criterion.id), cell(&criterion.title));
            format!(
                "{id} | {} | {} | {title}",
                criterion.state.label(lang),
                criterion.rank(lang)
            )
        });
    Table {
        title: tr!(lang, "Acceptance criteria", "受け入れ基準"),
        header: tr!(
            lang,
            "Criterion | State | Priority | Scenario",
            "基準 | 状態 | 優先度 | シナリオ"
        ),
        rows: rows.collect(),
    }
}

fn changes(&Report { coverage, lang, .. }: &Report) -> Table {
    let all = coverage.baseline.iter();
    let all = all.flat_map(|own| changes::list(own, coverage, lang));
    Table {
        title: tr!(lang, "Changes since the baseline", "ベースラインからの変化"),
        header: tr!(lang, "Change | What", "変化 | 対象"),
        rows: Vec::from_iter(all.map(|(kind, what)| format!("{kind} | {}", cell(&what)))),
    }
}

fn unnoticed(&Report { coverage, lang, .. }: &Report) -> Table {
    let rows = coverage.unnoticed().into_iter().map(|(square, fault)| {
        // Only a part of longer code would mislead.
        let code = match &fault.suggestion {
            Some(Suggestion { before, after, .. }) if before.is_empty() => cell(&after.join(" ")),
            _ => tr!(lang, "See the HTML report", "HTML レポートを参照"),
        };
        format!(
            "{} | {} | {} | {code}",
            cell(&square.describe(lang)),
            fault.breakage(lang),
            cell(&fault.place())
        )
    });
    Table {
        title: tr!(lang, "Unnoticed faults", "見逃された故障"),
        header: tr!(
            lang,
            "Page or control | No test fails when | After this line | Add",
            "対象 | 見逃す故障 | この行の後に | 追加する検証"
        ),
        rows: rows.collect(),
    }
}

fn gaps(&Report { coverage, lang, .. }: &Report) -> Table {
    let rows = coverage
        .board()
        .features_to_test()
        .into_iter()
        .map(|feature| {
            format!(
                "{} | {} | {} | {}",
                feature.level().label(lang),
                cell(&feature.describe(lang)),
                feature.state().label(lang),
                feature
                    .describe_gaps(lang)
                    .as_deref()
                    .map(cell)
                    .unwrap_or_default()
            )
        });
    Table {
        title: tr!(lang, "What to test next", "次にテストする箇所"),
        header: tr!(
            lang,
            "Risk | Feature | State | To test",
            "リスク | 機能 | 状態 | テストする箇所"
        ),
        rows: rows.collect(),
    }
}

fn failures(&Report { coverage, lang, .. }: &Report) -> Table {
    let rows = coverage.tests_with(Status::Failed).map(|test| {
        let error = test.failures.last().map_or("", |failure| &failure.message);
        format!("{} | {}", cell(&test.id), cell(error))
    });
    Table {
        title: tr!(lang, "Failed tests", "失敗したテスト"),
        header: tr!(lang, "Test | Error", "テスト | エラー"),
        rows: rows.collect(),
    }
}

fn new_findings(report: &Report) -> Table {
    let is_listed = |own: &Finding| report.coverage.baseline.is_some() && changes::is_a_change(own);
    findings(report, &|own| !own.is_old && !is_listed(own))
}

fn old_findings(report: &Report) -> Table {
    findings(report, &|own| own.is_old)
}

fn findings(
    &Report { coverage, lang, .. }: &Report,
    is_wanted: &dyn Fn(&Finding) -> bool,
) -> Table {
    let wanted = coverage.findings.iter().filter(|own| is_wanted(own));
    let rows = wanted.map(|finding| {
        format!(
            "{} | {} | {}",
            finding.kind.label(lang),
            cell(finding.message_in(lang)),
            finding.test.as_deref().map(cell).unwrap_or_default()
        )
    });
    Table {
        title: tr!(lang, "Findings", "指摘"),
        header: tr!(lang, "Kind | Finding | Test", "種類 | 内容 | テスト"),
        rows: rows.collect(),
    }
}

fn trend(&Report { coverage, lang, .. }: &Report) -> Table {
    let earlier = coverage.trend.len().saturating_sub(ROWS[0]);
    let rows = coverage.trend.iter().skip(earlier).map(|point| {
        let figure = point.percentage.map_or_else(
            || "–".to_owned(),
            |percentage| format!("{percentage:.1}% ({}/{})", point.credited, point.squares),
        );
        let (passed, failed) = (point.tests.passed + point.tests.flaky, point.tests.failed);
        format!("{} | {figure} | {passed} | {failed}", point.iteration)
    });
    Table {
        title: tr!(lang, "Trend", "推移"),
        header: match coverage.in_loop {
            true => tr!(
                lang,
                "Iteration | Coverage | Passed | Failed",
                "イテレーション | カバレッジ | 成功 | 失敗"
            ),
            false => tr!(
                lang,
                "Run | Coverage | Passed | Failed",
                "実行 | カバレッジ | 成功 | 失敗"
            ),
        },
        rows: rows.filter(|_| coverage.trend.len() > 1).collect(),
    }
}
