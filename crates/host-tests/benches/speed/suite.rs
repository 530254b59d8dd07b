//! Busy worlds that differ from `crowd` in density, length of trips, size of loads and appetite.

use thorp_tests::crowd::{self, edited};

/// The crowd's people, jobs and goods, in other proportions.
#[derive(Debug)]
pub(crate) struct Busy {
    pub(crate) name: &'static str,
    seed: u32,
    /// In square units.
    area_for_an_agent: f64,
    agents_for_a_node: f64,
    agents_for_a_store: f64,
    load: u32,
    /// Gathering, growth and upkeep are so many times as fast as in the crowd.
    pace_of_work: f64,
    /// Hunger comes so many times as fast.
    appetite: f64,
    /// In percent. A run that ends with fewer walking does not count.
    pub(crate) least_walking: usize,
}

const LIKE_THE_CROWD: Busy = Busy {
    name: "crowd",
    seed: 1,
    area_for_an_agent: 256.0,
    agents_for_a_node: 10_000.0 / 4_300.0,
    agents_for_a_store: 12.5,
    load: 12,
    pace_of_work: 1.0,
    appetite: 1.0,
    least_walking: 25,
};

pub(crate) static SUITE: [Busy; 6] = [
    LIKE_THE_CROWD,
    Busy {
        name: "dense",
        seed: 2,
        area_for_an_agent: 40.0,
        agents_for_a_node: 2.0,
        agents_for_a_store: 50.0,
        pace_of_work: 4.0,
        least_walking: 51,
        ..LIKE_THE_CROWD
    },
    Busy {
        name: "long trips",
        seed: 3,
        area_for_an_agent: 1_500.0,
        agents_for_a_node: 3.0,
        agents_for_a_store: 25.0,
        least_walking: 55,
        ..LIKE_THE_CROWD
    },
    Busy { name: "small loads", seed: 4, load: 3, least_walking: 50, ..LIKE_THE_CROWD },
    Busy {
        name: "large loads",
        seed: 5,
        area_for_an_agent: 120.0,
        agents_for_a_node: 2.0,
        load: 40,
        least_walking: 10,
        ..LIKE_THE_CROWD
    },
    Busy { name: "hungry", seed: 6, appetite: 4.0, least_walking: 25, ..LIKE_THE_CROWD },
];

impl Busy {
    pub(crate) fn text(&self, agents: u32) -> String {
        let (crowd_side, area) =
            (crowd::side(agents), self.area_for_an_agent / LIKE_THE_CROWD.area_for_an_agent);
        let side = (f64::from(crowd_side) * area.sqrt()).round();
        let [nodes, stores] = [
            LIKE_THE_CROWD.agents_for_a_node / self.agents_for_a_node,
            LIKE_THE_CROWD.agents_for_a_store / self.agents_for_a_store,
        ];
        let pace = self.pace_of_work;
        let scale = |table: &str| {
            let factors: &[(&str, f64)] = match table.lines().next() {
                Some("[[nodes]]") => &[("count", nodes), ("gather", pace), ("regrow", 1.0 / pace)],
                Some("[[stores]]") => {
                    let size = pace / stores;
                    &[("count", stores), ("capacity", size), ("stock", size), ("upkeep", size)]
                }
                Some("[[zones]]") => &[("count", area)],
                Some("[kinds.villager]") => &[("satiation", self.appetite)],
                _ => &[],
            };
            factors.iter().fold(table.to_owned(), |table, &(key, factor)| {
                edited(&table, &format!("{key} = "), |line| match line.starts_with(key) {
                    true => times(line, factor),
                    false => line.into(),
                })
            })
        };
        Vec::from_iter(crowd::text(agents).split("\n\n").map(scale))
            .join("\n\n")
            .replace(&format!("[{crowd_side}, {crowd_side}]"), &format!("[{side}, {side}]"))
            .replace("seed = 1", &format!("seed = {}", self.seed))
            .replace("carry = 12", &format!("carry = {}", self.load))
    }
}

/// The line with each number multiplied. Those outside quotes are counts, and stay whole.
fn times(line: &str, factor: f64) -> String {
    let is_digit = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let mut is_quoted = false;
    let runs = line.as_bytes().chunk_by(|one, next| is_digit(one) == is_digit(next));
    runs.map(|run| {
        let run = str::from_utf8(run).unwrap();
        is_quoted ^= run.matches('"').count() % 2 == 1;
        match run.parse::<f64>() {
            Ok(number) if is_quoted => (number * factor).to_string(),
            Ok(number) => (number * factor).round().to_string(),
            Err(_) => run.into(),
        }
    })
    .collect()
}
