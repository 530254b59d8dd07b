//! The keys and the commands of the economy.

use thorp_core::{Refusal, Table, economy::Workplace};
use thorp_tools::{Instruction, Run, Scenario};

use super::{hash, parse, run, with};

pub(super) const SAWMILL: &str = r#"items = { log = {}, plank = {} }
recipes.plank = { inputs = { log = 1 }, outputs = { plank = 2 }, time = "5s" }
plans.shed = { needs = { plank = 10 }, time = "30s", store = { capacity = { log = 50 } } }
jobs = { cut.items = ["log"], saw.recipes = ["plank"], haul.hauls = true, build.builds = true }
kinds.worker = { movement = {}, work = { carry = 5 } }
agents = [{ name = "ada", kind = "worker", job = ["build", "saw", "haul", "cut"], at = [9, 9] }]
nodes = [{ name = "oak", item = "log", at = [2, 9], amount = 50 }]
stores = [
  { name = "mill", at = [20, 9], capacity = { log = 10, plank = 20 }, recipes = ["plank"] },
  { name = "yard", at = [9, 9], capacity = { log = 50, plank = 50 } },
]
"#;

fn workplace<'a>(run: &'a Run, name: &str) -> Workplace<'a> {
    run.world().view().economy().unwrap().workplace(run.names().store(name).unwrap()).unwrap()
}

fn jobs<'a>(run: &'a Run, agent: &str) -> Vec<&'a str> {
    let agent = run.world().agent(run.names().agent(agent).unwrap()).unwrap();
    agent.jobs().iter().map(|job| run.names().of_job(job)).collect()
}

#[test]
fn any_one_key_or_command_gives_a_world_an_economy_and_none_leaves_it_as_it_was() {
    let base = "items.log = {}\nkinds.worker.work = {}\njobs.cut.items = ['log']\njobs.rest = {}\n";
    let has_economy =
        |more: &str| parse(&format!("{base}{more}")).world().view().economy().is_some();
    for more in [
        "[economy]",
        "[recipes]",
        "commands = [{ tick = 1, do = 'set-rule', rule = 'economy.work_radius', value = 9 }]",
        "[plans]",
        "targets.log = 5",
        "jobs.haul.hauls = true",
        "agents = [{ kind = 'worker', at = [1, 1], job = ['cut', 'rest'] }]",
        "stores = [{ at = [1, 1], priority = 0 }]",
        "stores = [{ at = [1, 1], capacity.log = 5, want.log = 0 }]",
        "commands = [{ tick = 1, do = 'set-target', item = 'log' }]",
        "commands = [{ tick = 1, do = 'spawn-store', at = [1, 1], workers = 2 }]",
        "commands = [{ tick = 1, do = 'spawn-agent', kind = 'worker', at = [1, 1], job = ['cut', 'rest'] }]",
    ] {
        assert!(has_economy(more), "{more}");
    }
    let with_job =
        |job| format!("{base}agents = [{{ kind = 'worker', at = [1, 1], job = {job} }}]");
    assert_eq!(hash(&with_job("['cut']")), hash(&with_job("'cut'")));
    assert_eq!(hash(&with_job("[]")), hash(&with_job("'none'")));
    assert!(parse(&with_job("['cut']")).world().view().economy().is_none());
}

