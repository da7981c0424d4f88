//! What went wrong in the app just before a step failed. It comes before any doubt about the step's locator.

use serde::{Deserialize, Serialize};

use crate::board::places::Places;
use crate::config::ConsoleLevel;
use crate::evidence::recording::{Call, Recording};
use crate::lang::{Lang, tr};
use crate::text::excerpt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum Cause {
    /// The server failed, or refused the page itself.
    ErrorReply {
        request: String,
        status: u16,
    },
    /// The test asked for one page, and got another.
    Redirect {
        from: String,
        to: String,
        asks_for_login: bool,
    },
    Exception {
        message: String,
    },
}

impl Cause {
    /// `index` is that of the failed step.
    pub fn of(recording: &Recording, index: usize, places: &Places) -> Option<Self> {
        let last = recording.last_action(index as u32)?;
        let is_since = |after: u32| (last..=index + 1).contains(&(after as usize));
        error_reply(recording, places, &is_since)
            .or_else(|| redirect(recording, last, index, places))
            .or_else(|| exception(recording, &is_since))
    }

    /// `quote` sets the app's own words apart.
    pub fn explain(&self, quote: &dyn Fn(&str) -> String, lang: Lang) -> String {
        match self {
            Self::ErrorReply { request, status } => {
                let request = quote(request);
                tr!(
                    lang,
                    "Before that, {request} got a {status} reply.",
                    "その直前に、{request} が {status} 応答を受けました。"
                )
            }
            Self::Redirect {
                from,
                to,
                asks_for_login,
            } => {
                let (from, to) = (quote(from), quote(to));
                match asks_for_login {
                    true => tr!(
                        lang,
                        "The test asked for {from}, and was sent to sign in at {to}.",
                        "{from} を開こうとして、ログイン画面 {to} に転送されました。"
                    ),
                    false => tr!(
                        lang,
                        "The test asked for {from}, and was sent to {to}.",
                        "{from} を開こうとして、{to} に転送されました。"
                    ),
                }
            }
            Self::Exception { message } => {
                let message = quote(message);
                tr!(
                    lang,
                    "Before that, the page threw an exception: {message}",
                    "その直前に、ページで例外が発生しました: {message}"
                )
            }
        }
    }

    pub fn next_step(&self, lang: Lang) -> String {
        match self {
            Self::Redirect {
                asks_for_login: true,
                ..
            } => tr!(
                lang,
                "Find out why the test is not signed in. Its login may have run out.",
                "テストがログインできていない原因を調べてください。ログインの期限が切れている可能性があります。"
            ),
            Self::Redirect { .. } => tr!(
                lang,
                "Find out whether the page has moved, or is closed to the test's user.",
                "ページが移動したのか、テストのユーザーには開けないのかを調べてください。"
            ),
            Self::ErrorReply { .. } | Self::Exception { .. } => tr!(
                lang,
                "Look into that error of the app before you change the test.",
                "テストを変更する前に、このアプリのエラーを調べてください。"
            ),
        }
    }
}

fn error_reply(
    recording: &Recording,
    places: &Places,
    is_since: &dyn Fn(u32) -> bool,
) -> Option<Cause> {
    let mut replies = recording
        .responses
        .iter()
        .filter(|reply| is_since(reply.after));
    replies.find_map(|reply| {
        let is_grave = reply.status >= 500 || reply.is_page && reply.status >= 400;
        if !is_grave {
            return None;
        }
        let place = places.of(&reply.url)?;
        Some(Cause::ErrorReply {
            request: format!("{} {}", reply.method, place.pattern),
            status: reply.status,
        })
    })
}

fn redirect(recording: &Recording, last: usize, index: usize, places: &Places) -> Option<Cause> {
    let action = &recording.steps[last];
    let asked = match action.call {
        Call::Goto => action.value.as_deref(),
        _ => recording.control(action.control)?.href.as_deref(),
    };
    let view = recording.last_view(action, index)?;
    let (from, to) = (places.of(asked?)?.pattern, places.of(&view.url)?.pattern);
    // A link that does nothing leaves the page as it was.
    let has_moved = action.call == Call::Goto || action.observed().has_moved();
    (from != to && has_moved).then(|| Cause::Redirect {
        from: from.to_string(),
        to: to.to_string(),
        asks_for_login: recording.asks_for_password(view),
    })
}

fn exception(recording: &Recording, is_since: &dyn Fn(u32) -> bool) -> Option<Cause> {
    let mut messages = recording.console.iter();
    let thrown =
        messages.find(|own| own.level == ConsoleLevel::Exception && is_since(own.after))?;
    Some(Cause::Exception {
        message: excerpt(&thrown.text, 200),
    })
}
