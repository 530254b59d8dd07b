//! Waiting for the others, and refusing those with another game.

use std::net::{SocketAddr, UdpSocket};

use thorp_core::Ticks;
use thorp_tools::{
    Run, Scenario,
    net::{Config, Link, Peer, Seat, State, Transport},
};
use twox_hash::XxHash32;

use crate::{
    network::{CLEAN, LOSSY, address},
    party::{Guest, Party, SPECTATOR, config, village},
};

fn hamlet(file: &str, more: &str) -> Run {
    let text =
        format!("{more}\nkinds.villager = {{}}\nagents = [{{ kind = 'villager', at = [1, 1] }}]");
    Scenario::parse(file, &text).unwrap().start()
}

fn differences(guest: &Guest) -> Vec<&'static str> {
    let State::Refused(disagreement) = guest.state() else { panic!("{:#?}", guest.peer) };
    assert!(guest.fed.is_empty());
    disagreement.differences.iter().map(|difference| difference.what).collect()
}

fn links(guest: &Guest) -> Vec<Link> {
    guest.peer.status().members.iter().map(|member| member.link).collect()
}

#[test]
fn both_are_refused_with_what_differs() {
    let mut later = hamlet("a", "");
    later.step(&mut ());
    let cases = [
        (hamlet("a", "seed = 99"), &["seed", "starting hash"][..]),
        (hamlet("a", "rules.harvest_range = 9"), &["starting hash"]),
        (hamlet("a", "commands = [{ tick = 5, do = 'custom', tag = 1 }]"), &[SCENARIO]),
        (later, &["starting tick", "starting hash"]),
    ];
    for (run, expected) in cases {
        let mut party = Party::empty(1, LOSSY);
        party.join(0, config(0, &[0, 1]), hamlet("a", ""));
        party.join(1, config(1, &[0, 1]), run);
        party.wait_for_the_end();
        assert!(party.guests.iter().all(|guest| differences(guest) == expected), "{expected:?}");
    }
}

const SCENARIO: &str = "the scenario's names and commands";

#[test]
fn the_name_of_a_file_may_differ() {
    let mut party = Party::empty(1, CLEAN);
    party.join(0, config(0, &[0, 1]).ticks(3), hamlet("mine.toml", ""));
    party.join(1, config(1, &[0, 1]).ticks(3), hamlet("yours.toml", ""));
    party.wait_for_the_end();
    party.assert_agreed(3);
}

#[test]
fn other_players_or_a_mixed_up_address_are_refused() {
    let mut party = Party::empty(1, CLEAN);
    party.join(0, config(0, &[0, 1]), village());
    party.join(1, Config::player(2).peer(0, address(0)), village());
    party.wait_for_the_end();
    let expected = "the peer at 127.0.0.1:1001 has another game; \
                    its seat: player 1 here, player 2 there; players: 0 and 1 here, 0 and 2 there";
    assert_eq!(party.guests[0].state().to_string(), expected);
    assert_eq!(differences(&party.guests[1]), ["players"]);
}

#[test]
fn a_peer_of_the_first_network_version_is_refused() {
    let mut party = Party::empty(1, CLEAN);
    party.join(0, config(0, &[0, 1]), village());
    let mut datagram = b"THRN\x01 whatever it says".to_vec();
    datagram.extend(XxHash32::oneshot(0, &datagram).to_le_bytes());
    party.network.port(1).send(&datagram, address(0));
    party.wait_for_the_end();
    let message = party.guests[0].state().to_string();
    assert!(message.ends_with("network version: 3 here, 1 there"), "{message}");
}

#[test]
fn a_spectator_with_another_game_is_refused_and_the_players_play() {
    let mut party = Party::of(2, (1, CLEAN), |player, config| {
        if player == 1 { config.spectator(address(SPECTATOR)) } else { config }.ticks(10)
    });
    party.join(SPECTATOR, Config::watching(address(1)), hamlet("a", ""));
    party.wait_for_the_end();
    assert!(differences(&party.guests.remove(2)).contains(&SCENARIO));
    assert_eq!(links(&party.guests[1])[2], Link::Refused);
    party.assert_agreed(10);
}

#[test]
fn until_all_are_there_it_waits_and_anyone_may_start_again() {
    let (mut party, players) = (Party::empty(1, CLEAN), [0, 1, 2]);
    party.join(0, config(0, &players).ticks(10), village());
    party.join(1, config(1, &players), village());
    assert!(party.guests[0].send_numbered());
    (0..400).for_each(|_| party.frame());
    assert_eq!(party.guests[0].state(), State::Waiting);
    assert_eq!(links(&party.guests[0]), [Link::Connected, Link::Connected, Link::Awaited]);

    party.guests[1].is_frozen = true;
    party.wait_until(|party| links(&party.guests[0])[1] == Link::Awaited);
    party.join(1, config(1, &players).ticks(10), village());
    party.join(2, config(2, &players).ticks(10), village());
    party.wait_for_the_end();
    party.assert_agreed(10);
}

