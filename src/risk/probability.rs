//! How likely a page or a control is to have a fault, from 1 to 5.

use super::subject::{Audience, FormUse, Subject};
use crate::judge::purpose::Purpose;
use crate::judge::purpose::page::PageFacts;
use crate::lang::{Text, tr};

/// The probability, and the reasons why it is not the usual one.
pub fn score(subject: &Subject, impact: u8) -> (u8, Vec<Text>) {
    let is_involved = subject.control.is_none() || impact >= 4 || is_in_a_data_form(subject);
    let usual = if is_involved { 3 } else { 2 };
    let (raising, lowering) = (reasons_to_raise(subject, impact), reasons_to_lower(subject));
    let probability = (usual + raising.len()).min(5) - lowering.len();
    (probability as u8, [raising, lowering].concat())
}

fn is_in_a_data_form(subject: &Subject) -> bool {
    subject.form.fields > 0 && !subject.form.searches()
}

fn sends_a_data_form(subject: &Subject) -> bool {
    is_in_a_data_form(subject) && subject.purpose != Purpose::TakesValue
}

/// Only its own path counts, since a link about access may lead to a mere list.
fn is_a_page_for_access(subject: &Subject) -> bool {
    let page = PageFacts {
        is_for_administrators: subject.audience == Audience::Administrators,
        ..PageFacts::at(subject.page)
    };
    subject.control.is_none() && page.purpose() == Purpose::Authorises
}

fn reasons_to_raise(subject: &Subject, impact: u8) -> Vec<Text> {
    let (signs, fields) = (subject.signs, subject.form.fields);
    let is_final = matches!(subject.purpose, Purpose::Deletes | Purpose::Endangers);
    let mut reasons = Vec::new();
    if signs.server_errors {
        reasons.push(tr!(
            both,
            "the page got a 5xx response",
            "このページで 5xx 応答がありました"
        ));
    }
    if signs.script_errors {
        reasons.push(tr!(
            both,
            "the page logged errors",
            "このページでエラーが記録されています"
        ));
    }
    if signs.unsteady_tests {
        reasons.push(tr!(
            both,
            "a test on this page fails or is flaky",
            "このページのテストが失敗しているか不安定です"
        ));
    }
    if signs.is_new {
        reasons.push(tr!(
            both,
            "new since the baseline",
            "ベースライン以降に追加されました"
        ));
    }
    if is_a_page_for_access(subject) {
        reasons.push(tr!(
            both,
            "access has many cases to get wrong",
            "アクセス制御は誤りやすい箇所です"
        ));
    }
    let sends_an_unused_form = sends_a_data_form(subject) && subject.form_use == FormUse::None;
    if sends_an_unused_form && fields > 1 && impact >= 4 && !is_final {
        reasons.push(tr!(
            both,
            "no test uses its form of {fields} fields",
            "入力項目が {fields} 個あるこのフォームを使うテストがありません"
        ));
    }
    reasons
}

fn reasons_to_lower(subject: &Subject) -> Vec<Text> {
    let mut reasons = Vec::new();
    if sends_a_data_form(subject) && subject.form_use == FormUse::Sent {
        reasons.push(tr!(
            both,
            "a test sends its form with another button",
            "このフォームは別のボタンでテストされています"
        ));
    }
    // A form's button often waits for its fields to change.
    if !sends_a_data_form(subject) && subject.control.is_some_and(|control| control.disabled) {
        reasons.push(tr!(
            both,
            "it was never seen enabled",
            "有効な状態では表示されていません"
        ));
    }
    reasons
}
