//! What a host and a guest say. Each message fits in one datagram, and any may be lost or come late.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    relay::Entry,
    transfer::{Chunk, Receipt},
};
use crate::net::{Link, Member, config::MOST_PLAYERS, game::Game};

#[derive(Serialize, Deserialize)]
pub(super) enum FromGuest {
    Hello(Hello),
    Receipt(Receipt),
    Inputs(Inputs),
    Goodbye,
}

#[derive(Serialize, Deserialize)]
pub(super) enum FromHost {
    /// It must first hear whether the seat's holder is still there.
    Wait,
    Refusal(Refusal),
    Chunk(Chunk),
    Turns(Turns),
    Goodbye,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) rules_version: u32,
    /// It is the same on each of a guest's connections.
    pub(super) guest: u64,
    pub(super) wish: Wish,
    /// For one who has the world already: the game's id, and the first turn that it lacks.
    pub(super) has: Option<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Wish {
    Player(u8),
    AnyPlayer,
    Spectator,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Refusal {
    RulesVersion(u32),
    NoSuchSeat { open: Vec<u8> },
    Taken,
    Full,
    Over,
    TooLarge,
    TooFarBehind,
    OtherGame,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Inputs {
    /// For each seat, the first turn whose input the guest lacks.
    pub(super) has: [u64; MOST_PLAYERS],
    /// The last [`Turns::seated_from`] that it has heard.
    pub(super) seated_from: Option<u64>,
    /// It has caught up, and is not in a seat.
    pub(super) is_ready: bool,
    pub(super) entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Turns {
    /// The turns for which the host has made its own input, and those that it has in full.
    pub(super) reached: u64,
    pub(super) complete: u64,
    /// The turn from which this guest was last given its seat.
    pub(super) seated_from: Option<u64>,
    pub(super) roster: Roster,
    pub(super) entries: Vec<Entry>,
}

/// The others, as the host hears them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    /// The link and the ping in milliseconds of whoever has each seat.
    pub(super) seats: [Option<(Hearing, Option<u16>)>; MOST_PLAYERS],
    pub(super) spectators: u8,
}

/// Those [`Link`]s that a connected guest can have.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Hearing {
    Loading(u8),
    CatchingUp,
    Connected,
    Silent,
}

impl From<Hearing> for Link {
    fn from(hearing: Hearing) -> Self {
        match hearing {
            Hearing::Loading(percent) => Self::Loading(percent),
            Hearing::CatchingUp => Self::CatchingUp,
            Hearing::Connected => Self::Connected,
            Hearing::Silent => Self::Silent,
        }
    }
}

impl Roster {
    /// The players, by what the turns and this say of them.
    pub(super) fn players(&self, game: &Game) -> Vec<Member> {
        let mut members = game.members();
        for (member, heard) in members.iter_mut().zip(self.seats).skip(1) {
            member.link = match heard {
                Some((hearing, _)) => hearing.into(),
                None if member.joined_at.or(member.left_at).is_none() => Link::Free,
                None => Link::Gone,
            };
            member.ping = heard.and_then(|(_, ping)| Some(Duration::from_millis(ping?.into())));
        }
        members
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{
        open::{noise::tests::ciphers, relay::BATCH_BYTES, transfer::CHUNK_BYTES},
        transport::MOST_BYTES_SENT,
    };

    #[test]
    fn the_longest_of_each_sort_fits_in_a_datagram() {
        fn len(message: impl Serialize, payload: usize) -> usize {
            let stamps = (u64::MAX, Some(u64::MAX));
            // The length of the payload may take a second byte.
            let bytes =
                [postcard::to_allocvec(&(stamps, message)).unwrap(), vec![0; payload + 1]].concat();
            ciphers()[0].seal(&bytes).unwrap().len()
        }
        let (most, seated_from) = (u64::MAX, Some(u64::MAX));
        let roster =
            Roster { seats: [Some((Hearing::Loading(100), Some(u16::MAX))); 4], spectators: 16 };
        let turns =
            Turns { reached: most, complete: most, seated_from, roster, entries: Vec::new() };
        let inputs = Inputs { has: [most; 4], seated_from, is_ready: true, entries: Vec::new() };
        let chunk = Chunk { parcel: most, len: u32::MAX, index: u32::MAX, bytes: Vec::new() };
        for len in [
            len(FromHost::Turns(turns), BATCH_BYTES),
            len(FromGuest::Inputs(inputs), BATCH_BYTES),
            len(FromHost::Chunk(chunk), CHUNK_BYTES),
        ] {
            assert!((1150..=MOST_BYTES_SENT).contains(&len), "{len}");
        }
    }
}
