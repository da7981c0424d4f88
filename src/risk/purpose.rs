//! What a control does, judged by its request, its form, its dialog, its looks and its wording.

use serde::{Deserialize, Serialize};

use super::subject::Subject;
use super::wording::{self, Topic, topic};
use crate::config::Hazard;
use crate::dom::outline::Control;
use crate::text::words;
use crate::urls;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Decorates,
    Dismisses,
    /// It opens a menu, unfolds something or shows a tab.
    Shows,
    FormatsText,
    TakesValue,
    /// It submits a form that only reads.
    Filters,
    Downloads,
    /// It changes data with one click, as "Pin" does.
    Switches,
    Saves,
    /// It closes, cancels, archives or removes something.
    Ends,
    SignsOut,
    /// It signs in, or changes a password or a permission.
    Authorises,
    Pays,
    Deletes,
    /// The app itself warns of it, by asking first or by its looks.
    Endangers,
    #[default]
    #[serde(other)]
    Unknown,
}

impl Purpose {
    pub fn of(subject: &Subject) -> Self {
        match subject.declared {
            _ if subject.control.is_some_and(Control::takes_a_value) => {}
            Some(Hazard::Delete) => return Self::Deletes,
            Some(Hazard::Pay) => return Self::Pays,
            Some(Hazard::SignOut) => return Self::SignsOut,
            Some(Hazard::Credentials) => return Self::Authorises,
            Some(Hazard::Send | Hazard::Write) => return Self::Saves,
            None => {}
        }
        let Some(control) = subject.control else {
            return Self::Unknown;
        };
        let traits = &control.traits;
        let own = match control.label() {
            // A tick or a bin is all that many buttons show.
            "check" if traits.unnamed => Some(Topic::Saving),
            "trash" if traits.unnamed => Some(Topic::Deletion),
            label => topic(label),
        };
        let is_warned_of = traits.confirms || traits.danger;
        let posts = control
            .form
            .as_ref()
            .is_some_and(|form| form.submits && form.posts);
        let writes = posts || traits.method.is_some() || subject.has_written;
        let fields = subject.form.map_or(0, |form| form.fields);
        let only_reads = control.submits()
            && !writes
            && control
                .form
                .as_ref()
                .is_some_and(|form| form.action.is_some());
        // "OK" does what its dialog asks, and "Continue" what its form is for.
        let decides = control.submits() || !traits.unnamed && !traits.opens;
        let of_dialog = control
            .dialog
            .as_deref()
            .filter(|_| decides)
            .and_then(topic);
        let is_about = |wanted| {
            [own, of_dialog, subject.form.and_then(|form| form.topic)].contains(&Some(wanted))
        };
        match own {
            _ if traits.edits_text => Self::FormatsText,
            _ if control.takes_a_value() => Self::TakesValue,
            Some(Topic::Cosmetic) if !writes => Self::Decorates,
            Some(Topic::Dismissal) if !writes && !traits.confirms => Self::Dismisses,
            // A bare "Close" that sends a request closes a record.
            Some(Topic::Dismissal) if fields == 0 && writes => Self::Ends,
            // "Cancel import" leaves the dialog "Import data", but "Cancel order" answers the question "Cancel this order?".
            Some(Topic::Ending)
                if !writes
                    && control.dialog.is_some()
                    && of_dialog != own
                    && words(control.label()).starts_with("cancel") =>
            {
                Self::Dismisses
            }
            // An app that says how its links send, and does not ask first, holds the loss to be small.
            Some(Topic::Deletion)
                if traits.method.is_some() && !is_warned_of && control.target.is_some() =>
            {
                Self::Ends
            }
            Some(Topic::Deletion)
                if !is_warned_of
                    && !wording::destroys(control.label())
                    && traits.method.as_deref() != Some("DELETE")
                    && of_dialog.is_none() =>
            {
                Self::Ends
            }
            _ if is_about(Topic::Deletion) => Self::Deletes,
            _ if is_warned_of => Self::Endangers,
            Some(Topic::SignOut) => Self::SignsOut,
            _ if traits.opens && !writes || control.role == "separator" => Self::Shows,
            _ if is_about(Topic::Payment) => Self::Pays,
            _ if is_about(Topic::Credentials) => Self::Authorises,
            Some(Topic::Ending) => Self::Ends,
            _ if only_reads => Self::Filters,
            _ if own == Some(Topic::Saving) || fields > 0 && writes => Self::Saves,
            _ if writes => Self::Switches,
            _ if control
                .target
                .as_deref()
                .is_some_and(|url| urls::is_download(urls::without_query(url))) =>
            {
                Self::Downloads
            }
            _ => Self::Unknown,
        }
    }
}
