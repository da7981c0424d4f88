//! Media queries.

use std::cmp::Ordering;

use cssparser::{Parser, Token};

use super::condition::{self, Truth, both, eat, negate};
use super::parsing::{Parsed, invalid};

/// What was recorded of the browser. Every other feature has Playwright's default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Device {
    pub width: u32,
    pub height: u32,
    pub dark: bool,
    pub touch: bool,
}

enum Feature {
    Number(f32),
    Keyword(&'static str),
}

impl Device {
    pub fn matches(self, queries: &str) -> bool {
        let mut input = Parser::new(queries);
        input.is_exhausted()
            || input
                .parse_comma_separated_ignoring_errors(|input| self.query(input))
                .contains(&Some(true))
    }

    fn query(self, input: &mut Parser) -> Parsed<Truth> {
        if let Ok(truth) = input.try_parse(|input| self.condition(input)) {
            return Ok(truth);
        }
        let negated = !eat(input, "only") && eat(input, "not");
        let medium = input.expect_ident()?.to_ascii_lowercase();
        let mut truth = Some(medium == "screen" || medium == "all");
        if eat(input, "and") {
            truth = both(truth, self.condition(input)?);
        }
        Ok(if negated { negate(truth) } else { truth })
    }

    pub fn condition(self, input: &mut Parser) -> Parsed<Truth> {
        condition::evaluate(input, &|function, input| match function {
            Some(_) => invalid(),
            None => input
                .try_parse(|input| self.range(input))
                .or_else(|_| self.plain(input))
                .map(Some),
        })
    }

    /// `(hover)`, `(pointer: fine)` or `(min-width: 40em)`.
    fn plain(self, input: &mut Parser) -> Parsed<bool> {
        let written = input.expect_ident()?.to_ascii_lowercase();
        let name = written.strip_prefix("-webkit-").unwrap_or(&written);
        let (name, excluded) = match name.split_at_checked(4) {
            Some(("min-", name)) => (name, Some(Ordering::Less)),
            Some(("max-", name)) => (name, Some(Ordering::Greater)),
            _ => (name, None),
        };
        let has_value = input.try_parse(Parser::expect_colon).is_ok();
        Ok(match self.feature(name)? {
            Feature::Keyword(actual) if has_value => {
                input.expect_ident()?.eq_ignore_ascii_case(actual)
            }
            Feature::Keyword(actual) => !matches!(actual, "none" | "no-preference"),
            Feature::Number(actual) if has_value => {
                let is_length = name.ends_with("width") || name.ends_with("height");
                if is_length
                    && input
                        .try_parse(|input| {
                            input
                                .expect_number()
                                .ok()
                                .filter(|&number| number != 0.0)
                                .ok_or(())
                        })
                        .is_ok()
                {
                    return invalid();
                }
                let order = actual.total_cmp(&self.product(input)?);
                excluded.map_or(order.is_eq(), |excluded| order != excluded)
            }
            Feature::Number(actual) => actual != 0.0,
        })
    }

    /// `(width >= 40rem)` or `(400px < width <= 700px)`.
    fn range(self, input: &mut Parser) -> Parsed<bool> {
        let mut left = self.product(input)?;
        let mut holds = true;
        loop {
            let wanted = match input.next()? {
                Token::Delim('<') => Ordering::Less,
                Token::Delim('>') => Ordering::Greater,
                Token::Delim('=') => Ordering::Equal,
                _ => return invalid(),
            };
            let or_equal = eat_sign(input, '=');
            let right = self.product(input)?;
            holds &= left.total_cmp(&right) == wanted || or_equal && left == right;
            if input.is_exhausted() {
                return Ok(holds);
            }
            left = right;
        }
    }

