//! The scenario loader: what it reads, what it refuses and what it warns of.

mod advice;
mod chains;
mod characters;
mod cut_off;
mod economy;
mod heap;
mod long_files;
mod looks;
mod maps;
mod overrides;
mod schedule;
mod terrain;
#[cfg(feature = "tiled")]
mod tiled;

use thorp_core::{
    Command, FoodKey, Issuer, Kind, KindKey, Meter, NodeKey, NodeSpec, Num, Part, Point, Refusal,
    RuleKey, Rules, StateHash, Table, TickRate, Ticks, Value, WorldKey,
};
use thorp_tools::{Override, Run, Scenario, ScenarioError};

const TIME: TickRate = TickRate::new(10);

/// What the cases below add to. It is one line, so theirs is line 2.
const BASE: &str = "kinds = { hero = { energy = {}, health = {}, movement = {}, work = {} } }\n";

fn parse(text: &str) -> Scenario {
    Scenario::parse("test.toml", text).unwrap_or_else(|error| panic!("{error}"))
}

fn with(text: &str, sets: &[&str]) -> Result<Scenario, ScenarioError> {
    let sets: Vec<Override> = sets.iter().map(|set| set.parse().unwrap()).collect();
    Scenario::parse_with("test.toml", text, &sets)
}

fn hash(text: &str) -> StateHash {
    parse(text).world().hash()
}

fn run(text: &str, ticks: u32) -> Run {
    let mut run = parse(text).start();
    for _ in 0..ticks {
        run.step(&mut ());
        run.world().view().check().unwrap();
    }
    run
}

#[test]
fn an_empty_file_is_an_empty_world_with_the_defaults() {
    let scenario = parse("");
    let world = scenario.world().view();
    assert_eq!((world.tick_rate(), world.size(), world.seed()), (TIME, Point::new(128, 128), 0));
    assert_eq!(*world.rules(), Rules::new(TIME));
    assert_eq!(scenario.capacity().of(Table::Agents), 16);
}

