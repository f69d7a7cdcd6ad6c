//! Which system calls a run may not make, and why.

use std::ffi::c_long;

use libc::*;

use crate::sandbox::{Isolation, Processes};

// Too new for libc to name on every target. They have one number on all architectures.
pub const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// Calls that only x86-64 has, beside their newer forms.
#[cfg(target_arch = "x86_64")]
pub mod old {
    use libc::*;
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const WATCH: &[c_long] = &[SYS_inotify_init];
    pub const METADATA: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const POLL: &[c_long] = &[SYS_poll, SYS_select, SYS_epoll_wait];
}

/// Calls that only x86-64 has, beside their newer forms.
#[cfg(not(target_arch = "x86_64"))]
pub mod old {
    use libc::c_long;
    pub const FORK: &[c_long] = &[];
    pub const CHMOD: &[c_long] = &[];
    pub const OPEN: &[c_long] = &[];
    pub const WATCH: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const POLL: &[c_long] = &[];
}

#[derive(Clone, Copy)]
pub enum Action {
    Fail(c_int),
    /// Reports success, and does nothing.
    Pretend,
    /// Leaves it to the supervisor, whose own calls pass by their cookie.
    Ask,
}

/// A test of the low half of one argument, given by its index.
#[derive(Clone, Copy)]
pub enum When {
    Always,
    /// The bits under the mask have this value.
    Is {
        argument: u32,
        mask: u32,
        value: u32,
    },
    IsNot {
        argument: u32,
        mask: u32,
        value: u32,
    },
}

pub struct Rule {
    pub call: c_long,
    pub when: When,
    pub action: Action,
}

const DENY: Action = Action::Fail(EPERM);
/// Makes a library fall back to an older call, whose arguments a filter can see.
const ABSENT: Action = Action::Fail(ENOSYS);

fn is(argument: u32, value: impl TryInto<u32>) -> When {
    When::Is { argument, mask: !0, value: value.try_into().unwrap_or(!0) }
}

fn masked(argument: u32, mask: c_int, value: c_int) -> When {
    When::Is { argument, mask: mask as u32, value: value as u32 }
}

fn has_any(argument: u32, bits: c_int) -> When {
    When::IsNot { argument, mask: bits as u32, value: 0 }
}

#[derive(Default)]
struct Rules(Vec<Rule>);

/// The first rule that matches decides. A call that matches none is allowed.
pub fn rules(level: Isolation, processes: Processes) -> Vec<Rule> {
    let mut rules = Rules::default();
    rules.for_all();
    if processes == Processes::Denied {
        rules.for_one_process();
    }
    if level == Isolation::Landlock {
        rules.for_landlock();
    }
    rules.0
}

impl Rules {
    fn add(&mut self, calls: &[c_long], when: When, action: Action) {
        self.0.extend(calls.iter().map(|&call| Rule { call, when, action }));
    }

    fn deny(&mut self, calls: &[c_long]) {
        self.add(calls, When::Always, DENY);
    }

