//! Whether the time limit keeps a safe distance from the programs on either side of it.

use std::time::Duration;

use super::hearing::Hearing;
use crate::error::Result;
use crate::finding::{Code, Finding};
use crate::judging::{CaseResult, ProgramResult, Stop};
use crate::problem::{Demand, Juror, Margins, Problem};
use crate::units::{decimal, show_duration};
use crate::verdict::Verdict;

const USUAL: Margins = Margins { accepted: 2.0, too_slow: 1.5 };
/// A suggested limit keeps this much more than the margin, so that noise does not undo it.
const HEADROOM: f64 = 1.1;

/// A program's slowest run, among those that a margin is about.
struct Need<'a> {
    juror: &'a Juror,
    case: String,
    time: Duration,
    limit: Duration,
}

/// A program that must time out may run just long enough to show that it has the margin.
pub fn overtime(problem: &Problem, juror: &Juror) -> f64 {
    let must_time_out = juror.demands.iter().any(Demand::must_time_out);
    if must_time_out { problem.margins.unwrap_or(USUAL).too_slow + 0.05 } else { 1.0 }
}

pub fn findings(hearing: &Hearing<'_>) -> Result<Vec<Finding>> {
    let problem = hearing.examiner.problem;
    let Margins { accepted, too_slow } = problem.margins.unwrap_or(USUAL);
    let (mut passing, mut close) = (Vec::new(), Vec::new());
    let is_met = |result: &ProgramResult| result.expected.as_ref().is_some_and(|own| own.met);
    for (juror, result) in hearing.heard.iter().filter(|(_, result)| is_met(result)) {
        passing.extend(slowest_pass(juror, result));
        close.extend(close_timeout(hearing, juror, result, too_slow)?);
    }
    let advice = |limit| {
        let times = |needs: &[Need<'_>]| -> Vec<_> {
            needs.iter().filter(|need| need.limit == limit).map(|need| need.time).collect()
        };
        let least = times(&passing).into_iter().max().unwrap_or_default().mul_f64(accepted);
        let most = times(&close).into_iter().min().map(|time| time.div_f64(too_slow));
        suggestion(least, most)
    };
    let finding = |need: &Need<'_>, complaint: String| {
        let (time, limit) = (show_duration(need.time), show_duration(need.limit));
        let (case, advice) = (&need.case, advice(need.limit));
        let message = format!("it needs {time} on {case}, {complaint} {limit}; {advice}");
        problem.finding_on(Code::TimeMargin, Some(&need.juror.program), message)
    };
    let part = decimal(100.0 / accepted, 0);
    let slow = (passing.iter().filter(|need| need.time.mul_f64(accepted) > need.limit))
        .map(|need| finding(need, format!("over {part}% of the limit of")));
    let fast =
        close.iter().map(|need| finding(need, format!("under {too_slow} times the limit of")));
    Ok(slow.chain(fast).collect())
}

fn slowest_pass<'a>(juror: &'a Juror, result: &ProgramResult) -> Option<Need<'a>> {
    let must_pass = |case: &&CaseResult| {
        case.verdict == Verdict::Accepted
            && juror.demands.iter().any(|own| own.sets_time_limit && own.covers(&case.name))
    };
    let case = result.cases.iter().filter(must_pass).max_by_key(|case| case.cpu)?;
    Some(Need { juror, case: case.name.clone(), time: case.cpu, limit: result.limits.time })
}

/// The worst time-out of a program that must have one, if even that is too near the limit. The
/// first time-out need not be the worst, so cases that it made the program skip are judged too.
fn close_timeout<'a>(
    hearing: &Hearing<'_>,
    juror: &'a Juror,
    result: &ProgramResult,
    margin: f64,
) -> Result<Option<Need<'a>>> {
    let is_meant = |case: &CaseResult| {
        juror.demands.iter().any(|demand| demand.must_time_out() && demand.covers(&case.name))
    };
    let limits = result.limits;
    let is_clear =
        |case: &CaseResult| case.cpu >= limits.time.mul_f64(margin) || case.cpu <= limits.time;
    let (mut judged, mut indices) = (result.cases.clone(), Vec::from_iter(0..result.cases.len()));
    let mut worst: Option<CaseResult> = None;
    loop {
        let mut skipped = Vec::new();
        for (index, case) in indices.into_iter().zip(judged).filter(|(_, case)| is_meant(case)) {
            match case.verdict {
                // With its CPU time within the limit, it was stopped by the clock on the wall.
                Verdict::TimeLimitExceeded if is_clear(&case) => return Ok(None),
                Verdict::TimeLimitExceeded => {
                    worst = worst.into_iter().chain([case]).max_by_key(|case| case.cpu);
                }
                Verdict::Skipped => skipped.push(index),
                _ => {}
            }
        }
        if skipped.is_empty() || worst.is_none() {
            return Ok(worst.map(|case| Need {
                juror,
                case: case.name,
                time: case.cpu,
                limit: limits.time,
            }));
        }
        (judged, indices) = (hearing.resume(juror, &skipped, Stop::AtTimeout)?, skipped);
        if judged.iter().all(|case| case.verdict == Verdict::Skipped) {
            judged.clear();
        }
    }
}

/// A round limit that is at least `least`, and at most `most` if there is one.
fn suggestion(least: Duration, most: Option<Duration>) -> String {
    const STEPS: [u64; 10] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80];
    let round = || {
        (0..8).flat_map(|power| STEPS.map(|step| Duration::from_millis(step * 10u64.pow(power))))
    };
    let limit = match most {
        None => round().find(|&limit| limit >= least.mul_f64(HEADROOM)),
        Some(most) => round().rfind(|&limit| least <= limit && limit.mul_f64(HEADROOM) <= most),
    };
    match limit {
        Some(limit) => format!("try a limit of {}", show_duration(limit)),
        None => {
            "no limit keeps both margins, so add a case that sets the programs further apart".into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_limit_is_round_and_keeps_both_margins() {
        let suggest = |least, most: Option<u64>| {
            suggestion(Duration::from_millis(least), most.map(Duration::from_millis))
        };
        assert_eq!(suggest(1300, None), "try a limit of 1.5 s");
        assert_eq!(suggest(100, Some(800)), "try a limit of 600 ms");
        assert!(suggest(1300, Some(800)).starts_with("no limit"));
    }
}
