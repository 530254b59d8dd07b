//! Pausing a mesh. Open games have their own tests of it.

use std::time::Duration;

use thorp_tools::net::{Config, NotSent, State};

use crate::{
    network::{LOSSY, address},
    party::{Party, SPECTATOR, in_both_modes, village},
};

#[test]
fn all_stand_at_one_tick_for_longer_than_any_timeout_and_orders_wait_for_the_end() {
    in_both_modes(|mode| {
        let mut party = Party::of(3, (4, LOSSY), |player, config| {
            let config = config.mode(mode).ticks(60).timeout(Duration::from_secs(60));
            if player == 0 { config.spectator(address(SPECTATOR)) } else { config }
        });
        party.join(
            SPECTATOR,
            Config::watching(address(0)).timeout(Duration::from_secs(60)),
            village(),
        );
        party.play_until(20);
        assert_eq!(party.guests[3].peer.pause(), Err(NotSent::Spectator));
        party.guests[2].peer.pause().unwrap();
        party.wait_until(|party| {
            party.guests.iter().all(|it| it.peer.status().paused_by == Some(2))
        });
        let (ticks, tick) =
            (party.guests[0].fed.len(), party.guests[0].peer.confirmed().world().tick());

        assert!((0..30).all(|_| party.guests[1].send_numbered()));
        party.wait(Duration::from_secs(70));
        for guest in &party.guests {
            assert_eq!(
                (guest.state(), guest.fed.len(), guest.peer.newest().world().tick()),
                (State::Playing, ticks, tick)
            );
            assert_eq!(guest.peer.tick_fraction(), 1.0);
        }
        party.guests[1].peer.resume().unwrap();
        party.wait_for_the_end();
        party.assert_agreed(60);
        assert!(party.guests[0].fed[ticks].commands.len() >= 30);
    });
}
