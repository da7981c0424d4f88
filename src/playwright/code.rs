//! Steps as Playwright code.

use itertools::Itertools;

use super::assertion::Tab;
use super::template::{self, DECLARE_UNIQUE};
use crate::board::route::{RouteStep, UNIQUE};
use crate::dom::Locator;
use crate::evidence::recording::Call;
use crate::lang::{Lang, tr};
use crate::text::js::js_string;

/// One transparent pixel.
const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=";

fn quoting(step: &RouteStep) -> fn(&str) -> String {
    if step.unique {
        template::expression
    } else {
        js_string
    }
}

/// A locator for someone to copy. It finds a record that its route makes by the route's variable `unique`.
pub fn locator(locator: &Locator) -> String {
    match locator.texts().iter().any(|text| text.contains(UNIQUE)) {
        true => locator.code(template::expression),
        false => locator.to_string(),
    }
}

/// The step's locator, without the page.
pub fn target(step: &RouteStep) -> Option<String> {
    Some(step.locator.as_ref()?.code(quoting(step)))
}

/// The call that makes a step, without `await`. `None` if the trace did not show enough to repeat it.
pub fn call(step: &RouteStep) -> Option<String> {
    let (page, method) = (Tab::from(step.tab), method(step)?);
    Some(match target(step) {
        Some(target) => format!("{page}.{target}.{method}"),
        None => format!("{page}.{method}"),
    })
}

/// What the step enters or opens, as an expression.
pub fn value(step: &RouteStep) -> String {
    let text = step.value.as_deref().or(step.url.as_deref());
    match &step.value_env {
        Some(name) => format!("process.env.{name} ?? ''"),
        None => template::with_variables(text.unwrap_or_default(), &step.variables, quoting(step)),
    }
}

/// What is called on the step's locator, or on its page if it has none.
pub fn method(step: &RouteStep) -> Option<String> {
    let (quote, text) = (quoting(step), step.value.as_deref().unwrap_or_default());
    let value = value(step);
    if step.locator.is_none() {
        return Some(match step.action {
            Call::Goto if step.url.is_some() => format!("goto({value})"),
            Call::Reload => "reload()".to_owned(),
            Call::GoBack => "goBack()".to_owned(),
            Call::GoForward => "goForward()".to_owned(),
            Call::Press => format!("keyboard.press({value})"),
            Call::Type => format!("keyboard.type({value})"),
            _ => return None,
        });
    }
    Some(match step.action {
        Call::Click => "click()".to_owned(),
        Call::Dblclick => "dblclick()".to_owned(),
        Call::RightClick => "click({ button: 'right' })".to_owned(),
        Call::Fill => format!("fill({value})"),
        Call::Type => format!("pressSequentially({value})"),
        Call::Press => format!("press({value})"),
        Call::Check => "check()".to_owned(),
        Call::Uncheck => "uncheck()".to_owned(),
        Call::Select => format!("selectOption({value})"),
        Call::Upload => {
            let (kind, content) = match text.rsplit('.').next() {
                Some("png") => ("image/png", format!("'{PNG}', 'base64'")),
                Some("txt") => ("text/plain", "'sample'".to_owned()),
                _ => ("application/octet-stream", "'sample'".to_owned()),
            };
            format!(
                "setInputFiles({{ name: {value}, mimeType: '{kind}', buffer: Buffer.from({content}) }})"
            )
        }
        Call::Drag => format!(
            "dragTo({}.{})",
            Tab::from(step.tab),
            step.to.as_ref()?.code(quote)
        ),
        Call::Dispatch => format!("dispatchEvent({value})"),
        Call::Hover => "hover()".to_owned(),
        Call::Focus => "focus()".to_owned(),
        _ => return None,
    })
}

/// The statements that follow a route, a list for each step.
pub fn statements(route: &[RouteStep]) -> Vec<Option<Vec<String>>> {
    let mut all = bare_statements(route);
    let needs_it = |step: &RouteStep| {
        step.unique && step.clone().texts_mut().any(|text| text.contains(UNIQUE))
    };
    let first = route.iter().zip(&mut all).find(|(step, _)| needs_it(step));
    if let Some((_, Some(lines))) = first {
        lines.insert(0, DECLARE_UNIQUE.to_owned());
    }
    all
}

/// The statements of a new test that follows a route. `opening` has the project's own, with which it begins.
pub fn with_opening(route: &[RouteStep], opening: &[String], lang: Lang) -> Vec<String> {
    let own = route
        .iter()
        .filter(|step| opening.is_empty() || !step.in_opening);
    let unknown = tr!(
        lang,
        "// A step that the trace does not show belongs here.",
        "// ここに、トレースからは分からない手順が入ります。"
    );
    let steps = statements(&own.cloned().collect_vec()).into_iter();
    let steps = steps.flat_map(|lines| lines.unwrap_or_else(|| vec![unknown.clone()]));
    let first = opening.iter().cloned();
    // The opening and the route may each wait for the sign-in.
    first
        .chain(steps)
        .coalesce(
            |one, next| match one == next && one.starts_with("await expect(") {
                true => Ok(one),
                false => Err((one, next)),
            },
        )
        .collect()
}

/// As [`statements`], in a test that has declared `unique`.
pub fn bare_statements(route: &[RouteStep]) -> Vec<Option<Vec<String>>> {
    let mut open_tabs = 0;
    let mut of_step = |step: &RouteStep| {
        let page = Tab::from(step.tab);
        let mut lines = Vec::new();
        if step.tab > open_tabs {
            lines.push(format!("const {page} = await page.context().newPage();"));
        }
        open_tabs = open_tabs
            .max(step.tab)
            .max(step.opens_tab.unwrap_or_default());
        lines.extend(step.wait_for.as_ref().map(|wait| {
            let locator = wait.locator.code(quoting(step));
            match wait.has_value {
                true => format!("await expect({page}.{locator}).not.toHaveValue('');"),
                false if wait.is_hidden => format!("await expect({page}.{locator}).toBeHidden();"),
                false => format!("await {page}.{locator}.waitFor();"),
            }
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

/// Playwright waits for an element, but not for the script that makes it work.
pub fn wait_for_scripts(step: &RouteStep, next: &RouteStep) -> Option<String> {
    let needs_scripts =
        next.action.is_operation() && !(next.loads && next.role.as_deref() == Some("link"));
    let has_loaded = step.loads && step.tab == next.tab || step.opens_tab == Some(next.tab);
    (needs_scripts && has_loaded)
        .then(|| format!("await {}.waitForLoadState();", Tab::from(next.tab)))
}

/// The statement by which a file runs without the login of its project.
pub const SIGNED_OUT: &str = "test.use({ storageState: { cookies: [], origins: [] } });";
