//! One action of a draft with its checks, as data. It is a test, or a step of one.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::assertions::Scene;
use super::check::Check;
use super::input::Entry;
use super::part::{Part, Stage};
use super::probe::{Flaw, Probe, ProbeKind, Variation};
use super::run::Run;
use super::setting::Setting;
use super::{record, retry};
use crate::board::route::RouteStep;
use crate::dom::changes::Aspect;
use crate::evidence::ids::SquareId;
use crate::evidence::mask::marks::{self, MARK};
use crate::evidence::probe::{Lead, Shortcut, StepReport};
use crate::evidence::recording::Call;
use crate::judge::volatile::{is_lasting, unique_suffix};
use crate::lang::{Lang, tr};
use crate::playwright::assertion::{Assertion, Expected, Matcher, Tab};
use crate::playwright::{code, expected};
use crate::text::shorten;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    /// The title of its test.
    pub title: String,
    /// The label of its control, or its page.
    pub name: String,
    /// The id of the try that it was made from.
    pub id: String,
    /// Present if it goes on from the case before it, in the same test.
    pub sequel: Option<Sequel>,
    /// The beginning of its title: what it does.
    pub subject: String,
    /// What tells it from another test of the same title.
    pub section: String,
    /// The gap of its probe, which a form's cases share.
    pub group: SquareId,
    pub viewpoint: Variation,
    pub squares: Vec<SquareId>,
    /// The square of the control that it ends by operating.
    pub action_square: SquareId,
    /// What its function takes, such as `page`.
    pub fixtures: String,
    pub parts: Vec<Part>,
    pub spares: Vec<Check>,
    /// The line on which its test begins.
    pub line: u32,
    pub has_passed: bool,
    pub has_had_its_faults: bool,
    pub repairs: u8,
}

/// How a case gets to its control without its route.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sequel {
    /// The id of the case that it goes on from.
    pub after: String,
    /// It takes these in place of its first `skipped` steps.
    pub lead: Vec<RouteStep>,
    pub skipped: usize,
}

impl Sequel {
    fn new(probe: &Probe, shortcut: &Shortcut) -> Self {
        let step = |lead: &Lead| match lead {
            Lead::Escape => RouteStep {
                action: Call::Press,
                value: Some("Escape".to_owned()),
                ..RouteStep::default()
            },
            Lead::Back => RouteStep {
                action: Call::GoBack,
                loads: true,
                ..RouteStep::default()
            },
        };
        Self {
            after: shortcut.after.clone(),
            lead: shortcut.lead.iter().map(step).collect(),
            skipped: probe.route.len() - probe.clicks().len() + shortcut.skipped,
        }
    }
}

impl Case {
    /// Its test is to run again, under a title that is yet to be given.
    pub fn reopen(&mut self) {
        self.title.clear();
        (self.has_passed, self.has_had_its_faults) = (false, false);
    }

    pub fn puts_a_record_back(&self) -> bool {
        self.parts.iter().any(|part| part.stage == Stage::WayBack)
    }

    /// Whether a route makes the change that this case puts back.
    pub fn is_begun_by(&self, route: &[RouteStep]) -> bool {
        let locators = |steps: &[RouteStep]| {
            steps
                .iter()
                .filter_map(|step| step.locator.clone())
                .collect_vec()
        };
        self.puts_a_record_back() && {
            let own = locators(&self.parts[0].steps);
            locators(route).windows(2).any(|pair| own.ends_with(pair))
        }
    }

    /// Whether a route goes as far as this case's action, and not only along the way to it.
    pub fn is_sent_by(&self, route: &[RouteStep]) -> bool {
        let action = self.parts[0].steps.last().map(|step| &step.locator);
        route.iter().any(|step| Some(&step.locator) == action)
    }

    pub fn has_the_steps_of(&self, other: &Self) -> bool {
        let (own, others) = (&self.parts[0].steps, &other.parts[0].steps);
        self.viewpoint == other.viewpoint
            && self.viewpoint != Variation::Access
            && self.fixtures == other.fixtures
            && own.iter().map(code::call).eq(others.iter().map(code::call))
    }

