//! `othello inspect`, which the accuracy benchmark compares with the browser.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Setting;
use crate::evidence::mask::Masker;
use crate::exit::Exit;
use crate::ingest::archive::Archive;
use crate::ingest::trace::inspect::inspect;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    trace: PathBuf,
}

pub fn run(args: &Args, setting: &Setting) -> Result<Exit> {
    let mut secrets = setting.variables.secrets();
    let snapshots =
        Archive::open_zip(&args.trace).and_then(|mut archive| inspect(&mut archive, &mut secrets));
    let json = snapshots
        .with_context(|| args.trace.display().to_string())?
        .to_string();
    let masked: serde_json::Value = serde_json::from_str(&Masker::new(secrets).mask_json(&json)?)?;
    terminal::print_json(&masked);
    Ok(Exit::Done)
}
