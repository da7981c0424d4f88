//! What a change did to the coverage, as a reviewer wants to know it: the worst first.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::analysis::output::{Changes, Coverage, Finding, FindingKind};
use crate::board::features::Feature;
use crate::evidence::ids::SquareId;
use crate::lang::{Lang, tr};

const NAMED_PARTS: usize = 3;

/// Whether a finding is one of the changes, and so needs no other mention.
pub fn is_a_change(finding: &Finding) -> bool {
    finding.weakens || finding.kind == FindingKind::SetAside && !finding.is_old
}

/// Each feature that has some of these squares. It names them, unless they are all of it.
fn by_feature(features: &[Feature], ids: &[SquareId], lang: Lang) -> Vec<String> {
    let ids = BTreeSet::from_iter(ids);
    let describe = |feature: &Feature| {
        let own = feature.parts.iter().filter(|part| ids.contains(part.id()));
        let own = own.collect_vec();
        match own.len() {
            0 => None,
            1 => Some(own[0].describe(lang)),
            all if all == feature.parts.len() => Some(feature.describe(lang)),
            some => {
                let name = |part: &&_| Feature::name_of_part(**part, lang);
                let names = own.iter().take(NAMED_PARTS).map(name).join(", ");
                let more = if some > NAMED_PARTS { ", …" } else { "" };
                Some(format!("{}: {names}{more}", feature.describe(lang)))
            }
        }
    };
    features.iter().filter_map(describe).collect()
}

/// Each as its kind, and what it is about.
pub fn list(changes: &Changes, coverage: &Coverage, lang: Lang) -> Vec<(String, String)> {
    let (features, credit) = (
        coverage.board().features(),
        coverage.coverage_summary.credit,
    );
    let mut lost = by_feature(&features, &changes.lost, lang);
    lost.extend(changes.lost_by_vanishing(credit, lang));
    let (aside, weakened): (Vec<_>, Vec<_>) = (coverage.findings.iter())
        .filter(|finding| is_a_change(finding))
        .partition(|finding| finding.kind == FindingKind::SetAside);
    let rules = coverage.ignored.iter();
    let rules = rules.filter(|own| own.squares > 0 && changes.new_rules.contains(&own.rule));
    let aside = aside.iter().map(|finding| finding.describe(lang));
    let aside = aside.chain(rules.map(|own| format!("{}: {}", own.rule, own.reason)));
    let kinds = [
        (
            tr!(lang, "added without a test", "テストなしで追加"),
            by_feature(&features, &changes.new_gaps, lang),
        ),
        (tr!(lang, "no longer tested", "テストされなくなった"), lost),
        (
            tr!(lang, "test weakened", "テストの弱体化"),
            weakened.iter().map(|own| own.describe(lang)).collect(),
        ),
        (
            tr!(lang, "newly set aside", "新たに対象外"),
            aside.collect(),
        ),
        (
            tr!(lang, "gap no longer seen", "見えなくなった未テスト箇所"),
            changes.vanished_gaps(credit, lang),
        ),
        (
            tr!(lang, "newly tested", "新たにテスト済み"),
            by_feature(&features, &changes.gained, lang),
        ),
    ];
    let of_kind = |(kind, all): (String, Vec<String>)| std::iter::repeat(kind).zip(all).enumerate();
    // The kinds take turns when a summary has room for only a few rows.
    let rows = kinds.into_iter().flat_map(of_kind);
    let rows = rows.sorted_by_key(|(turn, _)| turn / NAMED_PARTS);
    rows.map(|(_, row)| row).collect()
}
