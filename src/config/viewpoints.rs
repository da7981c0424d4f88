//! The `viewpoints` section.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::coverage::Wildcard;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewpointsConfig {
    /// The team's own sheet, which takes the place of the catalogue.
    pub file: Option<PathBuf>,
    /// The one worksheet of it to read.
    pub sheet: Option<String>,
    /// The loop goes on while a viewpoint of this priority or a higher one is missing.
    pub target: Option<Priority>,
    pub corrections: Vec<Correction>,
}

/// What a team says of the cells of one viewpoint. Without `url` and `name`, it is about them all.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// Its id, its No in the team's sheet, or its name.
    pub viewpoint: String,
    pub url: Option<Wildcard>,
    /// The label of a field or a button.
    pub name: Option<Wildcard>,
    pub state: CorrectedState,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CorrectedState {
    Covered,
    Missing,
    NotApplicable,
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
