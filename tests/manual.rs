//! Users read "page or control" and "newly tested", and never the code's own words for those.

#![allow(clippy::unwrap_used)]

use std::fs::read_to_string;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use proc_macro2::{TokenStream, TokenTree};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;

/// Other katakana beside マス make another word, such as マスク.
static JARGON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\b(squares?|boards?|flipped)\b|(^|\P{Katakana})マス(\P{Katakana}|$)").unwrap()
});
static PLACEHOLDER_OR_NEWLINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{[^{}]*\}|\\n").unwrap());

const READMES: [&str; 6] = [
    "README.md",
    "README.ja.md",
    "benches/corpus/README.md",
    "benches/viewpoints/README.md",
    "fixtures/README.md",
    "npm/othello-coverage/README.md",
];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn files_under(folder: &str, ending: &str) -> Vec<PathBuf> {
    let files: Vec<PathBuf> = walkdir::WalkDir::new(in_repository(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.to_string_lossy().ends_with(ending))
        .collect();
    assert!(!files.is_empty(), "{folder} has no {ending} file");
    files
}

/// A page's text without its code. A `console` block stays, since it shows what Othello prints.
fn prose_of(markdown: &str) -> String {
    let mut prose = String::new();
    let mut is_code = false;
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                is_code = &*language != "console";
            }
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(text) if !is_code => {
                prose.push_str(&text);
                prose.push('\n');
            }
            _ => {}
        }
    }
    prose
}

/// The texts inside each `tr!`, one on each line and without their placeholders.
fn messages_in(tokens: TokenStream, is_in_a_message: bool) -> String {
    let mut messages = String::new();
    let mut last_name = String::new();
    for token in tokens {
        match token {
            TokenTree::Ident(name) => last_name = name.to_string(),
            TokenTree::Punct(sign) if sign.as_char() != '!' => last_name.clear(),
            TokenTree::Group(group) => {
                let is_a_message = is_in_a_message || last_name == "tr";
                messages.push_str(&messages_in(group.stream(), is_a_message));
                last_name.clear();
            }
            TokenTree::Literal(literal) if is_in_a_message => {
                let text = literal.to_string();
                messages.push_str(&PLACEHOLDER_OR_NEWLINE.replace_all(&text, " "));
                messages.push('\n');
            }
            _ => {}
        }
    }
    messages
}

fn lines_with_jargon(text: &str) -> Vec<&str> {
    text.lines().filter(|line| JARGON.is_match(line)).collect()
}

fn assert_is_plain(text: &str, place: &Path) {
    let found = lines_with_jargon(text);
    assert!(found.is_empty(), "{}: {found:#?}", place.display());
}

#[test]
fn the_search_reads_prose_and_output_but_no_code() {
    let prose = prose_of(
        "A square.\n\nThe `board` of a keyboard.\n\n```text\nflipped[]\n```\n\n```console\n2 flipped\n```\n",
    );
    assert_eq!(lines_with_jargon(&prose), ["A square.", "2 flipped"]);
}

#[test]
fn the_search_reads_messages_but_no_placeholder() {
    let source = r#"use lang::tr; #[doc = "A board."] fn f() { tr!(lang, "{square} is masked", "マスクします"); g("board"); tr!("a square", "別のマス") }"#;
    let messages = messages_in(source.parse().unwrap(), false);
    assert_eq!(
        lines_with_jargon(&messages),
        [r#""a square""#, r#""別のマス""#]
    );
}

#[test]
fn the_manual_has_no_jargon() {
    let mut pages = files_under("docs", ".md");
    // The design page is about the code, and uses its words.
    pages.retain(|page| !page.ends_with("design.md"));
    pages.extend(READMES.map(in_repository));
    for page in pages {
        assert_is_plain(&prose_of(&read_to_string(&page).unwrap()), &page);
    }
    let action = in_repository("action.yml");
    assert_is_plain(&read_to_string(&action).unwrap(), &action);
}

#[test]
fn no_message_has_jargon() {
    for file in files_under("src", ".rs") {
        let source = read_to_string(&file).unwrap();
        assert_is_plain(&messages_in(source.parse().unwrap(), false), &file);
    }
}

#[test]
fn the_help_has_no_jargon() {
    for lang in ["en", "ja"] {
        for stage in ["plan", "collect", "analyze", "report"] {
            let output = Command::new(env!("CARGO_BIN_EXE_othello"))
                .args([stage, "--lang", lang, "--help"])
                .output()
                .unwrap();
            assert!(output.status.success(), "{stage} has no help");
            assert_is_plain(&String::from_utf8_lossy(&output.stdout), Path::new(stage));
        }
    }
}
