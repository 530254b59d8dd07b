//! Games in which GGRS has more to repeat than one datagram holds. The network itself checks the
//! length of each.

use std::time::Duration;

use thorp_core::{Command, Issuer, Ticks};
use thorp_tools::{
    Run, Scenario,
    net::{Config, Mode},
};

use crate::{
    network::{CLEAN, LONGEST_DATAGRAM, LOSSY, Weather, address},
    party::{Party, SPECTATOR, config, in_both_modes, village},
};

/// The game from `start` has finished with so many moves beside those of its script, and some
/// message was too long for a datagram.
fn assert_all_moved(party: &Party, start: Run, ticks: usize, moves: usize) {
    party.assert_agreed(ticks);
    let is_move = |own: &&(Issuer, Command)| matches!(own.1, Command::Move { .. });
    let commands = party.guests[0].fed.iter().flat_map(|fed| &fed.commands);
    let (mut offline, mut scripted) = (start, 0);
    for _ in 0..ticks {
        offline.step(&mut ());
        scripted += offline.last_commands().iter().filter(is_move).count();
    }
    assert_eq!(commands.filter(is_move).count(), scripted + moves);
    let counts = party.network.counts();
    assert!(counts.longest > LONGEST_DATAGRAM - 50, "{counts:?}");
}

#[test]
fn commands_that_pile_up_in_an_outage_get_through_after_it() {
    in_both_modes(|mode| {
        let delay = Ticks(if mode == Mode::Lockstep { 20 } else { 2 });
        let mut party = Party::of(2, (1, CLEAN), |_, own| own.mode(mode).delay(delay).ticks(80));
        party.wait_until(|party| party.guests[0].fed.len() >= 10);
        party.send_moves(60);
        party.outage(&[0, 1], Duration::from_millis(1500));
        party.wait_for_the_end();
        assert_all_moved(&party, village(), 80, 120);
    });
}

/// At this rate a player may be furthest ahead.
fn fast_village() -> Run {
    Scenario::open("village", &["ticks_per_second=60".parse().unwrap()]).unwrap().start()
}

/// Four players with the longest delay, of whom the first has a spectator.
fn widest_window(mode: Mode, weather: Weather, ticks: u64) -> Party {
    let (mut party, players) = (Party::empty(9, weather), [0, 1, 2, 3]);
    for player in players {
        let config = config(player, &players).mode(mode).delay(Ticks(30)).ticks(ticks);
        let config = if player == 0 { config.spectator(address(SPECTATOR)) } else { config };
        party.join(player, config, fast_village());
    }
    party.join(SPECTATOR, Config::watching(address(0)), fast_village());
    party
}

#[test]
fn full_inputs_outlast_heavy_loss_and_an_outage_of_nearly_the_timeout() {
    in_both_modes(|mode| {
        let mut party = widest_window(mode, LOSSY, 200).in_real_time();
        party.send_moves(600);
        party.wait_until(|party| party.guests[4].fed.len() >= 20);
        party.outage(&[0, 1, 2, 3, SPECTATOR], Duration::from_millis(4400));
        party.wait_for_the_end();
        assert_all_moved(&party, fast_village(), 200, 2400);
    });
}

#[test]
fn full_inputs_get_through_when_half_of_all_is_lost() {
    let weather = Weather { loss: 50, ..LOSSY };
    let mut party = widest_window(Mode::Rollback, weather, 200);
    party.send_moves(600);
    party.wait_for_the_end();
    assert_all_moved(&party, fast_village(), 200, 2400);
}

/// The longest message of all: one player sends a whole window for three seats.
#[test]
fn full_inputs_of_two_who_vanish_reach_a_player_who_lacks_them() {
    let mut party = widest_window(Mode::Rollback, LOSSY, 200);
    party.wait_until(|party| party.guests[1].fed.len() >= 10);
    party.send_moves(500);
    party.network.cut(2, 1);
    party.network.cut(3, 1);
    party.wait(Duration::from_secs(3));
    assert!(party.guests[0].fed.len() > party.guests[1].fed.len() + 20);
    party.guests[2..4].iter_mut().for_each(|guest| guest.is_frozen = true);
    let known = party.guests[0].fed.clone();
    party.wait_for_the_end();
    party.assert_agreed(200);
    assert!(party.guests[1].fed.starts_with(&known));
}

fn far_behind(weather: Weather) -> Party {
    let mut party = Party::of(4, (3, weather), |player, config| {
        let config = config.delay(Ticks(30)).speed(20).ticks(400).timeout(Duration::from_secs(60));
        if player == 0 { config.spectator(address(SPECTATOR)) } else { config }
    });
    party.join(SPECTATOR, Config::watching(address(0)).timeout(Duration::from_secs(60)), village());
    party.wait_until(|party| !party.guests[4].fed.is_empty());
    party.network.cut(0, SPECTATOR);
    party.send_moves(1200);
    party.wait_until(|party| party.guests[1..4].iter().all(|guest| guest.peer.is_over()));
    assert!(party.guests[4].fed.len() < 150);
    party.network.mend();
    party
}

#[test]
fn a_spectator_far_behind_full_inputs_catches_up_on_a_lossy_network() {
    let mut party = far_behind(LOSSY);
    party.wait_for_the_end();
    assert_all_moved(&party, village(), 400, 4800);
}

#[test]
fn a_spectator_who_catches_up_is_not_sent_each_turn_many_times() {
    let mut party = far_behind(CLEAN);
    let (before, behind) = (party.network.counts().bytes, 400 - party.guests[4].fed.len());
    party.wait_for_the_end();
    // A turn of four seats has some 600 bytes.
    let each = (party.network.counts().bytes - before) / behind;
    assert!(each < 4 * 600, "{each} bytes for a turn");
    assert_all_moved(&party, village(), 400, 4800);
}
