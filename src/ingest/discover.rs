//! Walks the given paths, and knows each file by its content.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::archive::{Archive, read_file};
use super::bad_input::BadInput;
use super::formats::{self, Author, FORMATS, Format};
use super::json::{may_hold_an_object, parse_after_banner};
use super::{cut_short, fault_results, output_places};
use crate::lang::tr;
use crate::text::{decode, pattern};
use crate::workspace::{Workspace, files};

const SNIFFED_BYTES: u64 = 64 << 10;
const LISTED_PLACES: usize = 5;
/// What stands for the usual places in a message.
pub const USUAL_PLACE: &str = "test-results";

/// What an input file or folder holds.
#[derive(Clone, Copy)]
pub enum InputKind {
    Run(Format),
    Blob,
    Trace,
    /// A `.trace` file in the folder of an MCP server.
    UnzippedTrace,
    Workspace,
    FaultResults,
}

impl InputKind {
    /// Who wrote it, if it tells of a run.
    fn author(self) -> Option<Author> {
        match self {
            Self::Run(format) => Some(format.author),
            Self::Blob => Some(Author::Playwright),
            _ => None,
        }
    }

    fn is_json_report(self) -> bool {
        matches!(self, Self::Run(format) if format.author == Author::Playwright)
    }
}

#[derive(Default)]
pub struct Found {
    pub inputs: Vec<(PathBuf, InputKind)>,
    pub bad: Vec<BadInput>,
    /// The places that only a search has found.
    pub searched_out: Vec<PathBuf>,
    cut_short: BTreeSet<PathBuf>,
}

impl Found {
    /// Everything usable at or under `paths`, each of which must give something.
    pub fn at(paths: &[PathBuf], workspace: &Workspace) -> Self {
        let mut found = Self::default();
        for path in paths {
            let before = found.inputs.len() + found.bad.len();
            if path.is_dir() {
                found.walk(path, usize::MAX, workspace);
            } else if path.exists() {
                found.note(path, kind_of(path, true));
            }
            if found.inputs.len() + found.bad.len() == before {
                let cause = if path.exists() {
                    tr!(
                        "it holds no Playwright report, trace or result file",
                        "Playwright のレポート、トレース、結果ファイルのいずれもありません"
                    )
                } else {
                    tr!(
                        "there is no such file or folder",
                        "ファイルまたはフォルダーがありません"
                    )
                };
                found
                    .bad
                    .push(BadInput::missing(path.clone(), anyhow!(cause)));
            }
        }
        found.with_runs_cut_short()
    }

    /// What is in the places where Playwright usually leaves it, or else in the only other output folder.
    pub fn in_usual_places(project: Option<&Path>, workspace: &Workspace) -> Self {
        let mut found = Self::default();
        for folder in [Some(Path::new("")), project].into_iter().flatten() {
            let defaults = ["test-results", "blob-report"].map(|name| folder.join(name));
            let named = output_places::named_by_config(folder);
            let (files, folders): (Vec<_>, Vec<_>) =
                named.into_iter().partition(|path| path.is_file());
            for results in defaults.iter().chain(&folders).unique() {
                found.walk(results, usize::MAX, workspace);
            }
            let mut beside = Self::default();
            beside.walk(&folder.join("."), 1, workspace);
            beside.walk(&folder.join("playwright-report"), 1, workspace);
            for file in files {
                beside.note(&file, kind_of(&file, false));
            }
            beside.inputs.retain(|(_, kind)| kind.is_json_report());
            found.inputs.extend(beside.inputs);
            found.bad.extend(beside.bad);
        }
        if found.inputs.is_empty() && found.bad.is_empty() && found.cut_short.is_empty() {
            found.search(workspace);
        }
        // A config may name a place that is a default one too, or that lies in one.
        let inputs = std::mem::take(&mut found.inputs).into_iter();
        found.inputs = inputs
            .unique_by(|(path, _)| files::absolute(path))
            .collect();
        let bad = std::mem::take(&mut found.bad).into_iter();
        found.bad = bad.unique_by(|bad| files::absolute(&bad.path)).collect();
        found.with_runs_cut_short()
    }

