//! Reading and changing any one rule of a running world.

use super::{
    Buff, Domain, FoodKey, KindKey, Least, Param, Setting, Stat, StatSet, Value, WorldKey,
};
use crate::{
    BuffId, ItemId, KindId, Num, Refusal,
    extension::ExtensionKey,
    state::{Access, Sim, State},
    wire::{blank, plain_data, wire_enum},
};

plain_data! {
    /// One changeable value of a world's rules or tables.
    #[non_exhaustive]
    pub enum RuleKey {
        /// A rule of the whole world.
        World(WorldKey),
        /// A number of a kind. The kind must have the key's part.
        Kind(KindId, KindKey),
        /// A number of an item that is food.
        Food(ItemId, FoodKey),
        /// A buff's rank in its group.
        BuffPriority(BuffId),
        /// How long a buff lasts, counted from its start also where it is running.
        BuffDuration(BuffId),
        /// What a buff adds to a stat.
        BuffFlat(BuffId, Stat),
        /// The hundredths by which a buff changes a stat.
        BuffPercent(BuffId, Stat),
        /// A rule of an extension.
        Extension(ExtensionKey),
    }
}

blank!(RuleKey = RuleKey::World(WorldKey::BLANK));
wire_enum!(RuleKey {
    0 => World(key: WorldKey),
    1 => Kind(kind: KindId, key: KindKey),
    2 => Food(item: ItemId, key: FoodKey),
    3 => BuffPriority(buff: BuffId),
    4 => BuffDuration(buff: BuffId),
    5 => BuffFlat(buff: BuffId, stat: Stat),
    6 => BuffPercent(buff: BuffId, stat: Stat),
    ..Extension(ExtensionKey)
});

impl RuleKey {
    /// The values that it accepts.
    pub const fn domain(self) -> Domain {
        match self {
            Self::World(key) => key.domain(),
            Self::Kind(_, key) => key.domain(),
            Self::Food(_, key) => key.domain(),
            Self::BuffPriority(_) => Domain::of::<i16>(Least::Any),
            Self::BuffDuration(_) => Buff::DURATION,
            Self::BuffFlat(_, stat) => stat.flat_domain(),
            Self::BuffPercent(..) => Domain::of::<Num>(Least::Any),
            Self::Extension(key) => key.domain(),
        }
    }
}

impl<A: Access> State<A> {
    #[inline(never)]
    pub(crate) fn rule(&self, key: RuleKey) -> Result<Value, Refusal> {
        let buff = |id: BuffId| self.buffs.get(id.index()).ok_or(Refusal::UnknownBuff);
        Ok(match key {
            RuleKey::World(key) => self.header.rules.get(key),
            RuleKey::Kind(id, key) => {
                let kind = self.kinds.get(id.index()).ok_or(Refusal::UnknownKind)?;
                match key.part() {
                    Some(part) if !kind.has(part) => return Err(Refusal::MissingPart(part)),
                    _ => kind.get(key),
                }
            }
            RuleKey::Food(id, key) => self.known_item(id)?.food().ok_or(Refusal::NotFood)?.get(key),
            RuleKey::BuffPriority(id) => buff(id)?.priority.into(),
            RuleKey::BuffDuration(id) => buff(id)?.duration.into(),
            RuleKey::BuffFlat(id, stat) => buff(id)?.flat_of(stat),
            RuleKey::BuffPercent(id, stat) => buff(id)?.percent_of(stat).into(),
            RuleKey::Extension(key) => self.extension_rule(key)?,
        })
    }
}

impl Sim<'_> {
    #[inline(never)]
    pub(crate) fn set_rule(&mut self, key: RuleKey, value: Value) -> Result<(), Refusal> {
        let old = self.rule(key)?;
        key.domain().check(value)?;
        if let Value::Buff(buff) = value {
            self.known_buff(buff)?;
        }
        if value == old {
            return Ok(());
        }
        match key {
            RuleKey::World(WorldKey::StarvingBuff) => {
                self.set_starving_buff(BuffId::from_value(value));
            }
            RuleKey::World(key) => self.header.rules.set(key, value)?,
            RuleKey::Kind(id, key) => {
                let kind = &mut self.kinds[id.index()];
                kind.set(key, value)?;
                if let Err((_, invalid)) = kind.check() {
                    kind.set(key, old)?;
                    return Err(invalid.into());
                }
            }
            RuleKey::Food(id, key) => {
                self.items[id.index()].food.as_mut().ok_or(Refusal::NotFood)?.set(key, value)?;
            }
            RuleKey::BuffPriority(id) => self.buffs[id.index()].priority.assign(&value)?,
            RuleKey::BuffDuration(id) => self.buffs[id.index()].duration.assign(&value)?,
            RuleKey::BuffFlat(id, stat) => {
                self.buffs[id.index()].flat[stat as usize] = Stat::keep(value, key.domain())?;
            }
            RuleKey::BuffPercent(id, stat) => {
                self.buffs[id.index()].percent[stat as usize].assign(&value)?;
            }
            RuleKey::Extension(key) => self.set_extension_rule(key, value)?,
        }
        self.rules_changed();
        Ok(())
    }

    /// Brings every agent in line with the rules as they are now.
    pub(crate) fn rules_changed(&mut self) {
        self.derived.energy_watch = self.energy_watch();
        self.derive_buff_stats();
        self.refresh_unit_cap();
        for agent in 0..self.agent_slots() {
            if !self.status[agent].is_present() {
                continue;
            }
            if !self.kind(agent).autonomous {
                self.lose_autonomy(agent);
            }
            self.stats_changed(agent, StatSet::EVERY);
            self.upset(agent);
        }
        self.wake_everything();
    }
}
