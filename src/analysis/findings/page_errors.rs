//! Errors that a page logged or threw, whether or not a test noticed.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::config::ConsoleLevel;
use crate::lang::tr;
use crate::text::excerpt;

pub fn find(_: &Context, coverage: &Coverage) -> Vec<Finding> {
    let errors = coverage
        .console
        .iter()
        .filter(|entry| entry.level <= ConsoleLevel::Error && !entry.is_about_a_response);
    errors
        .map(|entry| {
            let (page, quoted) = (&entry.page, excerpt(&entry.text, 200));
            let text = match entry.level {
                ConsoleLevel::Exception => tr!(
                    both,
                    "uncaught exception on {page}: {quoted}",
                    "{page} で未処理の例外が発生しました: {quoted}"
                ),
                _ => tr!(
                    both,
                    "console error on {page}: {quoted}",
                    "{page} でコンソールエラーが出ました: {quoted}"
                ),
            };
            Finding {
                test: entry.tests.first().cloned(),
                ..Finding::new(FindingKind::PageError, text).on_page(page)
            }
        })
        .collect()
}
