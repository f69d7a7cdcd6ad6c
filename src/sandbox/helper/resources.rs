//! The limits that the kernel holds a run to.
//!
//! Time and memory are watched instead: a limit on address space refuses large untouched arrays,
//! and one on CPU time makes the program's own clock coarse.

use rustix::process::{Resource, Rlimit, getrlimit};
use rustix::system::sysinfo;

use super::usage::MOST_THREADS;
use crate::limits::Limits;
use crate::sandbox::{Isolation, Processes};
use crate::units::ByteSize;

/// Each can be a pipe or a socket, whose buffer no process is charged for.
const MOST_OPEN_FILES: u64 = 256;

/// A stack must be able to pass the memory limit, so that deep recursion breaches that limit.
const STACK_BEYOND_LIMIT: u64 = 8 << 20;

/// What this process may give its runs at most.
pub struct Resources {
    hard_limits: [(Resource, Option<u64>); 6],
    largest_stack: u64,
}

impl Resources {
    pub fn of_this_process() -> Self {
        use Resource::{Core, Cpu, Fsize, Nofile, Nproc, Stack};
        let machine = sysinfo();
        Self {
            hard_limits: [Stack, Core, Nofile, Nproc, Fsize, Cpu]
                .map(|it| (it, getrlimit(it).maximum)),
            // It is also each thread's stack size, and the kernel refuses a mapping larger than memory.
            largest_stack: machine.totalram * u64::from(machine.mem_unit) / 2,
        }
    }

    pub fn for_run(
        &self,
        limits: Limits,
        scratch: ByteSize,
        level: Isolation,
        processes: Processes,
    ) -> Vec<(Resource, Rlimit)> {
        let hard = |resource| self.hard_limits.iter().find(|(own, _)| *own == resource)?.1;
        let capped = |resource, wanted: u64| {
            let limit = Some(wanted.min(hard(resource).unwrap_or(u64::MAX)));
            (resource, Rlimit { current: limit, maximum: limit })
        };
        let stack =
            limits.memory.bytes().saturating_add(STACK_BEYOND_LIMIT).min(self.largest_stack);
        // Programs often raise it themselves, which is harmless.
        let stack = Rlimit { maximum: hard(Resource::Stack), ..capped(Resource::Stack, stack).1 };
        let mut all = Vec::with_capacity(self.hard_limits.len());
        all.extend([
            (Resource::Stack, stack),
            capped(Resource::Core, 0),
            capped(Resource::Nofile, MOST_OPEN_FILES),
        ]);
        if level == Isolation::Namespaces {
            all.push(capped(Resource::Nproc, MOST_THREADS));
        } else {
            // Here the user's other tasks count too, so this only backs up the watch.
            all.push(capped(Resource::Nproc, u64::from(sysinfo().procs) + 4 * MOST_THREADS));
            all.push(capped(Resource::Fsize, scratch.bytes()));
        }
        if processes == Processes::Allowed {
            // For a process that outlives both the supervisor and the warden.
            all.push(capped(Resource::Cpu, limits.time.as_secs().saturating_add(2)));
        }
        all
    }
}
