//! The readouts of a page: its tables, its lists of records and its labelled figures.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::dom::identity::{fold_label, stable_attr};
use crate::dom::locator::parts::Locator;
use crate::dom::tree::{NodeId, NodeKind};
use crate::dom::{Page, Part, Source};
use crate::judge::sameness::on_a_page::frame::frame;
use crate::judge::volatile::{is_an_amount, is_lasting, undated_parts};
use crate::text::{fold_space, hash, is_default, pattern, shorten};

const MAX_READOUTS: usize = 40;
const MAX_LABEL_LENGTH: usize = 80;
/// A longer text is prose, whatever numbers it has.
const MAX_FIGURE_LENGTH: usize = 40;
const MAX_FIGURE_WORDS: usize = 4;
/// Anything larger is a part of the layout, and not one record.
const MAX_RECORD_NODES: usize = 400;
/// A table with so many columns is the same table wherever it stands.
const TELLING_COLUMNS: usize = 3;
const DAYS_OF_A_CALENDAR: usize = 28;

/// A part of a page whose content is the app's data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Readout {
    pub key: String,
    /// Its key says enough to know it on any page.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    /// `table`, `list`, `figure` or `download`.
    pub role: String,
    pub label: String,
    /// The title of the part of the page that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    /// The headers of its columns, or the terms that it defines.
    #[serde(skip_serializing_if = "is_default")]
    pub headers: Vec<String>,
    pub locator: Locator,
    /// A piece of its data that an assertion could expect on another day.
    #[serde(skip_serializing_if = "is_default")]
    pub sample: Option<String>,
    /// Those of the config's selectors that match it or something around it.
    #[serde(skip_serializing_if = "is_default")]
    pub selectors: Vec<String>,
}

impl Readout {
    pub fn is_a_figure(&self) -> bool {
        self.role == "figure"
    }
}

/// A readout in one snapshot.
pub struct ShownReadout {
    pub readout: Readout,
    pub node: NodeId,
    /// The text nodes that hold its data.
    pub data: Vec<NodeId>,
}

/// What makes an element a readout.
struct Shape {
    role: &'static str,
    node: NodeId,
    label: String,
    headers: Vec<String>,
    data: Vec<NodeId>,
}

/// Finds the readouts of one page.
pub(super) struct Finder<'f, 'p> {
    pub page: &'f Page<'p>,
    pub section_of: &'f dyn Fn(NodeId) -> Option<String>,
    pub selectors_around: &'f dyn Fn(NodeId) -> Vec<String>,
}

impl Finder<'_, '_> {
    pub fn readouts(&self) -> Vec<ShownReadout> {
        let (page, doc) = (self.page, self.page.doc);
        let (mut found, mut passed) = (Vec::<ShownReadout>::new(), None);
        for id in doc.element_ids() {
            if passed.is_some_and(|outer| doc.contains(outer, id)) {
                continue;
            }
            if holds_no_data(page, id) {
                passed = Some(id);
                continue;
            }
            let shape = table(page, id)
                .or_else(|| definitions(page, id))
                .or_else(|| list_of_records(page, id))
                .or_else(|| figure(page, id));
            if let Some(shape) = shape.filter(|shape| !shape.data.is_empty()) {
                passed = Some(id);
                if !are_days(page, &shape.data) {
                    found.push(self.describe_readout(shape));
                }
            }
            if found.len() == MAX_READOUTS {
                break;
            }
        }
        found
    }

