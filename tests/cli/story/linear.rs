//! Linear, as a server on loopback that holds US001 and gives every list one item to a page.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::*;
use crate::support::server::{Answer, Request, Server};

const KEY: &str = "lin_api_0123456789";
const APPLY: &[&str] = &["SHOP-7", "--apply"];

type Children = Arc<Mutex<Vec<Value>>>;

fn team() -> Value {
    json!({ "id": "team-uuid", "key": "SHOP" })
}

fn text_of(file: &str) -> String {
    std::fs::read_to_string(fixture(&format!("stories/{}", coupon(file)))).unwrap()
}

fn issue(number: usize, title: &str, body: &str, label: &str, [name, kind]: [&str; 2]) -> Value {
    json!({
        "id": format!("uuid-{number}"), "identifier": format!("SHOP-{number}"), "url": format!("https://linear.example/issue/SHOP-{number}"),
        "title": title, "description": body, "createdAt": format!("2026-11-{number:02}T00:00:00.000Z"),
        "state": { "name": name, "type": kind }, "team": team(), "labels": { "nodes": [{ "name": label }] },
    })
}

fn page(nodes: &[Value], variables: &Value) -> Value {
    let at = variables["after"]
        .as_str()
        .map_or(0, |cursor| cursor.parse().unwrap());
    json!({ "nodes": Vec::from_iter(nodes.get(at)), "pageInfo": { "hasNextPage": at + 1 < nodes.len(), "endCursor": (at + 1).to_string() } })
}

fn data(request: &Request, children: &mut Vec<Value>) -> Value {
    let (body, done) = (request.json(), json!({ "result": { "success": true } }));
    let given = &body["variables"];
    let story = issue(
        7,
        "US001: Pay less with a coupon",
        &text_of("story.md"),
        "user-story",
        ["To Review", "started"],
    );
    let mut elsewhere = issue(
        3,
        "US001: Another team's",
        "",
        "user-story",
        ["To Review", "started"],
    );
    elsewhere["team"] = json!({ "id": "other-uuid", "key": "OTHER" });
    let comment = |day: u8, body: String| json!({ "url": "https://linear.example/comment", "body": body, "createdAt": format!("2026-11-0{day}T00:00:00.000Z") });
    let state =
        |name: &str, kind: &str| json!({ "id": name, "name": name, "type": kind, "team": team() });
    let child = children.iter_mut().find(|child| child["id"] == given["id"]);
    match body["operationName"].as_str().unwrap() {
        "StoryById" if given["id"] == "SHOP-7" => json!({ "issue": story }),
        "StoriesByNumber" if given["number"] == 7 => json!({ "issues": page(&[story], given) }),
        "StoriesByNumber" => json!({ "issues": page(&[], given) }),
        "StoriesByTitle" | "StoriesInReview" => {
            json!({ "issues": page(&[elsewhere, story], given) })
        }
        "Children" if given["id"] == "uuid-7" => {
            json!({ "issue": { "children": page(children, given) } })
        }
        "Comments" => {
            let comments = [
                comment(6, "Thanks".into()),
                comment(5, text_of(RESULTS)),
                comment(4, text_of(RESULTS).replace("PASS", "FAIL")),
            ];
            json!({ "issue": { "comments": page(&comments, given) } })
        }
        "States" => {
            let states = [
                state("Icebox", "backlog"),
                state("Backlog", "backlog"),
                state("Canceled", "canceled"),
            ];
            json!({ "issue": { "team": { "states": page(&states, given) } } })
        }
        "TestLabels" => {
            let theirs = json!({ "id": "theirs", "team": elsewhere["team"] });
            let group = json!({ "id": "group", "isGroup": true, "team": team() });
            json!({ "issueLabels": page(&[theirs, group], given) })
        }
        "CreateLabel" => {
            json!({ "issueLabelCreate": { "success": true, "issueLabel": { "id": "ours", "team": team() } } })
        }
        "CreateTask" => {
            // Linear stores Markdown in a form of its own.
            let text = given["body"].as_str().unwrap().replace("\n- ", "\n* ");
            children.push(issue(
                8 + children.len(),
                given["title"].as_str().unwrap(),
                &text,
                "tests",
                ["Backlog", "backlog"],
            ));
            json!({ "issueCreate": { "success": true, "issue": children.last() } })
        }
        "UpdateTask" => {
            child.unwrap()["description"] = given["body"].clone();
            done
        }
        "MoveTask" => {
            child.unwrap()["state"] = json!({ "name": given["state"], "type": "canceled" });
            done
        }
        "AddComment" => done,
        other => panic!("unexpected {other} with {given}"),
    }
}

