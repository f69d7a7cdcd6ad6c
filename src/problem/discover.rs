//! Finds the cases that are stored as files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Case, Data, LARGEST_CASE_FILE, MOST_CASES};
use crate::diagnostic::Diagnostic;
use crate::files::{extension, is_litter};
use crate::finding::Code;
use crate::text::{printable, shown_path};
use crate::units::ByteSize;

const ENDINGS: [&str; 3] = ["in", "ans", "out"];
/// Stops a walk that has strayed into some large tree.
const MOST_ENTRIES: usize = 4 * MOST_CASES;

#[derive(Default)]
pub struct Discovery {
    pub cases: Vec<Case>,
    pub mistakes: Vec<Diagnostic>,
    /// Files that were left out, and why.
    pub left_out: Vec<(Code, PathBuf, String)>,
}

#[derive(Default)]
struct Pair {
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
}

impl Discovery {
    pub fn of(folder: &Path) -> Self {
        let mut found = Self::default();
        if folder.is_dir() {
            for (name, pair) in found.walk(folder) {
                found.add(name, pair);
            }
        }
        found.left_out.sort();
        found
    }

    fn walk(&mut self, folder: &Path) -> BTreeMap<String, Pair> {
        let mut pairs = BTreeMap::new();
        let mut walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        for _ in 0..MOST_ENTRIES {
            let entry = match walk.next() {
                None => return pairs,
                Some(Ok(entry)) => entry,
                Some(Err(error)) => {
                    self.note_unreadable(error.path().unwrap_or(folder), &error);
                    continue;
                }
            };
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            let leads_upward = is_folder
                && entry.path_is_symlink()
                && path.canonicalize().is_ok_and(|target| folder.starts_with(target));
            if leads_upward {
                self.skip(path, "it is a link to a folder above itself");
            }
            if leads_upward || is_litter(entry.file_name()) {
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if !is_folder {
                self.pair_up(&entry, &mut pairs);
            }
            if pairs.len() > MOST_CASES {
                break;
            }
        }
        self.mistakes.push(Diagnostic::new(format!(
            "{} holds too many files: a problem has at most {MOST_CASES} cases",
            shown_path(folder)
        )));
        BTreeMap::new()
    }

    fn pair_up(&mut self, entry: &DirEntry, pairs: &mut BTreeMap<String, Pair>) {
        let (path, ending) = (entry.path(), extension(entry.file_name().as_ref()));
        if !ENDINGS.contains(&&*ending) {
            if ending == "txt" && is_case_file(&path.with_extension("")) {
                self.skip(path, "its name ends in .txt; remove that ending to make it count");
            }
            return;
        }
        match entry.metadata() {
            Ok(found) if !found.is_file() => return self.skip(path, "it is not a plain file"),
            Ok(found) if found.len() > LARGEST_CASE_FILE.bytes() => {
                self.mistakes.push(Diagnostic::new(format!(
                    "{} has {}, and the limit for a case's file is {LARGEST_CASE_FILE}",
                    shown_path(path),
                    ByteSize::from_bytes(found.len())
                )));
            }
            _ => {}
        }
        let parts =
            path.as_os_str().as_encoded_bytes().rsplitn(entry.depth() + 1, |&byte| byte == b'/');
        let above = parts.last().map_or(0, <[u8]>::len) + 1;
        let name =
            &path.as_os_str().as_encoded_bytes()[above..path.as_os_str().len() - ending.len() - 1];
        let pair = pairs.entry(printable(name)).or_default();
        let (slot, noun) = match &*ending {
            "in" => (&mut pair.input, "input"),
            _ => (&mut pair.answer, "answer"),
        };
        if let Some(other) = slot.replace(path.to_owned()) {
            let mut both = [shown_path(&other), shown_path(path)];
            both.sort();
            let message = format!("{} and {} are both the {noun} of one case", both[0], both[1]);
            self.mistakes.push(Diagnostic::new(message).help("remove one of them".to_owned()));
        }
    }

    fn add(&mut self, name: String, pair: Pair) {
        match (pair.input, pair.answer) {
            (Some(input), answer) => {
                self.cases.push(Case::new(name, Data::File(input), answer.map(Data::File)));
            }
            (None, Some(answer)) => {
                let message = format!("this answer has no input: there is no {name}.in");
                self.left_out.push((Code::AnswerOrphan, answer, message));
            }
            (None, None) => {}
        }
    }

    /// Going on without a case that is meant to be there could accept a wrong program.
    fn note_unreadable(&mut self, path: &Path, error: &walkdir::Error) {
        let errno = fs::metadata(path).err().and_then(|error| error.raw_os_error());
        if path.file_name().is_some_and(is_litter) {
            return;
        }
        if error.loop_ancestor().is_some() || errno == Some(libc::ELOOP) {
            self.skip(path, "it is a loop of links");
        } else if is_case_file(path) || path.is_dir() {
            let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
            self.mistakes
                .push(Diagnostic::new(format!("cannot read {}: {cause}", shown_path(path))));
        } else {
            self.skip(path, "it is a link to nothing");
        }
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.left_out.push((Code::Unsupported, path.to_owned(), format!("skipped: {reason}")));
    }
}

fn is_case_file(path: &Path) -> bool {
    ENDINGS.contains(&&*extension(path))
}
