//! What comes of a request. It always goes to the log, and as a line of text to whoever asked.
//!
//! The text is written with `ufmt`, and not with the `Display` of the core's errors, which would
//! bring `core::fmt` and the wording of every broken invariant into flash.

use core::convert::Infallible;

use defmt::{info, warn};
use thorp_core::{Command, LoadError, Refusal, StateHash, Tick};
use ufmt::{uWrite, uwrite};

use crate::{
    board::Serial,
    panel::Fullness,
    picture::Picture,
    request::{BadLine, USAGE},
};

pub type Outcome = Result<Answer, Failure>;

pub enum Answer {
    /// What was done to the whole world, such as "saved".
    At(&'static str, Tick, StateHash),
    Done(Tick, Command),
    /// What was done to a villager: "picked" or "fed".
    Villager(&'static str, Fullness),
    Leds(Picture),
    Help,
    /// The first of the two answers to a `load`.
    SendTheSave,
}

#[derive(Clone, Copy)]
pub enum Failure {
    Line(BadLine),
    Command(Refusal),
    NobodyToPick,
    NobodyPicked,
    NoFood,
    Recording,
    NotRecording,
    TooLargeToSave,
    TooLargeToLoad,
    CutOff { came: u32, bytes: u32 },
    Load(LoadError),
}

#[inline(never)]
pub fn log(outcome: &Outcome) {
    match outcome {
        Ok(Answer::At(what, tick, hash)) => {
            info!("{=str} at tick {=u64}, hash {=u32:08x}", what, tick.0, hash.0)
        }
        Ok(Answer::Done(tick, command)) => info!("done at tick {=u64}: {}", tick.0, command),
        Ok(Answer::Villager(what, Fullness { agent, meter, percent })) => {
            info!("{=str} {=u32}, {=str} {=u8}%", what, agent.slot(), meter.name(), percent)
        }
        Ok(Answer::Leds(picture)) => info!("leds {}", picture),
        Ok(Answer::Help) => info!("{=str}", USAGE),
        Ok(Answer::SendTheSave) => info!("send the save"),
        Err(Failure::Line(cause)) => warn!("a line is refused: {}", cause),
        // The log has it as an event.
        Err(Failure::Command(_)) => {}
        Err(Failure::CutOff { came, bytes }) => {
            warn!("not loaded: only {=u32} of {=u32} bytes came", came, bytes)
        }
        Err(Failure::Load(error)) => warn!("not loaded: {}", error),
        Err(failure) => warn!("{=str}", failure.text()),
    }
}

/// Sends one line, which starts with `ok` or `error`.
#[inline(never)]
pub fn send(serial: &Serial, outcome: &Outcome) {
    let text = &mut Text(serial);
    let Ok(()) = match outcome {
        Ok(answer) => uwrite!(text, "ok ").and_then(|()| answer.write(text)),
        Err(failure) => uwrite!(text, "error ").and_then(|()| failure.write(text)),
    };
    serial.write(b"\r\n");
}

impl Answer {
    fn write(&self, text: &mut Text<'_>) -> Result<(), Infallible> {
        match *self {
            Self::At(what, tick, hash) => {
                uwrite!(text, "{} at tick {}, hash {:08x}", what, tick.0, hash.0)
            }
            Self::Done(tick, _) => uwrite!(text, "done at tick {}", tick.0),
            Self::Villager(what, Fullness { agent, meter, percent }) => {
                uwrite!(text, "{} {}, {} {}%", what, agent.slot(), meter.name(), u32::from(percent))
            }
            Self::Leds(ref picture) => {
                uwrite!(text, "leds")?;
                for row in picture {
                    text.0.write(b" ");
                    row.iter().for_each(|brightness| text.0.write(&[b'0' + brightness]));
                }
                Ok(())
            }
            Self::Help => uwrite!(text, "{}", USAGE),
            Self::SendTheSave => uwrite!(text, "send the save"),
        }
    }
}

impl Failure {
    fn write(&self, text: &mut Text<'_>) -> Result<(), Infallible> {
        uwrite!(text, "{}", self.text())?;
        match *self {
            Self::Command(refusal) => uwrite!(text, ": {}", refusal.name()),
            Self::CutOff { came, bytes } => uwrite!(text, " after {} of {} bytes", came, bytes),
            Self::Load(LoadError::TooBig { table, needed }) => {
                uwrite!(text, " for {} {}", needed, table.name())
            }
            _ => Ok(()),
        }
    }

    fn text(&self) -> &'static str {
        match self {
            Self::Line(BadLine::UnknownRequest) => "no such request: `?` lists them",
            Self::Line(BadLine::BadArguments) => "bad arguments: `?` lists them",
            Self::Line(BadLine::NoSuchCommand) => "the bytes are no command",
            Self::Line(BadLine::TooLong) => "the line is too long",
            Self::Line(BadLine::BytesLost) => "bytes were lost",
            Self::Line(BadLine::StrayBytes) => "a file came with no `load`",
            Self::Command(_) => "refused",
            Self::NobodyToPick => "nobody alive needs food",
            Self::NobodyPicked => "nobody is picked",
            Self::NoFood => "no food would do it good",
            Self::Recording => "a recording is under way: `end` it first",
            Self::NotRecording => "nothing is recorded",
            Self::TooLargeToSave => "not saved: it is larger than a bank",
            Self::TooLargeToLoad => "not loaded: it is larger than a bank",
            Self::CutOff { .. } => "not loaded: silence",
            Self::Load(LoadError::Foreign) => "not loaded: it is no save",
            Self::Load(LoadError::Cut | LoadError::Damaged) => "not loaded: it is cut or damaged",
            Self::Load(LoadError::TooBig { .. }) => "not loaded: there is no room",
            Self::Load(LoadError::Malformed | LoadError::Impossible(_)) => {
                "not loaded: no world could have saved it"
            }
            Self::Load(_) => "not loaded: it needs an extension, a policy or a later release",
        }
    }
}

struct Text<'a>(&'a Serial);

impl uWrite for Text<'_> {
    type Error = Infallible;

    fn write_str(&mut self, text: &str) -> Result<(), Infallible> {
        self.0.write(text.as_bytes());
        Ok(())
    }
}
