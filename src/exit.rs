//! Exit codes, and the error that carries one.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    GateFailed = 1,
    /// Bad usage or config.
    Usage = 2,
    /// Input was missing or unusable, or nothing was examined.
    Input = 3,
    /// An outside service failed or a wait timed out.
    Service = 4,
    /// `plan --exit-code` found the loop finished.
    Finished = 10,
}

impl Exit {
    pub fn because(self, cause: impl fmt::Display) -> anyhow::Error {
        anyhow::Error::new(Failure {
            exit: self,
            message: format!("{cause:#}"),
        })
    }

    /// An error that names no code comes from reading or writing a file.
    pub fn of(error: &anyhow::Error) -> Self {
        error
            .downcast_ref::<Failure>()
            .map_or(Self::Input, |failure| failure.exit)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Failure {
    exit: Exit,
    message: String,
}
