//! The instructions as Markdown: a whole prompt for a coding agent, in the layout of a plan for Playwright's generator.

use itertools::Itertools;

use crate::board::square::Access;
use crate::lang::{Lang, tr};
use crate::planning::instructions::{Instruction, InstructionKind, Instructions};
use crate::playwright::code::SIGNED_OUT;
use crate::text::markdown::code_span;
use crate::text::{excerpt, shorten};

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
    let of_kind = |kind| {
        plan.test_instructions
            .iter()
            .filter(move |own| own.kind == kind)
    };
    let section = |title: String, kind| {
        let blocks = Vec::from_iter(of_kind(kind).flat_map(|own| repair(own, lang)));
        (!blocks.is_empty())
            .then_some(title)
            .into_iter()
            .chain(blocks)
    };
    blocks.extend(section(
        tr!(lang, "## Repair these tests first", "## 先に修正するテスト"),
        InstructionKind::Repair,
    ));
    blocks.push("## Test Scenarios".to_owned());
    let scenarios = plan
        .test_instructions
        .iter()
        .filter(|own| !own.cases.is_empty());
    let groups = scenarios.chunk_by(|own| beginning(own.access.as_ref(), lang));
    let mut known = Vec::new();
    for ((start, alike), number) in groups.into_iter().zip(1..) {
        let alike = alike.collect_vec();
        let first = known.iter().position(|own| *own == start);
        let mut group = alike.iter().filter_map(|own| own.access.as_ref());
        let seed = group.find(|access| !access.file.is_empty());
        blocks.push(format!(
            "### {number}. {}",
            heading(&group_name(seed, lang))
        ));
        blocks.extend(seed.map(|access| format!("**Seed:** {}", code_span(&access.file))));
        blocks.extend(match first {
            _ if start.is_empty() => None,
            Some(at) => Some(tr!(
                lang,
                "Begin as in {}.",
                "準備は {} と同じです。",
                at + 1
            )),
            None => Some(start.clone()),
        });
        known.push(start);
        blocks.extend(
            alike
                .iter()
                .zip(1..)
                .flat_map(|(own, part)| scenario(own, (number, part), lang)),
        );
    }
    blocks.extend(section(
        tr!(
            lang,
            "## Faults that your tests missed",
            "## テストが見逃した故障"
        ),
        InstructionKind::Assertion,
    ));
    blocks.join("\n\n") + "\n"
}

/// A Japanese word is about three letters.
pub fn words(plan: &Instructions, lang: Lang) -> usize {
    let text = render(plan, lang);
    let japanese = text
        .chars()
        .filter(|letter| ('\u{3000}'..='\u{9fff}').contains(letter));
    text.split_whitespace().count() + japanese.count() / 3
}

fn group_name(access: Option<&Access>, lang: Lang) -> String {
    let project = access
        .map(|own| &own.project)
        .filter(|name| !name.is_empty());
    project
        .cloned()
        .unwrap_or_else(|| tr!(lang, "Features", "機能"))
}

/// What the tests of a group begin with. Scenarios that follow each other with the same make one group.
fn beginning(access: Option<&Access>, lang: Lang) -> String {
    let Some(access) = access else {
        return String::new();
    };
    let mut facts = Vec::from_iter(fact(
        &tr!(lang, "Login state", "ログイン状態"),
        &access.storage_state,
    ));
    let label = tr!(lang, "Begin the file with", "ファイルの先頭に書く文");
    facts.extend(fact(&label, access.signed_out.then_some(SIGNED_OUT)));
    let opening = access.opening.as_ref().map(|own| own.whole.code.join(" "));
    facts.extend(fact(
        &tr!(lang, "Begin each test with", "各テストの先頭に書く文"),
        opening,
    ));
    facts.join("\n")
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
        instruction.instruction.clone()
            + &instruction
                .advice
                .iter()
                .map(|own| format!(" {own}"))
                .join(""),
        facts.join("\n"),
    ]
}

/// `place` has the numbers of its group and of itself.
fn scenario(instruction: &Instruction, place: (u32, u32), lang: Lang) -> Vec<String> {
    let (number, part) = place;
    let tag = instruction.tag.iter().map(|tag| format!(" {tag}")).join("");
    let mut blocks = Vec::new();
    for case in &instruction.cases {
        blocks.push(format!(
            "#### {number}.{part}. {}{tag}",
            heading(&case.title)
        ));
        let says_more = instruction.says_more_than_its_steps();
        blocks.extend(says_more.then(|| instruction.instruction.clone()));
        blocks.extend(instruction.advice.clone());
        blocks.extend(fact("`browser_batch_execute`", &instruction.mcp));
        let is_a_first_look = matches!(
            instruction.kind,
            InstructionKind::Explore | InstructionKind::Page
        ) && says_more;
        let address = instruction
            .route
            .first()
            .and_then(|step| step.url.as_ref())
            .filter(|_| is_a_first_look);
        let open = address.map(|url| tr!(lang, "Open {}", "{} を開く", code_span(url)));
        let own = case.steps.iter().map(|step| {
            let expect = step
                .expect
                .iter()
                .map(|expect| format!("\n    - expect: {expect}"));
            step.action.clone() + &expect.collect::<String>()
        });
        let steps = open.into_iter().chain(own).zip(1..);
        let mut steps = steps.map(|(step, at): (_, u32)| format!("  {at}. {step}"));
        blocks.push(format!("**File:** {}", code_span(&instruction.file)));
        blocks.push(format!("**Steps:**\n{}", steps.join("\n")));
    }
    blocks
}
