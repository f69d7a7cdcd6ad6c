//! Picks the files of a library that a program names, and those that they name in turn.
//!
//! A build sees only these, and its key covers all that it sees. So a stale build is impossible,
//! and editing a file that a program never names costs that program nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

use super::own_files::{Files, LARGEST_PROGRAM};
use super::sources::{as_compilers_expect, is_code};
use crate::error::{Error, Result};
use crate::files::{self, is_litter};
use crate::language::{BINARY, Language};
use crate::problem::Library;

/// A spec may stand in a large tree that has nothing to do with it.
const MOST_ENTRIES: usize = 20_000;

pub struct Dependency {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The library's folders that hold it.
    pub folders: Vec<PathBuf>,
}

pub fn find(own: &Files, library: &Library, language: &Language) -> Result<Vec<Dependency>> {
    let mut needed: Vec<Dependency> = Vec::new();
    if language.id == BINARY {
        return Ok(needed);
    }
    let mut offered = offered_files(library);
    offered.retain(|path, _| !own.contains_key(path));
    let mut take_wanted = |source: &[u8]| -> Result<Vec<Dependency>> {
        let wanted = offered.extract_if(.., |path, _| wants(source, path, language));
        wanted.map(|(path, folders)| read(path, folders, language)).collect()
    };
    for source in own.values() {
        needed.extend(take_wanted(source)?);
    }
    let mut scanned = 0;
    while let Some(file) = needed.get(scanned) {
        let more = take_wanted(&file.bytes)?;
        needed.extend(more);
        scanned += 1;
    }
    // The order of include folders must be the library's, whichever file was named first.
    needed.sort_by_key(|file| library.folders.iter().position(|folder| *folder == file.folders[0]));
    Ok(needed)
}

fn read(path: PathBuf, folders: Vec<PathBuf>, language: &Language) -> Result<Dependency> {
    let mut bytes = files::read_plain(&path, LARGEST_PROGRAM)
        .map_err(|error| Error::unreadable(&path, error))?;
    if is_code(&path, language) {
        bytes = as_compilers_expect(bytes, language);
    }
    Ok(Dependency { path, bytes, folders })
}

/// Each file of the library, and the folders that it is found under.
fn offered_files(library: &Library) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let is_secret = |path: &Path| library.secret.iter().any(|secret| path.starts_with(secret));
    let is_offered = |entry: &walkdir::DirEntry| {
        let leads_to_secret =
            entry.path_is_symlink() && entry.path().canonicalize().is_ok_and(|to| is_secret(&to));
        !is_litter(entry.file_name()) && !is_secret(entry.path()) && !leads_to_secret
    };
    let mut offered = BTreeMap::<_, Vec<_>>::new();
    for folder in &library.folders {
        let walk = WalkDir::new(folder).min_depth(1).max_depth(8).follow_links(true);
        let entries = walk.into_iter().filter_entry(is_offered).take(MOST_ENTRIES).flatten();
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            offered.entry(file.into_path()).or_default().push(folder.clone());
        }
    }
    offered
}

fn wants(source: &[u8], path: &Path, language: &Language) -> bool {
    if names(source, path) {
        return true;
    }
    if !language.owns(path) {
        return false;
    }
    let name = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    match name(path).as_str() {
        "__init__" | "mod" | "index" => path.parent().is_some_and(|up| imports(source, &name(up))),
        class if language.named_after_class => word_places(source, class).next().is_some(),
        module => imports(source, module),
    }
}

/// Whether `text` holds the file's name, extension and all. A name without one must end a quote.
pub fn names(text: &[u8], path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    word_places(text, &name).any(|start| {
        let ends_quote = text.get(start + name.len()).is_some_and(|next| b"\"'>".contains(next));
        path.extension().is_some() || ends_quote
    })
}

/// Whether a line that brings in modules has this one on it.
pub fn imports(text: &[u8], module: &str) -> bool {
    const KEYWORDS: [&str; 6] = ["import", "from", "require", "mod", "__import__", "import_module"];
    let ends = memchr::memchr_iter(b'\n', text)
        .filter(|&feed| !matches!(text[..feed].last(), Some(b'\\' | b'(')));
    let mut start = 0;
    ends.chain([text.len()]).any(|end| {
        let statement = &text[std::mem::replace(&mut start, end)..end];
        let has = |word| word_places(statement, word).next().is_some();
        // A name alone on its line may belong to a list that an earlier line opened.
        let is_listed = statement.trim_ascii().strip_suffix(b",") == Some(module.as_bytes());
        has(module) && (is_listed || KEYWORDS.into_iter().any(has))
    })
}

fn word_places<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let in_word = |byte: Option<&u8>| byte.is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_');
    memmem::find_iter(text, word).filter(move |&start| {
        !in_word(text[..start].last()) && !in_word(text.get(start + word.len()))
    })
}
