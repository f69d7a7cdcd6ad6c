//! Not written yet.

use std::io::{self, Write};

use super::Report;

pub fn write(_report: &Report, _writer: &mut dyn Write) -> io::Result<()> {
    Err(io::Error::other("this format is not built yet"))
}
