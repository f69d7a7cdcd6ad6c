//! A temporary workspace for one workload, and the commands that run in it.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::measure::{self, Sample};
use crate::{Options, Result};

/// Both the judge and its floor use this many cores, unless a workload says otherwise.
pub const JOBS: usize = 2;

pub struct Lab {
    folder: TempDir,
    search_path: OsString,
    smoke: bool,
    pub with_peers: bool,
}

impl Lab {
    pub fn new(options: &Options) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        let folder = builder.prefix("judge-bench-").disable_cleanup(options.keep).tempdir()?;
        if options.keep {
            eprintln!("keeping {}", folder.path().display());
        }
        let search_path = search_path()?;
        Ok(Self { folder, search_path, smoke: options.smoke, with_peers: !options.no_peers })
    }

    /// The size to measure at, or the one for a smoke test.
    pub fn size(&self, full: usize, smoke: usize) -> usize {
        if self.smoke { smoke } else { full }
    }

    pub fn rounds(&self, full: usize) -> usize {
        self.size(full, 1)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The path of a new file, with the folders above it made.
    pub fn new_path(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().ok_or("a file needs a folder")?)?;
        Ok(path)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.new_path(name)?, content)?)
    }

    /// Removes a folder, if it is there.
    pub fn clear(&self, name: &str) -> Result<()> {
        if self.path(name).exists() {
            fs::remove_dir_all(self.path(name))?;
        }
        Ok(())
    }

    /// Builds a static executable from C, as the judge would.
    pub fn compile(&self, name: &str, source: &str) -> Result<()> {
        self.write(&format!("{name}.c"), source)?;
        self.time(&format!("cc -O2 -static -o {name} {name}.c")).map(drop)
    }

    /// A command from words that spaces separate, with its output kept for [`Self::printed`].
    pub fn command(&self, line: &str) -> Result<Command> {
        let mut words = line.split_whitespace();
        let mut command = Command::new(match words.next().ok_or("an empty command")? {
            "judge" => env!("CARGO_BIN_EXE_judge").into(),
            local if local.starts_with("./") => self.path(local),
            installed => installed.into(),
        });
        let log = File::create(self.path("printed"))?;
        command.args(words).current_dir(self.folder.path());
        command.stdin(Stdio::null()).stderr(log.try_clone()?).stdout(log);
        command.env("PATH", &self.search_path).env("JUDGE_CACHE_DIR", self.path("cache"));
        // Cargo's library path would slow the start of every dynamic executable.
        command.env_remove("LD_LIBRARY_PATH");
        Ok(command)
    }

    /// What the last command wrote to both of its streams.
    pub fn printed(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.path("printed"))?).into_owned())
    }

    /// Times a command that must succeed.
    pub fn time(&self, line: &str) -> Result<Sample> {
        self.finish(&mut self.command(line)?, 0, false)
    }

    /// Times a command that must exit with `code`.
    pub fn finish(&self, command: &mut Command, code: i32, watch_memory: bool) -> Result<Sample> {
        let (status, sample) = measure::run(command, watch_memory)
            .map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
        if status.code() == Some(code) {
            return Ok(sample);
        }
        let printed = self.printed()?;
        let lines: Vec<&str> = printed.lines().collect();
        let end = lines[lines.len().saturating_sub(20)..].join("\n");
        Err(format!("{command:?} ended with {status}, not {code}:\n{end}").into())
    }

    /// Runs the judge, which must exit with `code` and must have isolated its programs.
    pub fn judge(&self, arguments: &str, code: i32, watch_memory: bool) -> Result<(Sample, Value)> {
        let mut command = self.command(&format!("judge {arguments} --json report.json"))?;
        let sample = self.finish(&mut command, code, watch_memory)?;
        let report: Value = serde_json::from_slice(&fs::read(self.path("report.json"))?)?;
        fs::remove_file(self.path("report.json"))?;
        ensure(report["isolation"] != "none", "the judge ran without isolation")?;
        Ok((sample, report))
    }
}

/// PATH, with Python's real folder first. A version manager's shim takes several times as long to
/// start as Python does, which would slow the floor and the peers and so flatter the judge.
fn search_path() -> Result<OsString> {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = asked.map(|it| PathBuf::from(String::from_utf8_lossy(&it.stdout).trim_end()));
    let first = python.ok().and_then(|python| Some(python.parent()?.to_owned()));
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(first.into_iter().chain(env::split_paths(&path)))?)
}

pub fn ensure(holds: bool, complaint: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(complaint.into()) }
}

/// Every case of every program in a report.
pub fn cases(report: &Value) -> impl Iterator<Item = &Value> {
    let results = report["results"].as_array().into_iter().flatten();
    results.filter_map(|result| result["cases"].as_array()).flatten()
}

/// Fails unless `expected` cases of the report got `verdict` in this run, not from the cache.
pub fn ensure_fresh(report: &Value, verdict: &str, expected: usize) -> Result<()> {
    let found =
        cases(report).filter(|it| it["verdict"] == verdict && it["cached"] == false).count();
    ensure(found == expected, &format!("{found} cases were run and got {verdict}, not {expected}"))
}
