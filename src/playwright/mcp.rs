//! Routes as the arguments of `browser_batch_execute`, a tool of `@tontoko/fast-playwright-mcp`.

use serde_json::{Value, json};
use url::Url;

use super::selector::selectors;
use crate::board::route::RouteStep;
use crate::dom::locator::parts::Locator;
use crate::evidence::recording::Call;
use crate::text::js::js_string;
use crate::words::COOKIE_CONSENT;

fn tool(name: &str, arguments: Value) -> Value {
    json!({ "tool": format!("browser_{name}"), "arguments": arguments })
}

/// It ends with a snapshot of the tab that shows the target.
pub fn batch(route: &[RouteStep], last_tab: u32, app: Option<&Url>) -> Option<Value> {
    let mut steps: Vec<Value> = Vec::new();
    let mut tabs = Tabs::default();
    let mut previous: Option<&RouteStep> = None;
    for step in route {
        steps.extend(tabs.switch_to(step.tab));
        if previous.is_some_and(|typing| submits(typing, step)) {
            steps.last_mut()?["arguments"]["submit"] = true.into();
        } else {
            for mut call in calls(step, app)? {
                if is_optional(step) {
                    call["continueOnError"] = true.into();
                }
                steps.push(call);
            }
        }
        steps.extend(
            step.accepts_dialog
                .then(|| tool("handle_dialog", json!({ "accept": true }))),
        );
        tabs.newest = tabs.newest.max(step.opens_tab.unwrap_or_default());
        previous = Some(step);
    }
    steps.extend(tabs.switch_to(last_tab));
    steps.push(json!({ "tool": "browser_snapshot", "arguments": {}, "expectation": { "includeSnapshot": true } }));
    Some(json!({ "steps": steps, "globalExpectation": { "includeSnapshot": false } }))
}

/// The server numbers tabs as they open, as a route does, and stays where it is when a popup opens.
#[derive(Default)]
struct Tabs {
    current: u32,
    newest: u32,
}

impl Tabs {
    fn switch_to(&mut self, tab: u32) -> Option<Value> {
        if std::mem::replace(&mut self.current, tab) == tab {
            None
        } else if tab > self.newest {
            self.newest = tab;
            Some(tool("tab_new", json!({})))
        } else {
            Some(tool("tab_select", json!({ "index": tab })))
        }
    }
}

/// Whether `next` is Enter in the field that `typing` has just filled.
fn submits(typing: &RouteStep, next: &RouteStep) -> bool {
    typing.action.is_typing()
        && !typing.accepts_dialog
        && typing.tab == next.tab
        && next.action == Call::Press
        && next.value.as_deref() == Some("Enter")
        && (next.locator.is_none() || next.locator == typing.locator)
}

/// A consent banner is gone once it has been answered. If a hover or a focus mattered, the next step fails.
fn is_optional(step: &RouteStep) -> bool {
    let locator = step.locator.as_ref().map(Locator::to_string);
    let mut wordings = step.name.iter().chain(&locator);
    let is_consent = wordings.any(|text| COOKIE_CONSENT.is_in(text));
    matches!(step.action, Call::Hover | Call::Focus) || (step.action == Call::Click && is_consent)
}

/// The URL that a step opens, with `${NAME}` for each secret.
fn whole_url(step: &RouteStep, app: Option<&Url>) -> Option<String> {
    if let Some(name) = &step.value_env {
        return Some(format!("${{{name}}}"));
    }
    let url = Url::options()
        .base_url(app)
        .parse(step.url.as_deref()?)
        .ok()?;
    let restore = |url: String, name: &String| {
        url.replace(&format!("$%7B{name}%7D"), &format!("${{{name}}}"))
    };
    Some(step.variables.iter().fold(url.into(), restore))
}

