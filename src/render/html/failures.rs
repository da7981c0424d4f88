//! A test that failed: what went wrong, and what to do next.

use super::display::url_encode;
use crate::analysis::output::{Diagnosis, TestRecord};
use crate::evidence::recording::FailureKind;
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::render::Report;
use crate::text::js::regex_escape;
use crate::text::{shell_word, shorten};

const MAX_ERROR_LENGTH: usize = 4000;
/// Playwright empties its output folder, so a rerun gets one of its own, and the other traces stay.
const RERUN_FOLDER: &str = "test-results-rerun";

pub struct FailedTest<'a> {
    pub error: String,
    pub diagnosis: Option<String>,
    pub cause: Option<String>,
    /// As a `data:` URL.
    pub screenshot: Option<&'a String>,
    pub next_step: String,
    /// They open its trace, and run it again.
    pub commands: Vec<String>,
    pub trace_link: Option<String>,
    pub spec_link: Option<String>,
}

impl<'a> FailedTest<'a> {
    pub fn new(record: &TestRecord, report: &Report<'a>) -> Self {
        let lang = report.lang;
        let error = record
            .failures
            .last()
            .map_or("", |failure| &failure.message);
        let link = |file: &String| report.file_links.get(file).map(|link| url_encode(link));
        let show_trace =
            |trace: &String| format!("npx playwright show-trace {}", shell_word(trace));
        Self {
            error: shorten(error, MAX_ERROR_LENGTH),
            diagnosis: record
                .diagnosis
                .as_ref()
                .map(|diagnosis| explain(diagnosis, lang)),
            cause: (record.diagnosis.iter().flat_map(|own| &own.cause))
                .map(|cause| cause.explain(&str::to_owned, lang))
                .next(),
            screenshot: record
                .screenshot
                .as_deref()
                .and_then(|name| report.pictures.screenshots.get(name)),
            next_step: next_step(record, lang),
            commands: record
                .trace
                .iter()
                .map(show_trace)
                .chain(rerun(record))
                .collect(),
            trace_link: record.trace.as_ref().and_then(link),
            spec_link: link(&record.file),
        }
    }
}

fn next_step(test: &TestRecord, lang: Lang) -> String {
    match &test.diagnosis {
        _ if test.expected_to_fail => tr!(
            lang,
            "If the bug is fixed, remove test.fail() from this test.",
            "不具合が直ったのであれば、このテストの test.fail() を外してください。"
        ),
        _ if test.status == Status::Flaky => tr!(
            lang,
            "It passed on a retry. Find what the failed step did not wait for, and repeat the test until it always passes.",
            "再試行では成功しています。失敗したステップが何を待てていないかを調べ、常に成功するまで繰り返し実行してください。"
        ),
        Some(Diagnosis {
            cause: Some(cause), ..
        }) => cause.next_step(lang),
        Some(diagnosis) if !diagnosis.nearest.is_empty() => tr!(
            lang,
            "If the page was changed on purpose, use one of the nearest controls. If not, the app has lost a control.",
            "画面の変更が意図したものであれば、近いコントロールのロケーターに置き換えてください。そうでなければアプリの不具合です。"
        ),
        Some(diagnosis) if diagnosis.kind == FailureKind::Validation => tr!(
            lang,
            "Correct the call. A locator for an action must match exactly one element.",
            "呼び出しを修正してください。操作に使うロケーターは、1 つの要素だけに一致する必要があります。"
        ),
        _ if test.trace.is_some() => tr!(
            lang,
            "Open the trace at the failed step, to see whether the app or the test is wrong.",
            "トレースで失敗したステップを開き、アプリとテストのどちらが誤っているかを確認してください。"
        ),
        _ => tr!(
            lang,
            "Run it again with a trace, to see whether the app or the test is wrong.",
            "トレースを有効にして再実行し、アプリとテストのどちらが誤っているかを確認してください。"
        ),
    }
}

/// `None` for a test that Playwright's own runner did not run.
fn rerun(test: &TestRecord) -> Option<String> {
    // Playwright takes the file for a regular expression, in which a dot also matches itself.
    let file = regex_escape(&test.file)
        .replace(r"\/", "/")
        .replace(r"\.", ".");
    let place = shell_word(&format!("{file}:{}", test.line?));
    let project = match &*test.project {
        "" => String::new(),
        name => format!(" --project={}", shell_word(name)),
    };
    let repeats = if test.status == Status::Flaky {
        " --repeat-each=10"
    } else {
        ""
    };
    (!file.starts_with('-')).then(|| {
        format!("npx playwright test {place}{project} --trace=on --output={RERUN_FOLDER}{repeats}")
    })
}

fn explain(diagnosis: &Diagnosis, lang: Lang) -> String {
    let what = match diagnosis.kind {
        _ if diagnosis.matched_nothing => {
            tr!(lang, "found no element", "で要素が見つかりませんでした")
        }
        FailureKind::Validation => tr!(lang, "was refused as written", "の指定が正しくありません"),
        FailureKind::Timeout => tr!(lang, "timed out", "がタイムアウトしました"),
        FailureKind::Execution => tr!(lang, "failed", "が失敗しました"),
    };
    let line = diagnosis.line.map(|line| match &diagnosis.file {
        Some(file) => tr!(lang, " ({file}:{line})", "（{file}:{line}）"),
        None => tr!(lang, " (line {line})", "（{line} 行目）"),
    });
    let page = diagnosis
        .page
        .as_ref()
        .map(|page| tr!(lang, " on {page}", "{page} での"));
    let (line, page) = (line.unwrap_or_default(), page.unwrap_or_default());
    let step = diagnosis.step;
    tr!(
        lang,
        "Step {step}{line} {what}{page}:",
        "{page}ステップ {step}{line}{what}:"
    )
}
