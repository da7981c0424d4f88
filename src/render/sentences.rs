//! A test's procedure in sentences, for someone who repeats it by hand.

use itertools::Itertools;

use crate::analysis::output::TestDetail;
use crate::analysis::procedure::{ManualStep, Procedure};
use crate::evidence::recording::{Call, Intervention};
use crate::lang::{Lang, tr};
use crate::text::{excerpt, pattern, shorten};

const MAX_VALUE_LENGTH: usize = 200;

#[derive(Default)]
pub struct ManualTest {
    pub precondition: Vec<String>,
    /// Numbered.
    pub steps: Vec<String>,
    /// Each with the number of the step that it follows.
    pub expected: Vec<String>,
    /// Each field with its value.
    pub inputs: Vec<String>,
    /// The check that failed, or else the last.
    pub deciding_check: Option<String>,
}

impl ManualTest {
    pub fn of(test: &TestDetail, lang: Lang) -> Self {
        let procedure = &test.procedure;
        let mut manual = Self {
            precondition: precondition(procedure, lang),
            ..Self::default()
        };
        let (mut tab, mut cause) = (0, None);
        for step in &procedure.steps {
            for &kind in &step.interventions {
                manual.add_step(intervention(kind, lang));
            }
            let failed = if step.failed {
                lang.pick(" (failed here)", "（ここで失敗）")
            } else {
                ""
            };
            if step.call == Call::Assertion {
                let sentence = expectation(step, cause, lang);
                manual.add_expected(format!("{sentence}{failed}"));
                if step.failed || !procedure.steps.iter().any(|other| other.failed) {
                    manual.deciding_check = Some(sentence);
                }
                continue;
            }
            if std::mem::replace(&mut tab, step.tab) != step.tab {
                let number = step.tab + 1;
                manual.add_step(tr!(
                    lang,
                    "Switch to window {number}.",
                    "{number} つ目のウィンドウに切り替える。"
                ));
            }
            manual.add_step(format!(
                "{}{}{failed}",
                action(step, lang),
                circumstances(step, lang)
            ));
            manual.inputs.extend(input(step, lang));
            cause = Some(step);
        }
        // Without a trace there is only what an agent, or an earlier release, has said.
        if procedure.steps.is_empty() {
            manual.steps.extend(test.description.clone());
            manual.steps.extend(test.inputs.iter().map(|value| {
                let value = lang.quote(value);
                tr!(lang, "Enter {value}.", "{value}を入力する。")
            }));
            manual.inputs.clone_from(&test.inputs);
            manual.expected.extend(test.expected_result.clone());
        }
        manual
    }

    fn add_step(&mut self, sentence: String) {
        self.steps
            .push(format!("{}. {sentence}", self.steps.len() + 1));
    }

    fn add_expected(&mut self, sentence: String) {
        let line = format!("({}) {sentence}", self.steps.len());
        if self.expected.last() != Some(&line) {
            self.expected.push(line);
        }
    }
}

fn precondition(procedure: &Procedure, lang: Lang) -> Vec<String> {
    let file = procedure
        .storage_state
        .as_deref()
        .and_then(|path| path.rsplit(['/', '\\']).next());
    let login = match file
        .and_then(|file| file.split('.').next())
        .map(|user| lang.quote(user))
    {
        Some(user) => Some(tr!(
            lang,
            "Signed in as {user}.",
            "{user}としてログイン済み。"
        )),
        None if procedure.steps.is_empty() => None,
        None => Some(tr!(
            lang,
            "A new browser window.",
            "新しいブラウザーで開始する。"
        )),
    };
    let window = procedure.narrow_width.map(|width| {
        tr!(
            lang,
            "The window is {width} pixels wide.",
            "画面の幅は {width} ピクセル。"
        )
    });
    login.into_iter().chain(window).collect()
}

fn intervention(kind: Intervention, lang: Lang) -> String {
    match kind {
        Intervention::EndsSession => tr!(
            lang,
            "Clear the site's cookies and storage.",
            "サイトの Cookie とストレージを消去する。"
        ),
        Intervention::CutsNetwork => tr!(
            lang,
            "(A request is blocked at this point.)",
            "（この時点で通信を遮断する。）"
        ),
    }
}

