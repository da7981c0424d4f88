//! Origins that tests used and that the config says nothing of, and what Othello took each for.

use crate::analysis::context::Context;
use crate::analysis::output::{Coverage, Finding, FindingKind};
use crate::board::origins::{OtherOrigin, Standing};
use crate::lang::{Text, count, tr};

pub fn find(context: &Context, _: &Coverage) -> Vec<Finding> {
    let others = context.board.places.origins.others.iter();
    let messages = others.filter_map(message);
    messages
        .map(|text| Finding::new(FindingKind::OtherOrigin, text))
        .collect()
}

fn message(origin: &OtherOrigin) -> Option<Text> {
    let (name, number) = (&origin.name, origin.operations);
    let actions = count(number, "action");
    match origin.standing {
        Standing::Counted => Some(tr!(
            both,
            "tests also work on {name}, so it counts as part of the app. To confirm that, list it under `coverage.origins`; to leave it out, add a rule with `url: '{name}/*'` to `coverage.ignore`",
            "テストは {name} も対象にしているため、アプリの一部として数えています。それでよければ `coverage.origins` に追加し、除外するには `coverage.ignore` に `url: '{name}/*'` のルールを追加してください"
        )),
        Standing::ThirdParty => Some(tr!(
            both,
            "{name} seems to be a provider of sign-ins or payments, so its pages and the tests' {actions} there are not counted. If it is part of the app, list it under `coverage.origins`; if not, add a rule with `url: '{name}/*'` to `coverage.ignore`",
            "{name} は外部のログインまたは決済サービスと判断したため、そのページとそこでの {number} 件の操作は数えていません。アプリの一部であれば `coverage.origins` に追加し、そうでなければ `coverage.ignore` に `url: '{name}/*'` のルールを追加してください"
        )),
        Standing::Ignored(_) => None,
    }
}
