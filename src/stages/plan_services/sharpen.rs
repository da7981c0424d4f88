//! `use_claude_for_instructions`

use anyhow::Result;

use crate::lang::tr;
use crate::planning::Instructions;
use crate::planning::sharpen::{self, Sharpening};
use crate::services::claude::{Claude, Question};
use crate::stages::Setting;
use crate::terminal;
use crate::workspace::files;

pub fn run(setting: &Setting, plan: &mut Instructions) {
    let Setting { config, lang, .. } = setting;
    if !config.use_claude_for_instructions {
        if config.claude_api.model.is_some() || config.claude_api.max_tokens.is_some() {
            terminal::warn(
                "`claude_api` has no effect on the plan without `use_claude_for_instructions: true`",
            );
        }
        return;
    }
    match obtain(setting, plan) {
        Ok(sharpening) => sharpening.apply(plan, *lang),
        Err(cause) => {
            let cause = setting.masker.mask(&format!("{cause:#}"));
            terminal::warn(tr!(
                lang,
                "Claude was of no help, so the plain plan is written: {cause}",
                "Claude を利用できなかったため、通常の計画を書き出します: {cause}"
            ));
        }
    }
}

/// What Claude said to the same question for this iteration, or else a new answer.
fn obtain(setting: &Setting, plan: &Instructions) -> Result<Sharpening> {
    let Setting {
        config,
        masker,
        lang,
        ..
    } = setting;
    let mut scenarios = sharpen::scenarios(plan);
    super::mask_texts(&mut scenarios, masker);
    let question = Question {
        system: sharpen::task(*lang),
        text: scenarios.to_string(),
        schema: sharpen::schema(),
    };
    let model = config.claude_api.model();
    let asked = question.digest(model);
    let earlier =
        files::read_json::<Instructions>(&setting.workspace.instructions(plan.iteration, "json"));
    if let Some(same) = earlier
        .ok()
        .and_then(|earlier| earlier.claude)
        .filter(|earlier| earlier.question == asked)
    {
        return Ok(same);
    }
    let claude = Claude::from_environment(config)?;
    terminal::say(tr!(
        lang,
        "Asking {model} to sharpen the instructions",
        "{model} に指示の改善を依頼しています"
    ));
    let mut answer = claude.ask(&question)?;
    super::mask_texts(&mut answer, masker);
    Sharpening::read(answer, plan, model, asked)
}
