//! Importing Odin blueprints. Every scenario made here is also loaded and run.
#![cfg(feature = "import")]

use std::collections::BTreeSet;

use thorp_tools::{
    Scenario,
    import::{Blueprint, ImportError, Imported, MOST_BYTES, import},
};

type File<'a> = (&'a str, &'a str);

const GOAT: &str = "\
id: Goat
component-blueprints:
  - id: Trait
    parameter:
      EnergyConsumptionRateByEntityStateLookup: <Lookup> (Idling:0.25, Walking:1, Running:4)
  - id: Vitality
  - id: Physics
  - id: Intelligence
";

const PLANTS: &str = "\
- id: Patch
  component-blueprints:
    - id: Harvestable
      parameter:
        ResourceBlueprintId: Clover
        AmountMax: 6
- id: Clover
  component-blueprints:
    - id: Rejuvenation
      parameter:
        Energy: 12.5
";

const MEADOW: &str = "\
id: Meadow
universe-blueprint:
  size: <Size> (W:40, H:30)
entity-population-blueprints:
  - entity-id: Goat
    quantity: 7
    placement-blueprint:
      placement-strategy: Random
      center-point: <Point> (X:10, Y:12)
      region-size: <Size> (W:5, H:8)
    spawning-blueprint:
      spawning-strategy: Initial
  - entity-id: Patch
    quantity: 3
";

const FARM: [File; 3] = [("goat", GOAT), ("meadow", MEADOW), ("plants", PLANTS)];

fn try_import(files: &[File]) -> Result<Imported, ImportError> {
    import(&files.iter().map(|(name, text)| Blueprint::new(name, text)).collect::<Vec<_>>())
}

#[track_caller]
fn imported(files: &[File]) -> Imported {
    let imported = try_import(files).unwrap_or_else(|error| panic!("{error}"));
    runs(&imported.scenario);
    assert!(imported.notes.iter().all(|note| note.lines().count() == 1), "{:?}", imported.notes);
    imported
}

#[track_caller]
fn runs(text: &str) {
    let scenario = Scenario::parse("imported.toml", text).unwrap_or_else(|e| panic!("{e}\n{text}"));
    let mut run = scenario.start();
    for _ in 0..200 {
        run.step(&mut ());
    }
    assert_eq!(run.world().tick().0, 200);
}

#[track_caller]
fn error(files: &[File]) -> String {
    try_import(files).expect_err("it should be refused").to_string()
}

/// The farm, with one piece of text replaced in the files that have it.
fn farm_with<T>(from: &str, to: &str, then: impl Fn(&[File]) -> T) -> T {
    assert!(FARM.iter().any(|(_, text)| text.contains(from)), "no file has {from}");
    let texts = FARM.map(|(_, text)| text.replace(from, to));
    then(&[0, 1, 2].map(|i| (FARM[i].0, texts[i].as_str())))
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected\n{part}\nin\n{text}");
}

#[track_caller]
fn assert_noted(imported: &Imported, part: &str) {
    assert_has(&imported.notes.join("\n"), part);
}

#[test]
fn the_full_shape_becomes_a_tidy_scenario() {
    let expected = r#"# Imported from Odin blueprints. A key that is left out takes Thorp's default.
format = 1
name = "Meadow"
ticks_per_second = 1  # as in Odin, whose rates are per tick
size = [40, 30]

[items.Clover.food]
energy = 12.5

[kinds.Goat.energy]
max = 100
rest = "0.5/tick"  # assumed
cost = { idle = "0.25/tick", walking = "1/tick", running = "4/tick", resting = "0/tick" }

[kinds.Goat.movement]
walk = "2/tick"  # as in Odin
run = "4/tick"
wander_radius = 50  # the whole world, as in Odin

[[agents]]
name = "Goat"
kind = "Goat"
count = 7
within = [[7.5, 8], [12.5, 16]]

[[nodes]]
name = "Patch"
item = "Clover"
amount = 0
max = 6
regrow = "10 ticks"
count = 3
within = [[0, 0], [40, 30]]
"#;
    let farm = imported(&FARM);
    assert_eq!(farm.scenario, expected);
    assert_noted(&farm, "plants:3: assumed that `Patch` starts empty and regrows a unit each 10");
    assert_noted(&farm, "meadow:13: there is no region; assumed the whole world");
}

