//! What a test expects of its last action.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::template::expression;
use crate::dom::Locator;

/// Prints as the variable that holds its page.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display)]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expected {
    Text(String),
    /// The source of a regular expression.
    Pattern(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Matcher {
    Visible,
    Hidden,
    Focused,
    Checked(bool),
    Text(Expected),
    ContainsText(String),
    /// The text of each element, in rows.
    Texts(Vec<Vec<Expected>>),
    /// Texts that some of the elements hold, in this order.
    ContainsTexts(Vec<Vec<Expected>>),
    Value(Expected),
    OtherValue(String),
    Count(usize),
    Attribute(String, String),
    Enabled(bool),
    /// The browser objects to a field's value, under a name such as `valueMissing`.
    Validity(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Assertion {
    Element(Tab, Locator, Matcher),
    Url(Tab, Expected),
    Title(Tab, Expected),
    Closes(Tab),
    Alerts(Tab, Expected),
    AsksForFile(Tab),
    Downloads(Tab, Expected),
    /// The file that was downloaded holds each of these texts.
    FileHolds(Vec<String>),
    OpensPopup(Tab),
    /// A request with this method and URL gets this status.
    Response(Tab, String, Expected, u16),
    /// Each of these addresses meets the same barrier.
    KeptFrom(Vec<String>, Barrier),
}

/// How an app keeps someone from a page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Barrier {
    /// The server answers with this status, or sends the request on to that address.
    Answers(u16),
    Redirects(Expected),
    /// The same in the browser, where the page's script may have a say.
    Status(u16),
    LeadsTo(Expected),
    AsksForPassword,
}

impl Barrier {
    /// The statements for the address in the variable `path`.
    fn code(&self) -> [String; 2] {
        let open = "await page.goto(path);".to_owned();
        let ask =
            "const response = await page.request.get(path, { headers: { accept: 'text/html' } });"
                .to_owned();
        match self {
            Self::Answers(status) => [
                ask,
                format!("expect(response.status(), path).toBe({status});"),
            ],
            Self::Redirects(url) => [
                ask,
                format!("expect(response.url(), path).{};", url.comparison()),
            ],
            Self::Status(status) => [
                "const response = await page.goto(path);".to_owned(),
                format!("expect(response?.status(), path).toBe({status});"),
            ],
            Self::LeadsTo(url) => [
                open,
                format!("await expect(page, path).toHaveURL({});", url.code()),
            ],
            Self::AsksForPassword => [
                open,
                "await expect(page.locator('[type=password]').first(), path).toBeVisible();"
                    .to_owned(),
            ],
        }
    }
}

/// A list on one line if it is short, and else a line for each row.
fn list(rows: &[Vec<Expected>]) -> String {
    const LONGEST_LINE: usize = 70;
    let lines = rows
        .iter()
        .map(|row| row.iter().map(Expected::code).join(", "));
    let on_one_line = lines.clone().join(", ");
    let is_a_table = rows.len() > 1 && rows.iter().any(|row| row.len() > 1);
    if !is_a_table && on_one_line.len() <= LONGEST_LINE {
        return format!("[{on_one_line}]");
    }
    format!("[\n{}]", lines.map(|line| format!("  {line},\n")).join(""))
}

impl Expected {
    pub fn code(&self) -> String {
        match self {
            Self::Text(text) => expression(text),
            Self::Pattern(source) => format!("/{source}/"),
        }
    }

    fn comparison(&self) -> String {
        match self {
            Self::Text(_) => format!("toBe({})", self.code()),
            Self::Pattern(_) => format!("toMatch({})", self.code()),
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
            Self::ContainsText(text) => format!("toContainText({})", expression(text)),
            Self::Texts(rows) => format!("toHaveText({})", list(rows)),
            Self::ContainsTexts(rows) => format!("toContainText({})", list(rows)),
            Self::Value(value) => format!("toHaveValue({})", value.code()),
            Self::OtherValue(value) => format!("not.toHaveValue({})", expression(value)),
            Self::Count(count) => format!("toHaveCount({count})"),
            Self::Attribute(name, value) => {
                format!("toHaveAttribute('{name}', {})", expression(value))
            }
            Self::Enabled(true) => "toBeEnabled()".into(),
            Self::Enabled(false) => "toBeDisabled()".into(),
            Self::Validity(name) => format!(
                "toHaveJSProperty({}, true)",
                expression(&format!("validity.{name}"))
            ),
        }
    }
}

impl Assertion {
    /// The statement that must come before the action. `reply` names the variable for a response.
    pub fn wait(&self, reply: &str) -> Option<String> {
        Some(match self {
            Self::Element(..)
            | Self::Url(..)
            | Self::Title(..)
            | Self::KeptFrom(..)
            | Self::FileHolds(_) => return None,
            Self::Closes(page) => format!("const closed = {page}.waitForEvent('close');"),
            Self::Alerts(page, _) => format!(
                "const alerted = {page}.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.message()));"
            ),
            Self::AsksForFile(page) => {
                format!("const chooser = {page}.waitForEvent('filechooser');")
            }
            Self::Downloads(page, _) => {
                format!("const download = {page}.waitForEvent('download');")
            }
            Self::OpensPopup(page) => format!("const opening = {page}.waitForEvent('popup');"),
            Self::Response(page, method, url, _) => {
                let (method, url) = (expression(method), url.code());
                format!(
                    "const {reply} = {page}.waitForResponse((response) => response.request().method() === {method} && {url}.test(response.url()));"
                )
            }
        })
    }

    pub fn code(&self, reply: &str) -> String {
        match self {
            Self::Element(page, locator, matcher) => {
                format!(
                    "await expect({page}.{}).{};",
                    locator.code(expression),
                    matcher.code()
                )
            }
            Self::Url(page, url) => format!("await expect({page}).toHaveURL({});", url.code()),
            Self::Title(page, title) => {
                format!("await expect({page}).toHaveTitle({});", title.code())
            }
            Self::Closes(_) => "expect((await closed).isClosed()).toBe(true);".to_owned(),
            Self::Alerts(_, message) => format!("expect(await alerted).{};", message.comparison()),
            Self::AsksForFile(_) => {
                "expect(await (await chooser).element().getAttribute('type')).toBe('file');"
                    .to_owned()
            }
            Self::Downloads(_, name) => format!(
                "expect((await download).suggestedFilename()).{};",
                name.comparison()
            ),
            Self::OpensPopup(_) => format!("const {} = await opening;", Tab::Opened),
            Self::FileHolds(texts) => {
                let read = "const content = Buffer.concat(await (await (await download).createReadStream()).toArray()).toString();";
                let checks = texts
                    .iter()
                    .map(|text| format!("expect(content).toContain({});", expression(text)));
                [read.to_owned()].into_iter().chain(checks).join("\n")
            }
            Self::KeptFrom(addresses, barrier) if addresses.len() == 1 => {
                let statements = barrier.code().join("\n").replace(", path)", ")");
                statements.replacen("(path", &format!("({}", expression(&addresses[0])), 1)
            }
            Self::KeptFrom(addresses, barrier) => {
                let rows = addresses
                    .iter()
                    .map(|own| vec![Expected::Text(own.clone())]);
                let (paths, [open, check]) = (list(&rows.collect_vec()), barrier.code());
                format!(
                    "const paths = {paths};\nfor (const path of paths) {{\n  {open}\n  {check}\n}}"
                )
            }
            Self::Response(.., status) => {
                format!("expect((await {reply}).status()).toBe({status});")
            }
        }
    }
}