    /// What it does and what it proves.
    pub fn describe(&self, lang: Lang) -> String {
        let second_look = self.parts.get(1).into_iter().flat_map(|part| &part.checks);
        // What an action says for itself names it better than the data that it changes.
        let own = self.parts[0].checks.iter();
        let checks = second_look.chain(own.sorted_by_key(|check| check.needs_same_data));
        let proves = checks
            .map(|check| &*check.proves)
            .find(|proves| !proves.is_empty());
        let subject = &self.subject;
        let otherwise = match self.action_square.is_page() {
            true => tr!(lang, "opens", "表示される"),
            false => tr!(lang, "changes the page", "画面が変わる"),
        };
        let proves = proves.map_or(otherwise, str::to_owned);
        for_a_title(&tr!(lang, "{subject} {proves}", "{subject}{proves}"))
    }

    /// Evidence has marks in place of secrets, and the app never shows those. `None` if the case cannot do without one.
    fn without_marks(mut self) -> Option<Self> {
        let is_sound = |check: &Check| {
            let code = check.assertion.wait("").unwrap_or_default() + &check.assertion.code("");
            !marks::is_in(&code.replace('\\', ""))
        };
        self.spares.retain(is_sound);
        for part in &mut self.parts {
            part.checks.retain(is_sound);
        }
        let steps = self.parts.iter().flat_map(|part| &part.steps);
        let needs_one = steps
            .filter_map(code::target)
            .any(|code| marks::is_in(&code));
        (!needs_one && !self.parts[0].checks.is_empty()).then_some(self)
    }
}

/// Page text in a title must not give the test a tag, nor look like a value that is missing.
fn for_a_title(text: &str) -> String {
    MARK.replace_all(text, "…").replace('@', "＠")
}

/// The step as the probe had to take it.
fn as_taken(mut step: RouteStep, report: &StepReport, key: &str) -> RouteStep {
    if report.by_keyboard {
        (step.action, step.value) = (Call::Press, Some(key.to_owned()));
    }
    if report.is_ambiguous {
        step.locator = step.locator.map(|locator| locator.nth(0));
    }
    step
}

/// The key that operates a control which the pointer cannot reach. `None` if a user could not reach it either.
pub fn key_for_action(probe: &Probe) -> Option<&'static str> {
    let follows_input = probe.kind == ProbeKind::Form
        || probe
            .route
            .last()
            .is_some_and(|step| step.action == Call::Fill);
    match probe.kind {
        _ if probe.action.action != Call::Click => None,
        ProbeKind::Field => Some("Space"),
        _ if probe.is_read_only => Some("Space"),
        _ => follows_input.then_some("Enter"),
    }
}

fn action(probe: &Probe, run: &Run) -> RouteStep {
    RouteStep {
        accepts_dialog: run
            .report
            .dialogs
            .iter()
            .any(|dialog| dialog.kind == "confirm"),
        loads: run.seen().requests.iter().any(|request| request.is_page),
        ..as_taken(
            probe.action.clone(),
            &run.report.action,
            key_for_action(probe).unwrap_or_default(),
        )
    }
}

