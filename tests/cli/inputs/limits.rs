//! Files that would expand or recurse without bound are refused, within a cap on memory and processor time.

use crate::support::{Output, Project};

fn capped(args: &[&str], name: &str, content: &str) -> Output {
    let project = Project::new();
    project.write(name, content);
    project.run_capped(&[args, &[&format!("./{name}")]].concat())
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn yaml_aliases_that_would_expand_hugely_are_refused() {
    let tenfold = |level: usize| {
        format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{},", level - 1).repeat(10)
        )
    };
    let levels: String = (1..=9).map(tenfold).collect();
    let long = "x".repeat(40_000);
    // The parser allows so many repeats for each value in the file, so padding gets past its own limit.
    let padding = format!("pad: [{}]", "0,".repeat(20_000));
    for yaml in [
        format!("a0: &a0 {long}\nb: [{}]", "*a0,".repeat(100_000)),
        format!("a0: &a0 x\n{levels}"),
        format!("a0: &a0 {long}\n{levels}{padding}"),
        format!("a0: &a0 {{? {long} : 0}}\n{levels}{padding}"),
        format!("a0: &a0 []\n{levels}{padding}"),
    ] {
        let output = capped(&["plan", "--config"], "c.yml", &yaml);
        output
            .exits(2)
            .says("aliases expand past the limit of 16 MiB");
    }
}

#[test]
fn a_config_that_is_too_large_or_too_deep_is_refused() {
    let deep = "deeper than the limit of 128 levels";
    for (name, content, cause) in [
        ("c.yml", "# padding\n".repeat(110_000), "limit of 1 MiB"),
        ("c.yml", nested("[", "]", 400_000), deep),
        ("c.yml", nested("{a: ", "}", 200), deep),
        ("c.yml", "- ".repeat(100_000), deep),
        ("c.yml", "risk: &own [*own]".into(), "Recursive reference"),
        ("c.json", nested("[", "]", 400_000), deep),
    ] {
        capped(&["plan", "--config"], name, &content)
            .exits(2)
            .says(cause);
    }
}

#[test]
fn a_report_or_result_file_that_is_too_deep_is_refused() {
    let suites = nested(r#"[{"suites":"#, "}]", 200_000);
    let details = nested("[", "]", 200_000);
    for (content, cause) in [
        (
            format!(r#"{{"config":{{}},"suites":{suites}}}"#),
            "recursion limit",
        ),
        (
            format!(r#"{{"test_details":{details}}}"#),
            "recursion limit",
        ),
        (
            nested("<testsuite>", "</testsuite>", 200_000),
            "limit of 128 levels",
        ),
    ] {
        capped(&["collect"], "run", &content).exits(3).says(cause);
    }
}

#[test]
fn a_deep_sitemap_is_read() {
    let inner = nested("<a>", "</a>", 100_000);
    let xml = format!("<urlset>{inner}<url><loc>/deep</loc></url></urlset>");
    let args = ["plan", "--url", "http://127.0.0.1:1", "--sitemap"];
    capped(&args, "sitemap.xml", &xml).exits(0).says("/deep");
}

#[test]
fn deep_lists_in_a_story_are_refused_and_other_deep_markup_is_read() {
    let plan = |text: String| {
        let story = format!("# US001: Deep\n## Acceptance Criteria\n- it works\n## Notes\n{text}");
        capped(&["plan", "--story"], "story.md", &story)
    };
    for mark in ["- ", "> * ", "1. "] {
        let output = plan(format!("{}a", mark.repeat(200_000)));
        output.exits(3).says("deeper than the limit of 1000 levels");
    }
    for (open, close) in [(">", ""), ("[", "]"), ("*a ", "a* ")] {
        plan(nested(open, close, 50_000)).exits(0).says("it works");
    }
}
