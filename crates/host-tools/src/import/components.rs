//! What an entity's components make of it: a node, a food or a kind of agent.

use super::{
    ImportError,
    decimal::Decimal,
    fields::{Field, Fields, LARGEST_NUMBER},
    model::{Bush, Energy, Kind, MAX_ENERGY, REGROW_TICKS, RUN, Role, WALK},
    report::Notes,
};
use crate::text::quoted;

/// Odin's states and Thorp's motions. Here and below, a second name is that of Odin's earlier files.
const MOTIONS: [(&[&str], &str); 4] = [
    (&["Idling", "Idle"], "idle"),
    (&["Walking"], "walking"),
    (&["Running"], "running"),
    (&["Resting"], "resting"),
];
const LOOKUP: &[&str] =
    &["EnergyConsumptionRateByEntityStateLookup", "EnergyConsumptionRateByEntityState"];

pub(super) fn read<'a>(
    id: &str,
    mut components: Fields<'a>,
    is_short: bool,
    notes: &mut Notes<'a>,
) -> Result<Role<'a>, ImportError> {
    let (id, place) = (quoted(id), components.place);
    if let Some(rendering) = components.take("Rendering") {
        notes.add(
            rendering.place,
            format!("skipped the rendering of {id}: a scenario has no pictures"),
        );
    }
    let mut take = |name| components.take(name).map(Field::fields).transpose();
    let harvestable = take("Harvestable")?;
    let vitality = take("Vitality")?;
    let physics = take("Physics")?;
    let intelligence = take("Intelligence")?;
    let traits = take("Trait")?;
    let mut rejuvenation = take("Rejuvenation")?;
    components.finish("component", notes);

    if let Some(harvestable) = harvestable {
        let unused = [
            ("Vitality", vitality),
            ("Physics", physics),
            ("Intelligence", intelligence),
            ("Trait", traits),
            ("Rejuvenation", rejuvenation),
        ];
        skip(unused, &format!("{id} is harvestable, so it is a node"), notes);
        return bush(&id, harvestable, notes).map(Role::Node);
    }

    let is_alive = vitality.is_some() || intelligence.is_some();
    if let Some(mut food) = rejuvenation.take_if(|fields| !is_alive && fields.has("Energy")) {
        let energy = food.need("Energy")?.amount()?;
        food.finish("parameter", notes);
        skip([("Physics", physics), ("Trait", traits)], &format!("{id} is a food"), notes);
        return Ok(Role::Food(energy));
    }

    let energy = match vitality {
        Some(vitality) => Some(energy(&id, vitality, rejuvenation, traits, is_short, notes)?),
        None => {
            let unused = [("Trait", traits), ("Rejuvenation", rejuvenation)];
            skip(unused, &format!("{id} has no `Vitality`, so it has no energy"), notes);
            None
        }
    };
    let wanders = intelligence.is_some();
    // The short shape lists only some components, and its creatures are meant to reach food.
    let moves = wanders || physics.is_some() || (is_short && energy.is_some());
    if let Some(intelligence) = &intelligence {
        notes.add(
            intelligence.place,
            format!("assumed that {id} wanders over the whole world, as in Odin"),
        );
    }
    if moves {
        let place = physics.as_ref().map_or(place, |physics| physics.place);
        notes.add(
            place,
            format!("assumed that {id} walks {WALK} and runs {RUN} a tick, Odin's top speeds"),
        );
    } else if energy.is_none() {
        notes.add(place, format!("{id} has no component that Thorp uses; its agents do nothing"));
    }
    for fields in [physics, intelligence].into_iter().flatten() {
        fields.finish("parameter", notes);
    }
    Ok(Role::Agent(Kind { energy, moves, wanders }))
}

