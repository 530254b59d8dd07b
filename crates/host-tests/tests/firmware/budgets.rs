//! Memory and instructions, measured and held to their limits.

use std::{collections::HashSet, fmt::Write, mem::discriminant};

use thorp_core::{Issuer, Tick};
use thorp_tests::fuzzing::{CommandFuzzer, FIRST_STEERING_SEED};
use thorp_tools::{Replay, Verdict};

use crate::{
    device::{Device, FIRMWARE, image_for_a_board},
    image::{Fault, Image},
    probe::hex,
    profiler::{M0, M4, Reading},
    worlds::{BOROUGH, HAMLET, STRETCH_TICKS, Stretch, TOWN, bytes_by_formula, scenario},
};

const KIB: u64 = 1024;

/// What an interrupt may add to the deepest stack that was seen: eight registers, and its handler.
const INTERRUPT_BYTES: u64 = 96;

/// A table of figures. It is printed whole before any is judged.
struct Figures {
    text: String,
    misses: Vec<&'static str>,
}

impl Figures {
    fn new(title: &str, stretch: &Stretch) -> Self {
        let working = stretch.percent_working;
        let text = format!("\n{title}, {STRETCH_TICKS} ticks, {working}% working\n");
        Self { text, misses: Vec::new() }
    }

    fn note(&mut self, what: &str, figure: impl Into<u64>) {
        writeln!(self.text, "  {what:<44}{:>9}", figure.into()).unwrap();
    }

    fn limit(&mut self, what: &'static str, figure: u64, most: u64) {
        writeln!(self.text, "  {what:<44}{figure:>9}  of {most}").unwrap();
        self.misses.extend((figure > most).then_some(what));
    }

    /// `without` is the same program with no extensions.
    fn add_extensions(&mut self, reading: &Reading, without: &Image, [ram, flash]: [u64; 2]) {
        let image = &reading.image;
        self.limit("RAM, bytes", image.static_bytes() + reading.stack_bytes, ram);
        self.note("  the world", image.world_bytes());
        self.note("  stack", reading.stack_bytes);
        self.limit("flash, bytes", image.flash_bytes(), flash);
        self.note("  for extensions", image.flash_bytes() - without.flash_bytes());
        self.note("instructions for a hash", reading.hash);
        self.note("instructions for a load", reading.load);
        self.note("instructions in a tick, most", reading.worst_step());
    }

    fn judge(self) {
        println!("{}", self.text);
        assert!(self.misses.is_empty(), "over budget: {:?}", self.misses);
    }
}

/// The formula may be a little high for a chip, whose words are shorter, and never low.
fn check_formula(image: &Image, path: &str) {
    let (bytes, formula) = (image.world_bytes(), bytes_by_formula(scenario(path).capacity()));
    assert!((bytes..bytes + bytes / 33).contains(&formula), "{formula} for a world of {bytes}");
}

/// Has the firmware play the stretch and then do all else that it can, and gives its deepest stack.
/// The host must confirm every tick of a run under random commands.
fn work_the_firmware() -> u64 {
    let mut device = Device::in_a_hurry();
    device.run_past(STRETCH_TICKS);
    device.ask("save", "saved");
    device.ask("dump", "dumped");
    device.unplug();

    device.ask("new", "started");
    device.ask("record", "recording");
    // The fuzzer goes by a world of its own, which only has to be like the device's.
    let mut guide = scenario(HAMLET).start();
    for seed in (0..24).chain(FIRST_STEERING_SEED..FIRST_STEERING_SEED + 8) {
        let fuzzer = CommandFuzzer::new(seed);
        for _ in 0..20 {
            for (_, command) in fuzzer.commands(guide.world().view()) {
                let _ = guide.apply(Issuer::Admin, command, &mut ());
                device.send(format!("do {}\n", hex(&command.to_bytes())));
            }
            guide.step(&mut ());
        }
    }
    device.ask("end", "recorded");
    let recording = device.unplug();
    let replay = Replay::open(&recording).unwrap();
    assert!(matches!(replay.verify().unwrap(), Verdict::Confirmed));
    let ticks = Vec::from_iter(replay.keyframe_ticks());
    let commands = (ticks[0].0..ticks[1].0).flat_map(|tick| replay.commands_at(Tick(tick)));
    let sorts: HashSet<_> = commands.map(|(_, command)| discriminant(&command)).collect();
    assert_eq!(sorts.len(), guide.world().view().verbs().count(), "every sort of command is given");

    device.ask("save", "saved");
    device.stack_bytes()
}

