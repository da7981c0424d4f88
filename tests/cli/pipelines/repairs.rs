//! A failure, and then a pass: a repair if the code has changed, and else a flaky test.

use super::jobs::{Checkout, Jobs, Launch};
use super::statuses;
use crate::support::{Project, items};

const SPEC: &str = "suites/smoke/smoke.spec.ts";

fn cart(ran: &'static [(&'static str, bool)]) -> Launch<'static> {
    Launch {
        config: "main",
        listed: &["cart", "help"],
        ran,
        ..Launch::default()
    }
}

#[test]
fn the_later_of_two_partial_runs_decides() {
    for (is_edited, passes_first, expected) in [
        (true, false, "passed"),
        (false, false, "flaky"),
        (false, true, "failed"),
        (true, true, "failed"),
    ] {
        for has_report in [true, false] {
            let project = Project::new();
            let mut checkout = Checkout(Jobs::new(&project));
            project.write(SPEC, "as it was");
            project.measure(&checkout.record(&cart(&[("help", true)])));
            project.ok(&["plan", "--url", "http://127.0.0.1:4320"]);
            for passes in [passes_first, !passes_first] {
                let ran = [("cart", passes)];
                let folder = checkout.record(&Launch {
                    ran: &ran,
                    ..cart(&[])
                });
                if !has_report {
                    std::fs::remove_file(project.path(&folder).join("report.json")).unwrap();
                }
                project.ok(&["collect", "--partial", &folder]);
                if is_edited {
                    project.write(SPEC, "repaired");
                }
            }
            let coverage = project.analyze();
            assert_eq!(
                statuses(&coverage)[0],
                format!("smoke.spec.ts › cart: {expected}")
            );
            let mut findings = items(&coverage["findings"]).iter();
            assert!(findings.all(|finding| finding["kind"] != "unlabelled_runs"));
        }
    }
}

#[test]
fn a_whole_run_of_edited_code_replaces_a_failure_of_the_same_iteration() {
    for (second_text, expected) in [("repaired", "passed"), ("as it was", "failed")] {
        let project = Project::new();
        let mut checkout = Checkout(Jobs::new(&project));
        project.write(SPEC, "as it was");
        project.ok(&["collect", &checkout.record(&cart(&[("cart", false)]))]);
        project.write(SPEC, second_text);
        let coverage = project.measure(&checkout.record(&cart(&[("cart", true)])));
        assert_eq!(
            statuses(&coverage),
            [format!("smoke.spec.ts › cart: {expected}")]
        );
    }
}

#[test]
fn the_reporters_rerun_of_a_failure_is_flaky_unless_the_test_was_edited() {
    for (is_old, last_failed, second_text, expected) in [
        (false, true, "as it was", "flaky"),
        (true, true, "as it was", "flaky"),
        (false, true, "repaired", "passed"),
        (true, true, "repaired", "passed"),
        // A filter is how one tries a repair of the app.
        (false, false, "as it was", "passed"),
    ] {
        let project = Project::new();
        let mut checkout = Checkout(Jobs::new(&project));
        project.write(SPEC, "as it was");
        let first = cart(&[("cart", false), ("help", true)]);
        checkout.launch(&Launch { is_old, ..first }, &[]).exits(0);
        project.write(SPEC, second_text);
        let second = Launch {
            is_old,
            last_failed,
            ..cart(&[("cart", true)])
        };
        let verdict = checkout.launch(&second, &["--fail-on", "failed,flaky"]);
        assert_eq!(
            statuses(&checkout.coverage()),
            [
                &format!("smoke.spec.ts › cart: {expected}"),
                "smoke.spec.ts › help: passed"
            ]
        );
        verdict.exits(i32::from(expected == "flaky"));
    }
}
