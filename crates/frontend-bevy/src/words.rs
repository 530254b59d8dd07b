//! Times, names and commands as people read them.

use thorp_core::{
    Activity, Agent, Claims, Issuer, ItemId, Num, Point, Reason, Thing, Ticks, View, economy,
    terrain::GroundId,
};
use thorp_tools::{
    Instruction, Run,
    report::{reason_text, workplace_state},
    text::{grouped, printable},
};

/// The characters of a name that are shown.
const LONGEST_NAME: usize = 32;

pub(crate) const NO_JOB: &str = "(no job)";
/// The names of the lists for an agent's jobs after its first.
pub(crate) const OTHER_JOBS: [&str; economy::Jobs::MOST - 1] =
    ["Second job", "Third job", "Fourth job"];

/// A user's name for something, safe to show on one line.
pub(crate) fn short(name: &str) -> String {
    let name = printable(name);
    match name.char_indices().nth(LONGEST_NAME) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name.into_owned(),
    }
}

pub(crate) fn name(thing: Thing, run: &Run) -> String {
    short(&run.names().of(thing))
}

pub(crate) fn goods(amount: u32, item: ItemId, run: &Run) -> String {
    format!("{} {}", grouped(amount), short(run.names().of_item(item)))
}

/// The key by which a command names a thing of this sort.
pub(crate) fn sort_of(thing: Thing) -> &'static str {
    thorp_core::schema::ThingSort::of(thing).word()
}

/// The name of the group that `name` is numbered in, or else `name`.
pub(crate) fn group_of(name: &str) -> (&str, Option<u64>) {
    let numbered = name.rsplit_once('-').and_then(|(group, nth)| Some((group, nth.parse().ok()?)));
    numbered.map_or((name, None), |(group, nth)| (group, Some(nth)))
}

/// A key or a phrase of the scenario's, such as `no-store-room`, in plain words.
pub(crate) fn spaced(key: &str) -> String {
    key.replace(['-', '_', '.'], " ")
}

/// Such as `4:07` or `2:04:07`.
pub(crate) fn clock(seconds: f64) -> String {
    let whole = seconds as u64;
    match (whole / 3_600, whole / 60 % 60, whole % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

pub(crate) fn span(ticks: Ticks, world: &View<'_>) -> String {
    match f64::from(ticks.0) / f64::from(world.tick_rate().get()) {
        seconds if seconds < 60.0 => format!("{seconds:.1} s"),
        seconds => clock(seconds),
    }
}

pub(crate) fn issuer(issuer: Issuer) -> String {
    match issuer {
        Issuer::Player(player) => format!("player {player}"),
        _ => "the admin".into(),
    }
}

pub(crate) fn claimants(claims: Claims) -> String {
    claims.iter().map(issuer).collect::<Vec<_>>().join(", ")
}

/// What an agent is at, in a word or two.
pub(crate) fn state(agent: &Agent<'_>) -> &'static str {
    match agent.activity() {
        Some(Activity::Idling) => "idle",
        Some(activity) => activity.name(),
        None if agent.is_alive() => "signed out",
        None => "dead",
    }
}

pub(crate) fn reason(reason: Reason, run: &Run) -> String {
    reason_text(reason, run.names())
}

/// A place for people, to a tenth of a unit.
pub(crate) fn point(point: Point) -> String {
    format!("{:.1}, {:.1}", point.x.to_f32(), point.y.to_f32())
}

/// Its name, and what it does to those who walk.
pub(crate) fn ground(ground: GroundId, run: &Run) -> String {
    let name = short(run.names().of_ground(ground));
    match run.world().view().terrain().and_then(|terrain| terrain.speed(ground)) {
        Some(speed) if speed > Num::ZERO => format!("{name}, speed {speed}"),
        _ => format!("{name}, blocked"),
    }
}

/// A place in TOML.
pub(crate) fn place([x, y]: [f32; 2]) -> String {
    format!("[{x}, {y}]")
}

/// A name in TOML.
pub(crate) fn quoted(name: &str) -> String {
    toml_edit::Value::from(name).to_string()
}

/// A TOML table with one key.
pub(crate) fn table_of(key: &str, value: impl Into<toml_edit::Value>) -> String {
    [(key, value.into())].into_iter().collect::<toml_edit::InlineTable>().to_string()
}

/// Its name, and what matters most about it.
pub(crate) fn at_a_glance(thing: Thing, run: &Run) -> String {
    let world = run.world().view();
    let state = match thing {
        Thing::Agent(id) => world.agent(id).map(|agent| reason(agent.reason(), run)),
        Thing::Node(id) => world.node(id).map(|node| {
            format!("{} of {}", grouped(node.amount()), goods(node.max(), node.item(), run))
        }),
        Thing::Store(id) => world.store(id).map(|store| {
            let stocks = store.stocks().take(4).map(|(item, stock)| goods(stock.amount, item, run));
            let stocks = stocks.collect::<Vec<_>>().join(", ");
            match world.workplace(id).filter(|it| !it.is_plain()) {
                Some(workplace) => {
                    format!("{}; {stocks}", workplace_state(&workplace, run.names()))
                }
                None if stocks.is_empty() => "takes nothing".into(),
                None => stocks,
            }
        }),
        _ => None,
    };
    format!("{}: {}", name(thing, run), state.unwrap_or_default())
}

pub(crate) fn command(instruction: &Instruction) -> String {
    match instruction.get("rule").zip(instruction.get("value")) {
        Some((rule, value)) => printable(&format!("{rule} = {value}")).into_owned(),
        None => instruction.in_words(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_shows_hours_only_when_there_are_some() {
        assert_eq!([0.0, 59.9, 247.0, 7_447.0].map(clock), ["0:00", "0:59", "4:07", "2:04:07"]);
    }

    #[test]
    fn a_name_is_cut_between_characters_and_stays_on_its_line() {
        assert_eq!(short(&"é".repeat(40)), "é".repeat(32) + "…");
        assert!(!short("a\nb\u{202e}").contains(['\n', '\u{202e}']));
    }
}
