//! Signals end a command with its files written, unless it was started to ignore them.

use std::{
    ffi::c_int,
    io::{BufRead, BufReader},
    os::unix::process::CommandExt,
    process::Command,
};

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM, sighandler_t};

use crate::Desk;

/// Has the program start with this `action` for a signal, whatever the tests were started with.
pub(crate) fn inherit(command: &mut Command, signal: c_int, action: sighandler_t) {
    // SAFETY: `signal` is async-signal-safe, and is given no handler.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        })
    };
}

/// Sends the signal once `line` has printed something, and gives the exit status. The pipe is too
/// small for all that it prints, so it cannot have ended by then.
fn status_after(line: &str, signal: c_int, action: sighandler_t) -> Option<i32> {
    let desk = Desk::new();
    let mut command = desk.command(line);
    inherit(&mut command, signal, action);
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next();
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    lines.for_each(drop);
    child.wait().unwrap().code()
}

#[test]
fn a_signal_stops_a_run_or_a_sweep_unless_it_is_ignored() {
    for line in ["run --ticks 3000 --events /dev/stdout", "sweep energy --seeds 0..5000 --ticks 1"]
    {
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            assert_eq!(status_after(line, signal, SIG_DFL), Some(130), "{line}, signal {signal}");
            assert_eq!(status_after(line, signal, SIG_IGN), Some(0), "{line}, signal {signal}");
        }
    }
}
