//! From a URL to the pattern that names its page.

use percent_encoding::percent_decode_str;
use url::Url;

use super::{is_route, route_path, without_query};
use crate::cache::memoized;
use crate::judge::volatile::{is_id, looks_generated};
use crate::text::pattern;

pattern!(EXTENSION, r"\.(html?|php|aspx?|jsp)$");

/// Equal for addresses that a site redirects between, such as `http://x` and `https://www.x`.
pub fn site_of(url: &Url) -> Option<String> {
    match url.scheme() {
        "file" => Some("file".to_owned()),
        "http" | "https" => {
            let host = url.host_str()?.trim_start_matches("www.");
            Some(
                url.port()
                    .map_or_else(|| host.to_owned(), |port| format!("{host}:{port}")),
            )
        }
        _ => None,
    }
}

/// The path and the `#/route` of a URL, decoded, without query, trailing slash or `index.html`.
pub fn path_of(url: &Url) -> String {
    let route = route_path(url).unwrap_or_default();
    tidy(&format!("{}#{route}", url.path()))
}

/// Gives a path that a person typed the form that [`path_of`] gives.
pub fn tidy(path: &str) -> String {
    memoized!(String, path, || {
        pattern!(INDEX, r"/index\.html?$");
        // Such as `;jsessionid=…`, and Angular's `;page=2`.
        pattern!(MATRIX_PARAMETERS, r";[\w-]+=.*");
        let (path, route) = path.trim().split_once('#').unwrap_or((path.trim(), ""));
        let bare = |part: &str| {
            let parts = without_query(part)
                .split('/')
                .filter(|segment| !segment.is_empty());
            let decoded = parts.map(|segment| {
                percent_decode_str(&MATRIX_PARAMETERS.replace(segment, ""))
                    .decode_utf8_lossy()
                    .replace('/', "%2F")
            });
            decoded
                .map(|segment| format!("/{segment}"))
                .collect::<String>()
        };
        let route = if is_route(route) { route } else { "" };
        let (path, route) = (bare(path), bare(route.trim_start_matches('!')));
        let path = INDEX.replace(&path, "");
        let path = if path.is_empty() { "/" } else { &path };
        if route.is_empty() {
            path.to_owned()
        } else {
            format!("{path}#{route}")
        }
    })
}

/// Turns numbers, dates, UUIDs and other generated segments into `:id`.
pub fn with_ids(path: &str) -> String {
    with_ids_except(path, |_| false)
}

pub fn with_ids_except(path: &str, is_a_name: impl Fn(&str) -> bool) -> String {
    pattern!(SEGMENT, r"[^/#]+");
    SEGMENT
        .replace_all(path, |found: &regex::Captures| {
            let stem = EXTENSION.replace(&found[0], "");
            if is_id(&stem) && !is_a_name(&stem) {
                format!(":id{}", &found[0][stem.len()..])
            } else {
                found[0].to_owned()
            }
        })
        .into_owned()
}

/// The board folds `/article/a` and `/article/b` into `/article/:slug` where traces show them to be one page.
pub fn is_of_family(pattern: &str, family: &str) -> bool {
    pattern.split('/').count() == family.split('/').count()
        && pattern
            .split('/')
            .zip(family.split('/'))
            .all(|(own, wanted)| own == wanted || wanted == ":slug")
}

/// A pattern from the config, such as `/:locale/article/:slug` or `/docs/*`.
pub struct Template {
    pub source: String,
    /// As it is shown.
    pub pattern: String,
}

impl Template {
    pub fn new(source: &str) -> Self {
        let pattern = Url::parse(source).map_or_else(|_| tidy(source), |url| path_of(&url));
        Self {
            source: source.to_owned(),
            pattern,
        }
    }

