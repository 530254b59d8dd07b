//! A host with those who have joined it or are joining. Nothing here goes by the real clock.

use std::{collections::BTreeMap, time::Duration};

use tempfile::TempDir;
use thorp_tools::{
    Loader, Run,
    net::{Code, Config, JoinError, Joining, Peer, Seat, State},
};

use crate::{
    network::{Network, Weather, address},
    party::{FRAME, Guest},
};

pub(super) const HOST: u8 = 0;
/// By the network's clock. It only ends a test that hangs.
const PATIENCE: Duration = Duration::from_secs(900);

pub(super) fn code() -> Code {
    "k3v9x-7mq2d".parse().unwrap()
}

pub(super) fn hosting() -> Config {
    Config::player(0).open([1, 2, 3], code())
}

pub(super) fn any_seat() -> Config {
    Config::joining("the host", code())
}

pub(super) fn player(number: u8) -> Config {
    any_seat().taking(Seat::Player(number))
}

pub(super) fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// All are known by their places on the network.
pub(super) struct Table {
    pub(super) network: Network,
    pub(super) peers: BTreeMap<u8, Guest>,
    pub(super) callers: BTreeMap<u8, Joining>,
    pub(super) refused: BTreeMap<u8, JoinError>,
    pub(super) loader: Loader,
    pub(super) now: Duration,
    /// The longest time for which the host has had no tick, and when it last had one.
    pub(super) longest_wait: Duration,
    last_tick: Duration,
    folder: TempDir,
}

impl Table {
    pub(super) fn new(seed: u64, weather: Weather, config: Config, run: Run) -> Self {
        let (network, folder) = (Network::new(seed, weather), tempfile::tempdir().unwrap());
        let host = Peer::new(network.port(HOST), config.desync_folder(folder.path()), run).unwrap();
        Self {
            network,
            peers: [(HOST, Guest::new(host))].into(),
            callers: BTreeMap::new(),
            refused: BTreeMap::new(),
            loader: Loader::new(),
            now: Duration::ZERO,
            longest_wait: Duration::ZERO,
            last_tick: Duration::ZERO,
            folder,
        }
    }

    pub(super) fn at(&mut self, place: u8) -> &mut Guest {
        self.peers.get_mut(&place).unwrap()
    }

    pub(super) fn host(&self) -> &Guest {
        &self.peers[&HOST]
    }

    pub(super) fn call(&mut self, place: u8, config: Config) {
        let config = config.desync_folder(self.folder.path());
        self.callers.insert(
            place,
            Joining::new(self.network.port(place), address(HOST), config, self.loader).unwrap(),
        );
    }

    /// Calls, and waits until that peer plays or is refused.
    pub(super) fn join(&mut self, place: u8, config: Config) -> Result<Seat, JoinError> {
        self.call(place, config);
        self.wait_until(|table| !table.callers.contains_key(&place));
        self.refused.remove(&place).map_or(Ok(()), Err)?;
        self.wait_until(|table| table.peers[&place].state() != State::CatchingUp);
        Ok(self.peers[&place].peer.seat())
    }

    pub(super) fn cut(&self, place: u8) {
        self.network.cut(place, HOST);
        self.network.cut(HOST, place);
    }

    /// It goes without a word, as a process that is killed.
    pub(super) fn crash(&mut self, place: u8) {
        self.cut(place);
        self.quit(place);
        self.network.mend_at(place);
    }

    pub(super) fn quit(&mut self, place: u8) {
        self.callers.remove(&place);
        self.peers.remove(&place).inspect(|guest| self.assert_agrees(guest));
    }

    pub(super) fn frame(&mut self) {
        assert!(
            self.now < PATIENCE,
            "it hangs: {:#?} {:#?}",
            Vec::from_iter(self.peers.values().map(|it| &it.peer)),
            self.callers
        );
        self.network.pass(FRAME);
        self.now += FRAME;
        let ticks = |table: &Self| table.peers.get(&HOST).map(|host| host.fed.len());
        let before = ticks(self);
        self.peers.values_mut().filter(|guest| !guest.is_frozen).for_each(Guest::update);
        if ticks(self) != before {
            self.longest_wait = self.longest_wait.max(self.now - self.last_tick);
            self.last_tick = self.now;
        }
        self.callers.retain(|&place, joining| {
            match joining.update(FRAME) {
                Ok(None) => return true,
                Ok(Some(peer)) => _ = self.peers.insert(place, Guest::new(peer)),
                Err(error) => _ = self.refused.insert(place, error),
            }
            false
        });
    }

    pub(super) fn wait(&mut self, time: Duration) {
        let end = self.now + time;
        self.wait_until(|table| table.now >= end);
    }

    pub(super) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.frame();
        }
    }

    /// All finish where an offline run of the host's commands does.
    pub(super) fn finish(&mut self) {
        self.wait_until(|table| table.peers.values().all(|guest| guest.peer.is_over()));
        self.host().assert_as_offline();
        for guest in self.peers.values() {
            self.assert_agrees(guest);
            assert_eq!(guest.state(), State::Finished, "{}", guest.peer.seat());
            assert_eq!(
                guest.peer.newest().world().hash(),
                self.host().peer.confirmed().world().hash()
            );
        }
    }

    /// It has been fed what the host was, from the tick at which it joined. Either may be a few ticks ahead.
    pub(super) fn assert_agrees(&self, guest: &Guest) {
        let [start, joined] =
            [self.host(), guest].map(|it| it.peer.initial().world().tick().0 as usize);
        let mut pairs = self.host().fed[joined - start..].iter().zip(&guest.fed);
        assert!(
            pairs.all(|(hosts, own)| hosts == own),
            "{} was fed something else",
            guest.peer.seat()
        );
    }
}
