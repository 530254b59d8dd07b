//! Players who join, drop, crash, return and pause at random, on the lossy network.

use std::{ops::Range, panic, time::Duration};

use thorp_core::{Command, Issuer, Point};
use thorp_tools::{
    Scenario,
    net::{Config, JoinError, Mode, Seat, State},
};

use super::table::{HOST, Table, any_seat, hosting, player, seconds};
use crate::{
    network::{Dice, LOSSY},
    party::{MODES, in_both_modes},
};

/// For so long things happen. Then all come back, and play to the end.
const UNREST: Duration = Duration::from_secs(25);
const TICKS: u64 = 350;
const SPECTATOR: u8 = 4;
/// The numbers of each process's commands start at a multiple of this.
const NUMBERS: i64 = 1 << 20;
/// A world that is quick to step, since this is about the network.
const WORLD: &str = "
    kinds.walker = {}
    agents = [
        { name = 'a0', kind = 'walker', at = [1, 1] },
        { name = 'a1', kind = 'walker', at = [2, 2], faction = 1 },
        { name = 'a2', kind = 'walker', at = [3, 3], faction = 2 },
        { name = 'a3', kind = 'walker', at = [4, 4], faction = 3 },
    ]
    commands = [{ tick = 150, do = 'spawn-agent', kind = 'walker', at = [9, 9], name = 'late' }]
";

/// What has happened, so that the test can see that all of it did.
#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    joins: u64,
    outages: u64,
    reconnections: u64,
    crashes: u64,
    pauses: u64,
    commands: u64,
}

/// What one process has sent, and how many of those it has seen happen.
struct Life {
    place: u8,
    sent: i64,
    confirmed: i64,
}

struct Churn {
    table: Table,
    dice: Dice,
    mode: Mode,
    lives: Vec<Life>,
    mended_at: [Option<Duration>; 5],
    was_paused: bool,
    counts: Counts,
}

impl Churn {
    fn new(seed: u64, mode: Mode, counts: Counts) -> Self {
        let run = Scenario::parse("churn", WORLD).unwrap().start();
        let table = Table::new(seed, LOSSY, hosting().mode(mode).ticks(TICKS), run);
        let lives = vec![Life { place: HOST, sent: 0, confirmed: 0 }];
        Self {
            table,
            dice: Dice(!seed),
            mode,
            lives,
            mended_at: [None; 5],
            was_paused: false,
            counts,
        }
    }

    /// About once in so many seconds.
    fn happens(&mut self, seconds: u64) -> bool {
        self.dice.below(40 * seconds) == 0
    }

    fn call(&mut self, place: u8) {
        let config: Config =
            if place == SPECTATOR { any_seat().taking(Seat::Spectator) } else { player(place) };
        // Now and then a player has the other mode.
        let mode =
            if self.dice.below(8) == 0 { MODES[self.dice.below(2) as usize] } else { self.mode };
        self.table
            .call(place, config.mode(mode).delay(thorp_core::Ticks(self.dice.below(6) as u32)));
        self.lives.push(Life { place, sent: 0, confirmed: 0 });
        self.counts.joins += 1;
    }

    fn is_away(&self, place: u8) -> bool {
        !self.table.peers.contains_key(&place) && !self.table.callers.contains_key(&place)
    }

    fn upset(&mut self, place: u8) {
        if self.is_away(place) {
            if self.happens(3) {
                self.call(place);
            }
        } else if self.happens(25) {
            self.table.crash(place);
            self.counts.crashes += 1;
        } else if self.happens(60) {
            self.table.quit(place);
        } else if self.happens(15) {
            match self.dice.below(3) {
                0 => self.table.network.cut(place, HOST),
                1 => self.table.network.cut(HOST, place),
                _ => self.table.cut(place),
            }
            self.mended_at[usize::from(place)] =
                Some(self.table.now + Duration::from_millis(self.dice.below(8000)));
            self.counts.outages += 1;
        }
    }

    fn command(&mut self, place: u8) {
        let (nth, life) =
            self.lives.iter_mut().enumerate().rfind(|(_, life)| life.place == place).unwrap();
        let Some(guest) = self.table.peers.get_mut(&place).filter(|it| it.peer.unconfirmed() < 40)
        else {
            return;
        };
        let (issuer, agent) = (
            Issuer::Player(place),
            guest.peer.initial().names().agent(&format!("a{place}")).unwrap(),
        );
        // A burst is cut between inputs, and so by a drop too.
        for _ in 0..[1, 1, 1, 9][self.dice.below(4) as usize] {
            let to = Point::whole(self.dice.below(30) as i16, self.dice.below(30) as i16);
            if guest.peer.send(issuer, Command::Move { agent, to, run: false }).is_ok() {
                guest
                    .peer
                    .send(
                        issuer,
                        Command::Custom {
                            tag: place.into(),
                            value: nth as i64 * NUMBERS + life.sent,
                        },
                    )
                    .unwrap();
                life.sent += 1;
            }
        }
    }

