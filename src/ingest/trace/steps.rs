//! Puts a test's actions and checks in order, and finds the control behind each.

use std::sync::Arc;

use itertools::{Either, Itertools};

use super::assertions::{Runner, Timed};
use super::cache::OperatedControl;
use super::calls::failure;
use super::events::Phase;
use super::model::{RawCall, Trace};
use super::snapshot_reader::SnapshotReader;
use super::targets::{self, Hit};
use super::views::{Tabs, Views};
use crate::dom::locator::selector::Selector;
use crate::dom::outline::SecretKind;
use crate::evidence::mask::names::calls_it_a_secret;
use crate::evidence::mask::{MASK, Secrets, Variables, is_long_enough, marks};
use crate::evidence::observation::{Dialog, Observation};
use crate::evidence::recording::{Call, SecretValue, Step};
use crate::text::{is_default, shorten};

const MAX_VALUE_LENGTH: usize = 2000;
const WIDEST_PHONE: u32 = 600;

pub fn in_order<'t>(trace: &'t Trace, tabs: &Tabs) -> Vec<Timed<'t>> {
    let runner = Runner::new(trace);
    let mut steps = runner.checks();
    let checked: rustc_hash::FxHashSet<_> = steps
        .iter()
        .filter_map(|timed| Some(timed.call?.id.as_str()))
        .collect();
    for call in trace
        .calls
        .iter()
        .filter(|call| !checked.contains(call.id.as_str()))
    {
        let (step, error) = (runner.step_of(call), runner.error_of(call));
        let is_one_try = error.is_some() && step.is_some_and(|step| runner.is_retried(step));
        let failed_on_page = error.is_some() && call.selector().is_some();
        let Some(kind) = call
            .action()
            .or(failed_on_page.then_some(Call::Other))
            .filter(|_| !is_one_try)
        else {
            continue;
        };
        let mut snapshots = trace.snapshots_of(call);
        let last_snapshot =
            snapshots.rfind(|snapshot| snapshot.phase != Phase::After || error.is_some());
        let value = call
            .value()
            .filter(|_| kind != Call::Other && kind != Call::BlindClick);
        steps.push(Timed {
            time: last_snapshot
                .map_or(call.start, |snapshot| snapshot.time)
                .next_up(),
            call: Some(call),
            source: step,
            hit: None,
            reads: Vec::new(),
            step: Step {
                call: kind,
                target: runner.target_of(call),
                no_op: match kind {
                    Call::Check | Call::Uncheck => !call.had_input,
                    Call::Press => value.as_deref().is_some_and(moves_focus),
                    _ => false,
                },
                value: if kind == Call::Goto {
                    value.map(|url| absolute(trace, url))
                } else {
                    value
                },
                detail: call
                    .text("method")
                    .filter(|_| kind == Call::Request)
                    .map(str::to_owned),
                account: (kind == Call::Request).then(|| call.account()).flatten(),
                matcher: (kind == Call::Other).then(|| call.method.clone()),
                failure: error.map(|message| failure(message, Some(call))),
                line: step.and_then(|step| step.line),
                fixture: step.and_then(|step| runner.fixture_of(step)),
                ..Step::default()
            },
        });
    }
    steps.extend(
        targets::of_unrecorded_uploads(trace)
            .into_iter()
            .map(|(hit, file)| Timed {
                time: trace.snapshots[hit.snapshot].time.next_up(),
                call: None,
                source: None,
                hit: Some(hit),
                reads: Vec::new(),
                step: Step {
                    call: Call::Upload,
                    value: Some(file),
                    ..Step::default()
                },
            }),
    );
    steps.sort_by(|a, b| a.time.total_cmp(&b.time));
    for timed in &mut steps {
        let own_tab = timed
            .call
            .and_then(|call| tabs.number(call.page_id.as_deref()?));
        timed.step.tab = own_tab.unwrap_or_else(|| tabs.active_at(timed.time));
    }
    note_side_effects(trace, tabs, &mut steps);
    steps
}

