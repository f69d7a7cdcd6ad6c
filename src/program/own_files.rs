//! Reads a program's own files, and tells its main file and its language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::{BuildFailure, dependencies};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::{self, ELF, is_executable, is_litter};
use crate::language::{BINARY, Language, Languages, declared_language};
use crate::problem::{Code, Preparation, ProgramSpec, Role, with_constants};
use crate::text::{clean_bytes, printable, shown_path};
use crate::units::ByteSize;

pub const LARGEST_PROGRAM: ByteSize = ByteSize::from_mib(256);
const MOST_FILES: usize = 2000;
/// The language of a folder that builds and runs itself.
const SCRIPTS: &str = "scripts";

/// Files by their absolute paths, or by their names in a build.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A program before anything that it includes.
pub struct OwnFiles {
    pub files: Files,
    pub main: PathBuf,
    pub language: Arc<Language>,
    /// The program's folder, if it is one.
    pub folder: Option<PathBuf>,
}

/// The language that a program would be built in. A built-in solver has none.
pub fn language_of(
    spec: &ProgramSpec,
    languages: &Languages,
) -> Result<Option<Arc<Language>>, BuildFailure> {
    if matches!(spec.code, Code::Builtin(_)) {
        return Ok(None);
    }
    // An executable can be large, and its first bytes tell.
    if spec.language.is_none() && spec.path().is_some_and(|path| files::head(path).starts_with(ELF))
    {
        return Ok(languages.find(BINARY).ok().cloned());
    }
    Ok(Some(OwnFiles::read(spec, languages)?.language))
}

impl OwnFiles {
    pub fn read(spec: &ProgramSpec, languages: &Languages) -> Result<Self, BuildFailure> {
        let (files, folder) = match &spec.code {
            Code::Path(path) if path.is_dir() => (read_folder(path, spec)?, Some(path.clone())),
            Code::Path(path) => ([(path.clone(), read_file(path)?)].into(), None),
            Code::Text(text) => ([("/main".into(), text.clone().into_bytes())].into(), None),
            Code::Builtin(name) => return Err(Error::Judge(format!("{name} has no files")).into()),
        };
        let has = |name| folder.as_ref().is_some_and(|own| files.contains_key(&own.join(name)));
        let has_scripts = spec.role == Role::Own && (has("build") || has("run"));
        let stated = spec.language.as_deref().or(has_scripts.then_some(SCRIPTS));
        let stated = stated.map(|id| languages.find(id));
        let stated = stated.transpose().map_err(BuildFailure::Unrecognised)?;
        let main = match &folder {
            Some(folder) => main_file(folder, &files, stated.map(|at| &**at), spec, languages)?,
            None => files.keys().next().cloned().unwrap_or_default(),
        };
        let language = match stated {
            Some(language) => language,
            None => detect(&main, &files[&main], languages).map_err(BuildFailure::Unrecognised)?,
        };
        Ok(Self { language: Arc::clone(language), files, main, folder })
    }

    pub fn prepare(&mut self, preparation: &Preparation) -> Result<(), BuildFailure> {
        self.admit(preparation).map_err(BuildFailure::Rejected)?;
        let fill = |bytes: &[u8]| with_constants(bytes, &preparation.constants);
        if preparation.fills_own_files {
            self.files.values_mut().for_each(|bytes| *bytes = fill(bytes));
        }
        let ids = [Some(&*self.language.id), self.language.base.as_deref(), Some("default")];
        let Some(source) = ids.into_iter().find_map(|id| preparation.included.get(id?)) else {
            return Ok(());
        };
        let home = self.folder.clone().or(self.main.parent().map(Into::into)).unwrap_or_default();
        let spec = ProgramSpec::new(Code::Path(source.clone()), Role::Own, Arc::default());
        for (path, bytes) in read_folder(source, &spec)? {
            let name = path.strip_prefix(source).unwrap_or(&path);
            let is_start =
                |stem: &str| name.with_extension("").as_os_str().eq_ignore_ascii_case(stem);
            if self.language.owns(name) && ["main", "__main__"].into_iter().any(is_start) {
                self.main = home.join(name);
            }
            self.files.insert(home.join(name), fill(&bytes));
        }
        self.folder = Some(home);
        Ok(())
    }

