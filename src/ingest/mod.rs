//! Each outside format into evidence.

mod agent;
mod album;
pub mod archive;
mod batch;
mod blob;
mod cut_short;
pub mod discover;
mod job;
pub mod json;
mod junit;
mod outcome;
mod report;
pub mod trace;

use std::path::PathBuf;

pub use self::agent::KEYS as RESULT_KEYS;
pub use self::batch::{Batch, Collector, Document};
use crate::config::Config;
use crate::evidence::mask::{Secrets, is_secret_name};
use crate::evidence::run::{Attempt, Run};

pub struct BadInput {
    pub path: PathBuf,
    pub cause: anyhow::Error,
    /// Nothing is there, as opposed to something that cannot be read.
    pub is_missing: bool,
}

impl BadInput {
    pub fn unreadable(path: PathBuf, cause: anyhow::Error) -> Self {
        Self {
            path,
            cause,
            is_missing: false,
        }
    }
}

/// Keeps a fault of Othello's own, on one input, from stopping the rest.
fn contained<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or_else(|_| anyhow::bail!("Othello failed on it; please report this fault"))
}

/// A report, and the traces that it refers to.
#[derive(Default)]
struct Parsed {
    run: Run,
    traces: Vec<AttachedTrace>,
}

struct AttachedTrace {
    /// As the recording machine knew it.
    path: String,
    attempt: Attempt,
}

/// The parts of a path from any system.
fn parts_of(path: &str) -> Vec<&str> {
    path.split(['/', '\\'])
        .filter(|part| !part.is_empty())
        .collect()
}

/// What a trace is called wherever its run folder is moved: its test's folder, or else its own name.
fn trace_name(path: &str) -> String {
    crate::text::pattern!(STOCK_NAME, r"^trace(-\d{1,2})?\.(zip|trace)$");
    match parts_of(path).as_slice() {
        [.., folder, file] if STOCK_NAME.is_match(file) => (*folder).to_owned(),
        [.., file] => file
            .trim_end_matches(".zip")
            .trim_end_matches(".trace")
            .to_owned(),
        [] => String::new(),
    }
}

/// The environment variables that may hold what a test types, so that a route can name them.
pub struct Variables {
    /// Name and value of those that the config names.
    configured: Vec<(String, String)>,
    suspected: Vec<(String, String)>,
}

impl Variables {
    pub fn new(config: &Config, environment: impl Iterator<Item = (String, String)>) -> Self {
        let is_configured = |name: &str| config.secret_variables().any(|own| own == name);
        let mut all: Vec<_> = environment
            .filter(|(name, value)| {
                !value.is_empty() && (is_configured(name) || is_secret_name(name))
            })
            .collect();
        all.sort_unstable();
        let (configured, suspected) = all.into_iter().partition(|(name, _)| is_configured(name));
        Self {
            configured,
            suspected,
        }
    }

    /// The variable whose value this is. Others than the config's count only for a known secret.
    fn holding(&self, value: &str, is_secret: bool) -> Option<&str> {
        let candidates = self
            .configured
            .iter()
            .chain(self.suspected.iter().filter(|_| is_secret));
        candidates
            .into_iter()
            .find(|(_, own)| own == value)
            .map(|(name, _)| name.as_str())
    }

    pub fn secrets(&self) -> Secrets {
        let mut secrets = Secrets::default();
        self.configured
            .iter()
            .for_each(|(_, value)| secrets.add(value));
        secrets
    }
}