/// Such as `the button "Pay" in the row "Sencha"`.
fn element(step: &ManualStep, lang: Lang) -> String {
    let (name, role) = (
        lang.quote(&excerpt(&step.name, 80)),
        lang.everyday_role(&step.role),
    );
    let own = match (&step.locator, step.name.is_empty()) {
        (Some(locator), _) if step.role.is_empty() => {
            tr!(lang, "the element {locator}", "要素 {locator} ")
        }
        (_, true) if step.role.is_empty() => tr!(lang, "the page", "画面"),
        (_, true) => tr!(lang, "the {role}", "{role}"),
        _ if role.is_empty() => name,
        _ => tr!(lang, "the {role} {name}", "{name}{role}"),
    };
    let (record, dialog) = (lang.quote(&step.record), lang.quote(&step.in_dialog));
    match () {
        () if !step.record.is_empty() => {
            tr!(lang, "{own} in the row {record}", "{record}の行の{own}")
        }
        () if !step.in_dialog.is_empty() => tr!(
            lang,
            "{own} in the dialog {dialog}",
            "{dialog}ダイアログの{own}"
        ),
        () => own,
    }
}

fn value(step: &ManualStep, lang: Lang) -> String {
    let text = step
        .detail
        .as_deref()
        .filter(|_| step.call == Call::Select)
        .or(step.value.as_deref())
        .unwrap_or_default();
    let length = step
        .length
        .map_or(text.chars().count(), |length| length as usize);
    match &step.secret {
        Some(secret) => match (&secret.variable, secret.repeats, step.length) {
            (_, true, _) => tr!(lang, "the same secret again", "直前と同じ秘密の値"),
            (Some(name), ..) => tr!(
                lang,
                "the value of the variable {name}",
                "環境変数 {name} の値"
            ),
            (None, _, Some(_)) => tr!(
                lang,
                "a secret of {length} characters (***)",
                " {length} 文字の秘密の値（***）"
            ),
            (None, _, None) => tr!(lang, "the secret (***)", "秘密の値（***）"),
        },
        None if length >= 20 && text.chars().filter(|&letter| letter != '…').all_equal() => {
            let letter = lang.quote(&text.chars().take(1).collect::<String>());
            tr!(lang, "{letter} {length} times", "{letter}× {length} 文字")
        }
        None if length > MAX_VALUE_LENGTH => {
            let start = lang.quote(&shorten(text, MAX_VALUE_LENGTH));
            tr!(
                lang,
                "{start} ({length} characters)",
                "{start}（{length} 文字）"
            )
        }
        None => lang.quote(text),
    }
}

fn input(step: &ManualStep, lang: Lang) -> Option<String> {
    let entered = match step.call {
        Call::Fill | Call::Type | Call::Select | Call::Upload => value(step, lang),
        Call::Check => tr!(lang, "on", "オン"),
        Call::Uncheck => tr!(lang, "off", "オフ"),
        _ => return None,
    };
    let name = step.locator.as_ref().unwrap_or(&step.name);
    Some(format!("{name}: {}", entered.trim_start()))
}

