//! `plan --crawl`

use std::time::{Duration, Instant};

use super::{assert_nowhere, bystander, cut_off, not_http, paths, planned_pages};
use crate::support::server::{Answer, Server};
use crate::support::{Output, Project, SHOP, fixture, texts};

fn html(body: impl AsRef<[u8]>) -> Answer {
    Answer::new(200, &[("content-type", "text/html")], body)
}

fn links(paths: &[&str]) -> Answer {
    html(
        paths
            .iter()
            .map(|path| format!("<a href='{path}'>go</a>"))
            .collect::<String>(),
    )
}

fn redirect(status: u16, to: &str) -> Answer {
    Answer::new(status, &[("location", to)], "")
}

/// A site with no robots.txt.
fn site(answer: impl Fn(&str) -> Answer + Send + 'static) -> Server {
    Server::start(move |request, _| match &*request.path {
        "/robots.txt" => Answer::new(404, &[], ""),
        path => answer(path),
    })
}

fn project(config: &str) -> Project {
    Project::with_config(&format!("plan: {{pages: 99}}\n{config}"))
}

fn crawl(project: &Project, server: &Server) -> Output {
    project.run(&["plan", "--json", "--crawl", "--url", &server.url])
}

#[test]
fn a_crawl_plans_the_pages_that_links_lead_to() {
    let server = site(|path| match path {
        "/" => html(
            "<A HREF=docs/>d</A><a href='/?a=1&amp;token=a1b2c3d4e5#top'></a><a href='#/settings'></a><!-- <a href=/old> --><script>'<a href=/code>'</script><a href=/a.pdf></a><a href=/export></a><a href=mailto:a@b></a>",
        ),
        "/docs/" => html(
            "<base href=/guide/><map><area href=intro></map><a href=/moved></a><a href=/account></a>",
        ),
        "/moved" => redirect(301, "/new"),
        "/account" => redirect(302, "/login?next=/account"),
        "/export" => Answer::new(200, &[("content-type", "text/csv")], "<a href=/cell>"),
        _ => html(""),
    });
    let project = project("");
    let plan = crawl(&project, &server).exits(0).json();
    assert_eq!(
        planned_pages(&plan),
        [
            "/",
            "/#/settings",
            "/account",
            "/docs",
            "/guide/intro",
            "/login",
            "/new"
        ]
    );
    assert!(server.requests().iter().all(|request| {
        request.method == "GET"
            && request
                .header("user-agent")
                .unwrap()
                .starts_with("othello/")
    }));
    assert_nowhere(&project, "a1b2c3d4e5");
}

#[test]
fn no_link_that_may_act_is_followed() {
    let server = site(|path| {
        match path {
        "/" => html(
            "<a href=/logout>Bye</a><a href=/a><b>Sign</b> out</a><a href=/b><img alt=Delete></a><a href=/c aria-label=退会する></a>
             <a href='/d?do=remove'>x</a><a href=/e data-method=delete>x</a><a href=/f onclick='return confirm(1)'>x</a>
             <a href=/g>More</a><a href=/g>Delete it</a><a href=/orders/1/cancel>x</a><a href=/checkout>x</a>
             <a href=/internal/jobs>x</a><a href=/hop>x</a><a href=/sjis>x</a> Delete",
        ),
        "/hop" => redirect(302, "/session/destroy"),
        _ => html(encoding_rs::SHIFT_JIS.encode("<meta charset=Shift_JIS><a href=/h>ログアウト</a>").0),
    }
    });
    let project = project("coverage: {ignore: [{url: /internal/*, reason: not ours}]}");
    let plan = crawl(&project, &server)
        .exits(0)
        .says("/logout: it may sign out")
        .json();
    assert_eq!(paths(&server), ["/robots.txt", "/", "/hop", "/sjis"]);
    assert_eq!(planned_pages(&plan), ["/", "/checkout", "/sjis"]);
}

#[test]
fn a_link_that_the_config_calls_a_hazard_is_not_followed() {
    let server = site(|path| match path {
        "/" => html("<a href=/a>Spring clean</a><a href=/jobs/7/run>Go</a><a href=/b>Help</a>"),
        _ => html(""),
    });
    let project =
        project("hazards: [{name: spring clean, kind: delete}, {url: /jobs/:id/run, kind: send}]");
    let plan = crawl(&project, &server).exits(0).json();
    assert_eq!(planned_pages(&plan), ["/", "/b", "/jobs/:id/run"]);
    assert_eq!(paths(&server), ["/robots.txt", "/", "/b"]);
}

