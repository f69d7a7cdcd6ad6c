//! Lays a program's files, and those that it includes, out for a build.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BuildFailure;
use super::dependencies::{self, Dependency};
use super::own_files::{Files, OwnFiles};
use crate::digest::{Digest, Key};
use crate::files::{self, ELF, is_executable};
use crate::language::{BINARY, Language, Languages, jvm};
use crate::problem::{Bundle, Code, ProgramSpec};
use crate::text::{clean_bytes, printable, shown_path};

/// Where things are among the files of a build.
#[derive(Debug, Clone)]
pub struct Layout {
    pub language: Arc<Language>,
    pub main: PathBuf,
    /// What the compiler is given.
    pub compiled: Vec<PathBuf>,
    /// Folders to include or import from.
    pub include: Vec<PathBuf>,
    /// Files that the program may open as it runs: the name that it uses, and the file.
    pub data: Vec<(PathBuf, PathBuf)>,
    /// The main class, if it was stated.
    pub entry: Option<String>,
}

/// The files keep their places relative to each other, so that `"../params.h"` is found.
pub struct Sources {
    pub files: Files,
    pub layout: Layout,
    /// The name that its author knows the main file by.
    pub main_name: String,
}

/// A hash of a program's text and of all that it includes, whatever the toolchain.
pub fn digest_of_sources(spec: &ProgramSpec, languages: &Languages) -> Option<Digest> {
    if let Code::Builtin(name) = spec.code {
        return Some(Digest::of(name.as_bytes()));
    }
    let sources = Sources::gather(spec, languages).ok()?;
    Some(sources.files.values().fold(Key::new("sources"), Key::bytes).finish())
}

impl ProgramSpec {
    /// The program's files for another place. What it includes is put beside its main file too.
    pub fn bundle(&self, languages: &Languages) -> Result<Bundle, BuildFailure> {
        let Sources { mut files, layout, .. } = Sources::gather(self, languages)?;
        let Layout { language, main, compiled, include, .. } = layout;
        if let [home, others @ ..] = &include[..] {
            for (name, bytes) in files.clone() {
                let inner = others.iter().filter_map(|folder| name.strip_prefix(folder).ok());
                if let Some(inner) = inner.min_by_key(|inner| inner.components().count())
                    && (!name.starts_with(home) || home == Path::new(""))
                {
                    files.entry(home.join(inner)).or_insert(bytes);
                }
            }
        }
        Ok(Bundle { files, main, compiled, language })
    }
}

impl Sources {
    pub fn gather(spec: &ProgramSpec, languages: &Languages) -> Result<Self, BuildFailure> {
        let mut own = OwnFiles::read(spec, languages)?;
        spec.preparation.iter().try_for_each(|preparation| own.prepare(preparation))?;
        for (path, bytes) in &mut own.files {
            if *path == own.main || is_code(path, &own.language) {
                *bytes = as_compilers_expect(std::mem::take(bytes), &own.language);
            }
        }
        if own.language.id == BINARY && !is_executable(&own.files[&own.main]) {
            let message = "this is not a Linux executable, nor a script that starts with #!";
            return Err(BuildFailure::Rejected(message.to_owned()));
        }
        if own.language.id == BINARY
            && let Some(name) = missing_interpreter(&own.files[&own.main])
        {
            let message =
                format!("its first line asks for `{}`, which is not installed", printable(name));
            return Err(BuildFailure::Toolchain(message));
        }
        let needed = dependencies::find(&own.files, &spec.library, &own.language)?;
        Self::lay_out(own, needed, spec.entry.clone())
    }

