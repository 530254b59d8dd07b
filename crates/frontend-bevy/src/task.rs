//! Long work on a thread of its own, which stops when nobody waits for it any more.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
};

pub(crate) struct Task<T> {
    thread: JoinHandle<Option<T>>,
    progress: Progress,
}

/// The work's end of a [`Task`].
pub(crate) struct Progress(Arc<AtomicU32>);

impl Progress {
    /// `share` goes from 0 to 1. `None` tells the work to stop.
    pub(crate) fn report(&self, share: f32) -> Option<()> {
        self.0.store(share.to_bits(), Relaxed);
        (Arc::strong_count(&self.0) > 1).then_some(())
    }
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl FnOnce(&Progress) -> Option<T> + Send + 'static) -> Self {
        let progress = Progress(Arc::default());
        let shared = Progress(progress.0.clone());
        Self { thread: thread::spawn(move || work(&shared)), progress }
    }

    pub(crate) fn progress(&self) -> f32 {
        f32::from_bits(self.progress.0.load(Relaxed))
    }

    /// Empties `slot` once its work has ended, and gives the result.
    pub(crate) fn take_finished(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(|task| task.thread.is_finished())?.wait()
    }

    pub(crate) fn wait(self) -> Option<T> {
        self.thread.join().ok().flatten()
    }
}
