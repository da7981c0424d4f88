//! Probes for the missing viewpoints that need no knowledge of the business.

use std::collections::BTreeMap;

use super::budget::Room;
use super::drafter::Drafter;
use super::first_try;
use super::state::DraftsState;
use crate::board::square::{ControlSquare, Gap, Square};

impl Drafter<'_> {
    /// Gives one probe to each tested form that lacks a refusal, or another viewpoint that the config wants.
    pub(super) fn probe_viewpoints(&self, room: &mut Room, state: &mut DraftsState) {
        let (setting, mut sources) = (&self.setting, BTreeMap::new());
        let controls = setting.squares.controls.iter();
        let controls = BTreeMap::from_iter(controls.map(|control| (&control.id, control)));
        let wanted = setting.missing_viewpoints.iter();
        for target in wanted.filter(|own| own.varies_one_value) {
            let control = target.square.and_then(|id| controls.get(id));
            let button = control.and_then(|control| setting.squares.form_around(control).pop());
            let Some(button) = button.filter(|last| last.field.is_none()) else {
                continue;
            };
            let stores = setting.config.may_write()
                && first_try::may_store(Square::Control(button), setting);
            let is_drafted = state.cases().any(|case| case.action_square == button.id);
            if !setting.wants_viewpoints && (!stores || is_drafted) {
                continue;
            }
            let Some(route) = setting.routes.get(&button.id) else {
                continue;
            };
            let is_busy = state.probes.len() >= setting.config.max_probes
                || state.squares().any(|square| *square == button.id);
            if is_busy || !state.viewpoints_tried.insert(format!("form {}", button.id)) {
                continue;
            }
            let gap = Gap {
                route: Some(route.steps.clone()),
                access: Some(route.access.clone()),
                ..Gap::default()
            };
            let button = ControlSquare {
                gap,
                ..button.clone()
            };
            let style_of = |access: &_| self.style_of(access, state, &mut sources);
            // The form's untested fields come along, or each would send it once more.
            let claimed = state.squares().cloned().collect();
            let is_free = |square: &_| self.is_free(square, &claimed, state);
            if let Ok(mut probe) =
                first_try::for_gap(Square::Control(&button), setting, &is_free, style_of)
            {
                probe.only_for_viewpoints = true;
                if room.admits(&probe, state) {
                    state.probes.push(probe);
                }
            }
        }
    }
}
