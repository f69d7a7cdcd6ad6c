//! What a file's name and kind say of it, wherever it lies.

use std::path::Path;

use super::listing::{Item, Kind};
use super::names::ProblemIds;
use crate::files;
use crate::language::Languages;
use crate::problem::JuryFolder;
use crate::text::{did_you_mean, nearest, shown_path};

/// Stray files with these names were not named for a contestant.
const PAPERS: [&str; 6] = ["readme", "license", "makefile", "notes", "submissions", "index"];

pub struct Clues<'a> {
    pub languages: &'a Languages,
    pub ids: &'a ProblemIds,
    /// The folder of submissions.
    pub folder: &'a Path,
    /// The same, with no link in its path.
    pub real_folder: &'a Path,
}

impl<'a> Clues<'a> {
    pub fn is_source(&self, path: &Path) -> bool {
        self.languages.for_extension(path).is_some()
    }

    pub fn problem_of(&self, item: &Item) -> Option<&'a str> {
        let by_stem = || self.ids.find(item.stem(|path| self.is_source(path)));
        self.ids.find(&item.name).or_else(by_stem)
    }

    pub fn sender_of<'i>(&self, item: &'i Item) -> Option<&'i str> {
        let stem = item.stem(|path| self.is_source(path));
        let is_paper = PAPERS.contains(&&*stem.to_lowercase()) || files::is_header(&item.path);
        (!is_paper || item.kind == Kind::Folder || self.is_source(&item.path)).then_some(stem)
    }

    /// Goes by the item's name, or by that of a folder above it which is much like a problem's.
    pub fn nearest_problem(&self, path: &Path) -> &'a str {
        let below = path.strip_prefix(self.folder).unwrap_or(path).with_extension("");
        let names: Vec<_> = below.iter().rev().map(|name| name.to_string_lossy()).collect();
        let close = names.iter().find(|name| did_you_mean(name, self.ids.iter()).is_some());
        close.or(names.first()).and_then(|name| nearest(name, self.ids.iter())).unwrap_or_default()
    }

    /// Why an item is no program, whatever its name.
    pub fn flaw(&self, item: &Item) -> Option<String> {
        match &item.kind {
            Kind::Unusable(reason) => Some(reason.clone()),
            _ if item.is_archive() => Some("it is an archive; unpack it".to_owned()),
            Kind::File if ["o", "so"].contains(&&*files::extension(&item.path)) => {
                Some("it is a part of a build, not a program".to_owned())
            }
            _ => None,
        }
    }

    pub fn unknown_language(&self, path: &Path, cause: &str) -> String {
        let inner = Path::new(path.file_stem().unwrap_or_default());
        if path.is_dir() {
            "it holds no source in a known language".to_owned()
        } else if self.is_source(path) {
            cause.replace(&format!("{}: ", shown_path(path)), "")
        } else if self.is_source(inner) {
            format!("it has two extensions; rename it to {}", shown_path(inner))
        } else {
            "it is in no known language".to_owned()
        }
    }

    /// Keeps links inside the folder, and away from the jury's programs.
    pub fn outer_fence(&self) -> impl Fn(&Path) -> Option<&'static str> + use<'a> {
        let (folder, ids) = (self.real_folder, self.ids);
        move |target| {
            let Ok(inside) = target.strip_prefix(folder) else {
                return Some("outside the submissions folder");
            };
            let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
            let holds_jury = matches!(&names[..], [only] if ids.find(only).is_some());
            let is_jury = names.iter().any(|name| jury_folder_named(name).is_some());
            (holds_jury || is_jury).then_some("among the jury's programs")
        }
    }
}

/// The jury folder that an item is, or is nearly named as.
pub fn jury_folder_like(item: &Item) -> Option<&'static str> {
    jury_folder_named(&item.name).filter(|_| item.path.is_dir())
}

fn jury_folder_named(name: &str) -> Option<&'static str> {
    JuryFolder::named(name).or_else(|| JuryFolder::resembling(name)).map(|jury| jury.name)
}
