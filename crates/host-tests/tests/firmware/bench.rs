//! A halted chip with a wire on each pin: the test presses its buttons, and watches its LEDs.

use std::{fs, mem};

use crate::device::{Device, FIRMWARE, HURRY};

pub(crate) const BUTTON_A: u32 = 17;
pub(crate) const BUTTON_B: u32 = 26;

/// The row and the column that each LED lies between, from the top left. The firmware takes its
/// wiring from the crate `microbit`. This is by the board's first runtime, `microbit-dal`.
const WIRING: [[(u32, u32); 5]; 5] = [
    [(1, 1), (2, 4), (1, 2), (2, 5), (1, 3)],
    [(3, 4), (3, 5), (3, 6), (3, 7), (3, 8)],
    [(2, 2), (1, 9), (2, 3), (3, 9), (2, 1)],
    [(1, 8), (1, 7), (1, 6), (1, 5), (1, 4)],
    [(3, 3), (2, 7), (3, 1), (2, 6), (3, 2)],
];
const FIRST_ROW_PIN: u32 = 13;
const FIRST_COLUMN_PIN: u32 = 4;

/// QEMU notes each write to the serial port, the pins and the timers in a file.
const QEMU_ARGS: [&str; 3] =
    [HURRY, "d=trace:nrf51_uart_write,trace:nrf51_gpio_write,trace:nrf51_timer_write", "D=trace"];

/// A row's turn, in counts of its timer.
const TURN: u32 = 375;
/// For how much of its turn an LED of each brightness is lit.
const COUNTS_LIT: [u32; 10] = [0, 2, 4, 8, 15, 28, 53, 102, 199, TURN];

/// The world must have 20 ticks a second, since the chip is run from tick to tick.
const TICK_MILLISECONDS: u32 = 50;

pub(crate) struct Bench {
    pub(crate) device: Device,
}

impl Bench {
    /// A chip that has resumed `save`, with both buttons up.
    pub(crate) fn new(save: &[u8]) -> Self {
        let flash = [&1u32.to_le_bytes(), &(!1u32).to_le_bytes(), save].concat();
        let mut device = Device::start_with_flash(&flash, &QEMU_ARGS);
        device.moment("resumed");
        device.probe.halt();
        let mut bench = Self { device };
        bench.hold(BUTTON_A, false);
        bench.hold(BUTTON_B, false);
        bench.wait(50);
        bench
    }

    /// What was first written to a register of the serial port. QEMU keeps nothing that is written
    /// before the port is enabled, which on a chip the pins must be.
    pub(crate) fn serial_setting(&self, offset: u32) -> u32 {
        let is_it = |&(part, at, _): &_| (part, at) == ("uart", offset);
        self.trace().lines().filter_map(write_of).find(is_it).expect("a write").2
    }

    /// A button that is down joins its pin to ground.
    pub(crate) fn hold(&mut self, button: u32, is_down: bool) {
        self.device.wires.drive(button, !is_down);
    }

    pub(crate) fn press(&mut self, button: u32) {
        for is_down in [true, false] {
            self.hold(button, is_down);
            self.wait(50);
        }
    }

    /// Runs the chip for at least so many of its milliseconds.
    pub(crate) fn wait(&mut self, milliseconds: u32) {
        (0..=milliseconds / TICK_MILLISECONDS).for_each(|_| self.run_to_next_tick());
    }

    fn run_to_next_tick(&mut self) {
        self.device.probe.run_to(FIRMWARE.address("TIMER0"));
    }

    fn trace(&self) -> String {
        fs::read_to_string(self.device.desk.path("trace")).unwrap()
    }

    /// Lets the chip run free for a while.
    pub(crate) fn run<T>(&mut self, meanwhile: impl FnOnce(&mut Device) -> T) -> T {
        self.device.probe.resume();
        let result = meanwhile(&mut self.device);
        self.device.probe.halt();
        result
    }

    /// What an eye would see: five rows of brightnesses, such as `00000 04600 …`.
    pub(crate) fn look(&mut self) -> String {
        self.run_to_next_tick();
        for _ in 0..5 {
            let before = self.trace().len();
            self.run_to_next_tick();
            // A halt upsets the timing of the first turn. A picture that changes midway is torn.
            let turns = turns(&self.trace()[before..]);
            let [first, second] = [&turns[1..4], &turns[4..7]].map(picture);
            if first == second {
                return first;
            }
        }
        panic!("the LEDs do not hold still");
    }
}

/// For how many counts current has flowed through each LED.
type Light = [[u32; 5]; 5];

/// The light of each whole turn of a row in a trace.
fn turns(trace: &str) -> Vec<Light> {
    let mut turns = Vec::<Light>::new();
    let (mut levels, mut light, mut now, mut alarm) = (0, Light::default(), 0, None);
    for write in trace.lines().filter_map(write_of) {
        match write {
            ("gpio", 0x508, pins) => levels |= pins,
            ("gpio", 0x50c, pins) => levels &= !pins,
            // The timer is set to ring within the turn, has done so, or has ended the turn.
            ("timer 1", 0x544, count) => alarm = Some(count),
            ("timer 1", 0x144, _) => {
                let then = alarm.take().unwrap_or(now);
                shine(&mut light, levels, then - mem::replace(&mut now, then));
            }
            ("timer 1", 0x140, _) => {
                shine(&mut light, levels, TURN - mem::take(&mut now));
                turns.push(mem::take(&mut light));
                alarm = None;
            }
            _ => {}
        }
    }
    turns.split_off(1)
}

/// An LED is lit while its row is high and its column low.
fn shine(light: &mut Light, levels: u32, counts: u32) {
    for (lit, (row, column)) in light.iter_mut().flatten().zip(WIRING.concat()) {
        let anode = levels >> (FIRST_ROW_PIN + row - 1);
        let cathode = levels >> (FIRST_COLUMN_PIN + column - 1);
        *lit += (anode & !cathode & 1) * counts;
    }
}

fn picture(turns: &[Light]) -> String {
    let digit = |x: usize, y: usize| {
        let lit: u32 = turns.iter().map(|light| light[y][x]).sum();
        let brightness = COUNTS_LIT.iter().position(|&counts| counts == lit);
        brightness.unwrap_or_else(|| panic!("{turns:?}")).to_string()
    };
    [0, 1, 2, 3, 4].map(|y| String::from_iter((0..5).map(|x| digit(x, y)))).join(" ")
}

/// The part, the register and the value in a line of the trace.
fn write_of(line: &str) -> Option<(&'static str, u32, u32)> {
    let part = ["uart", "gpio", "timer 1"].into_iter().find(|part| line.contains(part))?;
    let mut numbers = line.split(' ').filter_map(|word| word.strip_prefix("0x"));
    let mut next = || u32::from_str_radix(numbers.next()?, 16).ok();
    Some((part, next()?, next()?))
}
