//! Finds a test's checks: the assertions and waits that observe the app.

use rustc_hash::FxHashMap;

use super::calls::failure;
use super::model::{RawCall, Trace};
use super::targets::Hit;
use crate::evidence::recording::{Call, Step};
use crate::evidence::sight::{Sight, Topic};
use crate::lang::tr;
use crate::text::js::js_string;
use crate::text::{pattern, shorten};

/// How many reads of the page one assertion is traced back to.
const MAX_READS: usize = 8;

/// A step, before its place among the others is known.
pub struct Timed<'t> {
    /// When it took effect.
    pub time: f64,
    pub call: Option<&'t RawCall>,
    /// The runner's step, which knows where in the test it is.
    pub source: Option<&'t RawCall>,
    /// The target of an action that has no call.
    pub hit: Option<Hit>,
    /// The calls by which an assertion on a plain value may have got that value.
    pub reads: Vec<&'t RawCall>,
    pub step: Step,
}

/// The runner's steps, and the browser call that each made.
pub struct Runner<'t> {
    trace: &'t Trace,
    by_id: FxHashMap<&'t str, &'t RawCall>,
}

impl<'t> Runner<'t> {
    pub fn new(trace: &'t Trace) -> Self {
        Self {
            trace,
            by_id: trace
                .runner_steps
                .iter()
                .map(|step| (step.id.as_str(), step))
                .collect(),
        }
    }

