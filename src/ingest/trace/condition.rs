//! What a step needs of the page in order to pass, as a question that any snapshot can be asked.

use serde_json::Value;

use super::model::RawCall;
use super::reads::{Read, Strictness};
use crate::dom::Page;
use crate::dom::description::Description;
use crate::dom::locator::selector::{Selector, TextMatch};
use crate::dom::tree::NodeId;
use crate::evidence::recording::Step;
use crate::evidence::sight::{EarlierValue, Sight};
use crate::text::{fingerprint, fold_space, garble, pattern};

pub struct Condition<'t> {
    call: &'t RawCall,
    selector: Option<Selector>,
    /// Playwright's name for the matcher, such as `to.have.text`.
    expression: &'t str,
    expected: Vec<TextMatch>,
    /// For an assertion on a plain value, how the test read it. Such a condition holds while it reads the same.
    read: Option<(Read, Strictness)>,
    /// Equal for conditions that ask the same.
    pub key: u64,
    /// Several actions may have added up to what it sees.
    pub is_cumulative: bool,
}

#[derive(Clone, Copy)]
pub struct Answer {
    pub holds: bool,
    /// A hash of the number, or of the record, that it saw. `None` if it found no element.
    pub seen: Option<u64>,
    /// A hash of what the test would have read, if it asserts a plain value.
    pub reading: Option<u64>,
}

/// What a snapshot says to a condition.
#[derive(Clone, Default)]
pub struct Finding {
    pub answer: Option<Answer>,
    pub element: Option<Box<Description>>,
    pub sight: Option<Sight>,
    pub earlier_value: Option<EarlierValue>,
}

/// An action waits for an element that is visible and enabled.
const OPERABLE: &str = "operable";

fn text_match(expected: &Value) -> Option<TextMatch> {
    if let Some(source) = expected["regexSource"].as_str() {
        return TextMatch::pattern(source, expected["regexFlags"].as_str().unwrap_or_default());
    }
    let literal = regex::escape(&fold_space(expected["string"].as_str()?));
    let flags = if expected["ignoreCase"] == true {
        "i"
    } else {
        ""
    };
    match expected["matchSubstring"] == true {
        true => TextMatch::pattern(&literal, flags),
        false => TextMatch::pattern(&format!("^{literal}$"), flags),
    }
}

impl<'t> Condition<'t> {
    pub fn from_call(call: &'t RawCall) -> Option<Self> {
        let expression = match (call.method.as_str(), call.text("state")) {
            ("expect", _) => call.text("expression")?,
            ("waitForSelector", Some("hidden")) => "to.be.hidden",
            ("waitForSelector", Some("detached")) => "to.be.detached",
            ("waitForSelector", Some("attached"))
            | ("setInputFiles" | "dispatchEvent" | "focus" | "press", _) => "to.be.attached",
            ("waitForSelector", _) => "to.be.visible",
            _ if call.params["force"] == true => "to.be.attached",
            _ => call.action().and(Some(OPERABLE))?,
        };
        let selector = match expression {
            "to.have.url" | "to.have.title" => None,
            _ => Some(Selector::parse(call.selector()?)?),
        };
        let expected = call.params["expectedText"].as_array().into_iter().flatten();
        let has_a_number = |text: &Value| {
            text["string"]
                .as_str()
                .is_some_and(|text| text.contains(char::is_numeric))
        };
        Some(Self {
            call,
            key: fingerprint((&call.method, &call.params)),
            expression,
            is_cumulative: expression == "to.have.count"
                || expression.ends_with("array")
                || selector.as_ref().is_some_and(|selector| {
                    selector.is_positional() && call.action().is_some()
                        || expected.clone().any(has_a_number)
                }),
            expected: expected.map(text_match).collect::<Option<_>>()?,
            selector,
            read: None,
        })
    }

    /// For an assertion on a value that came from this call.
    pub fn from_read(call: &'t RawCall, assertion: &Step) -> Option<Self> {
        let matcher = assertion.matcher.as_deref()?;
        let strictness = Strictness::of_matcher(matcher, assertion.value.as_deref());
        let read = (Read::made_by(call)?, strictness);
        let selector = match read.0 {
            Read::Title => None,
            _ => Some(Selector::parse(call.selector()?)?),
        };
        Some(Self {
            call,
            selector,
            expression: "",
            expected: Vec::new(),
            read: Some(read),
            key: fingerprint((&call.params, read)),
            is_cumulative: matches!(read, (Read::Texts | Read::Count, Strictness::Exact)),
        })
    }

