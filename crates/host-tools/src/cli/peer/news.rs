//! Who comes and goes, and who pauses, on standard error.

use std::mem::discriminant;

use thorp_core::Tick;

use crate::{
    cli::console::tell,
    net::{Link, Member, Seat, State, Status},
};

fn name(member: &Member) -> String {
    let address = member.address.map_or_else(String::new, |address| format!(" at {address}"));
    format!("{}{address}", member.seat)
}

/// A player may come back from another address.
fn find<'a>(member: &Member, status: &'a Status) -> Option<&'a Member> {
    let is_same = |own: &&Member| {
        own.seat == member.seat && (own.seat != Seat::Spectator || own.address == member.address)
    };
    status.members.iter().find(is_same)
}

/// `tick` is that of the confirmed world.
pub(super) fn tell_news(before: &Status, now: &Status, tick: Tick) {
    if before.state == State::Waiting && now.state == State::Playing {
        tell("playing", "all are here");
    }
    match now.paused_by {
        Some(player) if before.paused_by.is_none() => tell_of_pause(player, tick),
        None if before.paused_by.is_some() => tell("resumed", "the game goes on"),
        _ => {}
    }
    for member in &now.members {
        let old = find(member, before);
        let (link, joined_at, left_at) =
            old.map_or((Link::Awaited, None, None), |old| (old.link, old.joined_at, old.left_at));
        // A player's coming and going are told with their ticks, and at the end all go.
        let is_back = link == Link::CatchingUp && member.link == Link::Connected;
        let is_out = matches!(member.link, Link::Gone | Link::Free)
            || member.joined_at.is_none() && member.link == Link::Silent;
        let is_told = member.seat != Seat::Spectator
            && (is_out || is_back || link == Link::Connected && member.link == Link::CatchingUp);
        if discriminant(&member.link) != discriminant(&link)
            && member.address.is_some()
            && now.state.is_on()
            && !is_told
        {
            let label = if let Link::Loading(_) = member.link {
                "joining".into()
            } else {
                member.link.to_string()
            };
            tell(&label, name(member));
        }
        if let Some(tick) = member.left_at.filter(|&tick| Some(tick) != left_at && !member.is_me) {
            tell(
                "gone",
                format_args!("{}; the game goes on without it from tick {tick}", name(member)),
            );
        }
        if let Some(tick) =
            member.joined_at.filter(|&tick| Some(tick) != joined_at && !member.is_host)
        {
            tell("seated", format_args!("{} plays from tick {tick}", name(member)));
        }
    }
    for member in before
        .members
        .iter()
        .filter(|old| old.address.is_some() && find(old, now).is_none() && now.state.is_on())
    {
        tell("gone", name(member));
    }
}

pub(super) fn tell_of_pause(player: u8, tick: Tick) {
    tell("paused", format_args!("by player {player} at tick {tick}; any player can type `resume`"));
}

pub(super) fn still_awaited(status: &Status, seconds: u64) -> String {
    let awaited = status.members.iter().filter(|member| member.link == Link::Awaited);
    let names = awaited.map(name).collect::<Vec<_>>().join(", ");
    let cause = match names.as_str() {
        "" if status.members.len() == 1 => "nothing came from the player to watch".into(),
        "" => "another player still waits for someone, or does not hear this one".into(),
        names => format!("nothing came from {names}"),
    };
    format!("the game has not begun after {seconds} s: {cause}")
}
