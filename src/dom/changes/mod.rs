//! What a person would see to be different between two snapshots of a tab.

mod change;
pub mod echoes;
mod facts;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::change::{Aspect, Change};
use self::facts::{Fact, facts, is_header, row_role, rows_of};
use crate::dom::locator::parts::{Locator, Wording};
use crate::dom::tree::NodeId;
use crate::dom::{Page, Part, Source};
use crate::text::fold_space;

const MAX_OF_A_KIND: usize = 12;

/// `before` is `None` for a tab that has just opened. On another page, nothing is said to be gone.
pub fn between(before: Option<&Page>, after: &Page, is_same_page: bool) -> Vec<Change> {
    let (old, new) = (before.map(facts).unwrap_or_default(), facts(after));
    let identity = |fact: &Fact| {
        // A page's title is one heading among others while a drawer brings a second.
        let aspect = match fact.aspect {
            Aspect::Title if is_same_page => Aspect::Heading,
            aspect => aspect,
        };
        (aspect, fact.subject.clone(), fact.value.clone())
    };
    let known: FxHashSet<_> = old.iter().map(identity).collect();
    let had: FxHashSet<_> = old
        .iter()
        .map(|fact| (fact.aspect, &fact.subject))
        .collect();

    let mut counts: FxHashMap<Aspect, usize> = FxHashMap::default();
    let mut changes = Vec::new();
    let is_new = |fact: &Fact| !known.contains(&identity(fact));
    // The order of a list that has changed is news, even if the same row leads it.
    let leads_a_new_list = |fact: &Fact| {
        fact.aspect == Aspect::FirstRow
            && new
                .iter()
                .any(|rows| rows.node == fact.node && is_new(rows))
    };
    for fact in new
        .iter()
        .filter(|fact| is_new(fact) || leads_a_new_list(fact))
    {
        // A state counts only where it changed, not on a control that has just appeared.
        let is_state = matches!(
            fact.aspect,
            Aspect::Pressed
                | Aspect::Expanded
                | Aspect::Selected
                | Aspect::Enabled
                | Aspect::Checked
                | Aspect::Value
        );
        let count = counts.entry(fact.aspect).or_default();
        if *count == MAX_OF_A_KIND
            || (is_state && !(is_same_page && had.contains(&(fact.aspect, &fact.subject))))
        {
            continue;
        }
        if let Some(locator) = locate(after, fact) {
            *count += 1;
            changes.push(Change {
                earlier: earlier_value(fact, &old, is_same_page),
                ..describe(after, fact, locator)
            });
        }
    }
    if let Some(before) = before.filter(|_| is_same_page) {
        let names: Vec<_> = new
            .iter()
            .filter(|fact| matches!(fact.aspect, Aspect::Dialog | Aspect::Control))
            .map(|fact| fact.value.to_lowercase())
            .collect();
        // A locator that takes part of a name would find any element whose name holds it.
        let is_gone = |fact: &&Fact| {
            matches!(fact.aspect, Aspect::Dialog | Aspect::Control)
                && !fact.value.is_empty()
                && !names
                    .iter()
                    .any(|name| name.contains(&fact.value.to_lowercase()))
                && !has_only_lost_its_title(before, after, fact)
        };
        let gone = old.iter().filter(is_gone).take(MAX_OF_A_KIND);
        changes.extend(gone.filter_map(|fact| {
            let change = describe(before, fact, locate(before, fact)?);
            Some(Change {
                kind: Aspect::Gone,
                ..change
            })
        }));
    }
    changes.sort_by_key(|change| change.kind);
    changes
}

/// What a field held, or what a figure said, before it changed.
fn earlier_value(fact: &Fact, old: &[Fact], is_same_page: bool) -> Option<String> {
    let wording = |text: &str| {
        text.replace(
            |letter: char| letter.is_numeric() || ",.-".contains(letter),
            "",
        )
    };
    let is_the_same = |other: &&Fact| match fact.aspect {
        Aspect::Value => other.subject == fact.subject,
        Aspect::Text | Aspect::Message => {
            is_same_page && wording(&other.value) == wording(&fact.value)
        }
        _ => false,
    };
    let mut alike = old.iter().filter(|other| other.aspect == fact.aspect);
    alike.find(is_the_same).map(|other| other.value.clone())
}

/// A tooltip takes over the `title` of the control under the pointer, which stays where it was.
fn has_only_lost_its_title(before: &Page, after: &Page, fact: &Fact) -> bool {
    let title = before.doc.attr(fact.node, "title");
    title.is_some_and(|title| fold_space(title) == fact.value) && {
        let markup = before.markup(fact.node);
        let nameless = |page: &Page| {
            let controls = page.operables().iter();
            let alike = controls.filter(|&&id| page.is_visible(id) && page.markup(id) == markup);
            alike.filter(|&&id| page.name(id).is_empty()).count()
        };
        nameless(after) > nameless(before)
    }
}

fn describe(page: &Page, fact: &Fact, locator: Locator) -> Change {
    let mut change = Change::new(fact.aspect, locator, &fact.value);
    let has = |outer: NodeId, role| {
        page.doc
            .descendants(outer)
            .any(|inner| page.role(inner) == Some(role))
    };
    let is_a_record = |up| match page.role(up) {
        Some("article") => true,
        // A table without column headers only lays out a form.
        Some("table" | "grid") => up != fact.node && has(up, "columnheader"),
        Some("listitem") => has(up, "heading"),
        _ => false,
    };
    change.in_record = page.lineage(fact.node).any(is_a_record);
    change.is_spread = page.doc.text_content(fact.node).trim() != fact.value;
    let mut field = (fact.aspect == Aspect::Invalid).then_some(fact.node);
    if change.is_text() {
        field = page.field_of_message(fact.node);
        change.tone = page.tone_within(fact.node);
        change.place = page.css_path(fact.node);
    }
    change.field = field.map(|field| page.field_handle(field));
    change
}

