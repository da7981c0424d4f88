//! What pictures share. Each stylesheet is prepared once, however many pictures have it.

use std::cell::RefCell;
use std::sync::Arc;

use url::Url;

use super::css::{Source, stand_alone};
use super::resources::Resources;
use crate::cache::Recent;
use crate::dom::tree::CssText;
use crate::text::hash;

/// A stylesheet or an image.
#[derive(Clone)]
pub struct Part {
    pub hash: String,
    pub text: Arc<str>,
}

impl Part {
    pub fn new(text: &str) -> Self {
        Self {
            hash: hash(text),
            text: text.into(),
        }
    }
}

/// By the hash of the sheet's own text.
pub struct SheetParts(Recent<Arc<Made>>);

struct Made {
    part: Part,
    references: Vec<Reference>,
}

/// An import, an image or a font. Another page may find another file under the same words.
struct Reference {
    href: String,
    /// The imported sheet that has it, if any.
    within: Option<Url>,
    found: Option<u64>,
}

impl Default for SheetParts {
    fn default() -> Self {
        Self(Recent::new(32 << 20, |made| made.part.text.len()))
    }
}

impl SheetParts {
    pub fn part_for(&self, css: &CssText, base: Option<&Url>, resources: &Resources) -> Part {
        let is_unchanged = |own: &Reference| {
            let url = resources.resolve(&own.href, own.within.as_ref().or(base));
            url.map(|url| resources.identity(&url)) == own.found
        };
        if let Some(made) = self.0.get(css.hash)
            && made.references.iter().all(is_unchanged)
        {
            return made.part.clone();
        }
        let recorder = Recorder {
            resources,
            base,
            references: RefCell::default(),
        };
        let part = Part::new(
            &resources
                .masker
                .mask_known(&stand_alone(&css.text, base, &recorder)),
        );
        let made = Made {
            part: part.clone(),
            references: recorder.references.take(),
        };
        self.0.insert(css.hash, Arc::new(made));
        part
    }
}

struct Recorder<'a, 'v> {
    resources: &'a Resources<'a, 'v>,
    base: Option<&'a Url>,
    references: RefCell<Vec<Reference>>,
}

impl Source for Recorder<'_, '_> {
    fn resolve(&self, href: &str, base: Option<&Url>) -> Option<Url> {
        let url = self.resources.resolve(href, base);
        if !href.starts_with("data:") {
            self.references.borrow_mut().push(Reference {
                href: href.to_owned(),
                within: base.filter(|_| base != self.base).cloned(),
                found: url.as_ref().map(|url| self.resources.identity(url)),
            });
        }
        url
    }

    fn sheet(&self, url: &Url) -> Option<CssText> {
        self.resources.sheet(url)
    }

    fn inline(&self, url: &Url) -> Option<String> {
        self.resources.inline(url)
    }
}
