//! The config's text as a value, or else what in it is mistyped.

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;
use serde_saphyr::budget::BudgetBreach;

use super::UniqueKeys;
use crate::lang::tr;
use crate::text::pattern;

/// As deep as serde_json goes.
const MAX_DEPTH: usize = 128;
const MAX_EXPANDED_BYTES: usize = 16 << 20;

pub fn json(text: &str) -> Result<Value> {
    ensure!(
        !text.trim().is_empty(),
        tr!("it is empty", "ファイルが空です")
    );
    match serde_json::from_str(text) {
        Ok(UniqueKeys(value)) => Ok(value),
        Err(error) => Err(explain(&error.to_string(), text, error.line(), false)),
    }
}

/// The parser merges `<<`, and refuses a repeated key, a `!tag` and aliases that would expand without bound.
pub fn yaml(text: &str) -> Result<Value> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_total_scalar_bytes: MAX_EXPANDED_BYTES,
            enforce_alias_anchor_ratio: false,
        },
        reject_unsupported_tags: true,
        // `No`, `007` and `1_000` may be the names of features. `Lenient` reads them as their keys want.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        // The lines around an error may hold a password.
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line() as usize);
        if matches!(error, serde_saphyr::Error::UnknownAnchor { .. }) {
            return anyhow!(tr!(
                "line {line} has a value that begins with `*`, which YAML takes for an alias; put the value in quotes",
                "{line} 行目の `*` で始まる値は、YAML ではエイリアスとみなされます。値を引用符で囲んでください"
            ));
        }
        match error.budget_breach() {
            Some(BudgetBreach::Depth { .. }) => too_deep(line),
            Some(_) => anyhow!(tr!(
                "its YAML aliases expand past the limit of 16 MiB or a million values; write the values out",
                "YAML のエイリアスを展開すると上限（16 MiB、または値 100 万個）を超えます。値を直接書いてください"
            )),
            None => explain(&error.render_with_formatter(&serde_saphyr::UserMessageFormatter), text, line, true),
        }
    })
}

fn too_deep(line: usize) -> anyhow::Error {
    anyhow!(tr!(
        "line {line} is nested deeper than the limit of {MAX_DEPTH} levels",
        "{line} 行目の入れ子が上限の {MAX_DEPTH} 段を超えています"
    ))
}

fn explain(error: &str, text: &str, line: usize, is_yaml: bool) -> anyhow::Error {
    if error.contains("recursion limit") {
        return too_deep(line);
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
        None => anyhow!(error.to_owned()),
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
