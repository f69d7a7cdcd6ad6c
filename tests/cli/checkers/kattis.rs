//! Checkers that speak the Kattis protocol.

use super::{holds, problem};

const SPEC: &str = "[output]\nchecker = \"tool.c\"\nprotocol = \"kattis\"\n";

/// Reads an exit code from the output, and then names of feedback files with a word for each.
pub const OBEDIENT: &str = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    int code;
    char name[99], word[99], path[999];
    if (fscanf(fopen(argv[2], "r"), "%98s", word) != 1 || strcmp(word, "jury")) return 9;
    if (scanf("%d", &code) != 1) return 43;
    while (scanf("%98s %98s", name, word) == 2) {
        sprintf(path, "%s%s", argv[3], name);
        fputs(word, fopen(path, "w"));
    }
    return code;
}
"#;

#[test]
fn exit_codes_and_feedback_files_have_their_meaning() {
    let spec = format!("{SPEC}[[group]]\nname = \"g\"\npoints = 20\nscoring = \"min\"\n");
    holds(
        &spec,
        OBEDIENT,
        &[
            ("42", "AC", 1.0, ""),
            ("43 judgemessage.txt too-long", "WA", 0.0, "too-long"),
            ("43 teammessage.txt try-again", "WA", 0.0, "try-again"),
            ("0", "JE", 0.0, "not 42 or 43"),
            ("1 judgeerror.txt no-answer", "JE", 0.0, "no-answer"),
            ("42 score.txt 5", "WA", 0.25, "25%"),
            ("42 score.txt 20", "AC", 1.0, ""),
            ("42 score_multiplier.txt 0.5", "WA", 0.5, "50%"),
            ("42 score.txt 21", "JE", 0.0, "from 0 to 20"),
            ("42 score_multiplier.txt nan", "JE", 0.0, "from 0 to 1"),
            ("42 score.txt 1 score_multiplier.txt 1", "JE", 0.0, "both"),
            ("42 nextpass.in 42", "JE", 0.0, "more passes"),
            ("43 nextpass.in 42", "JE", 0.0, "nextpass.in"),
        ],
    );
}

/// Counts down, a pass for each number, and keeps a record in the feedback folder.
const COUNTDOWN: &str = r#"#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int given, printed;
    fscanf(fopen(argv[1], "r"), "%d", &given);
    if (argc > 4) { printf("%d\n", given); fclose(stdout); }
    if (scanf("%d", &printed) != 1 || printed != given || chdir(argv[3])) return 43;
    fprintf(fopen("judgemessage.txt", "a"), "[%d]", given);
    if (given == 10) return 43;
    if (given > 1) fprintf(fopen("nextpass.in", "w"), "%d\n", given - 1);
    return 42;
}
"#;

#[test]
fn each_pass_gets_the_next_input_and_the_feedback_so_far() {
    let rows = [
        ("1", "AC", 1.0, ""),
        ("3", "AC", 1.0, ""),
        ("12", "WA", 0.0, "[12][11][10]"),
        ("4", "JE", 0.0, "the 3 allowed"),
    ];
    holds(&format!("{SPEC}passes = 3\n"), COUNTDOWN, &rows);
    let interactive = SPEC.replace("checker", "interactor");
    holds(&format!("{interactive}passes = 3\narguments = [\"talk\"]\n"), COUNTDOWN, &rows);
}

#[test]
fn a_program_keeps_nothing_from_pass_to_pass() {
    let workspace = problem(&format!("{SPEC}passes = 2\n"), COUNTDOWN, &[("1", "2")]);
    let forgetful = r#"#include <stdio.h>
int main(void) { int n; if (fopen("note", "r")) return 1; fopen("note", "w"); scanf("%d", &n); printf("%d", n); }"#;
    workspace.write("a.c", forgetful).judge(&["run", "p", "a.c"]).exits(0);
}

#[test]
fn a_folder_with_scripts_builds_and_runs_itself() {
    let workspace = problem(&SPEC.replace("tool.c", "own"), "", &[("1", "42"), ("2", "43")]);
    workspace
        .write("problems/p/own/real.c", OBEDIENT)
        .write("problems/p/own/build", "#!/bin/sh\ncc -o real real.c\n");
    workspace.judge(&["run", "p", "echo.c"]).exits(3).says("no file called run");
    workspace.write("problems/p/own/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/real\" \"$@\"\n");
    assert_eq!(
        super::verdicts(&workspace.report(&["run", "p", "echo.c"], 1)["results"][0]),
        "AC WA"
    );
}
