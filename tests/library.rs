//! The library's public interface.

use std::path::Path;

use bone_judge::{Judge, Verdict};

/// The library reads the cache's place from the environment, so the test runs itself with one set.
#[test]
fn judges_from_rust() {
    if std::env::var_os("JUDGE_CACHE_DIR").is_none() {
        let cache = tempfile::tempdir().unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again.env("JUDGE_CACHE_DIR", cache.path()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        return;
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let problem = root.join("problems/tempter-of-the-bone");
    let wrong = root.join("submissions/tempter-of-the-bone/wrong_answer/arrives_early.c");
    let judge = Judge::new(env!("CARGO_BIN_EXE_judge")).reuse_results(false);

    let judgement = judge.run(&problem, &wrong).unwrap();
    assert_eq!(
        (judgement.verdict, judgement.score, judgement.max_score),
        (Verdict::WrongAnswer, 0.0, 100.0)
    );
    assert_eq!(
        (&*judgement.cases[0].name, judgement.cases[0].verdict),
        ("sample/01", Verdict::Accepted)
    );
    assert!(judgement.cases.iter().any(|case| case.message.contains("expected NO, got YES")));

    let error = judge.run(&problem, "no-such-program.c").unwrap_err();
    assert!(error.is_invalid_input() && error.to_string().contains("no-such-program.c"));
}
