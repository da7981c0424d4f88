//! What the rules ask of the board: its forms, its pages and who has seen them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::forms::{Form, FormKind};
use crate::board::square::{ControlSquare, PageSquare, Square};
use crate::board::{Board, TestRecording};
use crate::dom::outline::Control;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::{Recording, Step, View};
use crate::judge::purpose::Purpose;
use crate::judge::request::login_pages;
use crate::suite::Outcome;

pub struct App<'b> {
    pub board: &'b Board<'b>,
    pub forms: Vec<Form<'b>>,
    pages: FxHashMap<&'b str, &'b PageSquare>,
    /// The controls that each step operated, by its recording's address and its index.
    operated: FxHashMap<(*const Recording, usize), Vec<&'b ControlSquare>>,
    form_numbers: FxHashMap<&'b SquareId, usize>,
    /// The pages that a visitor without a login has opened, or seen a link to.
    pub public: BTreeSet<&'b str>,
    /// The pages that are there for signing in.
    pub logins: BTreeSet<&'b str>,
}

/// Whether a test had a login by the time that so many steps had taken effect.
pub fn has_login(recorded: &TestRecording, steps_done: usize) -> bool {
    recorded.execution.storage_state().is_some()
        || recorded
            .recording
            .steps
            .iter()
            .take(steps_done)
            .any(Step::enters_a_password)
}

impl<'b> App<'b> {
    pub fn new(board: &'b Board<'b>) -> Self {
        let mut app = Self {
            board,
            forms: Vec::new(),
            pages: board
                .pages
                .iter()
                .map(|page| (&*page.pattern, page))
                .collect(),
            operated: FxHashMap::default(),
            form_numbers: FxHashMap::default(),
            public: BTreeSet::new(),
            logins: BTreeSet::new(),
        };
        for control in &board.controls {
            for used in board
                .reached
                .get(&control.id)
                .into_iter()
                .flat_map(|reached| &reached.uses)
            {
                let recording = std::ptr::from_ref(board.test_recordings[used.recording].recording);
                app.operated
                    .entry((recording, used.step))
                    .or_default()
                    .push(control);
            }
        }
        app.logins = app.login_pages();
        app.forms = Form::find(&board.controls, &app.senders(), &app.logins);
        for (number, form) in app.forms.iter().enumerate() {
            app.form_numbers.extend(
                form.buttons
                    .iter()
                    .chain(&form.fields)
                    .map(|member| (&member.id, number)),
            );
        }
        let as_guests = app
            .views()
            .filter(|(recorded, view)| !has_login(recorded, view.after as usize));
        let urls = as_guests.flat_map(|(recorded, view)| {
            let links = recorded
                .recording
                .controls_in(view)
                .filter_map(|link| link.href.as_deref());
            links.chain([&*view.url])
        });
        app.public = urls
            .unique()
            .filter_map(|url| Some(&*app.page_at(url)?.pattern))
            .collect();
        app
    }

    fn login_pages(&self) -> BTreeSet<&'b str> {
        let placed = self.views().filter_map(|(recorded, view)| {
            Some((
                &*self.page_at(&view.url)?.pattern,
                (recorded.recording, view),
            ))
        });
        let mut views = placed.into_group_map();
        let pages = self.pages.keys().copied();
        pages
            .filter(|page| login_pages::is_one(page, views.remove(page).into_iter().flatten()))
            .collect()
    }

    /// Many apps have no `form` element. A button that wrote right after a field was filled is that field's.
    fn senders(&self) -> BTreeMap<&'b str, Vec<&'b ControlSquare>> {
        let mut senders: BTreeMap<_, Vec<&ControlSquare>> = BTreeMap::new();
        for recorded in &self.board.test_recordings {
            let mut feature = None;
            for (index, step) in recorded
                .recording
                .steps
                .iter()
                .enumerate()
                .filter(|(_, step)| step.call.is_action())
            {
                let Some(&control) = self.operated_by(recorded.recording, index).first() else {
                    feature = None;
                    continue;
                };
                if control.purpose == Purpose::TakesValue {
                    feature = Some(&*control.form_id)
                        .filter(|_| step.call.is_typing())
                        .or(feature);
                    continue;
                }
                let carries_input = step.requests().iter().any(|request| {
                    (request.writes() || request.submits()) && !request.carries.is_empty()
                });
                if let Some(feature) = feature.take().filter(|&feature| {
                    carries_input && control.form.is_none() && control.form_id != feature
                }) {
                    let known = senders.entry(feature).or_default();
                    known.retain(|other| other.id != control.id);
                    known.push(control);
                }
            }
        }
        senders
    }

    pub fn operated_by(&self, recording: &Recording, step: usize) -> &[&'b ControlSquare] {
        self.operated
            .get(&(recording, step))
            .map_or(&[], Vec::as_slice)
    }

    pub fn form_of(&self, member: &ControlSquare) -> Option<&Form<'b>> {
        self.form_numbers
            .get(&member.id)
            .map(|&number| &self.forms[number])
    }

    /// The label of the button of a square's form, if another form shares its page.
    pub fn form_among_several(&self, square: Square) -> Option<&'b str> {
        let form = self.form_of(square.as_control()?)?;
        let button = form.buttons[0];
        let mut others = self.forms.iter().map(|other| other.buttons[0]);
        let is_beside = |other: &ControlSquare| {
            other.id != button.id && !other.shared && other.pages == button.pages
        };
        others.any(is_beside).then(|| button.label_or_role())
    }

    pub fn forms_that(&self, kind: FormKind) -> impl Iterator<Item = &Form<'b>> {
        self.forms.iter().filter(move |form| form.kind == kind)
    }

    pub fn page(&self, pattern: &str) -> Option<&'b PageSquare> {
        self.pages.get(pattern).copied()
    }

    pub fn page_at(&self, url: &str) -> Option<&'b PageSquare> {
        self.page(&self.board.places.of(url)?.pattern)
    }

    /// Of a page that no test opened, too little is known to say what applies.
    pub fn opened_pages(&self) -> impl Iterator<Item = &'b PageSquare> {
        self.board
            .pages
            .iter()
            .filter(|page| !page.tests.is_empty())
    }

    /// Every page that a test showed, probes apart.
    pub fn views(&self) -> impl Iterator<Item = (&'b TestRecording<'b>, &'b View)> + use<'b> {
        let own = self
            .board
            .test_recordings
            .iter()
            .filter(|recorded| recorded.outcome != Outcome::None);
        own.flat_map(|recorded| recorded.recording.pages().map(move |view| (recorded, view)))
    }

    /// The pages that have shown a link or a control of some kind. `is_wanted` is also given the page's URL.
    pub fn pages_showing(&self, is_wanted: impl Fn(&Control, &str) -> bool) -> Vec<&'b PageSquare> {
        let mut found = BTreeMap::new();
        for (recorded, view) in self.views() {
            if let Some(page) = self
                .page_at(&view.url)
                .filter(|page| !found.contains_key(&page.id))
                && recorded
                    .recording
                    .controls_in(view)
                    .any(|control| !control.shared && is_wanted(control, &view.url))
            {
                found.insert(&page.id, page);
            }
        }
        found.into_values().collect()
    }

    pub fn has_logins(&self) -> bool {
        self.board
            .test_recordings
            .iter()
            .any(|recorded| has_login(recorded, usize::MAX))
    }
}
