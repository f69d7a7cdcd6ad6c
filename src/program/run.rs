//! Turns a built program and what it is to be given into a request to the sandbox.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::sources::Layout;
use super::{Content, Form, Program, Runner, SOLVER_ARGUMENT};
use crate::error::{Error, Result};
use crate::language::Values;
use crate::limits::Limits;
use crate::problem::Role;
use crate::sandbox::{
    Dialogue, Exit, KeptFolder, Processes, RunOutcome, RunRequest, SandboxError, Source, StagedFile,
};
use crate::units::ByteSize;

/// The two folders of a build, both while it is made and while it runs.
pub const SOURCE_FOLDER: &str = "src";
pub const OUTPUT_FOLDER: &str = "out";

/// What one run of a program is given.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub stdin: Source<'a>,
    pub limits: Limits,
    pub arguments: &'a [String],
    pub files: &'a [StagedFile<'a>],
    pub keep: Option<KeptFolder<'a>>,
    /// When this says so, the run ends with [`Error::Interrupted`].
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Invocation<'a> {
    pub fn new(stdin: Source<'a>, limits: Limits) -> Self {
        Self { stdin, limits, arguments: &[], files: &[], keep: None, cancelled: &never }
    }
}

pub fn never() -> bool {
    false
}

impl Runner {
    /// The `judge` binary.
    pub fn helper(&self) -> &Path {
        &self.helper
    }

    /// `read_output` reads as much as it likes of what the program prints, while it runs.
    pub fn run<T>(
        &self,
        program: &Program,
        invocation: &Invocation<'_>,
        read_output: impl FnOnce(&mut dyn Read) -> T,
    ) -> Result<(RunOutcome, T)> {
        self.with_request(program, invocation, |request| self.sandbox.run(request, read_output))
            .map_err(sandbox_failure)
    }

    /// What a program wrote of itself, such as a traceback, with the name that its author gave it.
    pub fn in_own_words(&self, program: &Program, said: &str) -> String {
        let Form::Built(built) = &program.form else { return said.to_owned() };
        let bases = [self.sandbox.program_folder_inside(&built.folder.path), PathBuf::new()];
        bases.iter().fold(said.to_owned(), |text, base| {
            built.layout.in_own_words(&text, base, &built.main_name)
        })
    }

    /// Runs a program and keeps all that it prints.
    pub fn capture(
        &self,
        program: &Program,
        invocation: &Invocation<'_>,
    ) -> Result<(RunOutcome, Content)> {
        let (outcome, output) =
            self.run(program, invocation, |output| Content::collect(output, &self.cache))?;
        Ok((outcome, output.map_err(|error| self.cache.unwritable(error))?))
    }

    /// Runs a program against an interactor.
    pub fn converse(
        &self,
        program: (&Program, &Invocation<'_>),
        interactor: (&Program, &Invocation<'_>),
        interactor_accepts: &dyn Fn(Exit) -> bool,
    ) -> Result<Dialogue> {
        self.with_request(program.0, program.1, |program| {
            self.with_request(interactor.0, interactor.1, |interactor| {
                self.sandbox.converse(program, interactor, interactor_accepts)
            })
        })
        .map_err(sandbox_failure)
    }

    pub(super) fn or_interrupted<'a>(
        &'a self,
        cancelled: &'a (dyn Fn() -> bool + Sync),
    ) -> impl Fn() -> bool + Sync + 'a {
        let interrupt = &self.interrupt;
        move || interrupt.is_requested() || cancelled()
    }

    fn with_request<T>(
        &self,
        program: &Program,
        invocation: &Invocation<'_>,
        start: impl FnOnce(&RunRequest<'_>) -> T,
    ) -> T {
        let mut limits = invocation.limits;
        let (mut command, environment, toolchain, program_folder, data) = match &program.form {
            Form::Builtin(name) => {
                let command = vec![self.helper.clone().into(), SOLVER_ARGUMENT.into(), name.into()];
                (command, Vec::new(), std::slice::from_ref(&self.helper), None, Vec::new())
            }
            Form::Built(built) => {
                let (folder, layout) = (&*built.folder.path, &built.layout);
                let inside = self.sandbox.program_folder_inside(folder);
                let (command, environment) =
                    layout.command(&built.toolchain.run, &inside, &built.main_class, limits.memory);
                let environment = [&built.toolchain.environment[..], &environment].concat();
                limits.memory = limits.memory + layout.language.memory_allowance;
                let data = (layout.data.iter())
                    .map(|(name, file)| (name, folder.join(SOURCE_FOLDER).join(file)))
                    .collect();
                (command, environment, &built.toolchain.paths[..], Some(folder), data)
            }
        };
        command.extend(invocation.arguments.iter().map(OsString::from));
        let mut files = invocation.files.to_vec();
        for (name, file) in &data {
            if !files.iter().any(|given| given.name == *name) {
                files.push(StagedFile { name, content: Source::File(file), executable: false });
            }
        }
        let (processes, scratch) = match program.role {
            Role::Submission => (Processes::Denied, ByteSize::from_mib(64)),
            Role::Own => (Processes::Allowed, ByteSize::from_mib(512)),
        };
        start(&RunRequest {
            command: &command,
            environment: &environment,
            toolchain,
            program_folder,
            files: &files,
            keep: invocation.keep,
            stdin: invocation.stdin,
            limits,
            scratch,
            processes,
            merge_stderr: false,
            cancelled: &self.or_interrupted(invocation.cancelled),
        })
    }
}

impl Layout {
    /// A message, with the main file of a build in `base` called what its author calls it.
    pub(super) fn in_own_words(&self, message: &str, base: &Path, main_name: &str) -> String {
        message.replace(&*base.join(SOURCE_FOLDER).join(&self.main).to_string_lossy(), main_name)
    }

    /// A language's command and its environment, for a build that the command finds in `base`.
    pub(super) fn command(
        &self,
        words: &[String],
        base: &Path,
        main_class: &str,
        memory: ByteSize,
    ) -> (Vec<OsString>, Vec<(String, String)>) {
        let source = |name: &PathBuf| base.join(SOURCE_FOLDER).join(name);
        let values = Values {
            sources: &self.compiled.iter().map(source).collect::<Vec<_>>(),
            main: &source(&self.main),
            main_class,
            folder: &base.join(OUTPUT_FOLDER),
            include: &self.include.iter().map(source).collect::<Vec<_>>(),
            memory,
        };
        let include = self.language.include_variable.iter().map(|name| (name, "{include_path}"));
        let environment = (self.language.environment.iter().map(|(name, value)| (name, &**value)))
            .chain(include)
            .map(|(name, value)| (name.clone(), values.word(value).to_string_lossy().into_owned()))
            .collect();
        (values.command(words), environment)
    }
}

pub fn sandbox_failure(error: SandboxError) -> Error {
    match error {
        SandboxError::Cancelled => Error::Interrupted,
        other => Error::Judge(other.to_string()),
    }
}
