//! What a label or a path says about the stakes, in English and Japanese.

use crate::text::{pattern, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Payment,
    Deletion,
    Credentials,
    SignOut,
    /// Saves or sends something.
    Saving,
    /// Ends or sets aside a record, which stays.
    Ending,
    /// Closes, leaves or unfolds a part of the page.
    Dismissal,
    Cosmetic,
}

pattern!(
    PAYMENT,
    r"\b(pay|payments?|check ?out|purchase|buy|(place|confirm|submit|cancel) (my |your |the |this )?order|refunds?|billing|card number|credit card|transfer|withdraw|donate|charge)\b|支払|決済|購入|注文(を)?(確定|する|キャンセル|取)|レジ[へに]|返金|請求|振込|送金|カード番号"
);
pattern!(
    DELETION,
    r"\b(delete|erase|destroy|remove|deactivate|revoke|discard|purge|wipe|to (the )?(trash|bin)|empty|unsubscribe|close (my |your )?account|clear (all|history|data))\b|削除|消去|退会|解約|破棄|取り?消|空にする|初期化|ゴミ箱[にへ]|ごみ箱[にへ]"
);
pattern!(
    SIGN_OUT,
    r"\b(sign|log) ?(out|off)\b|ログアウト|サインアウト"
);
pattern!(
    CREDENTIALS,
    r"\b(password|passcode|(sign|log) ?(in|up)|register|two factor|2fa|permissions?|api keys?|access tokens?|security)\b|パスワード|ログイン|サインイン|(会員|新規|ユーザー?)登録|認証|権限"
);
pattern!(
    COSMETIC,
    r"\b(logo|avatar|theme|dark mode|light mode|font size|back to top|skip to|copyright|privacy|terms|about)\b|ロゴ|アバター|テーマ|ダークモード|文字サイズ|トップへ|利用規約|プライバシー|会社概要"
);

pattern!(
    SAVING,
    r"\b(save|submit|send|create|update|publish|approve|upload|confirm|invite)\b|保存|送信|作成|更新|登録|申請|承認|確定"
);
pattern!(
    ENDING,
    r"^(cancel|close|archive|lock|block|suspend|reject|unpublish|terminate) \w|.(キャンセル|クローズ)|アーカイブ|却下|停止"
);
pattern!(
    DISMISSAL,
    r"^(cancel|close|dismiss)( (this |the )?(dialog|modal|window|menu|panel|sidebar|tab|popup|banner|alert|notification|message|preview|search|edit(ing|or)?))?$|^(back|keep|not now|no|show|hide|expand|collapse|copy|print)\b|^取消$|^(キャンセル|閉じる|戻る|やめる|いいえ|印刷|コピー)|を(表示|隠す|閉じる)$"
);

/// The weightiest topic of a text.
pub fn topic(text: &str) -> Option<Topic> {
    let text = words(text);
    // "Show password" and "Back to checkout" only show and go back.
    let is_dismissal = DISMISSAL.is_match(&text);
    let topics = [
        (&DELETION, Topic::Deletion, !is_dismissal),
        (&PAYMENT, Topic::Payment, !is_dismissal),
        (&SIGN_OUT, Topic::SignOut, true),
        (&COSMETIC, Topic::Cosmetic, true),
        (&DISMISSAL, Topic::Dismissal, true),
        (&CREDENTIALS, Topic::Credentials, true),
        (&ENDING, Topic::Ending, true),
        (&SAVING, Topic::Saving, true),
    ];
    topics
        .into_iter()
        .find(|(wording, _, applies)| *applies && wording.is_match(&text))
        .map(|(_, topic, _)| topic)
}

/// Whether a label says what it does, and leaves it to the page to say to what.
pub fn is_bare_verb(label: &str) -> bool {
    pattern!(
        VERB,
        r"^(save( changes)?|submit|send|apply|ok|confirm|done|check|create|new|add|plus|edit|update|delete|remove|trash|next|continue|保存|送信|登録|作成|追加|編集|更新|削除|次へ)(する)?$"
    );
    VERB.is_match(&words(label))
}

pub fn names_administration(text: &str) -> bool {
    pattern!(
        ADMINISTRATION,
        r"\b(admin|administrat(or|ion)s?)\b|管理者|管理画面"
    );
    ADMINISTRATION.is_match(&words(text))
}

/// "Remove" and "Discard" may only take something off a list, but these words mean that it is gone.
pub fn destroys(label: &str) -> bool {
    pattern!(
        DESTRUCTION,
        r"\b(delete|erase|destroy|purge|wipe|trash|account)\b|削除|消去|退会"
    );
    DESTRUCTION.is_match(&words(label))
}

/// Whether a label or a path says that something goes out to a person or to another system.
pub fn sends(text: &str) -> bool {
    pattern!(
        SENDING,
        r"\b((re)?send|invite|invitations?|notify|contact|inquiry|subscribe|newsletter|(web)?hooks?)\b|送信|送る|再送|招待|問い?合わ?せ|配信"
    );
    SENDING.is_match(&words(text))
}

/// Whether a label says that it makes or shows something.
pub fn adds(label: &str) -> bool {
    pattern!(
        ADDING,
        r"\b(add|create|new|preview|search|filter|calculate)\b|^plus$|追加|作成|新規|に入れる|プレビュー|検索|絞り?込|計算"
    );
    ADDING.is_match(&words(label)) || label.rsplit('/').next() == Some("+")
}

