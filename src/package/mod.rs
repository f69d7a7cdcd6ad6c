//! Other judges' problem packages.

use std::path::Path;

use crate::error::Result;
use crate::judging::Engine;
use crate::problem::Problem;
use crate::workspace::Workspace;

/// The problem at `path`, if that is a package.
pub fn read(_workspace: &Workspace, _path: &Path) -> Result<Option<Problem>> {
    Ok(None)
}

/// Gives a package that states no time limit the one that its submissions imply.
pub fn infer_time_limit(_engine: &Engine, _problem: &mut Problem) -> Result<()> {
    Ok(())
}
