//! Values for each key: mostly such as keep a village busy, and now and then the ends of a domain.

use std::ops::RangeInclusive;

use thorp_core::{
    Assignment, BuffId, Domain, FoodKey, KindKey, NodeKey, Num, Rate, RuleKey, Stat, Ticks, Unit,
    Value, WorldKey, economy::StoreKey, terrain,
};

use super::Dice;

/// Dice for values.
pub(super) struct Values {
    pub(super) dice: Dice,
    /// How many values in a hundred are extreme.
    pub(super) wildness: u32,
}

impl Values {
    pub(super) fn rule(&mut self, key: RuleKey) -> Value {
        match key {
            RuleKey::World(key) => self.world(key),
            RuleKey::Kind(_, key) => self.kind(key),
            RuleKey::Food(_, key) => self.food(key),
            RuleKey::BuffFlat(_, stat) => self.flat(stat),
            RuleKey::BuffPercent(..) => self.percent().into(),
            _ if key == terrain::Key::WorkPerTick.into() => self.work_per_tick().into(),
            _ => self.of(key.domain(), 1..=40),
        }
    }

    pub(super) fn work_per_tick(&mut self) -> Option<u32> {
        self.dice.percent(40).then(|| self.dice.pick(&[1, 5, 20, 100, u32::MAX]))
    }

    pub(super) fn world(&mut self, key: WorldKey) -> Value {
        let usual = match key {
            WorldKey::StarvingDamage => 0..=100,
            WorldKey::SearchesPerTick => 1..=3,
            WorldKey::HarvestRange | WorldKey::WorkRange | WorldKey::DepositRange => 0..=5,
            _ => 0..=12,
        };
        self.of(key.domain(), usual)
    }

    pub(super) fn kind(&mut self, key: KindKey) -> Value {
        use KindKey::*;
        let usual = match key {
            Autonomous => return self.dice.percent(85).into(),
            MaxEnergy | MaxHealth | MaxSatiation | MaxTeleport => 70..=120,
            Low | Hungry => 10..=45,
            Safe | Fed => 45..=70,
            Rest | RunningCost | RunningStamina => 0..=150,
            RestMultiplier | Productivity => 1..=2,
            ActiveHealth | ActiveStamina | TeleportRate => -10..=20,
            SatiationRate => -120..=5,
            Walk | Run => 30..=300,
            RestingCost => 0..=10,
            Carry | WanderRadius => 0..=10,
            _ => 0..=50,
        };
        self.of(key.domain(), usual)
    }

    pub(super) fn food(&mut self, key: FoodKey) -> Value {
        let usual = match key {
            FoodKey::Energy | FoodKey::Satiation => -6..=40,
            FoodKey::Health if self.dice.percent(85) => 0..=10,
            _ => -90..=90,
        };
        self.of(key.domain(), usual)
    }

    pub(super) fn node(&mut self, key: NodeKey) -> Value {
        let usual = match key {
            NodeKey::Amount | NodeKey::Max if self.dice.percent(50) => 0..=4,
            NodeKey::Gather => 10..=200,
            NodeKey::Workers => 1..=2,
            _ => 0..=40,
        };
        self.of(key.domain(), usual)
    }

    pub(super) fn store(&mut self, key: StoreKey) -> Value {
        match key {
            StoreKey::Priority if self.dice.percent(70) => self.store_priority().into(),
            _ => self.of(key.domain(), 0..=3),
        }
    }

    /// Below, among and above the defaults of stores, workshops and sites.
    pub(super) fn store_priority(&mut self) -> i16 {
        self.priority().saturating_add(self.dice.pick(&[0, 1, 2]))
    }

    pub(super) fn stat(&mut self, stat: Stat) -> Value {
        self.of(stat.domain(), if is_factor(stat) { 0..=2 } else { -20..=100 })
    }

    pub(super) fn flat(&mut self, stat: Stat) -> Value {
        self.of(stat.flat_domain(), if is_factor(stat) { -1..=1 } else { -60..=40 })
    }

