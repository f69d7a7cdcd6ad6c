//! Writes generated inputs and expected outputs.

use crate::error::Result;
use crate::judging::Engine;
use crate::problem::Problem;

/// Makes generated cases whose files are absent in the cache, and adds them to the problem.
pub fn supply_absent_cases(_engine: &Engine, _problem: &mut Problem) -> Result<()> {
    Ok(())
}