    /// For an assertion that `page.url()` has this part. A trace does not have a pattern's source.
    pub fn from_url_part(assertion: &'t RawCall, part: &str) -> Option<Self> {
        if assertion.title.contains("toMatch") {
            return None;
        }
        Some(Self {
            call: assertion,
            selector: None,
            expression: "to.have.url",
            expected: vec![TextMatch::pattern(&regex::escape(part), "")?],
            read: None,
            key: fingerprint(part),
            is_cumulative: false,
        })
    }

    /// The elements that it is about.
    pub fn find(&self, page: &Page) -> Vec<NodeId> {
        match &self.selector {
            Some(selector) => page.select(selector),
            None => Vec::from_iter(
                page.doc
                    .element_ids()
                    .find(|&id| page.doc.tag(id) == "title"),
            ),
        }
    }

    /// Whether it pins down how many elements there are.
    pub fn counts(&self) -> bool {
        self.expression == "to.have.count" && !self.is_negated()
            || self.read == Some((Read::Count, Strictness::Exact))
    }

    /// Whether it says that an element or a text is not there.
    pub fn expects_an_absence(&self) -> bool {
        match self.expression {
            "to.be.hidden" | "to.be.detached" => !self.is_negated(),
            "to.be.visible" | "to.be.attached" => self.is_negated(),
            _ => self.is_negated() && !self.expected.is_empty(),
        }
    }

    /// Whether it would fail if the element had another text, value or state, or if there were another one.
    pub fn reads_content(&self, page: &Page, id: NodeId) -> bool {
        let garbled = [
            page.source_text(id),
            page.name(id).to_string(),
            page.doc.text_content(id),
        ];
        let garbled = garbled.map(|text| garble(&text));
        let mut texts = self
            .selector
            .iter()
            .flat_map(Selector::texts)
            .chain(&self.expected);
        let names_a_text = texts.any(|text| !garbled.iter().any(|other| text.fits(other)));
        let reads_a_state = match self.read {
            Some((Read::Visible | Read::Disabled, _)) => false,
            Some((Read::Checked, strictness)) => strictness != Strictness::None,
            Some((_, strictness)) => strictness == Strictness::Exact,
            None => matches!(
                self.expression,
                "to.be.checked" | "to.be.unchecked" | "to.have.value" | "to.have.values"
            ),
        };
        let is_a_picture = self.expression == "to.match.aria";
        names_a_text || reads_a_state || self.counts() || is_a_picture
    }

    /// Whether its selector has a test id, an id, a class or another attribute, and not only a tag or a role.
    pub fn names_a_part(&self) -> bool {
        pattern!(PART, r"[.#\[]");
        let selector = self.call.selector().unwrap_or_default();
        PART.is_match(selector)
            || selector.contains("role=dialog")
            || selector.contains("role=alert")
    }

    /// What the field held that an action enters something into.
    pub fn earlier_value(&self, page: &Page) -> Option<EarlierValue> {
        let entered = self.call.value()?;
        let held = page.value_and_label(*self.find(page).first()?)?;
        Some(if held.contains(&entered) {
            EarlierValue::Same
        } else if held[0].is_empty() {
            EarlierValue::Empty
        } else {
            EarlierValue::Other
        })
    }

    fn repeat(&self, (read, strictness): (Read, Strictness), page: &Page) -> Answer {
        let found = self.find(page);
        let of_element = |&id: &NodeId| match read {
            Read::Texts => page.source_text(id),
            Read::Title => page.doc.text_content(id),
            Read::Value => page.value_and_label(id).unwrap_or_default()[0].clone(),
            Read::Attribute => {
                let name = self.call.text("name").unwrap_or_default();
                page.doc.attr(id, name).unwrap_or_default().to_owned()
            }
            Read::Count => "one".to_owned(),
            Read::Visible => "visible".repeat(page.is_visible(id).into()),
            Read::Checked => "checked".repeat(page.is_checked(id).into()),
            Read::Disabled => page.is_disabled(id).to_string(),
        };
        let values = Vec::from_iter(found.iter().map(of_element));
        let reading = match (strictness, read) {
            (Strictness::None, Read::Count | Read::Visible | Read::Title) => 0,
            (Strictness::None, _) => found.is_empty().into(),
            (Strictness::NotEmpty, _) if read != Read::Disabled => {
                values.iter().all(String::is_empty).into()
            }
            _ => fingerprint(&values),
        };
        Answer {
            holds: true,
            seen: (self.is_cumulative && !found.is_empty()).then_some(reading),
            reading: Some(reading),
        }
    }

