//! Linear's GraphQL endpoint: one call, its errors, its rate limits and its pages.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::exit::Exit;
use crate::lang::tr;
use crate::services::http::{Client, Fault, Outcome, Response, deadline_in, retrying};
use crate::text::excerpt;

const OPERATIONS: &str = include_str!("queries.graphql");
const MAX_RESPONSE_BYTES: u64 = 16 << 20;
const MAX_PAGES: usize = 100;

pub struct Api {
    url: String,
    key: String,
    timeout_seconds: u64,
    client: Client,
}

impl Api {
    pub fn new(url: String, key: String, timeout_seconds: u64) -> Self {
        let client = Client::new(Duration::from_secs(timeout_seconds), MAX_RESPONSE_BYTES);
        Self {
            url,
            key,
            timeout_seconds,
            client,
        }
    }

    /// The part of a query's data at `pointer`.
    pub fn query<T: DeserializeOwned>(
        &self,
        operation: &str,
        variables: &Value,
        pointer: &str,
    ) -> Result<T> {
        blame(
            operation,
            self.call(operation, variables, true)
                .and_then(|data| part(&data, pointer)),
        )
    }

    /// The payload of a mutation that succeeded.
    pub fn mutate<T: DeserializeOwned>(&self, operation: &str, variables: &Value) -> Result<T> {
        let payload = self.call(operation, variables, false).and_then(|data| {
            let payload = data
                .as_object()
                .and_then(|fields| fields.values().next())
                .unwrap_or(&Value::Null);
            ensure!(
                payload["success"] == true,
                tr!("it reported no success", "成功の応答がありませんでした")
            );
            part(payload, "")
        });
        blame(operation, payload)
    }

    /// The nodes of every page of the connection at `pointer`.
    pub fn all<T: DeserializeOwned>(
        &self,
        operation: &str,
        mut variables: Value,
        pointer: &str,
    ) -> Result<Vec<T>> {
        let (mut nodes, mut cursors) = (Vec::new(), BTreeSet::new());
        loop {
            let page: Value = self.query(operation, &variables, pointer)?;
            nodes.extend(blame(operation, part::<Vec<T>>(&page, "/nodes"))?);
            if page["pageInfo"]["hasNextPage"] != true {
                return Ok(nodes);
            }
            let cursor = &page["pageInfo"]["endCursor"];
            if !cursor.is_string()
                || !cursors.insert(cursor.to_string())
                || cursors.len() >= MAX_PAGES
            {
                return blame(
                    operation,
                    Err(anyhow::anyhow!(tr!(
                        "its pages repeat, or go on past the limit of {MAX_PAGES}",
                        "ページが繰り返されているか、上限の {MAX_PAGES} ページを超えています"
                    ))),
                );
            }
            variables["after"] = cursor.clone();
        }
    }

    fn call(&self, operation: &str, variables: &Value, only_reads: bool) -> Result<Value> {
        let request =
            json!({ "query": OPERATIONS, "operationName": operation, "variables": variables });
        // A mutation that may have got through is never sent twice.
        let may_repeat = |outcome: &Outcome| match outcome {
            Ok(response) => is_rate_limited(response) || (only_reads && response.status >= 500),
            Err(fault) => fault.may_pass() || (only_reads && matches!(fault, Fault::Broken(_))),
        };
        // A personal key goes as it is, without `Bearer`.
        let send = || {
            self.client.send(
                "POST",
                &self.url,
                &[("authorization", &self.key)],
                Some(&request),
            )
        };
        data_in(&retrying(
            deadline_in(self.timeout_seconds),
            may_repeat,
            send,
        )?)
    }
}

fn blame<T>(operation: &str, outcome: Result<T>) -> Result<T> {
    outcome.map_err(|cause| Exit::Service.because(format!("Linear, {operation}: {cause:#}")))
}

fn part<T: DeserializeOwned>(data: &Value, pointer: &str) -> Result<T> {
    T::deserialize(data.pointer(pointer).unwrap_or(&Value::Null)).context(tr!(
        "the reply has an unexpected shape",
        "応答の形式が想定と異なります"
    ))
}

fn body_of(response: &Response) -> Value {
    serde_json::from_slice(&response.body).unwrap_or_default()
}

/// Linear says so in the error, usually under a 400.
fn is_rate_limited(response: &Response) -> bool {
    let about = &body_of(response)["errors"][0]["extensions"];
    response.status == 429 || about["code"] == "RATELIMITED" || about["type"] == "ratelimited"
}

/// Data that comes with errors is partial, and a plan made from it could be wrong.
fn data_in(response: &Response) -> Result<Value> {
    if is_rate_limited(response) {
        let header = |limit: &str, part: &str| {
            response
                .header(&format!("x-ratelimit-{limit}-{part}"))?
                .parse::<i64>()
                .ok()
        };
        // A query can be too complex for what is left of that limit, with some of it still remaining.
        let limits = ["endpoint-requests", "requests"]
            .into_iter()
            .filter(|limit| header(limit, "remaining").is_some_and(|left| left <= 0));
        let used_up = limits.filter_map(|limit| header(limit, "reset")).max();
        let reset = used_up
            .or_else(|| header("complexity", "reset"))
            .or_else(|| header("requests", "reset"));
        let reset = reset.and_then(|time| jiff::Timestamp::from_millisecond(time).ok());
        bail!(match reset {
            Some(time) => tr!(
                "the rate limit is used up; try again after {time}",
                "レート制限に達しました。{time} 以降にやり直してください"
            ),
            None => tr!(
                "the rate limit is used up; try again later",
                "レート制限に達しました。時間をおいてやり直してください"
            ),
        });
    }
    let mut body = body_of(response);
    let error = &body["errors"][0];
    let message = error["extensions"]["userPresentableMessage"]
        .as_str()
        .or(error["message"].as_str());
    let message = excerpt(message.unwrap_or_default(), 300);
    let is_refused = matches!(response.status, 401 | 403)
        || error["extensions"]["type"] == "authentication error";
    ensure!(
        !is_refused,
        tr!(
            "the key was refused; check LINEAR_API_KEY. {message}",
            "キーが拒否されました。LINEAR_API_KEY を確認してください。{message}"
        )
    );
    ensure!(
        error.is_null(),
        tr!(
            "it answered with an error: {message}",
            "エラーが返されました: {message}"
        )
    );
    ensure!(
        response.is_success(),
        tr!("it answered {}", "応答は {} でした", response.status)
    );
    ensure!(
        body["data"].is_object(),
        tr!(
            "the reply is not a GraphQL answer",
            "応答が GraphQL の形式ではありません"
        )
    );
    Ok(body["data"].take())
}
