//! What a game reads beside the rules: velocities, and the views as `{:?}` prints them.

use thorp_core::Point;
use thorp_tools::Scenario;

const LANE: &str = "
items.ore = {}
kinds.walker = { autonomous = false, health = {}, movement = { walk = '3.3/s' } }
agents = [{ kind = 'walker', at = [1, 1] }]
nodes = [{ item = 'ore', at = [5, 6], amount = 7 }]
stores = [{ at = [8, 9], capacity.ore = 9, stock.ore = 2 }]
commands = [{ tick = 0, do = 'move', agent = 'walker-1', to = [30, 7] }]
";

#[test]
fn a_velocity_is_the_move_of_the_next_tick_up_to_the_last_and_then_nothing() {
    for land in ["", "terrain.areas = [{ ground = 'wall', within = [[10, 0], [12, 20]] }]"] {
        let mut run = Scenario::parse("lane", &format!("{LANE}{land}")).unwrap().start();
        run.step(&mut ());
        for _ in 0..300 {
            let walker = run.world().view().agents().next().unwrap();
            let (id, foreseen) = (walker.id(), walker.position() + walker.velocity());
            run.step(&mut ());
            assert_eq!(run.world().agent(id).unwrap().position(), foreseen, "{land}");
        }
        assert_eq!(run.world().view().agents().next().unwrap().position(), Point::new(30, 7));
    }
}

#[test]
fn each_view_prints_what_it_is_known_by() {
    let lane = Scenario::parse("lane", LANE).unwrap();
    let world = lane.world().view();
    let (agent, node, store) = (world.agents().next(), world.nodes().next(), world.stores().next());
    let text = format!("{world:?} {agent:?} {node:?} {store:?}");
    for part in
        ["agents: 1", "position: [1, 1]", "health: 100", "amount: 7", "position: [8, 9]", ": 2}"]
    {
        assert!(text.contains(part), "{part}: {text}");
    }
}
