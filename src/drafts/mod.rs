//! The built-in stand-in for an agent. One iteration probes a gap, and the next writes a draft of what the probe saw.

mod assertions;
mod draft;
mod probe;
pub mod spec;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::draft::{Case, Draft};
pub use self::probe::Limits;
use self::probe::Probe;
use self::spec::Writer;
use crate::analysis::output::Coverage;
use crate::board::square::Access;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::run::Status;
use crate::evidence::{DRAFT_TAG, DraftNote, NoteKind};
use crate::lang::{Lang, Text, text};
use crate::planning::request::Drafting;
use crate::suite::execution::Execution;
use crate::text::excerpt;

/// What one `plan --drafts` wrote, for the next one to go on from.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DraftsState {
    pub format_version: u32,
    pub probes: Vec<Probe>,
    /// The drafts that have not yet been seen to pass.
    pub drafts: Vec<Draft>,
    /// The gaps that have had their turn.
    pub tried: BTreeSet<SquareId>,
    pub notes: Vec<DraftNote>,
}

pub struct Drafter<'a> {
    pub coverage: &'a Coverage,
    /// The tests of the last iteration.
    pub executions: &'a [Execution<'a>],
    pub writer: Writer<'a>,
    pub limits: Limits<'a>,
    /// The last part of the drafts folder's path.
    pub folder_name: &'a str,
    /// The specs in the drafts folder, by their paths from it.
    pub existing: &'a BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Outcome {
    pub state: DraftsState,
    /// New content for each file, or `None` to remove it.
    pub files: BTreeMap<String, Option<String>>,
    /// The ids of the drafts that failed on their first run, and were taken back.
    pub withdrawn: Vec<TestId>,
    pub drafted: usize,
}

