//! Puts environment variables where evidence has the marks of secrets, so that a route can be run.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::route::RouteStep;
use crate::dom::locator::parts::{Locator, Part};
use crate::dom::outline::{Control, SecretKind};
use crate::evidence::mask::MASK;
use crate::evidence::mask::marks::{self, MARK};
use crate::evidence::recording::{Recording, SecretValue};
use crate::judge::outcome::{Outcome, Submission};
use crate::judge::volatile::unique_suffix;
use crate::text::js::regex_escape;
use crate::text::{pattern, words};

/// Matches a token that the app makes anew, or asterisks of the app's own, and hardly any word.
const ANY_TOKEN: &str = r"(?:(?=\S*\d)\S{6,}|\*{3})";

pub const WRONG_PASSWORD: &str = "a-wrong-password";

/// The variables that the tests read, by what masking has left of their values.
#[derive(Default)]
pub struct RouteSecrets<'e>(BTreeMap<&'e str, &'e str>);

/// The name of the variable for a secret that no variable held, such as `OTHELLO_CARD_CVC`.
fn made_up_variable(kind: &str, detail: &str) -> String {
    let detail = words(detail).to_uppercase();
    let detail = detail
        .split(' ')
        .filter(|word| word.is_ascii() && !word.is_empty() && *word != kind)
        .take(3);
    ["OTHELLO", kind].into_iter().chain(detail).join("_")
}

/// A secret that no variable held gets a name. Each lasting account's password gets one of its own.
pub fn variable_for(
    secret: &SecretValue,
    control: Option<&Control>,
    account: Option<&str>,
) -> String {
    if let Some(variable) = &secret.variable {
        return variable.clone();
    }
    let field = control.and_then(|control| control.field.as_ref());
    let lasting = account.filter(|account| unique_suffix(account).is_none());
    let (kind, detail) = match secret.kind {
        SecretKind::Card => (
            "CARD",
            field
                .and_then(|field| field.constraints.get("name"))
                .map(String::as_str),
        ),
        SecretKind::Code => ("ONE_TIME_CODE", None),
        SecretKind::Password | SecretKind::Credential => (
            "PASSWORD",
            lasting.and_then(|account| account.split('@').next()),
        ),
    };
    made_up_variable(kind, detail.unwrap_or_default())
}

/// Whether a step typed a password that the app refused and asked for again. The account's variable would sign in instead.
pub fn is_a_wrong_password(recording: &Recording, index: usize) -> bool {
    let secret = recording.steps[index].secret.as_ref();
    if !secret.is_some_and(|own| own.kind == SecretKind::Password && own.variable.is_none()) {
        return false;
    }
    let Some(sign_in) = recording
        .sign_ins
        .iter()
        .find(|own| own.steps.contains(&index))
    else {
        return false;
    };
    let sent = *sign_in.steps.end();
    let next_action =
        (sent + 1..recording.steps.len()).find(|&at| recording.steps[at].is_a_users());
    let mut answers = recording
        .views
        .iter()
        .filter(|view| next_action.is_none_or(|at| view.after as usize <= at));
    answers
        .next_back()
        .is_some_and(|view| recording.asks_for_password(view))
        && Submission::by_step(recording, sent).outcome() == Some(Outcome::Refused)
}

impl<'e> RouteSecrets<'e> {
    pub fn new(recordings: impl Iterator<Item = &'e Recording>) -> Self {
        let variables = recordings.flat_map(|recording| &recording.variables);
        Self(
            variables
                .map(|(name, masked)| (&**masked, &**name))
                .collect(),
        )
    }

    /// Whether a URL has a secret that no variable is known to hold.
    pub fn is_unknown_in(&self, url: &str) -> bool {
        let mut marks = MARK.find_iter(url);
        !self.0.contains_key(url) && marks.any(|mark| !self.0.contains_key(mark.as_str()))
    }

    /// For a step whose value was masked. A secret without a variable gets one that is named after the step's field.
    pub fn resolve_value(&self, step: &mut RouteStep) {
        let Some(value) = step.value.take() else {
            return;
        };
        let variable = |mark: &str| match self.0.get(mark) {
            Some(&name) => name.to_owned(),
            None => made_up_variable("SECRET", step.name.as_deref().unwrap_or_default()),
        };
        if self.0.contains_key(&*value) || MARK.replace(&value, "").is_empty() {
            step.value_env = Some(variable(&value));
        } else {
            step.value = Some(with_placeholders(&value, &mut step.variables, |mark, _| {
                variable(mark)
            }));
        }
    }

    /// Resolves the addresses and the locators of a route, and the locator of its gap.
    pub fn resolve(&self, route: &mut [RouteStep], locator: Option<&mut Locator>) {
        for step in route {
            self.resolve_url(step);
            step.css.take_if(|css| css.contains(MASK));
            for locator in step.locator.iter_mut().chain(&mut step.to) {
                self.resolve_locator(locator, &mut step.variables);
            }
        }
        if let Some(locator) = locator {
            self.resolve_locator(locator, &mut Vec::new());
        }
    }

