//! Turns the tallies into squares, and gives each gap its risk and its route.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;

use super::inputs::Inputs;
use super::route::RouteStep;
use super::square::{Access, ControlSquare, Gap, PageSquare};
use super::tally::{ControlTally, Credits, Occurrence, Tally, TestRecording};
use crate::config::ConsoleLevel;
use crate::dom::outline::Control;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::recording::Call;
use crate::evidence::run::Status;
use crate::risk::{self, Form, Signs, Subject};
use crate::suite::Suite;
use crate::urls;

pub struct SquareBuilder<'a> {
    inputs: &'a Inputs<'a>,
    suite: &'a Suite<'a>,
    tally: &'a Tally<'a>,
    signs: BTreeMap<Rc<str>, Signs>,
    /// By page (none if shared) and key.
    forms: BTreeMap<(Option<&'a str>, &'a str), Form>,
    pub used_risk_rules: BTreeSet<usize>,
}

fn form_of<'a>(occurrence: &'a Occurrence<'a>) -> Option<(Option<&'a str>, &'a str)> {
    let control = occurrence.control?;
    Some((
        (!control.shared).then_some(&*occurrence.page),
        &control.form.as_ref()?.key,
    ))
}

impl<'a> SquareBuilder<'a> {
    pub fn new(
        inputs: &'a Inputs<'a>,
        suite: &'a Suite<'a>,
        tally: &'a Tally<'a>,
        test_recordings: &[TestRecording],
    ) -> Self {
        let mut signs: BTreeMap<Rc<str>, Signs> = BTreeMap::new();
        let mut note = |url: &str, sign: fn(&mut Signs)| {
            tally
                .places
                .of(url)
                .map(|place| sign(signs.entry(place.pattern).or_default()))
        };
        for recorded in test_recordings
            .iter()
            .filter(|own| !suite.tests[own.test].gone)
        {
            let (execution, recording) = (recorded.execution, recorded.recording);
            let errors = recording.console.iter().filter(|message| {
                message.level <= ConsoleLevel::Error
                    && inputs.config.console.keeps(message.level, &message.text)
            });
            for message in errors.filter(|message| !message.is_about_a_response()) {
                note(&message.page_url, |signs| signs.script_errors = true);
            }
            for response in recording
                .responses
                .iter()
                .filter(|response| response.status >= 500)
            {
                let is_own_page = response.is_page && response.method == "GET";
                let url = if is_own_page {
                    &response.url
                } else {
                    &response.page_url
                };
                note(url, |signs| signs.server_errors = true);
            }
            let last_page = recording.views.iter().rfind(|view| view.host_url.is_none());
            let is_unsteady = matches!(execution.test.status, Status::Failed | Status::Flaky)
                && recording.error.is_some();
            if let Some(view) = last_page.filter(|_| is_unsteady) {
                note(&view.url, |signs| signs.unsteady_tests = true);
            }
        }
        let seen = tally
            .controls
            .values()
            .flat_map(|own| &own.credits.occurrence);
        let forms = seen
            .filter_map(|at| form_of(at).zip(at.control))
            .into_group_map();
        let forms = forms
            .into_iter()
            .map(|(key, mut controls): (_, Vec<&Control>)| {
                controls.sort_by_key(|control| &control.key);
                (key, Form::of(&controls))
            });
        Self {
            inputs,
            suite,
            tally,
            signs,
            forms: forms.collect(),
            used_risk_rules: BTreeSet::new(),
        }
    }

    pub fn pages(&mut self) -> Vec<PageSquare> {
        let mut squares = Vec::new();
        for (pattern, page) in &self.tally.pages {
            let id = SquareId::page(pattern);
            let occurrence = page.credits.occurrence.as_ref();
            let link = occurrence
                .and_then(|occurrence| occurrence.control)
                .or(page.link);
            let subject = Subject::page(pattern, page.link);
            let mut gap = self.gap(&id, &page.credits, subject);
            let seen_as = occurrence.map(|at| at.control);
            match (&mut gap.route, &mut gap.access, seen_as) {
                (Some(route), Some(access), Some(Some(link))) => {
                    route.push(RouteStep::on(link, Call::Click, access.tab));
                    access.page = pattern.to_string();
                }
                (Some(route), _, None) if !page.address.contains("/:") => {
                    route.push(RouteStep::goto(&page.address))
                }
                _ => {}
            }
            squares.push(PageSquare {
                id,
                pattern: pattern.to_string(),
                state: page.credits.state,
                tests: self.tests(&page.credits),
                url: page.address.to_string(),
                name: link.map(|link| link.name.clone()).unwrap_or_default(),
                locator: link.map(|link| link.locator.clone()),
                gap,
            });
        }
        squares
    }

