//! Atomic writes, and versioned JSON.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::sync::lock;
use crate::text::{decode, fingerprint};

/// The version of every JSON file that this release writes.
pub const FORMAT_VERSION: u32 = 1;
const MAX_UNPACKED_BYTES: u64 = 128 << 20;

/// Replaces a file in one step, and leaves it alone if it already holds `content`.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    // Two copies of one trace may be read at once, and their threads would share the draft below.
    static TURNS: [Mutex<()>; 64] = [const { Mutex::new(()) }; 64];
    let _turn = lock(&TURNS[fingerprint(path) as usize % TURNS.len()]);
    let content = content.as_ref();
    let has_same_size = path
        .metadata()
        .is_ok_and(|old| old.len() == content.len() as u64);
    if has_same_size && std::fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    // A fixed name lets a rerun remove what a killed stage left behind.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let draft = folder.join(format!(".othello-{name}.tmp"));
    // A workspace may come from anywhere, and writing to a link in it would write elsewhere.
    let _ = std::fs::remove_file(&draft);
    std::fs::create_dir_all(folder)
        .and_then(|()| File::create_new(&draft)?.write_all(content))
        .and_then(|()| std::fs::rename(&draft, path))
        .inspect_err(|_| drop(std::fs::remove_file(&draft)))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = serde_json::to_vec_pretty(value)?;
    json.push(b'\n');
    Ok(json)
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, to_json(value)?)
}

/// JSON as the content of a `.gz` file.
pub fn pack(json: &str) -> Result<Vec<u8>> {
    check_unpacked_size(json.len())?;
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(2));
    packer.write_all(json.as_bytes())?;
    let mut packed = packer.finish()?;
    packed.shrink_to_fit();
    Ok(packed)
}

pub fn unpack(packed: &[u8]) -> Result<String> {
    let mut json = String::new();
    GzDecoder::new(packed)
        .take(MAX_UNPACKED_BYTES)
        .read_to_string(&mut json)
        .context("it is damaged")?;
    check_unpacked_size(json.len())?;
    Ok(json)
}

fn check_unpacked_size(bytes: usize) -> Result<()> {
    let limit = MAX_UNPACKED_BYTES >> 20;
    ensure!(
        (bytes as u64) < MAX_UNPACKED_BYTES,
        "its evidence is larger than the limit of {limit} MiB"
    );
    Ok(())
}

/// Reads a JSON file that Othello wrote, packed or not.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || {
        let bytes = std::fs::read(path)?;
        if path.extension().is_some_and(|ending| ending == "gz") {
            parse_versioned(&unpack(&bytes)?)
        } else {
            parse_versioned(&decode(&bytes)?)
        }
    };
    read().with_context(|| path.display().to_string())
}

fn parse_versioned<T: DeserializeOwned>(json: &str) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let Versioned { format_version } =
        serde_json::from_str(json).context("it is damaged, or Othello did not write it")?;
    if format_version > FORMAT_VERSION {
        bail!(
            "it has format_version {format_version}, and this Othello reads up to {FORMAT_VERSION}; upgrade Othello"
        );
    }
    serde_json::from_str(json).context("it is damaged, or is another kind of file")
}

pub fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot remove {}", path.display()))
        }
        _ => Ok(()),
    }
}

/// The sorted names in a folder; none if there is no such folder.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.sort_unstable();
    names
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    #[test]
    fn threads_can_write_one_file_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let write = |number: u8| super::write(&path, [number; 5000]);
        (0..=255).into_par_iter().try_for_each(write).unwrap();
        let content = std::fs::read(&path).unwrap();
        assert_eq!(content, [content[0]; 5000]);
    }
}
