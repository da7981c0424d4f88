//! Masks every text of a JSON document, so that no field can be forgotten.

use std::borrow::Cow;
use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::{Map, Value};

use super::marks::{self, MASK};
use super::masker::{Masker, Place};
use super::names::calls_it_a_secret;
use super::spellings;

/// What the texts in one of Othello's own fields are. `None` if they are its own words and hashes,
/// or the names of the project's files, which are in the repository anyway.
fn place_of(field: &str, is_at_top: bool) -> Option<Place> {
    match field {
        "call" | "component" | "fields" | "key" | "kind" | "level" | "markup" | "matcher"
        | "method" | "outcome" | "role" | "rules" | "slot" | "status" | "type" | "secret"
        | "screenshot" | "last_screen" | "stand_in" | "ids" | "variable" | "variables"
        | "file_hashes" | "code_digest" | "topic" | "earlier_value" | "commit" => None,
        "browser" | "config" | "dependencies" | "file" | "files" | "fixture" | "output_dir"
        | "other_configs" | "project" | "storage_state" | "test_dir" => None,
        "title" | "titles" | "trace" => Some(Place::Title),
        "build" | "source" | "input" | "cause" => Some(Place::Public),
        "name" | "label" if is_at_top => Some(Place::Title),
        "error" | "errors" | "message" | "text" | "inputs" | "description" | "expected_result"
        | "actual_result" => Some(Place::Prose),
        "html" => Some(Place::Drawing),
        _ => Some(Place::Page),
    }
}

/// One pass over a recording, a run, a picture or an analysis.
struct Pass<'m> {
    masker: &'m Masker,
    /// The document's own list of the random strings that are ids.
    ids: Vec<String>,
    /// The words of entered values that masking has taken out so far.
    hidden_words: BTreeSet<String>,
    has_changed: bool,
}

impl Masker {
    /// Masks one of Othello's own documents. It is borrowed if it holds no secret.
    pub fn mask_json<'j>(&self, json: &'j str) -> Result<Cow<'j, str>> {
        if !self.may_change(json) && !json.contains("\"claim\"") {
            return Ok(json.into());
        }
        let mut document: Value = serde_json::from_str(json)?;
        let mut pass = Pass {
            masker: self,
            ids: serde_json::from_value(document["ids"].clone()).unwrap_or_default(),
            hidden_words: BTreeSet::new(),
            has_changed: false,
        };
        pass.mask(&mut document, "", 0);
        if !pass.has_changed {
            return Ok(json.into());
        }
        if document["steps"].is_array() {
            pass.list_variables(&mut document, json);
        }
        Ok(document.to_string().into())
    }

    /// For JSON from outside, in which any field and any name may hold a secret.
    pub fn mask_texts(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.mask(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_texts(item)),
            Value::Object(fields) => {
                let masked = std::mem::take(fields).into_iter().map(|(name, mut field)| {
                    if name == "inputs" || calls_it_a_secret(&name) {
                        self.mask_whole_values(&mut field);
                    }
                    self.mask_texts(&mut field);
                    (self.mask(&name), field)
                });
                *fields = masked.collect();
            }
            _ => {}
        }
    }

    /// An agent's input that is a known secret is that secret, however short.
    fn mask_whole_values(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items
                .iter_mut()
                .for_each(|item| self.mask_whole_values(item)),
            Value::Object(fields) => fields
                .values_mut()
                .for_each(|item| self.mask_whole_values(item)),
            Value::String(text) if self.is_secret(text) => *value = MASK.into(),
            Value::Number(number) if self.is_secret(&number.to_string()) => *value = MASK.into(),
            _ => {}
        }
    }
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphabetic())
}

