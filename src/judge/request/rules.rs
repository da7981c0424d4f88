//! The table of rules that says what a request is for.

use super::addresses;
use super::habits::Habits;
use super::vocabulary::is_safe;
use crate::evidence::request::{Declaration, Intent, Request};
use crate::judge::purpose::label;
use crate::judge::table::{Rule, rule};
use crate::urls::without_query;
use crate::words::{CHANGING_OPERATION, COMMAND_VERB, LOGIN_RENEWAL, READING_OPERATION};

/// A request, with what is known around it.
pub struct Question<'a> {
    pub request: &'a Request,
    pub cause: &'a Cause<'a>,
    pub habits: &'a Habits,
}

/// What is known of the step that caused a request.
#[derive(Clone, Copy, Default)]
pub struct Cause<'a> {
    /// It hands in a form that signs in, or one of its parts.
    pub signs_in: bool,
    /// No request of that step shows a password, and this is its first that could hold one in another shape.
    pub is_likeliest_carrier: bool,
    /// The label of the control that it operated.
    pub label: &'a str,
    /// The URL of that control's page.
    pub page: &'a str,
}

pub type Ask = fn(&Question) -> Option<Intent>;

pub const RULES: &[Rule<Ask>] = &[
    rule!(Seen, hands_in_a_sign_in),
    rule!(Seen, pages_renew_a_login_with_it),
    rule!(Seen, document_was_seen_as_a_query),
    rule!(Seen, is_a_beacon),
    rule!(Seen, pages_send_it_by_themselves),
    rule!(Markup, declares_what_it_is),
    rule!(Markup, method_changes_data),
    rule!(Words, operation_is_named_as_a_change),
    rule!(Words, operation_is_named_as_a_read),
    rule!(Words, is_worded_as_a_command),
    rule!(Unopposed, frame_carries_entered_text),
    rule!(Unopposed, method_has_the_last_word),
];

pub const SEEN_AS_A_QUERY: &str = stringify!(document_was_seen_as_a_query);

/// The request that takes a sign-in's password to the server, and the forms by which providers then pass the login on.
fn hands_in_a_sign_in(Question { request, cause, .. }: &Question) -> Option<Intent> {
    let passes_it_on = request.is_page && !is_safe(&request.method);
    let is_part_of_it = request.carries_password || cause.is_likeliest_carrier || passes_it_on;
    (cause.signs_in && is_part_of_it).then_some(Intent::SignsIn)
}

/// A page that trades a saved login for a fresh token as it loads is still signing in.
fn pages_renew_a_login_with_it(
    Question {
        request, habits, ..
    }: &Question,
) -> Option<Intent> {
    let is_a_habit = request.method == "POST" && habits.is_sent_on_load(request);
    (is_a_habit && LOGIN_RENEWAL.is_in(without_query(&request.url))).then_some(Intent::SignsIn)
}

/// Some test has seen the persisted document go with its text, which was a query, or go by GET.
fn document_was_seen_as_a_query(
    Question {
        request, habits, ..
    }: &Question,
) -> Option<Intent> {
    (is_persisted(request) && habits.is_a_query(&request.document)).then_some(Intent::Reads)
}

/// The page cannot learn whether a beacon arrived. One with what the user typed may save a draft all the same.
fn is_a_beacon(Question { request, .. }: &Question) -> Option<Intent> {
    (request.is_beacon && request.carries.is_empty()).then_some(Intent::Reports)
}

/// What pages send as they load is no user's work, whichever step it happens to follow.
fn pages_send_it_by_themselves(
    Question {
        request, habits, ..
    }: &Question,
) -> Option<Intent> {
    let says_what_it_is = request.declares.is_some() && !is_persisted(request);
    // One address may serve both to read on load and to take what a user entered.
    let is_a_users = !request.carries.is_empty() && request.shown.is_none();
    if says_what_it_is || is_a_users || !habits.is_sent_on_load(request) {
        None
    } else if habits.is_shown_on_load(request) {
        Some(Intent::Reads)
    } else {
        Some(Intent::Reports)
    }
}

/// GraphQL and OAuth are known by their fields, at any URL. A PUT or a DELETE with such fields is still a PUT or a DELETE.
fn declares_what_it_is(Question { request, .. }: &Question) -> Option<Intent> {
    match (request.declares?, request.method_acted_on()) {
        (Declaration::GraphqlMutation, _) => Some(Intent::Writes),
        (Declaration::GraphqlQuery, _) if request.is_frame() => Some(Intent::Reads),
        (Declaration::GraphqlQuery, "GET" | "POST") => Some(Intent::Reads),
        (Declaration::PersistedOperation, "GET") => Some(Intent::Reads),
        (Declaration::TokenRequest, "POST") => Some(Intent::SignsIn),
        _ => None,
    }
}

