//! Snapshots record neither the pointer nor the focus. Both are on an action's target until the page changes.

use rustc_hash::FxHashMap;

use super::events::Phase;
use super::model::Trace;
use crate::dom::HoverFocus;
use crate::evidence::recording::Call;

pub fn follow(trace: &mut Trace) {
    let actions = trace.calls.iter().filter_map(|call| {
        Some((
            call.id.as_str(),
            (
                call.action()?,
                call.error.is_none() && call.had_input && !call.is_keyboard(),
            ),
        ))
    });
    let actions: FxHashMap<_, _> = actions.collect();
    let mut latest: FxHashMap<String, (u64, HoverFocus)> = FxHashMap::default();
    for snapshot in &mut trace.snapshots {
        let same_page = latest
            .get(&snapshot.frame_id)
            .filter(|(shape, _)| *shape == snapshot.root.shape);
        snapshot.hover_focus = same_page
            .map(|(_, hover_focus)| *hover_focus)
            .unwrap_or_default();
        if let Some(&(action, has_target)) = actions
            .get(snapshot.call_id.as_str())
            .filter(|_| snapshot.phase == Phase::After)
        {
            let target = snapshot
                .root
                .targets_of(&snapshot.call_id)
                .pop()
                .filter(|_| has_target);
            snapshot.hover_focus = match action {
                Call::Hover => HoverFocus {
                    pointer: target,
                    ..snapshot.hover_focus
                },
                Call::Click | Call::Dblclick | Call::Check | Call::Uncheck => HoverFocus {
                    pointer: target,
                    focus: target,
                },
                Call::Fill | Call::Type => HoverFocus {
                    focus: target,
                    ..snapshot.hover_focus
                },
                _ => HoverFocus::default(),
            };
        }
        latest.insert(
            snapshot.frame_id.clone(),
            (snapshot.root.shape, snapshot.hover_focus),
        );
    }
}
