//! The fields in which two runs differ, by name.

use std::{
    collections::{BTreeMap, HashSet},
    fmt,
};

use thorp_core::{
    BuffId, Difference, HostSection, ItemId, JobId, KindId, Subject, Table, Thing, Tick, View,
    schema::ThingSort, terrain::Tile,
};

use crate::{
    Names, Run,
    game::State,
    text::{counted, excerpt},
};

/// One field with two values. It prints as `agents[ada].health 71.25 != 71.5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldDiff {
    /// The thing and the field. Their names are for people, and may change.
    pub field: String,
    /// Its value in each of the two.
    pub values: [String; 2],
}

impl fmt::Display for FieldDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} != {}", self.field, self.values[0], self.values[1])
    }
}

/// How two worlds differ. It prints a line for each of the first fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fields {
    /// The tick of the first world.
    pub tick: Tick,
    /// The first that differ, up to [`Fields::MOST`].
    pub first: Vec<FieldDiff>,
    /// How many differ in all.
    pub count: u64,
    /// The tiles among them.
    tiles: Option<Tiles>,
}

/// The tiles that differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Tiles {
    count: u64,
    /// How many of them are among the first fields.
    named: u64,
    /// The least and the greatest column and row.
    corners: [Tile; 2],
}

impl Fields {
    /// The most fields that are named.
    pub const MOST: usize = 20;

    /// The most tiles among them. They come first, and leave room for what they have led to.
    const MOST_TILES: u64 = 8;

    /// Compares the worlds of two runs, by the names of the first, and then the host's own sections.
    pub fn between(a: &Run, b: &Run) -> Self {
        let mut fields = Self::of_worlds(a, b);
        fields.add_sections([a, b].map(|run| run.host_sections().collect()));
        fields
    }

    /// Sections of one tag are paired in their order. A pair is one field, named by its first byte
    /// that differs.
    fn add_sections(&mut self, sections: [Vec<HostSection<'_>>; 2]) {
        let mut by_tag = BTreeMap::<_, [Vec<&[u8]>; 2]>::new();
        for (side, sections) in sections.iter().enumerate() {
            sections
                .iter()
                .for_each(|it| by_tag.entry(it.tag()).or_default()[side].push(it.bytes()));
        }
        let count = self.count;
        for (tag, [own, other]) in by_tag {
            let pairs = (0..own.len().max(other.len())).map(|nth| [own.get(nth), other.get(nth)]);
            for pair in pairs.filter(|[own, other]| own != other) {
                let (part, values) = match pair {
                    [Some(own), Some(other)] => {
                        match own.iter().zip(*other).position(|(a, b)| a != b) {
                            Some(at) => {
                                (format!("bytes[{at}]"), [own, other].map(|it| it[at].to_string()))
                            }
                            None => ("length".into(), [own, other].map(|it| it.len().to_string())),
                        }
                    }
                    _ => ("exists".into(), pair.map(|it| it.is_some().to_string())),
                };
                self.add(|| FieldDiff {
                    field: format!("sections[{}].{part}", tag.escape_ascii()),
                    values,
                });
            }
        }
        if self.count == count && sections[0] != sections[1] {
            let tags = |side: Vec<HostSection<'_>>| {
                excerpt(
                    &Vec::from_iter(side.iter().map(|it| it.tag().escape_ascii().to_string()))
                        .join(", "),
                )
            };
            self.add(|| FieldDiff { field: "sections.order".into(), values: sections.map(tags) });
        }
    }

    pub(super) fn of_worlds(a: &Run, b: &Run) -> Self {
        let mut fields = Self { tick: a.world().tick(), first: Vec::new(), count: 0, tiles: None };
        fields.add_game([a, b].map(|run| run.world().view()));
        let (has_states, mut lone) =
            ([a, b].iter().all(|run| State::of(&run.world().view()).is_some()), HashSet::new());
        a.world().view().diff(&b.world().view(), |difference| {
            let subject = difference.subject();
            let thing = match subject {
                Subject::Tile(tile) => return fields.add_tile(tile, [a, b]),
                Subject::World
                    if has_states && difference.field().to_string().starts_with("game.state[") =>
                {
                    return;
                }
                Subject::Thing(thing) | Subject::Stock(thing, _) => Some(thing),
                _ => None,
            };
            match thing.map(|thing| (thing, [a, b].map(|run| has(run, thing)))) {
                // Every field of a thing that only one has differs, which says nothing more.
                Some((thing, has)) if has[0] != has[1] => {
                    if lone.insert(thing) {
                        fields.add(|| FieldDiff {
                            field: prefix(
                                Subject::Thing(thing),
                                if has[0] { a } else { b }.names(),
                            ) + "exists",
                            values: has.map(|has| has.to_string()),
                        });
                    }
                }
                _ => fields.add(|| describe(difference, [a, b])),
            }
        });
        fields
    }

