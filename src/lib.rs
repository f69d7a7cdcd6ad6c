//! A grading harness for programming contests.

mod cache;
mod check;
mod cli;
mod compare;
mod diagnostic;
mod digest;
mod doctor;
mod error;
mod files;
mod finding;
mod grade;
mod input_format;
mod interrupt;
mod judging;
mod language;
mod limits;
mod loading;
mod package;
mod problem;
mod program;
mod regen;
mod report;
mod sandbox;
mod solvers;
mod stress;
mod text;
mod toml_file;
mod units;
mod verdict;
mod workspace;

/// Runs the `judge` command line.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
