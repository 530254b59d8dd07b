//! The flow of goods, the workshops and sites, and the bottlenecks, for a terminal.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use thorp_core::{ItemId, View, economy::Workplace};

use super::layout::{
    Rows,
    Side::{Left, Right},
    bar, game_time, grouped, percent, percent_of, section,
};
use crate::{
    Names, Run,
    analysis::{Survey, Usage, figure, standstill_in_the_past},
    text::excerpt,
};

/// With more workshops or sites than this, each group has one row, and no more rows are shown.
const MOST_ROWS: usize = 12;
const MOST_BOTTLENECKS: usize = 3;
/// Shares are shown as parts of this.
const WHOLE: u64 = 1_000;

/// Writes each item's flow, how busy each workshop was, and the bottlenecks.
pub fn write_survey(survey: &Survey, run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let (world, names) = (&run.world().view(), run.names());
    let sides = [Left, Right, Right, Right, Right, Right, Right, Right, Right];
    section(out, "Flow of goods, in units a minute", &sides, &flows(survey, world, names))?;
    section(
        out,
        "Workshops, and how busy they were",
        &[Left, Left, Right, Left],
        &workshops(survey, names),
    )?;
    if survey.ticks() == 0 || world.items().is_empty() {
        return Ok(());
    }
    let bottlenecks = survey.bottlenecks(run);
    writeln!(out, "\nBottleneck{}", if bottlenecks.len() > 1 { "s, gravest first" } else { "" })?;
    if bottlenecks.is_empty() {
        writeln!(out, "  None: nothing was short for long.")?;
    }
    bottlenecks.iter().take(MOST_BOTTLENECKS).try_for_each(|it| writeln!(out, "  {it}"))
}

/// A single tick shows no flow, so this watches a copy of the run go on.
pub fn write_outlook(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    if run.world().view().items().is_empty() || run.is_read_only() {
        return Ok(());
    }
    let (survey, later) = Survey::ahead(run);
    writeln!(
        out,
        "\nIf it goes on for {}:",
        game_time(survey.ticks(), run.world().view().tick_rate())
    )?;
    write_survey(&survey, &later, out)
}

/// A column or a row with nothing in it is left out.
fn flows(survey: &Survey, world: &View<'_>, names: &Names) -> Rows {
    const TITLES: [&str; 8] =
        ["grown", "gathered", "made", "hauled", "used", "eaten", "withdrawn", "lost"];
    let units = ItemId::first(world.items().len()).map(|item| {
        let (flow, [grown, withdrawn, lost]) =
            (survey.flows().of(item), survey.unhandled(world, item));
        (
            item,
            [grown, flow.gathered, flow.made, flow.hauled, flow.used, flow.eaten, withdrawn, lost],
        )
    });
    let units = Vec::from_iter(units.filter(|(_, units)| *units != [0; TITLES.len()]));
    let columns =
        Vec::from_iter((0..TITLES.len()).filter(|&nth| units.iter().any(|it| it.1[nth] > 0)));
    let row = |first: &str, cell: &dyn Fn(usize) -> String| {
        [first.into()].into_iter().chain(columns.iter().map(|&nth| cell(nth))).collect()
    };
    let rate =
        |units| if units == 0 { "·".into() } else { figure(survey.per_minute(world, units)) };
    let rows = units.iter().map(|(item, units)| row(names.of_item(*item), &|nth| rate(units[nth])));
    let head = (!units.is_empty()).then(|| row("", &|nth| TITLES[nth].into()));
    head.into_iter().chain(rows).collect()
}

fn capped(mut rows: Rows) -> Rows {
    if let more @ 1.. = rows.len().saturating_sub(MOST_ROWS) {
        rows.truncate(MOST_ROWS);
        rows.push(vec![format!("and {} more", grouped(more as u64))]);
    }
    rows
}

fn workshops(survey: &Survey, names: &Names) -> Rows {
    let workshops = survey.workshops();
    let are_many = workshops.len() > MOST_ROWS;
    let mut groups = BTreeMap::<_, (_, Vec<&Usage>)>::new();
    for &(store, ref usage) in &workshops {
        let name = if are_many { names.group_of(store) } else { names.of(store) };
        groups.entry(name).or_insert((store, Vec::new())).1.push(usage);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (first, _))| *first);
    let rows = groups.into_iter().map(|(name, (_, all))| {
        let usage: Usage = all.iter().copied().sum();
        let standstills = usage.standstills().into_iter().take(2).map(|(standstill, share)| {
            format!(
                "{} {}",
                standstill_in_the_past(standstill, all.len() > 1, names),
                percent_of(share)
            )
        });
        let name = if all.len() > 1 {
            format!("{name} ({})", grouped(all.len() as u64))
        } else {
            name.into()
        };
        let busy = (usage.busy() * WHOLE as f64).round() as u64;
        vec![
            name,
            bar(busy, WHOLE),
            percent_of(usage.busy()),
            Vec::from_iter(standstills).join(", "),
        ]
    });
    capped(rows.collect())
}

/// What a workshop or a building site does now, such as "lacks flour".
#[doc(hidden)]
pub fn workplace_state(workplace: &Workplace<'_>, names: &Names) -> String {
    use thorp_core::economy::Standstill::{LacksInput, NoRoom};
    match (workplace.standstill(), workplace.batch()) {
        (Some(LacksInput(item)), _) => format!("lacks {}", excerpt(names.of_item(item))),
        (Some(NoRoom(item)), _) => format!("has no room for {}", excerpt(names.of_item(item))),
        (Some(standstill), _) => standstill.to_string(),
        (None, Some(recipe)) => format!("works on {}", excerpt(names.of_recipe(recipe))),
        (None, None) if workplace.plan().is_some() => "is being built".into(),
        (None, None) => "has just ended a batch".into(),
    }
}

/// Writes the progress and the state of the workshops, or else of the building sites.
pub(super) fn write_workplaces(run: &Run, are_sites: bool, out: &mut dyn Write) -> io::Result<()> {
    let Some(economy) = run.world().view().economy() else { return Ok(()) };
    let workplaces = economy.workplaces().filter(|it| it.plan().is_some() == are_sites);
    let rows = workplaces.enumerate().map(|(nth, workplace)| {
        // Asking why may look at every agent.
        if nth >= MOST_ROWS {
            return Vec::new();
        }
        let done = (workplace.progress().to_f64() * WHOLE as f64) as u64;
        let (name, state) =
            (run.names().of(workplace.id()), workplace_state(&workplace, run.names()));
        vec![name.into(), bar(done, WHOLE), percent(done, WHOLE), state]
    });
    let heading = if are_sites {
        "Building sites, and their progress"
    } else {
        "Workshops, and their batches"
    };
    section(out, heading, &[Left, Left, Right, Left], &capped(rows.collect()))
}
