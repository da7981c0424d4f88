//! What all the parsers of CSS share.

/// CSS that cannot be parsed is skipped, as in a browser, so errors carry no detail.
pub type Parsed<T> = Result<T, cssparser::ParseError<()>>;

pub fn invalid<T>() -> Parsed<T> {
    Err(cssparser::ParseError::unexpected_token())
}

/// Takes what is left of the input as text.
pub fn remainder<'i>(input: &mut cssparser::Parser<'i>) -> &'i str {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start)
}
