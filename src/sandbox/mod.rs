//! Runs one command under limits and in isolation, and reports the facts.

mod request;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use request::*;

/// How to set up a [`Sandbox`].
#[derive(Debug, Clone)]
pub struct SandboxOptions {
    /// The `judge` binary, which is run again as each worker's supervisor.
    pub helper: PathBuf,
    /// `None` picks the strongest level that works here.
    pub isolation: Option<Isolation>,
    /// Folders that no program may see, even where they lie inside a visible one.
    pub hidden: Vec<PathBuf>,
}

/// A pool of long-lived supervisors, shared by all threads.
pub struct Sandbox {}

impl Sandbox {
    pub fn open(_options: SandboxOptions) -> Result<Self, SandboxError> {
        todo!()
    }

    pub fn isolation(&self) -> Isolation {
        todo!()
    }

    /// What this level cannot promise for these hidden folders, in words for the user.
    pub fn warnings(&self) -> Vec<String> {
        todo!()
    }

    /// Where a program finds the folder given as [`RunRequest::program_folder`].
    pub fn program_folder_inside(&self, _folder: &Path) -> PathBuf {
        todo!()
    }

    /// Starts a run. `read_output` may read as much of its standard output as it likes; the rest
    /// is counted and dropped.
    pub fn run<T>(
        &self,
        _request: &RunRequest<'_>,
        _read_output: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<(RunOutcome, T), SandboxError> {
        todo!()
    }

    /// Runs two programs, each reading what the other writes. Their `stdin` is not used.
    pub fn converse(
        &self,
        _program: &RunRequest<'_>,
        _interactor: &RunRequest<'_>,
        _interactor_accepts: &dyn Fn(Exit) -> bool,
    ) -> Result<Dialogue, SandboxError> {
        todo!()
    }
}

/// If this process was started as a supervisor, serves as one and never returns.
pub fn serve_if_helper() {}

/// The judge's own failure to run something. It is never the program's fault.
#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("{level} isolation is not available: {cause}. {cure}")]
    Unavailable { level: Isolation, cause: String, cure: String },
    /// The command could not be executed at all.
    #[error("cannot start {}: {source}", command.display())]
    Exec { command: PathBuf, source: io::Error },
    /// [`RunRequest::cancelled`] asked for the run to end, and it has.
    #[error("the run was cancelled")]
    Cancelled,
    #[error("cannot {action}: {source}")]
    System { action: String, source: io::Error },
}
