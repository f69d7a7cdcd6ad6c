//! Tempter of the Bone as it is shipped: its solver, its cases and its jury programs.

use std::fs::{self, File};

use crate::support::{Finished, Workspace, has};

const BONE: &str = "tempter-of-the-bone";
const JURY: &str = "submissions/tempter-of-the-bone";

fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.copy_shipped(&format!("problems/{BONE}")).copy_shipped(JURY);
    workspace
}

fn solve(input: &str, flags: &[&str]) -> Finished {
    let workspace = workspace();
    workspace.write("mazes.txt", input).judge(&[&["solve", BONE, "mazes.txt"], flags].concat())
}

/// Judges each program of a jury folder that has this extension.
fn jury_gets(folder: &str, extension: &str, verdict: &str) {
    let workspace = workspace();
    let programs: Vec<String> = fs::read_dir(workspace.path(JURY).join(folder))
        .unwrap()
        .map(|entry| format!("{JURY}/{folder}/{}", entry.unwrap().file_name().display()))
        .filter(|path| path.ends_with(extension))
        .collect();
    assert!(!programs.is_empty(), "no {extension} program in {folder}");
    let arguments: Vec<&str> =
        ["run", BONE].into_iter().chain(programs.iter().map(String::as_str)).collect();
    let report = workspace.report(&arguments, i32::from(verdict != "AC"));
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), programs.len());
    for result in results {
        assert_eq!(result["verdict"], verdict, "{}: {}", result["program"], result["message"]);
    }
}

#[test]
fn the_reference_agrees_with_every_answer() {
    let report = workspace().report(&["run", BONE], 0);
    let cases = report["results"][0]["cases"].as_array().unwrap();
    assert_eq!(cases[0]["name"], "sample/01");
    assert!(cases.iter().any(|case| case["name"] == "large/longest-walks"), "{cases:?}");
    assert!(cases.iter().all(|case| case["verdict"] == "AC"), "{cases:?}");
}

#[test]
fn solve_reads_standard_input() {
    let workspace = workspace();
    let case = format!("problems/{BONE}/cases/large/every-shape");
    let input = File::open(workspace.path(&format!("{case}.in"))).unwrap();
    let solved = Finished::of(workspace.command().args(["solve", BONE]).stdin(input)).exits(0);
    assert_eq!(solved.stdout, workspace.read(&format!("{case}.ans")));
}

#[test]
fn solve_forgives_layout() {
    let input = "\u{feff} 4 4  5\r\nS.X. \r\n..X.\r\n\r\n..XD\r\n....\r\n\r\n3\t4 5\nS . X .\n . . X .\n...D";
    assert_eq!(solve(input, &[]).exits(0).stdout, "NO\nYES\n");
}

#[test]
fn solve_names_the_line_of_a_malformed_maze() {
    let failed = solve("2 2 1\nSD\n..\n\n2 3 1\nSD.\n..\n0 0 0\n", &[]).exits(2);
    assert_eq!(failed.stdout, "YES\n");
    failed.says("mazes.txt").says("line 7: row 2 has 2 cells, but M is 3");
}

#[test]
fn explain_draws_the_walk() {
    let explained = solve("3 4 5\nS.X.\nX.X.\n...D\n", &["--explain"]).exits(0);
    let lines = [
        "YES",
        "  a walk from S that reaches D at second 5:",
        "  S  1  X  .",
        "  X  2  X  .",
        "  .  3  4  D",
    ];
    assert_eq!(explained.stdout.lines().collect::<Vec<_>>(), lines);
}

#[test]
fn explain_gives_the_reason_for_each_no() {
    let (mazes, reasons): (String, String) = [
        ("2 2 2\nSD\n..\n", "parity: every walk from S to D takes an odd number of steps (T = 2)"),
        ("2 3 2\nSXD\n...\n", "too far: the shortest walk takes 4 steps (T = 2)"),
        ("2 2 2\nSX\nXD\n", "too far: walls cut D off from S (T = 2)"),
        ("2 3 3\nSD.\nXX.\n", "too few cells: there is room for 1 step at most (T = 3)"),
        ("3 3 3\nSD.\n.X.\n...\n", "searched out: every walk is too short or too long (T = 3)"),
    ]
    .map(|(maze, reason)| (maze, format!("NO\n  {reason}\n")))
    .into_iter()
    .unzip();
    assert_eq!(solve(&mazes, &["--explain"]).exits(0).stdout, reasons);
}

#[test]
fn accepted_programs_pass() {
    let toolchains =
        [(".c", "gcc"), (".cpp", "g++"), (".rs", "rustc"), (".java", "javac"), (".py", "python3")];
    for (extension, tool) in toolchains {
        if has(tool) {
            jury_gets("accepted", extension, "AC");
        }
    }
}

#[test]
fn each_usual_mistake_is_caught() {
    jury_gets("wrong_answer", ".c", "WA");
    if has("python3") {
        jury_gets("wrong_answer", ".py", "WA");
    }
}

#[test]
fn a_search_without_the_parity_prune_is_too_slow() {
    jury_gets("time_limit_exceeded", ".c", "TLE");
}

#[test]
fn each_other_verdict_is_told_apart() {
    jury_gets("memory_limit_exceeded", ".c", "MLE");
    jury_gets("output_limit_exceeded", ".c", "OLE");
    jury_gets("run_time_error", ".c", "RE");
    jury_gets("compile_error", ".c", "CE");
}
