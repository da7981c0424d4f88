//! Fits suggested statements into a test: at its own line, and with its own variables.

use std::collections::BTreeMap;

use regex::Captures;

use super::source::path_of;
use crate::board::TestRecording;
use crate::board::advice::Suggestion;
use crate::evidence::mask::MASK;
use crate::evidence::recording::{Call, Step};
use crate::text::pattern;

/// The statements before and after the step with this index.
pub struct Statements {
    pub step: usize,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

/// Counts the suggestions for each line, so that no two declare the same variable.
#[derive(Default)]
pub struct Placer(BTreeMap<(String, u32), usize>);

impl Placer {
    /// `None` if the test has no place at which they would hold.
    pub fn place(&mut self, recorded: TestRecording, statements: Statements) -> Option<Suggestion> {
        let Statements {
            step,
            before,
            after,
        } = statements;
        let (step, later) = recorded.recording.steps[step..].split_first()?;
        // A helper may serve other tests, so they go around the statement that calls it, unless it goes on to do more.
        let next = later.iter().find(|next| next.call.is_action());
        if step.caller.is_some() && next.is_some_and(|next| next.caller == step.caller) {
            return None;
        }
        let (file, line) = step.caller.unwrap_or((step.file, step.line?));
        let file = path_of(recorded, file);
        let is_in_the_test = file == recorded.execution.path() && !file.contains(".feature.spec.");
        let has_a_secret = before.iter().chain(&after).any(|code| code.contains(MASK));
        if !is_in_the_test || has_a_secret || is_there_already(&after, later) {
            return None;
        }
        let usual = if step.tab == 0 { "page" } else { "popup" };
        let has_no_source = recorded.recording.code_digest.is_none();
        let page = step
            .page_code
            .as_deref()
            .or(Some(usual).filter(|_| has_no_source))?;
        let earlier = self.0.entry((file.clone(), line)).or_default();
        let suffix = match *earlier {
            0 => line.to_string(),
            number => format!("{line}_{}", number + 1),
        };
        *earlier += usize::from(
            before
                .iter()
                .chain(&after)
                .any(|code| code.starts_with("const ")),
        );
        let renamed = |all: &[String]| all.iter().map(|code| rename(code, page, &suffix)).collect();
        Some(Suggestion {
            before: renamed(&before),
            after: renamed(&after),
            file,
            line,
        })
    }
}

/// Whether the test has that assertion before its next action, and still does not notice.
fn is_there_already(after: &[String], later: &[Step]) -> bool {
    let mut checks = later.iter().take_while(|step| step.call == Call::Assertion);
    let is_it = |check: &Step| {
        let parts = [&check.target, &check.matcher];
        parts
            .iter()
            .all(|part| part.as_ref().is_some_and(|part| after[0].contains(part)))
    };
    after.len() == 1 && checks.any(is_it)
}

fn rename(code: &str, page: &str, suffix: &str) -> String {
    pattern!(
        LITERAL_OR_VARIABLE,
        r"'(?:[^'\\]|\\.)*'|/(?:\[[^\]]*\]|[^/\\]|\\.)+/|\.\w+|\b(?:(page|popup\d*)|(reply|entered|opened|opening|address|download))\b"
    );
    let renamed = LITERAL_OR_VARIABLE.replace_all(code, |found: &Captures| {
        if found.get(1).is_some() {
            page.to_owned()
        } else if found.get(2).is_some() {
            format!("{}{suffix}", &found[0])
        } else {
            found[0].to_owned()
        }
    });
    renamed.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_variables_are_renamed() {
        assert_eq!(
            rename(
                r"const reply = page.getByText('page reply').page().test(/\/page/);",
                "shop.page",
                "7"
            ),
            r"const reply7 = shop.page.getByText('page reply').page().test(/\/page/);"
        );
    }
}