/// Tells each step where it is and how long it took. Returns the files.
pub fn locate(steps: &mut [Timed]) -> Vec<String> {
    let mut files: Vec<String> = Vec::new();
    let mut number = |file: &String| {
        let known = files.iter().position(|own| own == file);
        known.unwrap_or_else(|| {
            files.push(file.clone());
            files.len() - 1
        }) as u32
    };
    for Timed { step, source, .. } in steps {
        let Some(source) = source.filter(|source| !source.file.is_empty()) else {
            continue;
        };
        step.file = number(&source.file);
        step.caller = source
            .caller
            .as_ref()
            .map(|(file, line)| (number(file), *line));
        step.duration_ms = source.end.map_or(0, |end| (end - source.start) as u32);
    }
    files
}

fn moves_focus(key: &str) -> bool {
    key.ends_with("Tab")
}

fn absolute(trace: &Trace, url: String) -> String {
    let base = trace
        .base_url
        .as_deref()
        .and_then(|base| url::Url::parse(base).ok());
    base.and_then(|base| base.join(&url).ok())
        .map_or(url, String::from)
}

/// Gives each popup, download and alert to the action before it.
fn note_side_effects(trace: &Trace, tabs: &Tabs, steps: &mut [Timed]) {
    fn cause<'s>(steps: &'s mut [Timed], time: f64) -> Option<&'s mut Observation> {
        let mut earlier = steps.iter_mut().filter(|timed| timed.time <= time);
        earlier
            .rfind(|timed| timed.step.call.is_action())
            .map(|timed| &mut **timed.step.observation.get_or_insert_default())
    }
    for (time, page_id) in &trace.pages {
        let by_test = |call: &RawCall| {
            call.method == "newPage"
                && call.start <= *time
                && call.end.is_none_or(|end| end >= *time)
        };
        if !trace.calls.iter().any(by_test)
            && let Some(seen) = cause(steps, *time)
        {
            seen.opens_tab = tabs.number(page_id);
        }
    }
    for (time, name) in &trace.downloads {
        if let Some(seen) = cause(steps, *time) {
            seen.download = Some(name.clone());
        }
    }
    let raised = trace
        .dialogs
        .iter()
        .map(|(time, kind, message)| (*time, Either::Left((kind, message))));
    let answers = trace.calls.iter().filter(|call| call.class == "Dialog");
    let answers = answers.map(|call| (call.start, Either::Right(call.method == "accept")));
    for (time, event) in raised.chain(answers).sorted_by(|a, b| a.0.total_cmp(&b.0)) {
        let Some(seen) = cause(steps, time) else {
            continue;
        };
        match event {
            Either::Left((kind, message)) => {
                // A page may raise boxes without end, so only the first and the last are kept.
                let first = seen
                    .dialog
                    .take()
                    .map(|mut last| last.first.take().unwrap_or(Box::new(last)));
                seen.dialog = Some(Dialog {
                    kind: kind.clone(),
                    message: shorten(message, MAX_VALUE_LENGTH),
                    accepted: false,
                    first,
                });
            }
            Either::Right(accepts) => seen.dialog.get_or_insert_default().accepted |= accepts,
        }
    }
}

/// Goes through the steps in order, keeping track of which control has the focus.
pub struct Attribution<'a> {
    pub trace: &'a Trace,
    pub reader: &'a SnapshotReader<'a>,
    pub views: &'a mut Views,
    pub variables: &'a Variables,
    pub secrets: &'a mut Secrets,
    pub focus: Option<(usize, Arc<OperatedControl>)>,
    pub last_secret: Option<String>,
}

