//! The instruction for a suite of which nothing is known yet.

use super::instructions::{Case, CaseStep, Instruction, InstructionKind};
use super::request::Request;
use crate::board::route::RouteStep;
use crate::lang::tr;
use crate::risk::Risk;
use crate::text::markdown::code_span;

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
