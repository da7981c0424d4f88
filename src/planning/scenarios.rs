//! Chooses the gaps for one plan, and words a scenario for each.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::instructions::{Case, CaseStep, Instruction, InstructionKind};
use super::request::Request;
use super::spec_files::free_file;
use super::steps::operate;
use crate::analysis::output::Coverage;
use crate::board::expectation::{accepted, expected_result, right_data};
use crate::board::route::RouteStep;
use crate::board::square::{ControlSquare, Proof, Square, State};
use crate::lang::{Lang, tr};
use crate::risk::Risk;
use crate::text::markdown::code_span;
use crate::text::shorten;

pub fn exploration(request: &Request) -> Instruction {
    let lang = request.lang;
    let url = request.target_url.unwrap_or("/");
    let quoted = code_span(url);
    let instruction = tr!(
        lang,
        "Explore the app from {quoted}. Write a test for each of its main flows, and open every page that its navigation links to, so that the next plan can name what is left.",
        "{quoted} からアプリを探索してください。主要な流れごとにテストを書き、ナビゲーションからたどれるページをすべて開いてください。残りは次の計画で具体的に指示します。"
    );
    let risk = Risk::new(
        4,
        4,
        vec![tr!(
            both,
            "nothing is known to be tested yet",
            "テスト済みの箇所がまだ分かっていません"
        )],
    );
    let step = |action: &str, expect: &str| CaseStep {
        action: action.to_owned(),
        expect: Some(expect.to_owned()),
    };
    let steps = vec![
        step(
            &tr!(
                lang,
                "Follow each link of the navigation",
                "ナビゲーションのリンクを順に開く"
            ),
            &tr!(
                lang,
                "each page shows its own heading",
                "各ページの見出しが表示される"
            ),
        ),
        step(
            &tr!(
                lang,
                "Go through each main flow with valid input",
                "主要な流れを正しい入力で最後まで進める"
            ),
            &tr!(
                lang,
                "the app confirms the result",
                "結果が画面に表示される"
            ),
        ),
    ];
    Instruction {
        focus_areas: vec![
            tr!(lang, "main flows", "主要な流れ"),
            tr!(lang, "navigation", "画面遷移"),
            tr!(lang, "forms and their validation", "フォームと入力チェック"),
        ],
        route: vec![RouteStep::goto(url)],
        file: format!("{}main-flows.spec.ts", request.spec_folder(None)),
        cases: vec![Case {
            title: tr!(
                lang,
                "The main pages and flows work",
                "主要なページと流れが動作する"
            ),
            steps,
        }],
        ..Instruction::new(
            "explore",
            InstructionKind::Explore,
            url.to_owned(),
            instruction,
            risk,
            lang,
        )
    }
}

/// The riskiest gaps. A form's gaps are one scenario, and stuck gaps give way to all others.
pub fn for_gaps(request: &Request, coverage: &Coverage) -> Vec<Instruction> {
    let mut gaps = coverage.board().untested_gaps();
    // An unnoticed fault has an instruction of its own.
    gaps.retain(|gap| gap.proof() != Proof::Unnoticed);
    gaps.sort_by_key(|gap| (gap.gap().is_stuck(), gap.gap().times_planned.max(1)));
    let limits = &request.config.plan;
    let (mut pages_left, mut controls_left, mut readouts_left) =
        (limits.pages, limits.controls, limits.readouts);
    let mut taken = BTreeSet::new();
    let mut instructions = Vec::new();
    for gap in gaps {
        let left = match gap {
            Square::Page(_) => &mut pages_left,
            Square::Control(_) => &mut controls_left,
            Square::Readout(_) => &mut readouts_left,
        };
        if *left == 0
            || taken.contains(gap.form_or_id())
            || request.drafting.squares.contains(gap.id())
        {
            continue;
        }
        *left -= 1;
        let mut instruction = match gap {
            Square::Page(_) => page(gap, request.lang),
            Square::Readout(_) => readout(gap, request.lang),
            Square::Control(control) => match coverage.board().form_around(control) {
                form if form.len() > 1 => self::form(coverage, gap, &form, request.lang),
                _ => single(gap, control, request.lang),
            },
        };
        if let Some(note) = request.drafting.notes.get(gap.id()).map(code_span) {
            instruction.instruction += &tr!(
                request.lang,
                " Othello wrote no draft for it: {note}.",
                "Othello はドラフトを作成していません: {note}。"
            );
        }
        instruction.file = free_file(request, &instructions, gap, instruction.access.as_ref());
        taken.insert(gap.form_or_id());
        instructions.push(instruction);
    }
    instructions
}