    /// Takes an output folder or a report only if it is the only one, since another may be of an old run.
    fn search(&mut self, workspace: &Workspace) {
        let searched = output_places::search(workspace);
        let folders = Vec::from_iter(searched.output_folders);
        let is_report = |path: &PathBuf| matches!(kind_of(path, false), Ok(Some(kind)) if kind.is_json_report());
        let lies_apart = |path: &PathBuf| !folders.iter().any(|folder| path.starts_with(folder));
        let reports = searched.possible_reports.into_iter();
        let reports = reports.filter(lies_apart).filter(is_report).collect_vec();
        if folders.len() > 1 || reports.len() > 1 {
            let all = folders.iter().chain(&reports);
            let places = all
                .take(LISTED_PLACES)
                .map(|path| path.display())
                .join(", ");
            let cause = anyhow!(tr!(
                "nothing is there, and results are in several other places, such as {places}. Give `collect` the paths of those that belong to this run",
                "ここには何もなく、{places} など複数の場所に実行結果があります。今回の実行のパスを `collect` に指定してください"
            ));
            self.bad.push(BadInput::missing(USUAL_PLACE.into(), cause));
            return;
        }
        for folder in &folders {
            self.walk(folder, usize::MAX, workspace);
        }
        for report in &reports {
            self.note(report, kind_of(report, false));
        }
        self.searched_out = [folders, reports].concat();
    }

    /// Adds the file that an agent was asked to write, if it is there.
    pub fn add_agent_result(&mut self, result: &Path) {
        let read = self.inputs.iter().map(|(path, _)| path);
        let mut known = read.chain(self.bad.iter().map(|bad| &bad.path));
        if result.exists() && !known.any(|path| files::absolute(path) == files::absolute(result)) {
            self.note(result, kind_of(result, true));
        }
    }

    /// Adds what the explorer has left in a workspace.
    pub fn add_explorers_traces(&mut self, workspace: &Workspace) {
        let traces = workspace.explorers_traces().into_iter();
        let traces = traces.map(|path| (path, InputKind::Trace)).collect_vec();
        // `collect` removes the traces by the workspace's own spelling of their paths.
        let known = traces.iter().map(|(path, _)| files::absolute(path));
        let known = known.collect_vec();
        self.inputs
            .retain(|(path, _)| !known.contains(&files::absolute(path)));
        self.inputs.extend(traces);
    }

    fn with_runs_cut_short(mut self) -> Self {
        for folder in std::mem::take(&mut self.cut_short) {
            let tells = |(path, kind): &(PathBuf, InputKind)| {
                kind.author().is_some_and(|author| author != Author::Agent)
                    && cut_short::is_told_by(path, &folder)
            };
            if !self.inputs.iter().any(tells) {
                let cause = anyhow!(tr!(
                    "its run was killed or stopped before the end, so tests may be missing",
                    "実行が途中で止められたため、テストが欠けている可能性があります"
                ));
                self.bad.push(BadInput::unreadable(folder, cause));
            }
        }
        self
    }

    fn walk(&mut self, folder: &Path, depth: usize, workspace: &Workspace) {
        if !folder.is_dir() {
            return;
        }
        let mut entries = WalkDir::new(folder)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter();
        let mut files = Vec::new();
        let before = self.inputs.len();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note(
                        error.path().unwrap_or(folder).to_owned().as_path(),
                        Err(error.into()),
                    );
                    continue;
                }
            };
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
            if entry.depth() > 0 && !entry.path_is_symlink() {
                self.cut_short.extend(cut_short::shown_by(path));
            }
            if entry.file_type().is_file() {
                files.push(path.to_owned());
            } else if entry.file_type().is_dir() {
                let is_own = workspace.is_at(path);
                let other = workspace.recognise(path).filter(|_| !is_own);
                let is_other = other.is_some();
                if let Some(other) = other {
                    self.inputs.push((path.to_owned(), InputKind::Workspace));
                    self.add_explorers_traces(&other);
                }
                let is_clutter = matches!(&*name, "node_modules" | ".git" | "resources")
                    || name.starts_with(cut_short::WORKER_FOLDER);
                if is_other || (entry.depth() > 0 && (is_own || is_clutter)) {
                    entries.skip_current_dir();
                }
            }
        }
        let kinds: Vec<_> = files.par_iter().map(|path| kind_of(path, false)).collect();
        let mut junit = Vec::new();
        for (path, kind) in files.into_iter().zip(kinds) {
            match kind {
                Ok(Some(kind)) if kind.author() == Some(Author::AnyRunner) => {
                    junit.push((path, kind))
                }
                kind => self.note(&path, kind),
            }
        }
        // Beside Playwright's own report, JUnit XML is the same run again, or some other suite's.
        if !self.inputs[before..]
            .iter()
            .any(|(_, kind)| kind.author() == Some(Author::Playwright))
        {
            self.inputs.extend(junit);
        }
    }

    fn note(&mut self, path: &Path, kind: Result<Option<InputKind>>) {
        match kind {
            Ok(kind) => self.inputs.extend(kind.map(|kind| (path.to_owned(), kind))),
            Err(cause) => self.bad.push(BadInput::unreadable(path.to_owned(), cause)),
        }
    }
}

