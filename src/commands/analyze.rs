//! `othello analyze`

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::context::Context;
use super::{history, retention};
use crate::analysis;
use crate::analysis::baseline::PastAnalysis;
use crate::analysis::context::Request;
use crate::analysis::left_out;
use crate::analysis::output::Coverage;
use crate::board::inputs::Inputs;
use crate::exit::{Exit, explain_error};
use crate::lang::tr;
use crate::store::{self, exploration, pictures, verdicts};
use crate::suite::{Suite, Test};
use crate::viewpoints::sheet::{self, Row};

#[derive(Default)]
pub struct Options<'a> {
    pub baseline: Option<&'a Path>,
    pub max_iterations: Option<u32>,
    /// Remove the iterations that are no longer needed, unless the workspace has a plan.
    pub trims: bool,
}

pub fn run(context: &Context, options: &Options) -> Result<Coverage> {
    let (config, workspace, flags) = (context.config, context.workspace, context.flags);
    let baseline = options.baseline.map(read_baseline).transpose()?;
    let viewpoint_rows = read_viewpoint_sheet(context)?;
    let set_aside = store::set_aside::read()?;
    let _lock = context.lock()?;
    let open = workspace.current_iteration();
    let is_pending = !workspace.is_empty(open);
    let has_no_evidence = || {
        anyhow!(tr!(
            "{} has no new test run; run the tests, then `othello collect{flags}`",
            "{} に新しい実行結果がありません。テストを実行してから `othello collect{flags}` を実行してください",
            workspace.root().display()
        ))
    };
    ensure!(
        is_pending || (open > 1 && !workspace.is_planned(open)),
        has_no_evidence()
    );
    let number = if is_pending { open } else { open - 1 };
    let earlier = history::analyses(workspace, number)?;
    let iterations = history::evidence(workspace, number)?;
    let mut suite = Suite::new(&iterations);
    require_current_rules(&suite, number, context)?;
    let mut needless = BTreeSet::new();
    if options.trims && !workspace.has_a_plan() {
        let numbered = workspace.closed_iterations().into_iter().zip(&earlier);
        needless = retention::needless(&iterations, &suite, numbered);
    }
    let renamed = left_out::renamed(&earlier);
    let is_renamed = |test: &Test| test.gone && renamed.contains(&test.id);
    suite.tests.retain(|test| !is_renamed(test));

    if let Some(path) = options.baseline {
        take_over_exploration(path, context)?;
    }
    let walks = history::exploration(workspace)?;
    if walks
        .iter()
        .any(|walk| walk.rules != config.selectors_hash())
    {
        context.warn(tr!(
            "the config's selectors have changed since the app was explored; explore it again",
            "探索の後に設定のセレクターが変わりました。もう一度探索してください"
        ));
    }
    let inputs = Inputs {
        config,
        iterations: &iterations,
        walks: &walks,
        target_url: context.system.map(|system| system.url.as_str()),
        baseline: baseline.as_ref().map(|baseline| &baseline.board),
        earlier: earlier.iter().map(|analysis| &analysis.board).collect(),
    };
    let has_drafts = iterations
        .iter()
        .any(|iteration| iteration.drafts.is_some());
    let inherited = baseline.iter().flat_map(|baseline| &baseline.faults);
    let (verdicts, _) = verdicts::add(
        workspace,
        inherited.map(|fault| (fault.key.clone(), fault.verdict())),
    )?;
    let request = Request {
        verdicts: &verdicts,
        set_aside: &set_aside,
        viewpoint_rows: viewpoint_rows.as_deref(),
        inputs: &inputs,
        suite: &suite,
        iteration: iterations.last().ok_or_else(has_no_evidence)?,
        earlier: &earlier,
        baseline: baseline.as_ref(),
        max_iterations: options
            .max_iterations
            .unwrap_or(config.iteration_limit(has_drafts)),
    };
    let (mut coverage, execution) = analysis::analyze(&request);
    coverage.target_url = coverage.target_url.map(|url| context.masker.mask(&url));
    coverage.exploration = exploration::export(workspace)?;
    let trend = &mut coverage.trend;
    trend.retain(|point| !needless.contains(&point.iteration));
    store::write_analysis(workspace, number, &mut coverage, &execution)?;
    for &iteration in &needless {
        store::remove_iteration(workspace, iteration)?;
    }
    let recordings = suite
        .current()
        .flat_map(|test| test.latest().all_recordings());
    pictures::keep_last_screens(
        workspace,
        &recordings
            .flat_map(|recording| &recording.last_screen)
            .collect(),
    )?;
    Ok(coverage)
}

