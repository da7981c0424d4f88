//! Every rule about URLs.

pub mod language;
pub mod origin;
pub mod pattern;
pub mod routes;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::lang::tr;
use crate::text::pattern;
use crate::words::{DOWNLOAD_ENDING, INCIDENTAL_PARAMETER, PAGER_PARAMETER};

/// Parses a URL that a person typed.
pub fn web_url(text: &str) -> Result<url::Url, String> {
    url::Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| {
            tr!(
                "give a whole URL, starting with http:// or https://",
                "http:// か https:// で始まる完全な URL を指定してください"
            )
        })
}

/// The decoded segments and parameters of an address.
pub fn parts(address: &str) -> impl Iterator<Item = String> {
    address
        .split(['/', '?', '&', '#'])
        .map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned())
}

/// Whether a fragment names a page of a single-page app, as `#/cart` and `#!cart` do.
pub fn is_route(fragment: &str) -> bool {
    fragment.starts_with(['/', '!'])
}

pub fn route_of(url: &Url) -> Option<&str> {
    url.fragment().filter(|fragment| is_route(fragment))
}

/// The route, if it is a path.
pub fn route_path(url: &Url) -> Option<&str> {
    let route = url.fragment()?.trim_start_matches('!');
    route.starts_with('/').then_some(route)
}

/// A URL without its query, and its route without its query.
pub fn document_and_route(url: &str) -> (&str, &str) {
    let (address, fragment) = url.split_once('#').unwrap_or((url, ""));
    let route = if is_route(fragment) { fragment } else { "" };
    (without_query(address), without_query(route))
}

/// `/a/b` and `/a` for `/a/b/c?d`.
pub fn paths_above(address: &str) -> impl Iterator<Item = &str> {
    let path = without_query(address);
    let ends = path.rmatch_indices('/').map(|(at, _)| at);
    ends.map(|end| &path[..end])
}

/// Whether a pattern ends in a record's id or slug.
pub fn names_a_record(pattern: &str) -> bool {
    let last = pattern.rsplit('/').next();
    last.is_some_and(|last| last.starts_with(':'))
}

pub fn without_query(url: &str) -> &str {
    url.split('?').next().unwrap_or(url)
}

pub fn without_fragment(url: &str) -> &str {
    url.split('#').next().unwrap_or(url)
}

/// `None` for a URL with no host, such as `about:blank`.
pub fn origin_of(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(Url::has_host)?;
    Some(url.origin().ascii_serialization())
}

/// Whether a link to this path downloads or shows a file, and not a page.
pub fn is_download(path: &str) -> bool {
    pattern!(FILE, &format!(r"(?i)\.{}$", DOWNLOAD_ENDING.any()));
    FILE.is_match(path)
}

/// The decoded names and values in the query of an address, and of its route.
pub fn parameters(address: &str) -> impl Iterator<Item = (String, String)> {
    let queries = address
        .split('#')
        .filter_map(|part| Some(part.split_once('?')?.1));
    queries.flat_map(|query| url::form_urlencoded::parse(query.as_bytes()).into_owned())
}

/// Whether a parameter sorts, pages, translates or tracks, or says where to go next.
pub fn is_incidental(name: &str, value: &str) -> bool {
    INCIDENTAL_PARAMETER.is_in(name) || value.parse::<u64>().is_ok() && PAGER_PARAMETER.is_in(name)
}

/// The URL of a download without its query and its ending, and that ending. Any other URL is whole, and has none.
pub fn without_file_ending(url: &str) -> (&str, &str) {
    let file = Some(without_query(url)).filter(|path| is_download(path));
    file.and_then(|file| file.rsplit_once('.'))
        .unwrap_or((url, ""))
}

/// Whether a request went to the page's own app, as `api.shop.example` is for `shop.example`.
pub fn is_same_site(request: &str, page: &str) -> bool {
    let parts = |url| {
        let url = Url::parse(url).ok()?;
        Some((
            url.domain()
                .map(|domain| domain.trim_start_matches("www.").to_owned()),
            url.origin(),
        ))
    };
    match (parts(request), parts(page)) {
        (Some((Some(host), _)), Some((Some(own), _))) if host.ends_with(&format!(".{own}")) => true,
        (Some((_, origin)), Some((_, own))) => origin == own,
        _ => false,
    }
}
