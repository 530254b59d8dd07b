//! The table of `docs/speed.md`, and with the argument `guard` the check of instruction counts.

mod callgrind;
mod clock;
mod copies;
mod counts;
mod economy;
mod growth;
mod lakes;
mod prudence;
mod routes;
mod steps;
mod suite;
mod table;
#[cfg(feature = "baseline")]
mod versus;
mod workload;

fn main() {
    let args = Vec::from_iter(std::env::args().skip(1).filter(|arg| arg != "--bench"));
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["guard"] => {
            counts::guard();
            growth::guard();
            routes::guard();
            economy::guard();
            prudence::guard();
        }
        [callgrind::CHILD, part, task, save] => {
            let run = match part {
                growth::PART => growth::run_counted,
                economy::PART => economy::run_counted,
                prudence::PART => prudence::run_counted,
                routes::PART => routes::run_counted,
                _ => counts::run_counted,
            };
            run(task.parse().unwrap(), callgrind::load(save));
        }
        ["maps", folder] => {
            table::head();
            routes::rows(Some(folder.as_ref()));
        }
        ref wanted => print_table(wanted),
    }
}

/// The parts of the table, each of which can be asked for by name.
const PARTS: &[(&str, fn())] = &[
    #[cfg(feature = "baseline")]
    ("baseline", versus::rows),
    (counts::PART, counts::rows),
    (growth::PART, growth::rows),
    ("scale", steps::scale_rows),
    ("realm", steps::realm_row),
    ("hard", steps::hard_rows),
    ("spot", steps::one_spot_row),
    ("memory", copies::memory_row),
    ("copies", copies::rows),
    ("terrain", counts::terrain_rows),
    (routes::PART, || routes::rows(None)),
    (economy::PART, economy::rows),
    (prudence::PART, prudence::rows),
];

fn print_table(wanted: &[&str]) {
    let names = Vec::from_iter(PARTS.iter().map(|&(name, _)| name));
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(name)) {
        eprintln!(
            "there is no part `{unknown}`; there are `guard`, `maps FOLDER` and {}",
            names.join(", ")
        );
        std::process::exit(2);
    }
    if cfg!(not(feature = "baseline")) {
        eprintln!("The rows for `bevy_ecs`, A* and JPS need `--features baseline`.");
    }
    table::head();
    for (_, rows) in PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.contains(name)) {
        rows();
    }
}
