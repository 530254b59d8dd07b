//! Agents in order of a key, and then of id, in borrowed memory.

use crate::{profile::FAVOURS_SPEED, wire::blank};

/// A number below 2^24, which is room for any agent's slot, in three bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot([u8; 3]);

blank!(Slot = Slot([0; 3]));

impl Slot {
    pub(crate) fn new(slot: usize) -> Self {
        let [low, middle, high, _] = (slot as u32).to_le_bytes();
        Self([low, middle, high])
    }

    pub(crate) fn get(self) -> usize {
        let [low, middle, high] = self.0;
        u32::from_le_bytes([low, middle, high, 0]) as usize
    }
}

/// The slice's own `swap` would link 1.3 KiB of `memmove` for cells like these.
#[inline]
pub(crate) fn swap<T>(cells: &mut [T], one: usize, other: usize) {
    if let Ok([one, other]) = cells.get_disjoint_mut([one, other]) {
        core::mem::swap(one, other);
    }
}

/// A binary heap that keeps only the slots, and asks for a key when it compares. A queue of keys
/// would take four times the memory for each agent.
pub(crate) struct AgentQueue<'a> {
    cells: &'a mut [Slot],
    /// The cells in use.
    start: usize,
    end: usize,
    order: Order,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Unknown,
    /// Agents are added by id, and mostly their keys are the same.
    Sorted,
    /// All but the first are sorted.
    SortedBehindFirst,
    Heap,
}

type Key<'k> = &'k dyn Fn(usize) -> u64;

impl<'a> AgentQueue<'a> {
    /// `cells` has room for every agent.
    pub(crate) fn new(cells: &'a mut [Slot]) -> Self {
        Self { cells, start: 0, end: 0, order: Order::Unknown }
    }

    pub(crate) fn into_cells(self) -> &'a mut [Slot] {
        self.cells
    }

    /// Adds an agent that is not in it, before the first is taken.
    pub(crate) fn add(&mut self, agent: usize) {
        self.cells[self.end] = Slot::new(agent);
        self.end += 1;
    }

    /// The agent with the lowest key. Only the key of the last one given may have changed since.
    pub(crate) fn first(&mut self, key: Key<'_>) -> Option<usize> {
        if !FAVOURS_SPEED {
            return self.first_by_scan(key);
        }
        let len = self.end - self.start;
        let starts_sorted =
            |count| self.waiting().take(count).map(|agent| (key(agent), agent)).is_sorted();
        let is_sorted = match self.order {
            Order::Unknown => starts_sorted(len),
            Order::Sorted => true,
            Order::SortedBehindFirst => starts_sorted(2),
            Order::Heap => false,
        };
        if !is_sorted {
            let unsure = if self.order == Order::Heap { len.min(1) } else { len / 2 };
            (0..unsure).rev().for_each(|at| self.sink(at, key));
        }
        self.order = if is_sorted { Order::SortedBehindFirst } else { Order::Heap };
        self.waiting().next()
    }

    /// Among a few dozen agents, a heap is not worth its flash.
    fn first_by_scan(&mut self, key: Key<'_>) -> Option<usize> {
        let (first, rest) = self.cells[self.start..self.end].split_first_mut()?;
        let mut lowest = (key(first.get()), first.get());
        for cell in rest {
            let rank = (key(cell.get()), cell.get());
            if rank < lowest {
                *cell = Slot::new(core::mem::replace(&mut lowest, rank).1);
            }
        }
        *first = Slot::new(lowest.1);
        Some(lowest.1)
    }

    /// Takes out the agent that [`Self::first`] gave.
    pub(crate) fn remove_first(&mut self) {
        if FAVOURS_SPEED && self.order == Order::Heap {
            self.end -= 1;
            swap(self.cells, self.start, self.end);
        } else {
            (self.start, self.order) = (self.start + 1, Order::Sorted);
        }
    }

    #[inline]
    pub(crate) fn pop(&mut self, key: Key<'_>) -> Option<usize> {
        if FAVOURS_SPEED && (self.order == Order::Sorted || self.end - self.start < 2) {
            return self.pop_as_added();
        }
        self.first(key).inspect(|_| self.remove_first())
    }

    /// For those who are served in the order in which they were added.
    #[inline]
    pub(crate) fn pop_as_added(&mut self) -> Option<usize> {
        let first = self.waiting().next()?;
        self.start += 1;
        Some(first)
    }

    /// The agents that are still in it, in no order.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = usize> {
        self.cells[self.start..self.end].iter().map(|agent| agent.get())
    }

    fn sink(&mut self, mut at: usize, key: Key<'_>) {
        let heap = &mut self.cells[self.start..self.end];
        let rank = |agent: Slot| (key(agent.get()), agent.get());
        let own = rank(heap[at]);
        loop {
            let children = (2 * at + 1..heap.len()).take(2);
            match children.map(|child| (rank(heap[child]), child)).min() {
                Some((lowest, child)) if lowest < own => {
                    swap(heap, at, child);
                    at = child;
                }
                _ => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agents_come_out_by_key_and_then_by_id() {
        let mut cells = [Slot::new(0); 9];
        let mut queue = AgentQueue::new(&mut cells);
        [8, 3, 5, 0, 7, 1, 6, 2, 4].into_iter().for_each(|agent| queue.add(agent));
        let order = core::iter::from_fn(|| queue.pop(&|agent| agent as u64 % 3));
        assert!(order.eq([0, 3, 6, 1, 4, 7, 2, 5, 8]));
    }

    #[test]
    fn the_first_of_a_sorted_queue_falls_back_when_its_key_grows() {
        let (mut cells, last) = ([Slot::new(0); 4], crate::Table::Agents.most() as usize);
        let mut queue = AgentQueue::new(&mut cells);
        [0, 1, 2, last].into_iter().for_each(|agent| queue.add(agent));
        assert_eq!((queue.pop(&|_| 0), queue.first(&|_| 0)), (Some(0), Some(1)));
        let order = core::iter::from_fn(|| queue.pop(&|agent| u64::from(agent == 1)));
        assert!(order.eq([2, last, 1]));
    }
}