fn base(gap: Square, kind: InstructionKind, mut instruction: String, lang: Lang) -> Instruction {
    let tests = gap.tests().first().map(code_span).unwrap_or_default();
    instruction += &match gap.state() {
        State::Touched => what_its_test_lacks(gap, &tests, lang),
        State::Failing => tr!(
            lang,
            " Only {tests} gets there, and it does not pass.",
            "ここに到達するのは {tests} だけで、そのテストは成功していません。"
        ),
        _ => String::new(),
    };
    if matches!(gap, Square::Control(control) if control.disabled) {
        instruction += &tr!(
            lang,
            " It has only been seen disabled: find out what enables it first.",
            "これまで無効な状態でしか表示されていません。まず有効になる条件を調べてください。"
        );
    }
    let risk = gap
        .gap()
        .risk
        .clone()
        .unwrap_or_else(|| Risk::new(1, 1, Vec::new()));
    Instruction {
        locator: gap.locator().to_owned(),
        route: gap.gap().route.clone().unwrap_or_default(),
        squares: vec![gap.id().to_owned()],
        access: gap.gap().access.clone(),
        ..Instruction::new(gap.id(), kind, gap.describe(lang), instruction, risk, lang)
    }
}

fn what_its_test_lacks(gap: Square, test: &str, lang: Lang) -> String {
    let notes = gap.notes();
    let why = notes
        .why_not
        .map(|why| why.explain(lang))
        .unwrap_or_default();
    let Some(suggestion) = &notes.suggestion else {
        return tr!(
            lang,
            " {why} Improving the test {test} is enough.",
            "{why}テスト {test} を改善するだけでも構いません。"
        );
    };
    let code = suggestion.code(lang).iter().map(code_span).join(" ");
    tr!(
        lang,
        " {why} Adding this to that test is enough: {code}",
        "{why}そのテストに次を足すだけでも構いません: {code}"
    )
}

fn readout(gap: Square, lang: Lang) -> Instruction {
    let (named, plain) = (
        code_span(gap.describe(lang)),
        shorten(&gap.describe(lang), 100),
    );
    let instruction = tr!(
        lang,
        "Check the content of the {named} against data that the test knows.",
        "{named} の内容を、テストが把握しているデータと照らして検証してください。"
    );
    let title = tr!(
        lang,
        "The {plain} shows the right data",
        "{plain} に正しいデータが表示される"
    );
    let action = tr!(lang, "Read the {named}", "{named} を確認する");
    Instruction {
        focus_areas: vec![tr!(lang, "values, totals and order", "値、合計、並び順")],
        cases: Case::single(title, action, right_data(lang)),
        ..base(gap, InstructionKind::Control, instruction, lang)
    }
}

fn page(gap: Square, lang: Lang) -> Instruction {
    let pattern = code_span(gap.page());
    let instruction = tr!(
        lang,
        "Open the page {pattern} and check that it shows its own content.",
        "ページ {pattern} を開き、そのページ固有の内容が表示されることを検証してください。"
    );
    let action = tr!(
        lang,
        "Look at the page {pattern}",
        "ページ {pattern} を確認する"
    );
    let expect = tr!(
        lang,
        "the URL is that page's, and its heading and main content are visible",
        "URL がそのページのものになり、見出しと主な内容が表示される"
    );
    let plain = gap.page();
    Instruction {
        focus_areas: vec![
            tr!(lang, "URL", "URL"),
            tr!(lang, "heading and main content", "見出しと主な内容"),
        ],
        cases: Case::opens(plain, action, expect, lang),
        ..base(gap, InstructionKind::Page, instruction, lang)
    }
}

