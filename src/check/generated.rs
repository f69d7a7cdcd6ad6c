//! Whether generators are repeatable, and whether what they made is current.

use std::collections::HashSet;

use crate::error::Result;
use crate::files::extension;
use crate::finding::{Code, Finding};
use crate::judging::ToolFailure;
use crate::problem::{Data, GenerateRule, Problem};
use crate::survey::faults::{self, Causes};
use crate::survey::lock::{Lock, entry_name};
use crate::survey::{CLOCK_TICK, Repeat, Study, Workshop, stale_entry};
use crate::text::some_of;

/// Runs generators a second time, unless the lock shows that an earlier run gave the same bytes.
pub fn test_repeatability(
    workshop: &Workshop<'_>,
    lock: &Lock,
    studies: &mut [Study<'_>],
) -> Result<()> {
    let repeats = workshop.examiner.engine.map(studies, |study| {
        let (Repeat::Untried(ended), Some((rule, index)), Some(made)) =
            (study.repeat, study.rule, &study.made.input)
        else {
            return Ok(study.repeat);
        };
        let entry = entry_name(workshop.problem, &study.case.name, &study.case.input);
        let is_old = lock.modified.is_some_and(|written| written + CLOCK_TICK < ended);
        if is_old && lock.records(&entry, made.digest) {
            return Ok(Repeat::Same);
        }
        match workshop.repeat(rule, index, made.digest, ended) {
            Err(ToolFailure::Broken(..)) => Ok(Repeat::Differs),
            other => other,
        }
    })?;
    for (study, repeat) in studies.iter_mut().zip(repeats) {
        study.repeat = repeat?;
    }
    Ok(())
}

/// Whether the input that is stored, or that the lock promises, is not the one that is made now.
pub fn is_stale(problem: &Problem, lock: &Lock, study: &Study<'_>) -> bool {
    let entry = || entry_name(problem, &study.case.name, &study.case.input);
    let breaks_promise =
        || study.made.input.as_ref().is_some_and(|made| lock.denies(&entry(), made.digest));
    study.is_retired || study.has_other_input() || study.is_absent && breaks_promise()
}

#[derive(PartialEq)]
enum Cause {
    /// With the line of the rule.
    Unstable(u64),
    Changed(u64),
    Unrecorded,
    Retired,
}

pub fn findings(workshop: &Workshop<'_>, lock: &Lock, studies: &[Study<'_>]) -> Vec<Finding> {
    let problem = workshop.problem;
    let is_edited = |study: &Study<'_>| {
        study.has_other_input()
            && study.stored.input.as_ref().is_some_and(|at| !workshop.is_regens(lock, study, at))
    };
    let (mut findings, mut causes) = (Vec::new(), Causes::new());
    for study in studies {
        let name = &*study.case.name;
        if study.is_retired {
            causes.add(Cause::Retired, name, || {
                let message = "no rule makes this file any more; `judge regen` removes it";
                problem.finding(Code::GeneratedStale, study.case.input.path(), message)
            });
        } else if is_edited(study) && study.repeat != Repeat::Differs {
            findings.extend(faults::edited_input(problem, study));
        } else if let Some((rule, _)) = study.rule
            && let Some((cause, finding)) = generated(problem, lock, study, rule)
        {
            causes.add(cause, name, || finding);
        }
    }
    findings.extend(causes.into_findings().chain(of_lock(problem, lock, studies)));
    findings
}

fn generated(
    problem: &Problem,
    lock: &Lock,
    study: &Study<'_>,
    rule: &GenerateRule,
) -> Option<(Cause, Finding)> {
    let (name, input) = (&study.case.name, study.made.input.as_ref()?);
    let at_rule = |code, message| problem.finding_in_spec(code, Some(rule.line), message);
    if study.repeat == Repeat::Differs {
        let message = format!(
            "two runs of the generator gave different inputs for {name}; it must depend on its \
             arguments alone, not on the clock or the system's randomness"
        );
        return Some((Cause::Unstable(rule.line), at_rule(Code::GeneratorUnstable, message)));
    }
    if study.has_other_input() {
        let message = "its rule now makes another input; run `judge regen`";
        let finding = problem.finding(Code::GeneratedStale, study.case.input.path(), message);
        return Some((Cause::Changed(rule.line), finding));
    }
    if lock.flaw.is_some() {
        return None;
    }
    if let Some(entry) = stale_entry(problem, lock, study) {
        let message = format!("{entry} no longer comes out as the lock records; run `judge regen`");
        return Some((Cause::Changed(rule.line), at_rule(Code::GeneratedStale, message)));
    }
    let absent_answer = study.made.answer.as_ref().filter(|_| study.stored.answer.is_none());
    let is_recorded =
        |place: &Data, digest| lock.records(&entry_name(problem, name, place), digest);
    if is_recorded(&study.case.input, input.digest)
        && absent_answer.is_none_or(|made| is_recorded(&study.answer_place(), made.digest))
    {
        return None;
    }
    let message =
        format!("the lock does not record {name}; run `judge regen`, and commit the lock");
    Some((Cause::Unrecorded, at_rule(Code::GeneratedStale, message)))
}

fn of_lock(problem: &Problem, lock: &Lock, studies: &[Study<'_>]) -> Option<Finding> {
    let stale = |cause: &str| {
        problem.finding(Code::GeneratedStale, &lock.path, format!("{cause}; run `judge regen`"))
    };
    if let Some(flaw) = &lock.flaw {
        return Some(stale(&flaw.cause).at_line(flaw.line));
    }
    let inputs: HashSet<_> =
        (studies.iter().filter(|study| study.rule.is_some() || study.is_retired))
            .map(|study| entry_name(problem, &study.case.name, &study.case.input))
            .collect();
    let is_idle = |entry: &&String| {
        entry.starts_with("cases/") && extension(entry.as_ref()) == "in" && !inputs.contains(*entry)
    };
    let has_retired = studies.iter().any(|study| study.is_retired);
    let idle: Vec<_> = lock.entries.keys().filter(is_idle).collect();
    (!idle.is_empty() && !has_retired)
        .then(|| stale(&format!("it records inputs that no rule makes: {}", some_of(&idle))))
}
