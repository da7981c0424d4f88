//! Works out a gap's first probe from the board, or says why there is none.

use itertools::Itertools;

use super::input::{Entry, Input, Occasion, is_a_picker, is_for};
use super::probe::{Probe, ProbeKind, Variation, way_to};
use super::reasons::Reason;
use super::setting::Setting;
use super::style::Style;
use super::values::dates;
use crate::board::route::{RouteStep, UNIQUE};
use crate::board::square::{Access, ControlSquare, Square};
use crate::board::squares::Squares;
use crate::config::Hazard;
use crate::dom::Locator;
use crate::dom::outline::Control;
use crate::dom::outline::form_field::FormField;
use crate::evidence::NoteKind;
use crate::evidence::ids::SquareId;
use crate::evidence::mask::MASK;
use crate::evidence::recording::Call;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::harm::{self, Action};
use crate::judge::purpose::label;
use crate::judge::volatile::has_a_made_up_name;
use crate::lang::{Text, tr};
use crate::playwright::{code, template};
use crate::text::{excerpt, pattern, shorten};

fn left_alone(why: Text) -> Reason {
    Reason::new(NoteKind::LeftAlone, why)
}

fn require_allowed(hazards: &[Hazard], name: &str, setting: &Setting) -> Result<(), Reason> {
    let name = excerpt(name, 80);
    let reason = Reason::of_hazards(hazards, &setting.config.allow, || {
        tr!(both, "\"{name}\"", "「{name}」")
    });
    reason.map_or(Ok(()), Err)
}

/// `is_free` says whether a gap is still there for a probe to take.
pub fn for_gap(
    gap: Square,
    setting: &Setting,
    is_free: &dyn Fn(&SquareId) -> bool,
    style_of: impl FnOnce(&Access) -> Style,
) -> Result<Probe, Reason> {
    let access = gap
        .gap()
        .access
        .clone()
        .unwrap_or_else(|| any_access(setting.squares));
    let mut probe = Probe {
        square: gap.id().clone(),
        action_square: gap.id().clone(),
        page: gap.page().to_owned(),
        route: gap.gap().route.clone().unwrap_or_default(),
        way: way_to(gap),
        viewpoints: vec![Variation::Valid],
        access,
        ..Probe::default()
    };
    match gap {
        Square::Page(page) => {
            let hazards = hazards_of_opening(&page.name, &page.url, setting);
            require_allowed(
                &hazards,
                format!("{} {}", page.name, page.pattern).trim(),
                setting,
            )?;
            (probe.kind, probe.leads_to) = (ProbeKind::Page, Some(page.url.clone()));
            probe.title.clone_from(&page.title);
        }
        Square::Readout(_) if setting.known.data_persists => {
            return Err(super::reasons::data_changes());
        }
        Square::Readout(readout) => {
            (probe.kind, probe.readout) = (ProbeKind::Page, Some(readout.locator.clone()));
        }
        Square::Control(control) => {
            let form = setting.squares.form_around(control);
            operate(control, &form, &mut probe, setting, is_free)?
        }
    }
    probe.style = style_of(&probe.access);
    probe
        .style
        .adopt(&mut probe.route, &probe.access, setting.config.may_write());
    let ends_in_the_opening = probe.route.is_empty() && !probe.style.opening.code.is_empty();
    if probe.route.is_empty() && (!probe.style.fixtures.is_empty() || probe.style.page.is_some())
        || ends_in_the_opening
    {
        // The steps that lead there are all taken for the test, which still needs one of its own to check.
        let reload = RouteStep {
            action: Call::Reload,
            ..RouteStep::default()
        };
        probe
            .route
            .extend((probe.kind == ProbeKind::Page).then_some(reload));
    } else {
        prepare_route(&mut probe, setting)?;
    }
    use_own_records(&mut probe)?;
    probe.may_store = setting.config.may_write() && may_store(gap, setting);
    if probe.kind == ProbeKind::Page {
        let last = probe
            .route
            .pop()
            .unwrap_or_else(|| RouteStep::goto(&probe.page));
        probe.label = last.name.clone().unwrap_or_default();
        probe.action = RouteStep {
            opens_tab: None,
            wait_for: last.wait_for.clone().filter(|wait| wait.is_hidden),
            ..last
        };
        // A link that is only an icon has no locator that a reviewer could read.
        if !probe.label.contains(char::is_alphanumeric) {
            probe.go_by_address();
        }
    }
    Ok(probe)
}

