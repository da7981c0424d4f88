//! `othello plan --drafts`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use walkdir::WalkDir;

use super::context::Context;
use super::history;
use crate::analysis::output::{Coverage, Reason};
use crate::config::Priority;
use crate::config::environment;
use crate::drafts::{
    Budget, Drafter, Drafting, DraftsState, Known, MissingViewpoint, Outcome, Sent, Setting,
    TriedFault, unused_value_rules,
};
use crate::evidence::{DraftNote, NoteKind};
use crate::judge::purpose::harm::Judge;
use crate::lang::{Lang, Text, count, tr};
use crate::proof::record::FaultRecord;
use crate::store::{self, FORMAT_VERSION};
use crate::suite::Suite;
use crate::text::js::regex_escape;
use crate::text::pattern;
use crate::viewpoints::record;
use crate::workspace::files;

/// How many of the fields that need a value the log names.
const MAX_VALUE_LINES: usize = 5;

/// Brings the drafts folder up to date for the iteration after `coverage`'s, and drops from it the drafts that are taken back.
pub fn run(
    folder: &Path,
    budget_ms: Option<u64>,
    context: &Context,
    coverage: Option<&mut Coverage>,
) -> Result<Drafting> {
    let (workspace, lang) = (context.workspace, context.lang);
    let Some(coverage) = coverage else {
        context.warn(
            tr!("--drafts follows the routes of recorded tests, and there are none yet; begin with one test that opens the app", "--drafts は記録済みテストの手順をたどりますが、まだテストがありません。アプリを開くテストを 1 件用意してください"),
        );
        return Ok(Drafting::default());
    };
    let mut states = (1..=coverage.iteration)
        .rev()
        .map(|iteration| store::drafts(workspace, iteration));
    let last: DraftsState = states
        .find_map(Result::transpose)
        .transpose()?
        .unwrap_or_default();
    let iterations = history::evidence(workspace, coverage.iteration)?;
    let suite = Suite::new(&iterations);
    let (test_folder, below) = place_in_tests(&std::path::absolute(folder)?, &suite);
    let judge = Judge {
        rules: &context.config.hazards,
    };
    let decision = coverage.decision;
    let wanted = context.config.viewpoints.target;
    let drafter = Drafter {
        setting: Setting {
            squares: coverage.board(),
            routes: &coverage.routes,
            logins: &coverage.logins,
            missing_viewpoints: missing_viewpoints(coverage, wanted.unwrap_or(Priority::P1)),
            config: &context.config.drafts,
            wants_viewpoints: wanted.is_some(),
            judge,
            known: Known::new(&suite, judge),
            lang,
            is_set: &|name| environment::variable(name).is_some() || context.variables.has(name),
            folder: &below,
            working_folder: &format!("{}/", std::env::current_dir()?.display()),
        },
        iteration: coverage.iteration,
        loop_goes_on: decision.goes_on,
        suite: &suite,
        budget: Budget::new(budget_ms, &suite),
        features: coverage.board().features(),
        faults: &coverage.faults.iter().map(tried).collect_vec(),
        existing: &specs_in(folder),
        read_spec: &|spec| std::fs::read_to_string(test_folder.join(spec)).ok(),
        // A loop that had run dry has work again when the config unblocks a gap.
        explores: matches!(
            decision.then.unwrap_or(decision.reason),
            Reason::Continue | Reason::NoImprovement
        ) || decision.goes_on && decision.reason != Reason::Continue
            // A budget takes the place of the limit on iterations.
            || budget_ms.is_some() && decision.then.unwrap_or(decision.reason) == Reason::MaxIterations,
    };
    for rule in unused_value_rules(&drafter.setting) {
        context.warn(tr!(
            lang,
            "the rule {rule} matches none of the fields that have been seen so far",
            "ルール {rule} は、これまでに見つかったどの入力欄にも一致しません"
        ));
    }
    let mut outcome = drafter.advance(last);
    if outcome.probes_did_not_run {
        let folder = folder.display();
        context.warn(tr!(
            lang,
            "no probe ran in the last iteration; a Playwright project must have {folder} in its testDir, and its files in its testMatch",
            "前回のイテレーションでプローブが 1 件も実行されていません。Playwright プロジェクトの testDir と testMatch に {folder} のファイルを含めてください"
        ));
    }
    coverage.decision.goes_on |= !outcome.to_run.is_empty() && budget_ms.is_some()
        || !outcome.state.probes.is_empty()
        || outcome.drafted + outcome.repaired + outcome.taken_back > 0;
    // A loop with a budget has no agent, for which another run of the same tests could be worth its time.
    if outcome.is_settled && coverage.decision.goes_on {
        (coverage.decision.goes_on, coverage.decision.reason) = (false, Reason::NoImprovement);
    }
    if coverage.decision.goes_on {
        outcome.state.format_version = FORMAT_VERSION;
        store::write_drafts(workspace, coverage.iteration + 1, &outcome.state)?;
    }
    for (file, content) in &outcome.files {
        match content {
            Some(content) => files::write(&folder.join(file), content)?,
            None => files::remove(&folder.join(file))?,
        }
    }
    describe(&outcome, coverage, folder, context);
    coverage
        .test_records
        .retain(|test| !outcome.state.withdrawn.contains(&test.id));
    let filter = |place: &String| {
        let (file, line) = place
            .rsplit_once(':')
            .map_or((&**place, String::new()), |(file, line)| {
                (file, format!(":{line}"))
            });
        let path = below.iter().map(String::as_str).chain([file]).join("/");
        // Playwright takes an argument for a regular expression.
        regex_escape(&path).replace(r"\/", "/") + &line
    };
    Ok(Drafting {
        to_run: outcome.to_run.iter().map(filter).collect(),
        ..outcome.state.brief()
    })
}

