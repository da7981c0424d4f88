//! A gap's probe: the route to it, what to do there, and what the earlier rounds have found out.

use serde::{Deserialize, Serialize};

use super::input::{Entry, Input};
use super::part::Part;
use super::style::Style;
use crate::board::route::RouteStep;
use crate::board::square::{Access, Square};
use crate::board::walks::SIGNED_OUT;
use crate::dom::Locator;
use crate::dom::outline::limits::Limit;
use crate::evidence::ids::SquareId;
use crate::text::hash;

/// What a probe tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProbeKind {
    Page,
    #[default]
    Control,
    /// A field that no button sends.
    Field,
    Form,
    /// The pages that a login is kept from.
    Access,
}

/// What one try is for. The number is that of an input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Variation {
    #[default]
    Valid,
    Empty(usize),
    Malformed(usize),
    PastLimit(usize, String, Limit),
    AtLimit(usize, String, Limit),
    /// A kind of character that the app may take or refuse, and the id of its viewpoint.
    Characters(usize, String, String),
    /// A value that the app may refuse by a rule of its own.
    Flawed(usize, String, Flaw),
    /// The valid case, after a record with the same value has been made.
    Taken(usize),
    #[serde(alias = "signed_out", alias = "on_a_phone")]
    Access,
}

/// What is wrong with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    Blank,
    Symbols,
    Length,
    Number,
    /// It is an address, but not one of the web.
    Scheme,
    /// It is a date before that of an earlier field.
    EndsFirst,
}

impl Variation {
    /// The input that is meant to be refused.
    pub fn spoilt(&self) -> Option<usize> {
        self.change()
            .filter(|_| {
                !matches!(
                    self,
                    Self::AtLimit(..) | Self::Characters(..) | Self::Flawed(..)
                )
            })
            .map(|(input, _)| input)
    }

    /// The input that it is about.
    pub fn input(&self) -> Option<usize> {
        match self {
            Self::Taken(input) => Some(*input),
            _ => self.change().map(|(input, _)| input),
        }
    }

