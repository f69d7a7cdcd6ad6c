//! Watches a run until it ends or passes a limit, and leaves nothing of it alive.

use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use super::calls;
use super::procfs::{FileId, Procfs};
use super::scratch::Scratch;
use super::spawn::Child;
use super::sys::{self, Reaped};
use super::usage::{MOST_THREADS, Usage};
use crate::limits::Limits;
use crate::sandbox::failure::{Doing, Failure};
use crate::sandbox::protocol::{Channel, Reply, Report, Request, readable, wait_for, writable};
use crate::sandbox::{Breach, Exit};

/// How often time and memory are sampled. A shorter run is never sampled at all.
const TICK: Duration = Duration::from_millis(5);
const SHORTEST_TICK: Duration = Duration::from_micros(500);
/// How often the costlier figures are: each thread's waits, and the size of the scratch folder.
const SLOW_TICK: Duration = Duration::from_millis(40);
/// A judge that relays a dialogue peeks far more often than this.
const STALLED_RELAY: Duration = Duration::from_millis(100);
/// However much is excused, a run ends after this many times its wall limit.
const CEILING: u32 = 50;

pub struct Surroundings<'a> {
    pub channel: &'a Channel,
    pub listener: Option<&'a OwnedFd>,
    pub scratch: &'a Scratch,
    pub input: FileId,
    /// The pipe that the run writes to, to see when the judge is slow to empty it.
    pub output: Option<&'a OwnedFd>,
    pub limits: Limits,
    pub cores: u32,
    pub with_namespaces: bool,
    pub many_processes: bool,
}

struct Watch<'a> {
    child: &'a Child,
    around: &'a Surroundings<'a>,
    procfs: &'a mut Procfs,
    usage: Usage,
    /// The id of the child in `procfs`, once it has been needed.
    listed_as: Option<i32>,
    /// The child, once it has been reaped.
    ended: Option<Reaped>,
    has_exited: bool,
    excused: Duration,
    last_tick: Instant,
    last_slow_tick: Instant,
    last_peek: Option<Instant>,
    denied_process: bool,
}

pub fn watch(
    child: &Child,
    around: &Surroundings<'_>,
    procfs: &mut Procfs,
) -> Result<Report, Failure> {
    procfs.forget();
    let mut watch = Watch {
        child,
        around,
        procfs,
        usage: Usage::default(),
        listed_as: None,
        ended: None,
        has_exited: false,
        excused: Duration::ZERO,
        last_tick: child.started,
        last_slow_tick: child.started,
        last_peek: None,
        denied_process: false,
    };
    let breach = watch.until_over();
    let wall = child.started.elapsed();
    // Even if the judge has gone.
    let exit = watch.end()?;
    watch.report(exit, wall, breach?)
}

