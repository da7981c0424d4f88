//! What the project's own tests are written with, as the stacks in their traces show it.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::board::TestRecording;
use crate::evidence::{DRAFT_TAG, PROBE_TAG};
use crate::proof::source::path_of;

const MOST_OF_A_KIND: usize = 12;

/// The most used come first.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Idiom {
    pub helpers: Vec<Helper>,
    /// Those that take steps.
    pub fixtures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Helper {
    /// From the folder of Playwright's config.
    pub file: String,
    /// As a test calls it, such as `signIn` or `cart.add`.
    pub name: String,
}

fn most_used<T: Ord + std::hash::Hash>(uses: impl Iterator<Item = T>) -> Vec<T> {
    let counts = uses.counts().into_iter();
    let ranked = counts.map(|(own, count)| (Reverse(count), own)).sorted();
    ranked.map(|(_, own)| own).take(MOST_OF_A_KIND).collect()
}

impl Idiom {
    pub fn of<'e>(recordings: impl Iterator<Item = &'e TestRecording<'e>>) -> Self {
        let is_the_projects = |own: &&TestRecording| {
            let test = &own.execution.test;
            !test.has_tag(DRAFT_TAG) && !test.has_tag(PROBE_TAG)
        };
        let own = recordings.filter(is_the_projects).collect_vec();
        let helpers = own.iter().flat_map(|&&recorded| {
            recorded
                .recording
                .helpers
                .iter()
                .map(move |(file, name)| Helper {
                    file: path_of(recorded, *file),
                    name: name.clone(),
                })
        });
        let fixtures = own.iter().flat_map(|recorded| {
            let steps = recorded.recording.steps.iter();
            steps.filter_map(|step| step.fixture.clone()).unique()
        });
        Self {
            helpers: most_used(helpers),
            fixtures: most_used(fixtures),
        }
    }
}
