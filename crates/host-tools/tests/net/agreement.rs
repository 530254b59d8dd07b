//! All peers play the same ticks, with each command once.

use std::time::Duration;

use thorp_core::{Command, EventKind, Issuer, Refusal, Tick, Ticks};
use thorp_tools::{
    Instruction, Run, Timeline,
    net::{Config, Mode, NotSent, Peer, State},
};

use crate::{
    network::{CLEAN, LOSSY, Weather, address},
    party::{Fed, Guest, MODES, Party, SPECTATOR, config, village},
};

fn instruction(text: &str) -> Instruction {
    text.parse().unwrap()
}

fn rollbacks(party: &Party) -> u64 {
    party.awake().map(|guest| guest.peer.status().rollbacks).sum()
}

fn four_and_a_spectator_on_a_lossy_network(mode: Mode) -> Party {
    let mut party = Party::of(4, (7, LOSSY), |player, config| {
        let config = config.mode(mode).ticks(300);
        if player == 2 { config.spectator(address(SPECTATOR)) } else { config }
    });
    party.join(SPECTATOR, Config::watching(address(2)), village());
    party.play_until(240);
    party.wait_for_the_end();
    party.assert_agreed(300);

    assert!(party.guests[..4].iter().all(|guest| guest.sent > 100));
    let counts = party.network.counts();
    assert!((18..=22).contains(&(100 * counts.lost / counts.sent)), "{counts:?}");
    assert!(counts.repeated > 100 && counts.overtaken > 100, "{counts:?}");
    party
}

#[test]
fn four_peers_on_a_lossy_network_agree_in_lockstep() {
    let party = four_and_a_spectator_on_a_lossy_network(Mode::Lockstep);
    assert_eq!(rollbacks(&party), 0);
}

#[test]
fn four_peers_on_a_lossy_network_agree_with_rollback() {
    let party = four_and_a_spectator_on_a_lossy_network(Mode::Rollback);
    assert!(rollbacks(&party) > 100);
}

#[test]
fn each_player_may_have_its_own_mode_and_delay() {
    let mut party = Party::of(3, (8, LOSSY), |player, config| {
        config
            .mode(MODES[usize::from(player % 2)])
            .delay(Ticks([0, 1, 30][usize::from(player)]))
            .ticks(160)
    });
    party.play_until(80);
    party.wait_for_the_end();
    party.assert_agreed(160);
}

#[test]
fn a_scenario_ends_as_it_does_offline_and_nothing_rolls_back_for_it() {
    let mut offline = village();
    let mut scripted = 0;
    for _ in 0..1300 {
        offline.step(&mut ());
        scripted += offline.last_commands().len();
    }
    assert!(scripted > 0);

    let mut party = Party::of(2, (1, CLEAN), |_, config| config.ticks(1300).speed(50));
    party.wait_for_the_end();
    party.assert_agreed(1300);
    assert_eq!(party.guests[1].fed[1299].hash, offline.world().hash());
    assert_eq!(party.guests[1].peer.status().rollbacks, 0);
}

#[test]
fn hundreds_of_commands_in_one_tick_each_happen_once_and_in_order() {
    for mode in MODES {
        let mut party = Party::of(3, (2, LOSSY), |_, config| config.mode(mode).ticks(100));
        party.wait_until(|party| party.guests[0].fed.len() >= 5);
        for guest in &mut party.guests {
            assert!((0..500).all(|_| guest.send_numbered()));
        }
        party.wait_for_the_end();
        party.assert_agreed(100);
        assert!(party.guests.iter().all(|guest| guest.peer.unconfirmed() == 0));
    }
}

#[test]
fn equal_commands_are_not_taken_for_repeats() {
    let mut party = Party::of(2, (3, LOSSY), |_, config| config.ticks(60));
    for _ in 0..40 {
        party.guests[1].peer.send(Issuer::Player(1), Command::Custom { tag: 1, value: 9 }).unwrap();
        party.frame();
    }
    party.wait_for_the_end();
    assert_eq!(party.guests[0].numbers_of(1), [9; 40]);
}

