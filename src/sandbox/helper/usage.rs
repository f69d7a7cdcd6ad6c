//! What a run has used so far.

use std::collections::BTreeMap;
use std::time::Duration;

use super::procfs::Procfs;
use super::sys::Reaped;
use crate::units::ByteSize;

/// The cap on a run's threads, over all its processes.
pub const MOST_THREADS: u64 = 512;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_memory: ByteSize,
    pub threads: u64,
    pub waited_for_core: Duration,
    reaped_cpu: Duration,
    last_total_memory: ByteSize,
    waits: BTreeMap<i32, Duration>,
}

impl Usage {
    pub fn add_reaped(&mut self, reaped: &Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.cpu = self.cpu.max(self.reaped_cpu);
        self.peak_memory = self.peak_memory.max(reaped.peak_memory);
    }

    pub fn sample_memory(&mut self, procfs: &Procfs, processes: &[i32]) {
        let mut total = ByteSize::default();
        self.threads = 0;
        for (memory, threads) in processes.iter().filter_map(|&id| procfs.memory_and_threads(id)) {
            self.peak_memory = self.peak_memory.max(memory);
            self.threads += threads;
            total = total + memory;
        }
        // A child shows its parent's memory until it executes, so a total must be seen twice.
        let lasting = total.min(std::mem::replace(&mut self.last_total_memory, total));
        self.peak_memory = self.peak_memory.max(lasting);
    }

    pub fn sample_cpu(&mut self, procfs: &Procfs, processes: &[i32]) {
        let living: Duration =
            processes.iter().filter_map(|&id| procfs.cpu_with_children(id)).sum();
        self.cpu = self.cpu.max(self.reaped_cpu + living);
    }

    /// Threads wait side by side, so each interval counts the one that waited longest.
    pub fn sample_waits(&mut self, procfs: &Procfs, processes: &[i32]) {
        let mut waits = BTreeMap::new();
        let mut longest = Duration::ZERO;
        for &process in processes {
            for thread in procfs.threads(process) {
                let Some(waited) = procfs.waited_for_core(process, thread) else { continue };
                let before = self.waits.get(&thread).copied().unwrap_or_default();
                longest = longest.max(waited.saturating_sub(before));
                waits.insert(thread, waited);
            }
        }
        self.waits = waits;
        self.waited_for_core += longest;
    }
}
