//! Works out the probe for a gap: the route to it, and what to do there.

use serde::{Deserialize, Serialize};

use super::values;
use crate::analysis::output::Coverage;
use crate::board::route::RouteStep;
use crate::board::square::{Access, ControlSquare, Square};
use crate::config::Hazard;
use crate::dom::locator::parts::Locator;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::Call;
use crate::lang::{Lang, Text, text, tr};
use crate::planning::forms::form_around;
use crate::planning::spec_files::{file_stem, file_stem_of};
use crate::playwright::code;
use crate::risk::hazard::{self, Operated};
use crate::text::shorten;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Probe {
    /// The id of the gap that it was written for.
    pub square: SquareId,
    /// The name of its file, without the ending.
    pub stem: String,
    pub page: String,
    pub access: Access,
    pub route: Vec<RouteStep>,
    #[serde(rename = "trials")]
    pub tests: Vec<ProbeTest>,
}

impl Probe {
    /// Without a `baseURL`, a path is not enough to go to.
    pub fn on_origin<'a>(&self, steps: impl IntoIterator<Item = &'a RouteStep>) -> Vec<RouteStep> {
        let origin = self.access.origin.as_deref().unwrap_or_default();
        let on_origin = |step: &RouteStep| RouteStep {
            url: step.url.as_ref().map(|path| format!("{origin}{path}")),
            ..step.clone()
        };
        steps.into_iter().map(on_origin).collect()
    }

    pub fn squares(&self) -> impl Iterator<Item = &SquareId> {
        self.tests
            .iter()
            .flat_map(|test| &test.actions)
            .map(|action| &action.square)
    }
}

/// One test of a probe.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProbeTest {
    /// The title of the draft that it may become.
    pub title: String,
    #[serde(rename = "acts")]
    pub actions: Vec<Action>,
    /// The locator of the required field that it leaves empty, if it is a form's invalid case.
    pub left_empty: Option<Locator>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Action {
    pub square: SquareId,
    pub step: RouteStep,
    /// A field that may not be showing. The probe goes on without it.
    pub is_optional: bool,
    /// Its line in the probe's file, by which the trace tells whether it was done.
    pub line: u32,
}

pub struct Limits<'a> {
    pub allowed: &'a [Hazard],
    pub is_set: &'a dyn Fn(&str) -> bool,
}

/// An error says why the gap is left alone.
pub fn for_gap(
    coverage: &Coverage,
    gap: Square,
    limits: &Limits,
    lang: Lang,
) -> Result<Probe, Text> {
    let mut route = gap.gap().route.clone().unwrap_or_default();
    let access = gap
        .gap()
        .access
        .clone()
        .unwrap_or_else(|| any_access(coverage));
    if route.is_empty()
        || route.iter().any(|step| {
            code::call(step).is_none()
                || step.url.as_ref().is_some_and(|url| {
                    !url.starts_with('/') || url.contains(crate::evidence::mask::MASK)
                })
        })
    {
        return Err(text!(
            "no recorded route to it can be replayed on the app's own origin",
            "アプリのオリジン内で再現できる到達手順がありません"
        ));
    }
    if let Some(name) = route
        .iter()
        .filter_map(|step| step.value_env.as_deref())
        .find(|name| !(limits.is_set)(name))
    {
        return Err(text!(
            "its route needs the environment variable {name}",
            "到達手順に環境変数 {name} が必要です"
        ));
    }
    let mut hazards: Vec<_> = route
        .iter()
        .filter(|step| step.action != Call::Fill)
        .flat_map(|step| {
            [
                step.name.as_deref(),
                step.url
                    .as_deref()
                    .filter(|url| hazard::named_by(url) != Some(Hazard::Pay)),
            ]
        })
        .flatten()
        .filter_map(hazard::named_by)
        .collect();
    let mut stem = file_stem(gap);
    let tests = match gap {
        Square::Page(page) => {
            hazards.extend(hazard::named_by(&page.pattern).filter(|&hazard| hazard != Hazard::Pay));
            let (last, pattern) = (route.pop().unwrap_or_default(), &page.pattern);
            let title = match last.name.as_deref().filter(|name| {
                !name.is_empty() && !name.contains(char::is_numeric) && last.action == Call::Click
            }) {
                Some(link) => tr!(
                    lang,
                    "\"{link}\" leads to {pattern}",
                    "「{link}」から {pattern} を開ける"
                ),
                None => tr!(lang, "{pattern} opens", "{pattern} を開ける"),
            };
            vec![ProbeTest {
                title,
                actions: vec![Action {
                    square: page.id.clone(),
                    step: last,
                    ..Action::default()
                }],
                left_empty: None,
            }]
        }
        Square::Control(control) if control.disabled => {
            return Err(text!(
                "it has only been seen disabled",
                "無効な状態でしか表示されていません"
            ));
        }
        Square::Control(control) => {
            let form = Some(form_around(coverage, control))
                .filter(|form| form.len() > 1)
                .unwrap_or_else(|| vec![control]);
            hazards.extend(form.iter().flat_map(|part| hazards_of(part, gap.page())));
            if let Some(button) = form
                .last()
                .filter(|last| last.field.is_none() && !last.shared)
            {
                stem = file_stem_of(gap.page(), button.label());
            }
            tests(control, &form, access.tab, lang)
        }
    };
    if let Some(hazard) = hazards
        .into_iter()
        .find(|hazard| !limits.allowed.contains(hazard))
    {
        return Err(text!(
            "probes leave it alone unless `drafts.allow` has `{hazard}`",
            "`drafts.allow` に `{hazard}` がないため、プローブは操作しません"
        ));
    }
    Ok(Probe {
        square: gap.id().to_owned(),
        stem,
        page: gap.page().to_owned(),
        access,
        route,
        tests,
    })
}

