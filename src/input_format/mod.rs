//! The language that describes an input, and from it a validator, a generator and a shrinker.

use std::collections::BTreeMap;
use std::ops::Range;

/// A parsed and checked `[input] format`.
#[derive(Debug)]
pub struct InputFormat {}

/// A mistake in a format.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FormatError {
    /// Bytes of the format's text.
    pub span: Range<usize>,
    pub message: String,
}

/// Tighter bounds on some of a format's names, both ends included: a `set`.
pub type Bounds = BTreeMap<String, (i128, i128)>;

/// Reads one value of a `set`, such as `6`, `30..49` or `1..1e5`.
pub fn parse_range(_text: &str) -> Result<(i128, i128), String> {
    todo!()
}

impl InputFormat {
    pub fn parse(_text: &str) -> Result<Self, Vec<FormatError>> {
        Ok(Self {})
    }

    /// Says why `name` cannot be held to `range`, if it cannot.
    pub fn check_bound(&self, _name: &str, _range: (i128, i128)) -> Result<(), String> {
        Ok(())
    }
}
