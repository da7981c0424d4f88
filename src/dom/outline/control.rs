//! A link or a control, as evidence holds it.

use serde::{Deserialize, Serialize};

use super::widget::WidgetPart;
use crate::dom::field::Field;
use crate::dom::locator::parts::Locator;
use crate::dom::role::is_value_role;
use crate::text::is_default;

/// A control, or a link to a page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    /// Its identity within its page.
    pub key: String,
    /// Its place in the markup, which a translation does not change.
    pub slot: String,
    pub role: String,
    pub name: String,
    /// The words to find it by, if its name is not those.
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    /// The title of the part of the page that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    /// What it is called in other rows or cards.
    #[serde(skip_serializing_if = "is_default")]
    pub other_names: Vec<String>,
    pub locator: Locator,
    /// Finds the first of its kind, whatever the data. Only a control of a record has one.
    #[serde(skip_serializing_if = "is_default")]
    pub locator_of_kind: Option<Locator>,
    /// How many records or options of this page it stands for, if more than one.
    #[serde(skip_serializing_if = "is_default")]
    pub variants: u32,
    /// A hash of its markup, which the items of one list share.
    #[serde(skip_serializing_if = "is_default")]
    pub markup: String,
    /// Hashes of its label and markup, each with one of its neighbours. A component has the same on every page.
    #[serde(skip_serializing_if = "is_default")]
    pub component: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub traits: Traits,
    /// The URL that it asks for, if it is a link to no page, such as a download.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<String>,
    /// Where it leads, if it is a link to a page.
    #[serde(skip_serializing_if = "is_default")]
    pub href: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub footer: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<FormPart>,
    #[serde(skip_serializing_if = "is_default")]
    pub field: Option<Field>,
    /// The name of the dialog that it is in.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<String>,
    /// Those of the config's selectors that match it or something around it.
    #[serde(skip_serializing_if = "is_default")]
    pub selectors: Vec<String>,
}

/// The form that a control belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct FormPart {
    pub key: String,
    #[serde(skip_serializing_if = "is_default")]
    pub posts: bool,
    /// Its `method` is written out as GET. A form without one has neither this nor `posts`.
    #[serde(skip_serializing_if = "is_default")]
    pub gets: bool,
    /// It has the role `search`, or stands in something that has.
    #[serde(skip_serializing_if = "is_default")]
    pub searches: bool,
    /// The URL that the form is sent to, if it names one.
    #[serde(skip_serializing_if = "is_default")]
    pub action: Option<String>,
    /// A hash of the labels of its first fields.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: String,
    /// Whether this control submits the form.
    #[serde(skip_serializing_if = "is_default")]
    pub submits: bool,
}

impl Control {
    /// Whether a user enters or chooses a value with it.
    pub fn takes_a_value(&self) -> bool {
        self.field.is_some() || is_value_role(&self.role)
    }

    /// For a checkbox, the `name` that it may share with others.
    pub fn name_of_its_boxes(&self) -> Option<&str> {
        let field = self
            .field
            .as_ref()
            .filter(|field| field.kind == "checkbox")?;
        field.constraint("name").filter(|name| !name.is_empty())
    }

    pub fn submits(&self) -> bool {
        self.form.as_ref().is_some_and(|form| form.submits)
    }

    pub fn label(&self) -> &str {
        match &*self.label {
            "" => &self.name,
            label => label,
        }
    }
}

/// What the markup says of a control besides its words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Traits {
    /// The method of the request that it declares, such as `DELETE`, unless that only reads.
    #[serde(skip_serializing_if = "is_default")]
    pub method: Option<String>,
    /// It asks before it acts.
    #[serde(skip_serializing_if = "is_default")]
    pub confirms: bool,
    /// It is styled as dangerous.
    #[serde(skip_serializing_if = "is_default")]
    pub danger: bool,
    /// It opens a menu or a dialog, unfolds something, or shows a tab.
    #[serde(skip_serializing_if = "is_default")]
    pub opens: bool,
    /// It shows a part of the page or a tab, and no menu or dialog in which an action might go on.
    #[serde(skip_serializing_if = "is_default")]
    pub unfolds: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub opens_menu: bool,
    /// It is one of a row of like buttons.
    #[serde(skip_serializing_if = "is_default")]
    pub in_toolbar: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub widget_part: Option<WidgetPart>,
    /// It shows only an icon.
    #[serde(skip_serializing_if = "is_default")]
    pub icon_only: bool,
    /// It is a button of a text editor.
    #[serde(skip_serializing_if = "is_default")]
    pub edits_text: bool,
    /// It is a link below the page's own URL that is marked as the current one, as a first tab is.
    #[serde(skip_serializing_if = "is_default")]
    pub is_default_tab: bool,
    /// It is a link that opens a new tab.
    #[serde(skip_serializing_if = "is_default")]
    pub opens_tab: bool,
    /// It belongs to a row or a card that shows data.
    #[serde(skip_serializing_if = "is_default")]
    pub in_record: bool,
    /// It is in an alert or a toast.
    #[serde(skip_serializing_if = "is_default")]
    pub in_message: bool,
    /// It, or something around it, says that it is at work or still loading.
    #[serde(skip_serializing_if = "is_default")]
    pub busy: bool,
    /// It has no accessible name, or only the name of an icon.
    #[serde(skip_serializing_if = "is_default")]
    pub unnamed: bool,
    /// Its role does not make it a control, but its other markup does.
    #[serde(skip_serializing_if = "is_default")]
    pub implied: bool,
    /// A test operated it although it is not shown, as happens to a file input.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
}
