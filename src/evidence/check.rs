//! What a step that is a check expects.

use super::recording::{Call, Step};
use crate::dom::description::Description;

impl Step {
    pub fn matches_by(&self, matcher: &str) -> bool {
        self.matcher.as_deref() == Some(matcher)
    }

    /// Whether the check passes when its element is not there.
    pub fn expects_absence(&self) -> bool {
        match self.matcher.as_deref().unwrap_or_default() {
            "toBeHidden" | "toBeDetached" | "not.toBeVisible" | "not.toBeAttached"
            | "not.toHaveText" | "not.toContainText" => true,
            "waitFor" => self.is_inverted,
            "toHaveCount" => self.value.as_deref() == Some("0"),
            _ => false,
        }
    }

    /// The element that the check expects to be there.
    pub fn shown(&self) -> Option<&Description> {
        if self.call != Call::Assertion || self.expects_absence() {
            return None;
        }
        self.element.as_deref()
    }

    /// What the check expects, and the words by which it found its element.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let element = self.element.iter();
        let of_element = element.flat_map(|element| [&*element.name, &element.record]);
        let own = self.value.iter().chain(&self.target);
        own.map(String::as_str).chain(of_element)
    }
}
