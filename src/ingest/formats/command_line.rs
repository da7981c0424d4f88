//! Which tests a run chose, according to the command line that Playwright puts in its report from 1.62 on.

use regex::RegexBuilder;

use crate::evidence::run::Selection;
use crate::text::pattern;

/// The arguments of `playwright test`.
pub struct CommandLine<'a>(&'a [String]);

impl<'a> CommandLine<'a> {
    /// `None` if the report has none: Playwright is older, or the run came from its test server or from `merge-reports`.
    pub fn new(argv: &'a [String]) -> Option<Self> {
        let start = argv.iter().position(|argument| argument == "test")?;
        // What follows `--` is for the user's own code.
        let own = argv[start + 1..]
            .split(|argument| argument == "--")
            .next()?;
        Some(Self(own))
    }

    pub fn reruns_failures(&self) -> bool {
        self.0.iter().any(|argument| argument == "--last-failed")
    }

    pub fn names_projects(&self) -> bool {
        let mut arguments = self.0.iter();
        arguments.any(|argument| argument.starts_with("--project"))
    }

    /// `test_folders` are the absolute paths of the projects' `testDir`.
    pub fn selection(&self, test_folders: &[&str]) -> Selection {
        pattern!(FILTER, r"^(-[gG]|--(grep|only-changed|test-list))");
        if self.reruns_failures() {
            return Selection::LastFailed;
        }
        let files = self.file_patterns();
        let takes_every_file = files.is_empty()
            || test_folders
                .iter()
                .all(|folder| files.iter().any(|file| takes_all_of(file, folder)));
        if takes_every_file && !self.0.iter().any(|argument| FILTER.is_match(argument)) {
            Selection::All
        } else {
            Selection::Filtered
        }
    }

    /// The arguments that are neither an option nor its value. An option that is not known here is taken to have a value.
    fn file_patterns(&self) -> Vec<&'a str> {
        pattern!(
            SWITCH,
            r"^(-x|--(headed|quiet|forbid-only|fully-parallel|no-deps|pass-with-no-tests|ignore-snapshots|fail-on-flaky-tests))$"
        );
        let mut files = Vec::new();
        let mut values_to_come = 0;
        for argument in self.0 {
            if argument == "--project" {
                values_to_come = usize::MAX;
            } else if argument.starts_with('-') {
                let has_its_value = argument.contains('=')
                    || !argument.starts_with("--") && argument.len() > "-j".len();
                values_to_come = usize::from(!has_its_value && !SWITCH.is_match(argument));
            } else if values_to_come > 0 {
                values_to_come -= 1;
            } else {
                files.push(argument.as_str());
            }
        }
        files
    }
}

/// Playwright looks for such an argument, as a regular expression, anywhere in the absolute path of each file.
fn takes_all_of(file_pattern: &str, folder: &str) -> bool {
    let pattern = RegexBuilder::new(file_pattern)
        .case_insensitive(true)
        .build();
    pattern.is_ok_and(|pattern| pattern.is_match(&format!("{folder}/")))
}

#[cfg(test)]
mod tests {
    use super::CommandLine;
    use crate::evidence::run::Selection::{All, Filtered, LastFailed};

    #[test]
    fn only_an_argument_that_chooses_tests_makes_a_run_filtered() {
        for (arguments, expected) in [
            ("", All),
            ("--add-reporter dot -u none --shuffle 7 -j2", All),
            ("-c e2e/ --output out/ --config=a.test.ts", All),
            ("--project chromium firefox", All),
            ("e2e/", All),
            ("./e2e", All),
            ("-- cart --grep", All),
            ("cart", Filtered),
            ("e2e/cart/", Filtered),
            ("--headed cart", Filtered),
            ("--workers=1 cart.spec.ts:3", Filtered),
            ("--project=chromium cart", Filtered),
            ("-j2 cart", Filtered),
            ("-g cart", Filtered),
            ("--grep-invert=@slow", Filtered),
            ("--only-changed", Filtered),
            ("--last-failed", LastFailed),
        ] {
            let line = format!("node playwright test {arguments}");
            let argv = Vec::from_iter(line.split_whitespace().map(str::to_owned));
            let selection = CommandLine::new(&argv).unwrap().selection(&["/ci/e2e"]);
            assert_eq!(selection, expected, "{arguments}");
        }
    }
}
