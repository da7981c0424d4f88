//! The files that tell of a run, one module to a format.

pub mod agent;
pub mod blob;
mod command_line;
pub mod junit;
pub mod outcome;
pub mod parsed;
pub mod report;

use anyhow::Result;

use self::parsed::Parsed;

/// A text file that tells of a run.
#[derive(Clone, Copy)]
pub struct Format {
    pub author: Author,
    /// Judges the start of a file.
    pub recognises: fn(&str) -> bool,
    pub parse: fn(&[u8]) -> Result<Parsed>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Playwright,
    AnyRunner,
    Agent,
}

#[rustfmt::skip]
pub const AGENT: Format = Format { author: Author::Agent, recognises: agent::recognises, parse: agent::parse };

/// The first that recognises a file reads it.
#[rustfmt::skip]
pub const FORMATS: [Format; 3] = [
    Format { author: Author::Playwright, recognises: report::recognises, parse: report::parse },
    Format { author: Author::AnyRunner, recognises: junit::recognises, parse: junit::parse },
    AGENT,
];