    /// If the path fits, the value of the pattern's locale parameter, or else nothing.
    pub fn fit<'p>(&self, path: &'p str) -> Option<&'p str> {
        let mut locale = "";
        let mut actual = path.split('/');
        for wanted in self.pattern.split('/') {
            if wanted == "*" || wanted == "**" {
                return Some(locale);
            }
            let segment = actual.next()?;
            match wanted.strip_prefix(':') {
                Some(name)
                    if !segment.is_empty() && name.ends_with('#') == segment.ends_with('#') =>
                {
                    if matches!(name.trim_end_matches('#'), "locale" | "lang" | "language") {
                        locale = segment;
                    }
                }
                _ if wanted == segment => {}
                _ => return None,
            }
        }
        actual.next().is_none().then_some(locale)
    }
}

/// What stands for a record's name in a pattern.
pub fn as_slug(segment: &str) -> String {
    format!(
        ":slug{}",
        EXTENSION.find(segment).map_or("", |found| found.as_str())
    )
}

/// Turns the names of records into `:slug`. `is_record` is given the path up to each name.
pub fn with_slugs(path: &str, is_record: impl Fn(&str) -> bool) -> String {
    let mut segments = path.split('/');
    let start = segments.next().unwrap_or_default().to_owned();
    segments.fold(start, |prefix, segment| {
        let whole = format!("{prefix}/{segment}");
        if is_record(&whole) {
            format!("{prefix}/{}", as_slug(segment))
        } else {
            whole
        }
    })
}

/// Whether the value of a parameter could be the name of a page.
pub fn could_name_a_page(value: &str) -> bool {
    pattern!(NAME, r"^\pL[\pL\d_./:-]*$");
    value.chars().count() <= 40
        && NAME.is_match(value)
        && !is_id(value)
        && !looks_generated(value)
        && !matches!(value, "true" | "false")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_parameter_makes_no_page() {
        assert_eq!(tidy("/books;page=2;sort=name/new"), "/books/new");
        assert_eq!(tidy("/tags/a;b"), "/tags/a;b");
    }

    fn pattern(url: &str) -> String {
        with_ids(&path_of(&Url::parse(&format!("http://h:1{url}")).unwrap()))
    }

    #[test]
    fn a_pattern_keeps_the_path_and_the_route_alone() {
        for (url, expected) in [
            ("/", "/"),
            ("/index.html?x=1#top", "/"),
            ("/docs/index.html", "/docs"),
            ("/cart/?step=2", "/cart"),
            ("/orders.html#/order/17?tab=2", "/orders.html#/order/:id"),
            ("/#!/users/", "/#/users"),
            ("/#/", "/"),
            ("/%E6%B3%A8%E6%96%87/3.html", "/注文/:id.html"),
        ] {
            assert_eq!(pattern(url), expected);
        }
    }

    #[test]
    fn generated_segments_become_ids_and_words_do_not() {
        for id in [
            "7",
            "2026-12-25",
            "ORD-1042",
            "550e8400-e29b-41d4-a716-446655440000",
            "507f1f77bcf86cd799439011",
            "cus_N4f8Gh2kLm",
            "01ARZ3NDEKTSV4RRFFQ69G5FAV",
            "k3j9x0qzpl",
            "V1StGXR8_Z5jdHi6B-myT",
        ] {
            assert_eq!(pattern(&format!("/a/{id}")), "/a/:id", "{id}");
        }
        for word in [
            "create",
            "v2",
            "oauth2",
            "step10",
            "2fa",
            "i18n",
            "base64encode",
            "report-2026",
            "some-title",
            "top-10-tips-for-2026",
            "accountSettingsOverview",
            "facade",
        ] {
            assert_eq!(pattern(&format!("/a/{word}")), format!("/a/{word}"));
        }
    }

    #[test]
    fn a_template_fits_whole_segments() {
        let template = Template::new("/:locale/cart/");
        assert_eq!(template.fit("/ja/cart"), Some("ja"));
        assert_eq!(template.fit("/ja/cart/1"), None);
        assert_eq!(template.fit("/cart"), None);
        assert_eq!(Template::new("/docs/*").fit("/docs/a/b"), Some(""));
    }
}
