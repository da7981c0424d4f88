//! Runs of any shape, made of copies of one recorded pass and one recorded failure.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{Output, Project, edited_trace, lab, read_json, the, with_clock_moved};

/// Whether each attempt of one repeat of a test passed.
pub type Attempts = Vec<bool>;

pub fn fails(attempts: &Attempts) -> bool {
    attempts.last() == Some(&false)
}

/// Writes jobs' folders, as Playwright would.
pub struct Jobs<'p> {
    project: &'p Project,
    pub folders: Vec<String>,
    /// Each file, and whether the pipeline can tell that it needs it.
    pub files: Vec<(String, bool)>,
    /// The page that tests open in the place of their own.
    pub page: Option<&'static str>,
    /// Seconds from the recording to the next attempt.
    elapsed: i64,
}

fn move_time(time: &mut Value, seconds: i64) {
    let moved =
        time.as_str().unwrap().parse::<Timestamp>().unwrap() + SignedDuration::from_secs(seconds);
    *time = json!(moved.to_string());
}

fn template(passes: bool) -> (String, Value) {
    let folder = lab(if passes {
        "packages/admin"
    } else {
        "packages/web"
    });
    let report = read_json(format!("{folder}/report.json"));
    let spec = the(&report["suites"][0]["specs"], "title", "home works").clone();
    (format!("{folder}/smoke-home-works/trace.zip"), spec)
}

impl<'p> Jobs<'p> {
    pub fn new(project: &'p Project) -> Self {
        Self {
            project,
            folders: Vec::new(),
            files: Vec::new(),
            page: None,
            elapsed: 0,
        }
    }

    fn write(&mut self, path: String, content: impl AsRef<[u8]>, is_needed: bool) {
        self.project.write(&path, content);
        self.files.push((path, is_needed));
    }

    /// `root` is the package's folder on the job's machine. Each test opens a page that is named for its title.
    pub fn run(
        &mut self,
        root: &str,
        shard: &Value,
        clock: i64,
        tests: &[(String, Vec<Attempts>)],
        is_rerun: bool,
    ) {
        let folder = format!("job-{}", self.folders.len());
        let mut report = read_json(lab("packages/web/report.json"));
        report = serde_json::from_str(&report.to_string().replace("/ci/web", root)).unwrap();
        report["config"]["shard"] = shard.clone();
        let repeats = tests.iter().map(|(_, repeats)| repeats.len()).max();
        report["config"]["projects"][0]["repeatEach"] = json!(repeats);
        if is_rerun {
            report["config"]["argv"]
                .as_array_mut()
                .unwrap()
                .push(json!("--last-failed"));
        }
        let began = self.elapsed;
        move_time(&mut report["stats"]["startTime"], clock + began);
        let mut specs = Vec::new();
        for (title, repeats) in tests {
            for (repeat, attempts) in repeats.iter().enumerate() {
                let mut spec = template(!fails(attempts)).1;
                let mut results = Vec::new();
                for (retry, &passes) in attempts.iter().enumerate() {
                    let (trace, recorded) = template(passes);
                    let suffix = |word, number| {
                        if number == 0 {
                            String::new()
                        } else {
                            format!("-{word}{number}")
                        }
                    };
                    let path = format!(
                        "smoke-{title}{}{}/trace.zip",
                        suffix("retry", retry),
                        suffix("repeat", repeat)
                    );
                    let mut result = recorded["tests"][0]["results"][0].clone();
                    move_time(&mut result["startTime"], clock + self.elapsed);
                    result["retry"] = json!(retry);
                    result["attachments"] = json!([{ "name": "trace", "contentType": "application/zip", "path": format!("{root}/test-results/{path}") }]);
                    let page = self.page.unwrap_or(title);
                    let trace = edited_trace(&trace, |_, text| {
                        with_clock_moved(&text, clock + self.elapsed)
                            .replace("home works", title)
                            .replace(":4320/\"", &format!(":4320/{page}\""))
                            .replace(r#""url":"/""#, &format!(r#""url":"/{page}""#))
                            .replace("/ci/web", root)
                            .replace("/ci/admin", root)
                    });
                    self.write(
                        format!("{folder}/{path}"),
                        trace,
                        passes && repeats.len() == 1,
                    );
                    self.elapsed += 60;
                    results.push(result);
                }
                if attempts == &[false, true] {
                    spec["tests"][0]["status"] = json!("flaky");
                }
                spec["title"] = json!(title);
                spec["id"] = json!(format!("{title}-{repeat}"));
                spec["tests"][0]["results"] = json!(results);
                specs.push(spec);
            }
        }
        report["suites"][0]["specs"] = json!(specs);
        report["stats"]["duration"] = json!((self.elapsed - began) * 1000);
        // Without its report, the only job of a package looks like a project that has no reporter.
        self.write(
            format!("{folder}/report.json"),
            report.to_string(),
            !shard.is_null() && !is_rerun,
        );
        self.folders.push(folder);
    }
}

/// One start of Playwright with the reporter.
#[derive(Clone, Default)]
pub struct Launch<'a> {
    /// The config's name before `.config.ts`.
    pub config: &'a str,
    /// The titles of the tests that the config has.
    pub listed: &'a [&'a str],
    /// Those of them that are marked as skipped.
    pub skipped: &'a [&'a str],
    /// The tests that ran, each with whether it passed.
    pub ran: &'a [(&'a str, bool)],
    /// Which shard of two it is.
    pub shard: Option<u32>,
    pub last_failed: bool,
    /// Playwright is too old to tell its command line.
    pub is_old: bool,
    pub commit: Option<&'a str>,
    /// What kept the tests from starting.
    pub error: Option<&'a str>,
}

