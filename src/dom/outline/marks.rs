//! Which element is which control, for a picture of the page.

use rustc_hash::FxHashMap;

use super::{Control, Outliner, Readout, link};
use crate::dom::tree::NodeId;

impl Outliner<'_> {
    /// Marks each readout with a number from `first` on, unless its element is a control.
    pub fn mark_readouts(
        &self,
        marks: &mut FxHashMap<NodeId, usize>,
        first: usize,
    ) -> Vec<Readout> {
        let readouts = self.readouts().into_iter().zip(first..);
        let marked = readouts.map(|(shown, number)| {
            marks.entry(shown.node).or_insert(number);
            let Readout {
                key,
                shared,
                locator,
                ..
            } = shown.readout;
            Readout {
                key,
                shared,
                locator,
                ..Readout::default()
            }
        });
        marked.collect()
    }

    /// The distinct links and controls, and for each visible element the one that it is.
    pub fn marks(&self) -> (Vec<Control>, FxHashMap<NodeId, usize>) {
        let operables = self.page.operables();
        let (mut controls, mut numbers, mut marks) =
            (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for (&id, identity) in operables.iter().zip(self.identities()) {
            let href = link::destination(self.page, id).map(String::from);
            let key = identity.key.to_string();
            let number = numbers.entry((key.clone(), href.clone()));
            let number = *number.or_insert_with(|| {
                controls.push(match href {
                    // A link is known by where it leads, and a page can have thousands.
                    Some(_) => Control {
                        key,
                        href,
                        shared: identity.shared,
                        ..Control::default()
                    },
                    None => self.describe(id, identity),
                });
                controls.len() - 1
            });
            marks.insert(id, number);
        }
        (controls, marks)
    }
}
