//! What one agent did, sampled from the past.

use std::ops::RangeInclusive;

use thorp_core::{Agent, AgentId, Meter, Num, Phase, Point, Tick, TicketId, Ticks};

use super::{Hook, Timeline, Unreachable};

/// An agent at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// When.
    pub tick: Tick,
    /// Its ticket, if it had one.
    pub ticket: Option<TicketId>,
    /// How far that was.
    pub phase: Phase,
    /// The units that the ticket had gathered.
    pub gathered: u32,
    /// The units that it had delivered.
    pub delivered: u32,
    /// Where the agent was.
    pub position: Point,
    meters: [Option<Num>; Meter::ALL.len()],
}

impl Sample {
    fn of(agent: &Agent<'_>) -> Self {
        let ticket = agent.ticket();
        Self {
            tick: agent.world().tick(),
            ticket: ticket.map(|ticket| ticket.id),
            phase: agent.phase(),
            gathered: ticket.map_or(0, |ticket| ticket.gathered),
            delivered: ticket.map_or(0, |ticket| ticket.delivered),
            position: agent.position(),
            meters: std::array::from_fn(|meter| agent.meter(Meter::ALL[meter])),
        }
    }

    /// A meter, if the agent's kind has it.
    pub fn meter(&self, meter: Meter) -> Option<Num> {
        self.meters[meter as usize]
    }
}

impl<H: Hook> Timeline<H> {
    /// The agent at the first of `ticks` and each `cadence` after it, on the current branch,
    /// before the commands of each tick. Ticks at which it did not exist are left out.
    ///
    /// This plays those ticks again in a copy of the world. The timeline stays where it is.
    pub fn history(
        &self,
        agent: AgentId,
        ticks: RangeInclusive<Tick>,
        cadence: Ticks,
    ) -> Result<Vec<Sample>, Unreachable> {
        let branch = &self.current;
        let (first, last) =
            (self.step_on(branch, *ticks.start())?, self.step_on(branch, *ticks.end())?);
        let (mut run, mut at, mut samples) = (self.run.clone(), None, Vec::new());
        for target in (first..=last).step_by(cadence.0.max(1) as usize) {
            let (from, keyframe) = branch.keyframe_up_to(target).ok_or(self.unreachable(branch))?;
            let from = match at {
                Some(at) if at >= from => at,
                _ => run.restore(&keyframe.run).map(|()| from)?,
            };
            for step in from..target {
                for &(_, issuer, command) in branch.commands_at(step) {
                    // One that is refused now was refused the first time too.
                    let _ = run.apply(issuer, command, &mut ());
                }
                run.step(&mut ());
            }
            at = Some(target);
            samples.extend(run.world().agent(agent).as_ref().map(Sample::of));
        }
        Ok(samples)
    }
}
