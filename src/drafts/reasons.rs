//! Why a gap has no draft, and what would change that.

use itertools::Itertools;

use super::input::Input;
use crate::config::Hazard;
use crate::evidence::ids::SquareId;
use crate::evidence::{DraftNote, NoteKind};
use crate::lang::{Text, tr};
use crate::suite::execution::Execution;
use crate::text::excerpt;

#[derive(Clone, Debug)]
pub struct Reason {
    pub kind: NoteKind,
    pub text: Text,
    pub hazards: Vec<Hazard>,
    /// The line of config that would unblock it.
    pub config: Option<String>,
}

impl Reason {
    pub fn new(kind: NoteKind, text: Text) -> Self {
        Self {
            kind,
            text,
            hazards: Vec::new(),
            config: None,
        }
    }

    /// `evidence` says what gave the hazard away. `None` if all of them are allowed.
    pub fn of_hazards(
        hazards: &[Hazard],
        allowed: &[Hazard],
        evidence: impl FnOnce() -> Text,
    ) -> Option<Self> {
        let mut missing = hazards
            .iter()
            .copied()
            .filter(|hazard| !hazard.is_among(allowed))
            .sorted()
            .dedup()
            .collect_vec();
        let (en, ja) = match missing.first()? {
            Hazard::Delete => ("it may destroy data", "データを破棄する可能性があります"),
            Hazard::Pay => (
                "it may pay for something",
                "支払いが発生する可能性があります",
            ),
            Hazard::Send => (
                "it may send a message",
                "メッセージを送信する可能性があります",
            ),
            Hazard::SignOut => ("it may sign out", "ログアウトする可能性があります"),
            Hazard::Credentials => (
                "it may lock the tests out",
                "テストがログインできなくなる可能性があります",
            ),
            Hazard::Write => (
                "it may change the app's data",
                "アプリのデータを変更する可能性があります",
            ),
        };
        // Paying, sending and changing a login are writes too, so the line of config names all that they need.
        let is_a_write = missing.iter().any(|&hazard| hazard != Hazard::SignOut);
        missing.retain(|&hazard| hazard != Hazard::Write);
        if is_a_write && !Hazard::Write.is_among(allowed) && !missing.contains(&Hazard::Delete) {
            missing.insert(0, Hazard::Write);
        }
        let Text {
            en: why_en,
            ja: why_ja,
        } = evidence();
        Some(Self {
            kind: NoteKind::NotAllowed,
            text: tr!(both, "{en}, to judge by {why_en}", "{ja}（根拠: {why_ja}）"),
            config: Some(format!(
                "drafts: {{ allow: [{}] }}",
                allowed.iter().chain(&missing).join(", ")
            )),
            hazards: missing,
        })
    }

    pub fn needs_a_value(input: &Input, page: &str) -> Self {
        let label = excerpt(&input.label, 80);
        let text = match input.objection.as_deref().map(|said| excerpt(said, 160)) {
            Some(said) if !said.is_empty() => tr!(
                both,
                "the app refused what was tried for \"{label}\": {said}",
                "「{label}」に試した値はアプリに拒否されました: {said}"
            ),
            _ => tr!(
                both,
                "the app refused the form, perhaps because of \"{label}\"",
                "フォームがアプリに拒否されました。原因は「{label}」かもしれません"
            ),
        };
        // JSON's strings are YAML's too.
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        let field = match input.field.constraint("name") {
            Some(name) if input.label == input.handle => format!("name: {}", quote(name)),
            _ => format!("label: {}", quote(&input.label)),
        };
        let value = if input.field.secret.is_some() {
            "env: YOUR_VARIABLE"
        } else {
            "value: \"...\""
        };
        Self {
            config: Some(format!(
                "drafts: {{ values: [{{ page: {}, {field}, {value} }}] }}",
                quote(page)
            )),
            ..Self::new(NoteKind::NeedsValue, text)
        }
    }

    /// `basis` is a hash of what must change for the gap to get another turn.
    pub fn note(&self, square: &SquareId, basis: String) -> DraftNote {
        DraftNote {
            square: square.clone(),
            kind: self.kind,
            message: self.text.en.clone(),
            message_ja: self.text.ja.clone(),
            config: self.config.clone(),
            hazards: self.hazards.clone(),
            basis,
        }
    }
}

pub fn left_no_report(run: &Execution) -> Reason {
    let error = run
        .test
        .attempts
        .last()
        .and_then(|attempt| attempt.error.as_deref());
    let error = excerpt(
        error.unwrap_or(&tr!("it left no trace", "トレースが残っていません")),
        200,
    );
    Reason::new(
        NoteKind::ProbeFailed,
        tr!(
            both,
            "its probe could not run: {error}",
            "プローブを実行できませんでした: {error}"
        ),
    )
}

