//! Says which program is meant, and what it may see and do.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::relative_path;

#[derive(Debug, Clone)]
pub struct ProgramSpec {
    pub code: Code,
    pub role: Role,
    pub library: Arc<Library>,
    /// A language id that overrides what the source says.
    pub language: Option<String>,
    /// The main file or class of a folder.
    pub entry: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Code {
    /// The name of a built-in solver.
    Builtin(&'static str),
    /// A source, a folder of sources or an executable. The path is absolute.
    Path(PathBuf),
    /// A source with no file of its own. Its language must be given.
    Text(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A contestant's or a jury program. It may start no process.
    Submission,
    /// One of the problem's own programs.
    Own,
}

/// Folders that a program may include or import from.
#[derive(Debug, Clone, Default)]
pub struct Library {
    pub folders: Vec<PathBuf>,
    /// Files and folders inside `folders` that no program may see.
    pub secret: Vec<PathBuf>,
}

impl ProgramSpec {
    pub fn new(code: Code, role: Role, library: Arc<Library>) -> Self {
        Self { code, role, library, language: None, entry: None }
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.code {
            Code::Path(path) => Some(path),
            Code::Builtin(_) | Code::Text(_) => None,
        }
    }

    /// What reports call the program: its path from `root`, or `builtin:NAME`.
    pub fn name(&self, root: &Path) -> String {
        match &self.code {
            Code::Builtin(name) => format!("builtin:{name}"),
            Code::Path(path) => relative_path(path, root),
            Code::Text(_) => "(text)".to_owned(),
        }
    }
}

impl Library {
    /// This library and some more folders.
    pub fn with<'a>(self: &Arc<Self>, folders: impl IntoIterator<Item = &'a Path>) -> Arc<Self> {
        let mut library = Self::clone(self);
        for folder in folders {
            if !library.folders.iter().any(|known| known == folder) {
                library.folders.push(folder.to_owned());
            }
        }
        Arc::new(library)
    }
}
