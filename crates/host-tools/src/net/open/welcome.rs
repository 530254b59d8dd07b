//! What a joiner is sent: its seat, where the game stands, and a save.

use lz4_flex::block;
use serde::{Deserialize, Serialize};
use thorp_core::Issuer;

use super::{JoinError, transfer::MOST_WORLD_BYTES};
use crate::{
    Loader, Run,
    net::{
        config::{MOST_PLAYERS, MOST_SPEED},
        game::Standing,
    },
};

/// No game has so many turns, and adding to it cannot overflow.
const MOST_TURNS: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
pub(super) struct Welcome {
    pub(super) game: u64,
    pub(super) seat: Option<usize>,
    pub(super) speed: u32,
    pub(super) standing: Standing,
}

impl Welcome {
    /// `None` if it is too long.
    pub(super) fn pack(&self, run: &Run) -> Option<Vec<u8>> {
        if run.world().view().snapshot_len() > MOST_WORLD_BYTES as u64 {
            return None;
        }
        let mut bytes = postcard::to_allocvec(self).ok()?;
        run.save(&mut bytes).ok()?;
        let packed = block::compress_prepend_size(&bytes);
        (bytes.len().max(packed.len()) <= MOST_WORLD_BYTES).then_some(packed)
    }

    pub(super) fn unpack(packed: &[u8], loader: Loader) -> Result<(Self, Run), JoinError> {
        let unsound = |why: &dyn std::fmt::Display| JoinError::BadWorld(why.to_string());
        let (len, packed) = block::uncompressed_size(packed).map_err(|why| unsound(&why))?;
        if len > MOST_WORLD_BYTES {
            return Err(JoinError::TooLarge);
        }
        let bytes = block::decompress(packed, len).map_err(|why| unsound(&why))?;
        let read = postcard::take_from_bytes::<Self>(&bytes)
            .ok()
            .filter(|(welcome, _)| welcome.is_sound());
        let (welcome, save) = read.ok_or(unsound(&"no game can stand as it says"))?;
        let run = loader.for_reading().load(save).map_err(|why| unsound(&why))?;
        loader.why_read_only(&run).map_or(Ok((welcome, run)), |why| Err(unsound(&why)))
    }

    fn is_sound(&self) -> bool {
        let Standing { players, turns, ticks, .. } = &self.standing;
        (1..=MOST_PLAYERS).contains(&players.len())
            && players.iter().all(|&number| number <= Issuer::LAST_PLAYER)
            && self.seat.is_none_or(|seat| (1..players.len()).contains(&seat))
            && (1..=MOST_SPEED).contains(&self.speed)
            && (*ticks..MOST_TURNS).contains(turns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scenario;

    fn packed(spoil: impl FnOnce(&mut Welcome)) -> Vec<u8> {
        let standing = Standing { players: vec![0, 1], turns: 5, ticks: 5, ..Standing::default() };
        let mut welcome = Welcome { game: 1, seat: Some(1), speed: 1, standing };
        spoil(&mut welcome);
        welcome.pack(&Scenario::open("jobs", &[]).unwrap().start()).unwrap()
    }

    fn problem(packed: &[u8]) -> Option<String> {
        Welcome::unpack(packed, Loader::new()).err().map(|error| error.to_string())
    }

    #[test]
    fn what_no_host_sends_is_refused() {
        assert_eq!(problem(&packed(|_| {})), None);
        let spoilers: [fn(&mut Welcome); 6] = [
            |it| it.seat = Some(0),
            |it| it.seat = Some(2),
            |it| it.speed = 0,
            |it| it.standing.players = vec![0, 16],
            |it| it.standing.ticks = 6,
            |it| it.standing.turns = u64::MAX,
        ];
        for spoil in spoilers {
            assert!(problem(&packed(spoil)).unwrap().ends_with("no game can stand as it says"));
        }
    }

    #[test]
    fn the_world_is_checked_as_a_save_is_and_its_size_before_that() {
        let mut bytes = block::decompress_size_prepended(&packed(|_| {})).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        let damaged = problem(&block::compress_prepend_size(&bytes)).unwrap();
        assert!(damaged.contains("checksum"), "{damaged}");
        let too_long =
            [&(MOST_WORLD_BYTES as u32 + 1).to_le_bytes()[..], &vec![0; 2 << 20]].concat();
        assert_eq!(problem(&too_long).unwrap(), "the world is larger than the limit of 256 MiB");
        assert!(problem(&packed(|_| {})[..99]).is_some() && problem(&[]).is_some());
    }
}
