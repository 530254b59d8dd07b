//! Players who vanish or leave, and games that go on from a save.

use std::time::Duration;

use thorp_core::{Tick, Ticks};
use thorp_tools::{
    Run,
    net::{Config, Link, Member, Mode, Seat, State},
};

use crate::{
    network::{CLEAN, LOSSY, address},
    party::{Guest, MODES, Party, SPECTATOR, config, village},
};

fn member(guest: &Guest, seat: Seat) -> Member {
    guest.peer.status().members.into_iter().find(|member| member.seat == seat).unwrap()
}

/// All who are awake have played the same first tick without the player, and what it had seen
/// confirmed of its own commands is a start of what they have.
fn left_at(party: &Party, player: u8) -> Tick {
    let members: Vec<_> = party.awake().map(|guest| member(guest, Seat::Player(player))).collect();
    assert!(members.iter().all(|own| (own.link, own.left_at) == (Link::Gone, members[0].left_at)));
    let numbers = party.awake().next().unwrap().numbers_of(player);
    assert_eq!(numbers, Vec::from_iter(0..numbers.len() as i64));
    members[0].left_at.unwrap()
}

#[test]
fn last_commands_that_reached_only_one_player_happen_for_all() {
    for mode in MODES {
        let mut party = Party::of(3, (1, CLEAN), |_, config| config.mode(mode).ticks(90));
        party.play_until(20);
        party.network.cut(2, 0);
        party.guests[2].send_numbered();
        party.wait_until(is_silent);
        party.guests[2].is_frozen = true;
        let known = party.guests[1].fed.clone();
        assert!(party.guests[1].numbers_of(2).len() > party.guests[0].numbers_of(2).len());

        party.play_until(60);
        party.wait_for_the_end();
        party.assert_agreed(90);
        assert!(party.guests[0].fed.starts_with(&known));
        assert!(left_at(&party, 2).0 >= known.len() as u64);
    }
}

fn is_silent(party: &Party) -> bool {
    member(&party.guests[0], Seat::Player(2)).link == Link::Silent
}

/// The second goes at any time around the regrouping after the first.
fn two_vanish_on_a_lossy_network(mode: Mode, seed: u64) {
    let mut party = Party::of(4, (seed, LOSSY), |_, config| config.mode(mode).ticks(110));
    party.play_until(15);
    let first = party.dice.below(4) as u8;
    let second = (first + 1 + party.dice.below(3) as u8) % 4;
    party.guests[usize::from(first)].is_frozen = true;
    for _ in 0..150 + party.dice.below(400) {
        party.frame();
    }
    party.guests[usize::from(second)].is_frozen = true;
    party.play_until(70);
    party.wait_for_the_end();
    party.assert_agreed(110);
    assert!(left_at(&party, first) <= left_at(&party, second));
}

/// `THORP_NET_SEEDS` makes it a longer search.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("THORP_NET_SEEDS").map_or(2, |count| count.parse().unwrap())
}

#[test]
fn the_rest_agree_after_two_vanish_in_lockstep() {
    seeds().for_each(|seed| two_vanish_on_a_lossy_network(Mode::Lockstep, seed));
}

#[test]
fn the_rest_agree_after_two_vanish_with_rollback() {
    seeds().for_each(|seed| two_vanish_on_a_lossy_network(Mode::Rollback, seed + 1000));
}

#[test]
fn the_last_player_goes_on_alone_from_any_frame() {
    for (mode, delay, frames) in
        [(Mode::Rollback, 0, 0), (Mode::Rollback, 2, 3), (Mode::Lockstep, 0, 1)]
    {
        let mut party =
            Party::of(2, (1, CLEAN), |_, config| config.mode(mode).delay(Ticks(delay)).ticks(40));
        party.play_until(10);
        (0..frames).for_each(|_| party.frame());
        party.guests[0].is_frozen = true;
        party.play_until(30);
        party.wait_for_the_end();
        party.assert_agreed(40);
        left_at(&party, 0);
    }
}

#[test]
fn a_player_who_leaves_is_not_waited_for() {
    let timeout = Duration::MAX;
    let mut party = Party::of(3, (1, CLEAN), |_, config| config.timeout(timeout).ticks(60));
    party.play_until(20);
    party.guests.remove(1);
    party.wait_for_the_end();
    party.assert_agreed(60);
    left_at(&party, 1);
}

