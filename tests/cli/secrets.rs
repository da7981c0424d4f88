//! Secrets planted in a real run reach neither the workspace nor the log.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::{Project, SHOP, fixture, items, lab, read_json, texts, the};

/// Everything that the four stages wrote or printed.
fn all_output(project: &Project, input: &str) -> String {
    let mut all = String::new();
    for stage in [
        &["collect", input][..],
        &["analyze"],
        &["report"],
        &["plan"],
    ] {
        let output = project.ok(&[stage, &["--json"]].concat());
        all += &(output.stdout + &output.stderr);
    }
    project
        .workspace()
        .iter()
        .fold(all, |all, (name, content)| {
            all + name + &String::from_utf8_lossy(content)
        })
}

#[test]
fn no_planted_secret_is_written_or_printed() {
    let planted = read_json(format!(
        "{}/tests/expected/secrets.json",
        env!("CARGO_MANIFEST_DIR")
    ));
    let project = Project::with_config("coverage_threshold: {target_percentage: 100}");
    let all = all_output(&project, &lab("secrets"));
    for secret in texts(&planted["secrets"], "value") {
        let in_url: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        for form in [secret, &in_url, &in_url.replace('+', "%20")] {
            assert!(!all.contains(form), "{form}");
        }
    }
    for text in texts(&planted["not_secret"], "value") {
        assert!(all.contains(text), "{text}");
    }
    let execution = project.json("othello-out/results/execution_iteration-1.json");
    let inputs = |name| {
        the(
            &execution["playwright_agent_results"]["test_details"],
            "name",
            name,
        )["inputs"]
            .clone()
    };
    assert_eq!(
        inputs("a short password is also the name of a page"),
        json!(["operator", "***"])
    );
    assert_eq!(
        inputs("a password is typed after Tab"),
        json!(["customer", "***"])
    );
    assert_eq!(
        inputs("a card and a code are typed key by key"),
        json!(["spring-order", "***", "***", "***"])
    );
}

#[test]
fn the_workspace_has_no_hash_by_which_a_password_could_be_guessed() {
    let project = Project::new();
    project.ok(&["collect", &fixture(SHOP)]);
    let stored = project.json("othello-out/logs/othello-fingerprints.json");
    // The shop's password, which its tests type, is shorter than this.
    let is_long = |fingerprint: &serde_json::Value| fingerprint["length"].as_u64() >= Some(24);
    assert!(
        items(&stored["fingerprints"]).iter().all(is_long),
        "{stored}"
    );
}

#[test]
#[cfg(unix)]
fn a_password_that_cannot_be_remembered_is_masked_with_a_warning() {
    let project = Project::new().env("TMPDIR", "no-such-folder");
    let setup = fixture("shop/recorded/login.setup.ts-sign-in-setup");
    project
        .ok(&["collect", &setup])
        .says("warning: cannot remember this run's passwords")
        .says("no-such-folder");
    assert!(!all_output(&project, &setup).contains("tangerine-kayak-42"));
}

#[test]
fn keys_typed_after_tab_credit_the_field_that_they_filled() {
    let coverage = Project::new().measure(&lab("secrets"));
    assert!(items(&coverage["unattributed"]).is_empty());
    assert!(
        items(&the(&coverage["controls"], "name", "Password")["tests"])
            .contains(&json!("secrets.spec.ts › a password is typed after Tab"))
    );
}

#[test]
fn a_route_names_the_variables_that_hold_its_secrets() {
    let config = "target_systems: [{url: 'http://127.0.0.1:4310', credentials: {username_env: QA_USER, password_env: QA_PASS}}]";
    let setup = fixture("shop/recorded/login.setup.ts-sign-in-setup");
    let configured = Project::with_config(config)
        .env("QA_USER", "customer")
        .env("QA_PASS", "tangerine-kayak-42");
    for (project, expected) in [
        (configured, json!([null, "QA_USER", "QA_PASS", null])),
        (
            Project::new(),
            json!([null, null, "OTHELLO_PASSWORD_CUSTOMER", null]),
        ),
    ] {
        assert!(!all_output(&project, &setup).contains("tangerine-kayak-42"));
        let coverage = project.json("othello-out/results/coverage.json");
        let route = items(&the(&coverage["controls"], "name", "Sign out")["route"]);
        assert_eq!(
            route
                .iter()
                .map(|step| step["value_env"].clone())
                .collect::<serde_json::Value>(),
            expected
        );
    }
}

#[test]
fn a_password_in_the_apps_url_is_not_written() {
    let project = Project::new();
    project.ok(&[
        "plan",
        "--url",
        "http://qa:mossy-anchor-7@127.0.0.1:4310/?token=abc123def456",
    ]);
    let all = all_output(&project, &fixture(SHOP));
    assert!(!all.contains("mossy-anchor-7") && !all.contains("abc123def456"));
}

