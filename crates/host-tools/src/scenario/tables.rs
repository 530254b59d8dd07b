//! The names of all tables, and `[rules]`, `[items]`, `[buffs]` and `[kinds]`.

use thorp_core::{
    Buff, Conduct, Domain, Food, FoodKey, Invalid, Item, Kind, KindKey, Part, Rules, Table, Value,
    WorldKey,
};

use super::{
    economy::EconomyTables,
    error::Place,
    field::{Field, Fields, Result},
    jobs::JobPlan,
    looks,
    values::Vocabulary,
};
use crate::Names;

/// The tables whose entries go by their keys.
pub(super) const NAMED_TABLES: [&str; 8] =
    ["items", "buffs", "kinds", "jobs", "grounds", "recipes", "plans", "factions"];

/// The keys of a kind's `cost`.
pub(super) const MOTIONS: [&str; 4] = ["idle", "walking", "running", "resting"];

/// A scenario's rules, and its tables with the place of each entry.
#[derive(Clone, Debug)]
pub(super) struct Tables {
    pub(super) rules: Rules,
    pub(super) conduct: Conduct,
    pub(super) buffs: Vec<(Place, Buff)>,
    pub(super) items: Vec<(Place, Item)>,
    pub(super) kinds: Vec<(Place, Kind)>,
    pub(super) jobs: Vec<(Place, JobPlan)>,
    pub(super) economy: EconomyTables,
}

/// The names of the tables' entries. They are read first, so that any entry can name any other.
pub(super) fn read_names(root: &Fields<'_>) -> Result<Names> {
    let names_in = |table: &str| {
        let (entries, most) = (root.entries_of(table)?, Table::Items.most());
        if let Some((_, field)) = entries.get(most as usize) {
            return Err(field.error(format_args!("a world has at most {most} {table}")));
        }
        entries.iter().map(|(name, field)| field.check_name(name).map(String::from)).collect()
    };
    let mut names = Names::default();
    (names.items, names.buffs) = (names_in("items")?, names_in("buffs")?);
    (names.kinds, names.jobs) = (names_in("kinds")?, names_in("jobs")?);
    (names.recipes, names.plans) = (names_in("recipes")?, names_in("plans")?);
    names.looks = looks::read(root)?;
    Ok(names)
}

pub(super) fn each_entry<'a, T>(
    root: &Fields<'a>,
    key: &str,
    mut read: impl FnMut(&'a str, &Fields<'a>) -> Result<T>,
) -> Result<Vec<(Place, T)>> {
    let entries = root.entries_of(key)?.into_iter();
    entries.map(|(name, field)| Ok((field.place.clone(), read(name, &field.table()?)?))).collect()
}

