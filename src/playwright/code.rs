//! Steps as Playwright code.

use super::assertion::{Assertion, Tab};
use crate::board::route::{RouteStep, UNIQUE};
use crate::evidence::recording::Call;
use crate::text::js::js_string;

/// The call that makes a step, without `await`. `None` if the trace did not show enough to repeat it.
pub fn call(step: &RouteStep) -> Option<String> {
    Some(with_unique(step, literal_call(step)?))
}

/// The word can stand only inside a literal, and `statements` declares the variable.
fn with_unique(step: &RouteStep, code: String) -> String {
    if step.unique {
        code.replace(UNIQUE, "' + unique + '")
    } else {
        code
    }
}

fn literal_call(step: &RouteStep) -> Option<String> {
    let page = Tab::from(step.tab);
    let text = step.value.as_deref().unwrap_or_default();
    let value = step
        .value_env
        .as_ref()
        .map_or_else(|| js_string(text), |name| format!("process.env.{name}!"));
    let Some(locator) = &step.locator else {
        return Some(match step.action {
            Call::Goto => format!("{page}.goto({})", js_string(step.url.as_deref()?)),
            Call::Reload => format!("{page}.reload()"),
            Call::GoBack => format!("{page}.goBack()"),
            Call::GoForward => format!("{page}.goForward()"),
            Call::Press => format!("{page}.keyboard.press({value})"),
            Call::Type => format!("{page}.keyboard.type({value})"),
            _ => return None,
        });
    };
    let method = match step.action {
        Call::Click => "click()".to_owned(),
        Call::Dblclick => "dblclick()".to_owned(),
        Call::RightClick => "click({ button: 'right' })".to_owned(),
        Call::Fill => format!("fill({value})"),
        Call::Type => format!("pressSequentially({value})"),
        Call::Press => format!("press({value})"),
        Call::Check => "check()".to_owned(),
        Call::Uncheck => "uncheck()".to_owned(),
        Call::Select => format!("selectOption({value})"),
        Call::Upload => format!(
            "setInputFiles({{ name: {value}, mimeType: 'application/octet-stream', buffer: Buffer.from('sample') }})"
        ),
        Call::Drag => format!("dragTo({page}.{})", step.to.as_ref()?),
        Call::Dispatch => format!("dispatchEvent({value})"),
        Call::Hover => "hover()".to_owned(),
        Call::Focus => "focus()".to_owned(),
        _ => return None,
    };
    Some(format!("{page}.{locator}.{method}"))
}

/// The statements that follow a route, a list for each step.
pub fn statements(route: &[RouteStep]) -> Vec<Option<Vec<String>>> {
    let (mut open_tabs, mut has_unique) = (0, false);
    let mut of_step = |step: &RouteStep| {
        let page = Tab::from(step.tab);
        let mut lines = Vec::new();
        if step.unique && !std::mem::replace(&mut has_unique, true) {
            lines.push("const unique = String(Date.now()).slice(-7);".to_owned());
        }
        if step.tab > open_tabs {
            lines.push(format!("const {page} = await page.context().newPage();"));
        }
        open_tabs = open_tabs
            .max(step.tab)
            .max(step.opens_tab.unwrap_or_default());
        lines.extend(step.wait_for.as_ref().map(|wait| {
            with_unique(
                step,
                match wait.has_value {
                    true => format!("await expect({page}.{}).not.toHaveValue('');", wait.locator),
                    false => format!("await {page}.{}.waitFor();", wait.locator),
                },
            )
        }));
        if step.accepts_dialog {
            lines.push(format!(
                "{page}.once('dialog', (dialog) => dialog.accept());"
            ));
        }
        let popup = step.opens_tab.map(Tab::from);
        lines.extend(
            popup
                .iter()
                .map(|popup| format!("const {popup}Opened = {page}.waitForEvent('popup');")),
        );
        lines.push(format!("await {};", call(step)?));
        lines.extend(
            popup
                .iter()
                .map(|popup| format!("const {popup} = await {popup}Opened;")),
        );
        Some(lines)
    };
    route.iter().map(&mut of_step).collect()
}

/// The statements of a test: its route, its actions, an empty line, and its assertions.
pub fn test_body(
    route: &[RouteStep],
    actions: &[RouteStep],
    assertions: &[Assertion],
) -> Vec<String> {
    let mut lines = Vec::from_iter(statements(route).into_iter().flatten().flatten());
    let mut calls: Vec<_> = actions.iter().filter_map(call).collect();
    let last = calls.pop();
    lines.extend(calls.iter().map(|call| format!("await {call};")));
    lines.extend(assertions.iter().filter_map(Assertion::wait));
    lines.extend(last.map(|call| match assertions {
        [Assertion::Closes(_)] => format!(
            "await {call}.catch(() => {{}}); // The tab may close before Playwright hears back."
        ),
        _ => format!("await {call};"),
    }));
    lines.push(String::new());
    for assertion in assertions {
        lines.extend(assertion.code().lines().map(str::to_owned));
    }
    lines
}

/// The statement by which a file runs without the login of its project.
pub const SIGNED_OUT: &str = "test.use({ storageState: { cookies: [], origins: [] } });";
