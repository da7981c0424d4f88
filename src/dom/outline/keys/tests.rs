use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Scopes, identify};
use crate::dom::testing::with_clues;

/// Each control's key, and whether it is shared.
fn identities(markup: &str) -> Vec<(String, bool)> {
    with_clues(markup, |clues| {
        let identities = identify(clues, &Scopes::new(clues), clues.page.operables());
        identities
            .iter()
            .map(|identity| (identity.key.to_string(), identity.shared))
            .collect()
    })
}

fn keys(markup: &str) -> BTreeSet<String> {
    identities(markup).into_iter().map(|(key, _)| key).collect()
}

fn repeat(names: &[&str], item: &str) -> String {
    let slug = |name: &str| name.to_lowercase().replace(' ', "-");
    names
        .iter()
        .map(|name| item.replace("NAME", name).replace("SLUG", &slug(name)))
        .collect()
}

const NAMES: [&str; 4] = ["Blue Mug", "Tea Towel", "Kettle", "湯のみ"];

#[test]
fn one_record_and_many_give_the_same_controls() {
    let table = "<table><thead><tr><th>Item</th></tr></thead><tbody>ROWS</tbody></table>";
    for (frame, item, expected) in [
        (
            table,
            "<tr><td>NAME</td><td><button>Edit</button><button>Delete NAME</button></td></tr>",
            2,
        ),
        (
            table,
            "<tr><td><button>NAME</button></td><td><input aria-label='Quantity of NAME'></td></tr>",
            2,
        ),
        (
            table,
            "<tr><td>NAME</td><td><button>Edit</button></td><td><button>Edit</button></td></tr>",
            2,
        ),
        (
            "<ul>ROWS</ul>",
            "<li><label><input type='checkbox'>NAME</label><button aria-label='NAMEを削除'>x</button></li>",
            2,
        ),
        (
            "<div>ROWS</div>",
            "<div class='card'><h3>NAME</h3><p>$4</p><button data-testid='add-SLUG'>Add</button></div>",
            1,
        ),
        (
            "<div>ROWS</div>",
            "<div class='card'><h3>NAME</h3><p>$4</p><form><button>Add NAME to cart</button></form></div>",
            1,
        ),
        (
            "<div role='listbox'>ROWS</div>",
            "<div role='option'>NAME</div>",
            1,
        ),
    ] {
        let with = |names: &[&str]| keys(&frame.replace("ROWS", &repeat(names, item)));
        assert_eq!(with(&NAMES).len(), expected, "{item}");
        assert_eq!(with(&NAMES[1..2]), with(&NAMES), "{item}");
        assert_eq!(with(&NAMES[..2]), with(&NAMES), "{item}");
    }
}

#[test]
fn different_controls_stay_apart() {
    for (markup, expected) in [
        (
            "<ul><li><label for=password1>Password</label><input id=password1></li><li><label for=password2>Once more</label><input id=password2></li></ul>",
            2,
        ),
        (
            "<div><div class=field><div class=field-label>Tags</div><button>Add</button></div><div class=field><div class=field-label>Files</div><button>Add</button></div><div class=field></div></div>",
            2,
        ),
        ("<button>Save</button><p>and</p><button>Save</button>", 2),
        (
            "<div class='panel'><h2>Profile</h2><button>Save</button></div><div class='panel'><h2>Billing</h2><button>Save</button></div>",
            2,
        ),
        (
            "<ul><li><button>Bold</button></li><li><button>Italic</button></li><li><button>Link</button></li></ul>",
            3,
        ),
        (
            "<form><p><label>Line 1<input></label></p><p><label>Line 2<input></label></p><p><label>Line 3<input></label></p></form>",
            3,
        ),
        (
            "<table><tr><td>Email</td><td><input name='user_email' aria-label='Email'></td></tr><tr><td>City</td><td><input name='user_city' aria-label='City'></td></tr></table>",
            2,
        ),
        (
            "<ul><li><label><input type='radio' name='ship' value='slow'>Slow</label></li><li><label><input type='radio' name='ship' value='fast'>Fast</label></li></ul>",
            2,
        ),
        (
            "<button data-testid='button'>Copy</button><button data-testid='button'>Cut</button><button data-testid='button'>Paste</button>",
            3,
        ),
        (
            "<table><thead><tr><th><button>Name</button></th><th><button>Price</button></th></tr></thead></table>",
            2,
        ),
    ] {
        assert_eq!(keys(markup).len(), expected, "{markup}");
    }
}

