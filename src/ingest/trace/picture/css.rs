//! Makes CSS stand alone: imports and small files go inside it, and no other URL stays.

use cssparser::{Delimiter, ParseError, Parser, Token};
use url::Url;

use crate::dom::tree::CssText;

/// The imports followed from one sheet. Repeated imports can multiply at each level.
const MAX_IMPORTS: usize = 256;
/// What the images inside one sheet may add to it, once they are encoded.
const IMAGE_ALLOWANCE: usize = 400_000;
/// The same for its fonts. It holds a few for text and a large one for icons, in whatever order they come.
const FONT_ALLOWANCE: usize = 1_600_000;
const NOTHING: &str = "url(\"data:,\")";

pub trait Source {
    fn resolve(&self, href: &str, base: Option<&Url>) -> Option<Url> {
        Url::options().base_url(base).parse(href).ok()
    }
    fn sheet(&self, url: &Url) -> Option<CssText>;
    /// An image or a font as a `data:` URL, if it is at hand and small.
    fn inline(&self, url: &Url) -> Option<String>;
}

pub fn stand_alone(css: &str, base: Option<&Url>, source: &dyn Source) -> String {
    let mut writer = Writer {
        source,
        out: String::with_capacity(css.len()),
        open: Vec::from_iter(base.cloned()),
        imports_left: MAX_IMPORTS,
        bytes_left: IMAGE_ALLOWANCE,
        font_bytes_left: FONT_ALLOWANCE,
    };
    writer.copy(&mut Parser::new(css), false);
    writer.out
}

struct Writer<'a> {
    source: &'a dyn Source,
    out: String,
    /// The sheets being copied, the innermost last.
    open: Vec<Url>,
    imports_left: usize,
    /// What a URL may add here. Inside a font face, it is the fonts' allowance.
    bytes_left: usize,
    font_bytes_left: usize,
}

impl Writer<'_> {
    fn copy(&mut self, input: &mut Parser, strings_are_urls: bool) {
        loop {
            let start = input.position();
            let Ok(token) = input.next_including_whitespace_and_comments().cloned() else {
                return;
            };
            let is = |name: &str, wanted: &str| name.eq_ignore_ascii_case(wanted);
            match &token {
                Token::Comment(_) => self.out.push_str("/**/"),
                Token::BadUrl(_) => self.out.push_str(NOTHING),
                Token::UnquotedUrl(href) => self.url(href),
                Token::QuotedString(href) if strings_are_urls => self.url(href),
                Token::Function(name) if is(name, "url") || is(name, "src") => {
                    let href = inside(input, |input| {
                        input.expect_string().map(ToString::to_string).ok()
                    });
                    self.url(&href.flatten().unwrap_or_default());
                }
                Token::AtKeyword(name) if is(name, "import") => {
                    let _ = input.parse_until_after(Delimiter::Semicolon, |input| {
                        self.import(input)
                            .ok_or_else(ParseError::<()>::unexpected_token)
                    });
                }
                Token::AtKeyword(name) if is(name, "font-face") => self.font_face(input),
                // No script runs in a picture, so no custom element would ever be defined.
                Token::Ident(name) if is(name, "defined") && self.out.ends_with(':') => {
                    self.out.push_str("not([data-othello-undefined])");
                }
                Token::Ident(name) if is(name, "target") && self.out.ends_with(':') => {
                    self.out.push_str("is([data-othello-target])");
                }
                _ => {
                    self.out.push_str(input.slice_from(start));
                    self.block(&token, input);
                }
            }
        }
    }

    /// Copies the rest of the block that `token` opens, if it opens one.
    fn block(&mut self, token: &Token, input: &mut Parser) {
        let (closer, holds_urls) = match token {
            Token::Function(name) => (')', name.to_ascii_lowercase().ends_with("image-set")),
            Token::ParenthesisBlock => (')', false),
            Token::SquareBracketBlock => (']', false),
            Token::CurlyBracketBlock => ('}', false),
            _ => return,
        };
        inside(input, |input| self.copy(input, holds_urls));
        self.out.push(closer);
    }

    fn resolve(&self, href: &str) -> Option<Url> {
        self.source.resolve(href, self.open.last())
    }

    fn url(&mut self, href: &str) {
        let inlined = if href.starts_with('#') {
            Some(href.to_owned())
        } else {
            self.resolve(href)
                .and_then(|url| self.source.inline(&url))
                .filter(|data| data.len() <= self.bytes_left)
        };
        let Some(inlined) = inlined else {
            return self.out.push_str(NOTHING);
        };
        self.bytes_left = self.bytes_left.saturating_sub(inlined.len());
        self.out.push_str("url(");
        let _ = cssparser::serialize_string(&inlined, &mut self.out);
        self.out.push(')');
    }

    /// A face whose file is not at hand is dropped, so that the next font in line is used.
    fn font_face(&mut self, input: &mut Parser) {
        if input.expect_curly_bracket_block().is_err() {
            return;
        }
        let start = self.out.len();
        let for_images = std::mem::replace(&mut self.bytes_left, self.font_bytes_left);
        self.out.push_str("@font-face{");
        self.block(&Token::CurlyBracketBlock, input);
        if self.bytes_left == self.font_bytes_left {
            self.out.truncate(start);
        }
        self.font_bytes_left = std::mem::replace(&mut self.bytes_left, for_images);
    }

    fn import(&mut self, input: &mut Parser) -> Option<()> {
        let url = self.resolve(&input.expect_url_or_string().ok()?)?;
        self.imports_left = self.imports_left.checked_sub(1)?;
        let css = self
            .source
            .sheet(&url)
            .filter(|_| !self.open.contains(&url))?;
        let mut wrappers = Vec::new();
        if input
            .try_parse(|input| input.expect_ident_matching("layer"))
            .is_ok()
        {
            wrappers.push("@layer".to_owned());
        }
        wrappers.extend(argument(input, "layer").map(|name| format!("@layer {name}")));
        wrappers.extend(argument(input, "supports").map(|test| format!("@supports ({test})")));
        let media = rest(input);
        wrappers.extend((!media.is_empty()).then(|| format!("@media {media}")));
        for wrapper in &wrappers {
            self.copy(&mut Parser::new(wrapper), false);
            self.out.push('{');
        }
        self.open.push(url);
        self.copy(&mut Parser::new(&css.text), false);
        self.open.pop();
        self.out.push_str(&"}".repeat(wrappers.len()));
        Some(())
    }
}

