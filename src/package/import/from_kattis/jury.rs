//! A package's submissions as jury programs, with an `[[expect]]` where a folder cannot say it.

use std::path::Path;

use super::{Conversion, group_name, group_of};
use crate::error::Result;
use crate::package::import::draft::{number, only, verdict_list};
use crate::package::new_folder::plain_name;
use crate::problem::{Demand, Juror};
use crate::text::name_of;
use crate::verdict::Verdict;

/// Our folders of these names promise what the package's do.
const SAME_PROMISE: [&str; 5] =
    ["accepted", "partially_accepted", "wrong_answer", "rejected", "brute_force"];

impl Conversion<'_> {
    pub(super) fn juror(&mut self, Juror { program, demands }: &Juror) -> Result<()> {
        let Some((stem, bundle)) = self.bundle(program)? else { return Ok(()) };
        let folder =
            plain_name(&name_of(program.path().and_then(Path::parent).unwrap_or("".as_ref())));
        let path = self.draft.jury.add_program(folder.as_ref(), &stem, &bundle);
        self.draft.programs += 1;
        let is_usual =
            |demand: &Demand| demand.source.ends_with('/') && SAME_PROMISE.contains(&&*folder);
        let says_more = |demand: &Demand| {
            demand.permitted.is_some()
                || !demand.required.is_empty()
                || demand.score.is_some()
                || demand.message.is_some()
        };
        let demands: Vec<_> = demands.iter().filter(|demand| says_more(demand)).collect();
        let keeps_promise = SAME_PROMISE.contains(&&*folder)
            && (folder != "partially_accepted" || self.package.has_points());
        if keeps_promise && demands.iter().all(|demand| is_usual(demand)) {
            return Ok(());
        }
        let written = demands.into_iter().filter(|demand| self.expectation(&path, demand)).count();
        if written == 0 {
            let anything =
                Demand { permitted: Some(Verdict::OF_A_FAILED_RUN.into()), ..Demand::default() };
            self.expectation(&path, &anything);
        }
        Ok(())
    }

    /// Says whether it wrote an `[[expect]]`.
    fn expectation(&mut self, program: &Path, demand: &Demand) -> bool {
        if demand.message.is_some() {
            self.draft.omit(format!("the `message` of {}", demand.source));
        }
        let names = self.package.cases.iter().zip(&self.names);
        let (covered, rest): (Vec<_>, Vec<_>) =
            names.partition(|(case, _)| demand.covers(&case.name));
        let group = covered.first().map(|(_, name)| group_of(name)).filter(|_| !rest.is_empty());
        let is_one_group = covered.iter().all(|(_, name)| Some(group_of(name)) == group)
            && rest.iter().all(|(_, name)| Some(group_of(name)) != group);
        let score = demand.score.as_ref().map(|range| match (*range.start(), *range.end()) {
            (low, high) if low == high => number(low),
            (low, high) => format!("{low}..{high}").into(),
        });
        let mut verdicts =
            [demand.permitted.as_deref().and_then(verdict_list), verdict_list(&demand.required)];
        let mut group = demand.group.as_deref().map(group_name).or(group.map(String::from));
        if !rest.is_empty() && !is_one_group {
            if verdicts.iter().any(Option::is_some) {
                self.draft.omit(format!(
                    "the verdicts of {}: those cases are not one group",
                    demand.source
                ));
            }
            (verdicts, group) = ([None, None], None);
        }
        let [permitted, required] = verdicts;
        let is_written = permitted.is_some() || required.is_some() || score.is_some();
        if is_written {
            let group = group.map(Into::into);
            self.draft.push(
                "expect",
                [
                    ("program", only(program)),
                    ("group", group),
                    ("permitted", permitted),
                    ("required", required),
                    ("score", score),
                ],
            );
        }
        is_written
    }
}
