//! Shows that long work is going on: a bar on a terminal, and a line now and then in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};

use super::terminal;
use crate::lang::{Lang, tr};
use crate::sync::lock;

const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub struct Progress {
    bar: ProgressBar,
    lang: Lang,
    last_line: Mutex<Instant>,
}

impl Progress {
    pub fn new(lang: Lang) -> Self {
        Self {
            lang,
            bar: ProgressBar::no_length().with_finish(ProgressFinish::AndClear),
            last_line: Mutex::new(Instant::now()),
        }
    }

    pub fn show(&self, done: usize, all: usize) {
        if !self.bar.is_hidden() {
            self.bar.set_length(all as u64);
            self.bar.set_position(done as u64);
        } else if self.is_line_due(Instant::now()) {
            terminal::say(tr!(
                self.lang,
                "Read {done} of {all} traces",
                "トレース {all} 件中 {done} 件を読み込みました"
            ));
        }
    }

    fn is_line_due(&self, now: Instant) -> bool {
        let mut last_line = lock(&self.last_line);
        let is_due = now.duration_since(*last_line) >= LOG_INTERVAL;
        if is_due {
            *last_line = now;
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_a_line_every_five_seconds() {
        let progress = Progress::new(Lang::En);
        let start = *lock(&progress.last_line);
        let due =
            (0..12).filter(|&second| progress.is_line_due(start + Duration::from_secs(second)));
        assert_eq!(due.collect::<Vec<_>>(), [5, 10]);
    }
}