/// Whether a gap is part of a form that seems to store what it is given.
pub fn may_store(gap: Square, setting: &Setting) -> bool {
    let Square::Control(control) = gap else {
        return false;
    };
    let mut parts = setting
        .squares
        .controls
        .iter()
        .filter(|part| !part.form_id.is_empty() && part.form_id == control.form_id);
    control.purpose == Purpose::Saves || parts.any(|part| part.purpose == Purpose::Saves)
}

/// A page that only the config or a sitemap names is opened as the other gaps are.
fn any_access(squares: Squares) -> Access {
    let known = squares
        .all()
        .filter_map(|square| square.gap().access.as_ref());
    let signed_in = known.max_by_key(|access| {
        access.storage_state.is_some() || access.opening.as_ref().is_some_and(|own| own.signs_in)
    });
    Access {
        tab: 0,
        ..signed_in.cloned().unwrap_or_default()
    }
}

/// A page about paying is only a page.
fn hazards_of_opening(link: &str, address: &str, setting: &Setting) -> Vec<Hazard> {
    let mut hazards = setting.judge.link(link, address).hazards();
    hazards.retain(|&hazard| hazard != Hazard::Pay);
    hazards
}

/// What repeating a step of a route may do.
fn hazards_of_step(step: &RouteStep, setting: &Setting) -> Vec<Hazard> {
    let name = step.name.as_deref().unwrap_or_default();
    let mut hazards = Vec::new();
    for (method, address) in step.writes.iter().filter_map(|write| write.split_once(' ')) {
        let label = (step.action != Call::Fill).then_some(name);
        hazards.extend(setting.judge.write(method, address, label).hazards());
    }
    // A secret that is not for signing in is typed only to be stored, or to confirm a change.
    if step.value_env.is_some() && step.action != Call::Goto && !step.signs_in {
        hazards.push(Hazard::Write);
    }
    if step.action == Call::Fill {
        return hazards;
    }
    let is_a_link = step.role.as_deref() == Some("link");
    let address = step.url.as_deref().unwrap_or_default();
    let link = if is_a_link { name } else { "" };
    hazards.extend(hazards_of_opening(link, address, setting));
    let mut action = Action::default();
    if !is_a_link && step.action.is_operation() {
        action.declared = setting.judge.declared("", name, &[]);
        action.labels = vec![name];
        action.is_sent = true;
    }
    hazards.extend(action.hazards());
    // A route does not keep the question, so the control's own words must stand for it.
    if step.accepts_dialog {
        hazards.push(harm::named_by(name).unwrap_or(Hazard::Delete));
    }
    hazards
}

pub fn prepare_route(probe: &mut Probe, setting: &Setting) -> Result<(), Reason> {
    let own = || probe.route.iter().filter(|step| step.fixture.is_none());
    let is_lost = |step: &RouteStep| {
        code::call(step).is_none()
            || step
                .url
                .as_ref()
                .is_some_and(|url| !url.starts_with('/') || url.contains(MASK))
    };
    if probe.route.is_empty() || own().any(is_lost) {
        return Err(left_alone(tr!(
            both,
            "no recorded route to it can be replayed on the app's own origin",
            "アプリのオリジン内で再現できる到達手順がありません"
        )));
    }
    let mut addresses = own().filter_map(|step| step.url.as_deref());
    if addresses.any(|url| has_a_made_up_name(url) && !url.contains(UNIQUE)) {
        return Err(left_alone(tr!(
            both,
            "its route opens a record that an earlier run made, and another database would lack it",
            "到達手順が以前の実行で作成されたレコードを開くため、別のデータベースでは再現できません"
        )));
    }
    for step in own() {
        let name = step.name.as_deref().unwrap_or_default();
        let address = step.url.as_deref().unwrap_or_default();
        let hazards = hazards_of_step(step, setting);
        let name = excerpt(&format!("{name}{address}"), 80);
        let evidence = || {
            tr!(
                both,
                "\"{name}\" on the route to it",
                "到達手順にある「{name}」"
            )
        };
        Reason::of_hazards(&hazards, &setting.config.allow, evidence).map_or(Ok(()), Err)?;
    }
    let mut variables = own().flat_map(|step| step.value_env.iter().chain(&step.variables));
    if let Some(name) = variables.find(|name| !(setting.is_set)(name)) {
        return Err(Reason {
            config: Some(format!("export {name}=...")),
            ..Reason::new(
                NoteKind::NeedsVariable,
                tr!(
                    both,
                    "its route needs the environment variable {name}",
                    "到達手順に環境変数 {name} が必要です"
                ),
            )
        });
    }
    let origin = probe.access.origin.as_deref().unwrap_or_default();
    for step in &mut probe.route {
        // Without a `baseURL`, a path is not enough to go to.
        step.url = step.url.as_ref().map(|path| format!("{origin}{path}"));
        if let Some(value) = step.value.as_mut().filter(|_| step.action == Call::Fill) {
            *value = dates::relative(value, setting.known.today);
            step.unique |= template::has_a_day(value);
        }
    }
    Ok(())
}

