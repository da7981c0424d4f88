//! Searching, sorting and paging a list, and getting a file.

use itertools::Itertools;

use super::{Hit, Need, hits, needs};
use crate::dom::outline::Control;
use crate::dom::outline::limits::is_typed;
use crate::evidence::recording::{Call, Step};
use crate::judge::purpose::Purpose;
use crate::urls;
use crate::viewpoints::app::App;
use crate::viewpoints::forms::is_a_search_field;
use crate::viewpoints::submission::entered_text;
use crate::viewpoints::walk::Walk;
use crate::words;

pub fn search_fields<'a>(app: &'a App) -> Vec<Need<'a>> {
    needs(
        app.board
            .controls
            .iter()
            .filter(|control| is_a_search_field(control) && !control.disabled),
    )
}

/// Each search that was checked, and whether the checks expect nothing to be found.
fn searches<'a>(walk: &'a Walk, finds_nothing: bool) -> Vec<Hit<'a>> {
    let typed = walk
        .actions()
        .filter(|(_, step)| entered_text(step).is_some());
    let searches = typed.filter_map(|(index, _)| {
        let &field = walk
            .operated(index)
            .iter()
            .find(|control| is_a_search_field(control))?;
        // The results come at once, or after Enter or the button.
        let sends = |&(at, step): &(usize, &Step)| {
            step.call == Call::Press
                || walk.submissions.iter().any(|sent| sent.step == at)
                || walk
                    .control(step)
                    .is_some_and(|button| button.role == "button")
        };
        let sent = walk
            .actions()
            .find(|(at, _)| *at > index)
            .filter(|next| !walk.is_checked(index) && sends(next));
        let checks = walk
            .checks_after(sent.map_or(index, |(at, _)| at))
            .filter(|check| check.element.is_some())
            .collect_vec();
        let says_so = checks.iter().any(|check| {
            check.shown().is_some() && check.words().any(|text| words::NOTHING_FOUND.is_in(text))
        });
        let is_empty = says_so || checks.iter().all(|check| check.expects_absence());
        (!checks.is_empty() && is_empty == finds_nothing).then_some((index, field))
    });
    hits(searches)
}

pub fn search_results<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    searches(walk, false)
}

pub fn search_no_result<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    searches(walk, true)
}

/// A way to rearrange a list, which shows in a URL's parameter or in a control's words.
struct Arrangement {
    is_its_parameter: fn(&str, &str) -> bool,
    label: &'static words::Concept,
}

static SORTING: Arrangement = Arrangement {
    is_its_parameter: |name, value| !value.is_empty() && words::SORT_PARAMETER.is_in(name),
    label: &words::SORTING,
};

static PAGING: Arrangement = Arrangement {
    is_its_parameter: |name, value| {
        let number = value.parse::<u64>().unwrap_or_default();
        number > 1 && words::PAGER_PARAMETER.is_all_of(name)
            || number > 0 && words::OFFSET_PARAMETER.is_in(name)
    },
    label: &words::PAGING,
};

impl Arrangement {
    fn setting(&self, url: &str) -> Vec<(String, String)> {
        urls::parameters(url)
            .filter(|(name, value)| (self.is_its_parameter)(name, value))
            .collect()
    }

    /// Whether going from one URL to another rearranges the same list.
    fn lies_between(&self, from: &str, to: &str) -> bool {
        to.contains('?') && urls::without_query(from) == urls::without_query(to) && {
            let setting = self.setting(to);
            !setting.is_empty() && setting != self.setting(from)
        }
    }

    /// A filter's form may send the present order along with its own values.
    fn is_all_that_differs(&self, from: &str, to: &str) -> bool {
        let is_kept = |(name, value): &(String, String)| {
            value.is_empty()
                || urls::is_incidental(name, value)
                || urls::parameters(from).contains(&(name.clone(), value.clone()))
        };
        self.lies_between(from, to) && urls::parameters(to).all(|parameter| is_kept(&parameter))
    }

    fn is_done_by(&self, control: &Control, url: &str) -> bool {
        let mut addresses = control.href.iter().chain(&control.target);
        addresses.any(|to| self.lies_between(url, to))
            || control.href.is_none()
                && !control.field.as_ref().is_some_and(is_typed)
                && self.label.is_in(control.label())
    }

    fn pages<'a>(&self, app: &'a App) -> Vec<Need<'a>> {
        needs(app.pages_showing(|control, url| !control.disabled && self.is_done_by(control, url)))
    }

    fn hits<'a>(&self, walk: &'a Walk) -> Vec<Hit<'a>> {
        let done = walk.actions().filter(|&(index, step)| {
            let (before, after) = (
                walk.url_at(index).unwrap_or_default(),
                walk.url_after(index).unwrap_or_default(),
            );
            let does_it = match step.call {
                Call::Goto => !self
                    .setting(step.value.as_deref().unwrap_or_default())
                    .is_empty(),
                _ if walk.writes(step)
                    || walk
                        .submissions
                        .iter()
                        .any(|sent| sent.step == index && !sent.entries.is_empty()) =>
                {
                    false
                }
                _ => {
                    self.is_all_that_differs(before, after)
                        || walk.control(step).is_some_and(|control| {
                            !control.traits.opens && self.is_done_by(control, before)
                        })
                }
            };
            does_it && walk.is_checked(index)
        });
        hits(done.filter_map(|(index, _)| Some((index, walk.page_after(index)?))))
    }
}

pub fn sortable_pages<'a>(app: &'a App) -> Vec<Need<'a>> {
    SORTING.pages(app)
}

pub fn sorting<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    SORTING.hits(walk)
}

pub fn paged_pages<'a>(app: &'a App) -> Vec<Need<'a>> {
    PAGING.pages(app)
}

pub fn paging<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    PAGING.hits(walk)
}

pub fn download_controls<'a>(app: &'a App) -> Vec<Need<'a>> {
    let controls = app.board.controls.iter();
    needs(controls.filter(|control| {
        control.purpose == Purpose::Downloads && !words::FEED.is_in(control.label())
    }))
}

pub fn download<'a>(walk: &'a Walk) -> Vec<Hit<'a>> {
    let done = walk
        .actions()
        .filter(|&(index, step)| step.observed().download.is_some() && walk.is_checked(index));
    hits(done.filter_map(|(index, _)| Some((index, *walk.operated(index).first()?))))
}
