//! Regular expressions in JavaScript's dialect, as an app writes them for its fields.

use std::sync::{Arc, mpsc};
use std::time::Duration;

/// A match takes microseconds, unless the expression backtracks without end. Chromium then gives up too.
const PATIENCE: Duration = Duration::from_secs(1);

/// An expression that a whole value must match.
pub struct ValuePattern(Arc<regress::Regex>);

impl ValuePattern {
    /// `None` if JavaScript would refuse the expression.
    pub fn new(source: &str, flags: &str) -> Option<Self> {
        // `a)(b` must not pass for valid because of the group that is put around it.
        regress::Regex::with_flags(source, flags).ok()?;
        let whole = regress::Regex::with_flags(&format!("^(?:{source})$"), flags).ok()?;
        Some(Self(Arc::new(whole)))
    }

    /// A `pattern` attribute as HTML reads it. `None` if a browser would ignore it.
    pub fn from_attribute(source: &str) -> Option<Self> {
        Self::new(source, "v")
    }

    pub fn allows(&self, value: &str) -> bool {
        let (regex, value) = (self.0.clone(), value.to_owned());
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(regex.find(&value).is_some()));
        receiver.recv_timeout(PATIENCE).unwrap_or(false)
    }
}

#[cfg(test)]
mod tests {
    use super::ValuePattern;

    #[test]
    fn an_attribute_allows_what_a_browser_allows() {
        for (source, value, expected) in [
            (r"\d{3}-\d{4}", "100-0001", Some(true)),
            (r"\d{3}-\d{4}", "１００-０００１", Some(false)),
            (r"\w+", "山田", Some(false)),
            (r"(?=.*\d)(?=.*[a-z]).{8,}", "othello12", Some(true)),
            (r"(?=.*\d)(?=.*[a-z]).{8,}", "othellooo", Some(false)),
            (r"[\u30A1-\u30FC]+", "ヤマダ", Some(true)),
            (r"[\p{L}--[a-z]]+", "ABc", Some(false)),
            ("a|b", "ab", Some(false)),
            ("[a-z+-]+", "a", None),
            ("a)(b", "ab", None),
        ] {
            let pattern = ValuePattern::from_attribute(source);
            let allows = pattern.map(|pattern| pattern.allows(value));
            assert_eq!(allows, expected, "{source} on {value}");
        }
    }
}
