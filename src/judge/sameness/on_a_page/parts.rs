//! What is a form, a dialog or another part of a page known by? Parts that are known by the same are one.

use crate::dom::identity::{Clues, first_field, fold_label, fold_token, stable_attr, without_data};
use crate::dom::tree::NodeId;
use crate::judge::table::{Rule, decide, rule};

/// A part of a page. Its role is `form` or `dialog` also where only its tag or its class says so.
pub struct Part<'p> {
    pub clues: &'p Clues<'p>,
    pub id: NodeId,
    pub role: &'p str,
}

type Ask = fn(&Part) -> Option<String>;

const RULES: &[Rule<Ask>] = &[
    rule!(Markup, has_a_test_id_or_an_id),
    rule!(Markup, is_a_dialog_or_a_menu_with_a_title),
    rule!(Markup, has_an_accessible_name),
    rule!(Markup, is_a_form_with_a_named_field),
];

impl Part<'_> {
    /// Empty if nothing tells the part from others of its role.
    pub fn known_by(&self) -> String {
        let ruling = decide(RULES, |ask| ask(self));
        ruling.map(|ruling| ruling.answer).unwrap_or_default()
    }
}

/// A box with no role of its own may be the one place in which a page shows all its dialogs, so its id says nothing.
fn has_a_test_id_or_an_id(&Part { clues, id, role }: &Part) -> Option<String> {
    let page = clues.page;
    if page.role(id).is_none() && role != "form" {
        return None;
    }
    let test_id = stable_attr(page, id, page.test_id_attribute(id));
    test_id
        .or_else(|| stable_attr(page, id, "id"))
        .map(fold_token)
}

/// "Delete Kettle?" and "Delete Blue Mug?" are one dialog, if the page lists those records.
fn is_a_dialog_or_a_menu_with_a_title(&Part { clues, id, role }: &Part) -> Option<String> {
    let title = match role {
        "dialog" | "alertdialog" => clues.page.dialog_title(id),
        "menu" => clues.page.name(id).to_string(),
        _ => return None,
    };
    Some(fold_label(&without_data(
        &title,
        &clues.data_quoted_in(&title),
    )))
}

/// The name of a form may quote the record that the form shows.
fn has_an_accessible_name(&Part { clues, id, role }: &Part) -> Option<String> {
    let name = clues.page.name(id);
    if name.is_empty() {
        return None;
    }
    let mut data = Vec::new();
    if role == "form" {
        data.extend(
            clues
                .items
                .texts_in(id)
                .iter()
                .map(|(_, text)| text.clone()),
        );
    }
    Some(fold_label(&without_data(&name, &data)))
}

fn is_a_form_with_a_named_field(&Part { clues, id, role }: &Part) -> Option<String> {
    if role != "form" {
        return None;
    }
    first_field(clues.page, id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dom::testing::{find, with_clues};
    use crate::judge::testing::check_table;

    #[test]
    fn each_part_is_known_by_its_rule() {
        let cases = [
            (
                "<form id=1 data-testid=newBill aria-label=Add></form>",
                "form",
                Some(("new bill", "has_a_test_id_or_an_id")),
            ),
            (
                "<li>Kettle</li><div id=1 role=dialog><h2>Delete Kettle?</h2></div>",
                "dialog",
                Some(("delete", "is_a_dialog_or_a_menu_with_a_title")),
            ),
            (
                "<form id=1 aria-label='Rate Kettle'><b>Kettle</b><input name=stars></form>",
                "form",
                Some(("rate", "has_an_accessible_name")),
            ),
            (
                "<form id=1><input type=hidden name=csrf><input name=user_name></form>",
                "form",
                Some(("user name", "is_a_form_with_a_named_field")),
            ),
            (
                "<div id=1 role=group><input name=size></div>",
                "group",
                None,
            ),
        ];
        let cases = cases.map(|(markup, role, answer)| {
            (
                markup,
                (markup, role),
                answer.map(|(name, rule)| (name.to_owned(), rule)),
            )
        });
        check_table(RULES, &cases, |ask, &(markup, role)| {
            with_clues(markup, |clues| {
                let id = find(clues.page, "1");
                ask(&Part { clues, id, role })
            })
        });
    }
}
