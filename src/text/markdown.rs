//! Untrusted text as quoted data.

use super::one_line;

/// A Markdown code span that nothing in `text` can close.
pub fn code_span(text: impl ToString) -> String {
    let text = one_line(&text.to_string());
    let longest = longest_backtick_run(&text);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{text}{pad}{fence}")
}

pub fn longest_backtick_run(text: &str) -> usize {
    let runs = text.split(|letter| letter != '`');
    runs.map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::code_span;

    #[test]
    fn quoted_text_cannot_leave_its_code_span() {
        assert_eq!(code_span("a"), "`a`");
        assert_eq!(code_span("`` b\n# c`"), "``` `` b # c` ```");
    }
}
