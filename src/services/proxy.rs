//! Proxies, chosen and spoken to as curl does.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport};
use url::Url;

/// The value of the variable that names the proxy for a URL, if it needs one.
pub fn for_url(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let first = |names: &[&str]| {
        names
            .iter()
            .find_map(|name| variable(name).filter(|value| !value.trim().is_empty()))
    };
    // A CGI script gets HTTP_PROXY from its client's headers, so curl never reads it.
    let own: &[&str] = if url.scheme() == "https" {
        &["https_proxy", "HTTPS_PROXY"]
    } else {
        &["http_proxy"]
    };
    let proxy = first(own).or_else(|| first(&["all_proxy", "ALL_PROXY"]))?;
    let exceptions = first(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    (!is_exempt(url.host_str()?, &exceptions)).then(|| proxy.trim().to_owned())
}

fn is_exempt(host: &str, exceptions: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    let covers = |entry: &str| match host.parse::<IpAddr>() {
        Ok(address) => {
            entry.parse() == Ok(address)
                || entry
                    .parse::<IpNet>()
                    .is_ok_and(|network| network.contains(&address))
        }
        Err(_) => format!(".{host}").ends_with(&format!(
            ".{}",
            entry.trim_matches('.').to_ascii_lowercase()
        )),
    };
    exceptions.trim() == "*"
        || exceptions
            .split([',', ' ', '\t'])
            .filter(|entry| !entry.is_empty())
            .any(covers)
}

/// ureq would open a tunnel even for plain HTTP, which most proxies allow only to port 443.
/// So the request goes to the proxy with the path `/http://host/path`, and this takes that first slash away.
#[derive(Debug)]
pub struct Forwarding;

#[derive(Debug)]
pub struct Forwarded<T> {
    inner: T,
    has_begun: bool,
}

impl<T: Transport> Connector<T> for Forwarding {
    type Out = Forwarded<T>;

    fn connect(
        &self,
        _: &ConnectionDetails,
        chained: Option<T>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        Ok(chained.map(|inner| Forwarded {
            inner,
            has_begun: false,
        }))
    }
}

impl<T: Transport> Transport for Forwarded<T> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(
        &mut self,
        mut amount: usize,
        timeout: NextTimeout,
    ) -> Result<(), ureq::Error> {
        let output = &mut self.inner.buffers().output()[..amount];
        if !std::mem::replace(&mut self.has_begun, true)
            && let Some(slash) = memchr::memchr(b'/', output)
        {
            output.copy_within(slash + 1.., slash);
            amount -= 1;
        }
        self.inner.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.inner.await_input(timeout)
    }

    /// Only a connection's first request is rewritten, so it serves no other.
    fn is_open(&mut self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exceptions_are_read_as_curl_reads_them() {
        for (host, exceptions, expected) in [
            ("shop.example", "localhost, shop.example", true),
            ("api.shop.example", ".shop.example", true),
            ("api.shop.example", "SHOP.example", true),
            ("myshop.example", "shop.example", false),
            ("127.0.0.1", "127.0.0.0/8", true),
            ("10.0.0.1", "127.0.0.0/8", false),
            ("127.0.0.1", "0.0.1", false),
            ("[::1]", "::1", true),
            ("shop.example", "*", true),
            ("shop.example", "*.example", false),
            ("shop.example", "", false),
        ] {
            assert_eq!(
                is_exempt(host, exceptions),
                expected,
                "{host} in {exceptions}"
            );
        }
    }
}
