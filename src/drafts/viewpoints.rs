//! Probes for the missing viewpoints that need no knowledge of the business.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::drafter::Drafter;
use super::first_try;
use super::input::Input;
use super::probe::{Kind, Probe, Variation};
use super::setting::Setting;
use super::state::DraftsState;
use super::style::Style;
use crate::board::route::{RouteStep, UNIQUE};
use crate::board::square::{Access, ControlSquare, Gap, PageSquare, Square};
use crate::config::Priority;
use crate::planning::forms::form_around;
use crate::text::bare_label;
use crate::urls;
use crate::viewpoints::limits::{Format, Limit};
use crate::viewpoints::record::{self, Target};

/// How many tests beyond its usual ones a form gets.
const MAX_VARIATIONS: usize = 12;
const MAX_LENGTH: usize = 1000;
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

fn missing<'a>(setting: &Setting<'a>) -> impl Iterator<Item = &'a Target> + use<'a> {
    record::missing(
        &setting.coverage.viewpoints,
        setting.viewpoints.unwrap_or(Priority::P1),
    )
    .map(|(_, target)| target)
}

/// The tests that a form lacks. `inputs` are those that its valid case types into, with their numbers.
pub fn variations(probe: &Probe, inputs: &[(usize, &Input)], setting: &Setting) -> Vec<Variation> {
    let of_target = |target: &Target| {
        let own = inputs
            .iter()
            .find(|(_, input)| input.label == bare_label(&target.name));
        let free = inputs.iter().find(|(_, input)| {
            input.is_set()
                && input.field.constraint("pattern").is_none()
                && input.blank(setting.known.today).is_free_text()
        });
        let free = free.filter(|_| target.square.as_ref() == Some(&probe.action_square));
        let with = |characters: &str| {
            free.map(|&(at, input)| {
                Variation::Characters(at, with_characters(input, characters), target.rule.clone())
            })
        };
        match (&*target.rule, own) {
            ("required_input", Some(&(at, _))) if probe.only_for_viewpoints => {
                vec![Variation::Empty(at)]
            }
            _ if probe.is_edit => Vec::new(),
            ("format", Some(&(at, _))) if probe.only_for_viewpoints => {
                vec![Variation::Malformed(at)]
            }
            ("full_width", _) => Vec::from_iter(with("ＡＢ１２漢字")),
            ("half_width", _) => Vec::from_iter(with("ﾊﾝｶｸ")),
            ("symbols", _) => Vec::from_iter(with("<b>&\"")),
            (rule, Some(&(at, input))) => boundaries(at, input, rule),
            _ => Vec::new(),
        }
    };
    let on_page = missing(setting).filter(|target| target.page == probe.page);
    on_page
        .flat_map(of_target)
        .unique()
        .take(MAX_VARIATIONS)
        .collect()
}

fn with_characters(input: &Input, characters: &str) -> String {
    let room = Limit::MaxLength
        .of(&input.field)
        .and_then(|limit| limit.inside.parse().ok())
        .unwrap_or(usize::MAX);
    let text = format!("{characters}{UNIQUE}");
    if text.chars().count() <= room {
        text
    } else {
        characters.chars().take(room).collect()
    }
}

/// The limit of a date may move with the day, and a text with a format cannot simply be made longer.
fn boundaries(at: usize, input: &Input, rule: &str) -> Vec<Variation> {
    let (field, limit) = (
        &input.field,
        Limit::ALL
            .into_iter()
            .find(|limit| limit.to_string() == rule),
    );
    let is_plain =
        field.secret.is_none() && field.kind != "date" && Format::of(field, &input.label).is_none();
    let Some((limit, boundary)) = limit
        .filter(|_| is_plain)
        .and_then(|limit| Some((limit, limit.of(field)?)))
    else {
        return Vec::new();
    };
    let value = |side: String| match limit.is_a_length() {
        false => Some(side),
        true => {
            let length = side
                .parse::<usize>()
                .ok()
                .filter(|&length| length <= MAX_LENGTH)?;
            // The word that stands for it is as long as `UNIQUE`.
            Some(length.checked_sub(UNIQUE.len()).map_or_else(
                || "x".repeat(length),
                |rest| format!("{UNIQUE}{}", "x".repeat(rest)),
            ))
        }
    };
    // The browser itself cuts off what exceeds a `maxlength`.
    let can_exceed = limit != Limit::MaxLength || field.constraint("maxlength").is_none();
    let outside = value(boundary.outside)
        .filter(|_| can_exceed)
        .map(|text| Variation::PastLimit(at, text, limit));
    let inside = value(boundary.inside).map(|text| Variation::AtLimit(at, text, limit));
    inside.into_iter().chain(outside).collect()
}

/// Whether a form's valid case would cover something that the suite's own tests of it do not.
pub fn needs_a_valid_case(probe: &Probe, setting: &Setting) -> bool {
    missing(setting).any(|target| {
        target.square.as_ref() == Some(&probe.action_square)
            && matches!(&*target.rule, "valid_input" | "data_shown_again")
    })
}

impl Drafter<'_> {
    /// Gives one probe to each tested form and page that lacks a viewpoint which the config wants.
    pub(super) fn probe_viewpoints(&self, state: &mut DraftsState) {
        let (setting, mut sources) = (&self.setting, BTreeMap::new());
        let coverage = setting.coverage;
        let squares: BTreeMap<_, _> = coverage
            .squares()
            .map(|square| (square.id(), square))
            .collect();
        for target in missing(setting).filter(|_| setting.viewpoints.is_some()) {
            if state.probes.len() >= setting.config.max_probes {
                return;
            }
            let (subject, rule) = match target.square.as_ref().and_then(|id| squares.get(id)) {
                Some(&Square::Control(control)) if OF_FORMS.contains(&&*target.rule) => {
                    let button = form_around(coverage, control)
                        .pop()
                        .filter(|last| last.field.is_none());
                    (button.map(Square::Control), "form")
                }
                Some(&page @ Square::Page(_))
                    if matches!(&*target.rule, "direct_access" | "phone_viewport") =>
                {
                    (Some(page), &*target.rule)
                }
                _ => continue,
            };
            let Some((subject, route)) =
                subject.and_then(|square| Some((square, coverage.routes.get(square.id())?)))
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
    let is_harmless = setting.judge.of_link(&page.name, &page.url).is_empty();
    let origin = access.origin.as_deref().unwrap_or_default();
    let probe = Probe {
        square: page.id.clone(),
        action_square: page.id.clone(),
        kind: Kind::Page,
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
