//! A random kind of villager, and how far it can go.

use crate::fuzzing::Dice;

/// The longest that one round of work takes, in seconds. It keeps the runs short.
const LONGEST_ROUND: f64 = 400.0;

/// A number from `least` to `most`, with every order of magnitude as likely. It has three decimals.
pub(super) fn spread(dice: &mut Dice, least: f64, most: f64) -> f64 {
    // No power is taken, so that machines agree.
    let mut value = least * (1.0 + f64::from(dice.below(1000)) / 1000.0);
    let doublings = ((most / least) as u32).ilog2().max(1);
    value *= f64::from(1 << dice.below(doublings));
    (value.min(most) * 1000.0).round() / 1000.0
}

/// Rates are for a second, and every meter goes to 100.
#[derive(Clone, Copy, Debug)]
pub(super) struct Folk {
    pub(super) walk: f64,
    pub(super) carry: u32,
    /// What walking and standing cost, and what rest gives.
    pub(super) energy: Option<[f64; 3]>,
    pub(super) hunger: Option<f64>,
    /// `low` and `safe`, and `hungry` and `fed`.
    thresholds: [[u32; 2]; 2],
    forage_radius: u32,
    wander_radius: u32,
}

impl Folk {
    pub(super) fn new(dice: &mut Dice) -> Self {
        let energy = match dice.below(10) {
            0 => None,
            1..=3 => Some(spread(dice, 0.05, 0.8)).map(|cost| [cost, cost / 4.0, 0.0]),
            _ => Some(spread(dice, 0.1, 6.4))
                .map(|cost| [cost, cost / spread(dice, 1.0, 16.0), cost * spread(dice, 0.5, 32.0)]),
        };
        let mut thresholds = || {
            let start = if dice.percent(15) { 0 } else { dice.below(70) };
            [start, start + 5 + dice.below(91 - start)]
        };
        Self {
            thresholds: [thresholds(), thresholds()],
            walk: spread(dice, 1.0, 8.0),
            carry: dice.pick(&[1, 5, 12, 40]),
            energy,
            hunger: dice.percent(90).then(|| spread(dice, 0.02, 0.64)),
            forage_radius: dice.pick(&[0, 16, 32, 100]),
            wander_radius: dice.pick(&[0, 0, 6, 20]),
        }
    }

    pub(super) fn needs_food_for_energy(&self) -> bool {
        self.energy.is_some_and(|[_, _, rest]| rest == 0.0)
    }

    /// How much longer a walk takes for the rests on the way.
    pub(super) fn slowness(&self) -> f64 {
        self.energy.filter(|it| it[2] > 0.0).map_or(1.0, |[cost, _, rest]| 1.0 + cost / rest)
    }

    /// The seconds of walking or work that full meters are good for, and that fit in a round.
    pub(super) fn endurance(&self) -> f64 {
        let fed =
            self.hunger.map_or(f64::MAX, |rate| 100.0 / rate).min(LONGEST_ROUND) / self.slowness();
        let awake = self.energy.filter(|_| self.needs_food_for_energy()).map(|it| 100.0 / it[0]);
        fed.min(awake.unwrap_or(f64::MAX))
    }

    /// The seconds of a rest from nothing to full.
    pub(super) fn longest_rest(&self) -> f64 {
        self.energy.filter(|it| it[2] > 0.0).map_or(0.0, |it| 100.0 / it[2])
    }

    pub(super) fn text(&self) -> String {
        let Self {
            walk,
            carry,
            forage_radius,
            wander_radius,
            thresholds: [[low, safe], [hungry, fed]],
            ..
        } = self;
        let energy = self.energy.map_or_else(String::new, |[walking, idle, rest]| {
            format!(
                "energy = {{ low = {low}, safe = {safe}, rest = '{rest:.3}/s', forage_radius = {forage_radius}, \
                 cost = {{ walking = '{walking:.3}/s', idle = '{idle:.3}/s' }} }}\n"
            )
        });
        let satiation = self.hunger.map_or_else(String::new, |rate| {
            format!("satiation = {{ rate = '-{rate}/s', hungry = {hungry}, fed = {fed} }}\n")
        });
        format!(
            "[kinds.folk]\nhealth = {{}}\n{energy}{satiation}work = {{ carry = {carry} }}\n\
             movement = {{ walk = '{walk}/s', wander_radius = {wander_radius} }}\n"
        )
    }
}
