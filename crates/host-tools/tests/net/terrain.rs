//! Peers that paint the ground under each other's agents.

use thorp_tools::{Instruction, Scenario, net::Mode};

use crate::{
    network::LOSSY,
    party::{MODES, Party, config},
};

#[test]
fn peers_agree_while_the_host_paints_walls() {
    for mode in MODES {
        let mut party = Party::empty(3, LOSSY);
        for player in [0, 1] {
            let run = Scenario::open("terrain", &[]).unwrap().start();
            party.join(player, config(player, &[0, 1]).mode(mode).ticks(200), run);
        }
        for (nth, ground) in ["wall", "ford", "water", "road", "wall"].into_iter().enumerate() {
            party.wait_until(|party| party.guests[0].fed.len() > 25 * nth);
            let x = 30 + 4 * nth;
            let within = format!("[[{x}, 20], [{}, 40]]", x + 6);
            let paint = Instruction::new("paint").text("ground", ground).value("within", within);
            party.give_late(0, &paint);
        }
        party.wait_for_the_end();
        party.assert_agreed(200);

        let guest = &party.guests[1];
        let events = guest.fed.iter().flat_map(|fed| &fed.events);
        assert_eq!(events.filter(|event| event.kind.name() == "painted").count(), 5);
        assert_eq!(guest.peer.status().rollbacks > 0, mode == Mode::Rollback);
    }
}
