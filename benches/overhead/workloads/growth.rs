//! Ten times the work should take ten times as long, and hardly more memory.

use super::in_proportion;
use super::run::accepted;
use crate::lab::{JOBS, Lab};
use crate::measure::interleave;
use crate::table::Row;
use crate::{Result, problem};

pub fn cases_and_output(lab: &Lab) -> Result<Vec<Row>> {
    let mut rows = more_cases(lab)?;
    rows.extend(more_output(lab)?.into_iter().map(|row| row.under_mib(32)));
    Ok(rows)
}

fn more_cases(lab: &Lab) -> Result<Vec<Row>> {
    let counts = [1, 10, 100].map(|factor| factor * lab.size(1000, 2));
    lab.compile("sum", problem::SUM_C)?;
    for count in counts {
        problem::sum(lab, &format!("sum{count}"), "", count)?;
    }
    let run = |count| accepted(lab, &format!("sum{count} ./sum -j {JOBS}"), count, true);
    let samples =
        interleave(lab.rounds(3), || Ok([run(counts[0])?, run(counts[1])?, run(counts[2])?]))?;
    Ok(in_proportion(counts, samples, |count| format!("`run`, {count} tiny cases")))
}

fn more_output(lab: &Lab) -> Result<Vec<Row>> {
    let sizes = [1, 10].map(|factor| factor * lab.size(50, 1));
    for megabytes in sizes {
        problem::flood(lab, &format!("flood{megabytes}"), 1, megabytes)?;
    }
    let run = |megabytes| accepted(lab, &format!("flood{megabytes} ./flood"), 1, true);
    let samples = interleave(lab.rounds(5), || Ok([run(sizes[0])?, run(sizes[1])?]))?;
    Ok(in_proportion(sizes, samples, |size| format!("`run`, one case with {size} MB of output")))
}
