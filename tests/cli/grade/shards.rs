//! `--shard` and `merge`.

use serde_json::Value;

use super::{RIGHT, WRONG, contest, list, ranking};
use crate::support::Workspace;

fn five_programs() -> Workspace {
    let workspace = contest();
    workspace.write("submissions/a/sum", RIGHT).write("submissions/a/two-sum", WRONG);
    workspace.write("submissions/sum/a", WRONG).write("submissions/b/two-sum", RIGHT);
    workspace.write("submissions/b/sum.c", "not C").write("submissions/c/essay.pdf", "");
    workspace
}

fn shard(workspace: &Workspace, share: &str, file: &str, flags: &[&str]) {
    workspace.judge(&[&["grade", "--shard", share, "--json", file], flags].concat()).exits(0);
}

#[test]
fn merged_shards_give_the_very_reports_of_a_single_run() {
    let workspace = five_programs();
    // Both ways then reuse the same measurements.
    workspace.judge(&["grade"]).exits(0);
    let files = ["all.json", "all.csv", "all.html", "all.xml", "pages/a.html", "pages/c.html"];
    let flags = "--json all.json --csv all.csv --html all.html --junit all.xml --feedback pages";
    let flags: Vec<_> = flags.split(' ').collect();
    let single = workspace.judge(&[&["grade"], &flags[..]].concat()).exits(0).text();
    let written = files.map(|file| workspace.read(file));
    for (count, sizes) in [(2, &[3, 2][..]), (6, &[1, 1, 1, 1, 1, 0])] {
        let names: Vec<_> = (1..=count).map(|index| format!("{index}.json")).collect();
        for (index, name) in names.iter().enumerate() {
            shard(&workspace, &format!("{}/{count}", index + 1), name, &[]);
            let report: Value = serde_json::from_str(&workspace.read(name)).unwrap();
            assert_eq!(list(&report, "results").len(), sizes[index]);
        }
        files.iter().for_each(|file| std::fs::remove_file(workspace.path(file)).unwrap());
        let backwards: Vec<_> = names.iter().rev().map(String::as_str).collect();
        let merged = workspace.judge(&[&["merge"], &backwards[..], &flags].concat()).exits(0);
        assert_eq!(merged.text(), single);
        assert_eq!(files.map(|file| workspace.read(file)), written);
    }
    let rewritten = workspace.judge(&["merge", "all.json", "--feedback", "pages"]).exits(0);
    assert_eq!(rewritten.text(), single);
}

#[test]
fn shards_that_are_not_one_whole_run_are_refused() {
    let workspace = five_programs();
    shard(&workspace, "1/2", "one.json", &[]);
    workspace.judge(&["merge", "one.json"]).exits(2).says("shard 2/2 is missing");
    let refuses = |share: &str, flags: &[&str], words: &str| {
        shard(&workspace, share, "two.json", flags);
        let merged = workspace.judge(&["merge", "one.json", "two.json", "--csv", "all.csv"]);
        merged.exits(2).says("two.json").says(words);
        assert!(!workspace.path("all.csv").exists());
    };
    refuses("1/2", &[], "shard 1/2 is repeated");
    refuses("2/3", &[], "different splits");
    refuses("2/2", &["--all"], "only one had --all");
    refuses("2/2", &["--problem", "sum"], "different problems");
    refuses("2/2", &["--isolation", "none"], "different --isolation");
    workspace.write("submissions/sum/a", RIGHT);
    refuses("2/2", &[], "different submissions");
    workspace.write("judge.toml", "[language.c]\ncompile = ['gcc', '-o', '{output}', '{sources}']");
    refuses("2/2", &[], "different language settings");
    workspace.write("problems/sum/cases/2.ans", "43\n");
    refuses("2/2", &[], "different data for the problem `sum`");
}

#[test]
fn a_file_that_is_no_shard_is_named() {
    let workspace = five_programs();
    shard(&workspace, "1/1", "good.json", &[]);
    workspace.judge(&["grade", "--json", "whole.json"]).exits(0);
    workspace.judge(&["run", "sum", "submissions/a/sum", "--json", "run.json"]).exits(0);
    let good = workspace.read("good.json");
    workspace.write("cut.json", &good[..good.len() / 2]).write("text.json", "rank,contestant");
    workspace.write("newer.json", r#"{"results": 7, "format": 2}"#);
    workspace.write("short.json", good.replace("\"submissions\": 5", "\"submissions\": 6"));
    for (file, words) in [
        ("whole.json", "is a whole report"),
        ("run.json", "another command wrote it"),
        ("cut.json", "cut short"),
        ("text.json", "is not a report of `judge grade`"),
        ("newer.json", "upgrade"),
        ("short.json", "is damaged"),
        ("absent.json", "cannot read"),
    ] {
        workspace.judge(&["merge", "good.json", file]).exits(2).says(file).says(words);
    }
    for share in ["0/2", "3/2", "1/0", "2"] {
        workspace.judge(&["grade", "--shard", share]).exits(2).says("K from 1 to N");
    }
}

#[test]
fn reports_of_format_1_are_still_read() {
    let workspace = Workspace::new();
    workspace.copy_shipped("tests/fixtures/format-1");
    let shards = ["tests/fixtures/format-1/shard-1.json", "tests/fixtures/format-1/shard-2.json"];
    let report = workspace.report(&["merge", shards[0], shards[1], "--html", "all.html"], 0);
    assert_eq!(ranking(&report), ["1 team-1 100", "2 team-2 40", "3 team-3 0", "3 team-4 0"]);
    assert_eq!(list(&report, "findings")[0]["code"], "submission-unmatched");
    assert!(workspace.read("all.html").contains("line 1: expected 42, got 3"));
}