/// `trouble` may answer in Linear's place, given the operation and how many requests came before.
fn linear(tasks: Vec<Value>, trouble: fn(&str, usize) -> Option<Answer>) -> (Project, Server) {
    let work = issue(
        8,
        "Add the coupon form",
        &text_of("tasks/T001-coupon-form.md"),
        "implementation",
        ["Shipped", "completed"],
    );
    let children: Children = Arc::new(Mutex::new([vec![work], tasks].concat()));
    let server = Server::start(move |request, earlier| {
        trouble(request.json()["operationName"].as_str().unwrap(), earlier).unwrap_or_else(|| {
            Answer::json(
                200,
                &json!({ "data": data(request, &mut children.lock().unwrap()) }),
            )
        })
    });
    let project = Project::with_config("tracker: {kind: linear}\ntimeout_seconds: 20")
        .env("LINEAR_API_KEY", KEY)
        .env("LINEAR_API_URL", &server.url);
    project.write("docs/tasks/kanban_board.md", "**Team ID:** SHOP\n");
    (project, server)
}

fn sent(server: &Server, operation: &str) -> Vec<Value> {
    let bodies = server.requests().into_iter().map(|request| request.json());
    bodies
        .filter(|body| body["operationName"] == operation)
        .map(|body| body["variables"].clone())
        .collect()
}

fn mutations(server: &Server) -> [usize; 4] {
    ["CreateTask", "UpdateTask", "MoveTask", "AddComment"]
        .map(|operation| sent(server, operation).len())
}

fn rate_limited(retry_after: &str) -> Answer {
    let body = json!({ "errors": [{ "message": "Rate limit exceeded", "extensions": { "code": "RATELIMITED", "type": "ratelimited" } }] });
    Answer::new(
        400,
        &[
            ("retry-after", retry_after),
            ("x-ratelimit-requests-remaining", "0"),
            ("x-ratelimit-requests-reset", "1800000000000"),
            ("x-ratelimit-complexity-remaining", "2000"),
            ("x-ratelimit-complexity-reset", "1800000900000"),
        ],
        body.to_string(),
    )
}

#[test]
fn a_story_is_read_over_all_pages_however_it_is_named() {
    let (project, server) = linear(Vec::new(), |_, _| None);
    for args in [
        &["SHOP-7"][..],
        &["US001"],
        &["https://linear.example/shop/issue/SHOP-7/pay-less"],
        &[],
    ] {
        assert_eq!(matrix(&plan(&project, args)), COUPON_MATRIX);
    }
    assert!(preview(&project, "US001").contains("SHOP-8: Add the coupon form"));
    plan(&project.env("GITHUB_HEAD_REF", "fix-2/shop-7-coupon"), &[]);
    assert_eq!(sent(&server, "StoriesByNumber").len(), 2);
    assert_eq!(sent(&server, "StoriesInReview").len(), 2);
    assert_eq!(mutations(&server), [0; 4]);
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.header("authorization") == Some(KEY))
    );
}

#[test]
fn apply_creates_one_labelled_child_in_backlog() {
    let (project, server) = linear(Vec::new(), |_, _| None);
    assert_eq!(
        plan(&project, APPLY)["test_task_url"],
        "https://linear.example/issue/SHOP-9"
    );
    let created = &sent(&server, "CreateTask")[0];
    assert_eq!(
        ["team", "parent", "state", "label"].map(|key| &created[key]),
        ["team-uuid", "uuid-7", "Backlog", "ours"]
    );
    assert_eq!(operations(&plan(&project, APPLY)), ["KEEP SHOP-9"]);
    assert_eq!(mutations(&server), [1, 0, 0, 0]);
}

