//! `[terrain]` and `[grounds]`, placing things on terrain, and `paint`.

use std::collections::BTreeSet;

use thorp_core::{
    Command, Issuer, Num, Point, Refusal, RuleKey, Value,
    terrain::{Key, Tile},
};
use thorp_tools::{Instruction, Run, Scenario};

use super::{BASE, hash, parse, run, with};

/// The rows of signs, with a space between them.
pub(crate) fn picture(run: &Run) -> String {
    let terrain = run.world().view().terrain().unwrap();
    let sign = |tile| run.names().sign_of_ground(terrain.ground_of(tile).unwrap()).unwrap_or('?');
    let row =
        |row| String::from_iter((0..terrain.grid().columns()).map(|it| sign(Tile::new(it, row))));
    Vec::from_iter((0..terrain.grid().rows()).map(row)).join(" ")
}

#[test]
fn any_terrain_key_gives_a_world_of_grass() {
    assert!(parse("").world().view().terrain().is_none());
    for text in ["[terrain]", "terrain.tile = 1", "terrain.areas = []", "terrain.map = 'none'"] {
        assert_eq!(picture(&run(&format!("size = [3, 2]\n{text}"), 0)), "... ...", "{text}");
    }
    assert_eq!(picture(&run("size = [7, 3]\nterrain.tile = 3", 0)), "...", "the last is cut short");
}

#[test]
fn a_map_sets_the_size_and_areas_are_painted_over_it_in_order() {
    let run = run(
        r#"[terrain]
        tile = 2
        map = """

            ~~~~
            ~~~~
            ,=#❄
        """
        areas = [
          { ground = "grass", within = [[7, 3], [3, 0]] },
          { ground = "ice", at = [4, 0] },
        ]
        [grounds.ice]
        sign = "❄"
        speed = 1.25
        [grounds.mud]
        speed = 0"#,
        0,
    );
    let (world, names) = (run.world().view(), run.names());
    assert_eq!((world.size(), picture(&run).as_str()), (Point::new(8, 6), "~.❄. ~... ,=#❄"));
    let speed =
        |name| world.terrain().unwrap().speed(names.ground(name).unwrap()).unwrap().to_f64();
    assert_eq!(["grass", "road", "mud", "wall", "ice"].map(speed), [1.0, 1.5, 0.0, 0.0, 1.25]);
}

#[test]
fn an_island_may_be_painted_on_a_map_of_water_and_grounds_may_swap_signs_and_speeds() {
    let island = "terrain = { map = '~~~', areas = [{ ground = 'grass', at = [1, 0] }] }";
    assert_eq!(picture(&run(island, 0)), "~.~");
    let lava = "terrain.map = '.#'\ngrounds = { grass.speed = 0, wall.speed = 1 }";
    assert!(!run(lava, 0).world().view().terrain().unwrap().is_open(Point::new(0, 0)));
    let swapped = "terrain.map = '#.#'\ngrounds = { grass.sign = '#', wall.sign = '.' }";
    assert_eq!(hash(swapped), hash("terrain.map = '.#.'"));
}

