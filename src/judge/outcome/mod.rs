//! Was the form accepted?

mod news;
mod submission;

use self::news::{Message, News};
pub use self::submission::Submission;
use super::table::{Rule, Ruling, decide, rule};
use crate::dom::changes::Aspect;
use crate::evidence::recording::{Intervention, Step};
use crate::{urls, words};

/// What became of a form that was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    Refused,
    /// The server or the network failed, or the session had ended.
    Broken,
}

/// `None` if nothing shows what became of the form.
pub fn judge(submission: &Submission) -> Option<Ruling<Outcome>> {
    decide(RULES, |ask| ask(submission))
}

impl Submission<'_> {
    pub fn outcome(&self) -> Option<Outcome> {
        judge(self).map(|ruling| ruling.answer)
    }
}

/// Whether a passing check found bad news.
pub fn expects_an_error(check: &Step) -> bool {
    Message::found_by(check).is_some_and(|message| message.news() == Some(News::Bad))
}

type Ask = fn(&Submission) -> Option<Outcome>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, server_failed),
    rule!(Seen, test_ended_the_session),
    rule!(Seen, test_cut_the_network),
    rule!(Seen, server_refused),
    rule!(Seen, reply_names_an_error),
    rule!(Seen, browser_held_it_back),
    rule!(Seen, page_that_should_load_did_not),
    rule!(Seen, values_came_back),
    rule!(Seen, file_arrived),
    rule!(Seen, server_created_it),
    rule!(Seen, entry_has_a_page_of_its_own),
    rule!(Markup, text_appeared_beside_a_field),
    rule!(Words, message_is_bad_news),
    rule!(Words, address_names_an_error),
    rule!(Words, message_is_good_news),
    rule!(Words, it_ends_at_the_sign_in),
    rule!(Unopposed, page_shows_the_entry),
    rule!(Unopposed, form_went_away),
    rule!(Unopposed, server_took_it),
    rule!(Unopposed, page_answered_by_itself),
    rule!(Unopposed, bad_input_was_answered_elsewhere),
];

fn server_failed(sent: &Submission) -> Option<Outcome> {
    let has_failed = sent.statuses().any(|status| status >= 500);
    has_failed.then_some(Outcome::Broken)
}

fn test_ended_the_session(sent: &Submission) -> Option<Outcome> {
    let is_signed_out = sent.interventions.contains(&Intervention::EndsSession)
        && !sent.had_a_password_field
        && sent.password_page.is_some();
    is_signed_out.then_some(Outcome::Broken)
}

fn test_cut_the_network(sent: &Submission) -> Option<Outcome> {
    let is_cut_off = sent.interventions.contains(&Intervention::CutsNetwork)
        && !sent.has_reached_the_server()
        && sent.has_news(News::Bad);
    is_cut_off.then_some(Outcome::Broken)
}

fn server_refused(sent: &Submission) -> Option<Outcome> {
    let is_refused = sent.statuses().any(|status| status >= 400);
    is_refused.then_some(Outcome::Refused)
}

/// GraphQL, and many other APIs, refuse with the status 200.
fn reply_names_an_error(sent: &Submission) -> Option<Outcome> {
    let is_refused = sent.sent().any(|request| request.says_error);
    is_refused.then_some(Outcome::Refused)
}

fn browser_held_it_back(sent: &Submission) -> Option<Outcome> {
    sent.is_refused_by_browser().then_some(Outcome::Refused)
}

/// The browser's own refusal of a value leaves no trace, except that nothing happens.
fn page_that_should_load_did_not(sent: &Submission) -> Option<Outcome> {
    let seen = sent.seen;
    let is_silent = seen.requests.is_empty()
        && !seen.has_moved()
        && seen.dialog.is_none()
        && seen.changes().next().is_none();
    (sent.should_load && is_silent).then_some(Outcome::Refused)
}

fn values_came_back(sent: &Submission) -> Option<Outcome> {
    sent.values_came_back.then_some(Outcome::Accepted)
}

fn file_arrived(sent: &Submission) -> Option<Outcome> {
    sent.seen.download.is_some().then_some(Outcome::Accepted)
}

/// Apps refuse with 200 and with a redirect too, but never with 201.
fn server_created_it(sent: &Submission) -> Option<Outcome> {
    let is_created = sent.sent().any(|request| request.status == 201);
    is_created.then_some(Outcome::Accepted)
}

/// The form gave way to a page that is titled after what was entered. Any bad news there is about that record.
fn entry_has_a_page_of_its_own(sent: &Submission) -> Option<Outcome> {
    let changes = |aspect| sent.seen.changes().filter(move |own| own.kind == aspect);
    let is_entered = |title: &str| changes(Aspect::Echo).any(|echo| title.contains(&echo.value));
    let is_its_page = !sent.form_stays && changes(Aspect::Title).any(|own| is_entered(&own.value));
    is_its_page.then_some(Outcome::Accepted)
}

fn text_appeared_beside_a_field(sent: &Submission) -> Option<Outcome> {
    let is_pointed_at = sent.texts().any(|text| sent.only_points_at_a_field(text));
    is_pointed_at.then_some(Outcome::Refused)
}

