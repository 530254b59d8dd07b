//! From a seed to a world.

use thorp_core::{
    AgentSpec, Buff, BuffId, BuildError, Builder, Capacity, Conduct, Faction, Food, FoodKey,
    Heapless, Item, ItemId, Job, JobId, Kind, KindId, KindKey, Limits, Meter, NodeKey, NodeSpec,
    Num, Part, Point, Policy, Rate, Rules, Setup, Stat, StockSpec, Storage, Tick, TickRate, Value,
    World, WorldKey, Zone,
    economy::EconomyStorage,
    extension::Extended,
    prudence::PrudenceStorage,
    terrain::{self, TerrainStorage},
};

use super::{
    Dice,
    trades::{PLANS, RECIPES, Trades},
    values::Values,
};
use crate::terrain::{Chart, Obstacles, Surface};

/// So many seeds have worlds without terrain, the next so many have it, and so on.
pub const FIRST_TERRAIN_SEED: u64 = 1_000_000;

/// Likewise for an economy.
pub const FIRST_ECONOMY_SEED: u64 = 2 * FIRST_TERRAIN_SEED;

/// Likewise for prudent conduct.
pub const FIRST_PRUDENT_SEED: u64 = 2 * FIRST_ECONOMY_SEED;

/// From this seed on, all of that comes again with the commands that the core has gained since the first
/// release, such as `steer`.
pub const FIRST_STEERING_SEED: u64 = 2 * FIRST_PRUDENT_SEED;

/// The most tiles along a side of a recipe's map.
const MOST_TILES: u16 = 64;

/// A storage with no allocator that the world of every [`Recipe`] fits in.
pub type FuzzStorage = Extended<
    Heapless<48, 400, 80, 5, 6, 4, 8, 12, 4, 4, 16>,
    (
        TerrainStorage<48, { terrain::chunks(MOST_TILES, MOST_TILES) }>,
        (EconomyStorage<48, 80, 5, 8, RECIPES, PLANS>, PrudenceStorage<48, 80, 5>),
    ),
>;

/// The room that the world of every [`Recipe`] fits in.
pub fn capacity() -> Capacity {
    FuzzStorage::default().capacity()
}

/// Some of these share a bit in the index of stores, and one has no player.
pub(super) const FACTIONS: [Faction; 6] =
    [Faction(0), Faction(0), Faction(0), Faction(1), Faction(1), Faction(32)];

/// A random world. Changing its start or its cap leaves the rest of it as it was.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// Decides all that the other fields do not.
    pub seed: u64,
    /// The first tick. It is often just before one at which a counter wraps.
    pub start: Tick,
    /// The cap on the searches of a tick.
    pub searches_per_tick: Option<u32>,
    /// Whether it has hundreds of nodes, which makes for deep trees.
    pub is_large: bool,
    /// What it lies on.
    pub land: Land,
    /// Whether it has recipes, plans, workshops and porters.
    pub has_economy: bool,
    /// How its agents decide.
    pub conduct: Conduct,
    /// Whether its agents have no needs, and nothing grows or is used up by itself, so that it can come to rest.
    pub is_tame: bool,
}

/// What a world lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Land {
    /// It has no terrain.
    Field,
    /// It has terrain that is all grass, and is otherwise as on a field.
    Grass,
    /// It has a random map.
    Map,
}