#[test]
fn a_player_with_fewer_ticks_to_play_leaves_the_others_playing() {
    let mut party =
        Party::of(3, (1, LOSSY), |player, config| config.ticks([80, 80, 20][usize::from(player)]));
    party.wait_for_the_end();
    let early = party.guests.remove(2);
    party.assert_agreed(80);
    assert_eq!((early.state(), &early.fed[..]), (State::Finished, &party.guests[0].fed[..20]));
}

#[test]
fn a_short_silence_loses_nobody() {
    let mut party = Party::of(3, (1, CLEAN), |_, config| config.ticks(60));
    party.play_until(20);
    party.guests[2].is_frozen = true;
    party.wait_until(is_silent);
    party.guests[2].is_frozen = false;
    party.wait_for_the_end();
    party.assert_agreed(60);
    assert_eq!(member(&party.guests[0], Seat::Player(2)).left_at, None);
}

#[test]
fn a_player_who_wakes_up_or_starts_again_is_told_that_the_game_went_on() {
    let mut party = Party::of(3, (1, CLEAN), |_, config| config);
    party.play_until(10);
    party.guests[2].is_frozen = true;
    party.play_until(40);
    party.guests[2].is_frozen = false;
    party.wait_until(|party| party.guests[2].peer.is_over());
    party.join(2, config(2, &[0, 1, 2]), village());
    party.wait_until(|party| party.guests[3].peer.is_over());

    party.play_until(60);
    let states: Vec<State> = party.guests.iter().map(Guest::state).collect();
    assert_eq!(states, [State::Playing, State::Playing, State::CutOff, State::CutOff]);
    assert_eq!(member(&party.guests[0], Seat::Player(1)).link, Link::Connected);
}

#[test]
fn a_player_who_wakes_after_the_end_confirms_nothing_that_the_others_lack() {
    let mut party = Party::of(3, (1, CLEAN), |_, config| config.ticks(40));
    party.play_until(10);
    party.guests[2].is_frozen = true;
    party.wait_for_the_end();
    party.guests[2].is_frozen = false;
    assert!(party.guests[2].send_numbered());
    party.wait_for_the_end();
    assert_eq!(party.guests[2].state(), State::CutOff);
    assert!(party.guests[0].fed.starts_with(&party.guests[2].fed));
}

#[test]
fn after_a_long_pause_old_inputs_confirm_nothing_even_if_the_notice_was_lost() {
    let mut party = Party::of(3, (1, CLEAN), |_, config| config);
    party.play_until(10);
    party.guests[2].is_frozen = true;
    party.wait_until(is_silent);
    // As when its socket is full.
    party.network.cut(0, 2);
    party.network.cut(1, 2);
    party.play_until(40);
    party.network.mend();

    let known = party.guests[2].fed.len();
    party.guests[2].peer.update(std::time::Duration::from_secs(9), |_| panic!("it was dropped"));
    party.guests[2].is_frozen = false;
    party.wait_until(|party| party.guests[2].peer.is_over());
    assert_eq!((party.guests[2].state(), party.guests[2].fed.len()), (State::CutOff, known));
}

#[test]
fn a_player_who_hears_nobody_does_not_end_the_game_of_the_others() {
    let mut party = Party::of(3, (1, CLEAN), |_, config| config.ticks(60));
    party.play_until(10);
    party.network.cut(0, 2);
    party.network.cut(1, 2);
    party.wait_for_the_end();
    party.guests[2].is_frozen = true;
    party.assert_agreed(60);
    left_at(&party, 2);
}

#[test]
fn of_two_who_cannot_reach_each_other_one_goes_on_with_the_rest() {
    let mut party = Party::of(4, (1, CLEAN), |_, config| config.ticks(60));
    party.play_until(10);
    party.network.cut(1, 3);
    party.network.cut(3, 1);
    party.wait_for_the_end();
    for guest in &mut party.guests {
        guest.is_frozen = guest.state() == State::CutOff;
    }
    assert_eq!(party.awake().count(), 3);
    party.assert_agreed(60);
}

fn watched(ticks: u64) -> Party {
    let mut party = Party::of(3, (1, CLEAN), |player, config| {
        if player == 0 { config.spectator(address(SPECTATOR)) } else { config }
            .ticks(ticks)
            .speed(4)
    });
    party.join(SPECTATOR, Config::watching(address(0)), village());
    party.play_until(20);
    party
}

#[test]
fn a_spectator_who_falls_behind_holds_nobody_up_and_catches_up() {
    let mut party = watched(200);
    party.network.cut(0, SPECTATOR);
    party.play_until(150);
    assert!(party.guests[3].fed.len() < 40);
    party.network.mend();
    party.wait_for_the_end();
    party.assert_agreed(200);
}

