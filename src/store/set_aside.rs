//! The gaps that are set aside. Their file lies in the project and not in the workspace, so that a reviewer sees each change to it.

use std::path::Path;

use anyhow::{Context, Result};

use crate::evidence::set_aside::SetAside;
use crate::text::decode;
use crate::workspace::files;

pub const FILE: &str = "othello-set-aside.json";

pub fn read() -> Result<Vec<SetAside>> {
    if !Path::new(FILE).exists() {
        return Ok(Vec::new());
    }
    let parse = || {
        let bytes = std::fs::read(FILE)?;
        let text = decode(&bytes)?;
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        anyhow::Ok(serde_json::from_str(text.unwrap_or("[]"))?)
    };
    parse().context(FILE)
}

pub fn write(all: &[SetAside]) -> Result<()> {
    match all {
        [] => files::remove(Path::new(FILE)),
        _ => files::write(Path::new(FILE), serde_json::to_string_pretty(all)? + "\n"),
    }
}