    fn for_all(&mut self) {
        // A user namespace would give back the capabilities that mounting and the like need.
        self.deny(&[SYS_unshare, SYS_setns]);
        self.add(&[SYS_clone], has_any(0, CLONE_NEWUSER | CLONE_PARENT), DENY);
        self.add(&[SYS_clone3], When::Always, ABSENT);
        // The network. Runtimes need a connected pair, but a datagram one can send anywhere.
        self.deny(&[SYS_socket, SYS_connect, SYS_bind]);
        self.add(
            &[SYS_socketpair],
            When::IsNot { argument: 0, mask: !0, value: AF_UNIX as u32 },
            DENY,
        );
        self.add(&[SYS_socketpair], masked(1, 0xe, SOCK_DGRAM), DENY);
        // State that outlives a run.
        self.deny(&[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop]);
        self.deny(&[SYS_semctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl]);
        self.deny(&[SYS_mq_open, SYS_mq_unlink, SYS_add_key, SYS_request_key, SYS_keyctl]);
        let attributes = [SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SETXATTRAT, FILE_SETATTR];
        let removals = [SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT];
        self.add(&[&attributes[..], &removals].concat(), When::Always, Action::Fail(EOPNOTSUPP));
        // Memory that no process is charged for.
        self.add(&[SYS_memfd_create, SYS_memfd_secret], When::Always, ABSENT);
        self.add(&[SYS_fcntl], is(1, F_SETPIPE_SZ), DENY);
        self.add(&[SYS_setsockopt], When::Always, Action::Pretend);
        // Wide doors into the kernel. A filter cannot see what io_uring does.
        self.add(&[SYS_io_uring_setup], When::Always, ABSENT);
        self.deny(&[SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_syslog]);
        // Other processes.
        self.deny(&[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd]);
        self.add(&[SYS_prlimit64], has_any(0, !0), DENY);
        self.add(&[SYS_prctl], is(0, PR_SET_PDEATHSIG), Action::Ask);
        // Scheduling: a program could slow others, or itself, since waiting for a core is excused.
        self.deny(&[SYS_setpriority, SYS_ioprio_set]);
        self.add(&[SYS_sched_setaffinity], When::Always, Action::Ask);
        self.deny(&[SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr]);
        // Watching a shared file tells one run what another does.
        self.deny(&[&[SYS_inotify_init1, SYS_fanotify_init], old::WATCH].concat());
        for command in [F_SETLEASE, F_NOTIFY] {
            self.add(&[SYS_fcntl], is(1, command), DENY);
        }
    }

    fn for_one_process(&mut self) {
        self.add(&[SYS_clone], masked(0, CLONE_THREAD, 0), Action::Ask);
        self.add(old::FORK, When::Always, Action::Ask);
        // Pages of a shared mapping stay in memory after they are dropped from the process.
        let shared = MAP_SHARED | MAP_ANONYMOUS;
        self.add(&[SYS_mmap], masked(3, shared, shared), DENY);
        // A lock on a shared file is a signal to another run.
        self.deny(&[SYS_flock]);
        for command in [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW] {
            self.add(&[SYS_fcntl], is(1, command), DENY);
        }
    }

    /// What namespaces would stop, and Landlock does not, or only in its later versions.
    fn for_landlock(&mut self) {
        const FIOSETOWN: u32 = 0x8901;
        const SIOCSPGRP: u32 = 0x8902;
        const F_SETOWN_EX: c_int = 15;
        const FS_IOC_FSSETXATTR: u32 = 0x401c_5820;
        // Changes to the user's own files. Compilers must make their output executable.
        self.add(&[&[SYS_fchmod, SYS_fchmodat], old::CHMOD].concat(), When::Always, Action::Ask);
        self.add(&[FCHMODAT2, SYS_openat2], When::Always, ABSENT);
        let metadata = [&[SYS_fchown, SYS_fchownat, SYS_utimensat], old::METADATA].concat();
        self.add(&metadata, When::Always, Action::Pretend);
        self.deny(&[SYS_truncate]);
        self.add(&[SYS_openat], masked(2, O_ACCMODE | O_TRUNC, O_TRUNC), DENY);
        self.add(&[SYS_openat], masked(2, O_ACCMODE, O_ACCMODE), DENY);
        self.add(old::OPEN, masked(1, O_ACCMODE | O_TRUNC, O_TRUNC), DENY);
        self.add(old::OPEN, masked(1, O_ACCMODE, O_ACCMODE), DENY);
        self.add(&[SYS_ioctl], is(1, FS_IOC_SETFLAGS), DENY);
        self.add(&[SYS_ioctl], is(1, FS_IOC_FSSETXATTR), DENY);
        // It can take up a disk without making a file any longer.
        self.add(&[SYS_fallocate], When::Always, Action::Fail(EOPNOTSUPP));
        // Signals, whether sent outright, to a group that the run joins, or to a file's owner.
        self.add(&[SYS_kill, SYS_tkill, SYS_tgkill], When::Always, Action::Ask);
        self.add(&[SYS_setpgid], has_any(1, !0), DENY);
        self.deny(&[SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]);
        self.add(&[SYS_pidfd_send_signal], When::Always, ABSENT);
        for command in [F_SETOWN, F_SETOWN_EX] {
            self.add(&[SYS_fcntl], is(1, command), DENY);
        }
        for command in [FIOSETOWN, SIOCSPGRP] {
            self.add(&[SYS_ioctl], is(1, command), DENY);
        }
    }
}
