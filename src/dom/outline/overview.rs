//! What a page or a dialog says outside its tables and lists: its headings, its numbers, and where its links lead.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Outliner;
use crate::dom::tree::{NodeId, NodeKind};
use crate::dom::{Locator, Part};
use crate::text::pattern;

const MOST_OF_A_KIND: usize = 30;
/// A longer text is prose, and its numbers are no data.
const MAX_TEXT_LENGTH: usize = 80;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overview {
    /// Finds the open dialog, or else the page's main part.
    pub scope: Locator,
    pub headings: Vec<String>,
    /// Each number with the words beside it, such as `4 speakers`.
    pub facts: Vec<String>,
    /// Each with its `href`.
    pub links: Vec<(Locator, String)>,
}

impl Outliner<'_> {
    pub fn overview(&self) -> Option<Overview> {
        let (page, doc) = (self.page, self.page.doc);
        let (root, scope) = self.scope()?;
        let lists = self.readouts().into_iter();
        let lists = lists.filter(|shown| !shown.readout.is_a_figure());
        let lists = lists.map(|shown| shown.node).collect_vec();
        let is_outside = |id: NodeId| {
            let is_the_frame = matches!(page.role(id), Some("banner" | "contentinfo"))
                || page.role(id) == Some("navigation") && doc.tag(root) == "body";
            is_the_frame || lists.contains(&id)
        };
        let own = doc.descendants(root).filter(|&id| {
            let mut outer = doc.ancestors(id).take_while(|&up| up != root);
            !outer.any(is_outside)
        });
        let own = own.collect_vec();
        let with_role = |role| {
            let all = own.iter().copied();
            all.filter(move |&id| page.role(id) == Some(role) && page.is_exposed(id))
        };
        let headings = with_role("heading").map(|id| page.source_text(id));
        let link = |id| Some((page.locator(id), doc.attr(id, "href")?.to_owned()));
        let links = with_role("link").take(MOST_OF_A_KIND).filter_map(link);
        let facts = own.iter().filter_map(|&id| self.fact(id)).unique();
        Some(Overview {
            scope,
            headings: headings
                .filter(|own| is_short(own))
                .take(MOST_OF_A_KIND)
                .collect(),
            facts: facts.take(MOST_OF_A_KIND).collect(),
            links: links.collect(),
        })
    }

    fn scope(&self) -> Option<(NodeId, Locator)> {
        let (page, doc) = (self.page, self.page.doc);
        let shown = || doc.element_ids().filter(|&id| page.is_visible(id));
        if let Some(dialog) = shown().filter(|&id| page.is_dialog(id)).last() {
            return Some((dialog, page.locator(dialog)));
        }
        let mains = shown().filter(|&id| page.role(id) == Some("main"));
        match mains.exactly_one() {
            Ok(main) => Some((main, Part::Role("main".into()).into())),
            Err(_) => {
                let body = doc.element_ids().find(|&id| doc.tag(id) == "body")?;
                Some((body, Part::Css("body".into()).into()))
            }
        }
    }

    /// For a text node with a number, the text of the smallest element around it that has words too.
    fn fact(&self, id: NodeId) -> Option<String> {
        let (page, doc) = (self.page, self.page.doc);
        pattern!(NUMBER, r"(^|[^\p{Latin}\d])\d");
        let NodeKind::Text(text) = doc.kind(id) else {
            return None;
        };
        let parent = doc.parent(id).filter(|_| NUMBER.is_match(text))?;
        // The numbers of a form are its hints, but its options may count records.
        let is_data = match doc.enclosing(parent, "form") {
            _ if doc.tag(parent) == "option" => text.contains('('),
            Some(_) => false,
            None => {
                page.is_visible(parent) && !matches!(doc.tag(parent), "textarea" | "code" | "pre")
            }
        };
        let around = doc.ancestors(id).take(if is_data { 4 } else { 0 });
        let whole = around.filter(|&up| !self.cuts_a_word(up));
        let mut texts = whole.map(|up| page.source_text(up));
        let has_words =
            |own: &String| own.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
        texts.find(has_words).filter(|own| is_short(own))
    }

    /// A secret is masked only as a whole, so no fact may begin or end within a word.
    fn cuts_a_word(&self, id: NodeId) -> bool {
        if self.page.doc.tag(id) == "option" {
            return false;
        }
        let padded = |node| format!(" {} ", self.page.text(node));
        let own = padded(id);
        let mut outer = self.page.doc.ancestors(id).take(3);
        outer.any(|up| self.page.doc.element(up).is_some() && !padded(up).contains(&own))
    }
}

fn is_short(text: &str) -> bool {
    (1..=MAX_TEXT_LENGTH).contains(&text.chars().count())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::testing::with_page;

    fn overview(markup: &str) -> Overview {
        with_page(markup, |page| {
            Outliner::with(page, &[], |own| own.overview().unwrap())
        })
    }

    #[test]
    fn it_has_the_numbers_and_links_of_the_main_part_and_not_those_of_a_table_or_a_hint() {
        let found = overview(
            "<nav><a href=/inbox>Inbox (3)</a></nav><main><h1>Talks</h1>
            <div><b>4</b> <span>confirmed</span></div><p hidden>9 drafts</p><p>Code F8VVL</p><a href='new'>Add a talk</a>
            <table><tr><th>Title</th><th>Seats</th></tr><tr><td><a href=/talks/1>Tea</a></td><td>40 seats</td></tr></table>
            <form><p>At most 20 letters</p><select><option>Web (2)</option><option>Room 1</option></select></form></main>",
        );
        assert_eq!(found.scope.to_string(), "getByRole('main')");
        assert_eq!(found.headings, ["Talks"]);
        assert_eq!(found.facts, ["4 confirmed", "Web (2)"]);
        let hrefs = found.links.iter().map(|(_, href)| href).collect_vec();
        assert_eq!(hrefs, ["new"]);
    }

    #[test]
    fn a_fact_has_whole_words() {
        let found = overview("<main><p>Key <b>fern-</b><i>96-moss</i></p><p>4 talks</p></main>");
        assert_eq!(found.facts, ["Key fern-96-moss", "4 talks"]);
    }

    #[test]
    fn an_open_dialog_takes_the_place_of_its_page() {
        let found = overview(
            "<main><p>4 talks</p></main><dialog open aria-label=Health><p>Debt: 30%</p></dialog>",
        );
        assert_eq!(found.facts, ["Debt: 30%"]);
    }
}
