//! Secrets that a page shows, and that nothing but the words before them gives away.

use itertools::Itertools;

use crate::evidence::mask::Secrets;
use crate::evidence::mask::names::calls_it_a_secret;
use crate::evidence::mask::randomness::is_random;
use crate::text::pattern;
use crate::words::RECOVERY_CODES;

const LONGEST_TEXT: usize = 500;
const LONGEST_LABEL: usize = 60;
/// Apps hand out recovery codes five or more at a time.
const FEWEST_CODES: usize = 4;

/// Is given the new texts of one frame's snapshots, in order.
#[derive(Default)]
pub struct TextWatcher {
    last_text: String,
    has_spoken_of_codes: bool,
    /// What has looked like a code since the snapshot began.
    codes: Vec<String>,
}

impl TextWatcher {
    pub fn read(&mut self, text: &str, secrets: &mut Secrets) {
        pattern!(
            CODES,
            &format!(
                "(?i-u:{})|{}",
                RECOVERY_CODES.english(),
                RECOVERY_CODES.japanese()
            )
        );
        pattern!(CODE, r"^[A-Za-z0-9]{4,}([- ][A-Za-z0-9]{4,}){0,4}$");
        let text = text.trim();
        if text.is_empty() || text.len() > LONGEST_TEXT {
            return;
        }
        if is_random(text) && calls_it_a_secret(&self.last_text) {
            secrets.add_token(text);
        }
        self.last_text.clear();
        if text.len() <= LONGEST_LABEL {
            self.last_text.push_str(text);
        }
        self.has_spoken_of_codes = self.has_spoken_of_codes || CODES.is_match(text);
        if self.has_spoken_of_codes {
            let lines = text.lines().map(str::trim);
            let codes = lines.filter(|line| line.len() >= 8 && CODE.is_match(line));
            self.codes.extend(codes.map(str::to_owned));
        }
    }

    /// Codes are alike in length, and most have a digit, as the words of a menu do not.
    pub fn end_snapshot(&mut self, secrets: &mut Secrets) {
        for alike in self
            .codes
            .drain(..)
            .unique()
            .into_group_map_by(String::len)
            .into_values()
        {
            let with_digits = alike.iter().filter(|code| code.contains(char::is_numeric));
            if with_digits.count() >= FEWEST_CODES {
                alike.iter().for_each(|code| secrets.add_token(code));
            }
        }
    }
}