/// A folder also holds downloads and pictures. One of its files is bad only if its name promises evidence.
fn kind_of(path: &Path, was_named: bool) -> Result<Option<InputKind>> {
    pattern!(
        PROMISES_EVIDENCE,
        r"(?i)^(trace.*\.zip|report(-.*)?\.zip|(.*[-_.])?(report|results?)([-_].*)?\.json|junit.*\.xml)$"
    );
    pattern!(
        NEVER_EVIDENCE,
        r"(?i)\.(png|jpe?g|webm|md|html|css|c?js|ts|network|stacks)$"
    );
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !was_named && NEVER_EVIDENCE.is_match(&name) {
        return Ok(None);
    }
    let is_promised = was_named || PROMISES_EVIDENCE.is_match(&name);
    let sniffed = sniff(path);
    if is_promised && !was_named && matches!(sniffed, Ok(None | Some(Sniffed::SomeJson))) {
        require_some_document(path)?;
    }
    match sniffed {
        Ok(None) if was_named => {
            bail!(tr!(
                "it is not a Playwright report, a trace, JUnit XML or an agent's result",
                "Playwright のレポート、トレース、JUnit XML、エージェントの結果のいずれでもありません"
            ))
        }
        Err(_) if !is_promised => Ok(None),
        Ok(Some(Sniffed::Known(kind))) => Ok(Some(kind)),
        Ok(Some(Sniffed::SomeJson)) => Ok((was_named || name.starts_with("result_iteration"))
            .then_some(InputKind::Run(formats::AGENT))),
        Ok(None) => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// Another tool's report may lie there, but what is left of a damaged one is no document at all.
fn require_some_document(path: &Path) -> Result<()> {
    let bytes = read_file(path)?;
    let text = decode(&bytes).unwrap_or_default();
    let ends = |last: &[char]| text.trim_end().ends_with(last);
    let is_whole = match path.extension().and_then(|ending| ending.to_str()) {
        Some("json") => ends(&['}', ']']) || parse_after_banner::<IgnoredAny>(&bytes).is_ok(),
        Some("xml") => text.contains("</") || text.contains("/>"),
        _ => true,
    };
    ensure!(
        is_whole,
        tr!(
            "it is damaged or cut off",
            "壊れているか、途中で切れています"
        )
    );
    Ok(())
}

enum Sniffed {
    Known(InputKind),
    SomeJson,
}

fn sniff(path: &Path) -> Result<Option<Sniffed>> {
    pattern!(TRACE, r#"^\{[^\n]*"type":"context-options""#);
    let mut head = Vec::new();
    std::fs::File::open(path)?
        .take(SNIFFED_BYTES)
        .read_to_end(&mut head)?;
    ensure!(
        !head.trim_ascii().is_empty(),
        tr!("it is empty", "ファイルが空です")
    );
    let kind = if head.starts_with(b"PK") {
        let archive = Archive::open_zip(path)?;
        if archive.names_ending(".trace").is_empty() {
            formats::blob::events_entry(&archive).map(|_| InputKind::Blob)
        } else {
            Some(InputKind::Trace)
        }
    } else {
        ensure!(
            path.extension().is_none_or(|ending| ending != "zip"),
            tr!("it is not a zip file", "zip ファイルではありません")
        );
        let (text, _, _) = encoding_rs::UTF_8.decode(&head);
        let format = FORMATS
            .into_iter()
            .find(|format| (format.recognises)(&text));
        match format {
            _ if fault_results::recognises(&text) => Some(InputKind::FaultResults),
            _ if TRACE.is_match(&text) => Some(InputKind::UnzippedTrace),
            None if may_hold_an_object(&text) => return Ok(Some(Sniffed::SomeJson)),
            _ => format.map(InputKind::Run),
        }
    };
    Ok(kind.map(Sniffed::Known))
}