impl Attribution<'_> {
    pub fn attribute(&mut self, timed: &Timed) -> Step {
        let (call, hit, mut step) = (timed.call, timed.hit, timed.step.clone());
        let no_call = RawCall::default();
        let call = call.unwrap_or(&no_call);
        let target = self
            .resolve(hit)
            .or_else(|| self.target_of(call, &mut step));
        let main_snapshot = call.snapshots.iter().rfind(|&&index| {
            let snapshot = &self.trace.snapshots[index];
            snapshot.is_main
                && (snapshot.phase != Phase::After
                    || !step.call.is_action()
                    || step.failure.is_some())
        });
        let shown = target
            .as_ref()
            .map(|(snapshot, _)| snapshot)
            .or(main_snapshot);
        step.view = shown.and_then(|&snapshot| self.views.of_snapshot[snapshot]);
        if let Some((snapshot, target)) = target.as_ref().filter(|_| step.call.is_action()) {
            let snapshot = &self.trace.snapshots[*snapshot];
            step.control = Some(self.views.number(&target.control, snapshot));
            step.css = Some(target.css.clone());
            let submits = match step.call {
                Call::Press => step
                    .value
                    .as_deref()
                    .is_some_and(|key| matches!(key, "Enter" | "NumpadEnter")),
                Call::Type => {
                    call.method != "keyboardInsertText"
                        && step
                            .value
                            .as_deref()
                            .is_some_and(|text| text.ends_with('\n'))
                }
                _ => false,
            };
            if let Some(button) = target.submit.as_ref().filter(|_| submits) {
                step.also = Some(self.views.number(button, snapshot));
            }
            if step.call == Call::Upload && target.control.traits.hidden {
                // A file chooser names no selector, and was opened by what the test pressed last.
                let pressed = self
                    .focus
                    .as_ref()
                    .map(|(_, last)| &last.control)
                    .filter(|last| call.selector().is_none() && !last.traits.hidden);
                let button = pressed.or(target.stand_in.as_ref()).cloned();
                step.also = button.map(|button| self.views.number(&button, snapshot));
            }
        }
        let width = main_snapshot.map(|&snapshot| self.trace.snapshots[snapshot].size.0);
        step.narrow_width = width.filter(|&width| width <= WIDEST_PHONE);
        let acted_on = target.as_ref().filter(|_| step.call.is_action());
        describe(call, &mut step, acted_on.map(|(_, target)| &**target));
        self.mask_value(
            call,
            &mut step,
            target.as_ref().map(|(_, target)| &**target),
        );
        if step.call.is_action()
            && !matches!(step.call, Call::Hover | Call::Dispatch | Call::Request)
        {
            let moved_on = step.call == Call::Press && step.no_op;
            self.focus = target.filter(|_| !moved_on);
        }
        step
    }

    fn resolve(&self, hit: Option<Hit>) -> Option<(usize, Arc<OperatedControl>)> {
        let Hit { snapshot, node } = hit?;
        Some((
            snapshot,
            self.reader.target(&self.trace.snapshots[snapshot], node)?,
        ))
    }

    fn target_of(
        &mut self,
        call: &RawCall,
        step: &mut Step,
    ) -> Option<(usize, Arc<OperatedControl>)> {
        let trace = self.trace;
        match step.call {
            _ if call.is_keyboard() => {
                let here = call
                    .snapshots
                    .first()
                    .map(|&index| &trace.snapshots[index].page_id);
                let is_still_there = |(snapshot, _): &(usize, Arc<OperatedControl>)| {
                    let then = &trace.snapshots[*snapshot];
                    let mut snapshots = trace.snapshots_of(call);
                    here == Some(&then.page_id)
                        && snapshots.any(|now| now.frame_id == then.frame_id && now.url == then.url)
                };
                let typed_into = (step.call == Call::Type || is_one_letter(step))
                    .then(|| self.resolve(targets::of_typing(trace, call)))
                    .flatten();
                typed_into.or_else(|| self.focus.clone().filter(is_still_there))
            }
            Call::Drag => {
                let (source, end) = targets::of_drag(trace, call);
                step.also = self.resolve(end).map(|(snapshot, end)| {
                    self.views.number(&end.control, &trace.snapshots[snapshot])
                });
                self.resolve(source)
            }
            // Only a check on a field's value can give a secret away.
            Call::Assertion if call.text("expression") == Some("to.have.value") => {
                self.resolve(targets::of_assertion(trace, call))
            }
            Call::Hover | Call::Focus => self.resolve(targets::of_action(trace, call)),
            kind if kind.is_operation() && kind != Call::BlindClick => {
                self.resolve(targets::of_action(trace, call))
            }
            _ => None,
        }
    }

    fn mask_value(&mut self, call: &RawCall, step: &mut Step, target: Option<&OperatedControl>) {
        let is_text = step.call.is_typing()
            || is_one_letter(step)
            || (step.call == Call::Assertion && target.is_some());
        let Some(value) = step.value.take() else {
            return;
        };
        let typed = value.trim_end_matches('\n');
        if !is_text || typed.is_empty() {
            self.secrets.add_from_urls(&value);
            step.value = Some(value);
            return;
        }
        let field = target.and_then(|target| target.control.field.as_ref());
        let kind = match field {
            Some(field) => field.secret,
            // Keys sent to an unknown place may be going into a password field.
            None if call.is_keyboard() && (target.is_none() || step.call == Call::Type) => {
                Some(SecretKind::Password)
            }
            None if target.is_none() => call.selector().and_then(SecretKind::named_by),
            None => None,
        };
        let in_code = self.secrets.get(typed).filter(|known| known.is_certain);
        let in_code = in_code.and_then(|known| known.variable.clone());
        let configured = self.variables.holding(typed, false);
        // Masking finds a longer value by itself, and can then tell whether it is the app's own text.
        let is_credential = configured.is_some() || in_code.is_some() && !is_long_enough(typed);
        let held = self.variables.holding(typed, kind.is_some());
        let variable = configured
            .map(str::to_owned)
            .or(in_code)
            .or(held.map(str::to_owned));
        let length = typed.chars().count();
        let Some(kind) = kind.or(is_credential.then_some(SecretKind::Credential)) else {
            let is_called_one =
                target.is_some_and(|target| calls_it_a_secret(target.control.label()));
            if is_called_one && step.call.is_typing() && !typed.trim().contains(' ') {
                self.secrets.add(typed);
            }
            step.length = (length > MAX_VALUE_LENGTH).then_some(length as u32);
            step.value = Some(shorten(&value, MAX_VALUE_LENGTH));
            return;
        };
        if kind == SecretKind::Credential {
            step.stand_in = Some(marks::stand_in(&shorten(typed, MAX_VALUE_LENGTH)));
        }
        if step.call != Call::Press {
            let name = field.and_then(|field| field.constraint("name"));
            self.secrets.add_typed(typed, name);
        }
        // A secret's length is kept only where it is the point of the test.
        let limit = |name| field?.limit(name)?.parse::<usize>().ok();
        let mut limits = ["minlength", "maxlength"].into_iter().filter_map(limit);
        let is_too_short = limit("minlength").is_some_and(|least| length < least);
        let is_telling = is_too_short || limits.any(|limit| length.abs_diff(limit) <= 1);
        step.length = is_telling.then_some(length as u32);
        step.secret = Some(SecretValue {
            kind,
            repeats: self.last_secret.replace(typed.to_owned()).as_deref() == Some(typed),
            variable,
        });
        step.value = Some(MASK.to_owned());
    }
}

