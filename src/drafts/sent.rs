//! The writes that probes and drafts sent, for the log.

use std::collections::BTreeSet;

use crate::evidence::DRAFT_TAG;
use crate::evidence::probe::Write;
use crate::evidence::recording::Recording;
use crate::suite::execution::Execution;
use crate::urls::pattern::with_ids;

/// Each entry is a method and a path, and the name of the operation if it has one.
#[derive(Default)]
pub struct Sent {
    pub writes: BTreeSet<String>,
    pub sign_ins: BTreeSet<String>,
    /// What went to a socket or a worker. Nothing shows whether it reads or writes.
    pub messages: BTreeSet<String>,
}

impl Sent {
    /// `None` if none of these tests is a probe or a draft.
    pub fn by<'e>(runs: impl Iterator<Item = &'e Execution<'e>>) -> Option<Self> {
        let mut own = runs
            .filter(|run| run.is_probe() || run.test.has_tag(DRAFT_TAG))
            .peekable();
        own.peek()?;
        let mut sent = Self::default();
        for recording in own.flat_map(Execution::all_recordings) {
            match recording.probe.as_ref().map(|run| &run.report) {
                Some(report) => {
                    let writes = report.writes.iter().chain(&report.other_writes);
                    writes.for_each(|write| sent.add(write));
                }
                None => writes_of_draft(recording)
                    .iter()
                    .for_each(|write| sent.add(write)),
            }
        }
        // A draft's trace does not say which request renewed its login, but its probe did.
        sent.writes = &sent.writes - &sent.sign_ins;
        Some(sent)
    }

    fn add(&mut self, write: &Write) {
        if !write.sent {
            return;
        }
        let list = if write.signs_in {
            &mut self.sign_ins
        } else if write.is_a_message() {
            &mut self.messages
        } else {
            &mut self.writes
        };
        list.insert(describe(write));
    }
}

/// Such as `POST /notes/:id` or `POST /graphql addNote`.
pub fn describe(write: &Write) -> String {
    let url = url::Url::parse(&write.url);
    let path = url.map(|url| with_ids(url.path())).unwrap_or_default();
    let text = format!("{} {path} {}", write.method, write.operation);
    text.trim_end().to_owned()
}

/// A request that was held back got no reply, and so is not in the recording.
fn writes_of_draft(recording: &Recording) -> Vec<Write> {
    let mut writes = Vec::new();
    let mut has_a_password = false;
    for step in recording.steps.iter().filter(|step| step.fixture.is_none()) {
        has_a_password |= step.enters_a_password();
        let requests = step.requests().iter().filter(|request| request.writes);
        for request in requests.filter(|request| !request.url.contains("EIO=")) {
            writes.push(Write {
                method: request.method.clone(),
                url: request.url.clone(),
                operation: request.operation.clone(),
                sent: true,
                signs_in: std::mem::take(&mut has_a_password),
                ..Write::default()
            });
        }
    }
    writes
}