/// Whether a label says that it stores what a form holds, which may be an existing record. A tick icon reads "check".
pub fn stores(label: &str) -> bool {
    pattern!(
        STORING,
        r"\b(save|update|apply|change)\b|^check$|保存|更新|適用|変更"
    );
    STORING.is_match(&words(label))
}

/// Whether it may instead use what was entered, as for a coupon, and keep nothing.
pub fn applies(label: &str) -> bool {
    pattern!(APPLYING, r"\bapply\b|適用");
    APPLYING.is_match(&words(label))
}

/// Whether a label is that of a button which hands in a form.
pub fn hands_in(label: &str) -> bool {
    pattern!(
        HANDING_IN,
        r"\b(submit|post|comment|upload|next|continue|register|(sign|log) ?(in|up))\b|登録|投稿|アップロード|次へ|進む|確認|ログイン"
    );
    adds(label) || stores(label) || HANDING_IN.is_match(&words(label))
}

/// Whether a label, a heading or a path says that it signs in.
pub fn signs_in(text: &str) -> bool {
    pattern!(
        SIGNING_IN,
        r"\b(log|sign) ?(in|on)\b|ログイン|サインイン|ログオン"
    );
    SIGNING_IN.is_match(&words(text))
}

/// Whether it says that it makes an account.
pub fn signs_up(text: &str) -> bool {
    pattern!(
        SIGNING_UP,
        r"\b(sign ?up|regist\w+|join|set ?up|install)\b|登録|サインアップ"
    );
    SIGNING_UP.is_match(&words(text))
}

/// Whether a message says that something is wrong.
pub fn refuses(text: &str) -> bool {
    pattern!(
        REFUSING,
        r"(?i)\b(invalid|incorrect|wrong|bad|error|failed|required|must|can ?not|can't|could ?n[o']t|unable|already|unknown|expired|too (short|long|many)|not (a |an )?(valid|allowed|found|available|match)|(please )?(enter|select|choose|fill in) (a|an|the|your))\b|エラー|失敗|不正|無効|必須|できません|正しく(あり|ない|入力)|一致しません|(入力|選択|指定)してください|既に|すでに"
    );
    REFUSING.is_match(text)
}

pub fn is_cosmetic(label: &str) -> bool {
    COSMETIC.is_match(&words(label))
}

/// Whether a choice decides who may see or do something.
pub fn restricts_access(label: &str) -> bool {
    pattern!(
        RESTRICTION,
        r"\b(private|public|confidential|administrator|superuser)\b|非公開|公開範囲|管理者"
    );
    RESTRICTION.is_match(&words(label))
}

/// Whether a label is that of a menu, and says nothing of what is in it.
pub fn names_any_menu(label: &str) -> bool {
    pattern!(
        MENU,
        r"^(more|actions?|menu|options|sort|kebab|dots|ellipsis)( (actions|options|vert(ical)?|horiz(ontal)?))?$|^(その他|操作|メニュー|並び替え)$"
    );
    MENU.is_match(&words(label))
}

/// Whether a page signs users in or up, or manages who they are and what they may do.
pub fn guards_access(path: &str, is_for_administrators: bool) -> bool {
    pattern!(
        ACCESS,
        r"\b(accounts?|members|collaborat\w+|roles|policies|keys|tokens?|authentication)\b|アカウント|メンバー"
    );
    // Anywhere else, these are lists that anyone may browse.
    pattern!(MANAGED, r"^(users|groups|ユーザー)$");
    let last = path
        .rsplit(['/', '='])
        .find(|segment| !segment.starts_with(':') && !is_bare_verb(segment));
    let last = words(last.unwrap_or_default());
    let is_managed =
        (is_for_administrators || names_administration(path)) && MANAGED.is_match(&last);
    match topic(path) {
        Some(Topic::Credentials) => true,
        Some(Topic::Deletion) => false,
        _ => is_managed || ACCESS.is_match(&last),
    }
}

pub fn moves_a_record(word: &str) -> bool {
    matches!(
        word,
        "move" | "copy" | "import" | "migrate" | "unpublish" | "archive"
    )
}

pub fn names_danger(text: &str) -> bool {
    words(text).contains("danger") || text.contains("危険")
}

#[cfg(test)]
mod tests {
    use super::{Topic, topic};

    #[test]
    fn english_and_japanese_labels_have_the_same_topics() {
        for (labels, expected) in [
            (
                &[
                    "Place order",
                    "Cancel order",
                    "/checkout",
                    "注文を確定する",
                    "お支払いへ",
                ][..],
                Some(Topic::Payment),
            ),
            (
                &["Delete account", "Close my account", "退会する", "削除"],
                Some(Topic::Deletion),
            ),
            (&["Log out", "/signOut", "ログアウト"], Some(Topic::SignOut)),
            (&["Change password", "ログイン"], Some(Topic::Credentials)),
            (&["Save", "申請する"], Some(Topic::Saving)),
            (
                &["Close ticket", "Cancel subscription", "予約をキャンセル"],
                Some(Topic::Ending),
            ),
            (
                &["Cancel", "Show password", "Keep my account", "閉じる"],
                Some(Topic::Dismissal),
            ),
            (&["Dark mode", "Back to top", "ロゴ"], Some(Topic::Cosmetic)),
            (&["Display", "Paypoint", "並び替え"], None),
        ] {
            for label in labels {
                assert_eq!(topic(label), expected, "{label}");
            }
        }
    }
}
