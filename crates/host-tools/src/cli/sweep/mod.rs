//! `thorp sweep`.

mod args;
mod outcome;
mod plan;
mod summary;
mod table;

use std::{
    collections::BTreeMap,
    io::{self, Write},
    ops::Range,
    sync::{
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use crate::{file::Draft, text::grouped};
pub(crate) use args::SweepArgs;
use plan::Plan;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use summary::Summary;

use crate::cli::{
    console::{Failure, Outcome, print_result, tell, tell_warnings},
    output_file::{check_apart_from_maps, check_distinct, written},
    progress::Progress,
    signals::{catch_interrupts, is_interrupted},
};

pub(crate) fn sweep(args: &SweepArgs, loader: crate::Loader) -> Result<Outcome, Failure> {
    let pool = ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0).into()).build();
    let pool = pool.map_err(|error| Failure::new(format_args!("no threads to run on: {error}")))?;
    let plan = pool.install(|| Plan::new(args, loader))?;
    check_distinct(&[("the scenario", Some(&args.file)), ("--summary", args.summary.as_deref())])?;
    check_apart_from_maps(&plan.maps.paths(), &[("--summary", args.summary.as_deref())])?;
    let draft = args.summary.as_ref().map(|path| written(path, Draft::create(path))).transpose()?;
    tell_warnings(&plan.warnings);
    catch_interrupts();

    let runs = args.shard.of(plan.runs());
    let mut rows =
        Rows { plan: &plan, next: runs.start, summary: Summary::default(), failure: None };
    print_result(|out| rows.write_all(&pool, &runs, out))?;
    let Rows { next, summary, failure, .. } = rows;
    failure.map_or(Ok(()), Err)?;
    // Short of its end with no Ctrl-C, whoever read the rows has left.
    if next < runs.end && !is_interrupted() {
        return Ok(Outcome::Success);
    }

    if let Some((path, mut draft)) = args.summary.as_ref().zip(draft) {
        written(path, summary.write_csv(&plan, &mut draft).and_then(|()| draft.commit()))?;
    }
    // With no standard error there is nobody to tell.
    let _ = summary.write_table(&plan, &mut io::stderr().lock());
    if next < runs.end {
        let [done, all] = [next, runs.end].map(|end| grouped(end - runs.start));
        tell("interrupted", format_args!("stopped after {done} of {all} runs"));
        return Ok(Outcome::Interrupted);
    }
    Ok(Outcome::Success)
}

/// Writes each run's row as soon as those before it are written.
struct Rows<'a> {
    plan: &'a Plan<'a>,
    next: u64,
    summary: Summary,
    failure: Option<Failure>,
}

impl Rows<'_> {
    fn write_all(
        &mut self,
        pool: &ThreadPool,
        runs: &Range<u64>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let plan = self.plan;
        let keys =
            plan.keys().chain(["seed", "ticks"]).chain(plan.faction_title()).map(table::text);
        table::write_row(
            out,
            keys.chain(plan.items.with_hash(plan.items.titles(), "hash".into())),
        )?;

        let (ticks_done, is_given_up) = (&AtomicU64::new(0), &AtomicBool::new(false));
        let may_go_on = |ticks| {
            ticks_done.fetch_add(ticks, Relaxed);
            !is_given_up.load(Relaxed) && !is_interrupted()
        };
        let play = |run| {
            let scenario = plan.scenario(run).map(|it| it.start());
            scenario
                .map(|start| {
                    outcome::play(
                        start,
                        plan.ticks(run),
                        &plan.items,
                        plan.is_by_faction(),
                        may_go_on,
                    )
                })
                .transpose()
        };
        let (sender, receiver) = mpsc::sync_channel(1_024);
        pool.in_place_scope(|scope| {
            // The bridge hands the runs out in order, so few wait for their turn to be written.
            let runs_left = runs.clone().take_while(move |_| may_go_on(0)).par_bridge();
            scope.spawn(move |_| {
                runs_left.for_each(|run| {
                    play(run).into_iter().for_each(|it| _ = sender.send((run, it)))
                });
            });
            let written =
                self.write_in_order(receiver, Progress::new(plan.ticks_of(runs)), ticks_done, out);
            is_given_up.store(true, Relaxed);
            written
        })
    }

    fn write_in_order(
        &mut self,
        outcomes: mpsc::Receiver<(u64, Result<outcome::Outcome, Failure>)>,
        mut progress: Progress,
        ticks_done: &AtomicU64,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut early = BTreeMap::new();
        while self.failure.is_none() {
            match outcomes.recv_timeout(Duration::from_millis(100)) {
                Ok((run, outcome)) => _ = early.insert(run, outcome),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(outcome) = early.remove(&self.next) {
                match outcome {
                    Ok(outcome) => progress.step_aside(|| self.write(&outcome, out))?,
                    Err(failure) => self.failure = Some(failure),
                }
            }
            progress.show(ticks_done.load(Relaxed), Instant::now());
        }
        Ok(())
    }

    fn write(&mut self, outcome: &outcome::Outcome, out: &mut dyn Write) -> io::Result<()> {
        let setting = self.plan.setting_of(self.next);
        for (share, figures) in &outcome.figures {
            let values = self.plan.values(setting).into_iter().map(table::text);
            let numbers = [outcome.seed, self.plan.ticks(self.next)].map(|it| it.to_string());
            let cells = figures.iter().copied().map(table::figure).collect();
            let cells = self.plan.items.with_hash(cells, outcome.hash.to_string());
            table::write_row(out, values.chain(numbers).chain(share.cell()).chain(cells))?;
            self.summary.add(setting, *share, figures);
        }
        // A job that is killed keeps its rows.
        out.flush()?;

        self.next += 1;
        Ok(())
    }
}