pub fn no_effect() -> Reason {
    Reason::new(
        NoteKind::NoEffect,
        tr!(
            both,
            "a probe operated it and saw no visible effect",
            "プローブで操作しましたが、画面に変化がありませんでした"
        ),
    )
}

pub fn works_once() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "it did not do the same twice on the same data, so a draft would fail when it is run again",
            "同じデータで 2 回実行すると結果が変わるため、ドラフトは再実行で失敗します"
        ),
    )
}

pub fn unknown_outcome() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "a probe could not tell whether the app accepted it",
            "アプリが受け付けたかどうかをプローブで判断できませんでした"
        ),
    )
}

/// `None` if it is allowed.
pub fn changes_access(allowed: &[Hazard]) -> Option<Reason> {
    Reason::of_hazards(&[Hazard::Credentials], allowed, || {
        tr!(
            both,
            "its form, which saves an existing record",
            "既存のレコードを保存するフォームの項目です"
        )
    })
}

pub fn only_holds_its_text() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "it holds what is entered, and a probe saw nothing come of that",
            "入力はできますが、その結果をプローブで確認できませんでした"
        ),
    )
}

pub fn is_read_only() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "it is read-only, and clicking it shows nothing",
            "読み取り専用で、クリックしても何も表示されません"
        ),
    )
}

pub fn is_chosen_already() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "it is chosen already, and a probe could not choose another first",
            "すでに選択されており、プローブは先に別の項目を選べませんでした"
        ),
    )
}

pub fn draft_failed(error: &str) -> Reason {
    let error = excerpt(error, 200);
    Reason::new(
        NoteKind::ProbeFailed,
        tr!(
            both,
            "its draft failed, and was taken back: {error}",
            "ドラフトが失敗したため取り下げました: {error}"
        ),
    )
}

pub fn draft_proved_nothing() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "its draft would have passed without its action, and was taken back",
            "ドラフトが操作なしでも成功する内容だったため取り下げました"
        ),
    )
}

pub fn draft_missed(Text { en, ja }: &Text) -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "its draft still passed when {en}, and was taken back",
            "{ja}場合もドラフトが成功したため取り下げました"
        ),
    )
}

pub fn draft_is_flaky() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "its draft did not pass each time, and was taken back",
            "ドラフトの結果が安定しないため取り下げました"
        ),
    )
}

pub fn field_is_unchecked() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "its draft enters a value, and found no place where the app shows it again",
            "ドラフトは値を入力しますが、その値が再表示される場所が見つかりませんでした"
        ),
    )
}

pub fn changed_a_record() -> Reason {
    Reason::new(
        NoteKind::ChangedData,
        tr!(
            both,
            "a probe changed its record, and could not put it back",
            "プローブがレコードを変更しましたが、元に戻せませんでした"
        ),
    )
}

pub fn not_its_record() -> Reason {
    Reason::new(
        NoteKind::NotItsRecord,
        tr!(
            both,
            "it would delete a record that no draft has made, and nothing shows that the app's data is reset for each test",
            "ドラフトが作成したものではないレコードを削除してしまいます。テストごとにデータが初期化されることも確認できていません"
        ),
    )
}

pub fn data_changes() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "the app keeps what tests enter, so a draft cannot know what it will show",
            "テストで入力したデータがアプリに残るため、ドラフトでは表示内容を予測できません"
        ),
    )
}

pub fn out_of_time() -> Reason {
    Reason {
        config: Some("--budget MINUTES".to_owned()),
        ..Reason::new(
            NoteKind::OverLimit,
            tr!(
                both,
                "the time was up before its turn",
                "順番が来る前に時間切れになりました"
            ),
        )
    }
}

pub fn was_not_set() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "it was hidden, disabled or out of reach while its form was filled in",
            "フォームの入力中は非表示、無効、または操作できない状態でした"
        ),
    )
}

pub fn was_not_credited() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "its draft passes, but reaches another page or control",
            "ドラフトは成功しますが、別のページやコントロールに到達しています"
        ),
    )
}

pub fn has_a_twin() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "its draft would take the same steps as another",
            "ドラフトの手順が、ほかのドラフトと同じになります"
        ),
    )
}

pub fn follows_a_change() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "it shows only after a change to an existing record",
            "既存のレコードを変更した後にだけ表示されます"
        ),
    )
}

pub fn follows_a_refusal() -> Reason {
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "it shows only after an input that the app refuses",
            "アプリが入力を拒否した後にだけ表示されます"
        ),
    )
}

pub fn over_limit(limit: usize) -> Reason {
    let why = tr!(
        both,
        "only a draft revealed it, and {limit} such gaps have had a probe",
        "ドラフトによって見つかった未テスト箇所で、同様の箇所はすでに {limit} 件プローブしています"
    );
    Reason {
        config: Some(format!(
            "drafts: {{ max_revealed: {} }}",
            (limit * 2).max(100)
        )),
        ..Reason::new(NoteKind::OverLimit, why)
    }
}
