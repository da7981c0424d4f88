//! The computed style of each element.

use super::cascade::{Matched, Styled};
use super::computed::{KnownStyles, Shows, Style};
use super::declaration::{Display, Property, Value};
use super::defaults;
use super::index::{StyledPart, lineage_of};
use crate::dom::Page;
use crate::dom::tree::{Element, NodeId};

impl Style {
    /// What the root element inherits.
    const CANVAS: Self = Self {
        display: Display::Block,
        visible: true,
        laid_out: true,
        inert: false,
        svg: false,
        has_content: false,
        shows: Shows::All,
        blockifies_children: true,
        lineage: 0,
    };

    pub(super) fn styled<'e>(
        &self,
        id: NodeId,
        element: &'e Element,
        target: StyledPart,
    ) -> Styled<'e> {
        Styled {
            id,
            element,
            target,
            lineage: self.lineage,
        }
    }
}

/// The winning values of the standard properties, for an element or pseudo-element.
pub(super) struct Cascaded<'p> {
    page: &'p Page<'p>,
    styled: Styled<'p>,
    matched: Matched<'p>,
}

impl<'p> Cascaded<'p> {
    pub fn new(page: &'p Page<'p>, styled: Styled<'p>) -> Self {
        let rule_sets = &page.sheets().rule_sets;
        let matched = page.matched(styled, |root| {
            rule_sets.get(&root).map(|rules| &rules.index)
        });
        Self {
            page,
            styled,
            matched,
        }
    }

    pub fn value(&self, property: &Property) -> Option<Value> {
        let value = match self.matched.winner(property)? {
            Value::Pending(source) => {
                let text = self
                    .page
                    .substitute(self.styled, source, 0)
                    .filter(|text| !text.trim().is_empty());
                text.and_then(|text| property.parse_substituted(&text))
                    .unwrap_or(Value::Unset)
            }
            value => value.clone(),
        };
        Some(value).filter(|value| *value != Value::RevertLayer)
    }

    /// `None` if no author sets the property, or if `visibility` is to be inherited.
    pub fn flag(&self, property: &Property) -> Option<bool> {
        match self.value(property)? {
            Value::Flag(flag) => Some(flag),
            Value::Fixed => Some(true),
            Value::Revert => None,
            Value::Inherit | Value::Unset if *property == Property::Visibility => None,
            _ => Some(false),
        }
    }

    /// `hint` is what the markup asks for, which `revert` passes over to reach the `default`.
    pub fn display(&self, hint: Option<Display>, default: Display, parent: &Style) -> Display {
        let declared = match self.value(&Property::Display) {
            None => hint.unwrap_or(default),
            Some(Value::Revert) => default,
            Some(Value::Display(display)) => display,
            Some(Value::Inherit) => parent.display,
            Some(_) => Display::Inline,
        };
        let leaves_flow = |property| self.flag(property) == Some(true);
        match declared {
            Display::Inline
                if parent.blockifies_children
                    || leaves_flow(&Property::Position)
                    || leaves_flow(&Property::Float) =>
            {
                Display::Block
            }
            other => other,
        }
    }
}

