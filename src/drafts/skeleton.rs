//! A test for a gap, for a person to finish. No probe has tried it, so it has steps and no assertion.

use std::collections::BTreeMap;

use itertools::Itertools;
use jiff::civil::Date;

use super::input::{Input, Occasion};
use super::{Known, Setting};
use crate::board::expectation::{accepted, expected_result, right_data};
use crate::board::route::{RouteStep, UNIQUE};
use crate::board::square::Route;
use crate::board::square::{Access, ControlSquare, Square};
use crate::board::squares::Squares;
use crate::config::Config;
use crate::dom::label_marks::bare_label;
use crate::dom::outline::Control;
use crate::dom::outline::form_field::FormField;
use crate::evidence::ids::SquareId;
use crate::evidence::recording::Call;
use crate::judge::purpose::harm::Judge;
use crate::lang::{Lang, tr};
use crate::playwright::code::{self, SIGNED_OUT};
use crate::playwright::template;
use crate::text::js::js_string;
use crate::text::{one_line, shorten};

pub struct Skeleton<'a> {
    gap: Square<'a>,
    title: String,
    /// The route, and then what is to be tested.
    pub steps: Vec<RouteStep>,
    pub expected: String,
}

pub struct SkeletonWriter<'a>(Setting<'a>);

impl<'a> SkeletonWriter<'a> {
    pub fn new(squares: Squares<'a>, config: &'a Config, today: Date, lang: Lang) -> Self {
        static NO_ROUTES: BTreeMap<SquareId, Route> = BTreeMap::new();
        Self(Setting {
            squares,
            routes: &NO_ROUTES,
            logins: &[],
            missing_viewpoints: Vec::new(),
            config: &config.drafts,
            wants_viewpoints: false,
            judge: Judge {
                rules: &config.hazards,
            },
            known: Known {
                today,
                ..Known::default()
            },
            lang,
            is_set: &|_| true,
            folder: &[],
            working_folder: "",
        })
    }

    /// `None` if no trace shows the way to the gap.
    pub fn write(&self, gap: Square<'a>) -> Option<Skeleton<'a>> {
        let Setting { squares, lang, .. } = self.0;
        let mut steps = gap.gap().route.clone()?;
        let quote = |label: &str| lang.quote(&shorten(label, 60));
        let (title, expected) = match gap {
            Square::Page(page) => (
                tr!(lang, "{} opens", "{} を表示できる", page.pattern),
                tr!(
                    lang,
                    "the page shows its own heading and content",
                    "そのページの見出しと内容が表示される"
                ),
            ),
            Square::Readout(readout) => (
                tr!(
                    lang,
                    "{} shows the right data",
                    "{}に正しいデータが表示される",
                    quote(readout.label_or_role())
                ),
                right_data(lang),
            ),
            Square::Control(control) => {
                let parts = Some(squares.form_around(control)).filter(|form| form.len() > 1);
                let button = parts
                    .iter()
                    .flatten()
                    .last()
                    .filter(|last| last.field.is_none());
                let name = quote(bare_label(button.unwrap_or(&control).label_or_role()));
                let operated = parts.as_deref().unwrap_or(std::slice::from_ref(&control));
                steps.extend(operated.iter().filter_map(|part| self.step(part, gap)));
                match parts {
                    Some(parts) => (
                        tr!(lang, "{name} with valid input", "正しい入力で{name}"),
                        accepted(&parts, &quote, lang),
                    ),
                    None => (
                        tr!(lang, "{name} works", "{name}が動作する"),
                        expected_result(control, &quote, lang),
                    ),
                }
            }
        };
        Some(Skeleton {
            gap,
            title,
            steps,
            expected,
        })
    }

    fn step(&self, part: &ControlSquare, gap: Square) -> Option<RouteStep> {
        let tab = gap.gap().access.as_ref().map_or(0, |access| access.tab);
        let control = Control {
            role: part.role.clone(),
            name: part.label().to_owned(),
            locator: part.locator.clone(),
            field: part.field.clone(),
            selectors: part.selectors.clone(),
            ..Control::default()
        };
        let mut plain = RouteStep::on(&control, Call::Click, tab);
        plain.unique = part.locator.to_string().contains(UNIQUE);
        let Some(field) = &part.field else {
            if matches!(&*part.role, "slider" | "spinbutton") {
                (plain.action, plain.value) = (Call::Press, Some("ArrowUp".to_owned()));
            }
            return Some(plain);
        };
        let source = FormField {
            control,
            value: if field.checked { "true" } else { "" }.to_owned(),
            is_required: field.required || field.marked_required,
            ..FormField::default()
        };
        let occasion = Occasion {
            page: gap.page(),
            square: Some(&part.id),
            ..Occasion::default()
        };
        let input = Input::new(&source, occasion, &self.0);
        Some(RouteStep {
            role: plain.role,
            name: plain.name,
            ..input.step(input.entry(), tab)?
        })
    }
}

impl Skeleton<'_> {
    pub fn code(&self, lang: Lang) -> String {
        let access = self.gap.gap().access.as_ref();
        let origin = access
            .and_then(|access| access.origin.as_deref())
            .unwrap_or_default();
        let mut steps = self.steps.clone();
        let paths = steps.iter_mut().flat_map(|step| &mut step.url);
        paths
            .filter(|url| url.starts_with('/'))
            .for_each(|path| path.insert_str(0, origin));
        let statements = code::with_opening(&steps, access.map_or(&[], Access::opening_code), lang);
        let values = || {
            steps
                .iter()
                .filter(|step| step.unique)
                .flat_map(|step| &step.value)
        };
        let expected = one_line(&self.expected);
        let body = statements.into_iter().chain([tr!(
            lang,
            "// TODO: assert that {expected}.",
            "// TODO: 検証を追加する: {expected}"
        )]);
        let body = body.map(|line| format!("  {line}")).join("\n");
        let opening = access.and_then(|access| access.opening.as_ref());
        let fixtures = opening.into_iter().flat_map(|own| &own.whole.fixtures);
        let fixtures = fixtures
            .map(String::as_str)
            .chain(["page"])
            .unique()
            .join(", ");
        let mut test = format!(
            "test({}, async ({{ {fixtures} }}) => {{\n{body}\n}});",
            js_string(&self.title)
        );
        if access.is_some_and(|access| access.signed_out) {
            test = format!(
                "test.describe(() => {{\n  {SIGNED_OUT}\n\n  {}\n}});",
                test.replace('\n', "\n  ")
            );
        }
        if values().any(|value| template::has_a_day(value)) {
            let is_typed = access.is_none_or(|access| !access.file.ends_with("js"));
            test = format!("{test}\n\n{}", template::declare_day(is_typed));
        }
        test
    }
}
