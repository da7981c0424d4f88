//! `othello set-aside`

use anyhow::Result;
use serde_json::json;

use super::invocation::Invocation;
use super::terminal;
use crate::commands::show;
use crate::evidence::set_aside::Ground;
use crate::exit::Exit;
use crate::lang::tr;
use crate::store::FORMAT_VERSION;
use crate::store::set_aside::FILE;

#[derive(clap::Args)]
pub struct Args {
    /// The id of a feature or of one of its parts, or words that name only one feature
    #[arg(value_name = "FEATURE")]
    feature: String,
    /// Why it needs no test
    #[arg(
        long = "as",
        value_name = "GROUND",
        required_unless_present = "undo",
        requires = "reason"
    )]
    ground: Option<Ground>,
    /// A sentence for the reviewer
    #[arg(long, value_name = "TEXT", value_parser = sentence)]
    reason: Option<String>,
    /// Let plans ask for it again
    #[arg(long, conflicts_with_all = ["ground", "reason"])]
    undo: bool,
}

fn sentence(text: &str) -> Result<String, String> {
    let text = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    text.ok_or(tr!("say why, in a sentence", "理由を 1 文で書いてください"))
}

pub fn run(args: &Args, stage: &Invocation) -> Result<Exit> {
    let lang = stage.lang;
    let entry = show::set_aside(
        stage,
        &args.feature,
        args.ground.zip(args.reason.as_deref()),
    )?;
    match &entry {
        Some(entry) => {
            terminal::say(entry.describe(lang));
            terminal::say(tr!(
                lang,
                "Plans now leave it out, and it still counts as a gap. Commit {FILE}, so that a reviewer sees it",
                "以後の計画には含まれませんが、未テストの箇所としては数えられます。レビューできるよう {FILE} をコミットしてください"
            ));
        }
        None => terminal::say(tr!(
            lang,
            "Plans will ask for it again",
            "再び計画の対象になります"
        )),
    }
    stage.print(&json!({ "format_version": FORMAT_VERSION, "set_aside": entry }));
    Ok(Exit::Done)
}
