//! Runs a problem's reference, validators and generators.

use super::classify::died_saying;
use super::explain::read_remark;
use super::trial::case_files;
use super::{Examiner, Trial, captured_text, run_failure};
use crate::error::Error;
use crate::input_format::Bounds;
use crate::limits::Limits;
use crate::problem::{Case, GenerateRule, Generator, ProgramSpec, Protocol, ToolKind};
use crate::program::{BuildFailure, Content, Invocation, Program};
use crate::sandbox::{Exit, RunOutcome, Source};

/// Why one of a problem's own programs gave no result.
#[derive(Debug, Clone, thiserror::Error)]
pub enum ToolFailure {
    /// It does not build, or it crashed or went past a limit: its author's fault.
    #[error("{0}")]
    Broken(String),
    /// Its toolchain is missing, or does not work.
    #[error("{0}")]
    Toolchain(String),
    #[error(transparent)]
    Judge(#[from] Error),
}

impl From<ToolFailure> for Error {
    fn from(failure: ToolFailure) -> Self {
        match failure {
            ToolFailure::Broken(message) | ToolFailure::Toolchain(message) => Self::Judge(message),
            ToolFailure::Judge(error) => error,
        }
    }
}

impl ToolFailure {
    /// `what` happened to the program in this `role`, which then said `said`.
    pub(super) fn broken(role: &str, what: &str, said: &str) -> Self {
        Self::Broken(format!("the {role} {what}\n{said}").trim_end().to_owned())
    }
}

/// Fails if a tool went past a limit or crashed. An exit code of its own choice is for the caller.
pub(super) fn exit_code(
    role: &str,
    program: &Program,
    run: &RunOutcome,
    limits: &Limits,
) -> Result<i32, ToolFailure> {
    // Runtimes exit with 1 on an uncaught error, which a checker would mean as a wrong answer.
    let threw = program.language().is_some_and(|own| died_saying(run, &own.uncaught_error));
    match run.exit {
        Exit::Code(code) if run.breach.is_none() && !threw => Ok(code),
        _ => Err(failed(role, program, run, limits)),
    }
}

fn failed(role: &str, program: &Program, run: &RunOutcome, limits: &Limits) -> ToolFailure {
    let cause = run_failure(run, limits, program.language()).map(|failure| failure.cause);
    let what = format!("failed: {}", cause.unwrap_or_default());
    ToolFailure::broken(role, &what, &captured_text(&run.stderr))
}

impl Examiner<'_> {
    /// The build of one of the problem's own programs, which messages call by its `role`.
    pub fn tool(&self, role: &str, spec: &ProgramSpec) -> Result<&Program, ToolFailure> {
        self.built(spec).map_err(|failure| {
            let role = format!("{role} {}", spec.name(&self.problem.root));
            match failure {
                BuildFailure::Judge(error) => error.into(),
                BuildFailure::Toolchain(cause) => {
                    ToolFailure::Toolchain(format!("cannot build the {role}: {cause}"))
                }
                other => ToolFailure::broken(&role, "does not build", &other.to_string()),
            }
        })
    }

    /// The answer that the reference gives for an input. With an interactor, that is what the
    /// interactor leaves for the checker.
    pub fn reference_output(&self, case: &Case, input: &Content) -> Result<Content, ToolFailure> {
        let Some(spec) = &self.problem.reference else {
            return Err(Error::invalid(format!("{} has no `reference`", self.problem.id)).into());
        };
        let (program, answer) = (self.tool("reference", spec)?, Content::default());
        self.produce(&self.trial(program, case, input, &answer))?.map_err(|result| {
            let what = format!("got {}: {}", result.verdict, result.message);
            ToolFailure::broken(
                "reference",
                &what,
                result.detail.as_ref().map_or("", |d| &d.stderr),
            )
        })
    }

    /// A run of a solution under the problem's limits for it.
    pub fn trial<'t>(
        &self,
        program: &'t Program,
        case: &'t Case,
        input: &'t Content,
        answer: &'t Content,
    ) -> Trial<'t> {
        let limits = self.problem.limits.for_solution(program.language());
        Trial {
            program,
            limits,
            overtime: 1.0,
            case,
            input,
            answer,
            cancelled: &crate::program::never,
        }
    }

    /// What the first validator program to refuse this input says of it.
    pub fn validator_complaint(
        &self,
        case: &Case,
        input: &Content,
    ) -> Result<Option<String>, ToolFailure> {
        let limits = self.problem.limits.for_tool(ToolKind::Validator);
        for (index, validator) in self.problem.input.validators.iter().enumerate() {
            let program = self.tool("validator", &validator.program)?;
            let mut arguments = self.problem.validator_arguments(case, index);
            if let (Protocol::Testlib, Some(group)) = (validator.protocol, &case.group) {
                arguments.extend(["--group".to_owned(), group.clone()]);
            }
            let files = case_files(case);
            let invocation = Invocation {
                arguments: &arguments,
                files: &files,
                ..Invocation::new(input.source(), limits)
            };
            let (run, printed) = self.runner().run(program, &invocation, read_remark)?;
            if run.breach.is_some() {
                return Err(failed("validator", program, &run, &limits));
            }
            // Many validators refuse by a failed assertion, so a crash is a refusal too.
            if run.exit != validator.protocol.accepting_exit() {
                let name = validator.program.name(&self.problem.folder);
                let ending = run_failure(&run, &limits, None).map(|failure| failure.cause);
                let ending = ending.unwrap_or_else(|| "exit code 0, not 42".to_owned());
                let said = format!("{}\n{printed}", captured_text(&run.stderr));
                return Ok(Some(
                    format!("{name} refuses it ({ending})\n{}", said.trim()).trim_end().into(),
                ));
            }
        }
        Ok(None)
    }

    /// The input that a rule makes from this seed, for its case at this index.
    pub fn generate(
        &self,
        rule: &GenerateRule,
        seed: u32,
        index: u32,
    ) -> Result<Content, ToolFailure> {
        let spec = match &rule.generator {
            Generator::Command { program, .. } => program,
            Generator::Format(bounds) => return self.draw(bounds, seed, index),
        };
        let program = self.tool("generator", spec)?;
        let limits = self.problem.limits.for_tool(ToolKind::Generator);
        let arguments = rule.arguments(seed, index);
        let invocation =
            Invocation { arguments: &arguments, ..Invocation::new(Source::Bytes(b""), limits) };
        match self.runner().capture(program, &invocation)? {
            (run, input) if run.exit == Exit::Code(0) && run.breach.is_none() => Ok(input),
            (run, _) => Err(failed("generator", program, &run, &limits)),
        }
    }

    fn draw(&self, bounds: &Bounds, seed: u32, index: u32) -> Result<Content, ToolFailure> {
        let format = (self.problem.input.format.as_ref()).ok_or_else(|| {
            ToolFailure::Broken("there is no input format to draw from".to_owned())
        })?;
        let input = format.generate(seed.into(), index.into(), bounds);
        input.map(Content::from).map_err(|error| ToolFailure::Broken(error.to_string()))
    }
}
