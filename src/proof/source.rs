//! Where in the project a step is written.

use itertools::Itertools;

use crate::board::TestRecording;
use crate::evidence::paths::parts_of;
use crate::evidence::recording::{Recording, Step};

/// The name of its file and its line, by which the runner knows it.
pub fn place_of(recording: &Recording, step: &Step) -> Option<String> {
    let file = recording.files.get(step.file as usize)?;
    Some(format!("{}:{}", parts_of(file).last()?, step.line?))
}

/// One of a recording's files, from the folder of Playwright's config.
pub fn path_of(recorded: TestRecording, file: u32) -> String {
    let config = recorded.execution.run.map_or("", |run| &run.config);
    from_config(
        &recorded.recording.files,
        file as usize,
        &recorded.execution.path(),
        config,
    )
}

/// `spec` is the test's own file from that folder, and `config` is on the machine that ran it.
fn from_config(files: &[String], file: usize, spec: &str, config: &str) -> String {
    let own = files.get(file).map_or("", String::as_str);
    // Playwright cuts a path in a stack at its last opening bracket.
    if spec.ends_with(own) {
        return spec.to_owned();
    }
    let (own, spec, config) = (parts_of(own), parts_of(spec), parts_of(config));
    let by_spec = files
        .iter()
        .find_map(|file| parts_of(file).strip_suffix(&spec[..]).map(<[_]>::to_vec));
    let root = by_spec
        .as_deref()
        .or(config.split_last().map(|(_, folder)| folder))
        .unwrap_or_default();
    let shared = root.iter().zip(&own).take_while(|(a, b)| a == b).count();
    root[shared..]
        .iter()
        .map(|_| &"..")
        .chain(&own[shared..])
        .join("/")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_helper_is_named_from_the_folder_of_the_config() {
        for (files, config, expected) in [
            (
                &["/ci/web/pages/cart.ts", "/ci/web/e2e/a (1).ts"][..],
                "",
                "pages/cart.ts",
            ),
            (
                &["/ci/web/pages/cart.ts"],
                "ci/web/playwright.config.ts",
                "pages/cart.ts",
            ),
            (
                &[r"C:\ci\common\cart.ts", r"C:\ci\web\e2e\a (1).ts"],
                "",
                "../common/cart.ts",
            ),
            (&["1).ts"], "", "e2e/a (1).ts"),
        ] {
            let files: Vec<_> = files.iter().map(|&file| file.to_owned()).collect();
            assert_eq!(
                super::from_config(&files, 0, "e2e/a (1).ts", config),
                expected
            );
        }
    }
}
