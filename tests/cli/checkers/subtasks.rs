//! Scores by group, and the cases that are skipped since they can change nothing.

use super::{problem, verdicts};

/// Gives the credit that the output states.
const BELIEVER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    double credit;
    fscanf(fopen(argv[2], "r"), "%lf", &credit);
    fprintf(stderr, "points %g\n", credit);
    return 7;
}
"#;

const SPEC: &str = r#"
group = [
    { name = "a", points = 10 },
    { name = "b", points = 30, scoring = "sum" },
    { name = "c", points = 20, scoring = "min" },
    { name = "d", points = 40, requires = ["a"] },
]
[output]
checker = "tool.c"
"#;
const NAMES: [&str; 9] = ["sample/1", "a/1", "a/2", "b/1", "b/2", "c/1", "c/2", "d/1", "d/2"];

#[test]
fn groups_give_the_score_and_skipping_never_changes_it() {
    let table = [
        ("1 1 1 1 1 1 1 1 1", 100.0, "AC AC AC AC AC AC AC AC AC"),
        ("0 1 1 1 1 1 1 1 1", 100.0, "WA AC AC AC AC AC AC AC AC"),
        ("1 0.9 1 1 1 1 1 1 1", 50.0, "AC WA SKIP AC AC AC AC SKIP SKIP"),
        ("1 1 1 0 0.5 1 1 1 1", 77.5, "AC AC AC WA WA AC AC AC AC"),
        ("1 1 1 1 1 0.5 0.25 1 1", 85.0, "AC AC AC AC AC WA WA AC AC"),
        ("1 1 1 1 1 0 1 0 1", 40.0, "AC AC AC AC AC WA SKIP WA SKIP"),
    ];
    let workspace = problem(SPEC, BELIEVER, &[]);
    for (credits, score, expected) in table {
        for (name, credit) in NAMES.iter().zip(credits.split(' ')) {
            workspace.write(&format!("problems/p/cases/{name}.in"), format!("{credit}\n"));
        }
        let code = i32::from(expected.contains("WA"));
        let lazy = &workspace.report(&["run", "p", "echo.c"], code)["results"][0];
        let full = &workspace.report(&["run", "p", "echo.c", "--all"], code)["results"][0];
        assert_eq!((lazy["score"].as_f64(), verdicts(lazy).as_str()), (Some(score), expected));
        assert_eq!(
            (full["score"].as_f64(), full["max_score"].as_f64()),
            (Some(score), Some(100.0))
        );
        assert!(!verdicts(full).contains("SKIP"));
    }
}

#[test]
fn groups_cannot_require_each_other() {
    let spec =
        "group = [{ name = \"a\", requires = [\"b\"] }, { name = \"b\", requires = [\"a\"] }]";
    let workspace = problem(spec, "", &[("a/1", "1"), ("b/1", "2")]);
    workspace.judge(&["run", "p", "echo.c"]).exits(2).says("require itself");
}
