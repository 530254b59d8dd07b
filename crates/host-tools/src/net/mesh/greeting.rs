//! What peers compare before the first tick.

use std::{fmt, net::SocketAddr};

use serde::{Deserialize, Serialize};
use thorp_core::{RULES_VERSION, StateHash};
use twox_hash::XxHash32;

use crate::net::{
    Config, Seat, VERSION,
    config::{MOST_PLAYERS, WIDEST_WINDOW},
};
use crate::{Run, text::excerpt};

/// What a peer says of itself, again and again. It is also its sign of life.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Greeting {
    /// `None` for a spectator.
    pub(super) player: Option<u8>,
    pub(super) players: Vec<u8>,
    pub(super) window: u8,
    pub(super) ticks: Option<u64>,
    /// Only for messages: it may be a file's name, which is free to differ.
    pub(super) title: String,
    pub(super) rules_version: u32,
    pub(super) policy: u32,
    pub(super) seed: u64,
    pub(super) tick: u64,
    pub(super) hash: u32,
    /// The checksum of the names and of the scenario's commands, which the hash leaves out.
    pub(super) scenario: u32,
}

/// Another peer is not set up for the same game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Disagreement {
    /// Where it is.
    pub address: SocketAddr,
    /// All that differs.
    pub differences: Vec<Difference>,
}

/// One thing in which two peers differ, for people to read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `seed` or `rules version`.
    pub what: &'static str,
    /// What this peer has.
    pub here: String,
    /// What the other has.
    pub there: String,
}

impl Difference {
    fn of<T: PartialEq + fmt::Display>(what: &'static str, [here, there]: [T; 2]) -> Option<Self> {
        (here != there).then(|| Self { what, here: here.to_string(), there: there.to_string() })
    }

    pub(super) fn of_version(other: u8) -> Option<Self> {
        Self::of("network version", [VERSION, other])
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} here, {} there", self.what, self.here, self.there)
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the peer at {} has another game", self.address)?;
        self.differences.iter().try_for_each(|difference| write!(f, "; {difference}"))
    }
}

impl Greeting {
    pub(super) fn new(config: &Config, run: &Run) -> Self {
        let world = run.world().view();
        Self {
            player: config.seat.player(),
            players: config.players(),
            window: config.window(world.tick_rate()),
            ticks: config.ticks,
            title: excerpt(run.title()),
            rules_version: RULES_VERSION,
            policy: world.policy().0,
            seed: world.seed(),
            tick: world.tick().0,
            hash: world.hash().0,
            scenario: XxHash32::oneshot(0, &run.names_and_commands()),
        }
    }

    pub(super) fn seat(&self) -> Seat {
        self.player.map_or(Seat::Spectator, Seat::Player)
    }

    /// Whether a peer with a checked [`Config`] could have sent it.
    pub(super) fn is_sound(&self) -> bool {
        (1..=WIDEST_WINDOW).contains(&self.window)
            && self.players.len() <= MOST_PLAYERS
            && self.player.is_none_or(|player| self.players.contains(&player))
    }

    /// How `other` differs, who should have the seat `expected`, or else that of any player.
    pub(super) fn differences(&self, other: &Self, expected: Option<Seat>) -> Vec<Difference> {
        let both = [self, other];
        let seat = match expected {
            None if other.player.is_some() => other.seat().to_string(),
            None => "a player".into(),
            Some(seat) => seat.to_string(),
        };
        let numbers = |own: &Self| Vec::from_iter(own.players.iter().map(u8::to_string));
        let players = Difference::of("players", both.map(|own| numbers(own).join(" and ")));
        let scenario = both.map(|own| format!("{} ({:08x})", excerpt(&own.title), own.scenario));
        [
            Difference::of("its seat", [seat, other.seat().to_string()]),
            players.filter(|_| self.player.and(other.player).is_some()),
            Difference::of("rules version", both.map(|own| own.rules_version)),
            Difference::of("policy", both.map(|own| own.policy)),
            Difference::of("the scenario's names and commands", scenario)
                .filter(|_| self.scenario != other.scenario),
            Difference::of("seed", both.map(|own| own.seed)),
            Difference::of("starting tick", both.map(|own| own.tick)),
            Difference::of("starting hash", both.map(|own| StateHash(own.hash))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;

    #[test]
    fn other_rules_and_another_policy_are_named() {
        let run = Scenario::open("jobs", &[]).unwrap().start();
        let own = Greeting::new(&Config::player(0), &run);
        let other = Greeting { rules_version: 99, policy: 7, ..own.clone() };
        let texts = Vec::from_iter(own.differences(&other, None).iter().map(Difference::to_string));
        let rules = format!("rules version: {RULES_VERSION} here, 99 there");
        assert_eq!(texts, [rules.as_str(), "policy: 0 here, 7 there"]);
    }
}
