//! Are these one control, one form, one page?
//!
//! `collect` asks `on_a_page`, which sees one page. `analyze` asks the other tables, which see all tests.

pub mod codes;
pub mod components;
pub mod earlier;
pub mod on_a_page;
pub mod parameters;
pub mod slugs;
pub mod states;
