//! A game that makes no progress ends, and one that is only slow does not.

use std::time::Duration;

use thorp_tools::{
    Scenario,
    net::{Config, Link, Mode, State},
};

use crate::{
    network::{CLEAN, NARROW_PATH, Weather, address},
    party::{Guest, Party, SPECTATOR, config, in_both_modes, village},
};

const TIMEOUT: Duration = Duration::from_secs(1);
/// How long a game with that timeout may make no progress.
const STALL_TIME: Duration = Duration::from_secs(6);

/// Three players, of whom the first has a spectator, at tick 10.
fn watched(adjust: impl Fn(u8, Config) -> Config) -> Party {
    let mut party = Party::of(3, (1, CLEAN), |player, config| {
        let config = adjust(player, config.timeout(TIMEOUT));
        if player == 0 { config.spectator(address(SPECTATOR)) } else { config }
    })
    .in_real_time();
    party.join(
        SPECTATOR,
        adjust(SPECTATOR, Config::watching(address(0)).timeout(TIMEOUT)),
        village(),
    );
    party.wait_until(|party| party.guests[3].fed.len() >= 10);
    party
}

fn states(party: &Party) -> Vec<State> {
    party.guests.iter().map(Guest::state).collect()
}

#[test]
fn all_are_told_when_only_greetings_reach_a_player() {
    in_both_modes(|mode| {
        // The first to give up tells the rest.
        let timeout = |place| if place == 1 { TIMEOUT } else { Duration::MAX };
        let mut party = watched(|place, config| config.mode(mode).timeout(timeout(place)));
        party.network.limit(2, NARROW_PATH);
        party.send_moves(60);
        let began = party.now;
        party.wait_for_the_end();
        assert_eq!(states(&party), vec![State::Stalled; 4]);
        assert!((STALL_TIME..2 * STALL_TIME).contains(&(party.now - began)));
        for guest in &party.guests {
            guest.assert_as_offline();
            assert!(guest.fed.iter().zip(&party.guests[0].fed).all(|(own, first)| own == first));
        }
    });
}

#[test]
fn a_player_who_answers_but_sends_no_input_stalls_the_game_at_its_start() {
    let mut party = Party::of(2, (1, CLEAN), |_, config| config.timeout(TIMEOUT)).in_real_time();
    party.guests[1].is_frozen = true;
    while !party.guests[0].peer.is_over() {
        party.guests[1].peer.update(Duration::ZERO, |_| unreachable!("no tick is due"));
        party.frame();
    }
    assert_eq!((party.guests[0].state(), party.guests[0].fed.len()), (State::Stalled, 0));
}

#[test]
fn a_spectator_who_gets_no_turns_ends_and_the_players_play_on() {
    in_both_modes(|mode| {
        let mut party = watched(|_, config| config.mode(mode));
        party.network.limit(SPECTATOR, NARROW_PATH);
        party.send_moves(60);
        party.wait_until(|party| party.guests[3].peer.is_over());
        party.play_until(party.guests[0].fed.len() + 5);
        assert_eq!(
            states(&party),
            [State::Playing, State::Playing, State::Playing, State::Stalled]
        );
        assert_eq!(party.guests[0].peer.status().members[3].link, Link::Gone);
    });
}

#[test]
fn a_player_who_has_finished_stops_waiting_for_a_spectator_and_ends_no_game() {
    let mut party = watched(|place, config| match place {
        0 => config.ticks(30),
        SPECTATOR => config.timeout(Duration::MAX),
        _ => config,
    });
    party.network.limit(SPECTATOR, NARROW_PATH);
    party.send_moves(60);
    party.wait_until(|party| party.guests[3].peer.is_over());
    let ticks = party.guests[1].fed.len();
    party.wait_until(|party| party.guests[1].fed.len() > ticks + 20);
    assert_eq!(states(&party), [State::Finished, State::Playing, State::Playing, State::CutOff]);
}

#[test]
fn a_spectator_whose_receipts_are_lost_is_still_fed() {
    let mut party = watched(|_, config| config.ticks(400).speed(10));
    // A receipt is shorter than a greeting or an input.
    party.network.limit(0, 30..=usize::MAX);
    party.wait_for_the_end();
    party.assert_agreed(400);
}

#[test]
fn a_spectator_waits_for_as_long_as_its_player_does() {
    let timeout = |place| if place == SPECTATOR { TIMEOUT } else { Duration::MAX };
    let mut party = watched(|place, config| config.ticks(30).timeout(timeout(place)));
    party.guests[2].is_frozen = true;
    party.wait(STALL_TIME + 2 * TIMEOUT);
    party.guests[2].is_frozen = false;
    party.wait_for_the_end();
    party.assert_agreed(30);
}

#[test]
fn silences_that_follow_each_other_are_no_stall() {
    let timeout = Duration::from_secs(3);
    let mut party = watched(|_, config| config.mode(Mode::Lockstep).ticks(30).timeout(timeout));
    // Only the short datagrams of the gaps between them arrive, so no turn does.
    (0..3).for_each(|place| party.network.limit(place, NARROW_PATH));
    party.send_moves(20);
    for _ in 0..4 {
        party.outage(&[0, 1, 2], timeout - Duration::from_millis(400));
        party.wait(Duration::from_millis(100));
    }
    assert!(party.guests[0].fed.len() < 30);
    (0..3).for_each(|place| party.network.limit(place, 0..=usize::MAX));
    party.wait_for_the_end();
    party.assert_agreed(30);
}

#[test]
fn one_tick_a_second_on_a_slow_path_is_no_stall() {
    let slow = Weather { delay_ms: 700, ..CLEAN };
    let mut party = Party::empty(1, slow).in_real_time();
    let run = Scenario::open("jobs", &["ticks_per_second=1".parse().unwrap()]).unwrap().start();
    for player in [0, 1] {
        let config = config(player, &[0, 1]).timeout(Duration::from_millis(500)).ticks(2);
        party.join(player, config, run.clone());
    }
    party.wait_for_the_end();
    party.assert_agreed(2);
}
