//! What an assertion on a plain value looked at. The trace has the calls by which the test got that value.

use super::model::RawCall;

/// The ways of reading a page that a snapshot can repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    Texts,
    Count,
    Value,
    Attribute,
    Visible,
    Checked,
    Disabled,
    Title,
}

impl Read {
    /// `None` for a script, a screenshot or a request, whose result no snapshot holds.
    pub fn made_by(call: &RawCall) -> Option<Self> {
        let script = call.text("expression").unwrap_or_default();
        Some(match call.method.as_str() {
            "textContent" | "innerText" | "innerHTML" | "ariaSnapshot" => Self::Texts,
            "evalOnSelectorAll" | "evalOnSelector"
                if script.contains("textContent") || script.contains("innerText") =>
            {
                Self::Texts
            }
            "queryCount" | "querySelectorAll" => Self::Count,
            "inputValue" => Self::Value,
            "getAttribute" => Self::Attribute,
            "isVisible" | "isHidden" | "querySelector" | "boundingBox" => Self::Visible,
            "isChecked" => Self::Checked,
            "isDisabled" | "isEnabled" | "isEditable" => Self::Disabled,
            "title" => Self::Title,
            _ => return None,
        })
    }
}

/// How much of a value a matcher pins down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Strictness {
    /// Any value passes.
    None,
    /// Any value passes that is not empty.
    NotEmpty,
    Exact,
}

impl Strictness {
    /// A trace leaves out an expected value that is 0, false or empty.
    pub fn of_matcher(matcher: &str, expected: Option<&str>) -> Self {
        let matcher = matcher.replace("soft.", "").replace("poll.", "");
        match (matcher.as_str(), expected) {
            ("toBeDefined" | "not.toBeUndefined" | "not.toBeNull", _)
            | ("toBeGreaterThanOrEqual", None) => Self::None,
            ("toBeTruthy" | "not.toBeFalsy", _)
            | ("toBeGreaterThan" | "not.toBe" | "not.toEqual" | "not.toHaveLength", None)
            | ("toBeGreaterThanOrEqual", Some("1")) => Self::NotEmpty,
            _ => Self::Exact,
        }
    }
}
