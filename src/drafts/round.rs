//! What follows from one round of a probe: another round, drafts, or a reason to give up.

use itertools::Itertools;

use super::case::{self, Case};
use super::probe::{Probe, ProbeKind, Variation};
use super::reasons::{self, Reason, no_effect, unknown_outcome, works_once};
use super::run::Run;
use super::setting::Setting;
use super::{access, flaws, form, formless, permits, queries, retry, variations};
use crate::board::route::RouteStep;
use crate::dom::changes::Aspect;
use crate::dom::outline::Control;
use crate::evidence::NoteKind;
use crate::evidence::ids::SquareId;
use crate::evidence::probe::Stage;
use crate::evidence::recording::Call;
use crate::judge::outcome::Outcome;
use crate::judge::purpose::label;
use crate::lang::tr;
use crate::text::excerpt;
use crate::urls;

const MAX_ROUNDS: u8 = 7;

pub enum Next {
    Again,
    Draft(Vec<Case>),
}

pub struct Round<'a, 'e> {
    pub setting: &'a Setting<'a>,
    /// The first is a valid case.
    pub runs: &'a [Run<'e>],
    pub is_free: &'a dyn Fn(&SquareId) -> bool,
    /// No other probe or draft has the form's refusals.
    pub with_refusals: bool,
    /// Other gaps that it had to give up.
    pub left: Vec<(SquareId, Reason)>,
    /// Further probes that have come of this one.
    pub sequels: Vec<Probe>,
}

impl Round<'_, '_> {
    pub fn judge(&mut self, probe: &mut Probe) -> Result<Next, Reason> {
        let first = &self.runs[0];
        if probe.kind == ProbeKind::Access {
            return Ok(Next::Draft(access::cases(probe, first, self.setting)));
        }
        if self.runs.iter().any(|run| run.report.is_not_restored) {
            return Err(reasons::changed_a_record());
        }
        if probe.tries_flaws {
            return Ok(Next::Draft(flaws::cases(probe, self.runs, self.setting)));
        }
        let next = self.decide(probe);
        let went_wrong = match &next {
            Ok(Next::Again) => false,
            Ok(Next::Draft(_)) => first.report.has_thrown,
            Err(reason) => matches!(
                reason.kind,
                NoteKind::ProbeFailed | NoteKind::ProbeError | NoteKind::NoEffect
            ),
        };
        let is_after_another = first
            .report
            .shortcut
            .as_ref()
            .is_some_and(|own| !own.is_fresh);
        if went_wrong && is_after_another && next.is_err() {
            probe.needs_a_load = true;
            return Ok(Next::Again);
        }
        // A trace has no layout, so the link may be in a menu that is folded away.
        let failure = first.report.failure.as_ref();
        if failure.is_some_and(|own| own.stage == Stage::Action) && probe.go_by_address() {
            return Ok(Next::Again);
        }
        match permits::lacked_a_write(first, self.setting) {
            Some(reason) if went_wrong => Err(reason),
            _ => next,
        }
    }

    fn decide(&mut self, probe: &mut Probe) -> Result<Next, Reason> {
        let first = &self.runs[0];
        probe.rounds += 1;
        if !probe.is_patient && permits::held_back_only_the_background(first, self.setting) {
            probe.is_patient = true;
            return Ok(Next::Again);
        }
        // A form that sends nothing while it is unchanged shows only now that it holds a record.
        let mut held_back = first.report.own_writes().filter(|write| !write.sent);
        probe.has_seen_its_form &= probe.is_edit || !held_back.any(|write| write.replaces());
        if probe.tries_a_button() {
            formless::require_a_form(first)?;
        }
        let finds_a_form = self.finds_a_form(probe);
        let has_new_permit = permits::grant(probe, self.runs, self.setting)?;
        let next = if is_no_submit_button(probe, first) {
            probe.inputs.clear();
            probe.kind = ProbeKind::Control;
            Next::Again
        } else if finds_a_form {
            self.left = form::set_up(probe, first, self.setting, self.is_free);
            if let Some(at) = self
                .left
                .iter()
                .position(|(square, _)| *square == probe.square)
            {
                // The form's other gaps get a turn of their own.
                probe.inputs.clear();
                probe.action_square = probe.square.clone();
                return Err(self.left.remove(at).1);
            }
            self.sequels = queries::one_at_a_time(probe, first, self.setting.known.data_persists);
            Next::Again
        } else if has_new_permit {
            Next::Again
        } else {
            require_a_sound_run(probe, first)?;
            if formless::join_its_button(probe, first, self.setting)? {
                probe.viewpoints = vec![Variation::Valid];
                return Ok(Next::Again);
            }
            let known = &self.setting.known;
            let has_a_new_search = known.data_persists
                && retry::after_a_search(probe, first, known.today)
                || queries::give_data(probe, first, known.data_persists);
            match probe.kind {
                _ if has_a_new_search => Next::Again,
                ProbeKind::Form => self.judge_form(probe)?,
                _ => match self.judge_control(probe) {
                    Err(reason) if reason.kind == NoteKind::NoEffect => {
                        self.try_for_an_effect(probe, reason)?
                    }
                    case => Next::Draft(vec![case?]),
                },
            }
        };
        if matches!(next, Next::Again) {
            if probe.rounds >= MAX_ROUNDS {
                let suspect = probe
                    .inputs
                    .iter()
                    .filter(|input| input.refusals > 0)
                    .max_by_key(|input| (input.is_set(), input.refusals));
                return Err(suspect.map_or_else(unknown_outcome, |input| {
                    Reason::needs_a_value(input, &probe.page)
                }));
            }
            probe.viewpoints = match probe.kind {
                ProbeKind::Form => form::viewpoints(probe, first, self.setting),
                ProbeKind::Page | ProbeKind::Access => probe.viewpoints.clone(),
                ProbeKind::Control | ProbeKind::Field => {
                    vec![Variation::Valid; self.setting.known.valid_tries()]
                }
            };
        }
        Ok(next)
    }

