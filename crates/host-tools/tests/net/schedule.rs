//! A scenario's commands that repeat, in a game.

use thorp_tools::Scenario;

use crate::{
    network::LOSSY,
    party::{MODES, Party, config},
};

const WAGES: &str = "
items.coin = {}
kinds.hand = { movement = { wander_radius = 5 } }
agents = [{ name = 'hands', kind = 'hand', count = 3, at = [9, 9] }]
commands = [{ tick = 5, every = '2s', do = 'give', agent = 'hands', item = 'coin', amount = 1 }]
";

#[test]
fn each_round_happens_once_on_every_peer() {
    for mode in MODES {
        let mut party = Party::empty(3, LOSSY);
        for player in [0, 1] {
            let run = Scenario::parse("wages", WAGES).unwrap().start();
            party.join(player, config(player, &[0, 1]).mode(mode).ticks(100), run);
        }
        party.wait_for_the_end();
        party.assert_agreed(100);
        let world = party.guests[1].peer.confirmed().world().view();
        let coins = world.agents().flat_map(|agent| agent.pockets()).map(|(_, count)| count);
        assert_eq!(Vec::from_iter(coins), [5; 3]);
    }
}
