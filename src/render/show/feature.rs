//! One feature in full: the way there, each of its parts, and why Othello says what it does of them.

use itertools::Itertools;

use crate::analysis::output::Coverage;
use crate::board::features::Feature;
use crate::board::route::RouteStep;
use crate::board::square::{Access, ControlSquare, Square, State};
use crate::config::Priority;
use crate::dom::outline::Field;
use crate::lang::{Lang, count, tr};
use crate::planning::unnoticed::Unnoticed;
use crate::playwright::code::{self, SIGNED_OUT};
use crate::text::shorten;
use crate::viewpoints::record;

const TESTS_NAMED: usize = 2;
const CASES_NAMED: usize = 8;
const OPTIONS_NAMED: usize = 8;

fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    let lines = lines.into_iter();
    lines.flat_map(|text| Vec::from_iter(text.lines().map(|line| format!("  {line}"))))
}

/// The route to the first part that has one.
fn route_of<'c>(
    parts: &[Square<'c>],
    coverage: &'c Coverage,
) -> Option<(&'c [RouteStep], &'c Access)> {
    parts.iter().find_map(|part| {
        let of_gap = part.gap().route.as_deref().zip(part.gap().access.as_ref());
        of_gap.or(coverage
            .routes
            .get(part.id())
            .map(|own| (&own.steps[..], &own.access)))
    })
}

/// The statements of a new test, up to where the first of these parts is at hand.
pub fn way(parts: &[Square], coverage: &Coverage) -> Vec<String> {
    let route = route_of(parts, coverage);
    let statements =
        route.map(|(steps, access)| code::with_opening(steps, access.opening_code(), Lang::En));
    statements.unwrap_or_default()
}

pub fn describe(feature: &Feature, coverage: &Coverage, lang: Lang) -> Vec<String> {
    let (name, id, state) = (
        feature.describe(lang),
        feature.id,
        feature.state().label(lang),
    );
    let mut lines = vec![format!("{name} ({id}): {state}")];
    if let Some(risk) = feature.risk() {
        let reasons = lang
            .pick(&risk.reasons, &risk.reasons_ja)
            .join(&tr!(lang, "; ", "。"));
        let level = feature.level().label(lang);
        lines.push(tr!(
            lang,
            "Risk: {level}, because: {reasons}",
            "リスク: {level}（{reasons}）"
        ));
        let unnoticed = Unnoticed::new(coverage, lang).of(feature).into_iter();
        let unnoticed = unnoticed.map(|(_, text)| text).join(&tr!(lang, "; ", "。"));
        lines.push(tr!(
            lang,
            "No test checks: {unnoticed}",
            "未検証: {unnoticed}"
        ));
    }
    let ordered = [&feature.gaps[..], &feature.parts].concat();
    lines.extend(way_there(&ordered, coverage, lang));
    lines.push(tr!(lang, "Parts:", "構成要素:"));
    let mut steps = OwnSteps::after(&way(&ordered, coverage));
    for &own in &feature.parts {
        lines.extend(steps.to(own, coverage, lang));
        lines.extend(indented(part(own, coverage, lang)));
    }
    lines.extend(missing_cases(feature, coverage, lang));
    lines.push(tr!(
        lang,
        "For the reasons behind a part, and the config that corrects them: othello show PART_ID",
        "各要素の判定理由と、それを直す設定: othello show 要素の ID"
    ));
    lines
}

/// Says how to get to a part, whenever that is not how to get to the part before it.
struct OwnSteps(String);

impl OwnSteps {
    /// The steps since the last address. Those before it only sign in.
    fn after(way: &[String]) -> Self {
        let start = way.iter().rposition(|step| step.contains(".goto("));
        Self(way[start.unwrap_or_default()..].join(" "))
    }

    fn to(&mut self, part: Square, coverage: &Coverage, lang: Lang) -> Option<String> {
        part.as_control()?.gap.route.as_ref()?;
        let Self(steps) = Self::after(&way(&[part], coverage));
        if steps == self.0 {
            return None;
        }
        self.0.clone_from(&steps);
        Some(tr!(lang, "  After: {steps}", "  次の手順の後: {steps}"))
    }
}