#[test]
fn bad_terrain_is_refused_with_its_key_and_what_would_be_right() {
    let many = String::from_iter((0..12).map(|n| format!("\ngrounds.g{n} = {{}}")));
    let lake = |rest: &str| format!("terrain.map = '..~~~~~~~~..'\nitems.fish = {{}}\n{rest}");
    let paint = |keys| format!("commands = [{{ tick = 0, do = 'paint', {keys} }}]");
    let cases: &[(&str, &str, &str)] = &[
        ("terrain.tiel = 1", "terrain.tiel", "did you mean `tile`?"),
        ("terrain.tile = 0", "terrain.tile", "from 1 to 16384"),
        ("terrain.tile = 1.5", "terrain.tile", "a whole number"),
        ("terrain.work_per_tick = 0", "terrain.work_per_tick", "from 1 to"),
        ("size = [9000, 9]\nterrain = {}", "terrain", "`tile` must be at least 3"),
        ("terrain.map = '....'\nterrain.tile = 4097", "terrain.tile", "from 1 to 4096"),
        ("terrain.map = '....'\nsize = [4, 4]", "size", "it must be [4, 1]"),
        ("terrain.map = '.'\nterrain.file = 'a.map'", "terrain.file", "not both"),
        ("terrain.map = ['..', '..']", "terrain.map", "rows of signs"),
        ("terrain.map = ' '", "terrain.map", "no rows"),
        ("terrain.map = '#~'", "terrain", "every tile is blocked"),
        ("terrain.layers.a = 'wall'", "terrain.layers", "goes with a Tiled map"),
        ("terrain.areas = [{ ground = 'wal', at = [1, 1] }]", "terrain.areas.1.ground", "`wall`?"),
        ("terrain.areas = [{ ground = 'wall' }]", "terrain.areas.1", "one of `at` and `within`"),
        ("terrain.areas = [{ ground = 'mud', at = [1, 200] }]", "terrain.areas.1.at", "outside"),
        ("grounds.ice.speed = 2", "grounds", "has no terrain"),
        ("terrain = {}\ngrounds.ice.speed = 17", "grounds.ice.speed", "from 0.01 to 16, or 0"),
        ("terrain = {}\ngrounds.ice.speed = -1", "grounds.ice.speed", "from 0.01 to 16, or 0"),
        ("terrain = {}\ngrounds.ice.sign = '**'", "grounds.ice.sign", "one character"),
        ("terrain = {}\ngrounds.ice.sign = ' '", "grounds.ice.sign", "not a space"),
        ("terrain = {}\ngrounds.ice.sign = '~'", "grounds.ice.sign", "the sign of `water`"),
        (&format!("terrain = {{}}{many}"), "grounds.g11", "at most 16 grounds"),
        (&paint("ground = 'wall', at = [1, 1]"), "commands.1.ground", "has no terrain"),
        (&lake(&paint("ground = 'wall'")), "commands.1", "one of `at` and `within`"),
        (
            "commands = [{ tick = 0, do = 'set-rule', rule = 'terrain.work_per_tick', value = 9 }]",
            "commands.1.rule",
            "has no terrain",
        ),
        (&lake("agents = [{ kind = 'hero', at = [2, 0] }]"), "agents.1.at", "on `water`"),
        (&lake("stores = [{ count = 2, at = [5, 0] }]"), "stores.1.at", "leave out `count`"),
        (&lake("stores = [{ within = [[2, 0], [10, 1]] }]"), "stores.1.within", "is blocked"),
        (
            &lake("nodes = [{ item = 'fish', amount = 1, around = [6, 0], spread = 1 }]"),
            "nodes.1.around",
            "within 3 times `spread`",
        ),
    ];
    for &(text, key, advice) in cases {
        let error = with(&format!("{BASE}{text}"), &[]).expect_err(text);
        assert_eq!((error.key(), error.line()), (key, Some(1 + text.lines().count())), "{error}");
        assert!(error.problem().contains(advice), "{error}");
    }
}

#[test]
fn a_bad_row_of_an_inline_map_is_shown_by_its_own_line() {
    for (row, problem) in [
        ("..Q.", "row 2, column 3: `Q` is the sign of no ground; expected `.` for grass, `=` for"),
        (". ..", "row 2, column 2: a space is the sign of no ground"),
        (".…", "row 2, column 2: `…` (U+2026) is the sign of no ground"),
        ("...", "row 2, column 4: the row has 3 tiles; expected 4, as in the first row"),
        (".....", "row 2, column 5: the row has 5 tiles; expected 4"),
        ("", "row 2, column 1: the row has 0 tiles; expected 4"),
    ] {
        let text = format!("[terrain]\nmap = '''\n\n  ....\n  {row}\n  ....\n'''");
        let error = with(&text, &[]).unwrap_err();
        assert!(error.problem().starts_with(problem), "{error}");
        assert_eq!((error.key(), error.line()), ("terrain.map", Some(5)));
    }
}

#[test]
fn overrides_reach_terrain_and_the_built_in_grounds() {
    let text = "terrain = { map = '.,', areas = [{ ground = 'road', at = [0, 0] }] }";
    let set = |sets| with(text, sets).map(|it| it.world().hash());
    assert_eq!(set(&["terrain.areas.1.ground=mud"]), Ok(hash("terrain.map = ',,'")));
    assert_eq!(
        set(&["terrain.map=.#", "terrain.tile=3"]),
        Ok(hash("terrain = { map = '=#', tile = 3 }"))
    );
    assert_eq!(
        set(&["grounds.mud.speed=2"]),
        Ok(hash("terrain.map = '=,'\ngrounds.mud.speed = 2"))
    );
    assert!(set(&["grounds.mdu.speed=2"]).unwrap_err().problem().contains("did you mean `mud`?"));
    assert_eq!(with("", &["terrain.tile=4"]).unwrap().world().hash(), hash("terrain.tile = 4"));
}

#[test]
fn the_cap_on_routing_is_set_by_its_key_and_by_a_command() {
    let text = "terrain.work_per_tick = 70
        commands = [
          { tick = 0, do = 'set-rule', rule = 'terrain.work_per_tick', value = 9 },
          { tick = 1, do = 'set-rule', rule = 'terrain.work_per_tick', value = 'none' },
        ]";
    let key = RuleKey::from(Key::WorkPerTick);
    let caps = [0, 1, 2].map(|ticks| run(text, ticks).world().view().rule(key).unwrap());
    assert_eq!(caps, [Value::Count(70), Value::Count(9), Value::None]);
}

fn places(text: &str) -> Vec<Point> {
    let scenario = parse(&format!("{BASE}items.i = {{}}\n{text}"));
    let world = scenario.world().view();
    let agents = world.agents().map(|it| it.position());
    let sites = world.nodes().map(|it| it.position()).chain(world.stores().map(|it| it.position()));
    agents.chain(sites).collect()
}

