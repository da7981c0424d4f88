//! Keeps one comment on a pull request up to date, through GitHub's REST API.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

use super::http::{Client, Fault, Response};
use crate::lang::tr;
use crate::text::{one_line, pattern, shorten};

/// GitHub counts characters, and a text has at least as many bytes.
pub const MAX_COMMENT_BYTES: usize = 65_536;
/// A page of a hundred comments, each of the greatest length.
const MAX_RESPONSE_BYTES: u64 = 64 << 20;
const MAX_PAGES: usize = 100;
const ATTEMPTS: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct PullRequest {
    /// Such as `https://api.github.com`.
    pub api: Url,
    /// `owner/name`
    pub repository: String,
    pub number: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub enum Refusal {
    /// The token may not write, as on a pull request from a fork.
    ReadOnly(String),
    /// GitHub will not take this text.
    Rejected(String),
    /// It may work after this long.
    #[error("{1}")]
    Later(Duration, String),
    Failed(String),
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    body: Option<String>,
    user: Option<User>,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

pub struct Commenter<'a> {
    client: Client,
    authorization: String,
    pull_request: &'a PullRequest,
}

impl<'a> Commenter<'a> {
    pub fn new(pull_request: &'a PullRequest, token: &str, timeout: Duration) -> Self {
        Self {
            client: Client::new(timeout, MAX_RESPONSE_BYTES),
            authorization: format!("Bearer {token}"),
            pull_request,
        }
    }

    /// Makes `body` the text of our comment that begins with the same line.
    pub fn keep(&self, body: &str, on_wait: impl Fn(Duration, &str)) -> Result<(), Refusal> {
        // Each attempt looks for the comment afresh, since a POST that seemed to fail may have made it.
        for _ in 1..ATTEMPTS {
            match self.write(body) {
                Err(Refusal::Later(wait, cause)) if wait <= LONGEST_WAIT => {
                    on_wait(wait, &cause);
                    std::thread::sleep(wait);
                }
                Err(Refusal::Later(wait, cause)) => {
                    let minutes = wait.as_secs().div_ceil(60);
                    return Err(Refusal::Failed(tr!(
                        "{cause}; try again in {minutes} minutes",
                        "{cause}。{minutes} 分後にやり直してください"
                    )));
                }
                outcome => return outcome,
            }
        }
        self.write(body)
    }

    fn write(&self, body: &str) -> Result<(), Refusal> {
        let PullRequest {
            repository, number, ..
        } = self.pull_request;
        let thread = self.url(&format!("repos/{repository}/issues/{number}/comments"));
        let marker = body.lines().next().unwrap_or_default();
        let (method, url) = match self.find(&thread, marker)? {
            Some(own) if own.body.as_deref().map(str::trim_end) == Some(body.trim_end()) => {
                return Ok(());
            }
            Some(Comment { id, .. }) => (
                "PATCH",
                self.url(&format!("repos/{repository}/issues/comments/{id}")),
            ),
            None => ("POST", thread),
        };
        self.call(method, &url, Some(&json!({ "body": body })))
            .map(drop)
    }

    fn find(&self, thread: &str, marker: &str) -> Result<Option<Comment>, Refusal> {
        let mut own_login = None;
        let mut url = format!("{thread}?per_page=100");
        for _ in 0..MAX_PAGES {
            let response = self.call("GET", &url, None)?;
            for comment in parse::<Vec<Comment>>(&response)? {
                let body = comment.body.as_deref().unwrap_or_default();
                if body.starts_with(marker) && self.may_take(&comment, &mut own_login)? {
                    return Ok(Some(comment));
                }
            }
            match self.next_page(&response)? {
                Some(next) => url = next,
                None => return Ok(None),
            }
        }
        Err(Refusal::Failed(tr!(
            "the pull request has more than {MAX_PAGES} pages of comments",
            "プルリクエストのコメントが {MAX_PAGES} ページを超えています"
        )))
    }

    /// Anyone can copy the marker, and could then edit the figures in a comment of their own.
    fn may_take(&self, comment: &Comment, own_login: &mut Option<String>) -> Result<bool, Refusal> {
        let Some(User { login }) = &comment.user else {
            return Ok(true);
        };
        if login.ends_with("[bot]") {
            return Ok(true);
        }
        if own_login.is_none() {
            *own_login = Some(match self.call("GET", &self.url("user"), None) {
                Ok(response) => parse::<User>(&response)?.login,
                // A workflow's token is no user's.
                Err(Refusal::ReadOnly(_)) => String::new(),
                Err(refusal) => return Err(refusal),
            });
        }
        Ok(own_login.as_ref() == Some(login))
    }

    fn next_page(&self, response: &Response) -> Result<Option<String>, Refusal> {
        pattern!(NEXT, r#"<([^>]*)>;\s*rel="next""#);
        let Some(link) = response
            .header("link")
            .and_then(|links| NEXT.captures(links))
        else {
            return Ok(None);
        };
        let api = &self.pull_request.api;
        match api.join(&link[1]) {
            Ok(next) if next.origin() == api.origin() => Ok(Some(next.into())),
            _ => Err(Refusal::Failed(tr!(
                "the next page of comments is on another server, where the token is not sent",
                "コメントの次のページが別のサーバーにあります。そこにはトークンを送りません"
            ))),
        }
    }

    fn url(&self, path: &str) -> String {
        let api = self.pull_request.api.as_str().trim_end_matches('/');
        format!("{api}/{path}")
    }

    fn call(&self, method: &str, url: &str, json: Option<&Value>) -> Result<Response, Refusal> {
        let headers = [
            ("authorization", self.authorization.as_str()),
            ("accept", "application/vnd.github+json"),
        ];
        match self.client.send(method, url, &headers, json) {
            Ok(response) if response.is_success() => Ok(response),
            Ok(response) => Err(refusal(method, &response)),
            Err(fault @ Fault::TooLarge(_)) => Err(Refusal::Failed(fault.to_string())),
            Err(fault) => Err(Refusal::Later(Duration::from_secs(1), fault.to_string())),
        }
    }
}

fn parse<T: DeserializeOwned>(response: &Response) -> Result<T, Refusal> {
    serde_json::from_slice(&response.body).map_err(|_| {
        Refusal::Failed(tr!(
            "the reply is not one of GitHub's API; check GITHUB_API_URL",
            "応答が GitHub API のものではありません。GITHUB_API_URL を確認してください"
        ))
    })
}

fn refusal(method: &str, response: &Response) -> Refusal {
    let document: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    let message = one_line(document["message"].as_str().unwrap_or_default());
    let cause = format!("HTTP {} {}", response.status, shorten(&message, 200));
    let cause = cause.trim_end().to_owned();
    let is_spent = response.header("x-ratelimit-remaining") == Some("0");
    let is_limited = is_spent || response.retry_after().is_some() || message.contains("rate limit");
    let until_reset = || {
        let reset: i64 = response.header("x-ratelimit-reset")?.parse().ok()?;
        let seconds = reset.saturating_sub(jiff::Timestamp::now().as_second());
        is_spent.then(|| Duration::from_secs(seconds.max(1).unsigned_abs()))
    };
    match response.status {
        403 if !is_limited => Refusal::ReadOnly(cause),
        403 | 429 => {
            let wait = response.retry_after().or_else(until_reset);
            Refusal::Later(wait.unwrap_or(Duration::from_secs(60)), cause)
        }
        // Someone deleted the comment just now.
        404 if method == "PATCH" => Refusal::Later(Duration::ZERO, cause),
        401 | 404 => Refusal::Failed(tr!(
            "{cause}; check that GITHUB_TOKEN is valid for this repository",
            "{cause}。GITHUB_TOKEN がこのリポジトリで有効か確認してください"
        )),
        422 => Refusal::Rejected(cause),
        500.. => Refusal::Later(
            response.retry_after().unwrap_or(Duration::from_secs(1)),
            cause,
        ),
        _ => Refusal::Failed(cause),
    }
}