fn tried(fault: &FaultRecord) -> TriedFault {
    TriedFault {
        test: fault.test.clone(),
        square: fault.square.clone(),
        kind: fault.kind,
        outcome: fault.outcome,
        breakage: Text {
            en: fault.breakage(Lang::En),
            ja: fault.breakage(Lang::Ja),
        },
    }
}

fn missing_viewpoints(coverage: &Coverage, lowest: Priority) -> Vec<MissingViewpoint<'_>> {
    let missing = record::missing(&coverage.viewpoints, lowest);
    missing
        .map(|(_, target)| MissingViewpoint {
            rule: &target.rule,
            varies_one_value: record::varies_one_value(&target.rule),
            square: target.square.as_ref(),
            page: &target.page,
            name: &target.name,
        })
        .collect()
}

fn describe(outcome: &Outcome, coverage: &Coverage, folder: &Path, context: &Context) {
    let (lang, folder) = (context.lang, folder.display());
    let (probes, drafts) = (outcome.state.probes.len(), outcome.drafted);
    let (repaired, withdrawn) = (outcome.repaired, outcome.taken_back);
    let (probes_text, drafts_text) = (count(probes, "probe"), count(drafts, "new draft"));
    context.say(tr!(
        lang,
        "Drafts in {folder}: {drafts_text}, {repaired} repaired, {withdrawn} taken back, {probes_text}",
        "{folder} のドラフト: 新規 {drafts} 件、修正 {repaired} 件、取り下げ {withdrawn} 件、プローブ {probes} 件"
    ));
    if probes + drafts > 0 {
        let minutes = outcome.ms_needed.div_ceil(60_000);
        context.say(tr!(
            lang,
            "  To finish and prove them should take about {minutes} min",
            "  実証まで終えるのに約 {minutes} 分かかります"
        ));
    }
    if let Some(sent) = &outcome.sent {
        describe_sent(sent, context);
    }
    let notes = &outcome.state.notes;
    let by_line = notes
        .iter()
        .filter_map(|note| Some((note.kind, note.config.as_ref()?)))
        .counts();
    let by_line = by_line
        .into_iter()
        .sorted_by_key(|&((kind, line), gaps)| (kind, std::cmp::Reverse(gaps), line));
    let (values, others): (Vec<_>, Vec<_>) =
        by_line.partition(|((kind, _), _)| *kind == NoteKind::NeedsValue);
    let mut told = 0;
    for ((_, line), gaps) in others
        .into_iter()
        .chain(values.into_iter().take(MAX_VALUE_LINES))
    {
        let gaps_text = count(gaps, "gap");
        context.say(tr!(
            lang,
            "  {gaps_text} waiting for: {line}",
            "  {gaps} 件に必要な設定: {line}"
        ));
        told += gaps;
    }
    if let rest @ 1.. = notes.len() - told {
        let rest_text = count(rest, "gap");
        context.say(tr!(
            lang,
            "  {rest_text} given up for other reasons, which the report gives",
            "  ほかの理由で {rest} 件を見送りました。理由はレポートにあります"
        ));
    }
    for note @ DraftNote { square, .. } in notes
        .iter()
        .filter(|note| note.kind == NoteKind::ChangedData)
        .take(1)
    {
        let changed = coverage.squares().find(|own| own.id() == square);
        let page = changed.map_or("", |own| own.page());
        context.warn(format!("{page}: {}", note.describe(lang)));
    }
}

