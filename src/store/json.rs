//! Versioned JSON, plain or gzipped.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::config::environment;
use crate::lang::tr;
use crate::text::decode;
use crate::workspace::files;

/// The version of every JSON file that this release writes.
pub const FORMAT_VERSION: u32 = 1;

const MAX_UNPACKED_BYTES: u64 = 128 << 20;
const START_BYTES: usize = 1024;

pub fn to_bytes(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = Vec::new();
    print(&mut json, value)?;
    Ok(json)
}

fn print(mut out: impl Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer_pretty(&mut out, value)?;
    out.write_all(b"\n")?;
    Ok(out.flush()?)
}

/// For a document that grows with the suite, and is not to be in memory twice.
pub fn stream(path: &Path, value: &impl Serialize) -> Result<()> {
    files::write_with(path, |file| {
        print(BufWriter::with_capacity(64 << 10, file), value)
    })
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    files::write(path, to_bytes(value)?)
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
        .context(tr!("it is damaged", "壊れています"))?;
    check_unpacked_size(json.len())?;
    Ok(json)
}

fn check_unpacked_size(bytes: usize) -> Result<()> {
    let limit = MAX_UNPACKED_BYTES >> 20;
    ensure!(
        (bytes as u64) < MAX_UNPACKED_BYTES,
        tr!(
            "its evidence is larger than the limit of {limit} MiB",
            "証跡のサイズが上限の {limit} MiB を超えています"
        )
    );
    Ok(())
}

/// Gives a file's JSON as this release would have written it. `store::migration` has one for each kind of file that has changed.
type Migration = fn(&str) -> Result<Cow<'_, str>>;

/// Reads a JSON file that Othello wrote, packed or not.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    read_migrated(path, |json| Ok(Cow::Borrowed(json)))
}

pub(super) fn read_migrated<T: DeserializeOwned>(path: &Path, migrate: Migration) -> Result<T> {
    let parse = || {
        let bytes = std::fs::read(path)?;
        if path.extension().is_some_and(|ending| ending == "gz") {
            parse_versioned(&unpack(&bytes)?, migrate)
        } else {
            parse_versioned(&decode(&bytes)?, migrate)
        }
    };
    parse().with_context(|| path.display().to_string())
}

/// Reads the fields of a packed file that stand before `field`, mostly without unpacking the rest.
pub(super) fn read_up_to<T: DeserializeOwned>(
    path: &Path,
    field: &str,
    migrate: Migration,
) -> Result<T> {
    let parse = || {
        let mut start = Vec::new();
        let file = BufReader::with_capacity(START_BYTES, File::open(path).ok()?);
        GzDecoder::new(file)
            .take(START_BYTES as u64)
            .read_to_end(&mut start)
            .ok()?;
        let start = String::from_utf8_lossy(&start);
        // Inside a string, the quotes would be escaped.
        let (fields, _) = start.split_once(&format!(",\"{field}\":"))?;
        parse_versioned(&format!("{fields}}}"), migrate).ok()
    };
    parse().map_or_else(|| read_migrated(path, migrate), Ok)
}

/// Othello writes the versions as a file's first `fields`, which saves going through the whole file for them.
pub(super) fn read_version<V: DeserializeOwned>(
    json: &str,
    fields: usize,
) -> serde_json::Result<V> {
    let start = Vec::from_iter(json.split(',').take(fields)).join(",");
    serde_json::from_str(&format!("{start}}}")).or_else(|_| serde_json::from_str(json))
}

fn parse_versioned<T: DeserializeOwned>(json: &str, migrate: Migration) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let Versioned { format_version } = read_version(json, 1).context(tr!(
        "it is damaged, or Othello did not write it",
        "壊れているか、Othello が作成したものではありません"
    ))?;
    if format_version > FORMAT_VERSION {
        bail!(tr!(
            "it has format_version {format_version}, and this Othello reads up to {FORMAT_VERSION}; upgrade Othello",
            "format_version が {format_version} ですが、この Othello は {FORMAT_VERSION} までしか読めません。Othello を更新してください"
        ));
    }
    serde_json::from_str(&migrate(json)?).context(tr!(
        "it is damaged, or is another kind of file",
        "壊れているか、別の種類のファイルです"
    ))
}

pub fn read_if_present<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    path.exists().then(|| read(path)).transpose()
}

/// A document that says when it was made.
pub trait Dated: Serialize {
    const DATE_FIELD: &str;
    fn date_mut(&mut self) -> &mut String;
}

/// If the file at `path` says the same, its date is kept, so that repeating a stage changes nothing.
pub fn set_date<T: Dated>(path: &Path, document: &mut T) -> Result<()> {
    let old = std::fs::read(path).unwrap_or_default();
    let fields: BTreeMap<&str, &RawValue> = serde_json::from_slice(&old).unwrap_or_default();
    if let Some(earlier) = fields.get(T::DATE_FIELD) {
        *document.date_mut() = serde_json::from_str(earlier.get()).unwrap_or_default();
        let mut rest = Expected(&old);
        if print(&mut rest, document).is_ok() && rest.0.is_empty() {
            return Ok(());
        }
    }
    *document.date_mut() = environment::now()?;
    Ok(())
}

/// Takes only these bytes, and fails at the first that differs.
struct Expected<'a>(&'a [u8]);

impl Write for Expected<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let rest = self.0.strip_prefix(bytes);
        self.0 = rest.ok_or(std::io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
