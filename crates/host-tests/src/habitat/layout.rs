//! From a seed to a scenario that can be lived and worked in.
//!
//! Home has all the food that anyone needs. Every job has work that full meters are good for, there and back,
//! with no hazard on the way and room for what it yields. All else is there to lead villagers astray.

use std::fmt::{self, Write};

use thorp_core::Conduct;

use super::folk::{Folk, spread};
use crate::fuzzing::Dice;

/// The share of a villager's endurance that the way from home to sound work takes at most.
const FURTHEST_WORK: f64 = 0.36;
/// How many times as long a way may be for walls, or for slow ground.
const DETOUR: f64 = 2.0;

#[derive(Clone, Copy)]
struct Spot([f64; 2]);

impl Spot {
    fn distance(self, other: Self) -> f64 {
        let [x, y] = [0, 1].map(|axis| self.0[axis] - other.0[axis]);
        (x * x + y * y).sqrt()
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{:.1}, {:.1}]", self.0[0], self.0[1])
    }
}

/// A scenario without its conduct.
#[derive(Clone, Debug)]
pub struct Habitat {
    body: String,
    /// The length of its run: time for several rounds of work, each with the longest rest.
    pub ticks: u64,
}

struct Maker {
    dice: Dice,
    folk: Folk,
    /// How far from home sound work lies at most.
    radius: f64,
    home: Spot,
    /// The tables, and then the entries.
    text: [String; 2],
}

impl Habitat {
    /// The world of a seed. One in five has terrain, and one in five an economy.
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, 0x4841_4249_5441);
        let folk = Folk::new(&mut dice);
        let (has_terrain, has_bogs, has_economy) =
            (dice.percent(20), dice.percent(25), dice.percent(20));
        let detour = if has_terrain || has_bogs { DETOUR } else { 1.0 };
        let radius = (folk.endurance() * FURTHEST_WORK * folk.walk / detour).min(600.0);
        let side = (radius * 6.0 + 80.0).ceil();
        let home = Spot([side / 2.0; 2]);
        let rules = format!(
            "rules.assignment = '{}'\nrules.harvest_cooldown = '{} ticks'\n{}",
            dice.pick(&["full-load", "full-load", "nearest", "most-units"]),
            dice.pick(&[3, 10, 10]),
            dice.pick(&["", "rules.starving_buff = 'weak'\n"]),
        );
        let mut maker = Maker { dice, folk, radius, home, text: [folk.text(), String::new()] };
        maker.add_foods();
        maker.add_jobs();
        maker.add_lures();
        if has_economy {
            maker.add_workshop();
        }
        match (has_terrain, has_bogs) {
            (true, _) => maker.add_terrain(side),
            (_, true) => maker.add_bogs(),
            _ => {}
        }
        let round = folk.endurance() * folk.slowness() + folk.longest_rest() + 60.0;
        let rounds = if has_economy { 12.0 } else { 8.0 };
        let body =
            format!("{rules}seed = {seed}\nsize = [{side}, {side}]\n{}", maker.text.concat());
        Self { body, ticks: (round * rounds * 10.0) as u64 }
    }

    /// Its scenario file.
    pub fn text(&self, conduct: Conduct) -> String {
        format!("# It runs for {} ticks.\nrules.conduct = '{conduct}'\n{}", self.ticks, self.body)
    }
}

impl Maker {
    fn table(&mut self, name: &str, keys: impl fmt::Display) {
        writeln!(self.text[0], "[{name}]\n{}", keys.to_string().replace("; ", "\n")).unwrap();
    }

    fn entry(&mut self, list: &str, keys: impl fmt::Display) {
        writeln!(self.text[1], "[[{list}]]\n{}", keys.to_string().replace("; ", "\n")).unwrap();
    }

    /// A place whose distance from home is between two shares of the radius.
    fn spot(&mut self, least: f64, most: f64) -> Spot {
        let distance =
            self.radius * (least + (most - least) * f64::from(self.dice.below(1001)) / 1000.0);
        let bearing =
            Spot([self.dice.within(-99..=99), self.dice.within(-99..=99) | 1].map(f64::from));
        let scale = distance / bearing.distance(Spot([0.0; 2]));
        Spot([0, 1].map(|axis| self.home.0[axis] + bearing.0[axis] * scale))
    }