    /// A button outside a `form`, or one that a script handles, shows by what it does whether it needs its fields.
    fn finds_a_form(&self, probe: &Probe) -> bool {
        let run = &self.runs[0];
        let needs_fields = run.report.failure.is_some()
            || !run.submission().complaints().is_empty()
            || run.report.has_held_back() && !label::adds(&probe.label);
        let is_in_a_form = run
            .probed
            .form
            .iter()
            .any(|field| field.control.form.is_some() || field.control.dialog.is_some());
        let is_implied = probe.hands_in
            && !run.opens_something()
            && (needs_fields || is_in_a_form && run.report.has_held_back());
        !probe.has_seen_its_form
            && !run.probed.form.is_empty()
            && (probe.kind == ProbeKind::Form || probe.kind == ProbeKind::Control && is_implied)
    }

    fn repeat(&self) -> Option<&Run<'_>> {
        self.runs
            .get(1)
            .filter(|run| run.viewpoint == Variation::Valid)
    }

    fn judge_control(&self, probe: &Probe) -> Result<Case, Reason> {
        let first = &self.runs[0];
        if probe.kind == ProbeKind::Page {
            require_arrival(probe, first)?;
        }
        let has_written = first.report.own_writes().next().is_some();
        if has_written && first.is_refused() {
            return Err(refused(first));
        }
        if self.repeat().is_some_and(|again| {
            again.report.failure.is_some()
                || again.fault().is_some()
                || has_written && again.is_refused()
        }) {
            return Err(works_once());
        }
        match case::valid(probe, first, self.repeat(), self.setting) {
            Some(case) if formless::only_read_back(probe, &case.parts[0].checks) => {
                Err(reasons::only_holds_its_text())
            }
            Some(case) => Ok(case),
            None if case::valid(probe, first, None, self.setting).is_some() => Err(works_once()),
            None => Err(no_effect()),
        }
    }

    /// Choosing what is chosen already, or clicking a read-only field, does nothing in a sound app.
    fn try_for_an_effect(&self, probe: &mut Probe, no_effect: Reason) -> Result<Next, Reason> {
        let first = &self.runs[0];
        if probe.is_read_only {
            return Err(reasons::is_read_only());
        }
        if !first.report.was_chosen {
            return Err(no_effect);
        }
        let judge = self.setting.judge;
        let is_harmless = |other: &&Control| judge.control(other, &probe.page).hazards().is_empty();
        let other = first.neighbour().filter(is_harmless);
        let other = other.filter(|_| probe.prelude.is_none());
        let other = other.ok_or_else(reasons::is_chosen_already)?;
        probe.prelude = Some(RouteStep::on(other, Call::Click, probe.action.tab));
        Ok(Next::Again)
    }

    fn judge_form(&mut self, probe: &mut Probe) -> Result<Next, Reason> {
        let (first, today) = (&self.runs[0], self.setting.known.today);
        let spoilt = self
            .runs
            .iter()
            .filter(|run| run.viewpoint.spoilt().is_some() && run.report.failure.is_none());
        let spoilt = spoilt
            .filter(|run| !run.report.has_held_back())
            .collect_vec();
        let sent = first.compared_with(&spoilt);
        let outcome = sent.outcome();
        let has_failed = first.report.failure.is_some();
        // An answer that bad input gets too may be a refusal in words that Othello does not know.
        let is_worth_other_values = match outcome {
            Some(outcome) => outcome != Outcome::Accepted,
            None => sent.is_answered_like_bad_input(),
        };
        if has_failed || is_worth_other_values {
            return retry::after_refusal(probe, first, today)
                .map(|()| Next::Again)
                .map_err(|blamed| match blamed {
                    Some(at) => Reason::needs_a_value(&probe.inputs[at], &probe.page),
                    None => refused(first),
                });
        }
        if outcome.is_none() {
            let mut changes = first.seen().changes();
            let shows_nothing = changes.all(|change| change.kind >= Aspect::Enabled);
            if shows_nothing && first.report.writes.is_empty() {
                return Err(no_effect());
            }
            return Err(unknown_outcome());
        }
        if let Some(again) = self.repeat()
            && (again.report.failure.is_some()
                || again.fault().is_some()
                || again.compared_with(&spoilt).outcome() != Some(Outcome::Accepted))
        {
            return retry::after_collision(probe, again, today)
                .then_some(Next::Again)
                .ok_or_else(works_once);
        }
        // Only the last try opens its record again, and removes it.
        let (last, earlier) = self
            .repeat()
            .map_or((first, None), |again| (again, Some(first)));
        let valid = case::valid(probe, last, earlier, self.setting).ok_or_else(no_effect)?;
        if self.with_refusals {
            self.sequels
                .extend(flaws::probe(probe, &valid, first, self.setting));
        }
        let is_wanted =
            !probe.only_for_viewpoints || variations::needs_a_valid_case(probe, self.setting);
        let cases = Vec::from_iter(is_wanted.then_some(valid));
        let dropped = probe
            .inputs
            .iter()
            .filter(|input| !input.is_set() && input.objection.is_some());
        self.left.extend(dropped.filter_map(|input| {
            Some((
                input.square.clone()?,
                Reason::needs_a_value(input, &probe.page),
            ))
        }));
        Ok(Next::Draft(cases))
    }
}