fn skip<'a, const N: usize>(
    components: [(&str, Option<Fields<'a>>); N],
    reason: &str,
    notes: &mut Notes<'a>,
) {
    for (name, fields) in components {
        if let Some(fields) = fields {
            notes.add(fields.place, format!("skipped `{name}`: {reason}"));
        }
    }
}

fn bush<'a>(
    id: &str,
    mut fields: Fields<'a>,
    notes: &mut Notes<'a>,
) -> Result<Bush<'a>, ImportError> {
    let place = fields.place;
    let (item, item_place) = match fields.take("ResourceBlueprintId") {
        Some(item) => (item.name()?, item.place),
        None => {
            notes.add(place, format!("{id} has no `ResourceBlueprintId`; assumed the item `food`"));
            ("food".into(), place)
        }
    };
    let amount = fields.take("Amount");
    let max = match &amount {
        Some(amount) if !fields.has("AmountMax") => {
            notes.add(place, format!("{id} has no `AmountMax`; assumed that it starts full"));
            amount.whole(LARGEST_NUMBER)?
        }
        _ => fields.need("AmountMax")?.whole(LARGEST_NUMBER)?,
    };
    let start = if amount.is_none() { "starts empty and " } else { "" };
    notes.add(place, format!("assumed that {id} {start}regrows a unit each {REGROW_TICKS} ticks"));
    let amount = match amount {
        Some(amount) if amount.whole(LARGEST_NUMBER)? > max => {
            return Err(amount.wrong(&format!("at most its maximum, {max}")));
        }
        Some(amount) => amount.whole(max)?,
        None => 0,
    };
    let energy = fields.take("EnergyValue").map(|energy| energy.amount()).transpose()?;
    fields.finish("parameter", notes);
    Ok(Bush { item, item_place, energy, amount, max })
}

fn energy<'a>(
    id: &str,
    mut vitality: Fields<'a>,
    rejuvenation: Option<Fields<'a>>,
    traits: Option<Fields<'a>>,
    is_short: bool,
    notes: &mut Notes<'a>,
) -> Result<Energy, ImportError> {
    let place = vitality.place;
    let start_field = vitality.take("Energy");
    let start = start_field.as_ref().map(Field::amount).transpose()?;
    let max = match vitality.take("MaxEnergy") {
        Some(max) => max.above_zero(LARGEST_NUMBER)?,
        None => {
            let max = start.map_or(MAX_ENERGY, |start| start.max(MAX_ENERGY));
            notes.add(place, format!("assumed that {id} has at most {max} energy"));
            max
        }
    };
    let start = start.unwrap_or(max);
    if let Some(field) = start_field.filter(|_| start > max) {
        return Err(field.wrong(&format!("at most its maximum, {max}")));
    }
    vitality.finish("parameter", notes);

    let rest = only_parameter(rejuvenation, &["RestorationRate"], notes);
    let rest = rest.map(|rest| rest.rate()).transpose()?;
    if rest.is_none() {
        notes.add(place, format!("assumed that {id} gains 0.5 a tick by resting, Thorp's default"));
    }

    let costs = match only_parameter(traits, LOOKUP, notes) {
        Some(lookup) => costs(lookup, notes)?,
        // The short shape lists only some components, and its creatures are meant to tire.
        None if is_short => {
            notes.add(place, format!("assumed Thorp's default energy costs for {id}"));
            Vec::new()
        }
        None => {
            notes.add(
                place,
                format!("{id} has no lookup of costs, so it spends no energy, as in Odin"),
            );
            MOTIONS.map(|(_, motion)| (motion, Decimal::ZERO)).into()
        }
    };
    Ok(Energy { max, start, rest, costs })
}

fn only_parameter<'a>(
    component: Option<Fields<'a>>,
    names: &[&'static str],
    notes: &mut Notes<'a>,
) -> Option<Field<'a>> {
    let mut fields = component?;
    let parameter = names.iter().find_map(|name| fields.take(name));
    fields.finish("parameter", notes);
    parameter
}

fn costs<'a>(
    lookup: Field<'a>,
    notes: &mut Notes<'a>,
) -> Result<Vec<(&'static str, Decimal)>, ImportError> {
    let mut states = lookup.tuple("<Lookup> (Idling:1, Walking:2, Running:4)")?;
    let mut costs = Vec::new();
    for (names, motion) in MOTIONS {
        // Odin charges nothing for a state that the lookup lacks.
        let cost = names.iter().find_map(|name| states.take(name));
        costs.push((motion, cost.map_or(Ok(Decimal::ZERO), |cost| cost.rate())?));
    }
    if let Some(state) = states.take("Immobilized") {
        notes.add(state.place, "skipped the state `Immobilized`: Thorp charges it as idling");
    }
    states.finish("state", notes);
    Ok(costs)
}