    fn frame(&mut self) {
        for place in 1..=SPECTATOR {
            if self.mended_at[usize::from(place)].take_if(|at| *at <= self.table.now).is_some() {
                self.table.network.mend_at(place);
            }
            if let Some(guest) =
                self.table.peers.get_mut(&place).filter(|it| it.state() == State::HostLost)
            {
                guest.peer.reconnect();
                self.counts.reconnections += 1;
            }
        }
        self.table.frame();
        assert!(
            self.table.refused.values().all(|it| matches!(it, JoinError::NoAnswer(_))),
            "{:?}",
            self.table.refused
        );
        for (&place, guest) in &self.table.peers {
            let life = self.lives.iter_mut().rfind(|life| life.place == place).unwrap();
            life.confirmed = life.sent - guest.peer.unconfirmed().div_ceil(2) as i64;
        }
        let is_paused = self.table.host().peer.status().paused_by.is_some();
        self.counts.pauses += u64::from(is_paused && !self.was_paused);
        self.was_paused = is_paused;
    }

    fn play(mut self) -> Counts {
        while self.table.now < UNREST {
            (1..=SPECTATOR).for_each(|place| self.upset(place));
            for place in 0..SPECTATOR {
                let (gives, pauses, resumes) = (self.happens(1), self.happens(40), self.happens(4));
                match self.table.peers.get_mut(&place) {
                    Some(_) if gives => self.command(place),
                    Some(guest) if pauses => _ = guest.peer.pause(),
                    Some(guest) if resumes => _ = guest.peer.resume(),
                    _ => {}
                }
            }
            self.frame();
        }
        self.gather();
        self.table.finish();
        self.assert_each_command_happened_once();
        self.counts
    }

    /// In a pause, so that the game cannot end before all are back and their commands are in.
    fn gather(&mut self) {
        self.table.network.mend();
        let mut calm_since = self.table.now;
        while self.table.now < calm_since + seconds(3) {
            (1..=SPECTATOR).for_each(|place| {
                if self.is_away(place) {
                    self.call(place)
                }
            });
            if self.table.peers.len() < 5
                || self.table.peers.values().any(|it| it.state() != State::Playing)
            {
                calm_since = self.table.now;
            }
            if !self.was_paused && self.happens(1) {
                self.table.at(HOST).peer.pause().unwrap();
            }
            self.frame();
        }
        // After all earlier orders of each.
        (0..SPECTATOR).for_each(|place| self.table.at(place).peer.resume().unwrap());
        while self.table.peers.values().any(|guest| guest.peer.unconfirmed() > 0) {
            self.frame();
        }
    }

    /// A process that is gone has had the first of its commands happen, and at least those that it saw.
    fn assert_each_command_happened_once(&mut self) {
        for (nth, life) in (0..).zip(&self.lives) {
            let numbers = self.table.host().numbers_of(life.place).into_iter();
            let numbers =
                Vec::from_iter(numbers.filter(|it| it / NUMBERS == nth).map(|it| it % NUMBERS));
            assert_eq!(numbers, Vec::from_iter(0..numbers.len() as i64));
            assert!((life.confirmed..=life.sent).contains(&(numbers.len() as i64)));
            self.counts.commands += numbers.len() as u64;
        }
    }
}

fn play_in_both_modes(seeds: Range<u64>) {
    in_both_modes(|mode| {
        let counts = seeds.clone().fold(Counts::default(), |counts, seed| {
            let played = panic::catch_unwind(|| Churn::new(seed, mode, counts).play());
            played.unwrap_or_else(|_| panic!("seed {seed} fails in {mode:?}"))
        });
        println!("{mode:?}: {counts:?}");
        let Counts { joins, outages, reconnections, crashes, pauses, commands } = counts;
        assert!(
            [joins, outages, reconnections, crashes, pauses, commands].iter().all(|&it| it > 5)
        );
    });
}

#[test]
fn all_end_on_the_offline_hash_with_each_command_once() {
    play_in_both_modes(0..25);
}

#[test]
#[ignore = "takes minutes; run it with --release after a change to open games"]
fn the_same_holds_over_500_seeds() {
    play_in_both_modes(0..500);
}
