//! Shares the builds and the cases of any number of programs among the workers.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::contender::Contender;
use super::score::Scoresheet;
use super::{Attempt, CaseResult, Engine, Entry, Event, Examiner, ProgramResult, ToolFailure};
use crate::error::{Error, Result};
use crate::problem::ProgramSpec;
use crate::verdict::Verdict;

enum Task<'a> {
    /// Building a problem's own program ahead of need keeps workers from queueing for it.
    BuildOwn(&'a Examiner<'a>, &'a ProgramSpec),
    Build(usize),
    Case {
        entry: usize,
        position: usize,
        contender: Arc<Contender<'a>>,
        is_alone: bool,
    },
}

/// A built program with cases still to judge.
struct Active<'a> {
    contender: Arc<Contender<'a>>,
    sheet: Scoresheet<'a>,
    next_position: usize,
    /// Cases to run again with the machine to themselves.
    borderline: BTreeSet<usize>,
}

#[derive(Default)]
struct Board<'a> {
    builds: VecDeque<Task<'a>>,
    active: BTreeMap<usize, Active<'a>>,
    results: BTreeMap<usize, ProgramResult>,
    busy_workers: usize,
    waiting_workers: usize,
    /// Whether the one busy worker must be left alone.
    is_hushed: bool,
}

struct Schedule<'a> {
    engine: &'a Engine,
    entries: &'a [Entry<'a>],
    board: Mutex<Board<'a>>,
    changed: Condvar,
}

impl Engine {
    /// Judges every entry, and gives the results in the same order.
    pub fn judge<'a>(&'a self, entries: &'a [Entry<'a>]) -> Result<Vec<ProgramResult>> {
        self.runner.expect_builds(entries.iter().map(|entry| &entry.program), self.jobs());
        self.announce(Event::Planned(entries.iter().map(|entry| entry.cases.len()).sum()));
        let (mut builds, mut examiners) = (VecDeque::new(), BTreeSet::new());
        for (index, Entry { examiner, cases, .. }) in entries.iter().enumerate() {
            if examiners.insert(std::ptr::from_ref(*examiner)) {
                let own = examiner.needed_programs(cases).into_iter();
                builds.extend(own.map(|spec| Task::BuildOwn(examiner, spec)));
            }
            builds.push_back(Task::Build(index));
        }
        let board = Mutex::new(Board { builds, ..Board::default() });
        let schedule = Schedule { engine: self, entries, board, changed: Condvar::new() };
        self.on_each_worker(|| schedule.work());
        self.runner.interrupt.check()?;
        let results = std::mem::take(&mut schedule.board().results);
        if results.len() < entries.len() {
            return Err(Error::Judge(
                "the workers stopped before every case was judged".to_owned(),
            ));
        }
        Ok(results.into_values().collect())
    }
}

