//! Icons, which are often all that tells one button from the next.

use itertools::Itertools;

use super::Page;
use super::css::{escape_identifier, quote};
use super::tree::{Element, NodeId};
use crate::judge::volatile::looks_generated;
use crate::text::{pattern, words};
use crate::words::ICON_CLASS;

/// How far into a control its icon is looked for.
const MAX_NODES: usize = 24;

pub struct Icon {
    /// Such as `arrow back`.
    pub name: String,
    /// The CSS that finds it, if an attribute or a class names it.
    pub css: Option<String>,
}

impl Page<'_> {
    /// The words that an icon font draws as pictures inside an element, such as `arrow_back`.
    pub(super) fn ligatures(&self, id: NodeId) -> Vec<String> {
        pattern!(LIGATURE, "^[a-z][a-z0-9]*(_[a-z0-9]+)*$");
        let drawn = |node| {
            let element = self.doc.element(node)?;
            let is_icon = element.has_attr("data-icon")
                || element.tag.ends_with("-icon")
                || element.is_called(&ICON_CLASS)
                || element.is("i") && element.has_attr("class");
            let text = || {
                element
                    .attr("data-icon")
                    .map_or_else(|| self.source_text(node), str::to_owned)
            };
            (is_icon && self.doc.child_elements(node).next().is_none())
                .then(text)
                .filter(|text| LIGATURE.is_match(text))
        };
        self.doc
            .descendants(id)
            .take(10 * MAX_NODES)
            .filter_map(drawn)
            .collect()
    }

    pub fn icon(&self, id: NodeId) -> Option<Icon> {
        let ligatures = self.ligatures(id);
        let inner = self.doc.descendants(id).take(MAX_NODES);
        let named = inner.chain([id]).find_map(|node| {
            let element = self.doc.element(node)?;
            let is_empty = || self.doc.children(node).next().is_none();
            let is_picture = matches!(&*element.tag, "svg" | "use" | "img" | "i")
                || element.tag.ends_with("-icon")
                || is_empty() && !element.is_field();
            // The class of a ligature, such as `material-icons`, names only its font.
            let by_class = || icon_by_class(element).filter(|_| ligatures.is_empty());
            is_picture.then(|| self.icon_by_attribute(element).or_else(by_class))?
        });
        let by_ligature = || {
            Some(Icon {
                name: words(ligatures.first()?),
                css: None,
            })
        };
        named
            .filter(|icon| icon.css.is_some())
            .or_else(by_ligature)
            .or_else(|| self.icon_by_file(id))
    }

    fn icon_by_attribute(&self, element: &Element) -> Option<Icon> {
        ["data-icon", "icon", "name"]
            .into_iter()
            .chain(self.env.test_id_attribute.split(','))
            .find_map(|attribute| {
                let value = element
                    .attr(attribute)
                    .filter(|value| !looks_generated(value))?;
                Some(Icon {
                    name: icon_name(value)?,
                    css: Some(format!("[{attribute}={}]", quote(value))),
                })
            })
    }

    fn icon_by_file(&self, id: NodeId) -> Option<Icon> {
        self.doc.descendants(id).take(MAX_NODES).find_map(|node| {
            let element = self.doc.element(node)?;
            let address = ["href", "xlink:href", "src"]
                .iter()
                .find_map(|name| element.attr(name));
            let file = address
                .filter(|address| !address.starts_with("data:"))?
                .rsplit(['/', '#'])
                .next()?;
            let stem = file
                .split(['.', '?'])
                .next()
                .filter(|stem| !looks_generated(stem))?;
            Some(Icon {
                name: icon_name(stem)?,
                css: None,
            })
        })
    }

    /// What a drawing without a name is made of.
    pub fn icon_shape(&self, id: NodeId) -> Option<&str> {
        let mut inner = self.doc.descendants(id).take(MAX_NODES);
        inner.find_map(|node| self.doc.attr(node, "d"))
    }
}

fn icon_name(token: &str) -> Option<String> {
    let all = words(token);
    let name = all.split(' ').filter(|word| *word != "icon").join(" ");
    name.contains(char::is_alphabetic).then_some(name)
}

/// An icon set writes its own name before each icon's: `set set-trash`, `set-solid set-trash` or `icon-trash`.
fn icon_by_class(element: &Element) -> Option<Icon> {
    let classes = || {
        element
            .words("class")
            .filter(|class| escape_identifier(class) == *class)
    };
    let icons = classes().filter_map(|class| {
        let (set, name) = class.split_once('-')?;
        let is_in_set = |other: &str| other != class && set.len() > 1 && other.starts_with(set);
        let is_alone = element.is("i") && classes().count() == 1;
        let is_icon = set.contains("icon") || is_alone || classes().any(is_in_set);
        let name =
            icon_name(name).filter(|name| is_icon && name.starts_with(char::is_alphabetic))?;
        Some(Icon {
            name,
            css: Some(format!(".{class}")),
        })
    });
    // A style comes before the icon, and a size, such as `lg`, after it.
    icons.max_by_key(|icon| icon.name.len() > 2)
}
