//! What goods did in a run, and what held them up. The report, `inspect` and the viewer share this.
//!
//! ```
//! use thorp_tools::{Override, Scenario, analysis::{Cause, Survey}};
//!
//! let no_miller = Override::new("agents.millers.count", 0);
//! let mut run = Scenario::open("economy", &[no_miller])?.start();
//! let (mut survey, mut events) = (Survey::new(&run), Vec::new());
//! for _ in 0..6000 {
//!     events.clear();
//!     run.step(&mut events);
//!     survey.observe(&run, &events);
//! }
//!
//! let bottleneck = &survey.bottlenecks(&run)[0];
//! assert_eq!((bottleneck.cause, bottleneck.store), (Cause::NoWorker, run.names().store("mill")));
//! println!("{bottleneck}");
//! # Ok::<(), thorp_tools::ScenarioError>(())
//! ```

// What is measured.
mod flows;
mod hunger;
mod mishaps;
mod pools;
mod samples;
mod shifts;
mod survey;
mod usage;
// What is concluded.
mod access;
mod bottleneck;
mod famine;
mod gathering;
mod rivals;
mod shortages;
mod trace;
mod transport;
mod words;

pub use bottleneck::{Bottleneck, Cause};
pub use flows::{Flow, Flows};
#[doc(hidden)]
pub use mishaps::Mishaps;
pub use survey::Survey;
pub use usage::Usage;
pub(crate) use words::{figure, standstill_in_the_past};

/// What lasts for less than this share of the time is taken for the ordinary waits of a chain.
const NOTABLE: f64 = 0.2;
/// What lasts for this share of the time is taken for the rule.
const MOSTLY: f64 = 0.5;

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// Whether goods or workers of one faction can serve the other. `None` is open to all.
fn may_serve(one: Option<thorp_core::Faction>, other: Option<thorp_core::Faction>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}
