//! Other judges, given the same problem. Each is run once, and only if it is on PATH.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::json;
use walkdir::WalkDir;

use crate::Result;
use crate::lab::{Lab, ensure};
use crate::table::PeerTime;

/// Both default to PyPy, which starts more slowly than the CPython that we and the floor use.
const PROBLEMTOOLS_PYTHON: &str =
    "python3:\n  compile: 'python3 -m py_compile {files}'\n  run: 'python3 \"{mainfile}\"'\n";
const BAPCTOOLS_PYTHON: &str = "python3:\n  name: 'Python 3'\n  priority: 2000\n  files: '*.py'\n  \
    compile: 'python3 -m py_compile {files}'\n  run: 'python3 {mainfile}'\n";

pub struct Peers<'a> {
    lab: &'a Lab,
    id: &'a str,
    jobs: usize,
}

impl<'a> Peers<'a> {
    pub fn new(lab: &'a Lab, id: &'a str, jobs: usize) -> Self {
        Self { lab, id, jobs }
    }

    /// online-judge-tools on one executable, then the others on the jury's programs.
    pub fn run(&self, executable: &str, cases: usize) -> Result<Vec<PeerTime>> {
        self.write_packages()?;
        // BAPCtools builds its own validator on first use, which is no part of running cases.
        self.time("BAPCtools", "bt", || self.bapctools("data/secret/1.in"));
        let oj = self.time("oj", "oj", || self.oj(executable, cases));
        Ok(oj.into_iter().chain(self.check()?).collect())
    }

    /// problemtools and BAPCtools, on the problem as it now is, with what they kept from before.
    pub fn check(&self) -> Result<Vec<PeerTime>> {
        self.write_packages()?;
        let problemtools = self.time("problemtools", "verifyproblem", || self.problemtools());
        Ok(problemtools
            .into_iter()
            .chain(self.time("BAPCtools", "bt", || self.bapctools("")))
            .collect())
    }

    fn time(
        &self,
        name: &'static str,
        program: &str,
        run: impl FnOnce() -> Result<Duration>,
    ) -> Option<PeerTime> {
        let wanted = self.lab.with_peers && which::which(program).is_ok();
        wanted.then(|| (name, run().inspect_err(|error| eprintln!("{name} failed: {error}")).ok()))
    }

    fn oj(&self, executable: &str, cases: usize) -> Result<Duration> {
        // It asks PyPI for a newer version unless it believes that it has just done so.
        let fresh =
            json!({"time": SystemTime::UNIX_EPOCH.elapsed()?.as_secs(), "version": "0.0.0"});
        let versions = json!({"online-judge-tools": fresh, "online-judge-api-client": fresh});
        self.lab.write("home/online-judge-tools/pypi.json", versions.to_string())?;
        self.link(&format!("problems/{}/cases", self.id), "oj", "out")?;
        let jobs = if self.jobs > 1 { format!("-j {}", self.jobs) } else { String::new() };
        self.finish(
            ".",
            &format!("oj test -d oj -c {executable} {jobs}"),
            &format!("{cases} cases"),
        )
    }

    fn problemtools(&self) -> Result<Duration> {
        self.lab.write("home/problemtools/languages.yaml", PROBLEMTOOLS_PYTHON)?;
        let line = format!("verifyproblem {} -p submissions -t 20 -j {}", self.id, self.jobs);
        self.finish("problemtools", &line, "OK: AC")
    }

    fn bapctools(&self, only: &str) -> Result<Duration> {
        self.lab.write("bapctools/languages.yaml", BAPCTOOLS_PYTHON)?;
        let statement = format!("\\problemname{{{}}}\n", self.id);
        self.lab.write(&format!("bapctools/{}/statement/problem.en.tex", self.id), statement)?;
        // Its sanity checks refuse an output of more than 20 MiB.
        let flags = "--no-generate --no-bar --no-test-case-sanity-checks";
        let line = format!("bt run {flags} -j {} {only}", self.jobs);
        self.finish(&format!("bapctools/{}", self.id), &line, " AC ")
    }

    /// Times a peer, which must succeed and print `proof` of having judged.
    fn finish(&self, folder: &str, line: &str, proof: &str) -> Result<Duration> {
        let home = self.lab.path("home");
        let mut command = self.lab.command(line)?;
        command.current_dir(self.lab.path(folder));
        command.envs(["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TMPDIR"].map(|name| (name, &home)));
        fs::create_dir_all(&home)?;
        let sample = self.lab.finish(&mut command, 0, false)?;
        ensure(self.lab.printed()?.contains(proof), &format!("`{line}` did not print `{proof}`"))?;
        Ok(sample.time)
    }

    fn write_packages(&self) -> Result<()> {
        self.package("problemtools", "legacy")?;
        self.package("bapctools", "2025-09")
    }

    /// Lays the problem out as a Kattis package.
    fn package(&self, folder: &str, version: &str) -> Result<()> {
        let (id, root) = (self.id, format!("{folder}/{}", self.id));
        let time_limit = if version == "legacy" { "" } else { "  time_limit: 20\n" };
        let settings = format!(
            "problem_format_version: {version}\nname: {id}\n\
             uuid: 00000000-0000-4000-8000-000000000000\nlimits:\n  output: 1024\n{time_limit}"
        );
        self.lab.write(&format!("{root}/problem.yaml"), settings)?;
        self.link(&format!("problems/{id}/cases"), &format!("{root}/data/secret"), "ans")?;
        self.link(&format!("submissions/{id}"), &format!("{root}/submissions"), "ans")
    }

    /// Hard-links the files that `to` lacks, with the answers under the extension given.
    fn link(&self, from: &str, to: &str, answers: &str) -> Result<()> {
        let from = self.lab.path(from);
        for entry in WalkDir::new(&from) {
            let entry = entry?;
            let mut name = Path::new(to).join(entry.path().strip_prefix(&from)?);
            if name.extension().is_some_and(|extension| extension == "ans") {
                name.set_extension(answers);
            }
            if entry.file_type().is_file() && !self.lab.path(&name).exists() {
                fs::hard_link(entry.path(), self.lab.new_path(name)?)?;
            }
        }
        Ok(())
    }
}
