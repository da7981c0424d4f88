//! Which file of the drafts folder a draft goes into.

use super::probe::{Probe, ProbeKind};
use super::state::Draft;
use crate::board::features::Feature;
use crate::board::square::{PageSquare, Square};
use crate::lang::{Lang, tr};
use crate::playwright::spec_names::file_stem_of;
use crate::urls;

/// What the names of the files with the tests of access begin with.
pub const ACCESS_STEM: &str = "access-";

pub fn stem_of(page: &str) -> String {
    let is_a_record = urls::names_a_record(page);
    file_stem_of(
        page,
        if page == "/" {
            "home"
        } else if is_a_record {
            "detail"
        } else {
            ""
        },
    )
}

/// A file without tests, for the feature that a probe's gap is part of.
pub fn draft_for(probe: &Probe, features: &[Feature], pages: &[PageSquare], lang: Lang) -> Draft {
    let has_it = |feature: &&Feature| {
        feature
            .parts
            .iter()
            .any(|part| *part.id() == probe.action_square)
    };
    let is_a_page = |feature: &Feature| {
        let mut parts = feature.parts.iter();
        parts.any(|part| matches!(part, Square::Page(_)))
    };
    let sends = probe.kind == ProbeKind::Form || !probe.permits.is_empty();
    let (feature, name, stem) = match features.iter().find(has_it) {
        _ if probe.kind == ProbeKind::Access => {
            let stem = file_stem_of(ACCESS_STEM, probe.short_login().unwrap_or("guest"));
            (&*probe.square, tr!(lang, "Access", "アクセス制限"), stem)
        }
        Some(own) if sends && !is_a_page(own) => {
            let last = probe
                .page
                .rsplit('/')
                .find(|part| !part.is_empty() && !part.starts_with(':'));
            (
                own.id,
                own.name.clone(),
                file_stem_of(last.unwrap_or_default(), &own.name),
            )
        }
        // What only looks goes from control to control in one test, so it is filed under its page.
        _ => {
            let page = pages.iter().find(|page| page.pattern == probe.page);
            let name = page
                .map(|page| &page.title)
                .filter(|title| !title.is_empty());
            (
                &*probe.page,
                name.unwrap_or(&probe.page).clone(),
                stem_of(&probe.page),
            )
        }
    };
    Draft {
        feature: feature.to_owned(),
        name,
        stem,
        page: probe.page.clone(),
        style: probe.style.clone(),
        ..Draft::default()
    }
}
