//! What the serial port can ask for: one request on each line.

use thorp_core::{AgentId, Command, Point};

/// What `help` says.
pub const USAGE: &str = "move SLOT X Y, sleep SLOT, wake SLOT, do HEX, pick, feed, leds, status, \
                         save, new, load BYTES, dump, record, end";

#[derive(Clone, Copy)]
pub enum Request {
    /// Gives the world a command.
    Do(Command),
    /// Picks the next villager, as button A does.
    Pick,
    /// Feeds the picked villager, as button B does.
    Feed,
    /// Tells what the LEDs show.
    Leds,
    /// Lists the requests.
    Help,
    /// Tells the tick and the hash.
    Status,
    /// Saves to flash.
    Save,
    /// Takes a save of so many bytes from the serial port.
    Load { bytes: u32 },
    /// Starts again from the built-in world.
    New,
    /// Sends a save.
    Dump,
    /// Sends a recording, from now on.
    Record,
    /// Ends the recording.
    End,
}

/// Why a line is no request.
#[derive(Clone, Copy, defmt::Format)]
pub enum BadLine {
    UnknownRequest,
    BadArguments,
    NoSuchCommand,
    TooLong,
    BytesLost,
    /// Bytes of a file that no `load` took.
    StrayBytes,
}

/// The request on a line. A blank line has none.
pub fn parse(line: &[u8]) -> Option<Result<Request, BadLine>> {
    let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    Some(request(words.next()?, &mut words))
}

fn request(verb: &[u8], words: &mut dyn Iterator<Item = &[u8]>) -> Result<Request, BadLine> {
    let request = match verb {
        b"do" => Request::Do(command(words.next())?),
        b"move" => Request::Do(Command::Move {
            agent: agent(words.next())?,
            to: Point::new(side(words.next())?, side(words.next())?),
            run: false,
        }),
        b"sleep" => Request::Do(Command::Sleep { agent: agent(words.next())? }),
        b"wake" => Request::Do(Command::Wake { agent: agent(words.next())? }),
        b"pick" => Request::Pick,
        b"feed" => Request::Feed,
        b"leds" => Request::Leds,
        b"help" => Request::Help,
        b"status" => Request::Status,
        b"save" => Request::Save,
        b"load" => Request::Load { bytes: number(words.next())? },
        b"new" => Request::New,
        b"dump" => Request::Dump,
        b"record" => Request::Record,
        b"end" => Request::End,
        _ => return Err(BadLine::UnknownRequest),
    };
    words.next().map_or(Ok(request), |_| Err(BadLine::BadArguments))
}

/// The first agent to have had a slot.
fn agent(word: Option<&[u8]>) -> Result<AgentId, BadLine> {
    Ok(AgentId::new(number(word)?, 0))
}

fn side(word: Option<&[u8]>) -> Result<i16, BadLine> {
    number(word)?.try_into().map_err(|_| BadLine::BadArguments)
}

fn number(word: Option<&[u8]>) -> Result<u32, BadLine> {
    word.and_then(|digits| in_base(10, digits)).ok_or(BadLine::BadArguments)
}

/// [`Command::to_bytes`] in hexadecimal.
// Inlined, the frame that decodes every sort of command would lie under each step.
#[inline(never)]
fn command(word: Option<&[u8]>) -> Result<Command, BadLine> {
    let digits =
        word.filter(|word| word.len() == 2 * Command::BYTES).ok_or(BadLine::BadArguments)?;
    let mut bytes = [0; Command::BYTES];
    for (byte, pair) in bytes.iter_mut().zip(digits.chunks(2)) {
        *byte = in_base(16, pair).ok_or(BadLine::BadArguments)? as u8;
    }
    Command::from_bytes(&bytes).map_err(|_| BadLine::NoSuchCommand)
}

fn in_base(base: u32, digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |number, &digit| {
        number.checked_mul(base)?.checked_add(char::from(digit).to_digit(base)?)
    })
}