    fn resolve_url(&self, step: &mut RouteStep) {
        let Some(url) = step.url.as_mut().filter(|url| url.contains(MASK)) else {
            return;
        };
        let is_the_link = |link: &str| {
            let origin = link.strip_suffix(url.as_str());
            origin.is_some_and(|origin| crate::urls::origin_of(link).as_deref() == Some(origin))
        };
        if let Some((_, &name)) = self.0.iter().find(|(link, _)| is_the_link(link)) {
            step.value_env = Some(name.to_owned());
            *url = MARK.replace_all(url, ":id").into_owned();
            return;
        }
        *url = with_placeholders(url, &mut step.variables, |mark, before| {
            match self.0.get(mark) {
                Some(&name) => name.to_owned(),
                None => {
                    let mut parts = before.rsplit(['/', '?', '&', '#', '=']);
                    made_up_variable(
                        "SECRET",
                        parts.find(|part| !part.is_empty()).unwrap_or_default(),
                    )
                }
            }
        });
    }

    /// A locator reads the variable, or else takes any token for the one that it had.
    fn resolve_locator(&self, locator: &mut Locator, variables: &mut Vec<String>) {
        pattern!(LITERAL, r"((?:ocator)\()?'((?:\\.|[^'\\])*)'");
        let code = locator.to_string();
        if !marks::is_in(&code) {
            return;
        }
        let resolved = LITERAL.replace_all(&code, |found: &regex::Captures| {
            let (call, text) = (found.get(1).map_or("", |call| call.as_str()), &found[2]);
            let names = MARK.find_iter(text).map(|mark| self.0.get(mark.as_str()));
            match names.collect::<Option<Vec<_>>>() {
                Some(names) if names.is_empty() => found[0].to_owned(),
                Some(names) => {
                    variables.extend(names.iter().map(|&&name| name.to_owned()));
                    let plain = text.replace('`', "\\`").replace("${", "\\${");
                    let read =
                        |mark: &regex::Captures| format!("${{process.env.{}}}", self.0[&mark[0]]);
                    format!("{call}`{}`", MARK.replace_all(&plain, read))
                }
                None if !call.is_empty() => format!("{call}'{}'", with_open_attributes(text)),
                None => {
                    let plain = text.replace("\\'", "'").replace("\\\\", "\\");
                    format!(
                        "/^{}$/",
                        MARK.split(&plain).map(regex_escape).join(ANY_TOKEN)
                    )
                }
            }
        });
        *locator = Part::Code(resolved.into_owned()).into();
    }
}

/// Puts `${NAME}` in place of each mark. `name_of` is given the mark and the text before it.
fn with_placeholders(
    text: &str,
    variables: &mut Vec<String>,
    name_of: impl Fn(&str, &str) -> String,
) -> String {
    let placeholder = |found: &regex::Captures| {
        let name = name_of(&found[0], &text[..found.get_match().start()]);
        let placeholder = format!("${{{name}}}");
        if !variables.contains(&name) {
            variables.push(name);
        }
        placeholder
    };
    MARK.replace_all(text, placeholder).into_owned()
}

/// Turns `[href="/feeds/***/all"]` into `[href^="/feeds/"][href$="/all"]`.
fn with_open_attributes(css: &str) -> String {
    pattern!(ATTRIBUTE, r#"\[([\w-]+)="([^"]*\*\*\*[^"]*)"\]"#);
    let opened = ATTRIBUTE.replace_all(css, |found: &regex::Captures| {
        let (name, parts) = (&found[1], MARK.split(&found[2]).collect_vec());
        let ends = [("^", parts[0]), ("$", parts[parts.len() - 1])];
        let tests = ends.iter().filter(|(_, text)| !text.is_empty());
        let tests = tests
            .map(|(sign, text)| format!("[{name}{sign}=\"{text}\"]"))
            .join("");
        if tests.is_empty() {
            format!("[{name}]")
        } else {
            tests
        }
    });
    opened.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets() -> RouteSecrets<'static> {
        RouteSecrets([("***HOOK***", "HOOK"), ("http://h:1/in/***0427***", "LINK")].into())
    }

    #[test]
    fn an_address_reads_only_the_variables_that_the_tests_read() {
        for (url, expected, whole) in [
            ("/magic/***HOOK***", "/magic/${HOOK}", None),
            ("/a?token=***", "/a?token=${OTHELLO_SECRET_TOKEN}", None),
            ("/a/***GITHUB_TOKEN***", "/a/${OTHELLO_SECRET_A}", None),
            ("/in/***0427***", "/in/:id", Some("LINK")),
        ] {
            let mut route = [RouteStep::goto(url)];
            secrets().resolve(&mut route, None);
            assert_eq!(route[0].url.as_deref(), Some(expected));
            assert_eq!(route[0].value_env.as_deref(), whole);
        }
    }

    #[test]
    fn a_locator_reads_a_variable_or_takes_any_token() {
        for (code, expected) in [
            (
                "getByRole('link', { name: 'Use ***HOOK***' })",
                "getByRole('link', { name: `Use ${process.env.HOOK}` })",
            ),
            ("getByText('Visa **** 42')", "getByText('Visa **** 42')"),
            (
                "getByText('Copy *** (new)')",
                r"getByText(/^Copy (?:(?=\S*\d)\S{6,}|\*{3}) \(new\)$/)",
            ),
            (
                r#"locator('a[href="/feeds/***0427***/all"]')"#,
                r#"locator('a[href^="/feeds/"][href$="/all"]')"#,
            ),
        ] {
            let mut locator = Locator::from(code.to_owned());
            secrets().resolve(&mut [], Some(&mut locator));
            assert_eq!(locator.to_string(), expected);
        }
    }
}
