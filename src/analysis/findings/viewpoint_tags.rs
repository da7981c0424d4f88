//! Tags that claim a viewpoint in vain.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::lang::tr;
use crate::viewpoints::record::{TAG, is_tag_of};

pub fn find(context: &Context, coverage: &Coverage) -> Vec<Finding> {
    let Some(rows) = context.viewpoint_rows else {
        return Vec::new();
    };
    let tests = coverage.test_records.iter();
    let tags = tests.flat_map(|test| test.tags.iter().map(move |tag| (test, tag)));
    let unknown = tags
        .filter(|(_, tag)| tag.starts_with(TAG) && !rows.iter().any(|row| is_tag_of(tag, &row.id)));
    let finding = |tag| {
        let text = tr!(
            both,
            "the tag {tag} names no row of the viewpoint sheet",
            "タグ {tag} に対応する行が観点表にありません"
        );
        Finding::new(FindingKind::UnknownViewpoint, text)
    };
    unknown
        .map(|(test, tag)| finding(tag).in_test(&test.id))
        .collect()
}
