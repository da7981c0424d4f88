//! The viewpoints that Othello can judge. docs/viewpoints.md explains each rule.

use super::app::App;
use super::rules::{Hit, Need, choices, fields, forms, lists, pages, sessions};
use super::walk::Walk;
use crate::config::Priority::{self, P0, P1, P2, P3};
use crate::dom::outline::limits::Limit;
use crate::lang::Lang;
use crate::text::pattern;

/// One viewpoint. data/viewpoint_names.json has the other names by which sheets call it.
pub struct Entry {
    pub id: &'static str,
    pub priority: Priority,
    /// In English and in Japanese, as are the other pairs.
    pub name: (&'static str, &'static str),
    pub(super) applies: for<'a> fn(&'a App<'a>) -> Vec<Need<'a>>,
    pub(super) covers: for<'a> fn(&'a Walk<'a>) -> Vec<Hit<'a>>,
    /// `{name}` stands for the target, and `{values}` for what is still to be tried.
    action: (&'static str, &'static str),
    expected: (&'static str, &'static str),
}

impl Entry {
    pub fn with_id(id: &str) -> Option<&'static Self> {
        CATALOGUE.iter().find(|entry| entry.id == id)
    }

    pub(super) fn advice(
        &self,
        name: &str,
        values: &[String],
        quote: &dyn Fn(&str) -> String,
        lang: Lang,
    ) -> (String, String) {
        pattern!(BLANK, r"\{(name|values)\}");
        let is_the_apps = self.id == "each_option";
        let values = values.iter().map(|value| {
            if is_the_apps {
                quote(value)
            } else {
                value.clone()
            }
        });
        let values = lang.enumerate(values.collect());
        let action = BLANK.replace_all(
            lang.pick(self.action.0, self.action.1),
            |blank: &regex::Captures| match &blank[1] {
                "name" => quote(name),
                _ => values.clone(),
            },
        );
        (
            action.into_owned(),
            lang.pick(self.expected.0, self.expected.1).to_owned(),
        )
    }
}

