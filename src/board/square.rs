//! The squares of the board, as coverage.json has them.

use serde::{Deserialize, Serialize};

use super::advice::{ProofNote, Suggestion};
use super::opening::Opening;
use super::route::RouteStep;
use crate::config::Credit;
use crate::dom::locator::parts::Locator;
use crate::dom::outline::{Field, FormPart};
use crate::evidence::DraftNote;
use crate::evidence::ids::{SquareId, TestId};
use crate::judge::notice::WhyNot;
use crate::judge::purpose::Purpose;
use crate::judge::purpose::field::{FieldFacts, FieldPurpose};
use crate::lang::{Lang, tr};
use crate::risk::Risk;
use crate::text::is_default;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    #[default]
    Untested,
    Failing,
    Touched,
    Tested,
}

/// Whether a test was seen to fail when the square was broken.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum Proof {
    Unnoticed,
    #[default]
    Untried,
    Proven,
}

impl Proof {
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Unnoticed => tr!(lang, "unnoticed", "見逃し"),
            Self::Untried => tr!(lang, "untried", "未試行"),
            Self::Proven => tr!(lang, "proven", "実証済み"),
        }
    }
}

impl State {
    pub fn is_credited(self, proof: Proof, credit: Credit) -> bool {
        match credit {
            Credit::Touched => self >= Self::Touched,
            Credit::Tested => self == Self::Tested,
            Credit::Proven => self == Self::Tested && proof == Proof::Proven,
        }
    }

    /// In words that need no glossary.
    pub fn describe(self, lang: Lang) -> String {
        match self {
            Self::Touched => tr!(lang, "not checked", "検証なし"),
            _ => self.label(lang),
        }
    }