/// The case without its checks.
fn begin(probe: &Probe, run: &Run, lang: Lang) -> Case {
    let subject = subject(probe, run, lang);
    let done = probe.entries(&run.viewpoint).into_iter();
    let done = done
        .filter_map(|(number, step)| {
            Some((
                number,
                step,
                run.input(number).filter(|report| report.done)?,
            ))
        })
        .collect_vec();
    let squares = done
        .iter()
        .filter_map(|(number, ..)| probe.inputs[*number].square.clone());
    let squares = squares
        .chain([probe.action_square.clone()])
        .unique()
        .collect();
    let inputs = done
        .into_iter()
        .map(|(_, step, report)| as_taken(step, report, "Space"));
    let steps = probe
        .route
        .iter()
        .chain(&probe.prelude)
        .cloned()
        .chain(inputs)
        .chain([action(probe, run)])
        .collect();
    let label = match &*probe.title {
        "" => run.label_for(&probe.label),
        title => title,
    };
    let is_named = label.contains(char::is_alphabetic) && is_lasting(label);
    let shortcut = run.report.shortcut.as_ref();
    Case {
        subject,
        name: for_a_title(&match is_named {
            true => lang.quote(&shorten(label, 30)),
            false if probe.kind == ProbeKind::Page => probe.page.clone(),
            false => String::new(),
        }),
        id: run.report.id.clone(),
        sequel: shortcut.map(|shortcut| Sequel::new(probe, shortcut)),
        section: for_a_title(&probe.section),
        group: probe.square.clone(),
        viewpoint: run.viewpoint.clone(),
        squares,
        action_square: probe.action_square.clone(),
        fixtures: probe.style.parameters(),
        parts: vec![Part {
            steps,
            ..Part::default()
        }],
        ..Case::default()
    }
}

fn scene<'a>(
    probe: &'a Probe,
    run: &'a Run,
    steps: &'a [RouteStep],
    setting: &Setting,
) -> Scene<'a> {
    Scene {
        probe,
        run,
        again: None,
        steps,
        data_persists: setting.known.data_persists,
        lang: setting.lang,
    }
}

fn subject(probe: &Probe, run: &Run, lang: Lang) -> String {
    let (name, page) = (run.label_for(&probe.label), &probe.page);
    if let Some(number) = run.viewpoint.input() {
        return changed_subject(probe, &run.viewpoint, &probe.inputs[number].label, lang);
    }
    if let Some(filter) = probe
        .inputs
        .iter()
        .find(|input| probe.is_narrowed && input.is_set())
    {
        let field = shorten(&filter.label, 40);
        return tr!(lang, "filtering by \"{field}\"", "「{field}」で絞り込むと");
    }
    let is_an_icon = run
        .control_named(&probe.label)
        .is_some_and(|own| own.traits.unnamed);
    let is_telling =
        !is_an_icon && is_lasting(name) && !name.is_empty() && !name.contains(char::is_numeric);
    let own = probe
        .inputs
        .iter()
        .find(|input| input.square.as_ref() == Some(&probe.square) && input.field.kind == "radio");
    // A menu's item may submit the search form around it, and a form may be saved as it is.
    let has_input = run.report.inputs.iter().any(|input| input.done)
        || !run.report.writes.is_empty()
            && probe.route.last().is_some_and(|step| step.value.is_some());
    let kind = match probe.kind {
        ProbeKind::Form if !has_input => ProbeKind::Control,
        kind => kind,
    };
    match (kind, own.map(|input| shorten(&input.label, 40))) {
        (ProbeKind::Page, _) if is_telling => {
            tr!(lang, "the link \"{name}\"", "リンク「{name}」を開くと")
        }
        (ProbeKind::Page, _) => tr!(lang, "{page}", "{page} を開くと"),
        (ProbeKind::Form, Some(choice)) => tr!(
            lang,
            "\"{name}\" with valid input and \"{choice}\"",
            "「{choice}」を選び正しい入力で「{name}」を実行すると"
        ),
        (ProbeKind::Form, None) => tr!(
            lang,
            "\"{name}\" with valid input",
            "正しい入力で「{name}」を実行すると"
        ),
        (ProbeKind::Control, _) if probe.action.action == Call::Click => {
            let name = unique_suffix(name).map_or(name.to_owned(), |word| name.replace(word, "…"));
            tr!(lang, "clicking \"{name}\"", "「{name}」をクリックすると")
        }
        _ => tr!(lang, "changing \"{name}\"", "「{name}」を変更すると"),
    }
}

