//! From a seed and a world to the commands of a tick.

use thorp_core::{
    AgentId, BuffId, Command, Faction, FoodKey, Issuer, ItemId, JobId, KindId, KindKey, Meter,
    NodeId, NodeKey, Num, Point, Rate, RuleKey, Stat, StoreId, Thing, Ticks, Value, View, WorldKey,
    economy::{self, Jobs, PlanId, RecipeId, StoreKey},
    schema::{Argument, FieldSort, ThingSort, Verb},
    terrain::{self, Area, GroundId},
};

use super::{Dice, FIRST_STEERING_SEED, recipe::FACTIONS, values::Values};

type Sort = fn(&mut Picker<'_>) -> Command;

/// How often each command of the first release comes, and with what fields. What undoes a mischief
/// comes more often than the mischief, or a world would soon stand still. The golden hashes depend
/// on this list, so it stays as it is, and later commands follow from the schema.
const SORTS: &[(u32, Sort)] = &[
    (2, |p| Command::Move { agent: p.agent(), to: p.point(), run: p.chance(50) }),
    (2, |p| Command::Harvest { agent: p.agent(), node: p.node() }),
    (1, |p| Command::Rest { agent: p.agent() }),
    (4, |p| Command::Stop { agent: p.agent() }),
    (2, |p| Command::Drop { agent: p.agent() }),
    (1, |p| Command::Sleep { agent: p.agent() }),
    (4, |p| Command::Wake { agent: p.agent() }),
    (2, |p| Command::Eat { agent: p.agent(), item: p.item() }),
    (3, |p| Command::Equip { agent: p.agent(), item: p.item() }),
    (2, |p| Command::Unequip { agent: p.agent(), item: p.item() }),
    (2, |p| Command::SetJob { agent: p.agent(), job: p.job() }),
    (3, |p| Command::SetPriority { agent: p.agent(), priority: p.values.priority() }),
    (3, |p| Command::SetAvailable { agent: p.agent(), available: p.chance(75) }),
    (2, |p| Command::Claim { site: p.thing() }),
    (6, |p| Command::Release { site: p.thing() }),
    (3, |p| Command::Withdraw { store: p.store(), item: p.item(), amount: p.values.units(6) }),
    (1, |p| Command::Custom { tag: p.bits() as u32, value: p.bits() as i64 }),
    (2, |p| Command::Place { agent: p.agent(), at: p.point() }),
    (4, |p| p.set_node()),
    (4, |p| Command::SetCapacity { store: p.store(), item: p.item(), amount: p.values.units(30) }),
    (1, |p| Command::SetUpkeep { store: p.store(), item: p.item(), rate: p.upkeep() }),
    (1, |p| Command::Damage { agent: p.agent(), amount: p.points() }),
    (4, |p| p.spend()),
    (4, |p| Command::Give { to: p.thing(), item: p.item(), amount: p.values.units(4) }),
    (2, |p| Command::Threat { agent: p.agent(), duration: p.duration() }),
    (3, |p| Command::Buff { agent: p.agent(), buff: p.buff() }),
    (2, |p| Command::Unbuff { agent: p.agent(), buff: p.buff() }),
    (3, |p| p.set_stat()),
    (3, |p| Command::SetActive { agent: p.agent(), active: p.chance(75) }),
    (6, |p| Command::Revive { agent: p.agent() }),
    (3, |p| p.set_rule()),
    (2, |p| p.spawn_agent()),
    (2, |p| p.spawn_node()),
    (1, |p| p.spawn_store()),
    (2, |p| Command::Remove { thing: p.thing() }),
    (1, |p| Command::SetWord { thing: p.thing(), word: p.bits() as u32 }),
];

/// Only the seeds from [`FIRST_STEERING_SEED`] on draw these, so that all others keep their golden hashes.
const LATER_IN_THE_CORE: [&str; 2] = ["steer", "set-home"];

/// From this many nodes on, they also come and go in bursts, so that their trees are rebuilt.
const MANY_NODES: usize = 64;

/// Random commands, valid and not. Each seed leaves some sorts out, and has its own pace.
#[derive(Clone, Debug)]
pub struct CommandFuzzer {
    seed: u64,
    /// Each sort stands as often as its weight says.
    sorts: Vec<Sort>,
    /// The chance of each of a tick's four possible commands, in a hundred.
    pace: u32,
    wildness: u32,
    steers: bool,
}

impl CommandFuzzer {
    /// The commands of a seed.
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, u64::MAX - 2);
        let (kept, always) = (dice.pick(&[25, 60, 90]), dice.pick(SORTS).1);
        let sorts = SORTS.iter().filter(|_| dice.percent(kept));
        let sorts = sorts.flat_map(|&(weight, sort)| (0..weight).map(move |_| sort));
        let sorts = sorts.chain([always]).collect();
        Self {
            seed,
            sorts,
            pace: dice.pick(&[1, 5, 15, 50]),
            wildness: dice.pick(&[0, 0, 5, 20]),
            steers: seed >= FIRST_STEERING_SEED,
        }
    }

    /// Other commands, of the same sorts and at the same pace.
    pub fn reseeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// A command of this verb, with random fields. `nth` tells several for one tick apart.
    pub fn command_of(&self, verb: &Verb, view: View<'_>, nth: u64) -> Command {
        let values = Values { dice: Dice::new(self.seed, nth), wildness: self.wildness };
        Picker { view, values }.by_schema(verb)
    }

    /// The commands for the tick that a world stands at. They depend on the seed, on the world
    /// and on its age, and not on earlier calls.
    pub fn commands(&self, view: View<'_>) -> Vec<(Issuer, Command)> {
        let dice = Dice::new(self.seed, view.tick().0.wrapping_sub(view.start_tick().0));
        let mut picker = Picker { view, values: Values { dice, wildness: self.wildness } };
        let mut commands = Vec::new();
        for _ in 0..4 {
            if picker.chance(self.pace) {
                let command = picker.values.dice.pick(&self.sorts)(&mut picker);
                commands.push((picker.issuer(command), command));
            }
        }
        for verb in view
            .verbs()
            .skip(SORTS.len())
            .filter(|it| self.steers || !LATER_IN_THE_CORE.contains(&it.name))
        {
            if picker.chance(self.pace.div_ceil(2)) {
                let command = picker.by_schema(verb);
                commands.push((picker.issuer(command), command));
            }
        }
        if picker.chance(4) && view.nodes().count() >= MANY_NODES {
            picker.burst(&mut commands);
        }
        commands
    }
}

