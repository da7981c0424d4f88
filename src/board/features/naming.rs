//! Names a feature with the app's own words.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::board::square::{ControlSquare, PageSquare, Square};
use crate::dom::label_marks::bare_label;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::label::adds;
use crate::text::shorten;
use crate::urls;
use crate::words::{BARE_VERB, CONSENT};

const MAX_NAME_LENGTH: usize = 60;
/// A feature without a name of its own is called after so many of its controls.
const LISTED_CONTROLS: usize = 3;

/// `pages` are all that the app has, by their patterns.
pub fn name(parts: &[Square], pages: &FxHashMap<&str, &PageSquare>) -> String {
    let controls = parts.iter().filter_map(|part| match part {
        Square::Control(control) => Some(*control),
        _ => None,
    });
    let controls = controls.collect_vec();
    let page = parts.iter().find_map(|part| match part {
        Square::Page(page) => Some(*page),
        _ => None,
    });
    // The opener comes first, since a confirmation only says "Yes". Beside "Save", "Add image" only adds a field.
    let buttons = controls.iter().copied().filter(|own| {
        own.purpose != Purpose::TakesValue
            && (own.opens || own.purpose.changes_data() || own.purpose == Purpose::Downloads)
    });
    let mut buttons = buttons
        .sorted_by_key(|own| {
            (
                !own.opens,
                own.purpose != Purpose::Saves,
                !own.opens && adds(own.label()),
            )
        })
        .collect_vec();
    // A form's "Remove row" says nothing of what the form is for.
    if buttons.iter().any(|own| !own.form_id.is_empty()) {
        buttons.retain(|own| own.opens || !own.form_id.is_empty());
    }
    let openers = buttons.iter().filter(|own| own.opens);
    let mut main_buttons = openers.chain(buttons.iter().find(|own| !own.opens));
    let name = if let Some(button) = main_buttons.find(|own| says_what_for(own)) {
        // The form that makes a record may also be the one that edits it.
        let is_its_counterpart = |own: &&&ControlSquare| {
            own.opens && own.form_id.is_empty() && adds(own.label()) != adds(button.label())
        };
        let other = main_buttons
            .filter(is_its_counterpart)
            .find(|own| says_what_for(own));
        [button]
            .into_iter()
            .chain(other)
            .map(|own| &own.label)
            .join(" / ")
    } else if let Some(button) = buttons.first() {
        with_its_subject(button, &controls, pages)
    } else if let Some(page) = page {
        title_of(page).to_owned()
    } else if let Some(title) = controls.iter().find_map(|own| title_of_dialog(own)) {
        title.to_owned()
    } else {
        let labels = parts.iter().filter_map(|part| part.as_control());
        let labels = labels.map(label_in_a_list).unique();
        labels.take(LISTED_CONTROLS).join(", ")
    };
    shorten(&name, MAX_NAME_LENGTH)
}

/// The name of a column would not tell that its button sorts.
fn label_in_a_list(control: &ControlSquare) -> String {
    let label = bare_label(control.label_or_role());
    if control.purpose == Purpose::Filters && control.form.is_none() {
        format!("{label} ⇅")
    } else {
        label.to_owned()
    }
}

fn says_what_for(button: &ControlSquare) -> bool {
    let label = button.label();
    !button.unnamed
        && label.contains(char::is_alphabetic)
        && !BARE_VERB.is_in(label)
        && !CONSENT.is_in(label)
}

/// "Save" needs the title of its dialog, its section or its page, or else a word of its address.
fn with_its_subject(
    button: &ControlSquare,
    controls: &[&ControlSquare],
    pages: &FxHashMap<&str, &PageSquare>,
) -> String {
    let dialog = controls.iter().find_map(|own| title_of_dialog(own));
    let section = Some(&*button.section).filter(|section| !section.is_empty());
    let pattern = button.pages.first().map_or("", String::as_str);
    // A record's page has no title, but the list above it has.
    let above = urls::paths_above(pattern).take(usize::from(urls::names_a_record(pattern)));
    let page = std::iter::once(pattern)
        .chain(above)
        .find_map(|own| Some(&*pages.get(own)?.title).filter(|title| !title.is_empty()));
    let mut folders = button
        .pages
        .iter()
        .take(1)
        .flat_map(|page| page.rsplit('/'));
    let folder = folders
        .find(|part| part.starts_with(char::is_alphabetic))
        .filter(|_| !button.shared);
    match dialog.or(section).or(page).or(folder) {
        Some(subject) => format!("{subject}: {}", button.label_or_role()),
        None => button.label_or_role().to_owned(),
    }
}

fn title_of_dialog(control: &ControlSquare) -> Option<&str> {
    control.dialog.as_deref().filter(|title| !title.is_empty())
}

fn title_of(page: &PageSquare) -> &str {
    if page.title.is_empty() {
        &page.pattern
    } else {
        &page.title
    }
}