impl Drafter<'_> {
    pub fn advance(&self, last: DraftsState) -> Outcome {
        let mut outcome = Outcome::default();
        outcome.state.tried = last.tried;
        outcome.state.notes = last
            .notes
            .into_iter()
            .filter(|note| outcome.state.tried.contains(&note.square))
            .collect();
        let is_probe = |content: &&String| {
            content.contains(crate::evidence::PROBE_TAG) && spec::is_untouched(content)
        };
        outcome.files.extend(
            self.existing
                .iter()
                .filter(|(_, content)| is_probe(content))
                .map(|(file, _)| (file.clone(), None)),
        );
        last.drafts
            .into_iter()
            .for_each(|draft| self.review(draft, &mut outcome));
        if self.coverage.decision.goes_on {
            last.probes
                .iter()
                .for_each(|probe| self.draft(probe, &mut outcome));
            self.probe_gaps(&mut outcome);
        }
        outcome
    }

    /// A draft that fails on its first run is Othello's mistake. One that fails later has found something.
    fn review(&self, mut draft: Draft, outcome: &mut Outcome) {
        let is_ours = self
            .existing
            .get(&draft.file)
            .is_none_or(|content| spec::is_untouched(content));
        let file = draft.file.clone();
        let runs = || {
            self.executions.iter().filter(|run| {
                run.test.has_tag(DRAFT_TAG)
                    && format!("/{}", run.test.file).ends_with(&format!("/{file}"))
            })
        };
        if runs().next().is_none() && is_ours {
            outcome.state.drafts.push(draft);
            return;
        }
        let written = draft.tests.len();
        draft.tests.retain(|test| {
            let own = || {
                runs().filter(|run| run.test.titles.last() == Some(&spec::untagged(&test.title)))
            };
            let Some(failed) = own()
                .find(|run| is_ours && matches!(run.test.status, Status::Failed | Status::Flaky))
            else {
                return true;
            };
            let mut attempts = failed.test.attempts.iter();
            let error = attempts.find_map(|attempt| attempt.error.as_deref());
            let error = excerpt(error.unwrap_or_default(), 200);
            outcome.note(
                &test.squares,
                NoteKind::ProbeFailed,
                &text!(
                    "its draft failed on its first run, and was taken back: {error}",
                    "ドラフトが初回の実行で失敗したため取り下げました: {error}"
                ),
            );
            outcome.withdrawn.extend(own().map(|run| run.test.id()));
            false
        });
        if draft.tests.len() < written {
            outcome.files.insert(
                file,
                (!draft.tests.is_empty()).then(|| self.writer.draft(&draft)),
            );
        }
    }

    fn draft(&self, probe: &Probe, outcome: &mut Outcome) {
        let mut cases: Vec<Case> = Vec::new();
        for (number, test) in probe.tests.iter().enumerate() {
            let title = spec::probe_title(&probe.square, number);
            let runs = self
                .executions
                .iter()
                .filter(|run| run.test.status.ran() && run.test.titles.last() == Some(&title));
            // It may also have run in projects that were not meant. If it did not run at all, it is written again.
            let Some(run) = runs.max_by_key(|run| {
                (
                    run.test.project == probe.access.project,
                    run.test.succeeded(),
                )
            }) else {
                continue;
            };
            outcome.state.tried.insert(probe.square.clone());
            match draft::from_probe(probe, test, run) {
                // A form that takes an empty field just as well has no invalid case.
                Ok(case)
                    if cases
                        .iter()
                        .any(|valid| valid.assertions == case.assertions) => {}
                Ok(case) => cases.push(case),
                Err(refusal) if number == 0 || refusal.kind == NoteKind::ProbeError => {
                    let done = test.actions.iter().filter(|action| {
                        refusal.kind != NoteKind::ProbeFailed || action.square == probe.square
                    });
                    outcome.note(
                        &done.map(|action| action.square.clone()).collect::<Vec<_>>(),
                        refusal.kind,
                        &refusal.text,
                    );
                    // Without its valid case, a form would look tested on its invalid one alone.
                    if number == 0 {
                        return;
                    }
                }
                Err(_) => {}
            }
        }
        if cases.is_empty() {
            return;
        }
        let tests: Vec<_> = cases.into_iter().map(|case| case.print(probe)).collect();
        outcome.drafted += tests.len();
        outcome
            .state
            .tried
            .extend(tests.iter().flat_map(|test| test.squares.clone()));
        let mut draft = Draft {
            file: String::new(),
            page: probe.page.clone(),
            access: probe.access.clone(),
            tests,
        };
        self.place(&probe.stem, &probe.access, outcome, |file| {
            file.clone_into(&mut draft.file);
            self.writer.draft(&draft)
        });
        outcome.state.drafts.push(draft);
    }

    fn probe_gaps(&self, outcome: &mut Outcome) {
        let mut taken = outcome.state.tried.clone();
        for gap in self.coverage.gaps() {
            if taken.contains(gap.id())
                || outcome.state.probes.len() == self.writer.config.max_probes
            {
                continue;
            }
            match probe::for_gap(self.coverage, gap, &self.limits, self.writer.lang) {
                Ok(mut probe) => {
                    taken.extend(probe.squares().cloned());
                    let (stem, access) = (format!("probe-{}", probe.stem), probe.access.clone());
                    self.place(&stem, &access, outcome, |file| {
                        self.writer.probe(&mut probe, file)
                    });
                    outcome.state.probes.push(probe);
                }
                // The config or the environment may allow it next time, so it is not counted as tried.
                Err(why) => {
                    let note = DraftNote::new(gap.id(), NoteKind::LeftAlone, &why);
                    outcome.state.notes.push(note);
                }
            }
        }
    }

    /// Gives a spec the first name that no other file has.
    fn place(
        &self,
        stem: &str,
        access: &Access,
        outcome: &mut Outcome,
        mut render: impl FnMut(&str) -> String,
    ) {
        for number in 1.. {
            let numbered = format!("{stem}-{number}");
            let stem = if number == 1 { stem } else { &numbered };
            let file = spec::file_name(stem, access, self.folder_name);
            let content = render(&file);
            let is_free = match outcome.files.get(&file) {
                Some(planned) => planned.is_none(),
                None => self
                    .existing
                    .get(&file)
                    .is_none_or(|old| old.replace("\r\n", "\n") == content),
            };
            if is_free {
                outcome.files.insert(file, Some(content));
                return;
            }
        }
    }
}

impl Outcome {
    fn note(&mut self, squares: &[SquareId], kind: NoteKind, why: &Text) {
        self.state.tried.extend(squares.iter().cloned());
        let note = |square| DraftNote::new(square, kind, why);
        self.state.notes.extend(squares.iter().map(note));
    }
}

impl DraftsState {
    /// Leaves to the agent only what no probe or draft is working on, and tells it what the probes learnt.
    pub fn brief(&self, lang: Lang) -> Drafting {
        let probed = self.probes.iter().flat_map(Probe::squares);
        let tests = self.drafts.iter().flat_map(|draft| &draft.tests);
        let note = |note: &DraftNote| {
            (
                note.square.clone(),
                lang.pick(&note.message, &note.message_ja).clone(),
            )
        };
        Drafting {
            squares: probed
                .chain(tests.flat_map(|test| &test.squares))
                .cloned()
                .collect(),
            notes: self.notes.iter().map(note).collect(),
        }
    }
}