    /// What gaps.csv calls it.
    pub fn label(self, lang: Lang) -> String {
        match self {
            Self::Untested => tr!(lang, "untested", "未テスト"),
            Self::Failing => tr!(lang, "failing", "失敗中"),
            Self::Touched => tr!(lang, "touched", "操作のみ"),
            Self::Tested => tr!(lang, "tested", "テスト済み"),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PageSquare {
    pub id: SquareId,
    pub pattern: String,
    pub state: State,
    pub proof: Proof,
    /// The tests that opened it.
    pub tests: Vec<TestId>,
    /// One address of it.
    pub url: String,
    /// The addresses of some of its records, if traces show several.
    #[serde(skip_serializing_if = "is_default")]
    pub urls: Vec<String>,
    /// The text and the locator of a link that leads to it.
    #[serde(skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub locator: Option<Locator>,
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Option<Variants>,
    /// What the app calls it, unless that is the name of a record.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// The id of its feature.
    pub feature: String,
    /// Why no trace shows it, so that its controls are unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub unopened: Option<Unopened>,
    #[serde(flatten)]
    pub logins: Logins,
    #[serde(flatten)]
    pub notes: Notes,
    #[serde(flatten)]
    pub gap: Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unopened {
    /// The app was not explored, or the explorer did not get to it.
    NotReached,
    /// Its link or its address says that opening it may change data.
    MayDoHarm,
    /// It turned away each login that the explorer had.
    Refused,
    Error,
}

/// Whom a page opened for while the app was explored, and whom it turned away.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Logins {
    #[serde(skip_serializing_if = "is_default")]
    pub opens_for: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub closed_to: Vec<String>,
}

/// A control or a readout.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ControlSquare {
    pub id: SquareId,
    pub role: String,
    pub name: String,
    pub names: Vec<String>,
    /// The words by which a person finds it, with or without a name.
    pub label: String,
    /// Where on the page it is, if its label alone does not tell.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    pub purpose: Purpose,
    /// The name of the rule that gave it its purpose.
    #[serde(skip_serializing_if = "is_default")]
    pub purpose_rule: String,
    pub state: State,
    pub proof: Proof,
    pub pages: Vec<String>,
    pub locator: Locator,
    /// The tests that operated it.
    pub tests: Vec<TestId>,
    /// It counts once for the whole app.
    #[serde(skip_serializing_if = "is_default")]
    pub shared: bool,
    /// It was never seen enabled.
    #[serde(skip_serializing_if = "is_default")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<FormPart>,
    #[serde(skip_serializing_if = "is_default")]
    pub field: Option<Field>,
    /// Those of the config's selectors that match it or something around it.
    #[serde(skip_serializing_if = "is_default")]
    pub selectors: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Option<Variants>,
    /// The id of its feature.
    pub feature: String,
    /// The same for the controls of one form or one toolbar.
    #[serde(skip_serializing_if = "is_default")]
    pub form_id: String,
    /// It opens the form or the dialog of its feature.
    #[serde(skip_serializing_if = "is_default")]
    pub opens: bool,
    /// Nobody would ask for a test of it, so it is no gap and earns nothing.
    #[serde(skip_serializing_if = "is_default")]
    pub minor: bool,
    /// The name of the rule that says so.
    #[serde(skip_serializing_if = "is_default")]
    pub minor_rule: String,
    /// The fields of its form that were never shown together with it.
    #[serde(skip_serializing_if = "is_default")]
    pub never_with: Vec<SquareId>,
    /// The ids that it has on its other pages.
    #[serde(skip_serializing_if = "is_default")]
    pub other_ids: Vec<SquareId>,
    /// Its markup says that it asks before it acts.
    #[serde(skip_serializing_if = "is_default")]
    pub asks_first: bool,
    /// Assistive technology has no name for it.
    #[serde(skip_serializing_if = "is_default")]
    pub unnamed: bool,
    /// A passing test's step on it that could not test it. Only a gap has one.
    #[serde(skip_serializing_if = "is_default")]
    pub idle_step: Option<IdleStep>,
    #[serde(flatten)]
    pub notes: Notes,
    #[serde(flatten)]
    pub gap: Gap,
}

impl ControlSquare {
    pub fn label(&self) -> &str {
        &self.label
    }

    pub fn field_purpose(&self) -> Option<FieldPurpose> {
        let facts = FieldFacts {
            role: &self.role,
            label: self.label(),
            field: self.field.as_ref(),
            form: self.form.as_ref(),
        };
        facts.purpose()
    }

    pub fn label_or_role(&self) -> &str {
        match self.label() {
            "" => &self.role,
            label => label,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IdleStep {
    pub test: TestId,
    pub cause: IdleCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdleCause {
    AlreadyChecked,
    AlreadyUnchecked,
    /// Another radio button of its group was chosen next.
    Overruled,
}

impl IdleCause {
    pub fn explain(self, lang: Lang) -> String {
        match self {
            Self::AlreadyChecked => tr!(
                lang,
                "It was checked already, so check() did nothing. Change it, and assert the result.",
                "すでにオンだったため、check() は何もしていません。状態を変えて、その結果を検証してください。"
            ),
            Self::AlreadyUnchecked => tr!(
                lang,
                "It was unchecked already, so uncheck() did nothing. Change it, and assert the result.",
                "すでにオフだったため、uncheck() は何もしていません。状態を変えて、その結果を検証してください。"
            ),
            Self::Overruled => tr!(
                lang,
                "The test chose another option of its group next. Keep this one chosen, and assert the result.",
                "続けて同じグループの別の選択肢を選んでいます。この選択肢を選んだまま、結果を検証してください。"
            ),
        }
    }
}

/// How many records, rows or options one square stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variants {
    /// Those that passing tests used.
    pub used: u32,
    pub total: u32,
}

impl Variants {
    /// `None` if there is only one.
    pub fn new(used: usize, total: usize) -> Option<Self> {
        let (used, total) = (used as u32, total.max(used) as u32);
        (total > 1).then_some(Self { used, total })
    }

    pub fn describe(self, lang: Lang) -> String {
        let Self { used, total } = self;
        tr!(lang, "{used} of {total}", "{total} 件中 {used} 件")
    }
}

/// What stands behind a square's state and its proof.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// Only a touched square has this, and the assertion that it lacks.
    #[serde(skip_serializing_if = "is_default")]
    pub why_not: Option<WhyNot>,
    #[serde(skip_serializing_if = "is_default")]
    pub suggestion: Option<Suggestion>,
    /// For a tested square, the places among its `tests` of those that only touch it.
    #[serde(skip_serializing_if = "is_default")]
    pub only_touched_by: Vec<usize>,
    /// By the traces it is only touched, but a test failed when it was broken.
    #[serde(skip_serializing_if = "is_default")]
    pub owed_to_proof: bool,
    /// No test came across it.
    #[serde(skip_serializing_if = "is_default")]
    pub found_by_exploring: bool,
    /// Why one of its faults cannot be tried.
    #[serde(skip_serializing_if = "is_default")]
    pub proof_note: Option<ProofNote>,
}

/// What only a square without credit has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Gap {
    #[serde(skip_serializing_if = "is_default")]
    pub risk: Option<Risk>,
    #[serde(skip_serializing_if = "is_default")]
    pub route: Option<Vec<RouteStep>>,
    #[serde(skip_serializing_if = "is_default")]
    pub access: Option<Access>,
    /// How many plans have asked for it.
    #[serde(skip_serializing_if = "is_default")]
    pub times_planned: u32,
    /// Why `plan --drafts` has given it up.
    #[serde(skip_serializing_if = "is_default")]
    pub no_draft: Option<DraftNote>,
}

impl Gap {
    /// Two plans asked for it in vain.
    pub fn is_stuck(&self) -> bool {
        self.times_planned >= 2
    }

    pub fn priority(&self) -> u8 {
        self.risk.as_ref().map_or(0, |risk| risk.priority)
    }
}

/// What a route needs, and the test that it was recorded in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Access {
    /// The page that the route ends on.
    pub page: String,
    /// The tab that the route ends in: 0, or a popup's number.
    #[serde(skip_serializing_if = "is_default")]
    pub tab: u32,
    pub project: String,
    pub storage_state: Option<String>,
    /// The route needs a browser without the login that other projects start from.
    #[serde(skip_serializing_if = "is_default")]
    pub signed_out: bool,
    pub test: TestId,
    pub file: String,
    pub line: Option<u32>,
    /// `file` from Playwright's test folder.
    pub spec: String,
    /// If that spec is a setup project's, the one whose name a new spec copies, so that Playwright runs it.
    #[serde(skip_serializing_if = "is_default")]
    pub named_like: Option<String>,
    /// What to put before the route's paths, if the test's project has no `baseURL`.
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<String>,
    /// The route ends where the test's fixtures only pass by, as they do a login page.
    #[serde(skip_serializing_if = "is_default")]
    pub without_fixtures: bool,
    /// The project's own statements that get a test ready for the route.
    #[serde(skip_serializing_if = "is_default")]
    pub opening: Option<Opening>,
}

impl Access {
    /// The statements of its opening. There are none if it has no opening.
    pub fn opening_code(&self) -> &[String] {
        self.opening.as_ref().map_or(&[], |own| &own.whole.code)
    }
}

/// An account or a login file that tests use, and the way to be signed in with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Login {
    pub name: String,
    /// Its test made it, and the next run makes another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_a_throwaway: bool,
    #[serde(flatten)]
    pub way: Route,
}

/// The way to a square that has credit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    pub steps: Vec<RouteStep>,
    pub access: Access,
}

