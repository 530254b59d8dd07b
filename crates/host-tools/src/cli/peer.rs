//! `thorp peer`.

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::{
    Instruction, Run,
    net::{Confirmed, Link, Member, Peer, Seat, State, Status},
    report,
};
use thorp_core::{EventKind, Issuer, Violation};

use crate::cli::{
    args::PeerCommand,
    console::{Failure, MOST_WARNINGS, Outcome, print_result, tell},
    run,
    run_files::RunFiles,
    signals::{catch_interrupts, is_interrupted},
    typed::Typed,
};

const TOO_LATE: &str = "the game has begun or ended without this peer, and nobody can join it now";
const FIND_THE_FIELD: &str =
    "; `thorp diff` on a save of each, from `thorp run --ticks 0 --save`, names the field";
const WHY_STALLED: &str = "the others were heard, but commands did not get through; \
                           the network must carry UDP datagrams of 1,200 bytes";
const NAP: Duration = Duration::from_millis(2);

/// What becomes of the confirmed ticks.
struct Keeper<'a> {
    files: RunFiles<'a>,
    /// The run as it began, until the first tick.
    start: Option<Run>,
    done: u64,
    /// Whose refused commands are reported, and how many of those there have been.
    issuers: Vec<Issuer>,
    refusals: usize,
    checks: bool,
    checked: Result<(), Violation>,
}

pub(crate) fn peer(args: &PeerCommand, loader: crate::Loader) -> Result<Outcome, Failure> {
    catch_interrupts();
    let (run, origin) = run::open(&args.run, loader)?;
    let ticks = crate::cli::args::length(
        args.run.flags.ticks,
        args.run.flags.duration.as_deref(),
        &run.world().view(),
    )?;
    let (listen, config) = args.net.config().ok_or(Failure::new("give --player or --watch"))?;
    let has_length = args.run.flags.ticks.is_some() || args.run.flags.duration.is_some();
    let is_endless = config.seat() == Seat::Spectator && !has_length;
    let config = if is_endless { config } else { config.ticks(ticks) }.speed(args.speed);
    let mut peer = Peer::bind(listen, config, run).map_err(Failure::new)?;
    let mut keeper = Keeper {
        files: RunFiles::create(&args.run, &origin, peer.confirmed())?,
        start: Some(peer.confirmed().clone()),
        done: 0,
        issuers: peer
            .issuer()
            .into_iter()
            .chain(peer.seat().player().map(Issuer::Player))
            .collect(),
        refusals: 0,
        checks: args.run.flags.check,
        checked: Ok(()),
    };

    tell("listening", format_args!("on {listen}, as {}", peer.seat()));
    play(&mut peer, &mut keeper, (!is_endless).then_some(ticks), Duration::from_secs(args.wait));
    let (status, run) = (peer.status(), peer.confirmed().clone());
    // The others need not wait while the files are written.
    drop(peer);

    match &status.state {
        State::Refused(disagreement) => {
            let only_the_hash =
                disagreement.differences.iter().all(|it| it.what == "starting hash");
            let hint = if only_the_hash { FIND_THE_FIELD } else { "" };
            return Err(Failure::new(format_args!("{disagreement}{hint}")));
        }
        State::Waiting if is_interrupted() => return Ok(Outcome::Interrupted),
        State::Waiting => return Err(Failure::new(still_awaited(&status, args.wait))),
        State::Desynced(_) => keeper.files.forgo_save(),
        State::CutOff if keeper.done == 0 => return Err(Failure::new(TOO_LATE)),
        State::Stalled if keeper.done == 0 => {
            return Err(Failure::new(format_args!("{} at its start: {WHY_STALLED}", status.state)));
        }
        State::Finished => keeper.files.start_recording(&run),
        _ => {}
    }
    // With no length of its own, a spectator watches for as long as its player plays.
    let has_seen_all = is_endless && status.state == State::CutOff;
    let has_failed = matches!(status.state, State::Desynced(_) | State::CutOff | State::Stalled)
        && !has_seen_all;
    if has_seen_all {
        tell("ended", "the player who was watched sends no more");
    }
    if status.state == State::Stalled {
        let tick = run.world().tick();
        tell("error", format_args!("{} at tick {tick}: {WHY_STALLED}", status.state));
    } else if has_failed {
        tell("error", &status.state);
    }
    let is_written = keeper.files.commit(&run, keeper.done);
    print_result(|out| match args.run.flags.json {
        true => report::write_json(&run, out),
        false => {
            writeln!(out, "Ticks: {}, up to tick {}", keeper.done, run.world().tick())?;
            writeln!(out, "Rollbacks: {}\nHash: {}", status.rollbacks, run.world().hash())
        }
    })?;
    let ticks_left = if status.state == State::Finished || has_seen_all {
        0
    } else {
        ticks.saturating_sub(keeper.done).max(1)
    };
    let outcome =
        if has_failed { Outcome::Found } else { run::outcome(&run, keeper.checked, ticks_left) };
    Ok(if is_written { outcome } else { Outcome::BadInput })
}

