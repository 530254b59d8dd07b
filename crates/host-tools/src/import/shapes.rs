//! Tells what each blueprint of a file is, and brings both shapes of entity to one form.

use super::{
    ImportError, components,
    fields::{Field, Fields, LONGEST_NAME, is_name, loose},
    model::{Entity, Library},
    report::{Notes, Place},
    scenario,
    yaml::{Node, Value},
};
use crate::text::{did_you_mean, quoted};

const SHORT: &str = "components";
const FULL: &str = "component-blueprints";
const EXPECTED: &str = "an entity has `component-blueprints` or `components`, and a scenario has \
                        `universe-blueprint` or `entity-population-blueprints`";

pub(super) fn read<'a>(
    file: &'a str,
    documents: Vec<Node<'a>>,
    library: &mut Library<'a>,
    notes: &mut Notes<'a>,
) -> Result<(), ImportError> {
    let mut blueprints = Vec::new();
    for document in documents {
        match document.value {
            Value::Nothing => {}
            Value::List(items) => blueprints.extend(items),
            _ => blueprints.push(document),
        }
    }
    if blueprints.is_empty() {
        return Err(Place::top(file).error(format!("the file is empty; {EXPECTED}")));
    }
    let mut unnamed = 0;
    for node in blueprints {
        let place = node.place;
        if !matches!(node.value, Value::Map(_)) {
            return Err(place.error(format!("this is not a blueprint; {EXPECTED}")));
        }
        let mut fields = Field::new("blueprint", node).fields()?;
        if fields.has(FULL) || fields.has(SHORT) {
            entity(fields, &mut unnamed, library, notes)?;
        } else if fields.has(scenario::UNIVERSE) || fields.has(scenario::POPULATIONS) {
            if let Some(first) = &library.scenario {
                return Err(place.error(format!(
                    "this is a second scenario, after the one at {}; import one at a time",
                    first.place
                )));
            }
            library.scenario = Some(scenario::read(fields, notes)?);
        } else if fields.has("sprite-size") || fields.has("animation-blueprints") {
            let id = fields.take("id").and_then(|id| id.name().ok());
            let id = id.map_or_else(String::new, |id| format!(" {}", quoted(&id)));
            notes.add(place, format!("skipped the sprite sheet{id}: a scenario has no pictures"));
        } else {
            let known = [FULL, SHORT, scenario::UNIVERSE, scenario::POPULATIONS];
            let mut hints = fields.keys().map(|key| did_you_mean(key, known));
            let hint = hints.find(|hint| !hint.is_empty()).unwrap_or_default();
            return Err(place.error(format!("this is not a blueprint{hint}; {EXPECTED}")));
        }
    }
    Ok(())
}

fn entity<'a>(
    mut fields: Fields<'a>,
    unnamed: &mut usize,
    library: &mut Library<'a>,
    notes: &mut Notes<'a>,
) -> Result<(), ImportError> {
    let place = fields.place;
    let is_short = !fields.has(FULL);
    if !is_short && fields.has(SHORT) {
        return Err(place.error(format!("this entity has both `{FULL}` and `{SHORT}`; keep one")));
    }
    let is_named_by_file = is_short && !fields.has("id");
    let id = if is_named_by_file {
        *unnamed += 1;
        let id = name_from_file(place, *unnamed)?;
        notes
            .add(place, format!("the entity has no `id`; named it {} after its file", quoted(&id)));
        id
    } else {
        fields.need("id")?.name()?
    };
    if let Some(first) = library.entities.get(&id) {
        return Err(place.error(format!(
            "the id {} is already defined at {}; give each entity its own `id`",
            quoted(&id),
            first.place
        )));
    }
    let components = if is_short {
        fields.need(SHORT)?.fields()?
    } else {
        full_components(fields.need(FULL)?, notes)?
    };
    fields.finish("key", notes);
    let role = components::read(&id, components, is_short, notes)?;
    if is_named_by_file {
        library.named_by_file.insert(loose(&id), id.clone());
    }
    library.entities.insert(id, Entity { place, role });
    Ok(())
}

/// Turns a list of `id` and `parameter` into the short shape's mapping.
fn full_components<'a>(list: Field<'a>, notes: &mut Notes<'a>) -> Result<Fields<'a>, ImportError> {
    let place = list.place;
    let mut components = Vec::new();
    for node in list.list()? {
        let mut fields = Field::new("component", node).fields()?;
        let id = fields.need("id")?;
        let value = fields.take("parameter").map_or(Value::Nothing, |field| field.value);
        components.push(Field { key: id.name()?, place: id.place, value });
        fields.finish("key", notes);
    }
    Fields::new(place, components)
}

/// `art/entity-human.ngaoblueprint` gives `human`, then `human_2` and so on.
fn name_from_file(place: Place<'_>, number: usize) -> Result<String, ImportError> {
    let base = place.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = base.rsplit_once('.').map_or(base, |(stem, _)| stem);
    let stem = stem.strip_prefix("entity-").filter(|rest| !rest.is_empty()).unwrap_or(stem);
    let name = if number == 1 { stem.into() } else { format!("{stem}_{number}") };
    if is_name(&name) {
        return Ok(name);
    }
    Err(place.error(format!(
        "the file's name gives this entity no name of 1 to {LONGEST_NAME} characters; add an `id`"
    )))
}