#[test]
#[ignore = "needs QEMU, qemu-run and Rust's Arm targets, which .ci/firmware installs"]
fn the_hamlet_fits_a_cortex_m0() {
    let stretch = Stretch::of(HAMLET);
    let (core, stack) = (M0.measure(&stretch), work_the_firmware());
    let (least, board) = (Image::open(&M0.build("least")), image_for_a_board());

    let mut figures = Figures::new("Cortex-M0: 32 agents, 16 nodes, 2 stores", &stretch);
    figures.limit("RAM, bytes", FIRMWARE.static_bytes() + stack, 16 * KIB);
    figures.note("  the world", FIRMWARE.world_bytes());
    figures.limit("  stack", stack, FIRMWARE.stack().count() as u64 - INTERRUPT_BYTES);
    figures.note("  .data", FIRMWARE.data_bytes());
    figures.limit("flash, bytes", FIRMWARE.flash_bytes(), 96 * KIB);
    figures.note("  the core alone", core.image.flash_bytes());
    figures.limit("  the core, only to load and step", least.flash_bytes(), 64 * KIB);
    figures.limit("for a board: flash, bytes", board.flash_bytes(), 96 * KIB);
    figures.limit("for a board: RAM, with that stack", board.static_bytes() + stack, 16 * KIB);
    figures.note("instructions in a tick, mean", core.mean_step());
    figures.note("instructions in a tick, most", core.worst_step());
    figures.note("instructions for a hash", core.hash);
    figures.note("instructions for a load", core.load);
    figures.judge();

    for image in [&FIRMWARE, &core.image, &least, &board] {
        assert_eq!(image.faults(), []);
        check_formula(image, HAMLET);
    }
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn the_town_fits_a_cortex_m4() {
    let stretch = Stretch::of(TOWN);
    let reading = M4.measure(&stretch);
    let image = &reading.image;

    let mut figures = Figures::new("Cortex-M4: 1,000 agents, 200 nodes, 8 stores", &stretch);
    figures.limit("RAM, bytes", image.static_bytes() + reading.stack_bytes, 256 * KIB);
    figures.note("  the world", image.world_bytes());
    figures.note("  stack", reading.stack_bytes);
    figures.note("  .data", image.data_bytes());
    figures.limit("flash, bytes", image.flash_bytes(), 128 * KIB);
    figures.limit(
        "instructions for each agent and tick, mean",
        reading.mean_step().div_ceil(1000),
        400,
    );
    figures.limit("instructions in a tick, most", reading.worst_step(), 700_000);
    figures.note("instructions for a hash", reading.hash);
    figures.note("instructions for a load", reading.load);
    figures.judge();

    assert_eq!(image.faults(), []);
    check_formula(image, TOWN);
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn the_yard_with_its_terrain_fits_a_cortex_m0_with_32_kib() {
    let stretch = Stretch::of_the_yard();
    let (reading, without) = (M0.measure(&stretch), Image::open(&M0.build("profiler")));

    let mut figures = Figures::new("Cortex-M0: 4 agents on 32 by 8 tiles", &stretch);
    figures.add_extensions(&reading, &without, [32 * KIB, 159 * KIB]);
    figures.note("instructions in a tick, mean", reading.mean_step());
    figures.judge();
    assert_eq!(reading.image.faults(), []);
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn the_borough_with_its_terrain_fits_a_cortex_m4() {
    let stretch = Stretch::of(BOROUGH);
    let (reading, without) = (M4.measure(&stretch), Image::open(&M4.build("profiler")));

    let mut figures = Figures::new("Cortex-M4: 600 agents on 64 by 64 tiles with roads", &stretch);
    figures.add_extensions(&reading, &without, [256 * KIB, 215 * KIB]);
    // The aim is 700, as docs/budgets.md says. This only keeps the figure from growing.
    figures.limit(
        "instructions for each agent and tick, mean",
        reading.mean_step().div_ceil(600),
        1050,
    );
    figures.judge();
    assert_eq!(reading.image.faults(), []);
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn an_economy_fits_a_cortex_m4_with_and_without_terrain() {
    let without = Image::open(&M4.build("profiler"));
    for (name, limits, [ram, flash], instructions) in
        [("economy", [9, 4, 8], [32, 216], 1600), ("valley", [60, 57, 16], [128, 283], 2600)]
    {
        let stretch = Stretch::of_an_economy(name, limits);
        let reading = M4.measure(&stretch);
        let mut figures = Figures::new(&format!("Cortex-M4: `{name}`"), &stretch);
        figures.add_extensions(&reading, &without, [ram * KIB, flash * KIB]);
        let mean = reading.mean_step().div_ceil(limits[0].into());
        figures.limit("instructions for each agent and tick, mean", mean, instructions);
        figures.judge();
        assert_eq!(reading.image.faults(), []);
    }
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn the_town_runs_on_a_cortex_m4_under_prudent_conduct() {
    let stretch = Stretch::of_the_prudent_town();
    let (reading, without) = (M4.measure(&stretch), Image::open(&M4.build("profiler")));

    let mut figures = Figures::new("Cortex-M4: 1,000 prudent agents", &stretch);
    figures.add_extensions(&reading, &without, [384 * KIB, 296 * KIB]);
    figures.limit(
        "instructions for each agent and tick, mean",
        reading.mean_step().div_ceil(1000),
        410,
    );
    figures.judge();
    assert_eq!(reading.image.faults(), []);
}

#[test]
#[ignore = "needs Rust's Arm targets, which .ci/firmware installs"]
fn an_allocator_a_float_routine_and_too_much_data_are_each_found() {
    for chip in [M0, M4] {
        let faults = Image::open(&chip.build("planted")).faults();
        let float = Fault::SoftFloat("__aeabi_dmul".into());
        for fault in [Fault::Allocator, float, Fault::Data { bytes: 260 }] {
            assert!(faults.contains(&fault), "{fault:?} is not in {faults:?}");
        }
    }
}
