//! Memory and instructions, measured and held to their limits.

use std::{collections::HashSet, fmt::Write, mem::discriminant};

use thorp_core::{Issuer, Tick};
use thorp_tests::fuzzing::{CommandFuzzer, FIRST_STEERING_SEED};
use thorp_tools::{Replay, Verdict};

use crate::{
    device::{Device, FIRMWARE, INTERRUPT_BYTES, image_for_a_board},
    image::{Fault, Image},
    probe::hex,
    profiler::{M0, M4, MICROBIT, Program},
    worlds::{HAMLET, STRETCH_TICKS, Stretch, TOWN, bytes_by_formula, scenario},
};

const KIB: u64 = 1024;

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

    fn judge(self) {
        println!("{}", self.text);
        assert!(self.misses.is_empty(), "over budget: {:?}", self.misses);
    }
}

/// The formula is never low for a chip, whose words are shorter, and high by under `percent`.
fn check_formula(image: &Image, path: &str, percent: u64) {
    let (bytes, formula) = (image.world_bytes(), bytes_by_formula(scenario(path).capacity()));
    let right = bytes..bytes + bytes * percent / 100;
    assert!(right.contains(&formula), "{formula} for a world of {bytes}");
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
    let (core, stack) = (M0.measure(Program::plain("profiler"), &stretch), work_the_firmware());
    let (least, board) = (M0.build(Program::plain("least")), image_for_a_board());

    let mut figures = Figures::new("Cortex-M0: 32 agents, 16 nodes, 2 stores", &stretch);
    figures.limit("RAM, bytes", FIRMWARE.static_bytes() + stack, 16 * KIB);
    figures.note("  the world", FIRMWARE.world_bytes());
    figures.limit("  stack", stack, FIRMWARE.stack().count() as u64 - INTERRUPT_BYTES);
    figures.note("  .data", FIRMWARE.data_bytes());
    figures.limit("flash, bytes", FIRMWARE.flash_bytes(), 98 * KIB);
    // The aim is 64 KiB, as docs/budgets.md says. This only keeps the figure from growing.
    figures.limit("  the core alone", core.image.flash_bytes(), 78 * KIB);
    figures.limit("  the core, only to load and step", least.flash_bytes(), 62 * KIB);
    figures.limit("for a board: flash, bytes", board.flash_bytes(), 98 * KIB);
    figures.limit("for a board: RAM, with that stack", board.static_bytes() + stack, 16 * KIB);
    figures.note("instructions in a tick, mean", core.mean_step());
    figures.note("instructions in a tick, most", core.worst_step());
    figures.note("instructions for a hash", core.hash);
    figures.note("instructions for a load", core.load);
    figures.judge();

    for image in [&FIRMWARE, &core.image, &least, &board] {
        assert_eq!(image.faults(), []);
        // A small build has no room for the index.
        check_formula(image, HAMLET, 20);
    }
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn the_town_fits_a_cortex_m4() {
    let stretch = Stretch::of(TOWN);
    let reading = M4.measure(Program::plain("profiler"), &stretch);
    let image = &reading.image;

    let mut figures = Figures::new("Cortex-M4: 1,000 agents, 200 nodes, 8 stores", &stretch);
    figures.limit("RAM, bytes", reading.ram_bytes(), 256 * KIB);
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

    check_formula(image, TOWN, 3);
}

#[test]
#[ignore = "needs QEMU and Rust's Arm targets, which .ci/firmware installs"]
fn the_yard_with_its_terrain_runs_in_the_ram_of_a_microbit() {
    let stretch = Stretch::of_the_yard();
    let reading = MICROBIT.measure(Program::extended("yard"), &stretch);
    let (image, agents) = (&reading.image, stretch.end.world().view().agents().count());

    let mut figures =
        Figures::new(&format!("Cortex-M0: {agents} agents on 32 by 8 tiles"), &stretch);
    figures.limit("RAM, bytes", reading.ram_bytes(), 16 * KIB - INTERRUPT_BYTES);
    figures.note("  the world", image.world_bytes());
    figures.note("  stack", reading.stack_bytes);
    figures.note("flash, bytes", image.flash_bytes());
    figures.note("instructions in a tick, mean", reading.mean_step());
    figures.note("instructions in a tick, most", reading.worst_step());
    figures.judge();
}

#[test]
#[ignore = "needs Rust's Arm targets, which .ci/firmware installs"]
fn an_allocator_a_float_routine_and_too_much_data_are_each_found() {
    for chip in [M0, M4] {
        let faults = chip.build(Program::plain("planted")).faults();
        let float = Fault::SoftFloat("__aeabi_dmul".into());
        for fault in [Fault::Allocator, float, Fault::Data { bytes: 260 }] {
            assert!(faults.contains(&fault), "{fault:?} is not in {faults:?}");
        }
    }
}
