//! A problem made ready for judging: its own programs built, and its cases read, each at most once.

use std::sync::{Arc, OnceLock};

use super::score::max_score;
use super::{CaseData, Engine, Material, ProblemSummary, ToolFailure};
use crate::digest::{Digest, Key};
use crate::error::{Error, Result};
use crate::problem::{Case, Data, Problem, ProgramSpec};
use crate::program::{BuildFailure, Content, Program, Runner, digest_of_sources};

/// What outputs are compared with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Against {
    /// The stored answers
    #[default]
    Answers,
    /// What the reference prints now
    Reference,
}

pub struct Examiner<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    against: Against,
    /// The problem's own programs, and their builds.
    programs: Vec<(&'a ProgramSpec, OnceLock<Result<Program, BuildFailure>>)>,
    /// Empty when cases are not worth keeping.
    cases: Vec<Kept>,
    /// Of each case that has been read, so that the summary need not read it again.
    digests: Vec<OnceLock<(Digest, Option<Digest>)>>,
}

#[derive(Default)]
struct Kept {
    data: OnceLock<Result<Arc<CaseData>>>,
    reference_output: OnceLock<Result<Content>>,
}

impl<'a> Examiner<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Self {
        let cases = problem.cases.iter().map(|_| Kept::default()).collect();
        Self { cases, ..Self::for_one_program(engine, problem) }
    }

    /// Keeps no case in memory after its run.
    pub fn for_one_program(engine: &'a Engine, problem: &'a Problem) -> Self {
        let programs = problem.own_programs().map(|spec| (spec, OnceLock::new())).collect();
        let digests = vec![OnceLock::new(); problem.cases.len()];
        Self { engine, problem, against: Against::Answers, programs, cases: Vec::new(), digests }
    }

    pub fn against(self, against: Against) -> Self {
        Self { against, ..self }
    }

    pub fn runner(&self) -> &'a Runner {
        &self.engine.runner
    }

    /// The build of one of [`Problem::own_programs`].
    pub fn built(&self, spec: &ProgramSpec) -> Result<&Program, BuildFailure> {
        let (spec, build) = (self.programs.iter().find(|(own, _)| own.code == spec.code))
            .ok_or_else(|| Error::Judge("that program is not the problem's own".to_owned()))?;
        build.get_or_init(|| self.runner().build(spec)).as_ref().map_err(Clone::clone)
    }

    /// The input and the stored answer of the case at this index.
    pub fn case_data(&self, index: usize) -> Result<Arc<CaseData>> {
        let case = &self.problem.cases[index];
        let read = || {
            let data = CaseData::read(case, self.problem, &self.runner().cache)?;
            _ = self.digests[index]
                .set((data.input.digest, data.answer.as_ref().map(|it| it.digest)));
            Ok(Arc::new(data))
        };
        self.cases.get(index).map_or_else(read, |kept| kept.data.get_or_init(read).clone())
    }

    /// The programs that judging these cases will need.
    pub(super) fn needed_programs(&self, cases: &[usize]) -> Vec<&'a ProgramSpec> {
        let Problem { output, reference, .. } = self.problem;
        let needs_reference = cases.iter().any(|&at| self.uses_reference(&self.problem.cases[at]));
        let tools = output.tools().map(|(_, tool)| &tool.program);
        tools.chain(reference.as_ref().filter(|_| needs_reference)).collect()
    }

    fn uses_reference(&self, case: &Case) -> bool {
        self.problem.reference.is_some()
            && self.problem.can_make_answers()
            && (self.against == Against::Reference || case.answer.is_none())
    }

    /// What the output for the case at this index is held against.
    pub fn answer(&self, index: usize, data: &CaseData) -> Result<Content> {
        let case = &self.problem.cases[index];
        if !self.uses_reference(case) {
            return match &data.answer {
                Some(answer) => Ok(answer.content.clone()),
                None if self.problem.needs_answers() => Err(Error::Judge(
                    "this case has no answer, and the problem no reference".into(),
                )),
                None => Ok(Content::default()),
            };
        }
        let run = || {
            let output = self.reference_output(case, &data.input.content)?;
            let cache = &self.runner().cache;
            Material::of(output, self.problem.has_raw_answers(), cache)
                .map(|answer| answer.content)
                .map_err(|error| cache.unwritable(error))
        };
        self.cases
            .get(index)
            .map_or_else(run, |kept| kept.reference_output.get_or_init(run).clone())
    }

    /// A hash of all that a case's result depends on, but for the program and its limits.
    pub fn case_key(&self, index: usize, data: &CaseData) -> Result<Key, ToolFailure> {
        let (problem, case) = (self.problem, &self.problem.cases[index]);
        let mut key = self.with_options(Key::new("case"), case)?.value(&(
            self.engine.isolation(),
            data.input.digest,
            problem.output.comparison,
            problem.output.passes,
        ));
        for (kind, tool) in problem.output.tools() {
            let digest = self.tool(kind.name(), &tool.program)?.digest;
            key = key.value(&(kind, digest, tool.protocol, problem.limits.for_tool(kind)));
            key = key.value(&tool.arguments);
            key = key.value(&tool.protocol.speaks_of_points().then(|| problem.worth_of(case)));
        }
        Ok(match problem.reference.as_ref().filter(|_| self.uses_reference(case)) {
            Some(reference) => key.value(&self.tool("reference", reference)?.digest),
            None => key.value(&data.answer.as_ref().map(|answer| answer.digest)),
        })
    }

    fn with_options(&self, mut key: Key, case: &Case) -> Result<Key> {
        let Some(options) = &case.options else { return Ok(key) };
        key = key.value(&(&options.arguments, options.comparison, &options.checker_arguments));
        key = key.value(&options.credit);
        for (name, path) in &options.files {
            let file = Material::read(&Data::File(path.clone()), true, &self.runner().cache)?;
            key = key.bytes(name.as_os_str().as_encoded_bytes()).value(&file.digest);
        }
        Ok(key)
    }

    /// Its digest is the same on any machine that has the same problem.
    pub fn summary(&self) -> Result<ProblemSummary> {
        let problem = self.problem;
        let all: Vec<_> = (0..problem.cases.len()).collect();
        let tools: Vec<_> = problem
            .output
            .tools()
            .map(|(kind, tool)| (kind, tool.protocol, &tool.arguments))
            .collect();
        let mut key = Key::new("problem")
            .value(&(&problem.limits, &problem.groups, tools))
            .value(&(problem.output.comparison, problem.output.passes));
        for spec in self.needed_programs(&all) {
            key = key.value(&digest_of_sources(spec, &self.runner().languages));
        }
        for (index, case) in problem.cases.iter().enumerate() {
            self.runner().interrupt.check()?;
            if self.digests[index].get().is_none() {
                // A file that cannot be read gives its JE where it is judged on.
                _ = self.case_data(index);
            }
            let digests = self.digests[index].get();
            key = self.with_options(key, case)?.value(&(&case.name, &case.group, digests));
        }
        Ok(ProblemSummary {
            id: problem.id.clone(),
            title: problem.title.clone(),
            max_score: max_score(problem, &all),
            digest: key.finish().to_string(),
        })
    }
}
