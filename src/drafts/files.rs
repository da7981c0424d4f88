//! Fills the files of the drafts folder.

use std::collections::BTreeMap;

use super::drafter::{Drafter, Outcome};
use super::file_names::stem_of;
use super::probe::Probe;
use super::seed;
use super::state::{Draft, DraftsState};
use super::style::{self, Style};
use super::{draft_spec, guard, probe_spec, spec};
use crate::board::square::Access;
use crate::evidence::{DRAFT_TAG, PROBE_TAG};
use crate::lang::Lang;
use crate::playwright::scripts::{self, PROBE};
use crate::playwright::spec_names::is_set_up;

fn give_titles(draft: &mut Draft, lang: Lang) {
    for at in 0..draft.cases.len() {
        if draft.cases[at].title.is_empty() {
            let title = draft.cases[at].describe(lang);
            let section = Some(&draft.cases[at].section).filter(|section| !section.is_empty());
            let placed = section.map(|section| format!("{section}: {title}"));
            let mut titles = [title.clone()]
                .into_iter()
                .chain(placed)
                .chain((2..).map(|number| format!("{title} ({number})")));
            let free = titles.find(|title| draft.cases.iter().all(|case| case.title != *title));
            draft.cases[at].title = free.unwrap_or_default();
        }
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
            outcome.state.written_in = 0;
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
            let due = draft
                .cases
                .iter()
                .zip(&draft.starts)
                .filter(|(case, _)| !case.has_passed);
            outcome
                .to_run
                .extend(due.map(|(_, line)| format!("{}:{line}", draft.file)));
        }
        drafts.retain(|draft| !draft.cases.is_empty());
        outcome.state.files = drafts;
    }

    fn write_probes(&self, outcome: &mut Outcome) {
        let (probes, iteration) = (
            std::mem::take(&mut outcome.state.probes),
            outcome.state.iteration,
        );
        let mut groups: Vec<Vec<&Probe>> = Vec::new();
        for probe in &probes {
            let login = |probe: &Probe| spec::login(&probe.access, &self.setting);
            let is_alike = |other: &Probe| {
                other.page == probe.page
                    && login(other) == login(probe)
                    && other.style.shares_a_file_with(&probe.style)
            };
            match groups.iter_mut().find(|group| is_alike(group[0])) {
                Some(group) => group.push(probe),
                None => groups.push(vec![probe]),
            }
        }
        for group in groups {
            let stem = format!("probe-{}", stem_of(&group[0].page));
            let file = self.place(&stem, &group[0].style.spec, outcome, |file| {
                probe_spec::render(&group, file, iteration, &self.setting)
            });
            outcome
                .state
                .styles
                .insert(file.clone(), group[0].style.clone());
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
