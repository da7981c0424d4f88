//! Exit codes, and the error that carries one.

use std::fmt;
use std::io::ErrorKind;

use itertools::Itertools;

use crate::lang::Lang;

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
    pub fn for_error(error: &anyhow::Error) -> Self {
        error
            .downcast_ref::<Failure>()
            .map_or(Self::Input, |failure| failure.exit)
    }
}

/// An error with all its causes. The system's commonest ones are translated too.
pub fn explain_error(error: &anyhow::Error) -> String {
    let explain = |cause: &(dyn std::error::Error + 'static)| {
        let of_system = cause
            .downcast_ref::<std::io::Error>()
            .filter(|_| Lang::current() == Lang::Ja);
        match of_system.map(std::io::Error::kind) {
            Some(ErrorKind::NotFound) => "ファイルまたはフォルダーがありません".to_owned(),
            Some(ErrorKind::PermissionDenied) => "アクセス権がありません".to_owned(),
            Some(ErrorKind::IsADirectory) => "ファイルではなくフォルダーです".to_owned(),
            Some(ErrorKind::NotADirectory) => "フォルダーではありません".to_owned(),
            Some(ErrorKind::StorageFull) => "ディスクに空きがありません".to_owned(),
            _ => cause.to_string(),
        }
    };
    error.chain().map(explain).join(": ")
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Failure {
    exit: Exit,
    message: String,
}