#[test]
fn a_mistake_is_named_with_its_key_and_what_would_be_right() {
    for (set, key, problem) in [
        ("recipes.plank.inputs.lug=1", "recipes.plank.inputs.lug", "did you mean `log`"),
        ("recipes.plank.inputs.log=0", "recipes.plank.inputs.log", "from 1 to"),
        ("recipes.plank.outputs={}", "recipes.plank.outputs", "at least one item"),
        ("recipes.plank.time=0", "recipes.plank.time", "above 0"),
        ("recipes.plank.time=5", "recipes.plank.time", "a duration"),
        ("recipes.plank={ outputs.plank = 1 }", "recipes.plank", "`time` is missing"),
        (
            "recipes.plank.inputs={ a = 1, b = 1, c = 1, d = 1, e = 1 }",
            "recipes.plank.inputs.e",
            "at most 4",
        ),
        ("recipes.plank.output.log=1", "recipes.plank.output", "did you mean `outputs`"),
        ("plans.shed.node={ item = 'log', amount = 1 }", "plans.shed.node", "not both"),
        ("plans.shed.size=[2, 2]", "plans.shed.size", "goes with `ground`"),
        ("plans.shed.ground=road", "plans.shed.ground", "terrain"),
        ("plans.shed.store.faction=1", "plans.shed.store.faction", "unknown key"),
        ("plans.shed.store.recipes=['plank']", "plans.shed.store.capacity", "makes 2 `plank`"),
        ("jobs.saw.hauls=true", "jobs.saw.hauls", "just one of"),
        ("jobs.saw.recipes=['plonk']", "jobs.saw.recipes.1", "no recipe `plonk`"),
        ("jobs.build.builds=['shod']", "jobs.build.builds.1", "no plan `shod`"),
        ("economy.work_radius=0", "economy.work_radius", "above 0"),
        ("targets.plank=-1", "targets.plank", "from 0 to"),
        (
            "agents.ada.job=['cut', 'saw', 'haul', 'build', 'cut']",
            "agents.ada.job",
            "at most 4 jobs",
        ),
        ("stores.mill.capacity.plank=1", "stores.mill.capacity", "makes 2 `plank` in a batch"),
        ("stores.mill.want.log=11", "stores.mill.want.log", "from 0 to 10"),
        ("stores.mill.workers=-1", "stores.mill.workers", "from 0 to 65535"),
        ("stores.mill.plan=shed", "stores.mill.capacity", "plan's `store`"),
        (
            "stores.yard={ at = [1, 1], plan = 'shed', stock.log = 1 }",
            "stores.2.stock.log",
            "`needs`",
        ),
        (
            "stores.yard={ at = [1, 1], plan = 'shed', stock.plank = 11 }",
            "stores.2.stock.plank",
            "to 10",
        ),
    ] {
        let error = with(SAWMILL, &[set]).map(drop).expect_err(set);
        assert!(error.key() == key && error.problem().contains(problem), "{set}: {error}");
    }
    let misspelt = with(SAWMILL, &["recipes.plonk.time=1s"]).map(drop).unwrap_err();
    assert!(misspelt.problem().contains("did you mean `plank`"), "{misspelt}");
}

#[test]
fn a_world_with_plans_has_room_for_hundreds_of_sites_and_their_nodes() {
    let room = |sets: &[&str], table| with(SAWMILL, sets).unwrap().capacity().of(table);
    let grove = "plans.shed={ time = '1s', node = { item = 'log', amount = 5 } }";
    assert_eq!([room(&[], Table::Stores), room(&[], Table::Nodes)], [274, 17]);
    assert_eq!(room(&[grove], Table::Nodes), 273);
    assert_eq!(room(&["limits.stores=3"], Table::Stores), 3);
    let many = "stores=[{ plan = 'shed', count = 1000, within = [[0, 0], [9, 9]] }]";
    assert!(room(&[grove, many], Table::Nodes) > 1000);
}

#[test]
fn a_spawned_workshop_or_site_is_as_one_that_is_placed() {
    let keys = [
        "capacity = { log = 9, plank = 9 }, stock = { log = 3 }, recipes = ['plank'], want = { log = 4 }, workers = 3, priority = 7",
        "plan = 'shed', stock = { plank = 4 }, workers = 3, priority = 7, faction = 2",
    ];
    for keys in keys {
        let entry = format!("name = 'new', at = [5, 5], {keys}");
        let placed =
            parse(&SAWMILL.replace("stores = [", &format!("stores = [{{ {entry} }},"))).start();
        let mut spawned = parse(SAWMILL).start();
        spawned.give(&format!("do = 'spawn-store', {entry}").parse().unwrap(), &mut ()).unwrap();
        let [placed, spawned] = [&placed, &spawned].map(|run| {
            let it = workplace(run, "new");
            let stocks =
                Vec::from_iter(it.store().stocks().map(|(item, stock)| (stock, it.want(item))));
            (Vec::from_iter(it.recipes()), it.plan(), it.settings(), it.store().faction(), stocks)
        });
        assert_eq!(placed, spawned);
    }
}

