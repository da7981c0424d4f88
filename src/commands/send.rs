//! `plan --send`

use anyhow::Result;
use serde_json::Value;

use super::context::Context;
use crate::config::Config;
use crate::exit::Exit;
use crate::lang::tr;
use crate::planning::instructions::Instructions;
use crate::services::agent;
use crate::store::json;

pub fn endpoint(config: &Config) -> Result<&str> {
    let endpoint = config
        .playwright_agent
        .api_endpoint
        .as_deref()
        .map(str::trim);
    endpoint.ok_or_else(|| {
        Exit::Usage.because(tr!(
            "--send needs `playwright_agent.api_endpoint` in the config",
            "--send には設定の `playwright_agent.api_endpoint` が必要です"
        ))
    })
}

pub enum Sent {
    AlreadyAnswered,
    Accepted,
    Answered,
}

pub fn run(context: &Context, plan: &Instructions) -> Result<Sent> {
    let (settings, masker) = (&context.config.playwright_agent, context.masker);
    let path = context.workspace.agent_result(plan.iteration);
    if std::fs::read(&path).is_ok_and(|bytes| agent::result_in(&bytes).is_ok()) {
        return Ok(Sent::AlreadyAnswered);
    }
    let endpoint = endpoint(context.config)?;
    let (place, seconds) = (masker.mask(endpoint), settings.timeout_seconds);
    context.say(tr!(
        context.lang,
        "Sending the plan to {place}, and waiting up to {seconds} s",
        "計画を {place} に送信し、最大 {seconds} 秒待ちます"
    ));
    let answer = agent::send(endpoint, settings, plan).map_err(|cause| {
        let (cause, plan) = (
            context.explain(&cause),
            context.workspace.instructions(plan.iteration, "md"),
        );
        Exit::Service.because(tr!(
            "{place}: {cause}. The plan is in {}",
            "{place}: {cause}。計画は {} にあります",
            plan.display()
        ))
    })?;
    let Some(result) = answer else {
        return Ok(Sent::Accepted);
    };
    let mut result: Value = serde_json::from_str(&masker.mask_json(&result.to_string())?)?;
    masker.mask_texts(&mut result);
    json::write(&path, &result)?;
    Ok(Sent::Answered)
}
