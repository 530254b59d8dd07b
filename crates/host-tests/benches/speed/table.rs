//! The table, in Markdown.

use std::time::Duration;

pub(crate) enum Target {
    #[cfg_attr(not(feature = "baseline"), expect(dead_code, reason = "only its rows have one"))]
    AtLeast(f64),
    AtMost(f64),
}

pub(crate) fn head() {
    println!("| Measure | Figure | Target | From |\n|---|---|---|---|");
}

/// A row with a target. `unit` follows both numbers.
pub(crate) fn judged(measure: &str, figure: f64, unit: &str, target: Target, from: &str) {
    let (words, limit, is_met) = match target {
        Target::AtLeast(limit) => ("at least", limit, figure >= limit),
        Target::AtMost(limit) => ("at most", limit, figure <= limit),
    };
    let (verdict, decimals) =
        (if is_met { "met" } else { "**missed**" }, if limit < 10.0 { 2 } else { 0 });
    println!(
        "| {measure} | {figure:.decimals$}{unit} | {words} {limit}{unit}: {verdict} | {from} |"
    );
}

pub(crate) fn noted(measure: &str, figure: &str, from: &str) {
    println!("| {measure} | {figure} | | {from} |");
}

/// Such as `10,000`.
pub(crate) fn grouped(number: u32) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Such as `1.25 ms`.
pub(crate) fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..1000.0 => format!("{micros:.0} µs"),
        micros => format!("{:.2} ms", micros / 1000.0),
    }
}

pub(crate) fn nanos_each(time: Duration, agents: u32) -> f64 {
    time.as_secs_f64() * 1e9 / f64::from(agents)
}