impl Page<'_> {
    pub fn start_from(&mut self, known: KnownStyles) {
        self.styles.computed = known.0;
    }

    pub fn into_styles(self) -> KnownStyles {
        KnownStyles(self.styles.computed)
    }

    pub(in crate::dom) fn style(&self, id: NodeId) -> Style {
        let known = |id: NodeId| self.styles.computed[id.index()].get();
        if let Some(style) = known(id) {
            return style;
        }
        // Slots can make the rendered tree far deeper than the DOM, so this does not recurse.
        let mut unstyled = Vec::new();
        let mut parent = self.flat_parent(id);
        while let Some(ancestor) = parent.filter(|&ancestor| known(ancestor).is_none()) {
            unstyled.push(ancestor);
            parent = self.flat_parent(ancestor);
        }
        let mut style = parent.and_then(known).unwrap_or(Style::CANVAS);
        for node in unstyled.into_iter().rev().chain([id]) {
            if let Some(element) = self.doc.element(node) {
                style = self.compute(node, element, &style);
            }
            self.styles.computed[node.index()].set(Some(style));
        }
        style
    }

    /// Whether an element with this style lays out one of its children in the rendered tree.
    pub(in crate::dom) fn lays_out(&self, parent: &Style, child: NodeId) -> bool {
        parent.laid_out
            && match parent.shows {
                Shows::All => !self.is_unslotted(child),
                Shows::Summary => self.is_details_summary(child),
                Shows::Assigned => self.assigned_slot(child).is_some(),
                Shows::Nothing => false,
            }
    }

    /// Whether it floats above the whole page, and not only above a part of it.
    pub(in crate::dom) fn floats(&self, id: NodeId) -> bool {
        self.doc.element(id).is_some_and(|element| {
            let styled = self.style(id).styled(id, element, StyledPart::Element);
            match Cascaded::new(self, styled).value(&Property::Position) {
                Some(Value::Fixed) => true,
                Some(Value::Flag(is_absolute)) => {
                    is_absolute
                        && self
                            .doc
                            .parent(id)
                            .is_some_and(|parent| self.doc.tag(parent) == "body")
                }
                _ => false,
            }
        })
    }

    /// What a pseudo-element or element inherits from.
    pub(super) fn styled_parent<'e>(&'e self, styled: Styled<'e>) -> Option<Styled<'e>> {
        if styled.target != StyledPart::Element {
            return Some(Styled {
                target: StyledPart::Element,
                ..styled
            });
        }
        let parent = self.flat_parent(styled.id)?;
        Some(
            self.style(parent)
                .styled(parent, self.doc.element(parent)?, StyledPart::Element),
        )
    }

    fn compute(&self, id: NodeId, element: &Element, parent: &Style) -> Style {
        let in_foreign_object = || {
            self.doc
                .parent(id)
                .is_some_and(|parent| self.doc.tag(parent) == "foreignobject")
        };
        let svg = element.is("svg") || parent.svg && !in_foreign_object();
        let styled = Styled {
            id,
            element,
            target: StyledPart::Element,
            lineage: lineage_of(element, parent.lineage),
        };
        let cascaded = Cascaded::new(self, styled);

        let hint = defaults::is_marked_hidden(element, svg).then_some(Display::None);
        let display = defaults::adjust(
            element,
            cascaded.display(hint, defaults::display(element, svg), parent),
        );
        let hidden = cascaded
            .flag(&Property::Visibility)
            .or_else(|| defaults::is_invisible(element, svg));
        let can_skip = !matches!(display, Display::Inline | Display::Contents);
        let skips = || {
            cascaded
                .flag(&Property::ContentVisibility)
                .unwrap_or_else(|| element.attr_is("hidden", "until-found"))
        };
        Style {
            display,
            visible: hidden.map_or(parent.visible, |hidden| !hidden),
            laid_out: display != Display::None
                && self.lays_out(parent, id)
                && !defaults::is_boxless(element, svg),
            inert: element.has_attr("inert") || parent.inert && !element.live.modal,
            svg,
            has_content: cascaded.matched.winner(&Property::Content).is_some(),
            shows: if can_skip && skips() {
                Shows::Nothing
            } else {
                self.shows(styled)
            },
            blockifies_children: display == Display::Container
                || display == Display::Contents && parent.blockifies_children,
            lineage: styled.lineage,
        }
    }

    fn shows(&self, styled: Styled) -> Shows {
        match &*styled.element.tag {
            "details" => {
                let content = Cascaded::new(
                    self,
                    Styled {
                        target: StyledPart::DetailsContent,
                        ..styled
                    },
                );
                let skipped = content
                    .flag(&Property::ContentVisibility)
                    .unwrap_or(!styled.element.has_attr("open"));
                let removed =
                    content.value(&Property::Display) == Some(Value::Display(Display::None));
                if skipped || removed {
                    Shows::Summary
                } else {
                    Shows::All
                }
            }
            "slot" if !self.assigned_nodes(styled.id).is_empty() => Shows::Assigned,
            _ if defaults::replaces_children(styled.element) => Shows::Nothing,
            _ => Shows::All,
        }
    }
}
