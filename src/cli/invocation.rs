//! One call of the binary.

use super::terminal;
use crate::commands::context::Context;
use crate::lang::tr;

pub struct Invocation<'a> {
    pub context: Context<'a>,
    pub json: bool,
}

impl<'a> std::ops::Deref for Invocation<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Self::Target {
        &self.context
    }
}

impl Invocation<'_> {
    pub fn suggest(&self, stage: &str) {
        let flags = self.flags;
        terminal::say(tr!(
            self.lang,
            "Next: othello {stage}{flags}",
            "次のコマンド: othello {stage}{flags}"
        ));
    }

    pub fn print(&self, document: &impl serde::Serialize) {
        if self.json {
            terminal::print_json(document);
        }
    }
}
