//! The ways in which an agent can spend a step without getting on.
//!
//! A chance counts only if it was there through the whole step. One that another agent took and
//! gave back within the step may have been gone when this one looked.

use thorp_core::{
    EventKind, ItemId, Meter, Motion, Node, Order, Phase, Point, Rate, Store, Thing, WorldKey,
};

use super::{
    outlook::{ONE_STEP, Outlook},
    step::Step,
};
use crate::{economy, terrain::reach};

/// What an agent must soon get over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stall {
    /// It has no ticket, though it has a load, or one of its jobs has work for it.
    IdleBesideWork,
    /// It waits for room that a store has.
    WaitingBesideRoom,
    /// It has a need and no meal, though there is a unit that it would go to.
    NeedyBesideFood,
    /// It starves with food in range.
    StarvingBesideFood,
    /// It does not eat what it carries for its need.
    CarryingItsFood,
    /// It stands at its meal.
    AtItsFood,
    /// It stands at its node, and no unit comes of it.
    AtItsNode,
    /// It stands at the store where it is to load or to unload.
    AtItsStore,
    /// It stands at its workshop or its site, and nothing there gets done.
    AtItsWorkplace,
    /// It gets no nearer to where it is going, or on a map does not move.
    OnItsWay,
    /// It is recovering with no meal, and does not rest or gains nothing by it.
    NotRecovering,
    /// A meter says that a need starts or ends, or starving that a sleep does, and it does not.
    IgnoringAMeter,
}

impl Stall {
    /// All of them.
    pub const ALL: [Self; 12] = [
        Self::IdleBesideWork,
        Self::WaitingBesideRoom,
        Self::NeedyBesideFood,
        Self::StarvingBesideFood,
        Self::CarryingItsFood,
        Self::AtItsFood,
        Self::AtItsNode,
        Self::AtItsStore,
        Self::AtItsWorkplace,
        Self::OnItsWay,
        Self::NotRecovering,
        Self::IgnoringAMeter,
    ];
}

/// One agent's step.
pub(super) struct Turn<'a> {
    pub(super) step: Step<'a>,
    pub(super) old: Outlook<'a>,
    pub(super) new: Outlook<'a>,
}

impl<'a> Turn<'a> {
    pub(super) fn is_spent(&self, stall: Stall) -> bool {
        let (old, new, id) = (&self.old.agent, &self.new.agent, self.new.agent.id());
        let is_unfed = || !self.step.feeds(id);
        let stays = || self.keeps_its_errand() && self.always(Outlook::has_arrived);
        match stall {
            Stall::IdleBesideWork => {
                self.always(Outlook::is_free_for_work)
                    && new.phase() == Phase::Idle
                    && is_unfed()
                    && !self.may_have_lost_a_meal()
                    && (new.load().is_some()
                        || self.has_open_node()
                        || self.has_open_workplace()
                        || self.has_open_haul())
            }
            Stall::WaitingBesideRoom => {
                self.always(|it| {
                    it.agent.phase() == Phase::Delivering && it.agent.store().is_none()
                }) && (new.load().is_some_and(|(item, _)| self.has_room_for(item))
                    || self.has_open_workplace())
            }
            Stall::NeedyBesideFood => {
                self.always(|it| it.is_its_own_master() && !it.holds_meal())
                    && (new.is_hungry() || new.is_recovering())
                    && is_unfed()
                    && self.has_food_to_go_to()
            }
            Stall::StarvingBesideFood => {
                self.always(|it| it.agent.is_starving() && it.is_its_own_master())
                    && is_unfed()
                    && self.has_food_in_range()
            }
            Stall::CarryingItsFood => self.always(carries_its_food) && is_unfed(),
            Stall::AtItsFood => {
                !new.is_reserved()
                    && (new.node().is_some() || new.store().is_some())
                    && stays()
                    && is_unfed()
            }
            Stall::AtItsNode | Stall::AtItsStore => {
                let is_there = match stall {
                    Stall::AtItsNode => new.node().is_some(),
                    _ => new.store().is_some() && !self.new.is_in_a_crew(),
                };
                new.is_reserved() && is_there && stays() && !self.step.has_goods_moved_by(id)
            }
            Stall::AtItsWorkplace => {
                self.always(Outlook::is_in_a_crew) && stays() && !self.has_its_workplace_got_on()
            }
            Stall::OnItsWay => new.destination().is_some_and(|to| {
                let gets_on = match self.new.view.terrain() {
                    Some(_) => new.position() != old.position() || self.old.may_await_a_route(),
                    None => new.position().distance(to) < old.position().distance(to),
                };
                self.keeps_its_errand()
                    && !gets_on
                    && self.always(|it| !it.may_have_arrived() && !is_too_slow(it))
            }),
            Stall::NotRecovering => {
                self.always(|it| {
                    it.agent.is_recovering() && it.is_its_own_master() && !it.holds_meal()
                }) && is_unfed()
                    && (new.motion() != Motion::Resting || self.rests_in_vain())
            }
            Stall::IgnoringAMeter => {
                // A new maximum moves the thresholds, or fills the meter, before the needs stage.
                let keeps_its_maxima = [Meter::Energy, Meter::Satiation]
                    .into_iter()
                    .all(|meter| old.max(meter) == new.max(meter));
                self.always(ignores_a_meter)
                    && is_unfed()
                    && self.keeps_its_needs()
                    && keeps_its_maxima
            }
        }
    }