/// A `button` submits its form unless its markup says otherwise, but a script may give it another job.
fn is_no_submit_button(probe: &Probe, run: &Run) -> bool {
    let does_something_else = run.report.failure.is_none()
        && run.report.writes.is_empty()
        && !run.has_moved()
        && !run.submission().is_refused_by_browser();
    probe.kind == ProbeKind::Form
        && probe.has_a_rival
        && !probe.has_seen_its_form
        && probe.square == probe.action_square
        && does_something_else
}

fn require_a_sound_run(probe: &Probe, run: &Run) -> Result<(), Reason> {
    let waits_for_input =
        |message: &str| probe.has_seen_its_form && message.contains("not enabled");
    if let Some(failure) = run
        .report
        .failure
        .as_ref()
        .filter(|failure| !waits_for_input(&failure.message))
    {
        let error = excerpt(&failure.message, 200);
        return Err(Reason::new(
            NoteKind::ProbeFailed,
            match failure.stage {
                Stage::Route => tr!(
                    both,
                    "a probe could not follow its route: {error}",
                    "プローブが到達手順をたどれませんでした: {error}"
                ),
                Stage::Action => tr!(
                    both,
                    "a probe could not operate it: {error}",
                    "プローブで操作できませんでした: {error}"
                ),
            },
        ));
    }
    if run.probed.switches_language {
        let why = tr!(
            both,
            "it switches the app's language",
            "アプリの表示言語を切り替えます"
        );
        return Err(Reason::new(NoteKind::LeftAlone, why));
    }
    let (before, after) = run.urls();
    let is_elsewhere = before
        .zip(after)
        .is_some_and(|(before, after)| before.has_host() && after.origin() != before.origin());
    if run.report.leaves_the_app || is_elsewhere {
        return Err(Reason::new(
            NoteKind::LeftAlone,
            tr!(
                both,
                "it leads away from the app's origin",
                "アプリのオリジンの外に移動します"
            ),
        ));
    }
    match run.fault() {
        None if run.report.has_held_back() => Err(unknown_outcome()),
        None => Ok(()),
        Some(fault) => Err(Reason::new(
            NoteKind::ProbeError,
            tr!(
                both,
                "a probe met {fault}, so no draft was written",
                "プローブで {fault} が発生したため、ドラフトは作成していません"
            ),
        )),
    }
}

fn require_arrival(probe: &Probe, run: &Run) -> Result<(), Reason> {
    let path = run
        .urls()
        .1
        .as_ref()
        .map(urls::pattern::path_of)
        .unwrap_or_default();
    // A pattern may leave out a locale, or name a site.
    let wanted = urls::without_query(&probe.page)
        .rsplit('/')
        .take_while(|segment| !segment.is_empty());
    let mut found = path.rsplit('/');
    if wanted.into_iter().all(|wanted| {
        found
            .next()
            .is_some_and(|own| wanted.contains([':', '*']) || wanted.eq_ignore_ascii_case(own))
    }) || !probe.page.starts_with('/')
    {
        return Ok(());
    }
    let path = excerpt(&path, 120);
    Err(Reason::new(
        NoteKind::ProbeFailed,
        tr!(
            both,
            "the way to it ends at {path}",
            "たどった先は {path} でした"
        ),
    ))
}

fn refused(run: &Run) -> Reason {
    let status = run
        .report
        .own_writes()
        .filter_map(|write| write.status)
        .find(|&status| status >= 400);
    let said = run
        .submission()
        .complaints()
        .into_iter()
        .find(|complaint| complaint.is_text())
        .map(|complaint| excerpt(&complaint.value, 160));
    let said = said
        .or(status.map(|status| format!("HTTP {status}")))
        .map(|said| format!(": {said}"))
        .unwrap_or_default();
    Reason::new(
        NoteKind::LeftAlone,
        tr!(
            both,
            "the app refused it{said}",
            "アプリに拒否されました{said}"
        ),
    )
}
