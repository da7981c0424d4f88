//! Typed steps and assertions, printed as Playwright code or as MCP calls.

pub mod assertion;
pub mod code;
pub mod mcp;
mod selector;
pub mod template;
