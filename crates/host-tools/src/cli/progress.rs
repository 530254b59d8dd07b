use std::{
    io::{IsTerminal, stdout},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// A bar on standard error, if that is a terminal and the run is long.
pub(crate) struct Progress {
    bar: ProgressBar,
    next_draw: Instant,
}

impl Progress {
    pub(crate) fn new(ticks: u64) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} ticks, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(ticks), ProgressDrawTarget::stderr());
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, next_draw: Instant::now() + PATIENCE }
    }

    /// Keeps the bar out of what `write` sends to the same terminal.
    pub(crate) fn step_aside<R>(&self, write: impl FnOnce() -> R) -> R {
        if stdout().is_terminal() { self.bar.suspend(write) } else { write() }
    }

    pub(crate) fn show(&mut self, done: u64, now: Instant) {
        if now >= self.next_draw {
            self.next_draw = now + Duration::from_millis(100);
            self.bar.set_position(done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
