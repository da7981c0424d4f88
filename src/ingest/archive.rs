//! The entries of a zip file, or of the folder that an MCP server writes in its place.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use zip::ZipArchive;

use super::json::mend_surrogates;
use crate::lang::tr;
use crate::text::hash;

pub const MAX_ENTRY_BYTES: u64 = 512 << 20;
const MAX_LINE_BYTES: u64 = 128 << 20;

pub trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub enum Archive {
    Zip(ZipArchive<Box<dyn Seekable>>),
    /// One `.trace` file, with its `.network` file and `resources/` beside it.
    Unzipped(PathBuf),
}

impl Archive {
    pub fn open_zip(path: &Path) -> Result<Self> {
        Self::zip(Box::new(BufReader::new(File::open(path)?)))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::zip(Box::new(Cursor::new(bytes)))
    }

    fn zip(reader: Box<dyn Seekable>) -> Result<Self> {
        let archive = ZipArchive::new(reader).map_err(|cause| {
            anyhow!(tr!(
                "the zip is cut off or damaged ({cause})",
                "zip が途中で切れているか、壊れています（{cause}）"
            ))
        })?;
        Ok(Self::Zip(archive))
    }

    /// The sorted names of the top-level entries that end in `ending`.
    pub fn names_ending(&self, ending: &str) -> Vec<String> {
        let mut names: Vec<String> = match self {
            Self::Zip(zip) => zip
                .file_names()
                .flatten()
                .filter(|name| !name.contains('/'))
                .map(String::from)
                .collect(),
            Self::Unzipped(trace) => [trace.clone(), trace.with_extension("network")]
                .iter()
                .filter(|path| path.is_file())
                .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
                .collect(),
        };
        names.retain(|name| name.ends_with(ending));
        names.sort_unstable();
        names
    }

    /// An entry's content, and the size that it declares.
    fn open(&mut self, name: &str) -> Result<Option<(Box<dyn Read + '_>, u64)>> {
        let (entry, size): (Box<dyn Read>, _) = match self {
            Self::Zip(zip) => {
                let Some(index) = zip.index_for_name(name) else {
                    return Ok(None);
                };
                let entry = zip.by_index(index)?;
                let size = entry.size();
                (Box::new(entry), size)
            }
            Self::Unzipped(trace) => {
                let Some(path) = inside(trace.parent().unwrap_or(Path::new("")), name) else {
                    return Ok(None);
                };
                (Box::new(File::open(&path)?), path.metadata()?.len())
            }
        };
        check_size(size)?;
        Ok(Some((entry, size)))
    }

    /// `None` if there is no such entry.
    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        self.open(name)
            .and_then(|entry| {
                entry
                    .map(|(entry, size)| read_declared(entry, size))
                    .transpose()
            })
            .with_context(|| tr!("its entry {name}", "エントリー {name}"))
    }

    /// Goes through an entry of JSON lines, with one line in memory at a time.
    pub fn for_each_line(
        &mut self,
        name: &str,
        mut take: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let entry_is = |state: &str| tr!("its entry {name}{state}", "エントリー {name}{state}");
        let Some((entry, size)) = self.open(name).with_context(|| entry_is(""))? else {
            return Ok(());
        };
        let mut entry = BufReader::with_capacity(64 << 10, entry.take(size + 1));
        let mut line = Vec::new();
        for number in 1u64.. {
            line.clear();
            let length = (&mut entry)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
                .with_context(|| {
                    entry_is(&tr!(
                        " is cut off or damaged",
                        " が途中で切れているか、壊れています"
                    ))
                })?;
            if length == 0 {
                break;
            }
            ensure!(
                entry.get_ref().limit() > 0,
                entry_is(&tr!(
                    " is larger than it declares",
                    " が申告されたサイズを超えています"
                ))
            );
            ensure!(
                (length as u64) < MAX_LINE_BYTES,
                tr!(
                    "line {number} of {name} is longer than the limit of {} MiB",
                    "{name} の {number} 行目が上限の {} MiB を超えています",
                    MAX_LINE_BYTES >> 20
                )
            );
            if !line.trim_ascii().is_empty() {
                mend_surrogates(&mut line);
                take(&encoding_rs::UTF_8.decode_with_bom_removal(&line).0).with_context(|| {
                    tr!(
                        "line {number} of {name} cannot be read",
                        "{name} の {number} 行目を読み込めません"
                    )
                })?;
            }
        }
        Ok(())
    }

    /// Tells this content from any other, without inflating it.
    pub fn hash(&mut self) -> Result<String> {
        let mut summary = Vec::new();
        for name in [self.names_ending(".trace"), self.names_ending(".jsonl")].concat() {
            if let Self::Zip(zip) = self {
                let entry = zip.by_name(&name)?;
                summary.extend(format!("{name} {} {}\n", entry.size(), entry.crc32()).bytes());
            } else {
                summary.extend(self.read(&name)?.unwrap_or_default());
            }
        }
        Ok(hash(summary))
    }
}

/// The file `name` under `folder`, unless the name or a link leads out of it.
fn inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in Path::new(name).components() {
        path.push(part);
        if !matches!(part, Component::Normal(_)) || path.is_symlink() {
            return None;
        }
    }
    path.is_file().then_some(path)
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    read_declared(file, size)
}

fn check_size(bytes: u64) -> Result<()> {
    let limit = MAX_ENTRY_BYTES >> 20;
    ensure!(
        bytes <= MAX_ENTRY_BYTES,
        tr!(
            "it is larger than the limit of {limit} MiB",
            "サイズが上限の {limit} MiB を超えています"
        )
    );
    Ok(())
}

/// A zip can declare any size, so the real one is capped too.
fn read_declared(reader: impl Read, declared: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(declared.min(16 << 20) as usize);
    reader
        .take(declared + 1)
        .read_to_end(&mut bytes)
        .context(tr!(
            "it is cut off or damaged",
            "途中で切れているか、壊れています"
        ))?;
    ensure!(
        bytes.len() as u64 <= declared,
        tr!(
            "it is larger than it declares",
            "申告されたサイズを超えています"
        )
    );
    Ok(bytes)
}
