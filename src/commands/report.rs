//! `othello report`

use std::collections::BTreeMap;
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use rayon::prelude::*;

use super::context::Context;
use super::history;
use crate::analysis::gates::{self, FailOn, Gate, Unjudged, Wanted};
use crate::analysis::output::{Coverage, ExecutionRecord};
use crate::evidence::Problem;
use crate::exit::Exit;
use crate::lang::tr;
use crate::render::{OUTPUTS, Output, Report};
use crate::store;
use crate::store::inventory::Inventory;
use crate::store::pictures::StoredPictures;

/// What a report was made from, and where it went.
pub struct Reported {
    pub coverage: Coverage,
    executions: Vec<ExecutionRecord>,
    pub gates: Vec<Gate>,
    pictures: StoredPictures,
    file_links: BTreeMap<String, String>,
    build: Option<String>,
    /// The key and the path of each file.
    pub files: Vec<(&'static str, PathBuf)>,
}

impl Reported {
    pub fn report<'a>(&'a self, context: &'a Context) -> Report<'a> {
        Report {
            coverage: &self.coverage,
            executions: &self.executions,
            gates: &self.gates,
            pictures: &self.pictures,
            file_links: &self.file_links,
            build: self.build.as_deref(),
            config: context.config,
            lang: context.lang,
        }
    }
}

pub fn run(
    context: &Context,
    folder: Option<&Path>,
    build: Option<&str>,
    wanted: &Wanted,
) -> Result<Reported> {
    let (workspace, flags) = (context.workspace, context.flags);
    let _lock = match folder {
        Some(_) => context.lock_to_read()?,
        None => Some(context.lock()?),
    };
    let root = workspace.root().display();
    let last = context.last_analyzed()?.with_context(|| tr!("{root} has no analysis; run `othello collect{flags}` and `othello analyze{flags}` first", "{root} に分析結果がありません。先に `othello collect{flags}` と `othello analyze{flags}` を実行してください"))?;
    if !workspace.is_empty(last + 1) {
        bail!(tr!(
            "the last `collect` failed and is not analyzed yet; run `othello analyze{flags}` first",
            "直前の `collect` が失敗し、まだ分析されていません。先に `othello analyze{flags}` を実行してください"
        ));
    }
    let mut coverage: Coverage = store::analysis(workspace, last)?;
    if let Some(Problem { input, cause, .. }) = Inventory::read(workspace)?
        .losses(workspace)
        .filter(|_| coverage.evidence.complete)
    {
        bail!("{input}: {cause}");
    }
    if wanted.has_a_gate() && workspace.run_mark().exists() {
        coverage.evidence.add_unfinished_run();
    }
    let executions = history::executions(workspace)?;
    let gates = gates::evaluate(&coverage, wanted, context.lang)
        .map_err(|gate| Exit::Usage.because(why_it_cannot_judge(gate, &coverage, flags)))?;
    let screenshots = coverage
        .test_records
        .iter()
        .flat_map(|test| &test.screenshot);
    let pictures = StoredPictures::load(workspace, context.config, screenshots);
    for error in &pictures.unreadable {
        context.warn(tr!(
            "a picture is left out of the report: {error:#}",
            "画像を 1 件レポートから省略しました: {error:#}"
        ));
    }

    let mut reported = Reported {
        file_links: file_links(&coverage, &OUTPUTS[0].path(workspace, folder)).unwrap_or_default(),
        coverage,
        executions,
        gates,
        pictures,
        build: build.map(|build| context.masker.mask_name(build)),
        files: Vec::new(),
    };
    let report = reported.report(context);
    let write = |output: &Output| {
        let path = output.path(workspace, folder);
        output.write(&report, &path, &|iteration| {
            store::execution(workspace, iteration)
        })?;
        Ok((output.key, path))
    };
    let written: Vec<_> = OUTPUTS.par_iter().with_max_len(1).map(write).collect();
    reported.files = written.into_iter().collect::<Result<_>>()?;
    Ok(reported)
}

/// `None` for a report outside the working folder, whose links would tell where that is.
fn file_links(coverage: &Coverage, report: &Path) -> Option<BTreeMap<String, String>> {
    let (report, here) = (path::absolute(report).ok()?, std::env::current_dir().ok()?);
    let is_below = |path: &Path| {
        path.components()
            .all(|part| matches!(part, Component::Normal(_)))
    };
    let folder = report
        .parent()?
        .strip_prefix(here)
        .ok()
        .filter(|folder| is_below(folder))?;
    let way_up = "../".repeat(folder.components().count());
    let failed = coverage
        .test_records
        .iter()
        .filter(|test| !test.failures.is_empty());
    let files = failed.flat_map(|test| test.trace.iter().chain([&test.file]));
    let at_hand = files.filter(|file| is_below(Path::new(file)) && Path::new(file).is_file());
    Some(
        at_hand
            .map(|file| (file.clone(), format!("./{way_up}{file}")))
            .collect(),
    )
}

fn why_it_cannot_judge(gate: Unjudged, coverage: &Coverage, flags: &str) -> String {
    let Unjudged::Gate(gate) = gate else {
        return tr!(
            "--fail-on-viewpoints has nothing to go by: viewpoints need traces that this release has read; run `othello collect{flags}` on a whole run, then analyze",
            "--fail-on-viewpoints の判定材料がありません。観点の判定には、このリリースで読み込んだトレースが必要です。全テストの実行結果に `othello collect{flags}` を実行してから analyze してください"
        );
    };
    if gate == FailOn::Unnoticed {
        return tr!(
            "--fail-on {gate} has no verdict to go by; run `othello plan --faults{flags}` and its runner, then collect and analyze",
            "--fail-on {gate} の判定材料がありません。`othello plan --faults{flags}` とそのランナーを実行してから、collect と analyze を実行してください"
        );
    }
    let why = coverage.baseline.as_ref().map_or(String::new(), |_| {
        tr!(
            ": the baseline has no coverage figure",
            "（ベースラインにカバレッジの数値がありません）"
        )
    });
    tr!(
        "--fail-on {gate} has nothing to compare with{why}; run `othello analyze --baseline FILE{flags}` first, or leave this gate out until there is a baseline",
        "--fail-on {gate} の比較対象がありません{why}。先に `othello analyze --baseline ファイル{flags}` を実行するか、ベースラインができるまでこのゲートを外してください"
    )
}
