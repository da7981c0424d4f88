//! Instructions for the pages that a sitemap or a crawl has just found, which no analysis has put on the board yet.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::instructions::{Case, Instruction, InstructionKind};
use super::request::Request;
use super::spec_files::free_file;
use crate::analysis::output::Coverage;
use crate::board::origins::Origins;
use crate::board::places::{Place, Places};
use crate::board::route::RouteStep;
use crate::board::square::{PageSquare, Square};
use crate::config::Config;
use crate::evidence::Discovery;
use crate::evidence::ids::SquareId;
use crate::judge::purpose::harm::Judge;
use crate::judge::purpose::page::{self, PageFacts};
use crate::lang::{Lang, tr};
use crate::risk::{self, Risk, Subject};
use crate::text::markdown::code_span;
use crate::urls::pattern::is_of_family;

/// Nothing is known of them but their addresses, so they must not crowd out the features.
const MOST_PAGES: usize = 5;

/// One place for each page that is found, works, is not ignored and is not on the board.
pub fn off_the_board(
    config: &Config,
    coverage: Option<&Coverage>,
    app_url: Option<&str>,
    found: &[Discovery],
) -> Vec<Place> {
    let origins = Origins::new(&config.coverage, app_url.as_slice(), []);
    let places = Places::new(&config.coverage, origins);
    let board: BTreeSet<_> = coverage
        .iter()
        .flat_map(|coverage| &coverage.pages)
        .map(|page| page.pattern.as_str())
        .collect();
    let families: Vec<_> = board
        .iter()
        .filter(|pattern| pattern.contains("/:slug") && !pattern.starts_with("/:slug"))
        .collect();
    let mut missing = BTreeMap::new();
    for page in found.iter().filter(|page| page.works()) {
        if let Some(place) = places.named_on_any_origin(&page.url)
            && !board.contains(&*place.pattern)
            && !families
                .iter()
                .any(|family| is_of_family(&place.pattern, family))
            && config.coverage.ignoring(&place.pattern).is_none()
        {
            missing.entry(place.pattern.clone()).or_insert(place);
        }
    }
    missing.into_values().collect()
}

/// Adds the riskiest, each ahead of the first gap of a lower risk.
pub fn add(request: &Request, instructions: &mut Vec<Instruction>) {
    let config = request.config;
    let missing = off_the_board(
        config,
        request.coverage,
        request.target_url,
        request.discovered,
    );
    let known = request.coverage.iter().flat_map(|coverage| &coverage.pages);
    let mut paths = Vec::from_iter(known.map(|page| page.pattern.as_str()));
    paths.extend(missing.iter().map(|place| &*place.pattern));
    let administration = BTreeSet::from_iter(page::administration(paths.into_iter()));
    let judge = Judge {
        rules: &config.hazards,
    };
    let assess = |place: &Place| {
        let subject = Subject::page(PageFacts {
            is_for_administrators: administration.contains(&*place.pattern),
            declared: judge.declared(&place.pattern, "", &[]).into_iter().min(),
            ..PageFacts::at(&place.pattern)
        });
        let rules = config
            .risk
            .iter()
            .filter(|rule| risk::applies(rule, &subject, &place.pattern));
        (
            risk::assess(&subject, &Vec::from_iter(rules)),
            place.clone(),
        )
    };
    let mut ranked: Vec<_> = missing.iter().map(assess).collect();
    ranked
        .sort_by_key(|(risk, place)| (Reverse(risk.priority), place.pattern.matches('/').count()));
    for (risk, place) in ranked
        .into_iter()
        .take(config.plan.pages.unwrap_or(MOST_PAGES))
    {
        let gives_way = |other: &Instruction| {
            !other.squares.is_empty()
                && other.kind != InstructionKind::Repair
                && other.risk.priority < risk.priority
        };
        let at = instructions
            .iter()
            .position(gives_way)
            .unwrap_or(instructions.len());
        let square = PageSquare {
            id: SquareId::page(&place.pattern),
            pattern: place.pattern.to_string(),
            ..PageSquare::default()
        };
        let instruction = Instruction {
            route: vec![RouteStep::goto(&place.address)],
            file: free_file(request, instructions, Square::Page(&square), None),
            ..visit(Square::Page(&square), risk, request.lang)
        };
        instructions.insert(at, instruction);
    }
}

fn visit(page: Square, risk: Risk, lang: Lang) -> Instruction {
    let (plain, pattern) = (page.page(), code_span(page.page()));
    let instruction = tr!(
        lang,
        "A sitemap or a crawl found the page {pattern}, which no test has seen. Open it, signing in first if it asks for that, and check that it shows its own content.",
        "ページ {pattern} はサイトマップまたはクロールで見つかったもので、まだどのテストにも現れていません。必要ならログインしてから開き、そのページ固有の内容が表示されることを検証してください。"
    );
    let action = tr!(
        lang,
        "Find out what {pattern} is for",
        "{pattern} の役割を確認する"
    );
    let expect = tr!(
        lang,
        "its own heading and content are visible, and not a login or an error page",
        "ログイン画面やエラー画面ではなく、そのページの見出しと内容が表示される"
    );
    Instruction {
        focus_areas: vec![
            tr!(lang, "who may open it", "閲覧できるユーザー"),
            tr!(lang, "heading and main content", "見出しと主な内容"),
        ],
        squares: vec![page.id().to_owned()],
        cases: Case::opens(plain, action, expect, lang),
        ..Instruction::new(
            page.id(),
            InstructionKind::Page,
            page.describe(lang),
            instruction,
            risk,
            lang,
        )
    }
}
