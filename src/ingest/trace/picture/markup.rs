//! Writes a page as HTML that can only be looked at.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::css::{Source, stand_alone};
use super::parts::{Part, SheetParts};
use super::resources::Resources;
use super::secrets::telling_nodes;
use crate::cache::memoized;
use crate::dom::Page;
use crate::dom::tree::{CssText, Document, Element, NodeId, NodeKind};
use crate::evidence::mask::{MASK, is_secret_name};
use crate::text::pattern;

pattern!(NAME, r"^[A-Za-z][\w:.-]*$");
// What runs, loads or navigates, and what the parser reads as raw text.
pattern!(
    DROPPED_TAG,
    r"^(script|noscript|template|meta|base|title|source|track|param|embed|applet|portal|fencedframe|xmp|noembed|noframes|plaintext|datalist|set|animate.*|feimage)$"
);
pattern!(
    VOID_TAG,
    r"^(area|br|col|hr|img|input|wbr|frame|keygen|basefont|bgsound)$"
);
pattern!(
    DROPPED_ATTRIBUTE,
    r"(?i)^(on.*|data-othello.*|src.*|.*srcset|.*href|(form)?action|poster|background|data|code(base)?|ping|manifest|cite|longdesc|attributionsrc|target|is|nonce|autofocus|autoplay|pattern|allow.*|sandbox|csp|xml.*|(data-|aria-|default|model-?|ng-reflect-)?(value|valuetext|model)|checked|selected)$"
);
pattern!(
    DRAWING_ATTRIBUTE,
    r"^(class|d|points|transform|placeholder|alt)$"
);
pattern!(
    CSS_ATTRIBUTE,
    r"(?i)^(style|fill|stroke|filter|mask|clip-path|cursor|marker.*)$"
);

/// A longer attribute is the app's data, which no selector asks for.
const MAX_ATTRIBUTE_LENGTH: usize = 100;
const MAX_IMAGE_BYTES_PER_PAGE: usize = 300_000;
const BLANK_IMAGE: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='48' height='48'%3E%3Crect width='100%25' height='100%25' fill='%238884'/%3E%3C/svg%3E";

/// The markup, and the stylesheets and images that it refers to by number.
pub fn write(
    page: &Page,
    marks: &FxHashMap<NodeId, usize>,
    resources: &Resources,
    sheets: &SheetParts,
) -> (String, Vec<Part>) {
    let mut writer = Writer {
        page,
        marks,
        resources,
        sheets,
        telling: telling_nodes(page, resources.masker),
        html: String::new(),
        parts: Vec::new(),
        numbers: FxHashMap::default(),
        image_bytes: 0,
    };
    writer.children(Document::ROOT, false);
    (writer.html, writer.parts)
}

struct Writer<'a, 'v> {
    page: &'a Page<'a>,
    marks: &'a FxHashMap<NodeId, usize>,
    resources: &'a Resources<'a, 'v>,
    sheets: &'a SheetParts,
    /// What must be left blank, since it would give a secret away.
    telling: FxHashSet<NodeId>,
    html: String,
    parts: Vec<Part>,
    /// The place of each among the parts, by its hash.
    numbers: FxHashMap<String, usize>,
    image_bytes: usize,
}

impl Writer<'_, '_> {
    /// `is_input` is true where the text is what a user typed.
    fn children(&mut self, parent: NodeId, is_input: bool) {
        let doc = self.page.doc;
        for id in doc.children(parent) {
            match doc.kind(id) {
                NodeKind::Text(text) if !is_input && self.can_be_seen(id, text) => {
                    self.text(if self.telling.contains(&id) {
                        MASK
                    } else {
                        text
                    });
                }
                NodeKind::Element(element) if element.is("style") || element.is("link") => {
                    self.sheet_owner(id, element);
                }
                NodeKind::Element(element) => self.element(id, element, is_input),
                NodeKind::Sheet(sheet) => self.sheet(sheet, "", None),
                NodeKind::ShadowRoot => {
                    self.html.push_str("<template shadowrootmode=\"open\">");
                    self.children(id, is_input);
                    self.html.push_str("</template>");
                }
                NodeKind::Text(_) | NodeKind::Document => {}
            }
        }
    }

    /// Whoever shares a report has checked only what it shows, so hidden text stays out. Spaces stay, for the layout.
    fn can_be_seen(&self, id: NodeId, text: &str) -> bool {
        let option = self.page.doc.enclosing(id, "option");
        text.trim_ascii().is_empty() || self.page.is_rendered(option.unwrap_or(id))
    }

    /// Masked before it is escaped, since escaping respells a secret.
    fn text(&mut self, text: &str) {
        if text.trim_ascii().is_empty() {
            return self.html.push_str(text);
        }
        self.escaped(&self.resources.masker.mask(text));
    }

    fn escaped(&mut self, text: &str) {
        for letter in text.chars() {
            match letter {
                '&' => self.html.push_str("&amp;"),
                '<' => self.html.push_str("&lt;"),
                '"' => self.html.push_str("&quot;"),
                _ => self.html.push(letter),
            }
        }
    }

