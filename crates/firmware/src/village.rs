//! The world on its board: what a tick does, and what each request does.

use core::convert::Infallible;

use defmt::{debug, info, intern, warn};
use thorp_core::{Command, Event, EventKind, Issuer, LoadError, Recorder};

use crate::{
    World,
    board::{self, BankFull, Board, Clock, Serial},
    request::Request,
    saves::Saves,
};

/// Whoever has the cable may give any command.
const ISSUER: Issuer = Issuer::Admin;

/// The silence after which a save on the serial port is given up.
const PATIENCE_SECONDS: u32 = 10;

pub struct Village {
    pub clock: Clock,
    pub serial: Serial,
    world: &'static mut World,
    saves: Saves,
    recorder: Option<Recorder>,
}

impl Village {
    /// It stands still until [`Self::resume`]. Doing that here would keep a second copy on the stack.
    pub fn new(world: &'static mut World, Board { clock, serial, banks }: Board) -> Self {
        Self { clock, serial, world, saves: Saves::new(banks), recorder: None }
    }

    pub fn step(&mut self) {
        self.world.step(&mut log);
        if let Some(recorder) = &mut self.recorder {
            let Ok(()) = recorder.tick(self.world.hash(), &mut send(&self.serial));
        }
    }

    pub fn answer(&mut self, request: Request) {
        match request {
            Request::Do(command) => self.obey(command),
            Request::Status => self.report(intern!("running")),
            Request::Save => self.save(),
            Request::End => self.end_recording(),
            _ if self.recorder.is_some() => warn!("a recording is under way: `end` it first"),
            Request::Load { bytes } => self.receive(bytes),
            Request::New => self.start_afresh(),
            Request::Dump => self.dump(),
            Request::Record => self.start_recording(),
        }
    }

    // This and the others like it would, inlined, keep their frames under every step and load.
    #[inline(never)]
    fn obey(&mut self, command: Command) {
        if let Some(recorder) = &mut self.recorder {
            let Ok(()) = recorder.command(ISSUER, command, &mut send(&self.serial));
        }
        if self.world.apply(ISSUER, command, &mut log).is_ok() {
            info!("done at tick {=u64}: {}", self.world.tick().0, command);
        }
    }

    #[inline(never)]
    fn dump(&self) {
        let Ok(()) = self.world.view().save(self.saves.names().as_slice(), send(&self.serial));
        self.report(intern!("dumped"));
    }

    #[inline(never)]
    fn save(&mut self) {
        match self.saves.save(self.world) {
            Ok(()) => self.report(intern!("saved")),
            Err(BankFull) => warn!("not saved: it is larger than a bank"),
        }
    }

    /// Goes on from the newest save that is whole, or else starts the built-in world.
    pub fn resume(&mut self) {
        if self.saves.load_newest(self.world) {
            self.begin(intern!("resumed"));
        } else {
            self.start_afresh();
        }
    }

    fn start_afresh(&mut self) {
        defmt::unwrap!(self.saves.draft_built_in(), "the built-in save is larger than a bank");
        if let Err(error) = self.saves.load_draft(self.world) {
            defmt::panic!("the built-in save is refused: {}", error);
        }
        self.begin(intern!("started"));
    }

    /// Sets a world going that was just loaded.
    #[inline(never)]
    fn begin(&mut self, how: defmt::Str) {
        if self.saves.section(*b"cues").is_some() {
            warn!("the scenario's [[commands]] are not given on the device");
        }
        self.clock.restart(self.world.view().tick_rate());
        self.report(how);
    }

    /// Takes a save from the serial port into flash, while the world stands still.
    fn receive(&mut self, bytes: u32) {
        // A save whose contents prove impossible empties the world, so there must be a way back.
        self.save();
        let (patience, mut draft) = (self.ticks_of_patience(), self.saves.draft());
        info!("send the save");
        let (mut count, mut silent_ticks) = (0, 0);
        while count < bytes && silent_ticks < patience {
            silent_ticks += u32::from(self.clock.take_tick());
            match self.serial.read() {
                // The end of a request's CRLF is no part of the save.
                Some(b'\n') if count == 0 => {}
                Some(byte) => {
                    // One that is too long is read to its end, or the rest would count as lines.
                    let _ = draft.write(&[byte]);
                    (count, silent_ticks) = (count + 1, 0);
                }
                None => board::sleep(&self.clock, &self.serial),
            }
        }
        if count < bytes {
            return warn!("not loaded: only {=u32} of {=u32} bytes came", count, bytes);
        }
        if draft.finish().is_err() {
            return warn!("not loaded: it is larger than a bank");
        }
        let Err(error) = self.saves.load_draft(self.world) else {
            return self.begin(intern!("loaded"));
        };
        warn!("not loaded: {}", error);
        // Only these can leave the world empty.
        if let LoadError::Malformed | LoadError::Impossible(_) = error {
            self.resume();
        }
    }

    #[inline(never)]
    fn ticks_of_patience(&self) -> u32 {
        self.world.view().tick_rate().seconds(PATIENCE_SECONDS).0
    }

    #[inline(never)]
    fn start_recording(&mut self) {
        let (names, send) = (self.saves.names(), &mut send(&self.serial));
        let Ok(recorder) = Recorder::start(&self.world.view(), names.as_slice(), send);
        self.recorder = Some(recorder);
        self.report(intern!("recording"));
    }

    fn end_recording(&mut self) {
        if self.recorder.is_none() {
            return warn!("nothing is recorded");
        }
        // A keyframe stands before its tick's commands, so it must follow a step.
        while !self.clock.take_tick() {
            board::sleep(&self.clock, &self.serial);
        }
        self.step();
        self.send_last_keyframe();
        self.report(intern!("recorded"));
    }

    /// It lets `thorp verify` name the fields of a desync.
    #[inline(never)]
    fn send_last_keyframe(&mut self) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let (names, send) = (self.saves.names(), &mut send(&self.serial));
        let Ok(()) = recorder.keyframe(&self.world.view(), names.as_slice(), send);
        let Ok(()) = recorder.finish(send);
    }

    #[inline(never)]
    fn report(&self, what: defmt::Str) {
        let world = self.world.view();
        info!("{=istr} at tick {=u64}, hash {=u32:08x}", what, world.tick().0, world.hash().0);
    }
}

fn log(event: Event) {
    match event.kind {
        EventKind::CommandRejected { .. } => warn!("tick {=u64}: {}", event.tick.0, event.kind),
        // One for each unit gathered would drown the rest.
        EventKind::JobProgress { .. } => debug!("tick {=u64}: {}", event.tick.0, event.kind),
        _ => info!("tick {=u64}: {}", event.tick.0, event.kind),
    }
}

fn send(serial: &Serial) -> impl FnMut(&[u8]) -> Result<(), Infallible> {
    |piece| {
        serial.write(piece);
        Ok(())
    }
}
