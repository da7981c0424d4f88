//! Sets up a form's probe from the form as the first try saw it.

use itertools::Itertools;

use super::input::{Entry, Input, Occasion, is_a_picker};
use super::probe::{Probe, ProbeKind, Variation};
use super::reasons::{self, Reason};
use super::run::Run;
use super::setting::Setting;
use super::{flaws, values};
use crate::board::route::{RouteStep, UNIQUE};
use crate::board::square::ControlSquare;
use crate::dom::outline::form_field::FormField;
use crate::evidence::NoteKind;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::Call;
use crate::judge::purpose::harm::{self, Action};
use crate::judge::purpose::record::TriedForm;
use crate::judge::volatile::is_id;
use crate::lang::tr;
use crate::text::excerpt;
use crate::urls;
use crate::words;

fn kind(field: &FormField) -> &str {
    field.control.field.as_ref().map_or("", |field| &field.kind)
}

fn is_a_choice(field: &FormField) -> bool {
    matches!(kind(field), "checkbox" | "radio" | "select" | "file")
}

/// Whether the form holds a record, and does not make one.
fn is_edit(probe: &Probe, run: &Run, fields: &[&FormField]) -> bool {
    let is_a_text = |field: &&FormField| {
        matches!(
            kind(field),
            "text" | "email" | "url" | "tel" | "textarea" | "editable"
        )
    };
    let opener = probe.route.last().and_then(|step| step.name.as_deref());
    let form = TriedForm {
        texts: &fields.iter().copied().filter(is_a_text).collect_vec(),
        button: &probe.label,
        names: [urls::without_query(&probe.page), opener.unwrap_or_default()],
        replaces: run.report.own_writes().any(|write| write.replaces()),
        only_navigates: run.report.own_writes().next().is_none() && run.has_navigated(),
    };
    form.changes_a_record()
}

/// Why a field of the form must stay as it is.
fn objection(field: &FormField, probe: &Probe, run: &Run, setting: &Setting) -> Option<Reason> {
    let label = excerpt(field.control.label(), 80);
    let change = Action {
        is_sent: run.report.own_writes().next().is_some(),
        is_ticked: !field.value.is_empty(),
        ..setting.judge.control(&field.control, &probe.page)
    };
    let hazards = change.hazards();
    let by_label = Reason::of_hazards(&hazards, &setting.config.allow, || {
        tr!(both, "\"{label}\"", "「{label}」")
    });
    // Typing a text again changes nothing.
    if by_label.is_some()
        || !probe.is_edit
        || !is_a_choice(field) && !field.holds_more && !field.value.is_empty()
    {
        return by_label;
    }
    if field.holds_more
        || kind(field) == "file"
        || words::LANGUAGE_SETTING.is_in(&format!("{label} {}", field.handle))
    {
        let why = tr!(
            both,
            "a test could not put back what it holds",
            "テストでは元の値に戻せません"
        );
        return Some(Reason::new(NoteKind::LeftAlone, why));
    }
    if is_a_choice(field) && harm::decides_access(&label, &probe.page) {
        return reasons::changes_access(&setting.config.allow);
    }
    None
}

fn square_of<'c>(
    field: &FormField,
    page: &str,
    setting: &Setting<'c>,
) -> Option<&'c ControlSquare> {
    let control = &field.control;
    let on_page = || {
        setting
            .squares
            .controls
            .iter()
            .filter(|square| square.pages.iter().any(|own| own == page))
    };
    let name = |field: &Option<crate::dom::outline::Field>| {
        field
            .as_ref()
            .map(|field| field.constraints.get("name").cloned())
    };
    let is_alike = |square: &&ControlSquare| {
        square.role == control.role
            && square.names.contains(&control.name)
            && name(&square.field) == name(&control.field)
    };
    on_page()
        .find(|square| square.locator == control.locator)
        .or_else(|| on_page().find(is_alike))
}

/// How many steps of a route lead to its last page. A form on an earlier one may have had the same fields.
fn arrival(route: &[RouteStep]) -> usize {
    let leaves =
        |step: &RouteStep| step.action == Call::Goto || step.role.as_deref() == Some("link");
    route.iter().rposition(leaves).map_or(0, |at| at + 1)
}

/// Gives the probe the form's own fields. Returns the gaps among them that must be left, each with its reason.
pub fn set_up(
    probe: &mut Probe,
    run: &Run,
    setting: &Setting,
    is_free: &dyn Fn(&SquareId) -> bool,
) -> Vec<(SquareId, Reason)> {
    let is_on_the_route = |field: &FormField| {
        probe.route[arrival(&probe.route)..]
            .iter()
            .any(|step| step.locator.as_ref() == Some(&field.control.locator))
    };
    let fields = run
        .probed
        .form
        .iter()
        .filter(|field| !field.control.disabled || !field.is_required);
    let fields = fields
        .filter(|field| !is_on_the_route(field) || kind(field) == "radio")
        .collect_vec();
    probe.is_edit = is_edit(probe, run, &fields)
        && !run
            .probed
            .form
            .iter()
            .any(|field| is_on_the_route(field) && field.is_required);
    let mut wanted = probe.squares().cloned().collect_vec();
    let (mut inputs, mut left, mut taken) = (Vec::<Input>::new(), Vec::new(), Vec::new());
    for field in &fields {
        let earlier = probe
            .inputs
            .iter()
            .position(|input| input.locator == field.control.locator);
        let square = earlier.and_then(|at| probe.inputs[at].square.clone());
        let square = square.or_else(|| Some(square_of(field, &probe.page, setting)?.id.clone()));
        // The boxes of a list are one square, and one of them is enough.
        let square = square.filter(|id| {
            (wanted.contains(id) || is_free(id))
                && !taken.contains(id)
                && !is_a_picker(&field.control.role, field.control.field.as_ref())
        });
        taken.extend(square.clone());
        if let Some(reason) = objection(field, probe, run, setting) {
            if field.is_required && field.value.is_empty() && !is_a_choice(field) {
                left.push((probe.square.clone(), reason.clone()));
            }
            left.extend(square.map(|square| (square, reason)));
            continue;
        }
        // A field that the first try brought up was first seen with what it entered.
        let held = earlier
            .and_then(|at| run.input(at)?.before.clone())
            .filter(|_| !is_a_choice(field));
        let field = FormField {
            value: held.unwrap_or_else(|| field.value.clone()),
            ..(*field).clone()
        };
        let occasion = Occasion {
            page: &probe.page,
            address: &run.probed.url_before,
            language: &run.probed.language,
            square: square.as_ref(),
            is_edit: probe.is_edit,
        };
        inputs.push(Input::new(&field, occasion, setting));
        wanted.extend(square);
    }
    choose_one_of_each_group(&mut inputs, probe, &run.probed.form);
    if probe.may_store && !probe.is_edit {
        give_it_a_name(&mut inputs, setting);
    }
    probe.inputs = inputs;
    probe.kind = ProbeKind::Form;
    probe.has_seen_its_form = true;
    probe.reopen = steps_to_reopen(probe, run);
    left
}