fn names_of<K: Copy>(keys: &[K], name: fn(K) -> &'static str) -> Vec<&'static str> {
    keys.iter().map(|&key| name(key)).collect()
}

impl Vocabulary<'_> {
    pub(super) fn tables(&self, root: &Fields<'_>) -> Result<Tables> {
        let mut groups = Vec::new();
        let (rules, conduct) = root
            .read("rules", |rules| self.rules(&rules.table()?))?
            .unwrap_or((Rules::new(self.time), Conduct::Simple));
        Ok(Tables {
            rules,
            conduct,
            buffs: each_entry(root, "buffs", |name, buff| {
                self.buff_table(name, buff, &mut groups)
            })?,
            items: each_entry(root, "items", |_, item| self.item_table(item))?,
            kinds: each_entry(root, "kinds", |_, kind| self.kind_table(kind))?,
            jobs: each_entry(root, "jobs", |_, job| self.job_table(job))?,
            economy: self.economy_tables(root)?,
        })
    }

    fn rules(&self, table: &Fields<'_>) -> Result<(Rules, Conduct)> {
        table.allow(&[&names_of(WorldKey::ALL, WorldKey::name), &["conduct"]])?;
        let mut rules = Rules::new(self.time);
        for &key in WorldKey::ALL {
            table.read(key.name(), |field| {
                self.set(field, key.domain(), |value| rules.set(key, value))
            })?;
        }
        let conduct = table.read("conduct", |field| {
            field.choose("conduct", field.text()?, Conduct::ALL, Conduct::name)
        })?;
        Ok((rules, conduct.unwrap_or(Conduct::Simple)))
    }

    /// `groups` has the name of each group so far, by number.
    fn buff_table<'a>(
        &self,
        name: &'a str,
        table: &Fields<'a>,
        groups: &mut Vec<&'a str>,
    ) -> Result<Buff> {
        table.allow(&[&["group", "priority", "duration", "flat", "percent"]])?;
        let group = table.read("group", Field::name)?.unwrap_or(name);
        let number = groups.iter().position(|&known| known == group).unwrap_or_else(|| {
            groups.push(group);
            groups.len() - 1
        });
        let priority = table.read("priority", Field::priority)?.unwrap_or(0);
        let mut buff = Buff::new().in_group(number as u8).with_priority(priority);

        if let Some(Value::Duration(duration)) =
            table.read("duration", |field| self.value(field, Buff::DURATION))?
        {
            buff = buff.lasting(duration);
        }
        for (stat, field) in table.entries_of("flat")? {
            let stat = self.stat(&field, stat)?;
            buff = self.set(&field, stat.flat_domain(), |value| buff.flat(stat, value))?;
        }
        for (stat, field) in table.entries_of("percent")? {
            buff = buff.percent(self.stat(&field, stat)?, field.percent()?);
        }
        Ok(buff)
    }

    fn item_table(&self, table: &Fields<'_>) -> Result<Item> {
        table.allow(&[&["food", "equip"], looks::KEYS])?;
        let item =
            table.read("food", |food| self.food(&food.table()?))?.map_or(Item::new(), Item::from);
        Ok(table
            .optional("equip", |buff| self.buff(buff))?
            .map_or(item, |buff| item.equipped_for(buff)))
    }

    fn food(&self, table: &Fields<'_>) -> Result<Food> {
        table.allow(&[&names_of(FoodKey::ALL, FoodKey::name), &["buffs"]])?;
        let mut food = Food::new();
        for &key in FoodKey::ALL {
            table.read(key.name(), |field| {
                self.set(field, key.domain(), |value| food.set(key, value))
            })?;
        }
        let buffs = table.get("buffs").map_or_else(Vec::new, |buffs| buffs.list());
        buffs.iter().try_fold(food, |food, buff| Ok(food.starts(self.buff(buff)?)))
    }

    fn kind_table(&self, table: &Fields<'_>) -> Result<Kind> {
        let mut kind = Kind::new(self.time);
        let mut given = Vec::new();
        kind_fields(table, "", &mut given)?;
        for (key, field) in &given {
            self.set(field, key.domain(), |value| kind.set(*key, value))?;
        }
        let listed = Part::ALL.iter().filter(|part| table.get(part.name()).is_some());
        let kind = listed.fold(kind, |kind, &part| kind.with(part));
        check_thresholds(&kind, &given).map(|()| kind)
    }

    /// Reads a value of `domain` and hands it to the core, which checks it again.
    pub(super) fn set<T>(
        &self,
        field: &Field<'_>,
        domain: Domain,
        set: impl FnOnce(Value) -> std::result::Result<T, Invalid>,
    ) -> Result<T> {
        set(self.value(field, domain)?)
            .map_err(|invalid| field.error(format_args!("{} {invalid}", field.shown())))
    }
}

/// Finds the keys of a kind in `table`, which stands for the start `prefix` of their names.
fn kind_fields<'a>(
    table: &Fields<'a>,
    prefix: &str,
    given: &mut Vec<(KindKey, Field<'a>)>,
) -> Result<()> {
    let below = |prefix: String| {
        KindKey::ALL.iter().filter_map(move |&key| Some((key, key.name().strip_prefix(&prefix)?)))
    };
    let mut known: Vec<&str> =
        below(prefix.into()).filter_map(|(_, rest)| rest.split('.').next()).collect();
    known.dedup();
    table.allow(&[&known, if prefix.is_empty() { looks::KEYS } else { &[] }])?;

    for (name, field) in table.iter().filter(|(name, _)| !looks::KEYS.contains(name)) {
        let inner = format!("{prefix}{name}.");
        match below(prefix.into()).find(|&(_, rest)| rest == name) {
            Some((key, _)) => given.push((key, field)),
            // One rate stands for all four.
            None if name == "cost" && !field.value.is_table() => {
                given.extend(below(inner).map(|(key, _)| (key, field.clone())))
            }
            None => kind_fields(&field.table()?, &inner, given)?,
        }
    }
    Ok(())
}

fn check_thresholds(kind: &Kind, given: &[(KindKey, Field<'_>)]) -> Result<()> {
    let field_of = |key: KindKey| given.iter().find(|(own, _)| *own == key).map(|(_, field)| field);
    for (key, ceiling) in KindKey::ALL.iter().filter_map(|&key| Some((key, key.ceiling()?))) {
        if let (Value::Number(lower), Value::Number(upper)) = (kind.get(key), kind.get(ceiling))
            && lower > upper
            && let Some(field) = field_of(key).or(field_of(ceiling))
        {
            let describe = |key: KindKey, number| {
                let name = key.name().rsplit('.').next().unwrap_or_default();
                format!(
                    "`{name}` ({number}{})",
                    if field_of(key).is_some() { "" } else { " by default" }
                )
            };
            let order = if key.part() == Some(Part::Energy) {
                "low <= safe <= max"
            } else {
                "hungry <= fed <= max"
            };
            let (lower, upper) = (describe(key, lower), describe(ceiling, upper));
            return Err(
                field.error(format_args!("{lower} is above {upper}; the order must be {order}"))
            );
        }
    }
    Ok(())
}
