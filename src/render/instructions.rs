//! The instructions as Markdown: a whole prompt for a coding agent, in the layout of a plan for Playwright's generator.

use itertools::Itertools;

use crate::board::route::RouteStep;
use crate::lang::{Lang, tr};
use crate::planning::instructions::{Instruction, InstructionKind, Instructions};
use crate::playwright::code::{SIGNED_OUT, statements};
use crate::text::markdown::code_span;
use crate::text::{excerpt, one_line, pattern, shorten};

/// The generator looks for the English headings and labels, so those stay in either language.
pub fn render(plan: &Instructions, lang: Lang) -> String {
    let iteration = plan.iteration;
    let mut blocks = vec![
        tr!(
            lang,
            "# Test plan: iteration {iteration}",
            "# テスト計画: イテレーション {iteration}"
        ),
        "## Application Overview".to_owned(),
    ];
    blocks.extend(plan.instruction.lines().map(str::to_owned));
    let (repairs, scenarios): (Vec<_>, Vec<_>) =
        plan.test_instructions.iter().partition(|instruction| {
            matches!(
                instruction.kind,
                InstructionKind::Repair | InstructionKind::Assertion
            )
        });
    if !repairs.is_empty() {
        blocks.push(tr!(
            lang,
            "## Repair these tests first",
            "## 先に修正するテスト"
        ));
        blocks.extend(
            repairs
                .into_iter()
                .flat_map(|instruction| repair(instruction, lang)),
        );
    }
    blocks.push("## Test Scenarios".to_owned());
    blocks.extend(
        scenarios
            .into_iter()
            .zip(1..)
            .flat_map(|(instruction, number)| scenario(instruction, number, lang)),
    );
    blocks.join("\n\n") + "\n"
}

/// A heading becomes a test's title, so it cannot be a code span. It is kept free of markup instead.
fn heading(text: &str) -> String {
    let text = excerpt(text, 160).replace(['`', '<', '>', '[', ']', '#', '@', '\\'], "");
    // One star alone, as in the pattern of a page, marks nothing up.
    if text.matches('*').count() > 1 {
        text.replace('*', "")
    } else {
        text
    }
}

/// An item of a list, unless it has no value.
fn fact(label: &str, values: impl IntoIterator<Item: ToString>) -> Option<String> {
    let values = values.into_iter().map(code_span).join(", ");
    (!values.is_empty()).then(|| format!("- {label}: {values}"))
}

fn repair(instruction: &Instruction, lang: Lang) -> Vec<String> {
    let file = Some(&instruction.file).filter(|file| !file.is_empty());
    let error = instruction.error.as_ref().map(|error| shorten(error, 600));
    let mut facts = Vec::from_iter(fact(&tr!(lang, "File", "ファイル"), file));
    facts.extend(fact(&tr!(lang, "Error", "エラー"), error));
    if let Some(suggestion) = &instruction.suggestion {
        let code = |lines: &[String]| Some(lines.join(" ")).filter(|code| !code.is_empty());
        facts.extend(fact(
            &tr!(
                lang,
                "Add before the statement at that line",
                "その行の文の前に追加"
            ),
            code(&suggestion.before),
        ));
        facts.extend(fact(
            &tr!(
                lang,
                "Add after the statement at that line",
                "その行の文の後に追加"
            ),
            code(&suggestion.after),
        ));
    }
    if let Some(diagnosis) = &instruction.diagnosis {
        let (nearest, present) = (diagnosis.nearest.iter(), diagnosis.present.iter());
        facts.extend(fact(&tr!(lang, "Page", "ページ"), &diagnosis.page));
        let label = tr!(lang, "Nearest controls", "近いコントロール");
        facts.extend(fact(&label, nearest.map(|control| &control.locator)));
        let label = tr!(lang, "Controls that were there", "画面にあったコントロール");
        facts.extend(fact(&label, present.map(|control| &control.locator)));
    }
    vec![
        format!("### {}", heading(&instruction.target)),
        instruction.instruction.clone(),
        facts.join("\n"),
    ]
}

