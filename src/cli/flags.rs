//! Flags that several commands share.

use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::Shell;
use super::shell::argument;
use crate::diagnostic::{Diagnostic, shown_path};
use crate::error::{Error, Result};
use crate::files;
use crate::language::Languages;
use crate::problem::{Problem, ProgramSpec};
use crate::program::{BuildFailure, language_of};
use crate::report::{self, Report};
use crate::sandbox::Isolation;

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Running programs")]
pub struct EngineFlags {
    /// How many programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Run everything again; builds stay cached
    #[arg(long)]
    pub no_cache: bool,
    /// How to keep programs apart from the machine
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    pub isolation: IsolationFlag,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum IsolationFlag {
    #[default]
    Auto,
    Namespaces,
    Landlock,
    None,
}

impl EngineFlags {
    pub fn jobs(&self) -> Option<NonZero<usize>> {
        NonZero::new(self.jobs?.into())
    }

    /// The level that was asked for, if one was.
    pub fn isolation(&self) -> Option<Isolation> {
        match self.isolation {
            IsolationFlag::Auto => None,
            IsolationFlag::Namespaces => Some(Isolation::Namespaces),
            IsolationFlag::Landlock => Some(Isolation::Landlock),
            IsolationFlag::None => Some(Isolation::None),
        }
    }
}

/// How to build a program that is named on the command line.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct ProgramFlags {
    /// The program's language, such as cpp17 or pypy [default: by comment or extension]
    #[arg(long, value_name = "ID")]
    pub lang: Option<String>,
    /// A folder that the program may include or import from; may be repeated
    #[arg(long, value_name = "DIR")]
    pub include: Vec<PathBuf>,
}

impl ProgramFlags {
    /// The program that a PROGRAM argument names.
    pub fn solution(
        &self,
        name: &Path,
        problem: &Problem,
        languages: &Languages,
    ) -> Result<ProgramSpec> {
        let path = files::locate(name).map_err(|error| {
            let message = format!("cannot find the program {}: {error}", shown_path(name));
            Diagnostic::new(message).help(files::similar_name(name))
        })?;
        self.applied_to(problem.solution(&path), languages)
    }

    /// Fails unless the program is then in a known language.
    pub fn applied_to(&self, mut spec: ProgramSpec, languages: &Languages) -> Result<ProgramSpec> {
        for name in &self.include {
            let folder = name.canonicalize().map_err(|error| Error::unreadable(name, error))?;
            if !folder.is_dir() {
                return Err(Error::unreadable(name, "it is not a folder"));
            }
            spec.library = spec.library.with([&*folder]);
        }
        if let Some(id) = &self.lang {
            spec.language = Some(languages.find(id)?.id.clone());
        }
        match language_of(&spec, languages) {
            Err(BuildFailure::Unrecognised(mistake)) => Err(mistake.into()),
            Err(BuildFailure::Judge(error)) => Err(error),
            _ => Ok(spec),
        }
    }

    /// These flags again, for a command to suggest.
    pub fn words(&self) -> Vec<String> {
        let lang = self.lang.iter().flat_map(|id| ["--lang".to_owned(), id.clone()]);
        lang.chain(
            self.include.iter().flat_map(|folder| ["--include".to_owned(), argument(folder)]),
        )
        .collect()
    }
}

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Write the report as JSON; `-` prints it, and nothing else, on standard output
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the report as JUnit XML, for CI servers
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the report as one self-contained web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

type Format = fn(&Report, &mut dyn Write) -> io::Result<()>;

impl ReportFlags {
    /// Call this before any work, so that none is wasted on a report that cannot be written.
    pub fn prepare(&self, shell: &Shell, languages: &Languages) -> Result<()> {
        self.wanted().try_for_each(|(path, _)| prepare_output(path, shell, languages))
    }

    pub fn is_any_wanted(&self) -> bool {
        self.wanted().next().is_some()
    }

    /// Writes every report that it can, and then fails if there was one that it could not.
    pub fn write(&self, report: &Report, shell: &Shell) -> Result<()> {
        let written = self
            .wanted()
            .map(|(path, format)| write_output(path, shell, |out| format(report, out)));
        written.collect::<Vec<_>>().into_iter().collect()
    }

    fn wanted(&self) -> impl Iterator<Item = (&Path, Format)> {
        let formats: [(_, Format); 3] = [
            (&self.json, Report::write_json),
            (&self.junit, report::junit::write),
            (&self.html, report::html::write),
        ];
        formats.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }
}

/// Checks the FILE of a report flag.
pub fn prepare_output(path: &Path, shell: &Shell, languages: &Languages) -> Result<()> {
    if path == "-" {
        if shell.console.is_reserved() {
            return Err(Error::invalid("only one report can go to standard output"));
        }
        shell.console.reserve_standard_output();
        return Ok(());
    }
    // `--json sol.cpp`, with the report's name forgotten, must not destroy the program.
    let is_work = languages.for_extension(path).is_some()
        || ["in", "ans", "toml", "lock", "h", "hpp", "yaml", "zip"]
            .contains(&&*files::extension(path))
        || files::is_executable_file(path);
    let refusal = if path.is_dir() {
        "it is a folder"
    } else if path.is_file() && is_work {
        "that would replace a program or a problem's file"
    } else if path.ancestors().skip(1).any(Path::is_file) {
        "a file is in the way"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("cannot write a report to {}: {refusal}", shown_path(path)))
        .help("give the flag a file of its own, as in `--json report.json`".to_owned())
        .into())
}

/// Writes to the FILE of a report flag.
pub fn write_output(
    path: &Path,
    shell: &Shell,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if path == "-" {
        shell.console.emit(write);
        return Ok(());
    }
    files::write_whole(path, write).map_err(|error| Error::unwritable(path, error))
}
