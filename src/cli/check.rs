//! `judge check`.

use std::path::PathBuf;

use super::flags::EngineFlags;
use super::outputs::ReportFlags;
use super::{Outcome, Shell, batch};
use crate::check::{self, Checked, History, Options};
use crate::error::Result;
use crate::finding::{Code, Finding};
use crate::report::terminal::check as view;
use crate::report::terminal::style::{BOLD, paint};
use crate::report::{Command, Report};
use crate::text::{count, printable};

/// Check that problems' cases, answers and jury programs hold together
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  judge check\n  judge check --since origin/main --deny-warnings"
)]
pub struct Args {
    /// The problems to check [default: all of the workspace's]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Check only what changed since this commit, and show what each new case catches
    #[arg(long, value_name = "GIT_REV")]
    since: Option<String>,
    /// Judge every case, even after a program has timed out
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn run(args: &Args, shell: &Shell) -> Result<Outcome> {
    let (workspace, mut problems, mut setbacks) = batch::load(&args.problems)?;
    args.reports.prepare(shell, &workspace.languages)?;
    let history =
        args.since.as_ref().map(|since| History::since(&workspace.root, since)).transpose()?;
    let engine = shell.engine(&args.engine, &workspace, &problems, &[])?;
    let found = problems.len();
    problems.retain(|problem| history.as_ref().is_none_or(|history| history.affects(problem)));
    let unaffected = found - problems.len();

    let mut report = Report::new(Command::Check, engine.isolation());
    report.since.clone_from(&args.since);
    for problem in problems {
        let (id, options) =
            (problem.id.clone(), Options { all: args.all, history: history.as_ref() });
        let checked = shell.with_progress(|| check::check(&engine, problem, options));
        let Some(checked) = setbacks.unless_failed(&id, checked)? else { continue };
        show(&checked, shell);
        report.problems.push(checked.summary);
        report.results.extend(checked.results);
        report.findings.extend(checked.findings);
        report.changed_cases.extend(checked.changed_cases);
    }
    report.findings.iter_mut().for_each(|finding| finding.is_denied = args.deny_warnings);
    let outcome = report.findings.iter().map(outcome_of).max().unwrap_or(Outcome::Success);
    report.findings.extend(setbacks.findings(&workspace));
    shell.console.print(&last_line(&report, unaffected));
    batch::tell_github(&report, &workspace, shell);
    args.reports.write(&report, shell)?;
    setbacks.conclude(outcome, shell)
}

fn outcome_of(finding: &Finding) -> Outcome {
    match finding.code {
        Code::JudgeError => Outcome::Undecided,
        _ if finding.fails() => Outcome::Rejected,
        _ => Outcome::Success,
    }
}

fn show(checked: &Checked, shell: &Shell) {
    let (cases, programs) = (count(checked.cases, "case"), count(checked.results.len(), "program"));
    shell
        .inform(&format!("{}: {cases}, {programs}\n", paint(BOLD, printable(&checked.summary.id))));
    shell.inform(&view::grid(&checked.results, shell.verbose));
    shell.inform(&view::changed_cases(&checked.changed_cases));
    shell.console.print(&view::findings(&checked.findings, shell.verbose));
    shell.inform("\n");
}

fn last_line(report: &Report, unaffected: usize) -> String {
    let skipped = match report.since.as_ref().filter(|_| unaffected > 0) {
        Some(since) => format!(" ({unaffected} unchanged since {})", printable(since)),
        None => String::new(),
    };
    let (problems, tally) =
        (count(report.problems.len(), "problem"), view::tally(&report.findings));
    format!("checked {problems}{skipped}, isolation: {}: {tally}\n", report.isolation)
}