fn describe_sent(sent: &Sent, context: &Context) {
    let lang = context.lang;
    let list = |entries: &BTreeSet<String>| entries.iter().join(", ");
    if sent.writes.is_empty() {
        context.say(tr!(
            lang,
            "  In the last run, probes and drafts sent no write",
            "  前回の実行で、プローブとドラフトは書き込みを送信していません"
        ));
    } else {
        context.say(tr!(
            lang,
            "  In the last run, probes and drafts sent these writes:",
            "  前回の実行で、プローブとドラフトは次の書き込みを送信しました:"
        ));
        for write in &sent.writes {
            context.say(format!("    {write}"));
        }
    }
    if !sent.sign_ins.is_empty() {
        let sign_ins = list(&sent.sign_ins);
        context.say(tr!(
            lang,
            "  They signed in with {sign_ins}",
            "  ログインのための送信: {sign_ins}"
        ));
    }
    if !sent.messages.is_empty() {
        let messages = list(&sent.messages);
        context.say(tr!(
            lang,
            "  Their pages also sent messages, which may read or write: {messages}",
            "  ページからは、読み取りか書き込みかを判別できないメッセージも送信されました: {messages}"
        ));
    }
}

/// Playwright's test folder, and the path from it to the drafts folder.
fn place_in_tests(folder: &Path, suite: &Suite) -> (PathBuf, Vec<String>) {
    let specs = suite
        .current()
        .map(|test| &test.latest().test.file)
        .filter(|file| !file.is_empty())
        .dedup()
        .take(50)
        .collect_vec();
    let found = folder
        .ancestors()
        .skip(1)
        .find(|above| specs.iter().any(|spec| above.join(spec).is_file()));
    let root = found.or(folder.parent()).unwrap_or(folder);
    let below = folder.strip_prefix(root).unwrap_or(folder).iter();
    (
        root.to_owned(),
        below
            .map(|part| part.to_string_lossy().into_owned())
            .collect(),
    )
}

/// A file that is not text is nobody's draft, but its name is taken all the same.
fn specs_in(folder: &Path) -> BTreeMap<String, String> {
    pattern!(SCRIPT, r"\.[cm]?[jt]sx?$");
    let entries = WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .flatten();
    let spec = |entry: walkdir::DirEntry| {
        let name = entry
            .path()
            .strip_prefix(folder)
            .ok()?
            .to_str()?
            .replace('\\', "/");
        SCRIPT.is_match(&name).then(|| {
            (
                name,
                std::fs::read_to_string(entry.path()).unwrap_or_default(),
            )
        })
    };
    entries.filter_map(spec).collect()
}
