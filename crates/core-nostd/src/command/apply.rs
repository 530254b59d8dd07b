//! Authority, and what each command does. Every check comes before the first change.

use super::{Command, Refusal};
use crate::{
    AgentId, Domain, EventKind, Faction, Interrupt, Issuer, ItemId, Meter, NodeSpec, Num, Part,
    Point, Table, Thing, Ticks,
    errand::Errand,
    rules::Least,
    state::{Access, Sim, Site, State},
    vitals::Change,
};

impl<A: Access> State<A> {
    fn authorise(&self, issuer: Issuer, command: Command) -> Result<(), Refusal> {
        if self.header.is_empty() {
            return Err(Refusal::NoWorld);
        }
        let Issuer::Player(player) = issuer else { return Ok(()) };
        if player > Issuer::LAST_PLAYER {
            return Err(Refusal::UnknownPlayer);
        }
        if command.needs_admin() {
            return Err(Refusal::NeedsAdmin);
        }
        let owner = match command.subject() {
            Some(Thing::Agent(id)) => Some(self.status[self.agent_slot(id)?].faction),
            Some(Thing::Store(id)) => self.stores[self.store_slot(id)?].faction,
            Some(Thing::Node(_)) | None => None,
        };
        if owner.is_none_or(|owner| owner == Faction(player)) {
            Ok(())
        } else {
            Err(Refusal::OtherFaction)
        }
    }

    fn live(&self, id: AgentId) -> Result<usize, Refusal> {
        let agent = self.agent_slot(id)?;
        self.require_live(agent).map(|()| agent)
    }

    fn awake(&self, id: AgentId) -> Result<usize, Refusal> {
        let agent = self.agent_slot(id)?;
        self.require_awake(agent).map(|()| agent)
    }

    fn require_way(&self, agent: usize, to: Point) -> Result<(), Refusal> {
        if self.has_way_to(agent, to) { Ok(()) } else { Err(Refusal::Unreachable) }
    }

    /// The meter, if the agent has it and `amount` can be taken from one.
    fn meter_to_lower(&self, agent: usize, meter: Meter, amount: Num) -> Result<Num, Refusal> {
        Domain::of::<Num>(Least::Zero).check(amount.into())?;
        self.meter(agent, meter).ok_or(Refusal::MissingPart(meter.part()))
    }
}

