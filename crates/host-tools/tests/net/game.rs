//! The example game over the network: its own state is rolled back, compared, and named when it differs.

#[path = "../../../../examples/homestead/src/lib.rs"]
#[allow(dead_code, unreachable_pub, reason = "it is the library of another package")]
pub(crate) mod homestead;

use std::process;

use homestead::{Homestead, LOADER, RING_THE_BELL};
use thorp_core::{Command, Issuer, Point, economy};
use thorp_tools::{Run, Scenario, net::State};

use crate::{
    network::LOSSY,
    party::{Guest, Party, config},
};

pub(crate) const TEXT: &str = include_str!("../../../../examples/homestead/assets/homestead.toml");

fn game(run: &Run) -> &Homestead {
    run.world().view().game().unwrap()
}

/// Two players, shortly before a night, with a house that has just been built.
fn party(ticks: u64) -> Party {
    let mut run = LOADER.parse("homestead", TEXT, &[]).unwrap().start();
    run.give(
        &"do = 'build', plan = 'house', at = [70, 28], name = 'house'".parse().unwrap(),
        &mut (),
    )
    .unwrap();
    run.give(
        &"do = 'give', store = 'house', item = 'plank', amount = 10".parse().unwrap(),
        &mut (),
    )
    .unwrap();
    (0..1760).for_each(|_| run.step(&mut ()));
    let mut party = Party::empty(3, LOSSY);
    [0, 1].into_iter().for_each(|it| party.join(it, config(it, &[0, 1]).ticks(ticks), run.clone()));
    party
}

#[test]
fn it_is_the_valley_with_no_warning() {
    let valley = Scenario::built_in_text("valley").unwrap();
    assert!(TEXT.contains(valley.split_once("prudent\"\n").unwrap().1));
    assert_eq!(LOADER.parse("homestead", TEXT, &[]).unwrap().warnings(), []);
}

#[test]
fn two_copies_stay_in_step_on_the_lossy_network_with_rollback() {
    let mut party = party(150);
    let start = party.guests[0].peer.initial().clone();
    while party.guests[0].fed.len() < 100 {
        for (player, guest) in
            (0..).zip(&mut party.guests).filter(|(_, it)| it.peer.unconfirmed() < 3)
        {
            let [x, y] = [0; 2].map(|_| party.dice.below(3) as i16 - 1);
            let (agent, direction) =
                (game(&start).avatars[usize::from(player)], Point::whole(x, y));
            let command = match party.dice.below(8) {
                0 => RING_THE_BELL,
                1 => economy::Command::Build {
                    plan: game(&start).house,
                    at: Point::whole(50 + x, 50),
                    faction: None,
                }
                .into(),
                _ => Command::Steer { agent, direction, run: false },
            };
            guest.peer.send(Issuer::Player(player), command).unwrap();
        }
        party.frame();
    }
    party.wait_for_the_end();
    let [host, guest] = &party.guests[..] else { panic!() };
    host.assert_as_offline();
    assert!(
        [host.state(), guest.state()] == [State::Finished, State::Finished]
            && host.fed.len() == 150
            && host.fed == guest.fed
    );

    assert!(party.guests.iter().map(|it| it.peer.status().rollbacks).sum::<u64>() > 5);
    let (before, after) = (start.world().view(), party.guests[1].peer.confirmed().world().view());
    assert_eq!(
        after.agents().count(),
        before.agents().count() + 1,
        "the bell has brought a newcomer"
    );
    assert!(
        after.agents().any(|it| it.is_asleep()) && after.stores().count() > before.stores().count()
    );
    let place =
        |world: thorp_core::View<'_>| world.agent(game(&start).avatars[1]).unwrap().position();
    assert_ne!(place(after), place(before));
}

#[test]
fn a_desync_in_its_own_state_is_named_by_field_by_the_stock_command() {
    let mut party = party(1000);
    party.wait_until(|party| party.guests[1].fed.len() >= 10);
    party.guests[1].peer.plant_desync(RING_THE_BELL).unwrap();
    party.wait_for_the_end();

    let recording = |guest: &Guest| {
        let State::Desynced(desync) = guest.state() else { panic!("{:#?}", guest.peer) };
        desync.recording.unwrap()
    };
    let diff = process::Command::new(env!("CARGO_BIN_EXE_thorp"))
        .arg("diff")
        .args(party.guests.iter().map(recording))
        .output();
    let text = String::from_utf8(diff.unwrap().stdout).unwrap();
    let ["tick", _, "game.score", here, "!=", there] =
        Vec::from_iter(text.lines().next().unwrap().split(' '))[..]
    else {
        panic!("{text}")
    };
    assert_eq!(here.parse::<u32>().unwrap(), there.parse::<u32>().unwrap() + 25);
}
