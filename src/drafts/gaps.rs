//! Gives probes to the gaps that have had none.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::drafter::Drafter;
use super::probe::ProbeKind;
use super::state::DraftsState;
use super::tours::TRIES_OF_A_TOUR;
use super::{first_try, reasons};
use crate::board::square::Square;
use crate::evidence::recording::Call;
use crate::evidence::{DRAFT_TAG, PROBE_TAG};
use crate::judge::purpose::Purpose;

/// The first forms show whether the app's data is reset, and if so the others need only half as many tries.
const FIRST_FORMS: usize = 6;

/// Whether the suite had left a gap before any probe ran, or shows it itself.
fn is_left_by_the_suite(gap: Square, state: &DraftsState) -> bool {
    let other_ids = match gap {
        Square::Control(control) => &control.other_ids[..],
        Square::Page(_) | Square::Readout(_) => &[],
    };
    let mut seeds = gap.gap().access.iter();
    other_ids
        .iter()
        .chain([gap.id()])
        .any(|id| state.first_gaps.contains(id))
        || !seeds.any(|access| access.test.contains(DRAFT_TAG) || access.test.contains(PROBE_TAG))
}

/// A form that sending another has just led to.
fn is_a_next_step(gap: Square) -> bool {
    let mut last = gap.gap().route.iter().flatten().rev();
    let (sent, entered) = (last.next(), last.next());
    matches!(gap, Square::Control(control) if control.form.is_some() || control.purpose == Purpose::Saves)
        && sent.is_some_and(|step| step.role.as_deref() == Some("button"))
        && entered
            .is_some_and(|step| matches!(step.action, Call::Fill | Call::Select | Call::Check))
}

/// A server may answer bad input with the same form at another address.
fn follows_a_refusal(gap: Square, state: &DraftsState) -> bool {
    let seed = gap.gap().access.as_ref().map_or("", |access| &access.test);
    let mut refusals = state
        .cases()
        .filter(|case| case.viewpoint.input().is_some());
    let route = gap.gap().route.as_deref().unwrap_or_default();
    refusals
        .any(|case| !case.title.is_empty() && seed.ends_with(&case.title) && case.is_sent_by(route))
}

/// The draft of a page reads its readouts too.
fn waits_for_its_page(gap: Square, state: &DraftsState) -> bool {
    let mut probes = state
        .probes
        .iter()
        .filter(|own| own.kind == ProbeKind::Page);
    let mut drafts = state
        .files
        .iter()
        .filter(|own| own.cases.iter().any(|case| !case.has_passed));
    matches!(gap, Square::Readout(_))
        && (probes.any(|own| own.page == gap.page()) || drafts.any(|own| own.page == gap.page()))
}

impl Drafter<'_> {
    pub(super) fn probe_gaps(&self, state: &mut DraftsState) {
        let (mut gaps, config) = (self.setting.squares.untested_gaps(), self.setting.config);
        // Most bugs that a routine test can find are in what forms store and refuse, and then in what pages show.
        let stores = |gap: Square| config.may_write() && first_try::may_store(gap, &self.setting);
        let readouts = gaps.iter().filter(|gap| matches!(gap, Square::Readout(_)));
        let with_data = BTreeSet::from_iter(readouts.map(|gap| gap.page()));
        // The controls of one page share its load, so they get their turn together, a tour's worth at a time.
        let mut turns = HashMap::new();
        let mut pages: HashMap<&str, (usize, usize)> = HashMap::new();
        for gap in gaps
            .iter()
            .filter(|&&gap| matches!(gap, Square::Control(_)) && !stores(gap))
        {
            let rank = pages.len();
            let (rank, earlier) = pages.entry(gap.page()).or_insert((rank, 0));
            turns.insert(gap.id(), (4 + *earlier / TRIES_OF_A_TOUR, *rank));
            *earlier += 1;
        }
        gaps.sort_by_cached_key(|&gap| match gap {
            _ if stores(gap) => (0, 0),
            Square::Page(_) if with_data.contains(gap.page()) => (1, 0),
            Square::Readout(_) => (2, 0),
            Square::Page(_) => (3, 0),
            Square::Control(_) => turns[gap.id()],
        });
        let open = gaps.iter().filter(|gap| !state.has_given_up(gap.id()));
        let both_wait = !open.map(|&gap| stores(gap)).all_equal();
        let mut room = self.budget.room(state, both_wait);
        let most_forms = if state.forms == 0 {
            FIRST_FORMS
        } else {
            usize::MAX
        };
        self.probe_viewpoints(&mut room, state);
        if state.first_gaps.is_empty() {
            state.first_gaps = gaps.iter().map(|gap| gap.id().clone()).collect();
        }
        let mut claimed: BTreeSet<_> = state
            .squares()
            .chain(state.notes.iter().map(|note| &note.square))
            .cloned()
            .collect();
        let drafted: BTreeSet<_> = state.cases().map(|case| case.group.clone()).collect();
        let (mut sources, mut left) = (BTreeMap::new(), Vec::new());
        let (own, revealed): (Vec<_>, Vec<_>) = gaps
            .iter()
            .partition(|&&gap| is_left_by_the_suite(gap, state));
        let own = own.into_iter().map(|&gap| (gap, false));
        for (gap, is_revealed) in own.chain(revealed.into_iter().map(|&gap| (gap, true))) {
            if claimed.contains(gap.id()) || waits_for_its_page(gap, state) {
                continue;
            }
            let is_over_limit =
                is_revealed && state.revealed >= config.max_revealed && !is_a_next_step(gap);
            let route = gap.gap().route.as_deref().unwrap_or_default();
            let probe = match () {
                () if drafted.contains(gap.id()) => Err(reasons::was_not_credited()),
                () if follows_a_refusal(gap, state) => Err(reasons::follows_a_refusal()),
                () if is_over_limit => Err(reasons::over_limit(config.max_revealed)),
                () if state.probes.len() >= config.max_probes => continue,
                () if state.forms >= most_forms && stores(gap) => continue,
                () if state.cases().any(|case| case.is_begun_by(route)) => {
                    Err(reasons::follows_a_change())
                }
                () => first_try::for_gap(
                    gap,
                    &self.setting,
                    &|square| self.is_free(square, &claimed, state),
                    |access| self.style_of(access, state, &mut sources),
                ),
            };
            match probe {
                Ok(probe) if !room.admits(&probe, state) => {
                    left.push(reasons::out_of_time().note(gap.id(), String::new()));
                }
                Ok(probe) => {
                    claimed.extend(probe.squares().cloned());
                    *state.turns.entry(probe.square.clone()).or_default() += 1;
                    state.forms += usize::from(probe.may_store);
                    state.revealed += usize::from(is_revealed);
                    state.probes.push(probe);
                }
                Err(reason) => left.push(reason.note(gap.id(), String::new())),
            }
        }
        // A later gap's form may have taken one along.
        state.notes.extend(
            left.into_iter()
                .filter(|note| !claimed.contains(&note.square)),
        );
    }
}
