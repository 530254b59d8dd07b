//! Reads a scenario blueprint: the size of the world, and who is placed where.

use super::{
    ImportError,
    decimal::Decimal,
    fields::{Field, Fields, same_key},
    model::{MOST_PLACED, Pair, Population, Scenario},
    report::Notes,
};
use crate::text::quoted;

pub(super) const UNIVERSE: &str = "universe-blueprint";
pub(super) const POPULATIONS: &str = "entity-population-blueprints";

const LONGEST_SIDE: u32 = 16_384;
const SIDE: Decimal = Decimal::whole(128);
const SIZE: &str = "<Size> (W:16, H:16)";
const POINT: &str = "<Point> (X:8, Y:8)";

pub(super) fn read<'a>(
    mut fields: Fields<'a>,
    notes: &mut Notes<'a>,
) -> Result<Scenario<'a>, ImportError> {
    let place = fields.place;
    let name = fields.take("id").map(|id| id.name()).transpose()?;
    let mut universe = section(&mut fields, UNIVERSE)?;
    let size = match universe.take("size") {
        Some(size) => pair(size, SIZE, ["W", "H"], |side| side.above_zero(LONGEST_SIDE), notes)?,
        None => {
            notes.add(universe.place, format!("there is no `size`; assumed {SIDE} by {SIDE}"));
            [SIDE; 2]
        }
    };
    universe.finish("key", notes);
    let mut populations = Vec::new();
    for node in fields.take(POPULATIONS).map(Field::list).transpose()?.unwrap_or_default() {
        populations.push(population(Field::new("population", node).fields()?, size, notes)?);
    }
    fields.finish("key", notes);
    Ok(Scenario { place, name, size, populations })
}

fn population<'a>(
    mut fields: Fields<'a>,
    size: Pair,
    notes: &mut Notes<'a>,
) -> Result<Population<'a>, ImportError> {
    let entity = fields.need("entity-id")?;
    let count = fields.need("quantity")?.whole(MOST_PLACED)?;

    let mut placement = section(&mut fields, "placement-blueprint")?;
    strategy(placement.take("placement-strategy"), "Random", notes)?;
    let within = region(&mut placement, size, notes)?;
    placement.finish("key", notes);

    let mut spawning = section(&mut fields, "spawning-blueprint")?;
    strategy(spawning.take("spawning-strategy"), "Initial", notes)?;
    spawning.finish("key", notes);

    fields.finish("key", notes);
    Ok(Population { place: entity.place, entity: entity.name()?, count, within })
}

/// A mapping that may be left out.
fn section<'a>(fields: &mut Fields<'a>, key: &'static str) -> Result<Fields<'a>, ImportError> {
    fields.take(key).map_or_else(|| Fields::new(fields.place, Vec::new()), Field::fields)
}

fn strategy<'a>(
    field: Option<Field<'a>>,
    only: &str,
    notes: &mut Notes<'a>,
) -> Result<(), ImportError> {
    if let Some(field) = field {
        let name = field.name()?;
        if !same_key(&name, only) {
            notes
                .add(field.place, format!("skipped the strategy {}; used `{only}`", quoted(&name)));
        }
    }
    Ok(())
}

fn region<'a>(
    placement: &mut Fields<'a>,
    size: Pair,
    notes: &mut Notes<'a>,
) -> Result<[Pair; 2], ImportError> {
    let place = placement.place;
    let (center, extent) = (placement.take("center-point"), placement.take("region-size"));
    let center = center.map(|f| pair(f, POINT, ["X", "Y"], Field::amount, notes)).transpose()?;
    let extent = extent.map(|f| pair(f, SIZE, ["W", "H"], Field::amount, notes)).transpose()?;
    let assumed = match (center, extent) {
        (None, None) => Some("there is no region; assumed the whole world"),
        (None, _) => Some("there is no `center-point`; assumed the middle of the world"),
        (_, None) => Some("there is no `region-size`; assumed the size of the world"),
        _ => None,
    };
    if let Some(assumed) = assumed {
        notes.add(place, assumed);
    }
    let center = center.unwrap_or(size.map(|side| side.percent(50)));
    let half = extent.unwrap_or(size).map(|side| side.percent(50));

    let low = [0, 1].map(|i| center[i].minus(half[i]).min(size[i]).coarse());
    let high = [0, 1].map(|i| center[i].plus(half[i]).min(size[i]).coarse());
    if (0..2).any(|i| half[i] > center[i] || center[i].plus(half[i]) > size[i]) {
        let ([left, top], [right, bottom]) = (low, high);
        let corners = format!("[[{left}, {top}], [{right}, {bottom}]]");
        notes.add(place, format!("the region sticks out of the world; clipped it to {corners}"));
    }
    Ok([low, high])
}

fn pair<'a>(
    field: Field<'a>,
    example: &str,
    [first, second]: [&'static str; 2],
    number: impl Fn(&Field<'a>) -> Result<Decimal, ImportError>,
    notes: &mut Notes<'a>,
) -> Result<Pair, ImportError> {
    let incomplete = field.wrong(&format!("like `{example}`"));
    let mut fields = field.tuple(example)?;
    let (first, second) = fields.take(first).zip(fields.take(second)).ok_or(incomplete)?;
    fields.finish("key", notes);
    Ok([number(&first)?, number(&second)?])
}
