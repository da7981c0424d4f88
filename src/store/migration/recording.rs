//! The versions of a stored recording.

use std::borrow::Cow;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{edited, objects_in};
use crate::evidence::recording::{Call, Fact, Recording};
use crate::evidence::request::Declaration;
use crate::store::json::{FORMAT_VERSION, read_version};

/// Raise this, and add a step to `upgrade`, when the same trace gives other controls, more facts or other fields.
const READER_VERSION: u32 = 7;

/// A recording as it is stored, with its versions first.
#[derive(Serialize)]
struct StoredRecording<'r> {
    format_version: u32,
    reader: u32,
    #[serde(flatten)]
    recording: &'r Recording,
}

/// Which version of the trace reader made a recording.
#[derive(Deserialize)]
struct ReaderVersion {
    reader: u32,
}

pub fn to_json(recording: &Recording) -> Result<String> {
    Ok(serde_json::to_string(&StoredRecording {
        format_version: FORMAT_VERSION,
        reader: READER_VERSION,
        recording,
    })?)
}

/// The JSON may be a whole recording, or only the fields that stand before its controls.
pub fn migrate(json: &str) -> Result<Cow<'_, str>> {
    // The first reader stored no version.
    let reader = read_version(json, 2).map_or(1, |stated: ReaderVersion| stated.reader);
    if reader >= READER_VERSION {
        return Ok(Cow::Borrowed(json));
    }
    Ok(edited(json, |recording| upgrade(recording, reader)))
}

fn upgrade(recording: &mut Map<String, Value>, reader: u32) {
    let mut lacks = Vec::new();
    if reader < 2 {
        lacks.extend([Fact::Labels, Fact::PageLoads]);
    }
    if reader < 3 {
        lacks.extend([Fact::SourceFiles, Fact::Requests]);
    }
    if reader < 4 {
        lacks.push(Fact::StepDetails);
    }
    if reader < 6 {
        lacks.push(Fact::Sights);
        recording.insert("lacks".into(), json!(lacks));
    }
    if reader < 5 {
        requests_from_replies(recording);
        objects_in(recording, "steps").for_each(gather_observation);
        if let Some(Value::Object(effect)) = recording.remove("effect") {
            recording.insert("probe".into(), probe_run(effect));
        }
    }
    if let Some(only_try) = recording.remove("probe") {
        recording.insert("tries".into(), json!([only_try]));
    }
}

/// Probes, and the first readers, stored no requests with a step. Their writes are among the recording's replies.
fn requests_from_replies(recording: &mut Map<String, Value>) {
    let replies =
        Vec::from_iter(objects_in(recording, "replies").map(|reply| Value::Object(reply.clone())));
    let mut steps = Vec::from_iter(objects_in(recording, "steps"));
    if steps.iter().any(|step| step.contains_key("consequence")) {
        return;
    }
    let is_action = |step: &Map<String, Value>| {
        step.get("call")
            .is_some_and(|call| Call::deserialize(call).is_ok_and(Call::is_action))
    };
    for reply in replies.into_iter().filter(|reply| reply["method"] != "GET") {
        let earlier = steps
            .iter_mut()
            .take(reply["after"].as_u64().unwrap_or_default() as usize);
        if let Some(step) = earlier.rev().find(|step| is_action(step)) {
            let consequence = step
                .entry("consequence")
                .or_insert(json!({ "requests": [] }));
            if let Some(requests) = consequence["requests"].as_array_mut() {
                requests.push(reply);
            }
        }
    }
}

/// What came of a step lay partly in its `consequence`, and partly in the step itself.
fn gather_observation(step: &mut Map<String, Value>) {
    let mut observation = step.remove("consequence").unwrap_or_default();
    // Only a GraphQL request had an operation, and `writes` said which kind it was.
    let requests = observation
        .as_object_mut()
        .into_iter()
        .flat_map(|own| objects_in(own, "requests"));
    for request in requests.filter(|request| request.contains_key("operation")) {
        let kind = if request.contains_key("writes") {
            Declaration::GraphqlMutation
        } else {
            Declaration::GraphqlQuery
        };
        request.insert("declares".into(), json!(kind));
    }
    if step.remove("accepts_dialog").is_some() {
        observation["dialog"] = json!({ "accepted": true });
    }
    for name in ["dialog", "download", "opens_tab"] {
        if let Some(value) = step.remove(name) {
            observation[name] = value;
        }
    }
    if !observation.is_null() {
        step.insert("observation".into(), observation);
    }
}