#[test]
fn the_short_shape_is_named_after_its_file_and_gets_a_population() {
    let hen =
        "components:\n  rejuvenation:\n    restoration_rate: 0.75\n  vitality:\n    energy: 40.0\n";
    let corn =
        "components:\n  harvestable: {resource_blueprint_id: grain, amount_max: 9, amount: 4}";
    let yard = imported(&[("a/entity-hen.ngaoblueprint", hen), ("b\\corn.ngaoblueprint", corn)]);
    assert_has(&yard.scenario, "[kinds.hen.energy]\nmax = 100\nrest = \"0.75/tick\"\n");
    assert_has(&yard.scenario, "[kinds.hen.movement]");
    assert_has(&yard.scenario, "kind = \"hen\"\nenergy = 40\ncount = 10\n");
    assert_has(&yard.scenario, "name = \"corn\"\nitem = \"grain\"\namount = 4\nmax = 9\n");
    assert_has(&yard.scenario, "[items.grain.food]\nenergy = 15\n");
    assert!(!yard.scenario.contains("wander_radius"));
    assert_noted(&yard, "no file is a scenario; placed 10 of `hen` in a 32 by 32 world");
}

#[test]
fn a_scenario_may_use_an_entity_of_the_short_shape() {
    let farm = imported(&[("entity-goat.x", "components: {vitality: }"), FARM[1], FARM[2]]);
    assert_has(&farm.scenario, "kind = \"goat\"\ncount = 7\n");
    assert_noted(&farm, "meadow:5: took `Goat` to mean `goat`, at entity-goat.x:1");
}

#[test]
fn the_order_and_the_grouping_of_files_do_not_matter() {
    let farm = imported(&FARM);
    for order in [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        assert_eq!(imported(&order.map(|i| FARM[i])), farm);
    }
    let documents = format!("---\n{PLANTS}---\n{MEADOW}...\n---\n{GOAT}---\n");
    assert_eq!(imported(&[("all", &documents)]).scenario, farm.scenario);
}

#[test]
fn other_spellings_give_the_same_scenario() {
    let farm = imported(&FARM).scenario;
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "  # é 🐐\n"),
        ("(W:40, H:30)", "( H : 30 ,W:\t40 )"),
        ("<Size> (W:40, H:30)", "'<Size>(W: 40,H: 30)'"),
        ("<Size> (W:40, H:30)", "{W: 40, H: 30}"),
        ("<Point> (X:10, Y:12)", "< Point >  (X: 10.0, Y: 12)"),
        ("Idling:0.25, Walking:1", "Walking: 1, Idling: .25"),
        ("Idling", "Idle"),
        ("StateLookup", "State"),
        ("quantity: 7", "quantity: '7'"),
        (": ", ":\u{a0}"),
        ("AmountMax: 6", "amount_max: 6.0"),
        ("12.5", "\"1.25e1\""),
    ] {
        assert_eq!(farm_with(from, to, imported).scenario, farm, "{to}");
    }
}

#[test]
fn a_state_that_has_no_cost_is_free_as_in_odin() {
    let cost = |idle, walking| {
        format!(
            r#"cost = {{ idle = "{idle}/tick", walking = "{walking}/tick", running = "0/tick", resting = "0/tick" }}"#
        )
    };
    let lacking = farm_with("Idling:0.25, Walking:1, Running:4", "Walking:1", imported);
    assert_has(&lacking.scenario, &cost(0, 1));
    assert_has(&farm_with("id: Trait", "id: Other", imported).scenario, &cost(0, 0));

    let short = imported(&[("hen", "components: {vitality: }")]);
    assert!(!short.scenario.contains("cost"));
    assert_noted(&short, "assumed Thorp's default energy costs for `hen`");
}

