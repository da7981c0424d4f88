//! The versions of coverage.json, whether it is read from the workspace or as a baseline.

use std::borrow::Cow;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{edited, objects_in};
use crate::lang::tr;
use crate::store::json::read_version;
use crate::text::hash;

/// Raise this when the same page or control gets another id.
pub const ID_SCHEME: u32 = 2;

/// Which rules gave an analysis its ids.
#[derive(Deserialize)]
struct IdScheme {
    id_scheme: u32,
}

pub fn migrate(json: &str) -> Result<Cow<'_, str>> {
    let scheme = read_version(json, 2).map_or(ID_SCHEME, |stated: IdScheme| stated.id_scheme);
    ensure!(
        scheme <= ID_SCHEME,
        tr!(
            "it has id_scheme {scheme}, and this Othello knows {ID_SCHEME}; upgrade Othello",
            "id_scheme が {scheme} ですが、この Othello は {ID_SCHEME} までしか扱えません。Othello を更新してください"
        )
    );
    if memchr::memmem::find(json.as_bytes(), br#""readouts":"#).is_some() {
        return Ok(Cow::Borrowed(json));
    }
    Ok(edited(json, |analysis| upgrade(analysis, scheme)))
}

fn upgrade(analysis: &mut Map<String, Value>, scheme: u32) {
    analysis.insert("readouts".into(), Value::Array(Vec::new()));
    analysis.insert("has_loose_credit".into(), true.into());
    if scheme < ID_SCHEME {
        analysis.insert("has_other_ids".into(), true.into());
    }
    if scheme < 2 {
        analysis.insert("lacks_implied_controls".into(), true.into());
        objects_in(analysis, "controls").for_each(add_label_and_feature);
    }
    for control in objects_in(analysis, "controls") {
        control.extend(
            control
                .get("feature")
                .map(|form| ("form_id".into(), form.clone())),
        );
    }
    // Both findings say that a trace came without its report, and the old one keeps its own message.
    for finding in objects_in(analysis, "findings") {
        if let Some(kind) = finding.get_mut("kind")
            && kind == "no_report"
        {
            *kind = "assumed_outcome".into();
        }
    }
}

/// A control was known by its name alone, and a form by its key and its pages.
fn add_label_and_feature(control: &mut Map<String, Value>) {
    if let Some(name) = control.get("name").cloned() {
        control.insert("label".into(), name);
    }
    if let (Some(form), Some(pages)) = (control.get("form"), control.get("pages")) {
        let feature = hash(format!("{} {pages}", form["key"]));
        control.insert("feature".into(), feature.into());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn migrated(analysis: &Value) -> Value {
        serde_json::from_str(&migrate(&analysis.to_string()).unwrap()).unwrap()
    }

    #[test]
    fn the_parts_of_one_form_on_one_page_become_one_feature() {
        let part = |name, page| json!({"name": name, "pages": [page], "form": {"key": "k"}});
        let controls = [part("Name", "/a"), part("Save", "/a"), part("Save", "/b")];
        let new = migrated(&json!({"format_version": 1, "id_scheme": 1, "controls": controls}));
        let feature = |index: usize| new["controls"][index]["feature"].as_str().unwrap();
        assert_eq!(feature(0), feature(1));
        assert_ne!(feature(1), feature(2));
        assert_eq!(new["controls"][0]["label"], "Name");
    }

    #[test]
    fn a_retired_finding_keeps_its_message() {
        let findings = json!([{"kind": "no_report", "message": "m"}]);
        let new = migrated(&json!({"format_version": 1, "id_scheme": 2, "findings": findings}));
        assert_eq!(
            new["findings"],
            json!([{"kind": "assumed_outcome", "message": "m"}])
        );
    }
}
