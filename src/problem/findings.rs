//! Findings that point into a problem's files.

use std::path::Path;

use super::{Data, Problem, ProgramSpec};
use crate::finding::{Code, Finding};

impl Problem {
    pub fn finding(&self, code: Code, path: &Path, message: impl Into<String>) -> Finding {
        let finding = Finding::new(code, self.relative(path), message);
        Finding { problem: Some(self.id.clone()), ..finding }
    }

    /// A finding on a line of an input or an answer.
    pub fn finding_in(&self, code: Code, data: &Data, line: Option<u64>, text: String) -> Finding {
        let line = line.or(matches!(data, Data::Inline { .. }).then_some(1));
        self.finding(code, data.path(), text).at_line(line.map(|line| data.line_in_file(line)))
    }

    /// A finding on a line of the spec.
    pub fn finding_in_spec(&self, code: Code, line: Option<u64>, message: String) -> Finding {
        let path = self.spec().map_or(&self.folder, |spec| &spec.path);
        self.finding(code, path, message).at_line(line.filter(|_| self.spec().is_some()))
    }

    /// A finding on a program's source; for a built-in one, on the spec.
    pub fn finding_on(&self, code: Code, program: Option<&ProgramSpec>, text: String) -> Finding {
        match program.and_then(ProgramSpec::path) {
            Some(path) => self.finding(code, path, text),
            None => self.finding_in_spec(code, self.line_of_key("reference"), text),
        }
    }

    /// The last line of the spec that sets a key with this name.
    pub fn line_of_key(&self, key: &str) -> Option<u64> {
        let sets_it = |line: &str| line.split_once('=').is_some_and(|(own, _)| own.trim() == key);
        let lines = self.spec()?.text.lines().zip(1..);
        lines.filter(|(line, _)| sets_it(line)).last().map(|(_, number)| number)
    }
}
