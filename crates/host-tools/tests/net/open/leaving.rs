//! Dropping out and coming back, pausing, and the host's going.

use thorp_tools::{
    Run,
    net::{Link, Peer, Seat, State},
};

use super::table::{HOST, Table, any_seat, hosting, player, seconds};
use crate::{
    network::{CLEAN, LOSSY},
    party::{Guest, MODES, village},
};

#[test]
fn after_an_outage_of_any_length_each_command_happens_once() {
    for (outage, mode) in [2, 4, 30].into_iter().flat_map(|it| MODES.map(|mode| (it, mode))) {
        let mut table = Table::new(outage, LOSSY, hosting().mode(mode).ticks(450), village());
        table.join(1, any_seat().mode(mode)).unwrap();
        assert!((0..100).all(|_| table.at(1).send_numbered()));
        table.wait_until(|table| table.host().numbers_of(1).len() > 10);
        table.cut(1);
        table.wait(seconds(outage));
        assert!(
            table.host().numbers_of(1).len() < 100
                && table.host().peer.status().members[1].left_at.is_some()
        );
        assert_eq!(table.at(1).state() == State::HostLost, outage == 30);

        table.network.mend();
        table.at(1).peer.reconnect();
        table.finish();
        assert_eq!(table.host().numbers_of(1), Vec::from_iter(0..100));
    }
}

#[test]
fn one_who_crashed_gets_its_seat_again_at_once_and_without_naming_it() {
    let mut table = Table::new(1, LOSSY, hosting().timeout(seconds(600)), village());
    table.join(1, player(2)).unwrap();
    // At the same port, and at another.
    for (old, new) in [(1, 1), (1, 7)] {
        table.crash(old);
        let crashed_at = table.now;
        assert_eq!(table.join(new, any_seat()), Ok(Seat::Player(2)));
        assert!(table.now - crashed_at < seconds(6));
    }
}

#[test]
fn one_whose_seat_was_given_away_is_told_so() {
    let mut table = Table::new(2, CLEAN, hosting(), village());
    table.join(1, player(1)).unwrap();
    table.at(1).is_frozen = true;
    table.join(2, player(1)).unwrap();
    table.at(1).is_frozen = false;
    table.wait_until(|table| table.peers[&1].peer.is_over());
    assert_eq!([1, 2].map(|place| table.at(place).state()), [State::SeatTaken, State::Playing]);
}

#[test]
fn a_pause_outlasts_every_timeout_and_its_player_and_can_be_joined() {
    let mut table = Table::new(3, LOSSY, hosting().ticks(200), village());
    table.join(1, any_seat()).unwrap();
    table.join(2, any_seat()).unwrap();
    table.at(1).peer.pause().unwrap();
    table.wait_until(|table| table.host().peer.status().paused_by == Some(1));
    let tick = table.host().peer.confirmed().world().tick();
    assert!((0..5).all(|_| table.at(1).send_numbered()));
    table.wait(seconds(30));
    table.crash(1);

    table.join(3, player(3)).unwrap();
    table.wait(seconds(30));
    for guest in table.peers.values() {
        assert_eq!(
            (guest.state(), guest.peer.status().paused_by, guest.peer.newest().world().tick()),
            (State::Playing, Some(1), tick)
        );
    }
    table.at(3).peer.resume().unwrap();
    table.finish();
    assert_eq!(
        (table.at(3).fed[0].commands.len(), table.at(3).numbers_of(1)),
        (5, Vec::from_iter(0..5))
    );
}

#[test]
fn when_the_host_goes_the_others_are_told_and_can_go_on_from_a_save() {
    for (is_heard, state) in [(true, State::HostLeft), (false, State::HostLost)] {
        let mut table = Table::new(4, LOSSY, hosting(), village());
        table.join(1, any_seat()).unwrap();
        table.join(2, any_seat().taking(Seat::Spectator)).unwrap();
        table.wait(seconds(2));
        if !is_heard {
            [1, 2].into_iter().for_each(|place| table.cut(place));
        }
        let Guest { fed, peer, .. } = table.peers.remove(&HOST).unwrap();
        drop(peer);
        table.wait(seconds(if is_heard { 1 } else { 6 }));
        for guest in table.peers.values() {
            assert_eq!(
                (guest.state(), guest.peer.status().members[0].link),
                (state.clone(), Link::Gone)
            );
            let mut save = Vec::new();
            guest.peer.confirmed().save(&mut save).unwrap();
            let run = Run::from_save(&save).unwrap();
            assert!(guest.peer.is_over() && guest.fed.last().unwrap().hash == run.world().hash());
            assert!(fed.contains(&guest.fed[0]));
        }
    }
}

#[test]
fn a_host_that_was_started_again_is_not_taken_for_the_old_one() {
    let mut table = Table::new(5, CLEAN, hosting(), village());
    table.join(1, any_seat()).unwrap();
    table.cut(1);
    let host = Peer::new(table.network.port(HOST), hosting(), village()).unwrap();
    table.peers.insert(HOST, Guest::new(host));
    table.network.mend();
    table.wait(seconds(3));
    assert_eq!(table.at(1).state(), State::HostLeft);
}

#[test]
fn a_host_that_leaves_ends_on_the_tick_of_its_guests_whatever_their_delays() {
    let mut table = Table::new(6, CLEAN, hosting().delay(thorp_core::Ticks(30)), village());
    table.join(1, any_seat()).unwrap();
    table.wait(seconds(5));
    let host = &mut table.at(HOST).peer;
    let (before, mut fed) = (host.confirmed().world().tick().0, 0);
    host.leave(|_| fed += 1);
    table.wait(seconds(1));
    let [host, guest] = [HOST, 1].map(|place| table.peers[&place].peer.confirmed().world());
    assert!(fed > 20 && host.tick().0 == before + fed && host.hash() == guest.hash());
}
