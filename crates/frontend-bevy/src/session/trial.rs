//! Playing branches again on other seeds, so that an effect can be told from noise.

use thorp_core::{Activity, ItemId};
use thorp_tools::{Override, analysis::Flows, report::Census};

use super::{Branch, Calendar, Edit, Moment, Shadow, Source};
use crate::{task::Progress, words};

pub(crate) const SEEDS: usize = 20;
/// Student's t for 99.5% on both sides, with one degree of freedom less than there are seeds. Some twenty
/// figures are tested at once, so at 95% most trials would show an effect by chance.
const STUDENTS_T: f64 = 3.174;
/// The idle are counted once in so many ticks.
const CENSUS_INTERVAL: u64 = 50;

/// All that it takes to play a branch again.
pub(crate) struct Course(Source, Vec<Edit>);

/// One figure of the end, in each branch and for each seed.
pub(crate) struct Spread {
    pub(crate) name: String,
    pub(crate) values: Vec<[f64; SEEDS]>,
}

type Figures = Vec<(String, f64)>;

impl Course {
    /// `None` if it did not come from a scenario.
    pub(crate) fn of(branch: &Branch) -> Option<Self> {
        Some(Self(branch.source.clone()?, branch.edits().to_vec()))
    }

    fn play(
        &self,
        seed: u64,
        end: Moment,
        report: &dyn Fn(f32) -> Option<()>,
    ) -> Option<Result<Figures, String>> {
        let Self(source, edits) = self;
        let run =
            match source.loader.parse(&source.file, &source.text, &[Override::new("seed", seed)]) {
                Ok(scenario) => scenario.start(),
                Err(error) => return Some(Err(error.to_string())),
            };
        let calendar = Calendar::starting_at(&run.world().view());
        let mut shadow = Shadow::new(run, calendar, edits);
        let (mut flows, mut events, mut idle, mut counted) = (Flows::default(), Vec::new(), 0, 0);
        while shadow.now() < end {
            report(shadow.now().0 as f32 / end.0 as f32)?;
            events.clear();
            shadow.step(&mut events);
            let world = shadow.run().world().view();
            flows.observe(&world, &events);
            if shadow.now().0.is_multiple_of(CENSUS_INTERVAL) {
                let census = Census::take(&world);
                (idle, counted) = (
                    idle + u64::from(census.busy_with(Activity::Idling)),
                    counted + u64::from(census.alive()),
                );
            }
        }
        let (world, minutes) =
            (shadow.run().world().view(), end.0.max(1) as f64 / calendar.ticks_in(60) as f64);
        let census = Census::take(&world);
        let mut figures = vec![
            ("dead".into(), census.dead().into()),
            ("starving".into(), census.starving().into()),
            ("% of the time idle".into(), 100.0 * idle as f64 / counted.max(1) as f64),
        ];
        for item in ItemId::first(world.items().len()) {
            let (name, flow) = (words::short(shadow.run().names().of_item(item)), flows.of(item));
            figures
                .push((format!("{name} a minute"), (flow.gathered + flow.made) as f64 / minutes));
            figures.push((format!("{name} in stock"), census.stock(item) as f64));
        }
        Some(Ok(figures))
    }
}

/// Plays each course to `end` on the same seeds. Figures that are always zero are left out, and the clearest
/// differences come first.
pub(crate) fn spreads(
    courses: &[Course],
    first_seed: u64,
    end: Moment,
    progress: &Progress,
) -> Option<Result<Vec<Spread>, String>> {
    let mut spreads: Vec<Spread> = Vec::new();
    for (done, (nth, course)) in
        (0..SEEDS).flat_map(|nth| (0..courses.len()).map(move |course| (nth, course))).enumerate()
    {
        let report =
            |share: f32| progress.report((done as f32 + share) / (SEEDS * courses.len()) as f32);
        let figures =
            match courses[course].play(first_seed.wrapping_add(nth as u64), end, &report)? {
                Ok(figures) => figures,
                Err(problem) => return Some(Err(problem)),
            };
        for (name, value) in figures.into_iter().filter(|&(_, value)| value != 0.0) {
            let place =
                spreads.iter().position(|spread| spread.name == name).unwrap_or_else(|| {
                    spreads.push(Spread { name, values: vec![[0.0; SEEDS]; courses.len()] });
                    spreads.len() - 1
                });
            spreads[place].values[course][nth] = value;
        }
    }
    let clarity = |spread: &Spread| {
        spread.difference().map_or(0.0, |(mean, margin)| mean.abs() / margin.max(1e-9))
    };
    spreads.sort_by(|a, b| clarity(b).total_cmp(&clarity(a)));
    Some(Ok(spreads))
}

pub(crate) fn mean(values: &[f64; SEEDS]) -> f64 {
    values.iter().sum::<f64>() / SEEDS as f64
}

impl Spread {
    /// The first course less the second, seed by seed: the mean, and half of its 99.5% confidence interval.
    pub(crate) fn difference(&self) -> Option<(f64, f64)> {
        let [own, other] = &self.values[..] else { return None };
        let differences: [f64; SEEDS] = std::array::from_fn(|nth| own[nth] - other[nth]);
        let mean = mean(&differences);
        let variance =
            differences.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (SEEDS - 1) as f64;
        Some((mean, STUDENTS_T * (variance / SEEDS as f64).sqrt()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_paired_so_a_small_steady_effect_shows_under_much_noise() {
        let noise: [f64; SEEDS] = std::array::from_fn(|nth| (nth * nth) as f64);
        let of =
            |own| Spread { name: String::new(), values: vec![own, noise] }.difference().unwrap();
        assert_eq!(of(noise.map(|it| it + 1.0)), (1.0, 0.0));
        // Ten of +1 and ten of -1 have the variance 20/19.
        let (mean, margin) = of(std::array::from_fn(|nth| noise[nth] + [1.0, -1.0][nth % 2]));
        assert!(mean == 0.0 && (margin - 0.7282).abs() < 1e-4, "{margin}");
    }
}
