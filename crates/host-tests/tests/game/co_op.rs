//! Factions with names, and with several players.

use thorp_core::{Faction, Issuer, Refusal, Thing};
use thorp_tools::{Instruction, NotGiven, Run, Scenario};

use crate::orchard::{give, plain, save};

const TEXT: &str = "
factions.north = { number = 0, players = [0, 1] }
factions.south = { number = 2, players = [3] }
items.log = {}
plans.hut = { needs = { log = 1 }, time = '1s' }
kinds.serf = {}
agents = [
    { name = 'north', kind = 'serf', at = [1, 1], faction = 'north' },
    { name = 'one', kind = 'serf', at = [1, 1], faction = 1 },
    { name = 'south', kind = 'serf', at = [1, 1], faction = 'south' },
    { name = 'four', kind = 'serf', at = [1, 1], faction = 4 },
]";

#[test]
fn each_player_commands_its_faction_and_no_other_also_after_a_load() {
    let mut run = Run::from_save(&save(&plain(TEXT))).unwrap();
    for (player, own) in [(0, "north"), (1, "north"), (2, "none"), (3, "south"), (4, "four")] {
        for agent in ["north", "one", "south", "four"] {
            let given =
                give(&mut run, &format!("do = 'wake', agent = '{agent}', player = {player}"));
            assert_eq!(given.err(), (agent != own).then_some(Refusal::OtherFaction.into()));
        }
    }
    assert_eq!(
        (run.names().faction("south"), &*run.names().of_faction(Faction(4))),
        (Some(Faction(2)), "4")
    );
}

#[test]
fn a_players_site_and_target_are_those_of_its_faction() {
    let mut run = plain(TEXT);
    let Ok(Some(Thing::Store(site))) =
        give(&mut run, "do = 'build', plan = 'hut', at = [5, 5], player = 1")
    else {
        panic!()
    };
    assert_eq!(run.world().store(site).unwrap().faction(), Some(Faction(0)));
    let refused = Err(NotGiven::Refused(Refusal::OtherFaction));
    assert_eq!(give(&mut run, "do = 'build', plan = 'hut', at = [5, 5], player = 2"), refused);

    let targets = [0, 1].map(|player| {
        let mut run = run.clone();
        give(&mut run, &format!("do = 'set-target', item = 'log', amount = 3, player = {player}"))
            .unwrap();
        run.world().hash()
    });
    assert!(targets[0] == targets[1] && targets[0] != run.world().hash());
}

#[test]
fn a_command_is_described_by_the_factions_name() {
    let mut run = plain(TEXT);
    give(&mut run, "do = 'spawn-agent', kind = 'serf', at = [2, 2], faction = 2").unwrap();
    let words = Instruction::of(Issuer::Admin, run.commands_since_step()[0].1, &run);
    assert_eq!(words.get("faction").as_deref(), Some("south"));
}

#[test]
fn names_alone_leave_the_world_as_it_was() {
    assert_eq!(plain("factions.north.number = 0").world().hash(), plain("").world().hash());
}

#[test]
fn mistakes_are_named() {
    for (right, wrong, problem) in [
        ("players = [3]", "players = [3, 1]", "player 1 commands `north` already"),
        ("players = [3]", "players = [16]", "from 0 to 15"),
        ("players = [3]", "players = []", "at least one player"),
        ("number = 2", "number = 0", "`north` has this number already"),
        ("factions.south", "factions.2", "must not be a number"),
        ("faction = 'south'", "faction = 'sout'", "did you mean `south`"),
    ] {
        let error = Scenario::parse("", &TEXT.replace(right, wrong)).unwrap_err();
        assert!(error.problem().contains(problem) && error.line().is_some(), "{error}");
    }
}