/// Gives a step the words for its element. Without the element, the selector's own words serve.
fn describe(call: &RawCall, step: &mut Step, acted_on: Option<&OperatedControl>) {
    let Some(target) = acted_on else {
        let by_selector = || Some(Box::new(Selector::parse(call.selector()?)?.describe()));
        step.element = step.element.take().or_else(by_selector);
        return;
    };
    let mut surroundings = target.surroundings.clone();
    if target.control.takes_a_value() && step.call != Call::Press && step.also.is_none() {
        surroundings.form.clear();
    }
    step.element = (!is_default(&surroundings)).then(|| Box::new(surroundings));
    if step.call == Call::Select {
        let by_place = || {
            target
                .options
                .get(call.params["options"][0]["index"].as_u64()? as usize)
        };
        let mut options = target.options.iter();
        let chosen = options
            .find(|(value, label)| [Some(value), Some(label)].contains(&step.value.as_ref()));
        step.detail = chosen.or_else(by_place).map(|(_, label)| label.clone());
    }
}

fn is_one_letter(step: &Step) -> bool {
    let key = step
        .value
        .as_deref()
        .filter(|_| step.call == Call::Press)
        .unwrap_or_default();
    let key = ["Shift+", "Key", "Digit"]
        .iter()
        .fold(key, |key, prefix| key.strip_prefix(prefix).unwrap_or(key));
    key.chars().count() == 1
}
