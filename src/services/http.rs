//! The one HTTP client. It follows no redirect by itself, since one could carry a key to another host.

use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::{HeaderMap, Request, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{Connector, DefaultConnector, NextTimeout};
use ureq::{AsSendBody, Body, Proxy, ProxyProtocol};

use super::proxy::{self, Forwarding};
use crate::lang::tr;

pub const USER_AGENT: &str = concat!("othello/", env!("CARGO_PKG_VERSION"));

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Adding a longer time to the clock could overflow.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);
const RETRIES: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(500);

pub struct Client {
    agent: ureq::Agent,
    /// For plain HTTP through a proxy.
    forwarder: ureq::Agent,
    timeout: Duration,
    max_body_bytes: u64,
}

pub struct Response {
    pub status: u16,
    headers: HeaderMap,
    pub body: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The request never reached the server, so sending it again cannot repeat anything.
    #[error("{}", tr!("could not connect ({})", "接続できません（{}）", .0))]
    NotSent(String),
    #[error("{}", tr!("could not connect (DNS {})", "接続できません（DNS {}）", .0))]
    NoAddress(String),
    #[error("{}", tr!("the certificate was refused ({}); to trust another authority, name its PEM file in SSL_CERT_FILE", "証明書を信頼できません（{}）。別の認証局を信頼するには、その PEM ファイルを SSL_CERT_FILE に指定してください", .0))]
    Certificate(String),
    #[error("{}", tr!("the TLS handshake failed ({})", "TLS のハンドシェイクに失敗しました（{}）", .0))]
    Tls(String),
    #[error("{}", tr!("timed out", "タイムアウトしました"))]
    TimedOut,
    #[error("{}", tr!("the reply is larger than the limit of {} KiB", "応答のサイズが上限の {} KiB を超えています", .0 >> 10))]
    TooLarge(u64),
    /// The connection broke, or the response was not HTTP.
    #[error("{}", tr!("the reply was cut off or malformed ({})", "応答が途中で切れているか、形式が正しくありません（{}）", .0))]
    Broken(String),
}

impl Fault {
    /// Whether the request never reached the server, and may on another try.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::NotSent(_) | Self::NoAddress(_))
    }
}

impl From<ureq::Error> for Fault {
    fn from(error: ureq::Error) -> Self {
        use std::io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
        use ureq::{Error, Timeout};
        let tls = match &error {
            Error::Rustls(cause) => Some(cause),
            Error::Io(cause) => cause.get_ref().and_then(|inner| inner.downcast_ref()),
            _ => None,
        };
        match tls {
            Some(rustls::Error::InvalidCertificate(cause)) => {
                return Self::Certificate(cause.to_string());
            }
            Some(cause) => return Self::Tls(cause.to_string()),
            None => {}
        }
        match &error {
            Error::HostNotFound => Self::NoAddress(tr!(
                "has no address for the host",
                "にホストのアドレスがありません"
            )),
            Error::Timeout(Timeout::Resolve) => Self::NoAddress(tr!(
                "did not answer in time",
                "が時間内に応答しませんでした"
            )),
            Error::Timeout(Timeout::Connect) => {
                Self::NotSent(tr!("connecting timed out", "接続がタイムアウトしました"))
            }
            // It may quote a password.
            Error::InvalidProxyUrl => Self::NotSent(tr!(
                "the proxy variable holds no URL",
                "プロキシの環境変数が URL ではありません"
            )),
            Error::ConnectionFailed
            | Error::ConnectProxyFailed(_)
            | Error::BadUri(_)
            | Error::Http(_) => Self::NotSent(error.to_string()),
            Error::Io(cause)
                if matches!(
                    cause.kind(),
                    ConnectionRefused | HostUnreachable | NetworkUnreachable
                ) =>
            {
                Self::NotSent(cause.to_string())
            }
            Error::Timeout(_) => Self::TimedOut,
            _ => Self::Broken(error.to_string()),
        }
    }
}

/// The system gives no kind to a failed lookup, so it would pass for a broken connection.
#[derive(Debug, Default)]
struct NamingResolver(DefaultResolver);

impl Resolver for NamingResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &ureq::config::Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        self.0
            .resolve(uri, config, timeout)
            .map_err(|error| match error {
                ureq::Error::Io(_) => ureq::Error::HostNotFound,
                other => other,
            })
    }
}

