//! Instructions for the tests that did not notice a fault.

use super::instructions::{Instruction, InstructionKind};
use crate::analysis::output::Coverage;
use crate::board::square::Square;
use crate::lang::{Lang, tr};
use crate::proof::record::FaultRecord;
use crate::text::markdown::code_span;

const MAX_ASSERTIONS: usize = 50;

pub fn plan(coverage: &Coverage, lang: Lang) -> Vec<Instruction> {
    let unnoticed = coverage.unnoticed().into_iter().take(MAX_ASSERTIONS);
    unnoticed
        .map(|(square, fault)| for_fault(square, fault, lang))
        .collect()
}

fn for_fault(square: Square, fault: &FaultRecord, lang: Lang) -> Instruction {
    let (test, what, how) = (
        code_span(&fault.test),
        code_span(square.describe(lang)),
        fault.breakage(lang),
    );
    let advice = tr!(
        lang,
        "The test {test} uses {what}, and still passes when {how}. Add an assertion that fails then, and keep the others. Any code given here comes from one recorded run, so fit it to the test's variables and data.",
        "テスト {test} は {what} を使っていますが、{how}場合も成功します。既存の検証は残したまま、その場合に失敗するアサーションを追加してください。記載のコードは 1 回の記録から作ったものなので、テストの変数やデータに合わせてください。"
    );
    let risk = fault.risk.clone().unwrap_or_default();
    Instruction {
        focus_areas: vec![fault.kind.to_string()],
        locator: square.locator().clone(),
        file: fault.place(),
        suggestion: fault.suggestion.clone(),
        ..Instruction::new(
            &fault.id,
            InstructionKind::Assertion,
            square.describe(lang),
            advice,
            risk,
            lang,
        )
    }
}
