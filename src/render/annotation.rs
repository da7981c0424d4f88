//! Annotations, as the commands that GitHub's runner reads.

use crate::text::ci_log::defuse;
use crate::text::{excerpt, shorten};

#[derive(Clone, Copy)]
pub enum Severity {
    Error,
    Warning,
}

/// A note that GitHub shows on the run, and beside the file if it has one.
pub struct Annotation {
    pub severity: Severity,
    pub title: String,
    pub message: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Annotation {
    pub fn new(severity: Severity, title: &str, message: String) -> Self {
        Self {
            severity,
            title: title.to_owned(),
            message,
            file: None,
            line: None,
        }
    }

    pub fn command(&self) -> String {
        let property = |name: &str, value: &str| {
            let value = defuse(value).replace('%', "%25");
            format!("{name}={}", value.replace(':', "%3A").replace(',', "%2C"))
        };
        let mut properties = vec![property("title", &excerpt(&self.title, 200))];
        if let Some(file) = &self.file {
            properties.push(property("file", file));
            properties.extend(self.line.map(|line| format!("line={line}")));
        }
        let lines: Vec<_> = self.message.trim().lines().map(defuse).collect();
        // GitHub keeps 4,096 characters.
        let message = shorten(&lines.join("\n"), 4000);
        let message = message.replace('%', "%25").replace('\n', "%0A");
        let level = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        format!("::{level} {}::{message}", properties.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::{Annotation, Severity, defuse};

    #[test]
    fn quoted_text_cannot_become_a_workflow_command() {
        assert_eq!(defuse("  ::error::a"), "  : :error::a");
        assert_eq!(
            defuse("a\r\n::error::b ###[group] ##vso[task] #\u{0}#[x]"),
            "a ::error::b ### [group] ## vso[task] ## [x]"
        );
    }

    #[test]
    fn an_annotation_is_one_command_whatever_it_quotes() {
        let annotation = Annotation {
            file: Some("a,b.ts".into()),
            line: Some(7),
            ..Annotation::new(Severity::Error, "x::y,line=1\n%0A", "5%\r\n::b::".into())
        };
        assert_eq!(
            annotation.command(),
            "::error title=x%3A%3Ay%2Cline=1 %250A,file=a%2Cb.ts,line=7::5%25%0A: :b::"
        );
    }
}
