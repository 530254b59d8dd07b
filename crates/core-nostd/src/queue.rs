//! Agents in order of a key, and then of id, in borrowed memory.

/// A binary heap that keeps only the slots, and asks for a key when it compares. A queue of keys
/// would take three times the memory for each agent.
pub(crate) struct AgentQueue<'a> {
    cells: &'a mut [u32],
    len: usize,
    is_heap: bool,
}

type Key<'k> = &'k dyn Fn(usize) -> u64;

impl<'a> AgentQueue<'a> {
    /// `cells` has room for every agent.
    pub(crate) fn new(cells: &'a mut [u32]) -> Self {
        Self { cells, len: 0, is_heap: false }
    }

    pub(crate) fn into_cells(self) -> &'a mut [u32] {
        self.cells
    }

    /// Adds an agent that is not in it, before the first is taken.
    pub(crate) fn add(&mut self, agent: usize) {
        self.cells[self.len] = agent as u32;
        self.len += 1;
    }

    /// The agent with the lowest key. Only the key of the last one given may have changed since.
    pub(crate) fn first(&mut self, key: Key<'_>) -> Option<usize> {
        let unsure = if self.is_heap { self.len.min(1) } else { self.len / 2 };
        (0..unsure).rev().for_each(|at| self.sink(at, key));
        self.is_heap = true;
        self.cells[..self.len].first().map(|&agent| agent as usize)
    }

    /// Takes out the agent that [`Self::first`] gave.
    pub(crate) fn remove_first(&mut self) {
        self.len -= 1;
        self.cells.swap(0, self.len);
    }

    pub(crate) fn pop(&mut self, key: Key<'_>) -> Option<usize> {
        self.first(key).inspect(|_| self.remove_first())
    }

    /// The agents that are still in it, in no order.
    pub(crate) fn waiting(&self) -> impl Iterator<Item = usize> {
        self.cells[..self.len].iter().map(|&agent| agent as usize)
    }

    fn sink(&mut self, mut at: usize, key: Key<'_>) {
        let heap = &mut self.cells[..self.len];
        let rank = |agent: u32| (key(agent as usize), agent);
        let own = rank(heap[at]);
        loop {
            let children = (2 * at + 1..heap.len()).take(2);
            match children.map(|child| (rank(heap[child]), child)).min() {
                Some((lowest, child)) if lowest < own => {
                    heap.swap(at, child);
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
        let mut cells = [0; 9];
        let mut queue = AgentQueue::new(&mut cells);
        [8, 3, 5, 0, 7, 1, 6, 2, 4].into_iter().for_each(|agent| queue.add(agent));
        let order = core::iter::from_fn(|| queue.pop(&|agent| agent as u64 % 3));
        assert!(order.eq([0, 3, 6, 1, 4, 7, 2, 5, 8]));
    }
}
