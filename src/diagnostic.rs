//! A mistake in a call or in a file, with the place where it is.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::text::shown_path;

/// A text file that diagnostics point into.
#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    line_feeds: Vec<usize>,
}

impl SourceFile {
    pub fn new(path: &Path, text: String) -> Arc<Self> {
        let line_feeds = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Arc::new(Self { path: path.to_owned(), text, line_feeds })
    }

    /// The line, from 1, that holds this byte.
    pub fn line_of(&self, offset: usize) -> u64 {
        self.line_feeds.partition_point(|&feed| feed < offset) as u64 + 1
    }
}

#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<(Arc<SourceFile>, Range<usize>)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: None }
    }

    pub fn at(mut self, file: &Arc<SourceFile>, span: Range<usize>) -> Self {
        self.place = Some((Arc::clone(file), span));
        self
    }

    pub fn help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((file, span)) = &self.place {
            write!(f, "{}:{}: ", shown_path(&file.path), file.line_of(span.start))?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}
