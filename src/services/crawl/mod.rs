//! Follows an app's links breadth first, signed out and without running its scripts.

mod links;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use url::{Position, Url};

use self::links::Link;
use super::http::{Fault, Response};
use super::robots::Robots;
use super::site::Site;
use crate::board::places::{Place, Places};
use crate::config::Config;
use crate::config::Hazard;
use crate::evidence::Discovery;
use crate::judge::purpose::harm::Judge;
use crate::judge::request::login_pages;
use crate::lang::tr;
use crate::urls;

#[derive(Default)]
pub struct Crawl {
    pub pages: Vec<Discovery>,
    /// Each address that was left out, with the reason.
    pub skipped: Vec<String>,
    /// Why the app may have further pages that links lead to.
    pub incomplete: Option<String>,
}

/// Lets a few URLs of each pattern through.
pub struct Samples {
    taken: BTreeMap<Rc<str>, BTreeSet<Rc<str>>>,
    limit: usize,
}

impl Samples {
    pub fn new(config: &Config) -> Self {
        Self {
            taken: BTreeMap::new(),
            limit: config.discovery.samples_per_pattern.get() as usize,
        }
    }

    pub fn admit(&mut self, place: &Place) -> bool {
        let taken = self.taken.entry(place.pattern.clone()).or_default();
        taken.len() < self.limit && taken.insert(place.address.clone())
    }
}

struct Crawler<'a> {
    config: &'a Config,
    places: &'a Places<'a>,
    site: Site,
    robots: Robots,
    queue: VecDeque<Url>,
    /// What the links to a URL say that it may do. Its keys are all the URLs met so far.
    hazards: BTreeMap<Url, BTreeSet<Hazard>>,
    samples: Samples,
    /// For each URL that was asked for, its status if it proved to be a page.
    answered: BTreeMap<Url, Option<u16>>,
    crawl: Crawl,
}

pub fn run(start: &Url, config: &Config, places: &Places) -> Result<Crawl> {
    let site = Site::new(
        start,
        config,
        u64::from(config.discovery.max_page_kib.get()) << 10,
    );
    let robots = robots_of(start, config).context("robots.txt")?;
    ensure!(
        robots.allows(start),
        tr!(
            "robots.txt forbids it; add the lines `User-agent: othello` and `Allow: /`, or use --sitemap",
            "robots.txt で禁止されています。`User-agent: othello` と `Allow: /` の行を追加するか、--sitemap を使ってください"
        )
    );
    let mut crawler = Crawler {
        config,
        places,
        site,
        robots,
        queue: VecDeque::new(),
        hazards: BTreeMap::new(),
        samples: Samples::new(config),
        answered: BTreeMap::new(),
        crawl: Crawl::default(),
    };
    // The user named this URL, so its wording is not held against it.
    let start = without_secrets_or_anchor(start.clone());
    crawler.hazards.insert(start.clone(), BTreeSet::new());
    crawler.visit(&start)?;
    while let Some(url) = crawler.queue.pop_front() {
        if let Err(why) = crawler.consider(&url) {
            crawler.crawl.incomplete = Some(why.to_string());
            break;
        }
    }
    let crawl = crawler.crawl;
    if !crawl.pages.iter().any(Discovery::works) {
        let answered = crawl
            .pages
            .first()
            .and_then(|page| page.status)
            .map(|status| {
                tr!(
                    "the server answered {status}",
                    "サーバーの応答は {status} でした"
                )
            });
        bail!(
            answered
                .or(crawl.skipped.into_iter().next())
                .unwrap_or_else(|| tr!(
                    "it leads to no HTML page",
                    "HTML のページにたどり着きません"
                ))
        );
    }
    Ok(crawl)
}

/// A site without the file allows everything. One that fails to serve it allows nothing.
fn robots_of(start: &Url, config: &Config) -> Result<Robots> {
    const MAX_BYTES: u64 = 8 << 20;
    let response = Site::new(start, config, MAX_BYTES).get_file(&start.join("/robots.txt")?)?;
    match response.status {
        200..300 => Ok(Robots::parse(&response.body)),
        status @ (429 | 500..) => bail!(tr!(
            "the server answered {status}",
            "サーバーの応答は {status} でした"
        )),
        _ => Ok(Robots::default()),
    }
}

fn without_secrets_or_anchor(mut url: Url) -> Url {
    let _ = (url.set_username(""), url.set_password(None));
    if urls::route_path(&url).is_none() {
        url.set_fragment(None);
    }
    url
}