fn scenario(instruction: &Instruction, number: u32, lang: Lang) -> Vec<String> {
    let mut blocks = vec![format!("### {number}. {}", heading(&instruction.target))];
    let (risk, level) = (&instruction.risk, instruction.priority.label(lang));
    let (impact, probability) = (risk.impact, risk.probability);
    let reasons = one_line(&risk.reasons.join(&tr!(lang, "; ", "。")));
    let mut facts = vec![tr!(
        lang,
        "- Risk: {level}, {impact} x {probability}: {reasons}",
        "- リスク: {level}（{impact} x {probability}）{reasons}"
    )];
    if let Some(access) = &instruction.access {
        blocks.extend(
            (!access.file.is_empty()).then(|| format!("**Seed:** {}", code_span(&access.file))),
        );
        let line = access.line.iter().map(|line| format!(":{line}")).join("");
        let (test, place) = (
            code_span(&access.test),
            code_span(access.file.clone() + &line),
        );
        facts.push(tr!(
            lang,
            "- Start from the test {test} at {place}, which takes this route",
            "- 同じ手順をたどる既存のテスト: {test}（{place}）"
        ));
        let project = Some(&access.project).filter(|name| !name.is_empty());
        facts.extend(fact(&tr!(lang, "Project", "プロジェクト"), project));
        let state = &access.storage_state;
        facts.extend(fact(&tr!(lang, "Login state", "ログイン状態"), state));
        let label = tr!(
            lang,
            "It must run signed out, so begin the file with",
            "ログインしていない状態で実行するため、ファイルの先頭に書く文"
        );
        facts.extend(fact(&label, access.signed_out.then_some(SIGNED_OUT)));
    }
    let focus = one_line(&instruction.focus_areas.join(&tr!(lang, "; ", "、")));
    facts.push(tr!(lang, "- Focus: {focus}", "- 観点: {focus}"));
    facts.extend(fact("`browser_batch_execute`", &instruction.mcp));
    blocks.extend([instruction.instruction.clone(), facts.join("\n")]);
    let tag: String = instruction
        .tag
        .iter()
        .map(|tag| format!(" {tag}"))
        .collect();
    for (case, part) in instruction.cases.iter().zip(1..) {
        // The generator writes one file for each scenario.
        let file = if part == 1 {
            instruction.file.clone()
        } else {
            pattern!(ENDING, r"\.[^/]*$");
            ENDING
                .replace(&instruction.file, format!("-case-{part}$0"))
                .into_owned()
        };
        let own = case.steps.iter().map(|step| {
            step.expect
                .iter()
                .fold(step.action.clone(), |action, expect| {
                    format!("{action}\n    - expect: {expect}")
                })
        });
        let steps: Vec<_> = route(&instruction.route, lang)
            .into_iter()
            .chain(own)
            .zip(1..)
            .map(|(step, at): (_, u32)| format!("  {at}. {step}"))
            .collect();
        blocks.extend([
            format!("#### {number}.{part}. {}{tag}", heading(&case.title)),
            format!("**File:** {}", code_span(&file)),
            format!("**Steps:**\n{}", steps.join("\n")),
        ]);
    }
    blocks
}

fn route(route: &[RouteStep], lang: Lang) -> Vec<String> {
    let describe = |(step, lines): (&RouteStep, Option<Vec<String>>)| {
        let what = code_span(format!(
            "{} {}",
            step.action,
            step.url.as_deref().unwrap_or_default()
        ));
        lines.map_or_else(
            || {
                tr!(
                    lang,
                    "Copy this step from the existing test: {what}",
                    "この手順は既存のテストから写してください: {what}"
                )
            },
            |lines| code_span(lines.join(" ")),
        )
    };
    route.iter().zip(statements(route)).map(describe).collect()
}