    fn describe_readout(&self, shape: Shape) -> ShownReadout {
        let (page, node) = (self.page, shape.node);
        let handle = stable_attr(page, node, page.test_id_attribute(node))
            .or_else(|| stable_attr(page, node, "id"))
            .map(fold_label);
        let headers = shape.headers.iter().take(TELLING_COLUMNS + 1);
        let words = headers.chain([&shape.label]).map(|text| fold_label(text));
        // A figure's label tells it from its neighbours. That of a table or a list may name a record.
        let words = match shape.role {
            "figure" => words.collect_vec(),
            _ => words.dropping_back(1).collect(),
        };
        let markup = page.markup(node);
        let is_aside = page.lineage(node).any(|up| page.doc.tag(up) == "aside");
        let section = (self.section_of)(node).unwrap_or_default();
        // The heading above a side bar is that of the whole page.
        let title = if is_aside {
            String::new()
        } else {
            section.clone()
        };
        let label = [
            shape.label,
            shape.headers.iter().take(3).join(", "),
            title,
            handle.clone().unwrap_or_default(),
        ];
        let label = label.into_iter().find(|text| !text.is_empty());
        let readout = Readout {
            key: hash(format!("{} {handle:?} {words:?} {markup}", shape.role)),
            shared: is_aside || shape.headers.len() >= TELLING_COLUMNS || shape.role == "figure",
            role: shape.role.to_owned(),
            label: shorten(&label.unwrap_or_default(), MAX_LABEL_LENGTH),
            section,
            headers: shape.headers,
            locator: locator_without_data(page, node),
            sample: sample(page, &shape.data),
            selectors: (self.selectors_around)(node),
        };
        ShownReadout {
            readout,
            node,
            data: shape.data,
        }
    }
}

/// A locator by text would find a readout only while its data is right.
fn locator_without_data(page: &Page, node: NodeId) -> Locator {
    let locator = page.locator(node);
    if locator
        .0
        .iter()
        .any(|part| matches!(part, Part::By(Source::Text, _)))
    {
        Part::Css(page.css_path(node)).into()
    } else {
        locator
    }
}

/// The frame, messages and widgets have lists and numbers too. So has the page behind a dialog, which is read without it.
fn holds_no_data(page: &Page, id: NodeId) -> bool {
    let is_a_widget = matches!(
        page.role(id),
        Some(
            "menu"
                | "menubar"
                | "tablist"
                | "listbox"
                | "combobox"
                | "toolbar"
                | "button"
                | "textbox"
                | "radiogroup"
                | "tooltip"
        )
    );
    is_a_widget
        || page.is_for_messages(id)
        || matches!(page.doc.tag(id), "head" | "svg" | "label" | "pre" | "code")
        || !page.style(id).laid_out
        || page.doc.attr(id, "aria-hidden") == Some("true")
        || frame(page, id).is_some()
}

/// A calendar is a widget for picking a date.
fn are_days(page: &Page, data: &[NodeId]) -> bool {
    let is_a_day = |&&node: &&NodeId| text_of(page, node).parse().is_ok_and(|day: u8| day <= 31);
    let days = data.iter().filter(is_a_day).count();
    days >= DAYS_OF_A_CALENDAR && days * 5 >= data.len() * 4
}

fn text_of(page: &Page, node: NodeId) -> String {
    match page.doc.kind(node) {
        NodeKind::Text(text) => fold_space(text),
        _ => String::new(),
    }
}

/// The text nodes below an element that a person can read.
fn texts_in<'p>(page: &'p Page, id: NodeId) -> impl Iterator<Item = NodeId> + use<'p> {
    page.doc.descendants(id).filter(|&node| {
        let has_words =
            matches!(page.doc.kind(node), NodeKind::Text(text) if text.contains(char::is_alphanumeric));
        has_words && page.is_rendered(node)
    })
}

/// The same without the captions of buttons and fields. The text of a link is often a record's name.
fn data_in(page: &Page, id: NodeId) -> Vec<NodeId> {
    let is_a_caption = |node: NodeId| {
        let mut around = page.doc.ancestors(node).take_while(|&up| up != id);
        around.any(|up| matches!(page.role(up), Some("button" | "combobox" | "listbox")))
    };
    let texts = texts_in(page, id);
    texts.filter(|&node| !is_a_caption(node)).collect()
}

fn asks_for_input(page: &Page, id: NodeId) -> bool {
    page.doc.descendants(id).any(|inner| {
        let is_a_field = page.role(inner) == Some("textbox") || page.role(inner) == Some("radio");
        is_a_field && page.is_visible(inner)
    })
}

