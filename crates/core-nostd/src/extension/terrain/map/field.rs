//! The quickest ways inside one chunk.

use super::{Cell, Cells, Chunk, Map};
use crate::extension::terrain::ground::{Cost, TO_CORNER, TO_SIDE, octile};

/// What it costs to get from one cell to others, without leaving the chunk.
pub(crate) struct Field<'a> {
    map: &'a Map<'a>,
    chunk: usize,
    source: Cell,
    /// The cells whose costs are known.
    reached: Cells,
    /// `None` where nothing is in the way and all is of one ground, so that a formula gives them.
    costs: Option<[Cost; Cell::COUNT]>,
}

impl<'a> Map<'a> {
    /// It reaches each of `wanted` that there is a way to, and all that is nearer.
    #[inline]
    pub(crate) fn field(&'a self, chunk: usize, source: Cell, wanted: Cells) -> Field<'a> {
        let &Chunk { open, mix, .. } = &self.chunks[chunk];
        let mut field = Field { map: self, chunk, source, reached: open, costs: None };
        if !mix.is_even() {
            field.spread_by_cost(wanted);
        } else if open != Cells::ALL {
            field.spread_in_waves(wanted);
        }
        field
    }
}

impl Field<'_> {
    #[inline]
    pub(crate) fn cost(&self, cell: Cell) -> Option<Cost> {
        self.reached.contains(cell).then(|| match &self.costs {
            Some(costs) => costs[cell.index()],
            None => {
                let (across, down) = (
                    cell.column().abs_diff(self.source.column()),
                    cell.row().abs_diff(self.source.row()),
                );
                2 * octile(across, down) * Cost::from(self.map.chunks[self.chunk].mix.lightest)
            }
        })
    }

    /// [`Self::cost`], and on to the side of that cell.
    #[inline]
    pub(crate) fn cost_to_side(&self, cell: Cell) -> Option<Cost> {
        Some(self.cost(cell)? + TO_SIDE * self.weight(cell))
    }

    /// The next cell on a quickest way from `cell` to the source, and what the step costs.
    pub(crate) fn step_back(&self, cell: Cell) -> Option<(Cell, Cost)> {
        let (cost, weight) = (self.cost(cell)?, self.weight(cell));
        let [straight, diagonal] = Cells::from(cell).steps(self.map.chunks[self.chunk].open);
        let best_of = |cells: Cells, half: Cost| {
            cells.each().find_map(|next| {
                let step = half * (weight + self.weight(next));
                (self.cost(next)? + step == cost).then_some((next, step))
            })
        };
        best_of(diagonal, TO_CORNER).or_else(|| best_of(straight, TO_SIDE))
    }

    #[inline]
    fn weight(&self, cell: Cell) -> Cost {
        self.map.weight_in(self.chunk, cell).into()
    }

    /// On one ground there are few different costs, and all cells with the same go on together.
    #[inline(never)]
    fn spread_in_waves(&mut self, wanted: Cells) {
        const AHEAD: usize = (TO_CORNER as usize + 1).next_power_of_two();
        let (open, weight) = (self.reached, self.weight(self.source));
        let costs = self.costs.insert([0; Cell::COUNT]);
        let (mut waves, mut unreached) = ([Cells::NONE; AHEAD], open);
        // A bit for each length from this one on at which a wave arrives.
        let (mut length, mut arrivals) = (0, 1u32);
        waves[0] = self.source.into();
        while arrivals != 0 && !(wanted & unreached).is_empty() {
            let skipped = arrivals.trailing_zeros();
            (length, arrivals) = (length + skipped, arrivals >> skipped & !1);
            let wave =
                core::mem::replace(&mut waves[length as usize % AHEAD], Cells::NONE) & unreached;
            if wave.is_empty() {
                continue;
            }
            unreached = unreached & !wave;
            wave.each().for_each(|cell| costs[cell.index()] = 2 * length * weight);
            for (next, half) in wave.steps(open).into_iter().zip([TO_SIDE, TO_CORNER]) {
                let later = &mut waves[(length + half) as usize % AHEAD];
                (*later, arrivals) = (*later | next, arrivals | 1 << half);
            }
        }
        self.reached = open & !unreached;
    }

    /// Dijkstra's search.
    #[inline(never)]
    fn spread_by_cost(&mut self, wanted: Cells) {
        let (open, tiles, weights) =
            (self.reached, &self.map.tiles[self.chunk], &self.map.survey.weights);
        let weight = |cell: Cell| Cost::from(weights[tiles.ground(cell).index()]);
        let costs = self.costs.insert([Cost::MAX; Cell::COUNT]);
        let (mut frontier, mut unreached) = (Cells::from(self.source), open);
        costs[self.source.index()] = 0;
        // No step from one cell of the frontier to another costs less than this, so all that are
        // nearer than that to the first are final too.
        let least_step = 2 * TO_SIDE * Cost::from(self.map.chunks[self.chunk].mix.lightest);
        while !(wanted & unreached).is_empty()
            && let Some(least) = frontier.each().map(|cell| costs[cell.index()]).min()
        {
            for cell in frontier.each() {
                let cost = costs[cell.index()];
                if cost > least + least_step {
                    continue;
                }
                unreached = unreached & !Cells::from(cell);
                let own = weight(cell);
                for (next, half) in
                    Cells::from(cell).steps(open).into_iter().zip([TO_SIDE, TO_CORNER])
                {
                    frontier = frontier | next;
                    for next in (next & unreached).each() {
                        let known = &mut costs[next.index()];
                        *known = (*known).min(cost + half * (own + weight(next)));
                    }
                }
            }
            frontier = frontier & unreached;
        }
        self.reached = open & !unreached;
    }
}
