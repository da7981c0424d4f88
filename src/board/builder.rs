//! Turns the tallies into squares, and gives each gap its risk and its route.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::approach::Router;
use super::components::Component;
use super::credits::{Credits, Occurrence, Use};
use super::forms::Forms;
use super::gathered::{ControlKey, ControlTally, PageTally, ReadoutTally};
use super::inputs::Inputs;
use super::past::Translation;
use super::recordings::Examined;
use super::route::RouteStep;
use super::square::{
    Access, ControlSquare, Gap, IdleStep, PageSquare, Proof, Route, State, Unopened, Variants,
};
use super::tally::Tally;
use super::titles::Titles;
use super::walks::{Landing, Landings};
use super::ways::Ways;
use super::{audience, signs};
use crate::config::Hazard;
use crate::dom::css::quote;
use crate::dom::locator::parts::{Locator, Part};
use crate::dom::outline::Control;
use crate::evidence::DraftNote;
use crate::evidence::ids::{SquareId, TestId};
use crate::evidence::mask::MASK;
use crate::evidence::recording::Call;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::control::ControlFacts;
use crate::judge::purpose::harm::Judge;
use crate::judge::purpose::minor::{self, MinorFacts};
use crate::judge::purpose::page::PageFacts;
use crate::judge::volatile::undated_parts;
use crate::risk::{self, Audience, Risk, Signs, Subject};
use crate::suite::Suite;
use crate::urls;
use crate::urls::pattern::{tidy, with_ids};
use crate::words;

/// What proof and viewpoints need to know of a square that a passing test came to.
pub struct Reached {
    pub risk: Risk,
    pub uses: Vec<Use>,
    /// Without the drafts it would not be tested.
    pub is_owed_to_drafts: bool,
    pub route: Option<Route>,
}

pub struct SquareBuilder<'a, 'e> {
    inputs: &'a Inputs<'a>,
    suite: &'a Suite<'a>,
    tally: &'a Tally<'a, 'e>,
    router: &'a Router<'a, 'e>,
    pub ways: Ways<'a, 'a, 'e>,
    baseline: Option<&'a Translation<'a>>,
    signs: BTreeMap<Rc<str>, Signs>,
    pub audiences: BTreeMap<Rc<str>, Audience>,
    titles: Titles<'a, 'e>,
    /// Some control was seen to send a write, so one that sent none keeps nothing in the browser either.
    stores_on_a_server: bool,
    /// The controls that brought a dialog or a field into view.
    form_openers: FxHashSet<&'a ControlKey<'e>>,
    pub used_risk_rules: BTreeSet<usize>,
    pub reached: BTreeMap<SquareId, Reached>,
}

