//! Turns a spec, or a plain folder of cases, into a checked [`Problem`].

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::discover::Discovery;
use super::spec::{Spec, WrittenBounds, WrittenCase, WrittenInput, WrittenOutput};
use super::{
    Case, Code, Data, InputRules, Library, LimitTable, MOST_CASES, Origin, OutputRules, Problem,
    ProgramSpec, Protocol, Role, Tool, case_order, check_case_name, unnamed_case,
};
use crate::compare::{Comparison, Mode};
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::files;
use crate::input_format::{Bounds, InputFormat};
use crate::language::Languages;
use crate::solvers::{self, SOLVERS};
use crate::text::{did_you_mean, printable, shown_path};
use crate::toml_file::{At, TomlFile};

impl Problem {
    /// A problem in `folder` with no cases and every default. `root` is the workspace.
    pub fn empty(id: String, folder: &Path, root: &Path, limits: LimitTable) -> Self {
        let problems = folder.parent().filter(|parent| parent.ends_with("problems"));
        // A problem outside a workspace may carry its jury programs with it.
        let carried =
            || Some(folder.join("submissions")).filter(|own| own.join("accepted").is_dir());
        Self {
            jury_folder: problems
                .map(|all| all.with_file_name("submissions").join(&id))
                .or_else(carried),
            id,
            title: None,
            origin: Origin::PlainFolder,
            folder: folder.to_owned(),
            cases_folder: folder.join("cases"),
            root: root.to_owned(),
            library: Arc::default(),
            reference: None,
            limits,
            input: InputRules::default(),
            output: OutputRules::default(),
            cases: Vec::new(),
            generate: Vec::new(),
            groups: Vec::new(),
            expectations: Vec::new(),
            jury: None,
            margins: None,
            findings: Vec::new(),
        }
    }

    /// Fills an empty problem from the pairs of files in its folder.
    pub fn read_plain_folder(mut self) -> Result<Self> {
        if !self.cases_folder.is_dir() {
            self.cases_folder.clone_from(&self.folder);
        }
        let mistakes = self.discover_cases();
        self.sort_cases();
        if mistakes.is_empty() { Ok(self) } else { Err(Error::Invalid(mistakes)) }
    }

    /// Fills an empty problem from a spec in its folder.
    pub fn read_spec(mut self, path: &Path, languages: &Languages) -> Result<Self> {
        let (spec, mut file) = TomlFile::read::<Spec>(path)?;
        self.discover_cases().into_iter().for_each(|mistake| file.note_elsewhere(mistake));
        self.origin = Origin::Spec(Arc::clone(&file.source));
        self.title = spec.title;
        self.limits = LimitTable::read(spec.limits, languages, &mut file).over(self.limits);

        // Programs are known by their real paths, and so must be what they may not see.
        let real = |path: &Path| files::locate(path).unwrap_or_else(|_| path.to_owned());
        let secret = [&self.cases_folder, path, &path.with_extension("lock")];
        let secret = (secret.into_iter())
            .flat_map(|path| [path.to_owned(), real(path)].into_iter().chain(path.canonicalize()))
            .collect();
        let folders = vec![self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone())];
        let mut loader = Loader {
            file,
            folder: &self.folder,
            library: Arc::new(Library { folders, secret }),
            has_format: spec.input.format.is_some(),
            has_validator: spec.input.validator.is_some(),
        };
        loader.include(&spec.include);
        self.reference = spec.reference.and_then(|written| loader.reference(&written));
        self.input = loader.input(&spec.input);
        self.output = loader.output(&spec.output);
        loader.add_inline_cases(&spec.case, &mut self.cases);

        let format = self.input.format.as_ref();
        self.generate = loader.rules(&spec.generate, &self.cases, format);
        let generated = self.generate.iter().map(|rule| rule.case_name(0));
        let group_names: BTreeSet<_> = (self.cases.iter().filter_map(|case| case.group.clone()))
            .chain(generated.filter_map(|name| Some(name.split_once('/')?.0.to_owned())))
            .collect();
        self.groups = loader.groups(&spec.group, &group_names, format);
        self.expectations =
            spec.expect.iter().filter_map(|at| loader.expectation(at, &group_names)).collect();

        self.library = loader.library;
        loader.file.finish()?;
        self.sort_cases();
        Ok(self)
    }

    pub fn sort_cases(&mut self) {
        self.cases.sort_by(|a, b| case_order(&a.name, &b.name));
    }

    fn discover_cases(&mut self) -> Vec<Diagnostic> {
        let found = Discovery::of(&self.cases_folder);
        self.cases = found.cases;
        for (code, path, message) in found.left_out {
            self.findings.push(self.finding(code, &path, message));
        }
        found.mistakes
    }
}