#[test]
fn a_spectator_sees_a_player_go_and_is_cut_off_with_its_own() {
    let mut party = watched(u64::MAX);
    party.guests[1].is_frozen = true;
    party.wait_until(|party| party.awake().all(|guest| guest.fed.len() >= 80));
    left_at(&party, 1);
    party.guests[0].is_frozen = true;
    party.wait_until(|party| party.guests[3].peer.is_over());
    assert_eq!(party.guests[3].state(), State::CutOff);
    assert!(party.guests[0].fed.starts_with(&party.guests[3].fed[..60]));
}

#[test]
fn a_spectator_who_falls_too_far_behind_is_cut_off() {
    let mut party = Party::of(2, (1, CLEAN), |player, config| {
        let config = config.speed(1000).timeout(Duration::MAX);
        if player == 0 { config.spectator(address(SPECTATOR)) } else { config }
    });
    party.join(SPECTATOR, Config::watching(address(0)).timeout(Duration::MAX), village());
    party.wait_until(|party| !party.guests[2].fed.is_empty());
    party.guests.remove(1);
    party.network.cut(0, SPECTATOR);
    party.wait_until(|party| member(&party.guests[0], Seat::Spectator).link == Link::Gone);
    assert!(party.guests[0].fed.len() > party.guests[1].fed.len() + 4096);
    party.network.mend();
    party.wait_until(|party| party.guests[1].peer.is_over());
    assert_eq!([0, 1].map(|nth| party.guests[nth].state()), [State::Playing, State::CutOff]);
}

#[test]
fn a_player_who_has_finished_keeps_the_turns_that_its_spectator_lacks() {
    let mut party = Party::of(2, (1, CLEAN), |player, config| {
        let config = config.speed(1000).ticks(1000).timeout(Duration::MAX);
        if player == 0 { config.spectator(address(SPECTATOR)) } else { config }
    });
    party.join(SPECTATOR, Config::watching(address(0)).timeout(Duration::MAX), village());
    party.wait_until(|party| !party.guests[0].fed.is_empty());
    party.network.cut(0, SPECTATOR);
    party.wait_until(|party| party.guests[1].peer.is_over());
    party.wait(Duration::from_secs(5));
    party.network.mend();
    party.wait_for_the_end();
    party.assert_agreed(1000);
}

#[test]
fn of_two_players_who_lose_each_other_each_goes_on_alone() {
    let mut party = Party::of(2, (1, CLEAN), |_, config| config.ticks(40));
    party.play_until(10);
    party.guests[1].is_frozen = true;
    party.play_until(30);
    party.guests[1].is_frozen = false;
    party.wait_for_the_end();
    for (guest, other) in party.guests.iter().zip([1, 0]) {
        assert_eq!(guest.state(), State::Finished);
        assert!(member(guest, Seat::Player(other)).left_at.is_some());
    }
}

#[test]
fn a_spectator_who_vanishes_is_reported() {
    let mut party = watched(300);
    party.guests[3].is_frozen = true;
    party.wait_for_the_end();
    party.assert_agreed(300);
    assert_eq!(member(&party.guests[0], Seat::Spectator).link, Link::Gone);
}

#[test]
fn other_players_go_on_from_the_saves_of_a_game() {
    let mut first = Party::of(2, (1, CLEAN), |_, config| config.ticks(40));
    first.play_until(30);
    first.wait_for_the_end();
    let load = |guest: &Guest| {
        let mut bytes = Vec::new();
        guest.peer.confirmed().save(&mut bytes).unwrap();
        Run::from_save(&bytes).unwrap()
    };
    let saves = [load(&first.guests[0]), load(&first.guests[1])];
    let mut script = village();
    (0..40).for_each(|_| script.step(&mut ()));
    assert!(saves[1].has_same_commands_to_come(&script));

    let (mut second, players) = (Party::empty(2, CLEAN), [1, 2, 3]);
    for player in players {
        let run = saves[usize::from(player % 2)].clone();
        second.join(player, config(player, &players).ticks(40), run);
    }
    second.play_until(20);
    second.wait_for_the_end();
    second.assert_agreed(40);
    assert_eq!(second.guests[0].peer.initial().world().hash(), first.guests[0].fed[39].hash);
    assert_eq!(second.guests[2].peer.confirmed().world().tick(), Tick(80));
}