#[rustfmt::skip]
pub static CATALOGUE: [Entry; 38] = [
    Entry {
        id: "initial_display", priority: P0, name: ("Initial display", "初期表示"),
        applies: pages::every_page, covers: pages::initial_display,
        action: ("Open {name} and do nothing else", "{name}を開き、何も操作しない"),
        expected: ("its heading and its main content are there", "見出しと主な内容が表示される"),
    },
    Entry {
        id: "navigation", priority: P1, name: ("Navigation", "画面遷移"),
        applies: pages::linked_pages, covers: pages::navigation,
        action: ("Go to {name} by its link", "リンクから{name}へ移動する"),
        expected: ("the right page opens", "正しいページが開く"),
    },
    Entry {
        id: "valid_input", priority: P0, name: ("Valid input", "正常入力"),
        applies: forms::forms_with_fields, covers: forms::valid_input,
        action: ("Fill in the form with valid values and press {name}", "フォームに正しい値を入力し、{name}を押す"),
        expected: ("the app accepts it", "受け付けられる"),
    },
    Entry {
        id: "required_input", priority: P0, name: ("Required input", "必須入力"),
        applies: fields::required_fields, covers: fields::required_input,
        action: ("Send the form with {name} left empty", "{name}を空欄にして送信する"),
        expected: ("the app refuses it and says why", "理由が表示され、受け付けられない"),
    },
    Entry {
        id: "format", priority: P1, name: ("Format", "入力形式"),
        applies: fields::formatted_fields, covers: fields::format,
        action: ("Send the form with a malformed {name}", "{name}を不正な形式にして送信する"),
        expected: ("the app refuses it and says why", "理由が表示され、受け付けられない"),
    },
    Entry {
        id: "min_length", priority: P1, name: ("Minimum length", "最小文字数"),
        applies: |app| fields::limited_fields(app, Limit::MinLength), covers: |walk| fields::boundary(walk, Limit::MinLength),
        action: ("Enter {values} characters in {name}", "{name}に {values} 文字を入力する"),
        expected: ("the app takes the minimum length, and nothing shorter", "下限の文字数は受け付けられ、それより短いと拒否される"),
    },
    Entry {
        id: "max_length", priority: P1, name: ("Maximum length", "最大文字数"),
        applies: |app| fields::limited_fields(app, Limit::MaxLength), covers: |walk| fields::boundary(walk, Limit::MaxLength),
        action: ("Enter {values} characters in {name}", "{name}に {values} 文字を入力する"),
        expected: ("the app takes the maximum length, and nothing longer", "上限の文字数は受け付けられ、それより長くは登録できない"),
    },
    Entry {
        id: "min_value", priority: P1, name: ("Minimum value", "最小値"),
        applies: |app| fields::limited_fields(app, Limit::MinValue), covers: |walk| fields::boundary(walk, Limit::MinValue),
        action: ("Enter {values} in {name}", "{name}に {values} を入力する"),
        expected: ("the app takes the minimum, and nothing below it", "下限値は受け付けられ、それ未満は拒否される"),
    },
    Entry {
        id: "max_value", priority: P1, name: ("Maximum value", "最大値"),
        applies: |app| fields::limited_fields(app, Limit::MaxValue), covers: |walk| fields::boundary(walk, Limit::MaxValue),
        action: ("Enter {values} in {name}", "{name}に {values} を入力する"),
        expected: ("the app takes the maximum, and nothing above it", "上限値は受け付けられ、それを超えると拒否される"),
    },
    Entry {
        id: "full_width", priority: P2, name: ("Full-width characters", "全角文字"),
        applies: fields::forms_with_free_text, covers: fields::full_width,
        action: ("Enter ＡＢＣ１２３漢字かな in a text field and press {name}", "テキスト欄に ＡＢＣ１２３漢字かな を入力し、{name}を押す"),
        expected: ("the app shows it unharmed, or refuses it with a reason", "文字化けせずに表示されるか、理由とともに拒否される"),
    },
    Entry {
        id: "half_width", priority: P2, name: ("Half-width katakana", "半角カナ"),
        applies: fields::forms_with_free_text, covers: fields::half_width,
        action: ("Enter ﾊﾝｶｸｶﾅ in a text field and press {name}", "テキスト欄に ﾊﾝｶｸｶﾅ を入力し、{name}を押す"),
        expected: ("the app shows it unharmed, or refuses it with a reason", "文字化けせずに表示されるか、理由とともに拒否される"),
    },
    Entry {
        id: "symbols", priority: P2, name: ("Symbols", "記号"),
        applies: fields::forms_with_free_text, covers: fields::symbols,
        action: ("Enter the signs < > & ' \" in a text field and press {name}", "テキスト欄に記号 < > & ' \" を入力し、{name}を押す"),
        expected: ("the app shows them as text, or refuses them with a reason", "そのまま文字として表示されるか、理由とともに拒否される"),
    },
    Entry {
        id: "spaces", priority: P3, name: ("Spaces", "空白文字"),
        applies: fields::forms_with_free_text, covers: fields::spaces,
        action: ("Enter a text that begins with a space, or only spaces, and press {name}", "先頭が空白の文字列、または空白だけを入力し、{name}を押す"),
        expected: ("the app trims it, or refuses it", "空白が取り除かれるか、拒否される"),
    },
    Entry {
        id: "each_option", priority: P2, name: ("Each option of a choice", "選択肢の網羅"),
        applies: choices::short_choices, covers: choices::each_option,
        action: ("At {name}, choose {values} in turn", "{name}で{values}を順に選ぶ"),
        expected: ("each choice has its effect", "それぞれの選択が反映される"),
    },
    Entry {
        id: "dependent_fields", priority: P1, name: ("Fields that depend on each other", "項目の連動"),
        applies: choices::governing_choices, covers: choices::dependent_fields,
        action: ("Change {name}", "{name}を変更する"),
        expected: ("the fields that depend on it appear, disappear or change", "連動する項目の表示や状態が変わる"),
    },
    Entry {
        id: "field_agreement", priority: P1, name: ("Fields that must agree", "相関チェック"),
        applies: fields::paired_fields, covers: fields::agreement,
        action: ("Send the form with {name} at odds with the field before it", "{name}を直前の項目と矛盾する値にして送信する"),
        expected: ("the app refuses it and says why", "理由が表示され、受け付けられない"),
    },
    Entry {
        id: "error_message", priority: P0, name: ("Error message", "エラーメッセージ"),
        applies: forms::validated_forms, covers: forms::error_message,
        action: ("Enter something wrong and press {name}", "誤った値を入力し、{name}を押す"),
        expected: ("the message names what is wrong", "誤りの内容がメッセージで示される"),
    },
    Entry {
        id: "error_correction", priority: P1, name: ("Correcting an error", "エラー後の修正"),
        applies: forms::validated_forms, covers: forms::error_correction,
        action: ("Press {name} with a wrong value, correct it, and press it again", "誤った値で{name}を押し、値を直してもう一度押す"),
        expected: ("the app then accepts it", "2 回目は受け付けられる"),
    },
    Entry {
        id: "confirm", priority: P1, name: ("Confirming", "確認して実行"),
        applies: choices::questions, covers: choices::confirm,
        action: ("Press {name}, and answer the question with yes", "{name}を押し、確認に「はい」と答える"),
        expected: ("the change is made", "変更が行われる"),
    },
    Entry {
        id: "cancel", priority: P1, name: ("Cancelling", "キャンセル"),
        applies: choices::ways_out, covers: choices::cancel,
        action: ("Press {name}, and answer any question with no", "{name}を押し、確認が出た場合は「いいえ」と答える"),
        expected: ("nothing has changed", "何も変更されない"),
    },
    Entry {
        id: "data_shown_again", priority: P1, name: ("Entered data shown again", "入力内容の反映"),
        applies: forms::forms_with_text, covers: forms::data_shown_again,
        action: ("Fill in the form and press {name}", "フォームに入力し、{name}を押す"),
        expected: ("the app shows the entered values", "入力した値が画面に表示される"),
    },
    Entry {
        id: "persistence", priority: P1, name: ("Persistence after reload", "再読み込み後の保持"),
        applies: forms::forms_with_text, covers: forms::persistence,
        action: ("Fill in the form, press {name}, and load the page again", "フォームに入力して{name}を押し、ページを読み込み直す"),
        expected: ("the entered values are still there", "入力した値が残っている"),
    },
    Entry {
        id: "going_back", priority: P2, name: ("Going back", "ブラウザバック"),
        applies: forms::storing_forms, covers: forms::going_back,
        action: ("Press {name}, and then the browser's back button", "{name}を押した後、ブラウザーの「戻る」を押す"),
        expected: ("the page is sound, and nothing is sent twice", "画面が正しく表示され、再送信されない"),
    },
    Entry {
        id: "double_submit", priority: P2, name: ("Double submit", "二重送信"),
        applies: forms::storing_forms, covers: forms::double_submit,
        action: ("Double-click {name}", "{name}をダブルクリックする"),
        expected: ("it takes effect only once", "処理は 1 回だけ行われる"),
    },
    Entry {
        id: "enter_key", priority: P3, name: ("Sending with Enter", "Enter キーでの送信"),
        applies: forms::forms_sent_by_enter, covers: forms::enter_key,
        action: ("Press Enter in a field, instead of {name}", "{name}の代わりに、入力欄で Enter キーを押す"),
        expected: ("it does what the button does", "ボタンと同じ動作になる"),
    },
    Entry {
        id: "direct_access", priority: P0, name: ("Direct access when signed out", "未ログインでの直接アクセス"),
        applies: sessions::guarded_pages, covers: sessions::direct_access,
        action: ("Open {name} by its address, without a login", "ログインせずに{name}の URL を直接開く"),
        expected: ("the app asks for a login, and shows none of the page", "ログインを求められ、内容は表示されない"),
    },
    Entry {
        id: "roles", priority: P1, name: ("Roles", "権限"),
        applies: sessions::restricted_pages, covers: sessions::roles,
        action: ("Open {name} as a user who lacks the right", "権限のないユーザーで{name}を開く"),
        expected: ("the app refuses it", "アクセスが拒否される"),
    },
    Entry {
        id: "expired_session", priority: P2, name: ("Expired session", "セッション切れ"),
        applies: sessions::private_forms, covers: sessions::expired_session,
        action: ("Fill in the form on {name}, clear the cookies, and send it", "{name}のフォームに入力し、Cookie を消してから送信する"),
        expected: ("the app asks for a login, and saves nothing", "ログインを求められ、何も保存されない"),
    },
    Entry {
        id: "unknown_record", priority: P2, name: ("Unknown record", "存在しないデータ"),
        applies: sessions::pages_of_records, covers: sessions::unknown_record,
        action: ("Open {name} for a record that does not exist", "存在しないデータを指定して{name}を開く"),
        expected: ("the app says that it was not found", "見つからないことが表示される"),
    },
    Entry {
        id: "search_results", priority: P1, name: ("Search with results", "検索結果の表示"),
        applies: lists::search_fields, covers: lists::search_results,
        action: ("Search in {name} for something that exists", "{name}で、存在するデータを検索する"),
        expected: ("what matches is listed", "一致するデータが表示される"),
    },
    Entry {
        id: "search_no_result", priority: P1, name: ("Search with no result", "検索結果 0 件"),
        applies: lists::search_fields, covers: lists::search_no_result,
        action: ("Search in {name} for something that does not exist", "{name}で、存在しないデータを検索する"),
        expected: ("the app says that nothing was found", "該当がないことが表示される"),
    },
    Entry {
        id: "sorting", priority: P2, name: ("Sorting", "並べ替え"),
        applies: lists::sortable_pages, covers: lists::sorting,
        action: ("Sort the list on {name}", "{name}の一覧を並べ替える"),
        expected: ("the rows are in that order", "指定した順に並ぶ"),
    },
    Entry {
        id: "paging", priority: P2, name: ("Paging", "ページング"),
        applies: lists::paged_pages, covers: lists::paging,
        action: ("Go to the second page of the list on {name}", "{name}の一覧で 2 ページ目を開く"),
        expected: ("it shows the next rows", "続きのデータが表示される"),
    },
    Entry {
        id: "upload", priority: P1, name: ("Upload", "アップロード"),
        applies: |app| fields::file_fields(app, false), covers: |walk| fields::uploads(walk, false),
        action: ("Upload a file to {name}", "{name}にファイルをアップロードする"),
        expected: ("the app takes it and shows it", "受け付けられ、表示される"),
    },
    Entry {
        id: "wrong_file", priority: P2, name: ("Wrong kind of file", "不正なファイル"),
        applies: |app| fields::file_fields(app, true), covers: |walk| fields::uploads(walk, true),
        action: ("Upload to {name} a kind of file that it does not accept", "{name}に対象外の形式のファイルを指定する"),
        expected: ("the app refuses it and says why", "理由が表示され、受け付けられない"),
    },
    Entry {
        id: "download", priority: P1, name: ("Download", "ダウンロード"),
        applies: lists::download_controls, covers: lists::download,
        action: ("Press {name}", "{name}を押す"),
        expected: ("a file arrives, with the right name and content", "正しい名前と内容のファイルを取得できる"),
    },
    Entry {
        id: "server_error", priority: P2, name: ("Server error", "サーバーエラー"),
        applies: forms::storing_forms, covers: forms::server_error,
        action: ("Answer the form's request with status 500 through page.route, and press {name}", "page.route でリクエストに 500 を返すようにして、{name}を押す"),
        expected: ("the app says that it failed", "失敗したことが表示される"),
    },
    Entry {
        id: "phone_viewport", priority: P2, name: ("A phone's viewport", "スマートフォン表示"),
        applies: pages::opened_pages, covers: pages::phone_viewport,
        action: ("Open {name} in a window of 375 by 667 pixels", "375 × 667 ピクセルの画面で{name}を開く"),
        expected: ("its content and its controls are visible", "内容と操作部分が表示される"),
    },
];