fn changed_subject(probe: &Probe, variation: &Variation, field: &str, lang: Lang) -> String {
    let (name, field) = (&probe.label, shorten(field, 40));

    let value = match variation {
        Variation::Empty(_) => {
            return tr!(
                lang,
                "\"{name}\" with \"{field}\" left empty",
                "「{field}」を空欄にして「{name}」を実行すると"
            );
        }
        Variation::PastLimit(_, text, limit) | Variation::AtLimit(_, text, limit) => {
            match text.chars().count() {
                length if limit.is_a_length() => tr!(lang, "{length} characters", " {length} 文字"),
                _ => tr!(lang, "{text}", " {text} "),
            }
        }
        Variation::Taken(_) => tr!(lang, "a value that is taken", "登録済みの値"),
        Variation::Flawed(_, text, flaw) => match flaw {
            Flaw::Blank => tr!(lang, "only spaces", "空白のみ"),
            Flaw::Symbols => tr!(lang, "symbols", "記号"),
            Flaw::Length => tr!(lang, "{} characters", " {} 文字", text.len()),
            Flaw::Scheme => tr!(lang, "a file's address", "ファイルのアドレス"),
            Flaw::Number => tr!(lang, "{text}", " {text} "),
            Flaw::EndsFirst => tr!(lang, "too early a date", "早すぎる日付"),
        },
        Variation::Characters(.., id) => match id.as_str() {
            "full_width" => tr!(lang, "full-width characters", "全角文字"),
            "half_width" => tr!(lang, "half-width katakana", "半角カナ"),
            _ => tr!(lang, "symbols", "記号"),
        },
        _ => {
            return tr!(
                lang,
                "\"{name}\" with a malformed \"{field}\"",
                "「{field}」を不正な形式にして「{name}」を実行すると"
            );
        }
    };
    tr!(
        lang,
        "\"{name}\" with {value} in \"{field}\"",
        "「{field}」に{value}を入力して「{name}」を実行すると"
    )
}

/// `None` if the action did nothing that a test could assert.
pub fn valid(probe: &Probe, run: &Run, again: Option<&Run>, setting: &Setting) -> Option<Case> {
    let mut case = begin(probe, run, setting.lang);
    let steps = case.parts[0].steps.clone();
    let scene = Scene {
        again,
        ..scene(probe, run, &steps, setting)
    };
    (case.parts[0].checks, case.spares) = scene.checks();
    if run.report.has_changed_a_record()
        || probe.is_edit && run.report.inputs.iter().any(StepReport::was_kept)
    {
        let reply = scene.of_reply()?;
        let checks = &mut case.parts[0].checks;
        // The next look must not come before the app has saved.
        if !checks.contains(&reply) {
            checks.insert(0, reply.clone());
        }
        let parts = second_look_and_way_back(probe, run, reply, setting.lang).into_iter();
        let is_needed = |part: &Part| part.stage != Stage::WayBack || !setting.known.data_is_reset;
        case.parts.extend(parts.filter(is_needed));
    } else {
        case.parts
            .extend(record::second_look(probe, run, setting.lang));
        case.parts.extend(record::removal(probe, run));
    }
    let has_a_check = case.parts[0]
        .checks
        .iter()
        .any(|check| !matches!(check.assertion, Assertion::OpensPopup(_)));
    has_a_check.then_some(case)?.without_marks()
}