impl Watch<'_> {
    fn until_over(&mut self) -> Result<Option<Breach>, Failure> {
        while self.ended.is_none() {
            let sources = [
                readable(&self.child.pidfd),
                readable(self.around.channel),
                self.around.listener.and_then(readable),
            ];
            let timeout = self.tick().saturating_sub(self.last_tick.elapsed());
            let [ended, request, call] = wait_for(sources, timeout).doing("watch the program")?;
            if ended {
                self.has_exited = true;
                break;
            }
            if let Some(listener) = self.around.listener.filter(|_| call) {
                let scratch = &self.around.scratch.path;
                self.denied_process |=
                    calls::answer(listener, self.child.pid, scratch, self.procfs);
            }
            if request {
                match self.around.channel.receive().doing("hear from the judge")?.0 {
                    Request::Stop(breach) => return Ok(breach),
                    Request::Peek { excused } => self.answer_peek(excused)?,
                    _ => return Err(Failure::new("hear from the judge", "a run is in progress")),
                }
            }
            if self.last_tick.elapsed() >= self.tick()
                && let Some(breach) = self.sample()
            {
                return Ok(Some(breach));
            }
        }
        Ok(None)
    }

    /// No longer than the run would need to use up its CPU time on every core.
    fn tick(&self) -> Duration {
        let left = self.around.limits.time.saturating_sub(self.usage.cpu);
        (left / self.around.cores.max(1)).clamp(SHORTEST_TICK, TICK)
    }

    fn processes(&mut self) -> Vec<i32> {
        if self.around.many_processes {
            return self.procfs.descendants();
        }
        self.listed_as = self.listed_as.or_else(|| self.procfs.id_of(&self.child.pidfd));
        self.listed_as.into_iter().collect()
    }

    fn answer_peek(&mut self, excused: Duration) -> Result<(), Failure> {
        self.excused += excused;
        self.last_peek = Some(Instant::now());
        let processes = self.processes();
        let activity = self.procfs.activity(&processes, self.around.input);
        self.around.channel.send(&Reply::Activity(activity), &[]).doing("answer the judge")
    }

    fn sample(&mut self) -> Option<Breach> {
        let interval = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        if self.around.many_processes {
            while let Ok(Some(reaped)) = sys::reap(-1, libc::WNOHANG) {
                self.note(reaped);
            }
        }
        let processes = self.processes();
        self.usage.sample_memory(self.procfs, &processes);
        self.usage.cpu = self.usage.cpu.max(sys::cpu_time(self.child.pid).unwrap_or_default());
        if self.around.many_processes {
            self.usage.sample_cpu(self.procfs, &processes);
        }
        if self.is_held_up_by_judge() {
            self.excused += interval;
        }
        if self.last_slow_tick.elapsed() >= SLOW_TICK || self.is_past_wall() {
            self.last_slow_tick = Instant::now();
            self.usage.sample_waits(self.procfs, &processes);
            if self.is_scratch_overfull() {
                return Some(Breach::Output);
            }
        }
        let late = self.ended.is_none() && self.is_past_wall();
        self.past_time_or_memory().or(late.then_some(Breach::Wall))
    }

    /// The judge may be short of a core too, or suspended from its terminal.
    fn is_held_up_by_judge(&self) -> bool {
        let is_full = |pipe| wait_for([writable(pipe)], Duration::ZERO).is_ok_and(|[room]| !room);
        self.around.output.is_some_and(is_full)
            || self.last_peek.is_some_and(|peek| peek.elapsed() > STALLED_RELAY)
    }

    fn is_scratch_overfull(&self) -> bool {
        !self.around.with_namespaces && self.around.scratch.is_overfull()
    }

    fn is_past_wall(&self) -> bool {
        let (wall, limit) = (self.child.started.elapsed(), self.around.limits.wall);
        wall.saturating_sub(self.usage.waited_for_core + self.excused) > limit
            || wall > limit.saturating_mul(CEILING)
    }

    fn past_time_or_memory(&self) -> Option<Breach> {
        let limits = self.around.limits;
        if self.usage.peak_memory > limits.memory || self.usage.threads > MOST_THREADS {
            Some(Breach::Memory)
        } else {
            (self.usage.cpu > limits.time).then_some(Breach::Time)
        }
    }

    fn note(&mut self, reaped: Reaped) {
        self.usage.add_reaped(&reaped);
        if reaped.pid == self.child.pid {
            self.ended = Some(reaped);
        }
    }

    fn end(&mut self) -> Result<Exit, Failure> {
        if self.ended.is_none() {
            if !self.has_exited {
                sys::kill(self.child.pid);
            }
            if let Some(reaped) = sys::reap(self.child.pid, 0).doing("wait for the program")? {
                self.note(reaped);
            }
        }
        if self.around.many_processes {
            end_all(self.procfs, |reaped| self.usage.add_reaped(reaped))?;
        }
        let exit = self.ended.as_ref().map(|ended| ended.exit);
        exit.ok_or_else(|| Failure::new("wait for the program", "it has not ended"))
    }

    fn report(
        &self,
        exit: Exit,
        wall: Duration,
        breach: Option<Breach>,
    ) -> Result<Report, Failure> {
        let scratch_untouched = self.around.scratch.is_untouched();
        let overfull = !scratch_untouched && self.is_scratch_overfull();
        let breach =
            breach.or_else(|| self.past_time_or_memory()).or(overfull.then_some(Breach::Output));
        if !self.around.with_namespaces && !scratch_untouched && breach.is_none() {
            self.around.scratch.check_disk()?;
        }
        Ok(Report {
            exit,
            cpu: self.usage.cpu,
            wall,
            waited_for_core: self.usage.waited_for_core.min(wall),
            peak_memory: self.usage.peak_memory,
            breach,
            denied_process: self.denied_process,
            scratch_untouched,
        })
    }
}

/// Kills and reaps every descendant. This process must be the one that adopts their orphans.
pub fn end_all(procfs: &mut Procfs, mut note: impl FnMut(&Reaped)) -> Result<(), Failure> {
    loop {
        match sys::reap(-1, libc::WNOHANG) {
            Ok(Some(reaped)) => note(&reaped),
            Ok(None) => {
                if rustix::process::getpid().is_init() {
                    // As pid 1 of its own namespace, this reaches only the run.
                    sys::kill(-1);
                } else {
                    procfs.forget();
                    procfs.descendants().into_iter().for_each(sys::kill);
                }
                std::thread::sleep(Duration::from_micros(200));
            }
            Err(error) if error.raw_os_error() == Some(libc::ECHILD) => return Ok(()),
            Err(error) => return Err(Failure::of("end the program's processes", error)),
        }
    }
}
