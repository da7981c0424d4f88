//! Takes out of an explorer's recording what only the exploring itself has caused.

use crate::evidence::recording::{Call, Recording};
use crate::evidence::request::HELD_BACK;

/// After a request was held back, the page shows an error that no user would meet, until it is loaded again.
pub fn discard_side_effects(recording: &mut Recording) {
    let (mut has_loaded, mut is_disturbed, mut lacks_a_reply) = (false, false, false);
    // For each number of steps done: whether the page can be trusted, and whether its errors can.
    let mut soundness = vec![(false, false)];
    for step in &recording.steps {
        let mut requests = step.requests().iter();
        let has_held_back = requests.any(|request| request.status == HELD_BACK);
        if step.call == Call::Goto {
            let page = step.requests().iter().find(|request| request.is_page);
            let is_a_file = page.is_some_and(|page| page.status == 200 && !page.is_html);
            has_loaded = step.failure.is_none() && !is_a_file;
            (is_disturbed, lacks_a_reply) = (false, has_held_back);
        } else {
            is_disturbed |= has_held_back;
        }
        let is_sound = has_loaded && !is_disturbed;
        soundness.push((is_sound, is_sound && !lacks_a_reply));
    }
    for view in &mut recording.views {
        view.discarded |= !soundness[view.after as usize].0;
    }
    let console = &mut recording.console;
    console.retain(|message| soundness[message.after as usize].1);
    // The explorer's own failures, such as a click on something covered, say nothing of the app.
    recording.error = None;
}