/// Reads in the block that was just opened, and passes over what `read` leaves of it.
fn inside<T>(input: &mut Parser, read: impl FnOnce(&mut Parser) -> T) -> Option<T> {
    let whole = input.parse_nested_block(|input| {
        let result = read(input);
        rest(input);
        Ok::<_, ParseError<()>>(result)
    });
    whole.ok()
}

fn argument(input: &mut Parser, function: &str) -> Option<String> {
    input
        .try_parse(|input| input.expect_function_matching(function))
        .ok()?;
    inside(input, rest)
}

fn rest(input: &mut Parser) -> String {
    let start = input.position();
    while input.next().is_ok() {}
    input.slice_from(start).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Site;

    impl Source for Site {
        fn sheet(&self, url: &Url) -> Option<CssText> {
            (url.path() == "/css/a.css")
                .then(|| CssText::new("@import 'a.css';b{top:url(dot.png)}".into()))
        }

        fn inline(&self, url: &Url) -> Option<String> {
            match url.path() {
                "/css/dot.png" => Some("data:image/png;base64,AA".to_owned()),
                "/icons.woff2" => Some(format!("data:font/woff2;base64,{}", "A".repeat(600_000))),
                _ => None,
            }
        }
    }

    fn copied(css: &str) -> String {
        stand_alone(css, Url::parse("http://app.test/").ok().as_ref(), &Site)
    }

    #[test]
    fn an_import_is_inlined_once_under_its_conditions() {
        assert_eq!(
            copied("@import url(css/a.css) layer(base) supports(display:grid) print;i{}"),
            "@layer base{@supports (display:grid){@media print{b{top:url(\"data:image/png;base64,AA\")}}}}i{}"
        );
    }

    #[test]
    fn large_fonts_are_kept_up_to_an_allowance_that_leaves_the_images_theirs() {
        let faces = "@font-face{src:url(icons.woff2)}".repeat(3);
        let css = copied(&format!("{faces}b{{top:url(css/dot.png)}}"));
        assert_eq!(css.matches("@font-face").count(), 2);
        assert!(css.contains("data:image/png"));
    }

    #[test]
    fn no_spelling_of_an_outside_url_is_left() {
        for css in [
            "a{b:url(//far.test/x)}",
            "a{b:URL( 'http://far.test/x' )}",
            r"a{b:\75rl(//far.test/x)}",
            "a{b:-webkit-image-set('//far.test/x' 1x)}",
            "@media all{a{--b:url(//far.test/x)}}",
            "@import '//far.test/x';",
            "@font-face{font-family:a;src:url(//far.test/x)}",
            "/*# sourceMappingURL=//far.test/x */",
        ] {
            assert!(!copied(css).contains("far.test"), "{css}");
        }
    }

    #[test]
    fn the_rest_is_copied_as_it_is() {
        let css =
            "@media (width<600px){a[b='url(c)']>d:not(.e){fill:url(\"#f\");content:'</style>'}}";
        assert_eq!(copied(css), css);
    }
}
