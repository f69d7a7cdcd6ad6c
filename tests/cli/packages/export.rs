//! `judge export`. What it writes is read back, and held to problemtools where that is installed.

use std::process::Command;

use super::prints;
use crate::support::{Finished, SUM_C, Workspace, has};

const SPEC: &str = r#"
reference = "sum.c"
include = ["../../lib"]
generate = [{ name = "large/made", set = { A = "50..99" } }]
group = [
    { name = "small", points = 40, set = { A = "1..9" } },
    { name = "large", points = 60, scoring = "min", requires = ["small"] },
]
case = [
    { name = "sample/1", input = "1 1\n", answer = "2\n" },
    { name = "small/1", input = "2 3\n", answer = "5\n" },
]
[input]
format = "A:int(1, 99) B:int(1, 99)"
validator = "groups.c"
[output]
checker = "near.c"
"#;

/// Gives half of the credit for a sum that is one too large.
const NEAR: &str = r#"#include "first.h"
int main(int argc, char **argv) {
    long off = first(argv[2]) - first(argv[3]);
    if (off == 1) return fputs("points 0.5 near", stderr), 7;
    return off != 0;
}
"#;

fn subtasks() -> Workspace {
    let workspace = Workspace::new();
    let files = [
        ("problems/a-b/problem.toml", SPEC),
        ("problems/a-b/sum.c", SUM_C),
        ("problems/a-b/near.c", NEAR),
        (
            "problems/a-b/groups.c",
            "int main(int n, char **v) { return n > 1 && v[2][0] != 's' && v[2][0] != 'l'; }\n",
        ),
        (
            "lib/first.h",
            "#include <stdio.h>\nlong first(char *name) { long n = -1; fscanf(fopen(name, \"r\"), \"%ld\", &n); return n; }\n",
        ),
        ("submissions/a-b/wrong_answer/near.c", &SUM_C.replace("a + b", "a + b + (a > 9)")),
        ("submissions/a-b/rejected/large only.c", &SUM_C.replace("a + b", "a > 9 ? a + b : 0")),
        ("submissions/a-b/compile_error/no.c", &prints("\"")),
    ];
    files.iter().for_each(|(name, text)| _ = workspace.write(name, text));
    workspace
}

#[test]
fn an_exported_package_scores_as_the_problem_does() {
    if !has("python3") {
        return;
    }
    let workspace = subtasks();
    workspace
        .judge(&["export", "a-b", "--to", "kattis"])
        .exits(0)
        .says("3 cases and 3 programs to ab")
        .says("no.c is left out");
    workspace.judge(&["check", "ab"]).exits(0);
    for (program, score) in [("partially_accepted/near.c", 70), ("wrong_answer/large-only.c", 0)] {
        let report = workspace
            .judge(&["run", "ab", &format!("ab/submissions/{program}"), "--json", "-"])
            .json();
        assert_eq!(report["results"][0]["score"], score);
    }
    workspace
        .write("ab/data/secret/3-small/1-1.in", "10 1\n")
        .write("ab/data/secret/3-small/1-1.ans", "11\n");
    workspace.judge(&["check", "ab"]).exits(1).says("input-invalid");
}

#[test]
fn a_plain_problem_goes_into_a_zip_and_nothing_is_overwritten() {
    let workspace = Workspace::with_sum("[output]\nabsolute_tolerance = 0.5\n");
    workspace.write("submissions/sum/accepted/sum.c", SUM_C);
    workspace.write("near.c", SUM_C.replace("%ld\\n", "%ld.25\\n")).write("far.c", prints("7"));
    workspace.judge(&["export", "sum", "--output", "out.zip"]).exits(0).says("accepts anything");
    workspace.judge(&["run", "out.zip", "near.c"]).exits(0);
    workspace.judge(&["run", "out.zip", "far.c"]).exits(1);
    for taken in ["out.zip", "problems", "far.c"] {
        workspace.judge(&["export", "sum", "--output", taken]).exits(2).says("already exists");
    }
    workspace.judge(&["export", "out.zip"]).exits(2).says("a Kattis package already");
}

#[test]
fn an_interactor_is_wrapped() {
    if !has("python3") {
        return;
    }
    let workspace = Workspace::new();
    workspace.copy_shipped("problems/buried-bone").copy_shipped("submissions/buried-bone");
    workspace.judge(&["export", "buried-bone"]).exits(0).never_says("left out");
    workspace.judge(&["check", "buriedbone"]).exits(0);
}

#[test]
#[ignore = "needs problemtools, and takes minutes"]
fn problemtools_verifies_every_shipped_problem() {
    let workspace = subtasks();
    workspace.copy_shipped("problems").copy_shipped("submissions");
    for (number, problem) in std::fs::read_dir(workspace.path("problems")).unwrap().enumerate() {
        let (id, package) = (problem.unwrap().file_name(), format!("package{number}"));
        workspace.judge(&["export", id.to_str().unwrap(), "--output", &package]).exits(0);
        let mut verify = Command::new("verifyproblem");
        verify.arg(workspace.path(&package)).args([
            "-p",
            "config",
            "data",
            "validators",
            "submissions",
        ]);
        Finished::of(&mut verify).exits(0).says(" 0 errors");
    }
}
