//! The cascade, for the few properties that decide visibility and names.
//!
//! A [`sheet`] is parsed once for each device. The sheets of one tree are merged into a
//! [`rule_set`], which pages share through the [`cache`]. The [`cascade`] picks an element's
//! winning declarations, and [`style`] turns them into its computed style when it is first needed.

pub mod cache;
mod cascade;
pub mod computed;
pub mod condition;
mod container;
mod content;
pub mod declaration;
mod defaults;
pub mod dialect;
mod index;
mod look_ahead;
mod matching;
pub mod media;
mod parsing;
mod prelude;
pub mod rule_set;
mod scope;
mod selector;
mod sheet;
mod sources;
mod state;
mod style;
mod supports;
#[cfg(test)]
mod tests;
mod validity;
mod variables;

pub use self::cache::SheetCache;
pub(super) use self::computed::Styles;
pub(super) use self::declaration::Display;
pub use self::dialect::{escape_identifier, name_hash, quote};
pub(super) use self::index::StyledPart;
pub use self::matching::UserSelector;