#[test]
fn a_command_happens_after_the_delay() {
    for (mode, delay) in [(Mode::Lockstep, 0), (Mode::Lockstep, 4), (Mode::Rollback, 3)] {
        let mut party =
            Party::of(2, (4, CLEAN), |_, config| config.mode(mode).delay(Ticks(delay)).ticks(30));
        party.wait_until(|party| party.guests[1].fed.len() >= 10);
        let given_at = party.guests[1].peer.newest().world().tick().0 as usize;
        party.guests[1].send_numbered();
        party.wait_for_the_end();
        let is_own = |fed: &Fed| fed.commands.iter().any(|own| own.0 == Issuer::Player(1));
        let at = party.guests[0].fed.iter().position(is_own).unwrap();
        // The input for the coming tick may have left already, if that tick is waited for.
        let delay = delay as usize;
        assert!((delay..=delay + 1).contains(&(at - given_at)), "{at}, {given_at}");
    }
}

#[test]
fn only_rollback_shows_a_command_before_it_is_confirmed() {
    let bram = village().names().agent("bram").unwrap();
    let sleeps = |run: &Run| run.world().agent(bram).unwrap().is_asleep();
    for mode in MODES {
        let adjust = |_, config: Config| config.mode(mode).delay(Ticks(0)).timeout(Duration::MAX);
        let mut party = Party::of(2, (5, CLEAN), adjust);
        party.guests[1].peer.give(&instruction(r#"do = "sleep", agent = "bram""#)).unwrap();

        // The host answers, but no time passes for it, so it sends no input.
        party.guests[0].is_frozen = true;
        let is_shown = |party: &Party| sleeps(party.guests[1].peer.newest());
        while !is_shown(&party) && (mode == Mode::Rollback || party.now.as_secs() < 10) {
            party.guests[0].peer.update(Duration::ZERO, |_| unreachable!("no tick is due"));
            party.frame();
        }
        assert_eq!(is_shown(&party), mode == Mode::Rollback);
        assert!(!sleeps(party.guests[1].peer.confirmed()));

        party.guests[0].is_frozen = false;
        party.wait_until(|party| party.awake().all(|guest| sleeps(guest.peer.confirmed())));
    }
}

#[test]
fn a_prediction_has_all_that_has_arrived() {
    let slow = Weather { delay_ms: 500, ..CLEAN };
    let mut party = Party::of(3, (6, slow), |_, config| config.delay(Ticks(0)));
    let fed = |party: &Party| Vec::from_iter(party.awake().map(|guest| guest.fed.len()));
    party.play_until(30);
    party.wait_until(|party| party.guests.iter().all(|guest| guest.peer.unconfirmed() == 0));
    let last = fed(&party).into_iter().max().unwrap();
    party.wait_until(|party| fed(party).iter().all(|&ticks| ticks >= last));

    // With no more commands to come, every prediction must prove right.
    let mut predictions = Vec::new();
    while party.guests[0].fed.len() < last + 30 {
        party.frame();
        for guest in &party.guests {
            let newest = guest.peer.newest().world();
            let is_ahead = newest.tick().0 > guest.fed.len() as u64;
            predictions.extend(is_ahead.then(|| (newest.tick(), newest.hash())));
        }
    }
    party.wait_until(|party| party.guests[0].fed.len() >= last + 60);
    assert!(predictions.len() > 20 && rollbacks(&party) > 0);
    for (tick, hash) in predictions {
        assert_eq!(party.guests[0].fed[tick.0 as usize - 1].hash, hash);
    }
}

#[test]
fn ticks_follow_the_time_that_is_given() {
    let mut party = Party::of(2, (1, CLEAN), |_, config| config);
    party.wait_until(|party| party.guests[0].fed.len() >= 10);
    let (began, before) = (party.now, party.guests[0].fed.len());
    party.wait_until(|party| party.now >= began + Duration::from_secs(10));
    // A peer that takes itself to be ahead runs a tenth slower.
    assert!((85..=110).contains(&(party.guests[0].fed.len() - before)));
}

fn refusals(guest: &Guest) -> Vec<(Issuer, Refusal)> {
    let events = guest.fed.iter().flat_map(|fed| &fed.events);
    let refusal = |kind| match kind {
        EventKind::CommandRejected { issuer, refusal, .. } => Some((issuer, refusal)),
        _ => None,
    };
    events.filter_map(|event| refusal(event.kind)).collect()
}

#[test]
fn a_player_commands_its_faction_and_the_host_is_also_the_admin() {
    let mut party = Party::empty(1, CLEAN);
    party.join(1, config(1, &[1, 3]).ticks(20).spectator(address(SPECTATOR)), village());
    party.join(3, config(3, &[1, 3]).ticks(20), village());
    party.join(SPECTATOR, Config::watching(address(1)), village());
    let [host, guest, spectator] = &mut party.guests[..] else { unreachable!() };
    let issuers = [&host, &guest, &spectator].map(|guest| guest.peer.issuer());
    assert_eq!(issuers, [Some(Issuer::Admin), Some(Issuer::Player(3)), None]);

    let give = |guest: &mut Guest, text| guest.peer.give(&instruction(text));
    give(host, r#"do = "damage", agent = "dov", amount = 1"#).unwrap();
    give(host, r#"do = "sleep", agent = "cora", player = 1"#).unwrap();
    give(guest, r#"do = "sleep", agent = "dov""#).unwrap();
    give(guest, r#"do = "sleep", agent = "ada""#).unwrap();
    give(guest, r#"do = "damage", agent = "dov", amount = 1"#).unwrap();

    let custom = Command::Custom { tag: 0, value: 0 };
    assert_eq!(guest.peer.send(Issuer::Admin, custom), Err(NotSent::OtherSeat));
    assert_eq!(host.peer.send(Issuer::Player(3), custom), Err(NotSent::OtherSeat));
    assert_eq!(give(guest, r#"do = "rest", agent = "bram", player = 1"#), Err(NotSent::OtherSeat));
    assert_eq!(give(spectator, r#"do = "rest", agent = "ada""#), Err(NotSent::Spectator));
    let unreadable = give(guest, r#"do = "rest", agent = "dove""#).unwrap_err().to_string();
    assert!(unreadable.contains("there is no agent `dove`"), "{unreadable}");

    party.wait_for_the_end();
    party.assert_agreed(20);
    let expected = [
        (Issuer::Player(1), Refusal::OtherFaction),
        (Issuer::Player(3), Refusal::OtherFaction),
        (Issuer::Player(3), Refusal::NeedsAdmin),
    ];
    assert_eq!(refusals(&party.guests[2]), expected);
    let run = party.guests[2].peer.confirmed();
    let sleeps = |name| run.world().agent(run.names().agent(name).unwrap()).unwrap().is_asleep();
    assert_eq!(["ada", "cora", "dov"].map(sleeps), [false, false, true]);
    assert_eq!(party.guests[1].peer.send(Issuer::Player(3), custom), Err(NotSent::Over));
}

#[test]
fn a_spawn_has_its_name_and_its_settings_everywhere_and_in_a_timeline() {
    let mut party = Party::empty(1, CLEAN);
    party.join(0, config(0, &[0, 1]).ticks(20), village());
    let mut other =
        Peer::new(party.network.port(1), config(1, &[0, 1]).ticks(20), village()).unwrap();
    let name = "long".repeat(15);
    let spawn = instruction(r#"do = "spawn-node", item = "wood", amount = 7, priority = 9"#)
        .value("at", "[5, 5]")
        .text("name", &name);
    party.guests[0].peer.give(&spawn).unwrap();
    let again = party.guests[0].peer.give(&spawn).unwrap_err();
    assert!(again.to_string().ends_with("is taken"), "{again}");

    let mut timeline = Timeline::new(other.initial().clone());
    while !other.is_over() {
        party.frame();
        other.update(Duration::from_millis(25), |tick| {
            tick.play_on(&mut timeline, &mut |_| ()).unwrap();
            assert_eq!(timeline.run().world().hash(), tick.hash());
        });
    }
    assert_eq!((other.status().state, timeline.tick()), (State::Finished, Tick(20)));
    for run in [party.guests[0].peer.confirmed(), other.confirmed(), timeline.run()] {
        let node = run.world().node(run.names().node(&name).unwrap()).unwrap();
        assert_eq!(node.spec().get(thorp_core::NodeKey::Priority), 9_i16.into());
    }
}

#[test]
fn commands_past_the_limit_are_refused_at_once() {
    let mut party = Party::of(2, (1, CLEAN), |_, config| config);
    let guest = &mut party.guests[1];
    assert!((0..10_000).all(|_| guest.send_numbered()));
    let refusal = guest.peer.send(Issuer::Player(1), Command::Custom { tag: 1, value: 0 });
    assert_eq!((refusal, guest.peer.unconfirmed()), (Err(NotSent::Full), 10_000));
}