#[test]
fn one_who_still_waits_for_a_spectator_may_leave_and_come_back() {
    let (mut party, players) = (Party::empty(1, CLEAN), [0, 1]);
    party.join(0, config(0, &players).spectator(address(SPECTATOR)), village());
    party.join(1, config(1, &players).ticks(10), village());
    (0..40).for_each(|_| party.frame());
    drop(party.guests.remove(0));
    (0..40).for_each(|_| party.frame());
    assert_eq!(party.guests[0].state(), State::Waiting);

    party.join(0, config(0, &players).ticks(10), village());
    party.wait_for_the_end();
    party.assert_agreed(10);
}

#[test]
fn one_who_dies_just_before_the_last_arrives_may_start_again() {
    let (mut party, players) = (Party::empty(1, CLEAN), [0, 1, 2]);
    let join = |party: &mut Party, player| {
        party.join(player, config(player, &players).ticks(10), village());
        (0..20).for_each(|_| party.frame());
    };
    join(&mut party, 0);
    join(&mut party, 1);
    party.guests[1].is_frozen = true;
    (0..20).for_each(|_| party.frame());
    party.network.cut(1, 2);
    join(&mut party, 2);
    party.network.mend();
    join(&mut party, 1);
    party.wait_for_the_end();
    party.assert_agreed(10);
}

#[test]
fn the_status_names_all_and_measures_their_pings() {
    let mut party = Party::of(2, (1, CLEAN), |player, config| {
        if player == 1 { config.spectator(address(SPECTATOR)) } else { config }
    });
    party.join(SPECTATOR, Config::watching(address(1)), village());
    let pings = |guest: &Guest| guest.peer.status().members.iter().flat_map(|own| own.ping).count();
    party.wait_until(|party| party.guests.iter().map(pings).eq([1, 2, 1]));

    let rows = |guest: &Guest| {
        let members = guest.peer.status().members.into_iter();
        Vec::from_iter(members.map(|own| (own.seat, own.is_me, own.is_host, own.address)))
    };
    let (host, guest, spectator) = (Seat::Player(0), Seat::Player(1), Seat::Spectator);
    let at = |place| Some(address(place));
    assert_eq!(
        rows(&party.guests[1]),
        [
            (host, false, true, at(0)),
            (guest, true, false, None),
            (spectator, false, false, at(SPECTATOR))
        ]
    );
    assert_eq!(
        rows(&party.guests[2]),
        [(host, false, true, None), (guest, false, false, at(1)), (spectator, true, false, None)]
    );
}

/// None of these gets as far as sending.
#[test]
fn settings_that_make_no_game_are_refused() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let own = taken.local_addr().unwrap();
    let other = SocketAddr::new([127, 0, 0, 2].into(), own.port());
    let two = || Config::player(0).peer(1, other);
    let cases = [
        (Config::player(0), "a game has 2 to 4 players, not 1"),
        (config(0, &[0, 1, 2, 3, 4]), "a game has 2 to 4 players, not 5"),
        (config(0, &[0, 16]), "there is no player 16"),
        (two().peer(0, address(0)), "player 0 is given twice"),
        (two().spectator(other), "is given twice"),
        (two().peer(2, own), "both as this peer's address and as another's"),
        (two().peer(2, "[::1]:1".parse().unwrap()), "use IPv4 or IPv6 for both"),
        (two().peer(2, "127.0.0.1:0".parse().unwrap()), "nobody can be reached"),
        (two().delay(Ticks(31)), "at most 30 ticks"),
        (two().speed(0), "from 1 to 1000"),
        (two().timeout(std::time::Duration::ZERO), "at least 0.5 seconds"),
        (Config::watching(other).peer(1, address(1)), "only the player whom it watches"),
        (two(), "cannot listen on 127.0.0.1:"),
    ];
    for (config, expected) in cases {
        let message = Peer::bind(own, config, hamlet("a", "")).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_peer_can_be_kept_in_an_engines_shared_state() {
    let party = Party::of(2, (1, CLEAN), |_, config| config);
    let shared: &(dyn std::fmt::Debug + Send + Sync) = &party.guests[0].peer;
    assert!(format!("{shared:?}").contains("Waiting"));
}
