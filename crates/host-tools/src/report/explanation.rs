//! Why one agent does what it does.

use std::io::{self, Write};

use thorp_core::{
    Agent, BuffSource, Meter, Node, NodeId, Reason, TurnedDown, economy, extension::ExtensionReason,
};

use super::layout::{
    Side::{Left, Right},
    grouped, section,
};
use crate::{Names, text::excerpt};

/// The nearest so many nodes of its job are listed.
const MOST_NODES: usize = 12;

/// Writes the agent's reason, meters, belongings and ticket, and the verdict on its job's nodes.
pub fn write_explanation(agent: &Agent<'_>, names: &Names, out: &mut dyn Write) -> io::Result<()> {
    let (name, tick) = (excerpt(&names.of(agent.id())), agent.world().tick());
    let reason = reason_text(agent.reason(), names);
    match no_meal_text(agent) {
        Some(no_meal) => writeln!(out, "{name} at tick {tick}: {no_meal}\nMeanwhile: {reason}")?,
        None => writeln!(out, "{name} at tick {tick}: {reason}")?,
    }
    let by = if agent.world().terrain().is_some() { "by air " } else { "" };
    section(out, "State", &[Left, Left], &state(agent, names))?;
    section(out, "Meters", &[Left, Right, Left, Left], &meters(agent))?;
    section(out, "Its jobs, best first", &[Left, Left], &jobs(agent, names))?;
    section(
        out,
        &format!("Its job's nodes, nearest {by}first"),
        &[Left, Right, Right, Left],
        &verdicts(agent, names),
    )
}

/// Why a hungry or starving agent is not eating.
#[doc(hidden)]
pub fn no_meal_text(agent: &Agent<'_>) -> Option<String> {
    let need = if agent.is_starving() { "starving" } else { "hungry" };
    agent.why_no_meal().map(|why| format!("{need}, and not eating: {why}"))
}

/// A reason's phrase, with the name of the item that it is about.
#[doc(hidden)]
pub fn reason_text(reason: Reason, names: &Names) -> String {
    use economy::Reason::{NoRoomForOutputs, NoSupply, Site, Workshop};
    let item = match reason {
        Reason::Extension(ExtensionReason::Economy(reason)) => match reason {
            Workshop(standstill) | Site(standstill) => standstill.item(),
            NoSupply(item) | NoRoomForOutputs(item) => Some(item),
            _ => None,
        },
        _ => None,
    };
    item.map_or_else(
        || reason.to_string(),
        |item| format!("{reason}: {}", excerpt(names.of_item(item))),
    )
}

fn jobs(agent: &Agent<'_>, names: &Names) -> Vec<Vec<String>> {
    let present = agent.ticket().filter(|_| agent.is_reserved()).and_then(|ticket| ticket.job);
    let row = |(job, reason)| {
        let state = match reason {
            _ if Some(job) == present => "gave its ticket".into(),
            Reason::AboutToSearch => "has work for it".into(),
            reason => reason_text(reason, names),
        };
        vec![names.of_job(job).into(), state]
    };
    agent.job_reasons().map(row).collect()
}

