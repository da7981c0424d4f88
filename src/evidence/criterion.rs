//! A story's scenario that is to have an end-to-end test, as `plan` leaves it for `analyze` and for later plans.

use serde::{Deserialize, Serialize};

use super::ids::TestId;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Criterion {
    /// Such as `@US001-AC1`.
    pub tag: String,
    pub story: String,
    pub title: String,
    pub given: String,
    pub when: String,
    pub then: String,
    pub impact: u8,
    pub probability: u8,
    pub reason: String,
    /// The tests that may cover it, by their wording. One counts once it has the tag.
    pub untagged_tests: Vec<TestId>,
}
