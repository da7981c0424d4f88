//! The report as one self-contained page. Its text is all in the markup; scripts add the
//! filters and the pictures.

mod board;
mod cards;
mod display;
mod entry;
mod failures;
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
use itertools::Itertools;

use self::board::Board;
use self::cards::Cards;
use self::display::minute;
use self::entry::Describer;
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

const STYLES: [&str; 6] = [
    include_str!("../../../templates/report/base.css"),
    include_str!("../../../templates/report/overview.css"),
    include_str!("../../../templates/report/cards.css"),
    include_str!("../../../templates/report/board.css"),
    include_str!("../../../templates/report/viewer.css"),
    include_str!("../../../templates/report/viewpoints.css"),
];
/// Each after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("../../../templates/report/dom.js"),
    include_str!("../../../templates/report/picture.js"),
    include_str!("../../../templates/report/frame.js"),
    include_str!("../../../templates/report/viewer.js"),
    include_str!("../../../templates/report/cards.js"),
    include_str!("../../../templates/report/filters.js"),
    include_str!("../../../templates/report/selection.js"),
    include_str!("../../../templates/report/keyboard.js"),
    include_str!("../../../templates/report/tools.js"),
    include_str!("../../../templates/report/main.js"),
];

/// A page of one file cannot import, so the modules become one. A browser hashes it with `\n` for line ends.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let own = lines.filter(|line| !line.starts_with("import "));
    own.map(|line| line.strip_prefix("export ").unwrap_or(line))
        .join("\n")
}

#[derive(Template)]
#[template(path = "report/index.html", whitespace = "minimize")]
struct Page<'a> {
    coverage: &'a Coverage,
    gates: &'a [Gate],
    lang: Lang,
    overview: Overview,
    cards: Cards<'a>,
    board: &'a Board<'a>,
    proof: Option<ProofSection<'a>>,
    viewpoints: Option<ViewpointSection<'a>>,
    results: Results<'a>,
    history: History<'a>,
    pictures: EmbeddedPictures,
    script: String,
}

impl Page<'_> {
    fn t(&self, en: &'static str, ja: &'static str) -> &'static str {
        self.lang.pick(en, ja)
    }

    /// What one run of the tests is called.
    fn run(&self) -> &'static str {
        match self.coverage.in_loop {
            true => self.t("Iteration", "イテレーション"),
            false => self.t("Run", "実行"),
        }
    }

    /// Lets the report's own script run, and nothing else run or load.
    fn policy(&self) -> String {
        let hash = ring::digest::digest(&ring::digest::SHA256, self.script.as_bytes());
        format!(
            "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; script-src 'sha256-{}'",
            BASE64_STANDARD.encode(hash)
        )
    }
}

pub fn render(report: &Report) -> Result<String> {
    let describer = Describer::new(report);
    let board = Board::new(report, &describer);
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
        cards: Cards::new(report, &describer),
        board: &board,
        script: script(),
    };
    Ok(printable(&page.render()?).into_owned())
}
