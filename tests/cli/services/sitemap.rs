//! `plan --sitemap`

use std::io::Write;

use super::{assert_nowhere, bystander, cut_off, paths, planned_pages};
use crate::support::server::{Answer, Server};
use crate::support::{Project, SHOP, fixture, lab, texts, the};

const APP: &str = "http://127.0.0.1:8080";

fn xml(root: &str, entry: &str, urls: &[&str]) -> String {
    let entries: String = urls
        .iter()
        .map(|url| format!("<{entry}><loc>\n {url} </loc><lastmod>2026-01-01</lastmod></{entry}>"))
        .collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- made by a CMS --><{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">{entries}</{root}>"
    )
}

fn urlset(urls: &[&str]) -> String {
    xml("urlset", "url", urls)
}

fn index(urls: &[&str]) -> String {
    xml("sitemapindex", "sitemap", urls)
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn plan(source: &str) -> [&str; 6] {
    ["plan", "--json", "--url", APP, "--sitemap", source]
}

#[test]
fn every_form_of_one_sitemap_gives_the_same_first_plan() {
    let urls = [
        "https://shop.example/a?x=1&y=2",
        "https://shop.example/注文/7",
        "https://shop.example/注文/8",
        "https://shop.example/logout",
        "https://shop.example/terms.pdf",
        "https://blog.example/other",
    ];
    let markup = urlset(&urls).replace('&', "&amp;");
    let with_images = markup.replace(
        "<lastmod>",
        "<image:image><image:loc>https://shop.example/picture</image:loc></image:image><lastmod>",
    );
    let utf_16 = format!("\u{feff}{}", urls.join("\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let in_cdata = urlset(&urls)
        .replace("<loc>", "<loc><![CDATA[")
        .replace("</loc>", "]]></loc>");
    for content in [
        gzip(&markup),
        format!("\u{feff}\n{markup}").into(),
        with_images.into(),
        in_cdata.into(),
        format!("# pages\n\n{}\n", urls.join(" \r")).into(),
        utf_16,
    ] {
        let project = Project::new();
        project.write("sitemap", &content);
        let plan = project.ok(&plan("sitemap")).json();
        assert_eq!(planned_pages(&plan), ["/a", "/注文/:id"]);
        assert_eq!(
            the(&plan["test_instructions"], "id", "page:/a")["route"][0]["url"],
            "/a?x=1&y=2"
        );
    }
}

#[test]
fn new_pages_are_planned_at_once_and_reach_the_board() {
    let project =
        Project::with_config("coverage: {ignore: [{url: /internal/*, reason: not ours}]}");
    project.write(
        "pages.txt",
        "/\n/delivery?token=a1b2c3d4e5\n/admin\n/internal/jobs",
    );
    project.measure(&fixture(SHOP));
    let before = project.ok(&["plan", "--json"]).json();
    let after = project
        .ok(&["plan", "--json", "--sitemap", "pages.txt"])
        .json();
    let mut added = planned_pages(&after);
    added.retain(|page| !planned_pages(&before).contains(page));
    assert_eq!(added, ["/admin", "/delivery"]);
    assert_eq!(project.ok(&["plan", "--json"]).json(), after);
    assert_nowhere(&project, "a1b2c3d4e5");

    let coverage = project.measure(&lab("unsharded"));
    assert_eq!(
        the(&coverage["pages"], "id", "page:/delivery")["state"],
        "untested"
    );
    assert!(!texts(&coverage["pages"], "pattern").contains(&"/internal/jobs"));
}

#[test]
fn a_finished_loop_lists_the_pages_that_it_lacks_and_opens_nothing() {
    let project = Project::with_config("coverage_threshold: {target_percentage: 1}");
    project.write("pages.txt", "/delivery");
    project.measure(&fixture(SHOP));
    let before = project.workspace();
    project
        .run(&["plan", "--exit-code", "--sitemap", "pages.txt"])
        .exits(10)
        .says("the report lacks 1 page")
        .says("/delivery");
    assert!(project.workspace() == before);
}

#[test]
fn the_parts_of_an_index_are_read_where_the_index_is() {
    let other = bystander();
    let parts = [
        format!("{}/maps/a.xml.gz", other.url),
        format!("{}/index.xml", other.url),
    ];
    let listing = index(&[&parts[0], &parts[1]]);
    let served = listing.clone();
    let server = Server::start(move |request, earlier| match &*request.path {
        _ if earlier == 0 => Answer::new(429, &[("retry-after", "0")], ""),
        "/sitemap.xml" => Answer::new(301, &[("location", "/index.xml")], ""),
        "/index.xml" => Answer::new(200, &[], &served),
        _ => Answer::new(200, &[], gzip(&urlset(&["https://shop.example/a"]))),
    });
    let project = Project::new();
    assert_eq!(
        planned_pages(
            &project
                .ok(&plan(&format!("{}/sitemap.xml", server.url)))
                .json()
        ),
        ["/a"]
    );
    assert!(paths(&server).contains(&"/maps/a.xml.gz".to_owned()));

    project.write("maps/index.xml", listing);
    project
        .run(&plan("maps/index.xml"))
        .exits(3)
        .says("save it as");
    project.write("maps/a.xml.gz", gzip("/b"));
    assert_eq!(
        planned_pages(&project.ok(&plan("maps/index.xml")).json()),
        ["/b"]
    );
    assert!(other.requests().is_empty());
}

#[test]
fn a_bad_file_is_named_with_its_cause_and_opens_no_iteration() {
    let whole = urlset(&["https://shop.example/a"]);
    let cases: [(Vec<u8>, &str); 7] = [
        (Vec::new(), "lists no page"),
        ("/a\nshop.example/b".into(), "line 2"),
        ("<!doctype html><html></html>".into(), "no sitemap"),
        (whole[..whole.len() - 9].into(), "cut off"),
        (gzip(&whole)[..40].into(), "cannot unpack"),
        (gzip(&" ".repeat(1 << 20)).repeat(51), "limit of 50 MiB"),
        (index(&["/a", "/b", "/c"]).into(), "discovery.max_sitemaps"),
    ];
    let project = Project::with_config("discovery: {max_sitemaps: 2}");
    for (content, cause) in cases {
        project.write("map", content);
        project.run(&plan("map")).exits(3).says("map: ").says(cause);
    }
    assert!(!project.path("othello-out/logs/iteration-1").exists());
}

#[test]
fn a_server_that_fails_is_exit_4() {
    let other = bystander();
    let url = other.url.clone();
    let server = Server::start(move |request, _| match &*request.path {
        "/away" => Answer::new(302, &[("location", &url)], ""),
        "/loop" => Answer::new(302, &[("location", "/loop")], ""),
        "/cut" => cut_off("/a\n/b"),
        "/slow" => Answer::Never,
        _ => Answer::new(500, &[], ""),
    });
    for (path, seconds, cause) in [
        ("away", 60, "another origin"),
        ("loop", 60, "more than 5 times"),
        ("cut", 60, "cut off"),
        ("slow", 1, "timed out"),
        ("broken", 60, "500"),
    ] {
        let project = Project::with_config(&format!("timeout_seconds: {seconds}"));
        project
            .run(&plan(&format!("{}/{path}", server.url)))
            .exits(4)
            .says(cause);
    }
    assert!(other.requests().is_empty());
}
