//! The cases of both tables. Each is a page, whose last control is the one that is judged.

use super::Purpose::*;
use super::*;
use crate::judge::purpose::testing::{NOTHING, WROTE, controls};
use crate::judge::testing::check_table;

/// A page, and what is known of it beside its markup.
#[derive(Clone, Copy)]
struct Page {
    markup: &'static str,
    path: &'static str,
    seen: Seen<'static>,
    declared: Option<Hazard>,
}

fn page(markup: &'static str) -> Page {
    seen(NOTHING, markup)
}

fn seen(seen: Seen<'static>, markup: &'static str) -> Page {
    Page {
        markup,
        path: "/notes",
        seen,
        declared: None,
    }
}

fn asked(question: &'static str, markup: &'static str) -> Page {
    let question = Some(question);
    seen(
        Seen {
            question,
            ..NOTHING
        },
        markup,
    )
}

/// Asks about the last control of the page that is no text field, or else about its last.
fn with_facts<T>(page: &Page, ask: impl FnOnce(&ControlFacts) -> T) -> T {
    let all = controls(page.markup);
    let button = all.iter().rfind(|control| control.role != "textbox");
    let control = button.or(all.last()).unwrap();
    let members = all.iter().filter(|other| other.form.is_some());
    ask(&ControlFacts {
        control,
        page: PageFacts::at(page.path),
        form: Form::new(&Vec::from_iter(members), page.seen),
        seen: page.seen,
        declared: page.declared,
    })
}

const DOWNLOADED: Seen = Seen {
    downloaded: true,
    ..WROTE
};
const DELETED: Seen = Seen {
    sent_a_delete: true,
    ..WROTE
};

#[test]
fn each_control_does_its_kind_of_thing() {
    #[rustfmt::skip]
    let cases = [
        ("the config", Page { declared: Some(Hazard::Delete), ..page("<button>Dark mode</button>") }, Some((Deletes, "config_names_its_hazard"))),
        ("an export by POST", seen(DOWNLOADED, "<button>Export</button>"), Some((Downloads, "downloaded_a_file"))),
        ("a write that is called harmless", seen(WROTE, "<button aria-expanded=false>Hide</button>"), Some((Switches, "wrote_or_asked_a_question"))),
        ("a field that saves itself", seen(WROTE, "<input type=checkbox aria-label=Done>"), Some((TakesValue, "takes_a_value"))),
        ("an option", page("<p role=option>team:payments</p>"), Some((TakesValue, "is_a_choice_or_sorts"))),
        ("a column", page("<table><tr><th scope=col><button>Last login</button></table>"), Some((Filters, "is_a_choice_or_sorts"))),
        ("an editor", page("<div><div><button>Bold</button><button>Italic</button><button>Remove link</button></div><textarea></textarea></div>"), Some((FormatsText, "is_in_an_editors_toolbar"))),
        ("a search", page("<form action=/find><input type=search><button>Search payments</button></form>"), Some((Filters, "submits_a_search"))),
        ("a post", page("<form method=post><button>Close</button></form>"), Some((Switches, "declares_a_write_or_a_question"))),
        ("an accordion", page("<button aria-expanded=false>Delete your data</button>"), Some((Shows, "unfolds_a_part_of_the_page"))),
        ("a file", page("<a href=/terms.pdf>Terms</a>"), Some((Downloads, "links_to_a_file"))),
        ("a toast's button", page("<section aria-live=polite><ol style='position: fixed'><li>Saved<button>Close toast</button></ol></section>"), Some((Dismisses, "closes_a_message"))),
        ("a live list's button", page("<section aria-live=polite><ol><li>Printer<button>Close ticket</button></ol></section>"), None),
        ("an order's row", page("<table><thead><tr><th>Order</th><th></th></tr></thead><tbody><tr><td>Tea for Ann</td><td><button class=btn-danger>Cancel</button></td></tr><tr><td>Pot for Bob</td><td><button class=btn-danger>Cancel</button></td></tr></tbody></table>"), Some((Switches, "is_a_records_red_button"))),
        ("a red way out", page("<div role=dialog aria-label='Delete this note?'><button class=red>Cancel</button></div>"), Some((Dismisses, "is_called_a_dismissal"))),
        ("a dialog's way out", page("<div role=dialog aria-label='Import data'><button>Cancel import</button></div>"), Some((Dismisses, "is_called_a_dismissal"))),
        ("a dialog's answer", page("<div role=dialog aria-label='Cancel this booking?'><button>Cancel booking</button></div>"), None),
        ("a theme", page("<button>Dark mode</button>"), Some((Decorates, "is_called_cosmetic"))),
        ("an invoice", page("<button>請求書をダウンロード</button>"), Some((Downloads, "is_called_a_download"))),
        ("a form with no method", page("<form action=done.html><label>名前 <input name=n required></label><button>内容を確認する</button></form>"), Some((Saves, "submits_a_form_that_stores"))),
        ("a button that only lacks its type", page("<form><input required><button>Save</button><button>Help</button></form>"), None),
        ("a red way out, by Bootstrap", page("<div role=dialog><button class=btn-danger data-bs-dismiss=modal>Close</button></div>"), Some((Dismisses, "is_called_a_dismissal"))),
        ("nothing tells", page("<button>Size guide</button>"), None),
    ];
    check_table(ACTIONS, &cases, |ask, page| with_facts(page, ask));
}

