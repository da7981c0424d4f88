//! The analysis as a person reads it in a terminal or a CI log.

use crate::analysis::criteria;
use crate::analysis::output::{Coverage, Finding};
use crate::lang::{Lang, tr};
use crate::text::shorten;

/// With the few lines of `report`, this fills a screen of 24 rows.
const ROWS: usize = 20;
const COLUMNS: usize = 120;
/// How many gaps, and how many items of each other list, from the fullest log to the barest.
const LENGTHS: [(usize, usize); 5] = [(5, 5), (5, 3), (5, 2), (3, 2), (3, 1)];

/// The fullest log that fits a screen, or else the barest.
pub fn analysis(coverage: &Coverage, lang: Lang) -> Vec<String> {
    let mut lines = Vec::new();
    for (gaps, items) in LENGTHS {
        let mut log = Log {
            coverage,
            lang,
            items,
            lines: Vec::new(),
        };
        log.figures();
        log.proof();
        log.criteria();
        log.gaps(gaps);
        log.findings();
        log.decision();
        lines = log.lines;
        if lines.iter().map(|line| rows_of(line)).sum::<usize>() <= ROWS {
            break;
        }
    }
    lines
}

fn rows_of(line: &str) -> usize {
    // A Japanese letter takes three bytes and two columns.
    line.len().midpoint(line.chars().count()).div_ceil(COLUMNS)
}

struct Log<'a> {
    coverage: &'a Coverage,
    lang: Lang,
    items: usize,
    lines: Vec<String>,
}

impl Log<'_> {
    fn say(&mut self, line: String) {
        self.lines.push(line);
    }

    fn indent(&mut self, lines: impl IntoIterator<Item = String>) {
        self.lines
            .extend(lines.into_iter().map(|line| format!("  {line}")));
    }

    /// The first of some lines, and how many are left for the report.
    fn list(&mut self, lines: impl ExactSizeIterator<Item = String>) {
        let lang = self.lang;
        // Saying that one is left takes as much room as showing it.
        let shown = if lines.len() <= self.items + 1 {
            lines.len()
        } else {
            self.items
        };
        let more = lines.len() - shown;
        self.lines.extend(lines.take(shown));
        self.indent((more > 0).then(|| {
            tr!(
                lang,
                "and {more} more in the report",
                "ほか {more} 件はレポートにあります"
            )
        }));
    }

    fn figures(&mut self) {
        let Self { coverage, lang, .. } = *self;
        let (summary, tests) = (&coverage.coverage_summary, coverage.tests.describe(lang));
        self.say(tr!(lang, "Tests:    {tests}", "テスト: {tests}"));
        if !coverage.evidence.complete {
            self.say(tr!(
                lang,
                "Evidence: INCOMPLETE, so do not rely on the figure",
                "証跡: 不完全なため、数値は信頼できません"
            ));
            let problems = coverage.evidence.problems_in(lang).iter();
            self.list(problems.map(|problem| format!("  - {problem}")));
        }
        let figure = summary.describe(lang);
        self.say(tr!(lang, "Coverage: {figure}", "カバレッジ: {figure}"));
        self.indent(summary.describe_unopened(lang));
        self.indent(summary.describe_never_run(lang));
        self.indent(summary.describe_drafts(lang));
        if let Some(counts) = summary.features.describe(lang) {
            self.say(tr!(lang, "Features: {counts}", "機能: {counts}"));
        }
        if let Some(counts) = summary.viewpoints.describe(lang) {
            self.say(tr!(
                lang,
                "Viewpoints: {counts} (cases such as an empty field, or going back)",
                "テスト観点: {counts}"
            ));
        }
        if let Some(changes) = &coverage.baseline {
            let changes = changes.describe(coverage.coverage_summary.credit, lang);
            self.say(tr!(lang, "Baseline: {changes}", "ベースライン: {changes}"));
        }
    }

    fn proof(&mut self) {
        let Self { coverage, lang, .. } = *self;
        if !coverage.shows_proof() {
            return;
        }
        let counts = coverage.coverage_summary.proof;
        let figures = counts.describe(lang);
        self.say(tr!(lang, "Proof:    {figures}", "実証: {figures}"));
        self.indent(coverage.faults.is_empty().then(|| {
            tr!(
                lang,
                "only what is proven counts; run `othello plan --faults`",
                "実証済みの箇所だけを数えます。`othello plan --faults` を実行してください"
            )
        }));
        self.indent(coverage.describe_unclear_faults(lang));
        let unnoticed = coverage.unnoticed();
        if !unnoticed.is_empty() {
            let (shown, all) = (unnoticed.len().min(self.items), unnoticed.len());
            self.say(tr!(
                lang,
                "Unnoticed faults ({shown} of {all}):",
                "見逃された故障（{all} 件中 {shown} 件）:"
            ));
        }
        for (square, fault) in unnoticed.into_iter().take(self.items) {
            self.say(format!("  - {}", fault.describe(square, lang)));
            self.indent(fault.advice(lang).iter().map(|line| format!("    {line}")));
        }
    }

    fn criteria(&mut self) {
        let Self { coverage, lang, .. } = *self;
        if coverage.criteria.is_empty() {
            return;
        }
        let counts = criteria::describe(&coverage.criteria, lang);
        self.say(tr!(lang, "Criteria: {counts}", "受け入れ基準: {counts}"));
        self.list(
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

    fn gaps(&mut self, limit: usize) {
        let Self { coverage, lang, .. } = *self;
        let gaps = coverage.board().features_to_test();
        let (shown, all) = (gaps.len().min(limit), gaps.len());
        if all > 0 {
            self.say(tr!(
                lang,
                "What to test next ({shown} of {all}):",
                "次にテストする箇所（{all} 件中 {shown} 件）:"
            ));
        }
        for feature in &gaps[..shown] {
            let left = feature.describe_gaps(lang).map(|left| format!(" ({left})"));
            let level = feature.level().describe(lang);
            self.say(format!(
                "  {}  {}{}",
                lang.pick(format!("{level:<11}"), level),
                shorten(&feature.describe(lang), 160),
                left.unwrap_or_default()
            ));
        }
    }

    fn findings(&mut self) {
        let Self { coverage, lang, .. } = *self;
        let (warnings, findings): (Vec<&Finding>, Vec<_>) = coverage
            .findings
            .iter()
            .partition(|finding| finding.kind.is_warning());
        if !findings.is_empty() {
            let all = findings.len();
            self.say(tr!(
                lang,
                "Other problems ({all}):",
                "そのほかの指摘（{all} 件）:"
            ));
        }
        // They are in the order of their kinds, and one kind must not crowd out the others.
        let kinds = Vec::from_iter(findings.chunk_by(|a, b| a.kind == b.kind));
        self.list(kinds.into_iter().map(|alike| {
            let others = match alike.len() - 1 {
                0 => String::new(),
                more => tr!(
                    lang,
                    " (+{more} like it)",
                    "（同種の指摘がほかに {more} 件）"
                ),
            };
            format!("  - {}{others}", shorten(&alike[0].describe(lang), 300))
        }));
        self.list(
            warnings
                .iter()
                .map(|finding| tr!(lang, "warning: {}", "警告: {}", finding.message_in(lang))),
        );
    }

    fn decision(&mut self) {
        let Self { coverage, lang, .. } = *self;
        if coverage.in_loop {
            let decision = coverage.describe_decision(lang);
            self.say(tr!(lang, "Decision: {decision}", "判定: {decision}"));
            self.indent(coverage.describe_open_risks(lang));
        }
    }
}
