//! `plan --send`

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Reply, assert_nowhere, bystander, cut_off, not_http};
use crate::support::Project;
use crate::support::server::{Answer, Server};

const SEND: [&str; 3] = ["plan", "--send", "--json"];
const RESULT: &str = "othello-out/logs/result_iteration-1.json";
const PLAN: &str = "othello-out/test-instructions/instruction_iteration-1.md";
const PASSWORD: &str = "plum-sled-2031";

fn project(endpoint: &str, seconds: u32) -> Project {
    let config = format!(
        "target_systems: [{{url: 'http://127.0.0.1:8080', credentials: {{password_env: APP_PASS}}}}]
playwright_agent:
  api_endpoint: {endpoint}/run
  timeout_seconds: {seconds}
  planner_settings: {{depth: 2}}
  healer_settings: {{max_retry_attempts: 3}}"
    );
    Project::with_config(&config).env("APP_PASS", PASSWORD)
}

fn result() -> Value {
    json!({ "tests_executed": 1, "test_details": [{ "name": "signs in", "status": "passed", "inputs": [PASSWORD], "key": PASSWORD }] })
}

#[test]
fn the_reply_becomes_the_result_file_without_its_secrets() {
    let server = Server::start(|_, _| Answer::json(200, &result()));
    let project = project(&server.url, 60);
    let plan = project.ok(&SEND).json();
    let request = &server.requests()[0];
    assert_eq!((&*request.method, &*request.path), ("POST", "/run"));
    let expected = json!({
        "target_url": "http://127.0.0.1:8080",
        "instruction": plan["instruction"],
        "instructions": plan["test_instructions"],
        "browser": "chromium",
        "planner_settings": { "depth": 2 },
        "healer_settings": { "max_retry_attempts": 3 },
    });
    assert_eq!(request.json(), expected);
    assert!(plan["instruction"].is_string());
    assert_nowhere(&project, PASSWORD);

    project.ok(&SEND).says("already answered");
    assert_eq!(server.requests().len(), 1);
    project.ok(&["collect"]);
    assert_eq!(project.analyze()["tests"]["passed"], 1);
}

#[test]
fn a_busy_agent_is_asked_again_when_it_says() {
    let server = Server::start(|_, earlier| match earlier {
        0 => Answer::new(429, &[("retry-after", "2")], ""),
        1 => Answer::new(503, &[("retry-after", "0")], ""),
        _ => Answer::json(200, &result()),
    });
    let start = Instant::now();
    project(&server.url, 60).ok(&SEND);
    assert!(start.elapsed() >= Duration::from_secs(2));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn an_agent_that_may_have_started_is_not_asked_twice() {
    let cases: [(Reply, u32, &str); 9] = [
        (
            || Answer::new(500, &[], format!("no login with {PASSWORD}")),
            60,
            "answered 500 no login with ***",
        ),
        (|| Answer::new(503, &[], ""), 60, "answered 503"),
        (
            || Answer::new(429, &[("retry-after", "3600")], ""),
            60,
            "answered 429",
        ),
        (|| Answer::Never, 2, "no answer within 2 s"),
        (|| cut_off(r#"{"test_details": ["#), 60, "cut off"),
        (not_http, 60, "malformed"),
        (
            || Answer::new(200, &[], r#"{"test_details": ["#),
            60,
            "no result: it is cut off",
        ),
        (|| Answer::new(200, &[], "<html>"), 60, "no JSON object"),
        (
            || Answer::new(200, &[], r#"{"error": "no browser"}"#),
            60,
            "no browser",
        ),
    ];
    for (answer, seconds, cause) in cases {
        let server = Server::start(move |_, _| answer());
        let project = project(&server.url, seconds);
        project
            .run(&SEND)
            .exits(4)
            .says(cause)
            .says("The plan is in");
        assert_eq!(server.requests().len(), 1, "{cause}");
        assert!(project.path(PLAN).exists() && !project.path(RESULT).exists());
    }
}

#[test]
fn a_redirect_takes_the_plan_nowhere() {
    let other = bystander();
    let url = other.url.clone();
    let server = Server::start(move |_, _| Answer::new(307, &[("location", &url)], ""));
    project(&server.url, 60)
        .run(&SEND)
        .exits(4)
        .says("redirects");
    assert!(other.requests().is_empty());
}

#[test]
fn an_endpoint_that_is_down_or_not_configured_is_named() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    project(&format!("http://{closed}"), 60)
        .run(&SEND)
        .exits(4)
        .says("could not connect");
    let project = Project::new();
    project
        .run(&["plan", "--send", "--url", "http://127.0.0.1:8080"])
        .exits(2)
        .says("api_endpoint");
    assert!(project.workspace().is_empty());
}

#[test]
fn the_workspace_is_free_while_the_agent_works() {
    let lock = Arc::new(OnceLock::new());
    let path = lock.clone();
    let server = Server::start(move |_, _| {
        let is_free = std::fs::File::open(path.get().unwrap())
            .unwrap()
            .try_lock()
            .is_ok();
        Answer::new(if is_free { 202 } else { 500 }, &[], "")
    });
    let project = project(&server.url, 60);
    lock.set(project.path("othello-out/logs/.lock")).unwrap();
    project.ok(&SEND).says("collect --wait");
    assert!(!project.path(RESULT).exists());
}