impl Pass<'_> {
    fn mask(&mut self, value: &mut Value, field: &str, depth: usize) {
        match (field, value) {
            // These hold an agent's own JSON.
            ("planner_suggestions" | "generated_tests" | "healer_details", value) => {
                let before = value.clone();
                self.masker.mask_texts(value);
                self.has_changed |= *value != before;
            }
            ("inputs", Value::String(text)) if self.masker.is_secret(text) => {
                self.replace(text, MASK)
            }
            // A request's list of the typed words that it carries comes after the steps that typed them.
            ("carries", Value::String(word)) if self.hidden_words.contains(word) => {
                self.replace(word, MASK);
            }
            (_, Value::String(text)) => {
                if let Some(place) = place_of(field, depth == 1)
                    && let Cow::Owned(masked) = self.masker.mask_in(place, text, &self.ids)
                {
                    self.replace(text, &masked);
                }
            }
            (_, Value::Array(items)) => {
                for item in items {
                    self.mask(item, field, depth);
                }
            }
            (_, Value::Object(fields)) if field != "variables" => {
                if field == "steps" {
                    self.keep_the_format(fields);
                }
                for (name, value) in fields {
                    self.mask(value, name, depth + 1);
                }
            }
            _ => {}
        }
    }

    fn replace(&mut self, text: &mut String, masked: &str) {
        self.has_changed |= text != masked;
        masked.clone_into(text);
    }

    /// Viewpoints ask how long an entered value was and what its format was, so a step keeps a stand-in for one that is masked.
    fn keep_the_format(&mut self, step: &mut Map<String, Value>) {
        let is_typing = step
            .get("call")
            .is_some_and(|call| call == "fill" || call == "type");
        let Some(value) = step.get("value").and_then(Value::as_str) else {
            return;
        };
        let masked = self.masker.mask_in(Place::Page, value, &self.ids);
        if !is_typing || masked == value {
            return;
        }
        let hidden = words_in(value).filter(|word| !words_in(&masked).any(|left| left == *word));
        self.hidden_words.extend(hidden.map(str::to_owned));
        let stand_in = marks::stand_in(value);
        step.entry("stand_in").or_insert(stand_in.into());
    }

    /// Notes which marks of a recording stand for variables. A page could show a mark too, and must not get a route to read a variable.
    fn list_variables(&self, recording: &mut Value, unmasked: &str) {
        for (name, value) in &self.masker.variables {
            let mut spelled = spellings::direct(value).into_iter();
            if spelled.any(|text| unmasked.contains(&spellings::json_escaped(&text))) {
                let masked = self.masker.mask_in(Place::Page, value, &self.ids);
                if masked.contains(MASK) {
                    recording["variables"][name] = masked.into();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::known::Known;
    use super::super::secrets::Secrets;
    use super::*;

    fn masked(document: Value) -> Value {
        let mut secrets = Secrets::default();
        secrets.own_texts.add_origin("http://127.0.0.1:4310/");
        for secret in ["checkbox", "a\"b\\cdefgh", "fig-tree-88", "fig-tree-89"] {
            secrets.add(secret);
        }
        for (name, value) in [
            ("HOOK", "plum-orchard-71"),
            ("DEPLOY_KEY", "walnut-harbor-63"),
        ] {
            let known = Known {
                variable: Some(name.into()),
                ..Known::default()
            };
            secrets.add_known(value, known);
        }
        let json = document.to_string();
        serde_json::from_str(&Masker::new(secrets).mask_json(&json).unwrap()).unwrap()
    }

    #[test]
    fn masking_json_spares_its_structure() {
        assert_eq!(
            masked(json!({"role": "checkbox", "checkbox": ["a\"b\\cdefgh", "checkbox"]})),
            json!({"role": "checkbox", "checkbox": ["***", "***"]})
        );
    }

    #[test]
    fn titles_that_differ_only_in_their_secrets_still_differ() {
        let run = masked(json!({"titles": ["rejects fig-tree-88", "rejects fig-tree-89"]}));
        assert_ne!(run["titles"][0], run["titles"][1]);
        assert!(!run.to_string().contains("fig"));
    }

    #[test]
    fn a_step_keeps_the_format_of_its_value_and_no_word_of_it() {
        let recording = masked(json!({"steps": [
            {"call": "fill", "value": "https://Chat.example/plum-orchard-71"},
            {"call": "click", "target": "***DEPLOY_KEY***", "carries": ["orchard", "example"]},
        ]}));
        let expected = json!({
            "steps": [
                {"call": "fill", "value": "https://Chat.example/***HOOK***", "stand_in": "https://Aaaa.aaaaaaa/aaaa-aaaaaaa-00"},
                {"call": "click", "target": "***DEPLOY_KEY***", "carries": ["***", "example"]},
            ],
            "variables": {"HOOK": "***HOOK***"},
        });
        assert_eq!(recording, expected);
    }
}