/// The parts of any square that proof may change.
pub struct SquareMut<'a> {
    pub id: &'a SquareId,
    pub state: State,
    pub proof: &'a mut Proof,
    pub notes: &'a mut Notes,
    pub gap: &'a mut Gap,
}

/// Any kind of square.
#[derive(Clone, Copy)]
pub enum Square<'a> {
    Page(&'a PageSquare),
    Control(&'a ControlSquare),
    Readout(&'a ControlSquare),
}

impl<'a> Square<'a> {
    pub fn id(self) -> &'a SquareId {
        match self {
            Self::Page(page) => &page.id,
            Self::Control(control) | Self::Readout(control) => &control.id,
        }
    }

    pub fn state(self) -> State {
        match self {
            Self::Page(page) => page.state,
            Self::Control(control) | Self::Readout(control) => control.state,
        }
    }

    pub fn proof(self) -> Proof {
        match self {
            Self::Page(page) => page.proof,
            Self::Control(control) | Self::Readout(control) => control.proof,
        }
    }

    pub fn is_credited(self, credit: Credit) -> bool {
        self.state().is_credited(self.proof(), credit)
    }

    pub fn tests(self) -> &'a [TestId] {
        match self {
            Self::Page(page) => &page.tests,
            Self::Control(control) | Self::Readout(control) => &control.tests,
        }
    }

    pub fn is_tested_by(self, test: &TestId) -> bool {
        let place = self.tests().iter().position(|own| own == test);
        self.state() == State::Tested
            && place.is_some_and(|at| !self.notes().only_touched_by.contains(&at))
    }

    pub fn gap(self) -> &'a Gap {
        match self {
            Self::Page(page) => &page.gap,
            Self::Control(control) | Self::Readout(control) => &control.gap,
        }
    }

    pub fn notes(self) -> &'a Notes {
        match self {
            Self::Page(page) => &page.notes,
            Self::Control(control) | Self::Readout(control) => &control.notes,
        }
    }

    pub fn variants(self) -> Option<Variants> {
        match self {
            Self::Page(page) => page.variants,
            Self::Control(control) | Self::Readout(control) => control.variants,
        }
    }

    pub fn is_minor(self) -> bool {
        matches!(self, Self::Control(control) if control.minor)
    }

    /// `None` for a page.
    pub fn as_control(self) -> Option<&'a ControlSquare> {
        match self {
            Self::Page(_) => None,
            Self::Control(control) | Self::Readout(control) => Some(control),
        }
    }

    /// The patterns of all the pages that it is on.
    pub fn pages(self) -> &'a [String] {
        match self {
            Self::Page(page) => std::slice::from_ref(&page.pattern),
            Self::Control(control) | Self::Readout(control) => &control.pages,
        }
    }

    /// The same for the controls of one form, and its own id for any other square.
    pub fn form_or_id(self) -> &'a str {
        match self {
            Self::Control(control) if !control.form_id.is_empty() => &control.form_id,
            _ => self.id(),
        }
    }

    /// The id of its feature.
    pub fn feature(self) -> &'a str {
        let feature = match self {
            Self::Page(page) => &page.feature,
            Self::Control(control) | Self::Readout(control) => &control.feature,
        };
        if feature.is_empty() {
            self.id()
        } else {
            feature
        }
    }

    pub fn locator(self) -> &'a Locator {
        static NONE: Locator = Locator(Vec::new());
        match self {
            Self::Page(page) => page.locator.as_ref().unwrap_or(&NONE),
            Self::Control(control) | Self::Readout(control) => &control.locator,
        }
    }

    /// The page itself, or the one on which to find the control.
    pub fn page(self) -> &'a str {
        match self {
            Self::Page(page) => &page.pattern,
            Self::Control(control) | Self::Readout(control) => {
                let reached = control.gap.access.as_ref().map(|access| &access.page);
                reached.or(control.pages.first()).map_or("", String::as_str)
            }
        }
    }

    /// Such as `page /cart` or `button "Pay" on /checkout`.
    pub fn describe(self, lang: Lang) -> String {
        let page = self.page();
        let (Self::Control(control) | Self::Readout(control)) = self else {
            return tr!(lang, "page {page}", "ページ {page}");
        };
        let role = lang.role(&control.role);
        let ControlSquare {
            section,
            locator,
            shared,
            ..
        } = control;
        let mut what = match control.label() {
            "" => format!("{role} {locator}"),
            label => tr!(lang, "{role} \"{label}\"", "{role}「{label}」"),
        };
        if !section.is_empty() {
            what = tr!(lang, "{what} in \"{section}\"", "「{section}」の{what}");
        }
        if control
            .gap
            .access
            .as_ref()
            .is_some_and(|access| access.tab > 0)
        {
            what = tr!(lang, "{what} in a popup", "ポップアップの{what}");
        }
        match page {
            "" => what,
            _ if *shared => tr!(lang, "{what} (shared)", "共通部分の{what}"),
            _ => tr!(lang, "{what} on {page}", "{page} の{what}"),
        }
    }
}
