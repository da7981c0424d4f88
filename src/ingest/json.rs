//! JSON as JavaScript tools and agents write it.

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;

use crate::lang::tr;
use crate::text::{decode, pattern};

/// Parses the JSON object in a file. Redirected from stdout, it may have other lines around it.
pub fn parse_after_banner<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    pattern!(START, r#"(?m)^\s*\{\s*("|\}|\z)"#);
    let text = decode(bytes)?;
    let start = START
        .find(&text)
        .context(tr!(
            "it holds no JSON object",
            "JSON オブジェクトがありません"
        ))?
        .start();
    // Blank lines in place of the banner keep the line numbers of an error true.
    let mut json = vec![b'\n'; text[..start].matches('\n').count()];
    json.extend(text[start..].bytes());
    mend_surrogates(&mut json);
    let mut objects = serde_json::Deserializer::from_slice(&json).into_iter();
    let first = match objects.next() {
        Some(Ok(first)) => first,
        Some(Err(error)) if !error.is_eof() => return Err(error.into()),
        _ => bail!(CutOff),
    };
    // To read only the first of two would hide the other's failures.
    let rest = String::from_utf8_lossy(&json[objects.byte_offset()..]);
    let rest = rest.trim_start_matches(',');
    let has_second = START.find(rest).is_some_and(|found| {
        T::deserialize(&mut serde_json::Deserializer::from_str(
            &rest[found.start()..],
        ))
        .is_ok()
    });
    ensure!(
        !has_second,
        tr!(
            "a second one follows the first; give each a file of its own",
            "2 つ目の内容が続いています。ファイルを分けてください"
        )
    );
    Ok(first)
}

/// The file ends in the middle of its JSON, as it does while it is being written.
#[derive(Debug, thiserror::Error)]
#[error("{}", tr!("it is cut off", "途中で切れています"))]
pub struct CutOff;

/// Milliseconds since 1970. A time with no zone is taken as UTC.
pub fn timestamp(text: &str) -> Option<i64> {
    let text = text.trim();
    let without_zone = || {
        let time: jiff::civil::DateTime = text.parse().ok()?;
        jiff::tz::Offset::UTC.to_timestamp(time).ok()
    };
    let time = text.parse::<jiff::Timestamp>().ok().or_else(without_zone)?;
    Some(time.as_millisecond())
}

/// Replaces each escaped half of a surrogate pair that stands alone, which text cut in the middle
/// of an emoji leaves behind and which Rust strings cannot hold.
pub fn mend_surrogates(json: &mut [u8]) {
    let half = |json: &[u8], at: usize| match json.get(at..at + 6)? {
        [
            b'\\',
            b'u',
            b'd' | b'D',
            b'8' | b'9' | b'a' | b'b' | b'A' | b'B',
            _,
            _,
        ] => Some(true),
        [b'\\', b'u', b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', _, _] => Some(false),
        _ => None,
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match half(json, at) {
            Some(true) if half(json, at + 6) == Some(false) => at += 12,
            Some(_) => {
                json[at..at + 6].copy_from_slice(br"\ufffd");
                at += 6;
            }
            None => at += 2,
        }
    }
}

pub fn may_hold_an_object(head: &str) -> bool {
    pattern!(JSON, r"(?m)^\s*\{");
    JSON.is_match(head)
}

#[cfg(test)]
mod tests {
    use super::mend_surrogates;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mut json =
            br#"["\ud83d\ude00", "\ud83d", "\ude00\ud83d\ud83d\ude00", "\\ud83d"]"#.to_vec();
        mend_surrogates(&mut json);
        let texts: Vec<String> = serde_json::from_slice(&json).unwrap();
        assert_eq!(texts, ["😀", "\u{fffd}", "\u{fffd}\u{fffd}😀", r"\ud83d"]);
    }
}
