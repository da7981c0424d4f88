use std::sync::Arc;

use super::Notice::{Fails, MayFail, Passes};
use super::*;
use crate::dom::changes::{Aspect, Change};
use crate::dom::description::Description;
use crate::dom::messages::Tone;
use crate::dom::outline::{Control, Field, FormPart};
use crate::dom::{Locator, Part};
use crate::evidence::observation::Observation;
use crate::evidence::recording::{Recording, Step, View};
use crate::evidence::request::{Intent, Request};
use crate::evidence::sight::Sight;
use crate::judge::testing::check_table;

/// A step, and the control that it operates.
#[derive(Default)]
struct Turn(Step, Option<Control>);

impl Turn {
    fn with(mut self, change: impl FnOnce(&mut Step)) -> Self {
        change(&mut self.0);
        self
    }

    fn seen(self, change: impl FnOnce(&mut Observation)) -> Self {
        self.with(|step| change(step.observation.get_or_insert_default()))
    }

    fn needs(self, action: u32) -> Self {
        self.with(|step| step.reliance.needs = Some(action))
    }

    fn sending(self, intent: Intent, url: &str) -> Self {
        let request = Request {
            intent,
            url: url.into(),
            status: 200,
            ..Request::default()
        };
        self.seen(|seen| seen.requests.push(request))
    }

    fn submitting(mut self) -> Self {
        self.1.as_mut().unwrap().form = Some(FormPart {
            submits: true,
            ..FormPart::default()
        });
        self
    }

    fn required(mut self) -> Self {
        self.1
            .as_mut()
            .and_then(|own| own.field.as_mut())
            .unwrap()
            .required = true;
        self
    }
}

fn click(label: &str) -> Turn {
    let control = Control {
        key: label.into(),
        name: label.into(),
        locator: Part::Css(label.into()).into(),
        ..Control::default()
    };
    Turn(Step::default(), Some(control))
        .with(|step| step.target = Some(format!("#{}", label.len())))
}

fn fill(label: &str, value: &str) -> Turn {
    let mut turn = click(label).with(|step| {
        (step.call, step.value) = (Call::Fill, Some(value.into()));
        step.earlier_value = Some(EarlierValue::Empty);
    });
    turn.1.as_mut().unwrap().field = Some(Field::default());
    turn
}

fn submit() -> Turn {
    let mut turn = click("Go");
    turn.1.as_mut().unwrap().form = Some(FormPart {
        submits: true,
        ..FormPart::default()
    });
    turn
}

fn save() -> Turn {
    submit().sending(Intent::Writes, "/notes")
}

fn reload() -> Turn {
    Turn::default().with(|step| step.call = Call::Reload)
}

fn check(topic: Topic, expected: &str) -> Turn {
    Turn::default().with(|step| {
        (step.call, step.value) = (Call::Assertion, Some(expected.into()));
        step.sight = Some(Sight::about(topic));
    })
}

fn reads(expected: &str) -> Turn {
    check(Topic::Content, expected)
}

fn reads_field(label: &str) -> Turn {
    Turn(reads("").0, click(label).1)
}

/// Its first view has only the first step's control.
fn test<const STEPS: usize>(turns: [Turn; STEPS]) -> Recording {
    let mut recording = Recording::default();
    for Turn(mut step, control) in turns {
        step.view = Some(0);
        step.control = control.is_some().then_some(recording.controls.len() as u32);
        recording.controls.extend(control.map(Arc::new));
        recording.steps.push(step);
    }
    recording.views.push(View {
        controls: vec![0],
        ..View::default()
    });
    recording
}

