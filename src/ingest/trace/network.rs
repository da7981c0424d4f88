//! What is kept of a trace's network log. Cookies and most headers only teach us secrets.

use rustc_hash::FxHashMap;

use super::events::{HarContent, HarEntry};
use super::message;
use crate::evidence::mask::{Secrets, is_secret_name};
use crate::judge::request::vocabulary::is_safe;
use crate::urls::without_fragment;

/// A request with its reply, or a frame that a page sent to a socket.
#[derive(Default)]
pub struct Exchange {
    pub page_id: String,
    /// Of the browser's frame that made the request. It is empty for a socket's frame, and for a request of the test's own.
    pub frame_id: String,
    pub method: String,
    pub url: String,
    pub status: u16,
    /// Those of the request's headers that bear on what it is, with their names in lower case.
    pub headers: Vec<(String, String)>,
    /// What a socket's frame said.
    pub frame_text: Option<String>,
    /// A frame navigated to it.
    pub is_page: bool,
    pub is_html: bool,
    /// A script sent it.
    pub is_api: bool,
    /// The page could not have its reply.
    pub is_beacon: bool,
    pub is_mocked: bool,
    pub is_json: bool,
    /// The entries that hold the request's body and the reply's.
    pub sent: Option<String>,
    pub received: Option<String>,
    /// Of the reply, in bytes.
    pub size: usize,
    pub redirect_url: String,
    pub start: f64,
    pub end: f64,
}

/// What the browser sent and got.
#[derive(Default)]
pub struct Network {
    /// Pages, error responses, frames and the requests of scripts, in time order.
    pub exchanges: Vec<Exchange>,
    /// For each stylesheet's URL, the time and the entry of its latest body.
    sheets: FxHashMap<String, (f64, String)>,
    redirects: FxHashMap<String, String>,
    /// What the browser sent with its first request for a page.
    pub user_agent: Option<String>,
}

impl Network {
    pub fn add(&mut self, entry: HarEntry, secrets: &mut Secrets) {
        learn_secrets(&entry, secrets);
        let HarEntry {
            request, response, ..
        } = &entry;
        let start = entry.start.unwrap_or_default();
        let header = |name: &str| {
            request
                .headers
                .iter()
                .find(|pair| pair.name.eq_ignore_ascii_case(name))
                .map(|pair| &*pair.value)
        };
        let mime_type = &response.content.mime_type;
        if !response.redirect_url.is_empty() {
            self.redirects
                .insert(request.url.clone(), response.redirect_url.clone());
        } else if let Some(body) = response.content.entry()
            && mime_type.contains("css")
            && response.status == 200
            && self
                .sheets
                .get(&request.url)
                .is_none_or(|(time, _)| *time <= start)
        {
            self.sheets.insert(request.url.clone(), (start, body));
        } else if response.status >= 400
            && header("accept").is_some_and(|types| types.starts_with("text/css"))
        {
            // The browser did without it too.
            self.sheets.entry(request.url.clone()).or_default();
        }
        let is_page = match &entry.resource_type {
            Some(kind) => kind == "document",
            None => !entry.frame.is_empty() && header("upgrade-insecure-requests").is_some(),
        };
        if is_page && self.user_agent.is_none() {
            self.user_agent = header("user-agent").map(str::to_owned);
        }
        let is_api = match entry.resource_type.as_deref() {
            Some(kind) => matches!(kind, "fetch" | "xhr"),
            None => {
                header("sec-fetch-dest").map_or(mime_type.contains("json"), |use_| use_ == "empty")
            }
        };
        let Ok(status) = u16::try_from(response.status) else {
            return;
        };
        if is_page || is_api || status >= 400 || !is_safe(&request.method) {
            let telling = request
                .headers
                .iter()
                .filter(|pair| message::is_telling(&pair.name));
            let headers = telling.map(|pair| (pair.name.to_lowercase(), pair.value.to_string()));
            self.exchanges.push(Exchange {
                headers: headers.collect(),
                frame_text: None,
                is_beacon: matches!(
                    entry.resource_type.as_deref(),
                    Some("ping" | "beacon" | "cspreport")
                ),
                is_html: mime_type.contains("html"),
                is_json: mime_type.contains("json"),
                is_api,
                is_mocked: entry.is_mocked,
                sent: request.post_data.as_ref().and_then(HarContent::entry),
                received: response.content.entry(),
                size: response.content.size as usize,
                redirect_url: entry.response.redirect_url,
                page_id: entry.pageref,
                frame_id: entry.frame,
                method: entry.request.method,
                url: entry.request.url,
                status,
                is_page,
                start,
                end: start + entry.duration.unwrap_or_default().max(0.0),
            });
        }
    }

    pub fn put_in_order(&mut self) {
        self.exchanges.sort_by(|a, b| a.start.total_cmp(&b.start));
    }

    /// The exchanges that began in this span of time.
    pub fn between(&self, start: f64, end: f64) -> &[Exchange] {
        let sent_by = |time: f64| self.exchanges.partition_point(|own| own.start < time);
        &self.exchanges[sent_by(start)..sent_by(end)]
    }

    /// The entry that holds a stylesheet. It is empty if the server refused the sheet.
    pub fn sheet_entry(&self, url: &str) -> Option<&str> {
        let hops = std::iter::successors(Some(without_fragment(url)), |url| {
            self.redirects.get(*url).map(String::as_str)
        });
        hops.take(10)
            .find_map(|url| self.sheets.get(url))
            .map(|(_, entry)| entry.as_str())
    }

    /// Whether the page at `url` at that time was the server's error response.
    /// A form that comes back with 4xx to show its messages is still its page.
    pub fn is_error_page(&self, url: &str, time: f64) -> bool {
        let earlier = &self.exchanges[..self
            .exchanges
            .partition_point(|exchange| exchange.start <= time)];
        let response = earlier.iter().rfind(|exchange| {
            exchange.is_page && without_fragment(&exchange.url) == without_fragment(url)
        });
        response.is_some_and(|response| {
            response.status >= if response.method == "GET" { 400 } else { 500 }
        })
    }
}

fn learn_secrets(entry: &HarEntry, secrets: &mut Secrets) {
    secrets.add_from_urls(&entry.request.url);
    secrets.add_from_urls(&entry.response.redirect_url);
    for message in [&entry.request, &entry.response] {
        for cookie in message
            .cookies
            .iter()
            .filter(|cookie| cookie.http_only || is_secret_name(&cookie.name))
        {
            secrets.add_token(&cookie.value);
        }
        for header in &message.headers {
            // Such as `Access-Control-Allow-Credentials`.
            let starts = |prefix: &str| {
                header
                    .name
                    .get(..prefix.len())
                    .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
            };
            let is_standard = ["accept", "sec-", "content-", "access-control-"]
                .into_iter()
                .any(starts);
            if !is_standard && is_secret_name(&header.name) {
                secrets.add_from_header(&header.value);
            }
        }
    }
}
