//! Commands from standard input, one on a line.

use std::{
    collections::VecDeque,
    io::{self, BufRead, Read},
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
};

use crate::{
    Instruction,
    net::{NotSent, Peer},
};

use crate::cli::console::tell;

const LONGEST_LINE: u64 = 64 << 10;
/// Beyond so many unconfirmed commands, the input waits.
const MOST_UNDER_WAY: usize = 1000;
/// How far ahead a `resume` is looked for.
const MOST_HELD: usize = 100_000;

type Line = (usize, Result<Order, String>);

enum Order {
    Give(Instruction),
    Pause,
    Resume,
}

pub(crate) struct Typed {
    lines: Receiver<Line>,
    /// The first may name what an earlier line spawns, so it is read again once those have happened.
    held: VecDeque<Line>,
}

impl Typed {
    pub(crate) fn start() -> Self {
        let (sender, lines) = mpsc::sync_channel(MOST_UNDER_WAY);
        thread::spawn(move || read_lines(&sender));
        Self { lines, held: VecDeque::new() }
    }

    /// Gives the peer what has been typed.
    pub(crate) fn give_to(&mut self, peer: &mut Peer, is_paused: bool) {
        for _ in peer.unconfirmed()..MOST_UNDER_WAY {
            let may_go_on = self.held.is_empty() || peer.unconfirmed() == 0;
            let Some(line) = may_go_on
                .then(|| self.held.pop_front().or_else(|| self.lines.try_recv().ok()))
                .flatten()
            else {
                break;
            };
            if let Some(line) = give(line, peer) {
                self.held.push_front(line);
            }
        }
        // In a pause the lines that wait would do so for good, so `resume` may overtake them.
        let is_stuck = is_paused && (!self.held.is_empty() || peer.unconfirmed() >= MOST_UNDER_WAY);
        for line in self.lines.try_iter().take(if is_stuck {
            MOST_HELD.saturating_sub(self.held.len())
        } else {
            0
        }) {
            if matches!(line.1, Ok(Order::Resume)) {
                give(line, peer);
                break;
            }
            self.held.push_back(line);
        }
    }

    /// How many lines have been read and not given.
    pub(crate) fn left_over(self) -> usize {
        self.held.len() + self.lines.try_iter().take(MOST_UNDER_WAY).count()
    }
}

/// It gives back a line that may be right once the earlier ones have happened.
fn give((number, line): Line, peer: &mut Peer) -> Option<Line> {
    let sent = line.as_ref().map(|order| match order {
        Order::Give(instruction) => peer.give(instruction),
        Order::Pause => peer.pause(),
        Order::Resume => peer.resume(),
    });
    let problem = match sent {
        Ok(Ok(())) => return None,
        Ok(Err(NotSent::Unreadable(_))) if peer.unconfirmed() > 0 => return Some((number, line)),
        Ok(Err(problem)) => problem.to_string(),
        Err(problem) => problem.clone(),
    };
    tell("warning", format_args!("line {number} of the input is not sent: {problem}"));
    None
}

fn read_lines(sender: &SyncSender<Line>) -> Option<()> {
    let mut input = io::stdin().lock();
    for number in 1.. {
        wait_for_the_terminal();
        let mut bytes = Vec::new();
        let len = (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut bytes).ok()?;
        let line = match str::from_utf8(&bytes).map(str::trim) {
            _ if len == 0 => break,
            _ if len as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") => {
                input.skip_until(b'\n').ok()?;
                Err(format!("it is longer than {} KiB", LONGEST_LINE >> 10))
            }
            Ok(text) if text.is_empty() || text.starts_with('#') => continue,
            Ok("pause") => Ok(Order::Pause),
            Ok("resume") => Ok(Order::Resume),
            Ok(text) => text.parse().map(Order::Give).map_err(|problem| problem.to_string()),
            Err(_) => Err("it is not UTF-8".into()),
        };
        sender.send((number, line)).ok()?;
    }
    None
}

/// A job in a shell's background that read its terminal would be stopped, and so drop out.
fn wait_for_the_terminal() {
    #[cfg(unix)]
    while rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|own| own != rustix::process::getpgrp())
    {
        thread::sleep(std::time::Duration::from_millis(200));
    }
}