#[test]
fn the_manuals_reference_shows_the_true_defaults() {
    let page = include_str!("../../../../docs/scenario.md");
    let reference: String =
        page.split("```toml\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    let scenario = parse(&reference);
    let (world, names) = (scenario.world().view(), scenario.names());

    let rules = Rules::new(TIME).starving_buff(names.buff("weak").unwrap()).searches_per_tick(16);
    assert_eq!(*world.rules(), rules);
    assert_eq!(
        world.kinds()[0],
        Part::ALL.iter().fold(Kind::new(TIME), |kind, &part| kind.with(part))
    );
    assert_eq!(
        *world.node(names.node("oak").unwrap()).unwrap().spec(),
        NodeSpec::new(TIME, 100).regrow(Ticks(100))
    );

    let keys =
        WorldKey::ALL.iter().map(|key| key.name()).chain(KindKey::ALL.iter().map(|key| key.name()));
    let keys = keys
        .chain(FoodKey::ALL.iter().map(|key| key.name()))
        .chain(NodeKey::ALL.iter().map(|key| key.name()));
    for key in keys.filter_map(|key| key.rsplit('.').next()) {
        assert!(reference.contains(&format!("{key} = ")), "{key} is not in the reference");
    }
}

#[test]
fn the_ways_that_people_write_a_value_read_alike() {
    let delay = |value: &str| hash(&format!("rules.regen_interval = {value}"));
    for value in [
        "\"3 s\"",
        "\"3S\"",
        "\"3 seconds\"",
        "\" 3.0 sec \"",
        "\"3000ms\"",
        "\"30 Ticks\"",
        "'0.05min'",
    ] {
        assert_eq!(delay(value), delay("\"3s\""), "{value}");
    }
    let damage = |value: &str| hash(&format!("rules.starving_damage = \"{value}\""));
    for value in ["3 / s", "3/S", "3 per second", "180/min", "0.3/tick", "+3.0/sec", "10_800/h"] {
        assert_eq!(damage(value), damage("3/s"), "{value}");
    }
    let range = |value: &str| hash(&format!("rules.work_range = {value}\nseed = {value}"));
    for value in ["16.0", "1.6e1", "1_6", "0x10", "+16", "\"16\""] {
        assert_eq!(range(value), range("16"), "{value}");
    }
    assert_ne!(range("16"), range("17"));
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    let text = Scenario::built_in_text("jobs").unwrap();
    for variant in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r")]
    {
        assert_eq!(hash(&variant), hash(text));
    }
}

#[test]
fn decimals_are_read_exactly() {
    // A double would round the first up to the halfway point between two numbers.
    let range = |text: &str| {
        parse(&format!("rules.work_range = {text}")).world().view().rules().get(WorldKey::WorkRange)
    };
    assert_eq!(range("1.00000762939453124999"), Value::Number(Num::ONE));
    assert_eq!(range("1.00000762939453125"), Value::Number(Num::ONE + Num::DELTA));
}

#[test]
fn bad_input_is_refused_with_its_line_its_key_and_what_would_be_right() {
    let cases = [
        ("sede = 1", "sede", "did you mean `seed`?"),
        ("format = 2", "format", "newer than this release"),
        ("ticks_per_second = 0", "ticks_per_second", "from 1 to 10000"),
        ("seed = -1", "seed", "a whole number from 0"),
        ("size = [0, 10]", "size", "above 0 and at most 16384"),
        ("size = [16385, 10]", "size", "at most 16384"),
        ("size = 10", "size", "two numbers"),
        ("rules.regen_interval = 0", "rules.regen_interval", "is zero"),
        ("rules.retry_interval = 3", "rules.retry_interval", "has no unit"),
        ("rules.retry_interval = \"3 sek\"", "rules.retry_interval", "unknown unit"),
        ("rules.retry_interval = \"-3s\"", "rules.retry_interval", "is negative"),
        (
            "rules.retry_interval = \"9999 days\"",
            "rules.retry_interval",
            "at most \"1073741824 ticks\"",
        ),
        ("rules.work_range = -1", "rules.work_range", "0 or more"),
        ("rules.work_range = 40000", "rules.work_range", "to 32767"),
        ("rules.work_range = nan", "rules.work_range", "a number such as"),
        ("rules.work_range = 1e-9", "rules.work_range", "round to nothing"),
        ("rules.starving_damage = \"0.000001/day\"", "rules.starving_damage", "round to nothing"),
        ("rules.starving_damage = \"1e99/s\"", "rules.starving_damage", "too large"),
        ("rules.searches_per_tick = 0", "rules.searches_per_tick", "from 1 to"),
        ("rules.assignment = \"closest\"", "rules.assignment", "`nearest`"),
        ("rules.starving_buff = \"weak\"", "rules.starving_buff", "the file defines none"),
        ("items.a.food.health_up_to = \"150%\"", "items.a.food.health_up_to", "at most 100%"),
        ("buffs.a.flat.max_helth = 3", "buffs.a.flat.max_helth", "did you mean `max_health`?"),
        ("buffs.a.flat.rest = 3", "buffs.a.flat.rest", "\"3/s\""),
        ("agents = [{ kind = \"heor\", at = [1, 1] }]", "agents.1.kind", "did you mean `hero`?"),
        ("agents = [{ at = [1, 1] }]", "agents.1", "`kind` is missing"),
        ("agents = [{ kind = \"hero\" }]", "agents.1", "exactly one of"),
        ("agents = [{ kind = \"hero\", at = [1, 129] }]", "agents.1.at", "outside the world"),
        (
            "agents = [{ kind = \"hero\", count = 2, within = [[0, 0], [-1, 5]] }]",
            "agents.1.within.2",
            "outside",
        ),
        (
            "agents = [{ kind = \"hero\", count = 2.5, at = [1, 1] }]",
            "agents.1.count",
            "a whole number",
        ),
        (
            "agents = [{ kind = \"hero\", count = 4194305, at = [1, 1] }]",
            "agents.1.count",
            "to 4194304",
        ),
        (
            "agents = [{ name = \"a\", kind = \"hero\", at = [1, 1], energy = 101 }]",
            "agents.a.energy",
            "0 to 100",
        ),
        (
            "agents = [{ kind = \"hero\", at = [1, 1], stamina = 5 }]",
            "agents.1.stamina",
            "has no stamina",
        ),
        (
            "agents = [{ kind = \"hero\", at = [1, 1] }]\nlimits.agents = 0",
            "limits.agents",
            "places 1 agents",
        ),
        (
            "items.a = {}\nnodes = [{ item = \"a\", at = [1, 1], amount = 5, max = 4 }]",
            "nodes.1.amount",
            "0 to 4",
        ),
        (
            "items.a = {}\nnodes = [{ item = \"a\", at = [1, 1], amount = 5, regrow = 0 }]",
            "nodes.1.regrow",
            "never",
        ),
        (
            "items.a = {}\nstores = [{ at = [1, 1], stock = { a = 1 } }]",
            "stores.1.stock.a",
            "list it in `capacity`",
        ),
        (
            "stores = [{ name = \"b\", count = 3, at = [1, 1] }, { name = \"b-2\", at = [1, 1] }]",
            "stores.b-2.name",
            "taken",
        ),
        ("commands = [{ tick = 0, do = \"mvoe\" }]", "commands.1.do", "did you mean `move`?"),
        (
            "commands = [{ tick = 0, do = \"rest\", agent = \"ada\" }]",
            "commands.1.agent",
            "no agent `ada`",
        ),
        (
            "commands = [{ tick = 0, do = \"set-rule\", rule = \"kinds.hero.stamina.max\", value = 1 }]",
            "commands.1.rule",
            "no stamina",
        ),
        ("rules.starving_damage = 3/s", "", "stands in quotes"),
    ];
    for (text, key, advice) in cases {
        let error = Scenario::parse("test.toml", &format!("{BASE}{text}")).expect_err(text);
        let line = 1 + text.lines().count();
        assert_eq!((error.key(), error.line()), (key, Some(line)), "{error}");
        assert!(error.problem().contains(advice), "{error}");
        assert!(error.to_string().starts_with(&format!("test.toml:{line}: ")), "{error}");
    }
}

#[test]
fn a_maximum_below_a_default_threshold_says_that_it_is_the_default() {
    let error = Scenario::parse("test.toml", "[kinds.cat.satiation]\nmax = 50").unwrap_err();
    assert_eq!(
        error.problem(),
        "`fed` (70 by default) is above `max` (50); the order must be hungry <= fed <= max"
    );
}

#[test]
fn tables_are_full_at_255_and_a_store_takes_all_their_items() {
    let items = |count| (0..count).map(|n| format!("items.i{n} = {{}}\n")).collect::<String>();
    let room: Vec<_> = (0..255).map(|n| format!("i{n} = 9")).collect();
    let full =
        format!("{}stores = [{{ at = [1, 1], capacity = {{ {} }} }}]", items(255), room.join(", "));
    assert_eq!(run(&full, 1).world().view().stores().next().unwrap().stocks().count(), 255);
    assert_eq!(
        Scenario::parse("test.toml", &items(256)).unwrap_err().problem(),
        "a world has at most 255 items"
    );
}

#[test]
fn groups_that_add_up_past_a_limit_are_refused() {
    let group = "{ kind = \"hero\", count = 3000000, at = [1, 1] }";
    let error =
        Scenario::parse("test.toml", &format!("{BASE}agents = [{group}, {group}]")).unwrap_err();
    assert_eq!(error.problem(), "this makes 6000000 agents, and the limit is 4194304");
}

#[test]
fn deep_nesting_is_refused() {
    for text in
        [format!("seed = {}", "[".repeat(100_000)), format!("{}b = 1", "a.".repeat(100_000))]
    {
        assert!(Scenario::parse("test.toml", &text).is_err());
    }
}

#[test]
fn every_thing_gets_a_name_that_no_other_has() {
    let run = run(
        &format!(
            r#"{BASE}agents = [
              {{ kind = "hero", count = 2, at = [1, 1] }},
              {{ name = "hero-2", kind = "hero", at = [1, 1] }},
              {{ name = "band", count = 2, kind = "hero", at = [1, 1] }},
            ]
            commands = [{{ tick = 0, do = "spawn-agent", kind = "hero", at = [1, 1] }}]"#
        ),
        1,
    );
    let ids: Vec<_> = run.world().view().agents().map(|agent| agent.id()).collect();
    let names: Vec<_> = ids.iter().map(|&id| run.names().of(id)).collect();
    assert_eq!(names, ["hero-3", "hero-4", "hero-2", "band-1", "band-2", "hero-5"]);
    assert!(names.iter().map(|name| run.names().agent(name).unwrap()).eq(ids));
    assert_eq!(run.names().thing("band"), None);
}

