//! `regen` when it is killed, cannot write, or is not alone.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::{LOCK, REFERENCE, SPEC, case, snapshot, with_reference};
use crate::support::{Finished, JUDGE, SUM_C, Workspace};

/// Between two of these specs, files are created, updated and removed, and so is an inline answer.
fn spec(version: u32) -> String {
    format!(
        "{REFERENCE}[[case]]\ninput = '{version} 0'\n\
         [[generate]]\nname = 'both'\ncommand = 'gen.c {version} {{seed}}'\ncount = 12\n\
         [[generate]]\nname = 'only-{version}'\ncommand = 'gen.c 0 {{seed}}'\ncount = 4\n"
    )
}

fn contents(workspace: &Workspace) -> BTreeMap<String, Vec<u8>> {
    snapshot(workspace).into_iter().map(|(name, (bytes, _))| (name, bytes)).collect()
}

fn start(workspace: &Workspace, arguments: &[&str]) -> Child {
    workspace.command().args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn after_a_kill_at_any_moment_each_file_is_whole_and_the_next_run_finishes() {
    let workspace = with_reference("");
    let states = [0, 1].map(|version| {
        workspace.write(SPEC, spec(version)).judge(&["regen"]).exits(0);
        contents(&workspace)
    });
    let mut unfinished = 0;
    for round in 0..24 {
        let version = round % 2;
        workspace.write(SPEC, spec(version as u32));
        let mut regen = start(&workspace, &["regen"]);
        let is_writing = || workspace.read(LOCK).contains("[pending]");
        // Most rounds count from the first write, since how long it takes to get there varies.
        while round >= 4 && !is_writing() && regen.try_wait().unwrap().is_none() {
            sleep(Duration::from_micros(200));
        }
        sleep(Duration::from_micros([0, 300, 1000, 3000, 9000, 20_000][round % 6]));
        regen.kill().unwrap();
        regen.wait().unwrap();
        if is_writing() {
            unfinished += 1;
            workspace.judge(&["run", "sum"]).exits(2).says("did not finish");
        }
        for (name, bytes) in contents(&workspace) {
            let is_known = states.iter().any(|state| state.get(&name) == Some(&bytes));
            let may_differ = name == LOCK || name == SPEC || name.contains(".judge-draft-");
            assert!(is_known || may_differ, "{name} in round {round}");
        }
        workspace.judge(&["regen"]).exits(0);
        assert_eq!(contents(&workspace), states[version], "round {round}");
    }
    assert!(unfinished > 0, "no kill came while files were being written");
}

#[test]
fn a_write_that_fails_leaves_whole_files_and_needs_no_second_force() {
    let workspace = with_reference("");
    workspace.write("problems/sum/sum.c", SUM_C.replace("%ld\\n", "%99999ld\\n"));
    workspace.write(&case("2.ans"), "typed\n");
    // This fills the cache, which could not be written below either.
    workspace.judge(&["regen", "--check"]).exits(1);
    let mut cramped = Command::new("sh");
    cramped.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" regen --force", JUDGE]);
    cramped.current_dir(workspace.root()).env("JUDGE_CACHE_DIR", workspace.cache());
    Finished::of(cramped.env_remove("GITHUB_ACTIONS"))
        .exits(3)
        .says("cannot write problems/sum/cases/2.ans");
    assert_eq!(workspace.read(&case("2.ans")), "typed\n");
    assert!(contents(&workspace).keys().all(|name| !name.contains("draft")));
    workspace.judge(&["regen"]).exits(0);
    assert_eq!(workspace.read(&case("2.ans")).trim(), "42");
}

#[test]
fn several_at_once_leave_what_one_would() {
    let (alone, shared) = (with_reference(""), with_reference(""));
    for version in [0, 1] {
        alone.write(SPEC, spec(version)).judge(&["regen"]).exits(0);
        shared.write(SPEC, spec(version));
        for mut regen in [(); 3].map(|()| start(&shared, &["regen"])) {
            assert!(regen.wait().unwrap().success());
        }
        assert_eq!(contents(&shared), contents(&alone));
    }
}

/// With no isolation, the reference itself can play the person who saves a file.
#[test]
fn a_file_that_is_saved_while_it_runs_is_not_overwritten() {
    for file in [SPEC.to_owned(), case("new.ans")] {
        let workspace = with_reference("[[case]]\ninput = '9 9'\n");
        let path = workspace.path(&file);
        let save = format!("if (a == 8) fputs(\"# mine\\n\", fopen({path:?}, \"a\")); printf");
        workspace.write("problems/sum/sum.c", SUM_C.replace("printf", &save));
        workspace.write(&case("new.in"), "8 8\n");
        let before = fs::read_to_string(&path).unwrap_or_default();
        let regen = workspace.judge(&["regen", "--isolation", "none"]);
        regen.exits(3).says("changed while `judge regen` ran");
        assert_eq!(workspace.read(&file), before + "# mine\n");
    }
}