    /// A game's state comes first, since its logic is the likeliest cause of what else differs.
    fn add_game(&mut self, worlds: [View<'_>; 2]) {
        let [Some(own), Some(other)] = worlds.each_ref().map(State::of) else { return };
        own.compare(other, "game", &mut |field, values| {
            let values = values.map(|it| it.map_or("nothing".into(), |it| it.to_string()));
            self.add(|| FieldDiff { field: field.into(), values });
        });
        let [own, other] = worlds.each_ref().map(|it| it.game_bytes().unwrap_or_default());
        if let Some(at) =
            own.iter().zip(other).position(|(a, b)| a != b).filter(|_| self.count == 0)
        {
            let field =
                format!("game (the same fields in another order, as a hash map gives) byte {at}:");
            self.add(|| FieldDiff { field, values: [own, other].map(|it| it[at].to_string()) });
        }
    }

    fn add_tile(&mut self, tile: Tile, runs: [&Run; 2]) {
        let tiles = self.tiles.get_or_insert(Tiles { count: 0, named: 0, corners: [tile; 2] });
        let [low, high] = tiles.corners;
        tiles.corners = [
            Tile::new(low.column.min(tile.column), low.row.min(tile.row)),
            Tile::new(high.column.max(tile.column), high.row.max(tile.row)),
        ];
        (tiles.count, self.count) = (tiles.count + 1, self.count + 1);
        if tiles.named < Self::MOST_TILES {
            let values = runs.map(|run| {
                let ground = run.world().view().terrain().and_then(|it| it.ground_of(tile));
                ground.map_or("none".into(), |ground| excerpt(run.names().of_ground(ground)))
            });
            let field = format!("tiles{}.ground", place(tile));
            self.first.insert(tiles.named as usize, FieldDiff { field, values });
            self.first.truncate(Self::MOST);
            tiles.named += 1;
        }
    }

    fn add(&mut self, field: impl FnOnce() -> FieldDiff) {
        self.count += 1;
        if self.first.len() < Self::MOST {
            self.first.push(field());
        }
    }
}

/// In the names of the two runs.
pub(crate) fn describe(difference: &Difference<'_>, [a, b]: [&Run; 2]) -> FieldDiff {
    let values = [(0, a), (1, b)].map(|(side, run)| {
        let namer = |table, index, out: &mut dyn fmt::Write| {
            out.write_str(&entry_name(table, index, run.names()))
        };
        difference.named_values(&namer)[side].to_string()
    });
    FieldDiff {
        field: format!("{}{}", prefix(difference.subject(), a.names()), difference.field()),
        values,
    }
}

fn place(tile: Tile) -> String {
    format!("[{}, {}]", tile.column, tile.row)
}

fn has(run: &Run, thing: Thing) -> bool {
    match thing {
        Thing::Agent(id) => run.world().agent(id).is_some(),
        Thing::Node(id) => run.world().node(id).is_some(),
        Thing::Store(id) => run.world().store(id).is_some(),
        _ => false,
    }
}

/// The name of an entry of a rule table, or else its index.
fn entry_name(table: Table, index: usize, names: &Names) -> String {
    let name = match table {
        Table::Items => ItemId::from_index(index).map(|id| names.of_item(id)),
        Table::Buffs => BuffId::from_index(index).map(|id| names.of_buff(id)),
        Table::Kinds => KindId::from_index(index).map(|id| names.of_kind(id)),
        Table::Jobs => JobId::from_index(index).map(|id| names.of_job(id)),
        _ => None,
    };
    name.map_or_else(|| index.to_string(), excerpt)
}

fn prefix(subject: Subject, names: &Names) -> String {
    let entry = |table: &str, name: &str| format!("{table}s[{}].", excerpt(name));
    let thing = |thing| entry(ThingSort::of(thing).word(), &names.of(thing));
    match subject {
        Subject::Thing(own) => thing(own),
        Subject::Stock(store, item) => thing(store) + &entry("item", names.of_item(item)),
        Subject::Item(item) => entry("item", names.of_item(item)),
        Subject::Buff(buff) => entry("buff", names.of_buff(buff)),
        Subject::Kind(kind) => entry("kind", names.of_kind(kind)),
        Subject::Job(job) => entry("job", names.of_job(job)),
        Subject::Zone(index) => entry("zone", &index.to_string()),
        Subject::OwnStat(index) => format!("pool[{index}]."),
        _ => String::new(),
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.iter().try_for_each(|field| writeln!(f, "tick {}: {field}", self.tick))?;
        let unnamed = self.tiles.map_or(0, |tiles| tiles.count - tiles.named);
        if let Some(Tiles { count, corners, .. }) = self.tiles.filter(|_| unnamed > 0) {
            let (count, [low, high]) = (counted(count, "tile"), corners.map(place));
            writeln!(
                f,
                "tick {}: another ground on {count} in all, from {low} to {high}",
                self.tick
            )?;
        }
        match self.count - unnamed - self.first.len() as u64 {
            0 => Ok(()),
            more => writeln!(f, "and {more} more fields"),
        }
    }
}
