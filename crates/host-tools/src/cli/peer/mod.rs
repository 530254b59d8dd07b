//! `thorp peer`.

mod news;
mod start;
mod typed;

use std::{
    thread,
    time::{Duration, Instant},
};

use news::{still_awaited, tell_news};
use thorp_core::{EventKind, Issuer, Violation};
use typed::Typed;

use crate::{
    Instruction, Loader, Run,
    cli::{
        args::PeerCommand,
        console::{Failure, MOST_WARNINGS, Outcome, print_result, tell},
        run,
        run_files::RunFiles,
        signals::{catch_interrupts, is_interrupted},
    },
    net::{Confirmed, Peer, State},
    report,
};

const TOO_LATE: &str = "the game has begun or ended without this peer, and only a game that is started with `--open` can be joined later";
const FIND_THE_FIELD: &str =
    "; `thorp diff` on a save of each, from `thorp run --ticks 0 --save`, names the field";
const WHY_STALLED: &str = "the others were heard, but commands did not get through; \
                           the network must carry UDP datagrams of 1,200 bytes";
const HOW_TO_RETURN: &str = "if the game goes on, the same command joins it again";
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

pub(crate) fn peer(args: &PeerCommand, loader: Loader) -> Result<Outcome, Failure> {
    catch_interrupts();
    let (listen, config) =
        args.net.config().ok_or(Failure::new("give --player, --join or --watch"))?;
    let started = match config.is_joining() {
        true => start::by_joining(args, listen, config, loader)?,
        false => Some(start::from_file(args, listen, config, loader)?),
    };
    let Some((mut peer, origin)) = started else { return Ok(Outcome::Interrupted) };
    let [played, last_tick] = peer.ticks();
    let (ticks, is_endless, is_open) =
        (last_tick - played, last_tick == u64::MAX, peer.code().is_some());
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

    start::announce(&peer);
    play(&mut peer, &mut keeper, ticks, Duration::from_secs(args.wait));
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
        State::CutOff if keeper.done == 0 && !is_open => return Err(Failure::new(TOO_LATE)),
        State::Stalled if keeper.done == 0 => {
            return Err(Failure::new(format_args!("{} at its start: {WHY_STALLED}", status.state)));
        }
        State::Finished => keeper.files.start_recording(&run),
        _ if is_open => keeper.files.start_recording(&run),
        _ => {}
    }
    // With no length to the game, one who watches or has joined stays for as long as the other plays.
    let has_seen_all =
        is_endless && status.state == if is_open { State::HostLeft } else { State::CutOff };
    let has_failed = !status.state.is_on() && status.state != State::Finished && !has_seen_all;
    let (state, tick) = (&status.state, run.world().tick());
    match state {
        State::CutOff if has_seen_all => tell("ended", "the player who was watched sends no more"),
        _ if has_seen_all => tell("ended", state),
        State::Stalled => tell("error", format_args!("{state} at tick {tick}: {WHY_STALLED}")),
        State::HostLeft | State::SeatTaken => {
            tell("error", format_args!("{state}, at tick {tick}"))
        }
        State::HostLost => tell("error", format_args!("{state}, at tick {tick}; {HOW_TO_RETURN}")),
        State::CutOff if is_open => tell(
            "error",
            format_args!("this peer fell too far behind, at tick {tick}; {HOW_TO_RETURN}"),
        ),
        _ if has_failed => tell("error", state),
        _ => {}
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
    let outcome = match has_failed {
        true => Outcome::Found,
        false if is_endless && ticks_left > 0 && keeper.checked.is_ok() => {
            tell("interrupted", format_args!("left at tick {tick}"));
            Outcome::Interrupted
        }
        false => run::outcome(&run, keeper.checked, ticks_left),
    };
    Ok(if is_written { outcome } else { Outcome::BadInput })
}

fn play(peer: &mut Peer, keeper: &mut Keeper<'_>, ticks: u64, wait: Duration) {
    let (began, mut typed) = (Instant::now(), Typed::start());
    let (mut last, mut before) = (began, peer.status());
    while !peer.is_over() && !is_interrupted() && keeper.checked.is_ok() {
        thread::sleep(NAP);
        // After the last tick the peers still talk. Lines that come then are only counted, below.
        if before.state.is_on() && keeper.done < ticks {
            typed.give_to(peer, before.paused_by.is_some());
        }
        let now = Instant::now();
        peer.update(now - last, |tick| keeper.add(tick, now));
        last = now;

        let status = peer.status();
        tell_news(&before, &status, peer.confirmed().world().tick());
        if status.state == State::Waiting && now - began > wait {
            break;
        }
        before = status;
    }
    let is_guest = peer.code().is_some() && peer.issuer() != Some(Issuer::Admin);
    let others_go_on =
        is_guest && !matches!(before.state, State::Finished | State::HostLeft | State::Desynced(_));
    peer.leave(|tick| keeper.add(tick, last));
    let under_way = if others_go_on { peer.unconfirmed() } else { 0 };
    if under_way > 0 {
        tell(
            "warning",
            format_args!(
                "{under_way} of the commands given here were under way; those that the host has will still happen"
            ),
        );
    }
    let unplayed = peer.unconfirmed() - under_way + typed.left_over();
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
