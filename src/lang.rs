//! The two languages of Othello's output.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Ja,
}

/// Each role, its everyday name and its Japanese one.
const ROLES: [(&str, &str, &str); 39] = [
    ("button", "button", "ボタン"),
    ("link", "link", "リンク"),
    ("textbox", "field", "入力欄"),
    ("searchbox", "field", "検索欄"),
    ("spinbutton", "field", "数値入力欄"),
    ("checkbox", "checkbox", "チェックボックス"),
    ("radio", "radio button", "ラジオボタン"),
    ("switch", "switch", "スイッチ"),
    ("combobox", "drop-down list", "プルダウン"),
    ("listbox", "list", "リストボックス"),
    ("option", "option", "選択肢"),
    ("slider", "slider", "スライダー"),
    ("tab", "tab", "タブ"),
    ("menu", "menu", "メニュー"),
    ("menuitem", "menu item", "メニュー項目"),
    ("menuitemcheckbox", "menu item", "メニュー項目"),
    ("menuitemradio", "menu item", "メニュー項目"),
    ("treeitem", "item", "ツリー項目"),
    ("listitem", "item", "項目"),
    ("list", "list", "リスト"),
    ("heading", "heading", "見出し"),
    ("alert", "message", "メッセージ"),
    ("status", "message", "メッセージ"),
    ("dialog", "dialog", "ダイアログ"),
    ("alertdialog", "dialog", "ダイアログ"),
    ("table", "table", "表"),
    ("grid", "table", "表"),
    ("row", "row", "行"),
    ("cell", "cell", "セル"),
    ("gridcell", "cell", "セル"),
    ("columnheader", "column heading", "列見出し"),
    ("icon", "icon", "アイコン"),
    ("img", "image", "画像"),
    ("separator", "divider", "区切り線"),
    ("group", "", "グループ"),
    ("figure", "", "数値"),
    ("download", "", "ダウンロードファイル"),
    ("feature", "", "機能"),
    ("", "", ""),
];

/// Errors arise far from any argument, so their language is the process's.
static IS_JAPANESE: AtomicBool = AtomicBool::new(false);

impl Lang {
    pub fn current() -> Self {
        if IS_JAPANESE.load(Ordering::Relaxed) {
            Self::Ja
        } else {
            Self::En
        }
    }

    pub fn make_current(self) {
        IS_JAPANESE.store(self == Self::Ja, Ordering::Relaxed);
    }

    pub fn quote(self, text: &str) -> String {
        match self {
            Self::En => format!("\"{text}\""),
            Self::Ja => format!("「{text}」"),
        }
    }

    /// "a, b and c".
    pub fn enumerate(self, items: Vec<String>) -> String {
        match (self, items.split_last()) {
            (Self::En, Some((last, first @ [_, ..]))) => format!("{} and {last}", first.join(", ")),
            _ => items.join("、"),
        }
    }

    /// In English, a role is what `getByRole` calls it.
    pub fn role(self, role: &str) -> &str {
        self.pick(
            role,
            ROLES
                .iter()
                .find(|(own, ..)| *own == role)
                .map_or("要素", |(.., ja)| ja),
        )
    }

    /// What someone who knows no ARIA calls it. Empty for a plain text or a box.
    pub fn everyday_role(self, role: &str) -> &'static str {
        let known = ROLES
            .iter()
            .find(|(own, en, _)| *own == role && !en.is_empty());
        known.map_or("", |&(_, en, ja)| self.pick(en, ja))
    }

    /// Chooses between two things that are already written, such as the two halves of a stored [`Text`].
    pub fn pick<T>(self, en: T, ja: T) -> T {
        match self {
            Self::En => en,
            Self::Ja => ja,
        }
    }
}

/// A sentence that is stored in both languages, because a later stage chooses between them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text {
    pub en: String,
    pub ja: String,
}

impl Text {
    pub fn unzip(texts: impl IntoIterator<Item = Self>) -> (Vec<String>, Vec<String>) {
        texts.into_iter().map(|text| (text.en, text.ja)).unzip()
    }
}

/// Writes a message from an English and a Japanese format string, and any values that they take.
///
/// - `tr!(lang, "…", "…")` is a `String` in that language.
/// - `tr!("…", "…")` is a `String` in the process's language, for errors and warnings.
/// - `tr!(both, "…", "…")` is a [`Text`], which keeps both.
macro_rules! tr {
    (both, $en:literal, $ja:literal $(, $value:expr)* $(,)?) => {
        $crate::lang::Text {
            en: format!($en $(, $value)*),
            ja: format!($ja $(, $value)*),
        }
    };
    ($en:literal, $ja:literal $(, $value:expr)* $(,)?) => {
        $crate::lang::tr!($crate::lang::Lang::current(), $en, $ja $(, $value)*)
    };
    ($lang:expr, $en:literal, $ja:literal $(, $value:expr)* $(,)?) => {
        match $lang {
            $crate::lang::Lang::En => format!($en $(, $value)*),
            $crate::lang::Lang::Ja => format!($ja $(, $value)*),
        }
    };
}
pub(crate) use tr;

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
