//! Where a page shows again what was entered.

use super::change::{Aspect, Change};
use crate::dom::Page;
use crate::dom::locator::parts::{Locator, Part, Source, Wording};
use crate::dom::tree::{NodeId, NodeKind};

/// A shorter value is found by chance.
const MIN_LENGTH: usize = 3;

/// The elements with the value in a text of their own, as `getByText` finds them.
pub(super) fn holders<'p>(page: &'p Page, value: &str) -> impl Iterator<Item = NodeId> + use<'p> {
    let (doc, value) = (page.doc, value.to_lowercase());
    doc.element_ids().filter(move |&id| {
        let has_it = |child| matches!(doc.kind(child), NodeKind::Text(text) if text.to_lowercase().contains(&value));
        doc.children(id).any(has_it) && !matches!(doc.tag(id), "title" | "style" | "script" | "noscript")
    })
}

/// "Your account is deleted" does not show a "DELETE" that was entered.
fn has_as_words(text: &str, value: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric();
    let mut places = text.match_indices(value);
    places.any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + value.len()..].starts_with(is_letter)
    })
}

fn shown(page: &Page, value: &str) -> Vec<NodeId> {
    let is_output = |&id: &NodeId| {
        let is_input = |up| page.takes_a_value(up) || page.doc.tag(up) == "label";
        page.is_visible(id)
            && !page.lineage(id).take(4).any(is_input)
            && has_as_words(&page.text(id), value)
    };
    holders(page, value).filter(is_output).collect()
}

/// `before` is the same page before anything was entered, if the action stayed on it.
pub fn find(value: &str, before: Option<&Page>, after: &Page) -> Option<Change> {
    let places = Some(value)
        .filter(|value| value.chars().count() >= MIN_LENGTH)
        .map(|value| shown(after, value))?;
    if places.len() <= before.map_or(0, |before| shown(before, value).len()) {
        return None;
    }
    let wording = || Wording {
        text: value.to_owned(),
        exact: false,
    };
    let by_role = |role: &str| {
        let owner = |&id: &NodeId| {
            after
                .lineage(id)
                .take(6)
                .find(|&up| after.role(up) == Some(role))
        };
        let mut owners: Vec<_> = places.iter().filter_map(owner).collect();
        owners.dedup();
        let locator = match role {
            "heading" | "link" if after.name(*owners.first()?).contains(value) => {
                Part::Named(role.into(), wording()).into()
            }
            "row" | "listitem" => {
                Locator::from(Part::Role(role.into())).then(Part::HasText(value.to_owned()))
            }
            _ => return None,
        };
        // A list or a table may lie inside another.
        let is_alone = owners.len() == 1
            && after
                .doc
                .ancestors(*owners.first()?)
                .all(|up| after.role(up) != Some(role));
        (!owners.is_empty()).then_some((locator, is_alone))
    };
    let by_text = || {
        let all: Vec<_> = holders(after, value).collect();
        let locator = Part::By(Source::Text, wording()).into();
        (all.first() == places.first()).then_some((locator, all.len() == 1))
    };
    let roles = ["heading", "row", "link", "listitem"];
    let (locator, is_alone) = roles.into_iter().find_map(by_role).or_else(by_text)?;
    let locator = if is_alone { locator } else { locator.nth(0) };
    let is_listed = |&id: &NodeId| {
        after
            .lineage(id)
            .any(|up| matches!(after.role(up), Some("row" | "listitem")))
    };
    Some(Change {
        in_record: places.iter().any(is_listed),
        ..Change::new(Aspect::Echo, locator, value)
    })
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::with_page;

    #[test]
    fn a_value_is_found_in_its_new_row_and_not_in_its_field() {
        let echo = |markup| {
            with_page(markup, |page| {
                super::find("Sencha", None, page).map(|echo| echo.locator.to_string())
            })
        };
        assert_eq!(
            echo("<textarea>Sencha</textarea><select><option>Sencha</select>"),
            None
        );
        assert_eq!(
            echo("<table><tr><td>Matcha</td></tr><tr><td>Sencha</td></tr></table>").unwrap(),
            "getByRole('row').filter({ hasText: 'Sencha' })"
        );
        assert_eq!(
            echo("<p>Sencha is added</p><p>Sencha</p>").unwrap(),
            "getByText('Sencha').first()"
        );
    }
}