fn positions(text: &str) -> Vec<[f64; 2]> {
    let scenario = parse(&format!("{BASE}{text}"));
    scenario
        .world()
        .view()
        .agents()
        .map(|agent| [agent.position().x.to_f64(), agent.position().y.to_f64()])
        .collect()
}

#[test]
fn a_rectangle_is_filled_evenly_and_a_cluster_like_a_bell() {
    let even =
        positions("agents = [{ kind = \"hero\", count = 4000, within = [[30, 20], [10, 60]] }]");
    assert!(even.iter().all(|[x, y]| (10.0..=30.0).contains(x) && (20.0..=60.0).contains(y)));
    assert!((900..1100).contains(&even.iter().filter(|[x, y]| *x < 20.0 && *y < 40.0).count()));

    let bell =
        positions("agents = [{ kind = \"hero\", count = 4000, around = [60, 60], spread = 5 }]");
    let within_one_spread = bell.iter().filter(|[x, _]| (x - 60.0).abs() <= 5.0).count();
    assert!((2630..2830).contains(&within_one_spread), "68% of 4000, not {within_one_spread}");

    let cornered =
        positions("agents = [{ kind = \"hero\", count = 500, around = [0, 0], spread = 30000 }]");
    assert!(cornered.as_flattened().iter().all(|at| (0.0..=128.0).contains(at)));
}

