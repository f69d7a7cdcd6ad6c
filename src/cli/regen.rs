//! `judge regen`.

use super::{Outcome, Shell};
use crate::error::{Error, Result};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args, _shell: &Shell) -> Result<Outcome> {
    Err(Error::invalid("this command is not built yet"))
}
