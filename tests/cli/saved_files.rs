//! Files as Windows, editors and people save them.

use std::os::unix::fs::symlink;

use crate::run::{c, case_verdicts};
use crate::support::{SUM_C, Workspace, has};

fn saved_forms(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

/// Prints how many bytes its input has.
const COUNT_BYTES: &str = "#include <stdio.h>\nint main(void) {\n  int n = 0;\n  while (getchar() != EOF) n++;\n  printf(\"%d\\n\", n);\n}\n";

#[test]
fn every_saved_form_gives_the_clean_verdicts() {
    let files = [
        (
            "problems/p/problem.toml",
            "output.compare = 'lines'\n[[case]]\ninput = '''\na\nb\n'''\nanswer = '4'\n".to_owned(),
        ),
        ("problems/p/cases/small.in", "1 2\n".to_owned()),
        ("problems/p/cases/small.ans", "4\n".to_owned()),
        ("problems/p/cases/large.in", "x\n".repeat(50_000)),
        ("problems/p/cases/large.ans", "100000\n".to_owned()),
        ("sol.txt", format!("// judge-lang: c\n{COUNT_BYTES}")),
    ];
    for form in 0..4 {
        let workspace = Workspace::new();
        for (name, text) in &files {
            workspace.write(name, &saved_forms(text)[form]);
        }
        assert_eq!(case_verdicts(&workspace.report(&["run", "p", "sol.txt"], 0)), ["AC"; 3]);
    }
}

#[test]
fn raw_inputs_and_exact_answers_are_untouched() {
    let workspace = Workspace::new();
    workspace
        .write("problems/p/cases/1.in", "\u{feff}a\r\n")
        .write("problems/p/cases/1.ans", "6\r\n")
        .write("sol.c", COUNT_BYTES);
    workspace
        .write("problems/p/problem.toml", "input.raw = true")
        .judge(&["run", "p", "sol.c"])
        .exits(0);
    workspace.write("problems/p/problem.toml", "input.raw = true\noutput.compare = 'exact'");
    assert_eq!(case_verdicts(&workspace.report(&["run", "p", "sol.c"], 1)), ["PE"]);
}

#[test]
fn comments_in_gbk_or_latin_1_compile() {
    let workspace = Workspace::with_sum("");
    let java = "public class Main { public static void main(String[] x) { java.util.Scanner s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); } }";
    let python = "print(sum(map(int, input().split())))";
    let sources = [
        ("gcc", "a.c", "//", SUM_C),
        ("javac", "a.java", "//", java),
        ("python3", "a.py", "#", python),
        ("python3", "b.py", "# coding: gbk\n#", python),
    ];
    for (_, name, comment, code) in sources.into_iter().filter(|(tool, ..)| has(tool)) {
        workspace.write(
            name,
            [comment.as_bytes(), b" \xd6\xd0\xce\xc4 caf\xe9s\n", code.as_bytes()].concat(),
        );
        workspace.judge(&["run", "sum", name]).exits(0);
    }
}

#[test]
fn any_file_name_works() {
    let workspace = Workspace::with_sum("");
    let mut names = vec!["my dir/it's a.c", "-x.c", "@args.c", "$(touch hit);.c", "{output}.c"];
    names.extend(has("g++").then_some("解答.CPP"));
    for name in &names {
        workspace.write(name, SUM_C);
    }
    if has("python3") {
        workspace.write(
            "heapq.py",
            "from heapq import nlargest\nprint(sum(nlargest(2, map(int, input().split()))))",
        );
        names.push("heapq.py");
    }
    workspace.judge(&[&["run", "sum", "--"], &names[..]].concat()).exits(0);
    assert!(!workspace.path("hit").exists());
}

#[test]
fn java_runs_whatever_its_file_package_and_classes_are_called() {
    if !has("javac") {
        return;
    }
    let main = "public static void main(String[] x) { java.util.Scanner s = new java.util.Scanner(System.in); System.out.println(s.nextInt() + s.nextInt()); }";
    let workspace = Workspace::with_sum("");
    workspace.write("sol-1.java", format!("public class Main {{ {main} }}"));
    workspace.write("packaged.java", format!("package a.b;\nclass Helper {{ static void main(int x) {{}} }}\nclass Solver {{ {main} }}"));
    workspace
        .write("nested.java", format!("public class Outer {{ static class Inner {{ {main} }} }}"));
    workspace
        .judge(&["run", "sum", "sol-1.java", "packaged.java", "nested.java", "--case", "2"])
        .exits(0);
    workspace
        .write("none.java", "class A {}")
        .judge(&["run", "sum", "none.java"])
        .exits(1)
        .says("no class has a");
}

#[test]
fn two_claims_to_one_case_are_an_error_that_names_both() {
    let workspace = Workspace::with_sum("[[case]]\nname = 'sample/1'\ninput = ''");
    let shown =
        workspace.write("problems/sum/cases/2.out", "42\n").judge(&["list", "sum"]).exits(2);
    let shown = shown.says("problems/sum/cases/2.ans and problems/sum/cases/2.out");
    shown.says("problem.toml:2").says("both here and at problems/sum/cases/sample/1.in");
}

#[test]
fn links_pipes_and_backups_among_the_cases_are_skipped_or_named() {
    let workspace = Workspace::with_sum("");
    let cases = workspace.path("problems/sum/cases");
    for litter in
        ["2.in~", ".2.in.swp", "._2.in", "#2.in#", "2.in.bak", "__MACOSX/3.in", "4.in.txt"]
    {
        workspace.write(&format!("problems/sum/cases/{litter}"), "junk");
    }
    for (link, target) in [
        ("up", ".."),
        ("self.in", "self.in"),
        ("sample/here", "."),
        ("copy.in", "2.in"),
        ("copy.ans", "2.ans"),
    ] {
        symlink(target, cases.join(link)).unwrap();
    }
    rustix::fs::mkfifoat(rustix::fs::CWD, cases.join("pipe.in"), rustix::fs::Mode::RUSR).unwrap();
    let shown =
        workspace.write("sol.c", c(r#"printf("%ld\n", a + b);"#)).judge(&["run", "sum", "sol.c"]);
    let shown = shown
        .exits(0)
        .says("4 of 4 cases passed")
        .says("pipe.in: skipped")
        .says("self.in: skipped");
    shown.says("4.in.txt: skipped").never_says("swp");

    symlink("gone", cases.join("lost.in")).unwrap();
    workspace
        .judge(&["run", "sum", "sol.c"])
        .exits(2)
        .says("cannot read problems/sum/cases/lost.in");
}

#[test]
fn a_spec_under_a_wrong_name_is_not_ignored() {
    let workspace = Workspace::new();
    workspace
        .write("problems/p/problem.toml.txt", "")
        .judge(&["list", "p"])
        .exits(2)
        .says("must be named problem.toml");
}

#[test]
fn cases_named_as_other_judges_name_them_are_paired_and_a_lone_file_is_named() {
    let workspace = Workspace::new();
    let pairs = [
        ("input1.txt", "output1.txt"),
        ("in/2.txt", "out/2.txt"),
        ("03", "03.a"),
        ("input/4.in", "output/4.out"),
    ];
    for (index, (input, answer)) in pairs.into_iter().enumerate() {
        workspace.write(&format!("tests/{input}"), format!("{index} 1\n"));
        workspace.write(&format!("tests/{answer}"), format!("{}\n", index + 1));
    }
    workspace.write("tests/input5.txt", "1 1\n").write("tests/input.txt", "").write("a.c", SUM_C);
    let run = workspace.judge(&["run", "tests", "a.c"]).exits(0).says("4 of 4 cases passed");
    run.says("input5.txt").never_says("input.txt");
    workspace.write("tests/03.a", "4\n").judge(&["run", "tests", "a.c"]).exits(1).says("WA on 03");
}

#[test]
fn cases_beside_the_folder_of_cases_are_not_left_out_in_silence() {
    let workspace = Workspace::with_sum("");
    workspace.write("a.c", SUM_C).write("problems/sum/words.in", "no case\n");
    workspace.judge(&["run", "sum", "a.c"]).exits(0).never_says("case-stray");
    workspace.write("problems/sum/tests/9.in", "1 1\n").write("problems/sum/tests/9.ans", "2\n");
    workspace.judge(&["run", "sum", "a.c"]).exits(0).says("case-stray").says("tests/9.in");
}