    /// A store that never runs out, or a node that grows faster than all can eat.
    fn add_larder(&mut self, item: &str, at: Spot) {
        match self.dice.percent(50) {
            true => self.entry(
                "stores",
                format_args!("at = {at}; capacity.{item} = 99999; stock.{item} = 99999"),
            ),
            false => self.entry(
                "nodes",
                format_args!("at = {at}; item = '{item}'; amount = 200; regrow = '1 tick'"),
            ),
        }
    }

    fn add_foods(&mut self) {
        let [bread, tea] = [(); 2].map(|()| spread(&mut self.dice, 8.0, 64.0));
        let also = self.dice.pick(&["", "", "; energy = 5", "; health = 5"]);
        self.table("items.bread.food", format_args!("satiation = {bread}{also}"));
        self.table("items.tea.food", format_args!("energy = {tea}"));
        self.table("items.balm.food", "health = 60; satiation = 2");
        self.table("items.toadstool.food", "satiation = 20; energy = 20; buffs = ['sick']");
        self.table("items.ale.food", "energy = 30; satiation = -40");
        self.table("buffs.sick", "duration = '40s'; flat.active_health = '-3/s'");
        self.table("buffs.weak", "percent = { speed = -30, productivity = -50 }");
        self.add_larder("bread", self.home);
        if self.folk.needs_food_for_energy() || self.dice.percent(50) {
            let at = self.spot(0.0, 0.15);
            self.add_larder("tea", at);
        }
    }

    fn add_node(&mut self, item: &str, at: Spot, more: &str) {
        // A load takes from a moment to about a round.
        let seconds = self.folk.endurance() * spread(&mut self.dice, 0.01, 0.64);
        let gather = f64::from(self.folk.carry) / seconds;
        let workers = self.dice.pick(&[1, 3, 3]);
        self.entry(
            "nodes",
            format_args!(
                "at = {at}; item = '{item}'; gather = '{gather:.4}/s'; workers = {workers}; {more}"
            ),
        );
    }

    fn add_workers(&mut self, job: &str, most: u32) {
        for _ in 0..=self.dice.below(most) {
            let at = self.spot(0.0, 0.1);
            let mut meter = |name: &str, has: bool| match has {
                true => format!("; {name} = {}", 25 + self.dice.below(76)),
                false => String::new(),
            };
            let meters = meter("energy", self.folk.energy.is_some())
                + &meter("satiation", self.folk.hunger.is_some());
            let pockets =
                self.dice.pick(&["", "", "", "; pockets.balm = 5", "; pockets.bread = 3"]);
            self.entry(
                "agents",
                format_args!("kind = 'folk'; job = '{job}'; at = {at}{meters}{pockets}"),
            );
        }
    }

    fn add_jobs(&mut self) {
        let harm = spread(&mut self.dice, 0.5, 16.0);
        self.table("buffs.fumes", format_args!("flat.active_health = '-{harm}/s'"));
        for job in 0..=self.dice.below(2) {
            let items =
                Vec::from_iter((0..=self.dice.below(2)).map(|item| format!("good{job}{item}")));
            self.table(&format!("jobs.job{job}"), format_args!("items = {items:?}"));
            self.add_workers(&format!("job{job}"), 3);
            for (nth, item) in items.iter().enumerate() {
                self.table(&format!("items.{item}"), "");
                // Only the first item is sure to have room.
                let room = if nth > 0 && self.dice.percent(50) {
                    1 + self.dice.below(60)
                } else {
                    9_999_999
                };
                let at = self.spot(0.0, 0.1);
                self.entry("stores", format_args!("at = {at}; capacity.{item} = {room}"));
                self.add_work(item);
            }
        }
    }

