//! The report as one self-contained page. Its text is all in the markup; scripts add the
//! filters and the pictures.

mod board;
mod display;
mod history;
mod overview;
mod pictures;
mod proof;
mod results;
mod viewpoints;

use anyhow::Result;
use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use self::board::Board;
use self::display::minute;
use self::history::History;
use self::overview::Overview;
use self::pictures::EmbeddedPictures;
use self::proof::ProofSection;
use self::results::Results;
use self::viewpoints::ViewpointSection;
use super::Report;
use crate::analysis::gates::Gate;
use crate::analysis::output::Coverage;
use crate::lang::Lang;
use crate::text::printable;

const STYLES: [&str; 5] = [
    include_str!("../../../templates/report/base.css"),
    include_str!("../../../templates/report/overview.css"),
    include_str!("../../../templates/report/board.css"),
    include_str!("../../../templates/report/viewer.css"),
    include_str!("../../../templates/report/viewpoints.css"),
];
const SCRIPTS: [&str; 3] = [
    include_str!("../../../templates/report/viewer.js"),
    include_str!("../../../templates/report/filters.js"),
    include_str!("../../../templates/report/navigation.js"),
];

#[derive(Template)]
#[template(path = "report/index.html", whitespace = "minimize")]
struct Page<'a> {
    coverage: &'a Coverage,
    gates: &'a [Gate],
    lang: Lang,
    overview: Overview,
    board: &'a Board<'a>,
    proof: Option<ProofSection<'a>>,
    viewpoints: Option<ViewpointSection<'a>>,
    results: Results<'a>,
    history: History<'a>,
    pictures: EmbeddedPictures,
    scripts: [String; 3],
}

impl Page<'_> {
    fn t(&self, en: &'static str, ja: &'static str) -> &'static str {
        self.lang.pick(en, ja)
    }

    /// Lets the report's own scripts run, and nothing else run or load.
    fn policy(&self) -> String {
        let hashes = self.scripts.iter().map(|script| {
            let hash = ring::digest::digest(&ring::digest::SHA256, script.as_bytes());
            format!(" 'sha256-{}'", BASE64_STANDARD.encode(hash))
        });
        format!(
            "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; script-src{}",
            hashes.collect::<String>()
        )
    }
}

pub fn render(report: &Report) -> Result<String> {
    let board = Board::new(report);
    let page = Page {
        coverage: report.coverage,
        gates: report.gates,
        lang: report.lang,
        overview: Overview::new(report),
        proof: ProofSection::new(report),
        viewpoints: ViewpointSection::new(report),
        results: Results::new(report),
        history: History::new(report),
        pictures: pictures::embed(report, &board),
        board: &board,
        // A browser hashes a script with its line ends normalised.
        scripts: SCRIPTS.map(|script| script.replace("\r\n", "\n")),
    };
    Ok(printable(&page.render()?).into_owned())
}
