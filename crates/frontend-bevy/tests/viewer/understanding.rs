//! Plots, comparisons, and the list of problems.

use std::{fs, path::PathBuf};

use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::user::User;

/// Three starve at once, in a zone, and one of another faction lives on.
const FAMINE: &str = "size = [40, 30]\nbuffs.gloom = {}\nrules.starving_damage = '50/s'
kinds.serf = { health = {}, satiation = { rate = '-50/s' } }\nkinds.ghost = {}
factions.east.number = 1\nzones = [{ buff = 'gloom', radius = 6, at = [28, 15] }]
agents = [{ name = 'serf', kind = 'serf', count = 3, within = [[2, 2], [9, 9]] }, { kind = 'ghost', at = [26, 11], faction = 'east' }]";

fn file_with(text: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, text).unwrap();
    (folder, path)
}

#[test]
fn the_valleys_chains_show_with_their_flows_and_a_slow_mill_is_marked() {
    let mut user = User::at("valley", 0);
    user.click("Economy");
    let flows = |user: &User, item: &str| {
        let text = user
            .texts()
            .into_iter()
            .find(|text| text.starts_with(&format!("{item}: ")) && text.contains("made"))
            .unwrap();
        Vec::from_iter(text.split(' ').filter_map(|word| word.parse::<f64>().ok()))
    };
    let enough = flows(&user, "flour");
    user.click("Rules");
    user.fill_in("Search the rules", "flour");
    user.fill_in("recipes.flour.time", "30s");
    let short = flows(&user, "flour");
    // Three workers make 2 in 30 s each.
    assert!(
        short[0] <= 12.0 && short[0] < enough[0] && short[1] > 2.0 * short[0],
        "{enough:?} {short:?}"
    );
    let marked = user
        .texts()
        .into_iter()
        .find(|text| text.ends_with("the bottleneck") && text.contains(':'))
        .unwrap();
    assert!(marked.starts_with("making flour"), "{marked}");
    user.click(&marked);
    assert!(user.viewer().title().contains("mill"));
}

#[test]
fn anything_is_plotted_and_a_plot_keeps_its_subject() {
    let mut user = User::at("valley", 600);
    let hash = user.hash();
    for (sort, subject, line) in [
        ("An item ⏵", "Item bread", "carried"),
        ("A job ⏵", "Job baker", "working"),
        ("A faction ⏵", "Faction 0", "starving"),
    ] {
        user.click("Plot 1");
        user.click(sort);
        user.click(subject);
        user.widget(line);
    }
    user.harness.state_mut().select("quarry-1").unwrap();
    user.settle();
    user.click("Plot it");
    user.click("Make large");
    assert!(user.hash() == hash && !user.sees("Reservations"));
    user.widget("Plot 4");
    user.go_to(900);
    assert!(user.rect_of("starving").left() > user.rect_of("Plot 2").left());
}

#[test]
fn two_branches_say_how_they_differ_run_to_one_tick_and_are_tried_on_other_seeds() {
    let village = thorp_tools::Scenario::built_in_text("village").unwrap();
    let (_folder, path) = file_with(village);
    let mut user = User::at(&path, 3500);
    user.go_to(0);
    fs::write(&path, village.replace("carry = 12", "carry = 1")).unwrap();
    user.wait(1.0);
    user.click("Compare");
    user.must_see("kinds.villager.work.carry: 12 to 1");
    user.must_see("tick 3500");
    user.fill_in("Name of this branch", "small loads");
    user.fill_in("Compare up to", "1:30");
    user.must_see("tick 900");
    user.click("Try on 20 seeds");
    let verdicts = Vec::from_iter(user.texts().into_iter().filter(|text| text.contains(" ± ")));
    assert!(
        verdicts[0].starts_with("an effect") && verdicts.last().unwrap().starts_with("noise"),
        "{verdicts:?}"
    );
    user.click("Branches");
    user.must_see("2: small loads");
}

#[test]
fn the_dead_the_factions_and_a_zone_can_be_clicked_and_nobody_stops_starving_by_dying() {
    let (_folder, path) = file_with(FAMINE);
    let mut user = User::at(&path, 100);
    user.must_see("faction east");
    user.click("3 dead");
    user.must_see("3 selected");
    user.click_in_world([30.0, 18.0]);
    user.must_see("A zone");
    user.click("Events");
    user.press(Key::Escape);
    assert!(user.sees("died of starvation") && !user.sees("stopped starving"));
    user.click("Agents");
    user.widget("east");
}

#[test]
fn a_problem_leads_to_its_thing_and_goes_with_its_cause() {
    let (_folder, path) = file_with(FAMINE);
    let mut user = User::at(&path, 100);
    user.click("Problems");
    user.click("3 agents are dead");
    user.must_see("3 selected");
    user.go_to(0);
    assert!(!user.sees("are dead"));

    let text = "items.nut = {}\njobs.picker.items = ['nut']\nkinds.ape = { work = {}, movement = {} }
stores = [{ at = [5, 5], capacity.nut = 9 }]\nagents = [{ name = 'kong', kind = 'ape', job = 'picker', at = [9, 9] }]\n";
    fs::write(&path, text).unwrap();
    user.wait(1.0);
    user.click("⚠ 1 problem");
    let warning = user.texts().into_iter().find(|text| text.starts_with("jobs.picker")).unwrap();
    user.click(&warning);
    assert!(user.viewer().title().contains("kong"));
    fs::write(&path, format!("{text}nodes = [{{ item = 'nut', amount = 5, at = [7, 7] }}]"))
        .unwrap();
    user.wait(1.0);
    assert!(!user.sees(&warning) && !user.sees("⚠"));
}

#[test]
fn saving_changes_nothing_that_is_shown_and_a_reload_repeats_no_edit() {
    let (_folder, path) = file_with(thorp_tools::Scenario::built_in_text("village").unwrap());
    let mut user = User::at(&path, 600);
    user.halve_the_berries();
    user.harness.state_mut().select("dov").unwrap();
    user.settle();
    user.click("Wake");
    let before = (user.tick(), user.hash(), user.viewer().title().replace('*', ""));
    user.press_with(Modifiers::COMMAND, Key::S);
    user.wait(1.0);
    assert_eq!((user.tick(), user.hash(), user.viewer().title()), before);

    fs::write(&path, fs::read_to_string(&path).unwrap() + "\n# more\n").unwrap();
    user.wait(1.0);
    user.go_to(601);
    let from_the_file = crate::user::played(&path, &[], 601);
    assert_eq!(user.hash(), from_the_file.world().hash());
    assert_eq!(user.run().last_commands(), from_the_file.last_commands());
}

#[test]
fn from_afar_a_heat_map_takes_the_place_of_the_specks() {
    let mut user = User::at("crowd", 100);
    let shapes = |user: &User| user.viewer().scene().colours.clone();
    let mut scenes = vec![shapes(&user)];
    for name in ["Hunger", "Traffic", "Specks"] {
        user.click(name);
        assert!(!scenes.contains(&shapes(&user)), "{name}");
        scenes.push(shapes(&user));
    }
}
