//! An assertion as a sentence.

use super::phrases::{element, holder, pattern_in_words, value};
use crate::analysis::procedure::ManualStep;
use crate::lang::{Lang, tr};

/// `cause` is the action before the check.
pub fn expectation(step: &ManualStep, cause: Option<&ManualStep>, lang: Lang) -> String {
    let matcher = step
        .matcher
        .as_deref()
        .unwrap_or_default()
        .replace("soft.", "")
        .replace("poll.", "");
    let (matcher, is_negated) = matcher
        .strip_prefix("not.")
        .map_or((&*matcher, false), |rest| (rest, true));
    let (it, plain) = (
        element(step, lang),
        step.value.as_deref().unwrap_or_default(),
    );
    let value = match pattern_in_words(plain).as_deref() {
        Some("") => tr!(lang, "some text", "何らかの文字列"),
        Some(words) => {
            let words = lang.quote(words);
            tr!(lang, "a text with {words}", "{words}を含む文字列")
        }
        None => value(step, lang),
    };
    let detail = step.detail.as_deref().unwrap_or_default();
    // Its name may be only its text, which the sentence gives anyway.
    let is_only_its_text = step.name.contains(plain) || plain.starts_with(&step.name);
    let is_a_text =
        lang.everyday_role(&step.role).is_empty() || matches!(&*step.role, "status" | "alert");
    let has_no_words = step.name.is_empty() && step.subject.is_none();
    let holder = match step.role != "row" && (is_only_its_text || is_a_text || has_no_words) {
        true => holder(step, lang),
        false => it.clone(),
    };
    let is_hidden = matches!(
        matcher,
        "toBeHidden" | "toBeDetached" | "toBeDisabled" | "toBeUnchecked"
    ) != step.is_inverted;
    let (not, is) = if is_negated != is_hidden {
        ("not ", false)
    } else {
        ("", true)
    };
    let (shown, be) = if is {
        ("表示される", "である")
    } else {
        ("表示されない", "ではない")
    };
    let sentence = match matcher {
        "toBeVisible" | "toBeHidden" | "toBeAttached" | "toBeDetached" | "toBeInViewport"
        | "waitFor" => tr!(lang, "{it} is {not}shown", "{it}が{shown}"),
        "toHaveText" | "toContainText" if is => {
            tr!(lang, "{holder} shows {value}", "{holder}に{value}が{shown}")
        }
        "toHaveText" | "toContainText" => tr!(
            lang,
            "{holder} does not show {value}",
            "{holder}に{value}が{shown}"
        ),
        "toHaveValue" | "toHaveValues" if plain.is_empty() => {
            tr!(lang, "{it} is {not}empty", "{it}が空{be}")
        }
        "toBeEmpty" => tr!(lang, "{it} is {not}empty", "{it}が空{be}"),
        "toHaveValue" | "toHaveValues" => tr!(
            lang,
            "the value of {it} is {not}{value}",
            "{it}の値が{value}{be}"
        ),
        "toHaveCount" if plain == "0" && is => tr!(lang, "{it} is not shown", "{it}が表示されない"),
        "toHaveCount" => {
            let role = lang.everyday_role(&step.role);
            match role.is_empty() {
                true => tr!(
                    lang,
                    "the number of elements like {it} is {not}{plain}",
                    "{it}などの要素の数が {plain} {be}"
                ),
                false => tr!(
                    lang,
                    "the number of {role}s, {it} among them, is {not}{plain}",
                    "{it}を含む{role}の数が {plain} {be}"
                ),
            }
        }
        "toHaveURL" | "waitForURL" if is && !detail.is_empty() => {
            tr!(lang, "the address is {detail} ", "URL が {detail} になる")
        }
        "waitForURL" => tr!(lang, "the next page opens", "次のページが開く"),
        "toHaveURL" => tr!(lang, "the address is {not}{value}", "URL が{value}{be}"),
        "toHaveTitle" => tr!(
            lang,
            "the tab's title is {not}{value}",
            "タブのタイトルが{value}{be}"
        ),
        "toBeChecked" | "toBeUnchecked" => tr!(lang, "{it} is {not}checked", "{it}がオン{be}"),
        "toBeEnabled" | "toBeDisabled" => tr!(lang, "{it} is {not}enabled", "{it}が操作可能{be}"),
        "toBeEditable" => tr!(lang, "{it} is {not}editable", "{it}が編集可能{be}"),
        "toBeFocused" => tr!(
            lang,
            "{it} is {not}focused",
            "{it}がフォーカスのある状態{be}"
        ),
        "toHaveClass" | "toContainClass" => tr!(
            lang,
            "the class of {it} is {not}{value}",
            "{it}のクラスが{value}{be}"
        ),
        _ if !detail.is_empty() && plain.is_empty() => tr!(
            lang,
            "`{detail}` of {it} is {not}as the test expects",
            "{it}の {detail} がテストの期待どおり{be}"
        ),
        _ if !detail.is_empty() => tr!(
            lang,
            "`{detail}` of {it} is {not}{value}",
            "{it}の {detail} が{value}{be}"
        ),
        "toHaveScreenshot" | "toMatchSnapshot" | "toMatchAria" => tr!(
            lang,
            "{it} matches its stored snapshot",
            "{it}が保存済みのスナップショットと一致する"
        ),
        "waitForClose" => tr!(lang, "the window closes", "ウィンドウが閉じる"),
        "waitForPopup" | "waitForPage" => tr!(lang, "a new window opens", "新しいウィンドウが開く"),
        "waitForDialog" => tr!(
            lang,
            "the browser shows a box",
            "ブラウザーのダイアログが表示される"
        ),
        "waitForFilechooser" => tr!(lang, "the file chooser opens", "ファイルの選択画面が開く"),
        "waitForDownload" => match cause.and_then(|action| action.download.as_ref()) {
            Some(file) => tr!(
                lang,
                "the file \"{file}\" is downloaded",
                "ファイル「{file}」がダウンロードされる"
            ),
            None => tr!(lang, "a file is downloaded", "ファイルがダウンロードされる"),
        },
        "waitForResponse" | "waitForRequest" | "waitForRequestfinished" => tr!(
            lang,
            "the page exchanges data with the server",
            "サーバーとの通信が行われる"
        ),
        _ if plain.is_empty() => tr!(
            lang,
            "{it} meets the condition that the test's code states",
            "{it}がテストコードに書かれた条件を満たす"
        ),
        _ if matcher.contains("Contain") || matcher.contains("Match") => tr!(
            lang,
            "{value} is {not}part of what the test reads there",
            "テストが読み取る内容が{value}を含むもの{be}"
        ),
        "toBeGreaterThanOrEqual" => tr!(
            lang,
            "the number that the test reads is {not}at least {plain}",
            "テストが読み取る数値が {plain} 以上{be}"
        ),
        "toBeLessThanOrEqual" => tr!(
            lang,
            "the number that the test reads is {not}at most {plain}",
            "テストが読み取る数値が {plain} 以下{be}"
        ),
        "toBeGreaterThan" => tr!(
            lang,
            "the number that the test reads is {not}above {plain}",
            "テストが読み取る数値が {plain} を上回る値{be}"
        ),
        "toBeLessThan" => tr!(
            lang,
            "the number that the test reads is {not}below {plain}",
            "テストが読み取る数値が {plain} を下回る値{be}"
        ),
        _ => tr!(
            lang,
            "what the test reads there is {not}{value}",
            "テストが読み取る値が{value}{be}"
        ),
    };
    let mut letters = sentence.chars();
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    // A full stop would be taken for part of an address.
    let stop = if sentence.ends_with(' ') {
        String::new()
    } else {
        tr!(lang, ".", "。")
    };
    format!(
        "{}{stop}",
        first
            .into_iter()
            .chain(letters)
            .collect::<String>()
            .trim_end()
    )
}
