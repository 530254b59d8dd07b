//! When an agent may eat, and what a meal does.

use super::Change;
use crate::{
    EventKind, Food, ItemId, Meter, Num, Refusal, UpTo,
    state::{Access, Sim, Site, State},
};

impl<A: Access> State<A> {
    /// What the item does, if the agent may eat it now.
    pub(crate) fn edible(&self, agent: usize, item: ItemId) -> Result<&Food, Refusal> {
        self.require_awake(agent)?;
        let food = self.known_item(item)?.food().ok_or(Refusal::NotFood)?;
        let is_barred = !food.in_combat && self.combat_left(agent).is_some();
        if is_barred { Err(Refusal::InCombat) } else { Ok(food) }
    }

    /// The food's change of a meter, cut at its bound and never turned round by it.
    pub(crate) fn bounded_effect(&self, agent: usize, food: &Food, meter: Meter) -> Num {
        let effect = food.effect(meter);
        let bound = match food.bound(meter) {
            None => return effect,
            Some(UpTo::Points(points)) => points,
            Some(UpTo::Percent(percent)) => self.max(agent, meter).scaled(percent, Num::whole(100)),
        };
        (bound - self.level(agent, meter)).clamp(effect.min(Num::ZERO), effect.max(Num::ZERO))
    }
}

impl Sim<'_> {
    /// Eats one unit that has just been taken from a site, or else from a pocket or the load.
    pub(crate) fn eat(&mut self, agent: usize, item: ItemId, site: Option<Site>) {
        self.book_goods(item, 1, |ledger| &mut ledger.eaten);
        let from = site.map(|site| self.site_id(site));
        self.emit(EventKind::Ate { agent: self.agent_id(agent), item, from });

        let Some(food) = self.items[item.index()].food else { return };
        // Satiation comes first, so that a starving buff no longer holds the other meters down.
        for meter in
            [Meter::Satiation, Meter::Energy, Meter::Health, Meter::Stamina, Meter::Teleport]
        {
            if food.effect(meter) != Num::ZERO {
                let effect = self.bounded_effect(agent, &food, meter);
                self.change_meter(agent, meter, effect, Change::NATURAL);
            }
        }
        if self.status[agent].death.is_none() {
            food.buffs().for_each(|buff| self.start_buff(agent, buff));
        }
        let is_harmless = food.energy >= Num::ZERO && food.satiation >= Num::ZERO;
        if is_harmless { self.notice(agent) } else { self.upset(agent) }
    }
}