#[test]
fn a_password_in_a_dotenv_file_is_masked_whatever_it_holds() {
    let config =
        "target_systems: [{url: 'http://127.0.0.1:4310', credentials: {password_env: QA_PASS}}]";
    let project = Project::with_config(config);
    project.write(".env", "QA_USER=front desk\nQA_PASS=lemon$tram 19\n");
    let test = json!({"name": "types lemon$tram 19", "status": "passed"});
    project.write("result.json", json!({"test_details": [test]}).to_string());
    let all = all_output(&project, "result.json");
    assert!(all.contains("types ***") && !all.contains("$tram"));
}

#[test]
fn a_secret_in_the_folder_of_a_damaged_trace_is_not_printed() {
    let project = Project::new();
    project.write("run/signs-in-with-maple-lantern-91/trace.zip", "PK");
    let output = project
        .run(&["collect", "--json", &lab("secrets"), "run"])
        .exits(3)
        .says("run/signs-in-with-***/trace.zip");
    let stored = project
        .workspace()
        .into_values()
        .flatten()
        .collect::<Vec<_>>();
    let all = output.stdout + &output.stderr + &String::from_utf8_lossy(&stored);
    assert!(!all.contains("maple-lantern-91"));
}

#[test]
fn a_variable_that_holds_a_text_of_the_app_changes_no_conclusion() {
    let measure = |project: Project| {
        let project = project.env("SOURCE_DATE_EPOCH", "0");
        project.measure(&fixture(SHOP))
    };
    let awkward = Project::new()
        .env("ADDRESS_PASSWORD", "http://127.0.0.1:4310")
        .env("HOST_PASSWORD", "127.0.0.1")
        .env("PATH_PASSWORD", "/products")
        .env("WORD_PASSWORD", "checkout")
        .env("BUTTON_PASSWORD", "Add to cart");
    assert_eq!(measure(awkward), measure(Project::new()));
}

#[test]
fn a_result_file_that_was_masked_is_no_new_result() {
    const RESULT: &str = "othello-out/logs/result_iteration-1.json";
    let project = Project::new();
    let test =
        json!({"name": "signs in", "status": "passed", "inputs": ["operator", "plum", "616"]});
    project.write(RESULT, json!({"test_details": [test]}).to_string());
    let new_reports = || project.ok(&["collect", "--json"]).json()["new_reports"].clone();
    assert_eq!([new_reports(), new_reports()], [1, 0]);
    assert_eq!(
        project.json(RESULT)["test_details"][0]["inputs"],
        json!(["operator", "***", "616"])
    );
    assert!(!all_output(&project, RESULT).contains("plum"));
}

#[test]
fn the_replies_in_an_old_workspace_reach_no_new_plan() {
    let project = Project::new();
    project.copy(&fixture("workspaces/format-1-scheme-2"), "othello-out");
    let (body, mut planted) = (r#""reply":{"body":"Hanako Kisaragi""#, 0);
    for (name, content) in project.workspace() {
        let text = String::from_utf8_lossy(&content).replace(r#""reply":{"body":"""#, body);
        if name.ends_with(".gz") && text.contains(body) {
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(text.as_bytes()).unwrap();
            project.write(&format!("othello-out/{name}"), packer.finish().unwrap());
            planted += 1;
        }
    }
    assert!(planted > 0);
    project.ok(&["plan", "--faults"]);
    let plan = project.read("othello-out/faults/plan.json");
    assert!(plan.contains("lost_write") && !plan.contains("Kisaragi"));

    project.ok(&["collect", "othello-out", "--workspace", "joined"]);
    std::fs::remove_dir_all(project.path("othello-out")).unwrap();
    std::fs::rename(project.path("joined"), project.path("othello-out")).unwrap();
    let joined = project
        .workspace()
        .into_values()
        .flatten()
        .collect::<Vec<_>>();
    let joined = String::from_utf8_lossy(&joined);
    assert!(joined.contains(r#""reply":{}"#) && !joined.contains("Kisaragi"));
}

#[test]
fn a_commit_that_names_a_build_is_no_secret() {
    let commit = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b";
    let project = Project::new().env("GITHUB_SHA", commit);
    project.measure(&lab("unsharded"));
    project.ok(&["report", "--build", commit]);
    assert!(format!("{:?}", crate::workbook::rows(&project, "Summary")).contains(commit));
}

#[test]
fn inspect_leaves_the_id_of_a_tab_unmasked() {
    let trace = lab("credit-1.66/places-iframe/trace.zip");
    let shown = Project::new().ok(&["inspect", &trace]).json();
    let id = shown["snapshots"][0]["page_id"].as_str().unwrap();
    assert!(id.starts_with("page@") && !id.contains('*'), "{id}");
}