#[test]
fn groups_of_every_sort_and_form_find_the_few_open_tiles_of_their_area() {
    let terrain = "terrain.areas = [
          { ground = 'water', within = [[0, 0], [128, 128]] },
          { ground = 'mud', at = [10, 70] },
          { ground = 'mud', at = [64, 70] },
          { ground = 'mud', at = [99, 31] },
          { ground = 'mud', at = [127, 127] },
        ]";
    for form in ["within = [[99.5, 100], [10.5, 20]]", "around = [60, 60], spread = 20"] {
        for list in
            ["agents = [{ kind = 'hero',", "nodes = [{ item = 'i', amount = 1,", "stores = [{"]
        {
            let places = places(&format!("{terrain}\n{list} count = 60, {form} }}]"));
            let tiles = places.iter().map(|at| [at.x, at.y].map(|it| it.to_f64() as u32));
            assert_eq!(BTreeSet::from_iter(tiles), [[10, 70], [64, 70], [99, 31]].into(), "{form}");
            let is_inside = |at: &Point| (10.5..=99.5).contains(&at.x.to_f64());
            assert!(form.starts_with("around") || places.iter().all(is_inside));
        }
    }
}

#[test]
fn a_wall_moves_only_those_who_would_have_landed_on_it() {
    let agents = "agents = [
          { kind = 'hero', count = 200, within = [[0, 0], [40, 40]] },
          { kind = 'hero', count = 200, around = [20, 3], spread = 9 },
        ]";
    let wall = "terrain.areas = [{ ground = 'wall', within = [[20, 0], [30, 128]] }]";
    let is_on_wall = |at: Point| (Num::from(20)..Num::from(30)).contains(&at.x);
    let (plain, walled) = (places(agents), places(&format!("{wall}\n{agents}")));
    assert!(plain.iter().filter(|&&at| is_on_wall(at)).count() > 80);
    for (plain, walled) in plain.into_iter().zip(walled) {
        assert!(!is_on_wall(walled) && (plain == walled || is_on_wall(plain)), "{plain} {walled}");
    }
}

const POND: &str = "terrain.map = '..~..'
    grounds.'thin ice'.speed = 2
    agents = [{ name = 'ada', kind = 'hero', at = [0.5, 0.5] }]\n";

#[test]
fn paint_is_read_in_both_forms_and_a_blocked_place_is_for_the_world_to_refuse() {
    let commands = "commands = [
          { tick = 0, do = 'place', agent = 'ada', at = [2.5, 0.5] },
          { tick = 0, do = 'move', agent = 'ada', to = [4.5, 0.5] },
          { tick = 1, do = 'paint', ground = 'thin ice', at = [2, 0] },
          { tick = 1, do = 'paint', ground = 'road', within = [[3, 0], [5, 1]] },
          { tick = 1, do = 'paint', ground = 'wall', within = [[0, 0], [5, 1]] },
        ]";
    let run = run(&format!("{BASE}{POND}{commands}"), 2);
    assert_eq!(picture(&run), "..?==");
    let refusals = Vec::from_iter(run.refused().iter().map(|it| it.refusal));
    assert_eq!(refusals, [Refusal::Blocked, Refusal::Unreachable, Refusal::NoOpenTile]);
}

#[test]
fn a_painting_is_described_in_words_that_give_it_again() {
    for (area, words) in [
        ("at = [2.5, 0]", "paint thin ice: at [2.5, 0]"),
        ("within = [[4, 1], [0.25, 0]]", "paint thin ice: within [[4, 1], [0.25, 0]]"),
    ] {
        let mut run = parse(&format!("{BASE}{POND}")).start();
        let given: Instruction =
            format!(r#"do = "paint", ground = "thin ice", {area}"#).parse().unwrap();
        run.give(&given, &mut ()).unwrap();
        let command: Command = run.commands_since_step()[0].1;
        assert_eq!(Instruction::of(Issuer::Admin, command, &run), given);
        assert_eq!(given.in_words(), words);

        let error = parse("").start().give(&given, &mut ()).unwrap_err();
        assert!(error.to_string().contains("has no terrain"), "{error}");
    }
}

#[test]
fn a_save_keeps_the_names_and_signs_of_grounds_and_a_snapshot_gets_numbers() {
    let run = Scenario::open("terrain", &[]).unwrap().start();
    let (ford, mut save) = (run.names().ground("ford").unwrap(), Vec::new());
    run.save(&mut save).unwrap();
    let loaded = Run::from_save(&save).unwrap();
    assert_eq!((loaded.names().of_ground(ford), picture(&loaded)), ("ford", picture(&run)));

    let mut bare = Vec::new();
    run.world().view().save(&[], |piece| std::io::Write::write_all(&mut bare, piece)).unwrap();
    let bare = Run::from_save(&bare).unwrap();
    assert_eq!(bare.names().of_ground(ford), "ground-6");
    assert_eq!(picture(&bare), picture(&run).replace(':', "?"));
}
