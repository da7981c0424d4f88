//! What a page in the browser cannot check: missing sheets, and input at the limits.
//! The cascade itself is compared with Chromium in `tests/browser/agreement`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::dom::testing::{find, ids_where, visible_ids, with_page, with_sheets};
use crate::testing::{check, mutated_bytes};

fn is_shown(css: &str) -> bool {
    visible_ids(&format!(
        "<style>{css}</style><div class=a><p id=x class=b></p></div>"
    )) == "x"
}

#[test]
fn the_strongest_declaration_wins() {
    for (weaker, stronger) in [
        ("p{display:block}", ".b{display:none}"),
        ("#x{display:block}", "p{display:none!important}"),
        ("@layer{#x{display:block}}", "p{display:none}"),
        (
            "#x{display:block!important}",
            "@layer{p{display:none!important}}",
        ),
        (
            "@scope(body){p{display:block}}",
            "@scope(.a){p{display:none}}",
        ),
        ("p{display:block}", ".a{--d:none;& p{display:var(--d)}}"),
    ] {
        assert!(is_shown(weaker), "{weaker}");
        assert!(!is_shown(&format!("{weaker}{stronger}")), "{stronger} last");
        assert!(
            !is_shown(&format!("{stronger}{weaker}")),
            "{stronger} first"
        );
    }
}

#[test]
fn only_sheets_that_would_have_applied_are_missing() {
    let markup = "<link rel=stylesheet href=css/a.css><link rel=stylesheet href=gone.css#v>
        <link rel=stylesheet href=print.css media=print><link rel='alternate stylesheet' href=alt.css>
        <link rel=stylesheet href=off.css disabled><link rel=icon href=i.png>";
    let sheets = [(
        "/css/a.css",
        "@import 'b.css'; @import 'small.css' (max-width: 1px);",
    )];
    let missing = with_sheets(markup, &sheets, |page| page.missing_sheets());
    assert_eq!(
        missing,
        ["http://app.test/css/b.css", "http://app.test/gone.css"]
    );
}

#[test]
fn imports_that_loop_or_multiply_end() {
    let mut sheets: Vec<_> = (0..40)
        .map(|n| {
            (
                format!("/{n}.css"),
                format!(
                    "@import '0.css'; @import '{0}.css'; @import '{0}.css';",
                    n + 1
                ),
            )
        })
        .collect();
    sheets.push(("/40.css".into(), "#no{display:none}".into()));
    let sheets: Vec<_> = sheets
        .iter()
        .map(|(path, css)| (path.as_str(), css.as_str()))
        .collect();
    let markup = "<link rel=stylesheet href=0.css><p id=a></p><p id=no></p>";
    assert_eq!(
        with_sheets(markup, &sheets, |page| ids_where(page, |id| page
            .is_visible(id))),
        "a"
    );
}

#[test]
fn variables_that_loop_or_multiply_have_no_value() {
    assert!(!is_shown(
        "p{--a:var(--b);--b:var(--a);display:var(--a,none)}"
    ));
    for references in [1, 2] {
        let chain: String = (0..5000)
            .map(|n| {
                format!(
                    "--v{n}:{};",
                    format!("var(--v{})", n + 1).repeat(references)
                )
            })
            .collect();
        assert!(!is_shown(&format!(
            "p{{{chain}--v5000:x;display:var(--v0,none)}}"
        )));
    }
}

#[test]
fn absurd_nesting_is_skipped_and_later_rules_still_apply() {
    for (open, close) in [
        ("a{", "}"),
        ("&&{display:block;", "}"),
        ("@media all{", "}"),
        ("a:b{", "}"),
        (":is(", ")"),
        (":not(", ")"),
        (":has(", ")"),
        (":nth-child(1 of ", ")"),
        (":host-context(", ")"),
        ("@layer a{", "}"),
        ("@scope(p){", "}"),
        ("@container (width>0){", "}"),
    ] {
        let css = format!(
            "p{{{}{}}} #x{{display:none}}",
            open.repeat(5000),
            close.repeat(5000)
        );
        assert!(!is_shown(&css), "{open}");
    }
    assert!(!is_shown(&format!(
        "@media {}x{}{{}} p{{display:none}}",
        "(".repeat(5000),
        ")".repeat(5000)
    )));
}

