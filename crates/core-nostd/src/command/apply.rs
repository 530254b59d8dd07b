//! Authority, and what each command does. Every check comes before the first change.

use super::{Command, Refusal};
use crate::{
    Domain, EventKind, Faction, Interrupt, Issuer, ItemId, Meter, NodeSpec, Num, Part, Point,
    Table, Thing, Ticks,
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
        if owner.is_none() || owner == self.faction_of(player) {
            Ok(())
        } else {
            Err(Refusal::OtherFaction)
        }
    }

    /// The faction that a player commands: that of its number, unless the world says otherwise.
    pub(crate) fn faction_of(&self, player: u8) -> Option<Faction> {
        #[cfg(feature = "extensions")]
        if let Some(players) = self.players() {
            return players.faction_of(player);
        }
        Some(Faction(player))
    }

    #[inline(never)]
    fn slot_of(&self, thing: Thing) -> Result<usize, Refusal> {
        match thing {
            Thing::Agent(id) => self.agent_slot(id),
            Thing::Node(id) => self.node_slot(id),
            Thing::Store(id) => self.store_slot(id),
        }
    }

    #[inline(never)]
    fn live(&self, agent: Result<usize, Refusal>) -> Result<usize, Refusal> {
        self.require_live(agent?).and(agent)
    }

    #[inline(never)]
    fn awake(&self, agent: Result<usize, Refusal>) -> Result<usize, Refusal> {
        self.require_awake(agent?).and(agent)
    }

    /// The agent, if it can take an order to go there.
    fn walker(&self, agent: usize, to: Point) -> Result<usize, Refusal> {
        self.inside(to)?;
        self.has(agent, Part::Movement).then_some(agent).ok_or(Refusal::MissingPart(Part::Movement))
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
    #[inline(never)]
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

    #[inline(never)]
    fn obey(&mut self, issuer: Issuer, command: Command) -> Result<Option<Thing>, Refusal> {
        self.show_to_extensions(command)?;
        // The slot of what it acts on, as far as that is fit for one command or another.
        let present = command.subject().map_or(Err(Refusal::WrongTarget), |it| self.slot_of(it));
        match command {
            Command::Move { to, run, .. } => {
                let agent = self.walker(self.awake(present)?, to)?;
                self.require_way(agent, to)?;
                self.turn_to(agent, Errand::MoveOrder { to, run }, Interrupt::Order);
            }
            Command::Steer { direction, .. } if direction == Point::ZERO => {
                self.stop(self.live(present)?)
            }
            Command::Steer { direction, run, .. } => {
                let agent = self.walker(self.awake(present)?, Point::ZERO)?;
                self.turn_to(agent, Errand::SteerOrder { direction, run }, Interrupt::Order);
            }
            Command::SetHome { at, .. } => {
                self.open_ground(at)?;
                self.mind[present?].home = at;
            }
            Command::Harvest { node, .. } => {
                let (agent, node) = (present?, self.node_slot(node)?);
                self.may_eat_at(agent, node)?;
                self.require_way(agent, self.entrance(Site::Node(node)))?;
                self.turn_to(agent, Errand::HarvestOrder { node: node as u32 }, Interrupt::Order);
            }
            Command::Rest { .. } => {
                self.turn_to(self.awake(present)?, Errand::RestOrder, Interrupt::Order)
            }
            Command::Stop { .. } => self.stop(self.live(present)?),
            Command::Drop { .. } => self.lose_load(self.live(present)?),
            Command::Sleep { .. } => self.sleep_until_woken(self.live(present)?),
            Command::Wake { .. } => self.set_asleep(self.live(present)?, false),
            Command::Eat { item, .. } => {
                let agent = self.awake(present)?;
                self.pocket_with(agent, item)?;
                self.edible(agent, item)?;
                self.eat_from_pocket(agent, item);
            }
            Command::Equip { item, .. } => self.set_equipped(self.live(present)?, item, true)?,
            Command::Unequip { item, .. } => self.set_equipped(self.live(present)?, item, false)?,
            Command::SetJob { job, .. } => {
                self.known_job(job)?;
                self.set_job(present?, job);
            }
            Command::SetPriority { priority, .. } => self.set_priority(present?, priority),
            Command::SetAvailable { available, .. } => self.set_available(present?, available),
            Command::Claim { site } => self.claim(issuer, self.site(site)?)?,
            Command::Release { site } if issuer == Issuer::Admin => {
                self.release_all(self.site(site)?)
            }
            Command::Release { site } => self.release(issuer, self.site(site)?),
            Command::Withdraw { item, amount, .. } => self.withdraw(present?, item, amount)?,
            Command::Custom { tag, value } => self.emit(EventKind::Custom { issuer, tag, value }),

            Command::Place { at, .. } => {
                self.open_ground(at)?;
                self.place(present?, at);
            }
            Command::SetNode { key, value, .. } => self.set_node(present?, key, value)?,
            Command::SetCapacity { item, amount, .. } => {
                self.set_capacity(present?, item, amount)?
            }
            Command::SetUpkeep { item, rate, .. } => self.set_upkeep(present?, item, rate)?,
            Command::Damage { amount, .. } => {
                let agent = self.live(present)?;
                self.meter_to_lower(agent, Meter::Health, amount)?;
                self.change_meter(agent, Meter::Health, -amount, Change::DAMAGE);
            }
            Command::Spend { meter, amount, quiet, .. } => {
                let agent = self.live(present)?;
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
            Command::Threat { duration, .. } => {
                Domain::of::<Ticks>(Least::Zero).check(duration.into())?;
                self.threaten(self.live(present)?, duration);
            }
            Command::Buff { buff, .. } => {
                let agent = self.live(present)?;
                self.known_buff(buff)?;
                if self.timed_buff_cells(agent).is_empty() {
                    return Err(Refusal::Full(Table::TimedBuffs));
                }
                self.start_buff(agent, buff);
            }
            Command::Unbuff { buff, .. } => {
                self.known_buff(buff)?;
                self.end_buff(present?, buff);
            }
            Command::SetStat { stat, value, .. } => self.set_own_stat(present?, stat, value)?,
            Command::SetActive { active, .. } => self.set_signed_in(present?, active),
            Command::Revive { .. } => self.revive(present?)?,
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
                Thing::Agent(_) => self.remove_agent(present?),
                Thing::Node(_) => self.remove_node(present?),
                Thing::Store(_) => self.remove_store(present?),
            },
            Command::SetWord { thing, word } => self.set_word(thing, word)?,
            Command::Extension(command) => return self.obey_extension(issuer, command),
        }
        Ok(None)
    }

    fn stop(&mut self, agent: usize) {
        if self.errand[agent].is_order() {
            self.set_errand(agent, Errand::None);
        }
    }

    pub(crate) fn set_word(&mut self, thing: Thing, word: u32) -> Result<(), Refusal> {
        match thing {
            Thing::Agent(id) => self.mind[self.agent_slot(id)?].word = word,
            Thing::Node(id) => self.edit_node(self.node_slot(id)?, |node| node.word = word),
            #[cfg(feature = "extensions")]
            Thing::Store(id) => self.set_store_word(id, word)?,
            #[cfg(not(feature = "extensions"))]
            Thing::Store(_) => return Err(Refusal::WrongTarget),
        }
        Ok(())
    }

    #[inline(never)]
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
