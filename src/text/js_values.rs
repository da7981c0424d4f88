//! Reads, from a test's source, what a value is made of. It knows literals, `+`, templates and constants.

use itertools::Itertools;

use super::js_syntax::Code;

/// Constants may be defined by each other, in a circle or many times over.
const MAX_EXPRESSIONS: u32 = 200;

/// One of the parts that are joined to give a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// The environment variable of this name.
    Variable(String),
    /// A constant, a parameter or a property of this name.
    Named(String),
    Unknown,
}

/// `is_telling` says whether a constant's name says more than its definition, unless that reads a variable.
pub fn pieces(expression: Code, is_telling: fn(&str) -> bool) -> Vec<Piece> {
    let mut follower = Follower {
        is_telling,
        expressions_left: MAX_EXPRESSIONS,
    };
    let all = follower.pieces(expression).into_iter();
    let joined = all.coalesce(|first, second| match (first, second) {
        (Piece::Text(first), Piece::Text(second)) => Ok(Piece::Text(first + &second)),
        others => Err(others),
    });
    joined.collect()
}

/// Follows an expression through the constants of its file.
struct Follower {
    is_telling: fn(&str) -> bool,
    expressions_left: u32,
}

impl Follower {
    fn pieces(&mut self, expression: Code) -> Vec<Piece> {
        let known = self.known_pieces(expression.bare());
        known.unwrap_or_else(|| vec![Piece::Unknown])
    }

    fn known_pieces(&mut self, code: Code) -> Option<Vec<Piece>> {
        self.expressions_left = self.expressions_left.checked_sub(1)?;
        if let Some(name) = environment_variable(code) {
            return Some(vec![Piece::Variable(name)]);
        }
        let parts = match code.kind() {
            "string_fragment" | "escape_sequence" => {
                return Some(vec![Piece::Text(code.as_string()?)]);
            }
            "identifier" | "shorthand_property_identifier" => {
                return Some(self.named(code.text(), code));
            }
            "member_expression" => return Some(self.named(code.field("property")?.text(), code)),
            "string" | "template_string" | "template_substitution" => code.parts(),
            "binary_expression" => match code.field("operator")?.text() {
                "+" => code.parts(),
                "??" | "||" => vec![code.field("left")?],
                _ => return None,
            },
            _ => {
                let call = code.as_call()?;
                if !matches!(call.name(), "String" | "encodeURI" | "encodeURIComponent") {
                    return None;
                }
                call.arguments
            }
        };
        Some(parts.iter().flat_map(|part| self.pieces(*part)).collect())
    }

    /// `code` is a whole expression such as `this.secret`, and `name` is its last word.
    fn named(&mut self, name: &str, code: Code) -> Vec<Piece> {
        let pieces = match definition(code) {
            Some(value) => self.pieces(value),
            None => vec![Piece::Unknown],
        };
        let reads_a_variable = pieces
            .iter()
            .any(|piece| matches!(piece, Piece::Variable(_)));
        if !reads_a_variable && (self.is_telling)(name) {
            return vec![Piece::Named(name.to_owned())];
        }
        pieces
    }
}

/// The name of the variable that an expression reads, directly or as `const { NAME } = process.env` gave it.
fn environment_variable(code: Code) -> Option<String> {
    let is_the_environment = |object: Code| {
        matches!(
            object.path()[..],
            ["env"] | ["process" | "import.meta", "env"]
        )
    };
    if code.field("object").is_some_and(is_the_environment) {
        return match code.field("property") {
            Some(property) => Some(property.text().to_owned()),
            None => code.field("index")?.as_string(),
        };
    }
    let Binding { name, declaration } = Binding::for_use(code)?;
    if !is_the_environment(declaration.field("value")?) {
        return None;
    }
    // `{ PIN: pin }` gives the variable another name.
    let mut holders = declaration.field("name")?.parts().into_iter();
    let holder = holders.find(|holder| holder.contains(name))?;
    Some(holder.field("key").unwrap_or(name).text().to_owned())
}

/// The expression that a constant, or a property such as `accounts.admin.key`, was given.
fn definition(code: Code) -> Option<Code> {
    let (mut properties, mut owner) = (Vec::new(), code);
    while let Some(property) = owner.field("property") {
        properties.push(property.text());
        owner = owner.field("object")?.bare();
    }
    let mut value = Binding::for_use(owner).and_then(Binding::value);
    for name in properties.iter().rev() {
        value = value.and_then(|object| object.bare().property(name));
    }
    // Where the owner is a parameter or `this`, the file may still have only one property of that name.
    let all = || Some(code.script.property_values(properties.first()?));
    value.or_else(|| all()?.exactly_one().ok())
}

/// The place where a name is given its meaning.
#[derive(Clone, Copy)]
struct Binding<'s> {
    name: Code<'s>,
    /// The declarator, the parameter or the loop that holds the name.
    declaration: Code<'s>,
}

impl<'s> Binding<'s> {
    /// The binding that holds where a name is used: that of the innermost scope around it.
    fn for_use(used: Code<'s>) -> Option<Self> {
        if !matches!(used.kind(), "identifier" | "shorthand_property_identifier") {
            return None;
        }
        let bindings = used.script.mentions(used.text()).filter_map(Self::at);
        let scoped = bindings.filter_map(|binding| Some((binding.scope()?, binding)));
        let visible = scoped.filter(|(scope, _)| scope.contains(used));
        let (_, innermost) = visible.min_by_key(|(scope, _)| scope.text().len())?;
        Some(innermost)
    }

