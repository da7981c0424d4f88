//! What the tests did: failures, findings and console messages.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::display::{Few, duration, link_to};
use super::failures::FailedTest;
use crate::analysis::output::{ConsoleEntry, Coverage, Finding, Healing, TestRecord};
use crate::config::ConsoleLevel;
use crate::evidence::ids::TestId;
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::render::Report;
use crate::text::hash;

const FINDINGS_PER_KIND: usize = 200;

/// The tests by their ids.
pub struct Tests<'a>(FxHashMap<&'a TestId, &'a TestRecord>);

pub struct TestLink<'a> {
    /// `None` for a test that the report does not list, such as a removed one.
    pub anchor: Option<String>,
    pub title: &'a str,
    /// File, line and project.
    pub place: String,
}

impl<'a> Tests<'a> {
    pub fn new(coverage: &'a Coverage) -> Self {
        Self(
            coverage
                .test_records
                .iter()
                .map(|test| (&test.id, test))
                .collect(),
        )
    }

    /// What was changed, if the test was healed in this iteration.
    pub fn healing(&self, id: &TestId, iteration: u32) -> Option<&'a Healing> {
        let test = self.0.get(id).filter(|test| test.iteration == iteration)?;
        test.healed.as_ref()
    }

    pub fn link(&self, id: &'a TestId) -> TestLink<'a> {
        let test = self.0.get(id);
        TestLink {
            anchor: test.map(|test| anchor(test)),
            title: test.map_or(&**id, |test| &test.title),
            place: test.map(|test| place(test)).unwrap_or_default(),
        }
    }
}

fn anchor(test: &TestRecord) -> String {
    format!("test-{}", &hash(&*test.id)[..12])
}

fn place(test: &TestRecord) -> String {
    let line = test.line.map(|line| format!(":{line}")).unwrap_or_default();
    match &*test.environment_and_project() {
        "" => format!("{}{line}", test.file),
        project => format!("{}{line} [{project}]", test.file),
    }
}

pub struct Results<'a> {
    pub tests: Vec<TestRow<'a>>,
    pub failures: Vec<(TestRow<'a>, FailedTest<'a>)>,
    pub findings: Vec<FindingGroup<'a>>,
    pub console: Vec<Message<'a>>,
}

pub struct TestRow<'a> {
    pub record: &'a TestRecord,
    pub anchor: String,
    pub place: String,
    pub status: String,
    pub label: String,
    pub duration: String,
}

pub struct FindingGroup<'a> {
    pub kind: String,
    pub weakens: bool,
    pub total: usize,
    pub findings: Few<Remark<'a>>,
}

pub struct Remark<'a> {
    pub text: &'a str,
    pub test: Option<TestLink<'a>>,
    pub page: Option<PageLink<'a>>,
}

pub struct PageLink<'a> {
    pub pattern: &'a str,
    /// `None` if the page is not on the board.
    pub link: Option<String>,
}

pub struct Message<'a> {
    pub entry: &'a ConsoleEntry,
    pub level: String,
    pub page: PageLink<'a>,
    pub tests: Few<TestLink<'a>>,
}

impl<'a> Results<'a> {
    pub fn new(report: &Report<'a>) -> Self {
        let Report { coverage, lang, .. } = *report;
        let tests = Tests::new(coverage);
        let pages: FxHashMap<_, _> = coverage
            .pages
            .iter()
            .map(|page| (&*page.pattern, &page.id))
            .collect();
        let page = |pattern: &'a str| PageLink {
            pattern,
            link: pages.get(pattern).map(|id| link_to(id)),
        };
        let records = in_listed_order(coverage);
        let rows = || records.iter().map(|test| TestRow::new(test, lang));
        let mut groups: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
        for finding in &coverage.findings {
            groups
                .entry((!finding.weakens, finding.kind))
                .or_default()
                .push(finding);
        }
        let remark = |finding: &'a Finding| Remark {
            text: finding.message_in(lang),
            test: finding.test.as_ref().map(|id| tests.link(id)),
            page: finding.page.as_deref().map(page),
        };
        let group = |findings: Vec<&'a Finding>| FindingGroup {
            kind: findings[0].kind.label(lang),
            weakens: findings[0].weakens,
            total: findings.len(),
            findings: Few::first(findings.into_iter().map(remark), FINDINGS_PER_KIND, lang),
        };
        let message = |entry: &'a ConsoleEntry| Message {
            entry,
            level: match entry.level {
                ConsoleLevel::Exception => tr!(lang, "exception", "例外"),
                ConsoleLevel::Error => tr!(lang, "error", "エラー"),
                ConsoleLevel::Warning => tr!(lang, "warning", "警告"),
                ConsoleLevel::Info => tr!(lang, "info", "情報"),
                ConsoleLevel::Log => tr!(lang, "log", "ログ"),
                ConsoleLevel::Debug => tr!(lang, "debug", "デバッグ"),
            },
            page: page(&entry.page),
            tests: Few::first(entry.tests.iter().map(|id| tests.link(id)), 3, lang),
        };
        Self {
            failures: rows()
                .filter(TestRow::went_wrong)
                .map(|test| {
                    let failure = FailedTest::new(test.record, report);
                    (test, failure)
                })
                .collect(),
            tests: rows().collect(),
            findings: groups.into_values().map(group).collect(),
            console: coverage.console.iter().map(message).collect(),
        }
    }
}

/// Those that need attention first.
pub fn in_listed_order(coverage: &Coverage) -> Vec<&TestRecord> {
    let mut records = Vec::from_iter(&coverage.test_records);
    records.sort_by_key(|test| (urgency(test.status), &test.file, test.line));
    records
}

fn urgency(status: Status) -> u8 {
    match status {
        Status::Failed => 0,
        Status::Flaky => 1,
        Status::NotRun => 2,
        Status::Skipped => 3,
        Status::Passed => 4,
    }
}

impl<'a> TestRow<'a> {
    pub fn went_wrong(&self) -> bool {
        matches!(self.record.status, Status::Failed | Status::Flaky)
    }

    fn new(record: &'a TestRecord, lang: Lang) -> Self {
        Self {
            record,
            anchor: anchor(record),
            place: place(record),
            status: record.status.to_string(),
            label: record.status.label(lang),
            duration: duration(record.duration_seconds, lang),
        }
    }
}