#[test]
fn agents_wander_over_the_whole_world() {
    let mut run =
        Scenario::parse("farm", &farm_with("W:40, H:30", "W:200, H:100", imported).scenario)
            .unwrap()
            .start();
    let mut quarters = BTreeSet::new();
    for _ in 0..3000 {
        run.step(&mut ());
        let places = run.world().view().agents().map(|agent| agent.position());
        quarters.extend(places.map(|at| (at.x > 100.into(), at.y > 50.into())));
    }
    assert_eq!(quarters.len(), 4);
    let widest = farm_with("W:40, H:30", "W:16384, H:16384", imported);
    assert_has(&widest.scenario, "wander_radius = 23171 ");
}

#[test]
fn numbers_keep_their_digits() {
    let text = "# é\nid: 007\ncomponents: {rejuvenation: {energy: 1234.123456789012345678}}";
    let expected = "[items.007.food]\nenergy = 1234.123456789012345678\n";
    assert_has(&imported(&[("f", text)]).scenario, expected);
}

#[test]
fn thresholds_follow_the_maximum() {
    for (vitality, expected) in [
        ("max_energy: 15", "max = 15\nlow = 4.5  # 30% of max\nsafe = 10.5 "),
        ("energy: 250", "max = 250\nlow = 75  # 30% of max\nsafe = 175 "),
        ("max_energy: 0.0001", "low = 0.00003 "),
        ("energy: 32767", "safe = 22936.9 "),
    ] {
        let text = format!("components:\n  vitality:\n    {vitality}");
        assert_has(&imported(&[("ox", &text)]).scenario, expected);
    }
}

#[test]
fn an_undefined_item_is_not_guessed() {
    let farm = farm_with("id: Clover", "id: RedClover", imported);
    assert_has(&farm.scenario, "[items.Clover.food]\nenergy = 15\n");
    assert_has(&farm.scenario, "item = \"Clover\"");
    assert_noted(
        &farm,
        "plants:5: no file defines the item `Clover`; assumed a food that gives 15",
    );
    assert_noted(&farm, "if you meant `RedClover`");
}

#[test]
fn a_harvestable_may_give_the_energy_of_its_item() {
    let text = "components: {harvestable: {amount: 2, energy_value: 8}}";
    let scenario = imported(&[("fig", text)]).scenario;
    assert_has(&scenario, "[items.food.food]\nenergy = 8\n");
    assert_has(&scenario, "amount = 2\nmax = 2\n");
}

#[test]
fn regions_are_clipped_to_the_world() {
    for (center, corners) in
        [("X:1, Y:29", "[[0, 25], [3.5, 30]]"), ("X:900, Y:12", "[[40, 8], [40, 16]]")]
    {
        let farm = farm_with("X:10, Y:12", center, imported);
        assert_has(&farm.scenario, &format!("within = {corners}"));
        assert_noted(
            &farm,
            &format!("meadow:7: the region sticks out of the world; clipped it to {corners}"),
        );
    }
}

#[test]
fn nothing_is_skipped_silently() {
    for (from, to, note) in [
        ("id: Physics", "id: Rendering", "goat:7: skipped the rendering of `Goat`"),
        (
            "id: Physics",
            "id: Physic",
            "goat:7: skipped the unknown component `Physic` (did you mean `Physics`?)",
        ),
        (
            "id: Physics",
            "{id: Physics, parameter: {Mass: 3}}",
            "goat:7: skipped the unknown parameter `Mass`",
        ),
        ("id: Physics", "id: Physics\u{200b}", "component `Physics\\u{200b}` (did you mean"),
        ("Running:4", "Flying:4", "goat:5: skipped the unknown state `Flying`"),
        ("Running:4", "Immobilized:4", "goat:5: skipped the state `Immobilized`"),
        ("  - id: Vitality\n", "", "goat:3: skipped `Trait`: `Goat` has no `Vitality`"),
        ("AmountMax: 6", "AmountMax: 6\n    - id: Vitality", "plants:7: skipped `Vitality`"),
        ("id: Meadow", "weather: wet", "meadow:1: skipped the unknown key `weather`"),
        ("Initial", "Waves", "meadow:12: skipped the strategy `Waves`; used `Initial`"),
        ("quantity: 3", "quantity: 0", "meadow:13: skipped the population of `Patch`"),
        ("entity-id: Patch", "entity-id: Clover", "meadow:13: skipped the population of `Clover`"),
        ("entity-id: Patch", "entity-id: Goat", "plants:1: no population names `Patch`"),
    ] {
        assert_noted(&farm_with(from, to, imported), note);
    }
    let art = imported(&[("art", "id: Fur\nsprite-size: <Size> (W:4, H:4)")]);
    assert_noted(&art, "art:1: skipped the sprite sheet `Fur`");
    assert_noted(&art, "art:1: there is nothing to place");
}