#[test]
fn changing_one_groups_count_moves_nobody_and_the_seed_moves_everyone() {
    let two = |seed: u32, count: u32| {
        let group = |count| {
            format!("{{ kind = \"hero\", count = {count}, around = [60, 60], spread = 5 }}")
        };
        positions(&format!("seed = {seed}\nagents = [{}, {}]", group(count), group(3)))
    };
    assert_eq!((&two(1, 2)[..2], &two(1, 2)[2..]), (&two(1, 5)[..2], &two(1, 5)[5..]));
    assert!(two(1, 2).iter().zip(two(2, 2)).all(|(a, b)| *a != b));
}

#[test]
fn commands_reach_what_other_commands_spawn() {
    let mut run = run(
        &format!(
            r#"{BASE}start_tick = 1000
            items.berry.food.energy = 5
            commands = [
              {{ tick = 2, do = "harvest", agent = "ada", node = "bush" }},
              {{ tick = 0, do = "rest", agent = "ada" }},
              {{ tick = 1, do = "spawn-agent", name = "ada", kind = "hero", at = [5, 5] }},
              {{ tick = 1, do = "spawn-node", name = "bush", item = "berry", at = [5, 6], amount = 3, max = 9, regrow = "1h" }},
              {{ tick = 1, do = "spawn-store", name = "barn", at = [9, 9], capacity = {{ berry = 7 }}, stock = {{ berry = 2 }} }},
              {{ tick = 3, do = "set-rule", rule = "kinds.hero.energy.cost", value = 0 }},
              {{ tick = 3, do = "damage", agent = "ada", amount = 1, player = 0 }},
            ]"#
        ),
        5,
    );
    let (world, names) = (run.world().view(), run.names());
    assert_eq!(
        *world.node(names.node("bush").unwrap()).unwrap().spec(),
        NodeSpec::new(TIME, 2).max(9).regrow(TIME.seconds(3600))
    );
    let stock =
        world.store(names.store("barn").unwrap()).unwrap().stock(names.item("berry").unwrap());
    assert_eq!((stock.capacity, stock.amount), (7, 2));
    assert_eq!(
        world.rule(RuleKey::Kind(names.kind("hero").unwrap(), KindKey::RunningCost)),
        Ok(TIME.per_second(0).into())
    );
    let refused: Vec<_> = run
        .refused()
        .iter()
        .map(|refused| (refused.tick.0, refused.line, refused.refusal))
        .collect();
    assert_eq!(
        refused,
        [(1000, Some(6), Refusal::UnknownAgent), (1003, Some(11), Refusal::NeedsAdmin)]
    );

    let agent = names.agent("ada").unwrap();
    run.apply(Issuer::Admin, Command::Damage { agent, amount: 10.into() }, &mut ()).unwrap();
    assert_eq!(run.world().agent(agent).unwrap().meter(Meter::Health), Some(90.into()));
}

