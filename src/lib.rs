//! A grading harness for programming contests.

mod compare;
mod digest;
mod input_format;
mod limits;
mod sandbox;
mod solvers;
mod text;
mod units;
mod verdict;

/// Runs the `judge` command line.
pub fn main() -> std::process::ExitCode {
    sandbox::serve_if_helper();
    std::process::ExitCode::SUCCESS
}
