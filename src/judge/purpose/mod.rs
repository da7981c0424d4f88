//! What a control, a field, a form or a page is for, and what harm it can do.

pub mod control;
pub mod field;
pub mod form;
pub mod harm;
pub mod label;
pub mod minor;
pub mod page;
pub mod record;
pub mod seen;
#[cfg(test)]
mod testing;

use serde::{Deserialize, Serialize};

use crate::config::Hazard;

/// What a control or a page is for. coverage.json has these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Decorates,
    Dismisses,
    /// It opens a menu, unfolds something or shows a tab.
    Shows,
    FormatsText,
    TakesValue,
    /// It submits a form that searches or filters.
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
    pub fn changes_data(self) -> bool {
        matches!(
            self,
            Self::Switches
                | Self::Saves
                | Self::Ends
                | Self::SignsOut
                | Self::Authorises
                | Self::Pays
                | Self::Deletes
                | Self::Endangers
        )
    }
}

impl From<Hazard> for Purpose {
    fn from(hazard: Hazard) -> Self {
        match hazard {
            Hazard::Delete => Self::Deletes,
            Hazard::Pay => Self::Pays,
            Hazard::SignOut => Self::SignsOut,
            Hazard::Credentials => Self::Authorises,
            Hazard::Send | Hazard::Write => Self::Saves,
        }
    }
}
