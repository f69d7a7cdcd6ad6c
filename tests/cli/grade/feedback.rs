//! `--feedback`: what a contestant is shown, and what is kept from them.

use std::collections::BTreeSet;
use std::fs;

use super::{RIGHT, contest};
use crate::support::Workspace;

/// Repeats its input wherever it can.
const PARROT: &str = "#!/bin/sh\nread line\necho \"out-$line\"\necho \"err-$line\" >&2\n";
const CHECKER: &str = r#"#include <stdio.h>
int main(int count, char **files) {
    char answer[99];
    fscanf(fopen(files[3], "r"), "%98s", answer);
    fprintf(stderr, "the checker wanted %s", answer);
    return EXIT;
}"#;

fn with_secrets(spec: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.toml", spec).write("submissions/parrot/p", PARROT);
    for (name, word) in [("sample/1", "open"), ("samples/1", "SECRET"), ("main/1", "SECRET")] {
        workspace.write(&format!("problems/p/cases/{name}.in"), format!("{word}input\n"));
        workspace.write(&format!("problems/p/cases/{name}.ans"), format!("{word}answer\n"));
    }
    workspace
}

/// The parrot's page, once the full report is seen to hold what the page must not.
#[track_caller]
fn page(workspace: &Workspace, code: i32) -> String {
    let report = workspace.report(&["grade", "--all", "--feedback", "pages"], code);
    assert!(report.to_string().contains("SECRET"));
    let page = workspace.read("pages/parrot.html");
    assert!(!page.contains("SECRET"), "{page}");
    page
}

#[test]
fn a_page_shows_its_readers_own_results_and_the_data_of_samples_alone() {
    let workspace = with_secrets("");
    workspace.write("submissions/parrot/p.c", "int main(void) { return undeclared_name; }");
    workspace.write("submissions/parrot/<i>.pdf", "").write("submissions/rival/p", RIGHT);
    let page = page(&workspace, 0);
    for shown in ["openanswer", "err-openinput", "undeclared_name", "main/1", "&#60;i&#62;.pdf"] {
        assert!(page.contains(shown), "no {shown} in {page}");
    }
    assert!(!page.contains("rival"));
}

#[test]
fn a_checkers_words_on_secret_cases_and_its_failures_stay_with_the_organiser() {
    let workspace = with_secrets("[output]\nchecker = 'checker.c'");
    workspace.write("problems/p/checker.c", CHECKER.replace("EXIT", "1"));
    assert!(page(&workspace, 0).contains("the checker wanted openanswer"));
    workspace.write("problems/p/checker.c", CHECKER.replace("EXIT", "answer[0] == 'S' ? 99 : 0"));
    assert!(page(&workspace, 3).contains("not your fault"));
    workspace.write("problems/p/checker.c", "SECRET source");
    assert!(page(&workspace, 3).contains("undecided"));
}

#[test]
fn every_contestant_gets_a_file_of_their_own() {
    let workspace = contest();
    let long = "長".repeat(84);
    let names = ["team-1", "Ann", "ann", "a:b", "a?b", "a\nb", "CON", "x.html", "解答", &long];
    for name in names {
        workspace.write(&format!("submissions/{name}/sum"), RIGHT);
    }
    workspace.judge(&["grade", "--feedback", "out/pages"]).exits(0);
    let files = fs::read_dir(workspace.path("out/pages")).unwrap();
    let files: BTreeSet<_> =
        files.map(|file| file.unwrap().file_name().to_str().unwrap().to_lowercase()).collect();
    assert_eq!(files.len(), names.len(), "{files:?}");
    assert!(files.contains("team-1.html") && files.contains("解答.html"));
    assert!(!files.iter().any(|name| name.contains([':', '?', '\n', '\\']) || name == "con.html"));
}

#[test]
fn only_earlier_pages_are_replaced() {
    let workspace = contest();
    workspace.write("submissions/a/sum", RIGHT).write("pages/notes.txt", "mine");
    for _ in 0..2 {
        workspace.judge(&["grade", "--feedback", "pages"]).exits(0);
    }
    workspace.write("submissions/index/sum", RIGHT).write("pages/index.html", "mine");
    let refused = workspace.judge(&["grade", "--feedback", "pages", "--csv", "all.csv"]);
    refused.exits(2).says("pages/index.html is in the way");
    assert_eq!(
        [workspace.read("pages/index.html"), workspace.read("pages/notes.txt")],
        ["mine"; 2]
    );
    assert!(workspace.path("all.csv").exists());
    workspace.judge(&["grade", "--feedback", "pages/notes.txt"]).exits(2).says("needs a folder");
    workspace.judge(&["grade", "--feedback", "submissions/new"]).exits(2).says("outside");
}
