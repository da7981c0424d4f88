//! The words by which Othello guesses live in data/words. A list in the code may hold only names that a
//! standard or a tool has fixed, and tests/expected/fixed-names.txt has all of those.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Comments, unit tests, the parameters of closures, and the escapes of regular expressions.
static NO_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let parts = [
        r"(?m)^\s*(//|/?\*).*$",
        r"#\[cfg\(test\)\]\nmod tests \{(?s:.*)",
        r#"[(&\s]\|[^|"\n]*\|\s"#,
        r"\\p\{\w+\}|\\[a-zA-Z]",
    ];
    Regex::new(&parts.join("|")).unwrap()
});

/// The alternatives of a regular expression, the patterns of a `match`, or three texts with commas between them.
static LIST: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"[a-z\p{Han}\p{Hiragana}\p{Katakana}ー]";
    let alternative = format!(r"[(?:^]*{word}(?:{word}|[?()-]| \??{word})*[)$*+]*");
    let text = format!(r#"["']{word}(?:{word}| )*["']"#);
    Regex::new(&format!(
        r"(?:{alternative}\|)+{alternative}|(?:{text}\s*\|\s*)+{text}|(?:{text},\s*){{2,}}{text}"
    ))
    .unwrap()
});

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[a-z]{3,}|[^\x00-\x7f]+").unwrap());

/// The words of each list in the code.
fn lists_in(code: &str) -> Vec<BTreeSet<String>> {
    let code = NO_WORDS.replace_all(code, "");
    let words =
        |list: &str| BTreeSet::from_iter(WORD.find_iter(list).map(|word| word.as_str().to_owned()));
    LIST.find_iter(&code)
        .map(|list| words(list.as_str()))
        .collect()
}

/// Each list of the product's code, with its file.
fn all_lists() -> Vec<(String, BTreeSet<String>)> {
    let mut lists = Vec::new();
    for folder in ["src", "templates", "npm/othello-coverage"] {
        for file in walkdir::WalkDir::new(Path::new(ROOT).join(folder)) {
            let path = file.unwrap().into_path();
            let name = path
                .strip_prefix(ROOT)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/");
            let is_code = name.ends_with(".rs") || name.ends_with("js");
            // `lang.rs` has a table of translations, which Othello prints and never matches.
            let is_left_out = ["/tests.rs", "/testing.rs", "src/lang.rs"]
                .iter()
                .any(|end| name.ends_with(end));
            if is_code && !is_left_out {
                let code = std::fs::read_to_string(&path).unwrap();
                lists.extend(lists_in(&code).into_iter().map(|list| (name.clone(), list)));
            }
        }
    }
    lists
}

fn fixed_names() -> BTreeSet<String> {
    let text =
        std::fs::read_to_string(Path::new(ROOT).join("tests/expected/fixed-names.txt")).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines
        .flat_map(str::split_whitespace)
        .map(str::to_owned)
        .collect()
}

#[test]
fn no_list_of_words_is_outside_data() {
    let fixed = fixed_names();
    let mut found = Vec::new();
    for (file, list) in all_lists() {
        let free = Vec::from_iter(list.difference(&fixed).cloned());
        if free.len() > 1 {
            found.push(format!("{file}: {}", free.join(" ")));
        }
    }
    assert!(
        found.is_empty(),
        "Move these to data/words:\n{}",
        found.join("\n")
    );
}

#[test]
fn a_list_is_found_however_it_is_written() {
    for (code, words) in [
        (r#"pattern!(A, r"\b(erase|wipe out)\b");"#, "erase out wipe"),
        (r#"pattern!(A, r"削除|消去");"#, "削除 消去"),
        (r#"matches!(word, "erase" | "wipe")"#, "erase wipe"),
        (
            "const A = ['erase',\n  'wipe', 'purge'];",
            "erase purge wipe",
        ),
        ("/^erase|wipes?$/i.test(label)", "erase wipes"),
    ] {
        let expected = BTreeSet::from_iter(words.split(' ').map(str::to_owned));
        assert_eq!(lists_in(code), [expected], "{code}");
    }
    assert!(lists_in("// erase|wipe\nwords.any(|word| word.is_empty() || other)").is_empty());
}
