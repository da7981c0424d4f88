//! Every message in the source has a Japanese one beside it.

#![allow(clippy::unwrap_used)]

use std::path::Path;
use std::sync::LazyLock;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use regex::Regex;

static JAPANESE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[。\p{Hiragana}\p{Katakana}\p{Han}]").unwrap());
static PROSE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"["\s(][A-Za-z][a-z]*[,:;]? [a-z]{2,}\b"#).unwrap());
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(await|const|async|function) |=>|: true|: false|: \{\w+\}, |^..?<").unwrap()
});

/// Their arguments are matched, counted in English alone, or never shown.
const NO_MESSAGES: [&str; 8] = [
    "pattern",
    "expect",
    "starts_with",
    "strip_prefix",
    "contains",
    "matches",
    "count",
    "#",
];

/// Words of CSS, of Playwright and of other tools; prompts for a model; and parts of ids and labels.
const LEFT_IN_ENGLISH: [&str; 20] = [
    "dom/css/declaration.rs: flow",
    "dom/css/dialect.rs: ",
    "dom/label.rs: select ",
    "drafts/spec.rs: expect, test",
    "drafts/values/samples.rs: ",
    "ingest/: Expected to fail, but passed.",
    "judge/sameness/on_a_page/likeness.rs: test id",
    "planning/brief.rs: othello s",
    "render/show/feature.rs: hazards:",
    "planning/model_wording.rs: You advise",
    "render/html/failures.rs: npx playwright",
    "render/junit.rs: evidence problem",
    "services/linear/api.rs: authentication error",
    "render/workbook/cases.rs: Call log:",
    "story/artifact.rs: must-test scenarios",
    "story/conventions.rs: npx playwright test",
    "story/refinement.rs: You review",
    "story/task/context.rs: Manual testing: skipped by policy",
    "story/task/mod.rs: Tests for Story",
    "workspace/git_ignore.rs: # Othello's own files",
];

/// The English sentences that are not in one pair of brackets with something Japanese.
fn untranslated(tokens: TokenStream, has_a_translation: bool, found: &mut Vec<String>) {
    let mut names = [String::new(), String::new()];
    for token in tokens {
        match &token {
            TokenTree::Ident(name) if name == "tests" && names[1] == "mod" => names[1] = "#".into(),
            TokenTree::Group(group) => {
                let name = if names[1] == "!" {
                    &names[0]
                } else {
                    &names[1]
                };
                let is_a_pair = |inner: TokenTree| match inner {
                    TokenTree::Group(list) if list.delimiter() != Delimiter::Bracket => false,
                    inner => JAPANESE.is_match(&inner.to_string()),
                };
                let is_paired = match group.delimiter() {
                    Delimiter::Bracket => has_a_translation,
                    Delimiter::Parenthesis => group.stream().into_iter().any(is_a_pair),
                    _ => false,
                };
                if !NO_MESSAGES.contains(&name.as_str()) {
                    untranslated(group.stream(), is_paired, found);
                }
            }
            TokenTree::Literal(text) => {
                let text = text.to_string();
                if !has_a_translation
                    && PROSE.is_match(&text)
                    && !CODE.is_match(&text)
                    && !JAPANESE.is_match(&text)
                {
                    found.push(text);
                }
            }
            _ => {}
        }
        if !matches!(&token, TokenTree::Ident(name) if name == "tests") {
            let name = if matches!(token, TokenTree::Group(_)) {
                String::new()
            } else {
                token.to_string()
            };
            names = [std::mem::take(&mut names[1]), name];
        }
    }
}

fn sentences_in(source: &str) -> Vec<String> {
    let mut found = Vec::new();
    untranslated(source.parse().unwrap(), false, &mut found);
    found
}

#[test]
fn the_search_tells_a_lone_message_from_a_pair() {
    let source = r#"fn f() { bail!("it is gone"); bail!(tr!("it is lost", "ありません")); x.context(format!("it has {n} parts")); }"#;
    assert_eq!(
        sentences_in(source),
        [r#""it is gone""#, r#""it has {n} parts""#]
    );
}

#[test]
fn no_message_lacks_its_japanese() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut lacking = Vec::new();
    for entry in walkdir::WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        let name = path
            .strip_prefix(&source)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        if !name.ends_with(".rs") || name.ends_with("tests.rs") || name.ends_with("testing.rs") {
            continue;
        }
        let is_left = |text: &String| {
            let mut places = LEFT_IN_ENGLISH
                .iter()
                .filter_map(|line| line.split_once(": "));
            places.any(|(place, words)| name.starts_with(place) && text.contains(words))
        };
        let found = sentences_in(&std::fs::read_to_string(&path).unwrap());
        lacking.extend(
            found
                .into_iter()
                .filter(|text| !is_left(text))
                .map(|text| format!("{name}: {text}")),
        );
    }
    assert!(lacking.is_empty(), "{}", lacking.join("\n"));
}

#[test]
fn no_text_of_the_report_is_written_in_one_language() {
    let (markup, words) = (
        Regex::new(r"(?s)\{[{%#].*?[}%#]\}").unwrap(),
        Regex::new(r#"(>|aria-label="|placeholder="|title=")[^<>"]*[A-Za-z]+ [a-z]{2,}[^<>"]*"#)
            .unwrap(),
    );
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("templates/report");
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "html" {
            let source = std::fs::read_to_string(&path).unwrap();
            let text = markup.replace_all(&source, "");
            let lone: Vec<_> = words
                .find_iter(&text)
                .map(|found| found.as_str())
                .filter(|text| !text.starts_with(">othello "))
                .collect();
            assert!(lone.is_empty(), "{}: {lone:?}", path.display());
        }
    }
}
