//! What is counted under callgrind. Each task is done once for each trip that its world carries.

use std::hint::black_box;

use thorp_core::{
    HeapWorld,
    terrain::{Area, Command::Paint, GroundId},
};

use super::{
    PART,
    land::{self, Land, centre, give, trips_in},
};
use crate::callgrind::{self, counted_work};

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// The order, and every tick until the agent is there.
    Walk,
    /// As many ticks with no order.
    Stand,
    /// A wall on the trip's first tile, and its own ground again.
    Paint,
    Reach,
    /// What a game that may roll back does in each tick.
    Roll,
    #[cfg(feature = "baseline")]
    AStar,
    #[cfg(feature = "baseline")]
    JumpPoints,
}

impl Task {
    const ALL: &[Self] = &[
        Self::Walk,
        Self::Stand,
        Self::Paint,
        Self::Reach,
        Self::Roll,
        #[cfg(feature = "baseline")]
        Self::AStar,
        #[cfg(feature = "baseline")]
        Self::JumpPoints,
    ];

    /// The instructions for each time. `None` without valgrind.
    pub(super) fn count(self, world: &HeapWorld) -> Option<f64> {
        let times = trips_in(world.view()).len() * if matches!(self, Self::Paint) { 2 } else { 1 };
        Some(callgrind::count(PART, self as usize, &callgrind::save(world))? / times as f64)
    }
}

pub(crate) fn run_counted(task: usize, mut world: HeapWorld) {
    let (task, trips) = (Task::ALL[task], trips_in(world.view()));
    let land = || Land::of(world.view().terrain().unwrap());
    match task {
        Task::Walk | Task::Stand => {
            let mut rehearsal = land().world(&[]);
            let ticks =
                Vec::from_iter(trips.iter().map(|&trip| land::walk(&mut rehearsal, trip).ticks));
            counted_work(&mut || {
                for (&trip, &ticks) in trips.iter().zip(&ticks) {
                    if matches!(task, Task::Walk) {
                        land::set_out(&mut world, trip);
                    }
                    (0..ticks).for_each(|_| world.step(&mut ()));
                }
            });
        }
        Task::Paint => {
            // It would be part of the count to look through these for their entrances.
            let trees = Vec::from_iter(world.view().nodes().map(|node| node.id()));
            trees.into_iter().for_each(|tree| {
                give(&mut world, thorp_core::Command::Remove { thing: tree.into() })
            });
            let terrain = world.view().terrain().unwrap();
            let paintings = Vec::from_iter(trips.iter().flat_map(|trip| {
                let grounds = [GroundId::WALL, terrain.ground_of(trip.from).unwrap()];
                grounds.map(|ground| Paint { ground, area: Area::At(centre(trip.from)) })
            }));
            counted_work(&mut || paintings.iter().for_each(|&painting| give(&mut world, painting)));
        }
        Task::Reach => {
            let terrain = world.view().terrain().unwrap();
            let ends = Vec::from_iter(trips.iter().map(|trip| [trip.from, trip.to].map(centre)));
            counted_work(&mut || {
                ends.iter().for_each(|&[from, to]| _ = black_box(terrain.can_reach(from, to)))
            });
        }
        Task::Roll => {
            let mut copy = world.clone();
            counted_work(&mut || {
                for _ in &trips {
                    world.step(&mut ());
                    copy.copy_from(&world).unwrap();
                    black_box(world.hash());
                }
            });
        }
        #[cfg(feature = "baseline")]
        Task::AStar => super::others::a_star(&land(), &trips),
        #[cfg(feature = "baseline")]
        Task::JumpPoints => super::others::jump_point_search(&land(), &trips),
    }
}
