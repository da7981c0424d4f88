//! What could break in a feature without any test failing, in a few words each.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::output::Coverage;
use crate::board::expectation::expected_result;
use crate::board::features::Feature;
use crate::board::square::{ControlSquare, Square};
use crate::board::walks::SIGNED_OUT;
use crate::config::Priority;
use crate::dom::label_marks::bare_label;
use crate::drafts::ACCESS_STEM;
use crate::evidence::DRAFT_TAG;
use crate::evidence::ids::SquareId;
use crate::judge::purpose::Purpose;
use crate::lang::{Lang, tr};
use crate::text::markdown::code_span;
use crate::text::shorten;
use crate::viewpoints::record::{self, ViewpointTarget};

const FIELDS_NAMED: usize = 6;
const OTHERS_NAMED: usize = 2;

pub struct Unnoticed<'c> {
    coverage: &'c Coverage,
    missing: FxHashMap<&'c SquareId, Vec<&'c ViewpointTarget>>,
    /// Those whose access has been asked for.
    pages_named: RefCell<FxHashSet<&'c str>>,
    lang: Lang,
}

impl<'c> Unnoticed<'c> {
    pub fn new(coverage: &'c Coverage, lang: Lang) -> Self {
        let mut missing = FxHashMap::<_, Vec<_>>::default();
        for (_, target) in record::missing(&coverage.viewpoints, Priority::P3) {
            if let Some(square) = &target.square {
                missing.entry(square).or_default().push(target);
            }
        }
        Self {
            coverage,
            missing,
            pages_named: RefCell::default(),
            lang,
        }
    }

    /// Each as its kind, and as what a test is to expect.
    pub fn of(&self, feature: &Feature) -> Vec<(String, String)> {
        let lang = self.lang;
        let of_gaps = feature.gaps.iter().filter_map(|gap| match gap {
            Square::Control(control) => Some(*control),
            _ => None,
        });
        let (fields, actions): (Vec<_>, Vec<_>) = of_gaps.partition(|own| own.field.is_some());
        let readouts = feature
            .gaps
            .iter()
            .filter(|gap| matches!(gap, Square::Readout(_)));
        let readouts = self.names(readouts.filter_map(|gap| gap.as_control()), OTHERS_NAMED);
        let mut parts = feature.parts.iter().filter_map(|part| part.as_control());
        let stores = parts.any(|own| matches!(own.purpose, Purpose::Saves | Purpose::Pays));
        let (main, others) = match actions.split_first() {
            // What a form does with its fields says all of its button.
            Some((first, rest))
                if matches!(first.purpose, Purpose::Saves | Purpose::Authorises)
                    && !fields.is_empty() =>
            {
                (None, rest)
            }
            Some((first, rest)) => (
                Some(expected_result(
                    first,
                    &|label| code_span(shorten(label, 40)),
                    lang,
                )),
                rest,
            ),
            None => (None, &[][..]),
        };
        let is_worth_naming = |own: &&ControlSquare| {
            let is_a_part = own.opens
                || matches!(
                    own.purpose,
                    Purpose::Saves | Purpose::TakesValue | Purpose::Shows | Purpose::Dismisses
                );
            !is_a_part && !own.unnamed && own.label != actions[0].label
        };
        let others = self.names(others.iter().copied().filter(is_worth_naming), OTHERS_NAMED);
        let fields = self
            .names(fields.into_iter(), FIELDS_NAMED)
            .map(|names| match stores {
                true => tr!(
                    lang,
                    "the reopened record has {names}",
                    "開き直したレコードに {names} が保存されている"
                ),
                false => tr!(
                    lang,
                    "the result depends on {names}",
                    "{names} が結果に反映される"
                ),
            });
        let is_only_a_page = matches!(feature.gaps[..], [Square::Page(_)]);
        let all = [
            (tr!(lang, "main path", "正常系"), main),
            (
                tr!(lang, "content", "表示内容"),
                is_only_a_page.then(|| {
                    tr!(
                        lang,
                        "it shows its own content",
                        "そのページ固有の内容が表示される"
                    )
                }),
            ),
            (tr!(lang, "fields", "入力項目"), fields),
            (
                tr!(lang, "readouts", "データの表示"),
                readouts.map(|names| {
                    tr!(
                        lang,
                        "the data in {names} is right",
                        "{names} のデータが正しい"
                    )
                }),
            ),
            (
                tr!(lang, "other controls", "その他の操作"),
                others.map(|names| tr!(lang, "an effect of {names}", "{names} が動作する")),
            ),
            (tr!(lang, "refusal", "入力チェック"), self.refusal(feature)),
            (tr!(lang, "access", "アクセス制限"), self.access(feature)),
        ];
        let all = all
            .into_iter()
            .filter_map(|(kind, text)| Some((kind, text?)))
            .collect_vec();
        match all.is_empty() {
            true => vec![(
                tr!(lang, "main path", "正常系"),
                tr!(lang, "it does what it says", "表示どおりに動作する"),
            )],
            false => all,
        }
    }

    /// `None` if there are none.
    fn names<'a>(
        &self,
        all: impl Iterator<Item = &'a ControlSquare>,
        most: usize,
    ) -> Option<String> {
        let labels = all.map(|own| code_span(shorten(bare_label(own.label_or_role()), 24)));
        let labels = labels.unique().collect_vec();
        let named = labels.iter().take(most).join(&tr!(self.lang, ", ", "、"));
        Some(
            match labels.len().checked_sub(1)?.saturating_sub(most - 1) {
                0 => named,
                more => tr!(
                    self.lang,
                    "{named} and {more} more",
                    "{named} ほか {more} 件"
                ),
            },
        )
    }

    fn lacks(&self, square: &SquareId, is_wanted: fn(&str) -> bool) -> bool {
        let mut missing = self.missing.get(square).into_iter().flatten();
        missing.any(|target| is_wanted(&target.rule))
    }

    fn refusal(&self, feature: &Feature) -> Option<String> {
        let mut parts = feature.parts.iter();
        let lacks_one = parts.any(|part| self.lacks(part.id(), record::is_of_a_refusal));
        lacks_one.then(|| tr!(self.lang, "bad input is refused", "不正な入力が拒否される"))
    }

    fn access(&self, feature: &Feature) -> Option<String> {
        let pattern = feature.gaps.first()?.page();
        let page = self
            .coverage
            .pages
            .iter()
            .find(|page| page.pattern == pattern)?;
        // A page's access is one thing to test, however many features it has. Drafts test it for all pages at once.
        let mut drafts = self
            .coverage
            .test_records
            .iter()
            .filter(|test| test.file.contains(ACCESS_STEM));
        if drafts.any(|test| test.tags.iter().any(|tag| tag == DRAFT_TAG))
            || !self.pages_named.borrow_mut().insert(&page.pattern)
        {
            return None;
        }
        let mut others = page
            .logins
            .closed_to
            .iter()
            .filter(|login| *login != SIGNED_OUT);
        match others
            .next()
            .filter(|_| self.lacks(&page.id, |rule| rule == "roles"))
            .map(code_span)
        {
            Some(login) => Some(tr!(
                self.lang,
                "{login} is kept out",
                "{login} は利用できない"
            )),
            None => self
                .lacks(&page.id, |rule| rule == "direct_access")
                .then(|| {
                    tr!(
                        self.lang,
                        "a guest is kept out",
                        "未ログインでは利用できない"
                    )
                }),
        }
    }
}
