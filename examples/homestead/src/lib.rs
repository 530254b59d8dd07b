//! The rules of Homestead. They know nothing of Bevy, so the game, its tools and its viewer all share them.

use serde::{Deserialize, Serialize};
use thorp_core::{economy::PlanId, extension::ExtensionEvent, *};
use thorp_tools::Loader;

/// Opens the game's scenarios, saves and recordings.
pub const LOADER: Loader = Loader::of::<Homestead>();

/// A player's own action: it spends points to call the newcomers now, and not at dawn.
pub const RING_THE_BELL: Command = Command::Custom { tag: BELL, value: 0 };
const BELL: u32 = 1;

/// The game's state. It starts as the scenario's `[game]` table, and is saved, hashed and rolled back with
/// the world.
#[derive(Clone, Serialize, Deserialize)]
pub struct Homestead {
    #[serde(default)]
    pub score: u32,
    #[serde(default)]
    empty_houses: Vec<StoreId>,
    /// One for each player.
    pub avatars: Vec<AgentId>,
    pub house: PlanId,
    newcomer: KindId,
    trade: JobId,
    gate: Point,
    bell_price: u32,
    day: Ticks,
    night: Ticks,
}

impl Homestead {
    pub fn is_night(&self, now: Tick) -> bool {
        self.time_of_day(now) >= u64::from(self.day.0)
    }

    fn time_of_day(&self, now: Tick) -> u64 {
        now.0 % (u64::from(self.day.0) + u64::from(self.night.0)).max(1)
    }

    /// A house stays empty if the world has no room for another agent.
    fn call_newcomers(&mut self, turn: &mut Turn<'_>) {
        let (kind, job, faction) = (self.newcomer, Some(self.trade), Faction(0));
        self.empty_houses.retain(|&house| {
            let Some(at) = turn.world().store(house).map(|it| it.position()) else { return false };
            let spawned = turn.apply(Command::SpawnAgent { kind, at: self.gate, job, faction });
            let Ok(Some(Thing::Agent(agent))) = spawned else { return true };
            // If the house's ground is blocked, its newcomer lives by the gate.
            let _ = turn.apply(Command::SetHome { agent, at });
            false
        });
    }
}

impl Game for Homestead {
    const NAME: &str = "homestead";
    type Policy = Self;

    fn on_tick(&mut self, turn: &mut Turn<'_>) {
        if self.time_of_day(turn.world().tick()) == 0 {
            self.call_newcomers(turn);
        }
    }

    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        use economy::Event::SiteFinished;
        match event.kind {
            EventKind::JobCompleted { .. } => self.score += 1,
            EventKind::Died { .. } => self.score /= 2,
            EventKind::Extension(ExtensionEvent::Economy(SiteFinished { store, plan, .. }))
                if plan == self.house =>
            {
                self.score += 100;
                self.empty_houses.push(store);
            }
            EventKind::Custom { tag: BELL, .. } if self.score >= self.bell_price => {
                self.score -= self.bell_price;
                self.call_newcomers(turn);
            }
            _ => {}
        }
    }
}

/// At night, those who need nothing go home and sleep.
impl Policy for Homestead {
    const ID: PolicyId = PolicyId(1);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        let world = agent.world();
        let is_night = world.game::<Self>().is_some_and(|game| game.is_night(world.tick()));
        match standard {
            Goal::Work if is_night && agent.position() == agent.home() => Goal::Sleep,
            Goal::Work if is_night => Goal::GoTo(agent.home()),
            goal => goal,
        }
    }
}