impl Client {
    /// `timeout` bounds each whole call.
    pub fn new(timeout: Duration, max_body_bytes: u64) -> Self {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but is far quicker to build than aws-lc"
        )]
        let provider = rustls::crypto::ring::default_provider();
        // The system's roots include a company's own authority.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let config = ureq::Agent::config_builder()
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(USER_AGENT)
            .proxy(None)
            .tls_config(tls.build())
            .build();
        let forwarding = DefaultConnector::new().chain(Forwarding);
        Self {
            agent: ureq::Agent::with_parts(
                config.clone(),
                DefaultConnector::new(),
                NamingResolver::default(),
            ),
            forwarder: ureq::Agent::with_parts(config, forwarding, NamingResolver::default()),
            timeout: timeout.min(LONGEST_TIMEOUT),
            max_body_bytes,
        }
    }

    /// The same client, for a call that has no more than `time` left.
    pub fn within(&self, time: Duration) -> Self {
        Self {
            agent: self.agent.clone(),
            forwarder: self.forwarder.clone(),
            timeout: self.timeout.min(time),
            max_body_bytes: self.max_body_bytes,
        }
    }

    fn run(
        &self,
        mut request: Request<impl AsSendBody>,
    ) -> Result<ureq::http::Response<Body>, ureq::Error> {
        let url = url::Url::parse(&request.uri().to_string())
            .map_err(|cause| ureq::Error::BadUri(cause.to_string()))?;
        let mut proxy = proxy::for_url(&url, |name| std::env::var(name).ok())
            .map(|proxy| Proxy::new(&proxy))
            .transpose()?;
        let forwarding = proxy
            .take_if(|proxy| url.scheme() == "http" && proxy.protocol() == ProxyProtocol::Http);
        if let Some(proxy) = &forwarding {
            address_to(proxy, &url, &mut request)?;
        }
        let agent = if forwarding.is_some() {
            &self.forwarder
        } else {
            &self.agent
        };
        let request = agent.configure_request(request).proxy(proxy);
        agent.run(request.timeout_global(Some(self.timeout)).build())
    }

    /// Any status is a response.
    pub fn send(
        &self,
        method: &str,
        url: &str,
        headers: &[(&str, &str)],
        json: Option<&serde_json::Value>,
    ) -> Result<Response, Fault> {
        let request = headers.iter().fold(
            Request::builder().method(method).uri(url),
            |request, (name, value)| request.header(*name, *value),
        );
        let received = match json {
            Some(json) => self.run(
                request
                    .header("content-type", "application/json")
                    .body(json.to_string())
                    .map_err(ureq::Error::from)?,
            ),
            None => self.run(request.body(()).map_err(ureq::Error::from)?),
        };
        let (head, content) = received?.into_parts();
        let mut body = Vec::new();
        content
            .into_reader()
            .take(self.max_body_bytes + 1)
            .read_to_end(&mut body)
            .map_err(ureq::Error::from)?;
        if body.len() as u64 > self.max_body_bytes {
            return Err(Fault::TooLarge(self.max_body_bytes));
        }
        Ok(Response {
            status: head.status.as_u16(),
            headers: head.headers,
            body,
        })
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Where a redirect from `asked` leads.
    pub fn redirect(&self, asked: &url::Url) -> Option<url::Url> {
        let location = self
            .headers
            .get("location")
            .filter(|_| matches!(self.status, 301..=303 | 307 | 308))?;
        asked
            .join(&String::from_utf8_lossy(location.as_bytes()))
            .ok()
    }

    /// How long the server asks us to wait, whether it gives seconds or a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        let until = || {
            jiff::fmt::rfc2822::DateTimeParser::new()
                .parse_timestamp(value)
                .ok()
                .map(|time| (time.as_second() - jiff::Timestamp::now().as_second()) as f64)
        };
        Duration::try_from_secs_f64(value.parse().ok().or_else(until)?.max(0.0)).ok()
    }
}

pub type Outcome = Result<Response, Fault>;

/// Makes a call up to three times. It pauses for as long as the server asks, and gives up if that would pass `deadline`.
pub fn retrying(
    deadline: Instant,
    may_repeat: impl Fn(&Outcome) -> bool,
    call: impl Fn() -> Outcome,
) -> Outcome {
    for retry in 0..RETRIES {
        let outcome = call();
        let asked = outcome.as_ref().ok().and_then(Response::retry_after);
        let pause = asked.unwrap_or(FIRST_PAUSE * 2u32.pow(retry));
        if !may_repeat(&outcome) || pause >= time_until(deadline) {
            return outcome;
        }
        std::thread::sleep(pause);
    }
    call()
}

pub fn deadline_in(seconds: u64) -> Instant {
    Instant::now() + Duration::from_secs(seconds).min(LONGEST_TIMEOUT)
}

pub fn time_until(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}

/// Makes a request one for a proxy to forward.
fn address_to<B>(
    proxy: &Proxy,
    url: &url::Url,
    request: &mut Request<B>,
) -> Result<(), ureq::http::Error> {
    let (host, rest) = (
        &url[url::Position::BeforeHost..url::Position::AfterPort],
        &url[url::Position::BeforePath..url::Position::AfterQuery],
    );
    *request.uri_mut() = format!(
        "http://{}:{}/http://{host}{rest}",
        proxy.host(),
        proxy.port()
    )
    .parse()?;
    request.headers_mut().insert("host", host.parse()?);
    if let Some(user) = proxy.username() {
        let login: Vec<u8> =
            percent_decode_str(&format!("{user}:{}", proxy.password().unwrap_or_default()))
                .collect();
        request.headers_mut().insert(
            "proxy-authorization",
            format!("Basic {}", BASE64_STANDARD.encode(login)).parse()?,
        );
    }
    Ok(())
}
