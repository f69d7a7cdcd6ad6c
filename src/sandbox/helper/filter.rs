//! Compiles the rules into one seccomp filter, which the supervisor takes on and runs inherit.
//!
//! Installing a filter costs as much as half a tiny run, so it is done once. The ready-made
//! compilers have no action that asks a supervisor.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
use libc::{SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, sock_filter};

use super::rules::{Action, Rule, When, rules};
use super::sys::{COOKIE, COOKIE_ARGUMENT, checked};
use crate::sandbox::failure::{Doing, Failure};
use crate::sandbox::{Isolation, Processes};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;
/// Calls from here up are x32's, which would get round every rule.
const FOREIGN_CALLS: u32 = 0x4000_0000;

// Offsets in `seccomp_data`, on a little-endian machine.
const CALL_AT: u32 = 0;
const ARCHITECTURE_AT: u32 = 4;
const ARGUMENTS_AT: u32 = 16;

/// Fails if the kernel cannot do what [`install`] needs.
pub fn probe() -> Result<(), Failure> {
    let action = libc::SECCOMP_RET_USER_NOTIF;
    // SAFETY: the call only reads `action`.
    let result =
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &action) };
    checked(result).map(drop).doing("use seccomp")
}

/// Gives the descriptor on which calls are asked about, if there can be one.
pub fn install(level: Isolation, processes: Processes) -> Result<Option<OwnedFd>, Failure> {
    let rules = rules(level, processes);
    let asking = compile(&rules, libc::SECCOMP_RET_USER_NOTIF);
    match load_filter(&asking, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER) {
        // SAFETY: with that flag the call returns a new descriptor.
        Ok(listener) => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) })),
        // A process can have one listener, and a container manager may be it. Namespaces ask only
        // about calls that they refuse anyway.
        Err(error) if error.raw_os_error() == Some(libc::EBUSY) && level != Isolation::Landlock => {
            load_filter(&compile(&rules, SECCOMP_RET_ERRNO | libc::EPERM as u32), 0).map(|_| None)
        }
        Err(error) => Err(error),
    }
    .doing("install the seccomp filter")
}

fn load_filter(code: &[sock_filter], flags: libc::c_ulong) -> io::Result<i32> {
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_ptr().cast_mut() };
    // Without this flag some kernels slow every filtered process with a Spectre mitigation.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the program points at `code`, with its length, and the kernel only reads it.
    let result =
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) };
    Ok(checked(result)? as i32)
}

fn compile(rules: &[Rule], ask: u32) -> Vec<sock_filter> {
    let absent = answer(SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    let mut code = vec![load(ARCHITECTURE_AT), jump(BPF_JEQ, ARCHITECTURE, 1, 0), absent];
    code.extend([load(CALL_AT), jump(BPF_JGE, FOREIGN_CALLS, 0, 1), absent]);
    for rule in rules {
        let body = compile_body(rule, ask);
        code.push(jump(BPF_JEQ, rule.call as u32, 0, body.len()));
        code.extend(body);
    }
    code.push(answer(SECCOMP_RET_ALLOW));
    code
}

/// Answers, or else falls through with the call's number loaded again.
fn compile_body(rule: &Rule, ask: u32) -> Vec<sock_filter> {
    let action = match rule.action {
        Action::Fail(errno) => vec![answer(SECCOMP_RET_ERRNO | errno as u32)],
        Action::Pretend => vec![answer(SECCOMP_RET_ERRNO)],
        Action::Ask => vec![
            load(ARGUMENTS_AT + 8 * COOKIE_ARGUMENT),
            jump(BPF_JEQ, *COOKIE as u32, 0, 3),
            load(ARGUMENTS_AT + 8 * COOKIE_ARGUMENT + 4),
            jump(BPF_JEQ, (*COOKIE >> 32) as u32, 0, 1),
            answer(SECCOMP_RET_ALLOW),
            answer(ask),
        ],
    };
    let (argument, mask, test) = match rule.when {
        When::Always => return action,
        When::Is { argument, mask, value } => {
            (argument, mask, jump(BPF_JEQ, value, 0, action.len()))
        }
        When::IsNot { argument, mask, value } => {
            (argument, mask, jump(BPF_JEQ, value, action.len(), 0))
        }
    };
    let test = [load(ARGUMENTS_AT + 8 * argument), statement(BPF_ALU | BPF_AND, mask), test];
    [&test[..], &action, &[load(CALL_AT)]].concat()
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn answer(action: u32) -> sock_filter {
    statement(BPF_RET, action)
}

fn jump(test: u32, value: u32, skip_if: usize, skip_unless: usize) -> sock_filter {
    sock_filter { jt: skip_if as u8, jf: skip_unless as u8, ..statement(BPF_JMP | test, value) }
}