fn state(agent: &Agent<'_>, names: &Names) -> Vec<Vec<String>> {
    let goods = |(item, units): (_, u32)| format!("{} {}", grouped(units), names.of_item(item));
    let list = |parts: Vec<String>| (!parts.is_empty()).then(|| parts.join(", "));
    let mut buffs = Vec::new();
    agent.buff_sources(|buff, source| {
        let source = match source {
            BuffSource::Timed { left: Some(left) } => format!("{left} left"),
            BuffSource::Equipment(item) => names.of_item(item).into(),
            BuffSource::Zone => "zone".into(),
            BuffSource::Starving => "starving".into(),
            _ => "until removed".into(),
        };
        buffs.push(format!("{} ({source})", names.of_buff(buff)));
    });
    let site =
        agent.node().map(|node| names.of(node)).or(agent.store().map(|store| names.of(store)));
    let ticket = agent.ticket().map(|ticket| {
        let counts = format!("{} gathered, {} delivered", ticket.gathered, ticket.delivered);
        format!(
            "{}, {} since tick {}; {} reserved, {counts}",
            ticket.id.0, ticket.phase, ticket.phase_changed, ticket.reserved
        )
    });
    let at = agent.position();
    let ground = agent.world().terrain().and_then(|terrain| terrain.ground_at(at));
    let route = agent.route().map(|bend| format!("[{:.1}, {:.1}]", bend.x, bend.y));
    let rows = [
        ("kind", Some(names.of_kind(agent.kind()).into())),
        (
            "job",
            agent
                .job()
                .map(|job| format!("{}, at priority {}", names.of_job(job), agent.priority())),
        ),
        ("motion", Some(format!("{}, at [{:.1}, {:.1}]", agent.motion(), at.x, at.y))),
        ("ground", ground.map(|ground| names.of_ground(ground).into())),
        ("route", ground.and(list(route.collect()))),
        ("target", site.map(Into::into)),
        ("ticket", ticket),
        ("load", agent.load().map(goods)),
        ("pockets", list(agent.pockets().map(goods).collect())),
        ("buffs", list(buffs)),
        ("combat", agent.combat_left().map(|left| format!("{left} left"))),
    ];
    rows.into_iter().filter_map(|(label, text)| Some(vec![label.into(), text?])).collect()
}

fn meters(agent: &Agent<'_>) -> Vec<Vec<String>> {
    let row = |&meter: &Meter| {
        let note = match (agent.thresholds(meter), agent.passive_in(meter)) {
            (Some((start, end)), _) => {
                format!("its need starts below {start} and ends above {end}")
            }
            (None, None) => "passive regeneration is blocked".into(),
            (None, Some(left)) if left.0 > 0 => format!("passive regeneration in {left}"),
            _ => String::new(),
        };
        Some(vec![
            meter.to_string(),
            format!("{:.1}", agent.meter(meter)?),
            format!("of {}", agent.max(meter)?),
            note,
        ])
    };
    Meter::ALL.iter().filter_map(row).collect()
}

/// The nodes that have an item of one of the agent's jobs: up to so many of the nearest, and how many more.
#[doc(hidden)]
pub fn nearest_work(agent: &Agent<'_>, most: usize) -> (Vec<NodeId>, usize) {
    let world = agent.world();
    let items =
        Vec::from_iter(agent.jobs().iter().flat_map(|job| world.jobs()[job.index()].items()));
    let of_its_jobs = world.nodes().filter(|node| items.contains(&node.item()));
    let mut nodes =
        Vec::from_iter(of_its_jobs.map(|it| (it.position().distance(agent.position()), it.id())));
    nodes.sort_by_key(|&(distance, _)| distance);
    (nodes.iter().take(most).map(|&(_, node)| node).collect(), nodes.len().saturating_sub(most))
}

fn verdicts(agent: &Agent<'_>, names: &Names) -> Vec<Vec<String>> {
    let (nearest, more) = nearest_work(agent, MOST_NODES);
    let verdicts = agent.node_verdicts_among(nearest);
    let nodes = verdicts.filter_map(|(node, verdict)| Some((agent.world().node(node)?, verdict)));
    let distance = |node: &Node<'_>| node.position().distance(agent.position());

    let row = |(node, verdict): (Node<'_>, Result<(), TurnedDown>)| {
        let verdict = match verdict {
            _ if agent.is_reserved() && agent.node() == Some(node.id()) => "its own".into(),
            Ok(()) => "open".into(),
            Err(turned_down) => turned_down.name().replace('-', " "),
        };
        vec![
            names.of(node.id()).into(),
            format!("{:.1} away", distance(&node)),
            format!("{} units", grouped(node.amount())),
            verdict,
        ]
    };
    nodes.map(row).chain((more > 0).then(|| vec![format!("and {more} more")])).collect()
}
