//! Looks into a folder that was sent as a program, for what building it would leave out.

use std::path::{Path, PathBuf};

use super::listing::{Kind, list};
use crate::files;
use crate::language::{Language, Languages};
use crate::program::imports;
use crate::units::ByteSize;

/// A folder with more sources than this is a project, not a pile of attempts.
const MOST_ATTEMPTS: usize = 20;
const LARGEST_ATTEMPT: ByteSize = ByteSize::from_mib(1);
const MOST_FOLDERS: usize = 2000;

#[derive(Default)]
pub struct Contents {
    files: Vec<PathBuf>,
    /// What no build will read, and why.
    pub unusable: Vec<(PathBuf, String)>,
}

impl Contents {
    pub fn of(folder: &Path) -> Self {
        let real = folder.canonicalize().unwrap_or_default();
        let fence = |to: &Path| (!to.starts_with(&real)).then_some("outside its program's folder");
        let (mut contents, mut waiting) = (Self::default(), vec![folder.to_owned()]);
        for _ in 0..MOST_FOLDERS {
            let Some(folder) = waiting.pop() else { break };
            // The build says so if a folder cannot be read.
            for item in list(&folder, &fence).into_iter().flatten() {
                match item.kind {
                    _ if item.is_hidden() => {}
                    Kind::File => contents.files.push(item.path),
                    Kind::Folder if item.path.is_symlink() => {}
                    Kind::Folder => waiting.push(item.path),
                    Kind::Unusable(reason) => contents.unusable.push((item.path, reason)),
                }
            }
        }
        contents
    }

    /// The sources, if there are several and each is a whole program, as `v1.c` and `v2.py` are.
    pub fn separate_attempts(&self, languages: &Languages) -> Option<Vec<PathBuf>> {
        let sources: Vec<_> = self.sources(languages).collect();
        if !(2..=MOST_ATTEMPTS).contains(&sources.len()) {
            return None;
        }
        let stem = |path: &Path| path.file_stem().unwrap_or_default().display().to_string();
        for &(path, language) in &sources {
            let text = files::read_plain(path, LARGEST_ATTEMPT).ok()?;
            let has = |word: &str| memchr::memmem::find(&text, word.as_bytes()).is_some();
            let starts = has("main(") || has("main (") || is_script(language);
            let needs = |other: &PathBuf| {
                let name = other.file_name().unwrap_or_default().to_string_lossy();
                let is_class = language.named_after_class && has(&stem(other));
                let is_module = language.owns(other) && (is_class || imports(&text, &stem(other)));
                other != path && (has(&name) || is_module)
            };
            let is_entry = is_script(language) && stem(path).trim_matches('_') == "main";
            if !starts || is_entry || self.files.iter().any(needs) {
                return None;
            }
        }
        Some(sources.into_iter().map(|(path, _)| path.clone()).collect())
    }

    /// The sources that a program in this language has no use for.
    pub fn foreign_sources(&self, language: &Language, languages: &Languages) -> Vec<PathBuf> {
        let sources = self.sources(languages).filter(|(path, _)| !language.owns(path));
        sources.map(|(path, _)| path.clone()).collect()
    }

    fn sources<'a>(
        &'a self,
        languages: &'a Languages,
    ) -> impl Iterator<Item = (&'a PathBuf, &'a Language)> {
        self.files.iter().filter_map(|path| Some((path, &**languages.for_extension(path)?)))
    }
}

/// Whether any source can be run as it is, with no function to start from.
fn is_script(language: &Language) -> bool {
    language.run.iter().any(|word| word.contains("{main}"))
}