/// Picks the fields of a command. One in about thirty is wrong on purpose.
struct Picker<'a> {
    view: View<'a>,
    values: Values,
}

impl Picker<'_> {
    fn chance(&mut self, percent: u32) -> bool {
        self.values.dice.percent(percent)
    }

    fn bits(&mut self) -> u64 {
        self.values.dice.bits()
    }

    fn errs(&mut self) -> bool {
        self.chance(3)
    }

    fn issuer(&mut self, command: Command) -> Issuer {
        if self.errs() {
            Issuer::Player(self.values.dice.pick(&[0, 2, Issuer::LAST_PLAYER, 16, 32, 255]))
        } else if !command.needs_admin() && self.chance(40) {
            Issuer::Player(self.values.dice.below(2) as u8)
        } else {
            Issuer::Admin
        }
    }

    /// The parts of an id that may be stale, not yet given out, or far out of range.
    fn stray_id(&mut self) -> (u32, u32) {
        let dice = &mut self.values.dice;
        (dice.pick(&[0, 1, 2, 14, 500, u32::MAX]), dice.pick(&[0, 0, 1, u32::MAX]))
    }

    fn agent(&mut self) -> AgentId {
        let (slot, generation) = self.stray_id();
        let id = self.values.dice.pick_from(self.view.agents().map(|agent| agent.id()));
        id.filter(|_| !self.errs()).unwrap_or(AgentId::new(slot, generation))
    }

    /// Half are nodes that someone is using, since those are where things can go wrong.
    fn node(&mut self) -> NodeId {
        let ((slot, generation), dice) = (self.stray_id(), &mut self.values.dice);
        let used = dice.pick_from(self.view.agents().filter_map(|agent| agent.node()));
        let used = used.filter(|_| dice.percent(50));
        let id = used.or_else(|| dice.pick_from(self.view.nodes().map(|node| node.id())));
        id.filter(|_| !self.errs()).unwrap_or(NodeId::new(slot, generation))
    }

    fn store(&mut self) -> StoreId {
        let ((slot, generation), dice) = (self.stray_id(), &mut self.values.dice);
        let used = dice.pick_from(self.view.agents().filter_map(|agent| agent.store()));
        let used = used.filter(|_| dice.percent(50));
        let id = used.or_else(|| dice.pick_from(self.view.stores().map(|store| store.id())));
        id.filter(|_| !self.errs()).unwrap_or(StoreId::new(slot, generation))
    }

    fn thing(&mut self) -> Thing {
        match self.values.dice.below(3) {
            0 => self.agent().into(),
            1 => self.node().into(),
            _ => self.store().into(),
        }
    }

    fn entry<T>(&mut self, count: usize, id: fn(usize) -> Option<T>) -> T {
        let index = match self.errs() {
            true => self.values.dice.pick(&[count, 254]),
            false => self.values.dice.below(count as u32) as usize,
        };
        id(index.min(254)).expect("an index below 255")
    }

    fn item(&mut self) -> ItemId {
        self.entry(self.view.items().len(), ItemId::from_index)
    }

    fn buff(&mut self) -> BuffId {
        self.entry(self.view.buffs().len(), BuffId::from_index)
    }

    fn kind(&mut self) -> KindId {
        self.entry(self.view.kinds().len(), KindId::from_index)
    }

    fn job(&mut self) -> Option<JobId> {
        self.chance(85).then(|| self.entry(self.view.jobs().len(), JobId::from_index))
    }

    fn jobs(&mut self) -> Jobs {
        let count = self.values.dice.below(Jobs::MOST as u32 + 1);
        let jobs = (0..count).map(|_| self.entry(self.view.jobs().len(), JobId::from_index));
        Jobs::new(jobs).expect("no more than the most")
    }

    fn recipe(&mut self) -> RecipeId {
        self.entry(self.view.economy().map_or(0, |it| it.recipes().len()), RecipeId::from_index)
    }

    fn plan(&mut self) -> PlanId {
        self.entry(self.view.economy().map_or(0, |it| it.plans().len()), PlanId::from_index)
    }

    fn faction(&mut self) -> Faction {
        self.values.dice.pick(&FACTIONS)
    }

    fn point(&mut self) -> Point {
        let size = self.view.size();
        let inside = self.values.dice.point(size);
        let outside = [-Num::DELTA, size.x + Num::DELTA, Num::MIN, Num::MAX];
        if self.errs() { Point { x: self.values.dice.pick(&outside), ..inside } } else { inside }
    }

    /// Blocked and open ones come about as often, so that a map stays as passable as it was.
    fn ground(&mut self) -> GroundId {
        let any = self.values.dice.below(GroundId::COUNT as u32) as usize;
        let index = self.values.dice.pick(&[0, 0, 1, 2, 3, 3, 4, GroundId::COUNT - 1, any]);
        GroundId::from_index(index).expect("an index below the count")
    }

    /// Most are small, or lines, and lie on or ahead of an agent.
    fn area(&mut self) -> Area {
        let (size, anywhere) = (self.view.size(), self.point());
        let dice = &mut self.values.dice;
        let agent = dice.pick_from(self.view.agents());
        let ahead = agent.iter().flat_map(|it| it.route().chain([it.position()]));
        let from = dice.pick_from(ahead).filter(|_| dice.percent(60)).unwrap_or(anywhere);
        let tile_side = self.view.terrain().map_or(1, |terrain| terrain.grid().tile_side());
        let tile = Num::from(tile_side as i16);
        let mut near = |own: Num, end: Num| {
            (own + tile * dice.pick(&[-3, -1, 1, 2]).into()).clamp(Num::ZERO, end)
        };
        let to = Point { x: near(from.x, size.x), y: near(from.y, size.y) };
        match dice.below(20) {
            0..7 => Area::At(from),
            7..14 => Area::Within(from, to),
            14..16 => Area::Within(Point { x: Num::ZERO, ..from }, Point { x: size.x, ..to }),
            16..18 => Area::Within(Point { y: Num::ZERO, ..from }, Point { y: size.y, ..to }),
            18 => Area::Within(from, dice.point(size)),
            _ => Area::Within(size, dice.pick(&[from, Point::new(0, 0)])),
        }
    }

    fn points(&mut self) -> Num {
        let usual = Num::whole(self.values.dice.within(0..=60) as i16);
        if self.chance(10) {
            self.values.dice.pick(&[Num::MIN, -Num::DELTA, Num::MAX])
        } else {
            usual
        }
    }

    fn duration(&mut self) -> Ticks {
        let usual = Ticks(self.values.dice.below(30));
        if self.errs() { self.values.dice.pick(&[Ticks::MAX, Ticks(u32::MAX)]) } else { usual }
    }

    fn upkeep(&mut self) -> Rate {
        if self.errs() { Rate::from_bits(self.bits() as i64) } else { self.values.upkeep() }
    }

    fn or_garbage(&mut self, value: Value) -> Value {
        if self.chance(10) { self.values.garbage() } else { value }
    }

    fn spend(&mut self) -> Command {
        let (agent, meter) = (self.agent(), self.values.dice.pick(Meter::ALL));
        let all = self.view.agent(agent).and_then(|agent| agent.meter(meter));
        let amount = all.filter(|_| self.chance(25)).unwrap_or_else(|| self.points());
        Command::Spend { agent, meter, amount, quiet: self.chance(50) }
    }

    fn set_node(&mut self) -> Command {
        let key = self.values.dice.pick(NodeKey::ALL);
        let value = self.values.node(key);
        Command::SetNode { node: self.node(), key, value: self.or_garbage(value) }
    }

    fn set_stat(&mut self) -> Command {
        let stat = if self.chance(25) { Stat::Speed } else { self.values.dice.pick(Stat::ALL) };
        let value = if self.chance(30) { Value::None } else { self.values.stat(stat) };
        Command::SetStat { agent: self.agent(), stat, value: self.or_garbage(value) }
    }

    fn set_rule(&mut self) -> Command {
        let key = self.rule_key();
        let value = self.values.rule(key);
        Command::SetRule { key, value: self.or_garbage(value) }
    }

    fn rule_key(&mut self) -> RuleKey {
        if self.view.terrain().is_some() && self.chance(20) {
            return terrain::Key::WorkPerTick.into();
        }
        if self.view.economy().is_some() && self.chance(30) {
            let keys = [
                economy::Key::RecipeTime(self.recipe()),
                economy::Key::PlanTime(self.plan()),
                economy::Key::WorkRadius,
            ];
            return self.values.dice.pick(&keys).into();
        }
        let stat = self.values.dice.pick(Stat::ALL);
        match self.values.dice.below(14) {
            0..4 => RuleKey::World(self.values.dice.pick(WorldKey::ALL)),
            4..7 => RuleKey::Kind(self.kind(), self.values.dice.pick(KindKey::ALL)),
            7 => RuleKey::Kind(
                self.kind(),
                self.values.dice.pick(&[KindKey::Autonomous, KindKey::Carry]),
            ),
            8..10 => RuleKey::Food(self.item(), self.values.dice.pick(FoodKey::ALL)),
            10 => RuleKey::BuffPriority(self.buff()),
            11 => RuleKey::BuffDuration(self.buff()),
            12 => RuleKey::BuffFlat(self.buff(), stat),
            _ => RuleKey::BuffPercent(self.buff(), stat),
        }
    }

    fn by_schema(&mut self, verb: &Verb) -> Command {
        let mut last = Argument::None;
        let arguments = verb.fields.iter().map(|field| {
            let is_left_out = field.is_optional && self.chance(25);
            last = if is_left_out { Argument::None } else { self.argument(field.sort, last) };
            last
        });
        verb.command(arguments).expect("each is of its field's sort")
    }

    fn argument(&mut self, sort: FieldSort, before: Argument) -> Argument {
        match sort {
            FieldSort::Thing(sorts) => match self.values.dice.pick(sorts) {
                ThingSort::Agent => self.agent().into(),
                ThingSort::Node => self.node().into(),
                ThingSort::Store => self.store().into(),
            },
            FieldSort::Place => self.point().into(),
            FieldSort::Direction => (self.point() - self.point()).into(),
            FieldSort::Ground => self.ground().into(),
            FieldSort::Area => self.area().into(),
            FieldSort::Item => self.item().into(),
            FieldSort::Buff => self.buff().into(),
            FieldSort::Kind => self.kind().into(),
            FieldSort::Job => self.entry(self.view.jobs().len(), JobId::from_index).into(),
            FieldSort::Jobs => self.jobs().into(),
            FieldSort::Recipe => self.recipe().into(),
            FieldSort::Plan => self.plan().into(),
            FieldSort::StoreKey => self.values.dice.pick(StoreKey::ALL).into(),
            FieldSort::Faction => self.faction().into(),
            FieldSort::Flag => self.chance(50).into(),
            FieldSort::Units => self.values.units(6).into(),
            FieldSort::Priority => self.values.priority().into(),
            FieldSort::Whole => (self.bits() as i64).into(),
            FieldSort::Points => self.points().into(),
            FieldSort::Rate => self.upkeep().into(),
            FieldSort::Duration => self.duration().into(),
            FieldSort::Meter => self.values.dice.pick(Meter::ALL).into(),
            FieldSort::Stat => self.values.dice.pick(Stat::ALL).into(),
            FieldSort::NodeKey => self.values.dice.pick(NodeKey::ALL).into(),
            FieldSort::Rule => self.rule_key().into(),
            FieldSort::Setting => match before {
                Argument::Stat(stat) => self.values.stat(stat).into(),
                Argument::NodeKey(key) => self.values.node(key).into(),
                Argument::StoreKey(key) => self.values.store(key).into(),
                Argument::Rule(key) => self.values.rule(key).into(),
                _ => self.values.garbage().into(),
            },
        }
    }

    fn spawn_agent(&mut self) -> Command {
        Command::SpawnAgent {
            kind: self.kind(),
            at: self.point(),
            job: self.job(),
            faction: self.faction(),
        }
    }

    fn spawn_node(&mut self) -> Command {
        Command::SpawnNode { item: self.item(), at: self.point(), amount: self.values.units(20) }
    }

    fn spawn_store(&mut self) -> Command {
        Command::SpawnStore { at: self.point(), faction: self.chance(40).then(|| self.faction()) }
    }

    fn burst(&mut self, commands: &mut Vec<(Issuer, Command)>) {
        for _ in 0..self.values.dice.below(40) {
            let command = match self.values.dice.below(10) {
                0..4 => self.spawn_node(),
                4..6 => Command::Remove { thing: self.node().into() },
                6..9 => self.spawn_store(),
                _ => Command::Remove { thing: self.store().into() },
            };
            commands.push((Issuer::Admin, command));
        }
    }
}
