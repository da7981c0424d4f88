//! The report's section on proof.

use super::display::{Few, link_to};
use super::results::{TestLink, Tests};
use crate::board::square::{ControlSquare, Proof, Square};
use crate::lang::Lang;
use crate::proof::record::FaultRecord;
use crate::render::Report;

const LISTED: usize = 200;

pub struct ProofSection<'a> {
    /// Each with the number of tested squares that have it.
    pub shares: [(Proof, usize); 3],
    pub unnoticed: Few<FaultEntry<'a>>,
    pub unclear: Few<FaultEntry<'a>>,
    /// The name and the link of each untried control that has the estimate.
    pub likely: Few<(String, String)>,
}

pub struct FaultEntry<'a> {
    pub name: String,
    pub link: String,
    pub fault: &'a FaultRecord,
    pub test: TestLink<'a>,
}

fn name_and_link(square: Square, lang: Lang) -> (String, String) {
    (square.describe(lang), link_to(square.id()))
}

impl<'a> ProofSection<'a> {
    /// `None` if there is neither a verdict nor an estimate.
    pub fn new(&Report { coverage, lang, .. }: &Report<'a>) -> Option<Self> {
        let (counts, tests) = (coverage.coverage_summary.proof, Tests::new(coverage));
        let entries = |faults: Vec<(Square, &'a FaultRecord)>| {
            let entry = |(square, fault): (Square, &'a FaultRecord)| {
                let (name, link) = name_and_link(square, lang);
                FaultEntry {
                    name,
                    link,
                    fault,
                    test: tests.link(&fault.test),
                }
            };
            Few::first(faults.into_iter().map(entry), LISTED, lang)
        };
        let is_likely =
            |control: &&ControlSquare| control.likely_unnoticed && control.proof == Proof::Untried;
        let likely: Vec<_> = coverage
            .controls
            .iter()
            .filter(is_likely)
            .map(Square::Control)
            .collect();
        (coverage.shows_proof() || !likely.is_empty()).then(|| Self {
            shares: [
                (Proof::Proven, counts.proven),
                (Proof::Unnoticed, counts.unnoticed),
                (Proof::Untried, counts.untried),
            ],
            unnoticed: entries(coverage.unnoticed()),
            unclear: entries(coverage.unclear_faults()),
            likely: Few::first(
                likely.into_iter().map(|square| name_and_link(square, lang)),
                LISTED,
                lang,
            ),
        })
    }
}