fn table(page: &Page, id: NodeId) -> Option<Shape> {
    let doc = page.doc;
    let is_a_table = |id| matches!(page.role(id), Some("table" | "grid" | "treegrid"));
    if !is_a_table(id) {
        return None;
    }
    let with_role = |outer: NodeId, role: &'static str| {
        let inner = doc.descendants(outer);
        inner.filter(move |&inner| page.role(inner) == Some(role) && page.is_visible(inner))
    };
    let heads = with_role(id, "columnheader").collect_vec();
    // A table without column headers may only lay out a form, or other tables.
    if heads.is_empty() && (asks_for_input(page, id) || doc.descendants(id).any(is_a_table)) {
        return None;
    }
    // A row of one cell says that there are no records.
    let rows = with_role(id, "row").filter(|&row| {
        doc.child_elements(row).count() > 1 && with_role(row, "columnheader").next().is_none()
    });
    let mut data = rows.flat_map(|row| data_in(page, row)).collect_vec();
    let terms = with_role(id, "rowheader").filter(|_| heads.is_empty());
    let heads = heads.iter().copied().chain(terms).collect_vec();
    data.retain(|&node| !heads.iter().any(|&head| doc.contains(head, node)));
    Some(Shape {
        role: "table",
        node: id,
        label: page.name(id).to_string(),
        headers: labels_of(page, heads),
        data,
    })
}

fn labels_of(page: &Page, heads: impl IntoIterator<Item = NodeId>) -> Vec<String> {
    let texts = heads.into_iter().map(|head| page.text(head));
    let texts = texts.filter(|text| text.contains(char::is_alphabetic));
    let short = texts.map(|text| shorten(&text, MAX_LABEL_LENGTH));
    short.unique().take(12).collect()
}

/// A `dl` shows the fields of one record.
fn definitions(page: &Page, id: NodeId) -> Option<Shape> {
    let doc = page.doc;
    if doc.tag(id) != "dl" || asks_for_input(page, id) {
        return None;
    }
    let parts = |tag: &'static str| doc.descendants(id).filter(move |&own| doc.tag(own) == tag);
    Some(Shape {
        role: "list",
        node: id,
        label: page.name(id).to_string(),
        headers: labels_of(page, parts("dt")),
        data: parts("dd").flat_map(|own| data_in(page, own)).collect(),
    })
}

fn list_of_records(page: &Page, id: NodeId) -> Option<Shape> {
    let doc = page.doc;
    let build = |item: NodeId| {
        let class = doc.element(item).and_then(|own| own.words("class").next());
        let first_part = doc.child_elements(item).next().map(|part| doc.tag(part));
        (doc.tag(item), class, first_part)
    };
    let children = doc.child_elements(id).collect_vec();
    let runs = children.chunk_by(|&one, &other| build(one) == build(other));
    let items = runs.max_by_key(|run| run.len())?;
    let is_marked_up = matches!(page.role(items[0]), Some("listitem" | "article"));
    if items.len() < 2 && !is_marked_up || items.len() * 2 <= children.len() {
        return None;
    }
    // A few items tell what all are, however long the list is.
    let first = &items[..items.len().min(3)];
    let is_small = |&item: &NodeId| doc.descendants(item).nth(MAX_RECORD_NODES).is_none();
    if !first.iter().all(is_small) {
        return None;
    }
    let sizes = first.iter().map(|&item| texts_in(page, item).count());
    let (fewest, most) = sizes.minmax().into_option()?;
    let are_alike = fewest > 0 && (is_marked_up || most <= fewest * 2);
    // The two halves of a bar may begin with the same class, such as `flex`.
    let class = |at: usize| doc.attr(items[at], "class");
    let are_halves = !is_marked_up && items.len() == 2 && class(0) != class(1);
    let are_records = || {
        link_to_numbered_records(page, first)
            || !are_halves && first.iter().all(|&item| is_a_record(page, item))
    };
    if !are_alike || !are_records() {
        return None;
    }
    let data = items.iter().flat_map(|&item| data_in(page, item));
    Some(Shape {
        role: "list",
        node: id,
        label: page.name(id).to_string(),
        headers: Vec::new(),
        data: data.collect(),
    })
}

