//! Every rule about URLs.

pub mod pattern;

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use url::Url;

use crate::text::{pattern, words};

/// Parses a URL that a person typed.
pub fn web_url(text: &str) -> Result<url::Url, String> {
    url::Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| "give a whole URL, starting with http:// or https://".to_owned())
}

/// Whether a crawl or a sitemap would find no page at this path.
pub fn is_file(path: &str) -> bool {
    pattern!(OTHER_FILE, r"(?i)\.(exe|dmg|css)$");
    is_download(path) || OTHER_FILE.is_match(path)
}

pub fn is_login(address: &str) -> bool {
    pattern!(
        LOGIN,
        r"\b((log|sign) ?(in|on)|o?auth\w*|sso|saml\w*|sessions? new)\b|ログイン"
    );
    LOGIN.is_match(&words(&parts(address).join(" ")))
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
    pattern!(
        FILE,
        r"(?i)\.(pdf|[ct]sv|zip|gz|tar|xlsx?|docx?|pptx?|txt|json|xml|rss|ics|png|jpe?g|gif|svg|webp|mp[34])$"
    );
    FILE.is_match(path)
}
