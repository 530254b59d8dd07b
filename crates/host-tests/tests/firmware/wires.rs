//! Wires to the emulated chip's pins and registers: just enough of QEMU's protocol `qtest`.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::net::UnixStream,
};

pub(crate) struct Wires(BufReader<UnixStream>);

impl Wires {
    pub(crate) fn new(socket: UnixStream) -> Self {
        Self(BufReader::new(socket))
    }

    /// Holds a pin high or low from outside.
    pub(crate) fn drive(&mut self, pin: u32, is_high: bool) {
        self.ask(&format!("set_irq_in /machine/nrf51 unnamed-gpio-in {pin} {}", u8::from(is_high)));
    }

    pub(crate) fn read(&mut self, register: u64) -> u32 {
        let value = self.ask(&format!("readl {register:#x}"));
        u32::from_str_radix(value.trim_start_matches("0x"), 16).unwrap()
    }

    pub(crate) fn write(&mut self, register: u64, value: u32) {
        self.ask(&format!("writel {register:#x} {value}"));
    }

    fn ask(&mut self, request: &str) -> String {
        self.0.get_mut().write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut reply = String::new();
        self.0.read_line(&mut reply).unwrap();
        reply.strip_prefix("OK").unwrap_or_else(|| panic!("{request}: {reply}")).trim().to_owned()
    }
}
