//! The pictures in a trace: the screenshot of a failure, and the last picture of any test.

use anyhow::Result;
use itertools::Itertools;

use super::model::Trace;
use crate::dom::outline::SecretKind;
use crate::dom::tree::NodeKind;
use crate::ingest::archive::Archive;

#[derive(Default)]
pub struct Screenshots {
    /// Its file ending and its bytes.
    pub failure: Option<(&'static str, Vec<u8>)>,
    pub last: Option<LastPicture>,
}

pub struct LastPicture {
    pub entry: String,
    pub ending: &'static str,
    /// What the page had written on it.
    pub words: String,
}

fn ending_of(content_type: &str) -> &'static str {
    if content_type == "image/jpeg" {
        "jpeg"
    } else {
        "png"
    }
}

pub fn find(trace: &Trace, archive: &mut Archive) -> Result<Screenshots> {
    let attached = trace
        .screenshot
        .as_ref()
        .map(|(entry, kind)| (entry, ending_of(kind)));
    let mut failure = None;
    if let Some((entry, ending)) = attached.filter(|_| !trace.errors.is_empty()) {
        let signature: &[u8] = if ending == "jpeg" {
            b"\xff\xd8"
        } else {
            b"\x89PNG"
        };
        let bytes = archive
            .read(entry)?
            .filter(|bytes| bytes.starts_with(signature));
        failure = bytes.map(|bytes| (ending, bytes));
    }
    let frame = trace.last_frame.as_ref().map(|(_, entry)| (entry, "jpeg"));
    let last = attached.or(frame).and_then(|(entry, ending)| {
        Some(LastPicture {
            entry: entry.clone(),
            ending,
            words: last_words(trace)?,
        })
    });
    Ok(Screenshots { failure, last })
}

/// The texts and values that each frame last held. `None` if a field showed a card number or a code.
fn last_words(trace: &Trace) -> Option<String> {
    let mut words = String::new();
    for snapshot in trace
        .snapshots
        .iter()
        .rev()
        .unique_by(|snapshot| &snapshot.frame_id)
    {
        let document = snapshot.root.document();
        for (id, element) in document
            .elements()
            .filter(|(_, element)| !element.is("style"))
        {
            let is_unreadable =
                element.attr_is("type", "hidden") || element.attr_is("type", "password");
            let value = element
                .live
                .value
                .as_deref()
                .filter(|value| !value.is_empty() && !is_unreadable);
            if value.is_some() && SecretKind::of(element).is_some() {
                return None;
            }
            let texts = document
                .children(id)
                .filter_map(|child| match document.kind(child) {
                    NodeKind::Text(text) => Some(&**text),
                    _ => None,
                });
            words.extend(texts.chain(value).flat_map(|text| [text.trim(), "\n"]));
        }
    }
    Some(words)
}
