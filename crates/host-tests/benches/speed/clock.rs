//! Timing that other programs disturb as little as can be.

use std::time::{Duration, Instant};

/// The processor time of this thread.
#[cfg(unix)]
fn now() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(not(unix))]
fn now() -> Duration {
    static START: std::sync::OnceLock<Instant> = std::sync::OnceLock::new();
    START.get_or_init(Instant::now).elapsed()
}

pub(crate) fn timed(work: impl FnOnce()) -> Duration {
    let start = now();
    work();
    now() - start
}

/// The least time for one call of each work. They take turns, so that all meet the same noise, and
/// each turn is so many `calls`, so that reading the clock counts for nothing.
pub(crate) fn least<const N: usize>(
    tries: u32,
    calls: u32,
    mut works: [&mut dyn FnMut(); N],
) -> [Duration; N] {
    let mut least = [Duration::MAX; N];
    for _ in 0..tries {
        for (least, work) in least.iter_mut().zip(&mut works) {
            *least = (timed(|| (0..calls).for_each(|_| work())) / calls).min(*least);
        }
    }
    least
}

/// The least time of each lap of a run that is played several times.
#[derive(Default)]
pub(crate) struct Laps(Vec<Duration>);

impl Laps {
    pub(crate) fn time(&mut self, lap: usize, work: impl FnOnce()) {
        self.note(lap, timed(work));
    }

    /// For work that other threads share.
    #[cfg_attr(not(feature = "baseline"), expect(dead_code, reason = "only its rows have threads"))]
    pub(crate) fn time_by_wall_clock(&mut self, lap: usize, work: impl FnOnce()) {
        let start = Instant::now();
        work();
        self.note(lap, start.elapsed());
    }

    fn note(&mut self, lap: usize, time: Duration) {
        self.0.resize(self.0.len().max(lap + 1), Duration::MAX);
        self.0[lap] = self.0[lap].min(time);
    }

    pub(crate) fn mean(&self) -> Duration {
        self.0.iter().sum::<Duration>() / self.0.len() as u32
    }

    pub(crate) fn worst(&self) -> Duration {
        self.0.iter().copied().max().unwrap_or_default()
    }
}
