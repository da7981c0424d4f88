//! The wording of locators. `tests/browser/agreement` checks in Chromium that they match.

use super::parts::Locator;
use crate::dom::Page;
use crate::dom::testing::with_page;

/// The locator of the element with the attribute `this`.
fn locate(markup: &str) -> Locator {
    with_page(markup, |page| page.locator(this(page)))
}

fn this(page: &Page) -> crate::dom::tree::NodeId {
    page.doc
        .elements()
        .find(|(_, element)| element.has_attr("this"))
        .expect("one is marked")
        .0
}

fn assert_locators(cases: &[(&str, &str)]) {
    for &(markup, expression) in cases {
        let found = locate(markup);
        assert_eq!(found.to_string(), expression, "{markup}");
        assert!(!found.is_positional(), "{markup}");
    }
}

#[test]
fn a_name_is_exact_only_when_another_contains_it() {
    assert_locators(&[
        (
            "<button this>Save</button><button hidden>Save</button><a href=x>Save all</a>",
            "getByRole('button', { name: 'Save' })",
        ),
        (
            "<button this>Save</button><button>Unsaved</button>",
            "getByRole('button', { name: 'Save', exact: true })",
        ),
    ]);
}

#[test]
fn an_element_with_no_role_of_its_own_goes_by_label_or_text() {
    assert_locators(&[
        (
            "<label>Photo <input this type=file></label>",
            "getByLabel('Photo')",
        ),
        (
            "<details><summary this>More</summary></details>",
            "getByText('More', { exact: true })",
        ),
        (
            "<div this contenteditable id=notes>Draft</div>",
            "locator('#notes')",
        ),
        (
            "<input this type=file hidden name=upload><input>",
            "locator('[name=\"upload\"]')",
        ),
    ]);
}

#[test]
fn twins_are_told_apart_by_what_surrounds_them() {
    assert_locators(&[
        ("<button>OK</button><button this data-testid=confirm>OK</button>", "getByTestId('confirm')"),
        ("<button>OK</button><dialog open><button this>OK</button></dialog>", "getByRole('dialog').getByRole('button', { name: 'OK' })"),
        (
            "<table><tr><td>1</td><td>Tea</td><td>Green</td><td><button this>Edit</button></td></tr>
            <tr><td>2</td><td>Teapot</td><td>Red</td><td><button>Edit</button></td></tr></table>",
            "getByRole('row').filter({ hasText: 'Green' }).getByRole('button', { name: 'Edit' })",
        ),
(
"<x-card>Tea <button>Add</button></x-card><x-card>Cup <button this>Add</button></x-card>",
"locator('x-card').filter({ hasText: 'Cup' }).getByRole('button', { name: 'Add' })",
),
("<div class=card><h2>Tea</h2><button>Add</button></div><div class=card><h2>Cup</h2><button this>Add</button></div>",
            "locator('.card').filter({ hasText: 'Cup' }).getByRole('button', { name: 'Add' })",
        ),
    ]);
}

#[test]
fn a_position_comes_before_a_generated_id_and_counts_inert_twins() {
    let locator = locate(
        "<button inert>OK</button><button this id=radix-:r8: data-testid=row-8f3a9c21>OK</button>",
    );
    assert_eq!(
        locator.to_string(),
        "getByRole('button', { name: 'OK' }).nth(1)"
    );
    assert!(locator.is_positional());
}

#[test]
fn a_path_starts_at_the_nearest_stable_ancestor() {
    let markup = "<div id=list><p id=mui-1></p><b></b><p id=mui-2 this></p></div>";
    assert_eq!(
        with_page(markup, |page| page.css_path(this(page))),
        "#list > p:nth-of-type(2)"
    );
}

#[test]
fn every_control_of_a_long_table_has_its_own_locator() {
    let rows: String = (0..5000)
        .map(|n| format!("<tr><td>Item {n}.</td><td><button>Edit</button></td></tr>"))
        .collect();
    with_page(&format!("<table>{rows}</table>"), |page| {
        assert_eq!(page.operables().len(), 5000);
        for (n, &id) in page.operables().iter().enumerate() {
            assert!(page.locator(id).to_string().starts_with(&format!(
                "getByRole('row').filter({{ hasText: 'Item {n}.' }})"
            )));
        }
    });
}
