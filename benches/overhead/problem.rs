//! The problems that the workloads judge.

use std::fs::File;

use crate::Result;
use crate::lab::Lab;

pub const SUM_C: &str = include_str!("programs/sum.c");
const SPAWN_LOOP_C: &str = include_str!("programs/spawn_loop.c");
const FLOOD_C: &str = include_str!("programs/flood.c");

/// Adds two numbers. Case `n`, counted from 1, asks for `n + 7`.
pub fn sum(lab: &Lab, id: &str, spec: &str, cases: usize) -> Result<()> {
    lab.write(&format!("problems/{id}/problem.toml"), spec)?;
    (1..=cases).try_for_each(|number| sum_case(lab, id, number))
}

pub fn sum_case(lab: &Lab, id: &str, number: usize) -> Result<()> {
    lab.write(&format!("problems/{id}/cases/{number}.in"), format!("{number} 7\n"))?;
    lab.write(&format!("problems/{id}/cases/{number}.ans"), format!("{}\n", number + 7))
}

/// Builds `./sum`, and `./spawn_loop` to run it with.
pub fn build_sum_and_loop(lab: &Lab) -> Result<()> {
    lab.compile("sum", SUM_C)?;
    lab.compile("spawn_loop", SPAWN_LOOP_C)
}

/// Asks for a great deal of output, which `./flood` gives.
pub fn flood(lab: &Lab, id: &str, cases: usize, megabytes: usize) -> Result<()> {
    lab.compile("flood", FLOOD_C)?;
    lab.write(&format!("submissions/{id}/accepted/flood.c"), FLOOD_C)?;
    let spec = "[limits]\ntime = \"20s\"\noutput = \"1GiB\"\n";
    lab.write(&format!("problems/{id}/problem.toml"), spec)?;
    for number in 1..=cases {
        let [input, answer] = ["in", "ans"].map(|it| format!("problems/{id}/cases/{number}.{it}"));
        lab.write(&input, format!("{number} {megabytes}\n"))?;
        let answer = File::create(lab.path(answer))?;
        let mut flood = lab.command("./flood")?;
        lab.finish(
            flood.stdin(File::open(lab.path(input))?).stdout(answer.try_clone()?),
            0,
            false,
        )?;
        // Or the disk would still be busy with it while the clock runs.
        answer.sync_all()?;
    }
    Ok(())
}