#[test]
fn another_origin_gets_no_request() {
    let other = bystander();
    let url = other.url.clone();
    let server = site(move |path| match path {
        "/" => links(&[&url, &url["http:".len()..], "/away"]),
        _ => redirect(302, &url),
    });
    let origins = format!("coverage: {{origins: ['{}']}}", other.url);
    assert_eq!(
        planned_pages(&crawl(&project(&origins), &server).exits(0).json()),
        ["/"]
    );

    let url = other.url.clone();
    crawl(&project(""), &site(move |_| redirect(302, &url)))
        .exits(4)
        .says("another origin");
    let url = other.url.clone();
    crawl(
        &project(""),
        &Server::start(move |_, _| redirect(302, &url)),
    )
    .exits(4)
    .says("robots.txt: it redirects");
    assert!(other.requests().is_empty());
}

#[test]
fn robots_txt_holds_for_links_and_redirects() {
    let server = Server::start(|request, _| match &*request.path {
        "/robots.txt" => redirect(301, "/rules"),
        "/rules" => Answer::new(
            200,
            &[],
            "User-agent: *\nDisallow: /private\nAllow: /private/open",
        ),
        "/hop" => redirect(302, "/private/b"),
        _ => links(&["/private/a", "/private/open", "/hop"]),
    });
    crawl(&project(""), &server)
        .exits(0)
        .says("/private/a: robots.txt forbids it");
    assert_eq!(
        paths(&server),
        ["/robots.txt", "/rules", "/", "/private/open", "/hop"]
    );
}

#[test]
fn nothing_is_crawled_if_robots_txt_forbids_all_or_fails() {
    let answers: [fn() -> Answer; 3] = [
        || Answer::new(200, &[], "User-agent: *\nDisallow: /"),
        || Answer::new(500, &[], ""),
        || cut_off("User-agent: *"),
    ];
    for answer in answers {
        let server = Server::start(move |_, _| answer());
        crawl(&project(""), &server).exits(4).says("robots.txt");
        assert_eq!(paths(&server), ["/robots.txt"]);
    }
}

#[test]
fn an_endless_site_is_sampled_and_bounded() {
    let calendar = site(|path| {
        let day: u32 = path.trim_start_matches("/day/").parse().unwrap_or_default();
        links(&[&format!("/day/{}", day + 1)])
    });
    crawl(&project(""), &calendar).exits(0);
    assert_eq!(paths(&calendar)[2..], ["/day/1", "/day/2", "/day/3"]);

    let maze = site(|path| links(&[&format!("{path}deeper/")]));
    let project = project("discovery: {max_pages: 4}");
    crawl(&project, &maze).exits(0).says("discovery.max_pages");
    assert_eq!(paths(&maze).len(), 1 + 4);

    project.write("othello.yml", "discovery: {max_pages: 1}");
    assert_eq!(
        planned_pages(&crawl(&project, &maze).exits(0).json()).len(),
        4,
        "a crawl cut short keeps what the last one found"
    );
}

#[test]
fn a_slow_site_is_left_when_the_time_is_up() {
    let server = site(|path| {
        if path == "/" {
            links(&["/a", "/b"])
        } else {
            Answer::Never
        }
    });
    crawl(&project("discovery: {max_seconds: 3}"), &server)
        .exits(0)
        .says("/a: timed out")
        .says("discovery.max_seconds");
    assert_eq!(paths(&server).last().unwrap(), "/a");
}

#[test]
fn a_bad_page_does_not_stop_the_crawl_and_a_broken_link_is_a_finding() {
    let server = site(|path| match path {
        "/" => links(&["/huge", "/cut", "/garbled", "/failing", "/gone", "/fine"]),
        "/huge" => html(" ".repeat(2000)),
        "/cut" => cut_off("<a href=/x>"),
        "/garbled" => not_http(),
        "/failing" => Answer::new(500, &[], ""),
        "/gone" => Answer::new(404, &[], ""),
        _ => html(""),
    });
    let project = project("discovery: {max_page_kib: 1}");
    let output = crawl(&project, &server)
        .exits(0)
        .says("discovery.max_page_kib")
        .says("/cut: the reply was cut off")
        .says("incomplete");
    assert_eq!(planned_pages(&output.json()), ["/", "/fine"]);
    let coverage = project.measure(&fixture(SHOP));
    let findings = texts(&coverage["findings"], "message").join("\n");
    assert!(
        findings.contains("/gone") && findings.contains("/failing"),
        "{findings}"
    );
    let pages = texts(&coverage["pages"], "pattern");
    assert!(pages.contains(&"/fine") && !pages.contains(&"/gone"));
}

#[test]
fn a_rate_limit_is_waited_out_and_a_lasting_one_ends_the_crawl() {
    let server = Server::start(|request, earlier| match (&*request.path, earlier) {
        ("/robots.txt", _) => Answer::new(404, &[], ""),
        ("/", 1) => Answer::new(429, &[("retry-after", "2")], ""),
        ("/", _) => links(&["/a", "/b"]),
        _ => Answer::new(429, &[("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")], ""),
    });
    let start = Instant::now();
    crawl(&project(""), &server)
        .exits(0)
        .says("too many requests");
    assert!(start.elapsed() >= Duration::from_secs(2));
    assert_eq!(paths(&server), ["/robots.txt", "/", "/", "/a"]);
}
