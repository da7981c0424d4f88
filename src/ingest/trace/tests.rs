//! Damaged traces are read or refused, and what is read can be drawn and analyzed. Caches change no result.

use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::picture::SheetParts;
use super::{PageCache, picture, read};
use crate::analysis;
use crate::analysis::context::Request;
use crate::board::inputs::Inputs;
use crate::config::Config;
use crate::evidence::Iteration;
use crate::evidence::mask::{Masker, Secrets, Variables};
use crate::ingest::archive::Archive;
use crate::suite::Suite;
use crate::testing::{check, fixture, mutated_bytes, mutated_json};

const TRACES: [&str; 3] = [
    "shop/recorded/browse-the-size-guide-opens-in-its-own-window-guest/trace.zip",
    "shop/recorded/checkout.signed-in-checkout-shows-the-total-of-the-cart-signed-in/trace.zip",
    "lab/recorded/credit-1.40/places-iframe/trace.zip",
];

/// Whether the trace could be read.
fn go_through(zip: Vec<u8>, cache: &PageCache) -> bool {
    let config = Config::default();
    let (variables, mut secrets) = (
        Variables::new(&config, std::iter::empty()),
        Secrets::default(),
    );
    let Ok(mut archive) = Archive::from_bytes(zip) else {
        return false;
    };
    let Ok((recording, _)) = read(
        &mut archive,
        Default::default(),
        cache,
        &variables,
        &mut secrets,
    ) else {
        return false;
    };
    let masker = Masker::new(secrets);
    let last = recording.snapshot_views.len().saturating_sub(1);
    picture::draw(
        &mut archive,
        Default::default(),
        &[last],
        cache,
        &SheetParts::default(),
        &masker,
    )
    .expect("what was read can be drawn");
    let json = serde_json::to_string(&recording).unwrap();
    let stored = serde_json::from_str(&masker.mask_json(&json).unwrap());
    let mut stored = stored.expect("what was stored can be read");
    crate::judge::request::judge_all(vec![&mut stored]);
    let iterations = [Iteration {
        number: 1,
        recordings: vec![stored],
        ..Iteration::default()
    }];
    let (coverage, _) = analysis::analyze(&Request {
        set_aside: &[],
        inputs: &Inputs {
            walks: &[],
            config: &config,
            iterations: &iterations,
            target_url: None,
            baseline: None,
            earlier: Vec::new(),
        },
        suite: &Suite::new(&iterations),
        iteration: &iterations[0],
        earlier: &[],
        baseline: None,
        viewpoint_rows: None,
        verdicts: &Default::default(),
        max_iterations: 10,
    });
    assert_eq!(coverage.tests.total, 1);
    true
}

fn entries(zip: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let listing = zip::ZipArchive::new(Cursor::new(&zip)).unwrap();
    let names: Vec<_> = listing.file_names().flatten().map(String::from).collect();
    let mut archive = Archive::from_bytes(zip.clone()).unwrap();
    let entry = |name: String| archive.read(&name).unwrap().map(|bytes| (name, bytes));
    names.into_iter().filter_map(entry).collect()
}

fn zipped<'e>(entries: impl Iterator<Item = (&'e String, &'e Vec<u8>)>) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_trace_with_a_damaged_stream_never_panics() {
    let cache = PageCache::new(Vec::new());
    for trace in TRACES {
        assert!(go_through(fixture(trace), &cache), "{trace}");
        let entries = entries(fixture(trace));
        let is_stream = |name: &str| name.ends_with(".trace") || name.ends_with(".network");
        for (stream, original) in entries
            .iter()
            .filter(|(name, bytes)| is_stream(name) && bytes.len() > 2000)
        {
            let mutants =
                prop_oneof![4 => mutated_json(original), 1 => mutated_bytes(original.clone())];
            check(15, mutants, |mutant| {
                let entries = entries.iter().map(|(name, bytes)| {
                    (name, if name == stream { &mutant.bytes } else { bytes })
                });
                go_through(zipped(entries), &cache);
            });
        }
    }
}