    pub(super) fn percent(&mut self) -> Num {
        if self.is_wild() {
            self.dice.pick(&[Num::MIN, Num::MAX, Num::DELTA])
        } else {
            self.dice.pick(&[-100, -70, -50, -10, 25, 100]).into()
        }
    }

    /// A number of units, usually up to `most`.
    pub(super) fn units(&mut self, most: u32) -> u32 {
        if self.is_wild() {
            self.dice.pick(&[0, 65_535, 65_536, u32::MAX - 1, u32::MAX])
        } else {
            self.dice.below(most + 1)
        }
    }

    pub(super) fn priority(&mut self) -> i16 {
        let choices = if self.is_wild() { [i16::MIN, i16::MAX, 0, 0] } else { [-1, 0, 0, 1] };
        self.dice.pick(&choices)
    }

    pub(super) fn upkeep(&mut self) -> Rate {
        if self.is_wild() { Rate::MAX } else { Rate::ratio(self.dice.within(0..=40), 100) }
    }

    /// A value of any sort and size, which most keys refuse.
    pub(super) fn garbage(&mut self) -> Value {
        let bits = self.dice.bits();
        self.dice.pick(&[
            Value::None,
            Value::Flag(true),
            Value::Count(0),
            Value::Count(bits as u32),
            Value::Number(Num::MIN),
            Value::Number(Num::ZERO),
            Value::Number(Num::from_bits(bits as i32)),
            Value::Percent(Num::MAX),
            Value::Rate(Rate::from_bits(i64::MIN)),
            Value::Rate(Rate::from_bits(bits as i64 >> 16)),
            Value::Duration(Ticks(0)),
            Value::Duration(Ticks(bits as u32)),
        ])
    }

    fn is_wild(&mut self) -> bool {
        self.dice.percent(self.wildness)
    }

    /// A value that `domain` accepts. A `usual` rate is in hundredths for each tick.
    fn of(&mut self, domain: Domain, usual: RangeInclusive<i32>) -> Value {
        if domain.is_optional() && self.dice.percent(40) {
            return Value::None;
        }
        let size = self.dice.within(usual);
        let value = if self.is_wild() { self.extreme(domain) } else { self.sized(domain, size) };
        if domain.check(value).is_ok() { value } else { self.sized(domain, 1) }
    }

    fn sized(&mut self, domain: Domain, size: i32) -> Value {
        let number = Num::whole(size as i16);
        match domain.unit() {
            Unit::Flag => self.dice.percent(50).into(),
            Unit::Count { .. } => size.unsigned_abs().into(),
            Unit::Priority => self.priority().into(),
            Unit::NumberOrPercent if self.dice.percent(50) => Value::Percent(number),
            Unit::Rate => Rate::ratio(size, 100).into(),
            Unit::Duration => Ticks(size.unsigned_abs()).into(),
            Unit::Buff => BuffId::from_index(self.dice.below(2) as usize).into(),
            Unit::Assignment => self.dice.pick(Assignment::ALL).into(),
            _ => number.into(),
        }
    }

    fn extreme(&mut self, domain: Domain) -> Value {
        let dice = &mut self.dice;
        match domain.unit() {
            Unit::Count { most } => dice.pick(&[0, 1, most - 1, most]).into(),
            Unit::Number | Unit::NumberOrPercent => {
                dice.pick(&[Num::ZERO, Num::DELTA, Num::ratio(1, 3), Num::MAX, -Num::MAX]).into()
            }
            Unit::Rate => {
                let (least, fast) = (Rate::from_bits(1), Rate::ratio(dice.within(60..=70), 1));
                dice.pick(&[Rate::ZERO, least, Rate::ratio(1, 99_999), fast, Rate::MAX, -Rate::MAX])
                    .into()
            }
            Unit::Duration => dice.pick(&[Ticks(0), Ticks(1), Ticks(65_537), Ticks::MAX]).into(),
            _ => self.sized(domain, 0),
        }
    }
}

fn is_factor(stat: Stat) -> bool {
    matches!(stat, Stat::Speed | Stat::Productivity | Stat::RestMultiplier)
}
