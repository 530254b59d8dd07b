//! The words of things, and their homes.

use thorp_core::{Num, Point, Refusal};
use thorp_tools::Run;

use crate::orchard::*;

const TEXT: &str = "
items.ore = {}
kinds.serf.movement.wander_radius = 3
agents = [{ name = 'serf', kind = 'serf', at = [9, 9], count = 2, word = 1 }]
nodes = [{ item = 'ore', at = [1, 1], amount = 1, word = 2 }]
stores = [{ name = 'shed', at = [1, 1], word = 3 }]
";

fn words(run: &Run) -> Vec<u32> {
    let world = run.world().view();
    let of_sites = world.nodes().map(|it| it.word()).chain(world.stores().map(|it| it.word()));
    world.agents().map(|it| it.word()).chain(of_sites).collect()
}

#[test]
fn things_start_with_their_words_and_keep_them_through_a_save() {
    let mut run = plain(TEXT);
    for spawn in [
        "do = 'spawn-agent', kind = 'serf'",
        "do = 'spawn-node', item = 'ore', amount = 1",
        "do = 'spawn-store'",
    ] {
        give(&mut run, &format!("{spawn}, at = [2, 2], word = 9")).unwrap();
    }
    assert_eq!(words(&Run::from_save(&save(&run)).unwrap()), [1, 1, 9, 2, 9, 3, 9]);
}

#[test]
fn a_stores_word_is_set_and_goes_with_the_store() {
    let mut run = plain(TEXT);
    give(&mut run, "do = 'set-word', store = 'shed', value = 4").unwrap();
    assert_eq!(words(&run), [1, 1, 2, 4]);
    give(&mut run, "do = 'remove', store = 'shed'").unwrap();
    wait(&mut run, 1);
    give(&mut run, "do = 'spawn-store', at = [2, 2]").unwrap();
    assert_eq!(words(&run), [1, 1, 2, 0]);
}

#[test]
fn only_a_scenario_that_gives_a_store_a_word_has_room_for_them() {
    let (without, set) =
        (TEXT.replace(", word = 3", ""), "do = 'set-word', store = 'shed', value = 4");
    assert_eq!(give(&mut plain(&without), set), Err(Refusal::WrongTarget.into()));
    let mut run = plain(&format!("{without}commands = [{{ tick = 0, {set} }}]"));
    wait(&mut run, 1);
    assert_eq!(words(&run), [1, 1, 2, 4]);
}

#[test]
fn an_agent_wanders_around_its_new_home() {
    let (mut run, home) = (plain(TEXT), Point::whole(40, 30));
    give(&mut run, "do = 'set-home', agent = 'serf-1', at = [40, 30], player = 0").unwrap();
    wait(&mut run, 600);
    let serf = agent(&run, "serf-1");
    assert!(serf.home() == home && serf.position().is_within(Num::whole(5), home));
    let outside = give(&mut run, "do = 'set-home', agent = 'serf-1', at = [400, 30]");
    assert_eq!(outside, Err(Refusal::OutsideWorld.into()));
}