/// Only what it takes to write the missing tests: the way there, and each gap with its locator and its limits.
pub fn in_short(feature: &Feature, coverage: &Coverage, lang: Lang) -> Vec<String> {
    let way = way(&feature.gaps, coverage);
    let mut lines = vec![format!("{} ({})", feature.describe(lang), feature.id)];
    lines.extend((!way.is_empty()).then(|| format!("  {}", way.join(" "))));
    let mut steps = OwnSteps::after(&way);
    let is_a_gap = |part: &&Square| feature.gaps.iter().any(|gap| gap.id() == part.id());
    // The form that makes a record and the one that edits it have the same fields.
    let gaps = feature.parts.iter().filter(is_a_gap);
    for &gap in gaps.unique_by(|gap| what_and_where(**gap, lang)) {
        lines.extend(steps.to(gap, coverage, lang));
        let state = (gap.state() != State::Untested).then(|| gap.state().describe(lang));
        let notes = state.into_iter().chain(logins(gap, lang));
        let notes = notes.map(|note| format!(" ({note})")).join("");
        lines.push(format!("    {}{notes}", what_and_where(gap, lang)));
    }
    lines
}

fn way_there(parts: &[Square], coverage: &Coverage, lang: Lang) -> Vec<String> {
    let Some((_, access)) = route_of(parts, coverage) else {
        return Vec::new();
    };
    let line = access
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    let login = access
        .storage_state
        .iter()
        .map(|file| format!(", {file}"))
        .join("");
    let place = format!("{}{line}{login}", access.file);
    let title = tr!(
        lang,
        "The way there, as in {place}:",
        "到達手順（{place} と同様）:"
    );
    let signed_out = access.signed_out.then(|| format!("// {SIGNED_OUT}"));
    let code = signed_out.into_iter().chain(way(parts, coverage));
    [title].into_iter().chain(indented(code)).collect()
}

fn constraints(field: &Field) -> String {
    let limits = ["min", "max", "minlength", "maxlength", "pattern", "accept"].into_iter();
    let limits = limits.filter_map(|name| Some(format!("{name}={}", field.constraint(name)?)));
    let flags = [
        ("required", field.is_required()),
        ("checked", field.checked),
    ];
    let flags = flags
        .into_iter()
        .filter(|own| own.1)
        .map(|own| own.0.to_owned());
    let options = field.options.iter().take(OPTIONS_NAMED).join(" | ");
    let all = [field.kind.clone()].into_iter().chain(flags).chain(limits);
    all.chain((!options.is_empty()).then_some(options))
        .join(", ")
}

fn what_and_where(square: Square, lang: Lang) -> String {
    let Some(own) = square.as_control() else {
        return square.describe(lang);
    };
    let facts = match (&own.field, square) {
        (Some(field), _) => format!(" [{}]", constraints(field)),
        (_, Square::Readout(_)) => format!(" [{}]", lang.role(&own.role)),
        _ => String::new(),
    };
    let label = lang.quote(&shorten(own.label_or_role(), 60));
    format!("{label}{facts} {}", code::locator(&own.locator))
}

/// Whom a page opens for, and whom it turns away.
fn logins(square: Square, lang: Lang) -> Vec<String> {
    let Square::Page(page) = square else {
        return Vec::new();
    };
    let opens = page.logins.opens_for.join(", ");
    let closed = page.logins.closed_to.join(", ");
    let opens =
        (!opens.is_empty()).then(|| tr!(lang, "It opens for: {opens}", "開けるログイン: {opens}"));
    let closed = (!closed.is_empty()).then(|| {
        tr!(
            lang,
            "It is closed to: {closed}",
            "開けないログイン: {closed}"
        )
    });
    opens.into_iter().chain(closed).collect()
}