#[test]
fn a_damaged_zip_never_panics() {
    let cache = PageCache::new(Vec::new());
    check(60, mutated_bytes(fixture(TRACES[0])), |mutant| {
        go_through(mutant.bytes, &cache);
    });
}

#[test]
fn a_trace_reads_the_same_whatever_was_read_before_it() {
    let variables = Variables::new(&Config::default(), std::iter::empty());
    let masker = Masker::new(Secrets::default());
    let results = |path: &Path, cache: &PageCache, sheets: &SheetParts| {
        let mut archive = Archive::open_zip(path).unwrap();
        let (recording, _) = read(
            &mut archive,
            Default::default(),
            cache,
            &variables,
            &mut Secrets::default(),
        )
        .unwrap();
        let last = recording.snapshot_views.len().saturating_sub(1);
        let drawings = picture::draw(
            &mut archive,
            Default::default(),
            &[last],
            cache,
            sheets,
            &masker,
        )
        .unwrap();
        let pictures = Vec::from_iter(drawings.iter().map(|drawing| &drawing.picture));
        serde_json::to_string(&(recording, pictures)).unwrap()
    };
    let suite = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/fixtures/booking/recorded/suite"
    );
    let files = walkdir::WalkDir::new(suite)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let traces = Vec::from_iter(files.filter(|file| file.file_name() == "trace.zip"));
    assert!(traces.len() > 5);
    let (cache, sheets) = (PageCache::new(Vec::new()), SheetParts::default());
    for trace in traces.iter().map(|file| file.path()) {
        let alone = results(trace, &PageCache::new(Vec::new()), &SheetParts::default());
        assert_eq!(results(trace, &cache, &sheets), alone, "{trace:?}");
    }
}

/// Each request of a lab test that is no plain GET, as the control that caused it, its intent, its operation and what it carries.
fn judged_requests(test: &str) -> Vec<String> {
    let zip = fixture(&format!("lab/recorded/requests/requests-{test}/trace.zip"));
    let variables = Variables::new(&Config::default(), std::iter::empty());
    let mut archive = Archive::from_bytes(zip).unwrap();
    let (cache, mut secrets) = (PageCache::new(Vec::new()), Secrets::default());
    let (mut recording, _) = read(
        &mut archive,
        Default::default(),
        &cache,
        &variables,
        &mut secrets,
    )
    .unwrap();
    assert!(
        !serde_json::to_string(&recording)
            .unwrap()
            .contains("pistachio")
    );
    crate::judge::request::judge_all(vec![&mut recording]);
    let mut lines = Vec::new();
    for step in &recording.steps {
        for request in step.requests().iter().filter(|own| own.method != "GET") {
            let label = recording.control(step.control).unwrap().label();
            let (intent, operation, carries) = (
                request.intent,
                &request.operation,
                request.carries.join(" "),
            );
            lines.push(crate::text::fold_space(&format!(
                "{label}: {intent:?} {operation} {carries}"
            )));
        }
    }
    lines
}

#[test]
fn a_request_is_judged_by_its_body_and_not_by_its_url() {
    let expected = [
        "Save author: Writes 夏目漱石",
        "Attach: Writes 夏目漱石",
        "Notes: Reads notes",
        "Jot: Writes addNote",
        "First look: Reads inbox,Inbox,4e4e4e4e4e4e",
        "Second look: Reads Inbox,4e4e4e4e4e4e",
        "Tidy: Writes Tidy,7b7b7b7b7b7b",
        "Count me: Reports",
        "Save user: Writes 金之助",
    ];
    assert_eq!(judged_requests("sends-requests"), expected);
}

#[test]
fn a_step_has_the_frames_that_it_sent_without_their_data() {
    let expected = ["Watch: Writes addMonitor Kettle", "Tags: Reads getTags"];
    assert_eq!(judged_requests("sends-frames"), expected);
}

#[test]
fn a_sign_up_is_a_write_even_at_the_address_of_the_sign_in() {
    let expected = ["Create account: Writes ada", "Sign in: SignsIn ada"];
    assert_eq!(judged_requests("signs-up-and-then-in"), expected);
}
