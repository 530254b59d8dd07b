//! An old save in a patched game.

use serde::{Deserialize, Serialize};
use thorp_core::*;
use thorp_tools::{Carried, Loader, Run, SaveError, Scenario};

use crate::orchard::*;

/// The next version of the orchard: it has a new field, and has lost all but two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Patched {
    hand: KindId,
    #[serde(default)]
    purse: u32,
    prize: ItemId,
}

impl Game for Patched {
    const NAME: &str = "orchard";
    type Policy = Standard;
}

const ADDED: &str = "
limits = { agents = 500, pockets = 9, buffs = 6 }
buffs.proud = { duration = '1h' }
items.cider = { equip = 'proud' }
kinds.ox = { movement = {} }
jobs.presser.recipes = ['cider']
jobs.porter.hauls = true
jobs.builder.builds = true
recipes.cider = { inputs = { apple = 2 }, outputs = { cider = 1 }, time = '1s' }
plans.press = { needs = { apple = 3 }, time = '1s', store = { recipes = ['cider'], capacity = { apple = 8, cider = 50 } } }
";

fn old_orchard() -> Run {
    let mut run = start();
    play(&mut run, 333);
    run
}

fn carried(text: &str, run: &Run) -> Result<Carried, String> {
    Loader::new().carry_over(&save(run), "new", text).map_err(|error| error.to_string())
}

#[test]
fn all_that_is_added_can_be_used_and_the_old_entries_keep_their_ids() {
    let old = old_orchard();
    let Carried { mut run, notes, .. } =
        LOADER.carry_over(&save(&old), "new", &format!("{ADDED}{TEXT}")).unwrap();
    assert_eq!((notes, state(&run)), (vec![], state(&old)));
    assert_eq!(
        [run.names().item("apple"), run.names().item("cider")],
        [0, 1].map(ItemId::from_index)
    );
    assert_eq!(run.world().view().limits().capacity().of(Table::Agents), 500);

    for line in [
        "do = 'build', plan = 'press', at = [8, 14], name = 'press'",
        "do = 'spawn-agent', kind = 'ox', at = [1, 1]",
        "do = 'set-job', agent = 'ada', job = ['builder', 'presser', 'porter']",
        "do = 'buff', agent = 'ada', buff = 'proud'",
    ] {
        give(&mut run, line).unwrap();
    }
    wait(&mut run, 600);
    assert!(run.world().view().economy().unwrap().made(run.names().item("cider").unwrap()) > 0);
    assert_eq!(LOADER.load(&save(&run)).unwrap().world().hash(), run.world().hash());
}

#[test]
fn the_valley_goes_on_as_it_would_have_whatever_is_added_in_front() {
    let valley = Scenario::built_in_text("valley").unwrap();
    let mut old = plain(valley);
    give(&mut old, "do = 'give', agent = 'baker-2', item = 'bread', amount = 3").unwrap();
    (0..1500).for_each(|_| old.step(&mut ()));
    assert_eq!(save(&carried(valley, &old).unwrap().run), save(&old));

    let added = "limits = { agents = 900, stores = 900, pockets = 7 }
        [items.gold]\n[buffs.glad]\n[kinds.ox]\n[grounds.paving]\nspeed = 2
        [plans.square]\nneeds = { gold = 1 }\ntime = '1s'\nground = 'paving'
        [recipes.gold]\ninputs = { stone = 9 }\noutputs = { gold = 1 }\ntime = '1s'\n[terrain]";
    let Carried { mut run, notes, .. } =
        carried(&valley.replacen("\n[terrain]", &format!("\n{added}"), 1), &old).unwrap();
    assert!(notes.iter().all(|it| it.starts_with("the map stays as in the save")), "{notes:?}");
    let standing = |run: &Run| {
        Vec::from_iter(
            run.world()
                .view()
                .agents()
                .map(|it| (it.position(), it.load(), Vec::from_iter(it.pockets()))),
        )
    };
    for _ in 0..10 {
        [&mut old, &mut run].into_iter().for_each(|run| (0..100).for_each(|_| run.step(&mut ())));
        assert_eq!(standing(&run), standing(&old));
    }
    give(&mut run, "do = 'paint', ground = 'paving', at = [3, 3]").unwrap();
    wait(&mut run, 1);
}

