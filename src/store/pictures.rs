//! The pictures of pages and the screenshots of failures.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::json::{self, FORMAT_VERSION};
use crate::config::Config;
use crate::evidence::mask::Masker;
use crate::evidence::picture::{Part, Picture};
use crate::text::pattern;
use crate::workspace::{Workspace, files};

/// A picture's own file, or that of a stylesheet or an image that pictures share.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum File {
    Page,
    Sheet,
}

impl File {
    fn path(self, workspace: &Workspace, hash: &str) -> PathBuf {
        workspace.screenshot(&format!("{self}-{hash}.json"))
    }

    /// The hashes of those that are stored, in order.
    pub fn stored(self, workspace: &Workspace) -> Vec<String> {
        workspace.pictures(&self.to_string())
    }

    pub fn read<T: DeserializeOwned>(self, workspace: &Workspace, hash: &str) -> Result<T> {
        json::read(&self.path(workspace, hash))
    }

    /// Returns its size.
    pub fn write(
        self,
        workspace: &Workspace,
        hash: &str,
        content: &impl Serialize,
        masker: &Masker,
    ) -> Result<usize> {
        let json = serde_json::to_string(content)?;
        // A part was masked as it was made, and the random strings in it are images and fonts.
        let masked = match self {
            Self::Page => masker.mask_json(&json)?,
            Self::Sheet => json.as_str().into(),
        };
        files::write(&self.path(workspace, hash), &*masked)?;
        Ok(json.len())
    }

    pub fn remove(self, workspace: &Workspace, hash: &str) -> Result<()> {
        files::remove(&self.path(workspace, hash))
    }
}

/// All that the report may show.
#[derive(Default)]
pub struct StoredPictures {
    pub pictures: Vec<Picture>,
    pub parts: BTreeMap<String, String>,
    /// As `data:` URLs, by file name.
    pub screenshots: BTreeMap<String, String>,
    pub screenshot_bytes: usize,
    pub screenshots_left_out: usize,
    /// The report is worth having without a picture that cannot be read.
    pub unreadable: Vec<anyhow::Error>,
    /// Where the tests' last screenshots are, each of which is read only if it is wanted.
    folder: PathBuf,
}

pattern!(LAST_SCREEN, r"^last-[0-9a-f]{16}\.(png|jpeg)$");

/// Removes the last screenshots of the runs that later ones have replaced.
pub fn keep_last_screens(workspace: &Workspace, wanted: &BTreeSet<&String>) -> Result<()> {
    let names = files::names_in(&workspace.screenshot(""));
    let mut stale = names
        .iter()
        .filter(|name| LAST_SCREEN.is_match(name) && !wanted.contains(name));
    stale.try_for_each(|name| {
        let path = workspace.screenshot(name);
        files::remove(&path)?;
        files::remove(&path.with_extension("json"))
    })
}

/// Stores a screenshot with the text that it shows, by which a later `collect` can tell that it shows a secret.
pub fn write_screenshot(
    workspace: &Workspace,
    name: &str,
    bytes: &[u8],
    text: String,
) -> Result<()> {
    let path = workspace.screenshot(name);
    let text = Part {
        format_version: FORMAT_VERSION,
        text,
    };
    json::write(&path.with_extension("json"), &text)?;
    files::write(&path, bytes)
}

/// If a file holds the text of a screenshot, the names that the screenshot may have.
pub fn screenshots_described_by(path: &Path) -> Option<[PathBuf; 2]> {
    pattern!(TEXT, r"^(last|failure)-[0-9a-f]{16}\.json$");
    let is_a_text = TEXT.is_match(path.file_name()?.to_str()?);
    is_a_text.then(|| ["png", "jpeg"].map(|ending| path.with_extension(ending)))
}

impl StoredPictures {
    pub fn load<'a>(
        workspace: &Workspace,
        config: &Config,
        screenshots: impl Iterator<Item = &'a String>,
    ) -> Self {
        pattern!(SCREENSHOT, r"^failure-[0-9a-f]{16}\.(png|jpeg)$");
        let mut stored = Self {
            folder: workspace.screenshot(""),
            ..Self::default()
        };
        if !config.report.pictures {
            return stored;
        }
        for hash in File::Page.stored(workspace) {
            match File::Page.read(workspace, &hash) {
                Ok(picture) => stored.pictures.push(picture),
                Err(error) => stored.unreadable.push(error),
            }
        }
        for hash in File::Sheet.stored(workspace) {
            match File::Sheet.read(workspace, &hash) {
                Ok(Part { text, .. }) => drop(stored.parts.insert(hash, text)),
                Err(error) => stored.unreadable.push(error),
            }
        }
        for name in screenshots.filter(|_| config.keeps_screenshots()) {
            let path = workspace.screenshot(name);
            if SCREENSHOT.is_match(name)
                && !path.is_symlink()
                && let Ok(bytes) = std::fs::read(path)
            {
                stored.add_screenshot(name, &bytes, config);
            }
        }
        stored
    }

    pub fn last_screen(&self, name: &str) -> Option<Vec<u8>> {
        let path = Some(self.folder.join(name))
            .filter(|path| LAST_SCREEN.is_match(name) && !path.is_symlink())?;
        std::fs::read(path).ok()
    }

    /// Screenshots may take half of the budget.
    fn add_screenshot(&mut self, name: &str, bytes: &[u8], config: &Config) {
        let kind = name.rsplit('.').next().unwrap_or_default();
        let url = format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(bytes));
        if self.screenshot_bytes + url.len() > config.report.picture_budget_bytes() / 2 {
            self.screenshots_left_out += 1;
        } else {
            self.screenshot_bytes += url.len();
            self.screenshots.insert(name.to_owned(), url);
        }
    }
}
