//! Links, lists and times, as the report shows them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::lang::{Lang, tr};

/// The address of the element that has this id.
pub fn link_to(id: &str) -> String {
    format!("#{}", url_encode(id))
}

pub fn url_encode(text: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b':')
        .remove(b'/')
        .remove(b'-')
        .remove(b'.');
    utf8_percent_encode(text, UNSAFE).to_string()
}

pub fn capitalize(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// The start of a list that can be long.
pub struct Few<T> {
    pub items: Vec<T>,
    /// Says how many are left out, if any are.
    pub rest: Option<String>,
}

impl<T> Few<T> {
    pub fn first(mut all: impl ExactSizeIterator<Item = T>, limit: usize, lang: Lang) -> Self {
        let items = all.by_ref().take(limit).collect();
        let more = all.len();
        let rest = (more > 0).then(|| {
            tr!(
                lang,
                "{more} more are in coverage.json.",
                "ほか {more} 件は coverage.json にあります。"
            )
        });
        Self { items, rest }
    }
}

pub fn duration(seconds: f64, lang: Lang) -> String {
    let whole = seconds.round() as u64;
    let (hours, minutes, rest) = (whole / 3600, whole / 60 % 60, whole % 60);
    match whole {
        0..60 => tr!(lang, "{seconds:.1} s", "{seconds:.1} 秒"),
        60..3600 => tr!(lang, "{minutes} min {rest} s", "{minutes} 分 {rest} 秒"),
        _ => tr!(lang, "{hours} h {minutes} min", "{hours} 時間 {minutes} 分"),
    }
}

/// `2026-12-25T09:30:12Z` as `2026-12-25 09:30 UTC`.
pub fn minute(timestamp: &str) -> String {
    let time = timestamp.parse::<jiff::Timestamp>();
    time.map(|time| time.strftime("%Y-%m-%d %H:%M UTC").to_string())
        .unwrap_or_default()
}
