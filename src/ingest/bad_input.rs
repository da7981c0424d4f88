//! An input that cannot be used.

use std::path::PathBuf;

use crate::lang::tr;

pub struct BadInput {
    pub path: PathBuf,
    pub cause: anyhow::Error,
    /// Nothing is there, as opposed to something that cannot be read.
    pub is_missing: bool,
}

impl BadInput {
    pub fn missing(path: PathBuf, cause: anyhow::Error) -> Self {
        Self {
            is_missing: true,
            ..Self::unreadable(path, cause)
        }
    }

    pub fn unreadable(path: PathBuf, cause: anyhow::Error) -> Self {
        Self {
            path,
            cause,
            is_missing: false,
        }
    }
}

/// Keeps a fault of Othello's own, on one input, from stopping the rest.
pub fn contained<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        anyhow::bail!(tr!(
            "Othello failed on it; please report this fault",
            "Othello の処理が失敗しました。不具合として報告してください"
        ))
    })
}
