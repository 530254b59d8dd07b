//! A stream of random numbers.

use std::ops::RangeInclusive;

use thorp_core::{Num, Point, random};

/// Dice that throw alike on every machine.
#[derive(Clone, Debug)]
pub struct Dice {
    seed: u64,
    stream: u64,
    throws: u64,
}

impl Dice {
    /// One of the independent streams of a seed.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self { seed, stream, throws: 0 }
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.throws += 1;
        random(self.seed, self.stream, self.throws)
    }

    /// A number below `end`, or 0 if that is 0.
    pub fn below(&mut self, end: u32) -> u32 {
        (self.bits() % u64::from(end.max(1))) as u32
    }

    /// A number in `range`.
    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        range.start().wrapping_add_unsigned(self.below(range.start().abs_diff(*range.end()) + 1))
    }

    /// True so many times in a hundred.
    pub fn percent(&mut self, chance: u32) -> bool {
        self.below(100) < chance
    }

    /// One of `choices`, of which there must be some.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// One of `choices`, if there are any. It allocates nothing, so a policy can use it.
    pub fn pick_from<T>(&mut self, choices: impl Iterator<Item = T>) -> Option<T> {
        let bits = self.bits();
        choices.zip(0..).min_by_key(|&(_, place)| random(bits, place, 0)).map(|(choice, _)| choice)
    }

    /// A place in a world of `size`. Many lie on a coarse grid, so that distances tie.
    pub fn point(&mut self, size: Point) -> Point {
        let is_on_grid = self.percent(50);
        let mut along = |side: Num| {
            let side = side.to_bits();
            Num::from_bits(if is_on_grid {
                side / 8 * self.within(0..=8)
            } else {
                self.within(0..=side)
            })
        };
        Point { x: along(size.x), y: along(size.y) }
    }
}
