//! How much harm a fault in a page or a control would do, from 1 to 5.

use super::subject::{Audience, Subject};
use crate::dom::outline::Control;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::field::{FieldFacts, FieldPurpose};
use crate::judge::purpose::page::PageFacts;
use crate::judge::volatile::is_an_amount;
use crate::lang::{Text, tr};
use crate::words;

/// The impact, and the reasons for it.
pub fn score(subject: &Subject) -> (u8, Vec<Text>) {
    if let Some(control) = subject.control {
        let (impact, reason) = of_control(subject, control);
        return (impact, vec![reason]);
    }
    if let Some(readout) = subject.readout {
        return if readout.sample.as_deref().is_some_and(is_an_amount) {
            (
                4,
                vec![tr!(both, "shows sums of money", "金額を表示します")],
            )
        } else {
            (
                3,
                vec![tr!(
                    both,
                    "shows the app's data",
                    "アプリのデータを表示します"
                )],
            )
        };
    }
    let (impact, reason) = of_page(subject);
    match subject.audience {
        Audience::Anyone => (impact, vec![reason]),
        Audience::OneUser => {
            let audience = tr!(
                both,
                "only one of the tests' users was offered it",
                "テストのユーザーのうち 1 人にだけ表示されています"
            );
            (impact.max(4), vec![reason, audience])
        }
        Audience::Administrators => {
            let audience = tr!(
                both,
                "only administrators can reach it",
                "管理者だけが使えます"
            );
            (5, vec![reason, audience])
        }
    }
}

fn of_page(subject: &Subject) -> (u8, Text) {
    match subject.purpose {
        Purpose::Unknown if subject.is_in_the_footer => of_purpose(Purpose::Decorates),
        Purpose::Unknown => (3, tr!(both, "a page of the app", "アプリのページです")),
        Purpose::Saves => (
            4,
            tr!(
                both,
                "a page that makes or changes data",
                "データを作成・変更するページです"
            ),
        ),
        purpose => of_purpose(purpose),
    }
}

fn of_control(subject: &Subject, control: &Control) -> (u8, Text) {
    let usual = of_purpose(subject.purpose);
    if subject.is_in_the_footer && usual.0 < 5 && subject.purpose != Purpose::SignsOut {
        return (1, tr!(both, "in the footer", "フッター内の要素です"));
    }
    // A chip called "payments" pays nothing, and the cross that "deletes" a filter loses no data.
    if subject.is_refuted && usual.0 > 3 && subject.form.fields == 0 {
        return of_purpose(Purpose::Unknown);
    }
    // A field counts for less than the button that sends it.
    if subject.purpose == Purpose::TakesValue {
        let purpose = FieldFacts::from(control).purpose();
        if purpose == Some(FieldPurpose::Access)
            && subject.form.fields > 0
            && !subject.form.searches()
        {
            return (
                5,
                tr!(
                    both,
                    "decides who has access",
                    "アクセスできる範囲を決めます"
                ),
            );
        }
        if subject.form.takes_a_card {
            return (
                4,
                tr!(
                    both,
                    "a field of a payment form",
                    "支払いフォームの入力項目です"
                ),
            );
        }
        if matches!(purpose, Some(FieldPurpose::Card | FieldPurpose::Credential)) {
            return (4, tr!(both, "takes a credential", "認証情報の入力項目です"));
        }
    }
    let is_ordinary = matches!(
        subject.purpose,
        Purpose::TakesValue | Purpose::Switches | Purpose::Unknown
    );
    if is_ordinary && !subject.is_shared && PageFacts::at(subject.page).purpose() == Purpose::Pays {
        return (
            4,
            tr!(both, "on a payment page", "支払いのページにあります"),
        );
    }
    if matches!(subject.purpose, Purpose::Deletes | Purpose::Saves)
        && words::COSMETIC.is_in(control.label())
    {
        return (
            3,
            tr!(
                both,
                "changes only how something looks",
                "見た目だけを変更します"
            ),
        );
    }
    if subject.signs.is_central && subject.purpose == Purpose::Saves && subject.form.fields > 1 {
        return (
            5,
            tr!(
                both,
                "saves data in a central part of the app",
                "アプリの中心となる画面でデータを保存します"
            ),
        );
    }
    usual
}

#[rustfmt::skip]
fn of_purpose(purpose: Purpose) -> (u8, Text) {
    match purpose {
        Purpose::Pays => (5, tr!(both, "involves payment", "支払いに関わります")),
        Purpose::Deletes => (5, tr!(both, "deletes data", "データを削除します")),
        Purpose::Endangers => (5, tr!(both, "may be hard to undo", "元に戻しにくい操作です")),
        Purpose::Authorises => (5, tr!(both, "involves credentials or access", "認証情報や権限に関わります")),
        Purpose::SignsOut => (4, tr!(both, "ends the session", "セッションを終了します")),
        Purpose::Saves => (4, tr!(both, "saves or sends data", "データを保存・送信します")),
        Purpose::Ends => (4, tr!(both, "closes, cancels or removes something", "データを終了・取り消し・除外します")),
        Purpose::Switches => (3, tr!(both, "changes data with one click", "クリックひとつでデータを変更します")),
        Purpose::TakesValue => (3, tr!(both, "takes a value", "入力項目です")),
        Purpose::Filters => (3, tr!(both, "searches or filters", "検索・絞り込みの操作です")),
        Purpose::Downloads => (3, tr!(both, "downloads a file", "ファイルをダウンロードします")),
        Purpose::Unknown => (3, tr!(both, "an ordinary control", "一般的な操作です")),
        Purpose::FormatsText => (2, tr!(both, "formats text in an editor", "エディターの書式の操作です")),
        Purpose::Shows | Purpose::Dismisses => (2, tr!(both, "only closes or shows something", "表示を切り替えるだけの操作です")),
        Purpose::Decorates => (1, tr!(both, "cosmetic or informational", "見た目や案内に関するものです")),
    }
}
