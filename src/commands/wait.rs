//! `collect --wait`: waits until an agent has written its result file.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::context::Context;
use crate::exit::Exit;
use crate::ingest::json::{CutOff, parse_after_banner};
use crate::lang::tr;
use crate::services::http::{deadline_in, time_until};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// A file that is being overwritten can look broken for a moment.
const SETTLING_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Absent,
    HalfWritten,
    /// No further text could make it JSON.
    Broken,
    Whole,
}

/// The file that was waited for. A broken one ends the wait too, and reading it names the cause.
pub fn for_result(context: &Context, seconds: Option<u64>) -> Result<PathBuf> {
    let seconds = seconds.unwrap_or(context.config.playwright_agent.timeout_seconds);
    let path = context
        .workspace
        .agent_result(context.workspace.current_iteration());
    let shown = path.display().to_string();
    context.say(tr!(
        context.lang,
        "Waiting up to {seconds} s for {shown}",
        "{shown} を最大 {seconds} 秒待ちます"
    ));
    let deadline = deadline_in(seconds);
    let (mut content, mut state, mut changed_at) = (None, State::Absent, Instant::now());
    loop {
        let now = std::fs::read(&path).ok();
        if now != content {
            state = now.as_deref().map_or(State::Absent, state_of);
            (content, changed_at) = (now, Instant::now());
        }
        let is_late = time_until(deadline).is_zero();
        let cause = match state {
            State::Whole => return Ok(path),
            State::Broken if is_late || changed_at.elapsed() >= SETTLING_TIME => {
                return Ok(path);
            }
            State::Absent => tr!(
                "the agent has not written it",
                "エージェントが書き込んでいません"
            ),
            State::HalfWritten | State::Broken => {
                tr!("it is still half-written", "書き込みが終わっていません")
            }
        };
        if is_late {
            return Err(Exit::Service.because(tr!("{shown}: after {seconds} s {cause}. Wait again, or collect the test run without --wait", "{shown}: {seconds} 秒待ちましたが、{cause}。もう一度待つか、--wait なしでテストの実行結果を取り込んでください")));
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn state_of(bytes: &[u8]) -> State {
    // A write can stop in the middle of a character.
    let text = match std::str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => bytes,
    };
    let is_blank = crate::text::decode(text).is_ok_and(|text| text.trim().is_empty());
    match parse_after_banner::<serde_json::Value>(text) {
        Ok(_) => State::Whole,
        Err(error) if is_blank || error.is::<CutOff>() => State::HalfWritten,
        Err(_) => State::Broken,
    }
}

#[cfg(test)]
mod tests {
    use super::{State, state_of};

    #[test]
    fn every_beginning_of_a_result_is_half_written() {
        let result = "\u{feff}{\n \"test_details\": [{\"name\": \"申請\\u00e9\", \"healed\": false, \"duration_seconds\": -1.5e2, \"feature\": null}]\n}".as_bytes();
        for length in 0..result.len() {
            let beginning = &result[..length];
            assert_eq!(
                state_of(beginning),
                State::HalfWritten,
                "{}",
                String::from_utf8_lossy(beginning)
            );
        }
        assert_eq!(state_of(result), State::Whole);
        assert_eq!(state_of(br#"{"a": 1,, "#), State::Broken);
    }
}
