//! Proxies, certificates and names, through `plan --sitemap`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use rustls::pki_types::PrivatePkcs8KeyDer;

use super::{paths, planned_pages};
use crate::support::server::{Answer, Server};
use crate::support::{Output, Project};

const SITEMAP: &str = "<urlset><url><loc>http://127.0.0.1:8080/listed</loc></url></urlset>";

fn sitemap_server() -> Server {
    Server::start(|_, _| Answer::new(200, &[], SITEMAP))
}

fn fetch(project: &Project, origin: &str) -> Output {
    project.run(&[
        "plan",
        "--json",
        "--url",
        "http://127.0.0.1:8080",
        "--sitemap",
        &format!("{origin}/sitemap.xml"),
    ])
}

#[track_caller]
fn assert_fetched(output: Output) {
    assert!(planned_pages(&output.exits(0).json()).contains(&"/listed"));
}

/// The origin of a TLS server with a certificate for 127.0.0.1 that it signed itself, and that certificate.
fn secure_server() -> (String, String) {
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    #[expect(deprecated, reason = "the provider that the binary is built with")]
    let provider = rustls::crypto::ring::default_provider();
    let config = rustls::ServerConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key.into());
    let config = Arc::new(config.unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = rustls::StreamOwned::new(
                rustls::ServerConnection::new(config.clone()).unwrap(),
                socket,
            );
            if stream.read(&mut [0; 4096]).is_ok() {
                let _ = write!(
                    stream,
                    "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{SITEMAP}",
                    SITEMAP.len()
                );
            }
        }
    });
    (origin, identity.cert.pem())
}

/// A proxy that opens tunnels to one server only. It tells the head of each request.
fn tunnelling_proxy(origin: &str) -> (String, Receiver<String>) {
    let target = origin.trim_start_matches("https://").to_owned();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (tell, heads) = channel();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            tell.send(lines.take_while(|line| !line.is_empty()).collect())
                .unwrap();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let server = TcpStream::connect(&target).unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    (url, heads)
}

#[test]
fn plain_http_goes_through_a_proxy_exactly_when_curls_would() {
    for (variable, exceptions, is_proxied) in [
        ("http_proxy", "", true),
        ("ALL_PROXY", "", true),
        ("http_proxy", "localhost,10.0.0.0/8", true),
        ("HTTPS_PROXY", "", false),
        ("HTTP_PROXY", "", false),
        ("http_proxy", "localhost, 127.0.0.1", false),
        ("http_proxy", "127.0.0.0/8", false),
        ("http_proxy", "*", false),
    ] {
        let (site, proxy) = (sitemap_server(), sitemap_server());
        let project = Project::new()
            .env(variable, &proxy.url)
            .env("no_proxy", exceptions);
        assert_fetched(fetch(&project, &site.url));
        let expected = match is_proxied {
            true => [vec![], vec![format!("{}/sitemap.xml", site.url)]],
            false => [vec!["/sitemap.xml".to_owned()], vec![]],
        };
        assert_eq!(
            [paths(&site), paths(&proxy)],
            expected,
            "{variable} but {exceptions}"
        );
    }
}

#[test]
fn a_proxy_gets_the_login_in_its_url() {
    let (site, proxy) = (sitemap_server(), sitemap_server());
    let project = Project::new().env("http_proxy", &proxy.url.replace("//", "//qa:p%40ss@"));
    assert_fetched(fetch(&project, &site.url));
    assert_eq!(
        proxy.requests()[0].header("proxy-authorization"),
        Some("Basic cWE6cEBzcw==")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn https_goes_through_a_tunnel_and_trusts_ssl_cert_file() {
    let (origin, certificate) = secure_server();
    let (proxy, heads) = tunnelling_proxy(&origin);
    let project = Project::new()
        .env("HTTPS_PROXY", &proxy)
        .env("SSL_CERT_FILE", "company.pem");
    project.write("company.pem", certificate);
    assert_fetched(fetch(&project, &origin));
    let head = heads.try_recv().unwrap();
    assert!(
        head.starts_with(&origin.replace("https://", "CONNECT ")),
        "{head}"
    );
}

#[test]
fn a_refused_certificate_an_unknown_name_and_a_timeout_are_each_named() {
    let silent = Server::start(|_, _| Answer::Never);
    // No resolver looks up a label of more than 63 letters, so nothing leaves the machine.
    let nameless = format!("http://{}.invalid", "a".repeat(64));
    for (origin, cause) in [
        (&secure_server().0, "the certificate was refused"),
        (&nameless, "DNS has no address for the host"),
        (&silent.url, "timed out"),
    ] {
        fetch(&Project::with_config("timeout_seconds: 3"), origin).says(cause);
    }
}
