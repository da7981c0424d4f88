//! Is a control so small a matter that nobody would ask for a test of it?

use super::Purpose;
use super::label::{is_a_command, is_a_cross};
use crate::dom::outline::{Control, WidgetPart};
use crate::judge::table::{Rule, decide, rule};
use crate::words;

/// What is known of a control.
#[derive(Clone, Copy)]
pub struct MinorFacts<'a> {
    /// As it was when it was enabled, if it ever was.
    pub control: &'a Control,
    pub purpose: Purpose,
    /// A rule under `risk` names it.
    pub has_a_risk_rule: bool,
    pub wrote: bool,
    /// A test or the explorer operated it, and so what it shows is known.
    pub was_operated: bool,
    /// The control that showed it takes a value.
    pub is_opened_by_a_field: bool,
}

type Ask = fn(&MinorFacts) -> Option<bool>;

const RULES: &[Rule<Ask>] = &[
    rule!(Config, config_gives_it_a_risk),
    rule!(Seen, wrote),
    rule!(Seen, is_an_option_of_a_field),
    rule!(Seen, only_opened_a_menu),
    rule!(Seen, was_never_enabled_and_changes_no_data),
    rule!(Markup, serves_a_field),
    rule!(Markup, formats_text),
    rule!(Markup, resizes_a_pane),
    rule!(Words, only_closes_something),
    rule!(Words, is_cosmetic),
];

/// The name of the rule that makes it minor. `None` if it is not.
pub fn reason(facts: &MinorFacts) -> Option<&'static str> {
    let ruling = decide(RULES, |ask| ask(facts))?;
    ruling.answer.then_some(ruling.rule)
}

fn config_gives_it_a_risk(it: &MinorFacts) -> Option<bool> {
    it.has_a_risk_rule.then_some(false)
}

/// Whatever it looks like, it changed data. An editor posts its text for a preview.
fn wrote(it: &MinorFacts) -> Option<bool> {
    (it.wrote && it.purpose != Purpose::FormatsText).then_some(false)
}

/// The field counts, and its options are its values.
fn is_an_option_of_a_field(it: &MinorFacts) -> Option<bool> {
    let is_a_choice = it.control.traits.widget_part == Some(WidgetPart::Choice);
    (is_a_choice && it.is_opened_by_a_field).then_some(true)
}

/// The menu's entries count, and a test of any of them opens it. Until they are known, it stands for them.
fn only_opened_a_menu(it: &MinorFacts) -> Option<bool> {
    let opens_a_menu = it.control.traits.opens_menu && it.purpose == Purpose::Shows;
    (opens_a_menu && it.was_operated).then_some(true)
}

/// Such as the pager of a list that fits one page. A form's buttons often wait for its fields.
fn was_never_enabled_and_changes_no_data(it: &MinorFacts) -> Option<bool> {
    let control = it.control;
    let is_harmless = matches!(
        it.purpose,
        Purpose::Shows | Purpose::Dismisses | Purpose::Unknown
    ) && control.form.is_none()
        && control.dialog.is_none()
        && !is_a_command(control.label());
    (control.disabled && is_harmless).then_some(true)
}

/// It is a part of a date picker or of another field, and a test of the field stands for it.
fn serves_a_field(it: &MinorFacts) -> Option<bool> {
    let part = it.control.traits.widget_part?;
    matches!(part, WidgetPart::OfADatePicker | WidgetPart::OfAField).then_some(true)
}

/// An editor's toolbar comes with the editor.
fn formats_text(it: &MinorFacts) -> Option<bool> {
    (it.purpose == Purpose::FormatsText).then_some(true)
}

fn resizes_a_pane(it: &MinorFacts) -> Option<bool> {
    (it.control.role == "separator").then_some(true)
}

/// It says "Close" or "Cancel", and no rule found that it does more.
fn only_closes_something(it: &MinorFacts) -> Option<bool> {
    let label = it.control.label();
    let closes = words::CLOSING.is_in(label) || words::DECLINING.is_in(label) || is_a_cross(label);
    (it.purpose == Purpose::Dismisses && closes).then_some(true)
}

/// It says "Dark mode" or "About".
fn is_cosmetic(it: &MinorFacts) -> Option<bool> {
    (it.purpose == Purpose::Decorates).then_some(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::testing::controls;
    use crate::judge::purpose::control::ControlFacts;
    use crate::judge::testing::check_table;

    /// A page, whose last control is judged, and what else is known of that.
    type Question = (&'static str, fn(&mut MinorFacts));

    #[test]
    #[rustfmt::skip]
    fn each_minor_control_has_its_rule() {
        const OPTION: &str = "<p role=option>Red</p>";
        const MENU: &str = "<button aria-haspopup=menu>More</button>";
        let cases: [(Question, _); _] = [
            (("<button>Close</button>", |it| it.has_a_risk_rule = true), Some((false, "config_gives_it_a_risk"))),
            (("<button>Close</button>", |it| it.wrote = true), Some((false, "wrote"))),
            ((OPTION, |it| it.is_opened_by_a_field = true), Some((true, "is_an_option_of_a_field"))),
            ((OPTION, |_| {}), None),
            ((MENU, |it| it.was_operated = true), Some((true, "only_opened_a_menu"))),
            ((MENU, |_| {}), None),
            (("<button disabled>Previous</button>", |_| {}), Some((true, "was_never_enabled_and_changes_no_data"))),
            (("<button disabled>Delete selected</button>", |_| {}), None),
            (("<form><input><button disabled>Next</button></form>", |_| {}), None),
            (("<p class=datepicker><button>Next month</button></p>", |_| {}), Some((true, "serves_a_field"))),
            (("<button>Bold</button>", |it| it.purpose = Purpose::FormatsText), Some((true, "formats_text"))),
            (("<p role=separator tabindex=0>Resize</p>", |_| {}), Some((true, "resizes_a_pane"))),
            (("<button>Close</button>", |_| {}), Some((true, "only_closes_something"))),
            (("<div role=dialog aria-label='Delete all'><button>×</button></div>", |_| {}), Some((true, "only_closes_something"))),
            (("<button>閉じる</button>", |_| {}), Some((true, "only_closes_something"))),
            (("<button>Copy to staging</button>", |_| {}), None),
            (("<button>Cancel order</button>", |_| {}), None),
            (("<button>Dark mode</button>", |_| {}), Some((true, "is_cosmetic"))),
        ];
        let cases = cases.map(|(question, answer)| (question.0, question, answer));
        check_table(RULES, &cases, |ask, (markup, change)| {
            let control = &controls(markup).pop().unwrap();
            let mut facts = MinorFacts {
                control,
                purpose: ControlFacts::alone(control).purpose(),
                has_a_risk_rule: false,
                wrote: false,
                was_operated: false,
                is_opened_by_a_field: false,
            };
            change(&mut facts);
            ask(&facts)
        });
    }
}
