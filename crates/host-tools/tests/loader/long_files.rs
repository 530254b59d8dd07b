//! A long file is parsed in pieces. That must not show, except in what it costs.

use thorp_core::{FoodKey, KindKey, Stat, Unit};
use thorp_tools::{Instruction, Scenario};

use super::{BASE, hash, heap::peak_of, parse, with};

pub(crate) fn peak_mib<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let mut result = None;
    let peak = peak_of(|| result = Some(work()));
    (result.unwrap(), peak >> 20)
}

/// 2 MiB of `unit`, which parsed whole takes up to 450 MiB.
fn flood(start: &str, unit: &str, end: &str) -> String {
    format!("{start}{}{end}", unit.repeat((2 << 20) / unit.len()))
}

#[test]
fn a_long_list_is_refused_at_its_first_bad_entry_in_little_memory() {
    let no_place = "give exactly one of `at`";
    for (text, key, problem) in [
        (flood("agents = [", "{},", "]"), "agents.1", no_place),
        (flood("", "[[nodes]]\n", ""), "nodes.1", no_place),
        (flood("stores = [{ at = [1, 1] },", "{a=1},", "]"), "stores.2.a", "unknown key"),
        (flood("zones = [", "[[[]]],", "]"), "zones.1", "expected a table"),
        (flood("commands = [", "{do=1},", "]"), "commands.1.do", "expected text"),
        (flood("jobs.j.items = [", "'',", "]"), "jobs.j.items.1", "there is no item"),
        (flood("", "#\n", "sede = 1"), "sede", "unknown key"),
        (
            flood("commands = [{ tick = 0, do = 'set-rule', value = 1, rule = '", ".", "' }]"),
            "commands.1.rule",
            "expected a key",
        ),
    ] {
        let (error, peak) = peak_mib(|| with(&text, &[]).unwrap_err());
        assert!(error.key() == key && error.problem().starts_with(problem), "{error}");
        assert!(peak < 40, "{peak} MiB for {error}");
    }
}

#[test]
fn anything_else_that_is_long_is_given_up_on() {
    let too_many = "there are more keys and values here than a scenario can use";
    let dotted = (0..100_000).map(|n| format!("rules.k{n}.a.a.a = 1\n")).collect();
    for (text, key, problem) in [
        (flood("size = [", "[[[]]],", "]"), "size", too_many),
        (flood("agents = [{}, { at = [", "1,", "] }]"), "agents", too_many),
        (dotted, "rules", too_many),
        (flood("", "[[agent]]\n", ""), "agent", "unknown key; did you mean `agents`?"),
        (flood("size = [1, 1\n", "[[agents]]\n", ""), "", "not valid TOML: missing comma"),
        (flood("", "=", ""), "", "not valid TOML"),
    ] {
        let (error, peak) = peak_mib(|| with(&text, &[]).unwrap_err());
        assert!(error.key() == key && error.problem().starts_with(problem), "{error}");
        assert!(peak < 150, "{peak} MiB for {error}");
    }
}

#[test]
fn an_override_and_a_typed_command_are_held_to_the_same() {
    for (set, problem) in [
        (flood("agents=[", "{},", "]"), "give exactly one of"),
        (flood("size=[", "{a=1},", "]"), "there are more keys and values"),
        (flood("", "a.", "a=1"), "no key has that many parts"),
    ] {
        let (error, peak) = peak_mib(|| with("", &[&set]).unwrap_err());
        assert!(error.problem().starts_with(problem) && peak < 40, "{peak} MiB for {error}");
    }
    let line = flood("do = [", "{a=1},", "]");
    let (error, peak) = peak_mib(|| line.parse::<Instruction>().unwrap_err().to_string());
    assert!(error.starts_with("there are more keys") && peak < 40, "{peak} MiB for {error}");
}

#[test]
fn lists_and_repeats_may_be_longer_than_any_piece() {
    const COUNT: usize = 60_000;
    let group =
        hash(&format!("{BASE}agents = [{{ kind = 'hero', at = [1, 2], count = {COUNT} }}]"));
    let headers = "[[agents]]\nkind = 'hero'\nat = [1, 2]\n".repeat(COUNT);
    let inline = format!("agents = [{}]", "{ kind = 'hero', at = [1, 2] },".repeat(COUNT));
    assert_eq!(hash(&format!("{BASE}{headers}")), group);
    assert_eq!(with(BASE, &[&inline]).unwrap().world().hash(), group);

    let job =
        |items: &str| hash(&format!("items = {{ a = {{}}, b = {{}} }}\njobs.j.items = [{items}]"));
    assert_eq!(job(&format!("{}'b'", "'a',".repeat(300_000))), job("'a', 'b'"));
}

