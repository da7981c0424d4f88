//! Links that lead to an error page, and requests that the server failed.

use std::collections::BTreeMap;

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::board::square::{PageSquare, Unopened};
use crate::evidence::recording::{Recording, Response, Step};
use crate::judge::outcome::expects_an_error;
use crate::lang::tr;
use crate::urls;

/// Whether a check that passed, before the test's next action, looked for this very error.
fn is_expected(response: &Response, recording: &Recording) -> bool {
    let cause = recording.last_action(response.after).map_or(0, |at| at + 1);
    let later = recording.steps[cause..].iter();
    let status = response.status.to_string();
    // No app means a link to lead to a missing page or to a crash, whatever a test reads there.
    let is_a_fault_in_itself = response.is_page && matches!(response.status, 404 | 410 | 500);
    let is_about_it = |check: &Step| {
        let view = recording.view(check.sight.as_ref().and_then(|sight| sight.view));
        let reads_the_error_page =
            check.shown().is_some() && view.is_some_and(|view| view.error_page);
        let looks_for_an_error = reads_the_error_page || expects_an_error(check);
        check.value.as_ref() == Some(&status) || looks_for_an_error && !is_a_fault_in_itself
    };
    let mut checks = later.take_while(|step| !step.is_a_users());
    checks.any(|step| step.is_passed_assertion() && is_about_it(step))
}

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let places = &context.board.places;
    let link_to = |pattern: &str| {
        coverage
            .pages
            .iter()
            .find(|page| page.pattern == pattern && page.locator.is_some())
    };
    let broken_link = |pattern: &str, status: u16| {
        let text = tr!(
            both,
            "the link to {pattern} leads to a {status} reply",
            "{pattern} へのリンクが {status} を返します"
        );
        Finding::new(FindingKind::BrokenLink, text).on_page(pattern)
    };
    // One finding for each fault, naming the first test that met it.
    let mut findings: BTreeMap<String, Finding> = BTreeMap::new();
    for recorded in context.board.recordings_and_walks(context.suite) {
        let recording = recorded.recording;
        for response in recording
            .responses
            .iter()
            .filter(|response| response.status >= 400 && !is_expected(response, recording))
        {
            let Some(place) = places.of(&response.url) else {
                continue;
            };
            let (method, pattern, status) = (&response.method, &place.pattern, response.status);
            // A test may open a missing record on purpose, though links lead to records that exist.
            let is_linked = recording.controls.iter().any(|link| {
                link.href.as_deref().map(urls::without_fragment) == Some(&response.url)
            });
            // The explorer also asks for pages that its login was never offered.
            let is_explored = recording.walk.is_some();
            let is_broken = |page: &PageSquare| page.unopened == Some(Unopened::Error);
            let finding = if is_explored && status < 500 {
                if !response.is_page || !link_to(pattern).is_some_and(is_broken) {
                    continue;
                }
                broken_link(pattern, status)
            } else if response.is_page
                && method == "GET"
                && (is_linked || (!pattern.contains("/:") && link_to(pattern).is_some()))
            {
                broken_link(pattern, status)
            } else if status >= 500 {
                let page = places
                    .of(&response.page_url)
                    .filter(|_| !response.is_page)
                    .unwrap_or(place.clone());
                Finding::new(
                    FindingKind::ServerError,
                    tr!(
                        both,
                        "{method} {pattern} got a {status} reply",
                        "{method} {pattern} が {status} を返しました"
                    ),
                )
                .on_page(&page.pattern)
            } else {
                continue;
            };
            let test = (!is_explored).then(|| context.suite.tests[recorded.test].id.clone());
            findings
                .entry(finding.message.clone())
                .or_insert(Finding { test, ..finding });
        }
    }
    // A crawl is not signed in, so a page that refuses it is not broken.
    let crawled = context
        .inputs
        .discovered()
        .iter()
        .filter_map(|page| Some((places.named_on_any_origin(&page.url)?, page.status?)));
    for (place, status) in
        crawled.filter(|(_, status)| *status >= 400 && ![401, 403, 429].contains(status))
    {
        let finding = broken_link(&place.pattern, status);
        findings.entry(finding.message.clone()).or_insert(finding);
    }
    findings.into_values().collect()
}
