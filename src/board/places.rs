//! Which URLs belong to the app, and which page each one is.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::origins::Origins;
use crate::config::CoverageConfig;
use crate::evidence::recording::View;
use crate::judge::volatile::unique_suffix;
use crate::urls;
use crate::urls::pattern::{
    Template, could_name_a_page, is_of_family, path_of, site_of, tidy, with_ids_except, with_slugs,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub pattern: Rc<str>,
    /// The pattern before evidence folded the names of records in it.
    pub unfolded: Rc<str>,
    /// The language that the config's `:locale` found in the URL, if any.
    pub locale: Rc<str>,
    /// The config or the app's router named this pattern, so no evidence may change it.
    pub is_configured: bool,
    /// The URL to go to: without its origin, unless that is not the app's main one.
    pub address: Rc<str>,
}

pub struct Places<'c> {
    config: &'c CoverageConfig,
    templates: Vec<Template>,
    pub origins: Origins,
    /// The patterns of the app's own router, if the explorer could read them.
    routes: Vec<String>,
    /// The paths that evidence showed to end in a record's name, once it has been weighed.
    records: Option<FxHashSet<String>>,
    parameters: Parameters,
    /// Segments that look like ids and are names: the codes of screens, and what tests made up.
    names_like_ids: FxHashSet<String>,
    /// The patterns at which the app only says that it has no such page, or another program answers.
    dead_ends: BTreeSet<Rc<str>>,
    known: RefCell<FxHashMap<String, Option<Place>>>,
    used_templates: RefCell<BTreeSet<usize>>,
}

impl<'c> Places<'c> {
    pub fn new(config: &'c CoverageConfig, origins: Origins) -> Self {
        Self {
            config,
            templates: config
                .patterns
                .iter()
                .map(|source| Template::new(source))
                .collect(),
            origins,
            routes: Vec::new(),
            records: None,
            parameters: Parameters::default(),
            names_like_ids: FxHashSet::default(),
            dead_ends: BTreeSet::new(),
            known: RefCell::default(),
            used_templates: RefCell::default(),
        }
    }

    pub fn follow_routes(&mut self, routes: Vec<String>) {
        self.routes = routes;
        self.known.take();
    }

    pub fn keep_names(&mut self, names_like_ids: FxHashSet<String>) {
        self.names_like_ids = names_like_ids;
        self.known.take();
    }

    pub fn fold_slugs(&mut self, records: FxHashSet<String>) {
        self.records = Some(records);
        self.known.take();
    }

    pub fn split_by(&mut self, parameters: Parameters) {
        self.parameters = parameters;
        self.known.take();
    }

    pub fn leave_out(&mut self, dead_ends: BTreeSet<Rc<str>>) {
        self.dead_ends = dead_ends;
        self.known.take();
    }

    /// `None` if the URL is not the app's.
    pub fn of(&self, url: &str) -> Option<Place> {
        if let Some(known) = self.known.borrow().get(url) {
            return known.clone();
        }
        let place = Url::parse(url).ok().and_then(|url| {
            let origin = self.origins.prefix_of(&site_of(&url)?)?;
            let address = if url.scheme() == "file" {
                url.as_str()
            } else {
                &url[url::Position::BeforePath..]
            };
            let mut place = self.place(origin, &path_of(&url), address);
            if !origin.is_empty() {
                // The pattern's origin may be a wildcard, to which no browser can go.
                place.address = (url.origin().ascii_serialization() + address).into();
            }
            Some(place).filter(|place| !self.dead_ends.contains(&place.pattern))
        });
        self.known
            .borrow_mut()
            .insert(url.to_owned(), place.clone());
        place
    }

    /// The page that a view's controls are on. A frame with no URL of the app's is part of its host.
    pub fn of_view(&self, view: &View) -> Option<Place> {
        self.of(&view.url)
            .or_else(|| self.of(view.host_url.as_deref()?))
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

    /// A page that a sitemap or a crawl found. Unless the traces showed it, it joins a family of slugs that they showed.
    pub fn discovered(&self, url: &str, shown: &BTreeSet<Rc<str>>) -> Option<Place> {
        let place = self.named_on_any_origin(url)?;
        let is_open = !place.is_configured && !shown.contains(&place.pattern);
        // At the root any page would fit.
        let families = shown
            .iter()
            .filter(|family| is_open && family.contains(":slug") && !family.starts_with("/:slug"));
        let family = families
            .into_iter()
            .find(|family| is_of_family(&place.pattern, family));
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
            None => (
                urls::language::fold(&with_ids_except(path, |name| {
                    self.names_like_ids.contains(name)
                })),
                "",
            ),
        };
        let unfolded: Rc<str> = format!("{origin}{pattern}").into();
        let (routed, is_routed) = urls::routes::fold(&self.routes, &pattern);
        let pattern = if fit.is_some() {
            unfolded.clone()
        } else if is_routed {
            format!("{origin}{routed}").into()
        } else {
            self.by_evidence(&format!("{origin}{routed}"), address)
                .into()
        };
        let group = self.config.groups.iter().find(|group| {
            [&*pattern, &unfolded]
                .into_iter()
                .any(|page| group.matcher().matches_page(page))
        });
        let group = group.and_then(|group| group.url.as_ref());
        Place {
            is_configured: fit.is_some() || is_routed || group.is_some(),
            pattern: group.map_or(pattern, |url| url.source.as_str().into()),
            unfolded,
            locale: locale.into(),
            address: address.into(),
        }
    }

    fn by_evidence(&self, pattern: &str, address: &str) -> String {
        let Some(records) = &self.records else {
            return pattern.to_owned();
        };
        // Another run's records have other names, and its baseline must fit too.
        let is_one_off = |path: &str| {
            path.rsplit_once('/').is_some_and(|(before, last)| {
                !before.ends_with('/') && unique_suffix(last).is_some()
            })
        };
        let path = with_slugs(pattern, |path| records.contains(path) || is_one_off(path));
        let Some(names) = self.parameters.get(path.as_str()) else {
            return path;
        };
        let naming = urls::parameters(address)
            .filter(|(name, value)| names.contains(name) && could_name_a_page(value));
        match naming
            .sorted()
            .map(|(name, value)| format!("{name}={value}"))
            .join("&")
        {
            query if query.is_empty() => path,
            query => format!("{path}?{query}"),
        }
    }

    pub fn unused_origins(&self) -> Vec<String> {
        let known = self.known.borrow();
        let urls = known.keys().filter_map(|url| Url::parse(url).ok());
        let met = urls.filter_map(|url| site_of(&url)).collect();
        self.origins.unused(&met)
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

/// For a path's pattern, the parameters that name its pages.
pub type Parameters = FxHashMap<Rc<str>, BTreeSet<String>>;