/// A step may name a record that another test made. The route's own record of that kind will do as well.
fn use_own_records(probe: &mut Probe) -> Result<(), Reason> {
    // `unique0` is `UNIQUE`, and the digit after it tells the records of a route apart.
    pattern!(MADE_UP, r"unique0[0-9]+");
    let typed = probe
        .route
        .iter()
        .filter_map(|step| step.value.clone())
        .collect_vec();
    let is_typed = |word: &str| typed.iter().any(|value| value.contains(word));
    let steps = probe.route.iter_mut().chain([&mut probe.action]);
    for text in steps.flat_map(|step| {
        step.url
            .iter_mut()
            .chain(step.locator.iter_mut().flat_map(Locator::texts_mut))
    }) {
        if MADE_UP.find_iter(text).all(|word| is_typed(word.as_str())) {
            continue;
        }
        let own = typed
            .iter()
            .find(|value| MADE_UP.replace_all(value, "") == MADE_UP.replace_all(text, ""));
        own.ok_or_else(|| {
            left_alone(tr!(
                both,
                "its route needs a record that another test made",
                "到達手順に、別のテストが作成したレコードが必要です"
            ))
        })?
        .clone_into(text);
    }
    Ok(())
}

pub fn hazards_of(control: &ControlSquare, page: &str, setting: &Setting) -> Vec<Hazard> {
    let locator = control.locator.to_string();
    let labels = control.names.iter().chain([&control.label, &locator]);
    let surroundings = [control.dialog.as_deref(), (!control.shared).then_some(page)];
    let action = Action {
        declared: setting
            .judge
            .declared(page, &control.name, &control.selectors),
        purpose: control.purpose,
        field: control.field.as_ref(),
        labels: labels.map(String::as_str).collect(),
        surroundings: surroundings.into_iter().flatten().collect(),
        ..Action::default()
    };
    action.hazards()
}

/// The button by which to send a field's form: one that hands it in, rather than one that deletes it.
fn button_for<'c>(
    form: &[&'c ControlSquare],
    gap: &'c ControlSquare,
    page: &str,
    setting: &Setting<'c>,
) -> Option<&'c ControlSquare> {
    let first = form.last().copied().filter(|last| last.field.is_none())?;
    let is_beside = |other: &&ControlSquare| {
        other.field.is_none()
            && other.form.is_some()
            && other.form == first.form
            && other.pages == first.pages
    };
    let buttons = [first]
        .into_iter()
        .chain(setting.squares.controls.iter().filter(is_beside));
    let rank = |button: &&ControlSquare| {
        (
            button.id != gap.id,
            !hazards_of(button, page, setting).is_empty(),
            !label::hands_in(button.label()),
        )
    };
    buttons.min_by_key(rank)
}

fn as_field(control: &ControlSquare) -> FormField {
    let field = control.field.clone().unwrap_or_default();
    FormField {
        handle: field.constraint("name").unwrap_or(&control.name).to_owned(),
        value: if field.checked {
            "true".to_owned()
        } else {
            String::new()
        },
        is_required: field.required,
        control: Control {
            name: control.name.clone(),
            label: control.label.clone(),
            locator: control.locator.clone(),
            form: control.form.clone(),
            selectors: control.selectors.clone(),
            field: Some(field),
            ..Control::default()
        },
        ..FormField::default()
    }
}

/// The rules under `drafts.values` that are for none of the board's fields.
pub fn unused_value_rules(setting: &Setting) -> Vec<String> {
    let controls = setting.squares.controls.iter();
    let fields = controls.filter(|control| control.field.is_some());
    let fields = fields
        .map(|control| (as_field(control), &control.pages))
        .collect_vec();
    let is_used = |rule| {
        let mut fields = fields.iter();
        fields.any(|(field, pages)| pages.iter().any(|page| is_for(rule, field, page)))
    };
    let rules = setting.config.values.iter().enumerate();
    rules
        .filter(|(_, rule)| !is_used(rule))
        .map(|(at, rule)| format!("drafts.values[{at}] ({})", rule.conditions()))
        .collect()
}