fn action(step: &ManualStep, lang: Lang) -> String {
    let (it, value, plain) = (
        element(step, lang),
        value(step, lang),
        step.value.as_deref().unwrap_or_default(),
    );
    let is_anywhere = step.name.is_empty() && step.role.is_empty() && step.locator.is_none();
    match step.call {
        Call::Goto => tr!(lang, "Open {plain}", "{plain} を開く。"),
        Call::Reload => tr!(lang, "Reload the page.", "ページを再読み込みする。"),
        Call::GoBack => tr!(
            lang,
            "Press the browser's back button.",
            "ブラウザーの「戻る」を押す。"
        ),
        Call::GoForward => tr!(
            lang,
            "Press the browser's forward button.",
            "ブラウザーの「進む」を押す。"
        ),
        Call::Click | Call::BlindClick => tr!(lang, "Click {it}.", "{it}をクリックする。"),
        Call::Dispatch if plain == "click" => tr!(lang, "Click {it}.", "{it}をクリックする。"),
        Call::Dblclick => tr!(lang, "Double-click {it}.", "{it}をダブルクリックする。"),
        Call::RightClick => tr!(lang, "Right-click {it}.", "{it}を右クリックする。"),
        Call::Fill if plain.is_empty() => tr!(lang, "Clear {it}.", "{it}を空欄にする。"),
        Call::Type if is_anywhere => tr!(lang, "Type {value}.", "{value}と入力する。"),
        Call::Fill | Call::Type => tr!(lang, "Enter {value} in {it}.", "{it}に{value}を入力する。"),
        Call::Press if is_anywhere => tr!(lang, "Press {plain}.", "{plain} キーを押す。"),
        Call::Press => tr!(
            lang,
            "Press {plain} in {it}.",
            "{it}で {plain} キーを押す。"
        ),
        Call::Check if step.role == "radio" => tr!(lang, "Choose {it}.", "{it}を選ぶ。"),
        Call::Check => tr!(lang, "Check {it}.", "{it}をオンにする。"),
        Call::Uncheck => tr!(lang, "Uncheck {it}.", "{it}をオフにする。"),
        Call::Select => tr!(lang, "Choose {value} in {it}.", "{it}で{value}を選ぶ。"),
        Call::Upload => tr!(
            lang,
            "Choose the file {value} for {it}.",
            "{it}にファイル{value}を指定する。"
        ),
        Call::Drag => {
            let end = lang.quote(step.detail.as_deref().unwrap_or_default());
            tr!(lang, "Drag {it} to {end}.", "{it}を{end}へドラッグする。")
        }
        Call::Dispatch => tr!(
            lang,
            "Send the event {value} to {it}.",
            "{it}にイベント{value}を送る。"
        ),
        Call::Hover => tr!(lang, "Point at {it}.", "{it}にマウスを合わせる。"),
        Call::Focus => tr!(lang, "Move the focus to {it}.", "{it}にフォーカスを移す。"),
        Call::Request => {
            let method = step.detail.as_deref().unwrap_or_default();
            tr!(
                lang,
                "Send the API request {method} {plain}, with the test's data.",
                "API リクエスト {method} {plain} を、テストと同じデータで送る。"
            )
        }
        Call::Assertion | Call::EmptyAssertion | Call::Other => {
            tr!(lang, "Look for {it}.", "{it}を探す。")
        }
    }
}

/// The answer to a question that the step raised, and a failure of the server.
fn circumstances(step: &ManualStep, lang: Lang) -> String {
    let answer = step.dialog.as_ref().map(|dialog| {
        let button = if dialog.accepted || dialog.kind == "alert" {
            "OK"
        } else {
            lang.pick("Cancel", "キャンセル")
        };
        match &*dialog.message {
            "" => tr!(
                lang,
                " Answer the browser's box with {button}.",
                "ブラウザーのダイアログで「{button}」を押す。"
            ),
            message => tr!(
                lang,
                " Answer \"{message}\" with {button}.",
                "「{message}」のダイアログで「{button}」を押す。"
            ),
        }
    });
    let failure = step.server_error.map(|status| {
        tr!(
            lang,
            " (The server is to answer with status {status}.)",
            "（サーバーがステータス {status} を返す状態で行う。）"
        )
    });
    answer.into_iter().chain(failure).join("")
}

/// `cause` is the action before the check.
fn expectation(step: &ManualStep, cause: Option<&ManualStep>, lang: Lang) -> String {
    pattern!(EXPRESSION, r"^/.*[\\^$*+?|(\[].*/$|^/[^/]+/$");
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
    let value = match EXPRESSION.is_match(plain) && !plain.contains("://") {
        true => tr!(
            lang,
            "something that matches {plain}",
            "正規表現 {plain} に合う内容"
        ),
        false => value(step, lang),
    };
    let detail = step.detail.as_deref().unwrap_or_default();
    // Its name may be only its text, which the sentence gives anyway.
    let holder = match (step.name.contains(plain) || matches!(&*step.role, "status" | "alert"))
        && step.record.is_empty()
        && step.role != "row"
        && step.locator.is_none()
    {
        true => element(
            &ManualStep {
                role: step.role.clone(),
                ..ManualStep::default()
            },
            lang,
        ),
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
        ""
    } else {
        lang.pick(".", "。")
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