impl<'a> Schedule<'a> {
    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut board = self.board();
        while !self.engine.runner.interrupt.is_requested() {
            if let Some(task) = board.next_task(self.engine.jobs() == 1) {
                board.busy_workers += 1;
                drop(board);
                board = self.perform(task);
                board.busy_workers -= 1;
                board.is_hushed = false;
                if board.waiting_workers > 0 {
                    self.changed.notify_all();
                }
            } else if board.busy_workers == 0 {
                break;
            } else {
                board.waiting_workers += 1;
                board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
                board.waiting_workers -= 1;
            }
        }
    }

    /// Does a task with the board unlocked, then locks it to note the outcome.
    fn perform(&self, task: Task<'a>) -> MutexGuard<'_, Board<'a>> {
        match task {
            Task::BuildOwn(examiner, spec) => {
                // A failure is kept, and reported by the first case that needs the program.
                _ = guarded(|| examiner.built(spec));
                self.board()
            }
            Task::Build(index) => self.build(index),
            Task::Case { entry, position, contender, is_alone } => {
                let is_unwanted =
                    || self.board().active.get(&entry).is_none_or(|own| !own.sheet.wants(position));
                let attempt = guarded(|| contender.judge(position, is_alone, &is_unwanted));
                let mut board = self.board();
                if let Some(active) = board.active.get_mut(&entry) {
                    active.record(position, attempt);
                    self.settle(&mut board, entry);
                }
                board
            }
        }
    }

    fn build(&self, index: usize) -> MutexGuard<'_, Board<'a>> {
        let entry = &self.entries[index];
        self.engine.announce(Event::Doing(entry.name()));
        match guarded(|| Contender::build(entry)) {
            Ok(contender) => {
                let active = Active {
                    contender: Arc::new(contender),
                    sheet: Scoresheet::new(entry.examiner.problem, entry.cases, entry.stop),
                    next_position: 0,
                    borderline: BTreeSet::new(),
                };
                let mut board = self.board();
                board.active.insert(index, active);
                self.settle(&mut board, index);
                board
            }
            Err(failure) => {
                let result = entry.unbuilt(&failure);
                self.engine.announce(Event::Advanced(entry.cases.len()));
                let mut board = self.board();
                board.results.insert(index, result);
                board
            }
        }
    }

    fn settle(&self, board: &mut Board<'a>, index: usize) {
        let Some(active) = board.active.get_mut(&index) else { return };
        let settled = active.sheet.settle();
        self.engine.announce(Event::Advanced(settled.len()));
        for result in settled.iter().filter(|result| result.verdict != Verdict::Skipped) {
            self.engine.announce(Event::Judged(Box::new(result.clone())));
        }
        if active.sheet.is_complete()
            && let Some(Active { contender, sheet, .. }) = board.active.remove(&index)
        {
            board.results.insert(index, contender.result(sheet.into_results()).abridged());
        }
    }
}

impl<'a> Board<'a> {
    /// Cases come before builds, so that few programs are open at a time.
    fn next_task(&mut self, is_only_worker: bool) -> Option<Task<'a>> {
        if self.is_hushed {
            return None;
        }
        for (&entry, active) in &mut self.active {
            active.borderline.retain(|&position| active.sheet.wants(position));
            if active.borderline.is_empty() {
                continue;
            }
            if self.busy_workers > 0 {
                return None;
            }
            self.is_hushed = true;
            return active
                .borderline
                .pop_first()
                .map(|position| active.task(entry, position, true));
        }
        for (&entry, active) in &mut self.active {
            let mut positions = active.next_position..active.contender.entry.cases.len();
            let wanted = positions.find(|&position| active.sheet.wants(position));
            active.next_position = positions.start;
            if let Some(position) = wanted {
                return Some(active.task(entry, position, is_only_worker));
            }
        }
        self.builds.pop_front()
    }
}

impl<'a> Active<'a> {
    fn task(&self, entry: usize, position: usize, is_alone: bool) -> Task<'a> {
        Task::Case { entry, position, contender: Arc::clone(&self.contender), is_alone }
    }

    fn record(&mut self, position: usize, attempt: Result<Attempt, ToolFailure>) {
        match attempt {
            Ok(Attempt { is_borderline: true, .. }) => _ = self.borderline.insert(position),
            Ok(Attempt { result, .. }) => self.sheet.record(position, result),
            Err(ToolFailure::Judge(Error::Interrupted)) => {}
            Err(failure) => {
                let Entry { examiner, cases, .. } = self.contender.entry;
                let name = &examiner.problem.cases[cases[position]].name;
                let result = CaseResult::new(name, Verdict::JudgeError, failure.to_string());
                let culprit =
                    if let ToolFailure::Broken(kind, _) = failure { Some(kind) } else { None };
                self.sheet.record(position, CaseResult { culprit, ..result });
            }
        }
    }
}

/// A bug in the judge must cost one result, not hang the other workers.
fn guarded<T, E: From<Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::Judge("a worker of the judge failed".to_owned()).into()))
}
