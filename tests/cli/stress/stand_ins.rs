//! `--reference`, `--generator` and `--input-format`, for a problem that is only its samples.

use crate::regen::{GENERATOR_C, with_reference};
use crate::support::{SUM_C, Workspace};

/// `sol.c` is wrong where its first number is 7 or more.
fn samples() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("samples/1.in", "1 2\n").write("samples/1.out", "3\n");
    workspace.write("own/brute.c", SUM_C).write("own/my gen.c", GENERATOR_C);
    workspace.write("sol.c", SUM_C.replace("a + b", "a + b + (a >= 7)"));
    workspace.write("format.txt", "\u{feff}A:int(0, 99) B:int(0, 1e5)\r\n");
    workspace
}

fn stress<'a>(more: &[&'a str]) -> Vec<&'a str> {
    let usual = ["stress", "samples", "sol.c", "--seed", "1", "--runs", "60", "--duration", "10m"];
    [&usual, more].concat()
}

#[test]
fn each_thing_that_is_lacking_is_named_with_its_flag() {
    let workspace = samples();
    workspace.judge(&stress(&[])).exits(2).says("--reference");
    workspace.judge(&stress(&["--reference", "own/brute.c"])).exits(2).says("--generator");
    workspace.judge(&stress(&["--reference", "own/brut.c"])).exits(2).says("brute.c");
    workspace.judge(&stress(&["--generator", "gen.c '"])).exits(2).says("unclosed quote");
    workspace.write("format.txt", "A:int(0, 9)\nB:itn(0, 9)\n");
    workspace.judge(&stress(&["--input-format", "format.txt"])).exits(2).says("format.txt:2");
}

#[test]
fn a_format_draws_and_shrinks_and_the_result_joins_the_samples() {
    let workspace = samples();
    let flags = ["--reference", "own/brute.c", "--input-format", "format.txt", "--save", "found"];
    assert_eq!(workspace.report(&stress(&flags), 1)["counterexample"]["input"], "7 0\n");
    assert_eq!(workspace.read("samples/found.ans"), "7\n");
    workspace.judge(&["run", "samples", "sol.c"]).exits(1).says("WA on found");

    let workspace = with_reference("[input]\nformat = 'int(-9, 99) int(-9, 99)'");
    workspace.write("a.c", SUM_C);
    let call = ["stress", "sum", "a.c", "--reference", "a.c", "--runs", "1", "--save", "x"];
    workspace.judge(&call).exits(0).says("a saved answer comes from --reference");
}

#[test]
fn a_generator_gets_its_seed_last_and_makes_every_input() {
    let workspace = samples();
    let with = |command, more: &[_]| {
        stress(&[&["--reference", "own/brute.c", "--generator", command], more].concat())
    };
    let format = ["--input-format", "format.txt"];
    workspace.judge(&with("'own/my gen.c' 6", &format)).exits(0);
    let found = &workspace.report(&with("'own/my gen.c' 50", &[]), 1)["counterexample"];
    assert!(found["input"].as_str().unwrap().starts_with("50 "), "{found}");
    assert_eq!(found["shrinking"], "impossible");
    let shrunk = workspace.report(&with("'own/my gen.c' 50 {seed}", &format), 1);
    assert_eq!(shrunk["counterexample"]["input"], "7 0\n");
}
