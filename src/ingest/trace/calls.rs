//! Says what each call of a trace is to a tester: an action, a check, a read, or nothing.

use serde_json::Value;

use super::model::RawCall;
use crate::evidence::mask::is_secret_name;
use crate::evidence::recording::{Call, FailureKind, Intervention, StepFailure};
use crate::judge::request::vocabulary::is_safe;
use crate::text::{pattern, printable, shorten};
use crate::urls;
use crate::words::{EMAIL, HANDLE, IDENTIFIER, PASSWORD};

const MAX_ERROR_LENGTH: usize = 2000;

impl RawCall {
    pub fn text(&self, parameter: &str) -> Option<&str> {
        self.params[parameter].as_str()
    }

    /// The action that it is, if it is one.
    pub fn action(&self) -> Option<Call> {
        pattern!(SCRIPTED_CLICK, r"\.(click|submit|requestSubmit)\(\s*\)");
        if self.params["trial"] == true {
            return None;
        }
        Some(match self.method.as_str() {
            "goto" => Call::Goto,
            "reload" => Call::Reload,
            "goBack" => Call::GoBack,
            "goForward" => Call::GoForward,
            "click" if self.text("button") == Some("right") => Call::RightClick,
            "click" | "tap" => Call::Click,
            "dblclick" => Call::Dblclick,
            "fill" => Call::Fill,
            "type" | "keyboardType" | "keyboardInsertText" => Call::Type,
            "press" | "keyboardPress" => Call::Press,
            "check" => Call::Check,
            "uncheck" => Call::Uncheck,
            "selectOption" => Call::Select,
            "setInputFiles" | "setInputFilePaths" | "drop" => Call::Upload,
            "dragAndDrop" => Call::Drag,
            "dispatchEvent" => match self.text("type")? {
                "mouseover" | "mouseenter" | "mousemove" | "pointerover" | "pointerenter" => {
                    Call::Hover
                }
                "focus" | "focusin" => Call::Focus,
                "blur" | "focusout" | "mouseout" | "mouseleave" | "scroll" => return None,
                _ => Call::Dispatch,
            },
            "mouseClick" | "mouseUp" | "touchscreenTap" => Call::BlindClick,
            "waitForSelector" if self.runs_script_on_a_button() => Call::BlindClick,
            "hover" => Call::Hover,
            "focus" => Call::Focus,
            "fetch" if self.text("method").is_some_and(|method| !is_safe(method)) => Call::Request,
            _ if self.route_gone_to().is_some() => Call::Goto,
            _ if self.is_script() && SCRIPTED_CLICK.is_match(self.text("expression")?) => {
                Call::BlindClick
            }
            _ => return None,
        })
    }

    pub fn intervention(&self) -> Option<Intervention> {
        pattern!(FORGETTING, r"(local|session)Storage\.(clear|removeItem)\(");
        match self.method.as_str() {
            "clearCookies" => Some(Intervention::EndsSession),
            "abort" if self.class == "Route" => Some(Intervention::CutsNetwork),
            "setOffline" if self.params["offline"] == true => Some(Intervention::CutsNetwork),
            _ if self.is_script() && FORGETTING.is_match(self.text("expression")?) => {
                Some(Intervention::EndsSession)
            }
            _ => None,
        }
    }

    /// Whether it adds templates/probe/guard/page.cjs to the pages.
    pub fn starts_the_guard(&self) -> bool {
        let source = self.text("source").unwrap_or_default();
        self.method == "addInitScript" && source.contains("othello.guard")
    }

