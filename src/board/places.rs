//! Which URLs belong to the app, and which page each one is.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use url::Url;

use crate::config::CoverageConfig;
use crate::evidence::recording::{Call, Recording};
use crate::urls::pattern::{Template, is_of_family, path_of, site_of, tidy, with_ids};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub pattern: Rc<str>,
    /// The language that the config's `:locale` found in the URL, if any.
    pub locale: Rc<str>,
    /// The config named this pattern, so no evidence may change it.
    pub is_configured: bool,
    /// The URL to go to: without its origin, unless that is one of the config's further origins.
    pub address: Rc<str>,
}

pub struct Places<'c> {
    config: &'c CoverageConfig,
    templates: Vec<Template>,
    sites: BTreeSet<String>,
    /// The config's further origins, which stay in a pattern, by site.
    further: BTreeMap<String, String>,
    /// Patterns that evidence showed to be one page.
    merged: FxHashMap<Rc<str>, Rc<str>>,
    families: BTreeSet<Rc<str>>,
    known: RefCell<FxHashMap<String, Option<Place>>>,
    used_templates: RefCell<BTreeSet<usize>>,
}

impl<'c> Places<'c> {
    pub fn new<'e>(
        config: &'c CoverageConfig,
        targets: &[&str],
        recordings: impl IntoIterator<Item = &'e Recording>,
    ) -> Self {
        let site = |url: &str| site_of(&Url::parse(url).ok()?);
        let mut sites: BTreeSet<_> = targets.iter().filter_map(|url| site(url)).collect();
        let mut first_stops: BTreeMap<String, usize> = BTreeMap::new();
        for recording in recordings {
            let opened = recording
                .steps
                .iter()
                .filter(|step| step.call == Call::Goto)
                .filter_map(|step| step.value.as_deref());
            let mut visited = opened.chain(recording.views.iter().map(|view| view.url.as_str()));
            match recording.base_url.as_deref().and_then(site) {
                Some(base) => drop(sites.insert(base)),
                None => visited
                    .find_map(site)
                    .into_iter()
                    .for_each(|first| *first_stops.entry(first).or_default() += 1),
            }
        }
        // With no base URL, the app is where most tests begin. Its port may change from run to run.
        let host = |site: &str| {
            site.rsplit_once(':')
                .map_or(site, |(host, _)| host)
                .to_owned()
        };
        let busiest = first_stops
            .iter()
            .max_by_key(|(_, tests)| **tests)
            .map(|(site, _)| host(site));
        let is_named = first_stops.keys().any(|first| sites.contains(first));
        let hosts: BTreeSet<_> = sites
            .iter()
            .map(|site| host(site))
            .chain(busiest.filter(|_| !is_named))
            .collect();
        sites.extend(
            first_stops
                .into_keys()
                .filter(|first| hosts.contains(&host(first))),
        );
        let further = config.origins.iter().filter_map(|origin| {
            let url = Url::parse(origin.trim()).ok()?;
            Some((site_of(&url)?, url.origin().ascii_serialization()))
        });
        Self {
            config,
            templates: config
                .patterns
                .iter()
                .map(|source| Template::new(source))
                .collect(),
            further: further.collect(),
            sites,
            merged: FxHashMap::default(),
            families: BTreeSet::new(),
            known: RefCell::default(),
            used_templates: RefCell::default(),
        }
    }

    pub fn merge(&mut self, merged: FxHashMap<Rc<str>, Rc<str>>) {
        self.families = merged.values().cloned().collect();
        self.merged = merged;
        self.known.take();
    }

    /// `None` if the URL is not the app's.
    pub fn of(&self, url: &str) -> Option<Place> {
        if let Some(known) = self.known.borrow().get(url) {
            return known.clone();
        }
        let place = Url::parse(url).ok().and_then(|url| {
            let site = site_of(&url)?;
            let origin = if self.sites.contains(&site) {
                ""
            } else {
                self.further.get(&site)?
            };
            let address = if url.scheme() == "file" {
                url.as_str()
            } else {
                &url[url::Position::BeforePath..]
            };
            Some(self.place(origin, &path_of(&url), address))
        });
        self.known
            .borrow_mut()
            .insert(url.to_owned(), place.clone());
        place
    }

    /// A page that the config, a sitemap or an agent names, by path or by URL.
    pub fn named(&self, page: &str) -> Option<Place> {
        if page.starts_with('/') {
            Some(self.place("", &tidy(page), page))
        } else {
            self.of(page)
        }
    }

    /// The same, for a source that is about the app whatever origin it gives, such as a sitemap.
    pub fn named_on_any_origin(&self, page: &str) -> Option<Place> {
        self.named(page)
            .or_else(|| self.named(&Url::parse(page).ok()?[url::Position::BeforePath..]))
    }

    /// A page that a sitemap or a crawl found. It joins a family of slugs that the traces have shown.
    pub fn discovered(&self, url: &str) -> Option<Place> {
        let place = self.named_on_any_origin(url)?;
        let family = self
            .families
            .iter()
            .find(|family| !place.is_configured && is_of_family(&place.pattern, family));
        Some(Place {
            pattern: family.unwrap_or(&place.pattern).clone(),
            ..place
        })
    }

    fn place(&self, origin: &str, path: &str, address: &str) -> Place {
        let fit = self
            .templates
            .iter()
            .enumerate()
            .find_map(|(index, template)| Some((index, template.fit(path)?)));
        let (pattern, locale) = match fit {
            Some((index, locale)) => {
                self.used_templates.borrow_mut().insert(index);
                (self.templates[index].pattern.clone(), locale)
            }
            None => (with_ids(path), ""),
        };
        let pattern: Rc<str> = format!("{origin}{pattern}").into();
        let pattern = self.merged.get(&pattern).cloned().unwrap_or(pattern);
        let group = self
            .config
            .groups
            .iter()
            .find(|group| group.matcher().matches_page(&pattern));
        let group = group.and_then(|group| group.url.as_ref());
        Place {
            is_configured: fit.is_some() || group.is_some(),
            pattern: group.map_or(pattern, |url| url.source.as_str().into()),
            locale: locale.into(),
            address: format!("{origin}{address}").into(),
        }
    }

    pub fn unused_origins(&self) -> Vec<String> {
        let known = self.known.borrow();
        let is_used = |(site, origin): &(&String, &String)| {
            self.sites.contains(*site)
                || known
                    .values()
                    .flatten()
                    .any(|place| place.address.starts_with(*origin))
        };
        self.further
            .iter()
            .filter(|further| !is_used(further))
            .map(|(_, origin)| origin.clone())
            .collect()
    }

    pub fn unused_patterns(&self) -> Vec<String> {
        let used = self.used_templates.borrow();
        let unused = self
            .templates
            .iter()
            .enumerate()
            .filter(|(index, _)| !used.contains(index));
        unused
            .map(|(_, template)| template.source.clone())
            .collect()
    }
}
