//! What one test saw and did, in the form that `collect` stores.

mod check;
pub mod criterion;
pub mod ids;
pub mod listing;
pub mod mask;
pub mod observation;
pub mod paths;
pub mod picture;
pub mod probe;
pub mod recording;
pub mod request;
pub mod run;
pub mod set_aside;
pub mod sight;
pub mod statement;
pub mod verdict;
pub mod walk;

use serde::{Deserialize, Serialize};

use self::ids::{SquareId, TestId};
use self::recording::Recording;
use self::run::Run;
use crate::config::Hazard;
use crate::lang::{Lang, tr};
use crate::text::is_default;

pub const PROBE_TAG: &str = "@othello-probe";
pub const DRAFT_TAG: &str = "@othello-draft";

/// An input that `collect` could not use.
#[derive(Debug, Serialize, Deserialize)]
pub struct Problem {
    pub format_version: u32,
    pub kind: ProblemKind,
    pub input: String,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    /// It stands until the same input is read well.
    Unreadable,
    /// A call brought nothing to an empty iteration. It stands until one does.
    NothingFound,
    /// A call was cut short. It stands until the same call ends.
    Unfinished,
    /// Files have gone from the workspace. It stands until they are back, or a whole run replaces them.
    Lost,
}

/// What `plan` leaves for `analyze`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanRecord {
    pub format_version: u32,
    pub target_url: Option<String>,
    pub browser: String,
    /// The ids of the squares that the instructions ask for.
    pub squares: Vec<SquareId>,
    /// The ids of the unnoticed faults that they ask for.
    #[serde(skip_serializing_if = "is_default")]
    pub faults: Vec<String>,
    /// The keys of the missing viewpoints that they ask for.
    #[serde(skip_serializing_if = "is_default")]
    pub viewpoints: Vec<String>,
    /// URLs from a sitemap or a crawl.
    pub discovered: Vec<Discovery>,
    /// Those of every story planned so far.
    pub criteria: Vec<criterion::Criterion>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Discovery {
    pub url: String,
    /// The response's status, if a crawl asked for the page.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

/// The part of what `plan --drafts` records that `analyze` reads.
#[derive(Debug, Deserialize)]
pub struct DraftsRecord {
    pub notes: Vec<DraftNote>,
    /// The drafts that the plan changed or took back.
    #[serde(default)]
    pub withdrawn: Vec<TestId>,
    /// The drafts that Othello may still repair.
    #[serde(default)]
    pub files: Vec<DraftFile>,
    /// Drafts that last ran in this iteration or before it have yet to run on the data that probes changed.
    #[serde(default)]
    pub written_in: u32,
}

#[derive(Debug, Deserialize)]
pub struct DraftFile {
    /// From the drafts folder.
    pub file: String,
}

/// Why a gap has no draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftNote {
    pub square: SquareId,
    pub kind: NoteKind,
    pub message: String,
    pub message_ja: String,
    /// The line of config, or the command, that would unblock it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub config: Option<String>,
    /// Those that `drafts.allow` lacks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hazards: Vec<Hazard>,
    /// A hash of what must change for the gap to get another turn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub basis: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    NotAllowed,
    NeedsValue,
    NeedsVariable,
    /// The loop has had as many probes as the config gives it.
    OverLimit,
    /// A probe changed a record, and could not put it back.
    ChangedData,
    /// It would delete a record that was there before, and the tests may not get their data back.
    NotItsRecord,
    LeftAlone,
    ProbeFailed,
    /// The app threw an exception or gave an error response.
    ProbeError,
    NoEffect,
}

/// All that is stored for one iteration.
#[derive(Debug, Default)]
pub struct Iteration {
    pub number: u32,
    pub plan: Option<PlanRecord>,
    pub drafts: Option<DraftsRecord>,
    pub runs: Vec<Run>,
    pub recordings: Vec<Recording>,
    pub problems: Vec<Problem>,
}

impl Discovery {
    pub fn works(&self) -> bool {
        self.status.is_none_or(|status| status < 400)
    }
}

impl DraftNote {
    pub fn describe(&self, lang: Lang) -> String {
        let message = lang.pick(&self.message, &self.message_ja);
        match &self.config {
            Some(line) => tr!(
                lang,
                "{message} (to unblock it: {line})",
                "{message}（解除するには {line}）"
            ),
            None => message.clone(),
        }
    }
}
