//! Is this element the header, the navigation or the footer that all the app's pages share?

use crate::cache::memoized;
use crate::dom::Page;
use crate::dom::identity::stable_attr;
use crate::dom::tree::NodeId;
use crate::judge::table::{Rule, decide, rule};
use crate::words::{PAGE_FOOTER_CLASS, PAGE_HEADER_CLASS};

/// A class that is deeper in the page than this names the header of a card or a panel.
const DEEPEST_CLASS: usize = 5;

/// A part of the frame around every page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    /// The header or the navigation.
    Header,
    Footer,
}

type Ask = fn(&Page, NodeId) -> Option<Frame>;

const RULES: &[Rule<Ask>] = &[
    rule!(Markup, has_the_role_of_a_landmark),
    rule!(Markup, is_a_footer_outside_any_section),
    rule!(Classes, is_called_a_header_or_a_footer),
];

pub fn frame(page: &Page, id: NodeId) -> Option<Frame> {
    decide(RULES, |ask| ask(page, id)).map(|ruling| ruling.answer)
}

fn has_the_role_of_a_landmark(page: &Page, id: NodeId) -> Option<Frame> {
    match page.role(id)? {
        "banner" | "navigation" => Some(Frame::Header),
        "contentinfo" => Some(Frame::Footer),
        _ => None,
    }
}

/// Another role, such as `group`, does not make a page's footer any less its footer.
fn is_a_footer_outside_any_section(page: &Page, id: NodeId) -> Option<Frame> {
    (page.doc.tag(id) == "footer" && !page.is_in_section(id)).then_some(Frame::Footer)
}

/// Older pages say with an id or a class what newer ones say with a tag.
fn is_called_a_header_or_a_footer(page: &Page, id: NodeId) -> Option<Frame> {
    let element = page.doc.element(id)?;
    if !element.is("div") && !element.is("ul") {
        return None;
    }
    let named_by = |name: &str| {
        memoized!(Option<Frame>, name, || {
            if PAGE_HEADER_CLASS.is_all_of(name) {
                return Some(Frame::Header);
            }
            PAGE_FOOTER_CLASS.is_all_of(name).then_some(Frame::Footer)
        })
    };
    if page.doc.ancestors(id).nth(DEEPEST_CLASS).is_none()
        && let Some(frame) = element.words("class").find_map(named_by)
    {
        return Some(frame);
    }
    named_by(element.attr("id")?)
}

/// On a page with a `main`, a button with an id that is in no landmark or widget belongs to the frame too.
pub fn is_a_lone_button(page: &Page, id: NodeId) -> bool {
    let mut around = page.doc.ancestors(id);
    page.role(id) == Some("button")
        && stable_attr(page, id, "id").is_some()
        && around.all(|up| matches!(page.role(up), None | Some("generic" | "document")))
}

#[cfg(test)]
mod tests {
    use super::Frame::{Footer, Header};
    use super::*;
    use crate::dom::testing::{find, with_page};
    use crate::judge::testing::check_table;

    #[test]
    fn each_part_of_the_frame_is_found_by_its_rule() {
        let cases = [
            (
                "<nav id=1></nav>",
                Some((Header, "has_the_role_of_a_landmark")),
            ),
            (
                "<footer id=1 role=group></footer>",
                Some((Footer, "is_a_footer_outside_any_section")),
            ),
            ("<article><footer id=1></footer></article>", None),
            (
                "<div id=1 class='dark site-footer'></div>",
                Some((Footer, "is_called_a_header_or_a_footer")),
            ),
            ("<div id=1 class=card-header></div>", None),
            ("<div><div><div><div><div><div id=1 class=header>", None),
        ];
        let cases = cases.map(|(markup, answer)| (markup, markup, answer));
        check_table(RULES, &cases, |ask, markup| {
            with_page(markup, |page| ask(page, find(page, "1")))
        });
    }
}