#[test]
fn tasks_are_replanned_by_the_type_of_their_state() {
    let states = [
        ["Ready", "unstarted"],
        ["Icebox", "backlog"],
        ["Shipped", "completed"],
        ["Duplicate", "duplicate"],
        ["Coding", "started"],
    ];
    let tasks = states
        .into_iter()
        .zip(9..)
        .map(|(state, number)| issue(number, "Tests", "Some tests", "Tests", state));
    let (project, server) = linear(tasks.collect(), |_, _| None);
    assert_eq!(
        operations(&plan(&project, APPLY)),
        [
            "UPDATE SHOP-9",
            "OBSOLETE SHOP-10",
            "KEEP SHOP-11",
            "KEEP SHOP-12",
            "KEEP SHOP-13"
        ]
    );
    assert_eq!(
        sent(&server, "MoveTask"),
        [json!({ "id": "uuid-10", "state": "Canceled" })]
    );
    plan(&project, APPLY);
    assert_eq!(mutations(&server), [0, 1, 1, 2]);
}

#[test]
fn an_error_inside_a_200_reply_stops_the_plan_and_shows_no_key() {
    let (project, server) = linear(Vec::new(), |operation, _| {
        let partial = json!({ "data": { "issue": { "comments": page(&[], &Value::Null) } }, "errors": [{ "message": format!("Forbidden for {KEY}") }] });
        (operation == "Comments").then(|| Answer::json(200, &partial))
    });
    let output = project
        .run(&["plan", "--story", "SHOP-7", "--apply"])
        .exits(4)
        .says("Linear, Comments: it answered with an error: Forbidden");
    assert_eq!(project.json(ARTIFACT)["payload"]["status"], "error");
    assert!(!output.stderr.contains(KEY) && !project.read(ARTIFACT).contains(KEY));
    assert_eq!(mutations(&server), [0; 4]);
}

#[test]
fn a_short_rate_limit_is_waited_out_and_a_long_one_is_reported() {
    let (project, _server) = linear(Vec::new(), |_, earlier| {
        (earlier < 2).then(|| rate_limited("0"))
    });
    assert_eq!(matrix(&plan(&project, &["SHOP-7"])), COUPON_MATRIX);
    let (project, server) = linear(Vec::new(), |_, _| Some(rate_limited("3600")));
    project
        .run(&["plan", "--story", "SHOP-7"])
        .exits(4)
        .says("try again after 2027-01-15T08:00:00Z");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_mutation_that_may_have_got_through_is_not_sent_again() {
    let (project, server) = linear(Vec::new(), |operation, _| {
        (operation == "CreateTask").then(|| Answer::new(502, &[], "Bad gateway"))
    });
    project
        .run(&["plan", "--story", "SHOP-7", "--apply"])
        .exits(4)
        .says("CreateTask: it answered 502");
    assert_eq!(mutations(&server), [1, 0, 0, 0]);
}

#[test]
fn a_refused_key_a_missing_key_and_endless_pages_are_named() {
    let (project, _server) = linear(Vec::new(), |_, _| Some(Answer::new(401, &[], "")));
    project
        .run(&["plan", "--story", "SHOP-7"])
        .exits(4)
        .says("check LINEAR_API_KEY");
    project
        .env("LINEAR_API_KEY", "")
        .run(&["plan", "--story"])
        .exits(2)
        .says("LINEAR_API_KEY is not set");
    let (project, _server) = linear(Vec::new(), |_, _| {
        Some(Answer::json(
            200,
            &json!({ "data": { "issues": { "nodes": [], "pageInfo": { "hasNextPage": true, "endCursor": "same" } } } }),
        ))
    });
    project
        .run(&["plan", "--story", "US001"])
        .exits(4)
        .says("its pages repeat");
}
