//! The conditions on which `report` fails a job.

use std::collections::BTreeSet;

use serde::Serialize;

use super::output::{Changes, Coverage};
use crate::board::square::Square;
use crate::config::Priority;
use crate::evidence::ids::SquareId;
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::risk::Level;
use crate::viewpoints::matrix::page_label;
use crate::viewpoints::record::{self, Viewpoint, ViewpointTarget};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum FailOn {
    /// A test failed
    Failed,
    /// A test passed only on a retry
    Flaky,
    /// A test was skipped, removed or made to check less, or a new one checks nothing
    Weakened,
    /// A page or control that was tested in the baseline no longer is
    Regression,
    /// A high-risk gap is absent from the baseline
    NewGaps,
    /// A fault went unnoticed by every test that could have noticed it
    Unnoticed,
}

impl FailOn {
    fn compares(self) -> bool {
        matches!(self, Self::Weakened | Self::Regression | Self::NewGaps)
    }
}

#[derive(Debug, Serialize)]
pub struct Gate {
    pub name: String,
    pub passed: bool,
    pub message: String,
    /// What tripped it.
    pub details: Vec<String>,
}

/// The gates that the command line asks for.
pub struct Wanted<'a> {
    pub fail_under: Option<f64>,
    pub fail_on: &'a [FailOn],
    /// The lowest priority of which no viewpoint may be missing.
    pub viewpoints: Option<Priority>,
}

impl Wanted<'_> {
    pub fn has_a_gate(&self) -> bool {
        self.fail_under.is_some() || !self.fail_on.is_empty() || self.viewpoints.is_some()
    }
}

/// A gate that has nothing to go by.
pub enum Unjudged {
    Gate(FailOn),
    Viewpoints,
}

pub fn evaluate(coverage: &Coverage, wanted: &Wanted, lang: Lang) -> Result<Vec<Gate>, Unjudged> {
    let mut gates = Vec::new();
    if let Some(least) = wanted.fail_under {
        let summary = &coverage.coverage_summary;
        let figure = match summary.percentage {
            Some(figure) if summary.measured => format!("{figure:.1}%"),
            _ => summary.describe(lang),
        };
        gates.push(Gate {
            name: "fail-under".into(),
            passed: coverage.coverage_summary.percentage >= Some(least),
            message: tr!(
                lang,
                "coverage is {figure}; at least {least}% is required",
                "カバレッジは {figure}、必要な値は {least}% 以上です"
            ),
            details: Vec::new(),
        });
    }
    for &kind in wanted.fail_on.iter().collect::<BTreeSet<_>>() {
        let name = kind.to_string();
        let details = offenders(coverage, kind, lang).ok_or(Unjudged::Gate(kind))?;
        let (number, what) = (details.len(), subject(kind, lang));
        let doubt = baseline(coverage)
            .filter(|_| kind.compares())
            .map(|changes| changes.doubt(lang))
            .unwrap_or_default();
        gates.push(Gate {
            name,
            passed: details.is_empty(),
            message: tr!(
                lang,
                "{what}: {number}{doubt}",
                "{what}: {number} 件{doubt}"
            ),
            details,
        });
    }
    if let Some(lowest) = wanted.viewpoints {
        gates.push(of_viewpoints(coverage, lowest, lang).ok_or(Unjudged::Viewpoints)?);
    }
    let doubt = if !coverage.evidence.complete {
        tr!(lang, "the evidence is incomplete", "証跡が不完全です")
    } else if coverage.coverage_summary.percentage.is_none() {
        tr!(
            lang,
            "there is no coverage figure",
            "カバレッジの数値がありません"
        )
    } else {
        return Ok(gates);
    };
    for gate in gates.iter_mut().filter(|gate| gate.passed) {
        gate.passed = false;
        gate.message = format!("{doubt} ({})", gate.message);
    }
    Ok(gates)
}

