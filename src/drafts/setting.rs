//! What every decision about a draft rests on.

use super::known::Known;
use crate::analysis::output::Coverage;
use crate::config::{DraftsConfig, Priority};
use crate::judge::purpose::harm::Judge;
use crate::lang::Lang;

pub struct Setting<'a> {
    pub coverage: &'a Coverage,
    pub config: &'a DraftsConfig,
    /// The lowest priority of the viewpoints that the config wants covered.
    pub viewpoints: Option<Priority>,
    pub judge: Judge<'a>,
    pub known: Known<'a>,
    pub lang: Lang,
    pub is_set: &'a dyn Fn(&str) -> bool,
    /// The drafts folder's path from Playwright's test folder.
    pub folder: &'a [String],
    /// With a slash at its end.
    pub working_folder: &'a str,
}
