//! A network game. Its confirmed ticks make the one branch, whose past is only looked at.

use std::time::Duration;

use thorp_core::EventKind;
use thorp_tools::{
    Instruction, Run, Timeline,
    net::{Peer, Status},
};

use super::{Moment, Session};
use crate::words;

pub(crate) const NO_BRANCHES: &str =
    "The past of a network game can be looked at, but not changed. Live goes back to the game.";

/// What a branch shows in place of its timeline, which stays at the last confirmed tick.
pub(super) struct Online {
    /// Under rollback, a prediction.
    pub(super) newest: Run,
    /// A copy of the timeline, while the user looks back.
    pub(super) past: Option<Timeline>,
}

impl Online {
    pub(super) fn run(&self) -> &Run {
        self.past.as_ref().map_or(&self.newest, Timeline::run)
    }
}

impl Session {
    pub(crate) fn of_game(peer: Peer) -> Self {
        let mut session = Self::of_run(peer.initial().clone());
        session.branch_mut().online = Some(Online { newest: peer.newest().clone(), past: None });
        session.peer = Some(peer);
        session
    }

    /// How the network game stands, if this is one.
    pub(crate) fn game(&self) -> Option<Status> {
        self.peer.as_ref().map(Peer::status)
    }

    /// Whether others count on this peer.
    pub(crate) fn is_in_a_game(&self) -> bool {
        self.peer.as_ref().is_some_and(|peer| !peer.is_over())
    }

    /// Whether it shows a network game as that goes on.
    pub(crate) fn is_live(&self) -> bool {
        self.branch().online.as_ref().is_some_and(|online| online.past.is_none())
    }

    /// The run in view, unless that is a prediction.
    pub(crate) fn run_to_save(&self) -> &Run {
        let live = self.peer.as_ref().filter(|_| self.is_live());
        live.map_or(self.branch().run(), Peer::confirmed)
    }

    /// `None` outside a network game.
    pub(crate) fn send(&mut self, instructions: &[Instruction]) -> Option<Result<(), String>> {
        let (is_live, peer) = (self.is_live(), self.peer.as_mut()?);
        let mut send =
            |it| peer.give(it).map_err(|why| format!("Not sent ({}): {why}", words::command(it)));
        Some(if is_live {
            instructions.iter().try_for_each(&mut send)
        } else {
            Err(NO_BRANCHES.into())
        })
    }

    /// The game goes on, whatever the user looks at.
    pub(crate) fn keep_up(&mut self, elapsed: Duration, on_tick: &mut dyn FnMut(&Run)) {
        let (is_live, Some(peer)) = (self.is_live(), &mut self.peer) else { return };
        let (branch, own) = (
            &mut self.branches[self.current],
            [peer.issuer(), peer.seat().player().map(thorp_core::Issuer::Player)],
        );
        let mut has_news = false;
        peer.update(elapsed, |tick| {
            has_news = true;
            branch.add_confirmed(&tick);
            on_tick(tick.run());
            for event in tick.events() {
                if let EventKind::CommandRejected { issuer, command, refusal, .. } = event.kind
                    && own.contains(&Some(issuer))
                {
                    let words = words::command(&Instruction::of(issuer, command, tick.run()));
                    branch.problems.push(format!("Not done ({words}): {refusal}"));
                }
            }
        });
        let Some(online) = &mut branch.online else { return };
        let has_stepped = online.newest.world().tick() != peer.newest().world().tick();
        if has_news || has_stepped {
            online.newest.clone_from(peer.newest());
        }
        if is_live {
            self.pace.fraction = peer.tick_fraction().into();
        }
        if is_live && (has_news || has_stepped) {
            self.time_passed();
            if let Some(trail) = &mut self.trail {
                let branch = &self.branches[self.current];
                trail.observe(branch.now(), &branch.world());
            }
        }
    }

    /// Shows the game as it goes on, if `target` is not in its past.
    pub(super) fn join_if_past_the_end(&mut self, target: Moment) -> bool {
        let branch = &mut self.branches[self.current];
        let is_past_the_end = target >= branch.end();
        let Some(online) = branch.online.as_mut().filter(|_| is_past_the_end) else { return false };
        (online.past, self.seeking, self.pace.is_playing) = (None, None, true);
        self.pace.settle();
        self.world_changed();
        true
    }
}
