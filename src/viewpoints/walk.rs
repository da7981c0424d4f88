//! One passing test's way through the app: its steps, the forms that it sent and the values that it tried.

use super::app::App;
use super::steps::Steps;
use super::submission::{self, Submission, Trial};
use crate::board::TestRecording;
use crate::evidence::ids::TestId;

pub struct Walk<'a> {
    steps: Steps<'a>,
    pub test: &'a TestId,
    pub submissions: Vec<Submission<'a>>,
    /// The values that it entered, and whose fate it checked.
    pub trials: Vec<Trial<'a>>,
}

impl<'a> Walk<'a> {
    pub fn new(app: &'a App<'a>, recorded: &'a TestRecording<'a>, test: &'a TestId) -> Self {
        let steps = Steps {
            app,
            recorded,
            recording: recorded.recording,
        };
        let submissions = submission::find(&steps);
        Self {
            trials: submission::trials(&steps, &submissions),
            steps,
            test,
            submissions,
        }
    }
}

impl<'a> std::ops::Deref for Walk<'a> {
    type Target = Steps<'a>;

    fn deref(&self) -> &Self::Target {
        &self.steps
    }
}
