//! Writes generated inputs and expected outputs, and loses nothing that a person made.
//!
//! A [`survey`] holds each case against what the [`workshop`] makes, a [`plan`] decides what may
//! change, and [`apply`] changes it. `check` shares the first step.

mod apply;
pub mod faults;
mod inline;
pub mod lock;
mod plan;
pub mod survey;
pub mod workshop;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::apply::Turn;
use self::lock::{Lock, entry_name};
use self::plan::Plan;
use self::survey::{Depth, Study};
use self::workshop::Workshop;
use crate::diagnostic::{Diagnostic, shown_path};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::judging::Engine;
use crate::problem::Problem;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// Write nothing.
    pub dry_run: bool,
    /// Replace even what a person wrote.
    pub force: bool,
}

/// A change that `regen` made, or with `--check` would make.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// The problem's id.
    pub problem: String,
    pub action: Action,
    /// Relative to the workspace.
    pub path: String,
    /// For an answer that stands in the spec, the name of its case.
    pub case: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    /// An absent file of a generated case comes back as problem.lock records it.
    Restore,
    Update,
    Remove,
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// What became of one problem.
#[derive(Debug, Default)]
pub struct Regenerated {
    pub cases: usize,
    pub changes: Vec<Change>,
    pub findings: Vec<Finding>,
    /// What the user should know, though nothing is wrong any more.
    pub notes: Vec<String>,
}

/// Brings a problem's files up to date. If any of its programs fails, or any input is invalid,
/// nothing changes.
pub fn regenerate(engine: &Engine, problem: &Problem, options: Options) -> Result<Regenerated> {
    let (lock, workshop) = (Lock::read(problem)?, Workshop::new(engine, problem));
    if problem.generate.is_empty() && lock.entries.is_empty() {
        problem.select_cases(&[])?;
    }
    survey::build_ahead(&workshop, &[])?;
    let studies = survey::survey(&workshop, &lock, survey::roster(problem), Depth::Full)?;
    let cases = studies.iter().filter(|study| !study.is_retired).count();
    let findings = faults::findings(problem, &studies);
    if !findings.is_empty() {
        return Ok(Regenerated { cases, findings, ..Regenerated::default() });
    }
    let plan = Plan::new(&workshop, &lock, &studies, options.force)?;
    let mut changes = plan.changes(problem, &lock);
    if options.dry_run {
        changes.retain(|change| change.action != Action::Restore);
    } else {
        apply::apply(&workshop, &lock, &plan)?;
    }
    let flaw = lock.flaw.map(|flaw| format!("{}: {}", problem.relative(&lock.path), flaw.cause));
    let released = (plan.released.iter())
        .map(|path| format!("{path} is no longer generated, and stays since it was edited"));
    let notes = flaw.into_iter().chain(released).collect();
    Ok(Regenerated { cases, changes, findings: plan.findings, notes })
}

/// Makes generated cases whose files are absent in the cache, and adds them to the problem. It
/// refuses any that is not what problem.lock records.
pub fn supply_absent_cases(engine: &Engine, problem: &mut Problem) -> Result<()> {
    if problem.generate.is_empty() {
        return Ok(());
    }
    let (lock, workshop) = (Lock::read(problem)?, Workshop::new(engine, problem));
    let lacks_a_file = |study: &Study<'_>| {
        let lacks_answer = study.case.answer.is_none() && workshop.can_solve();
        study.rule.is_some() && (study.is_absent || lacks_answer)
    };
    let (lacking, whole): (Vec<_>, _) = survey::roster(problem).into_iter().partition(lacks_a_file);
    // After an unfinished run, a new input may lie beside an old answer.
    match lock.flaw.as_ref().filter(|flaw| flaw.is_unfinished || !lacking.is_empty()) {
        Some(flaw) => return Err(out_of_date(problem, &lock, &flaw.cause)),
        None if lacking.is_empty() => return Ok(()),
        None => survey::build_ahead(&workshop, &[])?,
    }
    let studies = survey::survey(&workshop, &lock, lacking, Depth::Supply)?;
    if let Some(fault) = faults::findings(problem, &studies).first() {
        return Err(Error::Judge(format!("{}: {}", fault.path, fault.message)));
    }
    if let Some(entry) = studies.iter().find_map(|study| stale_entry(problem, &lock, study)) {
        let cause = format!("{entry} is absent, and is no longer made as it is recorded here");
        return Err(out_of_date(problem, &lock, &cause));
    }
    let findings = survey::loading_findings(problem, &studies);
    let supplied = studies.iter().filter_map(Study::supplied);
    let cases = whole.into_iter().map(|study: Study<'_>| study.case).chain(supplied).collect();
    drop(workshop);
    (problem.cases, problem.findings) = (cases, findings);
    problem.sort_cases();
    Ok(())
}

/// The lock's entry for an absent file of a generated case, if the file now comes out otherwise.
pub fn stale_entry(problem: &Problem, lock: &Lock, study: &Study<'_>) -> Option<String> {
    let entry = |place| entry_name(problem, &study.case.name, place);
    let (input, answer) = (entry(&study.case.input), study.answer_place());
    if lock.denies(&input, study.input()?.digest) {
        // The answer to an edited input has no hash to be held to.
        return study.is_absent.then_some(input);
    }
    let made = study.made.answer.as_ref().filter(|_| study.stored.answer.is_none())?;
    Some(entry(&answer)).filter(|entry| lock.denies(entry, made.digest))
}

fn out_of_date(problem: &Problem, lock: &Lock, cause: &str) -> Error {
    Diagnostic::new(format!("{}: {cause}", shown_path(&lock.path)))
        .help(format!("`judge regen {}` brings the cases up to date", problem.id))
        .into()
}