    fn feature(self, name: &str) -> Parsed<Feature> {
        let (width, height) = (self.width as f32, self.height as f32);
        let choose = |test, yes, no| Feature::Keyword(if test { yes } else { no });
        Ok(match name {
            "width" | "device-width" | "inline-size" => Feature::Number(width),
            "height" | "device-height" | "block-size" => Feature::Number(height),
            "aspect-ratio" | "device-aspect-ratio" => Feature::Number(width / height),
            "resolution" | "device-pixel-ratio" | "transform-3d" => Feature::Number(1.0),
            "color" => Feature::Number(8.0),
            "color-index" | "grid" | "monochrome" => Feature::Number(0.0),
            "orientation" => choose(height >= width, "portrait", "landscape"),
            "hover" | "any-hover" => choose(self.touch, "none", "hover"),
            "pointer" | "any-pointer" => choose(self.touch, "coarse", "fine"),
            "prefers-color-scheme" => choose(self.dark, "dark", "light"),
            "prefers-contrast" | "prefers-reduced-motion" | "prefers-reduced-transparency" => {
                Feature::Keyword("no-preference")
            }
            "forced-colors" => Feature::Keyword("none"),
            "color-gamut" => Feature::Keyword("srgb"),
            "display-mode" => Feature::Keyword("browser"),
            "dynamic-range" => Feature::Keyword("standard"),
            "overflow-block" | "overflow-inline" => Feature::Keyword("scroll"),
            "scripting" => Feature::Keyword("enabled"),
            "update" => Feature::Keyword("fast"),
            _ => return invalid(),
        })
    }

    fn sum(self, input: &mut Parser) -> Parsed<f32> {
        let mut total = self.product(input)?;
        loop {
            if eat_sign(input, '+') {
                total += self.product(input)?;
            } else if eat_sign(input, '-') {
                total -= self.product(input)?;
            } else {
                return Ok(total);
            }
        }
    }

    /// Also reads a ratio, such as `16 / 9`.
    fn product(self, input: &mut Parser) -> Parsed<f32> {
        let mut total = self.quantity(input)?;
        loop {
            if eat_sign(input, '*') {
                total *= self.quantity(input)?;
            } else if eat_sign(input, '/') {
                total /= self.quantity(input)?;
            } else {
                return Ok(total);
            }
        }
    }

    pub fn quantity(self, input: &mut Parser) -> Parsed<f32> {
        let function = match input.next()? {
            Token::Number { value, .. } => return Ok(*value),
            Token::Dimension { value, unit, .. } => {
                return Ok(value * self.unit(&unit.to_ascii_lowercase())?);
            }
            Token::Ident(name) => {
                return match self.feature(&name.to_ascii_lowercase())? {
                    Feature::Number(value) => Ok(value),
                    Feature::Keyword(_) => invalid(),
                };
            }
            Token::ParenthesisBlock => "calc".into(),
            Token::Function(name) => name.to_ascii_lowercase(),
            _ => return invalid(),
        };
        let arguments = input
            .parse_nested_block(|input| input.parse_comma_separated(|input| self.sum(input)))?;
        match (function.as_str(), arguments.as_slice()) {
            ("calc", [value]) => Ok(*value),
            ("clamp", [low, value, high]) => Ok(value.min(*high).max(*low)),
            ("min", values) => Ok(values.iter().copied().fold(f32::MAX, f32::min)),
            ("max", values) => Ok(values.iter().copied().fold(f32::MIN, f32::max)),
            _ => invalid(),
        }
    }

    /// In pixels, or dots to the pixel. A query's `em` is the browser's font size, not the page's.
    fn unit(self, unit: &str) -> Parsed<f32> {
        Ok(match unit {
            "px" | "dppx" | "x" => 1.0,
            "em" | "rem" | "pc" => 16.0,
            "ch" | "ex" => 8.0,
            "pt" => 96.0 / 72.0,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            "mm" => 96.0 / 25.4,
            "vw" => self.width as f32 / 100.0,
            "vh" => self.height as f32 / 100.0,
            "dpi" => 1.0 / 96.0,
            "dpcm" => 2.54 / 96.0,
            _ => return invalid(),
        })
    }
}

fn eat_sign(input: &mut Parser, sign: char) -> bool {
    input.try_parse(|input| input.expect_delim(sign)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::Device;

    const PHONE: Device = Device {
        width: 400,
        height: 800,
        dark: true,
        touch: true,
    };

    #[test]
    fn queries_are_judged_against_the_device() {
        for query in [
            "",
            "print, only screen and (max-width: 25em)",
            "not all and (min-width: 401px)",
            "(320px < width <= calc(20rem + 2 * 40px))",
            "(hover: none) and (pointer: coarse) and (prefers-color-scheme: dark)",
            "(bogus) or (max-aspect-ratio: 1 / 2)",
        ] {
            assert!(PHONE.matches(query), "{query}");
        }
        for query in [
            "print",
            "(max-width: 399.98px)",
            "(width > 400px)",
            "(hover)",
            "not (bogus)",
            "screen and",
            "(prefers-reduced-motion)",
        ] {
            assert!(!PHONE.matches(query), "{query}");
        }
    }
}