/// HTTP does not define its method as safe. A frame has no method, and persisted queries use POST as mutations do.
fn method_changes_data(Question { request, .. }: &Question) -> Option<Intent> {
    let method_says_nothing = request.is_frame() || is_persisted(request);
    (!method_says_nothing && !is_safe(request.method_acted_on())).then_some(Intent::Writes)
}

/// A frame or a persisted operation has a name such as `deleteMonitor`.
fn operation_is_named_as_a_change(Question { request, .. }: &Question) -> Option<Intent> {
    let begins_with_a_verb = |name: &str| {
        let words = crate::text::words(name);
        let first = words.split(' ').next().unwrap_or_default();
        COMMAND_VERB.is_in(first) || CHANGING_OPERATION.is_in(name)
    };
    let mut names = request.operation.split_terminator(',');
    names.any(begins_with_a_verb).then_some(Intent::Writes)
}

/// A frame or a persisted operation has a name such as `getTags`.
fn operation_is_named_as_a_read(Question { request, .. }: &Question) -> Option<Intent> {
    let mut names = request.operation.split_terminator(',');
    let reads = names.any(|name| READING_OPERATION.is_in(name));
    reads.then_some(Intent::Reads)
}

/// Some apps change data on a GET. Its address or its control's label may warn of that, and may as well lead to a question first.
fn is_worded_as_a_command(Question { request, cause, .. }: &Question) -> Option<Intent> {
    if request.method != "GET" {
        return None;
    }
    let after_scheme = request.url.split_once("://")?.1;
    let address = &after_scheme[after_scheme.find('/')?..];
    let leaves_its_page = without_query(&request.url) != without_query(cause.page);
    let has_such_a_label =
        !cause.label.is_empty() && leaves_its_page && label::is_a_command(cause.label);
    (has_such_a_label || addresses::is_a_command(address)).then_some(Intent::Unknown)
}

/// A frame that is not named as a search, and has what the user typed, hands that in.
fn frame_carries_entered_text(Question { request, .. }: &Question) -> Option<Intent> {
    (request.is_frame() && !request.carries.is_empty()).then_some(Intent::Writes)
}

/// No word speaks against the method, so a safe one reads, and a persisted operation by POST writes.
fn method_has_the_last_word(Question { request, .. }: &Question) -> Option<Intent> {
    if request.is_frame() {
        None
    } else if is_safe(request.method_acted_on()) {
        Some(Intent::Reads)
    } else {
        Some(Intent::Writes)
    }
}

