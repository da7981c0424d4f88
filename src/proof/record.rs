//! What coverage.json says of proof.

use serde::{Deserialize, Serialize};

use super::faults::{Breakage, Fault};
use super::source::{path_of, place_of};
use crate::board::Board;
use crate::board::advice::Suggestion;
use crate::board::square::{Proof, Square, State};
use crate::config::FaultKind;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::verdict::{FaultOutcome, Verdict};
use crate::lang::{Lang, tr};
use crate::risk::Risk;
use crate::suite::Suite;
use crate::text::{hash, is_default, shorten};

/// A fault that has been tried on one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FaultRecord {
    pub id: String,
    /// What its verdict is kept under. A page and the control that leads to it may share one.
    pub key: String,
    pub kind: FaultKind,
    pub square: SquareId,
    pub test: TestId,
    /// The broken step's place among the test's actions and checks, from 1.
    pub step: usize,
    pub file: String,
    pub line: Option<u32>,
    pub outcome: FaultOutcome,
    /// The file and line at which the test failed.
    pub noticed_by: Option<String>,
    /// If no test noticed, one of the faults of this kind has the square's risk, and the suggestion if there is one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub risk: Option<Risk>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub suggestion: Option<Suggestion>,
}

/// `untried` counts only tested squares. A touched control can be `unnoticed` too.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ProofCounts {
    pub proven: usize,
    pub unnoticed: usize,
    pub untried: usize,
}

impl FaultRecord {
    pub(super) fn new(target: &Breakage, fault: &Fault, verdict: Verdict, suite: &Suite) -> Self {
        let (recorded, square) = (fault.recorded, target.square.id());
        let steps = &recorded.recording.steps;
        let step = &steps[fault.way.steps[0]];
        let in_full = |place: String| {
            let known = steps
                .iter()
                .find(|step| place_of(recorded.recording, step).as_ref() == Some(&place));
            known
                .and_then(|step| Some(format!("{}:{}", path_of(recorded, step.file), step.line?)))
                .unwrap_or(place)
        };
        Self {
            id: hash(format!("{} {square}", fault.key)),
            key: fault.key.clone(),
            kind: fault.way.kind,
            square: square.clone(),
            test: suite.tests[recorded.test].id.clone(),
            step: fault.way.steps[0] + 1,
            file: path_of(recorded, step.file),
            line: step.line,
            outcome: verdict.outcome,
            noticed_by: verdict
                .failed_at
                .filter(|_| verdict.outcome == FaultOutcome::Noticed)
                .map(in_full),
            risk: None,
            suggestion: None,
        }
    }

    /// As a later analysis takes it over from a baseline. Any verdict of its own is later.
    pub fn verdict(&self) -> Verdict {
        let name = |place: &str| place.rsplit('/').next().map(str::to_owned);
        Verdict {
            outcome: self.outcome,
            failed_at: self.noticed_by.as_deref().and_then(name),
            at: 0,
        }
    }

    /// Where the assertion belongs, or else where the broken step is.
    pub fn file_and_line(&self) -> (&str, Option<u32>) {
        match &self.suggestion {
            Some(suggestion) => (&suggestion.file, Some(suggestion.line)),
            None => (&self.file, self.line),
        }
    }

    pub fn place(&self) -> String {
        match self.file_and_line() {
            (file, Some(line)) => format!("{file}:{line}"),
            (file, None) => file.to_owned(),
        }
    }

    pub fn describe(&self, square: Square, lang: Lang) -> String {
        let (what, how) = (shorten(&square.describe(lang), 160), self.breakage(lang));
        tr!(
            lang,
            "{what}: no test fails when {how}",
            "{what}: {how}場合も、テストは失敗しません"
        )
    }

    /// What was done to the square, as a clause.
    pub fn breakage(&self, lang: Lang) -> String {
        breakage(self.kind, self.square.is_page(), lang)
    }

    /// What to do about it, a line at a time.
    pub fn advice(&self, lang: Lang) -> Vec<String> {
        let place = self.place();
        match &self.suggestion {
            Some(suggestion) => suggestion.code(lang),
            None => vec![tr!(
                lang,
                "// Check the result of the step at {place}",
                "// {place} の操作の結果を検証してください"
            )],
        }
    }
}

pub fn breakage(kind: FaultKind, is_of_a_page: bool, lang: Lang) -> String {
    match (kind, is_of_a_page) {
        (FaultKind::DeadControl, false) => tr!(lang, "it does nothing", "何も起こらない"),
        (FaultKind::DeadControl, true) => tr!(lang, "it does not open", "開かない"),
        (FaultKind::LostWrite, _) => tr!(lang, "its change is not saved", "変更が保存されない"),
        (FaultKind::LostField, _) => {
            tr!(lang, "its value is not saved", "入力した値が保存されない")
        }
        (FaultKind::FailedRequest, _) => {
            tr!(lang, "its request gets a 500", "リクエストが 500 になる")
        }
        (FaultKind::WrongData, _) => tr!(lang, "it shows wrong data", "誤ったデータが表示される"),
    }
}

impl FaultOutcome {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Noticed => tr!(lang, "noticed", "検出"),
            Self::Unnoticed => tr!(lang, "unnoticed", "見逃し"),
            Self::NotApplied => tr!(lang, "not applied", "適用できず"),
            Self::Flaky => tr!(lang, "flaky test", "テストが不安定"),
            Self::FailsWithoutFault => tr!(lang, "fails without the fault", "故障なしでも失敗"),
        }
    }
}

impl ProofCounts {
    pub fn for_board(board: &Board) -> Self {
        let with = |proof| {
            board
                .squares()
                .filter(move |square| square.proof() == proof && !square.is_minor())
        };
        Self {
            proven: with(Proof::Proven).count(),
            unnoticed: with(Proof::Unnoticed).count(),
            untried: with(Proof::Untried)
                .filter(|square| square.state() == State::Tested)
                .count(),
        }
    }

    pub fn describe(self, lang: Lang) -> String {
        let Self {
            proven,
            unnoticed,
            untried,
        } = self;
        tr!(
            lang,
            "{proven} proven, {unnoticed} unnoticed and {untried} untried",
            "実証済み {proven}、見逃し {unnoticed}、未試行 {untried}"
        )
    }
}
