//! A page as a tree: visibility, role, name and locator. Knows no Playwright format.

pub mod changes;
mod classes;
mod control;
pub mod css;
pub mod description;
mod dialog;
pub mod environment;
mod field;
mod form;
mod icon;
pub mod identity;
pub mod label;
pub mod label_marks;
pub mod locator;
pub mod messages;
mod name;
pub mod outline;
mod page;
mod relations;
mod role;
pub mod surroundings;
#[cfg(test)]
pub(crate) mod testing;
mod text;
pub mod tree;
mod visibility;

pub use self::css::{SheetCache, UserSelector};
pub use self::environment::{Environment, HoverFocus};
pub use self::locator::parts::{Locator, Part, Source};
pub use self::page::Page;
