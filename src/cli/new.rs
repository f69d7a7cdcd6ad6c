//! `judge new`.

use super::{Outcome, Shell};
use crate::error::Result;
use crate::scaffold;
use crate::text::shown_path;
use crate::workspace::Workspace;

/// Start a problem, and a workspace if there is none
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge new bone --example tempter-of-the-bone")]
pub struct Args {
    /// The name of the problem's folder
    id: String,
    #[arg(long, value_name = "NAME", help = example_help())]
    example: Option<String>,
}

fn example_help() -> String {
    let names = Vec::from_iter(scaffold::examples()).join(", ");
    format!("Copy a shipped problem and its jury programs: {names}")
}

pub fn run(args: &Args, shell: &Shell) -> Result<Outcome> {
    let folders = scaffold::create(&Workspace::current()?, &args.id, args.example.as_deref())?;
    let [problem, jury] = folders.map(|folder| shown_path(&folder));
    let [run, check] =
        ["run", "check"].map(|command| shell.command_line(&[command.to_owned(), args.id.clone()]));
    shell.inform(&format!(
        "Wrote the problem to {problem} and its jury programs to {jury}.\n\
         Judge its reference with `{run}`, or test all of it with `{check}`.\n"
    ));
    Ok(Outcome::Success)
}