    /// Says why the package refuses this program, if it does.
    fn admit(&self, preparation: &Preparation) -> Result<(), String> {
        let is_its =
            |id: &String| *id == self.language.id || self.language.base.as_ref() == Some(id);
        if let Some(allowed) = preparation.languages.as_ref().filter(|all| !all.iter().any(is_its))
        {
            return Err(format!("this problem allows only {}", printable(allowed.join(", "))));
        }
        let size = ByteSize::from_bytes(self.files.values().map(|file| file.len() as u64).sum());
        match preparation.most_code.filter(|&most| size > most && self.language.id != BINARY) {
            Some(most) => Err(format!("its source has {size}, and this problem allows {most}")),
            None => Ok(()),
        }
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, BuildFailure> {
    if path.metadata().is_ok_and(|found| found.len() > LARGEST_PROGRAM.bytes()) {
        return Err(too_large());
    }
    Ok(files::read_plain(path, LARGEST_PROGRAM).map_err(|error| Error::unreadable(path, error))?)
}

fn too_large() -> BuildFailure {
    BuildFailure::Rejected(format!(
        "a program has at most {LARGEST_PROGRAM} and {MOST_FILES} files"
    ))
}

fn read_folder(folder: &Path, spec: &ProgramSpec) -> Result<Files, BuildFailure> {
    let (mut files, mut size) = (Files::new(), 0);
    let real_folder = folder.canonicalize().map_err(|error| Error::unreadable(folder, error))?;
    let is_wanted = |entry: &walkdir::DirEntry| {
        !is_litter(entry.file_name())
            && !spec.library.secret.iter().any(|path| path == entry.path())
    };
    for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_wanted) {
        let path = entry.map_err(|error| Error::unreadable(folder, error))?.into_path();
        // A contestant's link must not bring the answers in.
        let may_follow =
            |target: PathBuf| spec.role == Role::Own || target.starts_with(&real_folder);
        if path.is_file() && path.canonicalize().is_ok_and(may_follow) {
            let bytes = read_file(&path)?;
            size += bytes.len() as u64;
            files.insert(path, bytes);
        }
        if size > LARGEST_PROGRAM.bytes() || files.len() > MOST_FILES {
            return Err(too_large());
        }
    }
    Ok(files)
}

/// The stated entry; else a file called `main`; else one that looks like a start; else the first.
fn main_file(
    folder: &Path,
    files: &Files,
    stated: Option<&Language>,
    spec: &ProgramSpec,
    languages: &Languages,
) -> Result<PathBuf, BuildFailure> {
    let entry = spec.entry.as_ref().map(|entry| folder.join(entry));
    if let Some(entry) = entry.filter(|entry| files.contains_key(entry)) {
        return Ok(entry);
    }
    let is_source = |path: &Path| match stated {
        Some(language) => language.owns(path) || language.extensions.is_empty(),
        None => languages.for_extension(path).is_some(),
    };
    let sources: Vec<_> = files.iter().filter(|(path, _)| is_source(path)).collect();
    let rank = |(path, bytes): &&(&PathBuf, &Vec<u8>)| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = ["__main__", "main"].iter().position(|name| stem.eq_ignore_ascii_case(name));
        let has = |mark: &&str| memchr::memmem::find(bytes, mark.as_bytes()).is_some();
        let starts = ["main(", "main (", "__main__"].iter().any(has);
        let is_imported =
            sources.iter().take(50).any(|(_, other)| dependencies::imports(other, &stem));
        (name.unwrap_or(2), !starts, is_imported, path.components().count())
    };
    sources.iter().min_by_key(rank).map(|(path, _)| (*path).clone()).ok_or_else(|| {
        let message = format!("{} holds no source in a known language", shown_path(folder));
        BuildFailure::Unrecognised(Diagnostic::new(message))
    })
}

fn detect<'a>(
    path: &Path,
    bytes: &[u8],
    languages: &'a Languages,
) -> Result<&'a Arc<Language>, Diagnostic> {
    if bytes.starts_with(ELF) {
        return languages.find(BINARY);
    }
    let head = clean_bytes(&bytes[..bytes.len().min(1 << 16)]);
    if let Some(id) = declared_language(&head) {
        return languages.find(&id).map_err(|mistake| Diagnostic {
            message: format!("{}: {} in its judge-lang comment", shown_path(path), mistake.message),
            ..mistake
        });
    }
    match languages.for_extension(path) {
        Some(language) => Ok(language),
        None if is_executable(&head) => languages.find(BINARY),
        None => Err(Diagnostic::new(format!("cannot tell the language of {}", shown_path(path)))
            .help("use its usual extension, --lang, or a `judge-lang: ID` comment".to_owned())),
    }
}
