//! `use_claude_for_instructions`. An answer is kept, so that the same question gives the same plan again.

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::context::Context;
use crate::lang::tr;
use crate::planning::instructions::{Instructions, ModelWording};
use crate::planning::model_wording;
use crate::services::claude::{Claude, Question};
use crate::store::{self, FORMAT_VERSION, json};
use crate::story::plan::Plan;
use crate::story::refinement::{self, Refinement};

pub fn word_instructions(context: &Context, plan: &mut Instructions) {
    let (config, lang) = (context.config, context.lang);
    if !config.use_claude_for_instructions {
        if config.claude_api.model.is_some() || config.claude_api.max_tokens.is_some() {
            context.warn(tr!("`claude_api` has no effect on the plan without `use_claude_for_instructions: true`", "`use_claude_for_instructions: true` がないため、`claude_api` は計画に使われません"));
        }
        return;
    }
    match wording(context, plan).map_err(|cause| context.explain(&cause)) {
        Ok(wording) => wording.apply(plan, lang),
        Err(cause) => context.warn(tr!(
            lang,
            "Claude was of no help, so the plain plan is written: {cause}",
            "Claude を利用できなかったため、通常の計画を書き出します: {cause}"
        )),
    }
}

fn wording(context: &Context, plan: &Instructions) -> Result<ModelWording> {
    let mut scenarios = model_wording::scenarios(plan);
    context.masker.mask_texts(&mut scenarios);
    let question = Question {
        system: model_wording::task(context.lang),
        text: scenarios.to_string(),
        schema: model_wording::schema(),
    };
    let model = context.config.claude_api.model();
    let asked = question.hash(model);
    if let Ok(Instructions {
        claude: Some(earlier),
        ..
    }) = store::instructions(context.workspace, plan.iteration)
        && earlier.question == asked
    {
        return Ok(earlier);
    }
    let claude = Claude::from_environment(context.config)?;
    context.say(tr!(
        context.lang,
        "Asking {model} to sharpen the instructions",
        "{model} に指示の改善を依頼しています"
    ));
    let mut answer = claude.ask(&question)?;
    context.masker.mask_texts(&mut answer);
    ModelWording::read(answer, plan, model, asked)
}

#[derive(Serialize, Deserialize)]
struct StoredRefinement {
    format_version: u32,
    question: String,
    refinement: Refinement,
}

/// Claude reviews the risk model's scores and the titles.
pub fn refine_story(context: &Context, plan: &mut Plan) {
    if !context.config.use_claude_for_instructions {
        return;
    }
    match refinement(context, plan).map_err(|cause| context.explain(&cause)) {
        Ok(refinement) => refinement.apply(&mut plan.entries),
        Err(cause) => plan.warnings.push(tr!(
            context.lang,
            "Claude was of no help, so the story's scores are left as they are: {cause}",
            "Claude を利用できなかったため、ストーリーの評価はそのままです: {cause}"
        )),
    }
}

fn refinement(context: &Context, plan: &Plan) -> Result<Refinement> {
    let question = Question {
        system: refinement::task(context.lang),
        text: refinement::question(&plan.story.title, &plan.entries),
        schema: refinement::schema(),
    };
    let asked = question.hash(context.config.claude_api.model());
    let path = context.workspace.story_plan(&plan.story.id, "claude.json");
    if let Ok(earlier) = json::read::<StoredRefinement>(&path)
        && earlier.question == asked
    {
        return Ok(earlier.refinement);
    }
    let said = Claude::from_environment(context.config)?.ask(&question)?;
    let refinement =
        serde_json::from_str(&context.masker.mask_json(&said.to_string())?).context(tr!(
            "the answer has another shape than was asked for",
            "回答の形式が指定と異なります"
        ))?;
    let stored = StoredRefinement {
        format_version: FORMAT_VERSION,
        question: asked,
        refinement,
    };
    json::write(&path, &stored)?;
    Ok(stored.refinement)
}
