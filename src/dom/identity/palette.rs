//! An emoji picker or an icon picker has a button for each of a thousand pictures, and is one control.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::dom::Page;
use crate::dom::label::Labels;
use crate::dom::tree::NodeId;
use crate::text::pattern;

/// More than a row of reactions has.
const MIN_EMOJI: usize = 20;
/// More than a toolbar has.
const MIN_ICONS: usize = 50;

/// What sort of picture a control shows.
#[derive(Clone, PartialEq)]
enum Picture {
    Emoji,
    /// With the markup of its button.
    Icon(String),
}

/// The picture that is all a control shows.
fn picture(page: &Page, labels: &Labels, id: NodeId) -> Option<(Picture, String)> {
    pattern!(EMOJI, r"^[\p{Emoji}\p{Emoji_Component}]+$");
    let label = labels.wording(id);
    if label.is_empty() && !page.takes_a_value(id) {
        let name = page.icon(id)?.name;
        return Some((Picture::Icon(page.markup(id)), name));
    }
    (!label.is_ascii() && EMOJI.is_match(&label)).then(|| (Picture::Emoji, label.to_string()))
}

/// The controls that stand in a long run of different pictures. The rows of a table repeat the same few.
pub fn choices(page: &Page, labels: &Labels) -> FxHashSet<NodeId> {
    let pictures = page.operables().iter().map(|&id| {
        let (sort, name) = picture(page, labels, id).unzip();
        (sort, (id, name))
    });
    let mut choices = FxHashSet::default();
    for (sort, run) in &pictures.chunk_by(|(sort, _)| sort.clone()) {
        let least = match sort {
            Some(Picture::Emoji) => MIN_EMOJI,
            Some(Picture::Icon(_)) => MIN_ICONS,
            None => continue,
        };
        let (ids, names): (Vec<_>, FxHashSet<_>) = run.map(|(_, control)| control).unzip();
        if names.len() >= least {
            choices.extend(ids);
        }
    }
    choices
}