/// A page that only the config or a sitemap names is opened as the other gaps are.
fn any_access(coverage: &Coverage) -> Access {
    let known = coverage
        .squares()
        .filter_map(|square| square.gap().access.as_ref());
    Access {
        tab: 0,
        ..known
            .max_by_key(|access| access.storage_state.is_some())
            .cloned()
            .unwrap_or_default()
    }
}

fn hazards_of(control: &ControlSquare, page: &str) -> Vec<Hazard> {
    hazard::of_control(&Operated {
        role: &control.role,
        name: &control.name,
        wordings: [
            &control.names[..],
            &[control.label.clone(), control.locator.to_string()],
        ]
        .concat(),
        field: control.field.as_ref(),
        surroundings: [control.dialog.as_deref(), (!control.shared).then_some(page)],
    })
}

fn tests(gap: &ControlSquare, form: &[&ControlSquare], tab: u32, lang: Lang) -> Vec<ProbeTest> {
    let can_be_set = |part: &&&ControlSquare| {
        part.id == gap.id
            || !(part.disabled
                || part
                    .field
                    .as_ref()
                    .is_some_and(|field| field.constraints.contains_key("readonly")))
    };
    let actions: Vec<_> = form
        .iter()
        .filter(can_be_set)
        .map(|part| Action {
            square: part.id.clone(),
            step: operation(part, tab, lang),
            is_optional: part.field.is_some() && part.id != gap.id,
            line: 0,
        })
        .collect();
    let named = |control: &ControlSquare| shorten(control.label_or_role(), 60);
    let Some(button) = form
        .last()
        .filter(|last| form.len() > 1 && last.field.is_none())
        .map(|button| named(button))
    else {
        let name = named(gap);
        let title = match actions.last().map(|action| action.step.action) {
            Some(Call::Click) => tr!(lang, "clicking \"{name}\"", "「{name}」をクリックする"),
            _ => tr!(lang, "changing \"{name}\"", "「{name}」を変更する"),
        };
        return vec![ProbeTest {
            title,
            actions,
            left_empty: None,
        }];
    };
    let mut tests = vec![ProbeTest {
        title: tr!(
            lang,
            "\"{button}\" with valid input",
            "正しい入力で「{button}」を実行する"
        ),
        actions: actions.clone(),
        left_empty: None,
    }];
    let is_typed_into = |action: &&Action| action.step.action == Call::Fill;
    let part_of = |action: &Action| form.iter().find(|part| part.id == action.square);
    let is_required = |action: &&Action| {
        part_of(action)
            .and_then(|part| part.field.as_ref())
            .is_some_and(|field| field.required)
    };
    let typed = || actions.iter().filter(is_typed_into);
    if let Some(spoilt) = typed().find(is_required).or_else(|| typed().next()) {
        let field = part_of(spoilt).map(|part| named(part)).unwrap_or_default();
        let emptied = |action: &Action| match action.square == spoilt.square {
            true => Action {
                step: RouteStep {
                    value: Some(String::new()),
                    ..action.step.clone()
                },
                is_optional: false,
                ..action.clone()
            },
            false => action.clone(),
        };
        tests.push(ProbeTest {
            title: tr!(
                lang,
                "\"{button}\" with \"{field}\" left empty",
                "「{field}」を空欄にして「{button}」を実行する"
            ),
            actions: actions.iter().map(emptied).collect(),
            left_empty: spoilt.step.locator.clone().filter(|_| is_required(&spoilt)),
        });
    }
    tests
}

fn operation(control: &ControlSquare, tab: u32, lang: Lang) -> RouteStep {
    let (action, value) = match control
        .field
        .as_ref()
        .map(|field| (field.kind.as_str(), field))
    {
        // `check()` does nothing to a box that is ticked already.
        Some(("checkbox" | "radio", _)) => (Call::Click, None),
        Some(("select", field)) => values::option(field).map_or((Call::Click, None), |label| {
            (Call::Select, Some(label.clone()))
        }),
        Some(("file", _)) => (Call::Upload, Some("sample.txt".to_owned())),
        Some((_, field)) if field.constraints.contains_key("readonly") => (Call::Click, None),
        Some((_, field)) => (Call::Fill, Some(values::text(field, control.label(), lang))),
        None if matches!(control.role.as_str(), "slider" | "spinbutton") => {
            (Call::Press, Some("ArrowUp".to_owned()))
        }
        None => (Call::Click, None),
    };
    RouteStep {
        action,
        value,
        tab,
        locator: Some(control.locator.clone()),
        name: Some(control.name.clone()),
        unique: control.gap.route.iter().flatten().any(|step| step.unique),
        ..RouteStep::default()
    }
}