/// Whether the items' first links differ only in a number of their paths, as `/notes/3` and `/notes/8` do.
fn link_to_numbered_records(page: &Page, items: &[NodeId]) -> bool {
    let path = |&item: &NodeId| {
        let mut parts = std::iter::once(item).chain(page.doc.descendants(item));
        let href = parts.find_map(|part| page.doc.attr(part, "href"))?;
        href.split('?').next()
    };
    let Some(paths) = items.iter().map(path).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let mut shapes = paths.iter().map(|path| path.replace(char::is_numeric, ""));
    paths.len() > 1 && paths.iter().all_unique() && shapes.all_equal()
}

/// A record has texts of its own, and a number or a button among them. An item of a menu is all link.
fn is_a_record(page: &Page, item: NodeId) -> bool {
    let doc = page.doc;
    let holds_a_table = doc.descendants(item).any(|own| doc.tag(own) == "table");
    let has_a_label = doc.descendants(item).any(|own| doc.tag(own) == "label");
    let texts = texts_in(page, item).collect_vec();
    let has_a_number = texts.iter().any(|&node| {
        let text = text_of(page, node);
        text.chars().count() <= MAX_FIGURE_LENGTH && text.contains(char::is_numeric)
    });
    let has_a_button = doc
        .descendants(item)
        .any(|own| page.role(own) == Some("button") && page.is_visible(own));
    let has_own_text = texts.iter().any(|&node| !page.is_in_a_control(node));
    let is_a_question = has_a_label && !has_a_button || asks_for_input(page, item);
    // Any two panels have a button each, so a button makes a record only of what is marked up as one.
    let is_an_item = matches!(page.role(item), Some("listitem" | "article"));
    let has_data = texts.len() > 1 && has_a_number || has_a_button && is_an_item;
    has_own_text && has_data && !holds_a_table && !is_a_question
}

/// A number that stands by itself in an element, with a few words in it or beside it.
fn figure(page: &Page, id: NodeId) -> Option<Shape> {
    pattern!(
        COUNTED,
        r"^[-+−]?\d[\d.,]*(\s|%|$|\p{Han})|[:：]\s*[-+−]?\d[\d.,]*\s*\S{0,3}$|[(（]\d+[)）]$"
    );
    let doc = page.doc;
    let has_a_digit =
        |node| matches!(doc.kind(node), NodeKind::Text(text) if text.contains(char::is_numeric));
    if !doc.children(id).any(has_a_digit) || !page.is_visible(id) || page.is_operable(id) {
        return None;
    }
    let text = page.text(id);
    let is_short =
        text.chars().count() <= MAX_FIGURE_LENGTH && text.split(' ').count() <= MAX_FIGURE_WORDS;
    if !is_short || undated_parts(&text).len() > 1 || page.tone(id).is_some() {
        return None;
    }
    // A count in a form is a field's limit, or what is left of it.
    let is_a_count = COUNTED.is_match(&text) && doc.enclosing(id, "form").is_none();
    if !is_an_amount(&text) && !is_a_count && doc.tag(id) != "output" {
        return None;
    }
    let label = words_of(&text)
        .or_else(|| words_of(&page.name(id)))
        .or_else(|| words_beside(page, id))?;
    let is_the_number = |&node: &NodeId| has_a_digit(node);
    Some(Shape {
        role: "figure",
        node: id,
        label,
        headers: Vec::new(),
        data: texts_in(page, id).filter(is_the_number).collect(),
    })
}

/// A text without its numbers, if a word is left.
fn words_of(text: &str) -> Option<String> {
    pattern!(NUMBER, r"[-+−(（]?\p{Sc}?\s?\d[\d.,]*\s?[\p{Sc}%円)）]?");
    let words = fold_space(&NUMBER.replace_all(text, " "));
    let words = words.trim_matches(|letter: char| !letter.is_alphanumeric());
    let is_a_label = words.chars().count() > 1 && words.chars().count() <= MAX_FIGURE_LENGTH;
    is_a_label.then(|| words.to_owned())
}

/// The words that share a small box with a figure: those just before it, or else just after it.
fn words_beside(page: &Page, id: NodeId) -> Option<String> {
    let boxes = page.doc.ancestors(id).take(3);
    let mut small = boxes.take_while(|&up| texts_in(page, up).nth(3).is_none());
    small.find_map(|up| {
        let (before, after): (Vec<_>, Vec<_>) = texts_in(page, up).partition(|&node| node < id);
        let mut nearest = before.into_iter().rev().chain(after);
        nearest.find_map(|node| words_of(&text_of(page, node)))
    })
}