impl<'a, 'e> SquareBuilder<'a, 'e> {
    pub fn new(
        inputs: &'a Inputs<'a>,
        suite: &'a Suite<'a>,
        tally: &'a Tally<'a, 'e>,
        router: &'a Router<'a, 'e>,
        examined: &'a [Examined<'e>],
        baseline: Option<&'a Translation<'a>>,
    ) -> Self {
        let recordings = || examined.iter().map(|own| &own.recorded);
        let current = recordings().filter(|own| !suite.tests[own.test].gone);
        let mut signs = signs::find(inputs.config, tally.places, current);
        signs::drop_errors_of_the_whole_app(&mut signs, &tally.pages);
        for page in signs::central_pages(&tally.pages) {
            signs.entry(page).or_default().is_central = true;
        }
        Self {
            inputs,
            suite,
            tally,
            router,
            ways: Ways::new(router, suite, examined),
            baseline,
            signs,
            audiences: audience::find(&tally.pages),
            titles: Titles::new(&tally.pages, router.data),
            stores_on_a_server: tally.controls.values().any(|own| own.seen.wrote),
            form_openers: tally.form_openers(),
            used_risk_rules: BTreeSet::new(),
            reached: BTreeMap::new(),
        }
    }

    pub fn pages(&mut self, landings: &Landings) -> Vec<PageSquare> {
        self.tally
            .pages
            .iter()
            .map(|(pattern, page)| self.page(pattern, page, landings))
            .collect()
    }

    fn page(&mut self, pattern: &str, page: &PageTally, landings: &Landings) -> PageSquare {
        let id = SquareId::page(pattern);
        let seen_as = page.credits.occurrence.as_ref().map(|at| at.control);
        let link = seen_as.flatten().or(page.link);
        let mut locator = link.map(|link| link.locator.clone());
        // The text of a link in a row of data names a record, and says nothing of the page.
        let own_link = page.link.filter(|link| !link.traits.in_record);
        let facts = PageFacts {
            link: own_link.map_or("", Control::label),
            declared: self.declared(pattern, link.map_or("", Control::label), &[]),
            ..self.page_facts(pattern)
        };
        let subject = Subject {
            is_in_the_footer: own_link.is_some_and(|link| link.footer),
            ..Subject::page(facts)
        };
        let mut gap = self.gap(&[&id], &page.credits, subject);
        match (&mut gap.route, &mut gap.access, &page.credits.occurrence) {
            (Some(route), Some(access), Some(at)) if at.control.is_some() => {
                self.follow_link(at, route, access);
                access.page = pattern.to_owned();
            }
            (Some(route), _, None) if !page.address.contains("/:") => {
                route.push(RouteStep::goto(&page.address))
            }
            _ => {}
        }
        self.router.without_one_off_data(
            gap.route.as_deref_mut().unwrap_or_default(),
            locator.as_mut(),
        );
        let linked = seen_as.flatten().and_then(|link| link.href.as_deref());
        let opened = page
            .records
            .values()
            .filter(|&&is_opened| is_opened)
            .count();
        PageSquare {
            id,
            pattern: pattern.to_owned(),
            state: page.credits.state,
            proof: Proof::Untried,
            notes: page.credits.notes(),
            tests: self.tests(&page.credits),
            url: linked.map_or_else(|| page.address.to_string(), |url| self.router.address(url)),
            urls: match page.addresses.len() {
                0 | 1 => Vec::new(),
                _ => page.addresses.values().map(Rc::to_string).collect(),
            },
            name: link.map(|link| link.label().to_owned()).unwrap_or_default(),
            locator,
            variants: Variants::new(opened, page.records.len().max(page.listed as usize)),
            title: self.titles.of(pattern, page),
            feature: String::new(),
            unopened: (!page.is_opened).then(|| self.why_unopened(pattern, page, landings)),
            logins: landings.logins(pattern),
            gap,
        }
    }

    fn why_unopened(&self, pattern: &str, page: &PageTally, landings: &Landings) -> Unopened {
        let (rules, label) = (
            &self.inputs.config.hazards,
            page.link.map_or("", Control::label),
        );
        let is_harmless = Judge { rules }
            .link(label, &page.address)
            .hazards()
            .is_empty()
            && !urls::language::is_switched_by(&page.address);
        match landings.best(pattern) {
            Some(Landing::Refusal) => Unopened::Refused,
            Some(Landing::Error) => Unopened::Error,
            _ if is_harmless || self.inputs.walks.is_empty() => Unopened::NotReached,
            _ => Unopened::MayDoHarm,
        }
    }

    fn page_facts<'p>(&self, pattern: &'p str) -> PageFacts<'p> {
        PageFacts {
            is_for_administrators: self.audiences.get(pattern) == Some(&Audience::Administrators),
            ..PageFacts::at(pattern)
        }
    }

    /// Adds the last step to a page: a click on the link, or its address if a click would be less sure.
    fn follow_link(&self, at: &Occurrence, route: &mut Vec<RouteStep>, access: &mut Access) {
        let Some((link, href)) = at
            .control
            .and_then(|link| Some((link, link.href.as_deref()?)))
        else {
            return;
        };
        let is_unsure = link.traits.opens_tab
            || link.locator.is_positional()
            || link.locator.to_string().contains(MASK)
            || at.approach.to - at.approach.from > 1 && at.approach.is_stateless;
        if !is_unsure || !self.router.can_be_opened(href) {
            let mut click = RouteStep::on(link, Call::Click, access.tab);
            let address = self.router.address(href);
            if self.router.data.has_new_id(&address) && !self.router.data.is_quoted_in(&link.name) {
                click.locator = any_link_like(&address).or(click.locator);
            }
            click.note_test_id(at.examined.recording());
            route.push(click);
            return;
        }
        if at.approach.is_stateless {
            // A walk's route begins with the sign-in of its test, which stays.
            let start = route.iter().rposition(|step| step.action == Call::Goto);
            let mut wait = None;
            if let Some(start) = start {
                wait = route[start].wait_for.take();
                route.truncate(start);
            }
            route.push(RouteStep {
                wait_for: wait,
                ..RouteStep::goto(&self.router.address(href))
            });
            access.tab = 0;
            return;
        }
        route.push(RouteStep {
            tab: access.tab,
            ..RouteStep::goto(&self.router.address(href))
        });
    }

    /// By page, and on each page in the order in which the controls were met.
    pub fn controls(&mut self, components: &[Component]) -> Vec<ControlSquare> {
        let forms = Forms::new(
            components,
            self.tally.places,
            self.inputs.config.coverage.credit,
        );
        let mut squares = components
            .iter()
            .filter_map(|component| self.control(component, &forms))
            .collect_vec();
        let place =
            |square: &ControlSquare| (!square.shared).then(|| square.pages.first().cloned());
        squares.sort_by_cached_key(place);
        // A label needs more words if it says little, or if its page or another dialog has it too.
        let likeness =
            |square: &ControlSquare| (place(square), square.role.clone(), square.label.clone());
        let counts = squares.iter().counts_by(likeness);
        let in_app = squares.iter().counts_by(|square| square.label.clone());
        for square in &mut squares {
            let says_little = square.unnamed && square.purpose != Purpose::TakesValue
                || words::BARE_VERB.is_in(&square.label) && square.form.is_none()
                || !undated_parts(&square.label)
                    .concat()
                    .contains(char::is_alphabetic);
            let is_plain = counts[&likeness(square)] == 1 && !says_little;
            let title = square
                .dialog
                .as_ref()
                .filter(|title| !title.is_empty() && **title != square.label);
            match title {
                Some(title)
                    if !is_plain && square.section.is_empty()
                        || in_app[&square.label] > 1 && square.purpose != Purpose::TakesValue =>
                {
                    square.section = title.clone()
                }
                _ if is_plain => square.section.clear(),
                _ => {}
            }
        }
        squares
    }

    fn control(&mut self, component: &Component, forms: &Forms) -> Option<ControlSquare> {
        let Component { id, tally, .. } = component;
        let at = tally.credits.occurrence.as_ref()?;
        let control = at.control?;
        let is_shared = component.is_shared || tally.pages.len() > 1;
        let (form, form_use) = forms.form(id);
        let facts = ControlFacts {
            control,
            page: self.page_facts(if is_shared { "" } else { &at.page }),
            form,
            seen: tally.seen,
            declared: self.declared(&at.page, &control.name, &control.selectors),
        };
        let (purpose, rule) = facts
            .ruling()
            .map(|ruling| (ruling.answer, ruling.rule))
            .unwrap_or_default();
        let subject = Subject {
            page: &at.page,
            control: Some(control),
            purpose,
            is_shared,
            is_in_the_footer: control.footer,
            form,
            form_use,
            is_refuted: ControlFacts::rests_on_words(rule)
                && self.stores_on_a_server
                && tally.seen.was_operated
                && !tally.seen.wrote
                && !component
                    .members
                    .iter()
                    .any(|key| self.form_openers.contains(key)),
            ..Subject::default()
        };
        let is_a_field = |key| {
            let opener = self.tally.controls.get(key).and_then(ControlTally::control);
            opener.is_some_and(Control::takes_a_value)
        };
        let mut risk_rules = self.inputs.config.risk.iter();
        let minor = minor::reason(&MinorFacts {
            control,
            purpose,
            has_a_risk_rule: risk_rules.any(|rule| {
                !rule.matcher().is_for_pages() && risk::applies(rule, &subject, &at.page)
            }),
            wrote: tally.seen.wrote,
            was_operated: tally.seen.was_operated,
            is_opened_by_a_field: tally.openers.iter().any(is_a_field),
        });
        let mut gap = self.gap(
            &component.other_ids.iter().chain([id]).collect_vec(),
            &tally.credits,
            subject,
        );
        let mut locator = self.lasting_locator(control);
        self.router.without_one_off_data(
            gap.route.as_deref_mut().unwrap_or_default(),
            Some(&mut locator),
        );
        let group = match component.members[..] {
            [ControlKey::Group(group)] => self.tally.config.groups[group].label.as_deref(),
            _ => None,
        };
        Some(ControlSquare {
            id: id.clone(),
            role: control.role.clone(),
            name: group.unwrap_or(&control.name).to_owned(),
            names: tally.names.iter().map(|&name| name.to_owned()).collect(),
            label: group.unwrap_or(control.label()).to_owned(),
            section: Some(&control.section)
                .filter(|section| {
                    **section != at.view.heading && !self.router.data.is_quoted_in(section)
                })
                .cloned()
                .unwrap_or_default(),
            purpose,
            purpose_rule: rule.to_owned(),
            state: tally.credits.state,
            proof: Proof::Untried,
            notes: tally.credits.notes(),
            pages: tally.pages.iter().map(ToString::to_string).collect(),
            locator,
            tests: self.tests(&tally.credits),
            shared: component.is_shared,
            disabled: control.disabled,
            dialog: control.dialog.clone(),
            form: control.form.clone(),
            field: tally.field.cloned(),
            selectors: control.selectors.clone(),
            variants: Variants::new(
                tally.used.len().min(tally.variants as usize),
                tally.variants as usize,
            ),
            feature: String::new(),
            form_id: forms.id_of(id).to_owned(),
            opens: false,
            minor: minor.is_some(),
            minor_rule: minor.unwrap_or_default().to_owned(),
            never_with: forms.never_with(component),
            other_ids: component.other_ids.clone(),
            asks_first: control.traits.confirms,
            unnamed: control.traits.unnamed,
            idle_step: tally.credits.idle_step.filter(|_| gap.risk.is_some()).map(
                |(test, cause)| IdleStep {
                    test: self.suite.tests[test].id.clone(),
                    cause,
                },
            ),
            gap,
        })
    }

    /// By page, and on each page in the order in which they were met.
    pub fn readouts(&mut self) -> Vec<ControlSquare> {
        let all = self.tally.readouts.iter();
        let sorted = all.sorted_by_key(|(_, tally)| (tally.pages.first(), tally.order));
        sorted
            .filter_map(|(id, tally)| self.readout(id, tally))
            .collect()
    }

    fn readout(&mut self, id: &SquareId, tally: &ReadoutTally) -> Option<ControlSquare> {
        let (readout, at) = (&*tally.readout, tally.credits.occurrence.as_ref()?);
        let subject = Subject {
            readout: Some(readout),
            ..Subject::page(self.page_facts(&at.page))
        };
        let mut gap = self.gap(&[id], &tally.credits, subject);
        let mut locator = readout.locator.clone();
        self.router.without_one_off_data(
            gap.route.as_deref_mut().unwrap_or_default(),
            Some(&mut locator),
        );
        let label = match &*readout.label {
            "" if !self.router.data.is_quoted_in(&at.view.heading) => &at.view.heading,
            label => label,
        };
        Some(ControlSquare {
            id: id.clone(),
            role: readout.role.clone(),
            name: readout.label.clone(),
            names: vec![readout.label.clone()],
            label: label.to_owned(),
            state: tally.credits.state,
            pages: tally.pages.iter().map(ToString::to_string).collect(),
            locator,
            tests: self.tests(&tally.credits),
            selectors: readout.selectors.clone(),
            notes: tally.credits.notes(),
            gap,
            ..ControlSquare::default()
        })
    }

    fn declared(&self, page: &str, name: &str, selectors: &[String]) -> Option<Hazard> {
        let rules = &self.inputs.config.hazards;
        Judge { rules }
            .declared(page, name, selectors)
            .into_iter()
            .min()
    }

    /// One that does not depend on this run's data, if there is one.
    fn lasting_locator(&self, control: &Control) -> Locator {
        let code = control.locator.to_string();
        let is_one_off = self.router.data.is_quoted_in(&code)
            || code.contains(MASK)
            || control.locator.is_positional();
        control
            .locator_of_kind
            .as_ref()
            .filter(|_| is_one_off)
            .unwrap_or(&control.locator)
            .clone()
    }

    /// One of the config's features, which an agent's report can credit.
    pub fn feature(&mut self, name: &str, credits: &Credits) -> ControlSquare {
        let id = SquareId::feature(name);
        let control = Control {
            name: name.to_owned(),
            ..Control::default()
        };
        let subject = Subject {
            control: Some(&control),
            purpose: ControlFacts::alone(&control).purpose(),
            ..Subject::default()
        };
        ControlSquare {
            role: "feature".into(),
            name: name.to_owned(),
            names: vec![name.to_owned()],
            label: name.to_owned(),
            state: credits.state,
            tests: self.tests(credits),
            gap: self.gap(&[&id], credits, subject),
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

    /// `ids` are all that the square has, and its own is the last.
    fn gap(&mut self, ids: &[&SquareId], credits: &Credits, mut subject: Subject) -> Gap {
        let rules = &self.inputs.config.risk;
        let unfolded = credits.occurrence.as_ref().and_then(|at| {
            let link = match subject.control {
                None => at.control.and_then(|link| link.href.as_deref()),
                Some(_) => None,
            };
            self.tally.places.of(link.unwrap_or(&at.view.url))
        });
        let unfolded = unfolded.map(|place| place.unfolded);
        let rules = rules.iter().enumerate().filter(|(_, rule)| {
            [Some(subject.page), unfolded.as_deref()]
                .into_iter()
                .flatten()
                .any(|page| risk::applies(rule, &subject, page))
        });
        let (numbers, rules): (Vec<_>, Vec<_>) = rules.unzip();
        self.used_risk_rules.extend(numbers);

        if !subject.is_shared {
            subject.signs = self.signs.get(subject.page).copied().unwrap_or_default();
            subject.audience = self
                .audiences
                .get(subject.page)
                .copied()
                .unwrap_or_default();
        }
        subject.signs.is_new = self
            .baseline
            .filter(|before| before.is_explored || !credits.is_found_by_exploring())
            .is_some_and(|before| !ids.iter().any(|id| before.known.contains(id)));
        let (risk, credit) = (
            risk::assess(&subject, &rules),
            self.inputs.config.coverage.credit,
        );
        let would_count = |state: State| state.is_credited(Proof::Proven, credit);
        if let Some(&id) = ids.last().filter(|_| credits.state >= State::Touched) {
            let reached = Reached {
                risk: risk.clone(),
                uses: credits.uses.iter().copied().sorted().dedup().collect(),
                route: credits
                    .occurrence
                    .as_ref()
                    .filter(|_| would_count(credits.state))
                    .map(|at| {
                        let (mut steps, access) = self.ways.to(at);
                        self.router.without_one_off_data(&mut steps, None);
                        Route { steps, access }
                    }),
                is_owed_to_drafts: would_count(credits.state)
                    && !would_count(credits.without_drafts),
            };
            self.reached.insert(id.clone(), reached);
        }
        if credits.state.is_credited(Proof::Untried, credit) {
            return Gap::default();
        }
        let (route, access) = credits
            .occurrence
            .as_ref()
            .map(|occurrence| self.ways.to(occurrence))
            .unzip();
        let plans = self
            .inputs
            .plans()
            .filter(|plan| plan.squares.iter().any(|planned| ids.contains(&planned)));
        let mut notes = self.inputs.draft_notes().iter();
        Gap {
            risk: Some(risk),
            route: Some(route.unwrap_or_default()),
            access,
            times_planned: plans.count() as u32,
            no_draft: notes
                .find(|note| ids.contains(&&note.square))
                .map(|note| DraftNote {
                    basis: String::new(),
                    ..note.clone()
                }),
        }
    }
}

/// The first link that does the same to a record, whatever its id: `/orders/7/edit`, say.
fn any_link_like(address: &str) -> Option<Locator> {
    let pattern = with_ids(&tidy(address));
    let (start, end) = (pattern.split(":id").next()?, pattern.rsplit(":id").next()?);
    let css = format!("a[href*={}][href$={}]:visible", quote(start), quote(end));
    (!end.is_empty() && address.ends_with(end)).then(|| Locator::from(Part::Css(css)).nth(0))
}