fn play(peer: &mut Peer, keeper: &mut Keeper<'_>, ticks: Option<u64>, wait: Duration) {
    let (began, mut typed) = (Instant::now(), Typed::start());
    let (mut last, mut before) = (began, peer.status());
    while !peer.is_over() && !is_interrupted() && keeper.checked.is_ok() {
        thread::sleep(NAP);
        // After the last tick the peers still talk. Lines that come then are only counted, below.
        if is_on(&before.state) && ticks.is_none_or(|ticks| keeper.done < ticks) {
            typed.give_to(peer);
        }
        let now = Instant::now();
        peer.update(now - last, |tick| keeper.add(tick, now));
        last = now;

        let status = peer.status();
        tell_news(&before, &status);
        if status.state == State::Waiting && now - began > wait {
            break;
        }
        before = status;
    }
    let unplayed = peer.unconfirmed() + typed.left_over();
    if unplayed > 0 {
        tell(
            "warning",
            format_args!("the game ended before {unplayed} of the commands given here"),
        );
    }
    if keeper.refusals > MOST_WARNINGS {
        let more = keeper.refusals - MOST_WARNINGS;
        tell("warning", format_args!("and {more} more commands were refused"));
    }
}

impl Keeper<'_> {
    fn add(&mut self, tick: Confirmed<'_>, now: Instant) {
        self.done += 1;
        if let Some(start) = self.start.take() {
            self.files.start_recording(&start);
        }
        self.files.add_tick(tick.run(), self.done, now, tick.events());
        if self.checks && self.checked.is_ok() {
            self.checked = tick.run().world().view().check();
        }
        for event in tick.events() {
            if let EventKind::CommandRejected { issuer, command, refusal, .. } = event.kind
                && self.issuers.contains(&issuer)
            {
                self.refusals += 1;
                if self.refusals <= MOST_WARNINGS {
                    let (words, at) = (Instruction::of(issuer, command, tick.run()), event.tick);
                    let words = words.in_words();
                    tell("warning", format_args!("`{words}` was refused at tick {at}: {refusal}"));
                }
            }
        }
    }
}

fn is_on(state: &State) -> bool {
    matches!(state, State::Waiting | State::Playing)
}

fn name(member: &Member) -> String {
    let address = member.address.map_or_else(String::new, |address| format!(" at {address}"));
    format!("{}{address}", member.seat)
}

fn tell_news(before: &Status, now: &Status) {
    if before.state == State::Waiting && now.state == State::Playing {
        tell("playing", "all are here");
    }
    for member in &now.members {
        let is_same = |old: &&Member| (old.seat, old.address) == (member.seat, member.address);
        let old = before.members.iter().find(is_same);
        let (link, left_at) = old.map_or((Link::Awaited, None), |old| (old.link, old.left_at));
        if let Some(tick) = member.left_at.filter(|_| left_at.is_none()) {
            tell(
                "gone",
                format_args!("{}; the game goes on without it from tick {tick}", name(member)),
            );
        }
        // A player's going is told with its tick, and at the end all go.
        let is_told = member.link == Link::Gone && member.seat.player().is_some();
        if member.link != link && member.address.is_some() && is_on(&now.state) && !is_told {
            tell(&member.link.to_string(), name(member));
        }
    }
}

fn still_awaited(status: &Status, seconds: u64) -> String {
    let awaited = status.members.iter().filter(|member| member.link == Link::Awaited);
    let names = awaited.map(name).collect::<Vec<_>>().join(", ");
    let cause = match names.as_str() {
        "" if status.members.len() == 1 => "nothing came from the player to watch".into(),
        "" => "another player still waits for someone, or does not hear this one".into(),
        names => format!("nothing came from {names}"),
    };
    format!("the game has not begun after {seconds} s: {cause}")
}