#[test]
fn tables_that_are_full_in_every_way_fit_in_one_piece() {
    let value = |unit| match unit {
        Unit::Flag => "true",
        Unit::Rate => "'1/s'",
        _ => "1.0",
    };
    let all_names: String = (0..255).map(|n| format!("'n{n}',\n")).collect();
    let mut text = String::new();
    for n in 0..255 {
        for key in KindKey::ALL {
            text += &format!("kinds.n{n}.{key} = {}\n", value(key.domain().unit()));
        }
        for key in FoodKey::ALL {
            text += &format!("items.n{n}.food.{key} = {}\n", value(key.domain().unit()));
        }
        for stat in Stat::ALL {
            text += &format!("buffs.n{n}.flat.{stat} = {}\n", value(stat.flat_domain().unit()));
            text += &format!("buffs.n{n}.percent.{stat} = 1.0\n");
        }
        text += &format!(
            "buffs.n{n}.group = 'a'\nbuffs.n{n}.priority = 1.0\nbuffs.n{n}.duration = '1s'\n"
        );
        text += &format!("items.n{n}.equip = 'n0'\nitems.n{n}.food.buffs = [{all_names}]\n");
        text += &format!("jobs.n{n}.items = [{all_names}]\n");
    }
    assert_eq!(parse(&text).world().view().kinds().len(), 255);
}

/// All that a user learns of a scenario, or the line and the key of its error.
fn result(text: &str, sets: &[&str]) -> Result<String, (Option<usize>, String)> {
    let scenario = with(text, sets).map_err(|error| (error.line(), error.key().into()))?;
    let warnings = format!("{:?}", scenario.warnings());
    let mut run = scenario.start();
    (0..3).for_each(|_| run.step(&mut ()));
    Ok(format!("{warnings} {:?} {:?}", run.refused(), run.world().hash()))
}

/// The same text, made long enough to be cut.
fn padded(text: &str) -> String {
    format!("{}{text}", " ".repeat(1 << 17))
}

const TANGLED: &str = r#"stores = [ # by the road
  { name = "barn", at = [1, 1], capacity = { wood = 5 } }
  , { at = [2, 2] },

  { name = """a, ]""", at = [3, 3],
    capacity.wood = 7 } ]
[[agents]]
kind = "hero"
at = [1, 1]
[[ "agents" ]] # [[nodes]]
name = "bram"
kind = "hero"
within = [
[1, 1],
[9, 9]]
[[commands]]
tick = 0
do = "rest"
agent = "bram"
[[commands]]
tick = 1
do = "move"
agent = "bram"
to = [999, 1]
[items.wood]
[agents.pockets]
wood = 2
[kinds.hero.energy]
[['agents']]
kind = "hero"
at = [5, 5]
"#;

#[test]
fn a_file_reads_the_same_whole_and_in_pieces() {
    for name in ["village", "energy", "vitals", "jobs"] {
        let text = Scenario::built_in_text(name).unwrap();
        assert_eq!(result(&padded(text), &[]).unwrap(), result(text, &[]).unwrap());
    }
    for (sets, is_valid) in [
        (&[][..], true),
        (
            &[
                "agents.bram.pockets.wood=9",
                "agents.3.at.1=7",
                "stores.2.name=7",
                "stores.7.at=[4, 4]",
            ],
            true,
        ),
        (&["stores=[]"], true),
        (&["agents.4.at=[1, 1]"], false),
        (&["agents.bram.count=-1"], false),
    ] {
        assert_eq!(result(&padded(TANGLED), sets), result(TANGLED, sets), "{sets:?}");
        assert_eq!(result(TANGLED, sets).is_ok(), is_valid, "{sets:?}");
    }
}

#[test]
fn a_slip_is_found_in_the_same_place_whole_and_in_pieces() {
    let signs = TANGLED.match_indices(['[', ']', '{', '}', ',', '"', '\'', '=', '#', '\n']);
    let mut slips: Vec<String> = signs
        .flat_map(|(at, sign)| {
            ["".into(), sign.repeat(2)]
                .map(|new| format!("{}{new}{}", &TANGLED[..at], &TANGLED[at + 1..]))
        })
        .collect();
    slips.extend(
        ["[[stores]]", "[agents]", "[stores.stock]", "# \0"].map(|end| format!("{TANGLED}{end}")),
    );
    for text in &slips {
        match (result(text, &[]), result(&padded(text), &[])) {
            // One slip may break two lines, and the parser may come on either first.
            (Err((Some(whole), key)), Err((Some(cut), its_key))) => {
                assert!(whole.abs_diff(cut) <= 1 && key == its_key, "{whole}, {cut}:\n{text}");
            }
            (whole, cut) => assert_eq!(whole, cut, "{text}"),
        }
    }
}
