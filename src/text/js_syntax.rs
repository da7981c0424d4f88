//! JavaScript and TypeScript source as a syntax tree. The kinds and fields of its nodes are tree-sitter's.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser, Tree};
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

/// A larger file is a bundle or data, and its tree would take many times its size.
const MAX_BYTES: usize = 2 << 20;

/// One parsed file. A syntax error hides only the code around it.
pub struct Script {
    text: String,
    tree: Tree,
    /// Where each name of a variable or a property is written.
    names: FxHashMap<String, Vec<Range<usize>>>,
}

/// A part of a script, such as a statement, an expression or a name.
#[derive(Clone, Copy)]
pub struct Code<'s> {
    pub script: &'s Script,
    node: Node<'s>,
}

/// A call of a function or of a constructor.
pub struct FunctionCall<'s> {
    pub function: Code<'s>,
    pub arguments: Vec<Code<'s>>,
}

impl Script {
    /// The file's name decides whether `<a>` is a type or JSX. `None` if the text is too large.
    pub fn parse(text: &str, file: &str) -> Option<Self> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let language = if file.ends_with("ts") {
            LANGUAGE_TYPESCRIPT
        } else {
            LANGUAGE_TSX
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).ok()?;
        let mut script = Self {
            text: text.to_owned(),
            tree: parser.parse(text, None)?,
            names: FxHashMap::default(),
        };
        let mut names: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for code in script.root().descendants() {
            if code.kind().contains("identifier") {
                let places = names.entry(code.text().to_owned()).or_default();
                places.push(code.node.byte_range());
            }
        }
        script.names = names;
        Some(script)
    }

    pub fn root(&self) -> Code<'_> {
        Code {
            script: self,
            node: self.tree.root_node(),
        }
    }

    fn code_at(&self, bytes: Range<usize>) -> Option<Code<'_>> {
        let root = self.root();
        let node = root.node.descendant_for_byte_range(bytes.start, bytes.end);
        Some(root.beside(node?))
    }

    /// Each place where a variable or a property of this name is written. Comments and strings have none.
    pub fn mentions<'s>(&'s self, name: &str) -> impl Iterator<Item = Code<'s>> + use<'s> {
        let places = self.names.get(name).into_iter().flatten();
        places.filter_map(|place| self.code_at(place.clone()))
    }

    /// Each place where a name with this ending is written, as `TypeError` has `Error`.
    pub fn names_ending_in<'s>(&'s self, ending: &'s str) -> impl Iterator<Item = Code<'s>> {
        let names = self.names.keys().filter(move |name| name.ends_with(ending));
        names.flat_map(|name| self.mentions(name))
    }

    /// The value of each property of this name, in any object literal or class.
    pub fn property_values<'s>(&'s self, name: &str) -> impl Iterator<Item = Code<'s>> + use<'s> {
        self.mentions(name).filter_map(|key| {
            let holder = key.parent()?;
            let is_a_key =
                key.is(holder, "pair", "key") || key.is(holder, "public_field_definition", "name");
            if !is_a_key {
                return None;
            }
            holder.field("value")
        })
    }

    /// The smallest part at the start of a line, which begin at 1.
    pub fn first_on_line(&self, line: u32) -> Option<Code<'_>> {
        let earlier_lines = self
            .text
            .split_inclusive('\n')
            .take(line.checked_sub(1)? as usize);
        let line_start: usize = earlier_lines.map(str::len).sum();
        let start =
            line_start + self.text[line_start..].find(|letter: char| !letter.is_whitespace())?;
        self.code_at(start..start + 1)
    }

    /// The call at a place of a stack trace, whose lines and columns begin at 1 and count UTF-16 units.
    pub fn call_at(&self, line: u32, column: u32) -> Option<FunctionCall<'_>> {
        let earlier_lines = self.text.split_inclusive('\n');
        let earlier_lines = earlier_lines.take(line.checked_sub(1)? as usize);
        let line_start: usize = earlier_lines.map(str::len).sum();
        let mut units = 0;
        let offset = self.text[line_start..].find(|letter: char| {
            units += letter.len_utf16();
            units >= column as usize
        })?;
        let start = line_start + offset;
        let mut code = self.code_at(start..start + 1)?;
        // The place is that of the function's name, or of whatever leads up to it.
        loop {
            code = code.parent()?;
            if !matches!(code.kind(), "member_expression" | "non_null_expression") {
                return code.as_call();
            }
        }
    }
}

impl<'s> Code<'s> {
    fn beside(self, node: Node<'s>) -> Self {
        Self { node, ..self }
    }

