//! The parts of a page that give a secret away, although no text of theirs spells one.

use rustc_hash::FxHashSet;

use crate::dom::Page;
use crate::dom::tree::{Document, NodeId, NodeKind};
use crate::evidence::mask::Masker;
use crate::ingest::trace::screenshots::{ScreenText, is_a_qr_code};

/// An icon has fewer elements, and shorter paths, than the smallest QR code.
const MAX_ICON_ELEMENTS: usize = 40;
const MAX_ICON_PATH_BYTES: usize = 1500;

/// The texts that hold a piece of a secret, and the images that may encode one.
pub fn telling_nodes(page: &Page, masker: &Masker) -> FxHashSet<NodeId> {
    let doc = page.doc;
    let mut telling = pieces_of_secrets(doc, masker);
    let mut text = ScreenText::default();
    text.add(page);
    // A page that shows a key often shows it as a QR code too.
    let has_a_secret = text.has_a_secret_text(masker);
    for (id, element) in doc.elements() {
        let is_telling = match &*element.tag {
            "img" => {
                let source = element.attr("src").unwrap_or_default();
                has_a_secret || !masker.find_known(source).is_empty()
            }
            "svg" => has_a_secret && !is_an_icon(doc, id),
            _ => false,
        };
        if is_telling || is_a_qr_code(doc, id) {
            telling.insert(id);
        }
    }
    telling
}

fn is_an_icon(doc: &Document, svg: NodeId) -> bool {
    let paths = doc.descendants(svg).filter_map(|id| doc.attr(id, "d"));
    doc.descendants(svg).count() <= MAX_ICON_ELEMENTS
        && paths.map(str::len).sum::<usize>() <= MAX_ICON_PATH_BYTES
}

/// The texts that are a short secret, or across which markup has spread a secret.
fn pieces_of_secrets(doc: &Document, masker: &Masker) -> FxHashSet<NodeId> {
    let (mut whole, mut starts, mut pieces) = (String::new(), Vec::new(), FxHashSet::default());
    for id in doc.descendants(Document::ROOT) {
        if let NodeKind::Text(text) = doc.kind(id) {
            starts.push((whole.len(), id));
            whole += text.trim();
            if masker.is_short_secret(text.trim()) {
                pieces.insert(id);
            }
        }
    }
    for secret in masker.find_known(&whole) {
        let first = starts.partition_point(|(start, _)| *start <= secret.start) - 1;
        let end = starts.partition_point(|(start, _)| *start < secret.end);
        if end - first > 1 {
            pieces.extend(starts[first..end].iter().map(|(_, id)| id));
        }
    }
    pieces
}
