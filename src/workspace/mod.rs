//! The workspace folder. No other module knows its layout.

mod clear;
pub mod files;
mod git_ignore;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::config::Paths;
use crate::lang::tr;
use crate::text::pattern;

/// The kinds of file in an iteration's folder. Each is named for a hash of its source.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Item {
    Run,
    #[serde(rename = "trace")]
    #[strum(to_string = "trace")]
    Recording,
    Problem,
}

impl Item {
    fn ending(self) -> &'static str {
        match self {
            Self::Recording => ".json.gz",
            Self::Run | Self::Problem => ".json",
        }
    }
}

#[derive(Clone, Copy)]
pub enum ReportFolder {
    Reports,
    Results,
}

pub struct Workspace {
    root: PathBuf,
    paths: Paths,
}

impl Workspace {
    pub fn new(root: &Path, paths: &Paths) -> Self {
        Self {
            root: root.to_owned(),
            paths: paths.clone(),
        }
    }

    /// Another workspace, if that is what `folder` holds.
    pub fn recognise(&self, folder: &Path) -> Option<Self> {
        [self.paths.clone(), Paths::default()]
            .iter()
            .map(|paths| Self::new(folder, paths))
            .find(|other| {
                other.inventory().exists() || other.iterations().iter().any(|&n| !other.is_empty(n))
            })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_at(&self, folder: &Path) -> bool {
        matches!((self.root.canonicalize(), folder.canonicalize()), (Ok(a), Ok(b)) if a == b)
    }

    /// Keeps other stages out until the file is dropped. The system frees it if we are killed.
    pub fn lock(&self, on_wait: impl FnOnce()) -> Result<File> {
        let lock = || -> std::io::Result<File> {
            std::fs::create_dir_all(self.folder(&self.paths.logs))?;
            let file = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(self.lock_file())?;
            if file.try_lock().is_err() {
                on_wait();
                file.lock()?;
            }
            Ok(file)
        };
        lock().with_context(|| self.unusable())
    }

    /// Keeps out the stages that write, and itself writes nothing, so the workspace may be read-only.
    /// There is no lock to take in a copy that lacks the hidden files, as a CI artifact does.
    pub fn lock_to_read(&self, on_wait: impl FnOnce()) -> Result<Option<File>> {
        if !self.lock_file().exists() {
            return Ok(None);
        }
        let file = File::open(self.lock_file()).with_context(|| self.unusable())?;
        if file.try_lock_shared().is_err() {
            on_wait();
            file.lock_shared().with_context(|| self.unusable())?;
        }
        Ok(Some(file))
    }

    /// It is not in the root, which may be a folder of the user's, with a `.gitignore` that knows no such file.
    fn lock_file(&self) -> PathBuf {
        self.folder(&self.paths.logs).join(".lock")
    }

    fn unusable(&self) -> String {
        tr!(
            "cannot use the workspace {}",
            "ワークスペース {} を使えません",
            self.root.display()
        )
    }

    fn folder(&self, relative: &Path) -> PathBuf {
        // Collecting the components drops each `./`.
        self.root.join(relative).components().collect()
    }

    fn iteration_folder(&self, iteration: u32) -> PathBuf {
        self.folder(&self.paths.logs)
            .join(format!("iteration-{iteration}"))
    }

    pub fn item(&self, iteration: u32, item: Item, hash: &str) -> PathBuf {
        self.iteration_folder(iteration)
            .join(format!("{item}-{hash}{}", item.ending()))
    }

    /// The hashes of an iteration's files of one kind, in order.
    pub fn items(&self, iteration: u32, item: Item) -> Vec<String> {
        let names = files::names_in(&self.iteration_folder(iteration));
        let prefix = format!("{item}-");
        let hashes = names
            .iter()
            .filter_map(|name| name.strip_prefix(&prefix)?.strip_suffix(item.ending()));
        hashes.map(str::to_owned).collect()
    }

    /// The list of all evidence.
    pub fn inventory(&self) -> PathBuf {
        self.folder(&self.paths.logs).join("othello-inventory.json")
    }

    /// What `plan` planned and discovered.
    pub fn plan_record(&self, iteration: u32) -> PathBuf {
        self.iteration_folder(iteration).join("plan.json")
    }

    /// What `plan --drafts` wrote.
    pub fn drafts_state(&self, iteration: u32) -> PathBuf {
        self.iteration_folder(iteration).join("drafts.json")
    }

    /// The fault runner's plan, scripts and results.
    pub fn faults_folder(&self) -> PathBuf {
        self.folder(Path::new("faults"))
    }

    /// What the runner has written so far.
    pub fn fault_results(&self) -> Vec<PathBuf> {
        pattern!(RESULTS, r"^results-\d+-of-\d+\.jsonl$");
        let folder = self.faults_folder();
        let names = files::names_in(&folder).into_iter();
        names
            .filter(|name| RESULTS.is_match(name))
            .map(|name| folder.join(name))
            .collect()
    }

    /// The explorer's plan, scripts and traces.
    pub fn explore_folder(&self) -> PathBuf {
        self.folder(Path::new("explore"))
    }

    /// The traces that the explorer has written so far. Nothing in them is masked, so `collect` removes them.
    pub fn explorers_traces(&self) -> Vec<PathBuf> {
        pattern!(TRACE, r"^walk-\d+-\d+-\d+\.zip$");
        let folder = self.explore_folder();
        let names = files::names_in(&folder).into_iter();
        let traces = names.filter(|name| TRACE.is_match(name));
        traces.map(|name| folder.join(name)).collect()
    }

    /// A recording of an exploration.
    pub fn walk(&self, exploration: i64, hash: &str) -> PathBuf {
        self.folder(&self.paths.logs)
            .join(format!("walk-{exploration}-{hash}.json.gz"))
    }

    /// All such recordings, each with its exploration.
    pub fn walks(&self) -> Vec<(i64, PathBuf)> {
        pattern!(WALK, r"^walk-(\d+)-[0-9a-f]{16}\.json\.gz$");
        let folder = self.folder(&self.paths.logs);
        let with_exploration =
            |name: String| Some((WALK.captures(&name)?[1].parse().ok()?, folder.join(&name)));
        let names = files::names_in(&folder).into_iter();
        names.filter_map(with_exploration).collect()
    }

    /// It is there from the start of a run with the reporter until a run is collected.
    pub fn run_mark(&self) -> PathBuf {
        self.folder(&self.paths.logs).join("othello-run-began")
    }

    /// What `collect` remembers of the secrets that it has masked.
    pub fn fingerprints(&self) -> PathBuf {
        self.folder(&self.paths.logs)
            .join("othello-fingerprints.json")
    }

    pub fn verdicts(&self) -> PathBuf {
        self.folder(&self.paths.logs).join("othello-verdicts.json")
    }

    pub fn instructions(&self, iteration: u32, extension: &str) -> PathBuf {
        let name = format!("instruction_iteration-{iteration}.{extension}");
        self.folder(&self.paths.test_instructions).join(name)
    }

    pub fn story_plan(&self, id: &str, extension: &str) -> PathBuf {
        let id = id.replace(|letter: char| !letter.is_alphanumeric(), "-");
        self.folder(&self.paths.test_instructions)
            .join(format!("story-{id}.{extension}"))
    }

    pub fn story_summary(&self) -> PathBuf {
        self.result("story-summary.json")
    }

    pub fn agent_result(&self, iteration: u32) -> PathBuf {
        self.folder(&self.paths.logs)
            .join(format!("result_iteration-{iteration}.json"))
    }

    /// Whether a path is that of an agent's result file in this workspace, and no link.
    pub fn has_agent_result_at(&self, path: &Path) -> bool {
        pattern!(RESULT, r"^result_iteration-\d+\.json$");
        let name = path.file_name().unwrap_or_default();
        let own = self.folder(&self.paths.logs).join(name);
        RESULT.is_match(&name.to_string_lossy())
            && !own.is_symlink()
            && matches!((own.canonicalize(), path.canonicalize()), (Ok(a), Ok(b)) if a == b)
    }

    /// The agent's result file with the highest number, if that is `first` or more.
    pub fn last_agent_result(&self, first: u32) -> Option<PathBuf> {
        let names = files::names_in(&self.folder(&self.paths.logs));
        let numbers = names.iter().filter_map(|name| {
            name.strip_prefix("result_iteration-")?
                .strip_suffix(".json")?
                .parse()
                .ok()
        });
        numbers
            .filter(|&number| number >= first)
            .max()
            .map(|number| self.agent_result(number))
    }

    pub fn screenshot(&self, name: &str) -> PathBuf {
        self.folder(&self.paths.screenshots).join(name)
    }

    /// The hashes of the stored pictures (`page`) or of their parts (`sheet`), in order.
    pub fn pictures(&self, kind: &str) -> Vec<String> {
        pattern!(PICTURE, r"^(page|sheet)-([0-9a-f]{16})\.json$");
        let names = files::names_in(&self.folder(&self.paths.screenshots));
        let found = names.iter().filter_map(|name| PICTURE.captures(name));
        found
            .filter(|name| &name[1] == kind)
            .map(|name| name[2].to_owned())
            .collect()
    }

    /// Takes over the pictures of another workspace. A link in it could lead anywhere, and is left.
    pub fn copy_pictures_from(&self, other: &Self) -> Result<()> {
        pattern!(
            PICTURE,
            r"^(page|sheet|failure|last)-[0-9a-f]{16}\.(json|css|png|jpeg)$"
        );
        let folder = other.folder(&other.paths.screenshots);
        for name in files::names_in(&folder)
            .into_iter()
            .filter(|name| PICTURE.is_match(name))
        {
            let source = folder.join(&name);
            if !folder.is_symlink() && !source.is_symlink() {
                files::write(&self.screenshot(&name), std::fs::read(source)?)?;
            }
        }
        Ok(())
    }

    pub fn coverage(&self) -> PathBuf {
        self.result("coverage.json")
    }

    pub fn coverage_of(&self, iteration: u32) -> PathBuf {
        self.result(&format!("coverage_iteration-{iteration}.json"))
    }

    pub fn execution_of(&self, iteration: u32) -> PathBuf {
        self.result(&format!("execution_iteration-{iteration}.json"))
    }

    fn result(&self, name: &str) -> PathBuf {
        self.folder(&self.paths.results).join(name)
    }

    pub fn report_folder(&self, folder: ReportFolder) -> PathBuf {
        self.folder(match folder {
            ReportFolder::Reports => &self.paths.reports,
            ReportFolder::Results => &self.paths.results,
        })
    }

    /// The iterations that have been opened, in order.
    pub fn iterations(&self) -> Vec<u32> {
        let names = files::names_in(&self.folder(&self.paths.logs));
        let mut numbers: Vec<u32> = names
            .iter()
            .filter_map(|name| name.strip_prefix("iteration-")?.parse().ok())
            .collect();
        numbers.sort_unstable();
        numbers
    }

    pub fn is_planned(&self, iteration: u32) -> bool {
        self.plan_record(iteration).exists()
    }

    pub fn has_a_plan(&self) -> bool {
        self.iterations()
            .into_iter()
            .any(|iteration| self.is_planned(iteration))
    }

    pub fn has_evidence(&self, iteration: u32) -> bool {
        [Item::Run, Item::Recording]
            .iter()
            .any(|&item| !self.items(iteration, item).is_empty())
    }

    /// Whether `collect` has left nothing in an iteration, not even word of a bad input.
    pub fn is_empty(&self, iteration: u32) -> bool {
        !self.has_evidence(iteration) && self.items(iteration, Item::Problem).is_empty()
    }

    /// The iterations that `analyze` has closed, in order.
    pub fn closed_iterations(&self) -> Vec<u32> {
        let mut iterations = self.iterations();
        iterations.retain(|&iteration| self.coverage_of(iteration).exists());
        iterations
    }

    /// The open iteration, or else the one that would open next.
    pub fn current_iteration(&self) -> u32 {
        self.closed_iterations()
            .last()
            .map_or(1, |closed| closed + 1)
    }

    /// Removes an iteration's folder, unless anything is in it.
    pub fn remove_if_unused(&self, iteration: u32) {
        let _ = std::fs::remove_dir(self.iteration_folder(iteration));
    }
}
