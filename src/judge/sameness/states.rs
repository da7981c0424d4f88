//! Is what has taken the place of a control that was just operated the same control, in another state?

use crate::dom::outline::Control;
use crate::judge::table::{Rule, decide, rule};
use crate::text::words;
use crate::words::UNDER_WAY;

/// A control that a test operated, and one with another key that then stood in its place.
pub struct Replacement<'r> {
    pub operated: &'r Control,
    pub now: &'r Control,
    /// The operated control was back in that place before the test went on.
    pub came_back: bool,
}

/// Answers if they are one control.
type Ask = fn(&Replacement) -> Option<()>;

const RULES: &[Rule<Ask>] = &[
    rule!(Seen, the_control_came_back),
    rule!(Markup, says_that_it_is_busy),
    rule!(Markup, has_lost_its_name_to_a_spinner),
    rule!(Markup, is_disabled_and_keeps_its_words),
    rule!(Words, is_a_box_with_the_opposite_label),
    rule!(Words, says_that_work_is_under_way),
];

impl Replacement<'_> {
    pub fn is_the_same_control(&self) -> bool {
        decide(RULES, |ask| ask(self)).is_some()
    }
}

fn the_control_came_back(replacement: &Replacement) -> Option<()> {
    replacement.came_back.then_some(())
}

fn says_that_it_is_busy(replacement: &Replacement) -> Option<()> {
    replacement.now.traits.busy.then_some(())
}

fn has_lost_its_name_to_a_spinner(Replacement { operated, now, .. }: &Replacement) -> Option<()> {
    (now.traits.unnamed && !operated.traits.unnamed).then_some(())
}

/// "Save" becomes "Please wait: Save".
fn is_disabled_and_keeps_its_words(Replacement { operated, now, .. }: &Replacement) -> Option<()> {
    let spaced = |control: &Control| format!(" {} ", words(control.label()));
    (now.disabled && spaced(now).contains(&spaced(operated))).then_some(())
}

/// "Select row" becomes "Unselect row".
fn is_a_box_with_the_opposite_label(Replacement { operated, now, .. }: &Replacement) -> Option<()> {
    let is_a_box = operated.role == "checkbox";
    (is_a_box && words(now.label()).ends_with(&words(operated.label()))).then_some(())
}

/// "Save" becomes "Saving" or "Wait…".
fn says_that_work_is_under_way(replacement: &Replacement) -> Option<()> {
    let label = replacement.now.label();
    let trails_off = label.ends_with('…') || label.ends_with("...");
    (trails_off || UNDER_WAY.is_in(label)).then_some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::testing::controls;
    use crate::judge::testing::check_table;

    #[test]
    fn each_state_is_recognised_by_its_rule() {
        let save = "<button>Save</button>";
        let cases = [
            (
                save,
                "<button>Done</button>",
                true,
                Some("the_control_came_back"),
            ),
            (
                save,
                "<button aria-busy=true>Wait</button>",
                false,
                Some("says_that_it_is_busy"),
            ),
            (
                save,
                "<button><svg></svg></button>",
                false,
                Some("has_lost_its_name_to_a_spinner"),
            ),
            (
                save,
                "<button disabled>Wait: Save</button>",
                false,
                Some("is_disabled_and_keeps_its_words"),
            ),
            (
                "<input type=checkbox aria-label='Select row'>",
                "<input type=checkbox aria-label='Unselect row'>",
                false,
                Some("is_a_box_with_the_opposite_label"),
            ),
            (
                save,
                "<button>保存中</button>",
                false,
                Some("says_that_work_is_under_way"),
            ),
            (
                save,
                "<button>Wait…</button>",
                false,
                Some("says_that_work_is_under_way"),
            ),
            (save, "<button>Edit</button>", false, None),
        ];
        let cases = cases.map(|(operated, now, came_back, rule)| {
            let question = (controls(operated), controls(now), came_back);
            (now, question, rule.map(|rule| ((), rule)))
        });
        check_table(RULES, &cases, |ask, (operated, now, came_back)| {
            ask(&Replacement {
                operated: &operated[0],
                now: &now[0],
                came_back: *came_back,
            })
        });
    }
}
