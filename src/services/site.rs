//! GET requests to one origin, until a deadline.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use url::Url;

use super::http::{Client, Fault, Outcome, Response, deadline_in, retrying, time_until};
use crate::config::Config;
use crate::lang::tr;

/// As many as RFC 9309 asks a crawler to follow.
const MAX_REDIRECTS: usize = 5;

pub struct Site {
    home: Url,
    client: Client,
    deadline: Instant,
}

impl Site {
    pub fn new(home: &Url, config: &Config, max_body_bytes: u64) -> Self {
        Self {
            home: home.clone(),
            client: Client::new(
                Duration::from_secs(config.request_seconds()),
                max_body_bytes,
            ),
            deadline: deadline_in(config.discovery.max_seconds.get().into()),
        }
    }

    pub fn has(&self, url: &Url) -> bool {
        // A `blob:` URL has the origin of the page that made it.
        url.scheme() == self.home.scheme() && url.origin() == self.home.origin()
    }

    pub fn is_out_of_time(&self) -> bool {
        time_until(self.deadline).is_zero()
    }

    /// The path and query of `url` on this site. No request is made to any other URL.
    pub fn own(&self, url: &Url) -> Url {
        let mut own = self.home.clone();
        own.set_path(url.path());
        own.set_query(url.query());
        own.set_fragment(None);
        own
    }

    /// Follows no redirect. Asks again if the server is only busy.
    pub fn get(&self, url: &Url) -> Outcome {
        let url = self.own(url);
        let headers = [("accept", "text/html, */*;q=0.8")];
        let is_busy = |outcome: &Outcome| match outcome {
            Ok(response) => matches!(response.status, 429 | 502..=504),
            Err(fault) => matches!(fault, Fault::NoAddress(_)),
        };
        retrying(self.deadline, is_busy, || {
            self.client
                .within(time_until(self.deadline))
                .send("GET", url.as_str(), &headers, None)
        })
    }

    /// Follows redirects within the site.
    pub fn get_file(&self, url: &Url) -> Result<Response> {
        let mut url = self.own(url);
        for _ in 0..=MAX_REDIRECTS {
            let response = self.get(&url)?;
            let Some(next) = response.redirect(&url) else {
                return Ok(response);
            };
            ensure!(
                self.has(&next),
                tr!(
                    "it redirects to another origin, {}, which is not followed",
                    "別のオリジン {} にリダイレクトされるため、たどりません",
                    next.origin().ascii_serialization()
                )
            );
            url = next;
        }
        bail!(tr!(
            "it redirects more than {MAX_REDIRECTS} times",
            "リダイレクトが {MAX_REDIRECTS} 回を超えています"
        ))
    }
}
