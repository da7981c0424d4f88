//! A test's procedure in sentences, for someone who repeats it by hand.

mod expectation;
mod phrases;

use itertools::Itertools;
use jiff::civil::Date;

use self::expectation::expectation;
use self::phrases::{element, value};
use crate::analysis::output::TestDetail;
use crate::analysis::procedure::{ManualStep, Procedure};
use crate::board::route::RouteStep;
use crate::dom::Locator;
use crate::dom::label_marks::bare_label;
use crate::dom::outline::SecretKind;
use crate::evidence::recording::{Call, Intervention, SecretValue};
use crate::lang::{Lang, count, tr};
use crate::playwright::template::{self, NearDay};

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
    pub fn from_test(test: &TestDetail, lang: Lang) -> Self {
        let procedure = &test.procedure;
        let mut manual = Self {
            precondition: precondition(procedure, lang),
            ..Self::default()
        };
        let has_failed = procedure.steps.iter().any(|step| step.failed);
        let (mut tab, mut cause) = (0, None);
        for step in &procedure.steps {
            for &kind in &step.interventions {
                manual.add_step(intervention(kind, lang));
            }
            let failed = if step.failed {
                tr!(lang, " (failed here)", "（ここで失敗）")
            } else {
                String::new()
            };
            if step.call == Call::Assertion {
                let sentence = expectation(step, cause, lang);
                manual.add_expected(format!("{sentence}{failed}"));
                if step.failed || !has_failed {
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

    /// The steps of a test that is yet to be written. `start` has its login.
    pub fn of_route(route: &[RouteStep], start: Procedure, today: Date, lang: Lang) -> Self {
        let text = |text: &str| template::fill_in(text, "1", today);
        let step = |step: &RouteStep| {
            let name = text(bare_label(step.name.as_deref().unwrap_or_default()));
            let role = match (
                step.action.is_typing() || step.action == Call::Upload,
                step.role.as_deref(),
            ) {
                (true, _) => "textbox",
                (false, role) => role.unwrap_or_default(),
            };
            ManualStep {
                call: step.action,
                role: role.to_owned(),
                locator: step
                    .locator
                    .as_ref()
                    .filter(|_| name.is_empty())
                    .map(ToString::to_string),
                name,
                value: match &step.value_env {
                    Some(name) => Some(format!("${{{name}}}")),
                    None => step.value.as_deref().or(step.url.as_deref()).map(text),
                },
                secret: step.value_env.clone().map(|name| SecretValue {
                    kind: SecretKind::Credential,
                    variable: Some(name),
                    repeats: false,
                }),
                record: text(
                    step.locator
                        .as_ref()
                        .and_then(Locator::record)
                        .unwrap_or_default(),
                ),
                detail: step.to.as_ref().map(ToString::to_string),
                tab: step.tab,
                ..ManualStep::default()
            }
        };
        let procedure = Procedure {
            steps: route.iter().map(step).collect(),
            ..start
        };
        Self::from_test(
            &TestDetail {
                procedure,
                ..TestDetail::default()
            },
            lang,
        )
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
    let quoted = |text: Option<&str>| text.map(|text| lang.quote(text));
    let login = match (quoted(procedure.account.as_deref()), quoted(file)) {
        (Some(user), _) => Some(tr!(lang, "Signed in as {user}.", "{user}でログイン済み。")),
        (None, Some(file)) => Some(tr!(
            lang,
            "Signed in as the user whose login the file {file} holds.",
            "ファイル{file}に保存されたユーザーでログイン済み。"
        )),
        _ if procedure.steps.is_empty() => None,
        _ => Some(tr!(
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
    let dates = moving_dates(procedure, lang);
    login.into_iter().chain(window).chain(dates).collect()
}

/// A test often counts its dates from the day on which it runs, and the app may refuse them later on.
fn moving_dates(procedure: &Procedure, lang: Lang) -> Option<String> {
    let today: Date = procedure.started_at.as_ref()?.get(..10)?.parse().ok()?;
    let typed = procedure.steps.iter().filter(|step| step.call.is_typing());
    let mut near = typed.filter_map(|step| template::near_day(step.value.as_ref()?, today));
    let NearDay { text, offset, .. } = near.next()?;
    let days = offset.unsigned_abs() as usize;
    let distance = count(days, "day");
    let when = match offset {
        0 => tr!(lang, "that day", "その当日"),
        1.. => tr!(lang, "{distance} later", "その {days} 日後"),
        _ => tr!(lang, "{distance} earlier", "その {days} 日前"),
    };
    Some(tr!(
        lang,
        "The test ran on {today}, and {text} is {when}. On another day, move all its dates along.",
        "実行日は {today} で、{text} は{when}。別の日に実施するときは、日付をすべて同じ日数だけずらす。"
    ))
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
        Call::Request if step.account.is_some() => {
            let user = lang.quote(step.account.as_deref().unwrap_or_default());
            tr!(lang, "Sign in as {user}.", "{user}でログインする。")
        }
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
    let dialogs = step.dialog.iter().flat_map(|last| last.in_order());
    let answers = dialogs.map(|dialog| {
        let button = if dialog.accepted || dialog.kind == "alert" {
            "OK".to_owned()
        } else {
            tr!(lang, "Cancel", "キャンセル")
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
    answers.chain(failure).join("")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conditions_of(typed: &str) -> String {
        let step = ManualStep {
            call: Call::Fill,
            value: Some(typed.to_owned()),
            ..ManualStep::default()
        };
        let procedure = Procedure {
            started_at: Some("2026-12-30T09:00:00Z".to_owned()),
            steps: vec![step],
            ..Procedure::default()
        };
        precondition(&procedure, Lang::En).join(" ")
    }

    #[test]
    fn a_date_near_the_run_is_to_be_moved_and_a_birthday_is_not() {
        let said = conditions_of("2027/01/02");
        assert!(
            said.contains("ran on 2026-12-30, and 2027/01/02 is 3 days later"),
            "{said}"
        );
        assert_eq!(conditions_of("1990/04/15"), "A new browser window.");
    }
}
