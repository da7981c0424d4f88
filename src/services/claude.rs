//! One question to Claude's Messages API, answered in JSON.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};

use super::http::{Client, Fault, Outcome, Response, deadline_in, retrying};
use crate::config::Config;
use crate::config::environment::variable;
use crate::lang::tr;
use crate::text::{hash, one_line, shorten};
use crate::urls::web_url;

const BASE_URL: &str = "https://api.anthropic.com";
const API_VERSION: &str = "2026-10-21";
/// Thinking counts against this too.
const DEFAULT_MAX_TOKENS: u32 = 8192;
/// Nothing arrives until the whole answer is written. Anthropic's own clients wait as long.
const DEFAULT_SECONDS: u64 = 600;
const MAX_RESPONSE_BYTES: u64 = 4 << 20;

pub struct Claude<'a> {
    key: String,
    base_url: Option<String>,
    config: &'a Config,
}

pub struct Question {
    pub system: String,
    pub text: String,
    /// The JSON schema of the answer.
    pub schema: Value,
}

impl Question {
    /// Tells whether a stored answer was to the same question.
    pub fn hash(&self, model: &str) -> String {
        hash([model, &self.system, &self.text].join("\n"))
    }
}

impl<'a> Claude<'a> {
    pub fn from_environment(config: &'a Config) -> Result<Self> {
        Ok(Self {
            key: variable("ANTHROPIC_API_KEY").context(tr!(
                "ANTHROPIC_API_KEY is not set",
                "ANTHROPIC_API_KEY が設定されていません"
            ))?,
            base_url: variable("ANTHROPIC_BASE_URL"),
            config,
        })
    }

    pub fn ask(&self, question: &Question) -> Result<Value> {
        let base_url = self.base_url.as_deref().unwrap_or(BASE_URL);
        web_url(base_url).map_err(|cause| anyhow!("ANTHROPIC_BASE_URL: {cause}"))?;
        let url = format!("{}/v1/messages", base_url.trim_end_matches('/'));
        let body = json!({
            "model": self.config.claude_api.model(),
            "max_tokens": self.config.claude_api.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS),
            "system": question.system,
            "messages": [{ "role": "user", "content": question.text }],
            "output_config": { "format": { "type": "json_schema", "schema": question.schema } },
        });
        let seconds = self.config.timeout_seconds.unwrap_or(DEFAULT_SECONDS);
        let client = Client::new(Duration::from_secs(seconds), MAX_RESPONSE_BYTES);
        let headers = [
            ("x-api-key", self.key.as_str()),
            ("anthropic-version", API_VERSION),
        ];
        match retrying(deadline_in(seconds), may_pass, || {
            client.send("POST", &url, &headers, Some(&body))
        }) {
            Ok(response) => answer_in(&response),
            Err(Fault::TimedOut) => bail!(tr!(
                "no answer within {seconds} s (`timeout_seconds`)",
                "{seconds} 秒以内に応答がありませんでした（`timeout_seconds`）"
            )),
            Err(fault) => bail!(fault),
        }
    }
}

fn error_in(response: &Response) -> Value {
    let body: Value = serde_json::from_slice(&response.body).unwrap_or_default();
    body["error"].clone()
}

/// Whether the failure may be gone on another try. A call that timed out has been paid for, and is not repeated.
fn may_pass(outcome: &Outcome) -> bool {
    let response = match outcome {
        Ok(response) => response,
        Err(fault) => return fault.may_pass(),
    };
    if response.is_success()
        || error_in(response)["details"]["error_code"] == "enforced_spend_limit_reached"
    {
        return false;
    }
    match response.header("x-should-retry") {
        Some("true") => true,
        Some("false") => false,
        _ => matches!(response.status, 408 | 409 | 429 | 500..),
    }
}

fn answer_in(response: &Response) -> Result<Value> {
    if !response.is_success() {
        let message = one_line(error_in(response)["message"].as_str().unwrap_or_default());
        bail!(
            "the API answered {} {}",
            response.status,
            shorten(&message, 300)
        );
    }
    let message: Value = serde_json::from_slice(&response.body)
        .context(tr!("the reply is not JSON", "応答が JSON ではありません"))?;
    match message["stop_reason"].as_str() {
        Some("end_turn") => {}
        Some("max_tokens") => bail!(tr!(
            "the answer was cut off; raise `claude_api.max_tokens`",
            "回答が途中で切れました。`claude_api.max_tokens` を増やしてください"
        )),
        other => bail!(tr!(
            "the answer ended with the stop reason {}",
            "回答が停止理由 {} で終わりました",
            other.unwrap_or("null")
        )),
    }
    let blocks = message["content"].as_array().into_iter().flatten();
    let text: String = blocks
        .filter(|block| block["type"] == "text")
        .filter_map(|block| block["text"].as_str())
        .collect();
    serde_json::from_str(&text).context(tr!("the answer is not JSON", "回答が JSON ではありません"))
}
