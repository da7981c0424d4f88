//! Othello: page and control coverage for Playwright suites. docs/design.md maps the modules.

mod analysis;
mod board;
mod cache;
mod cli;
mod commands;
mod config;
mod dom;
mod drafts;
mod evidence;
mod exit;
mod explore;
mod ingest;
mod judge;
mod lang;
mod planning;
mod playwright;
mod proof;
mod render;
mod risk;
mod services;
mod store;
mod story;
mod suite;
mod sync;
#[cfg(test)]
mod testing;
mod text;
mod urls;
mod viewpoints;
mod words;
mod workspace;

use std::process::ExitCode;

use crate::exit::Exit;

/// Reading traces is mostly small allocations, which this makes much cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Room for recursion over the deepest DOM that is allowed. Untouched stack costs no memory.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    let cli = cli::Cli::read();
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build();
    let exit = match pool {
        Ok(pool) => pool.install(|| cli.run()),
        Err(error) => {
            cli::terminal::error(error.to_string());
            Exit::Input
        }
    };
    ExitCode::from(exit as u8)
}