#[test]
#[rustfmt::skip]
fn each_rule_decides_its_cases() {
    let gone = Arc::new(Change::new(Aspect::Gone, Locator::from(Part::Css("Close".into())), "Close"));
    let error = Box::new(Description { name: "Too short".into(), tone: Some(Tone::Error), ..Description::default() });
    let edit = |label, value| fill(label, value).with(|step| step.earlier_value = Some(EarlierValue::Other));
    let unknown = || check(Topic::Unknown, "").with(|step| step.reliance.is_unknown = true);
    // Each case asks whether the last step notices the action with the given index.
    let cases = [
        ("the same value", (0, test([fill("Name", "Aki").with(|step| step.earlier_value = Some(EarlierValue::Same)), save(), reads("Aki").needs(1)])), Some((Passes(WhyNot::SameValue), "field_had_that_value"))),
        ("a read-back", (0, test([fill("Name", "Aki"), reads_field("Name").needs(0)])), Some((Passes(WhyNot::OnlyReadBack), "check_only_reads_the_field_back"))),
        ("a value after a reload", (0, test([edit("Name", "Aki"), save(), reload(), reads_field("Name").needs(0)])), Some((Fails, "step_failed_before_it"))),
        ("the save before that reload", (1, test([edit("Name", "Aki"), save(), reload(), reads_field("Name").needs(0)])), Some((Fails, "step_finds_what_it_stored"))),
        ("a save without a reload", (1, test([edit("Name", "Aki"), save(), reads_field("Name").needs(0)])), None),
        ("a check that held before", (0, test([click("Bold"), reads("Panel")])), None),
        ("a shown entry", (0, test([edit("Name", "Aki"), save(), reads("Hello, aki!").needs(1)])), Some((Fails, "step_looks_for_the_entry"))),
        ("an entry that was left behind", (0, test([edit("Name", "Aki"), reload(), reads("Hello, Aki!").needs(1)])), None),
        ("a piece of a word", (0, test([edit("Name", "Aki"), save(), reads("Making").needs(1)])), None),
        ("a count", (0, test([click("More"), click("More"), reads("2").needs(1).with(|step| step.reliance.shaped_by = vec![0])])), Some((MayFail, "it_changed_what_the_step_counts"))),
        ("the next page's button", (0, test([click("Next").seen(|seen| seen.url = Some("/b".into())), click("Done")])), Some((MayFail, "step_met_a_control_that_it_brought"))),
        ("a closed banner", (0, test([click("Close").seen(|seen| seen.changes = Some(vec![gone])), click("Buy")])), Some((MayFail, "it_cleared_the_way"))),
        ("a refusal", (0, test([edit("Name", "A"), save(), reads("Too short").needs(1).with(|step| step.element = Some(error))])), Some((MayFail, "entry_was_refused"))),
        ("a search", (0, test([edit("Words", "tea"), click("Find").sending(Intent::Reads, "http://a/?q=tea"), reads("Sencha").needs(1)])), Some((MayFail, "entry_was_a_query"))),
        ("a total", (0, test([edit("Cups", "3"), save(), reads("$12").needs(1)])), Some((MayFail, "entry_went_into_a_figure"))),
        ("another entry's number", (0, test([edit("Cups", "3"), edit("Price", "4.5"), save(), reads("$4.50").needs(2)])), None),
        ("a required field", (1, test([edit("Memo", "x"), fill("Name", "Aki").required(), save(), reads("Saved").needs(2)])), Some((Fails, "form_requires_the_entry"))),
        ("a first field", (0, test([fill("Name", "Aki"), fill("Memo", "Hi"), save(), reads("Saved").needs(2)])), Some((MayFail, "form_may_require_the_entry"))),
        ("an optional field", (1, test([fill("Name", "Aki"), fill("Memo", "Hi"), save(), reads("Saved").needs(2)])), None),
        ("data on a later page", (0, test([save(), reload(), reads("Locked").needs(1)])), Some((MayFail, "step_saw_the_data_after_it"))),
        ("the frame of a later page", (0, test([save(), reload(), check(Topic::Frame, "Home").needs(1)])), None),
        ("the next field's locator", (0, test([fill("Name", "Aki"), fill("Memo", "Hi").with(|step| step.reliance.is_unknown = true)])), None),
        ("a button that only got the focus", (0, test([edit("Name", "Aki"), click("Save").with(|step| step.call = Call::Focus).submitting(), reload(), reads("Aki").needs(2)])), None),
        ("a screenshot", (0, test([click("Bold"), click("Dark"), unknown()])), Some((MayFail, "trace_cannot_say"))),
    ];
    check_table(RULES, &cases, |ask, (action, test)| ask(Action::new(test, *action), Action::new(test, test.steps.len() - 1)));
}

#[test]
#[rustfmt::skip]
fn a_touched_control_has_its_reason() {
    let body = || check(Topic::AnyPage, "");
    let edit = || fill("Memo", "Hi").with(|step| step.earlier_value = Some(EarlierValue::Other));
    for (test, expected) in [
        (test([click("Bold")]), Some(WhyNot::NoAssertion)),
        (test([click("Bold"), body()]), Some(WhyNot::HeldBefore)),
        (test([edit(), body()]), Some(WhyNot::NeverSent)),
        (test([edit(), reload(), save(), body()]), Some(WhyNot::NeverSent)),
        (test([edit(), reload(), edit().with(|step| step.reliance.shaped_by = vec![0]), body()]), Some(WhyNot::NeverSent)),
        (test([edit(), save(), reads("Saved").needs(1)]), Some(WhyNot::NeverRead)),
        (test([edit(), reads_field("Memo").needs(0)]), Some(WhyNot::OnlyReadBack)),
        (test([click("Open"), click("Close").needs(0), body()]), None),
        (test([click("Open"), body(), click("Close").needs(0)]), Some(WhyNot::HeldBefore)),
    ] {
        assert_eq!(Action::new(&test, 0).why_not_tested(), expected);
    }
}
