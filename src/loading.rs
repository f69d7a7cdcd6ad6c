//! Gets from what a user names to problems that are ready to judge with.

use std::path::{Path, PathBuf};

use globset::Glob;

use crate::diagnostic::{Diagnostic, shown_path};
use crate::error::{Error, Result, all_or_mistakes};
use crate::judging::Engine;
use crate::problem::Problem;
use crate::text::{did_you_mean, printable};
use crate::workspace::Workspace;
use crate::{package, regen};

/// Reads the problem at a path that [`Workspace::locate_problem`] gave.
pub fn read(workspace: &Workspace, path: &Path) -> Result<Problem> {
    package::read(workspace, path)?.map_or_else(|| workspace.read_problem(path), Ok)
}

/// The problem that a PROBLEM argument names, and its workspace.
pub fn one(name: &Path) -> Result<(Workspace, Problem)> {
    let workspace = Workspace::of_problem(name)?;
    let problem = read(&workspace, &workspace.locate_problem(name)?)?;
    Ok((workspace, problem))
}

/// The problems that are named, or with no names all of the workspace's.
pub fn several(names: &[PathBuf]) -> Result<(Workspace, Vec<Problem>)> {
    let workspace =
        names.first().map_or_else(Workspace::current, |name| Workspace::of_problem(name))?;
    let problems = named_in(&workspace, names)?;
    Ok((workspace, problems))
}

/// Like [`several`], in a given workspace. The mistakes of all the specs come together.
pub fn named_in(workspace: &Workspace, names: &[PathBuf]) -> Result<Vec<Problem>> {
    let mut paths = match names {
        [] => workspace.problem_paths()?,
        _ => all_or_mistakes(names.iter().map(|name| workspace.locate_problem(name)))?,
    };
    if paths.is_empty() {
        let message =
            format!("there are no problems in {}", shown_path(&workspace.problems_folder()));
        return Err(Diagnostic::new(message)
            .help("start one with `judge new ID`".to_owned())
            .into());
    }
    let mut seen = std::collections::HashSet::new();
    paths.retain(|path| seen.insert(path.clone()));
    let problems = all_or_mistakes(paths.iter().map(|path| read(workspace, path)))?;
    for (index, problem) in problems.iter().enumerate() {
        if let Some(twin) = problems[..index].iter().position(|other| other.id == problem.id) {
            let (a, b) = (shown_path(&paths[twin]), shown_path(&paths[index]));
            return Err(Error::invalid(format!(
                "{a} and {b} are both the problem `{}`",
                problem.id
            )));
        }
    }
    Ok(problems)
}

/// Adds what only running programs can give: absent generated cases, and an inferred time limit.
pub fn complete(engine: &Engine, problem: &mut Problem) -> Result<()> {
    regen::supply_absent_cases(engine, problem)?;
    package::infer_time_limit(engine, problem)
}

/// The indices of the cases that any pattern selects; with no patterns, of all. Never none.
pub fn select_cases(problem: &Problem, patterns: &[String]) -> Result<Vec<usize>> {
    if problem.cases.is_empty() {
        let folder = shown_path(&problem.cases_folder);
        return Err(Diagnostic::new(format!("{} has no cases", problem.id))
            .help(format!("put NAME.in and NAME.ans in {folder}, or a [[case]] in problem.toml"))
            .into());
    }
    if patterns.is_empty() {
        return Ok((0..problem.cases.len()).collect());
    }
    let mut selected =
        all_or_mistakes(patterns.iter().map(|pattern| matching(problem, pattern)))?.concat();
    selected.sort_unstable();
    selected.dedup();
    Ok(selected)
}

/// A pattern is a case's name, its input's path, a folder of cases, or else a glob.
fn matching(problem: &Problem, pattern: &str) -> Result<Vec<usize>> {
    let file = crate::files::locate(Path::new(pattern)).ok().filter(|path| path.is_file());
    let is_named = |case: &crate::problem::Case| {
        case.name == pattern || Some(case.input.path()) == file.as_deref()
    };
    if let Some(index) = problem.cases.iter().position(is_named) {
        return Ok(vec![index]);
    }
    let glob =
        Glob::new(pattern).map_err(|error| Error::invalid(error.to_string()))?.compile_matcher();
    let folder = format!("{}/", pattern.trim_end_matches('/'));
    let names = || problem.cases.iter().map(|case| case.name.as_str());
    let found: Vec<_> = (names().enumerate())
        .filter_map(|(index, name)| {
            (name.starts_with(&folder) || glob.is_match(name)).then_some(index)
        })
        .collect();
    if found.is_empty() {
        let help = did_you_mean(pattern, names())
            .unwrap_or(format!("`judge list {}` shows its cases", problem.id));
        let message = format!("{} has no case `{}`", problem.id, printable(pattern));
        return Err(Diagnostic::new(message).help(help).into());
    }
    Ok(found)
}

/// Refuses to go on if one of these cases could only get a JE for want of an answer.
pub fn require_answers(problem: &Problem, cases: &[usize]) -> Result<()> {
    let lacking =
        cases.iter().map(|&index| &problem.cases[index]).find(|case| case.answer.is_none());
    match lacking.filter(|_| problem.needs_answers() && problem.reference.is_none()) {
        None => Ok(()),
        Some(case) => {
            let message = format!(
                "the case `{}` ({}) has no answer",
                case.name,
                shown_path(case.input.path())
            );
            Err(Diagnostic::new(message)
                .help("add its answer, or a `reference` to problem.toml".to_owned())
                .into())
        }
    }
}