/// The table in `news` tells what a message is, by its markup before its words.
fn message_is_bad_news(sent: &Submission) -> Option<Outcome> {
    sent.has_news(News::Bad).then_some(Outcome::Refused)
}

/// As in `/login?error` and `/checkout/failed`.
fn address_names_an_error(sent: &Submission) -> Option<Outcome> {
    let mut parts = urls::parts(sent.seen.url.as_deref()?);
    let names_one = parts.any(|part| {
        let name = part.split('=').next().unwrap_or_default();
        words::FAILURE_IN_ADDRESS.is_all_of(name)
    });
    names_one.then_some(Outcome::Refused)
}

fn message_is_good_news(sent: &Submission) -> Option<Outcome> {
    sent.has_news(News::Good).then_some(Outcome::Accepted)
}

/// A sign-in's own form came back, or another form was turned away. A sign-up may lead there with success.
fn it_ends_at_the_sign_in(sent: &Submission) -> Option<Outcome> {
    let page = sent.password_page?;
    let is_for_signing_in = words::SIGN_IN.is_in(&page.heading) || words::SIGN_IN.is_in(&page.url);
    let is_turned_away = if sent.had_a_password_field {
        sent.form_stays
    } else {
        sent.has_entries
    };
    (is_for_signing_in && is_turned_away).then_some(Outcome::Refused)
}

/// A refusal may quote the entry too, so it must not stand where one did.
fn page_shows_the_entry(sent: &Submission) -> Option<Outcome> {
    let shows_it = sent.seen.has_changed(Aspect::Echo) && !sent.speaks_in_place_of_a_refusal();
    shows_it.then_some(Outcome::Accepted)
}

fn form_went_away(sent: &Submission) -> Option<Outcome> {
    (!sent.form_stays && !sent.speaks_in_place_of_a_refusal()).then_some(Outcome::Accepted)
}

/// A page that answers a POST itself is, as a rule, the form again, so only a redirect or a reply to a script counts.
fn server_took_it(sent: &Submission) -> Option<Outcome> {
    let is_taken = sent.sent().any(|request| match request.status {
        200..300 => !request.is_page,
        300..400 => true,
        _ => false,
    });
    (is_taken && !is_in_doubt(sent)).then_some(Outcome::Accepted)
}

/// A form that writes nothing, as a search or a calculator, works by changing the address, a list, a figure or a part of the page.
fn page_answered_by_itself(sent: &Submission) -> Option<Outcome> {
    let has_answered = sent.seen.has_moved()
        || sent.shows_a_result()
        || sent.seen.has_changed(Aspect::Rows)
        || sent.seen.has_changed(Aspect::FirstRow)
        || sent.texts().any(|text| text.earlier.is_some());
    (has_answered && !sent.has_reached_the_server() && !is_in_doubt(sent))
        .then_some(Outcome::Accepted)
}

fn bad_input_was_answered_elsewhere(sent: &Submission) -> Option<Outcome> {
    let mut others = sent.with_bad_input.iter();
    let differs = sent.has_an_answer()
        && !sent.has_reached_the_server()
        && others.any(|other| other.outcome() == Some(Outcome::Refused));
    (differs && !is_in_doubt(sent)).then_some(Outcome::Accepted)
}

