//! Keeps a worker and its supervisor on one core while a run is young.
//!
//! They take turns, and waking an idle core for each turn costs a good part of a tiny run. The
//! program itself is never held to a core.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// The cores that workers are staying on.
#[derive(Default)]
pub struct Cores(Mutex<BTreeSet<usize>>);

/// One worker's core, until it is dropped.
pub struct Claim<'a> {
    pub core: usize,
    /// Where the worker may run otherwise.
    allowed: CpuSet,
    cores: &'a Cores,
}

impl Cores {
    /// The core that this thread is on, or else another that no worker has.
    pub fn claim(&self) -> Option<Claim<'_>> {
        let allowed = sched_getaffinity(None).ok()?;
        let mut claimed = self.claimed();
        let mut candidates = [sched_getcpu()].into_iter().chain(0..CpuSet::MAX_CPU);
        let core = candidates.find(|&core| allowed.is_set(core) && claimed.insert(core))?;
        Some(Claim { core, allowed, cores: self })
    }

    fn claimed(&self) -> MutexGuard<'_, BTreeSet<usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Claim<'_> {
    /// Holds this thread to the core during `wait`, which must start no thread or process.
    pub fn stay_during<T>(self, wait: impl FnOnce() -> T) -> T {
        // Where it runs is only a matter of speed.
        sched_setaffinity(None, &only(self.core)).ok();
        let value = wait();
        sched_setaffinity(None, &self.allowed).ok();
        value
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.cores.claimed().remove(&self.core);
    }
}

pub fn only(core: usize) -> CpuSet {
    let mut set = CpuSet::new();
    set.set(core);
    set
}
