//! Which page a stored picture is of, and which squares it shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::origins::Origins;
use super::places::{Place, Places};
use super::square::{ControlSquare, PageSquare};
use super::tally::Tally;
use crate::config::CoverageConfig;
use crate::dom::outline::Control;
use crate::evidence::ids::SquareId;
use crate::evidence::picture::Picture;
use crate::urls;
use crate::urls::pattern::{Template, tidy};

pub struct Placed<'s> {
    pub page: &'s PageSquare,
    /// The id of the square that each of the picture's controls and readouts is, if it is one.
    pub squares: Vec<Option<&'s SquareId>>,
}

/// `None` for a picture of something that is not on the board.
pub fn place<'s>(
    pictures: &[Picture],
    config: &CoverageConfig,
    app_url: Option<&str>,
    pages: &'s [PageSquare],
    controls: &'s [ControlSquare],
    readouts: &'s [ControlSquare],
) -> Vec<Option<Placed<'s>>> {
    let tabs: Vec<_> = pictures
        .iter()
        .map(|picture| picture.host_url.as_deref().unwrap_or(&picture.url))
        .collect();
    let patterns = pages.iter().map(|page| &*page.pattern);
    let places = Places::new(config, Origins::of_board(patterns, app_url, &tabs));
    let finder = Finder {
        places: &places,
        pages: pages.iter().map(|page| (&*page.pattern, page)).collect(),
        folded: pages
            .iter()
            .filter(|page| page.pattern.contains("/:") || page.pattern.contains('?'))
            .map(|page| (template_of(page), page))
            .collect(),
    };
    let with_ids = |square: &'s ControlSquare| {
        square
            .other_ids
            .iter()
            .chain([&square.id])
            .map(move |id| (id, square))
    };
    let by_id = BTreeMap::from_iter(controls.iter().chain(readouts).flat_map(with_ids));
    let on_pages = |square: &'s ControlSquare| {
        let pages = square.pages.iter();
        pages.map(move |page| ((&**page, &square.locator), square))
    };
    let by_locator = BTreeMap::from_iter(readouts.iter().chain(controls).flat_map(on_pages));
    let mut tally = Tally::new(config, &places);
    let mut placed = Vec::new();
    for picture in pictures {
        let found = finder.page(&picture.url);
        let found = found.or_else(|| finder.page(picture.host_url.as_deref()?));
        placed.push(found.map(|(page, place)| {
            let squares = picture.controls.iter().map(|control| {
                if let Some((target, _)) = finder.target(control) {
                    return Some(&target.id);
                }
                let key = tally.key(control, &place)?;
                let mut ids = [key.id(config)].into_iter().chain(key.shared_id());
                // Evidence that is not at hand here can have joined it to another control.
                let square = ids
                    .find_map(|id| by_id.get(&id))
                    .or(by_locator.get(&(&*page.pattern, &control.locator)));
                square.map(|square| &square.id)
            });
            let of_readouts = picture.readouts.iter().map(|readout| {
                let home = Some(&*page.pattern).filter(|_| !readout.shared);
                let square = by_id.get(&SquareId::readout(home, &readout.key));
                let square = square.or(by_locator.get(&(&*page.pattern, &readout.locator)));
                square.map(|square| &square.id)
            });
            Placed {
                page,
                squares: squares.chain(of_readouts).collect(),
            }
        }));
    }
    placed
}

/// A template that fits the patterns of a page's addresses. Unlike one from the config, it keeps its origin.
fn template_of(page: &PageSquare) -> Template {
    let mut template = Template::new(&page.pattern);
    if !page.pattern.starts_with('/') {
        template.pattern = urls::without_query(&page.pattern).to_owned();
    }
    template
}

struct Finder<'a, 's> {
    places: &'a Places<'a>,
    pages: BTreeMap<&'s str, &'s PageSquare>,
    /// The pages that stand for many addresses.
    folded: Vec<(Template, &'s PageSquare)>,
}

impl<'s> Finder<'_, 's> {
    fn page(&self, url: &str) -> Option<(&'s PageSquare, Place)> {
        let place = self.places.of(url)?;
        let given: Vec<_> = urls::parameters(&place.address).collect();
        let fits = |(template, page): &&(Template, &PageSquare)| {
            template.fit(&place.pattern).is_some()
                && urls::parameters(&page.pattern).all(|wanted| given.contains(&wanted))
        };
        let folded = self.folded.iter().filter(fits).map(|(_, page)| *page);
        let named = [&tidy(&place.address), &*place.pattern]
            .map(|pattern| self.pages.get(pattern).copied());
        let candidates = named.into_iter().flatten().chain(folded);
        // The pattern that says the most about the address is its own.
        let page = candidates.min_by_key(|page| {
            (
                page.pattern.matches("/:").count(),
                Reverse(page.pattern.matches('=').count()),
            )
        })?;
        let pattern = Rc::from(&*page.pattern);
        Some((page, Place { pattern, ..place }))
    }

    fn target(&self, link: &Control) -> Option<(&'s PageSquare, Place)> {
        self.page(link.href.as_deref()?)
    }
}