/// A probe had an `effect` of its own shape, and only its report had its requests and dialogs.
fn probe_run(effect: Map<String, Value>) -> Value {
    let mut run = Value::Object(effect);
    if run["report"].is_null() {
        run["report"] = json!({});
    }
    let writes = run["report"]["writes"].as_array().into_iter().flatten();

    let answered = writes.filter(|write| write["status"].is_u64());
    let requests = Vec::from_iter(answered.map(|write| {
        json!({
            "method": write["method"],
            "url": write["url"],
            "status": write["status"],
            "is_page": write["is_page"] == true,
            "says_error": write["says_error"] == true,
        })
    }));
    let has_moved = run["url_after"] != run["url_before"];
    run["observation"] = json!({
        "requests": requests,
        "url": if has_moved { &run["url_after"] } else { &Value::Null },
        "changes": run["changes"],
        "opens_tab": (run["opens_popup"] == true).then_some(1),
        "download": run["download"],
        "dialog": run["report"]["dialogs"].as_array().and_then(|dialogs| dialogs.last()),
    });
    run
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Recording {
        serde_json::from_str(&migrate(json).unwrap()).unwrap()
    }

    #[test]
    fn a_recording_of_today_is_not_parsed_twice() {
        let json = to_json(&Recording::default()).unwrap();
        assert!(matches!(migrate(&json), Ok(Cow::Borrowed(_))));
    }

    #[test]
    fn what_came_of_a_step_or_a_probe_becomes_its_observation() {
        let step =
            json!({"consequence": {"url": "/b"}, "download": "a.csv", "accepts_dialog": true});
        let write = json!({"method": "POST", "url": "/n", "sent": true, "status": 422});
        let effect = json!({"last_step": 2, "url_before": "/a", "url_after": "/a", "opens_popup": true, "report": {"writes": [write]}});
        let old = json!({"format_version": 1, "reader": 4, "steps": [step, {"call": "expect"}], "effect": effect});
        let new = read(&old.to_string());
        let seen = new.steps[0].observed();
        assert_eq!(seen.url.as_deref(), Some("/b"));
        assert_eq!(seen.download.as_deref(), Some("a.csv"));
        assert!(seen.accepts_dialog() && new.steps[1].observation.is_none());
        let probe = &new.tries[0];
        assert_eq!(probe.url_after(), Some("/a"));
        assert!(probe.observation.opens_tab.is_some());
        assert_eq!(probe.observation.requests[0].status, 422);
    }

    #[test]
    fn old_requests_are_judged_as_they_were() {
        let post = json!({"method": "POST", "url": "/graphql", "operation": "me"});
        let mutation =
            json!({"method": "POST", "url": "/graphql", "operation": "add", "writes": true});
        let with_requests = json!({"reader": 4, "steps": [{"call": "click", "consequence": {"requests": [post, mutation]}}]});
        let reply =
            json!({"method": "PUT", "url": "/n", "status": 200, "page_url": "/", "after": 2});
        let with_replies =
            json!({"steps": [{"call": "click"}, {"call": "expect"}], "replies": [reply]});
        for (old, expected) in [(with_requests, &[false, true][..]), (with_replies, &[true])] {
            let mut new = read(&old.to_string());
            crate::judge::request::judge_all(vec![&mut new]);
            let writes = new.steps[0]
                .requests()
                .iter()
                .map(|request| request.writes());
            assert_eq!(Vec::from_iter(writes), expected);
        }
    }

    #[test]
    fn an_old_recording_says_what_it_lacks_wherever_it_is_copied() {
        let first = read(r#"{"format_version":1,"rules":"r","name":"cart"}"#);
        assert!(first.lacks.contains(&Fact::PageLoads));
        let third = read(r#"{"format_version":1,"name":"cart","reader":3}"#);
        assert_eq!(third.lacks, [Fact::StepDetails, Fact::Sights]);
        assert_eq!(read(&to_json(&third).unwrap()).lacks, third.lacks);
    }
}
