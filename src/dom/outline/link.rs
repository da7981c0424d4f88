//! Whether a link leads to a page.

use url::Url;

use crate::dom::Page;
use crate::dom::tree::NodeId;
use crate::urls;

/// Where a link leads, or `None` if it is a control: it runs a script, or downloads a file.
pub fn destination(page: &Page, id: NodeId) -> Option<Url> {
    let element = page
        .doc
        .element(id)
        .filter(|element| element.is("a") || element.is("area"))?;
    let href = element.attr("href")?.trim();
    if matches!(href, "" | "#" | "#!") || element.has_attr("download") {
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
