//! The flags that name report files, and the writing of those files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Shell;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files;
use crate::language::Languages;
use crate::report::{self, Report};
use crate::text::shown_path;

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
        || ["in", "ans", "toml", "lock", "yaml", "zip"].contains(&&*files::extension(path))
        || files::is_header(path)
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
