//! What every decision about a draft rests on.

use std::collections::BTreeMap;

use super::known::Known;
use crate::board::square::{Login, Route};
use crate::board::squares::Squares;
use crate::config::DraftsConfig;
use crate::evidence::ids::SquareId;
use crate::judge::purpose::harm::Judge;
use crate::lang::Lang;

/// A viewpoint that no test covers on one page, form or field.
pub struct MissingViewpoint<'a> {
    /// The id of the catalogue's entry.
    pub rule: &'a str,
    /// Its test is a form's valid case, with one value changed.
    pub varies_one_value: bool,
    /// A form is known by its button.
    pub square: Option<&'a SquareId>,
    pub page: &'a str,
    /// The label of its field or its button.
    pub name: &'a str,
}

/// What the last analysis found, the config, and where the drafts are to go.
pub struct Setting<'a> {
    pub squares: Squares<'a>,
    /// The way to each square that has credit and lacks a viewpoint.
    pub routes: &'a BTreeMap<SquareId, Route>,
    pub logins: &'a [Login],
    /// The most urgent comes first.
    pub missing_viewpoints: Vec<MissingViewpoint<'a>>,
    pub config: &'a DraftsConfig,
    /// The config wants viewpoints covered, even where a form or a page is tested already.
    pub wants_viewpoints: bool,
    pub judge: Judge<'a>,
    pub known: Known<'a>,
    pub lang: Lang,
    pub is_set: &'a dyn Fn(&str) -> bool,
    /// The drafts folder's path from Playwright's test folder.
    pub folder: &'a [String],
    /// With a slash at its end.
    pub working_folder: &'a str,
}