    /// The answer, if the URL alone gives it.
    pub fn by_url(&self, url: &str) -> Option<Answer> {
        let holds = self
            .expected
            .first()
            .filter(|_| self.expression == "to.have.url")?
            .fits(url);
        Some(Answer {
            holds: holds != self.is_negated(),
            seen: None,
            reading: None,
        })
    }

    /// The first element that it finds, if that is shown or is a field's message.
    pub fn describe(&self, page: &Page) -> Option<Description> {
        let selector = self.selector.as_ref()?;
        let first = page.select(selector).into_iter().next()?;
        if !page.is_visible(first) {
            return page.describe_a_hidden_message(first);
        }
        let mut found = page.describe(first);
        // A row's name is all its cells, where the test names the one that matters.
        let named = selector.describe().name;
        if found.role == "row" && !named.is_empty() {
            found.name = named;
        }
        Some(found)
    }

    fn is_negated(&self) -> bool {
        self.call.params["isNot"] == true
    }

    /// `None` if a snapshot does not hold the answer, as for focus or layout.
    pub fn ask(&self, page: &Page) -> Option<Answer> {
        if let Some(read) = self.read {
            return Some(self.repeat(read, page));
        }
        let found = self.find(page);
        let is_visible = || found.iter().any(|&id| page.is_visible(id));
        let texts = || found.iter().map(|&id| page.source_text(id));
        let holds = match self.expression {
            "to.be.visible" => is_visible(),
            "to.be.hidden" => !is_visible(),
            "to.be.attached" => !found.is_empty(),
            "to.be.detached" => found.is_empty(),
            OPERABLE => found
                .iter()
                .any(|&id| page.is_visible(id) && !page.is_disabled(id)),
            "to.have.count" => self.call.params["expectedNumber"].as_f64()? == found.len() as f64,
            "to.have.text.array" if found.len() != self.expected.len() => false,
            "to.have.text.array" | "to.contain.text.array" => {
                let mut texts = texts();
                self.expected
                    .iter()
                    .all(|wanted| texts.any(|text| wanted.fits(&text)))
            }
            // These wait for their element, even after `not`.
            _ => match found.first() {
                Some(&id) => self.holds_for(page, id)?,
                None => self.is_negated(),
            },
        };
        let value = |&id: &NodeId| page.doc.element(id)?.live.value.as_ref();
        let seen = || fingerprint((Vec::from_iter(texts()), found.first().map(value)));
        let is_counted =
            self.is_cumulative && (!found.is_empty() || self.expression == "to.have.count");
        Some(Answer {
            holds: holds != self.is_negated(),
            seen: is_counted.then(seen),
            reading: None,
        })
    }

    fn holds_for(&self, page: &Page, id: NodeId) -> Option<bool> {
        let (element, params) = (page.doc.element(id)?, &self.call.params);
        let attribute = || element.attr(self.call.text("expressionArg")?);
        let fits = |text: Option<&str>| {
            Some(
                self.expected
                    .first()?
                    .fits(&fold_space(text.unwrap_or_default())),
            )
        };
        match self.expression {
            "to.have.text" if params["useInnerText"] == true => fits(Some(&page.text(id))),
            "to.have.text" => fits(Some(&page.source_text(id))),
            "to.have.title" => fits(Some(&page.doc.text_content(id))),
            "to.have.value" if element.is("select") => {
                let is_chosen = |&option: &NodeId| {
                    page.doc
                        .element(option)
                        .is_some_and(|option| option.live.selected == Some(true))
                };
                let chosen = page.doc.descendants(id).find(is_chosen)?;
                fits(Some(
                    page.doc
                        .attr(chosen, "value")
                        .unwrap_or(&page.source_text(chosen)),
                ))
            }
            "to.have.value" => fits(element.live.value.as_deref()),
            "to.have.attribute" if self.expected.is_empty() => Some(attribute().is_some()),
            "to.have.attribute" | "to.have.attribute.value" => fits(attribute()),
            "to.have.class" => fits(element.attr("class")),
            "to.have.accessible.name" => fits(Some(&page.name(id))),
            "to.be.checked" => Some(page.is_checked(id) != self.call.is_inverted()),
            "to.be.unchecked" => Some(!page.is_checked(id)),
            "to.be.enabled" => Some(!page.is_disabled(id)),
            "to.be.disabled" => Some(page.is_disabled(id)),
            "to.be.empty" => Some(
                element
                    .live
                    .value
                    .as_deref()
                    .unwrap_or(&page.source_text(id))
                    .is_empty(),
            ),
            _ => None,
        }
    }
}