    /// `None` if the name is only used there.
    fn at(name: Code<'s>) -> Option<Self> {
        if name.kind() == "property_identifier" {
            return None;
        }
        let (mut pattern, mut declaration) = (name, name.parent()?);
        while declaration.kind().ends_with("_pattern") {
            let default = declaration.field("right");
            if default.is_some_and(|default| default.contains(name)) {
                return None;
            }
            (pattern, declaration) = (declaration, declaration.parent()?);
        }
        let places = [
            ("variable_declarator", "name"),
            ("required_parameter", "pattern"),
            ("optional_parameter", "pattern"),
            ("arrow_function", "parameter"),
            ("for_in_statement", "left"),
        ];
        let is_declared = places
            .iter()
            .any(|(kind, field)| pattern.is(declaration, kind, field));
        is_declared.then_some(Self { name, declaration })
    }

    /// The block, the function or the loop in which the name has this meaning.
    fn scope(self) -> Option<Code<'s>> {
        let mut outwards = std::iter::successors(Some(self.declaration), |code| code.parent());
        outwards.find(|code| {
            matches!(code.kind(), "statement_block" | "program") || code.field("body").is_some()
        })
    }

    fn value(self) -> Option<Code<'s>> {
        if self
            .name
            .is(self.declaration, "variable_declarator", "name")
        {
            self.declaration.field("value")
        } else {
            None
        }
    }
}

/// The part of a value that one of its pieces gave, if texts or the value's ends mark that part off.
pub fn part_of<'v>(value: &'v str, pieces: &[Piece], index: usize) -> Option<&'v str> {
    let rest = match &pieces[..index] {
        [] => value,
        [Piece::Text(before)] => value.strip_prefix(before)?,
        [.., Piece::Text(before)] => value.rsplit_once(before)?.1,
        _ => return None,
    };
    match &pieces[index + 1..] {
        [] => Some(rest),
        [Piece::Text(after)] => rest.strip_suffix(after),
        [Piece::Text(after), ..] => Some(rest.split_once(after)?.0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::js_syntax::Script;

    const HEAD: &str = "const { PIN = '', API_KEY: key } = process.env;
const hook: string = process.env['HOOK'] ?? 'none'; const circle = circle + 'a';
const accounts = { guest: { key: 'none' }, admin: { key: process.env.KEY!, token: 'a' } };
function elsewhere() { const hook = 'other'; } // const title = process.env.TITLE;
";

    /// `before` and `after` stand around the statement that makes the call.
    fn last_argument(before: &str, call: &str, after: &str) -> Vec<Piece> {
        let text = format!("{HEAD}{before}\nawait é.{call}; other(1); {after}");
        let script = Script::parse(&text, "a.spec.ts").unwrap();
        let last = script
            .call_at(6, 9)
            .and_then(|mut call| call.arguments.pop());
        last.map_or(Vec::new(), |last| pieces(last, |name| name == "token"))
    }

    fn text(text: &str) -> Piece {
        Piece::Text(text.into())
    }

    fn variable(name: &str) -> Piece {
        Piece::Variable(name.into())
    }

    #[test]
    fn an_argument_is_followed_to_its_variables() {
        for (call, expected) in [
            ("fill('a,b', process.env.A as string)", vec![variable("A")]),
            (
                "fill(/[)']/, /* ) */ import.meta.env.A)",
                vec![variable("A")],
            ),
            (
                "goto('/in' + `/` + hook)",
                vec![text("/in/"), variable("HOOK")],
            ),
            (
                "goto(\n`${base()}/?k=${encodeURIComponent(PIN)}`\n)",
                vec![Piece::Unknown, text("/?k="), variable("PIN")],
            ),
            ("fill(key)", vec![variable("API_KEY")]),
            ("fill(accounts.admin.key)", vec![variable("KEY")]),
            ("fill(accounts.guest.key)", vec![text("none")]),
            (
                "fill(accounts.admin.token)",
                vec![Piece::Named("token".into())],
            ),
            ("fill(title)", vec![Piece::Unknown]),
        ] {
            assert_eq!(last_argument("", call, ""), expected, "{call}");
        }
    }

    #[test]
    fn a_name_means_what_its_innermost_scope_says() {
        for (before, call, after, expected) in [
            (
                "async function f(hook) {",
                "fill(hook)",
                "}",
                Piece::Unknown,
            ),
            (
                "f(async ({ hook }) => {",
                "fill(hook)",
                "})",
                Piece::Unknown,
            ),
            (
                "for (const hook of all) {",
                "fill(hook)",
                "}",
                Piece::Unknown,
            ),
            (
                "{ const hook = env.OWN;",
                "fill(hook)",
                "}",
                variable("OWN"),
            ),
            (
                "class Login { code = env.CODE; async go() {",
                "fill(this.code)",
                "} }",
                variable("CODE"),
            ),
        ] {
            assert_eq!(last_argument(before, call, after), [expected], "{before}");
        }
    }

    #[test]
    fn any_code_is_read_without_a_panic() {
        crate::testing::check(
            300,
            r#"fill\((hook|circle|\$\{|\?\?|\|\||['"`(){}+,\\é ]){0,12}"#,
            |call| {
                last_argument("", &call, "");
            },
        );
        assert_eq!(last_argument("", "fill(circle)", "")[0], Piece::Unknown);
    }

    #[test]
    fn a_part_is_found_only_between_texts() {
        let pieces = [
            Piece::Unknown,
            Piece::Text("/in/".into()),
            Piece::Unknown,
            Piece::Text("/all".into()),
        ];
        assert_eq!(part_of("http://h/in/plum/all", &pieces, 2), Some("plum"));
        assert_eq!(part_of("http://h/out/plum/all", &pieces, 2), None);
        assert_eq!(part_of("ab", &[Piece::Unknown, Piece::Unknown], 1), None);
    }
}
