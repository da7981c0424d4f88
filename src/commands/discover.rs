//! `plan --sitemap` and `plan --crawl`

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;

use super::context::Context;
use crate::analysis::output::Coverage;
use crate::board::origins::Origins;
use crate::board::places::Places;
use crate::evidence::Discovery;
use crate::exit::Exit;
use crate::lang::{count, tr};
use crate::planning::discovered;
use crate::services::{crawl, sitemap};
use crate::store;
use crate::urls::web_url;

/// How many of a long list the log shows.
const LISTED: usize = 10;

/// Where to look for pages that no test has seen.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub sitemaps: &'a [String],
    pub crawl: bool,
}

/// `None` if there is no source.
pub fn run(
    context: &Context,
    sources: Sources,
    app_url: Option<&str>,
) -> Result<Option<Vec<Discovery>>> {
    if sources.sitemaps.is_empty() && !sources.crawl {
        return Ok(None);
    }
    let origins = Origins::new(&context.config.coverage, app_url.as_slice(), []);
    let places = Places::new(&context.config.coverage, origins);
    let mut found = Vec::new();
    for source in sources.sitemaps {
        found.extend(from_sitemap(context, source, &places)?);
    }
    if sources.crawl {
        found.extend(from_crawl(context, app_url, &places)?);
    }
    // What the crawl learnt of a URL outweighs the sitemap's bare word.
    let statuses = found
        .into_iter()
        .map(|page| (context.masker.mask_name(&page.url), page.status));
    let pages = BTreeMap::from_iter(statuses).into_iter();
    Ok(Some(
        pages
            .map(|(url, status)| Discovery { url, status })
            .collect(),
    ))
}

/// A finished loop opens no iteration to keep new pages in, so they are only listed.
pub fn after_the_loop(
    context: &Context,
    sources: Sources,
    typed_url: Option<&str>,
    coverage: &Coverage,
) -> Result<()> {
    let app_url = typed_url.or(coverage.target_url.as_deref());
    let found = run(context, sources, app_url)?.unwrap_or_default();
    let missing = discovered::off_the_board(context.config, Some(coverage), app_url, &found);
    if !missing.is_empty() {
        let (number, pages) = (missing.len(), count(missing.len(), "page"));
        context.warn(tr!(
                context.lang,
                "the report lacks {pages}, which a finished loop cannot plan. Name them under `coverage.known_pages` and analyze again, or start over with --fresh",
                "レポートにないページが {number} 件ありますが、ループが終了しているため計画できません。`coverage.known_pages` に追加して analyze をやり直すか、--fresh で最初から始めてください"
            ));
        list(
            context,
            missing
                .iter()
                .map(|place| place.pattern.to_string())
                .collect(),
        );
    }
    Ok(())
}

fn from_sitemap(context: &Context, source: &str, places: &Places) -> Result<Vec<Discovery>> {
    let (config, masker, lang) = (context.config, context.masker, context.lang);
    let shown = masker.mask(source);
    let exit = if web_url(source).is_ok() {
        Exit::Service
    } else {
        Exit::Input
    };
    let listed = sitemap::read(source, config)
        .map_err(|cause| exit.because(format!("{shown}: {}", context.explain(&cause))))?;
    let all = listed.len();
    let kept = sitemap::sample(listed, config, places);
    let (urls, number) = (count(all, "URL"), kept.len());
    context.say(tr!(
        lang,
        "{shown} lists {urls}; kept {number}",
        "{shown} の URL {all} 件のうち {number} 件を使います"
    ));
    Ok(kept)
}

fn from_crawl(context: &Context, app_url: Option<&str>, places: &Places) -> Result<Vec<Discovery>> {
    let (config, masker, lang) = (context.config, context.masker, context.lang);
    let start = app_url.and_then(|url| web_url(url).ok()).ok_or_else(|| {
        Exit::Usage.because(tr!(
            "--crawl needs the app's URL: give --url",
            "--crawl にはアプリの URL が必要です。--url を指定してください"
        ))
    })?;
    let shown = masker.mask(start.as_str());
    context.say(tr!(
        lang,
        "Crawling {shown}",
        "{shown} をクロールしています"
    ));
    let mut crawl = crawl::run(&start, config, places).map_err(|cause| {
        Exit::Service.because(masker.mask(&tr!(
            "cannot crawl {shown}: {cause:#}",
            "{shown} をクロールできません: {cause:#}"
        )))
    })?;
    let (number, skipped) = (crawl.pages.len(), crawl.skipped.len());
    let urls = count(number, "URL");
    context.say(tr!(
        lang,
        "The crawl found {urls}, and left out {skipped}",
        "クロールで URL が {number} 件見つかりました（除外 {skipped} 件）"
    ));
    list(context, crawl.skipped);
    if let Some(why) = crawl.incomplete {
        context.warn(tr!(
            lang,
            "the crawl is incomplete: {why}",
            "クロールは不完全です: {why}"
        ));
        // Otherwise a slow day would take pages off the board, and so raise the figure.
        let earlier = last_discovered(context)?.into_iter();
        crawl.pages.splice(0..0, earlier.filter(Discovery::works));
    }
    Ok(crawl.pages)
}

fn last_discovered(context: &Context) -> Result<Vec<Discovery>> {
    let mut all = store::plans(context.workspace).map_ok(|plan| plan.discovered);
    all.find(|found| !found.as_ref().is_ok_and(Vec::is_empty))
        .unwrap_or(Ok(Vec::new()))
}

fn list(context: &Context, lines: Vec<String>) {
    for line in lines.iter().take(LISTED) {
        context.say(format!("  {}", context.masker.mask(line)));
    }
    if let Some(more @ 1..) = lines.len().checked_sub(LISTED) {
        context.say(tr!(context.lang, "  and {more} more", "  ほか {more} 件"));
    }
}