fn locate(page: &Page, fact: &Fact) -> Option<Locator> {
    let own = || Some(page.locator(fact.node)).filter(|locator| !locator.is_positional());
    // `getByText` finds hidden elements too, and the first of several must be this one.
    let by_text = |may_be_first: bool| {
        let is_alike = |&id: &NodeId| fold_space(&page.doc.text_content(id)) == fact.value;
        let alike: Vec<_> = echoes::holders(page, &fact.value)
            .filter(is_alike)
            .take(2)
            .collect();
        let text = fact.value.clone();
        let all = Locator::from(Part::By(Source::Text, Wording { text, exact: true }));
        match alike[..] {
            [first, _] => (may_be_first && page.is_visible(first)).then(|| all.nth(0)),
            _ => Some(all),
        }
    };
    match fact.aspect {
        Aspect::Title => Some(Part::MainHeading.into()),
        Aspect::TabTitle => Some(Locator::default()),
        Aspect::Message if !matches!(page.role(fact.node), Some("alert" | "status")) => {
            by_text(true).or_else(|| Some(page.locator(fact.node)))
        }
        Aspect::Message => {
            let role = page.role(fact.node)?;
            let alike = page
                .doc
                .elements()
                .filter(|&(id, _)| page.role(id) == Some(role) && page.is_exposed(id));
            match alike.count() {
                1 => Some(Part::Role(role.into()).into()),
                _ => own().or_else(|| {
                    let all = Locator::from(Part::Role(role.into()));
                    Some(all.then(Part::HasText(fact.value.clone())).nth(0))
                }),
            }
        }
        Aspect::Rows | Aspect::FirstRow => {
            let rows = own()?.then(Part::Role(row_role(page.role(fact.node)?)?.into()));
            let all = rows_of(page, fact.node).into_iter();
            let headers = all.take_while(|&row| is_header(page, row)).count();
            Some(match fact.aspect {
                Aspect::Rows => rows,
                _ => rows.nth(headers),
            })
        }
        Aspect::Text
            if page
                .doc
                .attr(fact.node, page.test_id_attribute(fact.node))
                .is_none() =>
        {
            let is_chrome = page
                .lineage(fact.node)
                .any(|up| page.doc.tag(up) == "footer");
            by_text(page.field_of_message(fact.node).is_some()).filter(|_| !is_chrome)
        }
        _ => own(),
    }
}

#[cfg(test)]
mod tests {
    use super::{Aspect, between};
    use crate::dom::testing::with_page;

    fn changes(before: &str, after: &str) -> Vec<(Aspect, String)> {
        let changes = with_page(before, |before| {
            with_page(after, |after| between(Some(before), after, true))
        });
        changes
            .into_iter()
            .map(|change| (change.kind, change.value))
            .collect()
    }

    #[test]
    fn a_title_is_no_news_when_a_second_one_comes_or_goes() {
        let (one, two) = ("<h1>Tea</h1>", "<h1>Tea</h1><aside><h1>Cart</h1></aside>");
        assert_eq!(changes(one, two), [(Aspect::Heading, "Cart".to_owned())]);
        assert_eq!(changes(two, one), []);
    }

    #[test]
    fn a_control_is_not_gone_while_a_tooltip_has_its_title() {
        let bold = "<p><button class='bold' title='Bold'></button></p>";
        assert_eq!(changes(bold, &bold.replace("'Bold'", "''")), []);
        assert_eq!(
            changes(bold, "<p></p>"),
            [(Aspect::Gone, "Bold".to_owned())]
        );
    }

    #[test]
    fn a_word_that_markup_splits_is_told_only_as_a_whole() {
        let whole = (Aspect::Text, "Key plum-42".to_owned());
        assert_eq!(changes("", "<p>Key <b>plum-</b><i>42</i></p>"), [whole]);
        for markup in ["<b>plum-</b><i>42</i>", "<span>plum-</span><span>42</span>"] {
            let whole = (Aspect::Text, "plum-42".to_owned());
            assert_eq!(changes("", &format!("<p>{markup}</p>")), [whole]);
        }
        let in_boxes = "<p style='display: flex'><span>Total</span><span>42</span></p>";
        let apart = changes("", in_boxes);
        assert_eq!(apart.len(), 2);
    }

    #[test]
    fn only_what_differs_is_a_change() {
        let page = |notice: &str, items: &str, pressed: bool| {
            format!(
                "<h1>Tea</h1>{notice}<ul aria-label='Teas'>{items}</ul><button aria-pressed='{pressed}'>Hot</button>"
            )
        };
        let before = page("<button>Undo</button>", "<li>Sencha</li>", false);
        assert_eq!(changes(&before, &before), []);
        assert_eq!(
            changes(
                &before,
                &page(
                    "<p role='status'>Added <b>one</b></p>",
                    "<li>Sencha</li><li>Hojicha</li>",
                    true
                )
            ),
            [
                (Aspect::Message, "Added one"),
                (Aspect::Rows, "2"),
                (Aspect::Pressed, "true"),
                (Aspect::Text, "Hojicha"),
                (Aspect::Gone, "Undo")
            ]
            .map(|(kind, value)| (kind, value.to_owned()))
        );
    }
}
