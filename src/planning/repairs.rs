//! Instructions for the tests that need repair. They come before any gap.

use super::instructions::{Instruction, InstructionKind};
use crate::analysis::output::{Coverage, Finding, TestRecord};
use crate::evidence::run::Status;
use crate::lang::{Lang, tr};
use crate::risk::Risk;
use crate::text::markdown::code_span;

/// When more tests than this fail, they have one cause, and these are enough to find it.
const MAX_REPAIRS: usize = 20;

pub fn plan(coverage: &Coverage, lang: Lang) -> Vec<Instruction> {
    let weakenings = coverage.weakenings().take(MAX_REPAIRS);
    let failed = coverage.tests_with(Status::Failed);
    failed
        .take(MAX_REPAIRS)
        .map(|test| failed_test(test, lang))
        .chain(weakenings.map(|finding| weakened_test(coverage, finding, lang)))
        .collect()
}

fn weakened_test(coverage: &Coverage, finding: &Finding, lang: Lang) -> Instruction {
    let id = &finding.test.clone().unwrap_or_default();
    let (test, what) = (code_span(id), code_span(finding.message_in(lang)));
    let advice = tr!(
        lang,
        "Make the test {test} check what it should: {what}. The loop cannot reach its target until then.",
        "テスト {test} を、本来の検証を行う状態にしてください: {what}。直るまで目標達成にはなりません。"
    );
    let risk = Risk::new(
        4,
        5,
        vec![tr!(
            both,
            "the suite has been weakened",
            "テストが弱体化しています"
        )],
    );
    let file = coverage
        .test_records
        .iter()
        .find(|test| test.id == *id)
        .map(|test| test.file.clone());
    Instruction {
        focus_areas: vec![finding.kind.to_string()],
        file: file.unwrap_or_default(),
        ..Instruction::new(
            id,
            InstructionKind::Repair,
            id.to_string(),
            advice,
            risk,
            lang,
        )
    }
}

fn failed_test(test: &TestRecord, lang: Lang) -> Instruction {
    let title = code_span(&test.title);
    let mut advice = vec![tr!(
        lang,
        "Repair the failing test {title}, keeping what it checks.",
        "失敗しているテスト {title} を、検証内容を保ったまま修正してください。"
    )];
    if let Some(diagnosis) = &test.diagnosis {
        let (step, kind) = (diagnosis.step, diagnosis.kind);
        let call = code_span(&diagnosis.call);
        advice.push(tr!(
            lang,
            "It failed at step {step}, {call} ({kind}).",
            "ステップ {step} の {call} で失敗しました（{kind}）。"
        ));
        if let Some(cause) = &diagnosis.cause {
            advice.extend([
                cause.explain(&|text| code_span(text), lang),
                cause.next_step(lang),
            ]);
        } else if diagnosis.matched_nothing {
            advice.push(tr!(
                lang,
                "That locator matched nothing.",
                "このロケーターに一致する要素がありません。"
            ));
        }
        if let Some(nearest) = diagnosis
            .nearest
            .first()
            .map(|nearest| code_span(&nearest.locator))
        {
            advice.push(tr!(
                lang,
                "The nearest control is {nearest}.",
                "最も近いコントロールは {nearest} です。"
            ));
        }
    }
    let risk = Risk::new(
        4,
        5,
        vec![tr!(both, "the test is failing", "テストが失敗しています")],
    );
    let nearest = test
        .diagnosis
        .as_ref()
        .and_then(|diagnosis| diagnosis.nearest.first());
    Instruction {
        focus_areas: vec![tr!(
            lang,
            "whether the test or the app is at fault",
            "原因がテストとアプリのどちらにあるか"
        )],
        locator: nearest
            .map(|nearest| nearest.locator.clone())
            .unwrap_or_default(),
        file: test
            .line
            .map_or_else(|| test.file.clone(), |line| format!("{}:{line}", test.file)),
        diagnosis: test.diagnosis.clone(),
        error: test.failures.last().map(|failure| failure.message.clone()),
        ..Instruction::new(
            &test.id,
            InstructionKind::Repair,
            test.title.clone(),
            advice.join(&tr!(lang, " ", "")),
            risk,
            lang,
        )
    }
}
