//! Gets from what a user names to problems that are ready to judge with.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result, all_or_mistakes};
use crate::judging::Engine;
use crate::problem::Problem;
use crate::text::shown_path;
use crate::workspace::Workspace;
use crate::{package, survey};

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
    survey::supply_absent_cases(engine, problem)?;
    package::infer_time_limit(engine, problem)
}
