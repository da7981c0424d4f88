//! `othello report --github-comment`

use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use super::runner::{annotate, is_runner};
use crate::cli::terminal;
use crate::config::environment::variable;
use crate::exit::Exit;
use crate::lang::tr;
use crate::render::annotation::Severity;
use crate::render::{self, Report};
use crate::services::github::{Commenter, MAX_COMMENT_BYTES, PullRequest, Refusal};
use crate::text::pattern;
use crate::urls::web_url;

#[derive(clap::Args)]
pub struct CommentArgs {
    /// Keep one comment on the pull request up to date. Needs GITHUB_TOKEN, GITHUB_API_URL and GITHUB_REPOSITORY
    #[arg(long)]
    github_comment: bool,
    /// Tells this comment from those of other jobs on the same pull request
    #[arg(long, value_name = "NAME", requires = "github_comment")]
    comment_name: Option<String>,
    /// The pull request to comment on [default: the one that started the workflow]
    #[arg(long, value_name = "NUMBER", requires = "github_comment")]
    pull_request: Option<u64>,
}

/// Says what went wrong, and returns the exit code that it calls for.
pub fn run(args: &CommentArgs, report: &Report) -> Exit {
    if !args.github_comment {
        return Exit::Done;
    }
    let Err(error) = write(args, report) else {
        return Exit::Done;
    };
    let message = tr!(
        "the pull request comment was not written: {error:#}",
        "プルリクエストにコメントできませんでした: {error:#}"
    );
    terminal::error(&message);
    annotate(Severity::Error, message);
    Exit::for_error(&error)
}

fn write(args: &CommentArgs, report: &Report) -> Result<()> {
    let lang = report.lang;
    let Some(pull_request) = pull_request(args)? else {
        terminal::say(tr!(
            lang,
            "This run is for no pull request, so there is no comment",
            "プルリクエストの実行ではないため、コメントは投稿しません"
        ));
        return Ok(());
    };
    let token = variable("GITHUB_TOKEN").or_else(|| variable("GH_TOKEN"));
    let token = token.ok_or_else(|| Exit::Usage.because("set GITHUB_TOKEN"))?;
    let timeout = Duration::from_secs(report.config.request_seconds());
    let commenter = Commenter::new(&pull_request, &token, timeout);
    let hide = |cause: &str| cause.replace(&token, "***");
    let name = args.comment_name.as_deref().unwrap_or_default().trim();
    let run_url = run_url(&pull_request.repository);
    let keep = |max_bytes| {
        let body = render::github::comment(report, name, run_url.as_deref(), max_bytes);
        commenter.keep(&body, |wait, cause| {
            let (cause, seconds) = (hide(cause), wait.as_secs());
            terminal::say(tr!(
                "GitHub: {cause}; trying again in {seconds} s",
                "GitHub: {cause}。{seconds} 秒後に再試行します"
            ));
        })
    };
    let outcome = match keep(MAX_COMMENT_BYTES) {
        Err(Refusal::Rejected(_)) => keep(0),
        outcome => outcome,
    };
    let number = pull_request.number;
    match outcome {
        Ok(()) => terminal::say(tr!(
            lang,
            "The comment on pull request #{number} is up to date",
            "プルリクエスト #{number} のコメントを更新しました"
        )),
        Err(Refusal::ReadOnly(cause)) => {
            let cause = hide(&cause);
            let message = tr!(
                lang,
                "the token may not comment on pull request #{number} ({cause}). A fork's or Dependabot's never may; otherwise give the job `pull-requests: write`",
                "トークンにプルリクエスト #{number} へコメントする権限がありません（{cause}）。フォークと Dependabot のトークンは読み取り専用です。それ以外の場合はジョブに `pull-requests: write` を付与してください"
            );
            terminal::warn(&message);
            annotate(Severity::Warning, message);
        }
        Err(refusal) => return Err(Exit::Service.because(hide(&refusal.to_string()))),
    }
    Ok(())
}

/// `None` if the workflow was started by something else, such as a push.
fn pull_request(args: &CommentArgs) -> Result<Option<PullRequest>> {
    pattern!(REPOSITORY, r"^[\w-]+/[\w.-]+$");
    let needs = |name: &str, form: &str| {
        Exit::Usage.because(tr!(
            "set {name} to {form}",
            "{name} に {form} を設定してください"
        ))
    };
    // There is no default, which would send an Enterprise Server's token to github.com.
    let api = variable("GITHUB_API_URL")
        .and_then(|url| web_url(&url).ok())
        .ok_or_else(|| {
            needs(
                "GITHUB_API_URL",
                &tr!(
                    "an address such as https://api.github.com",
                    "https://api.github.com のようなアドレス"
                ),
            )
        })?;
    let repository = variable("GITHUB_REPOSITORY")
        .filter(|name| REPOSITORY.is_match(name))
        .ok_or_else(|| needs("GITHUB_REPOSITORY", "OWNER/NAME"))?;
    let number = args.pull_request.or_else(number_in_event).or_else(|| {
        let reference = variable("GITHUB_REF")?;
        let (number, _) = reference.strip_prefix("refs/pull/")?.split_once('/')?;
        number.parse().ok()
    });
    if number.is_none() && !is_runner() {
        return Err(Exit::Usage.because(tr!(
            "outside GitHub Actions, give --pull-request NUMBER",
            "GitHub Actions の外では --pull-request 番号 を指定してください"
        )));
    }
    Ok(number.map(|number| PullRequest {
        api,
        repository,
        number,
    }))
}

fn number_in_event() -> Option<u64> {
    let event = std::fs::read(variable("GITHUB_EVENT_PATH")?).ok()?;
    let event: Value = serde_json::from_slice(&event).ok()?;
    let issue = &event["issue"];
    let commented_on = issue.get("pull_request").map(|_| &issue["number"]);
    event["pull_request"]["number"]
        .as_u64()
        .or_else(|| commented_on?.as_u64())
}

fn run_url(repository: &str) -> Option<String> {
    let (server, run) = (variable("GITHUB_SERVER_URL")?, variable("GITHUB_RUN_ID")?);
    Some(format!("{server}/{repository}/actions/runs/{run}"))
}
