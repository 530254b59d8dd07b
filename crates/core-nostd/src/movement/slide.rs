//! Going in a direction, and sliding along what is in the way.

use crate::{
    Num, Point,
    state::{Access, State},
};

/// In front of a wall the move is halved so often, so that the agent ends up close to it.
const HALVINGS: u32 = 3;

impl<A: Access> State<A> {
    /// Where the agent's next move in `direction` ends. Its own place, if it gets no further.
    #[cold]
    #[inline(never)]
    pub(crate) fn slide(&self, agent: usize, direction: Point) -> Point {
        let (size, pace) = (self.header.size, self.gait(agent).1);
        let from = self.position[agent].clamped_to(size);
        let stride = self.ask_ways(pace, |ways| pace.times(ways.speed_at(from))).stride();
        let length = direction.distance(Point::ZERO).max(Num::DELTA);
        let (x, y) = (direction.x.scaled(stride, length), direction.y.scaled(stride, length));
        let whole = (from + Point { x, y }).clamped_to(size);

        self.ask_ways(whole, |ways| {
            let (across, down) = (Point { x, y: Num::ZERO }, Point { x: Num::ZERO, y });
            let sides = if x.abs() < y.abs() { [down, across] } else { [across, down] };
            let shares = (0..=HALVINGS).map(|times| Num::from_bits(Num::ONE.to_bits() >> times));
            let moves =
                shares.flat_map(|share| [across + down, sides[0], sides[1]].map(|it| it * share));
            let mut ends = moves.map(|own| (from + own).clamped_to(size));
            ends.find(|&to| to != from && ways.is_clear(from, to)).unwrap_or(from)
        })
    }
}
