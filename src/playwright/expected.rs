//! Texts and URLs as a test expects them: without what will differ on another day.

use itertools::Itertools;

use super::assertion::Expected;
use crate::judge::volatile::{
    NUMBER, UNIQUE, has_a_number, is_id, is_lasting, is_one_off, lasting_parts,
};
use crate::lang::{Lang, tr};
use crate::text::js::regex_escape;
use crate::text::{pattern, shorten};
use crate::urls;

const MAX_PARAMETERS: usize = 3;

/// The same for texts that differ only in their numbers.
pub fn shape(text: &str) -> String {
    NUMBER
        .replace_all(&lasting_parts(text).join("0"), "0")
        .into_owned()
}

/// The source of an expression for a text. Unless `is_exact`, any number will do for each of its own.
pub fn escape(text: &str, is_exact: bool) -> String {
    let (mut source, mut start) = (String::new(), 0);
    for found in NUMBER
        .find_iter(text)
        .filter(|found| !is_exact || found.as_str().starts_with(UNIQUE))
    {
        source += &regex_escape(&text[start..found.start()]);
        source += if found.as_str().starts_with(UNIQUE) {
            r"\d+"
        } else {
            r"[\d.,]+"
        };
        start = found.end();
    }
    source + &regex_escape(&text[start..])
}

/// A string, or an expression that leaves the volatile parts open. `None` if little else is left.
pub fn text_of(text: &str, is_exact: bool) -> Option<Expected> {
    let parts = lasting_parts(text);
    if parts.len() == 1 && (is_exact || !has_a_number(text)) {
        return Some(Expected::Text(text.to_owned()));
    }
    let letters = parts
        .iter()
        .flat_map(|part| part.chars())
        .filter(|letter| letter.is_alphabetic());
    let weight: usize = letters
        .map(|letter| if letter.is_ascii() { 1 } else { 2 })
        .sum();
    (weight >= 3).then(|| {
        Expected::Pattern(
            parts
                .into_iter()
                .map(|part| escape(part, is_exact))
                .join(".+"),
        )
    })
}

/// A page's text, short and without its data, for a title.
pub fn quote(text: &str, lang: Lang) -> String {
    pattern!(DATA, r"(unique0[0-9]*|x{12,}|[0-9]([0-9.,:/-]*[0-9])?)+");
    let lasting = if is_lasting(text) {
        text.to_owned()
    } else {
        shape(text)
    };
    let text = shorten(DATA.replace_all(&lasting, "…").trim(), 50);
    tr!(lang, "\"{text}\"", "「{text}」")
}

/// An expression for each segment of a path, in which any record's id will do.
pub fn any_record(path: &str) -> Vec<String> {
    let expression = |segment| match is_one_off(segment) {
        true => "[^/]+".to_owned(),
        false => regex_escape(segment),
    };
    path.split('/').map(expression).collect()
}

/// An expression for a URL that leaves out its origin and its ids. Of its query, it has the first parameters that are news.
pub fn url_of(url: &url::Url, is_news: &dyn Fn(&str) -> bool) -> Expected {
    Expected::Pattern(start_of(url) + &end_of(url, is_news))
}

/// The same with any query.
pub fn place_of(url: &url::Url) -> Expected {
    Expected::Pattern(start_of(url) + "([?#]|$)")
}

fn start_of(url: &url::Url) -> String {
    let place = match urls::route_of(url) {
        Some(route) => format!("{}#{}", url.path(), urls::without_query(route)),
        None => url.path().to_owned(),
    };
    let place = any_record(&place);
    let start = if place.concat().is_empty() {
        r"\/\/[^/]+"
    } else {
        ""
    };
    format!("{start}{}", place.join(r"\/"))
}

/// The same for the whole path and query of a request.
pub fn request_of(url: &url::Url) -> String {
    format!(
        "^{}{}",
        any_record(url.path()).join(r"\/"),
        end_of(url, &|_| true)
    )
}

fn end_of(url: &url::Url, is_news: &dyn Fn(&str) -> bool) -> String {
    let Some(query) = url.query() else {
        return url.fragment().map_or("$", |_| r"([?#]|$)").to_owned();
    };
    let is_telling = |pair: &&str| {
        pair.split_once('=').is_some_and(|(_, value)| {
            !value.is_empty() && !is_id(value) && is_lasting(value) || value.len() == 1
        })
    };
    let pairs = query
        .split('&')
        .filter(is_telling)
        .filter(|pair| is_news(pair) && !pair.starts_with("utf8="));
    let mut pairs = pairs
        .take(MAX_PARAMETERS)
        .map(|pair| format!(".*{}", escape(pair, true)));
    format!(r"\?{}", pairs.join(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_times_and_ids_stay_out_of_what_is_expected() {
        for (text, expected) in [
            (
                "Total: $1490.00 for 2 items",
                Some("'Total: $1490.00 for 2 items'"),
            ),
            ("合計 12,800円", Some("'合計 12,800円'")),
            ("Order 10482 is placed.", Some(r"/Order .+ is placed\./")),
            (
                "Saved on Dec. 25, 2026, 9:30 a.m. (UTC)",
                Some(r"/Saved on .+, .+ \(UTC\)/"),
            ),
            ("2026年12月25日に保存しました", Some("/.+に保存しました/")),
            ("Edited 3 minutes ago", Some("/Edited .+/")),
            ("Key k3j9x0qzpl made", Some("/Key .+ made/")),
            ("2026-12-25 10:00", None),
            ("Slow gallery a5455f", Some("/Slow gallery .+/")),
            ("December 2026", None),
            ("Added Sample unique0", Some("`Added Sample ${unique}`")),
        ] {
            let code = text_of(text, true).map(|text| text.code());
            assert_eq!(code.as_deref(), expected);
        }
    }

    #[test]
    fn a_title_leaves_out_a_long_value() {
        let text = format!("Team 'unique0{}' created.", "x".repeat(248));
        assert_eq!(quote(&text, Lang::En), "\"Team '…' created.\"");
    }

    #[test]
    fn a_number_that_may_change_is_left_open() {
        let code = text_of("Page built in 3.512ms", false).unwrap().code();
        assert_eq!(code, r"/Page built in [\d.,]+ms/");
    }

    #[test]
    fn an_expected_url_has_no_origin_and_no_id() {
        let expected =
            |url: &str, with_query| url_of(&url::Url::parse(url).unwrap(), &|_| with_query).code();
        assert_eq!(
            expected("http://h:1/orders/1004", false),
            r"/\/orders\/[^/]+$/"
        );
        assert_eq!(expected("http://h:1/", false), r"/\/\/[^/]+\/$/");
        assert_eq!(
            expected("http://h:1/list?sort=up", true),
            r"/\/list\?.*sort=up/"
        );
        assert_eq!(
            expected("http://h:1/list?at=1766660000", true),
            r"/\/list\?/"
        );
    }
}
