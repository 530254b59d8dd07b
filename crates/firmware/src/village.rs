//! The world on its board: what a tick does, and what each request does.

use core::convert::Infallible;

use defmt::{debug, info, warn};
use thorp_core::{
    AgentId, Command, Event, EventKind, Issuer, ItemId, LoadError, Recorder, Refusal, Thing, Tick,
};

use crate::{
    World,
    answer::{self, Answer, Failure, Outcome},
    board::{self, Board, Button, Buttons, Clock, Serial},
    panel::{self, Fullness, Panel},
    picture,
    port::{Call, Port},
    request::Request,
    saves::Saves,
};

/// Whoever has the board may give any command.
const ISSUER: Issuer = Issuer::Admin;

pub struct Village {
    clock: Clock,
    port: Port,
    buttons: Buttons,
    panel: Panel,
    world: &'static mut World,
    saves: Saves,
    recorder: Option<Recorder>,
}

// A function that is never inlined here would otherwise keep its frame under every step and load.
impl Village {
    /// It stands still until [`Self::resume`]. Doing that here would keep a second copy on the stack.
    pub fn new(world: &'static mut World, board: Board) -> Self {
        let Board { clock, serial, leds, buttons, banks } = board;
        let (port, panel, saves) = (Port::new(serial), Panel::new(leds), Saves::new(banks));
        Self { clock, port, buttons, panel, world, saves, recorder: None }
    }

    /// Goes on from the newest save that is whole, or else starts the built-in world.
    pub fn resume(&mut self) {
        let is_loaded = self.saves.load_newest(self.world);
        answer::log(&if is_loaded { self.begin("resumed") } else { self.start_afresh() });
    }

    /// Gives whether a tick was due.
    pub fn step_if_due(&mut self) -> bool {
        let is_due = self.clock.take_tick();
        if is_due {
            self.world.step(&mut log);
            if let Some(recorder) = &mut self.recorder {
                let Ok(()) = recorder.tick(self.world.hash(), &mut send(&self.port.serial));
            }
        }
        is_due
    }

    #[inline(never)]
    pub fn draw_if_due(&mut self) {
        if self.panel.is_due() {
            self.panel.draw(&self.world.view());
        }
    }

    pub fn sleep(&self) {
        board::sleep(&self.clock, &self.port.serial);
    }

    #[inline(never)]
    pub fn next_call(&mut self) -> Option<Call> {
        let request = match self.buttons.take_press() {
            Some(Button::A) => Request::Pick,
            Some(Button::B) => Request::Feed,
            None => return self.port.next_call(),
        };
        Some(Call { request: Ok(request), wants_answer: false })
    }

    pub fn serve(&mut self, call: &Call) {
        // No text goes before, into or after a save or a recording.
        let sends_file =
            self.recorder.is_some() || matches!(call.request, Ok(Request::Dump | Request::Record));
        let is_answered = call.wants_answer && !sends_file;
        let outcome = match &call.request {
            Ok(request) => self.carry_out(request, is_answered),
            Err(cause) => Err(Failure::Line(*cause)),
        };
        tell(&outcome, is_answered.then_some(&self.port.serial));
        match (&call.request, &outcome) {
            // The save comes all the same, and must not be read as requests.
            (Ok(Request::Load { bytes }), Err(Failure::Recording)) => {
                self.port.take_save(*bytes, &mut drop);
            }
            // Only these can leave the world empty.
            (_, Err(Failure::Load(LoadError::Malformed | LoadError::Impossible(_)))) => {
                self.resume()
            }
            _ => {}
        }
    }

    fn carry_out(&mut self, request: &Request, is_answered: bool) -> Outcome {
        match *request {
            Request::Do(ref command) => {
                self.obey(command).map_err(Failure::Command)?;
                Ok(Answer::Done(self.tick(), *command))
            }
            Request::Pick => {
                let picked = self.pick();
                self.show("picked", picked)
            }
            Request::Feed => {
                let fed = self.feed();
                self.show("fed", fed)
            }
            Request::Leds => Ok(Answer::Leds(self.panel.shown())),
            Request::Help => Ok(Answer::Help),
            Request::Status => self.report("running"),
            Request::Save => self.save(),
            Request::End => self.end_recording(),
            _ if self.recorder.is_some() => Err(Failure::Recording),
            Request::Load { bytes } => self.receive(bytes, is_answered),
            Request::New => self.start_afresh(),
            Request::Dump => self.dump(),
            Request::Record => self.start_recording(),
        }
    }

    /// Every command comes through here, so a recording has them all.
    #[inline(never)]
    fn obey(&mut self, &command: &Command) -> Result<(), Refusal> {
        if let Some(recorder) = &mut self.recorder {
            let Ok(()) = recorder.command(ISSUER, command, &mut send(&self.port.serial));
        }
        self.world.apply(ISSUER, command, &mut log).map(drop)
    }