fn single(gap: Square, control: &ControlSquare, lang: Lang) -> Instruction {
    let named = code_span(gap.describe(lang));
    let plain = shorten(&gap.describe(lang), 100);
    let instruction = if control.role == "feature" {
        tr!(
            lang,
            "Test the {named}, and give its name as the test's `feature` in the result file.",
            "{named} をテストし、結果ファイルの `feature` にその名前を記録してください。"
        )
    } else {
        tr!(
            lang,
            "Operate the {named} and check what it changes.",
            "{named} を操作し、それによる変化を検証してください。"
        )
    };
    let tab = gap.gap().access.as_ref().map_or(0, |access| access.tab);
    let action = if control.locator.is_empty() {
        instruction.clone()
    } else {
        operate(control, tab, lang)
    };
    let expect = expected_result(control, &|label| code_span(label), lang);
    let title = tr!(lang, "The {plain} works", "{plain} が動作する");
    Instruction {
        focus_areas: vec![tr!(lang, "the visible effect", "画面に現れる変化")],
        cases: Case::single(title, action, expect),
        ..base(gap, InstructionKind::Control, instruction, lang)
    }
}

fn form(coverage: &Coverage, gap: Square, parts: &[&ControlSquare], lang: Lang) -> Instruction {
    let lead = parts
        .last()
        .filter(|last| last.field.is_none())
        .map_or(gap, |button| Square::Control(button));
    let named = code_span(lead.describe(lang));
    let plain = shorten(&lead.describe(lang), 100);
    let instruction = tr!(
        lang,
        "Test the form of the {named}: submit it once with valid values, and once with an invalid or missing one.",
        "{named} のフォームをテストしてください。正しい値で 1 回、不正な値または未入力で 1 回送信します。"
    );
    let tab = gap.gap().access.as_ref().map_or(0, |access| access.tab);
    let step = |part: &&ControlSquare| CaseStep {
        action: operate(part, tab, lang),
        expect: None,
    };
    let mut valid: Vec<_> = parts.iter().map(step).collect();
    let constrained =
        |part: &&&ControlSquare| part.field.as_ref().is_some_and(|field| field.required);
    let spoilt = parts
        .iter()
        .find(constrained)
        .or(parts.first())
        .map(|part| code_span(part.label_or_role()))
        .unwrap_or_default();
    let mut invalid = vec![CaseStep {
        action: tr!(
            lang,
            "Fill in the form as in the valid case, but leave {spoilt} empty or invalid",
            "正常系と同じように入力し、{spoilt} だけを空欄または不正な値にする"
        ),
        expect: None,
    }];
    invalid.extend(parts.last().filter(|last| last.field.is_none()).map(step));
    let refusal = tr!(
        lang,
        "the app says what is wrong with {spoilt}, and nothing is saved",
        "{spoilt} のエラーが表示され、何も保存されない"
    );
    for (steps, expect) in [
        (&mut valid, accepted(parts, &|label| code_span(label), lang)),
        (&mut invalid, refusal),
    ] {
        steps
            .last_mut()
            .into_iter()
            .for_each(|last| last.expect = Some(expect.clone()));
    }
    let others = parts
        .iter()
        .filter(|part| part.id != *gap.id() && !coverage.is_credited(Square::Control(part)));
    let mut instruction = Instruction {
        focus_areas: vec![
            tr!(lang, "valid input", "正常系"),
            tr!(lang, "validation", "入力チェック"),
            tr!(lang, "boundary values", "境界値"),
        ],
        cases: vec![
            Case {
                title: tr!(
                    lang,
                    "The form of the {plain} accepts valid input",
                    "{plain} のフォームが正しい入力を受け付ける"
                ),
                steps: valid,
            },
            Case {
                title: tr!(
                    lang,
                    "The form of the {plain} refuses invalid input",
                    "{plain} のフォームが不正な入力を拒否する"
                ),
                steps: invalid,
            },
        ],
        ..base(gap, InstructionKind::Form, instruction, lang)
    };
    instruction
        .squares
        .extend(others.map(|part| part.id.clone()));
    instruction
}
