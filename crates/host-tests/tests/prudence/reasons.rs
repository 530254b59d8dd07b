//! Why a hungry agent is not eating, under either conduct, and what the report says of simple conduct.

use thorp_core::{Conduct, NoMeal, TurnedDown};
use thorp_tools::{
    analysis::Survey,
    report::{self, Speed, Tally},
};

use crate::tale::{Tale, scenario};

const HUNGRY: &str = "
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10], satiation = 0 }]
nodes = [{ name = 'seam', item = 'ore', at = [20, 10], amount = 0, max = 9 }]
stores = [{ name = 'camp', at = [90, 10], capacity = { ore = 9, bread = 9 }, stock.bread = 9 }]
";

fn explanation(tale: &Tale) -> String {
    let mut text = Vec::new();
    report::write_explanation(&tale.ada(), tale.run.names(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_starving_agent_says_first_why_it_is_not_eating() {
    let told = |command: &str| format!("commands=[{{ tick = 0, do = {command} }}]");
    for &conduct in Conduct::ALL {
        for (setting, why) in [
            ("items.bread.food={ energy = 1 }", NoMeal::NoFood),
            ("stores.camp.stock={}", NoMeal::Empty),
            ("items.bread.food.health=-100", NoMeal::Harmful),
            ("stores.camp.faction=1", NoMeal::NotItsOwn),
            ("kinds.folk.movement.walk=0", NoMeal::Unreachable),
            (
                "terrain.areas=[{ ground = 'wall', within = [[50, 0], [52, 60]] }]",
                NoMeal::Unreachable,
            ),
            (&told("'claim', store = 'camp'"), NoMeal::Claimed),
            (&told("'threat', agent = 'ada', duration = '1min'"), NoMeal::InCombat),
            (&told("'move', agent = 'ada', to = [30, 10]"), NoMeal::Ordered),
            ("kinds.folk.autonomous=false", NoMeal::NotAutonomous),
        ] {
            let tale = Tale::new(conduct, HUNGRY, &[setting]).after(2);
            assert_eq!(tale.ada().why_no_meal(), Some(why), "{conduct}: {setting}");
            let first_line =
                format!("ada at tick 20: starving, and not eating: {why}\nMeanwhile: ");
            assert!(explanation(&tale).starts_with(&first_line), "{}", explanation(&tale));
        }
        let on_her_way = Tale::new(conduct, HUNGRY, &[]).after(2);
        assert!(
            explanation(&on_her_way).lines().next().unwrap().contains("to food for its satiation")
        );
    }
}

#[test]
fn one_who_saves_her_medicine_says_so() {
    let text = "
items.balm.food = { health = 60, satiation = 2 }
agents = [{ name = 'ada', kind = 'folk', at = [10, 10], satiation = 29, pockets.balm = 9 }]
nodes = [{ item = 'bread', at = [15, 10], amount = 0, max = 5, regrow = '60s' }]
";
    assert_eq!(Tale::prudent(text, &[], 12).ada().why_no_meal(), Some(NoMeal::Wasteful));
}

#[test]
fn each_node_says_why_a_prudent_worker_declines_it_or_passes_it_over() {
    let text = "
buffs.fumes.flat.active_health = '-20/s'
buffs.smog.flat.active_health = '-0.01/s'
agents = [{ name = 'ada', kind = 'folk', job = 'miner', at = [10, 10] }]
nodes = [
  { item = 'ore', at = [20, 10], amount = 99 }, { item = 'ore', at = [990, 10], amount = 99 },
  { item = 'ore', at = [10, 50], amount = 99 }, { item = 'ore', at = [60, 10], amount = 99 },
  { item = 'ore', at = [20, 10], amount = 1, max = 99, regrow = '1h' }, { item = 'ore', at = [20, 10], amount = 99, gather = 0 },
]
stores = [{ at = [10, 10], capacity = { ore = 99, bread = 99 }, stock.bread = 99 }]
zones = [{ at = [10, 50], radius = 9, buff = 'fumes' }, { at = [60, 10], radius = 9, buff = 'smog' }]
";
    use TurnedDown::*;
    let tale = Tale::prudent(text, &["kinds.folk.satiation.rate='-1/s'"], 0);
    let verdicts = Vec::from_iter(tale.ada().node_verdicts().map(|(_, verdict)| verdict.err()));
    assert_eq!(
        verdicts,
        [None, Some(TooFar), Some(Deadly), Some(Harmful), Some(Growing), Some(Unproductive)]
    );
}

fn summary(conduct: Conduct, settings: &[&str]) -> String {
    let mut run = scenario(conduct, HUNGRY, settings).start();
    let (tally, mut survey) = (Tally::new(&run.world().view()), Survey::new(&run));
    for _ in 0..9000 {
        let mut events = Vec::new();
        run.step(&mut events);
        survey.observe(&run, &events);
    }
    let mut text = Vec::new();
    report::write_summary(&run, &tally, &survey, &Speed::default(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn the_report_of_a_simple_run_names_the_key_where_it_would_help() {
    const KEY: &str = "rules.conduct = \"prudent\"";
    let far_work = [
        "nodes.seam={ item = 'ore', at = [300, 10], amount = 99 }",
        "stores.camp.capacity.bread=999",
        "stores.camp.stock.bread=999",
    ];
    let with = |hunger| [&far_work[..], &[hunger]].concat();
    let turning = with("kinds.folk.satiation={ rate = '-0.5/s', hungry = 60, fed = 65 }");
    let dying = with("kinds.folk.energy={ low = 0, cost = '1/s' }");
    let restless = with("kinds.folk.energy={ low = 0, cost = '1/s' }");
    let poisoned =
        ["items.bread.food.buffs=['sick']", "buffs.sick={ flat.active_health = '-3/s' }"];
    for settings in [&restless[..], &poisoned] {
        assert!(summary(Conduct::Simple, settings).contains(KEY), "{settings:?}");
    }
    for (settings, words) in [
        (turning, "1 agent gave up an errand over and over"),
        (dying, "1 agent died while there was food or rest"),
    ] {
        let settings = [&settings[..], &["items.bread.food.energy=1"]].concat();
        let text = summary(Conduct::Simple, &settings);
        assert!(text.contains(words) && text.contains(KEY), "{text}");
        assert!(!summary(Conduct::Prudent, &settings).contains(KEY));
    }
    for settings in [&[][..], &["stores.camp.stock={}"]] {
        assert!(!summary(Conduct::Simple, settings).contains(KEY));
    }
}