    pub fn kind(self) -> &'s str {
        self.node.kind()
    }

    pub fn text(self) -> &'s str {
        let text = self.script.text.get(self.node.byte_range());
        text.unwrap_or_default()
    }

    /// The line on which it begins, from 1.
    pub fn line(self) -> usize {
        self.node.start_position().row + 1
    }

    pub fn contains(self, other: Self) -> bool {
        self.node.byte_range().contains(&other.node.start_byte())
    }

    pub fn is_same_as(self, other: Self) -> bool {
        self.node == other.node
    }

    pub fn field(self, name: &str) -> Option<Self> {
        Some(self.beside(self.node.child_by_field_name(name)?))
    }

    /// Whether it is this field of `holder`, and `holder` is of this kind.
    pub fn is(self, holder: Self, kind: &str, field: &str) -> bool {
        holder.kind() == kind && holder.node.child_by_field_name(field) == Some(self.node)
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.beside(self.node.parent()?))
    }

    /// What it is made of, without punctuation, keywords and comments.
    pub fn parts(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let children = self.node.named_children(&mut cursor);
        let parts = children.filter(|child| child.kind() != "comment");
        parts.map(|part| self.beside(part)).collect()
    }

    /// Itself and all that is inside it, in the order of the source.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.parts().into_iter().rev());
            Some(next)
        })
    }

    /// The expression inside any `await`, parentheses and type assertions, or inside its statement.
    pub fn bare(mut self) -> Self {
        loop {
            let inner = match self.kind() {
                "expression_statement"
                | "await_expression"
                | "parenthesized_expression"
                | "as_expression"
                | "satisfies_expression"
                | "non_null_expression" => self.parts().first().copied(),
                "type_assertion" => self.parts().pop(),
                _ => None,
            };
            match inner {
                Some(inner) => self = inner,
                None => return self,
            }
        }
    }

    pub fn as_call(self) -> Option<FunctionCall<'s>> {
        let call = self.bare();
        let function = call.field("function").or(call.field("constructor"))?;
        Some(FunctionCall {
            function: function.bare(),
            arguments: call.field("arguments")?.parts(),
        })
    }

    /// The names in a chain such as `page.request.post`. It is empty if the chain holds a call or an index.
    pub fn path(self) -> Vec<&'s str> {
        let (mut names, mut rest) = (Vec::new(), self.bare());
        while let (Some(object), Some(property)) = (rest.field("object"), rest.field("property")) {
            names.push(property.text());
            rest = object.bare();
        }
        if !matches!(rest.kind(), "identifier" | "this" | "meta_property") {
            return Vec::new();
        }
        names.push(rest.text());
        names.reverse();
        names
    }

    /// The text that a string, a template without `${…}`, or a stretch of either stands for.
    pub fn as_string(self) -> Option<String> {
        match self.kind() {
            "string" | "template_string" => self.parts().into_iter().map(Self::as_string).collect(),
            "string_fragment" => Some(self.text().to_owned()),
            "escape_sequence" => Some(unescape(self.text())),
            _ => None,
        }
    }

    /// In an object literal, the value of one property.
    pub fn property(self, name: &str) -> Option<Self> {
        self.parts().into_iter().find_map(|part| {
            // `{ password }` is its own key and value.
            let key = part.field("key").unwrap_or(part);
            let is_it = key.text() == name || key.as_string().as_deref() == Some(name);
            is_it.then(|| part.field("value").unwrap_or(part))
        })
    }

    /// Whether its value is written out, and so needs nothing from the rest of its file.
    pub fn is_literal(self) -> bool {
        self.descendants().all(|code| {
            matches!(
                code.kind(),
                "object"
                    | "pair"
                    | "property_identifier"
                    | "array"
                    | "string"
                    | "template_string"
                    | "string_fragment"
                    | "escape_sequence"
                    | "unary_expression"
                    | "number"
                    | "true"
                    | "false"
                    | "null"
                    | "undefined"
            )
        })
    }
}

impl<'s> FunctionCall<'s> {
    /// The last word before the arguments, such as `fill` in `page.getByLabel('Name').fill(…)`.
    pub fn name(&self) -> &'s str {
        let property = self.function.field("property");
        property.unwrap_or(self.function).text()
    }
}

/// What one escape sequence, such as `\n`, `\'` or `\u3042`, stands for.
fn unescape(sequence: &str) -> String {
    let escaped = sequence.strip_prefix('\\').unwrap_or(sequence);
    let digits = escaped.strip_prefix(['u', 'x']).unwrap_or_default();
    let code = u32::from_str_radix(digits.trim_matches(['{', '}']), 16).ok();
    match (escaped, code.and_then(char::from_u32)) {
        (_, Some(letter)) => letter.to_string(),
        ("n", _) => "\n".to_owned(),
        ("r", _) => "\r".to_owned(),
        ("t", _) => "\t".to_owned(),
        _ => escaped.trim_matches(['\r', '\n']).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::Script;

    #[test]
    fn a_call_is_found_from_any_place_that_a_stack_gives() {
        let script = Script::parse("\n/* 😀 */ await shop.signIn(user, 'a');", "a.ts").unwrap();
        for column in [10, 16, 21] {
            let call = script.call_at(2, column).unwrap();
            assert_eq!((call.name(), call.arguments.len()), ("signIn", 2));
        }
        assert!(script.call_at(2, 28).is_none());
        assert!(script.call_at(9, 1).is_none());
    }

    #[test]
    fn a_property_is_not_found_in_a_comment_or_a_string() {
        let text = r#"/* dir: 'old' */ mount(<a b="dir: 'c'" />, { dir: 'it\'s \u3042' });"#;
        let script = Script::parse(text, "a.spec.tsx").unwrap();
        let values = script.property_values("dir").map(|value| value.as_string());
        assert_eq!(Vec::from_iter(values), [Some("it's あ".to_owned())]);
    }
}
