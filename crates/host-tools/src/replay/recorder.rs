use std::{
    io::{self, Write},
    mem,
    sync::Arc,
};

use thorp_core::{Recorder, Tick, Ticks};

use crate::{Run, cue::Cue};

/// Records a [`Run`] as it goes. Each keyframe is a save, but a long list of commands still to come
/// stands only in the first. [`Replay`](super::Replay) gives every tick with its own.
pub struct RunRecorder<W: Write> {
    recorder: Recorder,
    out: W,
    interval: Ticks,
    since_keyframe: Ticks,
    /// The last that is recorded.
    tick: Tick,
    /// How many commands of the coming step the first keyframe has taken in already.
    in_keyframe: usize,
    /// The list whose end the first keyframe has.
    first_cues: Arc<[Cue]>,
}

impl<W: Write> RunRecorder<W> {
    /// Starts with the run as it stands. There is a keyframe each `interval`.
    pub fn start(run: &Run, interval: Ticks, mut out: W) -> io::Result<Self> {
        let write = &mut |piece: &[u8]| out.write_all(piece);
        let recorder = run.with_sections(None, |sections| {
            Recorder::start(&run.world().view(), sections, write)
        })?;
        out.flush()?;
        let (tick, in_keyframe) = (run.world().tick(), run.commands_since_step().len());
        let first_cues = run.all_cues().clone();
        Ok(Self {
            recorder,
            out,
            interval,
            since_keyframe: Ticks(0),
            tick,
            in_keyframe,
            first_cues,
        })
    }

    /// Notes the step that the run has just made. Call it after each, before any new command.
    ///
    /// At any other time it writes nothing, and fails with [`io::ErrorKind::InvalidInput`].
    pub fn add_step(&mut self, run: &Run) -> io::Result<()> {
        let next = Tick(self.tick.0.wrapping_add(1));
        if !has_just_reached(run, next) {
            let problem = "each step must be recorded once, before the next command or step";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        }
        let write = &mut |piece: &[u8]| self.out.write_all(piece);
        for &(issuer, command) in run.last_commands().iter().skip(mem::take(&mut self.in_keyframe))
        {
            self.recorder.command(issuer, command, write)?;
        }
        self.recorder.tick(run.world().hash(), write)?;
        self.tick = next;
        self.since_keyframe.0 += 1;
        if self.since_keyframe >= self.interval { self.add_keyframe(run) } else { Ok(()) }
    }

    /// Writes all that it has, so that a kill loses nothing up to here.
    pub fn flush(&mut self) -> io::Result<()> {
        self.recorder.flush(&mut |piece| self.out.write_all(piece))?;
        self.out.flush()
    }

    /// Gives the writer back. The recording ends with a keyframe, unless the run has changed
    /// since the last recorded step.
    pub fn finish(mut self, run: &Run) -> io::Result<W> {
        if self.since_keyframe > Ticks(0) && has_just_reached(run, self.tick) {
            self.add_keyframe(run)?;
        }
        self.recorder.finish(&mut |piece| self.out.write_all(piece))?;
        self.out.flush().map(|()| self.out)
    }

    fn add_keyframe(&mut self, run: &Run) -> io::Result<()> {
        self.since_keyframe = Ticks(0);
        let write = &mut |piece: &[u8]| self.out.write_all(piece);
        run.with_sections(Some(&self.first_cues), |sections| {
            self.recorder.keyframe(&run.world().view(), sections, write)
        })
    }
}

fn has_just_reached(run: &Run, tick: Tick) -> bool {
    run.world().tick() == tick && run.commands_since_step().is_empty()
}
