//! Brings what earlier releases stored into today's shape, as it is read. No other code compares versions.
//!
//! Each migration takes a file's JSON and returns it as it would be written today. Today's files pass through
//! unparsed, and so does a damaged one, for which the reader then gives the error. The files themselves never change.

pub mod analysis;
pub mod drafts;
pub mod recording;

use std::borrow::Cow;

use serde_json::{Map, Value};

/// The JSON with its top-level fields changed.
fn edited(json: &str, edit: impl FnOnce(&mut Map<String, Value>)) -> Cow<'_, str> {
    let Ok(mut fields) = serde_json::from_str(json) else {
        return Cow::Borrowed(json);
    };
    edit(&mut fields);
    Cow::Owned(Value::Object(fields).to_string())
}

/// The objects in the list that a field holds. There are none if the field is absent.
fn objects_in<'f>(
    fields: &'f mut Map<String, Value>,
    name: &str,
) -> impl Iterator<Item = &'f mut Map<String, Value>> + use<'f> {
    let list = fields.get_mut(name).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_object_mut)
}
