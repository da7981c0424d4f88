//! What GitHub's runner reads: annotations, step outputs, and the text of the pull request comment.

use itertools::Itertools;

use super::annotation::{Annotation, Severity};
use super::{Report, summary};
use crate::analysis::output::TestRecord;
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::text::{hash, shorten};

/// The runner keeps ten of each level in a step. One is left for its own note of the exit code, and one for the comment.
const ANNOTATIONS_PER_LEVEL: usize = 8;
const LISTED: usize = 10;

/// `locate` turns a spec's path into one from the root of the repository.
pub fn annotations(report: &Report, locate: impl Fn(&str) -> Option<String>) -> Vec<Annotation> {
    let Report { coverage, lang, .. } = *report;
    let at_test = |severity, test: &TestRecord, message: String| Annotation {
        file: locate(&test.file),
        line: test.line,
        ..Annotation::new(severity, &test.id, message)
    };
    let with_status = |status| coverage.tests_with(status);
    let last_error = |test: &TestRecord| {
        let messages = test.failures.iter().map(|failure| &failure.message);
        let last = messages.rev().find(|message| !message.is_empty());
        last.cloned().unwrap_or_else(|| tr!(lang, "failed", "失敗"))
    };

    let failed =
        with_status(Status::Failed).map(|test| at_test(Severity::Error, test, last_error(test)));
    let errors = [failed_gates(report), incomplete_evidence(report)]
        .into_iter()
        .flatten()
        .chain(failed);

    let weakenings = coverage.weakenings();
    let weakenings = weakenings.map(|finding| {
        let mut tests = coverage.test_records.iter();
        match tests.find(|test| finding.test.as_ref() == Some(&test.id)) {
            Some(test) => at_test(Severity::Warning, test, finding.message_in(lang).into()),
            None => Annotation::new(Severity::Warning, "Othello", finding.describe(lang)),
        }
    });
    let flaky = with_status(Status::Flaky).map(|test| {
        let error = last_error(test);
        let message = tr!(
            lang,
            "Flaky: it passed only on a retry.\n{error}",
            "不安定: 再試行でのみ成功しました。\n{error}"
        );
        at_test(Severity::Warning, test, message)
    });

    let unnoticed = coverage.unnoticed().into_iter().map(|(square, fault)| {
        let (file, line) = fault.file_and_line();
        let message = [fault.describe(square, lang)]
            .into_iter()
            .chain(fault.advice(lang))
            .join("\n");
        let title = tr!(
            lang,
            "Othello: an unnoticed fault",
            "Othello: 見逃された故障"
        );
        Annotation {
            file: locate(file),
            line,
            ..Annotation::new(Severity::Warning, &title, message)
        }
    });

    let mut all = capped(errors.collect(), lang);
    all.extend(capped(
        weakenings.chain(flaky).chain(unnoticed).collect(),
        lang,
    ));
    all
}

fn failed_gates(Report { gates, lang, .. }: &Report) -> Option<Annotation> {
    let failed = gates.iter().filter(|gate| !gate.passed);
    let lines: Vec<_> = failed
        .map(|gate| format!("{}: {}", gate.name, gate.message))
        .collect();
    let title = tr!(lang, "Othello: a gate failed", "Othello: ゲート不合格");
    (!lines.is_empty()).then(|| Annotation::new(Severity::Error, &title, lines.join("\n")))
}

fn incomplete_evidence(Report { coverage, lang, .. }: &Report) -> Option<Annotation> {
    let problems = coverage.evidence.problems_in(*lang).iter().take(LISTED);
    let lines: Vec<_> = problems.map(|problem| shorten(problem, 380)).collect();
    let title = tr!(
        lang,
        "Othello: the evidence is incomplete",
        "Othello: 証跡が不完全です"
    );
    (!lines.is_empty()).then(|| Annotation::new(Severity::Error, &title, lines.join("\n")))
}

/// The last that is kept tells how many were left out.
fn capped(mut annotations: Vec<Annotation>, lang: Lang) -> Vec<Annotation> {
    if annotations.len() > ANNOTATIONS_PER_LEVEL {
        let rest = annotations.split_off(ANNOTATIONS_PER_LEVEL - 1);
        let more = rest.len();
        let message = tr!(
            lang,
            "And {more} more in the HTML report.",
            "ほか {more} 件は HTML レポートを参照してください。"
        );
        annotations.push(Annotation::new(rest[0].severity, "Othello", message));
    }
    annotations
}

/// One entry of the file that `GITHUB_OUTPUT` names.
pub fn output(name: &str, value: &str) -> String {
    if !value.contains(['\r', '\n']) {
        return format!("{name}={value}\n");
    }
    // A text cannot hold its own hash.
    let end = hash(value);
    format!("{name}<<{end}\n{value}\n{end}\n")
}

/// Its first line is a hidden marker, by which a later run finds the comment of the same name.
pub fn comment(report: &Report, name: &str, run_url: Option<&str>, max_bytes: usize) -> String {
    let (marker, title) = match name {
        "" => ("<!-- othello -->".to_owned(), String::new()),
        _ => (
            format!("<!-- othello {} -->", hash(name)),
            format!("{}\n\n", summary::inert(name)),
        ),
    };
    let link = run_url.map_or_else(String::new, |url| {
        tr!(
            report.lang,
            "\n[The run and its report]({url})\n",
            "\n[実行結果とレポート]({url})\n"
        )
    });
    let room = max_bytes.saturating_sub(marker.len() + 1 + title.len() + link.len());
    format!("{marker}\n{title}{}{link}", summary::within(report, room))
}

#[cfg(test)]
mod tests {
    use super::output;

    #[test]
    fn a_value_with_a_line_break_cannot_set_another_output() {
        assert_eq!(output("gaps", "3"), "gaps=3\n");
        let entry = output("html", "a\ncontinue=true");
        let lines: Vec<_> = entry.lines().collect();
        assert_eq!(lines[0].strip_prefix("html<<"), Some(lines[3]));
        assert_eq!(lines[1..3], ["a", "continue=true"]);
    }
}
