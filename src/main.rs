//! Othello: page and control coverage for Playwright suites. docs/design.md maps the modules.

mod analysis;
mod board;
mod cli;
mod config;
mod dom;
mod evidence;
mod exit;
mod ingest;
mod lang;
mod planning;
mod render;
mod risk;
mod services;
mod stages;
mod story;
mod sync;
mod terminal;
#[cfg(test)]
mod testing;
mod text;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

use crate::exit::Exit;

/// Reading traces is mostly small allocations, which this makes much cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Room for recursion over the deepest DOM that is allowed. Untouched stack costs no memory.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let cli = cli::Cli::parse();
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build();
    let outcome = pool
        .map_err(anyhow::Error::from)
        .and_then(|pool| pool.install(|| cli.run()));
    let exit = outcome.unwrap_or_else(|error| {
        terminal::error(format!("{error:#}"));
        Exit::of(&error)
    });
    ExitCode::from(exit as u8)
}