    fn lay_out(
        own: OwnFiles,
        needed: Vec<Dependency>,
        entry: Option<String>,
    ) -> Result<Self, BuildFailure> {
        let OwnFiles { files, main, language, folder } = own;
        let home = folder.as_deref().or(main.parent()).unwrap_or(&main);
        let mut include = vec![home];
        for folder in needed.iter().flat_map(|file| &file.folders) {
            if !include.contains(&&**folder) {
                include.push(folder);
            }
        }
        let holds_all =
            |ancestor: &&Path| include.iter().all(|folder| folder.starts_with(ancestor));
        let root = home.ancestors().find(holds_all).unwrap_or(home);
        let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();

        let data = data_files(&files, &needed, home, &language).filter(|(_, path)| *path != main);
        let mut layout = Layout {
            main: PathBuf::new(),
            compiled: Vec::new(),
            include: include.iter().map(|folder| relative(folder)).collect(),
            data: data.map(|(name, path)| (name, relative(path))).collect(),
            entry,
            language,
        };
        let mut staged = Files::new();
        for (path, bytes) in files {
            let mut name = relative(&path);
            if path == main || layout.language.owns(&path) {
                let is_free = |name: &Path| {
                    folder.is_none() && needed.iter().all(|file| relative(&file.path) != name)
                };
                name = build_name(name, &bytes, &layout.language, is_free);
                layout.compiled.push(name.clone());
            }
            if path == main {
                layout.main.clone_from(&name);
            }
            if staged.insert(name.clone(), bytes).is_some() {
                let message = format!("two files would both be built as {}", shown_path(&name));
                return Err(BuildFailure::Rejected(message));
            }
        }
        for file in needed {
            staged.entry(relative(&file.path)).or_insert(file.bytes);
        }
        let main_name = shown_path(Path::new(main.file_name().unwrap_or_default()));
        Ok(Self { files: staged, layout, main_name })
    }
}

/// The program that a script's `#!` line names, if this machine lacks it.
fn missing_interpreter(script: &[u8]) -> Option<&str> {
    let line = script.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let mut words = str::from_utf8(line).ok()?.split_whitespace();
    let name = match words.next()? {
        env if env.ends_with("/env") => {
            words.find(|word| !word.starts_with('-') && !word.contains('='))?
        }
        direct => direct,
    };
    which::which(name).is_err().then_some(name)
}

pub fn is_code(path: &Path, language: &Language) -> bool {
    language.owns(path) || files::is_header(path)
}

/// A source without what editors add to it, and in UTF-8 if the language needs that.
pub fn as_compilers_expect(bytes: Vec<u8>, language: &Language) -> Vec<u8> {
    if bytes.starts_with(ELF) {
        return bytes;
    }
    let clean = clean_bytes(&bytes);
    if !language.utf8_source || str::from_utf8(&clean).is_ok() || declares_encoding(&clean) {
        return clean.into_owned();
    }
    // Every byte means something in this encoding, so a comment in any other stays a comment.
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(&clean).0.into_owned().into_bytes()
}

/// Python reads a source in the encoding that one of its first two lines names.
fn declares_encoding(source: &[u8]) -> bool {
    source.split(|&byte| byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        line.starts_with('#') && line.contains("coding") && !line.contains("utf")
    })
}

/// A lone source is built as `main`, since its own name may mean something to the toolchain:
/// `queue.py` would hide a standard module, and `a_test.go` would be left out.
fn build_name(
    name: PathBuf,
    source: &[u8],
    language: &Language,
    is_free: impl Fn(&Path) -> bool,
) -> PathBuf {
    let listed = language.extensions.iter().find(|own| name.extension() == Some(own.as_ref()));
    let extension = listed.or(language.extensions.first()).map_or("", String::as_str);
    let class =
        language.named_after_class.then(|| jvm::public_class(&String::from_utf8_lossy(source)));
    let plain = name.with_file_name("main").with_extension(extension);
    match class.flatten() {
        Some(class) => name.with_file_name(class).with_extension(extension),
        None if is_free(&plain) => plain,
        None if extension.is_empty() => name,
        None => name.with_extension(extension),
    }
}

/// The files that are not code and that the code names, with their paths from the program's folder.
fn data_files<'a>(
    own: &'a Files,
    needed: &'a [Dependency],
    home: &'a Path,
    language: &'a Language,
) -> impl Iterator<Item = (PathBuf, &'a Path)> {
    let is_named = |path: &&PathBuf| {
        own.iter().any(|(other, text)| is_code(other, language) && dependencies::names(text, path))
    };
    let own = own.keys().filter(|path| !is_code(path, language)).filter(is_named);
    let needed = needed.iter().filter(|file| !is_code(&file.path, language)).map(move |file| {
        (&file.path, if file.path.starts_with(home) { home } else { &file.folders[0] })
    });
    (own.map(move |path| (path, home)).chain(needed))
        .filter_map(|(path, folder)| Some((path.strip_prefix(folder).ok()?.to_owned(), &**path)))
}