/// A sum of money says most, then another number, and then the first text.
fn sample(page: &Page, data: &[NodeId]) -> Option<String> {
    let texts = data.iter().take(12).map(|&node| text_of(page, node));
    let lasting = texts.filter(|text| text.chars().count() <= MAX_LABEL_LENGTH && is_lasting(text));
    lasting.min_by_key(|text| {
        (
            !is_an_amount(text),
            text.chars().count() < 3,
            !text.contains(char::is_numeric),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::outline::Outliner;
    use crate::dom::testing::with_page;

    /// Each readout as its role, its label and its data.
    fn readouts(markup: &str) -> String {
        with_page(markup, |page| {
            let found = Outliner::with(page, &[], |outliner| outliner.readouts());
            let describe = |shown: &ShownReadout| {
                let mut data = shown.data.iter().map(|&node| text_of(page, node));
                let Readout { role, label, .. } = &shown.readout;
                format!("{role} {label}: {}", data.join("|"))
            };
            found.iter().map(describe).join("; ")
        })
    }

    #[test]
    #[rustfmt::skip]
    fn data_makes_a_readout() {
        for (markup, expected) in [
            ("<table><tr><th>Item</th><th>Price</th></tr><tr><td>Tea</td><td>$4 <button>Drop</button></td></tr></table>", "table Item, Price: Tea|$4"),
            ("<table><tr><th scope=row>Owner</th><td>Ann</td></tr></table>", "table Owner: Ann"),
            ("<dl><dt>Status</dt><dd>Open</dd></dl>", "list Status: Open"),
            ("<h2>Notes</h2><ul><li><a href=/notes/3>Milk</a></li><li><a href=/notes/8>Rice</a></li></ul>", "list Notes: Milk|Rice"),
            ("<ul aria-label=Tasks><li>Call <button>Done</button></li></ul>", "list Tasks: Call"),
            ("<div><div class=card><h3>Tea</h3><p>$4</p></div><div class=card><h3>Jam</h3><p>$6</p></div></div>", "list : Tea|$4|Jam|$6"),
            ("<p>Total: $12.50</p>", "figure Total: Total: $12.50"),
            ("<p><span>合計</span> <b>12,800円</b></p>", "figure 合計: 12,800円"),
            ("<p>3 results</p>", "figure results: 3 results"),
        ] {
            assert_eq!(readouts(markup), expected, "{markup}");
        }
    }

    #[test]
    fn menus_forms_and_prose_are_no_readouts() {
        let days = (1..=28).map(|day| format!("<td>{day}</td>")).join("");
        for markup in [
            "<ul><li><a href=/home>Home</a></li><li><a href=/about>About</a></li></ul>",
            "<ul><li><a href=?page=1>1</a></li><li><a href=?page=2>2</a></li></ul>",
            "<ul><li>Free delivery</li><li>Easy returns</li></ul>",
            "<table><tr><td>Name</td><td><input></td></tr></table>",
            "<table><tr><th>Item</th><th>Price</th></tr><tr><td colspan=2>None yet</td></tr></table>",
            &format!("<table><tr><th>Mo</th><th>Tu</th></tr><tr>{days}</tr></table>"),
            "<footer>Total: $3</footer><p hidden>Total: $3</p>",
            "<h2>Step 2</h2><p>Updated: 3 days ago</p>",
            "<div aria-hidden=true><table><tr><th>Item</th><th>Price</th></tr><tr><td>Tea</td><td>$4</td></tr></table></div>",
            "<form><input><small>20 characters left</small></form>",
            "<div><div class='flex left'><p>Showing entries 1 to 10 of 40</p><p>Rows</p></div><div class='flex right'><p>Page 1 of the 4 pages</p><p>More</p></div></div>",
            "<section aria-live=polite><ol style='position: fixed'><li>Saved <button>Close toast</button></li></ol></section>",
        ] {
            assert_eq!(readouts(markup), "", "{markup}");
        }
    }
}
