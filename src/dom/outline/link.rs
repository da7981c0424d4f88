//! Whether a link leads to a page.

use url::Url;

use super::traits::{asks_first, declared_method};
use crate::dom::Page;
use crate::dom::tree::{Element, NodeId};
use crate::urls;
use crate::words::CURRENT_CLASS;

/// Where a link leads, or `None` if it is a control: it runs a script, or downloads a file.
pub fn destination(page: &Page, id: NodeId) -> Option<Url> {
    let element = page
        .doc
        .element(id)
        .filter(|element| element.is("a") || element.is("area"))?;
    let href = element.attr("href")?.trim();
    // The last of a trail of links often leads to the page itself.
    let is_in_navigation = || {
        page.lineage(id)
            .take(4)
            .any(|up| page.role(up) == Some("navigation"))
    };
    let is_plain = || {
        !element.attributes.iter().any(|(name, _)| {
            name.starts_with("on")
                || name.starts_with("data-")
                || &**name == "role"
                || &**name == "aria-expanded"
        })
    };
    let is_in_a_trail = || {
        page.doc.parent(id).is_some_and(|item| {
            page.doc.tag(item) == "li"
                && page
                    .doc
                    .parent(item)
                    .is_some_and(|list| page.doc.tag(list) == "ol")
        })
    };
    if href.is_empty() && is_in_navigation() && is_plain() && is_in_a_trail() {
        return page.resolve_url("");
    }
    if matches!(href, "" | "#" | "#!") || element.has_attr("download") || is_sent_by_script(element)
    {
        return None;
    }
    if let Some(anchor) = href
        .strip_prefix('#')
        .filter(|anchor| !urls::is_route(anchor))
    {
        let opens_something = ["aria-expanded", "aria-controls", "aria-haspopup", "onclick"]
            .iter()
            .any(|name| element.has_attr(name));
        let anchor = percent_encoding::percent_decode_str(anchor).decode_utf8_lossy();
        let scrolls = anchor == "top"
            || page
                .by_id(id, &anchor)
                .is_some_and(|target| page.is_rendered(target));
        if opens_something || !scrolls || page.role(id) != Some("link") {
            return None;
        }
    }
    let url = page.resolve_url(href)?;
    let is_own_file = urls::is_download(url.path())
        && page
            .resolve_url("")
            .is_some_and(|here| here.origin() == url.origin());
    (url.scheme() != "javascript" && url.scheme() != "blob" && !is_own_file).then_some(url)
}

/// A script makes the request, and the browser stays on the page or goes wherever the response says.
fn is_sent_by_script(link: &Element) -> bool {
    let is_remote = link
        .attributes
        .iter()
        .any(|(name, value)| name.ends_with("-remote") && &**value != "false");
    is_remote || declared_method(link).is_some() || asks_first(link)
}

/// The link to a page that a button or a menu's entry is only the face of.
pub fn around(page: &Page, id: NodeId) -> Option<NodeId> {
    let link = page
        .doc
        .ancestors(id)
        .take(3)
        .find(|&up| page.doc.tag(up) == "a")?;
    let is_its_face =
        matches!(page.role(id), Some("button" | "menuitem")) && page.text(link) == page.text(id);
    destination(page, link)
        .filter(|_| is_its_face)
        .map(|_| link)
}

/// The URL that a link to no page asks for.
pub fn target(page: &Page, id: NodeId) -> Option<Url> {
    let href = page
        .doc
        .attr(id, "href")
        .filter(|href| !href.is_empty() && !href.starts_with('#'))?;
    page.resolve_url(href)
        .filter(|url| url.scheme().starts_with("http"))
}

pub fn is_default_tab(page: &Page, id: NodeId, destination: &str) -> bool {
    let is_current = |element: &Element| {
        ["aria-current", "aria-selected"]
            .iter()
            .any(|name| element.attr(name).is_some_and(|value| value != "false"))
            || element.is_called(&CURRENT_CLASS)
    };
    let item = page
        .doc
        .parent(id)
        .filter(|&parent| page.doc.tag(parent) == "li");
    let is_below = |here: Url| {
        destination
            .strip_prefix(here.as_str())
            .is_some_and(|rest| rest.starts_with(['?', '/']) && !rest[1..].contains(['/', '&']))
    };
    [Some(id), item]
        .into_iter()
        .flatten()
        .filter_map(|node| page.doc.element(node))
        .any(is_current)
        && page.resolve_url("").is_some_and(is_below)
}
