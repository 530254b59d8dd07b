//! The built-in `crowd` and `realm`, at other sizes.

use thorp_tools::Scenario;

/// Its agents, and the side of its land.
const AGENTS: u32 = 10_000;
const SIDE: u32 = 1_600;

fn share(agents: u32) -> f64 {
    f64::from(agents) / f64::from(AGENTS)
}

/// The side of its land, with so many agents.
pub fn side(agents: u32) -> u32 {
    (f64::from(SIDE) * share(agents).sqrt()).round() as u32
}

/// Its text with so many agents, and all else in proportion, at the same density.
pub fn text(agents: u32) -> String {
    scaled("crowd", agents)
}

/// The same for the realm, whose targets and river keep their proportions too.
pub fn realm(agents: u32) -> String {
    let bank = side(agents) / 4 * 2;
    let text = edited(&scaled("realm", agents), "water", |line| {
        line.replace("[800,", &format!("[{bank},")).replace("[808,", &format!("[{},", bank + 8))
    });
    let text = text.replace("[799,", &format!("[{},", bank - 1));
    let scale_targets = |table: &str| match table.starts_with("[targets]") {
        true => edited(table, " = ", |line| scaled_after(line, " = ", agents)),
        false => table.into(),
    };
    Vec::from_iter(text.split("\n\n").map(scale_targets)).join("\n\n")
}

fn scaled(name: &str, agents: u32) -> String {
    let (text, side) = (Scenario::built_in_text(name).unwrap(), side(agents));
    // A count may be the same number.
    let text = text
        .replace(&format!("[{SIDE},"), &format!("[{side},"))
        .replace(&format!("{SIDE}]"), &format!("{side}]"));
    text.lines().map(|line| scaled_after(line, "count = ", agents) + "\n").collect()
}

/// The line, with the number after `key` in proportion.
fn scaled_after(line: &str, key: &str, agents: u32) -> String {
    let Some((before, after)) = line.split_once(key) else { return line.into() };
    let (number, rest) =
        after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
    format!("{before}{key}{}{rest}", (number.parse::<f64>().unwrap() * share(agents)).round())
}

/// `text` with each line that has `part` made into what `edit` gives for it. There must be one.
pub fn edited(text: &str, part: &str, edit: impl Fn(&str) -> String) -> String {
    assert!(text.contains(part), "the crowd has no `{part}`");
    text.lines()
        .map(|line| if line.contains(part) { edit(line) } else { line.into() } + "\n")
        .collect()
}

/// `text` without the tables that have one of `parts`. Each must be there.
pub fn without(text: &str, parts: &[&str]) -> String {
    assert!(parts.iter().all(|part| text.contains(part)), "the crowd lacks one of {parts:?}");
    let tables = text.split("\n\n").filter(|table| !parts.iter().any(|part| table.contains(part)));
    Vec::from_iter(tables).join("\n\n")
}

/// The crowd with only what keeps it alive: the same agents, meters and nodes of food, and no
/// jobs, stores, zones or buffs. Who has no need strolls.
pub fn survival(agents: u32) -> String {
    let tables = ["[rules]", "[buffs.", "[jobs.", "[[stores]]", "[[zones]]", "trees", "boulders"];
    let text = edited(&without(&text(agents), &tables), "job = ", |line| {
        line.split_inclusive(',').filter(|key| !key.contains("job = ")).collect()
    });
    let text = edited(&text, "buffs = ", |_| String::new());
    edited(&text, "work = ", |_| String::new())
}