    /// Whether it waits for an element to go, or checks with `checked: false`, which later releases serialize.
    pub fn is_inverted(&self) -> bool {
        let says_unchecked = || {
            self.params["expectedValue"]
                .to_string()
                .contains(r#""k":"checked","v":{"b":false}"#)
        };
        matches!(self.text("state"), Some("hidden" | "detached"))
            || self.text("expression") == Some("to.be.checked") && says_unchecked()
    }

    /// `locator.evaluate` and `scrollIntoViewIfNeeded` are recorded only as getting their element.
    pub fn gets_an_element(&self) -> bool {
        self.method == "waitForSelector"
            && self.params["strict"] == true
            && self.text("state") == Some("attached")
            && self.params["omitReturnValue"] != true
    }

    /// The script is not in the trace. On something made to be clicked, it most likely clicks.
    fn runs_script_on_a_button(&self) -> bool {
        pattern!(
            CLICKABLE,
            r#"^(\w+ )?<(button|a|summary)\b|^[^>]* (role="(button|link|menuitem|tab)|type="(checkbox|radio|submit|button))""#
        );
        let is_clickable = |preview: &String| CLICKABLE.is_match(preview);
        self.gets_an_element()
            && self.title.to_lowercase().contains("evaluate")
            && self.resolved_to.as_ref().is_some_and(is_clickable)
    }

    /// The address to which templates/explore/routers.cjs sends a single-page app, in place of a slow load.
    fn route_gone_to(&self) -> Option<&str> {
        let script = self.text("expression").filter(|_| self.is_script())?;
        let argument = self.params["arg"]["value"]["s"].as_str();
        argument.filter(|_| script.starts_with("async function goToRoute("))
    }

    fn is_script(&self) -> bool {
        self.method.starts_with("eval")
    }

    pub fn is_keyboard(&self) -> bool {
        self.method.starts_with("keyboard")
    }

    /// Whether it brings the test a value from the app.
    pub fn is_read(&self) -> bool {
        const GETTERS: [&str; 19] = [
            "textContent",
            "innerText",
            "innerHTML",
            "inputValue",
            "getAttribute",
            "queryCount",
            "querySelector",
            "querySelectorAll",
            "title",
            "content",
            "boundingBox",
            "ariaSnapshot",
            "jsonValue",
            "fetch",
            "cookies",
            "storageState",
            "screenshot",
            "consoleMessages",
            "pageErrors",
        ];
        let is_state = self.method.starts_with("is")
            && matches!(self.class.as_str(), "Frame" | "ElementHandle");
        let is_result = matches!(
            self.class.as_str(),
            "Response" | "Request" | "Artifact" | "Dialog"
        );
        let reads = GETTERS.contains(&self.method.as_str())
            || is_state
            || is_result
            || (self.gets_an_element() && !self.title.to_lowercase().contains("scroll"));
        self.error.is_none() && (reads || (self.is_script() && self.action().is_none()))
    }

    /// The text, key, option, file or URL that an action enters.
    pub fn value(&self) -> Option<String> {
        let first_of = |list: &Value, fields: &[&str]| {
            let item = &list[0];
            item.as_str()
                .or_else(|| fields.iter().find_map(|field| item[field].as_str()))
                .map(str::to_owned)
        };
        let file = || {
            let path = ["localPaths", "payloads", "files"]
                .iter()
                .find_map(|list| first_of(&self.params[list], &["name"]))?;
            path.rsplit(['/', '\\']).next().map(str::to_owned)
        };
        let plain = ["url", "value", "text", "key", "type"]
            .iter()
            .find_map(|parameter| self.text(parameter));
        plain
            .or_else(|| self.route_gone_to())
            .map(str::to_owned)
            .or_else(|| first_of(&self.params["options"], &["valueOrLabel", "label", "value"]))
            .or_else(file)
    }

    /// Whom an API request names, if it sends a password. Where there is only one account, its path stands for that.
    pub fn account(&self) -> Option<String> {
        let json = match &self.params["jsonData"] {
            Value::String(text) => serde_json::from_str(text).unwrap_or_default(),
            json => json.clone(),
        };
        let in_json = json.as_object().into_iter().flatten();
        let in_a_form = self.params["formData"].as_array().into_iter().flatten();
        let fields: Vec<_> = in_json
            .map(|(name, value)| (name.as_str(), value))
            .chain(in_a_form.filter_map(|field| Some((field["name"].as_str()?, &field["value"]))))
            .collect();
        let (passwords, others): (Vec<_>, Vec<_>) = fields
            .into_iter()
            .partition(|(name, _)| PASSWORD.is_in(name));
        let names_one = |name: &str| {
            [&EMAIL, &HANDLE, &IDENTIFIER]
                .iter()
                .any(|own| own.is_in(name))
        };
        let others = Vec::from_iter(others.into_iter().filter(|(name, _)| !is_secret_name(name)));
        // The only field beside a password is the account, whatever it is called.
        let named = others
            .iter()
            .find(|(name, _)| names_one(name) || others.len() == 1);
        let account = named.and_then(|(_, value)| value.as_str());
        let path = || Some(urls::without_query(self.text("url")?));
        account
            .or_else(path)
            .filter(|_| passwords.len() == 1)
            .map(|own| shorten(own, 100))
    }

    pub fn selector(&self) -> Option<&str> {
        self.text("selector").or(self.text("source"))
    }
}

pub fn clean_error(message: &str) -> String {
    shorten(printable(message).trim(), MAX_ERROR_LENGTH)
}

pub fn failure(message: &str, call: Option<&RawCall>) -> StepFailure {
    pattern!(
        REFUSED,
        r"strict mode violation|[Uu]nexpected token|[Uu]nknown (engine|key)|not a valid selector|invalid URL|: expected \w+, got "
    );
    pattern!(TIMED_OUT, r"(?i)timeout( of)?:? +\d+ms|timed out");
    pattern!(WRONG_VALUE, r"(?m)^ *Received|unexpected value");
    pattern!(NOT_FOUND, r"element\(s\) not found|not found in");
    let message = clean_error(message);
    let found_nothing = call.is_some_and(|call| {
        call.selector().is_some() && call.resolved_to.is_none() && !call.had_input
    });
    let kind = if REFUSED.is_match(&message) {
        FailureKind::Validation
    } else if TIMED_OUT.is_match(&message) && (found_nothing || !WRONG_VALUE.is_match(&message)) {
        FailureKind::Timeout
    } else {
        FailureKind::Execution
    };
    let counts = call.is_some_and(|call| call.text("expression") == Some("to.have.count"));
    let matched_nothing = kind != FailureKind::Validation
        && !counts
        && ((found_nothing && !message.contains("resolved to")) || NOT_FOUND.is_match(&message));
    StepFailure {
        kind,
        message,
        matched_nothing,
        is_uncaught: false,
    }
}
