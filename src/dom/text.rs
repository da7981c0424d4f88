//! The text of an element, as it is shown and as Playwright's text locators read it.

use super::Page;
use super::css::Display;
use super::tree::{NodeId, NodeKind};

/// White space as JavaScript knows it.
fn is_space(character: char) -> bool {
    character == '\u{feff}' || character.is_whitespace() && character != '\u{85}'
}

pub(super) fn is_blank(text: &str) -> bool {
    text.chars().all(is_space)
}

/// Trims, folds white space and drops zero-width spaces and soft hyphens, as Playwright does.
pub(super) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    // Most of a page's text is indentation, which is passed over fastest as ASCII.
    for word in text.split_ascii_whitespace() {
        let mut gap = !folded.is_empty();
        for character in word.chars() {
            if is_ink(character) {
                if std::mem::take(&mut gap) {
                    folded.push(' ');
                }
                folded.push(character);
            } else if is_space(character) {
                gap = !folded.is_empty();
            }
        }
    }
    folded
}

/// Whether [`fold`] keeps the character as it is.
pub(super) fn is_ink(character: char) -> bool {
    character.is_ascii_graphic()
        || !is_space(character) && !matches!(character, '\u{200b}' | '\u{ad}')
}

impl Page<'_> {
    /// The rendered text, with white space folded. The values of fields are left out.
    pub fn text(&self, id: NodeId) -> String {
        let mut text = String::new();
        self.push_rendered_text(id, &mut text);
        fold(&text)
    }

    /// Whether an element's text runs on from the text before it.
    pub(super) fn flows_with_its_line(&self, id: NodeId) -> bool {
        let is_inline = matches!(self.style(id).display, Display::Inline | Display::Contents);
        is_inline && self.doc.tag(id) != "br"
    }

    fn push_rendered_text(&self, id: NodeId, out: &mut String) {
        let apart = match self.doc.kind(id) {
            NodeKind::Text(text) if self.is_rendered(id) => return out.push_str(text),
            NodeKind::Element(_) if !self.style(id).laid_out => return,
            NodeKind::Element(_) => !self.flows_with_its_line(id),
            _ => false,
        };
        let gap = if apart { " " } else { "" };
        out.push_str(gap);
        for child in self.flat_children(id) {
            self.push_rendered_text(child, out);
        }
        out.push_str(gap);
    }

    /// The text that `getByText`, `getByLabel` and `hasText` match, hidden or not.
    pub fn source_text(&self, id: NodeId) -> String {
        let mut text = String::new();
        self.push_source_text(id, &mut text);
        fold(&text)
    }

    fn push_source_text(&self, id: NodeId, out: &mut String) {
        match self.doc.kind(id) {
            NodeKind::Text(text) => return out.push_str(text),
            NodeKind::Element(element)
                if matches!(&*element.tag, "head" | "noscript" | "script") =>
            {
                return;
            }
            NodeKind::Element(element) => out.extend(element.button_text()),
            _ => {}
        }
        let shadow = self.doc.shadow_root(id);
        let light = self.doc.children(id).filter(|&child| Some(child) != shadow);
        for child in light.chain(shadow) {
            self.push_source_text(child, out);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::dom::testing::{find, with_page};

    #[test]
    fn text_is_what_is_shown_with_blocks_set_apart() {
        let markup =
            "<div id=x> One<b>s</b><p>two\u{a0}th\u{200b}ree</p><i hidden>no</i>four<br>five
            <textarea>typed</textarea><span aria-hidden=true>six</span></div>";
        assert_eq!(
            with_page(markup, |page| page.text(find(page, "x"))),
            "Ones two three four five six"
        );
    }
}
