//! The two languages of Othello's output.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    #[default]
    En,
    Ja,
}

impl Lang {
    pub fn pick<T>(self, en: T, ja: T) -> T {
        match self {
            Self::En => en,
            Self::Ja => ja,
        }
    }
}

/// A sentence that is stored in both languages, because a later stage chooses between them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text {
    pub en: String,
    pub ja: String,
}

impl Text {
    pub fn unzip(texts: impl IntoIterator<Item = Self>) -> (Vec<String>, Vec<String>) {
        texts.into_iter().map(|text| (text.en, text.ja)).unzip()
    }
}

/// Formats a [`Text`] from an English and a Japanese format string.
macro_rules! text {
    ($en:literal, $ja:literal $(,)?) => {
        $crate::lang::Text {
            en: format!($en),
            ja: format!($ja),
        }
    };
}

/// Formats whichever of two format strings suits the language.
macro_rules! tr {
    ($lang:expr, $en:literal, $ja:literal $(,)?) => {
        match $lang {
            $crate::lang::Lang::En => format!($en),
            $crate::lang::Lang::Ja => format!($ja),
        }
    };
}

pub(crate) use {text, tr};

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The words of whichever list suits the language.
pub fn list<const N: usize>(lang: Lang, en: [&str; N], ja: [&str; N]) -> Vec<String> {
    lang.pick(en, ja).map(str::to_owned).into()
}
