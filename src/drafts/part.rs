//! A part of a draft: some steps, and the checks after them.

use serde::{Deserialize, Serialize};

use super::check::Check;
use crate::board::route::RouteStep;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    pub stage: Stage,
    pub comment: String,
    pub steps: Vec<RouteStep>,
    pub checks: Vec<Check>,
}

/// What a part of a test is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    Action,
    /// Opens the record again, to check its fields.
    SecondLook,
    /// Loads the page again, since without that the test missed a lost write.
    Proof,
    /// Gives a record that was there before its earlier values.
    WayBack,
    /// Deletes the record that the test has made.
    Removal,
}
