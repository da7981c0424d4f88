//! What a test expects of its last action.

use crate::dom::Locator;
use crate::text::js::js_string;

/// Prints as the variable that holds its page.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Tab {
    #[strum(to_string = "page")]
    First,
    #[strum(to_string = "popup")]
    Popup,
    #[strum(to_string = "popup{0}")]
    Later(u32),
    /// The one that the last action opened.
    #[strum(to_string = "opened")]
    Opened,
}

impl From<u32> for Tab {
    fn from(number: u32) -> Self {
        match number {
            0 => Self::First,
            1 => Self::Popup,
            _ => Self::Later(number),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Expected {
    Text(String),
    /// The source of a regular expression.
    Pattern(String),
}

#[derive(Debug, PartialEq)]
pub enum Matcher {
    Visible,
    Hidden,
    Focused,
    Checked(bool),
    Text(Expected),
    ContainsText(String),
    Value(String),
    Count(usize),
    Attribute(&'static str, String),
    ValueMissing,
}

#[derive(Debug, PartialEq)]
pub enum Assertion {
    Element(Tab, Locator, Matcher),
    Url(Tab, Expected),
    Closes(Tab),
    Downloads(Tab, Expected),
    OpensPopup(Tab),
    /// A request with this method and URL gets this status.
    Response(Tab, String, Expected, u16),
}

impl Expected {
    pub fn code(&self) -> String {
        match self {
            Self::Text(text) => js_string(text),
            Self::Pattern(source) => format!("/{source}/"),
        }
    }
}

impl Matcher {
    fn code(&self) -> String {
        match self {
            Self::Visible => "toBeVisible()".into(),
            Self::Hidden => "toBeHidden()".into(),
            Self::Focused => "toBeFocused()".into(),
            Self::Checked(true) => "toBeChecked()".into(),
            Self::Checked(false) => "not.toBeChecked()".into(),
            Self::Text(text) => format!("toHaveText({})", text.code()),
            Self::ContainsText(text) => format!("toContainText({})", js_string(text)),
            Self::Value(value) => format!("toHaveValue({})", js_string(value)),
            Self::Count(count) => format!("toHaveCount({count})"),
            Self::Attribute(name, value) => {
                format!("toHaveAttribute('{name}', {})", js_string(value))
            }
            Self::ValueMissing => "toHaveJSProperty('validity.valueMissing', true)".into(),
        }
    }
}

impl Assertion {
    /// The statement that must come before the action.
    pub fn wait(&self) -> Option<String> {
        Some(match self {
            Self::Element(..) | Self::Url(..) => return None,
            Self::Closes(page) => format!("const closed = {page}.waitForEvent('close');"),
            Self::Downloads(page, _) => {
                format!("const download = {page}.waitForEvent('download');")
            }
            Self::OpensPopup(page) => format!("const opening = {page}.waitForEvent('popup');"),
            Self::Response(page, method, url, _) => {
                let (method, url) = (js_string(method), url.code());
                format!(
                    "const reply = {page}.waitForResponse((response) => response.request().method() === {method} && {url}.test(response.url()));"
                )
            }
        })
    }

    pub fn code(&self) -> String {
        match self {
            Self::Element(page, locator, matcher) => {
                format!("await expect({page}.{locator}).{};", matcher.code())
            }
            Self::Url(page, url) => format!("await expect({page}).toHaveURL({});", url.code()),
            Self::Closes(page) => format!("await closed;\nexpect({page}.isClosed()).toBe(true);"),
            Self::Downloads(_, name) => {
                let matcher = match name {
                    Expected::Text(_) => "toBe",
                    Expected::Pattern(_) => "toMatch",
                };
                let name = name.code();
                format!("expect((await download).suggestedFilename()).{matcher}({name});")
            }
            Self::OpensPopup(_) => format!("const {} = await opening;", Tab::Opened),
            Self::Response(.., status) => format!("expect((await reply).status()).toBe({status});"),
        }
    }
}
