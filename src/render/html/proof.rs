//! The report's section on proof.

use super::display::{Few, link_to};
use super::results::{TestLink, Tests};
use crate::board::square::{Proof, Square};
use crate::proof::record::FaultRecord;
use crate::render::Report;

const LISTED: usize = 200;

pub struct ProofSection<'a> {
    /// Each with the number of tested squares that have it.
    pub shares: [(Proof, usize); 3],
    pub unnoticed: Few<FaultEntry<'a>>,
    pub unclear: Few<FaultEntry<'a>>,
}

pub struct FaultEntry<'a> {
    pub name: String,
    pub link: String,
    pub fault: &'a FaultRecord,
    pub test: TestLink<'a>,
}

impl<'a> ProofSection<'a> {
    /// `None` if no fault has been tried, and the figure needs none.
    pub fn new(&Report { coverage, lang, .. }: &Report<'a>) -> Option<Self> {
        let (counts, tests) = (coverage.coverage_summary.proof, Tests::new(coverage));
        let entries = |faults: Vec<(Square, &'a FaultRecord)>| {
            let entry = |(square, fault): (Square, &'a FaultRecord)| FaultEntry {
                name: square.describe(lang),
                link: link_to(square.id()),
                fault,
                test: tests.link(&fault.test),
            };
            Few::first(faults.into_iter().map(entry), LISTED, lang)
        };
        coverage.shows_proof().then(|| Self {
            shares: [
                (Proof::Proven, counts.proven),
                (Proof::Unnoticed, counts.unnoticed),
                (Proof::Untried, counts.untried),
            ],
            unnoticed: entries(coverage.unnoticed()),
            unclear: entries(coverage.unclear_faults()),
        })
    }
}
