//! Whether a test's checks would all have passed before its actions, and so prove nothing about them.

use regex::RegexBuilder;
use serde_json::Value;

use super::assertions::Timed;
use super::events::Phase;
use super::model::{RawCall, Snapshot, Trace};
use super::snapshot_reader::SnapshotReader;
use super::targets;
use crate::dom::Page;
use crate::dom::tree::{Document, NodeId};
use crate::evidence::recording::Call;
use crate::text::{fold_space, pattern};

/// Each check is held against each action before it, and a test may have thousands of both.
const MAX_COMPARISONS: usize = 500;

/// What cannot be judged is taken to prove something.
pub fn checks_prove_nothing(trace: &Trace, reader: &SnapshotReader, steps: &[Timed]) -> bool {
    let checks = || {
        steps
            .iter()
            .enumerate()
            .filter(|(_, timed)| timed.step.is_passed_assertion())
    };
    let first_operation = steps.iter().position(|timed| timed.step.operates());
    let follows_one =
        first_operation.is_some() && checks().any(|(index, _)| Some(index) > first_operation);
    let mut allowance = 0..MAX_COMPARISONS;
    follows_one
        && checks().rev().all(|(index, check)| {
            let earlier = &steps[..index];
            // Whatever came before the last page that the test opened and acted on was only set-up.
            let last = earlier
                .iter()
                .rposition(|timed| timed.step.operates())
                .unwrap_or_default();
            let start = earlier[..last]
                .iter()
                .rposition(|timed| timed.step.call == Call::Goto)
                .unwrap_or_default();
            let mut operations = earlier[start..]
                .iter()
                .filter(|timed| timed.step.operates());
            operations.all(|operation| {
                check
                    .call
                    .zip(operation.call)
                    .filter(|_| allowance.next().is_some())
                    .and_then(|(check, operation)| held_before(trace, reader, check, operation))
                    == Some(true)
            })
        })
}

fn held_before(
    trace: &Trace,
    reader: &SnapshotReader,
    check: &RawCall,
    operation: &RawCall,
) -> Option<bool> {
    let snapshots = |call| trace.snapshots_of(call);
    let target = targets::of_assertion(trace, check);
    let now = target
        .map(|hit| &trace.snapshots[hit.snapshot])
        .or_else(|| snapshots(check).rfind(|snapshot| snapshot.is_main))?;
    let then = snapshots(operation)
        .rfind(|snapshot| snapshot.frame_id == now.frame_id && snapshot.phase != Phase::After)?;
    let expected = &check.params["expectedText"][0];
    let is_negated = check.params["isNot"] == true;
    let expression = match check.method.as_str() {
        "expect" => check.text("expression")?,
        "waitForSelector" if matches!(check.text("state"), Some("hidden" | "detached")) => {
            "to.be.hidden"
        }
        "waitForSelector" => "to.be.visible",
        _ => return None,
    };
    if expression == "to.have.url" {
        return Some(then.url == now.url || fits(expected, &then.url)? != is_negated);
    }
    let is_about_looks = matches!(
        expression,
        "to.be.visible" | "to.be.attached" | "to.be.hidden" | "to.have.text" | "to.have.title"
    );
    if !is_about_looks || (then.root.shape == now.root.shape && then.url == now.url) {
        return Some(is_about_looks);
    }
    if expression == "to.have.title" {
        return Some(title(then) == title(now) || fits(expected, &title(then))? != is_negated);
    }
    let selector = check.selector()?;
    if expression == "to.be.hidden" || (expression == "to.be.visible" && is_negated) {
        return reader.with_page(then, |page| Some(!shows(page, selector)?));
    }
    let Some(target) = target.filter(|_| !is_negated) else {
        // The first snapshot of a new document has no marks.
        let is_plain = expression == "to.be.visible" && !selector.contains(">>");
        return is_plain.then(|| reader.with_page(then, |page| shows(page, selector)))?;
    };
    let (outline, position, name, text) = reader.with_page(now, |page| {
        let id = page.doc.node(target.node)?;
        let outline = outline_of(page, id);
        let position = alike(page, &outline).position(|other| other == id);
        Some((outline, position, page.name(id), page.text(id)))
    })?;
    pattern!(BY_CONTENT, r"name=|text|label=|attr=|has|xpath");
    let needs_same_text = BY_CONTENT.is_match(selector) && !selector.starts_with("internal:testid");
    let is_by_position = ["nth", ":first", ":last"]
        .iter()
        .any(|word| selector.contains(word));
    reader.with_page(then, |page| {
        let mut candidates = alike(page, &outline)
            .enumerate()
            .filter(|(at, _)| !is_by_position || Some(*at) == position);
        Some(candidates.any(|(_, id)| {
            let old = page.text(id);
            let is_same = page.name(id) == name
                && (old == text || (!name.is_empty() && expression != "to.have.text"));
            is_same
                || (!needs_same_text
                    && (expression != "to.have.text" || fits(expected, &old) == Some(true)))
        }))
    })
}

