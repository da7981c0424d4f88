//! The recorded way to a view, cut as short as it safely can be.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::places::Places;
use crate::dom::locator::parts::Locator;
use crate::dom::outline::{Control, SecretKind};
use crate::evidence::recording::{Call, Recording, SecretValue, Step, View};
use crate::text::{is_default, words};

/// What a step that cannot be replayed adds to a route's length.
const UNREPLAYABLE: u32 = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RouteStep {
    pub action: Call,
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// Absent for a key sent to whatever has the focus, and for a step that cannot be replayed.
    #[serde(skip_serializing_if = "is_default")]
    pub locator: Option<Locator>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub css: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// The environment variable that holds the value, if that is a secret.
    #[serde(skip_serializing_if = "is_default")]
    pub value_env: Option<String>,
    /// The locator of where a drag ends.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<Locator>,
    /// The tab that it acts in. The route begins in tab 0.
    #[serde(skip_serializing_if = "is_default")]
    pub tab: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub opens_tab: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub accepts_dialog: bool,
}

impl RouteStep {
    pub fn goto(address: &str) -> Self {
        Self {
            action: Call::Goto,
            url: Some(address.to_owned()),
            ..Self::default()
        }
    }

    pub fn on(control: &Control, action: Call, tab: u32) -> Self {
        Self {
            action,
            locator: Some(control.locator.clone()),
            role: Some(control.role.clone()),
            name: Some(control.name.clone()),
            tab,
            ..Self::default()
        }
    }
}

/// How a recording gets to one moment: open `start`, then repeat the steps from `from` on.
#[derive(Clone, Copy)]
pub struct Approach<'e> {
    start: &'e str,
    tab: u32,
    from: usize,
    to: usize,
    pub length: u32,
    /// Nothing before this moment can have changed the app or the browser.
    is_stateless: bool,
    pub signs_in: bool,
}

fn is_repeated(step: &Step) -> bool {
    step.call.is_action() && step.failure.is_none()
}

/// The way to each moment of a recording: before its first step, after it, and so on.
pub fn approaches(recording: &Recording) -> Vec<Approach<'_>> {
    let first = recording
        .views
        .iter()
        .find(|view| view.host_url.is_none() && view.url != "about:blank");
    // A test that opens no page itself inherits one, in a state that the trace does not show.
    let (start, tab) = first.map_or(("", 0), |view| (view.url.as_str(), view.tab));
    let mut approach = Approach {
        start,
        tab,
        from: 0,
        to: 0,
        length: 1 + UNREPLAYABLE / 2,
        is_stateless: true,
        signs_in: false,
    };
    let mut approaches = vec![approach];
    let mut set_up = 0;
    for (index, step) in recording.steps.iter().enumerate() {
        let control = recording.control(step.control);
        let followed = control
            .filter(|_| step.call == Call::Click && step.opens_tab.is_none())
            .and_then(|link| link.href.as_deref());
        let arrival = recording.views.iter().find(|view| {
            view.after as usize > index
                && view.tab == step.tab
                && view.host_url.is_none()
                && Some(view.url.as_str()) == followed
        });
        let destination = if step.call == Call::Goto {
            step.value.as_deref()
        } else {
            arrival.and(followed)
        };
        approach.to = index + 1;
        match destination {
            _ if !is_repeated(step) => {}
            // Requests before the first page are the suite's set-up, which its fixtures repeat.
            _ if step.call == Call::Request && approach.from == 0 && approach.is_stateless => {
                set_up = UNREPLAYABLE / 2
            }
            Some(start) if approach.is_stateless => {
                approach = Approach {
                    start,
                    tab: step.tab,
                    from: approach.to,
                    length: 1 + set_up,
                    ..approach
                }
            }
            _ => {
                let is_blind = matches!(step.call, Call::BlindClick | Call::Request);
                approach.length += if is_blind { UNREPLAYABLE } else { 1 };
                // A login state saves whoever follows the route from needing the password.
                approach.length += 5 * u32::from(step.secret.is_some());
                approach.is_stateless = false;
                approach.signs_in |= step
                    .secret
                    .as_ref()
                    .is_some_and(|secret| secret.kind == SecretKind::Password);
            }
        }
        approaches.push(approach);
    }
    approaches
}

impl Approach<'_> {
    /// The steps, and the number of the tab that then shows `view`.
    pub fn steps(
        &self,
        recording: &Recording,
        view: &View,
        places: &Places,
    ) -> (Vec<RouteStep>, u32) {
        let address = |url: &str| {
            places
                .of(url)
                .map_or_else(|| url.to_owned(), |place| place.address.to_string())
        };
        let mut tabs = vec![self.tab];
        let mut renumber = |tab: u32| {
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
            tabs.iter().take_while(|&&other| other != tab).count() as u32
        };
        let mut route = vec![RouteStep::goto(&address(self.start))];
        let mut account = None;
        for step in recording.steps[self.from..self.to]
            .iter()
            .filter(|step| is_repeated(step))
        {
            let control = recording.control(step.control);
            let tab = renumber(step.tab);
            let mut next = match control {
                Some(control) => RouteStep {
                    css: step.css.clone(),
                    ..RouteStep::on(control, step.call, tab)
                },
                None => RouteStep {
                    action: step.call,
                    locator: step.target.clone().map(Locator::from),
                    tab,
                    ..RouteStep::default()
                },
            };
            match &step.secret {
                Some(secret) => next.value_env = Some(variable_for(secret, control, account)),
                None if matches!(step.call, Call::Goto | Call::Request) => {
                    next.url = step.value.as_deref().map(address)
                }
                None => next.value.clone_from(&step.value),
            }
            if step.call == Call::Fill && step.secret.is_none() {
                account = step.value.as_deref();
            }
            next.to = recording
                .control(step.also)
                .filter(|_| step.call == Call::Drag)
                .map(|end| end.locator.clone());
            next.opens_tab = step.opens_tab.map(&mut renumber);
            next.accepts_dialog = step.accepts_dialog;
            route.push(next);
        }
        (route, renumber(view.tab))
    }
}

/// A secret that no variable held gets a name. Each account's password gets one of its own.
fn variable_for(secret: &SecretValue, control: Option<&Control>, account: Option<&str>) -> String {
    if let Some(variable) = &secret.variable {
        return variable.clone();
    }
    let field = control.and_then(|control| control.field.as_ref());
    let (kind, detail) = match secret.kind {
        SecretKind::Card => (
            "CARD",
            field
                .and_then(|field| field.constraints.get("name"))
                .map(String::as_str),
        ),
        SecretKind::Code => ("ONE_TIME_CODE", None),
        SecretKind::Password | SecretKind::Credential => (
            "PASSWORD",
            account.and_then(|account| account.split('@').next()),
        ),
    };
    let detail = words(detail.unwrap_or_default()).to_uppercase();
    let detail = detail
        .split(' ')
        .filter(|word| word.is_ascii() && !word.is_empty() && *word != kind)
        .take(3);
    ["OTHELLO", kind].into_iter().chain(detail).join("_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_before_the_first_page_are_left_out_and_later_ones_are_kept() {
        let step = |call, url: &str| Step {
            call,
            value: Some(url.to_owned()),
            ..Step::default()
        };
        let recording = Recording {
            steps: vec![
                step(Call::Request, "/reset"),
                step(Call::Goto, "/a"),
                step(Call::Request, "/seed"),
                step(Call::Goto, "/b"),
            ],
            ..Recording::default()
        };
        let approach = approaches(&recording)[4];
        assert_eq!((approach.start, approach.from, approach.to), ("/a", 2, 4));
    }
}
