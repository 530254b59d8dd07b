//! The goal of sleep.

use serde::{Deserialize, Serialize};
use thorp_core::*;
use thorp_tools::{Loader, Run};

use crate::orchard::{agent, give, wait};

/// It sends everyone to sleep up to a tick, whatever they need.
#[derive(Clone, Serialize, Deserialize)]
struct Curfew {
    until: u64,
}

impl Game for Curfew {
    const NAME: &str = "curfew";
    type Policy = Self;
}

impl Policy for Curfew {
    const ID: PolicyId = PolicyId(2);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        if agent.world().tick().0 < agent.world().game::<Self>().unwrap().until {
            Goal::Sleep
        } else {
            standard
        }
    }
}

fn start(conduct: &str, until: u64) -> Run {
    let text = format!(
        "rules.conduct = '{conduct}'
        game.until = {until}
        items.nut.food.satiation = 30
        kinds.vole = {{ movement = {{}}, health = {{}}, satiation.rate = '-2/s' }}
        agents = [{{ name = 'vole', kind = 'vole', at = [9, 9] }}]
        nodes = [{{ item = 'nut', at = [12, 9], amount = 99 }}]"
    );
    Loader::of::<Curfew>().parse("", &text, &[]).unwrap().start()
}

fn sleeps_after(run: &mut Run, ticks: u32) -> bool {
    wait(run, ticks);
    agent(run, "vole").is_asleep()
}

#[test]
fn it_sleeps_for_just_as_long_as_that_is_the_goal() {
    for conduct in ["simple", "prudent"] {
        let run = &mut start(conduct, 50);
        assert_eq!([1, 48, 1].map(|ticks| sleeps_after(run, ticks)), [true, true, false]);
    }
}

#[test]
fn the_policy_ends_no_sleep_that_a_command_has_asked_for() {
    let run = &mut start("simple", 50);
    assert!(sleeps_after(run, 5));
    give(run, "do = 'sleep', agent = 'vole'").unwrap();
    assert!(sleeps_after(run, 100));
    give(run, "do = 'wake', agent = 'vole'").unwrap();
    assert!(!sleeps_after(run, 1));
}

#[test]
fn one_who_is_woken_carries_out_an_order_and_then_sleeps_again() {
    let run = &mut start("simple", 500);
    assert!(sleeps_after(run, 5));
    give(run, "do = 'wake', agent = 'vole'").unwrap();
    give(run, "do = 'move', agent = 'vole', to = [15, 9]").unwrap();
    assert_eq!([5, 40].map(|ticks| sleeps_after(run, ticks)), [false, true]);
    assert_eq!(agent(run, "vole").position(), Point::whole(15, 9));
}

#[test]
fn one_who_starves_gets_up_to_eat() {
    for conduct in ["simple", "prudent"] {
        let mut run = start(conduct, 100_000);
        wait(&mut run, 3000);
        let eaten = run.world().view().ledger(run.names().item("nut").unwrap()).unwrap().eaten;
        assert!(agent(&run, "vole").is_alive() && eaten > 5, "{conduct}: {eaten}");
    }
}
