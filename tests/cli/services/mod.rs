//! Everything that uses the network, against servers on loopback.

mod claude;
mod crawl;
mod endpoint;
mod network;
mod sitemap;
mod wait;

use serde_json::Value;

use crate::support::server::{Answer, Server};
use crate::support::{Project, SHOP, fixture, items};

type Reply = fn() -> Answer;

/// A server that no test wants to be asked anything.
fn bystander() -> Server {
    Server::start(|_, _| Answer::new(200, &[], ""))
}

fn paths(server: &Server) -> Vec<String> {
    server
        .requests()
        .into_iter()
        .map(|request| request.path)
        .collect()
}

/// A reply that promises more bytes than it brings.
fn cut_off(beginning: &str) -> Answer {
    Answer::Raw(format!("HTTP/1.1 200 OK\r\ncontent-length: 9999\r\n\r\n{beginning}").into())
}

fn not_http() -> Answer {
    Answer::Raw(b"220 ready\r\n\r\n".to_vec())
}

/// The ids of a plan's pages, sorted.
fn planned_pages(plan: &Value) -> Vec<&str> {
    let ids = items(&plan["test_instructions"])
        .iter()
        .filter_map(|instruction| instruction["id"].as_str()?.strip_prefix("page:"));
    let mut pages: Vec<_> = ids.collect();
    pages.sort_unstable();
    pages
}

#[track_caller]
fn assert_nowhere(project: &Project, secret: &str) {
    for (name, content) in project.workspace() {
        assert!(
            !String::from_utf8_lossy(&content).contains(secret),
            "{name} holds {secret}"
        );
    }
}

#[test]
fn no_stage_uses_the_network_unasked() {
    let server = bystander();
    let url = &server.url;
    let config = format!(
        "target_systems: [{{url: '{url}'}}]\nplaywright_agent: {{api_endpoint: '{url}'}}\nclaude_api: {{max_tokens: 100}}"
    );
    let project = Project::with_config(&config)
        .env("ANTHROPIC_API_KEY", "made-up-key")
        .env("ANTHROPIC_BASE_URL", url);
    project.measure(&fixture(SHOP));
    project.ok(&["report"]);
    project
        .ok(&["plan", "--mcp"])
        .says("`claude_api` has no effect");
    assert!(paths(&server).is_empty());
}
