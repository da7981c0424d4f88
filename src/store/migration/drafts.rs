//! The versions of what `plan --drafts` remembers.

use std::borrow::Cow;

use anyhow::Result;
use serde_json::Value;

use super::{edited, objects_in};

/// The first release listed, under `drafts`, the files that it had not yet seen to pass.
/// Its `probes` are not read, so their gaps get new ones.
pub fn migrate(json: &str) -> Result<Cow<'_, str>> {
    if !json.contains(r#""drafts":"#) {
        return Ok(Cow::Borrowed(json));
    }
    Ok(edited(json, |state| {
        let files = objects_in(state, "drafts").filter_map(|draft| draft.remove("file"));
        let files = Value::from_iter(files);
        state.insert("unconfirmed_files".into(), files);
    }))
}
