//! Gives each control and each form of a page its key, by the answers of `judge/sameness`.

#[cfg(test)]
mod tests;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scope::Scopes;
use crate::dom::identity::{Clues, first_field};
use crate::dom::tree::NodeId;
use crate::judge::sameness::on_a_page::likeness::likeness;
use crate::judge::sameness::on_a_page::look_alikes::Pair;
use crate::text::hash;

/// How many earlier look-alikes a control is compared with. Rows repeat with a shorter period.
const MAX_LOOK_ALIKES: usize = 16;

/// Which control an element is, and where on the page it belongs.
#[derive(Clone, Debug)]
pub struct Identity {
    /// The same for the same control on one page.
    pub key: Rc<str>,
    pub shared: bool,
    pub footer: bool,
    /// Its label is, or holds, the data of its record.
    pub quotes_data: bool,
}

/// One of the distinct controls that have the same likeness.
struct Distinct {
    /// The index of its latest member.
    latest: usize,
    key: Rc<str>,
}

/// The identity of each of `controls`, which are in document order.
pub fn identify(clues: &Clues, scopes: &Scopes, controls: &[NodeId]) -> Vec<Identity> {
    let scopes = Vec::from_iter(controls.iter().map(|&id| scopes.around(id)));
    let likenesses = controls.iter().zip(&scopes);
    let likenesses = Vec::from_iter(
        likenesses.map(|(&id, scope)| likeness(clues, id, &scope.path, scope.shared)),
    );
    let mut met: FxHashMap<(bool, &str), Vec<Distinct>> = FxHashMap::default();
    let mut identities = Vec::with_capacity(controls.len());
    for (index, (likeness, scope)) in likenesses.iter().zip(&scopes).enumerate() {
        let look_alikes = met.entry((scope.shared, &likeness.text)).or_default();
        let number = look_alikes.len();
        let recent = &mut look_alikes[number.saturating_sub(MAX_LOOK_ALIKES)..];
        let same = recent.iter_mut().find(|earlier| {
            likeness.is_one_of_a_set
                || Pair::new(clues, controls, &likenesses, [earlier.latest, index]).is_one_control()
        });
        let key = if let Some(same) = same {
            same.latest = index;
            same.key.clone()
        } else {
            let key: Rc<str> = hash(format!("{}|{number}", likeness.text)).into();
            look_alikes.push(Distinct {
                latest: index,
                key: key.clone(),
            });
            key
        };
        identities.push(Identity {
            key,
            shared: scope.shared,
            footer: scope.footer,
            quotes_data: likeness.quotes_data,
        });
    }
    identities
}

/// The same for all the fields of one form.
pub fn form_key(clues: &Clues, scopes: &Scopes, form: NodeId) -> String {
    // A row may have several forms, which its scope does not tell apart.
    let mut in_row = None;
    if clues.items.item_of(form).is_some() {
        in_row = first_field(clues.page, form);
    }
    hash(format!("{}{in_row:?}", scopes.inside(form).path))[..8].to_owned()
}