/// Checks the parts of a spec, and goes on after a mistake so as to find the others.
pub(super) struct Loader<'a> {
    pub file: TomlFile,
    /// Whether a format is written, even a faulty one.
    pub has_format: bool,
    has_validator: bool,
    folder: &'a Path,
    library: Arc<Library>,
}

impl Loader<'_> {
    fn include(&mut self, folders: &[At<String>]) {
        for written in folders {
            match self.existing_path(written, written.span()).map(|path| path.canonicalize()) {
                Some(Ok(path)) if path.is_dir() => self.library = self.library.with([&*path]),
                Some(_) => self.file.mistake(written.span(), "this is not a folder"),
                None => {}
            }
        }
    }

    fn reference(&mut self, written: &At<String>) -> Option<ProgramSpec> {
        let Some(name) = written.strip_prefix("builtin:") else {
            return self.own_program(written, written.span());
        };
        let solver = solvers::find(name);
        if solver.is_none() {
            let names: Vec<_> = SOLVERS.iter().map(|solver| solver.name).collect();
            let help = did_you_mean(name, names.iter().copied())
                .unwrap_or_else(|| format!("the built-in solvers are {}", names.join(", ")));
            let mistake = Diagnostic::new(format!("there is no built-in solver `{name}`"));
            self.file.note(written.span(), mistake.help(help));
        }
        Some(ProgramSpec::new(Code::Builtin(solver?.name), Role::Own, Arc::default()))
    }

    pub fn own_program(&mut self, written: &str, span: Range<usize>) -> Option<ProgramSpec> {
        let path = self.existing_path(written, span)?;
        let library = self.library.with(path.parent());
        Some(ProgramSpec::new(Code::Path(path), Role::Own, library))
    }

    fn existing_path(&mut self, written: &str, span: Range<usize>) -> Option<PathBuf> {
        if written.trim().is_empty() {
            self.file.mistake(span, "this path is empty");
            return None;
        }
        let path = self.folder.join(written);
        let note = |error| {
            let help = if written.contains('\\') {
                Some("write paths with `/`".to_owned())
            } else if !written.contains('.') && which::which(written).is_ok() {
                Some("name the source file itself; the judge builds and runs it".to_owned())
            } else {
                files::similar_name(&path)
            };
            let message = format!("cannot find `{}`: {error}", printable(written));
            self.file.note(span, Diagnostic::new(message).help(help));
        };
        files::locate(&path).map_err(note).ok()
    }

    pub fn validator_arguments(&mut self, written: &Option<At<Vec<String>>>) -> Vec<String> {
        if !self.has_validator {
            self.refuse_unless_default(written, "there is no `validator` to give them to");
        }
        written.as_deref().cloned().unwrap_or_default()
    }

    fn tool(
        &mut self,
        written: Option<&At<String>>,
        protocol: Option<&Protocol>,
        arguments: Vec<String>,
    ) -> Option<Tool> {
        let program = self.own_program(written?, written?.span())?;
        Some(Tool { program, protocol: protocol.copied().unwrap_or_default(), arguments })
    }

    fn input(&mut self, written: &WrittenInput) -> InputRules {
        if written.validator.is_none() {
            self.refuse_unless_default(&written.protocol, "there is no `validator` to speak it");
        }
        let arguments = self.validator_arguments(&written.arguments);
        let validator =
            self.tool(written.validator.as_ref(), written.protocol.as_deref(), arguments);
        let format = written.format.as_ref().and_then(|text| {
            let note = |mistakes: Vec<crate::input_format::FormatError>| {
                for mistake in mistakes {
                    self.file
                        .mistake(self.file.span_in_string(text, mistake.span), mistake.message);
                }
            };
            InputFormat::parse(text).map_err(note).ok()
        });
        InputRules { format, validators: Vec::from_iter(validator), raw: written.raw }
    }

    fn output(&mut self, written: &WrittenOutput) -> OutputRules {
        let tolerances = [&written.absolute_tolerance, &written.relative_tolerance];
        for tolerance in tolerances.into_iter().flatten() {
            if !tolerance.is_finite() || **tolerance < 0.0 {
                self.file.mistake(tolerance.span(), "a tolerance is a finite number, 0 or more");
            }
        }
        self.refuse_idle_keys(written);
        let protocol = written.protocol.as_deref();
        let arguments = written.arguments.as_deref().cloned().unwrap_or_default();
        OutputRules {
            comparison: Comparison {
                mode: written.compare.as_deref().copied().unwrap_or_default(),
                ignore_case: written.case_sensitive.as_deref() == Some(&false),
                absolute_tolerance: written.absolute_tolerance.as_deref().copied(),
                relative_tolerance: written.relative_tolerance.as_deref().copied(),
                ..Comparison::default()
            },
            checker: self.tool(written.checker.as_ref(), protocol, arguments.clone()),
            interactor: self.tool(written.interactor.as_ref(), protocol, arguments),
            passes: written.passes.as_deref().copied().filter(|&passes| passes > 1),
        }
    }

    /// A key that could have no effect is a misunderstanding.
    fn refuse_idle_keys(&mut self, written: &WrittenOutput) {
        let is_kattis = written.protocol.as_deref() == Some(&Protocol::Kattis);
        if written.checker.is_none() && written.interactor.is_none() {
            let reason = "there is no `checker` or `interactor` to speak it";
            self.refuse_unless_default(&written.protocol, reason);
            let reason = "there is no `checker` or `interactor` to give them to";
            self.refuse_unless_default(&written.arguments, reason);
        } else {
            let reason = "the checker or interactor decides what is right";
            self.refuse_unless_default::<Mode>(&written.compare, reason);
            self.refuse_unless_default(&written.absolute_tolerance, reason);
            self.refuse_unless_default(&written.relative_tolerance, reason);
            if let Some(ignored) = written.case_sensitive.as_ref().filter(|at| !***at) {
                self.file.mistake(ignored.span(), format!("this has no effect: {reason}"));
            }
        }
        if let (true, Some(checker), Some(_)) = (is_kattis, &written.checker, &written.interactor) {
            let message = "this has no effect: a `kattis` interactor decides alone";
            self.file.mistake(checker.span(), message);
        }
        if let Some(passes) = &written.passes {
            if !(1..=1000).contains(&**passes) {
                self.file.mistake(passes.span(), "`passes` is from 1 to 1000");
            } else if **passes > 1 && !is_kattis {
                self.file.mistake(passes.span(), "several passes need `protocol = \"kattis\"`");
            }
        }
    }

    fn refuse_unless_default<T: Default + PartialEq>(&mut self, key: &Option<At<T>>, reason: &str) {
        if let Some(key) = key.as_ref().filter(|key| ***key != T::default()) {
            self.file.mistake(key.span(), format!("this has no effect: {reason}"));
        }
    }

    fn add_inline_cases(&mut self, written: &[At<WrittenCase>], cases: &mut Vec<Case>) {
        let spec: Arc<Path> = self.file.source.path.as_path().into();
        let mut places: HashMap<_, _> = HashMap::new();
        if !written.is_empty() {
            places.extend(
                cases.iter().map(|case| (case.name.clone(), shown_path(case.input.path()))),
            );
        }
        for (index, case) in written.iter().enumerate() {
            case.name.iter().for_each(|name| self.check_name(name));
            let name = case.name.as_deref().cloned().unwrap_or(unnamed_case(index));
            let span = case.name.as_ref().map_or(case.span(), At::span);
            let place = format!("line {}", self.file.source.line_of(span.start));
            if let Some(other) = places.insert(name.clone(), place) {
                self.file.mistake(span, format!("the case `{name}` is both here and at {other}"));
            }
            let inline = |text: &At<String>| Data::Inline {
                text: text.as_bytes().into(),
                spec: Arc::clone(&spec),
                line: self.file.source.line_of(self.file.span_in_string(text, 0..0).start),
            };
            match case.input.as_ref().map(inline) {
                Some(input) => cases.push(Case::new(name, input, case.answer.as_ref().map(inline))),
                None => self.file.lacks(case.span(), "a case needs an `input`"),
            }
            if cases.len() > MOST_CASES {
                return self
                    .file
                    .mistake(case.span(), format!("a problem has at most {MOST_CASES} cases"));
            }
        }
    }

    pub fn check_name(&mut self, name: &At<String>) {
        if let Err(reason) = check_case_name(name) {
            self.file.mistake(name.span(), reason);
        }
    }

    pub fn bounds(&mut self, written: &WrittenBounds, format: Option<&InputFormat>) -> Bounds {
        for (name, bound) in written {
            if !self.has_format {
                self.file
                    .mistake(bound.span(), "`set` needs an `[input] format` that has this name");
            } else if let Some(Err(reason)) = format.map(|format| format.check_bound(name, bound.0))
            {
                self.file.mistake(bound.span(), reason);
            }
        }
        written.iter().map(|(name, bound)| (name.clone(), bound.0)).collect()
    }
}
