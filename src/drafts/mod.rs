//! The built-in stand-in for an agent. Probes try a gap, over several iterations if need be, and a draft follows.

mod assertions;
mod case;
mod change_check;
mod drafter;
mod files;
mod first_try;
mod form;
mod formless;
mod gaps;
pub mod guard;
mod input;
mod known;
mod permits;
mod probe;
mod reasons;
mod retry;
mod review;
mod round;
mod run;
mod seed;
mod sent;
mod setting;
pub mod skeleton;
mod spec;
mod state;
mod style;
mod values;
mod variations;
mod viewpoints;

pub use self::drafter::{Drafter, Outcome};
pub use self::first_try::unused_value_rules;
pub use self::known::Known;
pub use self::sent::Sent;
pub use self::setting::{MissingViewpoint, Setting};
pub use self::state::{Drafting, DraftsState};
