//! Keeps the supervisor small, since the kernel counts a spawner's peak memory as the least that
//! its child can report.
//!
//! A fault maps the pages around it too, up to 2 MiB of them, but never past its own mapping. So
//! the binary's code is split into small mappings, which are emptied when they add up.

use std::cell::Cell;
use std::fs::File;
use std::io::Write;
use std::ops::Range;

use super::sys;
use crate::units::ByteSize;

const TOLERATED: ByteSize = ByteSize::from_kib(2048);
/// Quick to set up, but one run's work touches more of these than is tolerated.
const COARSE_PIECE: usize = 32 << 10;
/// Takes some milliseconds to set up, and then short runs need no more shedding.
const FINE_PIECE: usize = 8 << 10;
const SHEDS_BEFORE_FINE: u64 = 12;

pub struct Footprint {
    /// Resets this process's peak when written to.
    reset: Option<File>,
    /// Code and constants, which come back from their files as they are used.
    mappings: Vec<Range<usize>>,
    sheds: Cell<u64>,
}

impl Footprint {
    /// Must be called while this process may still open its own files in `/proc`.
    pub fn new() -> Self {
        let reset = File::options().write(true).open("/proc/self/clear_refs").ok();
        Self { reset, mappings: Vec::new(), sheds: Cell::new(0) }
    }

    /// `smaps` is this process's file of that name.
    pub fn survey(&mut self, smaps: &str) {
        self.mappings = unchanged_file_mappings(smaps);
    }

    pub fn shed_if_large(&self) {
        let Some(mut reset) = self.reset.as_ref() else { return };
        if sys::own_peak_memory() <= TOLERATED {
            return;
        }
        match self.sheds.replace(self.sheds.get() + 1) {
            0 => self.divide(COARSE_PIECE),
            SHEDS_BEFORE_FINE => self.divide(FINE_PIECE),
            _ => {}
        }
        self.mappings.iter().for_each(|mapping| advise(mapping.clone(), libc::MADV_DONTNEED));
        // If this fails, tiny programs only report a little more than they used.
        reset.write_all(b"5").ok();
    }

    /// A harmless flag on every other piece keeps it apart from its neighbours.
    fn divide(&self, piece: usize) {
        let piece = piece.max(rustix::param::page_size());
        for mapping in &self.mappings {
            advise(mapping.clone(), libc::MADV_DODUMP);
            for start in mapping.clone().step_by(2 * piece) {
                advise(start..mapping.end.min(start + piece), libc::MADV_DONTDUMP);
            }
        }
    }
}

fn advise(range: Range<usize>, advice: i32) {
    // SAFETY: the range is read-only and no page of it differs from its file, so nothing is lost.
    unsafe { libc::madvise(range.start as *mut _, range.len(), advice) };
}

fn unchanged_file_mappings(smaps: &str) -> Vec<Range<usize>> {
    let address = |text| usize::from_str_radix(text, 16).ok();
    let (mut mappings, mut current) = (Vec::new(), None);
    for line in smaps.lines() {
        let mut words = line.split_ascii_whitespace();
        match (words.next(), words.next()) {
            (Some(span), Some(access)) if !span.ends_with(':') => {
                let from_file = access.starts_with("r-") && line.contains('/');
                let ends = span.split_once('-').filter(|_| from_file);
                current = ends.and_then(|(start, end)| Some(address(start)?..address(end)?));
            }
            (Some("Anonymous:"), Some(size)) if size != "0" => current = None,
            (Some("Swap:"), Some("0")) => mappings.extend(current.take()),
            _ => {}
        }
    }
    mappings
}
