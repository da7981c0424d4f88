//! Dates in the format that a field shows, counted from the day of the run.

use jiff::civil::Date;

use crate::judge::volatile::read_date;
use crate::playwright::template;
use crate::text::pattern;

pub const BIRTHDAY: Date = jiff::civil::date(1990, 4, 15);

/// The format that a hint spells out or gives an example of.
pub fn format_in(hint: &str) -> Option<String> {
    pattern!(
        SPELT,
        r"(?i)yyyy[-/.年]?mm[-/.月]?dd日?|(mm[-/.]dd|dd[-/.]mm)[-/.]yyyy"
    );
    let spelt = SPELT.find(hint).map(|found| found.as_str().to_uppercase());
    spelt.or_else(|| Some(read_date(hint)?.1))
}

pub fn days_until(date: Date, today: Date) -> i32 {
    (date - today).get_days()
}

/// A value with its date counted from today, if that date is near.
pub fn relative(value: &str, today: Date) -> String {
    match template::near_day(value, today) {
        Some(near) => value.replace(&near.text, &template::day(near.offset, &near.format)),
        None => value.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_near_date_moves_with_the_calendar_and_keeps_its_format() {
        let today = jiff::civil::date(2026, 12, 29);
        for (value, expected) in [
            ("2026/12/27", "{today-2:YYYY/MM/DD}"),
            ("2027年1月5日", "{today+7:YYYY年M月D日}"),
            ("30.12.2026", "{today+1:DD.MM.YYYY}"),
            ("2026-12-30T10:00", "{today+1:YYYY-MM-DD}T10:00"),
            ("1990-04-15", "1990-04-15"),
            ("2026-13-45", "2026-13-45"),
        ] {
            assert_eq!(super::relative(value, today), expected);
        }
    }
}
