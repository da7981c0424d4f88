//! With `use_claude_for_instructions`, Claude reviews the model's scores and the titles.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::lang::tr;
use crate::services::claude::{Claude, Question};
use crate::stages::Setting;
use crate::story::Plan;
use crate::story::refinement::{self, Refinement};
use crate::workspace::files::{self, FORMAT_VERSION};

/// Kept so that the same story gives the same plan again.
#[derive(Serialize, Deserialize)]
struct Answer {
    format_version: u32,
    question: String,
    refinement: Refinement,
}

pub fn run(setting: &Setting, plan: &mut Plan) {
    if !setting.config.use_claude_for_instructions {
        return;
    }
    match obtain(setting, plan) {
        Ok(refinement) => refinement.apply(&mut plan.entries),
        Err(cause) => {
            let cause = setting.masker.mask(&format!("{cause:#}"));
            plan.warnings.push(tr!(
                setting.lang,
                "Claude was of no help, so the story's scores are left as they are: {cause}",
                "Claude を利用できなかったため、ストーリーの評価はそのままです: {cause}"
            ));
        }
    }
}

fn obtain(setting: &Setting, plan: &Plan) -> Result<Refinement> {
    let Setting {
        config,
        masker,
        lang,
        ..
    } = setting;
    let question = Question {
        system: refinement::task(*lang),
        text: refinement::question(&plan.story.title, &plan.entries),
        schema: refinement::schema(),
    };
    let asked = question.digest(config.claude_api.model());
    let path = super::file(setting, plan, "claude.json");
    if let Some(earlier) = files::read_json::<Answer>(&path)
        .ok()
        .filter(|earlier| earlier.question == asked)
    {
        return Ok(earlier.refinement);
    }
    let claude = Claude::from_environment(config)?;
    let said = claude.ask(&question)?.to_string();
    let refinement = serde_json::from_str(&masker.mask_json(&said)?)
        .context("the answer has another shape than was asked for")?;
    let answer = Answer {
        format_version: FORMAT_VERSION,
        question: asked,
        refinement,
    };
    files::write_json(&path, &answer)?;
    Ok(answer.refinement)
}
