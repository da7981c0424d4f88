//! The fault runner's results: JSON lines, of which only the verdicts matter here.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::archive::read_file;
use crate::evidence::verdict::Verdict;
use crate::lang::tr;
use crate::text::{decode, pattern};

const NEWEST_FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Line {
    othello_faults: u32,
    verdict: Option<KeyedVerdict>,
}

#[derive(Deserialize)]
struct KeyedVerdict {
    key: String,
    #[serde(flatten)]
    verdict: Verdict,
}

pub fn recognises(head: &str) -> bool {
    head.trim_start().starts_with(r#"{"othello_faults":"#)
}

pub fn read(path: &Path) -> Result<Vec<(String, Verdict)>> {
    pattern!(KEY, "^[0-9a-f]{16}$");
    let (bytes, mut verdicts) = (read_file(path)?, Vec::new());
    for (text, number) in decode(&bytes)?.lines().zip(1..) {
        let line: Line = match serde_json::from_str(text) {
            // A line is empty, or a run was killed as it wrote.
            Err(error) if error.is_eof() => continue,
            line => line.with_context(|| {
                tr!(
                    "its line {number} is damaged",
                    "{number} 行目が壊れています"
                )
            })?,
        };
        ensure!(
            line.othello_faults <= NEWEST_FORMAT,
            tr!(
                "a later Othello wrote it; upgrade Othello",
                "新しい Othello で作成されています。Othello を更新してください"
            )
        );
        if let Some(KeyedVerdict { key, verdict }) = line.verdict {
            ensure!(
                KEY.is_match(&key),
                tr!(
                    "its line {number} is damaged",
                    "{number} 行目が壊れています"
                )
            );
            verdicts.push((key, verdict));
        }
    }
    Ok(verdicts)
}