    fn add_work(&mut self, item: &str) {
        const ENDLESS: &str = "amount = 9999999";
        for _ in 0..=self.dice.below(2) {
            let at = self.spot(0.02, 0.9);
            self.add_node(item, at, ENDLESS);
        }
        for _ in 0..self.dice.below(3) {
            let priority = format!("priority = {}", self.dice.below(2));
            match self.dice.below(4) {
                0 => {
                    let at = self.spot(1.0, 3.0);
                    self.add_node(item, at, &format!("{ENDLESS}; {priority}"));
                }
                1 => {
                    let (at, max) = (self.spot(0.1, 0.9), 1 + self.dice.below(8));
                    self.add_node(item, at, &format!("amount = {max}; regrow = '20s'; {priority}"));
                }
                2 => {
                    let at = self.spot(0.1, 0.9);
                    (0..6).for_each(|_| self.add_node(item, at, "amount = 2"));
                }
                _ => {
                    // The fumes lie beyond all sound work.
                    let (at, radius) = (self.spot(1.3, 1.6), (self.radius * 0.3).max(0.1));
                    self.add_node(item, at, &format!("{ENDLESS}; {priority}"));
                    self.entry(
                        "zones",
                        format_args!("at = {at}; radius = {radius:.1}; buff = 'fumes'"),
                    );
                }
            }
        }
    }

    /// Poison, medicine, a few crumbs, and orders.
    fn add_lures(&mut self) {
        for _ in 0..self.dice.below(5) {
            let (item, at) = (
                self.dice.pick(&["toadstool", "ale", "balm", "bread", "bread", "tea"]),
                self.spot(0.0, 1.5),
            );
            let amount = match item {
                "bread" | "tea" => self.dice.pick(&["1", "3", "2; regrow = '5min'"]),
                _ => "30",
            };
            self.entry("nodes", format_args!("at = {at}; item = '{item}'; amount = {amount}"));
        }
        if self.dice.percent(20) {
            let (tick, to) = (self.dice.below(2000), self.spot(0.3, 0.9));
            let at = self.spot(0.0, 0.1);
            self.entry("agents", format_args!("name = 'scout'; kind = 'folk'; at = {at}"));
            self.entry(
                "commands",
                format_args!("tick = {tick}; do = 'move'; agent = 'scout'; to = {to}"),
            );
        }
    }

    /// Logs go from a yard to a sawmill, and planks back.
    fn add_workshop(&mut self) {
        let seconds = (self.folk.endurance() * spread(&mut self.dice, 0.01, 0.32)).ceil();
        self.table("items.log", "");
        self.table("items.plank", "");
        self.table(
            "recipes.plank",
            format_args!("inputs.log = 1; outputs.plank = 1; time = '{seconds}s'"),
        );
        self.table("jobs.sawyer", "recipes = ['plank']");
        self.table("jobs.porter", "hauls = ['log', 'plank']");
        let [yard, mill] = [self.spot(0.0, 0.1), self.spot(0.1, 0.8)];
        let room = "capacity = { log = 99999, plank = 99999 }";
        self.entry("stores", format_args!("at = {yard}; {room}; stock.log = 99999"));
        self.entry(
            "stores",
            format_args!("at = {mill}; recipes = ['plank']; capacity = {{ log = 4, plank = 4 }}"),
        );
        self.add_workers("sawyer", 2);
        self.add_workers("porter", 2);
    }

    fn add_bogs(&mut self) {
        self.table("buffs.mired", "percent.speed = -50");
        for _ in 0..=self.dice.below(4) {
            let (at, radius) =
                (self.spot(0.0, 1.5), self.radius * spread(&mut self.dice, 0.05, 0.4));
            self.entry("zones", format_args!("at = {at}; radius = {radius:.2}; buff = 'mired'"));
        }
    }

    /// Patches of road and mud, and small blocks of wall that keep clear of home and of each other.
    fn add_terrain(&mut self, side: f64) {
        let tile = (side / 96.0).ceil();
        let (mut areas, mut walls) = (Vec::new(), vec![self.home]);
        for _ in 0..12 {
            let (ground, at) = (self.dice.pick(&["road", "mud", "wall"]), self.spot(0.0, 1.5));
            let length =
                if ground == "wall" { tile * 2.0 } else { (self.radius * 0.3).max(tile * 2.0) };
            let is_clear =
                walls.iter().all(|it| it.distance(at) > (tile * 6.0).max(self.radius * 0.3));
            if ground != "wall" || is_clear {
                walls.extend((ground == "wall").then_some(at));
                areas.push(format!(
                    "{{ ground = '{ground}', within = [{at}, {}] }}",
                    Spot(at.0.map(|it| it + length))
                ));
            }
        }
        self.table("terrain", format_args!("tile = {tile}; areas = [{}]", areas.join(", ")));
    }
}
