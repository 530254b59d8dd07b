//! Commands from standard input, one on a line.

use std::{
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

type Line = (usize, Result<Order, String>);

enum Order {
    Give(Instruction),
    Pause,
    Resume,
}

pub(crate) struct Typed {
    lines: Receiver<Line>,
    /// It may name what an earlier line spawns, so it is read again once those have happened.
    held: Option<Line>,
}

impl Typed {
    pub(crate) fn start() -> Self {
        let (sender, lines) = mpsc::sync_channel(MOST_UNDER_WAY);
        thread::spawn(move || read_lines(&sender));
        Self { lines, held: None }
    }

    /// Gives the peer what has been typed. Nothing happens in a pause, so then no line waits for earlier ones,
    /// and keeps `resume` from being read.
    pub(crate) fn give_to(&mut self, peer: &mut Peer, is_paused: bool) {
        let under_way = |peer: &Peer| if is_paused { 0 } else { peer.unconfirmed() };
        for _ in under_way(peer)..MOST_UNDER_WAY {
            if self.held.is_some() && under_way(peer) > 0 {
                return;
            }
            let Some((number, line)) = self.held.take().or_else(|| self.lines.try_recv().ok())
            else {
                return;
            };
            let sent = line.as_ref().map(|order| match order {
                Order::Give(instruction) => peer.give(instruction),
                Order::Pause => peer.pause(),
                Order::Resume => peer.resume(),
            });
            let problem = match sent {
                Ok(Ok(())) => continue,
                Ok(Err(NotSent::Unreadable(_))) if under_way(peer) > 0 => {
                    self.held = Some((number, line));
                    return;
                }
                Ok(Err(problem)) => problem.to_string(),
                Err(problem) => problem.clone(),
            };
            tell("warning", format_args!("line {number} of the input is not sent: {problem}"));
        }
    }

    /// How many lines have been read and not given.
    pub(crate) fn left_over(self) -> usize {
        self.held.into_iter().chain(self.lines.try_iter().take(MOST_UNDER_WAY)).count()
    }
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
