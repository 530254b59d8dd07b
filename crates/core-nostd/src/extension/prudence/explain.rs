//! Why a prudent agent waits, declines or turns aside.

use core::fmt;

use super::intent::{Concern, Urge};
use crate::{
    Meter, Motion, Num, Part, TurnedDown,
    errand::Errand,
    extension::Reader,
    state::{Aim, Flags},
    wire::plain_data,
};

plain_data! {
    /// Why a prudent agent does what it does. It prints as a phrase.
    #[derive(Hash)]
    #[non_exhaustive]
    pub enum Reason {
        /// It eats before a trip.
        #[non_exhaustive]
        EatsFirst {
            /// Energy or satiation.
            meter: Meter,
            /// What the trip needs, in whole points.
            needs: u16,
            /// What it has, in whole points.
            has: u16,
        },
        /// It has enough to get to food on the way of a trip, but not for all of it.
        EatsOnTheWay(Meter),
        /// It rests before a trip.
        #[non_exhaustive]
        RestsFirst {
            /// The energy that the trip needs, in whole points.
            needs: u16,
            /// What it has, in whole points.
            has: u16,
        },
        /// It goes to food for this meter while it still can.
        MustEat(Meter),
        /// It rests, since it has next to no energy.
        MustRest,
        /// It rests on its way, and keeps its ticket, meal or order.
        RestsOnTheWay,
        /// It has no time to spare for this meter and no food, so it goes to where some will grow.
        GoesWhereFoodGrows(Meter),
        /// It leaves a zone that harms it.
        LeavesHazard,
        /// It has suspended its order, to see to this meter.
        OrderSuspended(Meter),
        /// It has suspended its order, since it could not get there and on to food or rest.
        OrderTooFar,
        /// It has suspended its order, since a zone there or on the way would kill it or hold it fast.
        OrderDeadly,
        /// It walks under an order to run, until it has a second's worth of stamina.
        Winded,
        /// It goes to another node, since its load is not full.
        FillsLoad,
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EatsFirst { meter, needs, has } => {
                return write!(f, "eats first: the trip needs {needs} {meter}, and it has {has}");
            }
            Self::RestsFirst { needs, has } => {
                return write!(f, "rests first: the trip needs {needs} energy, and it has {has}");
            }
            Self::MustEat(meter) => {
                return write!(f, "goes to food for its {meter} while it still can");
            }
            Self::GoesWhereFoodGrows(meter) => {
                return write!(f, "has no food for its {meter}, and goes to where some will grow");
            }
            Self::OrderSuspended(meter) => {
                return write!(f, "has put its order off, to see to its {meter}");
            }
            Self::EatsOnTheWay(meter) => {
                return write!(f, "goes by way of food, for the {meter} that the trip needs");
            }
            Self::MustRest => "rests, since it has next to no energy",
            Self::RestsOnTheWay => "rests on its way",
            Self::LeavesHazard => "leaves a zone that harms it",
            Self::OrderTooFar => {
                "its order leads too far: it could not get there and on to food or rest"
            }
            Self::OrderDeadly => "its order leads through a zone that would kill or trap it",
            Self::Winded => "walks until it has the stamina to run again",
            Self::FillsLoad => "on its way to another node, to fill its load",
        })
    }
}

fn whole(level: Num) -> u16 {
    ((level.to_bits().max(0) as u32 + (1 << 15)) >> 16) as u16
}

impl Reader<'_> {
    /// What to say instead of the core's `reason`.
    pub(super) fn prudent_reason(
        &self,
        agent: usize,
        reason: crate::Reason,
    ) -> Option<crate::Reason> {
        let (status, errand) = (self.status[agent], self.errand[agent]);
        let own = match errand {
            _ if !status.is_live() || status.is(Flags::ASLEEP) => return None,
            _ if status.is_pausing() => Reason::RestsOnTheWay,
            _ if self.awaits_route(agent) => return None,
            _ if errand.is_order_to_run() => {
                let is_winded = status.motion == Motion::Walking && self.has(agent, Part::Stamina);
                (is_winded && self.kind(agent).run > crate::Rate::ZERO).then_some(Reason::Winded)?
            }
            Errand::Gather { .. } => (self.work[agent].load > 0 && !self.has_arrived(agent))
                .then_some(Reason::FillsLoad)?,
            Errand::AwaitRoom if reason == crate::Reason::AwaitingRoom => {
                return self.prudent_store(agent).err()?.map(crate::Reason::Declines);
            }
            _ if errand.is_ticket() || errand.is_order() => return None,
            _ => self.reason_of_concern(agent).or_else(|| self.reason_to_hold_order(agent))?,
        };
        Some(own.into())
    }

    fn reason_of_concern(&self, agent: usize) -> Option<Reason> {
        let (errand, intent) = (self.errand[agent], self.intent(agent));
        let (need, urge, up_to) = match intent.concern {
            Concern::None => return None,
            Concern::Refuge { .. } => {
                return (self.status[agent].aim == Aim::Go).then_some(Reason::LeavesHazard);
            }
            Concern::Need { need, urge, up_to } => (need, urge, up_to),
        };
        let (meter, rests) = (need.meter(), errand == Errand::Recover);
        let (needs, has) = (whole(up_to), whole(self.level(agent, meter)));
        Some(match urge {
            _ if self.main_need(agent) != Some(need) => return None,
            _ if matches!(errand, Errand::Go { .. }) => Reason::GoesWhereFoodGrows(meter),
            _ if !self.is_seeing_to(agent, need) => return None,
            Urge::Prepares if rests => Reason::RestsFirst { needs, has },
            Urge::Prepares if has >= needs => Reason::EatsOnTheWay(meter),
            Urge::Prepares => Reason::EatsFirst { meter, needs, has },
            _ if !intent.order.is_none() => Reason::OrderSuspended(meter),
            Urge::Must if rests => Reason::MustRest,
            Urge::Must => Reason::MustEat(meter),
            Urge::Likes => return None,
        })
    }

    fn reason_to_hold_order(&self, agent: usize) -> Option<Reason> {
        self.suspended_order(agent)?;
        Some(match self.plan_order(agent, self.intent(agent).order) {
            Err(TurnedDown::Deadly) => Reason::OrderDeadly,
            Err(_) => Reason::OrderTooFar,
            Ok(_) => Reason::OrderSuspended(self.main_need(agent)?.meter()),
        })
    }
}
