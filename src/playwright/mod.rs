//! Typed steps and assertions, printed as Playwright code or as MCP calls.

pub mod assertion;
pub mod change;
pub mod code;
pub mod expected;
pub mod mcp;
pub mod runner;
pub mod scripts;
mod selector;
pub mod spec_names;
pub mod template;
