//! What an entity's components make of it: a node, a food or a kind of agent.

use super::{
    ImportError,
    decimal::Decimal,
    fields::{Field, Fields, LARGEST_NUMBER},
    model::{Bush, Energy, Kind, MAX_ENERGY, REGROW_TICKS, Role, WANDER_RADIUS},
    report::{Notes, quoted},
};

/// Odin's states, and Thorp's motions.
const MOTIONS: [(&str, &str); 4] =
    [("Idling", "idle"), ("Walking", "walking"), ("Running", "running"), ("Resting", "resting")];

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
        Some(vitality) => Some(energy(&id, vitality, rejuvenation, traits, notes)?),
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
        notes.add(intelligence.place, format!("assumed that {id} wanders within {WANDER_RADIUS}"));
    }
    if moves {
        let place = physics.as_ref().map_or(place, |physics| physics.place);
        notes.add(place, format!("assumed that {id} walks 3 and runs 6 a tick, Thorp's defaults"));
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

    let rest = only_parameter(rejuvenation, "RestorationRate", notes);
    let rest = rest.map(|rest| rest.rate()).transpose()?;
    if rest.is_none() {
        notes.add(place, format!("assumed that {id} gains 0.5 a tick by resting, Thorp's default"));
    }

    let lookup = only_parameter(traits, "EnergyConsumptionRateByEntityStateLookup", notes);
    let place = lookup.as_ref().map_or(place, |lookup| lookup.place);
    let costs = lookup.map(|lookup| costs(lookup, notes)).transpose()?.unwrap_or_default();
    let motions = MOTIONS.iter().map(|&(_, motion)| motion);
    let missing: Vec<_> = motions.filter(|m| costs.iter().all(|(given, _)| given != m)).collect();
    if !missing.is_empty() {
        let missing = missing.join(", ");
        notes.add(place, format!("assumed Thorp's default energy cost for {id} when {missing}"));
    }
    Ok(Energy { max, start, rest, costs })
}

fn only_parameter<'a>(
    component: Option<Fields<'a>>,
    key: &'static str,
    notes: &mut Notes<'a>,
) -> Option<Field<'a>> {
    let mut fields = component?;
    let parameter = fields.take(key);
    fields.finish("parameter", notes);
    parameter
}

fn costs<'a>(
    lookup: Field<'a>,
    notes: &mut Notes<'a>,
) -> Result<Vec<(&'static str, Decimal)>, ImportError> {
    let mut states = lookup.tuple("<Lookup> (Idling:1, Walking:2, Running:4)")?;
    let mut costs = Vec::new();
    for (state, motion) in MOTIONS {
        if let Some(cost) = states.take(state) {
            costs.push((motion, cost.rate()?));
        }
    }
    states.finish("state", notes);
    Ok(costs)
}