/// A test finds its own record by a text that no other has.
fn give_it_a_name(inputs: &mut [Input], setting: &Setting) {
    if inputs
        .iter()
        .filter_map(Input::text)
        .any(|text| text.contains(UNIQUE))
    {
        return;
    }
    for input in inputs
        .iter_mut()
        .filter(|own| own.field.kind == "text" && !own.is_given)
    {
        let blank = input.blank(setting.known.today);
        let is_a_word =
            |text: &&str| text.starts_with(char::is_alphabetic) && !blank.has_a_format();
        let takes_any = blank.is_free_text() || blank.is_a_guess();
        let name = input.text().filter(is_a_word).map(values::made_unique);
        if let Some(name) = name.filter(|name| takes_any && blank.allows(name)) {
            return input.entries.insert(0, Entry::Text(name));
        }
    }
}

/// The other radio buttons of a group get probes of their own.
fn choose_one_of_each_group(inputs: &mut Vec<Input>, probe: &mut Probe, fields: &[FormField]) {
    let radios = fields.iter().filter(|field| kind(field) == "radio");
    for (handle, group) in radios.into_group_map_by(|field| &field.handle) {
        let is_member = |input: &Input| input.field.kind == "radio" && input.handle == *handle;
        let is_route_step = |step: &RouteStep| {
            group
                .iter()
                .any(|field| step.locator.as_ref() == Some(&field.control.locator))
        };
        let checked = group.iter().find(|field| !field.value.is_empty());
        // What the route chose may be why the gap is showing.
        let arrival = arrival(&probe.route);
        let is_settled = probe.route[arrival..].iter().any(is_route_step);
        let rank = |input: &&Input| {
            (
                input.square.as_ref() != Some(&probe.square),
                !input.is_given,
                !input.is_set(),
                !input.held.is_empty(),
            )
        };
        let best = inputs
            .iter()
            .filter(|input| is_member(input))
            .min_by_key(rank);
        let best = best.filter(|best| !is_settled || best.square.as_ref() == Some(&probe.square));
        let best = best.map(|best| best.locator.clone());
        inputs.retain(|input| !is_member(input) || Some(&input.locator) == best.as_ref());
        if let Some(chosen) = inputs.iter_mut().find(|input| is_member(input)) {
            chosen.former = checked.map(|field| field.control.locator.clone());
            if checked.is_none() && group.iter().any(|field| field.is_required) {
                chosen.entries = vec![Entry::Check(true)];
            }
            let on_the_page = probe.route.split_off(arrival).into_iter();
            probe
                .route
                .extend(on_the_page.filter(|step| !is_route_step(step)));
        }
    }
}

/// The end of the route, if that only opens things; or else the form's address, if it is the same on every run.
fn steps_to_reopen(probe: &Probe, run: &Run) -> Vec<RouteStep> {
    let start = probe
        .route
        .iter()
        .rposition(|step| step.action == Call::Goto);
    let tail = &probe.route[start.unwrap_or(probe.route.len())..];
    let only_opens = |step: &RouteStep| {
        step.tab == probe.action.tab
            && step.opens_tab.is_none()
            && matches!(step.action, Call::Goto | Call::Click | Call::Hover)
            && !(step.role.as_deref() == Some("button") && step.loads)
    };
    if !tail.is_empty() && tail.iter().all(only_opens) {
        return tail.to_vec();
    }
    let url = url::Url::parse(&run.probed.url_before).ok();
    let url = url.filter(|url| {
        !url.as_str().contains(UNIQUE)
            && !urls::parts(&url[url::Position::BeforePath..]).any(|part| is_id(&part))
    });
    let origin = probe.access.origin.as_deref().unwrap_or_default();
    let goto = |url: url::Url| RouteStep {
        tab: probe.action.tab,
        ..RouteStep::goto(&format!("{origin}{}", &url[url::Position::BeforePath..]))
    };
    Vec::from_iter(url.map(goto))
}

/// The valid case, and twice unless each test starts from the same data.
pub fn viewpoints(probe: &Probe, run: &Run, setting: &Setting) -> Vec<Variation> {
    let mut all = vec![Variation::Valid; setting.known.valid_tries()];
    // Without a reply from the server, only a refusal to compare with tells what became of the form.
    if probe.permits.is_empty() && !run.only_reads() {
        all.extend(flaws::usual(probe, run, setting).into_iter().next());
    }
    all
}
