//! What comes in on the serial port: lines of text, and the bytes of saves, kept apart.

use core::mem;

use thorp_core::Snapshot;

use crate::{
    board::{self, Serial},
    request::{self, BadLine, Request},
};

/// Room for `?do` and a whole command in hexadecimal.
const LINE_BYTES: usize = 72;

/// The silence after which a save is given up.
const PATIENCE_MILLISECONDS: u32 = 10_000;
/// The silence that ends a file of unknown length.
const QUIET_MILLISECONDS: u32 = 1000;

/// What saves and recordings both start with.
const FILE_START: &[u8] = Snapshot::MAGIC.split_at(3).0;

/// A line, or the press of a button.
pub struct Call {
    pub request: Result<Request, BadLine>,
    /// The line began with `?`.
    pub wants_answer: bool,
}

pub struct Port {
    pub serial: Serial,
    line: heapless::Vec<u8, LINE_BYTES>,
    is_too_long: bool,
    /// The last byte ended a line with CR, so an LF would belong to that.
    is_after_cr: bool,
    /// The rest of a file may still come: its `load` may have had a wrong length, or none.
    is_wary: bool,
}

impl Port {
    pub fn new(serial: Serial) -> Self {
        let line = heapless::Vec::new();
        Self { serial, line, is_too_long: false, is_after_cr: false, is_wary: false }
    }

    /// Reads one byte, and gives the line that it ends. A terminal ends lines with CR, LF or both.
    pub fn next_call(&mut self) -> Option<Call> {
        let byte = self.read()?;
        let call = if byte == b'\n' || byte == b'\r' {
            self.is_after_cr = byte == b'\r';
            self.end_line()
        } else {
            self.is_too_long |= self.line.push(byte).is_err();
            let is_text = matches!(byte, b'\t' | b' '..=b'~');
            if !(self.line.ends_with(FILE_START) || self.is_wary && !is_text) {
                return None;
            }
            self.wait_for_quiet();
            Some(Call { request: Err(BadLine::StrayBytes), wants_answer: false })
        };
        self.line.clear();
        self.is_too_long = false;
        call
    }

    fn end_line(&mut self) -> Option<Call> {
        let line = self.line.trim_ascii_start();
        let (wants_answer, line) = match line {
            [b'?', rest @ ..] => (true, rest.trim_ascii_start()),
            _ => (false, line),
        };
        let request = if self.serial.take_error() {
            // The gap may be anywhere in what has come so far.
            while self.serial.read().is_some() {}
            self.is_wary = true;
            Err(BadLine::BytesLost)
        } else if self.is_too_long {
            Err(BadLine::TooLong)
        } else {
            request::parse(line).or(wants_answer.then_some(Ok(Request::Help)))?
        };
        self.is_wary &= request.is_err();
        // A `load` that is not understood may still have a file behind it.
        if request.is_err() && line.split(u8::is_ascii_whitespace).next() == Some(b"load") {
            self.wait_for_quiet();
        }
        Some(Call { request, wants_answer })
    }

    /// Takes the bytes that a `load` announced, and gives how many of them came.
    pub fn take_save(&mut self, bytes: u32, keep: &mut dyn FnMut(u8)) -> u32 {
        self.take(bytes, PATIENCE_MILLISECONDS, keep)
    }

    fn wait_for_quiet(&mut self) {
        self.take(u32::MAX, QUIET_MILLISECONDS, &mut drop);
    }

    fn take(&mut self, bytes: u32, most_silence: u32, keep: &mut dyn FnMut(u8)) -> u32 {
        let (mut count, mut last_heard) = (0, board::milliseconds());
        while count < bytes && board::milliseconds().wrapping_sub(last_heard) < most_silence {
            if let Some(byte) = self.read() {
                keep(byte);
                (count, last_heard) = (count + 1, board::milliseconds());
            } else {
                board::wait_for_input(&self.serial);
            }
        }
        // What was lost here is not held against the next line.
        self.serial.take_error();
        self.is_wary = true;
        count
    }

    fn read(&mut self) -> Option<u8> {
        let byte = self.serial.read()?;
        let ends_crlf = mem::take(&mut self.is_after_cr) && byte == b'\n';
        (!ends_crlf).then_some(byte)
    }
}
