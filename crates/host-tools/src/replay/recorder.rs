use std::io::{self, Write};

use thorp_core::{Recorder, Ticks};

use crate::Run;

/// Records a [`Run`] as it goes. Each keyframe is a whole save.
pub struct RunRecorder<W: Write> {
    recorder: Recorder,
    out: W,
    interval: Ticks,
    since_keyframe: Ticks,
}

impl<W: Write> RunRecorder<W> {
    /// Starts with the run as it stands, which must be before any command for its tick. There is
    /// a keyframe each `interval`.
    pub fn start(run: &Run, interval: Ticks, mut out: W) -> io::Result<Self> {
        let write = &mut |piece: &[u8]| out.write_all(piece);
        let recorder =
            run.with_sections(|sections| Recorder::start(&run.world().view(), sections, write))?;
        out.flush()?;
        Ok(Self { recorder, out, interval, since_keyframe: Ticks(0) })
    }

    /// Notes the step that the run has just made. Call it after each, before any new command.
    pub fn add_step(&mut self, run: &Run) -> io::Result<()> {
        let write = &mut |piece: &[u8]| self.out.write_all(piece);
        for &(issuer, command) in run.last_commands() {
            self.recorder.command(issuer, command, write)?;
        }
        self.recorder.tick(run.world().hash(), write)?;
        self.since_keyframe.0 += 1;
        if self.since_keyframe >= self.interval { self.add_keyframe(run) } else { Ok(()) }
    }

    /// Writes all that it has, so that a kill loses nothing up to here.
    pub fn flush(&mut self) -> io::Result<()> {
        self.recorder.flush(&mut |piece| self.out.write_all(piece))?;
        self.out.flush()
    }

    /// Ends with a keyframe of the run's last step, and gives the writer back.
    pub fn finish(mut self, run: &Run) -> io::Result<W> {
        if self.since_keyframe > Ticks(0) {
            self.add_keyframe(run)?;
        }
        self.recorder.finish(&mut |piece| self.out.write_all(piece))?;
        self.out.flush().map(|()| self.out)
    }

    fn add_keyframe(&mut self, run: &Run) -> io::Result<()> {
        self.since_keyframe = Ticks(0);
        let write = &mut |piece: &[u8]| self.out.write_all(piece);
        run.with_sections(|sections| self.recorder.keyframe(&run.world().view(), sections, write))
    }
}
