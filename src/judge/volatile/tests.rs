//! The cases of the rules for running text, and that all who ask this judge agree.

use super::Content::*;
use super::*;
use crate::dom::identity::fold_label;
use crate::dom::testing::{find, with_page};
use crate::judge::testing::check_table;
use crate::playwright::expected::{any_record, text_of};
use crate::urls::pattern::with_ids;

#[test]
fn each_part_of_a_text_is_judged_by_its_rule() {
    let cases = [
        (
            "Key ***API_KEY***",
            "API",
            Some((Secret, "is_the_mark_of_a_secret")),
        ),
        (
            "Added unique01",
            "unique",
            Some((Placeholder, "holds_a_placeholder")),
        ),
        (
            "550e8400-e29b-41d4-a716-446655440000",
            "e29b",
            Some((Id, "has_the_form_of_a_uuid")),
        ),
        (
            "Report for 2027-05-01",
            "05",
            Some((Date, "is_a_date_in_numbers")),
        ),
        (
            "2027年5月の予約",
            "年",
            Some((Date, "is_a_date_in_numbers")),
        ),
        ("Version 1.2.30", "2", None),
        ("Due at 9:30 p.m.", "p.m.", Some((Date, "is_a_time_of_day"))),
        ("10:00 amount due", "am", None),
        (
            "Due Sat, May 1st, 2027",
            "Sat",
            Some((Date, "is_a_number_beside_a_month")),
        ),
        (
            "更新日Dec 5",
            "Dec",
            Some((Date, "is_a_number_beside_a_month")),
        ),
        ("Market 5", "Mar", None),
        ("5 may fail", "may", None),
        (
            "Edited 3 days ago",
            "days",
            Some((Age, "says_how_long_ago")),
        ),
        ("合計 12800円", "128", Some((Amount, "has_a_currency_sign"))),
        (
            "Key k3j9x0qzpl made",
            "k3",
            Some((Id, "is_a_long_random_word")),
        ),
        (
            "Slow gallery a5455f",
            "a54",
            Some((MadeUp, "makes_a_name_unique")),
        ),
        (
            "Up for 3 days",
            "days",
            Some((Period, "counts_units_of_time")),
        ),
        (
            "Issue #12",
            "12",
            Some((Serial, "is_a_long_number_or_a_code")),
        ),
        ("Room 101", "101", None),
        (
            "Open on Monday",
            "Mon",
            Some((CalendarName, "names_a_month_or_a_day")),
        ),
        ("Welcome, Jan", "Jan", None),
    ];
    let cases = cases.map(|(text, piece, answer)| (text, (text, piece), answer));
    check_table(RULES, &cases, |find, (text, piece)| {
        let start = text.find(piece).unwrap();
        let covers = |(range, _): &Part| range.start <= start && start + piece.len() <= range.end;
        find(text)
            .into_iter()
            .find(covers)
            .map(|(_, content)| content)
    });
}

#[test]
fn where_two_rules_find_the_same_letters_the_earlier_decides() {
    let text = "$1490 at 10:30 May 5";
    let found = find_parts(text);
    let found = Vec::from_iter(
        found
            .into_iter()
            .map(|(range, content)| (&text[range], content)),
    );
    assert_eq!(
        found,
        [("$1490", Amount), ("10:30", Date), (" May 5", Date)]
    );
}

#[test]
fn dates_and_times_are_cut_out_of_a_text() {
    for (text, expected) in [
        ("Report for 2027-05-01", "Report for |"),
        ("Due Sat, May 1st, 2027 at 9:30 pm", "Due | at |"),
        ("2027年5月1日の予約", "|の予約"),
        ("Edited 3 days ago", "Edited |"),
        ("Order 11", "Order 11"),
        ("Monday", "Monday"),
    ] {
        assert_eq!(undated_parts(text).join("|"), expected);
    }
}

/// What one place in an app may show on two runs.
const TWO_RUNS: [[&str; 2]; 14] = [
    ["2027-05-01", "2028-12-24"],
    ["2027/5/1", "2027/12/24"],
    ["5/1/2027", "12/24/2027"],
    ["01.05.2027", "24.12.2027"],
    ["2027年5月1日", "2027年12月24日"],
    ["2027年5月", "2028年12月"],
    ["Sat, May 1st, 2027", "Friday, December 24th, 2027"],
    ["1 May", "24 Dec"],
    ["9:30 a.m.", "11:05 p.m."],
    ["9時30分", "23時05分"],
    ["just now", "about 2 hours ago"],
    ["5分前", "2時間前"],
    ["k3j9x0qzpl", "9f86d081884c"],
    [
        "550e8400-e29b-41d4-a716-446655440000",
        "f47ac10b-58cc-4372-a567-0e02b2c3d479",
    ],
];

/// What the id of a control, its locator and an assertion take from a text.
fn answers(text: &str) -> [String; 3] {
    let markup = format!("<button id=1>{text}</button><button>Close</button>");
    let locator = with_page(&markup, |page| page.locator(find(page, "1")).to_string());
    [
        fold_label(text),
        locator,
        text_of(text, true).unwrap().code(),
    ]
}

#[test]
fn ids_locators_and_assertions_leave_out_the_same_dates_and_ids() {
    for runs in TWO_RUNS {
        let [first, second] = runs.map(|data| answers(&format!("Open report ({data})")));
        assert_eq!(first, second, "{runs:?}");
    }
}

#[test]
fn none_of_them_takes_a_word_for_a_date() {
    for word in ["Market", "Decision", "Junior", "Monthly"] {
        for answer in answers(&format!("Open {word} 5")) {
            assert!(
                answer.to_lowercase().contains(&word.to_lowercase()),
                "{answer}"
            );
        }
    }
}

#[test]
fn a_draft_can_move_each_whole_date_in_numbers() {
    for [_, date] in &TWO_RUNS[..5] {
        let (day, _) = read_date(date).unwrap();
        assert_eq!((day.month(), day.day()), (12, 24), "{date}");
    }
}

#[test]
fn a_page_and_an_expected_url_leave_out_the_same_ids() {
    for id in [
        "42",
        "2027-05-01",
        "ORD-1042",
        "cus_N4f8Gh2kLm",
        TWO_RUNS[13][0],
    ] {
        assert!(is_one_off(id));
        assert_eq!(with_ids(&format!("/a/{id}")), "/a/:id");
        assert_eq!(any_record(id), ["[^/]+"]);
    }
}

#[test]
fn a_path_may_have_a_name_that_a_test_made_up() {
    for (path, expected) in [
        ("/org/team-4e2ad4/dashboard", true),
        ("/org/team/dashboard", false),
        ("/notes/17", false),
        ("/notes/7c9e6679-7425-40de-944b-e07fc1f90ae7", false),
    ] {
        assert_eq!(super::has_a_made_up_name(path), expected, "{path}");
    }
}
