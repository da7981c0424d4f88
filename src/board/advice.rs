//! What a square lacks in order to be tested or proven.

use serde::{Deserialize, Serialize};

use crate::lang::{Lang, tr};

/// The statements that would notice a fault. They go around the statement at a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    pub file: String,
    pub line: u32,
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Suggestion {
    /// Its statements, with comments that say where they go.
    pub fn code(&self, lang: Lang) -> Vec<String> {
        let place = format!("{}:{}", self.file, self.line);
        let mut lines = Vec::new();
        if !self.before.is_empty() {
            lines.push(tr!(
                lang,
                "// Before the statement at {place}",
                "// {place} の文の前"
            ));
            lines.extend(self.before.clone());
        }
        lines.push(tr!(
            lang,
            "// After the statement at {place}",
            "// {place} の文の後"
        ));
        lines.extend(self.after.clone());
        lines
    }
}

/// Why a fault that applies to a square cannot be tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProofNote {
    WritesOverASocket,
    ReplyCannotBeReplayed,
    StepCannotBeBroken,
}

impl ProofNote {
    pub fn explain(self, lang: Lang) -> String {
        match self {
            Self::WritesOverASocket => tr!(
                lang,
                "It cannot be proven, because it writes over a socket, where the fault runner cannot lose a write.",
                "ソケット経由で書き込むため、保存されない故障を試せず、実証できません。"
            ),
            Self::ReplyCannotBeReplayed => tr!(
                lang,
                "It cannot be proven, because the reply to its write cannot be given again, as when the test mocks it.",
                "書き込みへの応答を再現できない（テストがモックしている場合など）ため、実証できません。"
            ),
            Self::StepCannotBeBroken => tr!(
                lang,
                "It cannot be proven, because the fault runner cannot break the steps that test it.",
                "テストしているステップに故障を適用できないため、実証できません。"
            ),
        }
    }
}
