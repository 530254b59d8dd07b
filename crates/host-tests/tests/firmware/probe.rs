//! A debug probe on the emulated chip: just enough of GDB's remote protocol.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    ops::Range,
    os::unix::net::UnixStream,
};

/// Within what QEMU sends in one packet.
const PIECE_BYTES: u64 = 1024;

pub(crate) struct Probe(BufReader<UnixStream>);

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Probe {
    /// The chip must be halted, as `-S` leaves it.
    pub(crate) fn new(socket: UnixStream) -> Self {
        Self(BufReader::new(socket))
    }

    pub(crate) fn resume(&mut self) {
        self.send("c").unwrap();
        self.0.read_exact(&mut [0]).unwrap();
    }

    pub(crate) fn halt(&mut self) {
        self.0.get_mut().write_all(b"\x03").unwrap();
        self.receive();
    }

    /// Has the chip halt just before it writes the word at `address`.
    pub(crate) fn watch(&mut self, address: u64) {
        assert_eq!(self.ask(&format!("Z2,{address:x},4")), "OK");
    }

    /// Lets the halted chip run until that.
    pub(crate) fn run_to_write(&mut self) {
        self.resume();
        assert!(self.receive().contains("watch"));
    }

    /// Lets the halted chip run until it next comes to the function at `address`.
    pub(crate) fn run_to(&mut self, address: u64) {
        // The lowest bit of a function's address only says that it is Thumb code.
        let address = address & !1;
        if self.program_counter() == address {
            self.ask("s");
        }
        let breakpoint = format!("0,{address:x},2");
        assert_eq!(self.ask(&format!("Z{breakpoint}")), "OK");
        self.resume();
        self.receive();
        assert_eq!(self.ask(&format!("z{breakpoint}")), "OK");
    }

    /// The address of the halted chip's next instruction.
    pub(crate) fn program_counter(&mut self) -> u64 {
        let registers = self.ask("g");
        u32::from_str_radix(&registers[15 * 8..][..8], 16).unwrap().swap_bytes().into()
    }

    /// Reads the memory of the halted chip.
    pub(crate) fn read(&mut self, range: Range<u64>) -> Vec<u8> {
        let starts = range.clone().step_by(PIECE_BYTES as usize);
        let digits: String = starts
            .map(|at| self.ask(&format!("m{at:x},{:x}", PIECE_BYTES.min(range.end - at))))
            .collect();
        let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
        (0..digits.len()).step_by(2).map(byte).collect()
    }

    fn ask(&mut self, request: &str) -> String {
        self.send(request).unwrap();
        self.receive()
    }

    fn send(&mut self, request: &str) -> io::Result<()> {
        let sum = request.bytes().fold(0u8, u8::wrapping_add);
        self.0.get_mut().write_all(format!("${request}#{sum:02x}").as_bytes())
    }

    fn receive(&mut self) -> String {
        let mut packet = Vec::new();
        self.0.skip_until(b'$').unwrap();
        self.0.read_until(b'#', &mut packet).unwrap();
        self.0.read_exact(&mut [0; 2]).unwrap();
        self.0.get_mut().write_all(b"+").unwrap();
        packet.pop();
        String::from_utf8(packet).unwrap()
    }
}

/// Ends QEMU, which killing its runner would not.
impl Drop for Probe {
    fn drop(&mut self) {
        let _ = self.0.get_mut().write_all(b"\x03");
        let _ = self.send("k");
        let _ = self.0.read_to_end(&mut Vec::new());
    }
}