    fn attribute(&mut self, name: &str, value: &str) {
        let _ = write!(self.html, " {name}=\"");
        // These have random strings and encoded images in them, on which the page's look depends.
        if matches!(name, "class" | "id" | "d" | "points") || CSS_ATTRIBUTE.is_match(name) {
            self.escaped(&self.resources.masker.mask_known(value));
        } else {
            self.text(value);
        }
        self.html.push('"');
    }

    fn part(&mut self, part: Part) {
        let number = *self.numbers.entry(part.hash.clone()).or_insert_with(|| {
            self.parts.push(part);
            self.parts.len() - 1
        });
        let _ = write!(self.html, " data-othello-part=\"{number}\"");
    }

    fn sheet_owner(&mut self, id: NodeId, element: &Element) {
        let (page, media) = (self.page, element.attr("media"));
        let has_rel = |wanted| {
            element
                .words("rel")
                .any(|rel| rel.eq_ignore_ascii_case(wanted))
        };
        if let Some(NodeKind::Sheet(sheet)) =
            page.doc.children(id).next().map(|id| page.doc.kind(id))
        {
            self.sheet(sheet, "", media);
        } else if has_rel("stylesheet")
            && !has_rel("alternate")
            && !element.has_attr("disabled")
            && let Some(href) = element.attr("href")
            && let Some(css) = page
                .resolve_url(href)
                .and_then(|url| self.resources.sheet(&url))
        {
            self.sheet(&css, href, media);
        }
    }

    fn sheet(&mut self, css: &CssText, href: &str, media: Option<&str>) {
        let base = self.page.resolve_url(href);
        self.html.push_str("<style");
        self.part(self.sheets.part_for(css, base.as_ref(), self.resources));
        if let Some(media) = media {
            self.attribute("media", media);
        }
        self.html.push_str("></style>");
    }

    fn element(&mut self, id: NodeId, element: &Element, is_input: bool) {
        let tag = match &*element.tag {
            tag if DROPPED_TAG.is_match(tag) || !NAME.is_match(tag) => return,
            "object" => "span",
            tag => tag,
        };
        let _ = write!(self.html, "<{tag}");
        self.own_attributes(element);
        self.state(element);
        if let Some(mark) = self.marks.get(&id) {
            let _ = write!(self.html, " data-othello-mark=\"{mark}\"");
        }
        if tag == "img" {
            self.image(id, element);
        }
        self.html.push('>');
        if VOID_TAG.is_match(tag) {
            return;
        }
        if !matches!(tag, "textarea" | "iframe") && !self.telling.contains(&id) {
            let is_editable =
                element.has_attr("contenteditable") && !element.attr_is("contenteditable", "false");
            self.children(id, is_input || is_editable);
        }
        let _ = write!(self.html, "</{tag}>");
    }

    fn own_attributes(&mut self, element: &Element) {
        let shows_its_value = matches!(&*element.tag, "progress" | "meter" | "li")
            || element.is("input") && matches!(element.input_type(), "button" | "submit" | "reset");
        for (name, value) in &element.attributes {
            let is_link = matches!(&**name, "href" | "xlink:href");
            if is_link && element.is("a") {
                // It keeps the look of a link, and leads nowhere.
                self.attribute("href", "about:srcdoc#-");
            } else if (is_link && value.starts_with('#') && !element.is("image"))
                || (&**name == "value" && shows_its_value)
            {
                self.attribute(name, value);
            } else if memoized!(bool, name, || !NAME.is_match(name.trim_start_matches('_'))
                || DROPPED_ATTRIBUTE.is_match(name))
            {
                continue;
            } else if CSS_ATTRIBUTE.is_match(name) {
                let base = self.page.resolve_url("");
                self.attribute(name, &stand_alone(value, base.as_ref(), self.resources));
            } else if DRAWING_ATTRIBUTE.is_match(name)
                || (value.len() <= MAX_ATTRIBUTE_LENGTH
                    && !value.contains("//")
                    && !is_secret_name(name))
            {
                self.attribute(name, value);
            }
        }
    }

    /// What the report restores, and what selectors ask about.
    fn state(&mut self, element: &Element) {
        let live = &element.live;
        let anchor = self.resources.snapshot.url.split_once('#');
        let flags = [
            (
                "checked",
                live.checked.unwrap_or(element.has_attr("checked")),
            ),
            ("data-othello-modal", live.modal),
            ("data-othello-popover", live.popover_open),
            (
                "data-othello-undefined",
                element.tag.contains('-') && !live.defined,
            ),
            (
                "data-othello-target",
                anchor.is_some_and(|(_, id)| element.attr("id") == Some(id)),
            ),
        ];
        for (name, _) in flags.iter().filter(|(_, is_set)| *is_set) {
            let _ = write!(self.html, " {name}");
        }
    }

    fn image(&mut self, id: NodeId, element: &Element) {
        let source = element
            .attr("src")
            .and_then(|src| self.page.resolve_url(src));
        let part = source
            .filter(|_| !self.telling.contains(&id))
            .and_then(|url| self.resources.inline(&url))
            .map(|data| Part::new(&data))
            .filter(|part| {
                self.numbers.contains_key(&part.hash)
                    || self.image_bytes + part.text.len() <= MAX_IMAGE_BYTES_PER_PAGE
            })
            .unwrap_or_else(|| Part::new(BLANK_IMAGE));
        if !self.numbers.contains_key(&part.hash) {
            self.image_bytes += part.text.len();
        }
        self.part(part);
    }
}
