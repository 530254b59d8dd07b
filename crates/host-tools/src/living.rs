//! What living costs a kind, roughly. It serves advice, and no rule.

use thorp_core::{Kind, KindKey, Meter, Motion, TickRate, Value};

/// In ticks.
pub(crate) fn minute(time: TickRate) -> f64 {
    time.seconds(60).0.into()
}

/// A number, a rate for each tick, or a duration in ticks.
pub(crate) fn size(value: Value) -> f64 {
    match value {
        Value::Number(number) => number.to_f64(),
        Value::Rate(rate) => rate.to_f64(),
        Value::Duration(ticks) => ticks.0.into(),
        Value::Count(count) => count.into(),
        _ => 0.0,
    }
}

pub(crate) fn is_autonomous(kind: &Kind) -> bool {
    kind.get(KindKey::Autonomous) == Value::Flag(true)
}

/// What a tick of standing takes from a meter, for a kind that looks after it.
pub(crate) fn living_cost(kind: &Kind, meter: Meter) -> f64 {
    match meter {
        _ if !kind.has(meter.part()) || !is_autonomous(kind) => 0.0,
        Meter::Energy => kind.cost(Motion::Idle).to_f64(),
        _ => (-size(kind.get(KindKey::SatiationRate))).max(0.0),
    }
}

pub(crate) fn gains_by_resting(kind: &Kind) -> bool {
    size(kind.get(KindKey::Rest)) * size(kind.get(KindKey::RestMultiplier))
        > kind.cost(Motion::Resting).to_f64()
}

/// The part of [`living_cost`] that only food makes up for.
pub(crate) fn food_needed(kind: &Kind, meter: Meter) -> f64 {
    if meter == Meter::Energy && gains_by_resting(kind) { 0.0 } else { living_cost(kind, meter) }
}
