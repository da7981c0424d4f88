//! Traces at and past the stated limits, under a cap on memory and time.

use crate::support::{Project, edited_trace, fixture, the};

const TRACE: &str = "shop/recorded/cart-a-product-goes-into-the-cart-guest/trace.zip";

/// The cart test's trace, with more snapshots.
fn with_snapshot(snapshots: &[String]) -> Project {
    let line = |html: &String| {
        format!(
            r#"{{"type":"frame-snapshot","snapshot":{{"callId":"x","phase":"after","pageId":"p","frameId":"f","frameUrl":"http://127.0.0.1:4310/big","html":{html},"timestamp":1e9,"isMainFrame":true}}}}"#
        )
    };
    let lines: Vec<_> = snapshots.iter().map(line).collect();
    let project = Project::new();
    project.write(
        "run/trace.zip",
        edited_trace(&fixture(TRACE), |name, text| {
            if name == "0-trace.trace" {
                format!("{}\n{}", text.trim_end(), lines.join("\n"))
            } else {
                text
            }
        }),
    );
    project
}

fn nested(depth: usize) -> String {
    format!(
        r#"["HTML",{{}},{}["BUTTON",{{}},"Deep"]{}]"#,
        r#"["DIV",{},"#.repeat(depth),
        "]".repeat(depth)
    )
}

#[test]
fn a_deep_dom_and_a_large_page_are_ordinary() {
    let row = |number| {
        format!(
            r#"["TR",{{}},["TD",{{}},"Item {number}"],["TD",{{}},["A",{{"href":"/items/{number}"}},"Open"]],["TD",{{}},["BUTTON",{{}},"Edit"]],["TD",{{}}]]"#
        )
    };
    let table = format!(
        r#"["HTML",{{}},["BODY",{{}},["TABLE",{{}},["TBODY",{{}},{}]]]]"#,
        (0..5000).map(row).collect::<Vec<_>>().join(",")
    );
    let project = with_snapshot(&[nested(290), table]);
    project.run_capped(&["collect", "run"]).exits(0);
    let coverage = project.analyze();
    the(&coverage["controls"], "name", "Deep");
    the(&coverage["controls"], "name", "Edit");
    the(&coverage["pages"], "pattern", "/items/:id");
}

#[test]
fn a_dom_past_a_limit_is_refused_by_name() {
    let twice = |index: usize| format!(r#"["DIV",{{}},[[1,{index}]],[[1,{index}]]]"#);
    let doubling = |first: String, index| [vec![first, twice(index)], vec![twice(0); 60]].concat();
    let wrapping = [
        vec![nested(1)],
        vec![r#"["DIV",{},[[1,0]]]"#.to_owned(); 1100],
    ]
    .concat();
    let attributes: Vec<_> = (0..20_000).map(|at| format!(r#""a{at}":"""#)).collect();
    for (snapshots, limit) in [
        (
            vec![nested(100_000)],
            "deeper than the limit of 1000 levels",
        ),
        (wrapping, "deeper than the limit of 1000 levels"),
        (
            doubling(r#"["DIV"]"#.into(), 0),
            "more than the limit of 1000000 nodes",
        ),
        (
            vec![format!(r#"["DIV"{}]"#, r#","""#.repeat(8_000_000))],
            "more than the limit of 1000000 nodes",
        ),
        (
            doubling(format!(r#"["P",{{}},"{}"]"#, "a".repeat(100_000)), 1),
            "more than the limit of 128 MiB of text",
        ),
        (
            vec![format!(r#"["P",{{{}}}]"#, attributes.join(","))],
            "more than the limit of 10000 attributes",
        ),
    ] {
        with_snapshot(&snapshots)
            .run_capped(&["collect", "run"])
            .exits(3)
            .says(limit);
    }
}

#[test]
fn a_file_or_a_line_past_its_limit_is_refused_by_name() {
    let header = "{\"version\":8,\"type\":\"context-options\"}\n";
    for (name, start, mib, limit) in [
        (
            "a.trace",
            header,
            200,
            "line 2 of a.trace is longer than the limit of 128 MiB",
        ),
        ("a.trace", header, 5000, "larger than the limit of 512 MiB"),
        (
            "report.json",
            r#"{"config": {"#,
            5000,
            "larger than the limit of 512 MiB",
        ),
    ] {
        let project = Project::new();
        project.write(name, start);
        // The rest is a hole, which takes no disk.
        let file = std::fs::File::options()
            .write(true)
            .open(project.path(name));
        file.unwrap().set_len(mib << 20).unwrap();
        project.run_capped(&["collect", name]).exits(3).says(limit);
    }
}

#[test]
fn a_zip_is_held_to_the_size_that_it_declares() {
    let zip = edited_trace(&fixture(TRACE), |_, text| text);
    // In the central directory, the unpacked size stands 22 bytes before an entry's name.
    let size_at = memchr::memmem::rfind(&zip, b"0-trace.trace").unwrap() - 22;
    for (size, cause) in [
        (600u32 << 20, "larger than the limit of 512 MiB"),
        (100, "larger than its declared"),
    ] {
        let (project, mut zip) = (Project::new(), zip.clone());
        zip[size_at..size_at + 4].copy_from_slice(&size.to_le_bytes());
        project.write("trace.zip", zip);
        project
            .run_capped(&["collect", "trace.zip"])
            .exits(3)
            .says("its entry 0-trace.trace")
            .says(cause);
    }
}