impl Crawler<'_> {
    fn meet(&mut self, Link { url, text, acts }: Link) {
        if !self.site.has(&url) || urls::is_download(url.path()) {
            return;
        }
        let url = without_secrets_or_anchor(url);
        let rules = &self.config.hazards;
        let hazards = Judge { rules }
            .link(&text, &url[Position::BeforePath..])
            .hazards();
        let known = self.hazards.entry(url.clone()).or_insert_with(|| {
            self.queue.push_back(url.clone());
            BTreeSet::new()
        });
        known.extend(hazards.into_iter().chain(acts.then_some(Hazard::Delete)));
    }

    fn skip(&mut self, url: &Url, why: impl std::fmt::Display) {
        self.crawl
            .skipped
            .push(format!("{}: {why}", &url[Position::BeforePath..]));
    }

    fn keep(&mut self, url: &Url, status: Option<u16>) {
        self.crawl.pages.push(Discovery {
            url: url.to_string(),
            status,
        });
    }

    /// An error ends the crawl.
    fn consider(&mut self, url: &Url) -> Result<()> {
        ensure!(
            !self.site.is_out_of_time(),
            tr!(
                "it reached `discovery.max_seconds` ({})",
                "`discovery.max_seconds`（{}）に達しました",
                self.config.discovery.max_seconds
            )
        );
        let Some(place) = self.places.of(url.as_str()) else {
            return Ok(());
        };
        let hazards = &self.hazards[url];
        let is_ignored = self.config.coverage.ignoring(&place.pattern).is_some();
        if hazards.contains(&Hazard::Delete) || hazards.contains(&Hazard::SignOut) {
            self.skip(
                url,
                tr!(
                    "it may sign out or destroy something",
                    "ログアウトやデータの破棄につながる可能性があります"
                ),
            );
        } else if is_ignored {
            self.skip(url, tr!("the config ignores it", "設定で除外されています"));
        } else if !self.robots.allows(url) {
            self.skip(
                url,
                tr!("robots.txt forbids it", "robots.txt で禁止されています"),
            );
        } else if !self.samples.admit(&place) {
            // Enough of its like have been seen.
        } else if !hazards.is_empty() {
            // It is a page, such as the checkout, but asking for it might buy or send something.
            self.keep(url, None);
        } else {
            self.visit(url)?;
        }
        Ok(())
    }

    fn visit(&mut self, url: &Url) -> Result<()> {
        // The routes after `#` share one document.
        let document = self.site.own(url);
        if !self.answered.contains_key(&document) {
            let limit = self.config.discovery.max_pages;
            ensure!(
                self.answered.len() < limit.get() as usize,
                tr!(
                    "it reached `discovery.max_pages` ({limit})",
                    "`discovery.max_pages`（{limit}）に達しました"
                )
            );
            let status = self.ask(url)?;
            self.answered.insert(document.clone(), status);
        }
        if let Some(status) = self.answered[&document] {
            self.keep(url, Some(status));
        }
        Ok(())
    }

    /// The status, if the URL is a page or a broken link.
    fn ask(&mut self, url: &Url) -> Result<Option<u16>> {
        let response = match self.site.get(url) {
            Ok(response) => response,
            Err(fault) => {
                let advice = if matches!(fault, Fault::TooLarge(_)) {
                    " (`discovery.max_page_kib`)"
                } else {
                    ""
                };
                self.skip(url, format!("{fault}{advice}"));
                self.crawl.incomplete = Some(tr!(
                    "some pages could not be read",
                    "読み込めないページがありました"
                ));
                return Ok(None);
            }
        };
        ensure!(
            response.status != 429,
            tr!(
                "the server keeps answering 429, too many requests",
                "サーバーが 429（リクエスト過多）を返し続けています"
            )
        );
        if response.status >= 500 {
            self.crawl.incomplete = Some(tr!(
                "some pages could not be read",
                "読み込めないページがありました"
            ));
        }
        let is_page = match response.redirect(url) {
            Some(next) => self.follow(url, next),
            None => response.status >= 400 || self.read(url, &response),
        };
        Ok(is_page.then_some(response.status))
    }

    /// Whether `url` is a page all the same: one that asks for a login first. Any other redirect is a mere alias.
    fn follow(&mut self, url: &Url, next: Url) -> bool {
        let is_guarded = login_pages::is_a_detour(url.path(), next.path());
        if !self.site.has(&next) {
            self.skip(
                url,
                tr!(
                    "it redirects to another origin, {}",
                    "別のオリジン {} にリダイレクトされます",
                    next.origin().ascii_serialization()
                ),
            );
        }
        self.meet(Link {
            url: next,
            text: String::new(),
            acts: false,
        });
        is_guarded
    }

    /// Whether the response is a page.
    fn read(&mut self, url: &Url, response: &Response) -> bool {
        let content_type = response.header("content-type").unwrap_or("text/html");
        let is_page = response.status == 200 && content_type.to_ascii_lowercase().contains("html");
        if is_page {
            links::read(&response.body, content_type, url)
                .into_iter()
                .for_each(|link| self.meet(link));
        }
        is_page
    }
}
