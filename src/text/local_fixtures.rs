//! The fixtures that a spec defines for itself with `const test = base.extend({ … })`. No other spec can take them.

use super::js_syntax::Code;

/// `spec` is the root of a script.
pub fn of(spec: Code<'_>) -> Vec<&str> {
    let statements = spec.parts().into_iter();
    let mut declarators = statements
        .filter(|code| code.kind() == "lexical_declaration")
        .flat_map(Code::parts);
    let test = declarators.find(|own| own.field("name").is_some_and(|name| name.text() == "test"));
    let call = test.and_then(|own| own.field("value")?.as_call());
    let entries = call
        .into_iter()
        .flat_map(|own| own.arguments)
        .flat_map(Code::parts);
    entries
        .map(|entry| {
            entry
                .field("key")
                .or(entry.field("name"))
                .unwrap_or(entry)
                .text()
        })
        .collect()
}
