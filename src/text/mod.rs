//! Other people's text: reading it as they saved it, and showing it safely.

mod clean;
mod escape;
mod suggest;

pub use clean::{Blemishes, CleanReader, clean_bytes};
pub use escape::{printable, printable_lines, shorten};
pub use suggest::{did_you_mean, nearest};

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
