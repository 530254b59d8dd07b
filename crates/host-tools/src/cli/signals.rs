//! Ctrl-C and its kin, which end a command early with all its files written.

use std::{
    ffi::c_int,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use signal_hook::{consts::signal::*, flag};

use crate::cli::console::Outcome;

#[cfg(unix)]
const HANG_UP: c_int = SIGHUP;
#[cfg(windows)]
const HANG_UP: c_int = SIGBREAK;

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub(crate) fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

/// A signal that was ignored from the start, as under `nohup`, stays so.
pub(crate) fn catch_interrupts() {
    for signal in [SIGINT, SIGTERM, HANG_UP].into_iter().filter(|&signal| !is_ignored(signal)) {
        // Without a handler a signal only ends the run early, and leaves the old files as they were.
        // One hang-up can come twice, from the shell and from the terminal.
        if signal != HANG_UP {
            let status = Outcome::Interrupted as c_int;
            let _ = flag::register_conditional_shutdown(signal, status, IS_INTERRUPTED.clone());
        }
        let _ = flag::register(signal, IS_INTERRUPTED.clone());
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe crate reads the action of a signal")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only reads the old.
    unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut old) == 0
            && old.sa_sigaction == libc::SIG_IGN
    }
}

/// A console that ignores Ctrl-C calls no handler.
#[cfg(windows)]
fn is_ignored(_: c_int) -> bool {
    false
}
