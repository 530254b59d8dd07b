//! The header, the rule tables and the zones.

use super::Invariant;
use crate::{
    BuffId, Food, Num, Setup, Ticks,
    state::{Access, Header, State},
    time::Stamp,
    wire::is_blank,
};

/// A header that passes can be used to size the columns.
pub(crate) fn check_header(header: &Header) -> Result<(), Invariant> {
    if is_blank(*header) && header.extensions.present().next().is_none() {
        return Ok(());
    }
    let since_pass = Stamp::of(header.tick).since(header.last_pass);
    Invariant::Rules.holds_if(
        Setup::check_frame(header.tick_rate, header.size).is_ok()
            && header.rules.check().is_ok()
            && header.shape().excess().is_none()
            && header.extensions.lack_of_room(&header.extensions).is_none()
            && header.shape().shortfall(&header.used()).is_none()
            && since_pass <= Ticks::MAX
            && header.last_pass.plus(since_pass) == Stamp::of(header.tick),
    )
}

impl<A: Access> State<A> {
    #[inline(never)]
    pub(super) fn check_tables(&self) -> Result<(), Invariant> {
        let foods = || self.items.iter().filter_map(|item| item.food());
        Invariant::Rules.holds_if(
            self.kinds.iter().all(|kind| kind.check().is_ok())
                && self.buffs.iter().all(|buff| buff.check().is_ok())
                && foods().all(|food| food.check().is_ok())
                && self.zones.iter().all(|zone| zone.radius >= Num::ZERO),
        )?;

        let is_buff = |buff: BuffId| self.known_buff(buff).is_ok();
        let has_only_buffs = |food: &Food| food.buffs.iter().all(|buff| buff < self.buffs.len());
        Invariant::References.holds_if(
            self.header.rules.starving_buff.is_none_or(is_buff)
                && self.items.iter().all(|item| item.equip.is_none_or(is_buff))
                && foods().all(has_only_buffs)
                && self.jobs.iter().all(|job| job.items.iter().all(|item| item < self.items.len()))
                && self.zones.iter().all(|zone| is_buff(zone.buff)),
        )?;
        Invariant::Position.holds_if(self.zones.iter().all(|zone| self.inside(zone.at).is_ok()))
    }

    pub(super) fn check_own_stats(&self) -> Result<(), Invariant> {
        let pool = &self.own_stats[..self.header.own_stats as usize];
        let is_agent =
            |agent: u32| self.status.get(agent as usize).is_some_and(|status| status.is_present());
        Invariant::References.holds_if(
            pool.iter().all(|own| is_agent(own.agent))
                && pool.is_sorted_by(|a, b| (a.agent, a.stat) < (b.agent, b.stat)),
        )?;
        Invariant::Rules.holds_if(
            pool.iter().all(|own| own.stat.check_kept(own.base, own.stat.domain()).is_ok()),
        )
    }
}
