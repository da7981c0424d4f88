//! What every judge is made of: an ordered table of named rules.

/// The kind of evidence that a rule rests on. A table lists its rules in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// What the user's config says.
    Config,
    /// What the app was seen to do.
    Seen,
    /// HTML, ARIA, HTTP and other standards.
    Markup,
    Classes,
    Words,
    /// What the app was seen to do, where that tells only if no rule above found anything against it.
    Unopposed,
}

/// One way to answer a judge's question. `Ask` is the type of its function, which returns `None`
/// if the rule does not apply.
pub struct Rule<Ask> {
    pub name: &'static str,
    pub rank: Rank,
    pub ask: Ask,
}

/// Makes a [`Rule`] that is named after its function: `rule!(Seen, server_refused_it)`.
macro_rules! rule {
    ($rank:ident, $function:ident) => {
        $crate::judge::table::Rule {
            name: stringify!($function),
            rank: $crate::judge::table::Rank::$rank,
            ask: $function,
        }
    };
}
pub(crate) use rule;

/// An answer, with the name of the rule that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling<Answer> {
    pub answer: Answer,
    pub rule: &'static str,
}

/// Asks each rule in turn, and returns the first answer. `None` means that the answer is unknown.
pub fn decide<'r, Ask: 'r, Answer>(
    rules: impl IntoIterator<Item = &'r Rule<Ask>>,
    mut ask: impl FnMut(&Ask) -> Option<Answer>,
) -> Option<Ruling<Answer>> {
    rules.into_iter().find_map(|rule| {
        Some(Ruling {
            answer: ask(&rule.ask)?,
            rule: rule.name,
        })
    })
}