fn second_look_and_way_back(probe: &Probe, run: &Run, reply: Check, lang: Lang) -> Vec<Part> {
    let tab = probe.action.tab;
    let (mut checks, mut back) = (Vec::new(), Vec::new());
    for (number, input) in probe.inputs.iter().enumerate() {
        let Some(report) = run.input(number).filter(|report| report.was_kept()) else {
            continue;
        };
        let (before, entered) = (
            report.before.clone().unwrap_or_default(),
            report.entered.clone().unwrap_or_default(),
        );
        let text = Expected::Text(input.text().map_or(entered.clone(), str::to_owned));
        let (matcher, entry) = match &*input.field.kind {
            "checkbox" => (
                Matcher::Checked(entered == "true"),
                Entry::Check(before == "true"),
            ),
            "radio" => (Matcher::Checked(true), Entry::Check(true)),
            "select" => (Matcher::Value(text), Entry::Option(before)),
            "editable" => (Matcher::Text(text), Entry::Text(before)),
            _ => (Matcher::Value(text), Entry::Text(before)),
        };
        let assertion = Assertion::Element(Tab::from(tab), input.locator.clone(), matcher);
        checks.push(Check::new(
            assertion,
            tr!(lang, "keeps what was entered", "入力した値が保存される"),
        ));
        if let Some(mut step) = input
            .step(&entry, tab)
            .filter(|_| report.was_changed() && input.can_be_put_back())
        {
            step.locator = input.former.clone().or(step.locator);
            back.insert(0, as_taken(step, report, "Space"));
        }
    }
    let has_a_way_back = !back.is_empty();
    back.push(action(probe, run));
    let comment = tr!(
        lang,
        "Other tests may rely on the earlier values.",
        "ほかのテストのために、元の値に戻します。"
    );
    let second_look = Part {
        stage: Stage::SecondLook,
        comment: String::new(),
        steps: probe.reopen.clone(),
        checks,
    };
    let way_back = has_a_way_back.then(|| Part {
        stage: Stage::WayBack,
        comment,
        steps: back,
        checks: vec![reply],
    });
    [second_look].into_iter().chain(way_back).collect()
}

/// `None` if nothing ties the refusal to the field.
pub fn refusal(probe: &Probe, run: &Run, setting: &Setting) -> Option<Case> {
    let (lang, number) = (setting.lang, run.viewpoint.input()?);
    let (input, report) = (
        &probe.inputs[number],
        run.input(number).filter(|report| report.done)?,
    );
    let mut case = begin(probe, run, lang);
    let steps = case.parts[0].steps.clone();
    let (scene, tab) = (
        scene(probe, run, &steps, setting),
        Tab::from(probe.action.tab),
    );
    let on_field = |matcher| Assertion::Element(tab, input.locator.clone(), matcher);
    let mut assertions = Vec::new();
    if run.submission().is_refused_by_browser() {
        assertions.extend(
            [
                Matcher::Focused,
                Matcher::Validity(report.validity.clone()?),
            ]
            .map(on_field),
        );
    }
    let (own, others): (Vec<_>, Vec<_>) = run
        .submission()
        .complaints()
        .into_iter()
        .partition(|complaint| retry::is_about(complaint, input));
    // The valid case went through, so a message that names no field is about this one.
    let general = others.into_iter().filter(|complaint| {
        complaint.field.is_none() && own.iter().all(|own| own.kind == Aspect::Invalid)
    });
    let complaints = own
        .iter()
        .copied()
        .unique_by(|complaint| complaint.kind == Aspect::Invalid)
        .chain(general.take(1));
    assertions
        .extend(complaints.filter_map(|complaint| Some(scene.of_change(complaint)?.assertion)));
    let alert = run
        .submission()
        .refusing_alert()
        .and_then(|message| expected::text_of(message, true));
    assertions.extend(alert.map(|message| Assertion::Alerts(tab, message)));
    if assertions.is_empty() {
        let is_refusal = |check: &Check| matches!(check.assertion, Assertion::Response(.., 400..));
        assertions.push(scene.of_reply().filter(is_refusal)?.assertion);
    }
    let check = |assertion| Check {
        is_the_outcome: true,
        ..Check::new(assertion, tr!(lang, "is refused", "拒否される"))
    };
    case.parts[0].checks = assertions.into_iter().map(check).collect();
    if let (Variation::Taken(_), Some(first_time)) = (&run.viewpoint, &probe.first_time) {
        let way_there = ..probe.route.len();
        case.parts[0].steps.splice(way_there, probe.reopen.clone());
        case.parts.insert(0, first_time.clone());
    }
    case.without_marks()
}
