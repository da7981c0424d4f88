//! Where in the project a step is written.

use crate::board::TestRecording;
use crate::evidence::recording::{Recording, Step};

fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

/// The name of its file and its line, by which the runner knows it.
pub fn place_of(recording: &Recording, step: &Step) -> Option<String> {
    let file = recording.files.get(step.file as usize)?;
    Some(format!(
        "{}:{}",
        file.rsplit(['/', '\\']).next()?,
        step.line?
    ))
}

/// One of a recording's files, from the folder of Playwright's config.
pub fn path_of(recorded: TestRecording, file: u32) -> String {
    let (spec, files) = (recorded.execution.path(), &recorded.recording.files);
    let own = files
        .get(file as usize)
        .map_or_else(|| spec.clone(), |file| with_slashes(file));
    let by_spec = files
        .iter()
        .find_map(|file| with_slashes(file).strip_suffix(&spec).map(str::to_owned));
    let by_config = || {
        let config = with_slashes(&recorded.execution.run?.config);
        Some(format!("{}/", config.rsplit_once('/')?.0))
    };
    let root = by_spec.or_else(by_config).unwrap_or_default();
    let shared = root
        .split('/')
        .zip(own.split('/'))
        .take_while(|(a, b)| a == b)
        .count();
    let up = root.split_terminator('/').skip(shared).map(|_| "..");
    up.chain(own.split('/').skip(shared))
        .collect::<Vec<_>>()
        .join("/")
}
