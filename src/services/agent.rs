//! An agent behind an HTTP endpoint, which takes a plan and answers with its result.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::http::{Client, Fault, Outcome, deadline_in, retrying, time_until};
use crate::config::PlaywrightAgent;
use crate::ingest::formats::agent::KEYS;
use crate::ingest::json::parse_after_banner;
use crate::lang::tr;
use crate::planning::instructions::Instructions;
use crate::text::excerpt;

const MAX_RESPONSE_BYTES: u64 = 32 << 20;
const ACCEPTED: u16 = 202;

/// The agent's result, or `None` if it has only accepted the plan.
pub fn send(endpoint: &str, agent: &PlaywrightAgent, plan: &Instructions) -> Result<Option<Value>> {
    let body = json!({
        "target_url": plan.target_url,
        "instruction": plan.instruction,
        "instructions": plan.test_instructions,
        "browser": plan.browser,
        "planner_settings": agent.planner_settings,
        "healer_settings": agent.healer_settings,
    });
    let seconds = agent.timeout_seconds;
    let client = Client::new(Duration::from_secs(seconds), MAX_RESPONSE_BYTES);
    let deadline = deadline_in(seconds);
    let call = || {
        client.within(time_until(deadline)).send(
            "POST",
            endpoint,
            &[("accept", "application/json")],
            Some(&body),
        )
    };
    let response = match retrying(deadline, cannot_have_started, call) {
        Ok(response) => response,
        Err(Fault::TimedOut) => bail!(tr!(
            "no answer within {seconds} s (`playwright_agent.timeout_seconds`); the agent may still be at work",
            "{seconds} 秒以内に応答がありませんでした（`playwright_agent.timeout_seconds`）。エージェントがまだ作業中の可能性があります"
        )),
        Err(fault) => bail!(fault),
    };
    match response.status {
        ACCEPTED => Ok(None),
        200..300 => result_in(&response.body)
            .context(tr!(
                "its reply is no result",
                "応答が結果の形式ではありません"
            ))
            .map(Some),
        status @ 300..400 => bail!(tr!(
            "it redirects ({status}), and a plan is sent nowhere but to `playwright_agent.api_endpoint`",
            "リダイレクト（{status}）されました。計画は `playwright_agent.api_endpoint` 以外には送りません"
        )),
        status => bail!(tr!(
            "it answered {status} {}",
            "応答は {status} でした {}",
            quoted(&response.body)
        )),
    }
}

/// Its details are left for `collect` to judge, so that a long run is not lost over one field.
pub fn result_in(bytes: &[u8]) -> Result<Value> {
    let result: Value = parse_after_banner(bytes)?;
    ensure!(
        KEYS.iter().any(|key| result.get(key).is_some()),
        tr!(
            "it has neither `test_details` nor counts of tests: {}",
            "`test_details` もテストの件数もありません: {}",
            quoted(bytes)
        )
    );
    Ok(result)
}

fn quoted(body: &[u8]) -> String {
    excerpt(&String::from_utf8_lossy(body), 300)
}

/// A second run would cost as much again, and write over the first. A gateway's bare 503 may come after the agent began.
fn cannot_have_started(outcome: &Outcome) -> bool {
    match outcome {
        Ok(response) => {
            response.status == 429 || (response.status == 503 && response.retry_after().is_some())
        }
        Err(fault) => fault.may_pass(),
    }
}