    #[inline(never)]
    fn tick(&self) -> Tick {
        self.world.tick()
    }

    #[inline(never)]
    fn pick(&mut self) -> Result<Fullness, Failure> {
        self.panel.pick_next(&self.world.view())
    }

    #[inline(never)]
    fn picked(&self) -> Result<Fullness, Failure> {
        self.panel.picked(&self.world.view())
    }

    #[inline(never)]
    fn feed(&mut self) -> Result<Fullness, Failure> {
        let (agent, item) = self.meal()?;
        let give = Command::Give { to: Thing::Agent(agent), item, amount: 1 };
        self.obey(&give).map_err(Failure::Command)?;
        self.obey(&Command::Eat { agent, item }).map_err(Failure::Command)?;
        self.picked()
    }

    /// The picked villager, and the food for it.
    #[inline(never)]
    fn meal(&self) -> Result<(AgentId, ItemId), Failure> {
        let Fullness { agent, meter, .. } = self.picked()?;
        Ok((agent, panel::best_food(&self.world.view(), meter).ok_or(Failure::NoFood)?))
    }

    /// Shows on the LEDs what came of a button.
    fn show(&mut self, what: &'static str, outcome: Result<Fullness, Failure>) -> Outcome {
        self.panel.notify(outcome.map_or(picture::CROSS, |it| picture::gauge(it.percent)));
        Ok(Answer::Villager(what, outcome?))
    }

    #[inline(never)]
    fn dump(&self) -> Outcome {
        let (names, send) = (self.saves.names(), send(&self.port.serial));
        let Ok(()) = self.world.view().save(names.as_slice(), send);
        self.report("dumped")
    }

    #[inline(never)]
    fn save(&mut self) -> Outcome {
        self.saves.save(self.world).or(Err(Failure::TooLargeToSave))?;
        self.report("saved")
    }

    fn start_afresh(&mut self) -> Outcome {
        defmt::unwrap!(self.saves.draft_built_in(), "the built-in save is larger than a bank");
        if let Err(error) = self.saves.load_draft(self.world) {
            defmt::panic!("the built-in save is refused: {}", error);
        }
        self.begin("started")
    }

    /// Sets a world going that was just loaded.
    #[inline(never)]
    fn begin(&mut self, how: &'static str) -> Outcome {
        if self.saves.section(*b"cues").is_some() {
            warn!("the scenario's [[commands]] are not given on the device");
        }
        let world = self.world.view();
        self.clock.restart(world.tick_rate());
        self.panel.begin(&world);
        Ok(Answer::At(how, world.tick(), world.hash()))
    }

    /// Takes a save from the serial port into flash, while the world stands still.
    fn receive(&mut self, bytes: u32, is_answered: bool) -> Outcome {
        // A save whose contents prove impossible empties the world, so there must be a way back.
        answer::log(&self.save());
        let mut draft = self.saves.draft();
        tell(&Ok(Answer::SendTheSave), is_answered.then_some(&self.port.serial));
        // One that is too long is read to its end, or the rest would count as lines.
        let came = self.port.take_save(bytes, &mut |byte| _ = draft.write(&[byte]));
        if came < bytes {
            return Err(Failure::CutOff { came, bytes });
        }
        draft.finish().or(Err(Failure::TooLargeToLoad))?;
        self.saves.load_draft(self.world).map_err(Failure::Load)?;
        self.begin("loaded")
    }

    #[inline(never)]
    fn start_recording(&mut self) -> Outcome {
        let (names, send) = (self.saves.names(), &mut send(&self.port.serial));
        let Ok(recorder) = Recorder::start(&self.world.view(), names.as_slice(), send);
        self.recorder = Some(recorder);
        self.report("recording")
    }

    fn end_recording(&mut self) -> Outcome {
        if self.recorder.is_none() {
            return Err(Failure::NotRecording);
        }
        // A keyframe stands before its tick's commands, so it must follow a step.
        while !self.step_if_due() {
            self.sleep();
        }
        self.send_last_keyframe();
        self.report("recorded")
    }

    /// It lets `thorp verify` name the fields of a desync.
    #[inline(never)]
    fn send_last_keyframe(&mut self) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let (names, send) = (self.saves.names(), &mut send(&self.port.serial));
        let Ok(()) = recorder.keyframe(&self.world.view(), names.as_slice(), send);
        let Ok(()) = recorder.finish(send);
    }

    #[inline(never)]
    fn report(&self, what: &'static str) -> Outcome {
        let world = self.world.view();
        Ok(Answer::At(what, world.tick(), world.hash()))
    }
}

fn tell(outcome: &Outcome, asker: Option<&Serial>) {
    answer::log(outcome);
    if let Some(serial) = asker {
        answer::send(serial, outcome);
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
