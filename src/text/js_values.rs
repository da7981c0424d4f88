//! Reads, from a test's source, what the arguments of a call are made of. It knows literals, `+`, templates and constants.

use super::pattern;

/// How many constants are followed from one to the next.
const MAX_DEPTH: u32 = 4;
const MAX_EXPRESSION_BYTES: usize = 2000;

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

/// The source of one JavaScript or TypeScript file.
pub struct Script<'s> {
    pub text: &'s str,
    /// Whether a constant's name says more than its definition, unless that reads a variable.
    pub is_telling: fn(&str) -> bool,
}

impl<'s> Script<'s> {
    /// The name and the arguments of the call at a place of a stack, whose lines and columns begin at 1.
    pub fn call_at(&self, line: u32, column: u32) -> Option<(&'s str, Vec<&'s str>)> {
        pattern!(CALL, r"^(?:await\s+|new\s+)?(?:[\w$]+\.)*([\w$]+)\s*\(");
        let earlier = self
            .text
            .split_inclusive('\n')
            .take(line.checked_sub(1)? as usize);
        let rest = &self.text[earlier.map(str::len).sum()..];
        let (start, _) = rest.char_indices().nth(column.checked_sub(1)? as usize)?;
        let found = CALL.captures(&rest[start..])?;
        let arguments = &rest[start + found.get(0)?.end()..];
        Some((found.get(1)?.as_str(), split(arguments, &[","], "")))
    }

