//! The `viewpoints` section.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewpointsConfig {
    /// The team's own sheet, which takes the place of the catalogue.
    pub file: Option<PathBuf>,
    /// The one worksheet of it to read.
    pub sheet: Option<String>,
    /// The loop goes on while a viewpoint of this priority or a higher one is missing.
    pub target: Option<Priority>,
}

/// The most urgent comes first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
)]
#[value(rename_all = "verbatim")]
pub enum Priority {
    #[serde(alias = "p0")]
    P0,
    #[serde(alias = "p1")]
    P1,
    #[serde(alias = "p2")]
    P2,
    #[serde(alias = "p3")]
    P3,
    /// The sheet says that it does not apply.
    #[serde(rename = "N/A")]
    #[strum(to_string = "N/A")]
    #[value(skip)]
    NotApplicable,
}