#[test]
fn every_command_does_what_it_says() {
    let commands = r#"commands = [
        { tick = 0, do = "build", plan = "shed", at = [30, 9], name = "first", player = 1 },
        { tick = 0, do = "build", plan = "shed", at = [35, 9] },
        { tick = 0, do = "build", plan = "shed", at = [40, 9], name = "third" },
        { tick = 1, do = "cancel", store = "third" },
        { tick = 1, do = "set-want", store = "yard", item = "log", amount = 7 },
        { tick = 1, do = "set-store", store = "mill", key = "workers", value = 0 },
        { tick = 1, do = "set-store", store = "first", key = "priority", value = -3 },
        { tick = 1, do = "set-target", item = "plank", amount = 6, player = 1 },
        { tick = 1, do = "set-job", agent = "ada", job = ["haul", "cut"] },
        { tick = 1, do = "spawn-agent", kind = "worker", at = [1, 1], name = "bram", job = ["saw", "cut"] },
        { tick = 1, do = "set-rule", rule = "recipes.plank.time", value = "2s" },
        { tick = 1, do = "set-rule", rule = "plans.shed.time", value = "3s" },
    ]"#;
    let run = run(&format!("{SAWMILL}{commands}"), 2);
    assert_eq!(run.refused(), []);
    let (economy, item) =
        (run.world().view().economy().unwrap(), |name| run.names().item(name).unwrap());
    let first = workplace(&run, "first");
    assert_eq!((first.store().faction().map(|it| it.0), first.priority()), (Some(1), -3));
    assert_eq!(
        ["shed-1", "third"].map(|it| economy.workplace(run.names().store(it).unwrap()).is_some()),
        [true, false]
    );
    assert_eq!(
        (workplace(&run, "yard").want(item("log")), workplace(&run, "mill").most_workers()),
        (7, 0)
    );
    assert_eq!(
        [0, 1].map(|it| economy.target(item("plank"), thorp_core::Faction(it))),
        [None, Some(6)]
    );
    assert_eq!([jobs(&run, "ada"), jobs(&run, "bram")], [["haul", "cut"], ["saw", "cut"]]);
    assert_eq!([economy.recipes()[0].time().0, economy.plans()[0].time().0], [20, 30]);
}

#[test]
fn a_work_radius_keeps_a_porter_from_the_most_urgent_want_if_that_is_far() {
    let far = "{ name = 'far', at = [90, 9], capacity.plank = 5, want.plank = 5, priority = 5 },";
    let near = "{ name = 'near', at = [15, 9], capacity.plank = 5, want.plank = 5 },";
    let text = SAWMILL.replace("stores = [", &format!("stores = [{far}{near}"));
    for (radius, served) in [("none", "far"), ("81", "far"), ("80.9", "near")] {
        let mut run =
            with(&text, &["stores.yard.stock.plank=5", &format!("economy.work_radius={radius}")])
                .unwrap()
                .start();
        run.step(&mut ());
        let ada = run.world().agent(run.names().agent("ada").unwrap()).unwrap();
        assert_eq!(ada.store(), run.names().store(served), "{radius}");
    }
}

#[test]
fn a_node_that_a_site_leaves_is_named_after_it_also_in_a_save() {
    let grove = [
        "plans.shed={ time = '1s', node = { item = 'log', amount = 5 } }",
        "stores.yard={ name = 'grove', plan = 'shed', at = [9, 9] }",
    ];
    let (mut run, mut bytes) = (with(SAWMILL, &grove).unwrap().start(), Vec::new());
    (0..20).for_each(|_| run.step(&mut ()));
    run.save(&mut bytes).unwrap();
    let loaded = Run::from_save(&bytes).unwrap();
    assert_eq!(loaded.world().node(loaded.names().node("grove-node").unwrap()).unwrap().max(), 5);
}

#[test]
fn a_site_whose_tiles_leave_the_map_is_refused_as_that() {
    let sets = [
        "terrain={}",
        "plans.shed.ground=road",
        "plans.shed.size=[64, 1]",
        "stores.yard={ plan = 'shed', at = [99, 9] }",
    ];
    let error = with(SAWMILL, &sets).map(drop).unwrap_err();
    assert!(error.problem().contains("not all on the map"), "{error}");
}

#[test]
fn a_running_world_without_an_economy_refuses_its_commands() {
    let mut run = Scenario::open("jobs", &[]).unwrap().start();
    let refused = run.give(&Instruction::new("set-target").text("item", "wood"), &mut ());
    assert!(
        matches!(refused, Err(thorp_tools::NotGiven::Refused(Refusal::NoExtension(_)))),
        "{refused:?}"
    );
}

#[test]
fn a_save_keeps_the_names_and_the_commands_to_come() {
    let commands = r#"commands = [
        { tick = 50, do = "build", plan = "shed", at = [30, 9], name = "new" },
        { tick = 60, do = "set-store", store = "new", key = "workers", value = 4 },
    ]"#;
    let text = format!("{SAWMILL}{commands}");
    let mut bytes = Vec::new();
    run(&text, 40).save(&mut bytes).unwrap();
    let mut loaded = Run::from_save(&bytes).unwrap();
    (40..300).for_each(|_| loaded.step(&mut ()));
    assert_eq!(loaded.world().hash(), run(&text, 300).world().hash());
    let site = workplace(&loaded, "new");
    assert_eq!((site.most_workers(), site.plan()), (4, loaded.names().plan("shed")));
}