#[test]
fn mistakes_name_their_file_and_line() {
    for (from, to, expected) in [
        (
            "entity-id: Goat",
            "entity-id: Gaot",
            "meadow:5: no file defines the entity `Gaot` (did you mean `Goat`?)",
        ),
        ("id: Clover", "id: Goat", "plants:7: the id `Goat` is already defined at goat:1"),
        ("Id: Clover", "Id: Goat", "plants:5: `Goat`, at goat:1, is not a food"),
        ("quantity: 7", "quantity: -7", "meadow:6: `quantity` is `-7`, but must be a whole number"),
        ("quantity: 7", "quantity: 7.5", "meadow:6: `quantity` is `7.5`"),
        ("quantity: 7", "quantiy: 7", "meadow:6: `quantiy` is unknown (did you mean `quantity`?)"),
        (
            "Patch\n    quantity: 3",
            "Goat\n    quantity: 4194300",
            "meadow:13: this makes 4194307 agents",
        ),
        ("W:40", "W:16385", "meadow:3: `W` is `16385`, but must be a number from 0.0001 to 16384"),
        ("W:40", "W:0", "meadow:3: `W` is `0`"),
        ("W:40, ", "", "meadow:3: `size` is `<Size> (H:30)`, but must be like"),
        ("<Point>", "<Size>", "meadow:9: `center-point` is `<Size> (X:10, Y:12)`"),
        (
            "12.5",
            "32767.5",
            "plants:11: `Energy` is `32767.5`, but must be a number from 0 to 32767",
        ),
        ("12.5", "1e999", "plants:11: `Energy` is `1e999`"),
        ("12.5", "1e-999", "plants:11: `Energy` is `1e-999`, but must be 0, or at least 0.0001"),
        ("12.5", "12,5", "plants:11: `Energy` is `12,5`, but must be a number such as"),
        ("12.5", ".nan", "plants:11: `Energy` is `.nan`"),
        ("Walking:1", "Walking:-1", "goat:5: `Walking` is `-1`"),
        ("Walking:1", "Idling:1", "goat:5: `Idling` stands twice"),
        (
            "AmountMax: 6",
            "AmountMax: 6\n        Amount: 7",
            "plants:7: `Amount` is `7`, but must be at most",
        ),
        ("id: Physics", "id: Vitality", "goat:7: `Vitality` stands twice"),
        ("id: Meadow", "id: ''", "meadow:1: `id` is ``, but must be a name"),
        ("id: Meadow", "```yaml", "meadow:1: this is a Markdown code fence"),
        ("  - id: Physics", "\u{a0} - id: Physics", "goat:7: there is a no-break space (U+00A0)"),
        ("- id: Physics", "– id: Physics", "goat:7: `–` (U+2013) is not a plain hyphen"),
        ("id: Physics", "id: a: b", "goat:7: this is not valid YAML"),
        ("id: Physics", "id: Physics\0", "goat:7: there is a NUL character"),
    ] {
        let message = farm_with(from, to, error);
        assert!(message.starts_with(expected), "{to} gave {message}");
    }
    assert_has(&error(&[("a", MEADOW), ("b", MEADOW)]), "b:1: this is a second scenario");
}

#[test]
fn files_that_are_no_blueprints_are_refused() {
    for text in ["", "# soon\n", "---\n", "[]"] {
        assert_has(&error(&[("f", text)]), "f:1: the file is empty");
    }
    for text in ["hello", "a: 1", "- 1"] {
        assert_has(&error(&[("f", text)]), "f:1: this is not a blueprint");
    }
    assert_has(&error(&[("f", "component: {}")]), "(did you mean `components`?)");
    assert_has(&error(&[("f", &" ".repeat(MOST_BYTES as usize + 1))]), "f:1: the file is larger");
}

