//! Patterns for origins, and which hosts have one owner.

use regex::Regex;
use serde::Deserialize;
use url::Url;

use super::pattern::site_of;
use super::web_url;

/// An origin in whose host `*` stands for any text, and whose port may be `*`: `https://*.example.com`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct OriginPattern {
    /// How the patterns of its pages begin.
    pub name: String,
    sites: Regex,
}

impl OriginPattern {
    /// Whether it covers a site, as [`site_of`] gives it.
    pub fn matches(&self, site: &str) -> bool {
        self.sites.is_match(site)
    }

    /// The origin with which the pattern of a page begins. Pages of the app's main origin have none.
    pub fn of_page(pattern: &str) -> Option<Self> {
        Self::try_from(pattern.to_owned()).ok()
    }
}

impl TryFrom<String> for OriginPattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let authority = source.trim().splitn(4, '/').take(3).collect::<Vec<_>>();
        let authority = authority.join("/");
        let without_any_port = authority.strip_suffix(":*");
        let url = web_url(without_any_port.unwrap_or(&authority))?;
        let site = regex::escape(&site_of(&url).unwrap_or_default()).replace(r"\*", "[^:]*");
        let (port_name, ports) = match without_any_port {
            Some(_) => (":*", r"(:\d+)?"),
            None => ("", ""),
        };
        Ok(Self {
            name: url.origin().ascii_serialization() + port_name,
            sites: Regex::new(&format!("^{site}{ports}$")).map_err(|error| error.to_string())?,
        })
    }
}

/// Whether two URLs have different hosts under one domain, as `app.example.co.jp` and `team.example.co.jp` have.
/// `one.vercel.app` and `other.vercel.app` do not, since anyone can have a name there.
pub fn are_under_one_domain(one: &Url, other: &Url) -> bool {
    // An address has no subdomains, so an app on 127.0.0.1 has them under localhost.
    if one.host_str() == Some("127.0.0.1") {
        return other
            .domain()
            .is_some_and(|host| host.ends_with(".localhost"));
    }
    one.domain() != other.domain()
        && owned_domain(one).is_some_and(|own| Some(own) == owned_domain(other))
}

/// The part of a URL's host that its owner has registered. An IP address has none.
pub fn owned_domain(url: &Url) -> Option<&str> {
    let host = url.domain()?;
    if host.ends_with(".localhost") {
        return Some("localhost");
    }
    Some(psl::domain_str(host).unwrap_or(host))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_a_part_of_the_host_or_for_the_port() {
        for (pattern, url, fits) in [
            (
                "http://*.localhost:3000",
                "http://team1.localhost:3000/a",
                true,
            ),
            (
                "http://*.localhost:3000",
                "http://team1.localhost:3001/",
                false,
            ),
            ("http://*.localhost:3000", "http://localhost:3000/", false),
            ("https://*.Example.com/", "https://a.b.example.com/", true),
            (
                "https://*.example.com",
                "https://a.example.com.evil.test/",
                false,
            ),
            ("https://*.example.com", "https://notexample.com/", false),
            ("https://pr-*.vercel.app", "https://pr-12.vercel.app/", true),
            ("https://pr-*.vercel.app", "https://shop.vercel.app/", false),
            ("http://localhost:*", "http://localhost:4000/", true),
            ("http://localhost:*", "http://localhost/", true),
            ("https://example.com/app", "http://www.example.com/", true),
        ] {
            let site = site_of(&Url::parse(url).unwrap()).unwrap();
            let origin = OriginPattern::try_from(pattern.to_owned()).unwrap();
            assert_eq!(origin.matches(&site), fits, "{pattern} and {url}");
        }
        assert!(OriginPattern::try_from("*.example.com".to_owned()).is_err());
    }

    #[test]
    fn a_public_suffix_makes_no_relatives() {
        for (one, other, are_related) in [
            ("localhost:3000", "team.localhost:3000", true),
            ("app.example.co.jp", "team.example.co.jp", true),
            ("127.0.0.1:3000", "team.localhost:3000", true),
            ("127.0.0.1:3000", "localhost:8080", false),
            ("shop.test", "admin.shop.test", true),
            ("shop.co.jp", "pay.co.jp", false),
            ("one.vercel.app", "other.vercel.app", false),
            ("localhost:3000", "localhost:8080", false),
            ("127.0.0.1", "127.1.0.1", false),
        ] {
            let [one, other] =
                [one, other].map(|host| Url::parse(&format!("http://{host}")).unwrap());
            assert_eq!(
                are_under_one_domain(&one, &other),
                are_related,
                "{one} and {other}"
            );
        }
    }
}
