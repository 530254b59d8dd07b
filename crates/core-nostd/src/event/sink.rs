use super::Event;

/// Where events go: `()` to drop them, a closure, an [`EventQueue`], or with `alloc` a `Vec`.
pub trait Sink {
    /// Takes one event.
    fn push(&mut self, event: Event);
}

impl Sink for () {
    fn push(&mut self, _: Event) {}
}

impl<F: FnMut(Event)> Sink for F {
    fn push(&mut self, event: Event) {
        self(event);
    }
}

#[cfg(feature = "alloc")]
impl Sink for alloc::vec::Vec<Event> {
    fn push(&mut self, event: Event) {
        Self::push(self, event);
    }
}

/// A queue of up to `N` events. When it is full it drops new ones, and counts them.
#[derive(Clone, Debug, Default)]
pub struct EventQueue<const N: usize> {
    events: heapless::Deque<Event, N>,
    dropped: u32,
}

impl<const N: usize> EventQueue<N> {
    /// An empty queue.
    pub const fn new() -> Self {
        Self { events: heapless::Deque::new(), dropped: 0 }
    }

    /// Takes out the oldest event.
    pub fn pop(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// How many events found it full, since it was made.
    pub const fn dropped(&self) -> u32 {
        self.dropped
    }
}

impl<const N: usize> Sink for EventQueue<N> {
    fn push(&mut self, event: Event) {
        if self.events.push_back(event).is_err() {
            self.dropped = self.dropped.saturating_add(1);
        }
    }
}
