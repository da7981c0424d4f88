//! Names for new spec files.

use std::collections::BTreeSet;

use super::instructions::Instruction;
use super::request::Request;
use crate::board::square::{Access, Square};
use crate::text::{pattern, words};

/// A spec file for a gap that neither the suite nor the plan has yet.
pub fn free_file(
    request: &Request,
    planned: &[Instruction],
    gap: Square,
    access: Option<&Access>,
) -> String {
    let specs = request
        .coverage
        .iter()
        .flat_map(|coverage| &coverage.test_records)
        .map(|test| &test.file);
    let taken: BTreeSet<_> = specs
        .chain(planned.iter().map(|instruction| &instruction.file))
        .collect();
    let stem = request.spec_folder(access) + &file_stem(gap);
    let (_, ending) = folder_and_ending(access.map_or("", |access| &access.spec));
    let numbered = (2..).map(|number| format!("{stem}-{number}{ending}"));
    std::iter::once(format!("{stem}{ending}"))
        .chain(numbered)
        .find(|file| !taken.contains(file))
        .unwrap_or_default()
}

pub fn file_stem(square: Square) -> String {
    let name = match square {
        Square::Page(_) => "page",
        Square::Control(control) => control.label(),
    };
    file_stem_of(square.page(), name)
}

pub fn file_stem_of(page: &str, name: &str) -> String {
    let all = words(&format!(
        "{} {}",
        page.replace("/:id", "").replace("/:slug", ""),
        name.replace(char::is_numeric, "")
    ));
    let mut parts: Vec<_> = all
        .split(' ')
        .filter(|word| !word.is_empty())
        .map(|word| word.chars().take(16).collect::<String>())
        .take(6)
        .collect();
    parts.dedup();
    if parts.is_empty() {
        "control".to_owned()
    } else {
        parts.join("-")
    }
}

pub fn is_set_up(spec: &str) -> bool {
    pattern!(
        SET_UP,
        r"(?i)(^|[^a-z])(setup|teardown|cleanup)\.[cm]?[jt]s$"
    );
    SET_UP.is_match(spec)
}

/// A spec's folder, and the ending of its name, such as `.guest.spec.ts`. A project picks its specs by either.
pub fn folder_and_ending(spec: &str) -> (Option<&str>, &str) {
    pattern!(
        SPEC,
        r"^(.*/)?[^./]+?((?:(?:\.[\w-]+)+|[-_](?:spec|test|e2e))\.[cm]?[jt]sx?)$"
    );
    let part = |number| {
        Some(
            SPEC.captures(spec)
                .filter(|_| !is_set_up(spec))?
                .get(number)?
                .as_str(),
        )
    };
    (part(1), part(2).unwrap_or(".spec.ts"))
}