/// Whether the app's answer looks like the one that it gave to bad input.
fn is_in_doubt(sent: &Submission) -> bool {
    sent.speaks_in_place_of_a_refusal()
        || sent.is_answered_like_bad_input() && !sent.seen.has_moved()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::Outcome::{Accepted, Broken, Refused};
    use super::*;
    use crate::dom::changes::{self, echoes};
    use crate::dom::testing::with_page;
    use crate::evidence::observation::Observation;
    use crate::evidence::recording::View;
    use crate::evidence::request::{Intent, Request};
    use crate::judge::testing::check_table;

    /// A form with room for a message beside its field, and for anything below it.
    fn page(beside: &str, below: &str) -> String {
        format!(
            "<form><div><input name=a aria-label=Name>{beside}</div>
            <div><input name=b aria-label=Kind></div><button>Go</button></form><section>{below}</section>"
        )
    }

    /// What is observed when "Bad apples" was entered, and the page then has these parts.
    fn shows(beside: &str, below: &str) -> Observation {
        let changes = with_page(&page("", "<p>Total: 0</p>"), |before| {
            with_page(&page(beside, below), |after| {
                let echo = echoes::find("Bad apples", Some(before), after);
                let all = echo
                    .into_iter()
                    .chain(changes::between(Some(before), after, true));
                all.map(Arc::new).collect()
            })
        });
        Observation {
            changes: Some(changes),
            ..Observation::default()
        }
    }

    fn posted(status: u16, below: &str) -> Observation {
        let request = Request {
            status,
            intent: Intent::Writes,
            ..Request::default()
        };
        Observation {
            requests: vec![request],
            ..shows("", below)
        }
    }

    fn sent(seen: Observation) -> Submission<'static> {
        Submission::new(Box::leak(Box::new(seen)))
    }

    fn led_to(url: &str) -> Submission<'static> {
        sent(Observation {
            url: Some(url.into()),
            ..posted(302, "")
        })
    }

    fn at_the_sign_in() -> Submission<'static> {
        let page = View {
            url: "http://shop/login".into(),
            ..View::default()
        };
        Submission {
            password_page: Some(Box::leak(Box::new(page))),
            has_entries: true,
            ..led_to("http://shop/login")
        }
    }

    fn compared(own: Observation, with_bad_input: Observation) -> Submission<'static> {
        Submission {
            with_bad_input: vec![sent(with_bad_input)],
            ..sent(own)
        }
    }

    #[test]
    #[rustfmt::skip]
    fn each_rule_decides_its_cases() {
        let silent = || sent(shows("", ""));
        let edited = |mut seen: Observation, edit: fn(&mut Request)| {
            edit(&mut seen.requests[0]);
            sent(seen)
        };
        let cases = [
            ("500", sent(posted(500, "<p>Saved</p>")), Some((Broken, "server_failed"))),
            ("no cookies", Submission { interventions: vec![Intervention::EndsSession], ..at_the_sign_in() }, Some((Broken, "test_ended_the_session"))),
            ("offline", Submission { interventions: vec![Intervention::CutsNetwork], ..sent(posted(0, "<p>Failed</p>")) }, Some((Broken, "test_cut_the_network"))),
            ("413, whatever the page says", sent(posted(413, "<p>Done</p>")), Some((Refused, "server_refused"))),
            ("errors with 200", edited(posted(200, ""), |own| own.says_error = true), Some((Refused, "reply_names_an_error"))),
            ("a required field is empty", Submission { has_an_invalid_field: true, ..silent() }, Some((Refused, "browser_held_it_back"))),
            ("nothing loads", Submission { should_load: true, ..silent() }, Some((Refused, "page_that_should_load_did_not"))),
            ("a script takes over", Submission { should_load: true, ..sent(shows("", "<p>Saved</p>")) }, Some((Accepted, "message_is_good_news"))),
            ("stored", Submission { values_came_back: true, ..sent(shows("", "<p>You must restart</p>")) }, Some((Accepted, "values_came_back"))),
            ("an export", sent(Observation { download: Some("a.csv".into()), ..shows("", "") }), Some((Accepted, "file_arrived"))),
            ("201, whatever the page says", sent(posted(201, "<p>You must confirm it</p>")), Some((Accepted, "server_created_it"))),
            ("a record that is down", Submission { form_stays: false, ..sent(shows("", "<h1>Bad apples</h1><p class=error>Down</p>")) }, Some((Accepted, "entry_has_a_page_of_its_own"))),
            ("a hint by the field", sent(shows("<p>8 characters</p>", "")), Some((Refused, "text_appeared_beside_a_field"))),
            ("not saved", sent(posted(200, "<p role=alert>Your changes were not saved</p>")), Some((Refused, "message_is_bad_news"))),
            ("a red message after a redirect", sent(posted(303, "<p class='flash error'>Taken</p>")), Some((Refused, "message_is_bad_news"))),
            ("?error", led_to("http://shop/pay?error=7"), Some((Refused, "address_names_an_error"))),
            ("an entry that sounds bad", sent(shows("", "<p role=status>Added Bad apples</p>")), Some((Accepted, "message_is_good_news"))),
            ("turned away", Submission { form_stays: false, ..at_the_sign_in() }, Some((Refused, "it_ends_at_the_sign_in"))),
            ("a wrong password", Submission { had_a_password_field: true, ..at_the_sign_in() }, Some((Refused, "it_ends_at_the_sign_in"))),
            ("a sign-up", Submission { had_a_password_field: true, form_stays: false, ..at_the_sign_in() }, Some((Accepted, "form_went_away"))),
            ("a page with the new row", edited(posted(200, "<ul><li>Bad apples</li></ul>"), |own| own.is_page = true), Some((Accepted, "page_shows_the_entry"))),
            ("a dialog closes", Submission { form_stays: false, ..silent() }, Some((Accepted, "form_went_away"))),
            ("204", sent(posted(204, "")), Some((Accepted, "server_took_it"))),
            ("a search for errors", led_to("http://shop/logs?q=error"), Some((Accepted, "server_took_it"))),
            ("a total changes", sent(shows("", "<p>Total: 1,200</p>")), Some((Accepted, "page_answered_by_itself"))),
            ("unlike a refusal", compared(shows("", "<p>Sencha</p>"), shows("<p class=error>No</p>", "")), Some((Accepted, "bad_input_was_answered_elsewhere"))),
            ("a new text with a digit", sent(shows("", "<p>3 attempts left</p>")), None),
            ("the form again", edited(posted(200, ""), |own| own.is_page = true), None),
            ("the same as for bad input", compared(posted(200, "<p>Hm</p>"), posted(200, "<p>Hm</p>")), None),
            ("where a refusal stood", compared(posted(200, "<p>Hm</p>"), posted(200, "<p>Invalid</p>")), None),
            ("nothing at all", silent(), None),
        ];
        check_table(RULES, &cases, |ask, submission| ask(submission));
    }
}
