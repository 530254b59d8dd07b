//! A network in memory, with a clock of its own and seeded faults.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    net::SocketAddr,
    ops::RangeInclusive,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use thorp_tools::net::Transport;

/// No peer may send a longer one, in any game.
pub(crate) const LONGEST_DATAGRAM: usize = 1200;
/// Lengths that greetings have, and an input that is full of commands does not.
pub(crate) const NARROW_PATH: RangeInclusive<usize> = 0..=120;

/// Shares are in percent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weather {
    pub(crate) loss: u64,
    pub(crate) duplicates: u64,
    pub(crate) damage: u64,
    pub(crate) delay_ms: u64,
    /// The most that is added to the delay. It makes datagrams overtake each other.
    pub(crate) jitter_ms: u64,
}

pub(crate) const CLEAN: Weather =
    Weather { loss: 0, duplicates: 0, damage: 0, delay_ms: 10, jitter_ms: 0 };
pub(crate) const LOSSY: Weather =
    Weather { loss: 20, duplicates: 10, damage: 2, delay_ms: 200, jitter_ms: 150 };

/// What the network has done, so that a test can see that it was as bad as it should be.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub(crate) sent: u64,
    pub(crate) bytes: usize,
    pub(crate) lost: u64,
    pub(crate) repeated: u64,
    pub(crate) overtaken: u64,
    pub(crate) longest: usize,
}

/// By time of arrival and then number.
type Queue = BTreeMap<(Duration, u64), (SocketAddr, Vec<u8>)>;

#[derive(Default)]
struct Wires {
    weather: Weather,
    dice: Dice,
    now: Duration,
    queues: HashMap<SocketAddr, Queue>,
    cut: HashSet<(SocketAddr, SocketAddr)>,
    /// The lengths of the datagrams that still reach an address.
    limits: HashMap<SocketAddr, RangeInclusive<usize>>,
    latest: HashMap<(SocketAddr, SocketAddr), u64>,
    /// All that has been sent since it was tapped, with its sender and its receiver.
    tapped: Option<Vec<Tapped>>,
    counts: Counts,
}

pub(crate) type Tapped = (SocketAddr, SocketAddr, Vec<u8>);

#[derive(Clone)]
pub(crate) struct Network(Arc<Mutex<Wires>>);

pub(crate) struct Port(Network, SocketAddr);

/// SplitMix64.
#[derive(Default)]
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % bound
    }
}

/// Only a name: no socket is opened for it.
pub(crate) fn address(number: u8) -> SocketAddr {
    SocketAddr::from(([127, 0, 0, 1], 1000 + u16::from(number)))
}

impl Network {
    pub(crate) fn new(seed: u64, weather: Weather) -> Self {
        Self(Arc::new(Mutex::new(Wires { weather, dice: Dice(seed), ..Wires::default() })))
    }

    pub(crate) fn port(&self, number: u8) -> Port {
        self.wires().queues.remove(&address(number));
        Port(self.clone(), address(number))
    }

    pub(crate) fn pass(&self, time: Duration) {
        self.wires().now += time;
    }

    /// Loses all that is sent this way from now on.
    pub(crate) fn cut(&self, from: u8, to: u8) {
        self.wires().cut.insert((address(from), address(to)));
    }

    /// Loses all datagrams of other lengths that are sent there from now on.
    pub(crate) fn limit(&self, to: u8, bytes: RangeInclusive<usize>) {
        self.wires().limits.insert(address(to), bytes);
    }

    pub(crate) fn mend(&self) {
        self.wires().cut.clear();
    }

    /// Mends what was cut to or from one place.
    pub(crate) fn mend_at(&self, place: u8) {
        self.wires().cut.retain(|&(from, to)| ![from, to].contains(&address(place)));
    }

    /// What has been sent since the last call.
    pub(crate) fn tap(&self) -> Vec<Tapped> {
        self.wires().tapped.replace(Vec::new()).unwrap_or_default()
    }

    /// Sends a datagram in another's name.
    pub(crate) fn forge(&self, (from, to, datagram): &Tapped) {
        Port(self.clone(), *from).send(datagram, *to);
    }

    pub(crate) fn counts(&self) -> Counts {
        self.wires().counts
    }

    fn wires(&self) -> MutexGuard<'_, Wires> {
        self.0.lock().unwrap()
    }
}

impl Transport for Port {
    fn send(&mut self, datagram: &[u8], to: SocketAddr) {
        assert!(datagram.len() <= LONGEST_DATAGRAM, "a datagram of {} bytes", datagram.len());
        let Wires { weather, dice, now, queues, cut, limits, tapped, counts, .. } =
            &mut *self.0.wires();
        tapped.iter_mut().for_each(|all| all.push((self.1, to, datagram.into())));
        counts.sent += 1;
        counts.bytes += datagram.len();
        counts.longest = counts.longest.max(datagram.len());
        let is_barred = limits.get(&to).is_some_and(|limit| !limit.contains(&datagram.len()));
        if cut.contains(&(self.1, to)) || is_barred || dice.below(100) < weather.loss {
            counts.lost += 1;
            return;
        }
        let copies = 1 + u64::from(dice.below(100) < weather.duplicates);
        counts.repeated += copies - 1;
        for copy in 0..copies {
            let mut bytes = datagram.to_vec();
            if dice.below(100) < weather.damage {
                bytes[dice.below(datagram.len() as u64) as usize] ^= 1 << dice.below(8);
            }
            let late = Duration::from_millis(weather.delay_ms + dice.below(weather.jitter_ms + 1));
            let key = (*now + late, 2 * counts.sent + copy);
            queues.entry(to).or_default().insert(key, (self.1, bytes));
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let Wires { now, queues, latest, counts, .. } = &mut *self.0.wires();
        let first = queues.get_mut(&self.1)?.first_entry().filter(|own| own.key().0 <= *now)?;
        let ((_, number), (from, bytes)) = first.remove_entry();
        let latest = latest.entry((from, self.1)).or_default();
        counts.overtaken += u64::from(number / 2 < *latest);
        *latest = (number / 2).max(*latest);
        buffer[..bytes.len()].copy_from_slice(&bytes);
        Some((bytes.len(), from))
    }
}
