//! The runs of a sweep, in their order, all checked before the first begins.

use std::{collections::HashSet, ops::RangeInclusive, path::Path};

use crate::{
    Loader, MapFiles, Override, Scenario,
    file::Format,
    scenario::Options,
    text::{grouped, printable},
};
use rayon::prelude::*;
use thorp_core::ItemId;

use super::{
    args::{MOST_SETTINGS, SweepArgs},
    outcome::Items,
};
use crate::cli::{args::length, console::Failure};

const MOST_RUNS: u64 = 1_000_000_000;

pub(super) struct Plan<'a> {
    args: &'a SweepArgs,
    loader: Loader,
    /// Read once, so that an edit of the file cannot reach some of the runs.
    text: String,
    /// Likewise.
    pub(super) maps: MapFiles,
    /// `None` for the scenario's own.
    seeds: Option<RangeInclusive<u64>>,
    seed_count: u64,
    /// By setting.
    ticks: Vec<u64>,
    pub(super) items: Items,
    /// Each once.
    pub(super) warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(args: &'a SweepArgs, loader: Loader) -> Result<Self, Failure> {
        let settings =
            args.vary.iter().try_fold(1u64, |all, it| all.checked_mul(it.values.len() as u64));
        let settings = settings.filter(|&it| it <= MOST_SETTINGS).ok_or_else(|| {
            Failure::new(format_args!(
                "--vary: a sweep has at most {} settings",
                grouped(MOST_SETTINGS)
            ))
        })?;
        let seed_count =
            args.seeds.as_ref().map_or(1, |it| (it.end() - it.start()).saturating_add(1));
        if settings.saturating_mul(seed_count) > MOST_RUNS {
            return Err(Failure::new(format_args!(
                "a sweep has at most {} runs",
                grouped(MOST_RUNS)
            )));
        }
        let (text, seeds) = (read(&args.file)?, args.seeds.clone());
        let mut plan = Self {
            args,
            loader,
            text,
            maps: MapFiles::default(),
            seeds,
            seed_count,
            ticks: Vec::new(),
            items: Items::default(),
            warnings: Vec::new(),
        };
        plan.check_keys()?;

        // In batches, so that the error is the first in order, and comes soon.
        let mut seen = HashSet::new();
        for batch in (0..settings).collect::<Vec<_>>().chunks(256) {
            let checks: Vec<_> = batch.par_iter().map(|&setting| plan.check(setting)).collect();
            for check in checks {
                let (ticks, items, warnings) = check?;
                plan.ticks.push(ticks);
                plan.items.join(items);
                plan.warnings.extend(warnings.into_iter().filter(|it| seen.insert(it.clone())));
            }
        }
        Ok(plan)
    }

    /// Refuses a key whose values would stand in the rows and have no effect.
    fn check_keys(&self) -> Result<(), Failure> {
        let overrides = [&self.args.set[..], &self.varied(0)].concat();
        // The check of the setting has the better message for a bad key.
        let Ok(paths) = Scenario::paths_of(&self.text, &overrides) else { return Ok(()) };
        let keys: Vec<_> = self.keys().map(printable).zip(&paths[self.args.set.len()..]).collect();
        for (place, (key, path)) in keys.iter().enumerate() {
            let problem = match keys[place + 1..].iter().find(|later| path.starts_with(later.1)) {
                _ if **path == ["seed"] => "give the seeds with --seeds".into(),
                Some((later, _)) if later == key => format!("`{key}` is given twice"),
                Some((later, _)) => format!("`{later}` replaces `{key}`; leave one of them out"),
                None => continue,
            };
            return Err(Failure::new(format_args!("--vary: {problem}")));
        }
        Ok(())
    }

    /// Its ticks, its items and its warnings.
    fn check(&self, setting: u64) -> Result<(u64, Items, Vec<String>), Failure> {
        let scenario = self.scenario(setting * self.seed_count)?;
        let world = scenario.world().view();
        let is_stored = |&item: &ItemId| world.stores().any(|it| it.stock(item).capacity > 0);
        let recipes = || world.economy().into_iter().flat_map(|economy| economy.recipes());
        let is_product = |&item: &ItemId| {
            recipes().any(|it| it.outputs().of(item) > 0)
                && recipes().all(|it| it.inputs().of(item) <= it.outputs().of(item))
        };
        let names = |is_meant: &dyn Fn(&ItemId) -> bool| {
            let items = ItemId::first(world.items().len()).filter(is_meant);
            items.map(|item| scenario.names().of_item(item).into()).collect()
        };
        Ok((
            length(self.args.ticks, self.args.duration.as_deref(), &world)?,
            Items {
                stored: names(&is_stored),
                all: names(&|_| true),
                products: names(&is_product),
            },
            scenario.warnings().iter().map(ToString::to_string).collect(),
        ))
    }

    pub(super) fn runs(&self) -> u64 {
        self.ticks.len() as u64 * self.seed_count
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.args.vary.iter().map(|axis| axis.key.as_str())
    }

    pub(super) fn is_by_faction(&self) -> bool {
        self.args.by_faction
    }

    /// The title of the column of factions, if there is one.
    pub(super) fn faction_title(&self) -> Option<&'static str> {
        self.args.by_faction.then_some("faction")
    }

    /// The runs of one setting are next to each other, in order of seed.
    pub(super) fn setting_of(&self, run: u64) -> u64 {
        run / self.seed_count
    }

    /// By key. The last key changes fastest.
    pub(super) fn values(&self, mut setting: u64) -> Vec<&'a str> {
        let mut values: Vec<_> = self
            .args
            .vary
            .iter()
            .rev()
            .map(|axis| {
                let place = setting % axis.values.len() as u64;
                setting /= axis.values.len() as u64;
                axis.values[place as usize].as_str()
            })
            .collect();
        values.reverse();
        values
    }

    pub(super) fn ticks(&self, run: u64) -> u64 {
        self.ticks[self.setting_of(run) as usize]
    }

    /// The ticks of these runs together.
    pub(super) fn ticks_of(&self, runs: &std::ops::Range<u64>) -> u64 {
        let of_setting = |(setting, &ticks): (u64, &u64)| {
            let (first, end) = (setting * self.seed_count, (setting + 1) * self.seed_count);
            end.min(runs.end).saturating_sub(first.max(runs.start)).saturating_mul(ticks)
        };
        (0..).zip(&self.ticks).map(of_setting).fold(0, u64::saturating_add)
    }

    fn varied(&self, setting: u64) -> Vec<Override> {
        self.keys()
            .zip(self.values(setting))
            .map(|(key, value)| Override::new(key, value))
            .collect()
    }

    pub(super) fn scenario(&self, run: u64) -> Result<Scenario, Failure> {
        let varied = self.varied(self.setting_of(run));
        let seed =
            self.seeds.as_ref().map(|it| Override::new("seed", it.start() + run % self.seed_count));
        let overrides: Vec<_> = self.args.set.iter().chain(&varied).chain(&seed).cloned().collect();
        let file = self.args.file.to_string_lossy();
        let scenario = Scenario::read_text(
            &file,
            &self.text,
            &overrides,
            &self.maps,
            Options::new(self.loader),
        );
        scenario.map_err(|error| {
            let own: Vec<_> = varied.iter().chain(&seed).map(ToString::to_string).collect();
            match printable(&own.join(" ")) {
                own if own.is_empty() => error.into(),
                own => Failure::new(format_args!(
                    "{}\n  in the run with {own}",
                    error.to_string().trim_end()
                )),
            }
        })
    }
}

fn read(path: &Path) -> Result<String, Failure> {
    if Format::of_file(path) != Format::Other {
        return Err(Failure::of_file(
            path,
            "is not a scenario; only a scenario has keys and a seed to vary",
        ));
    }
    Ok(Scenario::text_of(path)?.into_owned())
}