/// Whether it is the POST of a persisted operation.
fn is_persisted(request: &Request) -> bool {
    request.declares == Some(Declaration::PersistedOperation) && request.method_acted_on() == "POST"
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::Intent::{Reads, Reports, SignsIn, Unknown, Writes};
    use super::*;
    use crate::judge::testing::check_table;

    /// `line` is a method and a path, and `more` has further fields as a workspace stores them.
    fn request(line: &str, mut more: Value) -> Request {
        let (method, path) = line.split_once(' ').unwrap();
        more["method"] = method.into();
        more["url"] = format!("http://app.test{path}").into();
        more["status"] = 200.into();
        serde_json::from_value(more).unwrap()
    }

    fn plain(line: &str) -> Request {
        request(line, json!({}))
    }

    fn declaring(line: &str, declares: &str) -> Request {
        request(line, json!({ "declares": declares }))
    }

    fn persisted(method: &str, name: &str, document: &str) -> Request {
        let operation = format!("{name},{document}");
        let more = json!({ "declares": "persisted_operation", "operation": operation, "document": document });
        request(&format!("{method} /api"), more)
    }

    fn frame(operation: &str, carries: &[&str]) -> Request {
        let more = json!({ "operation": operation, "carries": carries });
        request("SOCKET /socket.io/", more)
    }

    fn habits() -> Habits {
        let mut habits = Habits::default();
        let shown = json!({ "shown": { "pointers": ["/hits"], "texts": ["Sencha"] } });
        let on_load = [
            plain("POST /pages/7/ping"),
            plain("POST /auth/refresh"),
            request("POST /search", shown),
            request("POST /rpc", json!({ "operation": "visit" })),
            request("POST /notes", json!({ "is_page": true })),
            declaring("POST /seen", "graphql_mutation"),
            frame("", &[]),
        ];
        for request in on_load {
            habits.learn(&request, true);
        }
        let with_text = json!({ "declares": "graphql_query", "document": "aaaa" });
        habits.learn(&request("POST /api", with_text), false);
        habits.learn(&persisted("GET", "Cart", "bbbb"), false);
        habits
    }

    #[test]
    #[rustfmt::skip]
    fn each_request_gets_its_answer_from_its_rule() {
        let click = Cause { label: "Next", page: "http://app.test/home", ..Cause::default() };
        let sign_in = Cause { signs_in: true, ..click };
        let hashed = Cause { is_likeliest_carrier: true, ..sign_in };
        let command = Cause { label: "Mark all as read", ..click };
        let with_password = |line| request(line, json!({ "carries_password": true }));
        let page = |line| request(line, json!({ "is_page": true }));
        let beacon = |carries: &[&str]| request("POST /b", json!({ "is_beacon": true, "carries": carries }));
        let named = |operation: &str| request("POST /rpc", json!({ "operation": operation }));
        let cases = [
            ("a sign-in at any URL", (with_password("POST /x"), sign_in), Some((SignsIn, "hands_in_a_sign_in"))),
            ("a sign-in over a socket", (with_password("SOCKET /ws"), sign_in), Some((SignsIn, "hands_in_a_sign_in"))),
            ("a password that the page hashed", (plain("POST /x"), hashed), Some((SignsIn, "hands_in_a_sign_in"))),
            ("a provider's answer", (page("POST /saml/acs"), sign_in), Some((SignsIn, "hands_in_a_sign_in"))),
            ("a write after a sign-in", (plain("POST /cart/merge"), sign_in), Some((Writes, "method_changes_data"))),
            ("a sign-up", (with_password("POST /auth/signup"), click), Some((Writes, "method_changes_data"))),
            ("an author", (plain("PUT /authors/3"), click), Some((Writes, "method_changes_data"))),
            ("Django's users", (page("POST /admin/auth/user/3/change"), click), Some((Writes, "method_changes_data"))),
            ("a renewal", (plain("POST /auth/refresh"), click), Some((SignsIn, "pages_renew_a_login_with_it"))),
            ("a button that renews a token", (plain("POST /token/renew"), click), Some((Writes, "method_changes_data"))),
            ("a document seen with its text", (persisted("POST", "Me", "aaaa"), click), Some((Reads, "document_was_seen_as_a_query"))),
            ("a document seen by GET", (persisted("POST", "Cart", "bbbb"), click), Some((Reads, "document_was_seen_as_a_query"))),
            ("a beacon", (beacon(&[]), click), Some((Reports, "is_a_beacon"))),
            ("a draft saved by a beacon", (beacon(&["Milk"]), click), Some((Writes, "method_changes_data"))),
            ("a ping for another record", (plain("POST /pages/8/ping"), click), Some((Reports, "pages_send_it_by_themselves"))),
            ("a search by POST", (plain("POST /search"), click), Some((Reads, "pages_send_it_by_themselves"))),
            ("another operation at a page's endpoint", (named("listAndArchive"), click), Some((Writes, "method_changes_data"))),
            ("a form that a reload sent again", (page("POST /notes"), click), Some((Writes, "method_changes_data"))),
            ("a query at any URL", (declaring("POST /api", "graphql_query"), click), Some((Reads, "declares_what_it_is"))),
            ("a mutation that pages send too", (declaring("POST /seen", "graphql_mutation"), click), Some((Writes, "declares_what_it_is"))),
            ("a mutation by GET", (declaring("GET /api", "graphql_mutation"), click), Some((Writes, "declares_what_it_is"))),
            ("a persisted query by GET", (persisted("GET", "SyncState", "cccc"), click), Some((Reads, "declares_what_it_is"))),
            ("a token", (declaring("POST /t", "token_request"), click), Some((SignsIn, "declares_what_it_is"))),
            ("a query in a DELETE", (declaring("DELETE /entries", "graphql_query"), click), Some((Writes, "method_changes_data"))),
            ("a GET with an override", (request("GET /a", json!({ "overriding_method": "PUT" })), click), Some((Writes, "method_changes_data"))),
            ("a frame that deletes", (frame("deleteMonitor", &[]), click), Some((Writes, "operation_is_named_as_a_change"))),
            ("a change to a list", (persisted("POST", "AddToList", "cccc"), click), Some((Writes, "operation_is_named_as_a_change"))),
            ("a frame that checks a value", (frame("checkDomain", &["kuma"]), click), Some((Reads, "operation_is_named_as_a_read"))),
            ("Relay's name for a query", (persisted("POST", "InboxQuery", "cccc"), click), Some((Reads, "operation_is_named_as_a_read"))),
            ("a chat's line", (frame("", &["Hello"]), click), Some((Writes, "frame_carries_entered_text"))),
            ("a frame of which nothing is known", (frame("", &[]), click), None),
            ("a command in the address", (plain("GET /users/3/ban"), click), Some((Unknown, "is_worded_as_a_command"))),
            ("a command in the label", (plain("GET /go"), command), Some((Unknown, "is_worded_as_a_command"))),
            ("a command's own page", (plain("GET /home?again"), command), Some((Reads, "method_has_the_last_word"))),
            ("an unknown document", (persisted("POST", "Inbox", "cccc"), click), Some((Writes, "method_has_the_last_word"))),
        ];
        let habits = &habits();
        check_table(RULES, &cases, |ask, (request, cause)| ask(&Question { request, cause, habits }));
    }
}