    pub(super) fn keeps_its_errand(&self) -> bool {
        let [old, new] = [&self.old.agent, &self.new.agent]
            .map(|it| (it.destination(), it.node(), it.store(), it.is_reserved(), it.order()));
        old == new
    }

    pub(super) fn keeps_its_needs(&self) -> bool {
        let [old, new] = [&self.old.agent, &self.new.agent]
            .map(|it| (it.is_recovering(), it.is_hungry(), it.is_asleep()));
        old == new
    }

    pub(super) fn always(&self, holds: impl Fn(&Outlook<'a>) -> bool) -> bool {
        holds(&self.new) && holds(&self.old)
    }

    /// A hungry agent that sets out for food asks for no work in that tick. A starving one may take
    /// its unit in the same tick, and then neither view shows that it held one.
    fn may_have_lost_a_meal(&self) -> bool {
        self.new.agent.is_hungry() && self.step.sites_taken_by_the_starving().next().is_some()
    }

    fn rests_in_vain(&self) -> bool {
        self.new.agent.meter(Meter::Energy) <= self.old.agent.meter(Meter::Energy)
            && self.always(|it| it.rest_gain() >= 2 * ONE_STEP && !it.is_high(Meter::Energy))
    }

    fn nodes(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        self.step.before.nodes().filter_map(|old| Some((old, self.step.after.node(old.id())?)))
    }

    fn stores(&self) -> impl Iterator<Item = (Store<'a>, Store<'a>)> {
        self.step.before.stores().filter_map(|old| Some((old, self.step.after.store(old.id())?)))
    }

    fn has_room_for(&self, item: ItemId) -> bool {
        let given_back = self.step.loads_interrupted(item);
        self.stores().any(|(old, new)| {
            // Others may have reserved all the room before its turn. After it a meal may have made
            // more, or one of them died and so gave its share back.
            let (before, after) = (old.stock(item), new.stock(item));
            let most_reserved = after.reserved + given_back;
            let is_eaten_from = self.step.has(|kind| match kind {
                EventKind::Ate { item: eaten, from, .. } => {
                    eaten == item && from == Some(new.id().into())
                }
                _ => false,
            });
            let is_made_anew = most_reserved > before.reserved
                && before.amount + most_reserved >= after.capacity
                && (is_eaten_from || given_back > 0);
            self.old.can_deliver_to(&old, item)
                && self.new.can_deliver_to(&new, item)
                && !self.has_delivery_to(&new, item)
                && !self.step.has_work_at(new.id())
                && !is_made_anew
        })
    }

    fn has_delivery_to(&self, to: &Store<'_>, of: ItemId) -> bool {
        self.step.has(|kind| {
            matches!(kind, EventKind::JobDelivered { store, item, .. } if store == to.id() && item == of)
        })
    }

    fn has_open_node(&self) -> bool {
        let items = self
            .new
            .agent
            .jobs()
            .iter()
            .flat_map(|job| self.step.after.jobs()[job.index()].items());
        items.filter(|&item| self.has_room_for(item) && !self.may_have_met_its_target(item)).any(
            |item| {
                self.nodes().any(|(old, new)| {
                    new.item() == item
                        && self.old.can_work_at(&old)
                        && self.new.can_work_at(&new)
                        && !self.step.has_ticket_for(new.id())
                        && !self.step.has_meal_at(new.id())
                })
            },
        )
    }

    /// It sets out for the nearest unit. A starving one may take that in the same tick, and then
    /// only food that is nearer still shows that it did not search.
    fn has_food_to_go_to(&self) -> bool {
        let distance = |place| self.old.agent.position().distance(place);
        let taken = self.step.sites_taken_by_the_starving();
        let lost = taken.filter(|&(range, place)| !self.old.is_in_range(range, place));
        let nearest_lost = lost.map(|(_, place)| distance(place)).min();
        self.has_food(
            |item, range, place| {
                self.always(|it| it.would_go_for(item, range, place))
                    && nearest_lost.is_none_or(|lost| distance(place) < lost)
            },
            |_, _, held| held,
        )
    }

    /// It may take a unit from a holder who is not yet in range.
    fn has_food_in_range(&self) -> bool {
        self.has_food(
            |item, range, place| {
                self.always(|it| it.is_in_range(range, place) && it.likes(item, Meter::Satiation))
            },
            |it, site, held| {
                let others = it.view.agents().filter(|other| other.id() != it.agent.id());
                let there = others.filter(|other| {
                    other.node().map(Thing::from).or(other.store().map(Thing::from)) == Some(site)
                });
                let eaters =
                    there.map(Outlook::new).filter(|it| it.holds_meal() && it.may_have_arrived());
                held.min(eaters.count() as u32)
            },
        )
    }

    /// Whether a site has an item that `is_wanted` there, and more units of it than are `barred`.
    fn has_food(
        &self,
        is_wanted: impl Fn(ItemId, WorldKey, Point) -> bool,
        barred: impl Fn(&Outlook<'_>, Thing, u32) -> u32,
    ) -> bool {
        // One who died in the step may have held a unit from the needs stage until then.
        let deaths =
            self.step.events.iter().filter(|it| matches!(it.kind, EventKind::Died { .. })).count()
                as u32;
        let is_left = |site: Thing, [old, new]: [(u32, u32); 2]| {
            old.0 > barred(&self.old, site, old.1)
                && new.0 > barred(&self.new, site, new.1) + deaths
                && !self.step.has_meal_at(site)
        };
        let at_node = self.nodes().any(|(old, new)| {
            new.amount() > 0
                && new.claims().is_empty()
                && is_wanted(new.item(), WorldKey::HarvestRange, new.position())
                && is_left(new.id().into(), [old, new].map(|node| (node.amount(), node.held())))
        });
        at_node
            || self
                .stores()
                .filter(|(_, new)| {
                    self.new.may_use(new) && !economy::is_site(self.step.before, new.id())
                })
                .any(|(old, new)| {
                    new.stocks().any(|(item, stock)| {
                        // Upkeep may have emptied it before the search, and a load filled it after.
                        let is_refilled =
                            stock.upkeep > Rate::ZERO && self.has_delivery_to(&new, item);
                        let units =
                            [old.stock(item), stock].map(|stock| (stock.amount, stock.held));
                        stock.amount > 0
                            && !is_refilled
                            && is_wanted(item, WorldKey::DepositRange, new.position())
                            && is_left(new.id().into(), units)
                    })
                })
    }
}

/// An order waits for an agent that cannot move, and a crawl can hide in the rounding.
fn is_too_slow(it: &Outlook<'_>) -> bool {
    let pace = if it.agent.motion() == Motion::Running { it.running_pace() } else { it.pace };
    match pace.to_bits() {
        0 => it.agent.order().is_some(),
        _ => (pace * reach::ground_speed(&it.agent)).to_bits() < 4 * ONE_STEP,
    }
}

fn carries_its_food(it: &Outlook<'_>) -> bool {
    let agent = &it.agent;
    // On its way to food for energy it eats for hunger only when it starves.
    let for_hunger = agent.is_starving() || (agent.is_hungry() && !agent.is_recovering());
    it.is_autonomous()
        && !agent.is_asleep()
        && ((for_hunger && it.carries_food_for(Meter::Satiation))
            || (agent.is_recovering() && it.carries_food_for(Meter::Energy)))
}

fn ignores_a_meter(it: &Outlook<'_>) -> bool {
    let agent = &it.agent;
    let ignores = |meter, is_needy| if is_needy { it.is_high(meter) } else { it.is_low(meter) };
    let lies_down = agent.is_asleep() || agent.order() == Some(Order::Rest);
    it.is_autonomous()
        && (ignores(Meter::Energy, agent.is_recovering())
            || ignores(Meter::Satiation, agent.is_hungry())
            || (agent.is_starving() && lies_down))
}