#[test]
fn every_command_of_the_format_is_read_and_accepted() {
    let commands = r#"
        move agent="a",to=[9,9],run=true; stop agent="a"; harvest agent="a",node="n"; rest agent="a"
        drop agent="a"; sleep agent="a"; wake agent="a"; give agent="a",item="i",amount=3
        eat agent="a",item="i"; equip agent="a",item="i"; unequip agent="a",item="i"
        set-job agent="a",job="j"; set-job agent="a"; set-priority agent="a",value=-3
        set-available agent="a",value=false; claim node="n"; release node="n"; claim store="s"
        give store="s",item="i",amount=3; withdraw store="s",item="i",amount=1; custom tag=1,value=-5
        place agent="a",at=[2,2]; set-node node="n",key="regrow",value="never"
        set-capacity store="s",item="i",amount=2; set-upkeep store="s",item="i",value="1/h"
        damage agent="a",amount=5; spend agent="a",meter="energy",amount=1,quiet=true
        threat agent="a",duration="1s"; buff agent="a",buff="b"; unbuff agent="a",buff="b"
        set-stat agent="a",stat="rest",value="1/s"; set-stat agent="a",stat="rest"
        set-active agent="a",value=false; set-active agent="a",value=true
        damage agent="a",amount=500; revive agent="a"; set-rule rule="rules.work_range",value=1
        set-rule rule="starving_buff",value="b"; set-rule rule="buffs.b.flat.rest",value="1/s"
        set-rule rule="buffs.b.duration",value="1s"; set-rule rule="items.i.food.health_up_to",value="50%"
        set-word node="n",value=7; remove agent="a"; remove node="n"; remove store="s""#;
    let entries = commands.split([';', '\n']).filter_map(|command| command.trim().split_once(' '));
    let entries: Vec<_> = entries
        .enumerate()
        .map(|(tick, (verb, keys))| format!("{{tick={tick},do=\"{verb}\",{keys}}}"))
        .collect();
    let run = run(
        &format!(
            r#"{BASE}buffs.b = {{}}
            items.i = {{ food = {{}}, equip = "b" }}
            jobs.j.items = ["i"]
            agents = [{{ name = "a", kind = "hero", at = [1, 1] }}]
            nodes = [{{ name = "n", item = "i", at = [50, 50], amount = 4 }}]
            stores = [{{ name = "s", at = [1, 1], capacity = {{ i = 9 }} }}]
            commands = [{}]"#,
            entries.join(",")
        ),
        entries.len() as u32,
    );
    assert_eq!(run.refused(), []);
    let ledger = run.world().view().ledger(run.names().item("i").unwrap()).unwrap();
    assert_eq!((ledger.added, ledger.eaten, ledger.withdrawn, ledger.lost), (6, 1, 1, 8));
}

#[test]
fn none_is_the_same_as_leaving_a_key_out_unless_it_is_a_name() {
    for line in [
        r#"agents = [{ kind = "hero", at = [1, 1] @, job = "none"@ }]"#,
        r#"stores = [{ at = [1, 1] @, faction = "None"@ }]"#,
        r#"items.axe = { @equip = "none"@ }"#,
        r#"limits = { @claims = "none"@ }"#,
        r#"commands = [{ tick = 0, do = "spawn-agent", kind = "hero", at = [1, 1] @, job = "none"@ }]"#,
        r#"agents = [{ name = "a", kind = "hero", at = [1, 1], job = "cut", stats.speed = 2 }]
           items.wood = {}
           jobs.cut.items = ["wood"]
           commands = [
             { tick = 0, do = "set-job", agent = "a" @, job = "none"@ },
             { tick = 0, do = "set-stat", agent = "a", stat = "speed" @, value = "none"@ },
           ]"#,
    ] {
        let (said, unsaid): (_, String) =
            (line.replace('@', ""), line.split('@').step_by(2).collect());
        let [said, unsaid] = [said, unsaid].map(|text| run(&format!("{BASE}{text}"), 1));
        assert_eq!(
            (said.world().hash(), said.refused()),
            (unsaid.world().hash(), &[][..]),
            "{line}"
        );
    }

    let named = r#"items.wood = {}
        jobs.none.items = ["wood"]
        agents = [{ kind = "hero", at = [1, 1], job = "none" }]"#;
    let scenario = parse(&format!("{BASE}{named}"));
    assert!(scenario.world().view().agents().all(|agent| agent.job().is_some()));
}
