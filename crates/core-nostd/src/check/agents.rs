//! Each agent by itself.

use super::Invariant;
use crate::{
    Death, ItemId, Meter, Motion, Num, Part, Phase,
    errand::Errand,
    movement::displacement,
    state::{Access, Aim, Flags, Mind, Pocket, Site, State, TimedBuff},
    wire::is_blank,
};

impl<A: Access> State<A> {
    #[inline(never)]
    pub(super) fn check_agent_references(&self, agent: usize) -> Result<(), Invariant> {
        let (status, work, errand) = (self.status[agent], &self.work[agent], self.errand[agent]);
        let pockets = &self.pockets[self.pocket_cells(agent)];
        let buffs = &self.timed_buffs[self.timed_buff_cells(agent)];
        if !status.is_present() {
            return Invariant::References.holds_if(
                is_blank(status)
                    && is_blank(*work)
                    && errand.is_none()
                    && is_blank(Mind { generation: 0, ..self.mind[agent] })
                    && is_blank(self.position[agent])
                    && is_blank(self.velocity[agent])
                    && is_blank(self.moves_left[agent])
                    && is_blank(self.energy[agent])
                    && is_blank(self.vitals[agent])
                    && is_blank(self.in_zones[agent])
                    && pockets.iter().copied().all(is_blank)
                    && buffs.iter().copied().all(is_blank),
            );
        }

        let is_item = |item: ItemId| self.known_item(item).is_ok();
        let has_site = match errand.site() {
            Some(Site::Node(node)) => self.nodes.get(node).is_some_and(|node| node.item.is_some()),
            Some(Site::Store(store)) => {
                self.stores.get(store).is_some_and(|store| store.is_present)
            }
            None => true,
        };
        let has_item = match errand {
            Errand::Dine { item, .. } | Errand::Deliver { item, .. } => is_item(item),
            _ => true,
        };
        Invariant::References.holds_if(
            status.kind.index() < self.kinds.len()
                && self.mind[agent].generation < u32::MAX
                && self.known_job(work.job).is_ok()
                && work.item.is_none_or(is_item)
                && has_site
                && has_item
                && pockets.iter().filter_map(|pocket| pocket.item).all(is_item)
                && buffs
                    .iter()
                    .filter_map(|timed| timed.buff)
                    .all(|buff| self.known_buff(buff).is_ok()),
        )
    }

    #[inline(never)]
    pub(super) fn check_agent(&self, agent: usize) -> Result<(), Invariant> {
        Invariant::Position.holds_if(self.stays_inside(agent))?;
        Invariant::Meters
            .holds_if(Meter::ALL.iter().all(|&meter| self.is_meter_sound(agent, meter)))?;
        Invariant::Belongings.holds_if(self.are_belongings_sound(agent))?;
        Invariant::Errand.holds_if(self.is_errand_allowed(agent) && self.is_ticket_sound(agent))?;
        Invariant::Motion.holds_if(self.is_motion_sound(agent))
    }

    fn stays_inside(&self, agent: usize) -> bool {
        let (at, velocity, size) = (self.position[agent], self.velocity[agent], self.header.size);
        let ends_inside = |from: Num, velocity: i32, side: Num| {
            let moved = displacement(velocity, self.age() as u8, self.moves_left[agent]);
            (0..=side.to_bits().into()).contains(&(i64::from(from.to_bits()) + moved))
        };
        at.is_inside(size)
            && self.mind[agent].home.is_inside(size)
            && self.destination(agent).is_none_or(|(to, _)| to.is_inside(size))
            && ends_inside(at.x, velocity.x, size.x)
            && ends_inside(at.y, velocity.y, size.y)
    }

    fn is_meter_sound(&self, agent: usize, meter: Meter) -> bool {
        let (level, death) = (self.level(agent, meter), self.status[agent].death);
        let may_be_zero = match meter {
            Meter::Energy => death == Some(Death::Exhaustion),
            Meter::Health => death.is_some(),
            _ => true,
        };
        let least = if may_be_zero { Num::ZERO } else { Num::DELTA };
        if self.has(agent, meter.part()) {
            (least..=self.max(agent, meter)).contains(&level)
        } else {
            level == Num::ZERO
        }
    }