/// What it is and how to find it, and then what it lacks or who tests it.
fn part(square: Square, coverage: &Coverage, lang: Lang) -> Vec<String> {
    let (state, id) = (square.state().describe(lang), square.id());
    let own_id = square.as_control().map(|_| format!(" ({id})"));
    let what = what_and_where(square, lang) + &own_id.unwrap_or_default();
    let mut lines = vec![format!("{state}: {what}")];
    let tests = square.tests();
    let mut notes = Vec::new();
    if square.state() == State::Tested {
        let testers = tests
            .iter()
            .filter(|test| square.is_tested_by(test))
            .collect_vec();
        let named = testers.iter().take(TESTS_NAMED).join("; ");
        let (number, all) = (testers.len(), count(testers.len(), "test"));
        notes.push(tr!(
            lang,
            "by {all}: {named}",
            "テスト {number} 件: {named}"
        ));
    }
    notes.extend(square.notes().why_not.map(|why| why.explain(lang)));
    notes.extend(
        square
            .notes()
            .suggestion
            .iter()
            .flat_map(|own| own.code(lang)),
    );
    notes.extend(square.gap().no_draft.iter().map(|note| {
        tr!(
            lang,
            "No draft: {}",
            "ドラフトなし: {}",
            note.describe(lang)
        )
    }));
    let aside = coverage
        .set_aside
        .iter()
        .filter(|own| own.squares.contains(id));
    notes.extend(aside.map(|own| own.describe(lang)));
    notes.extend(logins(square, lang));
    lines.extend(indented(indented(notes)));
    lines
}

fn missing_cases(feature: &Feature, coverage: &Coverage, lang: Lang) -> Vec<String> {
    let all = record::missing(&coverage.viewpoints, Priority::P1);
    let own = all.filter(|(_, target)| {
        let is_its = feature
            .parts
            .iter()
            .any(|part| Some(part.id()) == target.square.as_ref());
        is_its && !record::is_a_first_test(&target.rule)
    });
    let cases = own.map(|(viewpoint, target)| viewpoint.what_to_write(target, lang));
    let cases = cases.unique().take(CASES_NAMED).collect_vec();
    let title =
        (!cases.is_empty()).then(|| tr!(lang, "Cases that no test tries:", "未実施のケース:"));
    title.into_iter().chain(indented(cases)).collect()
}

/// One part, with the rule behind each answer and the line of config that overrides it.
pub fn explain(square: Square, coverage: &Coverage, lang: Lang) -> Vec<String> {
    let mut lines = part(square, coverage, lang);
    lines.extend(way_there(&[square], coverage, lang));
    // JSON's strings are YAML's too.
    let quote = |text: &str| serde_json::Value::from(text).to_string();
    let page = Some(square.page()).filter(|_| square.as_control().is_none_or(|own| !own.shared));
    let url = page.map(|page| format!("url: {}", quote(page)));
    let name = square
        .as_control()
        .map(|own| format!("name: {}", quote(own.label())));
    let which = url.into_iter().chain(name).join(", ");
    let mut answer = |reason: String, config: String| {
        lines.extend([
            reason,
            tr!(lang, "  To correct it: {config}", "  直すには: {config}"),
        ]);
    };
    let by_risk = format!("risk: [{{ {which}, impact: 3, reason: \"...\" }}]");
    if let Some(risk) = &square.gap().risk {
        let reasons = lang
            .pick(&risk.reasons, &risk.reasons_ja)
            .join(&tr!(lang, "; ", "。"));
        let (impact, probability) = (risk.impact, risk.probability);
        answer(
            tr!(
                lang,
                "Its impact is {impact}, and its probability {probability}: {reasons}",
                "影響度 {impact}、発生確率 {probability}: {reasons}"
            ),
            by_risk.clone(),
        );
    }
    if let Square::Control(ControlSquare {
        purpose,
        purpose_rule,
        minor_rule,
        ..
    }) = square
    {
        let purpose = serde_json::json!(purpose);
        let rule = Some(&**purpose_rule)
            .filter(|rule| !rule.is_empty())
            .unwrap_or("-");
        answer(
            tr!(
                lang,
                "Its purpose is {purpose}, by the rule {rule}",
                "用途は {purpose} です（ルール: {rule}）"
            ),
            format!("hazards: [{{ {which}, kind: write }}]"),
        );
        if !minor_rule.is_empty() {
            answer(
                tr!(
                    lang,
                    "It is minor, by the rule {minor_rule}",
                    "軽微な要素です（ルール: {minor_rule}）"
                ),
                by_risk,
            );
        }
    }
    if !square.is_minor() {
        let config = format!("coverage: {{ ignore: [{{ {which}, reason: \"...\" }}] }}");
        answer(
            tr!(
                lang,
                "It counts in the percentage",
                "カバレッジの集計対象です"
            ),
            config,
        );
    }
    lines
}