impl Recipe {
    /// The recipe of a seed.
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, u64::MAX);
        let edge: u64 = dice.pick(&[0, 1 << 16, 1 << 29, 3 << 29, 1 << 31, 1 << 32, 5 << 32]);
        let start = if dice.percent(20) { 0 } else { edge.wrapping_sub(dice.below(100).into()) };
        Self {
            seed,
            start: Tick(start),
            searches_per_tick: dice.percent(40).then(|| 1 + dice.below(3)),
            is_large: dice.percent(10),
            land: if seed / FIRST_TERRAIN_SEED % 2 == 1 { Land::Map } else { Land::Field },
            has_economy: seed / FIRST_ECONOMY_SEED % 2 == 1,
            conduct: Conduct::ALL[(seed / FIRST_PRUDENT_SEED % 2) as usize],
            is_tame: false,
        }
    }

    /// Builds the world afresh. It fails only in a storage with less than [`capacity`].
    pub fn build<S: Storage, P: Policy>(&self, world: &mut World<S, P>) -> Result<(), BuildError> {
        let mut dice = Dice::new(self.seed, u64::MAX - 1);
        let [agents, nodes, stores] = if self.is_large {
            [20 + dice.below(20), 100 + dice.below(200), 5 + dice.below(35)]
        } else if self.has_economy {
            [2 + dice.below(11), dice.below(8), 2 + dice.below(9)]
        } else {
            [1 + dice.below(12), dice.below(10), dice.below(5)]
        };
        let spare = if self.is_large { [8, 100, 40] } else { [3, 3, 2] };
        let spare = spare.map(|most| dice.below(most + 1));
        let (pockets, own_stats) = (dice.pick(&[0, 1, 2, 4, 4]), dice.pick(&[0, 3, 16]));
        let mut limits = Limits::new(agents + spare[0], nodes + spare[1], stores + spare[2])
            .pockets(pockets)
            .timed_buffs(dice.pick(&[0, 1, 2, 4, 4]))
            .own_stats(own_stats);
        if dice.percent(40) {
            limits = limits.claims(dice.below(3));
        }
        let wildness = dice.pick(&[0, 0, 3, 15]) * u32::from(!self.is_tame);
        let mut side = || match dice.percent(2 * wildness) {
            true => dice.pick(&[Num::DELTA, Num::ONE, Num::whole(400), Setup::LONGEST_SIDE]),
            false => dice.pick(&[8, 16, 24, 64]).into(),
        };
        let size = Point { x: side(), y: side() };
        let time = TickRate::new(dice.pick(&[1, 10, 10, 10, 60, 10_000]));
        let setup = Setup::new(time, limits)
            .size(size)
            .seed(self.seed)
            .start_tick(self.start)
            .conduct(self.conduct);
        let chart = (self.land == Land::Map).then(|| random_chart(size, &mut dice));
        let setup = match &chart {
            Some(chart) => chart.shape(setup),
            None if self.land == Land::Grass => setup.with_terrain(least_tile_side(size)),
            None => setup,
        };

        let mut maker = Maker {
            build: world.build(if self.has_economy { setup.with_economy() } else { setup })?,
            has_economy: self.has_economy,
            is_tame: self.is_tame,
            trades: Trades::default(),
            chart,
            values: Values { dice, wildness },
            time,
            size,
            buffs: Vec::new(),
            items: Vec::new(),
            kinds: Vec::new(),
            jobs: Vec::new(),
        };
        maker.terrain()?;
        maker.tables()?;
        maker.rules(self.searches_per_tick)?;
        (0..nodes).try_for_each(|_| maker.node())?;
        (0..stores).try_for_each(|_| maker.store())?;
        (0..agents).try_for_each(|agent| maker.agent(pockets > 0, agent < own_stats))
    }
}

fn least_tile_side(size: Point) -> u16 {
    (size.x.max(size.y).to_bits() as u32).div_ceil(u32::from(MOST_TILES) << 16) as u16
}

fn random_chart(size: Point, dice: &mut Dice) -> Chart {
    let tile_side = least_tile_side(size) * dice.pick(&[1, 1, 1, 2, 3]);
    let (obstacles, surface) = (dice.pick(&Obstacles::ALL), dice.pick(&Surface::ALL));
    Chart::new(size, tile_side).landscaped(obstacles, surface, dice)
}

pub(super) struct Maker<'w, S: Storage> {
    pub(super) build: Builder<'w, S>,
    pub(super) chart: Option<Chart>,
    pub(super) values: Values,
    has_economy: bool,
    pub(super) is_tame: bool,
    time: TickRate,
    size: Point,
    buffs: Vec<BuffId>,
    pub(super) items: Vec<ItemId>,
    kinds: Vec<(KindId, Kind)>,
    pub(super) jobs: Vec<JobId>,
    pub(super) trades: Trades,
}

