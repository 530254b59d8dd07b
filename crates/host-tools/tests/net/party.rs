//! Peers on a network in memory, with all that they were fed.

use std::{
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;
use thorp_core::{Command, Event, EventKind, Issuer, Point, StateHash};
use thorp_tools::{
    Instruction, Run, Scenario,
    net::{Config, Mode, Peer, State},
};

use crate::network::{Dice, Network, Weather, address};

pub(crate) const MODES: [Mode; 2] = [Mode::Lockstep, Mode::Rollback];
/// The place on the network of a spectator.
pub(crate) const SPECTATOR: u8 = 100;
pub(crate) const FRAME: Duration = Duration::from_millis(25);
/// Only ends a test that hangs. Nothing else here depends on real time.
pub(crate) const PATIENCE: Duration = Duration::from_secs(300);

/// The village, with one of its named villagers in each of four factions.
pub(crate) fn village() -> Run {
    let factions = ["bram", "cora", "dov"].iter().zip(1..);
    let overrides: Vec<_> = factions
        .map(|(name, faction)| format!("agents.{name}.faction={faction}").parse().unwrap())
        .collect();
    Scenario::open("village", &overrides).unwrap().start()
}

/// Plays a game in each mode, side by side, since those in real time mostly sleep.
pub(crate) fn in_both_modes(game: impl Fn(Mode) + Sync) {
    thread::scope(|scope| {
        for mode in MODES {
            let game = &game;
            scope.spawn(move || game(mode));
        }
    });
}

pub(crate) const VILLAGERS: [&str; 4] = ["ada", "bram", "cora", "dov"];

pub(crate) fn config(player: u8, players: &[u8]) -> Config {
    let others = players.iter().filter(|&&other| other != player);
    others.fold(Config::player(player), |config, &other| config.peer(other, address(other)))
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fed {
    pub(crate) commands: Vec<(Issuer, Command)>,
    pub(crate) events: Vec<Event>,
    pub(crate) hash: StateHash,
}

pub(crate) struct Guest {
    pub(crate) peer: Peer,
    pub(crate) fed: Vec<Fed>,
    /// It is not updated, as if its process were stopped.
    pub(crate) is_frozen: bool,
    /// How many numbered commands it has sent.
    pub(crate) sent: i64,
}

impl Guest {
    pub(crate) fn new(peer: Peer) -> Self {
        Self { peer, fed: Vec::new(), is_frozen: false, sent: 0 }
    }

    pub(crate) fn update(&mut self) {
        self.peer.update(FRAME, |tick| {
            let (commands, events) = (tick.commands().to_vec(), tick.events().to_vec());
            self.fed.push(Fed { commands, events, hash: tick.hash() });
        });
    }

    pub(crate) fn state(&self) -> State {
        self.peer.status().state
    }

    /// Sends a custom command with the next number. It says whether the peer took it.
    pub(crate) fn send_numbered(&mut self) -> bool {
        let Some(player) = self.peer.seat().player() else { return false };
        let command = Command::Custom { tag: player.into(), value: self.sent };
        let is_sent = self.peer.send(Issuer::Player(player), command).is_ok();
        self.sent += i64::from(is_sent);
        is_sent
    }

    /// Now and then gives a numbered command, and an order that changes the world.
    pub(crate) fn play(&mut self, dice: &mut Dice) {
        let Some(player) = self.peer.seat().player() else { return };
        if dice.below(4) == 0 && self.send_numbered() {
            self.send_move(player, dice);
        }
    }

    pub(crate) fn send_move(&mut self, player: u8, dice: &mut Dice) {
        let agent = self.peer.initial().names().agent(VILLAGERS[usize::from(player)]).unwrap();
        let to = Point::new(dice.below(40) as i16, dice.below(40) as i16);
        self.peer.send(Issuer::Player(player), Command::Move { agent, to, run: false }).unwrap();
    }

    /// The numbers in the custom events of a player that it was fed.
    pub(crate) fn numbers_of(&self, player: u8) -> Vec<i64> {
        let events = self.fed.iter().flat_map(|fed| &fed.events);
        let number = |event: &Event| match event.kind {
            EventKind::Custom { issuer, tag, value, .. } if issuer == Issuer::Player(player) => {
                assert_eq!(tag, u32::from(player));
                Some(value)
            }
            _ => None,
        };
        events.filter_map(number).collect()
    }

    /// Checks its feed against an offline run of the same commands.
    pub(crate) fn assert_as_offline(&self) {
        let mut run = self.peer.initial().clone();
        for fed in &self.fed {
            let mut events = Vec::new();
            for &(issuer, command) in &fed.commands {
                let _ = run.apply(issuer, command, &mut events);
            }
            run.step(&mut events);
            assert_eq!((run.world().hash(), &events), (fed.hash, &fed.events));
        }
        assert_eq!(run.world().hash(), self.peer.confirmed().world().hash());
    }
}

pub(crate) struct Party {
    pub(crate) network: Network,
    pub(crate) guests: Vec<Guest>,
    pub(crate) dice: Dice,
    pub(crate) folder: TempDir,
    /// The time on the network.
    pub(crate) now: Duration,
    /// The real time that a frame takes at least.
    nap: Duration,
    began: Instant,
}

impl Party {
    pub(crate) fn empty(seed: u64, weather: Weather) -> Self {
        Self {
            network: Network::new(seed, weather),
            guests: Vec::new(),
            dice: Dice(!seed),
            folder: tempfile::tempdir().unwrap(),
            now: Duration::ZERO,
            nap: Duration::from_millis(1),
            began: Instant::now(),
        }
    }

    /// Players from 0 in the village.
    pub(crate) fn of(
        count: u8,
        (seed, weather): (u64, Weather),
        adjust: impl Fn(u8, Config) -> Config,
    ) -> Self {
        let (mut party, players) = (Self::empty(seed, weather), Vec::from_iter(0..count));
        for &player in &players {
            party.join(player, adjust(player, config(player, &players)), village());
        }
        party
    }

    pub(crate) fn join(&mut self, place: u8, config: Config, run: Run) {
        let config = config.desync_folder(self.folder.path());
        let peer = Peer::new(self.network.port(place), config, run).unwrap();
        self.guests.push(Guest::new(peer));
    }

    /// Keeps the network's clock from outrunning the real one, which a stall must last by too.
    pub(crate) fn in_real_time(self) -> Self {
        Self { nap: FRAME, ..self }
    }

    pub(crate) fn frame(&mut self) {
        assert!(self.began.elapsed() < PATIENCE, "it hangs: {:#?}", self.peers());
        // GGRS repeats lost messages by the real clock, so that must move too.
        thread::sleep(self.nap);
        self.network.pass(FRAME);
        self.now += FRAME;
        self.guests.iter_mut().filter(|guest| !guest.is_frozen).for_each(Guest::update);
    }

    pub(crate) fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        self.wait_until(|party| party.now >= end);
    }

    /// Loses all that is sent between these places for a time.
    pub(crate) fn outage(&mut self, places: &[u8], time: Duration) {
        for &from in places {
            places.iter().for_each(|&to| self.network.cut(from, to));
        }
        self.wait(time);
        self.network.mend();
    }

    pub(crate) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.frame();
        }
    }

    /// Lets all give commands, until the first who is not frozen has been fed so many ticks.
    pub(crate) fn play_until(&mut self, ticks: usize) {
        while self.awake().next().is_some_and(|own| own.fed.len() < ticks && !own.peer.is_over()) {
            // So that a long wait does not pile them up.
            for guest in self.guests.iter_mut().filter(|guest| guest.peer.unconfirmed() < 20) {
                guest.play(&mut self.dice);
            }
            self.frame();
        }
    }

    /// Lets each player give so many `move` commands at once.
    pub(crate) fn send_moves(&mut self, count: usize) {
        for guest in &mut self.guests {
            let Some(player) = guest.peer.seat().player() else { continue };
            (0..count).for_each(|_| guest.send_move(player, &mut self.dice));
        }
    }

    /// Gives an order once the others have run ahead, so that any who predicts has guessed wrong.
    /// Left to itself, a peer that happens to lag gets each order in time and never rolls back.
    pub(crate) fn give_late(&mut self, guest: usize, order: &Instruction) {
        self.guests[guest].is_frozen = true;
        self.wait(Duration::from_secs(2));
        self.guests[guest].is_frozen = false;
        self.guests[guest].peer.give(order).unwrap();
    }

    pub(crate) fn wait_for_the_end(&mut self) {
        self.wait_until(|party| party.awake().all(|guest| guest.peer.is_over()));
    }

    pub(crate) fn awake(&self) -> impl Iterator<Item = &Guest> {
        self.guests.iter().filter(|guest| !guest.is_frozen)
    }

    /// All who are awake have finished on one feed, which has each of their commands once.
    pub(crate) fn assert_agreed(&self, ticks: usize) {
        let first = self.awake().next().unwrap();
        first.assert_as_offline();
        for guest in self.awake() {
            assert_eq!((guest.state(), guest.fed.len()), (State::Finished, ticks));
            assert!(guest.fed == first.fed, "{} was fed something else", guest.peer.seat());
            assert_eq!(guest.peer.newest().world().hash(), first.fed[ticks - 1].hash);
            assert_eq!(guest.peer.status().in_step_until, guest.peer.newest().world().tick());
            if let Some(player) = guest.peer.seat().player() {
                assert_eq!(first.numbers_of(player), Vec::from_iter(0..guest.sent));
            }
        }
    }

    fn peers(&self) -> Vec<&Peer> {
        self.guests.iter().map(|guest| &guest.peer).collect()
    }
}