    /// By page, and on each page in the order in which the controls were met.
    pub fn controls(&mut self) -> Vec<ControlSquare> {
        let mut squares: Vec<_> = self
            .tally
            .controls
            .values()
            .filter_map(|tally| Some((tally.order, self.control(tally)?)))
            .collect();
        squares.sort_by(|(a_order, a), (b_order, b)| {
            let place =
                |square: &ControlSquare| (!square.shared).then(|| square.pages.first().cloned());
            (place(a), a_order).cmp(&(place(b), b_order))
        });
        squares.into_iter().map(|(_, square)| square).collect()
    }

    fn control(&mut self, tally: &'a ControlTally<'a>) -> Option<ControlSquare> {
        let occurrence = tally.credits.occurrence.as_ref()?;
        let control = occurrence.control?;
        let form = form_of(occurrence).and_then(|form| self.forms.get(&form));
        let subject = Subject::control(&occurrence.page, control, form.copied());
        Some(ControlSquare {
            id: tally.id.clone(),
            role: control.role.clone(),
            name: tally.label.unwrap_or(&control.name).to_owned(),
            names: tally.names.iter().map(|&name| name.to_owned()).collect(),
            state: tally.credits.state,
            pages: tally.pages.iter().map(ToString::to_string).collect(),
            locator: control.locator.clone(),
            tests: self.tests(&tally.credits),
            shared: control.shared,
            disabled: control.disabled,
            dialog: control.dialog.clone(),
            form: control.form.clone(),
            field: control.field.clone(),
            gap: self.gap(&tally.id, &tally.credits, subject),
        })
    }

    /// One of the config's features, which an agent's report can credit.
    pub fn feature(&mut self, name: &str, credits: &Credits) -> ControlSquare {
        let id = SquareId::feature(name);
        let control = Control {
            name: name.to_owned(),
            ..Control::default()
        };
        let subject = Subject::control("", &control, None);
        ControlSquare {
            role: "feature".into(),
            name: name.to_owned(),
            names: vec![name.to_owned()],
            state: credits.state,
            tests: self.tests(credits),
            gap: self.gap(&id, credits, subject),
            id,
            ..ControlSquare::default()
        }
    }

    fn tests(&self, credits: &Credits) -> Vec<TestId> {
        credits
            .tests
            .iter()
            .map(|&test| self.suite.tests[test].id.clone())
            .collect()
    }

    fn gap(&mut self, id: &SquareId, credits: &Credits, mut subject: Subject) -> Gap {
        let rules = &self.inputs.config.risk;
        self.used_risk_rules
            .extend((0..rules.len()).filter(|&rule| risk::applies(&rules[rule], &subject)));
        if credits
            .state
            .is_credited(self.inputs.config.coverage.credit)
        {
            return Gap::default();
        }
        if subject.is_page || subject.control.is_some_and(|control| !control.shared) {
            subject.signs = self.signs.get(subject.page).copied().unwrap_or_default();
        }
        subject.signs.is_new = self
            .inputs
            .baseline_ids
            .as_ref()
            .is_some_and(|ids| !ids.contains(id));
        let (route, access) = credits
            .occurrence
            .as_ref()
            .map(|occurrence| self.route_to(occurrence))
            .unzip();
        let plans = self.inputs.plans();
        Gap {
            risk: Some(risk::assess(&subject, rules)),
            route: Some(route.unwrap_or_default()),
            access,
            times_planned: plans
                .filter(|plan| plan.squares.iter().any(|planned| planned == id))
                .count() as u32,
            ..Gap::default()
        }
    }

    fn route_to(&self, at: &Occurrence) -> (Vec<RouteStep>, Access) {
        let (recorded, view, approach, page) = (at.recorded, at.view, at.approach, &at.page);
        let (route, tab) = approach.steps(recorded.recording, view, self.tally.places);
        let execution = recorded.execution;
        let access = Access {
            page: page.to_string(),
            tab,
            project: execution.test.project.clone(),
            storage_state: execution.storage_state().map(str::to_owned),
            test: self.suite.tests[recorded.test].id.clone(),
            file: execution.path(),
            line: execution.test.line,
            spec: execution.test.file.clone(),
            origin: urls::origin_of(view.tab_url())
                .filter(|_| recorded.recording.base_url.is_none()),
        };
        (route, access)
    }
}
