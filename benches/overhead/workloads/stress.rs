//! `judge stress` on a right program, which it must therefore run as often as it is told to.

use crate::lab::{JOBS, Lab, ensure};
use crate::measure::interleave;
use crate::table::{Row, Target};
use crate::{Result, problem};

const SUM_SPEC: &str = r#"reference = "reference.c"
[input]
format = "A:int(1, 1e9) B:int(1, 1e9)"
"#;

/// One small maze, so that neither program's search is what is measured.
const BONE_SPEC: &str = r#"reference = "builtin:tempter-of-the-bone"
[input]
format = '''
cases(1, 1) until "0 0 0" {
  N:int(2, 4) M:int(2, 4) T:int(1, 49)
  grid(N, M, "SDX.", once = "SD")
}
'''
"#;
const BONE_C: &str =
    include_str!("../../../submissions/tempter-of-the-bone/accepted/parity_only.c");

pub fn runs_per_second(lab: &Lab) -> Result<Vec<Row>> {
    problem::build_sum_and_loop(lab)?;
    problem::sum(lab, "sum", SUM_SPEC, 1)?;
    lab.write("problems/sum/reference.c", problem::SUM_C.replace("a + b", "b + a"))?;
    lab.compile("bone", BONE_C)?;
    lab.write("problems/bone/problem.toml", BONE_SPEC)?;
    lab.write("problems/bone/cases/1.in", "2 2 1\nSD\n..\n0 0 0\n")?;
    lab.write("problems/bone/cases/1.ans", "YES\n")?;
    Ok(vec![stress(lab, "bone", "a built-in", 1)?, stress(lab, "sum", "a C", 2)?])
}

/// The floor starts `spawns` processes for each run: the program, and the reference if that is one.
fn stress(lab: &Lab, id: &str, reference: &str, spawns: usize) -> Result<Row> {
    let runs = lab.size(5000, 20);
    let judge = |runs| {
        let arguments =
            format!("stress {id} {id}.c --seed 1 --runs {runs} --duration 10m -j {JOBS}");
        let (sample, report) = lab.judge(&arguments, 0, false)?;
        ensure(report["counterexample"].is_null(), "a right program was found wrong")?;
        let all_run = lab.printed()?.replace(',', "").contains(&format!("{runs} runs"));
        ensure(all_run, &format!("`stress` did not report {runs} runs")).map(|()| sample)
    };
    // Builds the programs, as the floor's already are.
    judge(2)?;
    let floor = format!("./spawn_loop ./{id} {JOBS} {} problems/{id}/cases 1", runs * spawns);
    let [floor, judge] = interleave(lab.rounds(3), || Ok([lab.time(&floor)?, judge(runs)?]))?;
    let label = format!("`stress`, {runs} runs against {reference} reference");
    Ok(Row::new(label, floor, judge, Target::Speed(0.7)))
}