    pub fn step_of(&self, call: &RawCall) -> Option<&'t RawCall> {
        let linked = self
            .by_id
            .get(call.step_id.as_deref().unwrap_or(&call.id))
            .copied();
        // Format 6 links them by nothing but time and name.
        linked.or_else(|| {
            let steps = &self.trace.runner_steps;
            let earlier = &steps[..steps.partition_point(|step| step.start <= call.start)];
            let is_running = |step: &&RawCall| step.end.is_none_or(|end| end >= call.start);
            let same_kind = |step: &&RawCall| {
                step.title == call.title || (is_expect(step) && call.method.starts_with("expect"))
            };
            earlier
                .iter()
                .rev()
                .take(32)
                .filter(is_running)
                .find(same_kind)
        })
    }

    /// The `expect.poll` or `toPass` that retries a step, or else the step itself.
    fn outermost_expect(&self, step: &'t RawCall) -> Option<&'t RawCall> {
        self.lineage(step).filter(|step| is_expect(step)).last()
    }

    fn lineage(&self, step: &'t RawCall) -> impl Iterator<Item = &'t RawCall> {
        let parent = |step: &&'t RawCall| self.by_id.get(step.parent_id.as_deref()?).copied();
        std::iter::successors(Some(step), parent).take(64)
    }

    /// The outermost fixture that a step is part of.
    pub fn fixture_of(&self, step: &'t RawCall) -> Option<String> {
        pattern!(FIXTURE, r#"^(?:fixture: (\w+)|Fixture "(\w+)")$"#);
        let name = |step: &'t RawCall| match FIXTURE.captures(&step.title) {
            Some(found) => Some(found.get(1).or(found.get(2))?.as_str()),
            None => (step.method == "fixture").then_some(step.title.as_str()),
        };
        self.lineage(step)
            .filter_map(name)
            .last()
            .map(str::to_owned)
    }

    /// Whether a failure is only one try of an assertion that retries.
    pub fn is_retried(&self, step: &'t RawCall) -> bool {
        self.outermost_expect(step)
            .is_some_and(|outer| outer.id != step.id && outer.error.is_none())
    }

    /// The call's error, in the runner's fuller words if there are any.
    pub fn error_of(&self, call: &'t RawCall) -> Option<&'t str> {
        let step = self.step_of(call);
        let error = step
            .and_then(|step| step.error.as_deref())
            .or(call.error.as_deref());
        let never_ended = call.end.is_none() && step.is_none_or(|step| step.end.is_none());
        error.or(self
            .trace
            .errors
            .first()
            .filter(|_| never_ended)
            .map(String::as_str))
    }

    /// The test's own locator where the trace has it as code.
    pub fn target_of(&self, call: &RawCall) -> Option<String> {
        let selector = call.selector()?;
        let written = self.step_of(call).and_then(|step| step.text("locator"));
        Some(written.map_or_else(
            || format!("locator({})", js_string(selector)),
            str::to_owned,
        ))
    }

    pub fn checks(&self) -> Vec<Timed<'t>> {
        let mut checks = Vec::new();
        let mut asked_browser = rustc_hash::FxHashSet::default();
        for call in &self.trace.calls {
            let Some(matcher) = self.matcher_of(call) else {
                continue;
            };
            let step = self.step_of(call);
            asked_browser.extend(step.map(|step| step.id.as_str()));
            asked_browser.extend(
                step.and_then(|step| self.outermost_expect(step))
                    .map(|outer| outer.id.as_str()),
            );
            let mismatch = (call.matches == Some(call.params["isNot"] == true))
                .then(|| tr!("the assertion failed", "アサーションが失敗しました"));
            let error = self.error_of(call).or(mismatch.as_deref());
            let Some(end) = step
                .and_then(|step| step.end)
                .or(call.end)
                .or(error.map(|_| f64::MAX))
            else {
                continue;
            };
            if error.is_some() && step.is_some_and(|step| self.is_retried(step)) {
                continue;
            }
            let last_snapshot = self.last_seen(call).unwrap_or(end);
            checks.push(Timed {
                time: end.max(last_snapshot).next_up(),
                call: Some(call),
                source: step,
                hit: None,
                reads: Vec::new(),
                step: Step {
                    call: Call::Assertion,
                    target: self.target_of(call),
                    value: expected_by(call),
                    matcher: Some(matcher),
                    detail: call.text("expressionArg").map(str::to_owned),
                    is_inverted: call.is_inverted(),
                    failure: error.map(|message| failure(message, Some(call))),
                    line: step.and_then(|step| step.line),
                    ..Step::default()
                },
            });
        }
        let on_values = self.trace.runner_steps.iter().filter(|step| {
            self.outermost_expect(step)
                .is_some_and(|outer| outer.id == step.id)
                && !asked_browser.contains(step.id.as_str())
        });
        checks.extend(on_values.filter_map(|step| self.value_assertion(step)));
        checks
    }

    /// The name of the assertion or wait that a browser call makes, if it makes one.
    fn matcher_of(&self, call: &RawCall) -> Option<String> {
        let name = match call.method.as_str() {
            "expect" => {
                let is_partial = call.params["expectedText"][0]["matchSubstring"] == true;
                let expression = call.text("expression")?.replace(
                    "have.text",
                    if is_partial {
                        "contain.text"
                    } else {
                        "have.text"
                    },
                );
                let parts = expression.split('.').enumerate();
                let name: String = parts
                    .map(|(at, part)| {
                        if at == 0 {
                            part.to_owned()
                        } else {
                            capitalised(part)
                        }
                    })
                    .collect();
                return Some(format!(
                    "{}{}",
                    if call.params["isNot"] == true {
                        "not."
                    } else {
                        ""
                    },
                    name.replace("Url", "URL").replace("Array", "")
                ));
            }
            "expectScreenshot" => "toHaveScreenshot",
            "waitForFunction" => "waitForFunction",
            "waitForSelector" if !call.gets_an_element() => "waitFor",
            "waitForEventInfo" | "__waitInfo__" => {
                let info = if call.params["info"].is_object() {
                    &call.params["info"]
                } else {
                    &call.params
                };
                match info["event"].as_str().unwrap_or_default() {
                    _ if info["phase"] != "before" => return None,
                    "" if self.waits_for_a_url(call) => "waitForURL",
                    "" | "load" | "domcontentloaded" => return None,
                    event => return Some(format!("waitFor{}", capitalised(event))),
                }
            }
            _ => return None,
        };
        Some(name.to_owned())
    }

    /// From 1.53, a `waitForURL` whose URL already matches is recorded as a wait for the load state.
    /// It is taken for one when the last action led to another page.
    fn waits_for_a_url(&self, wait: &RawCall) -> bool {
        pattern!(FOR_A_URL, r"(?i)wait.?for.?(url|navigation)");
        pattern!(OTHER_STATE, r"networkidle|domcontentloaded");
        let step = self.step_of(wait);
        let titles = [
            Some(&wait.title),
            step.map(|step| &step.title),
            step.and_then(|step| step.subtitle.as_ref()),
        ];
        let says =
            |wording: &regex::Regex| titles.iter().flatten().any(|title| wording.is_match(title));
        if says(&FOR_A_URL) {
            return true;
        }
        let earlier = self.calls_before(wait.start);
        let Some(action) = earlier.iter().rfind(|call| call.action().is_some()) else {
            return false;
        };
        let pages = || {
            self.trace
                .snapshots_of(action)
                .filter(|snapshot| snapshot.is_main)
        };
        let next_snapshot = self
            .trace
            .snapshots
            .iter()
            .find(|snapshot| snapshot.is_main && snapshot.time > wait.start);
        let left = pages().next().is_some_and(|from| {
            pages()
                .chain(next_snapshot)
                .any(|to| to.page_id == from.page_id && to.url != from.url)
        });
        !says(&OTHER_STATE)
            && action.action().is_some_and(Call::is_operation)
            && (left || !action.navigations.is_empty())
    }

    fn last_seen(&self, call: &RawCall) -> Option<f64> {
        Some(self.trace.snapshots_of(call).next_back()?.time)
    }

    fn calls_before(&self, time: f64) -> &'t [RawCall] {
        &self.trace.calls[..self.trace.calls.partition_point(|call| call.start < time)]
    }

    /// An assertion on a plain value is a check as of the moment that a value was last read.
    fn value_assertion(&self, step: &'t RawCall) -> Option<Timed<'t>> {
        pattern!(MATCHER, r#"^(?:Expect "|expect\.)([\w. ]+)"#);
        let end = step.end?;
        let matcher = MATCHER
            .captures(&step.title)
            .map_or_else(|| "expect".to_owned(), |found| found[1].replace(' ', "."));
        let expected = step.text("expected");
        let earlier = self.calls_before(end);
        let last_action = earlier.iter().rposition(|call| call.action().is_some());
        let gives_a_value = |call: &RawCall| {
            call.is_read()
                || self.matcher_of(call).is_some_and(|name| {
                    name.starts_with("waitFor") && name != "waitFor" && name != "waitForURL"
                })
        };
        let read = earlier.iter().rposition(gives_a_value);
        let is_constant = expected.is_none_or(|value| matches!(value, "true" | "false"));
        let has_read_since = read > last_action;
        let last_action_call = last_action.map(|at| &earlier[at]);
        let topic = self.topic_without_a_call(&matcher, expected, end, last_action_call);
        // A pattern may as well be for something that the test has just read.
        let topic = topic.filter(|&topic| {
            topic != Topic::Address || !has_read_since || !matcher.ends_with("toMatch")
        });
        let reads = match read.filter(|_| topic.is_none()) {
            Some(last) => reads_up_to(&earlier[..=last], gives_a_value),
            None => Vec::new(),
        };
        let time = if topic.is_some() {
            Some(end)
        } else {
            // After a later action, only a comparison with something can be about that read.
            let read = read.map(|at| &earlier[at]).filter(|read| {
                !is_constant || last_action.is_none_or(|at| read.end >= Some(earlier[at].start))
            });
            read.map(|read| {
                [read.end, self.last_seen(read)]
                    .into_iter()
                    .flatten()
                    .fold(read.start, f64::max)
                    .next_up()
            })
        };
        Some(Timed {
            time: time.filter(|_| step.error.is_none()).unwrap_or(end),
            call: None,
            source: Some(step),
            hit: None,
            reads: if time.is_some() { reads } else { Vec::new() },
            step: Step {
                sight: topic.map(Sight::about),
                call: if time.is_some() {
                    Call::Assertion
                } else {
                    Call::EmptyAssertion
                },
                matcher: Some(matcher),
                value: expected.map(|value| shorten(value, 200)),
                failure: step.error.as_deref().map(|message| failure(message, None)),
                line: step.line,
                ..Step::default()
            },
        })
    }

    /// `page.url()`, a response's `status()` and reading a download make no call, so only what is expected gives them away.
    fn topic_without_a_call(
        &self,
        matcher: &str,
        expected: Option<&str>,
        time: f64,
        last_action: Option<&RawCall>,
    ) -> Option<Topic> {
        let last_action = last_action?;
        let expected = expected.unwrap_or_default();
        let mut downloads = self.trace.downloads.iter();
        let download = downloads.rfind(|(start, _)| (last_action.start..time).contains(start));
        if let Some((start, name)) = download
            && self
                .calls_before(time)
                .iter()
                .all(|call| call.start < *start || call.selector().is_none())
        {
            let is_about_its_name = name.contains(expected);
            return Some(if is_about_its_name {
                Topic::Event
            } else {
                Topic::File
            });
        }
        let seen = self.trace.snapshots.iter().filter(|snapshot| {
            snapshot.is_main && (last_action.start..time).contains(&snapshot.time)
        });
        let mut urls = seen
            .map(|snapshot| &snapshot.url)
            .chain(last_action.navigations.iter().map(|(_, url)| url));
        let is_status = expected
            .parse()
            .is_ok_and(|status: u16| (200..600).contains(&status));
        let is_part_of_url = expected.len() > 2
            && urls.any(|url| {
                if matcher.contains("toContain") {
                    url.contains(expected)
                } else {
                    url.ends_with(expected) && expected.contains('/')
                }
            });
        if is_part_of_url || matcher.ends_with("toMatch") {
            return Some(Topic::Address);
        }
        (last_action.action().is_some_and(Call::navigates) && is_status).then_some(Topic::Event)
    }
}

/// The last reads among some calls, with no action between them. A test may read several values before it asserts one.
fn reads_up_to(calls: &[RawCall], gives_a_value: impl Fn(&RawCall) -> bool) -> Vec<&RawCall> {
    let since_an_action = calls.iter().rev();
    let since_an_action = since_an_action.take_while(|call| call.action().is_none());
    let reads = since_an_action.filter(|call| gives_a_value(call));
    reads.take(MAX_READS).collect()
}

fn is_expect(step: &RawCall) -> bool {
    step.method == "expect" || step.id.starts_with("expect@")
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .map(|first| first.to_uppercase().chain(letters).collect())
        .unwrap_or_default()
}

fn expected_by(call: &RawCall) -> Option<String> {
    let texts = call.params["expectedText"].as_array().into_iter().flatten();
    let texts: Vec<_> = texts
        .filter_map(|text| {
            text["string"]
                .as_str()
                .map(str::to_owned)
                .or_else(|| Some(format!("/{}/", text["regexSource"].as_str()?)))
        })
        .collect();
    let number = call.params["expectedNumber"]
        .as_f64()
        .map(|number| number.to_string());
    (!texts.is_empty())
        .then(|| shorten(&texts.join(", "), 200))
        .or(number)
}
