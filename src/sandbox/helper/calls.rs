//! Answers the system calls that the filter leaves to the supervisor.

use std::ffi::{CStr, OsStr, c_long};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::procfs::Procfs;
use super::rules::old;
use super::sys;

enum Answer {
    Proceed,
    Done,
    Fail(i32),
}

/// Answers one waiting call of the run `main`, and says whether it tried to start a process.
pub fn answer(listener: &OwnedFd, main: i32, scratch: &Path, procfs: &Procfs) -> bool {
    // SAFETY: all zeros is a valid notification, and is what the kernel demands.
    let mut asked: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: the request writes one notification.
    if unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut asked) } != 0
    {
        // The caller has been interrupted or killed since.
        return false;
    }
    let call = c_long::from(asked.data.nr);
    let answer = match call {
        libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => {
            signal(asked.data.args[0] as i32, main, procfs)
        }
        _ if [libc::SYS_fchmod, libc::SYS_fchmodat].contains(&call)
            || old::CHMOD.contains(&call) =>
        {
            match chmod(call, &asked, scratch) {
                Ok(()) => Answer::Done,
                Err(error) => Answer::Fail(error.raw_os_error().unwrap_or(libc::EPERM)),
            }
        }
        _ => Answer::Fail(libc::EPERM),
    };
    let (error, flags) = match answer {
        Answer::Proceed => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        Answer::Done => (0, 0),
        Answer::Fail(errno) => (-errno, 0),
    };
    let response = libc::seccomp_notif_resp { id: asked.id, val: 0, error, flags };
    // SAFETY: the request reads one response. It fails only if the caller has gone.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
    call == libc::SYS_clone || old::FORK.contains(&call)
}

/// A run may signal its own processes and their groups.
fn signal(target: i32, main: i32, procfs: &Procfs) -> Answer {
    let own = target == 0
        || target == main
        || target != -1 && procfs.is_descendant(target.wrapping_abs());
    if own { Answer::Proceed } else { Answer::Fail(libc::EPERM) }
}

/// Changes a mode on the caller's behalf, if the file is in the scratch folder. The file is held
/// open from the check to the change, so the caller cannot swap it.
fn chmod(call: c_long, asked: &libc::seccomp_notif, scratch: &Path) -> io::Result<()> {
    let [first, second, third, ..] = asked.data.args;
    let caller = PathBuf::from(format!("/proc/{}", asked.pid));
    let descriptor = |number: u64| match number as i32 {
        libc::AT_FDCWD => caller.join("cwd"),
        number => caller.join(format!("fd/{number}")),
    };
    let (path, mode) = match call {
        libc::SYS_fchmod => (descriptor(first), second),
        libc::SYS_fchmodat => (descriptor(first).join(read_path(&caller, second)?), third),
        _ => (caller.join("cwd").join(read_path(&caller, first)?), second),
    };
    let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let held = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
    if !fs::read_link(&held)?.starts_with(scratch) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    sys::chmod(&held, mode as u32 & 0o777)
}

fn read_path(caller: &Path, address: u64) -> io::Result<PathBuf> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let count = File::open(caller.join("mem"))?.read_at(&mut bytes, address)?;
    let path = CStr::from_bytes_until_nul(&bytes[..count]).map_err(io::Error::other)?;
    Ok(OsStr::from_bytes(path.to_bytes()).into())
}