#[test]
fn each_change_has_its_stake() {
    #[rustfmt::skip]
    let cases = [
        ("a DELETE in German", seen(DELETED, "<button>Löschen</button>"), Some((Deletes, "sent_a_delete"))),
        ("a session's DELETE", seen(DELETED, "<button>Log out</button>"), Some((SignsOut, "sent_a_delete"))),
        ("a question", asked("Sure?", "<button>Hand over</button>"), Some((Endangers, "asked_before_it_acted"))),
        ("a question that tells", asked("Delete 3 notes?", "<button>Tidy up</button>"), Some((Deletes, "asked_before_it_acted"))),
        ("a question before each save", asked("登録しますか？", "<form><input required><button>登録</button></form>"), Some((Saves, "names_a_save"))),
        ("a bare question before a save", asked("よろしいですか？", "<form><input required><button>登録</button></form>"), Some((Saves, "names_a_save"))),
        ("a declared DELETE", page("<button hx-delete=/notes/1>Löschen</button>"), Some((Deletes, "declares_a_delete"))),
        ("a mark's DELETE", page("<a href=/watch data-method=delete>Unwatch</a>"), Some((Switches, "declares_a_delete"))),
        ("a declared question", page("<button data-confirm=Sure?>Remove</button>"), Some((Deletes, "declares_a_question"))),
        ("a card", page("<form><input autocomplete=cc-number><button>Continue</button></form>"), Some((Pays, "sends_a_card_or_a_credential"))),
        ("a new account", page("<form><input><input type=password><button>Register</button></form>"), Some((Authorises, "sends_a_card_or_a_credential"))),
        ("a password that confirms", page("<form><input type=password><button>Delete account</button></form>"), Some((Deletes, "names_a_loss"))),
        ("a red button", page("<button class=button-danger>Hand over</button>"), Some((Endangers, "is_styled_as_dangerous"))),
        ("a red way to sign out", page("<button class='btn btn-danger'>Logout</button>"), Some((SignsOut, "is_styled_as_dangerous"))),
        ("a removal", page("<button>Remove</button>"), Some((Ends, "names_a_loss"))),
        ("a dialog's yes", page("<div role=dialog aria-label='Remove this note?'><button>OK</button></div>"), Some((Deletes, "names_a_loss"))),
        ("the way to a deletion", page("<button aria-haspopup=dialog aria-expanded=false>Delete</button>"), Some((Deletes, "names_a_loss"))),
        ("the way to a dialog", page("<button aria-haspopup=dialog>Create a note</button>"), Some((Shows, "opens_what_names_nothing_grave"))),
        ("a menu", page("<button aria-haspopup=menu aria-expanded=false>Billing</button>"), Some((Shows, "opens_a_menu_and_names_no_loss"))),
        ("a payment", page("<button>Buy again</button>"), Some((Pays, "names_a_payment_or_a_credential"))),
        ("a sign-up", page("<button>Register</button>"), Some((Authorises, "signs_up_without_a_form"))),
        ("a security setting", Page { path: "/settings/security", ..page("<button>Disable protection</button>") }, Some((Authorises, "is_a_command_among_access_settings"))),
        ("a command in an account", Page { path: "/account", ..page("<button>Start over</button>") }, None),
        ("another setting", page("<button>Disable protection</button>"), None),
        ("an ending", page("<button>Close ticket</button>"), Some((Ends, "names_an_ending"))),
        ("a save", page("<button>Publish</button>"), Some((Saves, "names_a_save"))),
    ];
    check_table(STAKES, &cases, |ask, page| with_facts(page, ask));
}

