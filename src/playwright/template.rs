//! Texts with parts that a test works out as it runs: a word that is new each time, and days counted from today.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::judge::volatile::{UNIQUE, read_date};
use crate::text::js::js_string;
use crate::text::pattern;

pub const DECLARE_UNIQUE: &str = "const unique = String(Date.now()).slice(-7);";

// `unique0` is `UNIQUE`.
pattern!(
    PLACEHOLDER,
    r"unique0|\{today([+-]\d{1,5})?(?::([YMD\-/. 年月日]+))?\}"
);

/// Stands for a day, in a format such as `YYYY/MM/DD`.
pub fn day(offset: i32, format: &str) -> String {
    format!("{{today{offset:+}:{format}}}")
}

/// A date as a text has it, and how many days after a run it lies.
pub struct NearDay {
    pub text: String,
    pub format: String,
    pub offset: i32,
}

/// The first date of a text. One that is further off is a fact, such as a birthday, and does not move with the calendar.
pub fn near_day(text: &str, today: Date) -> Option<NearDay> {
    let (date, format) = read_date(text)?;
    let offset = (date - today).get_days();
    (-31..=400).contains(&offset).then(|| NearDay {
        text: format_date(date, &format),
        format,
        offset,
    })
}

pub fn has_a_day(text: &str) -> bool {
    PLACEHOLDER
        .find_iter(text)
        .any(|found| found.as_str() != UNIQUE)
}

fn offset_and_format<'t>(found: &regex::Captures<'t>) -> (i32, &'t str) {
    let offset = found.get(1).and_then(|offset| offset.as_str().parse().ok());
    (
        offset.unwrap_or(0),
        found.get(2).map_or("YYYY-MM-DD", |format| format.as_str()),
    )
}

pub fn format_date(date: Date, format: &str) -> String {
    let (year, month, day) = (date.year(), date.month(), date.day());
    format
        .replace("YYYY", &year.to_string())
        .replace("MM", &format!("{month:02}"))
        .replace("DD", &format!("{day:02}"))
        .replace('M', &month.to_string())
        .replace('D', &day.to_string())
}

/// The text as a run would have it.
pub fn fill_in(text: &str, unique: &str, today: Date) -> String {
    let part = |found: &regex::Captures| match (&found[0], offset_and_format(found)) {
        (UNIQUE, _) => unique.to_owned(),
        (_, (offset, format)) => format_date(today.saturating_add(offset.days()), format),
    };
    PLACEHOLDER.replace_all(text, part).into_owned()
}

/// The text as a JavaScript expression.
pub fn expression(text: &str) -> String {
    // A long run of one letter is a text of some exact length.
    pattern!(COMPUTED, &format!("{}|x{{12,}}", PLACEHOLDER.as_str()));
    let call = |found: &regex::Captures| match (&found[0], offset_and_format(found)) {
        (UNIQUE, _) => "unique".to_owned(),
        (run, _) if run.starts_with('x') => format!("'x'.repeat({})", run.len()),
        (_, (offset, format)) => format!("day({offset}, '{format}')"),
    };
    let literal = js_string(text);
    match COMPUTED.captures(text) {
        None => literal,
        Some(found) if found[0].len() == text.len() => call(&found),
        Some(_) => {
            let plain = in_backticks(&literal);
            format!(
                "`{}`",
                COMPUTED.replace_all(&plain, |found: &regex::Captures| format!(
                    "${{{}}}",
                    call(found)
                ))
            )
        }
    }
}

/// A text with `${NAME}` in it as a JavaScript expression. `quote` makes one of each part between the variables.
pub fn with_variables(text: &str, variables: &[String], quote: fn(&str) -> String) -> String {
    pattern!(VARIABLE, r"\$\{(\w+)\}");
    let inside_a_template = |part: &str| {
        let code = quote(part);
        match code.chars().next() {
            Some('`') => code[1..code.len() - 1].to_owned(),
            _ if code == js_string(part) => in_backticks(&code),
            _ => format!("${{{code}}}"),
        }
    };
    let (mut code, mut done) = (String::new(), 0);
    for found in VARIABLE.captures_iter(text) {
        let (name, place) = (&found[1], found.get_match().range());
        if !variables.iter().any(|own| own == name) {
            continue;
        }
        let before = &text[..place.start];
        code += &inside_a_template(&before[done..]);
        code += &if before.ends_with('=') && before.contains('?') {
            format!("${{encodeURIComponent(process.env.{name} ?? '')}}")
        } else {
            format!("${{process.env.{name}}}")
        };
        done = place.end;
    }
    if done == 0 {
        return quote(text);
    }
    format!("`{code}{}`", inside_a_template(&text[done..]))
}

/// What stands between the backticks of a template that says the same as a literal in single quotes.
fn in_backticks(literal: &str) -> String {
    literal[1..literal.len() - 1]
        .replace('`', "\\`")
        .replace("${", "\\${")
        .replace("\\'", "'")
}

/// The function that [`expression`] calls for a day.
pub fn declare_day(is_typed: bool) -> String {
    let (number, string) = if is_typed {
        (": number", ": string")
    } else {
        ("", "")
    };
    format!(
        "function day(offset{number}, format{string}) {{
  const date = new Date();
  date.setDate(date.getDate() + offset);
  return format.replace(/YYYY|MM?|DD?/g, (part) => {{
    const value = part[0] === 'Y' ? date.getFullYear() : part[0] === 'M' ? date.getMonth() + 1 : date.getDate();
    return String(value).padStart(part.length, '0');
  }});
}}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_placeholders_of_a_text_become_code() {
        assert_eq!(expression("{today+7:YYYY/M/D}"), "day(7, 'YYYY/M/D')");
        assert_eq!(expression("${x} `a` unique0"), r"`\${x} \`a\` ${unique}`");
        assert_eq!(expression(r"'unique0' \' $5"), r"`'${unique}' \\' $5`");
        assert_eq!(expression("{today:'+x+'}"), r"'{today:\'+x+\'}'");
    }

    #[test]
    fn only_the_variables_of_a_step_are_read() {
        let code = |text| with_variables(text, &["KEY".to_owned()], expression);
        assert_eq!(
            code("/${KEY}/`unique0/${HOME}"),
            r"`/${process.env.KEY}/\`${unique}/\${HOME}`"
        );
        assert_eq!(
            code("/?k=${KEY}"),
            "`/?k=${encodeURIComponent(process.env.KEY ?? '')}`"
        );
        assert_eq!(code("${HOME}"), "'${HOME}'");
    }

    #[test]
    fn a_day_is_counted_across_the_end_of_a_year() {
        let today = jiff::civil::date(2026, 12, 29);
        assert_eq!(
            fill_in("{today+7:YYYY年M月D日} {today}", "", today),
            "2027年1月5日 2026-12-29"
        );
    }
}
