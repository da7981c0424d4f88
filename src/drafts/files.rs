//! Fills the files of the drafts folder.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::case::Case;
use super::drafter::{Drafter, Outcome};
use super::file_names::stem_of;
use super::seed;
use super::state::{Draft, DraftsState};
use super::style::{self, Style};
use super::tours::{self, Try};
use super::{draft_spec, guard, probe_spec, spec};
use crate::board::square::Access;
use crate::evidence::{DRAFT_TAG, PROBE_TAG};
use crate::lang::{Lang, tr};
use crate::playwright::scripts::{self, PROBE};
use crate::playwright::spec_names::is_set_up;

/// How many of a test's steps its title names.
const NAMES_IN_A_TITLE: usize = 3;

fn title_of(test: &[Case], lang: Lang) -> String {
    let names = test.iter().map(|case| &case.name);
    let names = names.filter(|name| !name.is_empty()).unique().collect_vec();
    if test.len() == 1 || names.len() < 2 {
        return test[0].describe(lang);
    }
    let shown = &names[..names.len().min(NAMES_IN_A_TITLE)];
    let (last, others) = (shown[shown.len() - 1], &shown[..shown.len() - 1]);
    let (en, ja) = (others.iter().join(", "), shown.iter().join("、"));
    match test.len() - shown.len() {
        0 => tr!(lang, "{en} and {last} work", "{ja}が動作する"),
        more => tr!(
            lang,
            "{en}, {last} and {more} more work",
            "{ja}ほか {more} 件が動作する"
        ),
    }
}

fn give_titles(draft: &mut Draft, lang: Lang) {
    let mut taken = BTreeSet::from_iter(draft.cases.iter().map(|case| case.title.clone()));
    for test in draft.tests_mut().filter(|test| test[0].title.is_empty()) {
        let title = title_of(test, lang);
        let section = Some(&test[0].section).filter(|section| !section.is_empty());
        let placed = section.map(|section| format!("{section}: {title}"));
        let numbered = (2..).map(|number| format!("{title} ({number})"));
        let mut titles = [title.clone()].into_iter().chain(placed).chain(numbered);
        let free = titles
            .find(|title| !taken.contains(title))
            .unwrap_or_default();
        test.iter_mut()
            .for_each(|case| case.title.clone_from(&free));
        taken.insert(free);
    }
}