#[test]
fn the_days_of_a_calendar_are_one_control() {
    let week = |days: [u8; 2]| {
        let cells = days.map(|day| {
            format!("<td><button aria-label='Monday, May {day}, 2027'>{day}</button></td>")
        });
        format!("<tr>{}</tr>", cells.concat())
    };
    assert_eq!(
        keys(&format!(
            "<table role='grid'>{}{}</table>",
            week([1, 2]),
            week([8, 9])
        ))
        .len(),
        1
    );
}

#[test]
fn a_generated_id_and_a_changed_count_keep_the_key() {
    assert_eq!(
        keys("<button id='radix-:r8:'>Cart (0)</button>"),
        keys("<button id='radix-:r1f:'>Cart (1)</button>")
    );
    assert_eq!(
        keys("<button id='follow'>Follow</button>"),
        keys("<button id='follow'>Unfollow</button>")
    );
}

#[test]
fn a_dialog_about_any_row_is_the_same_dialog() {
    let about = |name: &str| {
        let rows = repeat(&NAMES, "<li>NAME</li>");
        keys(&format!(
            "<ul>{rows}</ul><div role='dialog'><h2>Delete {name}?</h2><button>Cancel</button></div>"
        ))
    };
    assert_eq!(about("Kettle"), about("Blue Mug"));
}

#[test]
fn only_the_apps_own_header_navigation_and_footer_are_shared() {
    let shared: Vec<_> = identities(
        "<header><button aria-controls='m'>Account</button></header>
         <main><nav><button>Next page</button></nav><div class='footer'><button>Save</button></div></main>
         <button id='toggle'>Hide the sidebar</button><aside><button id='reset'>Reset</button></aside>
         <div id='footer'><button>Top</button></div>
         <div id='m' role='menu'><div role='menuitem'>Sign out</div></div>",
    )
    .into_iter()
    .map(|(_, shared)| shared)
    .collect();
    assert_eq!(shared, [true, false, false, true, false, true, true]);
}

#[test]
fn what_differs_only_by_a_number_or_a_time_is_one_control() {
    let row = |number| {
        format!(
            "<div class=row><input type=checkbox aria-label='Select task {number}'><span>{number}</span></div>"
        )
    };
    assert_eq!(
        keys(&format!("<div>{}</div>", [1, 2, 3].map(row).concat())).len(),
        1
    );
    let time =
        |words| format!("<p><button><time datetime='2027-05-01'>{words}</time></button></p>");
    assert_eq!(keys(&time("Just now")), keys(&time("yesterday")));
    assert_eq!(
        keys("<button>Open notes-3f9a1c</button>"),
        keys("<button>Open notes-b77e02</button>")
    );
}

#[test]
fn an_emoji_picker_is_one_control_and_a_few_reactions_are_not() {
    let buttons = |number| {
        ('😀'..)
            .take(number)
            .map(|face| format!("<button>{face}</button>"))
            .collect::<String>()
    };
    assert_eq!(
        keys(&format!("<div>{}</div><button>Send</button>", buttons(60))).len(),
        2
    );
    assert_eq!(keys(&buttons(3)).len(), 3);
}

#[test]
fn an_icon_picker_is_one_control_and_a_toolbar_or_the_icons_of_rows_are_not() {
    let button = |icon: &str| format!(r#"<button><i class="material-icons">{icon}</i></button>"#);
    let icons = |number| {
        let names = ('a'..='z').cartesian_product('a'..='z').take(number);
        names
            .map(|(a, b)| button(&format!("shape_{a}{b}")))
            .join("")
    };
    let picker = format!("<div>{}</div><button>Save</button>", icons(80));
    assert_eq!(keys(&picker).len(), 2);
    assert_eq!(keys(&icons(30)).len(), 30);
    let row = |at| format!("<li>Order {at} {}{}</li>", button("edit"), button("delete"));
    assert_eq!(
        keys(&format!("<ul>{}</ul>", (0..60).map(row).join(""))).len(),
        2
    );
}
