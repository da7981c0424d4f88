//! The config's text as a value, or else what in it is mistyped.

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use super::tree::{self, Tree};
use crate::lang::tr;
use crate::text::pattern;

/// The parser refuses far less, but only after a scan whose time grows with the square of the depth.
const MAX_OPEN_BRACKETS: usize = 1000;

pub fn json(text: &str) -> Result<Value> {
    ensure!(
        !text.trim().is_empty(),
        tr!("it is empty", "ファイルが空です")
    );
    match serde_json::from_str(text) {
        Ok(Tree(value)) => Ok(value),
        Err(error) => Err(explain(&error, text, error.line(), false)),
    }
}

pub fn yaml(text: &str) -> Result<Value> {
    let mut open = 0usize;
    for byte in text.bytes() {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        ensure!(
            open <= MAX_OPEN_BRACKETS,
            tr!(
                "its brackets are nested deeper than the limit of 128 levels",
                "括弧の入れ子が上限の 128 段を超えています"
            )
        );
    }
    tree::from_yaml(text).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        explain(&error, text, line, true)
    })
}

fn explain(error: &dyn std::error::Error, text: &str, line: usize, is_yaml: bool) -> anyhow::Error {
    let error = error.to_string();
    if error.contains(&tree::too_large()) || error.starts_with("repetition limit") {
        return anyhow!(tree::too_large());
    }
    if error.starts_with("recursion limit") {
        return anyhow!(tr!(
            "line {line} is nested deeper than the limit of 128 levels",
            "{line} 行目の入れ子が上限の 128 段を超えています"
        ));
    }
    // A parser notices a fault on its line, or on the next.
    let lines = text.lines().zip(1..).skip(line.saturating_sub(2)).take(2);
    let mut faults =
        lines.filter_map(|(line, number): (_, usize)| Some((number, fault(line, is_yaml)?)));
    match faults.next() {
        Some((number, fault)) => anyhow!(tr!(
            "{error}; line {number} has {fault}",
            "{error}。{number} 行目に{fault}"
        )),
        None => anyhow!(error),
    }
}

/// What Japanese input and text copied from a web page bring in, and an editor does not show.
pub fn odd_space(text: &str) -> Option<String> {
    if text.contains('\u{a0}') {
        Some(tr!(
            "a no-break space; use plain spaces",
            "ノーブレークスペースがあります。半角スペースにしてください"
        ))
    } else {
        text.contains(['\u{3000}', '：']).then_some(tr!(
            "a full-width space or colon; use plain spaces and colons",
            "全角のスペースかコロンがあります。半角にしてください"
        ))
    }
}

/// What a parser's message does not name.
fn fault(line: &str, is_yaml: bool) -> Option<String> {
    pattern!(QUOTED_BACKSLASH, r#""[^"\\]*\\[^"\\]"#);
    Some(match line.trim_start() {
        start if start.starts_with("```") => tr!(
            "a Markdown code fence; remove it",
            "コードブロックの記号（```）があります。削除してください"
        ),
        start if start.starts_with("//") || start.starts_with("/*") => tr!(
            "a comment of a kind that neither JSON nor YAML has; remove it",
            "書式にない形のコメントがあります。削除してください"
        ),
        _ if QUOTED_BACKSLASH.is_match(line) => tr!(
            "a backslash in double quotes; double it, or write paths with `/`",
            "二重引用符で囲まれたバックスラッシュがあります。2 つ重ねるか、パスを `/` で書いてください"
        ),
        _ if is_yaml && line.trim_start_matches(' ').starts_with('\t') => tr!(
            "a tab; use spaces",
            "タブがあります。スペースにしてください"
        ),
        _ => return odd_space(line),
    })
}
