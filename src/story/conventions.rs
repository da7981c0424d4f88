//! How the project runs and writes its tests, from its test configs and `tests/README.md`.

use super::markdown::{self, Shape};
use crate::text::js_syntax::{Code, Script};
use crate::text::{pattern, shorten};
use crate::words;

const MAX_RULES: usize = 12;
const GUIDE: &str = "tests/README.md";

#[derive(Debug, Default)]
pub struct Conventions {
    /// The files that said something.
    pub sources: Vec<String>,
    pub has_playwright: bool,
    pub unit_framework: Option<&'static str>,
    pub test_folder: Option<String>,
    pub commands: Vec<String>,
    /// Such as `lines 80% (vitest.config.ts)`.
    pub thresholds: Vec<String>,
    /// The bullets of the tests' README.
    pub rules: Vec<String>,
}

/// Whether a file in the project's folder is worth reading.
pub fn is_config(name: &str) -> bool {
    pattern!(
        CONFIG,
        r"^((playwright|vitest|jest)\.config\.\w+|package\.json|pytest\.ini|pyproject\.toml|\.coveragerc|\.(nyc|c8)rc(\.json)?)$"
    );
    CONFIG.is_match(name)
}

impl Conventions {
    pub const GUIDE: &str = GUIDE;

    /// `files` are names with their text.
    pub fn read(files: &[(String, String)]) -> Self {
        let mut conventions = Self::default();
        for (name, text) in files {
            conventions.sources.push(name.clone());
            match name.as_str() {
                GUIDE => conventions.read_guide(text),
                "package.json" => conventions.read_package(text),
                _ => conventions.read_config(name, text),
            }
        }
        let runners = [
            (conventions.has_playwright, "npx playwright test"),
            (conventions.unit_framework == Some("pytest"), "pytest"),
        ];
        if conventions.commands.is_empty() {
            conventions.commands.extend(
                runners
                    .iter()
                    .filter(|runner| runner.0)
                    .map(|runner| runner.1.to_owned()),
            );
        }
        conventions
    }

    pub fn has_guide(&self) -> bool {
        self.sources.iter().any(|name| name == GUIDE)
    }

    fn add_command(&mut self, command: &str) {
        if !self.commands.iter().any(|known| known == command) {
            self.commands.push(command.to_owned());
        }
    }

    fn read_package(&mut self, text: &str) {
        let package: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
        let runner = package["packageManager"]
            .as_str()
            .and_then(|name| name.split('@').next())
            .unwrap_or("npm");
        for (name, script) in package["scripts"].as_object().into_iter().flatten() {
            let script = script.as_str().unwrap_or_default();
            let runs_tests = words::TEST_SCRIPT.is_all_of(name.split(':').next().unwrap_or(name));
            if runs_tests && !words::INTERACTIVE_SCRIPT.is_in(&format!("{name} {script}")) {
                self.add_command(&if name == "test" {
                    format!("{runner} test")
                } else {
                    format!("{runner} run {name}")
                });
            }
            self.unit_framework = self
                .unit_framework
                .or(script.contains("node --test").then_some("node:test"));
        }
        let has = |name: &str| {
            ["dependencies", "devDependencies"]
                .iter()
                .any(|list| !package[list][name].is_null())
        };
        self.has_playwright |= has("@playwright/test");
        self.unit_framework = self.unit_framework.or(["vitest", "jest", "mocha"]
            .into_iter()
            .find(|name| has(name)));
        self.read_thresholds("package.json", &package["jest"].to_string());
    }

    fn read_config(&mut self, name: &str, text: &str) {
        if name.starts_with("playwright") {
            self.has_playwright = true;
            self.test_folder = Script::parse(text, name)
                .and_then(|config| config.property_values("testDir").find_map(Code::as_string));
            return;
        }
        let named = ["vitest", "jest", "pytest"].into_iter().find(|framework| {
            name.starts_with(framework) || text.contains(&format!("[tool.{framework}"))
        });
        self.unit_framework = self.unit_framework.or(named);
        self.has_playwright |= text.contains("pytest-playwright");
        self.read_thresholds(name, text);
    }

    /// One expression serves the scripts, JSON, TOML and INI in which these are written.
    fn read_thresholds(&mut self, name: &str, text: &str) {
        pattern!(
            THRESHOLD,
            r#"\b(lines|branches|functions|statements|fail[_-]under)["']?\s*[:= ]\s*(\d+(?:\.\d+)?)"#
        );
        let lines = text
            .lines()
            .filter(|line| !line.trim_start().starts_with(['/', '#']));
        let found = lines.flat_map(|line| THRESHOLD.captures_iter(line));
        self.thresholds.extend(found.map(|found| {
            format!(
                "{} {}% ({name})",
                if found[1].starts_with("fail") {
                    "total"
                } else {
                    &found[1]
                },
                &found[2]
            )
        }));
    }

    fn read_guide(&mut self, text: &str) {
        pattern!(
            COMMAND,
            &format!(
                r"^(?:\$ )?((?:npm|npx|pnpm|yarn|bun|make|uv|poetry|docker) [^#]*\b(?:{}|vitest|jest|pytest)\b[^#]*|pytest\b[^#]*)",
                words::TEST_SCRIPT.any()
            )
        );
        let lines = markdown::read(text);
        for line in &lines {
            let spans = line
                .text
                .split('`')
                .skip(usize::from(line.shape != Shape::Code))
                .step_by(2);
            for found in spans.filter_map(|span| COMMAND.captures(span)) {
                self.add_command(found[1].trim());
            }
        }
        self.rules = markdown::items(&lines)
            .iter()
            .take(MAX_RULES)
            .map(|rule| shorten(rule, 300))
            .collect();
    }
}
