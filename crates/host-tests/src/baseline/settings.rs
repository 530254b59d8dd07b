//! The rules of a world, read once from Thorp's.

use bevy_ecs::prelude::*;
use thorp_core::{Item, KindKey, Meter, Value, View, WorldKey};

use super::{
    needs::Need,
    numbers::{Place, most_paid},
};

/// Meters and lengths are in 65536ths, rates in 2^-32 a tick, and durations in ticks.
#[derive(Resource)]
pub(super) struct Settings {
    pub(super) seed: u64,
    pub(super) size: Place,
    pub(super) foods: Vec<Food>,
    pub(super) energy: Thresholds,
    pub(super) satiation: Thresholds,
    pub(super) health: Regeneration,
    pub(super) stamina: Regeneration,
    pub(super) idle_cost: i64,
    pub(super) walking_cost: i64,
    pub(super) resting_cost: i64,
    pub(super) rest: i64,
    pub(super) satiation_rate: i64,
    pub(super) starving_damage: i64,
    /// One move, in 2^-24.
    pub(super) pace: i64,
    pub(super) wander_radius: i32,
    pub(super) forage_radius: i32,
    pub(super) harvest_range: i32,
    pub(super) longest_pause: u32,
    pub(super) harvest_cooldown: u32,
    pub(super) retry_interval: u32,
    pub(super) regen_interval: u32,
    pub(super) passive_health_delay: u32,
}

/// Of a meter that has a need.
pub(super) struct Thresholds {
    pub(super) start: i32,
    pub(super) end: i32,
    pub(super) max: i32,
    /// The ticks between its changes, and the most that one adds and takes, meals aside.
    pub(super) period: u32,
    pub(super) rise: u32,
    pub(super) fall: u32,
}

pub(super) struct Regeneration {
    pub(super) active: i64,
    pub(super) passive: i64,
    pub(super) max: i32,
}

/// What one unit adds to each meter.
pub(super) struct Food {
    pub(super) energy: i32,
    pub(super) health: i32,
    pub(super) stamina: i32,
    pub(super) satiation: i32,
}

impl Food {
    fn of(item: &Item) -> Self {
        let effect = |meter| item.food().map_or(0, |food| food.effect(meter).to_bits());
        Self {
            energy: effect(Meter::Energy),
            health: effect(Meter::Health),
            stamina: effect(Meter::Stamina),
            satiation: effect(Meter::Satiation),
        }
    }

    pub(super) fn meets(&self, need: Need) -> bool {
        match need {
            Need::Energy => self.energy > 0,
            Need::Hunger => self.satiation > 0,
        }
    }
}

impl Settings {
    pub(super) fn of(world: View<'_>) -> Self {
        use {KindKey::*, WorldKey::*};
        let [kind] = world.kinds() else { panic!("the baseline knows one kind") };
        let (number, rate) = (|key| number(kind.get(key)), |key| rate_bits(kind.get(key)));
        let duration = |key| ticks(world.rules().get(key)).expect("a duration");
        let thresholds = |[start, end, max]: [KindKey; 3], period, rise, fall| Thresholds {
            start: number(start),
            end: number(end),
            max: number(max),
            period,
            rise: most_paid(rise, period),
            fall: most_paid(fall, period),
        };
        let regeneration = |active, passive, max| Regeneration {
            active: rate(active),
            passive: rate(passive),
            max: number(max),
        };
        let rest = (rate(Rest) * i64::from(number(RestMultiplier))) >> 16;
        let highest_cost = rate(IdleCost).max(rate(WalkingCost)).max(rate(RestingCost));
        let (pass, satiation_rate) = (duration(RegenInterval), rate(SatiationRate));
        Self {
            seed: world.seed(),
            size: world.size().into(),
            foods: world.items().iter().map(Food::of).collect(),
            energy: thresholds([Low, Safe, MaxEnergy], 1, rest, highest_cost),
            satiation: thresholds(
                [Hungry, Fed, MaxSatiation],
                pass,
                satiation_rate,
                -satiation_rate,
            ),
            health: regeneration(ActiveHealth, PassiveHealth, MaxHealth),
            stamina: regeneration(ActiveStamina, PassiveStamina, MaxStamina),
            idle_cost: rate(IdleCost),
            walking_cost: rate(WalkingCost),
            resting_cost: rate(RestingCost),
            rest,
            satiation_rate,
            starving_damage: rate_bits(world.rules().get(StarvingDamage)),
            pace: (rate(Walk) + 255) >> 8,
            wander_radius: number(WanderRadius),
            forage_radius: number(ForageRadius),
            harvest_range: self::number(world.rules().get(HarvestRange)),
            longest_pause: world.tick_rate().seconds(3).0,
            harvest_cooldown: duration(HarvestCooldown),
            retry_interval: duration(RetryInterval),
            regen_interval: pass,
            passive_health_delay: duration(PassiveHealthDelay),
        }
    }
}

fn number(value: Value) -> i32 {
    let Value::Number(number) = value else { panic!("{value:?} is no number") };
    number.to_bits()
}

fn rate_bits(value: Value) -> i64 {
    let Value::Rate(rate) = value else { panic!("{value:?} is no rate") };
    rate.to_bits()
}

pub(super) fn ticks(value: Value) -> Option<u32> {
    if let Value::Duration(ticks) = value { Some(ticks.0) } else { None }
}
