//! Compares an output with an answer, as streams, and explains the first difference.

use std::io::{self, Read};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which differences in layout count.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Ignore all differences in white space
    #[default]
    Tokens,
    /// Ignore line-end style, spaces at the ends of lines and empty lines at the end
    Lines,
    /// Compare bytes
    Exact,
}

/// The rules of one comparison.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    /// Follow the Kattis default validator where it differs from ours.
    pub kattis: bool,
}

impl Comparison {
    /// The Kattis default validator with these flags.
    pub fn from_kattis_flags(_flags: &[String]) -> Result<Self, String> {
        todo!()
    }

    /// Reads both streams no further than the verdict and its explanation need.
    pub fn compare(&self, _answer: impl Read, _output: impl Read) -> io::Result<Option<Mismatch>> {
        todo!()
    }
}

/// The first difference that counts.
#[derive(Debug, Clone, PartialEq)]
pub struct Mismatch {
    /// Whether the tokens agree and only their layout is wrong.
    pub layout_only: bool,
    /// One printable line, such as `line 2: expected YES, got NO`.
    pub message: String,
    /// Where it is in the answer, from 1.
    pub answer_line: u64,
    pub diff: Diff,
}

/// A short excerpt of both texts around their first difference.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    pub lines: Vec<DiffLine>,
    /// How much was left out, in words; empty if nothing was.
    pub omitted: String,
}

/// A line of the answer, of the output, or (with both numbers) of both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DiffLine {
    pub answer_line: Option<u64>,
    pub output_line: Option<u64>,
    /// Printable and short.
    pub text: String,
    /// The start and end of the wrong token in `text`, in characters.
    pub mark: Option<(usize, usize)>,
}
