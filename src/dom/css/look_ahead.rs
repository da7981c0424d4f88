//! Answers `:has(~ …)` for a whole run of siblings at once. One by one, each would search all that follow it.

use selectors::Element as _;
use selectors::matching::matches_selector;
use selectors::relative_selector::cache::RelativeSelectorCachedMatch::{Matched, NotMatched};

use super::dialect::Selector;
use super::index::look_aheads;
use super::matching::{Origin, Subject};
use crate::dom::Page;
use crate::dom::tree::Document;

/// A shorter run is as quick to search.
const MIN_SIBLINGS: usize = 32;

impl Page<'_> {
    /// Puts the answers where matching looks for them first.
    pub(super) fn answer_look_aheads(&self, selector: &Selector, origin: Origin) {
        let (doc, matcher) = (self.doc, &self.styles.matcher);
        if !matcher
            .looked_ahead
            .borrow_mut()
            .insert((selector.thin_arc_heap_ptr().addr(), origin.host))
        {
            return;
        }
        let long_runs = matcher.long_runs.get_or_init(|| {
            let runs = doc
                .descendants(Document::ROOT)
                .map(|parent| Vec::from_iter(doc.child_elements(parent)));
            runs.filter(|run| run.len() >= MIN_SIBLINGS).collect()
        });
        let caches = &mut matcher.caches.borrow_mut();
        let mut context = self.matching_context(false, origin, caches);
        let subject = |id| Subject::new(self, id, false);
        for relative in look_aheads(selector) {
            for run in long_runs
                .iter()
                .filter(|run| doc.host(run[0]) == origin.host)
            {
                let places = Vec::from_iter(run.iter().filter_map(|&id| subject(id)).enumerate());
                // If it holds for one sibling, it holds for all before that one.
                let holding = places.partition_point(|(at, anchor)| {
                    let later = run[at + 1..].iter();
                    let candidates = later.flat_map(|&id| {
                        [id].into_iter().chain(
                            doc.light_descendants(id)
                                .take_while(|_| relative.match_hint.is_subtree()),
                        )
                    });
                    context.nest_for_relative_selector(anchor.opaque(), |context| {
                        candidates.filter_map(subject).any(|candidate| {
                            matcher.steps.set(0);
                            matches_selector(&relative.selector, 0, None, candidate, context)
                        })
                    })
                });
                for (at, anchor) in places {
                    let answer = if at < holding { Matched } else { NotMatched };
                    context.selector_caches.relative_selector.add(
                        anchor.opaque(),
                        relative,
                        answer,
                    );
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{ids_where, with_page};

    #[test]
    fn a_long_run_of_siblings_gets_the_answers_that_a_short_one_does() {
        for (selector, hidden) in [
            ("p:has(~ .mark)", "a b"),
            ("p:not(:has(~ .mark))", "c d"),
            ("p:has(~ .mark b)", "a"),
            ("p:has(~ .mark + .mark)", "a"),
            ("p:has(~ .none)", ""),
        ] {
            for filler in [0, 40] {
                let rest = "<hr>".repeat(filler);
                let markup = format!(
                    "<style>{selector} {{ display: none }}</style>{rest}<p id=a>a</p><p id=b class=mark><b>b</b></p><p id=c class=mark>c</p>{rest}<p id=d>d</p>"
                );
                let found = with_page(&markup, |page| ids_where(page, |id| !page.is_visible(id)));
                assert_eq!(found, hidden, "{selector} among {filler}");
            }
        }
    }
}