    #[inline(never)]
    fn are_belongings_sound(&self, agent: usize) -> bool {
        let pockets = &self.pockets[self.pocket_cells(agent)];
        let is_pocket_sound = |(at, pocket): (usize, &Pocket)| match pocket.item {
            Some(item) => {
                (1..=u32::MAX.into()).contains(&pocket.units())
                    && (!pocket.is_equipped || self.items[item.index()].equip.is_some())
                    && pockets[..at].iter().all(|earlier| earlier.item != Some(item))
            }
            None => is_blank(*pocket),
        };
        let buffs = &self.timed_buffs[self.timed_buff_cells(agent)];
        let is_dead = self.status[agent].death.is_some();
        let is_buff_sound = |(at, timed): (usize, &TimedBuff)| match timed.buff {
            Some(buff) => !is_dead && buffs[..at].iter().all(|earlier| earlier.buff != Some(buff)),
            None => is_blank(*timed),
        };
        let zone_buffs = self.derived.zone_buffs.iter().flatten().count();
        pockets.iter().enumerate().all(is_pocket_sound)
            && buffs.iter().enumerate().all(is_buff_sound)
            && u32::from(self.in_zones[agent]) >> zone_buffs == 0
    }

    fn is_errand_allowed(&self, agent: usize) -> bool {
        let (status, errand) = (self.status[agent], self.errand[agent]);
        let is_autonomous = self.kind(agent).autonomous;
        let is_up = status.is_live() && !status.is(Flags::ASLEEP);
        let may_use = |site| match site {
            Site::Node(node) => self.nodes[node].claims.is_empty(),
            Site::Store(store) => self.stores[store].serves(status.faction),
        };
        let can_work = self.has(agent, Part::Work) && !status.is(Flags::UNAVAILABLE);
        let has_needs =
            status.flags.intersects(Flags::RECOVERING | Flags::HUNGRY) || status.aim != Aim::Work;
        (is_autonomous || !has_needs)
            && (errand.is_none() || is_up)
            && (errand.is_none()
                || errand.is_order()
                || (is_autonomous && errand.site().is_none_or(may_use)))
            && (!errand.is_ticket() || can_work)
    }

    fn is_ticket_sound(&self, agent: usize) -> bool {
        let (status, work) = (self.status[agent], &self.work[agent]);
        let fits_errand = match (status.phase, self.errand[agent]) {
            (Phase::Assigned | Phase::Gathering, Errand::Gather { node, .. }) => {
                work.item == self.nodes[node as usize].item
            }
            (Phase::Delivering, Errand::Deliver { item, reserved, .. }) => {
                work.item == Some(item) && work.load > 0 && reserved <= work.load
            }
            (Phase::Delivering, Errand::AwaitRoom) => work.load > 0,
            (phase, Errand::Extension(_)) => phase.is_under_way(),
            (phase, errand) => !phase.is_under_way() && !errand.is_ticket(),
        };
        let has_ticket = status.phase != Phase::Idle;
        fits_errand
            && has_ticket == (work.ticket > 0)
            && work.ticket <= self.header.tickets_issued
            && work.item.is_some() == (has_ticket || work.load > 0)
            && (status.death.is_none() || work.load == 0)
            && (status.phase.is_ended() || !status.is(Flags::END_UNSHOWN))
    }

    fn is_motion_sound(&self, agent: usize) -> bool {
        let (status, errand, moves) =
            (self.status[agent], self.errand[agent], self.moves_left[agent]);
        let is_still = is_blank(self.velocity[agent]);
        let fits = match status.motion {
            Motion::Walking | Motion::Running => {
                let is_hop_sound = !status.is(Flags::HOPPING) || (moves == 1 && is_still);
                moves > 0
                    && is_hop_sound
                    && self.destination(agent).is_some()
                    && !status.phase.is_at_work()
            }
            _ => {
                let may_wait = errand.is_order()
                    || errand.site().is_some() && self.has_arrived(agent)
                    || self.awaits_route(agent) && !status.phase.is_at_work()
                    || status.is_pausing();
                moves == 0
                    && is_still
                    && !status.is(Flags::HOPPING)
                    && (self.destination(agent).is_none() || may_wait)
            }
        };
        fits && (status.motion == Motion::Resting) == (self.is_to_rest(agent) && status.is_live())
            && (!status.is_pausing() || self.is_prudent() && !errand.is_leisure())
    }
}
