//! The versions of a stored recording.

use std::borrow::Cow;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::edited;
use crate::evidence::recording::{Fact, Recording};
use crate::store::json::{FORMAT_VERSION, read_version};

/// Raise this, and add a step to `upgrade`, when the same trace gives other controls, more facts or other fields.
const READER_VERSION: u32 = 4;

/// A recording as it is stored, with its versions first.
#[derive(Serialize)]
struct StoredRecording<'r> {
    format_version: u32,
    reader: u32,
    #[serde(flatten)]
    recording: &'r Recording,
}

/// Which version of the trace reader made a recording.
#[derive(Deserialize)]
struct ReaderVersion {
    reader: u32,
}

pub fn to_json(recording: &Recording) -> Result<String> {
    Ok(serde_json::to_string(&StoredRecording {
        format_version: FORMAT_VERSION,
        reader: READER_VERSION,
        recording,
    })?)
}

/// The JSON may be a whole recording, or only the fields that stand before its controls.
pub fn migrate(json: &str) -> Result<Cow<'_, str>> {
    // The first reader stored no version.
    let reader = read_version(json, 2).map_or(1, |stated: ReaderVersion| stated.reader);
    if reader >= READER_VERSION {
        return Ok(Cow::Borrowed(json));
    }
    Ok(edited(json, |recording| upgrade(recording, reader)))
}

fn upgrade(recording: &mut Map<String, Value>, reader: u32) {
    let mut lacks = Vec::new();
    if reader < 2 {
        lacks.extend([Fact::Labels, Fact::PageLoads]);
    }
    if reader < 3 {
        lacks.push(Fact::SourceFiles);
    }
    if reader < 4 {
        lacks.push(Fact::StepDetails);
        recording.insert("lacks".into(), json!(lacks));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Recording {
        serde_json::from_str(&migrate(json).unwrap()).unwrap()
    }

    #[test]
    fn a_recording_of_today_is_not_parsed_twice() {
        let json = to_json(&Recording::default()).unwrap();
        assert!(matches!(migrate(&json), Ok(Cow::Borrowed(_))));
    }

    #[test]
    fn an_old_recording_says_what_it_lacks_wherever_it_is_copied() {
        let first = read(r#"{"format_version":1,"rules":"r","name":"cart"}"#);
        assert!(first.lacks.contains(&Fact::PageLoads));
        let third = read(r#"{"format_version":1,"name":"cart","reader":3}"#);
        assert_eq!(third.lacks, [Fact::StepDetails]);
        assert_eq!(read(&to_json(&third).unwrap()).lacks, third.lacks);
    }
}
