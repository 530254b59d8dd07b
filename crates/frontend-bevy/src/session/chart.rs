//! The numbers behind the plots: samples at even steps, of the past and of the forecast.

use thorp_tools::{Run, report::Census};

use super::{
    Moment,
    subject::{Measure, Subject},
};

/// Past so many samples, every second one goes.
const MOST_SAMPLES: usize = 2_048;

/// It always has the general subjects, and any other while that is plotted.
#[derive(Clone)]
pub(crate) struct Chart {
    series: Vec<Series>,
    first_spacing: u64,
}

#[derive(Clone)]
pub(crate) struct Series {
    subject: Subject,
    /// Each has `len` samples, of which the first is of the start.
    lines: Vec<(Measure, Vec<f32>)>,
    len: usize,
    spacing: u64,
}

impl Chart {
    pub(super) fn new(spacing: u64) -> Self {
        let mut chart = Self { series: Vec::new(), first_spacing: spacing };
        chart.keep(&[]);
        chart
    }

    /// A subject that is new starts with no samples, and the branch's forecast fills it in.
    pub(super) fn keep(&mut self, subjects: &[Subject]) {
        self.series.retain(|series| {
            Subject::GENERAL.contains(&series.subject) || subjects.contains(&series.subject)
        });
        for subject in Subject::GENERAL.iter().chain(subjects) {
            if self.of(subject).is_none() {
                self.series.push(Series {
                    subject: subject.clone(),
                    lines: Vec::new(),
                    len: 0,
                    spacing: self.first_spacing,
                });
            }
        }
    }

    pub(crate) fn of(&self, subject: &Subject) -> Option<&Series> {
        self.series.iter().find(|series| series.subject == *subject)
    }

    /// The moment of the sample that it needs next.
    pub(super) fn next_due(&self) -> Moment {
        self.series.iter().map(Series::next_due).min().unwrap_or_default()
    }

    /// The moment of its last sample.
    pub(super) fn reach(&self) -> Moment {
        self.series.first().map_or(Moment::START, |series| series.next_due().minus(series.spacing))
    }

    /// `run` stands at `now`, before that tick's commands.
    pub(super) fn observe(&mut self, now: Moment, run: &Run) {
        let mut census = None;
        for series in self.series.iter_mut().filter(|series| series.next_due() == now) {
            let census = census.get_or_insert_with(|| Census::take(&run.world().view()));
            series.add(&series.subject.read(run, census));
        }
    }

    pub(super) fn forget_after(&mut self, moment: Moment) {
        for series in &mut self.series {
            series.len = series.len.min((moment.0 / series.spacing) as usize + 1);
            series.lines.iter_mut().for_each(|(_, samples)| samples.truncate(series.len));
        }
    }
}

impl Series {
    fn next_due(&self) -> Moment {
        Moment(self.len as u64 * self.spacing)
    }

    fn add(&mut self, readings: &[(Measure, f32)]) {
        for &(measure, value) in readings {
            let place =
                self.lines.iter().position(|&(own, _)| own == measure).unwrap_or_else(|| {
                    self.lines.push((measure, vec![measure.when_absent(); self.len]));
                    self.lines.len() - 1
                });
            self.lines[place].1.push(value);
        }
        self.len += 1;
        self.lines
            .iter_mut()
            .for_each(|(measure, samples)| samples.resize(self.len, measure.when_absent()));
        if self.len > MOST_SAMPLES {
            self.lines
                .iter_mut()
                .for_each(|(_, samples)| *samples = samples.iter().copied().step_by(2).collect());
            (self.len, self.spacing) = (self.len.div_ceil(2), self.spacing * 2);
        }
    }

    /// In the order in which they first had a value.
    pub(crate) fn lines(
        &self,
    ) -> impl Iterator<Item = (Measure, impl Iterator<Item = (Moment, f64)>)> {
        self.lines.iter().map(move |(measure, samples)| {
            let timed = (0..)
                .map(move |nth| Moment(nth * self.spacing))
                .zip(samples.iter().copied().map(f64::from));
            (*measure, timed.filter(|(_, value)| !value.is_nan()))
        })
    }
}
