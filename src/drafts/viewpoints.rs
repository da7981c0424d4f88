//! Probes for the missing viewpoints that need no knowledge of the business.

use std::collections::BTreeMap;

use super::drafter::Drafter;
use super::first_try;
use super::probe::{Probe, ProbeKind, Variation};
use super::setting::Setting;
use super::state::DraftsState;
use super::style::Style;
use crate::board::route::RouteStep;
use crate::board::square::{Access, ControlSquare, Gap, PageSquare, Square};
use crate::urls;

const PHONE: &str = "test.use({ viewport: { width: 375, height: 667 } });";
/// The rules whose tests are a form's valid case, with one value changed.
const OF_FORMS: [&str; 9] = [
    "required_input",
    "format",
    "min_length",
    "max_length",
    "min_value",
    "max_value",
    "full_width",
    "half_width",
    "symbols",
];

impl Drafter<'_> {
    /// Gives one probe to each tested form and page that lacks a viewpoint which the config wants.
    pub(super) fn probe_viewpoints(&self, state: &mut DraftsState) {
        let (setting, mut sources) = (&self.setting, BTreeMap::new());
        if !setting.wants_viewpoints {
            return;
        }
        let squares: BTreeMap<_, _> = setting
            .squares
            .all()
            .map(|square| (square.id(), square))
            .collect();
        for target in &setting.missing_viewpoints {
            if state.probes.len() >= setting.config.max_probes {
                return;
            }
            let (subject, rule) = match target.square.and_then(|id| squares.get(id)) {
                Some(&Square::Control(control)) if OF_FORMS.contains(&target.rule) => {
                    let button = setting
                        .squares
                        .form_around(control)
                        .pop()
                        .filter(|last| last.field.is_none());
                    (button.map(Square::Control), "form")
                }
                Some(&page @ Square::Page(_))
                    if matches!(target.rule, "direct_access" | "phone_viewport") =>
                {
                    (Some(page), target.rule)
                }
                _ => continue,
            };
            let Some((subject, route)) =
                subject.and_then(|square| Some((square, setting.routes.get(square.id())?)))
            else {
                continue;
            };
            let is_busy = state.squares().any(|square| square == subject.id());
            if is_busy
                || !state
                    .viewpoints_tried
                    .insert(format!("{rule} {}", subject.id()))
            {
                continue;
            }
            let probe = match subject {
                Square::Page(page) => for_page(page, rule, &route.access, setting),
                Square::Readout(_) => continue,
                Square::Control(button) => {
                    let gap = Gap {
                        route: Some(route.steps.clone()),
                        access: Some(route.access.clone()),
                        ..Gap::default()
                    };
                    first_try::for_gap(
                        Square::Control(&ControlSquare {
                            gap,
                            ..button.clone()
                        }),
                        setting,
                        &|_| false,
                    )
                    .ok()
                }
            };
            let Some(mut probe) = probe else {
                continue;
            };
            probe.only_for_viewpoints = true;
            probe.style = self.style_of(&probe.access, state, &mut sources);
            match rule {
                "direct_access" => {
                    probe.style = Style {
                        spec: probe.style.spec,
                        uses_require: probe.style.uses_require,
                        ..Style::default()
                    }
                }
                "phone_viewport" => probe.style.options.push(PHONE.to_owned()),
                _ => probe.style.adopt(&mut probe.route, &probe.access),
            }
            state.probes.push(probe);
        }
    }
}

/// Only a page whose address names no record can be opened by it on every run.
fn for_page(page: &PageSquare, rule: &str, access: &Access, setting: &Setting) -> Option<Probe> {
    let is_guest = rule == "direct_access";
    let is_harmless = setting
        .judge
        .link(&page.name, &page.url)
        .hazards()
        .is_empty();
    let origin = access.origin.as_deref().unwrap_or_default();
    let probe = Probe {
        square: page.id.clone(),
        action_square: page.id.clone(),
        kind: ProbeKind::Page,
        page: page.pattern.clone(),
        access: Access {
            tab: 0,
            signed_out: is_guest || access.signed_out,
            storage_state: access.storage_state.clone().filter(|_| !is_guest),
            ..access.clone()
        },
        action: RouteStep::goto(&format!("{origin}{}", urls::without_query(&page.url))),
        viewpoints: vec![if is_guest {
            Variation::SignedOut
        } else {
            Variation::OnAPhone
        }],
        ..Probe::default()
    };
    (is_harmless && page.pattern.starts_with('/') && !page.pattern.contains([':', '?', '*']))
        .then_some(probe)
}
