//! Runs the binary in a folder of its own, with a scrubbed environment.

pub mod property;
pub mod server;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const SHOP: &str = "shop/recorded";
pub const BOOKING: &str = "booking/recorded/suite";

/// The absolute path of something under `fixtures/`.
pub fn fixture(path: &str) -> String {
    format!("{}/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The absolute path of one of the lab's recordings.
pub fn lab(name: &str) -> String {
    fixture(&format!("lab/recorded/{name}"))
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The items of a JSON array.
pub fn items(list: &Value) -> &[Value] {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is not a list"))
}

/// One text field of each item of a JSON array.
pub fn texts<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    items(list)
        .iter()
        .map(|item| item[field].as_str().unwrap())
        .collect()
}

/// The one item of a JSON array whose field has this value.
#[track_caller]
pub fn the<'a>(list: &'a Value, field: &str, value: &str) -> &'a Value {
    let found: Vec<_> = items(list)
        .iter()
        .filter(|item| item[field] == value)
        .collect();
    assert_eq!(found.len(), 1, "items whose {field} is {value}: {found:#?}");
    found[0]
}

pub struct Project {
    folder: tempfile::TempDir,
    /// Its folder for temporary files, so that what Othello keeps there goes when the test ends.
    temporary: tempfile::TempDir,
    environment: Vec<(String, String)>,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The code is -1 if a signal ended it.
    fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Project {
    pub fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            temporary: tempfile::tempdir().unwrap(),
            environment: Vec::new(),
        }
    }

    pub fn with_config(yaml: &str) -> Self {
        let project = Self::new();
        project.write("othello.yml", yaml);
        project
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        std::fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn json(&self, relative: &str) -> Value {
        read_json(self.path(relative))
    }

    /// Copies a folder into the project.
    pub fn copy(&self, from: &str, to: &str) {
        for (name, content) in files_under(Path::new(from)) {
            self.write(&format!("{to}/{name}"), content);
        }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        // `make test-ci` points this at an installed binary.
        let binary =
            std::env::var_os("OTHELLO").unwrap_or_else(|| env!("CARGO_BIN_EXE_othello").into());
        let mut command = Command::new(binary);
        command
            .args(args)
            .current_dir(self.folder.path())
            .env_clear()
            .envs(["TMPDIR", "TMP"].map(|name| (name, self.temporary.path())))
            .envs(self.environment.iter().cloned());
        command.envs(
            ["SYSTEMROOT", "LLVM_PROFILE_FILE"]
                .iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        Output::of(self.command(args))
    }

    /// Runs it from a shell, after `limits`.
    #[cfg(target_os = "linux")]
    pub fn run_under(&self, limits: &str, args: &[&str]) -> Output {
        let plain = self.command(args);
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", &format!(r#"{limits} && exec "$0" "$@""#)])
            .arg(plain.get_program())
            .args(args)
            .current_dir(self.folder.path())
            .env_clear()
            .envs(
                plain
                    .get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            );
        Output::of(command)
    }

    /// Runs it in at most 1 GB of address space and 30 s of processor time.
    #[cfg(target_os = "linux")]
    pub fn run_capped(&self, args: &[&str]) -> Output {
        // Each thread reserves address space of its own.
        self.run_under(
            "ulimit -v 1000000 && ulimit -t 30 && export RAYON_NUM_THREADS=1",
            args,
        )
    }

    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Output {
        self.run(args).exits(0)
    }

    /// Returns coverage.json.
    #[track_caller]
    pub fn analyze(&self) -> Value {
        self.ok(&["analyze", "--json"]).json()
    }

    /// Collects and analyzes one input, and returns coverage.json.
    #[track_caller]
    pub fn measure(&self, input: &str) -> Value {
        self.ok(&["collect", input]);
        self.analyze()
    }

    /// Every file of the workspace, by its path there. Packed ones are unpacked, so that they can be searched.
    pub fn workspace(&self) -> BTreeMap<String, Vec<u8>> {
        let mut files = files_under(&self.path("othello-out"));
        for (_, content) in files.iter_mut().filter(|(name, _)| name.ends_with(".gz")) {
            let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&content[..]));
            *content = unpacked.unwrap().into_bytes();
        }
        files
    }
}

pub fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    entries
        .map(|entry| (name(entry.path()), std::fs::read(entry.path()).unwrap()))
        .collect()
}

/// A recorded trace or blob report with its event streams changed, for tests of limits and corruption.
pub fn edited_trace(path: &str, change: impl Fn(&str, String) -> String) -> Vec<u8> {
    use std::io::{Read, Write};
    let mut source = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let mut edited = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for index in 0..source.len() {
        let mut entry = source.by_index(index).unwrap();
        let (name, mut content) = (entry.name().unwrap().to_string(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        if [".trace", ".network", ".jsonl"]
            .iter()
            .any(|ending| name.ends_with(ending))
        {
            content = change(&name, String::from_utf8(content).unwrap()).into_bytes();
        }
        edited
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        edited.write_all(&content).unwrap();
    }
    edited.finish().unwrap().into_inner()
}

/// Calls `change` on each spec of a JSON report, and keeps those for which it returns true.
pub fn edit_specs(suite: &mut Value, change: &impl Fn(&mut Value) -> bool) {
    if let Some(specs) = suite["specs"].as_array_mut() {
        specs.retain_mut(change);
    } else {
        suite.as_object_mut().unwrap().remove("specs");
    }
    if let Some(inner) = suite["suites"].as_array_mut() {
        inner.iter_mut().for_each(|inner| edit_specs(inner, change));
    } else {
        suite.as_object_mut().unwrap().remove("suites");
    }
}

/// An event stream of a trace, as a process whose wall clock is off by `seconds` would have written it.
pub fn with_clock_moved(stream: &str, seconds: i64) -> String {
    with_numbers_moved(stream, "wallTime", seconds * 1000)
}

/// Adds to the numbers of the keys that a regular expression names.
pub fn with_numbers_moved(stream: &str, keys: &str, by: i64) -> String {
    let number = regex::Regex::new(&format!(r#""({keys})":(\d+)"#)).unwrap();
    let moved = |found: &regex::Captures| {
        format!(
            r#""{}":{}"#,
            &found[1],
            found[2].parse::<i64>().unwrap() + by
        )
    };
    number.replace_all(stream, moved).into_owned()
}
