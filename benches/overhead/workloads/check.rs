//! `judge check`, with an empty cache, with nothing changed, and with one more case.

use std::fs;

use super::judge_by_hand;
use crate::lab::{JOBS, Lab, ensure_fresh};
use crate::measure::{Sample, interleave};
use crate::peers::Peers;
use crate::table::{Row, Target};
use crate::{Result, problem};

const PROGRAMS: usize = 6;
const WRONG: usize = 2;
/// The number of the case that is added. It comes first, so that no program stops before it.
const ADDED: usize = 0;

pub fn cold_and_warm(lab: &Lab) -> Result<Vec<Row>> {
    let count = lab.size(50, 3);
    problem::sum(lab, "sum", "reference = \"../../submissions/sum/accepted/a.cpp\"\n", count)?;
    write_programs(lab, count)?;
    let [floor, cold, warm, added] = interleave(lab.rounds(3), || {
        lab.clear("cache")?;
        let floor = judge_by_hand(lab, "sum", PROGRAMS - WRONG)?;
        let cold = check(lab, PROGRAMS * count - WRONG, WRONG)?;
        let warm = check(lab, 0, 0)?;
        Ok([floor, cold, warm, with_added_case(lab, || check(lab, PROGRAMS, 0))?])
    })?;

    let peers = Peers::new(lab, "sum", JOBS);
    let (peers_cold, peers_warm) = (peers.check()?, peers.check()?);
    let peers_added = with_added_case(lab, || peers.check())?;
    let best_peer = peers_warm.iter().filter_map(|(_, time)| *time).min();

    let label = format!("`check`, {count} cases, {PROGRAMS} programs, empty cache");
    let mut rows = vec![
        Row::new(label, floor, cold, Target::Time(1.2)).beside(peers_cold),
        Row::new("`check`, one case added", cold, added, Target::Time(0.06)).beside(peers_added),
        Row::new("`check`, nothing changed", cold, warm, Target::Time(0.01)).beside(peers_warm),
    ];
    let label = "`check`, nothing changed, against the best peer";
    rows.extend(best_peer.map(|peer| Row::new(label, peer.into(), warm, Target::Time(0.2))));
    Ok(rows)
}

/// The wrong programs fail only the last case, so stopping early saves nobody any work.
fn write_programs(lab: &Lab, last_case: usize) -> Result<()> {
    let wrong = format!("a + b + (a == {last_case})");
    for (name, sum) in
        [("accepted/a", "a + b"), ("accepted/b", "b + a"), ("wrong_answer/c", &wrong)]
    {
        let cpp = format!(
            "#include <iostream>\n\
             int main() {{ long a, b; std::cin >> a >> b; std::cout << {sum} << '\\n'; }}\n"
        );
        lab.write(&format!("submissions/sum/{name}.cpp"), cpp)?;
        let python = format!("a, b = map(int, input().split())\nprint({sum})\n");
        lab.write(&format!("submissions/sum/{name}.py"), python)?;
    }
    Ok(())
}

/// Checks the problem, and fails unless just so many runs were made.
fn check(lab: &Lab, accepted: usize, wrong: usize) -> Result<Sample> {
    let (sample, report) = lab.judge(&format!("check -j {JOBS}"), 0, false)?;
    ensure_fresh(&report, "AC", accepted)?;
    ensure_fresh(&report, "WA", wrong)?;
    Ok(sample)
}

fn with_added_case<T>(lab: &Lab, run: impl FnOnce() -> Result<T>) -> Result<T> {
    problem::sum_case(lab, "sum", ADDED)?;
    let result = run();
    for extension in ["in", "ans"] {
        fs::remove_file(lab.path(format!("problems/sum/cases/{ADDED}.{extension}")))?;
    }
    result
}