fn read_viewpoint_sheet(context: &Context) -> Result<Option<Vec<Row>>> {
    let config = &context.config.viewpoints;
    let read = |path: &Path| {
        let mut bytes = Vec::new();
        File::open(path)?
            .take(sheet::MAX_BYTES + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= sheet::MAX_BYTES,
            tr!(
                "it is larger than the limit of 20 MiB",
                "サイズが上限の 20 MiB を超えています"
            )
        );
        let mut warnings = Vec::new();
        let mut rows = sheet::read(&bytes, config.sheet.as_deref(), &mut warnings)?;
        for warning in warnings {
            let warning = context.masker.mask(&warning);
            context.warn(format!("viewpoints.file {}: {warning}", path.display()));
        }
        let texts = rows.iter_mut().flat_map(|row| {
            [&mut row.name, &mut row.name_ja]
                .into_iter()
                .chain(&mut row.notes)
        });
        texts.for_each(|text| *text = context.masker.mask(text));
        anyhow::Ok(rows)
    };
    let rows = config
        .file
        .as_deref()
        .map(|path| read(path).with_context(|| format!("viewpoints.file {}", path.display())));
    rows.transpose()
        .map_err(|error| Exit::Usage.because(explain_error(&error)))
}

fn read_baseline(path: &Path) -> Result<PastAnalysis> {
    store::analysis_at(path).context(tr!("the baseline", "ベースライン"))
}

/// Stores the baseline's exploration, unless the workspace has a later one.
fn take_over_exploration(baseline: &Path, context: &Context) -> Result<()> {
    #[derive(Deserialize)]
    struct Explored {
        #[serde(default)]
        exploration: Vec<Box<RawValue>>,
    }
    let Explored {
        exploration: stored,
    } = store::analysis_at(baseline)?;
    let walks = stored.iter().map(|own| exploration::import(own));
    let walks = walks
        .collect::<Result<Vec<_>>>()
        .context(tr!("the baseline", "ベースライン"))?;
    exploration::add(context.workspace, &walks, context.masker)?;
    Ok(())
}

/// Selectors need the DOM, which only `collect` has. Traces of earlier iterations may be gone for good.
fn require_current_rules(suite: &Suite, iteration: u32, context: &Context) -> Result<()> {
    let rules = context.config.selectors_hash();
    let is_stale = |test: &&Test| {
        test.latest()
            .all_recordings()
            .any(|recording| recording.rules != rules)
    };
    let (now, before): (Vec<_>, Vec<_>) = suite
        .current()
        .filter(is_stale)
        .partition(|test| test.latest().iteration == iteration);
    ensure!(
        now.is_empty(),
        tr!(
            "the config's selectors have changed since the traces were read; run `othello collect{}` on them again",
            "トレースの読み込み後に設定のセレクターが変わりました。同じトレースに `othello collect{}` を再実行してください",
            context.flags
        )
    );
    if !before.is_empty() {
        context.warn(tr!("{} tests of earlier runs were read under other selectors; collect a run of the whole suite", "以前の実行のテスト {} 件は、別のセレクターで読み込まれています。全テストの実行結果を取り込んでください",
            before.len()));
    }
    Ok(())
}