/// Gives the probe its action and its inputs. `form` has the gap's fields and then their button, if it has any.
pub fn operate<'c>(
    gap: &'c ControlSquare,
    form: &[&'c ControlSquare],
    probe: &mut Probe,
    setting: &Setting<'c>,
    is_free: &dyn Fn(&SquareId) -> bool,
) -> Result<(), Reason> {
    let (page, tab) = (probe.page.clone(), probe.access.tab);
    let button = button_for(form, gap, &page, setting)
        .filter(|_| form.len() > 1 && !is_a_picker(&gap.role, gap.field.as_ref()));
    let operated = button.unwrap_or(gap);
    let fields = form
        .iter()
        .copied()
        .filter(|part| part.field.is_some() && button.is_some())
        .collect_vec();
    let secrets = fields.iter().copied().filter(|part| {
        part.field
            .as_ref()
            .is_some_and(|field| field.secret.is_some() && field.required)
    });
    for part in [gap, operated].into_iter().chain(secrets) {
        require_allowed(
            &hazards_of(part, &page, setting),
            part.label_or_role(),
            setting,
        )?;
    }
    // A button that hands in a form may only be waiting for its fields.
    if gap.disabled && (gap.field.is_some() || button.is_none() && !label::hands_in(gap.label())) {
        return Err(left_alone(tr!(
            both,
            "it has only been seen disabled",
            "無効な状態でしか表示されていません"
        )));
    }
    let input = |part: &ControlSquare| {
        let is_wanted = part.id == gap.id
            || is_free(&part.id) && !part.disabled && !is_a_picker(&part.role, part.field.as_ref());
        let occasion = Occasion {
            page: &page,
            square: is_wanted.then_some(&part.id),
            ..Occasion::default()
        };
        Input::new(&as_field(part), occasion, setting)
    };
    let is_allowed = |part: &&ControlSquare| {
        require_allowed(&hazards_of(part, &page, setting), "", setting).is_ok()
    };
    probe.inputs = fields.into_iter().filter(is_allowed).map(input).collect();
    probe.label = shorten(operated.label_or_role(), 60);
    probe.action_square = operated.id.clone();
    probe.section = shorten(&operated.section, 40);
    let mut rivals = setting
        .squares
        .controls
        .iter()
        .filter(|other| other.form == operated.form && other.pages.contains(&page));
    probe.has_a_rival = button.is_some()
        && !label::hands_in(&probe.label)
        && rivals.any(|other| label::hands_in(other.label()));
    probe.hands_in = operated.role == "button"
        && operated.purpose != Purpose::FormatsText
        && label::hands_in(&probe.label);
    probe.action = RouteStep {
        tab,
        locator: Some(operated.locator.clone()),
        unique: operated.locator.to_string().contains(UNIQUE),
        ..RouteStep::default()
    };
    match &gap.field {
        _ if button.is_some() => probe.kind = ProbeKind::Form,
        Some(field) if field.is_read_only() => probe.is_read_only = true,
        Some(field) => {
            probe.kind = ProbeKind::Field;
            probe.starts_unchecked = field.is_a_box() && !field.checked;
            let input = input(gap);
            // Nobody knows yet whether the box is checked.
            let entry = if field.is_a_box() {
                &Entry::Click
            } else {
                input.entry()
            };
            let is_sent_by_enter = field.is_typed_into()
                && field.kind != "textarea"
                && (gap.form.is_some()
                    && form.iter().filter(|part| part.field.is_some()).count() <= 1
                    && gap.role != "combobox"
                    || gap.role == "searchbox");
            match input.step(entry, tab) {
                Some(step) if is_sent_by_enter && step.action == Call::Fill => {
                    (probe.action.action, probe.action.value) =
                        (Call::Press, Some("Enter".to_owned()));
                    probe.inputs = vec![input];
                }
                Some(step) => probe.action = step,
                None => {}
            }
        }
        None if matches!(&*gap.role, "slider" | "spinbutton") => {
            (probe.action.action, probe.action.value) = (Call::Press, Some("ArrowUp".to_owned()));
        }
        None => {}
    }
    Ok(())
}