impl Drafter<'_> {
    /// The style of the test whose route a probe follows. `sources` holds the specs that have been read.
    pub(super) fn style_of(
        &self,
        access: &Access,
        state: &DraftsState,
        sources: &mut BTreeMap<String, String>,
    ) -> Style {
        let mut read = |spec: &str, line| {
            let source = sources
                .entry(spec.to_owned())
                .or_insert_with(|| (self.read_spec)(spec).unwrap_or_default());
            seed::read_style(source, spec, line)
        };
        let own = access
            .spec
            .strip_prefix(&format!("{}/", self.setting.folder.join("/")));
        if let Some(style) = own.and_then(|file| state.styles.get(file)) {
            return style.clone();
        }
        if own.is_none()
            && !is_set_up(&access.spec)
            && access.named_like.is_none()
            && !access.spec.is_empty()
        {
            return read(&access.spec, access.line);
        }
        // A new spec must be named neither as a setup test is, nor into a drafts folder within the drafts folder.
        let tests = self.suite.current().map(|test| &test.latest().test);
        let specs = tests.filter(|test| {
            !test.has_tag(DRAFT_TAG) && !test.has_tag(PROBE_TAG) && !is_set_up(&test.file)
        });
        let plainest = specs.min_by_key(|test| {
            (
                test.project != access.project,
                test.file.matches(['.', '/']).count(),
            )
        });
        let like = read(
            access
                .named_like
                .as_ref()
                .or(plainest.map(|test| &test.file))
                .map_or("", String::as_str),
            None,
        );
        Style {
            spec: like.spec,
            uses_require: like.uses_require,
            ..Style::default()
        }
    }

    pub(super) fn write(&self, outcome: &mut Outcome) {
        let is_temporary = |file: &str, content: &str| {
            (content.contains(PROBE_TAG) || file == probe_spec::SCRIPT_NAME)
                && spec::is_untouched(content)
        };
        let old = self
            .existing
            .iter()
            .filter(|(file, content)| is_temporary(file, content));
        outcome
            .files
            .extend(old.map(|(file, _)| (file.clone(), None)));
        self.write_drafts(outcome);
        self.write_probes(outcome);
        self.write_guard(outcome);
        // With nothing new to run, the whole suite shows that every draft holds on the data that the probes left.
        if outcome.to_run.is_empty() {
            let has_written = std::mem::take(&mut outcome.state.written_in) > 0;
            outcome.must_run_all = has_written && outcome.state.data_persists;
        }
    }

    /// The guard is there for as long as a spec imports it, even one of an earlier loop.
    fn write_guard(&self, outcome: &mut Outcome) {
        let kept = self.existing.iter();
        let kept = kept.filter(|(file, _)| !outcome.files.contains_key(*file));
        let mut contents = kept
            .map(|(_, content)| content)
            .chain(outcome.files.values().flatten());
        let is_needed = contents.any(|content| content.contains(guard::MODULE));
        for (file, script) in guard::files(&self.setting) {
            let old = self.existing.get(file);
            if old.is_some_and(|content| !spec::is_untouched(content)) {
                continue;
            }
            if is_needed || old.is_some() {
                let content = is_needed.then(|| spec::script(&script));
                outcome.files.insert(file.to_owned(), content);
            }
        }
    }

    fn write_drafts(&self, outcome: &mut Outcome) {
        let mut drafts = std::mem::take(&mut outcome.state.files);
        for draft in &mut drafts {
            give_titles(draft, self.setting.lang);
            if draft.file.is_empty() {
                let (stem, seed) = (draft.stem.clone(), draft.style.spec.clone());
                self.place(&stem, &seed, outcome, |file| {
                    file.clone_into(&mut draft.file);
                    draft_spec::render(draft, &self.setting)
                });
                outcome
                    .state
                    .styles
                    .insert(draft.file.clone(), draft.style.clone());
            } else {
                let content =
                    (!draft.cases.is_empty()).then(|| draft_spec::render(draft, &self.setting));
                outcome.files.insert(draft.file.clone(), content);
            }
            let due = draft.tests().filter(|test| !test[0].has_passed);
            outcome
                .to_run
                .extend(due.map(|test| format!("{}:{}", draft.file, test[0].line)));
        }
        drafts.retain(|draft| !draft.cases.is_empty());
        outcome.state.files = drafts;
    }

    fn write_probes(&self, outcome: &mut Outcome) {
        let mut probes = std::mem::take(&mut outcome.state.probes);
        let iteration = outcome.state.iteration;
        tours::sort(&mut probes);
        // The tests of one page share a file, so that they run one after another.
        let mut files: Vec<Vec<(String, Vec<Try>)>> = Vec::new();
        for (number, tries) in tours::tests(&probes).into_iter().enumerate() {
            let title = format!("probes {iteration}.{} {PROBE_TAG}", number + 1);
            for &(at, _) in tries.iter().filter(|own| own.1 == 0) {
                probes[at].test.clone_from(&title);
            }
            let own = &probes[tries[0].0];
            let is_alike = |file: &&mut Vec<(String, Vec<Try>)>| {
                let other = &probes[file[0].1[0].0];
                other.page == own.page && other.starts_like(own)
            };
            match files.iter_mut().find(is_alike) {
                Some(file) => file.push((title, tries)),
                None => files.push(vec![(title, tries)]),
            }
        }
        for tests in files {
            let first = &probes[tests[0].1[0].0];
            let stem = format!("probe-{}", stem_of(&first.page));
            let file = self.place(&stem, &first.style.spec, outcome, |file| {
                probe_spec::render(&probes, &tests, file, iteration, &self.setting)
            });
            let styles = &mut outcome.state.styles;
            styles.insert(file.clone(), first.style.clone());
            outcome.to_run.push(file);
        }
        if !probes.is_empty() {
            outcome.files.insert(
                probe_spec::SCRIPT_NAME.to_owned(),
                Some(spec::script(&scripts::as_one_file(&PROBE))),
            );
        }
        outcome.state.probes = probes;
    }

    /// Gives a spec the first name that no other file has.
    fn place(
        &self,
        stem: &str,
        seed: &str,
        outcome: &mut Outcome,
        mut render: impl FnMut(&str) -> String,
    ) -> String {
        let stems = [stem.to_owned()]
            .into_iter()
            .chain((2..).map(|number| format!("{stem}-{number}")));
        let mut specs = stems
            .map(|stem| style::file_name(&stem, seed))
            .map(|file| (render(&file), file));
        let free = specs.find(|(content, file)| match outcome.files.get(file) {
            Some(planned) => planned.is_none(),
            None => self
                .existing
                .get(file)
                .is_none_or(|old| old.replace("\r\n", "\n") == *content),
        });
        let (content, file) = free.unwrap_or_default();
        outcome.files.insert(file.clone(), Some(content));
        file
    }
}
