//! Text as JavaScript source.

/// A single-quoted literal that stays on one line and shows every character it holds.
pub fn js_string(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('\'');
    for character in text.chars() {
        let reorders_or_breaks =
            matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match character {
            '\'' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ if character.is_control() || reorders_or_breaks => {
                literal.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => literal.push(character),
        }
    }
    literal.push('\'');
    literal
}

/// A part of a regular expression literal that matches just this text.
pub fn regex_escape(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '^' | '$' | '.' | '*' | '+' | '?' | '(' | ')' | '[' | ']' | '{' | '}' | '|'
        | '/' => format!("\\{letter}"),
        _ if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') => {
            format!("\\u{:04x}", letter as u32)
        }
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_literal_cannot_be_broken_out_of() {
        assert_eq!(
            super::js_string("it's \\ 保存\n\r\u{2028}"),
            r"'it\'s \\ 保存\n\u000d\u2028'"
        );
    }
}
