//! Prudent conduct: agents who look ahead.
//!
//! There is one new idea: a *forecast* of what a way or a piece of work does to an agent's meters. From
//! it come the time that each need has to spare, which the agent watches, and a plan for each trip
//! before it sets out. The needs and the jobs are still those of the core, which asks here where the
//! two conducts differ.
//!
//! It needs the feature `extensions`, which `alloc` brings.
//!
//! ```
//! use thorp_core::{extension::Extended, prudence::PrudenceStorage, *};
//!
//! // Room for 8 agents, 1 store and 8 items.
//! type Storage = Extended<Heapless<8, 4, 1>, PrudenceStorage<8, 1, 8>>;
//! let mut world = World::<Storage>::extended();
//!
//! let time = TickRate::new(10);
//! let setup = Setup::new(time, Limits::new(8, 4, 1)).conduct(Conduct::Prudent);
//! let mut build = world.build(setup)?;
//! let walker = build.kind(Kind::new(time).with(Part::Movement).walking_cost(time.per_second(5)))?;
//! let ada = build.agent(Point::new(10, 10), AgentSpec::new(walker))?;
//!
//! // The walk costs more energy than she can have, so she rests on the way.
//! let to = Point::new(120, 10);
//! world.apply(Issuer::Admin, Command::Move { agent: ada, to, run: false }, &mut ())?;
//! (0..1000).for_each(|_| world.step(&mut ()));
//! assert!(world.agent(ada).is_some_and(|ada| ada.is_alive() && ada.position() == to));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What an agent can foresee. These only read the world.
mod crossing;
mod eater;
mod foods;
mod forecast;
mod hazards;
mod leeway;
mod outlook;
mod plan;
mod spare;
// What it does about that.
mod meals;
mod orders;
mod rivals;
mod room;
mod watch;
mod work;
// What it keeps in mind, what it says, and where it joins the core.
mod explain;
mod intent;
mod seams;

use core::fmt;

pub use explain::Reason;

use self::intent::Intent;
use super::{Extension, extension};
use crate::{Capacity, Conduct, Setup, wire::plain_data};

extension! {
    Prudence "prudence", number 2, version 1;
    rules by seams::PrudentRules;
    columns by prudence_columns, prudence_mut;

    /// Room for prudent conduct in a fixed storage. The sizes are those of its
    /// [`Heapless`](crate::Heapless).
    pub struct PrudenceStorage<AGENTS, STORES, ITEMS>;

    tables {}
    state {
        b"PRUD" {
            // How many searches of agents in need found nothing, in this round and in the last.
            unfed: [u32; 2] [ONE, ONE],
            intent: Intent [AGENTS, ONE],
        }
    }
    derived {
        // The room that agents keep on each shelf.
        kept: u32 [STORES, ITEMS],
    }
}

impl Capacity {
    /// With room for prudent conduct.
    pub const fn with_prudence(mut self) -> Self {
        self.extensions = self.extensions.with(Extension::Prudence, &[]);
        self
    }
}

impl Setup {
    /// Sets how its agents decide. The default is [`Conduct::Simple`].
    pub const fn conduct(mut self, conduct: Conduct) -> Self {
        self.extensions = match conduct {
            Conduct::Simple => self.extensions.without(Extension::Prudence),
            Conduct::Prudent => self.extensions.with(Extension::Prudence, &[]),
        };
        self
    }
}

plain_data! {
    /// What is true of every world with prudent conduct. It prints how it is broken.
    #[non_exhaustive]
    #[doc(hidden)]
    pub enum Invariant {
        /// What an agent has in mind names only what exists, and an unused slot has nothing in mind.
        Intent,
        /// An agent keeps room only for what it carries or has reserved, in a store that takes it.
        Room,
    }
}

impl fmt::Display for Invariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Intent => "what an agent has in mind stands for nothing",
            Self::Room => "the room that is kept does not fit the loads",
        })
    }
}