impl Sim<'_> {
    pub(crate) fn apply(
        &mut self,
        issuer: Issuer,
        command: Command,
    ) -> Result<Option<Thing>, Refusal> {
        let outcome = self.authorise(issuer, command).and_then(|()| self.obey(issuer, command));
        match outcome {
            Ok(_) => self.wake_after_command(command),
            Err(refusal) => self.emit(EventKind::CommandRejected { issuer, command, refusal }),
        }
        outcome
    }

    fn obey(&mut self, issuer: Issuer, command: Command) -> Result<Option<Thing>, Refusal> {
        self.show_to_extensions(command)?;
        match command {
            Command::Move { agent, to, run } => {
                let agent = self.awake(agent)?;
                self.inside(to)?;
                if !self.has(agent, Part::Movement) {
                    return Err(Refusal::MissingPart(Part::Movement));
                }
                self.require_way(agent, to)?;
                self.turn_to(agent, Errand::MoveOrder { to, run }, Interrupt::Order);
            }
            Command::Harvest { agent, node } => {
                let (agent, node) = (self.agent_slot(agent)?, self.node_slot(node)?);
                self.may_eat_at(agent, node)?;
                self.require_way(agent, self.entrance(Site::Node(node)))?;
                self.turn_to(agent, Errand::HarvestOrder { node: node as u32 }, Interrupt::Order);
            }
            Command::Rest { agent } => {
                self.turn_to(self.awake(agent)?, Errand::RestOrder, Interrupt::Order)
            }
            Command::Stop { agent } => {
                let agent = self.live(agent)?;
                if self.errand[agent].is_order() {
                    self.set_errand(agent, Errand::None);
                }
            }
            Command::Drop { agent } => self.lose_load(self.live(agent)?),
            Command::Sleep { agent } => self.set_asleep(self.live(agent)?, true),
            Command::Wake { agent } => self.set_asleep(self.live(agent)?, false),
            Command::Eat { agent, item } => {
                let agent = self.awake(agent)?;
                self.pocket_with(agent, item)?;
                self.edible(agent, item)?;
                self.eat_from_pocket(agent, item);
            }
            Command::Equip { agent, item } => self.set_equipped(self.live(agent)?, item, true)?,
            Command::Unequip { agent, item } => {
                self.set_equipped(self.live(agent)?, item, false)?
            }
            Command::SetJob { agent, job } => {
                self.known_job(job)?;
                self.set_job(self.agent_slot(agent)?, job);
            }
            Command::SetPriority { agent, priority } => {
                self.set_priority(self.agent_slot(agent)?, priority)
            }
            Command::SetAvailable { agent, available } => {
                self.set_available(self.agent_slot(agent)?, available)
            }
            Command::Claim { site } => self.claim(issuer, self.site(site)?)?,
            Command::Release { site } if issuer == Issuer::Admin => {
                self.release_all(self.site(site)?)
            }
            Command::Release { site } => self.release(issuer, self.site(site)?),
            Command::Withdraw { store, item, amount } => {
                self.withdraw(self.store_slot(store)?, item, amount)?
            }
            Command::Custom { tag, value } => self.emit(EventKind::Custom { issuer, tag, value }),

            Command::Place { agent, at } => {
                self.open_ground(at)?;
                self.place(self.agent_slot(agent)?, at);
            }
            Command::SetNode { node, key, value } => {
                self.set_node(self.node_slot(node)?, key, value)?
            }
            Command::SetCapacity { store, item, amount } => {
                self.set_capacity(self.store_slot(store)?, item, amount)?
            }
            Command::SetUpkeep { store, item, rate } => {
                self.set_upkeep(self.store_slot(store)?, item, rate)?
            }
            Command::Damage { agent, amount } => {
                let agent = self.live(agent)?;
                self.meter_to_lower(agent, Meter::Health, amount)?;
                self.change_meter(agent, Meter::Health, -amount, Change::DAMAGE);
            }
            Command::Spend { agent, meter, amount, quiet } => {
                let agent = self.live(agent)?;
                if self.meter_to_lower(agent, meter, amount)? < amount {
                    return Err(Refusal::NotEnough);
                }
                self.change_meter(
                    agent,
                    meter,
                    -amount,
                    if quiet { Change::QUIET } else { Change::DAMAGE },
                );
            }
            Command::Give { to, item, amount } => self.give(to, item, amount)?,
            Command::Threat { agent, duration } => {
                Domain::of::<Ticks>(Least::Zero).check(duration.into())?;
                self.threaten(self.live(agent)?, duration);
            }
            Command::Buff { agent, buff } => {
                let agent = self.live(agent)?;
                self.known_buff(buff)?;
                if self.timed_buff_cells(agent).is_empty() {
                    return Err(Refusal::Full(Table::TimedBuffs));
                }
                self.start_buff(agent, buff);
            }
            Command::Unbuff { agent, buff } => {
                self.known_buff(buff)?;
                self.end_buff(self.agent_slot(agent)?, buff);
            }
            Command::SetStat { agent, stat, value } => {
                self.set_own_stat(self.agent_slot(agent)?, stat, value)?
            }
            Command::SetActive { agent, active } => {
                self.set_signed_in(self.agent_slot(agent)?, active)
            }
            Command::Revive { agent } => self.revive(self.agent_slot(agent)?)?,
            Command::SetRule { key, value } => self.set_rule(key, value)?,
            Command::SpawnAgent { kind, at, job, faction } => {
                let agent = self.spawn_agent(kind, at, job, faction)?;
                return Ok(Some(self.agent_id(agent).into()));
            }
            Command::SpawnNode { item, at, amount } => {
                let node =
                    self.spawn_node(item, at, NodeSpec::new(self.header.tick_rate, amount))?;
                self.book_goods(item, amount, |ledger| &mut ledger.added);
                return Ok(Some(self.node_id(node).into()));
            }
            Command::SpawnStore { at, faction } => {
                let store = self.spawn_store(at, faction)?;
                return Ok(Some(self.store_id(store).into()));
            }
            Command::Remove { thing } => match thing {
                Thing::Agent(id) => self.remove_agent(self.agent_slot(id)?),
                Thing::Node(id) => self.remove_node(self.node_slot(id)?),
                Thing::Store(id) => self.remove_store(self.store_slot(id)?),
            },
            Command::SetWord { thing, word } => match thing {
                Thing::Agent(id) => self.mind[self.agent_slot(id)?].word = word,
                Thing::Node(id) => self.edit_node(self.node_slot(id)?, |node| node.word = word),
                Thing::Store(_) => return Err(Refusal::WrongTarget),
            },
            Command::Extension(command) => return self.obey_extension(issuer, command),
        }
        Ok(None)
    }

    fn give(&mut self, to: Thing, item: ItemId, amount: u32) -> Result<(), Refusal> {
        match to {
            Thing::Agent(id) => {
                let agent = self.agent_slot(id)?;
                self.require_alive(agent)?;
                self.put_in_pocket(agent, item, amount)?;
            }
            Thing::Store(id) => self.add_stock(self.store_slot(id)?, item, amount)?,
            Thing::Node(_) => return Err(Refusal::WrongTarget),
        }
        self.book_goods(item, amount, |ledger| &mut ledger.added);
        Ok(())
    }
}
