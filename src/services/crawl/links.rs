//! The links of an HTML page, as the server sent it.

use encoding_rs::{Encoding, UTF_8};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use itertools::Itertools;
use url::Url;

use crate::text::pattern;

/// As far as a browser looks for `<meta charset>`.
const SNIFFED_BYTES: usize = 1024;
/// With one of these, a script turns the click into something other than a visit.
const ACTION_ATTRIBUTES: [&str; 7] = [
    "data-method",
    "data-turbo-method",
    "data-confirm",
    "data-turbo-confirm",
    "hx-post",
    "hx-delete",
    "hx-confirm",
];

pub struct Link {
    pub url: Url,
    pub text: String,
    /// Its attributes say that it asks first, or sends another method than GET.
    pub acts: bool,
}

struct Anchor {
    href: String,
    text: String,
    acts: bool,
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes
        .get(name.as_bytes())
        .map(|value| String::from_utf8_lossy(value).into_owned())
}

pub fn read(body: &[u8], content_type: &str, page: &Url) -> Vec<Link> {
    let (html, _, _) = encoding(body, content_type).decode(body);
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut anchors, mut base, mut is_inside) = (Vec::<Anchor>::new(), None, false);
    for token in Tokenizer::new_with_emitter(&*html, emitter).flatten() {
        let text = match token {
            Token::StartTag(tag) => {
                match &tag.name[..] {
                    b"base" => base = base.or_else(|| page.join(&attribute(&tag, "href")?).ok()),
                    b"a" | b"area" => {
                        let anchor = anchor(&tag);
                        is_inside = anchor.is_some() && tag.name == b"a";
                        anchors.extend(anchor);
                    }
                    _ => {}
                }
                labels(&tag)
            }
            Token::EndTag(tag) => {
                is_inside &= tag.name != b"a";
                continue;
            }
            Token::String(text) => String::from_utf8_lossy(&text).into_owned(),
            _ => continue,
        };
        if let Some(anchor) = anchors.last_mut().filter(|_| is_inside) {
            anchor.text.extend([" ", &text]);
        }
    }
    let link = |Anchor { href, text, acts }| {
        Some(Link {
            url: base.as_ref().unwrap_or(page).join(&href).ok()?,
            text,
            acts,
        })
    };
    anchors.into_iter().filter_map(link).collect()
}

fn anchor(tag: &StartTag<()>) -> Option<Anchor> {
    let href = attribute(tag, "href")
        .filter(|href| !matches!(href.trim(), "" | "#") && attribute(tag, "download").is_none())?;
    let mut actions = ACTION_ATTRIBUTES
        .iter()
        .filter_map(|name| attribute(tag, name));
    let confirms = attribute(tag, "onclick").is_some_and(|script| script.contains("confirm("));
    Some(Anchor {
        href,
        text: labels(tag),
        acts: confirms || actions.any(|value| !value.eq_ignore_ascii_case("get")),
    })
}

/// What names a link that shows only an icon.
fn labels(tag: &StartTag<()>) -> String {
    ["aria-label", "title", "alt"]
        .iter()
        .filter_map(|name| attribute(tag, name))
        .join(" ")
}

/// Read as UTF-8, a Shift_JIS page would not say which of its links signs out.
fn encoding(body: &[u8], content_type: &str) -> &'static Encoding {
    pattern!(CHARSET, r#"(?i)charset\s*=\s*["']?([\w-]+)"#);
    let head = String::from_utf8_lossy(&body[..body.len().min(SNIFFED_BYTES)]);
    let named = |text: &str| Encoding::for_label(CHARSET.captures(text)?[1].as_bytes());
    named(content_type)
        .or_else(|| named(&head))
        .unwrap_or(UTF_8)
}
