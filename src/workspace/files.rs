//! Atomic writes.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::lang::tr;
use crate::sync::lock;
use crate::text::fingerprint;

/// Replaces a file in one step, and leaves it alone if it already holds `content`.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let content = content.as_ref();
    let has_same_size = path
        .metadata()
        .is_ok_and(|old| old.len() == content.len() as u64);
    if has_same_size && std::fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    write_with(path, |file| Ok(file.write_all(content)?))
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    write_with(to, |file| {
        std::io::copy(&mut File::open(from)?, file)?;
        Ok(())
    })
}

/// Replaces a file in one step, with content that need not be in memory at once.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    // Two copies of one trace may be read at once, and their threads would share the temporary file.
    static TURNS: [Mutex<()>; 64] = [const { Mutex::new(()) }; 64];
    let _turn = lock(&TURNS[fingerprint(path) as usize % TURNS.len()]);
    let folder = path.parent().unwrap_or(Path::new("."));
    // A fixed name lets a rerun remove what a killed stage left behind.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let prefix = format!(".othello-{name}.tmp");
    // A workspace may come from anywhere, and writing to a link in it would write elsewhere.
    let _ = std::fs::remove_file(folder.join(&prefix));
    let replace = || -> Result<File> {
        std::fs::create_dir_all(folder)?;
        let mut temporary = tempfile::Builder::new()
            .prefix(&prefix)
            .rand_bytes(0)
            .make_in(folder, |path| File::create_new(path))?;
        fill(&mut temporary)?;
        Ok(temporary.persist(path)?)
    };
    replace()
        .map(drop)
        .with_context(|| tr!("cannot write {}", "{} に書き込めません", path.display()))
}

pub fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(error)
            .with_context(|| tr!("cannot remove {}", "{} を削除できません", path.display())),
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

/// The path from the root, or as it is given if the working folder is gone.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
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