#[test]
fn a_new_field_comes_from_the_table_and_each_dropped_one_is_named() {
    let (old, loader) = (old_orchard(), Loader::of::<Patched>());
    let text = format!(
        "{ADDED}{}[game]\nhand = 'ox'\nprize = 'cider'",
        TEXT.split("[game]").next().unwrap()
    );
    let Carried { run, notes, .. } = loader.carry_over(&save(&old), "new", &text).unwrap();
    let (prize, Orchard { hand, purse, .. }) =
        (run.names().item("cider").unwrap(), state(&old).clone());
    assert_eq!(run.world().view().game(), Some(&Patched { hand, purse, prize }));
    let dropped =
        notes.iter().filter(|it| it.contains("is dropped")).map(|it| it.split(' ').next().unwrap());
    assert!(
        dropped.eq(["game.job", "game.wage", "game.strike_left", "game.hired", "game.picked"]),
        "{notes:?}"
    );
}

#[test]
fn a_plain_load_takes_a_state_that_gains_a_field_and_none_that_loses_one() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Version<T> {
        #[serde(flatten)]
        fields: T,
    }
    impl<T: Clone + Serialize + for<'a> Deserialize<'a> + Send + Sync + 'static> Game for Version<T> {
        const NAME: &str = "versions";
        type Policy = Standard;
    }
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(default)]
    struct One {
        score: u32,
    }
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Two {
        score: u32,
        fame: u32,
    }
    let [one, two] = [Loader::of::<Version<One>>(), Loader::of::<Version<Two>>()];
    let saved = |loader: Loader| save(&loader.parse("", "", &[]).unwrap().start());
    assert!(two.load(&saved(one)).is_ok());
    assert_eq!(one.load(&saved(two)).err(), Some(SaveError::GameState));
}

#[test]
fn what_the_scenario_changes_or_places_is_named() {
    let old = plain(
        "items.nut.food.energy = 3\nkinds.vole = {}\nagents = [{ kind = 'vole', at = [1, 1] }]",
    );
    let text = "rules = { harvest_range = 5, conduct = 'prudent' }\nitems.nut.food.energy = 4\nkinds.vole = {}
        agents = [{ kind = 'vole', at = [1, 1], count = 4 }]
        commands = [{ tick = 9, do = 'custom', tag = 1 }]";
    let notes = carried(text, &old).unwrap().notes;
    let parts = [
        "rules.harvest_range stays 2, as in the save; the scenario has 5",
        "items[nut].food.energy stays 3",
        "without the scenario's prudence",
        "without the scenario's `vole-2` to `vole-4`",
        "without the scenario's `custom` at tick 9",
    ];
    assert!(
        notes.len() == parts.len()
            && notes.iter().zip(parts).all(|(note, part)| note.contains(part)),
        "{notes:#?}"
    );
}

#[test]
fn what_has_no_place_is_named_and_refused() {
    let old = plain("items = { nut = {}, ore = {} }\nkinds.vole = {}");
    let lacking = "the scenario lacks what the save has: the item `nut`, the kind `vole`";
    assert_eq!(carried("items.ore = {}", &old).unwrap_err(), lacking);
    assert!(carried(TEXT, &old_orchard()).unwrap_err().contains("the game `orchard`"));
}

#[test]
fn a_save_from_before_there_was_a_game_gets_its_starting_state() {
    let mut old = plain(TEXT);
    wait(&mut old, 100);
    let mut run = LOADER.carry_over(&save(&old), "new", TEXT).unwrap().run;
    assert_eq!((run.world().tick(), state(&run)), (Tick(100), state(&start())));
    wait(&mut run, 200);
    assert!(state(&run).purse > 0);
}

#[test]
fn a_changed_setting_or_target_is_named_once() {
    let text = "items.nut = {}\ntargets.nut = 9\nstores = [{ name = 'barn', at = [1, 1], capacity.nut = 10 }]
        nodes = [{ name = 'trees', item = 'nut', amount = 5, max = 7, count = 3, at = [2, 2] }]";
    let patched = text
        .replace("= 9", "= 8")
        .replace("= 10", "= 30")
        .replace("= 7", "= 6")
        .replace("= 5", "= 4");
    let notes = carried(&patched, &plain(text)).unwrap().notes;
    let starts = [
        "the target of items[nut] stays 9",
        "the max of `trees-1` stays 7",
        "the capacity for nut of `barn` stays 10",
    ];
    assert!(
        notes.len() == 3 && notes.iter().zip(starts).all(|(note, start)| note.starts_with(start)),
        "{notes:#?}"
    );
}

#[test]
fn a_changed_value_of_the_games_table_is_named() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Shop {
        price: u32,
    }
    impl Game for Shop {
        const NAME: &str = "shop";
        type Policy = Standard;
    }
    let loader = Loader::of::<Shop>();
    let old = loader.parse("old", "game.price = 25", &[]).unwrap().start();
    let notes = loader.carry_over(&save(&old), "new", "game.price = 5").unwrap().notes;
    assert_eq!(notes, ["game.price stays 25, as in the save; the scenario has 5"]);
}
