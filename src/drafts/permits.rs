//! What a probe may send or confirm in its next round.

use super::known::endpoint;
use super::probe::{Probe, ProbeKind};
use super::reasons::{self, Reason};
use super::run::Run;
use super::sent;
use super::setting::Setting;
use crate::config::Hazard;
use crate::evidence::NoteKind;
use crate::evidence::probe;
use crate::judge::purpose::harm::Action;
use crate::lang::tr;
use crate::text::excerpt;

/// Whether all that the action seems to have sent is what pages send by themselves, in which case it may only have come late.
pub fn held_back_only_the_background(run: &Run, setting: &Setting) -> bool {
    let mut writes = run.report.own_writes().peekable();
    writes.peek().is_some()
        && writes.all(|write| {
            let page = &run.probed.url_before;
            let endpoint = endpoint(&write.method, &write.url, &write.operation, page);
            !write.sent && endpoint.is_some_and(|own| setting.known.background.contains(&own))
        })
}

/// `None` if the hazards are allowed.
fn not_allowed(write: &probe::Write, hazards: &[Hazard], setting: &Setting) -> Option<Reason> {
    let request = excerpt(&sent::describe(write), 120);
    Reason::of_hazards(hazards, &setting.config.allow, || match &*write.method {
        "SOCKET" => tr!(both, "its message to a socket", "ソケットへの送信"),
        "WORKER" => tr!(both, "its use of a worker", "ワーカーの使用"),
        _ => tr!(both, "its request {request}", "リクエスト {request}"),
    })
}

/// The reason to give for a probe that went wrong, if its page or its route had to do without a write.
/// The app is then not to blame.
pub fn lacked_a_write(run: &Run, setting: &Setting) -> Option<Reason> {
    not_allowed(run.report.lacks()?, &[Hazard::Write], setting)
}

/// Lets the next round do what this one held back, if the judge of hazards agrees. False if it held nothing back.
pub fn grant(probe: &mut Probe, runs: &[Run], setting: &Setting) -> Result<bool, Reason> {
    let (judge, allowed) = (setting.judge, &setting.config.allow);
    let mut is_new = false;
    for run in runs.iter().filter(|run| run.viewpoint.change().is_none()) {
        if let Some(dialog) = run.report.declined() {
            let question = excerpt(&dialog.message, 120);
            if dialog.kind == "prompt" {
                let why = tr!(
                    both,
                    "it prompts for a text: {question}",
                    "テキストの入力を求められます: {question}"
                );
                return Err(Reason::new(NoteKind::LeftAlone, why));
            }
            let evidence = || {
                tr!(
                    both,
                    "its question \"{question}\"",
                    "確認メッセージ「{question}」"
                )
            };
            let answer = Action {
                question: Some(&dialog.message),
                ..Action::default()
            };
            Reason::of_hazards(&answer.hazards(), allowed, evidence).map_or(Ok(()), Err)?;
            is_new |= !std::mem::replace(&mut probe.accepts, true);
        }
        for write in run.report.writes.iter().filter(|write| !write.sent) {
            // Messages are held back only while writes are not allowed, and need no permit once they are.
            if write.is_a_message() {
                not_allowed(write, &[Hazard::Write], setting).map_or(Ok(()), Err)?;
                is_new = true;
                continue;
            }
            let url = url::Url::parse(&write.url).ok();
            let path = url
                .as_ref()
                .map_or("", |url| &url[url::Position::BeforePath..]);
            let address = format!("{path}#{}", write.operation);
            let label =
                (probe.kind != ProbeKind::Page || !write.is_unasked).then_some(&*probe.label);
            let hazards = judge.write(&write.method, &address, label).hazards();
            not_allowed(write, &hazards, setting).map_or(Ok(()), Err)?;
            let has_its_own_record = probe.route.iter().any(|step| !step.writes.is_empty());
            let may_delete = has_its_own_record || setting.known.data_is_reset;
            if !may_delete && (hazards.contains(&Hazard::Delete) || probe.accepts) {
                return Err(reasons::not_its_record());
            }
            let permit = endpoint(
                &write.method,
                &write.url,
                &write.operation,
                &run.probed.url_before,
            );
            let permit = permit.filter(|permit| !probe.permits.contains(permit));
            is_new |= permit.is_some();
            probe.permits.extend(permit);
        }
    }
    Ok(is_new)
}
