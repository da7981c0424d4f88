//! Names for new spec files.

use std::collections::BTreeSet;

use super::instructions::Instruction;
use super::request::Request;
use crate::board::square::{Access, Square};
use crate::playwright::spec_names::{file_stem_of, folder_and_ending};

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
    let (_, ending) = folder_and_ending(access.map_or("", |access| {
        access.named_like.as_ref().unwrap_or(&access.spec)
    }));
    let numbered = (2..).map(|number| format!("{stem}-{number}{ending}"));
    std::iter::once(format!("{stem}{ending}"))
        .chain(numbered)
        .find(|file| !taken.contains(file))
        .unwrap_or_default()
}

pub fn file_stem(square: Square) -> String {
    let name = match square {
        Square::Page(_) => "page",
        Square::Control(control) | Square::Readout(control) => control.label(),
    };
    file_stem_of(square.page(), name)
}