/// `None` if the server has no way to repeat the step.
fn calls(step: &RouteStep, app: Option<&Url>) -> Option<Vec<Value>> {
    let element = || {
        selectors(
            step.locator.as_ref(),
            step.css.as_deref(),
            step.test_id_attribute.as_deref(),
        )
    };
    let value = step.value_env.as_ref().map_or_else(
        || step.value.clone().unwrap_or_default(),
        |name| format!("${{{name}}}"),
    );
    let script = |function: &str| {
        Some(tool(
            "evaluate",
            json!({ "selectors": element()?, "function": function }),
        ))
    };
    let focus = || script("(element) => element.focus()");
    let call = match step.action {
        Call::Goto => tool("navigate", json!({ "url": whole_url(step, app)? })),
        Call::Reload => tool("evaluate", json!({ "function": "() => location.reload()" })),
        Call::GoBack => tool("navigate_back", json!({})),
        Call::GoForward => tool("navigate_forward", json!({})),
        Call::Click | Call::Check | Call::Uncheck => {
            tool("click", json!({ "selectors": element()? }))
        }
        Call::Dblclick => tool(
            "click",
            json!({ "selectors": element()?, "doubleClick": true }),
        ),
        Call::RightClick => tool(
            "click",
            json!({ "selectors": element()?, "button": "right" }),
        ),
        Call::Fill => tool("type", json!({ "selectors": element()?, "text": value })),
        Call::Type => {
            let field = if step.locator.is_some() {
                element()?
            } else {
                json!([{ "css": ":focus" }])
            };
            tool(
                "type",
                json!({ "selectors": field, "text": value, "slowly": true }),
            )
        }
        Call::Press if step.locator.is_some() => {
            return Some(vec![focus()?, tool("press_key", json!({ "key": value }))]);
        }
        Call::Press => tool("press_key", json!({ "key": value })),
        Call::Select => tool(
            "select_option",
            json!({ "selectors": element()?, "values": [value] }),
        ),
        Call::Drag => tool(
            "drag",
            json!({ "startSelectors": element()?, "endSelectors": selectors(step.to.as_ref(), None, step.test_id_attribute.as_deref())? }),
        ),
        Call::Dispatch => {
            let kind = if value.contains("click") || value.starts_with("mouse") {
                "MouseEvent"
            } else {
                "Event"
            };
            script(&format!(
                "(element) => element.dispatchEvent(new {kind}({}, {{ bubbles: true, cancelable: true, composed: true }}))",
                js_string(&value)
            ))?
        }
        Call::Hover => tool("hover", json!({ "selectors": element()? })),
        Call::Focus => focus()?,
        _ => return None,
    };
    Some(vec![call])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(route: Value, last_tab: u32) -> Option<Vec<Value>> {
        let route: Vec<RouteStep> = serde_json::from_value(route).unwrap();
        let batch = batch(
            &route,
            last_tab,
            Url::parse("http://h:1/app/").ok().as_ref(),
        )?;
        batch["steps"].as_array().cloned()
    }

    #[test]
    fn enter_after_typing_is_submit_and_a_secret_is_a_name() {
        let route = json!([
            { "action": "goto", "url": "/login" },
            { "action": "fill", "locator": "locator('#p')", "value_env": "PASS" },
            { "action": "press", "locator": "locator('#p')", "value": "Enter" },
        ]);
        let steps = steps(route, 0).unwrap();
        assert_eq!(steps[0]["arguments"]["url"], "http://h:1/login");
        assert_eq!(
            steps[1]["arguments"],
            json!({ "selectors": [{ "css": "#p" }], "text": "${PASS}", "submit": true })
        );
        assert_eq!(steps.len(), 3);
    }

    #[test]
    fn only_a_step_that_may_be_needless_may_fail() {
        let click = |name| json!({ "action": "click", "locator": "locator('#a')", "name": name });
        let steps = steps(
            json!([click("Accept all cookies"), click("Buy cookies")]),
            0,
        )
        .unwrap();
        assert_eq!(steps[0]["continueOnError"], true);
        assert!(steps[1].get("continueOnError").is_none());
    }

    #[test]
    fn a_route_with_a_step_that_cannot_be_repeated_has_no_batch() {
        assert_eq!(
            steps(
                json!([{ "action": "goto", "url": "/" }, { "action": "blind_click" }]),
                0
            ),
            None
        );
    }
}