#[test]
fn a_world_has_at_most_255_kinds_and_items() {
    for (component, what) in [("vitality: {}", "kinds"), ("rejuvenation: {energy: 1}", "items")] {
        let list = |count| format!("- components: {{{component}}}\n").repeat(count);
        assert_has(&imported(&[("e", &list(255))]).scenario, &format!("[{what}.e_255."));
        assert_has(&error(&[("e", &list(256))]), &format!("at most 255 {what}"));
    }
}

#[test]
fn anchors_work_in_moderation() {
    let text = "\
- {id: a, components: &base {vitality: {energy: &half 50.5}}}
- {id: b, components: {<<: *base, rejuvenation: {restoration_rate: *half}}}
";
    assert_has(
        &imported(&[("f", text)]).scenario,
        "[kinds.b.energy]\nmax = 100\nrest = \"50.5/tick\"",
    );
}

#[test]
fn deep_and_explosive_yaml_is_refused() {
    for opener in ["[", "{a: ", "- ", "? ", "[a: "] {
        assert_has(&error(&[("f", &opener.repeat(100_000))]), "f:1: this is nested too deeply");
    }
    for start in ["", "["] {
        let colons = format!("{start}{}", ": ".repeat(100_000));
        assert_has(&error(&[("f", &colons)]), "f:1: this key is not text");
    }
    let stairs: String = (0..1000).map(|i| format!("{}a:\n", " ".repeat(i))).collect();
    assert_has(&error(&[("f", &stairs)]), "nested too deeply");

    let chain = |first: &str, links: usize, link: &str| {
        let link = |i| format!("- &a{i} {}\n", link.replace('@', &format!("*a{}", i - 1)));
        let text = format!("- &a0 {first}\n{}", (1..=links).map(link).collect::<String>());
        error(&[("f", &text)])
    };
    assert_has(&chain("x", 12, "[@, @, @, @, @, @, @, @, @]"), "expand to too much");
    assert_has(&chain(&"x".repeat(90_000), 15, "[@, @]"), "expand to too much");
    assert_has(&chain("x", 5000, "[@]"), "nested too deeply");
    let deep = format!("{}@{}", "{a: ".repeat(15), "}".repeat(15));
    assert_has(&chain("x", 31, &deep), "nested too deeply");
}

#[test]
fn names_stay_text() {
    for (name, yaml, toml) in [
        (r#"a.b "c" # d"#, r#"'a.b "c" # d'"#, r#""a.b \"c\" # d""#),
        ("x\"]\n[[agents]]\\", r#""x\"]\n[[agents]]\\""#, r#""x\"]\n[[agents]]\\""#),
        ("Gęś 🪿", "Gęś 🪿", "\"Gęś 🪿\""),
    ] {
        let goat = farm_with("Goat", yaml, imported).scenario;
        assert!(Scenario::parse("goat", &goat).unwrap().start().names().kind(name).is_some());
        assert_has(&goat, &format!("kind = {toml}\n"));
        assert_has(&farm_with("Clover", yaml, imported).scenario, &format!("item = {toml}\n"));
        assert_has(&farm_with("Meadow", yaml, imported).scenario, &format!("name = {toml}\n"));
    }
}

#[test]
fn group_names_never_clash() {
    let twice = farm_with("entity-id: Patch", "entity-id: Goat", imported).scenario;
    assert_has(&twice, "name = \"Goat_2\"\nkind = \"Goat\"\ncount = 3");
    for id in ["Goat-2", &"p".repeat(200)] {
        assert_has(&farm_with("Patch", id, imported).scenario, "[[nodes]]\nitem = \"Clover\"");
    }
}

#[test]
fn a_file_cut_short_anywhere_runs_or_names_a_line() {
    let whole = FARM.map(|(_, text)| text).join("---\n");
    for end in 0..whole.len() {
        match try_import(&[("f", &whole[..end])]) {
            Ok(imported) => runs(&imported.scenario),
            Err(error) => assert!(error.to_string().starts_with("f:"), "{error}"),
        }
    }
}
