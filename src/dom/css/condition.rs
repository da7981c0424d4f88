//! The `not`, `and` and `or` that `@media`, `@supports` and `@container` share.

use cssparser::{Parser, Token};

use super::parsing::{Parsed, invalid, remainder};

/// `None` is unknown, which stays unknown under `not` and counts as false in the end.
pub type Truth = Option<bool>;

/// Judges the inside of one pair of brackets, given the name of its function if it is one.
pub type Test<'t> = &'t dyn Fn(Option<&str>, &mut Parser) -> Parsed<Truth>;

pub fn both(left: Truth, right: Truth) -> Truth {
    match (left, right) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => left.and(right),
    }
}

pub fn negate(truth: Truth) -> Truth {
    truth.map(|holds| !holds)
}

pub fn eat(input: &mut Parser, keyword: &str) -> bool {
    input
        .try_parse(|input| input.expect_ident_matching(keyword))
        .is_ok()
}

pub fn evaluate(input: &mut Parser, test: Test) -> Parsed<Truth> {
    if eat(input, "not") {
        return term(input, test).map(negate);
    }
    let mut truth = term(input, test)?;
    loop {
        if eat(input, "and") {
            truth = both(truth, term(input, test)?);
        } else if eat(input, "or") {
            truth = negate(both(negate(truth), negate(term(input, test)?)));
        } else {
            return Ok(truth);
        }
    }
}

fn term(input: &mut Parser, test: Test) -> Parsed<Truth> {
    let function = match input.next()? {
        Token::ParenthesisBlock => None,
        Token::Function(name) => Some(name.to_ascii_lowercase()),
        _ => return invalid(),
    };
    input.parse_nested_block(|input| {
        let nested = input.try_parse(|input| match function {
            Some(_) => invalid(),
            None => input.parse_entirely(|input| evaluate(input, test)),
        });
        let truth =
            nested.or_else(|_| input.parse_entirely(|input| test(function.as_deref(), input)));
        remainder(input);
        Ok(truth.unwrap_or(None))
    })
}
