//! Peers that build, cancel and set targets in one valley.

use thorp_tools::{Scenario, net::Mode};

use crate::{
    network::LOSSY,
    party::{MODES, Party, config},
};

#[test]
fn peers_agree_while_both_run_the_economy() {
    let orders = [
        (1, r#"do = "build", plan = "lodge", at = [60, 50], name = "hut""#),
        (0, r#"do = "set-job", agent = "porter-1", job = ["builder", "porter"]"#),
        (
            0,
            r#"do = "spawn-store", at = [70, 50], recipes = ["plank"], capacity = { log = 9, plank = 9 }"#,
        ),
        (1, r#"do = "set-target", item = "plank", amount = 5"#),
        (1, r#"do = "cancel", store = "hut""#),
    ];
    for mode in MODES {
        let mut party = Party::empty(3, LOSSY);
        for player in [0, 1] {
            let run = Scenario::open("valley", &[]).unwrap().start();
            party.join(player, config(player, &[0, 1]).mode(mode).ticks(300), run);
        }
        for (nth, (player, order)) in orders.into_iter().enumerate() {
            party.wait_until(|party| party.guests[player].fed.len() > 40 * nth);
            party.give_late(player, &order.parse().unwrap());
        }
        party.wait_for_the_end();
        party.assert_agreed(300);

        let guest = &party.guests[1];
        let count = |name| {
            guest.fed.iter().flat_map(|fed| &fed.events).filter(|it| it.kind.name() == name).count()
        };
        assert_eq!(["site-placed", "site-cancelled", "command-rejected"].map(count), [1, 1, 0]);
        assert!(count("batch-made") > 0);
        assert_eq!(guest.peer.status().rollbacks > 0, mode == Mode::Rollback);
    }
}
