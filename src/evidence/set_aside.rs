//! A gap that an agent or a person has declined to test, with the reason.

use serde::{Deserialize, Serialize};

use super::ids::SquareId;
use crate::lang::{Lang, tr};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetAside {
    /// The feature or the part of it, as a person reads it.
    pub name: String,
    #[serde(rename = "as")]
    pub ground: Ground,
    pub reason: String,
    pub squares: Vec<SquareId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    Duplicate,
    Impossible,
    AppBug,
}

impl SetAside {
    pub fn describe(&self, lang: Lang) -> String {
        let Self { name, reason, .. } = self;
        let ground = match self.ground {
            Ground::Duplicate => tr!(lang, "a duplicate", "重複"),
            Ground::Impossible => tr!(lang, "impossible to test", "テスト不可能"),
            Ground::AppBug => tr!(lang, "a bug of the app", "アプリの不具合"),
        };
        tr!(
            lang,
            "{name} is set aside as {ground}: {reason}",
            "{name} は{ground}として保留されています: {reason}"
        )
    }
}