#[track_caller]
fn assert_purposes(cases: &[(&'static str, Purpose)]) {
    for &(markup, expected) in cases {
        let purpose = with_facts(&page(markup), |facts| facts.purpose());
        assert_eq!(purpose, expected, "{markup}");
    }
}

#[test]
#[rustfmt::skip]
fn a_form_is_no_search_for_lacking_a_method() {
    assert_purposes(&[
        (r#"<form action="done.html" onsubmit="localStorage.n=this.n.value"><label>名前 <input name="n" required></label><button>内容を確認する</button></form>"#, Saves),
        ("<form action=./confirm.html novalidate><input aria-label=Datum required><input type=checkbox><button>Weiter</button></form>", Saves),
        ("<form action=thanks.html><textarea aria-label=Feedback></textarea><button>Los</button></form>", Saves),
        ("<form action=/results><input aria-label=キーワード><button>表示</button></form>", Filters),
        ("<form method=get><input type=checkbox aria-label=Ann><button>Delete selected</button></form>", Deletes),
        ("<form action=index.html><button>ログアウト</button></form>", SignsOut),
    ]);
}

#[test]
#[rustfmt::skip]
fn buttons_above_a_text_area_are_no_toolbar_without_a_sign_of_an_editor() {
    assert_purposes(&[
        (r#"<div><div><button>Pin</button><button>Edit</button><button>Delete</button></div><textarea aria-label="Reply"></textarea></div>"#, Deletes),
        ("<div><div role=toolbar><button>返信</button><button>編集</button><button>削除</button></div><textarea></textarea></div>", Deletes),
        ("<div><div><button class=font-bold>Pin</button><button>Edit</button><button>Delete</button></div><textarea></textarea></div>", Deletes),
        ("<div><div><button>Bold</button><button>Italic</button><button>Link</button></div><div><button>Pin</button><button>Edit</button><button>Delete</button></div><textarea></textarea></div>", Deletes),
        ("<div><div role=toolbar aria-controls=text><button>Fett</button><button>Kursiv</button></div><textarea id=text></textarea></div>", FormatsText),
        ("<div><div><button><i class='fa fa-bold'></i></button><button><i class='fa fa-link'></i></button><button><i class='fa fa-list'></i></button></div><textarea></textarea></div>", FormatsText),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_unfolds_does_not_do_what_it_names() {
    assert_purposes(&[
        ("<h3><button aria-expanded=false aria-controls=a>How do I delete my account?</button></h3><div id=a hidden></div>", Shows),
        ("<details><summary>退会について</summary></details>", Shows),
        ("<button class='accordion-button text-danger' data-bs-toggle=collapse>Delete project</button>", Shows),
        ("<button class=accordion>Refunds</button>", Shows),
        ("<div role=tablist><button role=tab>Payments</button></div>", Shows),
        ("<div class=accordion-header><button class=accordion-delete>Delete</button></div>", Deletes),
        ("<button class=btn-outline-danger aria-expanded=false data-bs-toggle=dropdown>Clear Data</button>", Deletes),
        ("<button aria-expanded=false data-bs-toggle=modal>Delete</button>", Deletes),
    ]);
}

#[test]
#[rustfmt::skip]
fn registering_grants_access_only_with_a_credential() {
    assert_purposes(&[
        ("<form method=post><input type=number aria-label=Amount><button>Register settlement</button></form>", Saves),
        ("<button>Register settlement</button>", Saves),
        ("<form><input aria-label=商品名 required><button>新規登録</button></form>", Saves),
        ("<form method=post><input type=email aria-label=Email><button>Sign up</button></form>", Saves),
        ("<form><input aria-label=メール><input type=password><button>登録</button></form>", Authorises),
        ("<form method=post><input aria-label=Name><input aria-label=Host><input aria-label=Port><input aria-label=User><input type=password><button>Save</button></form>", Saves),
    ]);
}

#[test]
fn switching_authentication_off_is_about_access() {
    let markup =
        r#"<h5>Advanced</h5><div><button class="btn btn-primary">Disable Auth</button></div>"#;
    let settings = Page {
        path: "/settings/security",
        ..page(markup)
    };
    let ruling = with_facts(&settings, |facts| facts.ruling()).unwrap();
    assert_eq!(
        (ruling.answer, ruling.rule),
        (Authorises, "is_a_command_among_access_settings")
    );
    assert_purposes(&[
        ("<button>Turn off authentication</button>", Authorises),
        ("<button>認証を無効化</button>", Authorises),
    ]);
}
