//! The whole way to a moment of a recording: the project, the login, the statements that get a test ready, and the steps.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::approach::{Approach, Router};
use super::credits::Occurrence;
use super::opening::{Opened, Opening};
use super::recordings::{Examined, SAVED_LOGIN, TestRecording};
use super::route::{RouteStep, Wait};
use super::square::{Access, Login, Route};
use crate::evidence::recording::Call;
use crate::suite::{Outcome, Suite};
use crate::urls;

/// Each login costs the drafts a probe.
const MAX_LOGINS: usize = 8;

pub struct Ways<'w, 'a, 'e> {
    router: &'w Router<'a, 'e>,
    suite: &'w Suite<'w>,
    examined: &'w [Examined<'e>],
    /// By the test's index in the suite, its first recording and how that begins.
    tests: FxHashMap<usize, (&'w Examined<'e>, Option<Opened>)>,
    /// By project and account, the test with the shortest opening that only signs in.
    plainest: FxHashMap<(&'e str, Option<&'e str>), usize>,
    /// Some test starts from a saved login.
    has_logins: bool,
}

fn login_of<'e>(test: &Examined<'e>) -> (&'e str, Option<&'e str>) {
    (&test.recorded.execution.test.project, test.account)
}

impl<'w, 'a, 'e> Ways<'w, 'a, 'e> {
    pub fn new(
        router: &'w Router<'a, 'e>,
        suite: &'w Suite<'w>,
        examined: &'w [Examined<'e>],
    ) -> Self {
        let of_tests = examined.iter().filter(|own| own.recording().walk.is_none());
        let tests = of_tests.unique_by(|own| own.recorded.test);
        let tests =
            FxHashMap::from_iter(tests.map(|own| (own.recorded.test, (own, Opened::read(own)))));
        let plain = tests.iter().filter_map(|(&number, (test, opened))| {
            let opened = opened.as_ref().filter(|own| own.only_signs_in)?;
            let length = opened.opening.whole.code.concat().len();
            Some((login_of(test), (opened.steps_done, length, number)))
        });
        let plainest = plain.into_grouping_map().min().into_iter();
        let has_a_login = |own: &Examined| {
            own.recorded.execution.storage_state().is_some()
                || own.recorded.user() == Some(SAVED_LOGIN)
        };
        Self {
            router,
            suite,
            examined,
            plainest: plainest.map(|(login, best)| (login, best.2)).collect(),
            tests,
            has_logins: examined.iter().any(has_a_login),
        }
    }

    /// The opening that suits a moment, and how many steps of the moment's own recording it takes.
    fn opening(&self, at: &Occurrence) -> Option<(&Opening, usize)> {
        let (test, opened) = self.tests.get(&at.examined.recorded.test)?;
        let opened = opened.as_ref()?;
        let is_a_walk = at.examined.recording().walk.is_some();
        let is_over = is_a_walk || at.approach.to >= opened.steps_done;
        let is_a_guests = at.examined.recorded.is_signed_out() && opened.opening.signs_in;
        if !is_over || is_a_guests || at.approach.login.is_some() {
            return None;
        }
        let starts_afresh = is_a_walk || at.approach.is_stateless;
        if starts_afresh && opened.only_signs_in {
            let (_, plainest) = &self.tests[self.plainest.get(&login_of(test))?];
            return Some((&plainest.as_ref()?.opening, 0));
        }
        Some((
            &opened.opening,
            if starts_afresh { 0 } else { opened.steps_done },
        ))
    }

    /// A test of the sign-in itself types the password, which a new test lacks. Another test's opening may sign in without that.
    fn with_another_sign_in(&self, at: &Occurrence<'e>) -> Option<(&Opening, Approach<'e>)> {
        let (_, plainest) = &self.tests[self.plainest.get(&login_of(at.examined))?];
        let rest = self
            .router
            .after_the_sign_in(&at.approach, at.examined.recording())?;
        Some((&plainest.as_ref()?.opening, rest))
    }

    /// The steps by which a test signed in with a form.
    fn sign_in_of(&self, test: &Examined<'e>) -> Option<Vec<RouteStep>> {
        let last = *test.recording().sign_ins.last()?.steps.end();
        let view = test.recording().view(test.recording().steps[last].view)?;
        let approach = self.router.approaches(test)[last + 1];
        Some(self.router.steps(&approach, test, view, 0).0)
    }

    pub fn to(&self, at: &Occurrence<'e>) -> (Vec<RouteStep>, Access) {
        let recorded = at.examined.recorded;
        let (mut opening, opened) = self.opening(at).unzip();
        let mut approach = at.approach;
        if opening.is_none()
            && let Some((sign_in, rest)) = self.with_another_sign_in(at)
        {
            (opening, approach) = (Some(sign_in), rest);
        }
        let opened = opened.unwrap_or_default();
        let (steps, tab) = self.router.steps(&approach, at.examined, at.view, opened);
        let is_a_walk = recorded.recording.walk.is_some() && !recorded.is_signed_out();
        let test = self.tests.get(&recorded.test).filter(|_| is_a_walk);
        if let Some((test, None)) = test.filter(|_| opening.is_none()) {
            let plainest = self.plainest.get(&login_of(test));
            opening = plainest.and_then(|own| Some(&self.tests[own].1.as_ref()?.opening));
        }
        let sign_in = test.and_then(|(test, _)| self.sign_in_of(test));
        let mut route = sign_in.unwrap_or_default();
        for step in &mut route {
            step.in_opening = opening.is_some_and(|own| own.signs_in);
        }
        route.extend(steps);
        wait_for_sign_ins(&mut route);
        let mut access = Access {
            page: at.page.to_string(),
            tab,
            opening: opening.cloned(),
            without_fixtures: at.approach.ends_in_a_fixture(recorded.recording),
            ..self.access_of(recorded, at.view.tab_url())
        };
        if let Some(project) = at.approach.login {
            // The new test belongs with those that use the login, and not with the one that saves it.
            let mut tests = self.suite.current();
            if let Some(test) = tests.find(|test| test.latest().test.project == project.name) {
                let execution = test.latest();
                (access.test, access.file) = (test.id.clone(), execution.path());
                (access.line, access.spec) = (execution.test.line, execution.test.file.clone());
            }
            access.named_like = None;
            access.project.clone_from(&project.name);
            access.storage_state.clone_from(&project.storage_state);
            access.signed_out = access.storage_state.is_none() && self.has_logins;
        }
        (route, access)
    }

    fn access_of(&self, recorded: TestRecording, url: &str) -> Access {
        let (execution, storage_state) = (recorded.execution, recorded.storage_state());
        let projects = execution.run.map_or(&[][..], |run| &run.projects);
        let others = self.suite.current().map(|test| test.latest());
        let others = others.filter(|own| !own.test.is_setup(projects) && !own.is_othellos());
        let plainest = || {
            others.min_by_key(|own| {
                (
                    own.storage_state() != storage_state,
                    own.test.file.matches(['.', '/']).count(),
                )
            })
        };
        let like = execution.test.is_setup(projects).then(plainest).flatten();
        Access {
            named_like: like.map(|own| own.test.file.clone()),
            project: execution.test.project.clone(),
            storage_state: storage_state.map(str::to_owned),
            signed_out: storage_state.is_none()
                && self.has_logins
                && recorded.user() != Some(SAVED_LOGIN),
            test: self.suite.tests[recorded.test].id.clone(),
            file: execution.path(),
            line: execution.test.line,
            spec: execution.test.file.clone(),
            origin: urls::origin_of(url).filter(|_| recorded.recording.base_url.is_none()),
            ..Access::default()
        }
    }

    /// Each login that the project's own passing tests use, with the way to get it.
    pub fn logins(&self) -> Vec<Login> {
        let throwaways = super::throwaways::logins(self.examined.iter().map(|test| test.recorded));
        let login = |test: &Examined<'e>| {
            let (recorded, is_othellos) = (test.recorded, test.recorded.execution.is_othellos());
            let is_a_set_up = recorded.execution.saved_login().is_some();
            if recorded.outcome != Outcome::Passing || is_othellos || is_a_set_up {
                return None;
            }
            let name = recorded
                .user()
                .filter(|name| self.router.is_lasting(name))?;
            let mut access = self.access_of(recorded, recorded.recording.pages().next()?.tab_url());
            let own = self.plainest.get(&login_of(test)).unwrap_or(&recorded.test);
            let opened = self.tests.get(own).and_then(|(_, opened)| opened.as_ref());
            access.opening = opened
                .map(|own| own.opening.clone())
                .filter(|own| own.signs_in);
            let needs_steps =
                access.opening.is_none() && access.storage_state.is_none() && name != SAVED_LOGIN;
            let mut steps = if needs_steps {
                self.sign_in_of(test)?
            } else {
                Vec::new()
            };
            self.router.without_one_off_data(&mut steps, None);
            Some(Login {
                name: name.to_owned(),
                is_a_throwaway: throwaways.contains(name),
                way: Route { steps, access },
            })
        };
        let mut known = Vec::<Login>::new();
        let is_a_throwaway = |test: &&Examined| {
            test.recorded
                .user()
                .is_some_and(|own| throwaways.contains(own))
        };
        for test in self.examined.iter().sorted_by_key(is_a_throwaway) {
            let is_known = known
                .iter()
                .any(|own| Some(&*own.name) == test.recorded.user());
            if !is_known && known.len() < MAX_LOGINS {
                known.extend(login(test));
            }
        }
        known
    }
}

/// Opening a page at once would cut short the sign-in before it.
fn wait_for_sign_ins(route: &mut [RouteStep]) {
    let mut password = None;
    for step in route {
        if step.signs_in && step.value_env.is_some() {
            password.clone_from(&step.locator);
        } else if step.action == Call::Goto && step.wait_for.is_none() {
            step.wait_for = password.take().map(Wait::until_hidden);
        }
    }
}
