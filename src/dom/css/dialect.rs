//! The names, pseudo-classes and pseudo-elements of selectors. One that Chromium does not know voids its whole rule.

use std::fmt;

use cssparser::{Parser, ToCss, serialize_identifier, serialize_string};
use precomputed_hash::PrecomputedHash;
use selectors::parser;

#[derive(Clone, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum PseudoClass {
    Checked,
    Default,
    Defined,
    Disabled,
    Enabled,
    Focus,
    FocusWithin,
    Hover,
    Indeterminate,
    Invalid,
    #[strum(
        serialize = "link",
        serialize = "any-link",
        serialize = "-webkit-any-link"
    )]
    Link,
    Modal,
    Open,
    Optional,
    PlaceholderShown,
    PopoverOpen,
    ReadOnly,
    ReadWrite,
    Required,
    Target,
    Valid,
    #[strum(disabled)]
    Dir(Box<str>),
    #[strum(disabled)]
    Lang(Box<str>),
    #[strum(disabled)]
    HostContext(Selector),
    /// A state that snapshots do not record, such as `:active`. It never matches.
    #[strum(disabled)]
    Unrecorded,
}

impl PseudoClass {
    pub fn named(name: &str) -> Option<Self> {
        let mut unrecorded = UNRECORDED_STATES.split(' ');
        let is_unrecorded = unrecorded.any(|state| state == name);
        name.parse()
            .ok()
            .or(is_unrecorded.then_some(Self::Unrecorded))
    }

    pub fn function<'i>(
        name: &str,
        input: &mut Parser<'i>,
        grammar: &impl parser::Parser<'i, Impl = Dialect>,
    ) -> Option<Self> {
        let mut argument = || Some(input.expect_ident().ok()?.to_ascii_lowercase().into());
        match name {
            "dir" => argument().map(Self::Dir),
            "lang" => argument().map(Self::Lang),
            "host-context" => Selector::parse(grammar, input).ok().map(Self::HostContext),
            "state" | "active-view-transition-type" => {
                while input.next().is_ok() {}
                Some(Self::Unrecorded)
            }
            _ => None,
        }
    }
}

const UNRECORDED_STATES: &str = "focus-visible active visited autofill fullscreen \
    user-valid user-invalid in-range out-of-range picture-in-picture active-view-transition past future \
    target-current window-inactive horizontal vertical decrement increment start end single-button \
    double-button no-button corner-present -webkit-autofill -webkit-drag -webkit-full-screen \
    -webkit-full-screen-ancestor -webkit-full-page-media";

const OTHER_ELEMENTS: &str = "backdrop checkmark column cue file-selector-button first-letter first-line \
    grammar-error marker picker-icon placeholder scroll-marker scroll-marker-group search-text selection \
    spelling-error target-text view-transition";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PseudoElement {
    Before,
    After,
    DetailsContent,
    /// One that affects neither visibility nor names.
    Other,
}

impl PseudoElement {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "before" => Some(Self::Before),
            "after" => Some(Self::After),
            "details-content" => Some(Self::DetailsContent),
            _ => (name.starts_with("-webkit-")
                || OTHER_ELEMENTS.split(' ').any(|other| other == name))
            .then_some(Self::Other),
        }
    }

    pub fn function(name: &str) -> Option<Self> {
        (name.starts_with("view-transition-")
            || matches!(name, "cue" | "highlight" | "picker" | "scroll-button"))
        .then_some(Self::Other)
    }
}

impl parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        matches!(
            self,
            Self::Focus | Self::FocusWithin | Self::Hover | Self::Unrecorded
        )
    }
}

impl parser::PseudoElement for PseudoElement {
    fn accepts_state_pseudo_classes(&self) -> bool {
        *self == Self::Other
    }

    fn valid_after_slotted(&self) -> bool {
        true
    }
}

// The `selectors` crate requires these, but Othello never writes a selector back.
impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, ":{self:?}")
    }
}

impl ToCss for PseudoElement {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, "::{self:?}")
    }
}

pub type Selector = parser::Selector<Dialect>;

pub type SelectorList = parser::SelectorList<Dialect>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialect;

impl parser::SelectorImpl for Dialect {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name(pub Box<str>);

/// The hash under which rules and elements are filed.
pub fn name_hash(name: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes()) as u32
}

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        name_hash(&self.0)
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        serialize_identifier(&self.0, out)
    }
}

pub fn escape_identifier(name: &str) -> String {
    Name::from(name).to_css_string()
}

pub fn quote(value: &str) -> String {
    let mut quoted = String::new();
    // Writing to a string cannot fail.
    let _ = serialize_string(value, &mut quoted);
    quoted
}
