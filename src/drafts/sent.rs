//! The writes that probes and drafts sent, for the log.

use std::collections::BTreeSet;

use crate::evidence::probe::{ProbeRun, Write};
use crate::evidence::recording::{Recording, Step};
use crate::evidence::request::Intent;
use crate::judge::request::vocabulary::is_safe;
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
        let mut own = runs.filter(|run| run.is_othellos()).peekable();
        own.peek()?;
        let mut sent = Self::default();
        for recording in own.flat_map(Execution::all_recordings) {
            for ProbeRun { report, .. } in &recording.tries {
                let writes = report.writes.iter().chain(&report.other_writes);
                writes.for_each(|write| sent.add(write));
            }
            if recording.tries.is_empty() {
                let writes = writes_of_draft(recording);
                writes.iter().for_each(|write| sent.add(write));
            }
        }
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
    // A probe does not read the frame that has the password.
    let operation = if write.signs_in && write.is_a_message() {
        ""
    } else {
        &write.operation
    };
    let text = format!("{} {path} {operation}", write.method);
    text.trim_end().to_owned()
}

/// A request that was held back got no reply, and so is not in the recording.
fn writes_of_draft(recording: &Recording) -> Vec<Write> {
    let own = recording.steps.iter().filter(|step| step.fixture.is_none());
    let mut writes = Vec::new();
    for request in own.flat_map(Step::requests) {
        let only_asks = is_safe(request.method_acted_on()) && !request.writes();
        if request.intent == Intent::Reads || only_asks {
            continue;
        }
        writes.push(Write {
            method: request.method_acted_on().to_owned(),
            url: request.url.clone(),
            operation: request.operation.clone(),
            sent: true,
            signs_in: request.intent == Intent::SignsIn,
            ..Write::default()
        });
    }
    writes
}
