//! The top of the report: the figure, and whether to believe it.

use super::display::capitalize;
use crate::analysis::coverage::percentage;
use crate::analysis::output::Summary;
use crate::board::square::State;
use crate::config::Credit;
use crate::lang::{Lang, count, tr};
use crate::render::Report;

pub struct Overview {
    pub figure: Option<f64>,
    /// What must be read with the figure, or in its place.
    pub caveat: Option<String>,
    /// What the figure is the share of, and what it leaves out.
    pub meaning: Option<String>,
    pub trust: Trust,
    pub shares: Vec<Share>,
    pub pass_rate: String,
    pub healed: usize,
    pub ignored: usize,
}

pub struct Trust {
    /// `good`, `doubtful` or `bad`.
    pub tone: &'static str,
    pub headline: String,
    pub detail: String,
    /// Reasons for care that do not make the evidence incomplete, each with the section that tells more.
    pub cautions: Vec<(String, &'static str)>,
}

pub struct Share {
    pub state: String,
    pub label: String,
    pub squares: usize,
    /// Those of them that the filters can find. The others are known only from the baseline.
    pub on_board: usize,
}

/// "None" and "all" are claims that incomplete evidence cannot support.
pub fn showable(figure: Option<f64>, is_complete: bool) -> Option<f64> {
    figure.filter(|&figure| is_complete || (figure > 0.0 && figure < 100.0))
}

impl Overview {
    pub fn new(report: &Report) -> Self {
        let Report { coverage, lang, .. } = *report;
        let (summary, tests) = (&coverage.coverage_summary, &coverage.tests);
        let is_complete = coverage.evidence.complete;
        let figure = showable(summary.percentage, is_complete);
        let caveat = match figure {
            _ if is_reported(report) => Some(tr!(
                lang,
                "reported, not measured",
                "申告値であり、計測値ではありません"
            )),
            None if summary.percentage.is_none() => {
                Some(tr!(lang, "not measured", "計測できていません"))
            }
            None => Some(tr!(
                lang,
                "no figure on incomplete evidence",
                "証跡が不完全なため、数値は示しません"
            )),
            Some(_) if !is_complete => Some(tr!(lang, "provisional", "暫定値")),
            Some(_) => None,
        };
        let share = |state: State| {
            let counted = coverage.squares().filter(|square| !square.is_minor());
            let on_board = counted.filter(|square| square.state() == state);
            let on_board = on_board.count();
            let mut squares = on_board;
            if state == State::Untested {
                squares += summary.only_in_baseline;
            }
            Share {
                state: state.to_string(),
                label: state.describe(lang),
                squares,
                on_board,
            }
        };
        let (passed, ran) = (tests.passed + tests.flaky, tests.ran());
        let is_sound = is_complete && summary.percentage.is_some();
        Self {
            figure,
            caveat,
            meaning: summary.measured.then(|| meaning(summary, lang)),
            trust: Trust::new(report),
            shares: [
                State::Tested,
                State::Touched,
                State::Failing,
                State::Untested,
            ]
            .map(share)
            .into(),
            pass_rate: match showable(percentage(passed, ran), is_sound) {
                Some(rate) => format!("{rate:.1}%"),
                None if ran == 0 => "–".to_owned(),
                None => format!("{passed}/{ran}"),
            },
            healed: coverage.trend.iter().map(|point| point.healed).sum(),
            ignored: coverage.ignored.iter().map(|rule| rule.squares).sum(),
        }
    }
}

fn meaning(summary: &Summary, lang: Lang) -> String {
    let share = match summary.credit {
        Credit::Touched => tr!(
            lang,
            "This is the share that a passing test comes to.",
            "成功したテストが到達した箇所の割合です。"
        ),
        Credit::Tested | Credit::Proven => tr!(
            lang,
            "This is the share that could not break without a test failing.",
            "壊れるとテストが失敗する箇所の割合です。"
        ),
    };
    let left_out = summary.describe_unopened(lang).unwrap_or_else(|| {
        tr!(
            lang,
            "It leaves out what no trace shows, such as other records' states",
            "どのトレースにも現れない画面や状態は含みません"
        )
    });
    tr!(lang, "{share} {left_out}.", "{share}{left_out}。")
}

fn is_reported(report: &Report) -> bool {
    let summary = &report.coverage.coverage_summary;
    !summary.measured
        && report.coverage.evidence.browser_tests == 0
        && report.coverage.tests.ran() > 0
}

impl Trust {
    fn new(report: &Report) -> Self {
        let Report { coverage, lang, .. } = *report;
        let health = &coverage.evidence;
        let cautions = cautions(report);
        let is_measured = coverage.coverage_summary.percentage.is_some();
        let tone = if !health.complete || !is_measured && !is_reported(report) {
            "bad"
        } else if is_reported(report) || !cautions.is_empty() {
            "doubtful"
        } else {
            "good"
        };
        let headline = if !health.complete {
            tr!(lang, "The evidence is incomplete", "証跡が不完全です")
        } else if is_reported(report) {
            tr!(
                lang,
                "Reported, not measured",
                "申告値であり、計測値ではありません"
            )
        } else if !is_measured {
            tr!(lang, "Nothing was measured", "計測できていません")
        } else if cautions.is_empty() {
            tr!(lang, "The evidence is complete", "証跡はそろっています")
        } else {
            tr!(
                lang,
                "The evidence is complete, with cautions",
                "証跡はそろっていますが、注意点があります"
            )
        };
        let detail = if is_reported(report) {
            tr!(
                lang,
                "There are no traces. All of this is an agent's own word.",
                "トレースがありません。内容はすべてエージェントの自己申告です。"
            )
        } else {
            tr!(
                lang,
                "{}.",
                "{}。",
                capitalize(&health.describe_traces(lang))
            )
        };
        Self {
            tone,
            headline,
            detail,
            cautions,
        }
    }
}

fn cautions(report: &Report) -> Vec<(String, &'static str)> {
    let Report { coverage, lang, .. } = *report;
    let findings = || coverage.findings.iter();
    let weakenings = coverage.weakenings().count();
    let doubts = findings()
        .filter(|finding| finding.kind.is_warning())
        .count();
    let mut cautions = Vec::new();
    if weakenings > 0 {
        let signs = count(weakenings, "sign");
        let text = tr!(
            lang,
            "{signs} that tests were weakened",
            "テストが弱められた形跡が {weakenings} 件あります"
        );
        cautions.push((text, "#findings"));
    }
    if doubts > 0 {
        let findings = count(doubts, "finding");
        let text = tr!(
            lang,
            "{findings} that may affect the figure",
            "数値に影響しうる指摘が {doubts} 件あります"
        );
        cautions.push((text, "#findings"));
    }
    let drafted = coverage.coverage_summary.owed_to_drafts;
    if drafted > 0 {
        let text = tr!(
            lang,
            "Pages and controls that only drafts test: {drafted}. Drafts (@othello-draft) record today's behaviour, and need review",
            "{drafted} 件はドラフト（@othello-draft）だけがテストしています。ドラフトは現在の動作を記録したものなので、レビューが必要です"
        );
        cautions.push((text, "#tests"));
    }
    cautions
}