/// A folder in which a developer runs the tests again and again.
pub struct Checkout<'p>(pub Jobs<'p>);

impl Checkout<'_> {
    /// Writes a run's folder with its plain JSON report, and returns the folder.
    pub fn record(&mut self, launch: &Launch) -> String {
        let project = self.0.project;
        let root = project.path("").canonicalize().unwrap();
        let root = root.to_str().unwrap();
        let ran = launch.ran.iter();
        let tests = Vec::from_iter(ran.map(|&(title, passes)| (title.into(), vec![vec![passes]])));
        let shard = json!(
            launch
                .shard
                .map(|current| json!({ "current": current, "total": 2 }))
        );
        self.0.run(root, &shard, 0, &tests, launch.last_failed);
        // A run without tests takes time too.
        self.0.elapsed += 60;

        let folder = self.0.folders.last().unwrap().clone();
        let path = format!("{folder}/report.json");
        let mut report = project.json(&path);
        let config = format!("{}.config.ts", launch.config);
        project.write(&config, "");
        report["config"]["configFile"] = json!(format!("{root}/{config}"));
        report["config"]["metadata"] = json!({ "gitCommit": { "hash": launch.commit } });
        if launch.is_old {
            report["config"]["argv"] = json!([]);
        }
        report["errors"] = Value::from_iter(launch.error.map(|text| json!({ "message": text })));
        project.write(&path, report.to_string());
        folder
    }

    /// Hands a run to the binary as the reporter does.
    pub fn launch(&mut self, launch: &Launch, flags: &[&str]) -> Output {
        let project = self.0.project;
        let path = format!("{}/report.json", self.record(launch));
        let mut account = project.json(&path);
        let spec = |title: &&str| {
            let is_skipped = launch.skipped.contains(title);
            let expected = if is_skipped { "skipped" } else { "passed" };
            json!({ "title": title, "line": 3, "tests": [{ "projectName": "", "expectedStatus": expected }] })
        };
        let specs = Value::from_iter(launch.listed.iter().map(spec));
        let listed =
            json!({ "config": {}, "suites": [{ "title": "smoke.spec.ts", "specs": specs }] });
        account["othello"] = json!({ "commit": launch.commit, "listed": listed });
        project.write("account.json", account.to_string());
        // The account names each trace by its absolute path.
        let traces = project.path("test-results");
        let _ = std::fs::remove_dir_all(&traces);
        std::fs::rename(project.path(&path).parent().unwrap(), traces).unwrap();
        project.run(&[&["reporter", "--account", "account.json"], flags].concat())
    }

    pub fn coverage(&self) -> Value {
        self.0.project.json("othello-out/results/coverage.json")
    }
}
