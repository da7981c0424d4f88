//! What operating a control was seen to do, in a test or in a probe.

use crate::evidence::observation::{Dialog, Observation};
use crate::urls;

/// All that the uses of one control have shown.
#[derive(Clone, Copy, Default)]
pub struct Seen<'e> {
    pub was_operated: bool,
    /// It sent a request that writes, or a probe held one back.
    pub wrote: bool,
    /// Such a request had the method DELETE.
    pub sent_a_delete: bool,
    /// What it asked in a confirm box.
    pub question: Option<&'e str>,
    pub downloaded: bool,
    /// It led to its own page with another query.
    pub changed_the_query: bool,
}

impl<'e> Seen<'e> {
    /// Adds what came of operating the control on the page at `url`.
    pub fn add_observation(&mut self, observed: &'e Observation, url: &str) {
        for dialog in observed.dialogs() {
            self.add_dialog(dialog);
        }
        self.was_operated = true;
        self.downloaded |= observed.download.is_some();
        self.changed_the_query |= observed.url.as_deref().is_some_and(|after| {
            after.contains('?') && urls::without_query(after) == urls::without_query(url)
        });
    }

    /// Adds a request by which the control wrote.
    pub fn add_write(&mut self, method: &str) {
        self.wrote = true;
        self.sent_a_delete |= method == "DELETE";
    }

    pub fn add_dialog(&mut self, dialog: &'e Dialog) {
        if dialog.kind == "confirm" {
            self.question = Some(&dialog.message);
        }
    }

    /// Adds what the same control showed on another page.
    pub fn add(&mut self, other: Self) {
        self.was_operated |= other.was_operated;
        self.wrote |= other.wrote;
        self.sent_a_delete |= other.sent_a_delete;
        self.question = self.question.or(other.question);
        self.downloaded |= other.downloaded;
        self.changed_the_query |= other.changed_the_query;
    }
}