/// `None` if the evidence has a figure, and still no viewpoint was judged.
fn of_viewpoints(coverage: &Coverage, lowest: Priority, lang: Lang) -> Option<Gate> {
    let describe = |(viewpoint, target): (&Viewpoint, &ViewpointTarget)| {
        let (page, advice) = (
            page_label(&target.page, lang),
            viewpoint.what_to_write(target, lang),
        );
        format!(
            "{} {}, {page}: {advice}",
            viewpoint.priority,
            viewpoint.title(lang)
        )
    };
    let details: Vec<_> = record::missing(&coverage.viewpoints, lowest)
        .map(describe)
        .collect();
    let number = details.len();
    let gate = Gate {
        name: "viewpoints".into(),
        passed: details.is_empty(),
        message: tr!(
            lang,
            "missing viewpoints of priority {lowest} or higher: {number}",
            "優先度 {lowest} 以上の未実施の観点: {number} 件"
        ),
        details,
    };
    (!coverage.viewpoints.is_empty() || coverage.coverage_summary.percentage.is_none())
        .then_some(gate)
}

/// A baseline that measured nothing would let every comparison pass.
fn baseline(coverage: &Coverage) -> Option<&Changes> {
    let changes = coverage.baseline.as_ref();
    changes.filter(|changes| changes.percentage.is_some())
}

/// Tests are held against the baseline if one is given, and else against their first run.
fn has_past(coverage: &Coverage) -> bool {
    match coverage.baseline {
        Some(_) => baseline(coverage).is_some(),
        None => coverage.trend.len() > 1,
    }
}

fn subject(kind: FailOn, lang: Lang) -> String {
    match kind {
        FailOn::Failed => tr!(lang, "failed tests", "失敗したテスト"),
        FailOn::Flaky => tr!(lang, "flaky tests", "不安定なテスト"),
        FailOn::Weakened => tr!(lang, "weakenings", "テストの弱体化"),
        FailOn::Regression => tr!(
            lang,
            "pages and controls no longer tested",
            "テストされなくなった箇所"
        ),
        FailOn::NewGaps => tr!(
            lang,
            "new untested forms and high-risk gaps",
            "新たな未テストのフォームと高リスクの箇所"
        ),
        FailOn::Unnoticed => tr!(lang, "unnoticed faults", "見逃された故障"),
    }
}

fn offenders(coverage: &Coverage, kind: FailOn, lang: Lang) -> Option<Vec<String>> {
    let tests = |status| coverage.tests_with(status).map(|test| test.id.to_string());
    let gaps = |ids: &[SquareId], counts: fn(Square) -> bool| {
        let ids: BTreeSet<_> = ids.iter().collect();
        let listed = coverage.gaps().into_iter().filter(move |&gap| counts(gap));
        listed
            .filter(|gap| ids.contains(gap.id()))
            .map(|gap| gap.describe(lang))
            .collect::<Vec<_>>()
    };
    Some(match kind {
        FailOn::Failed => tests(Status::Failed).collect(),
        FailOn::Flaky => tests(Status::Flaky).collect(),
        FailOn::Unnoticed
            if !coverage
                .faults
                .iter()
                .any(|fault| fault.outcome.is_conclusive()) =>
        {
            return None;
        }
        FailOn::Unnoticed => {
            let unnoticed = coverage.unnoticed().into_iter();
            unnoticed
                .map(|(square, fault)| {
                    format!("{} ({})", fault.describe(square, lang), fault.place())
                })
                .collect()
        }
        FailOn::Weakened if !has_past(coverage) => return None,
        FailOn::Weakened => coverage
            .weakenings()
            .map(|finding| finding.describe(lang))
            .collect(),
        FailOn::Regression => {
            let changes = baseline(coverage)?;
            let vanished = changes.lost_by_vanishing(coverage.coverage_summary.credit, lang);
            gaps(&changes.lost, |_| true)
                .into_iter()
                .chain(vanished)
                .collect()
        }
        FailOn::NewGaps => gaps(&baseline(coverage)?.new_gaps, needs_a_test_at_once),
    })
}

/// It has a high risk, or sends a form that changes data.
fn needs_a_test_at_once(gap: Square) -> bool {
    let sends_a_form = gap
        .as_control()
        .is_some_and(|control| !control.form_id.is_empty() && control.purpose.changes_data());
    sends_a_form || Level::of_priority(gap.gap().priority()) == Level::High
}