    /// The message of each `new Error(…)`.
    pub fn error_messages(&self) -> Vec<&'s str> {
        let starts = self.text.match_indices("Error(");
        let arguments = starts.map(|(at, call)| split(&self.text[at + call.len()..], &[","], ""));
        arguments.filter_map(|all| all.first().copied()).collect()
    }

    /// The value of `password` in each `httpCredentials`.
    pub fn http_passwords(&self) -> Vec<&'s str> {
        pattern!(PASSWORD, r"httpCredentials\s*:\s*\{[^{}]*?\bpassword\s*:");
        let starts = PASSWORD.find_iter(self.text).map(|found| found.end());
        starts
            .map(|start| split(&self.text[start..], &[], ",")[0])
            .collect()
    }

    /// `expression` is a part of the script's text.
    pub fn pieces(&self, expression: &str) -> Vec<Piece> {
        self.pieces_within(expression, MAX_DEPTH)
    }

    fn pieces_within(&self, expression: &str, depth: u32) -> Vec<Piece> {
        let first_choice = split(expression, &["??", "||"], "")[0];
        let operands = split(first_choice, &["+"], "").into_iter();
        operands
            .flat_map(|operand| self.operand(operand, depth))
            .collect()
    }

    fn operand(&self, operand: &str, depth: u32) -> Vec<Piece> {
        pattern!(
            WRAPPED,
            r"(?s)^(?:String|encodeURI(?:Component)?)?\((.*)\)$"
        );
        pattern!(
            VARIABLE,
            r#"^(?:process\.|import\.meta\.)?env(?:\.(\w+)|\[['"](\w+)['"]\])$"#
        );
        pattern!(NAME, r"^(?:[\w$]+[?!]?\.)*([A-Za-z_$][\w$]*)$");
        pattern!(TYPE_ASSERTION, r"(?:\s+as\s+string|!)$");
        let operand = operand.trim();
        let operand = TYPE_ASSERTION.split(operand).next().unwrap_or(operand);
        let Some(depth) = depth.checked_sub(1) else {
            return vec![Piece::Unknown];
        };
        if let Some(found) = VARIABLE.captures(operand) {
            let name = found.iter().skip(1).flatten();
            return name
                .map(|name| Piece::Variable(name.as_str().into()))
                .collect();
        }
        if let Some(inner) = WRAPPED.captures(operand).and_then(|found| found.get(1)) {
            return self.pieces_within(inner.as_str(), depth);
        }
        if let Some(found) = NAME.captures(operand) {
            return self.named(operand, &found[1], depth);
        }
        for quote in ['\'', '"', '`'] {
            if let Some(inner) = operand
                .strip_prefix(quote)
                .and_then(|rest| rest.strip_suffix(quote))
            {
                return match quote {
                    '`' => self.template(inner, depth),
                    _ => vec![Piece::Text(inner.replace('\\', ""))],
                };
            }
        }
        vec![Piece::Unknown]
    }

    fn template(&self, mut rest: &str, depth: u32) -> Vec<Piece> {
        let mut pieces = Vec::new();
        while let Some((text, after)) = rest.split_once("${") {
            let inner = split(after, &[], "")[0];
            pieces.push(Piece::Text(text.to_owned()));
            pieces.extend(self.pieces_within(inner, depth));
            rest = after.get(inner.len() + 1..).unwrap_or_default();
        }
        pieces.push(Piece::Text(rest.to_owned()));
        pieces.retain(|piece| *piece != Piece::Text(String::new()));
        pieces
    }

    /// `path` is a whole expression such as `this.secret`, and `name` is its last word.
    fn named(&self, path: &str, name: &str, depth: u32) -> Vec<Piece> {
        pattern!(UNPACKED, r"\{([^{}]*)\}\s*=\s*process\.env\b");
        pattern!(DEFINITION, r"^(?:\s*:\s*string)?\s*=\s|^=|^:\s");
        let mut lists = UNPACKED.captures_iter(self.text);
        if lists.any(|list| {
            list[1]
                .split(',')
                .any(|item| item.split('=').next().map(str::trim) == Some(path))
        }) {
            return vec![Piece::Variable(name.to_owned())];
        }
        let mut definitions = self.text.match_indices(name).filter_map(|(at, _)| {
            let (before, after) = (&self.text[..at], &self.text[at + name.len()..]);
            let is_declared = ["const ", "let ", "var "]
                .iter()
                .any(|word| before.ends_with(word));
            let is_a_property =
                path != name && before.ends_with([' ', '{']) && after.starts_with(':');
            let sign = DEFINITION.find(after)?;
            (is_declared || is_a_property).then(|| split(&after[sign.end()..], &[], ";,\n")[0])
        });
        // With two definitions, only a parser could tell which one holds.
        let pieces = match (definitions.next(), definitions.next()) {
            (Some(definition), None) => self.pieces_within(definition, depth),
            _ => vec![Piece::Unknown],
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

/// The values of an object literal, given the code after its `{`.
pub fn properties(object: &str) -> Vec<&str> {
    let all = split(object, &[","], "").into_iter();
    all.filter_map(|property| split(property, &[":"], "").pop())
        .collect()
}

/// Splits code at the separators that are in no string and no bracket. It stops at one of `ends`,
/// or at the bracket that closes what the code is in. There is always one part.
fn split<'c>(code: &'c str, separators: &[&str], ends: &str) -> Vec<&'c str> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, code.len());
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    for (at, sign) in code.char_indices() {
        if at > MAX_EXPRESSION_BYTES {
            end = at;
            break;
        }
        if quote.is_some() {
            quote.take_if(|quote| *quote == sign && !is_escaped);
            is_escaped = sign == '\\' && !is_escaped;
        } else if "'\"`".contains(sign) {
            quote = Some(sign);
        } else if "([{".contains(sign) {
            depth += 1;
        } else if depth > 0 {
            depth -= i32::from(")]}".contains(sign));
        } else if ")]}".contains(sign) || ends.contains(sign) {
            end = at;
            break;
        } else if let Some(separator) = separators.iter().find(|own| code[at..].starts_with(**own))
            && at >= start
        {
            parts.push(&code[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&code[start.min(end)..end]);
    parts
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

    const HEAD: &str = "const { PIN = '' } = process.env;\nconst hook: string = process.env['HOOK'] ?? 'none';\nconst account = { key: process.env.KEY!, token: 'a' };\n";

    fn last_argument(call: &str) -> Vec<Piece> {
        let text = format!("{HEAD}await é.{call}; other(1);");
        let script = Script {
            text: &text,
            is_telling: |name| name == "token",
        };
        let arguments = script.call_at(4, 9).map(|(_, arguments)| arguments);
        arguments.map_or(Vec::new(), |all| script.pieces(all[all.len() - 1]))
    }

    #[test]
    fn an_argument_is_followed_to_its_variables() {
        let (text, variable) = (
            |text: &str| Piece::Text(text.into()),
            |name: &str| Piece::Variable(name.into()),
        );
        for (call, expected) in [
            ("fill('a,b', process.env.A as string)", vec![variable("A")]),
            ("goto('/in/' + hook)", vec![text("/in/"), variable("HOOK")]),
            (
                "goto(\n`${base()}/?k=${encodeURIComponent(PIN)}`\n)",
                vec![Piece::Unknown, text("/?k="), variable("PIN")],
            ),
            ("fill(account.key)", vec![variable("KEY")]),
            ("fill(account.token)", vec![Piece::Named("token".into())]),
            ("fill(title)", vec![Piece::Unknown]),
        ] {
            assert_eq!(last_argument(call), expected, "{call}");
        }
    }

    #[test]
    fn the_password_of_http_credentials_is_found() {
        let script = Script {
            text: "test.use({ httpCredentials: { username: 'qa', password: 'a, b' }, password: 'c' });",
            is_telling: |_| false,
        };
        assert_eq!(script.http_passwords(), [" 'a, b' "]);
    }

    #[test]
    fn any_code_is_read_without_a_panic() {
        crate::testing::check(
            300,
            r#"fill\((hook|\$\{|\?\?|\|\||['"`(){}+,\\é ]){0,12}"#,
            |call| {
                last_argument(&call);
            },
        );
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
