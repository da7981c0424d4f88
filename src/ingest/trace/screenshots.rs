//! The pictures in a trace: the screenshot of a failure, and the last picture of any test.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::model::Trace;
use super::snapshot_reader::SnapshotReader;
use crate::dom::Page;
use crate::dom::outline::SecretKind;
use crate::dom::tree::{Document, NodeId, NodeKind};
use crate::evidence::mask::Masker;
use crate::text::pattern;
use crate::words::QR_CODE;

/// Each picture is the entry that holds it, with its file ending.
#[derive(Default)]
pub struct Screenshots {
    pub failure: Option<(String, &'static str)>,
    pub last: Option<(String, &'static str)>,
    pub text: ScreenText,
}

/// The text that could be seen on a page.
#[derive(Default, Serialize, Deserialize)]
pub struct ScreenText {
    texts: Vec<String>,
    /// What its fields showed.
    values: Vec<String>,
}

/// There are none if the page showed something secret whatever its text is.
pub fn find(trace: &Trace, reader: &SnapshotReader) -> Screenshots {
    let attached = trace.screenshot.clone().map(|(entry, kind)| {
        let ending = if kind == "image/jpeg" { "jpeg" } else { "png" };
        (entry, ending)
    });
    let frame = trace.last_frame.clone().map(|(_, entry)| (entry, "jpeg"));
    let last = attached.clone().or(frame);
    if last.is_none() {
        return Screenshots::default();
    }
    let mut text = ScreenText::default();
    let last_snapshots = trace
        .snapshots
        .iter()
        .rev()
        .unique_by(|snapshot| &snapshot.frame_id);
    for snapshot in last_snapshots {
        let shows_a_secret = reader.with_page(snapshot, |page| {
            text.add(page);
            let is_secret = |id| {
                shows_a_secret_value(page.doc, id)
                    || is_a_qr_code(page.doc, id) && page.is_rendered(id)
            };
            page.doc.element_ids().any(is_secret)
        });
        if shows_a_secret {
            return Screenshots::default();
        }
    }
    Screenshots {
        failure: attached.filter(|_| !trace.errors.is_empty()),
        last,
        text,
    }
}

/// The value of a field, unless the page hides it.
fn shown_value(document: &Document, id: NodeId) -> Option<&str> {
    let element = document.element(id)?;
    let is_unreadable = element.attr_is("type", "hidden") || element.attr_is("type", "password");
    let value = element.live.value.as_deref();
    value.filter(|value| !value.is_empty() && !is_unreadable)
}

/// Whether a field shows a card number, a code, or a password after "Show password".
fn shows_a_secret_value(document: &Document, id: NodeId) -> bool {
    shown_value(document, id).is_some()
        && document
            .element(id)
            .and_then(SecretKind::in_markup)
            .is_some()
}

/// Whether an image says that it is a QR code. Apps hand out the key for one-time codes in that way.
pub fn is_a_qr_code(document: &Document, id: NodeId) -> bool {
    pattern!(
        NAMES_ONE,
        &format!("(?i)(^|[^a-z]){}([^a-z]|$)", QR_CODE.any())
    );
    if !matches!(document.tag(id), "img" | "svg" | "canvas") {
        return false;
    }
    let elements = [id].into_iter().chain(document.ancestors(id).take(1));
    let mut attributes = elements
        .filter_map(|id| document.element(id))
        .flat_map(|element| &element.attributes);
    attributes.any(|(name, value)| {
        // An icon of a QR code is none, and an encoded image has any letters in it.
        let is_telling = matches!(
            &**name,
            "alt" | "aria-label" | "title" | "id" | "data-testid"
        ) || matches!(&**name, "class" | "src")
            && !value.contains("icon")
            && !value.starts_with("data:");
        is_telling && NAMES_ONE.is_match(value)
    })
}

impl ScreenText {
    pub fn add(&mut self, page: &Page) {
        let document = page.doc;
        // The chosen option shows in a closed list.
        let is_shown = |id| page.is_rendered(document.enclosing(id, "select").unwrap_or(id));
        for id in document.descendants(Document::ROOT) {
            match document.kind(id) {
                NodeKind::Text(text) if !text.trim().is_empty() && is_shown(id) => {
                    self.texts.push(text.trim().to_owned())
                }
                NodeKind::Element(element)
                    if (element.is("input") || element.is("textarea")) && is_shown(id) =>
                {
                    self.values
                        .extend(shown_value(document, id).map(str::to_owned));
                    self.texts
                        .extend(element.attr("placeholder").map(str::to_owned));
                }
                _ => {}
            }
        }
    }

    pub fn all(&self) -> String {
        self.texts.iter().chain(&self.values).join(" ")
    }

    pub fn shows_a_secret(&self, masker: &Masker) -> bool {
        let is_secret = |value: &String| masker.is_secret(value) || masker.mask(value) != *value;
        self.has_a_secret_text(masker) || self.values.iter().any(is_secret)
    }

    /// As [`Self::shows_a_secret`], for a picture in which the fields are empty.
    pub fn has_a_secret_text(&self, masker: &Masker) -> bool {
        let all = self.texts.join(" ");
        masker.mask(&all) != all
            || self.texts.iter().any(|text| masker.is_short_secret(text))
            // Markup may cut a secret into pieces.
            || !masker.find_known(&self.texts.concat()).is_empty()
    }
}