#[test]
fn absurdly_nested_conditions_and_values_are_invalid() {
    for (before, open, core, after) in [
        ("", ":not(:not(", "p", "{display:none}"),
        (
            "@supports ",
            "(not (not ",
            "(display:grid)",
            "{p{display:none}}",
        ),
        ("@media (min-width:", "calc(", "1px", "){p{display:none}}"),
        ("p{display:", "var(--no,", "none", "}"),
        (
            ".a{container-type:size;width:",
            "min(",
            "1px",
            "}@container (width<2px){p{display:none}}",
        ),
    ] {
        let nested = |depth: usize| {
            let close = ")".repeat(depth * open.matches('(').count());
            format!("{before}{}{core}{close}{after}", open.repeat(depth))
        };
        assert!(!is_shown(&nested(3)), "{open}");
        assert!(is_shown(&nested(5000)), "{open}");
    }
}

#[test]
fn selectors_that_backtrack_end() {
    let selector = format!("{}[no] div{}", ":is(".repeat(12), ") div".repeat(12));
    let markup = format!(
        "<style>{selector} p{{display:none}} {}p{{display:none}}</style>{}<p id=x>",
        "p+".repeat(50_000),
        "<div>".repeat(300)
    );
    assert!(with_page(&markup, |page| page.is_visible(find(page, "x"))));
}

const FRAGMENTS: &str = "{ } ( ) [ ] ; : , & > + * ' \\ /* */ ! important p .b #x ::before ::part( ::slotted( :host \
    :is( :has( :not( :nth-child( of :scope :hover @media @layer @scope @supports @import @property @container to not \
    and width 1px calc( var( --a display: content: all: none revert-layer attr( é";

/// Every kind of rule and value that the cascade reads, written for `PAGE`.
const SHEET: &str = r#"@layer base, top.inner; @import 'a.css' layer(x) supports(display: grid) screen;
@property --w { inherits: false; initial-value: 40px }
:root { --d: block; --t: "x" var(--u, "y") } .a { container: box / inline-size; display: grid;
  grid-template-columns: [s] repeat(2, minmax(1px, 1fr)) 20% var(--w); max-width: calc(50vw - 2 * 1em);
  & > p:is(.b, #x):not(:has(> i)) { display: var(--d); width: clamp(1px, 2rem, 3in); &::before { content: var(--t) / attr(id, "z") } } }
@container box (100px < width <= 9999px) { p ~ button { all: revert-layer; float: left !important } }
@media only screen and (min-aspect-ratio: 1 / 2), print { @supports selector(a) and (not (-moz-x: y)) { input:invalid + * { visibility: hidden } } }
@scope (.a) to (i) { :scope > :nth-child(2n + 1 of [class^="b" i]) { position: absolute } }
@layer top { details::details-content { content-visibility: visible } :lang(en):dir(ltr) span::part(n) { display: none } }
:host(.h), :host-context(.a) ::slotted(i) { display: contents }"#;

const PAGE: &str = "<link rel=stylesheet href=a.css><div class=a lang=en><p class=b>text</p>
    <button id=b><p class=b><i>go</i></p></button><input required><details id=d><summary>s</summary>d</details>
    <span class=h><template shadowrootmode=open><link rel=stylesheet href=a.css><b part=n></b><slot></slot></template><i>i</i></span>
    </div><p id=x style='display:none!important'></p>";

/// Styles and names every element. No sheet can overrule an important inline declaration.
fn style_the_page(css: &str) {
    with_sheets(PAGE, &[("/a.css", css)], |page| {
        for (id, _) in page.doc.elements() {
            page.is_visible(id);
            page.name(id);
        }
        assert!(!page.is_visible(find(page, "x")));
    });
}

#[test]
fn a_damaged_sheet_never_panics() {
    let shows_details = |css| {
        with_sheets(PAGE, &[("/a.css", css)], |page| {
            page.is_visible(find(page, "d"))
        })
    };
    assert!(shows_details("") && !shows_details(SHEET));
    check(400, mutated_bytes(SHEET.into()), |sheet| {
        style_the_page(&String::from_utf8_lossy(&sheet.bytes));
    });
}

#[test]
fn random_css_never_panics() {
    let words = FRAGMENTS.split(' ').chain(SHEET.split_inclusive(' '));
    let css = vec(select(words.collect::<Vec<_>>()), 0..24).prop_map(|parts| parts.concat());
    check(400, css, |css| {
        style_the_page(&format!("{css}{{display:block;content:'x'}}"));
        style_the_page(&format!("p{{{css}}}"));
    });
}