impl<S: Storage> Maker<'_, S> {
    pub(super) fn dice(&mut self) -> &mut Dice {
        &mut self.values.dice
    }

    fn point(&mut self) -> Point {
        self.values.dice.point(self.size)
    }

    fn open_point(&mut self) -> Point {
        match &self.chart {
            Some(chart) => chart.random_open_place(&mut self.values.dice),
            None => self.point(),
        }
    }

    fn terrain(&mut self) -> Result<(), BuildError> {
        let Some(chart) = &self.chart else { return Ok(()) };
        chart.lay_out(&mut self.build)?;
        self.build.work_per_tick(self.values.work_per_tick())
    }

    fn tables(&mut self) -> Result<(), BuildError> {
        (0..self.dice().within(2..=6)).try_for_each(|_| self.buff())?;
        (0..self.dice().within(1..=5)).try_for_each(|_| self.item())?;
        (0..self.dice().within(1..=4)).try_for_each(|_| self.kind())?;
        for _ in 0..self.dice().within(1..=3) {
            let items = self.items.iter().copied().filter(|_| self.values.dice.percent(70));
            self.jobs.push(self.build.job(Job::gathering(items))?);
        }
        if self.has_economy {
            self.trades()?;
        }
        for _ in 0..self.dice().pick(&[0, 0, 1, 3, 12]) * u32::from(!self.is_tame) {
            let radius = self.dice().pick(&[0, 1, 2, 3, 4, 6, 8, 12, i16::MAX]);
            let zone = Zone::new(self.point(), radius, self.values.dice.pick(&self.buffs));
            self.build.zone(zone)?;
        }
        Ok(())
    }

    fn rules(&mut self, searches_per_tick: Option<u32>) -> Result<(), BuildError> {
        let mut rules = Rules::new(self.time);
        for &key in WorldKey::ALL {
            let value = match key {
                WorldKey::SearchesPerTick => searches_per_tick.into(),
                _ => self.values.world(key),
            };
            rules.set(key, value).map_err(|invalid| BuildError::Rule(key, invalid))?;
        }
        self.build.rules(rules)
    }

    fn buff(&mut self) -> Result<(), BuildError> {
        let mut buff = Buff::new().with_priority(self.values.priority());
        if self.dice().percent(50) {
            buff = buff.in_group(self.dice().below(2) as u8);
        }
        if self.dice().percent(80) {
            buff = buff.lasting(thorp_core::Ticks(1 + self.dice().below(40)));
        }
        for _ in 0..self.dice().below(4) {
            let any = self.dice().pick(Stat::ALL);
            let stat = self.dice().pick(&[any, any, any, Stat::Speed, Stat::MaxEnergy]);
            buff = match self.dice().percent(50) {
                true => buff.percent(stat, self.values.percent()),
                false => buff
                    .flat(stat, self.values.flat(stat))
                    .map_err(|invalid| BuildError::Stat(stat, invalid))?,
            };
        }
        self.buffs.push(self.build.buff(buff)?);
        Ok(())
    }

    fn item(&mut self) -> Result<(), BuildError> {
        let mut item = Item::new();
        if self.dice().percent(65) {
            let mut food = Food::new();
            for &key in FoodKey::ALL {
                if self.dice().percent(70) {
                    let value = self.values.food(key);
                    food.set(key, value).map_err(|invalid| BuildError::Food(key, invalid))?;
                }
            }
            for _ in 0..self.dice().pick(&[0, 0, 1, 2]) {
                food = food.starts(self.values.dice.pick(&self.buffs));
            }
            item = item.eaten_as(food);
        }
        if self.dice().percent(35) {
            item = item.equipped_for(self.values.dice.pick(&self.buffs));
        }
        self.items.push(self.build.item(item)?);
        Ok(())
    }

    fn kind(&mut self) -> Result<(), BuildError> {
        let mut kind = Kind::new(self.time);
        if self.is_tame {
            kind = kind.with(Part::Movement).carry(1 + self.dice().below(10) as u16);
            kind.set(KindKey::Walk, Rate::ratio(1, 1).into())
                .map_err(|it| BuildError::Kind(KindKey::Walk, it))?;
            self.kinds.push((self.build.kind(kind)?, kind));
            return Ok(());
        }
        let chance = |part| if matches!(part, Part::Work | Part::Movement) { 88 } else { 70 };
        let parts: Vec<Part> =
            Part::ALL.iter().copied().filter(|&part| self.dice().percent(chance(part))).collect();
        let has = |key: &&KindKey| key.part().is_none_or(|part| parts.contains(&part));
        for &key in KindKey::ALL.iter().filter(has) {
            kind.set(key, self.values.kind(key))
                .map_err(|invalid| BuildError::Kind(key, invalid))?;
        }
        for key in [KindKey::Safe, KindKey::Low, KindKey::Fed, KindKey::Hungry].iter().filter(has) {
            let ceiling = key.ceiling().map(|ceiling| kind.get(ceiling));
            if let (Value::Number(own), Some(Value::Number(most))) = (kind.get(*key), ceiling) {
                let value = own.min(most).into();
                kind.set(*key, value).map_err(|invalid| BuildError::Kind(*key, invalid))?;
            }
        }
        self.kinds.push((self.build.kind(kind)?, kind));
        Ok(())
    }

    pub(super) fn node_spec(&mut self) -> Result<NodeSpec, BuildError> {
        let amount = self.dice().pick(&[3, 30]);
        let amount = self.values.units(amount);
        let mut spec =
            NodeSpec::new(self.time, amount).max(amount.saturating_add(self.dice().below(4)));
        for key in [NodeKey::Regrow, NodeKey::Gather, NodeKey::Workers, NodeKey::Priority] {
            let value = if self.is_tame && key == NodeKey::Regrow {
                Value::None
            } else {
                self.values.node(key)
            };
            spec.set(key, value).map_err(|invalid| BuildError::Node(key, invalid))?;
        }
        Ok(spec)
    }

    fn node(&mut self) -> Result<(), BuildError> {
        let spec = self.node_spec()?;
        let (at, item) = (self.point(), self.values.dice.pick(&self.items));
        self.build.node(at, item, spec).map(drop)
    }

    fn store(&mut self) -> Result<(), BuildError> {
        if self.has_economy {
            let (at, faction) =
                (self.point(), self.dice().percent(25).then(|| self.dice().pick(&FACTIONS)));
            return self.workplace(at, faction);
        }
        let mut stocks = Vec::new();
        for &item in &self.items {
            let most = self.values.dice.pick(&[0, 6, 30, 200]);
            let capacity = self.values.units(most);
            let mut stock = StockSpec::new(item, capacity);
            if self.values.dice.percent(40) {
                stock = stock.amount(self.values.dice.below(capacity.saturating_add(1)));
            }
            if self.values.dice.percent(40) {
                stock = stock.upkeep(self.values.upkeep());
            }
            stocks.push(stock);
        }
        let faction = self.dice().percent(40).then(|| self.dice().pick(&FACTIONS));
        let at = self.point();
        self.build.store(at, faction, &stocks).map(drop)
    }

    fn agent(&mut self, has_pocket: bool, may_own_stat: bool) -> Result<(), BuildError> {
        let (id, kind) = self.values.dice.pick(&self.kinds);
        let pockets = [(self.values.dice.pick(&self.items), self.values.units(3))];
        let stat = self.dice().pick(Stat::ALL);
        let stats = [(stat, self.values.stat(stat))];
        let mut spec = AgentSpec::new(id)
            .faction(self.dice().pick(&FACTIONS))
            .priority(self.values.priority());
        if self.dice().percent(85) {
            spec = spec.job(self.values.dice.pick(&self.jobs));
        }
        if has_pocket && self.dice().percent(40) {
            spec = spec.pockets(&pockets);
        }
        if may_own_stat && !self.is_tame && self.dice().percent(15) {
            spec = spec.stats(&stats);
        } else {
            for (meter, max) in
                [(Meter::Energy, KindKey::MaxEnergy), (Meter::Satiation, KindKey::MaxSatiation)]
            {
                if let Value::Number(max) = kind.get(max)
                    && kind.has(meter.part())
                {
                    spec = spec.meter(meter, max * Num::ratio(self.dice().within(0..=20), 20));
                }
            }
        }
        let at = self.open_point();
        let agent = self.build.agent(at, spec)?;
        if self.has_economy { self.give_jobs(agent) } else { Ok(()) }
    }
}
