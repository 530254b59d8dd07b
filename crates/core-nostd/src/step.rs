//! The order of a step.

use crate::state::Sim;

impl Sim<'_> {
    /// Takes the world from tick T to T+1. Every stage runs at T+1.
    pub(crate) fn step(&mut self) {
        self.begin_tick();

        self.buffs_stage();
        self.growth_stage();
        self.upkeep_stage();
        let searches_left = self.needs_stage();
        self.jobs_stage(searches_left);
        self.each_extension(|seams, sim| (seams.after_jobs)(sim));
        self.movement_stage();
        self.metabolism_stage();
        self.harvest_stage();
        self.regeneration_stage();

        self.derived.is_stepping = false;
    }

    fn begin_tick(&mut self) {
        self.header.tick.0 = self.header.tick.0.wrapping_add(1);
        self.derived.is_stepping = true;
        self.age_stamps();
        self.wake_for_the_tick();
        self.each_extension(|seams, sim| (seams.begin_tick)(sim));
    }
}