/// Whether a page has what the last part of a selector asks for, if that is a name or a text.
fn shows(page: &Page, selector: &str) -> Option<bool> {
    pattern!(
        QUOTED,
        r#"(?:role=(\w+)\[name|text)="((?:[^"\\]|\\.)+)"([is])\]?$"#
    );
    let parts = QUOTED.captures(selector)?;
    let wanted = parts[2].replace('\\', "");
    let is_it = |found: &str| {
        if &parts[3] == "s" {
            found == wanted
        } else {
            found.to_lowercase().contains(&wanted.to_lowercase())
        }
    };
    let mut visible = page.doc.element_ids().filter(|&id| page.is_rendered(id));
    Some(match parts.get(1) {
        Some(role) => {
            visible.any(|id| page.role(id) == Some(role.as_str()) && is_it(&page.name(id)))
        }
        None if &parts[3] == "s" => visible.any(|id| is_it(&page.text(id))),
        // Part of an element's text is part of the whole page's.
        None => is_it(&page.text(Document::ROOT)),
    })
}

fn alike<'p>(page: &'p Page, outline: &'p str) -> impl Iterator<Item = NodeId> + 'p {
    let same_tag = page
        .doc
        .elements()
        .filter(move |(_, element)| outline.starts_with(&*element.tag));
    same_tag
        .map(|(id, _)| id)
        .filter(move |&id| page.is_rendered(id) && outline_of(page, id) == outline)
}

/// An element's and its ancestors' tags, and the attributes that a selector may have picked it by.
fn outline_of(page: &Page, id: NodeId) -> String {
    let doc = page.doc;
    let tags: Vec<_> = std::iter::once(id)
        .chain(doc.ancestors(id))
        .map(|up| (doc.tag(up), doc.attr(up, "id")))
        .collect();
    let attributes = doc.element(id).map(|element| &element.attributes);
    format!(
        "{} {tags:?} {:?}",
        doc.tag(id),
        attributes.filter(|_| !matches!(doc.tag(id), "html" | "body"))
    )
}

fn title(snapshot: &Snapshot) -> String {
    let document = snapshot.root.document();
    let title = document.elements().find(|(_, element)| element.is("title"));
    title
        .map(|(id, _)| targets::raw_text(&document, id))
        .unwrap_or_default()
}

/// `None` if the expression is one that only JavaScript can run.
fn fits(expected: &Value, text: &str) -> Option<bool> {
    if let Some(source) = expected["regexSource"].as_str() {
        let ignores_case = expected["regexFlags"]
            .as_str()
            .is_some_and(|flags| flags.contains('i'));
        return Some(
            RegexBuilder::new(source)
                .case_insensitive(ignores_case)
                .size_limit(1 << 20)
                .build()
                .ok()?
                .is_match(text),
        );
    }
    let wanted = fold_space(expected["string"].as_str()?);
    Some(if expected["matchSubstring"] == true {
        text.contains(&wanted)
    } else {
        text == wanted
    })
}