    /// The input that differs from the valid case, and its text.
    pub fn change(&self) -> Option<(usize, &str)> {
        match self {
            Self::Valid | Self::Taken(_) | Self::Access => None,
            Self::Empty(input) => Some((*input, "")),
            Self::Malformed(input) => Some((*input, "x")),
            Self::PastLimit(input, text, _)
            | Self::AtLimit(input, text, _)
            | Self::Flawed(input, text, _)
            | Self::Characters(input, text, _) => Some((*input, text)),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Probe {
    /// The gap that it was written for.
    pub square: SquareId,
    pub kind: ProbeKind,
    pub page: String,
    pub access: Access,
    pub style: Style,
    pub route: Vec<RouteStep>,
    /// What [`way_to`] gave for its gap when it was written.
    pub way: String,
    /// Chooses another tab or option first, because its own was chosen already.
    pub prelude: Option<RouteStep>,
    pub inputs: Vec<Input>,
    pub action: RouteStep,
    /// The label of the control that the action operates, and its square.
    pub label: String,
    pub action_square: SquareId,
    /// Its control is a button whose label says that it hands in a form.
    pub hands_in: bool,
    /// Its label does not say so, and that of another button of its form does.
    pub has_a_rival: bool,
    /// Where on the page its control is, if the label alone does not tell.
    pub section: String,
    /// Its control is a box that the markup does not check.
    pub starts_unchecked: bool,
    /// Its control is a read-only field, which may open a picker.
    pub is_read_only: bool,
    /// What the app calls the page that it opens.
    pub title: String,
    /// Its control is a link to this address.
    pub leads_to: Option<String>,
    /// The title of the test that has its first try.
    pub test: String,
    /// It went wrong after another try, which may be to blame.
    pub needs_a_load: bool,
    /// One for each of its tries.
    pub viewpoints: Vec<Variation>,
    /// Its form or page is tested already.
    pub only_for_viewpoints: bool,
    pub rounds: u8,
    /// Its inputs come from the page itself, and no longer from the board.
    pub has_seen_its_form: bool,
    /// It was a field's, and has gone over to a button that may or may not send that field.
    pub has_joined: bool,
    /// Its form holds an existing record.
    pub is_edit: bool,
    /// The steps that open its form again.
    pub reopen: Vec<RouteStep>,
    /// The endpoints that it may write to.
    pub permits: Vec<String>,
    /// It may answer a confirm box with yes.
    pub accepts: bool,
    /// It waits longer for the page, which may send something by itself a while after it has loaded.
    pub is_patient: bool,
    /// It is of a form that may store something, and writes are allowed.
    pub may_store: bool,
    /// It is of a search or a filter, and has been given data from its own page.
    pub is_narrowed: bool,
    /// Its form has its drafts, and it tries what else the app refuses.
    pub tries_flaws: bool,
    /// What makes the record whose value is then taken.
    pub first_time: Option<Part>,
    /// The locator of its gap, if that is a readout.
    pub readout: Option<Locator>,
    /// Those that a probe of access asks for.
    pub addresses: Vec<String>,
}

/// A hash of a gap's route and locator.
pub fn way_to(gap: Square) -> String {
    hash(serde_json::json!((gap.locator(), &gap.gap().route)).to_string())
}

impl Probe {
    /// It has gone over to a button, and has yet to see whether that button sends its field.
    pub fn tries_a_button(&self) -> bool {
        self.has_joined && !self.has_seen_its_form
    }

    /// For a probe of access, its login without folders, ending or domain. `None` if it is signed out.
    pub fn short_login(&self) -> Option<&str> {
        let file = self.label.rsplit(['/', '\\']).next()?;
        let name = file.trim_end_matches(".json").split('@').next();
        name.filter(|_| self.label != SIGNED_OUT)
    }

    /// It is about to send a form that adds something.
    pub fn makes_a_record(&self) -> bool {
        self.kind == ProbeKind::Form
            && !self.is_edit
            && !self.tries_flaws
            && !self.permits.is_empty()
    }

    pub fn id_of_try(&self, iteration: u32, number: usize) -> String {
        let flaws = if self.tries_flaws { "+" } else { "" };
        format!("{}{flaws} {iteration}.{number}", hash(&*self.square))
    }

    /// The number of the try from which its draft is made.
    pub fn last_valid_try(&self) -> Option<usize> {
        let mut viewpoints = self.viewpoints.iter();
        viewpoints.rposition(|own| *own == Variation::Valid)
    }

    /// The gaps that it is to close.
    pub fn squares(&self) -> impl Iterator<Item = &SquareId> {
        let of_inputs = self.inputs.iter().filter_map(|input| input.square.as_ref());
        [&self.square, &self.action_square]
            .into_iter()
            .chain(of_inputs)
    }

    /// The step for each input that a test sets, with the input's number.
    pub fn entries(&self, viewpoint: &Variation) -> Vec<(usize, RouteStep)> {
        // Where a form says what it requires, or holds a record, a test of one field needs few others.
        let is_short =
            self.tries_flaws && (self.is_edit || self.inputs.iter().any(|input| input.is_required));
        let is_needed = |input: &Input| {
            let is_a_date = input.field.kind.starts_with("date");
            input.is_given || (input.is_required || is_a_date) && input.held.is_empty()
        };
        let step = |(number, input): (usize, &Input)| {
            let entry = match viewpoint.change() {
                Some((changed, text)) if changed == number => &Entry::Text(text.to_owned()),
                Some(_) if is_short && !is_needed(input) => &Entry::Leave,
                _ => input.entry(),
            };
            Some((number, input.step(entry, self.action.tab)?))
        };
        self.inputs.iter().enumerate().filter_map(step).collect()
    }
}
