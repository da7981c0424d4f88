//! Finds the sheets that apply to each tree of a page.

use rustc_hash::FxHashMap;
use url::Url;

use super::computed::PageSheets;
use super::media::Device;
use super::prelude::LayerPath;
use super::rule_set::Source;
use crate::dom::Page;
use crate::dom::tree::{CssText, Element, NodeId, NodeKind};

/// The imports followed from one sheet. Repeated imports can multiply at each level.
const MAX_IMPORTS: usize = 256;

impl Page<'_> {
    /// The URLs of linked and imported sheets that would have applied but are not at hand.
    pub fn missing_sheets(&self) -> Vec<String> {
        self.sheets().missing.clone()
    }

    pub(super) fn sheets(&self) -> &PageSheets {
        self.styles.sheets.get_or_init(|| Loader::new(self).load())
    }
}

struct Loader<'p> {
    page: &'p Page<'p>,
    device: Device,
    sources: Vec<Source>,
    missing: Vec<String>,
    /// The sheets whose imports are being followed.
    open: Vec<Url>,
    imports_left: usize,
    place: Option<NodeId>,
}

impl<'p> Loader<'p> {
    fn new(page: &'p Page<'p>) -> Self {
        let device = page.env.device();
        Self {
            page,
            device,
            sources: Vec::new(),
            missing: Vec::new(),
            open: Vec::new(),
            imports_left: 0,
            place: None,
        }
    }

    fn load(mut self) -> PageSheets {
        let doc = self.page.doc;
        let mut owners = self.page.relations().sheet_owners.clone();
        // Adopted sheets come after the others of their tree.
        owners.sort_by_key(|&owner| (doc.scope(owner), doc.element(owner).is_none()));
        let mut rule_sets = FxHashMap::default();
        for tree in owners.chunk_by(|&left, &right| doc.scope(left) == doc.scope(right)) {
            let mut preferred_title = None;
            for &owner in tree {
                if doc
                    .element(owner)
                    .is_none_or(|element| self.applies(element, &mut preferred_title))
                {
                    self.add_owner(owner);
                }
            }
            rule_sets.insert(
                doc.scope(tree[0]),
                self.page.env.cache.rule_set(&self.sources, self.device),
            );
            self.sources.clear();
        }
        self.missing.sort();
        self.missing.dedup();
        PageSheets {
            rule_sets,
            missing: self.missing,
        }
    }

    /// Of the sheets with a title, only those that share the first one's are in use.
    fn applies<'e>(&self, owner: &'e Element, preferred_title: &mut Option<&'e str>) -> bool {
        let has_rel = |wanted| {
            owner
                .words("rel")
                .any(|rel| rel.eq_ignore_ascii_case(wanted))
        };
        let is_css =
            |kind: &str| kind.is_empty() || kind.to_ascii_lowercase().starts_with("text/css");
        let title = owner.attr("title").filter(|title| !title.is_empty());
        (owner.is("style")
            || has_rel("stylesheet") && !has_rel("alternate") && !owner.has_attr("disabled"))
            && owner.attr("type").is_none_or(is_css)
            && title.is_none_or(|title| *preferred_title.get_or_insert(title) == title)
            && owner
                .attr("media")
                .is_none_or(|media| self.device.matches(media))
    }

    fn add_owner(&mut self, owner: NodeId) {
        let (page, doc) = (self.page, self.page.doc);
        self.place = page.parent_element(owner);
        self.imports_left = MAX_IMPORTS;
        if doc.tag(owner) == "link" {
            let href = doc
                .attr(owner, "href")
                .filter(|href| !href.trim().is_empty());
            if let Some(url) = href.and_then(|href| page.resolve_url(href)) {
                self.add_url(url, Vec::new());
            }
        } else if let NodeKind::Sheet(css) = doc.kind(doc.children(owner).next().unwrap_or(owner)) {
            self.add_text(css, None, Vec::new());
        }
    }

    fn add_url(&mut self, mut url: Url, layer: LayerPath) {
        url.set_fragment(None);
        if self.open.contains(&url) {
            return;
        }
        let Some(css) = (self.page.env.sheet_at)(url.as_str()).or_else(|| inline_data(&url)) else {
            // A `data:` URL is the whole sheet, and too long to report.
            let name = if url.scheme() == "data" {
                "data:text/css".into()
            } else {
                url.into()
            };
            return self.missing.push(name);
        };
        self.open.push(url.clone());
        self.add_text(&css, Some(&url), layer);
        self.open.pop();
    }

    fn add_text(&mut self, css: &CssText, url: Option<&Url>, layer: LayerPath) {
        let sheet = self.page.env.cache.sheet(css, self.device);
        let place = self.place.filter(|_| sheet.depends_on_place);
        let source = |preamble| Source {
            sheet: sheet.clone(),
            hash: css.hash,
            layer: layer.clone(),
            preamble,
            place,
        };
        if sheet.layers_before_imports > 0 {
            self.sources.push(source(true));
        }
        for import in &sheet.imports {
            let resolved = Url::options()
                .base_url(url.or(self.page.base_url()))
                .parse(&import.href);
            if let (Ok(resolved), Some(left)) = (resolved, self.imports_left.checked_sub(1)) {
                self.imports_left = left;
                self.add_url(resolved, [layer.as_slice(), &import.layer].concat());
            }
        }
        self.sources.push(source(false));
    }
}

/// The sheet in a `data:` URL that is not in Base64.
fn inline_data(url: &Url) -> Option<CssText> {
    let (kind, body) = url.as_str().strip_prefix("data:")?.split_once(',')?;
    let text = || percent_encoding::percent_decode_str(body).decode_utf8_lossy();
    (!kind.ends_with(";base64")).then(|| CssText::new(text().into()))
}
