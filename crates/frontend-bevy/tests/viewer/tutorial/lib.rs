use serde::{Deserialize, Serialize};
use thorp_core::*;
use thorp_tools::Loader;

pub const LOADER: Loader = Loader::of::<Shrine>();
pub const HOLIDAY: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Shrine {
    shrine: StoreId,
    price: u32,
    holiday: Ticks,
    #[serde(default)]
    pub faith: u32,
    #[serde(default)]
    holiday_left: u32,
}

impl Game for Shrine {
    const NAME: &str = "shrine";
    type Policy = Self;

    fn on_event(&mut self, event: Event, turn: &mut Turn<'_>) {
        match event.kind {
            EventKind::JobDelivered { store, item, amount, .. } if store == self.shrine => {
                self.faith += amount;
                let _ = turn.apply(Command::Withdraw { store, item, amount });
            }
            EventKind::Custom { tag: HOLIDAY, .. } if self.faith >= self.price => {
                self.faith -= self.price;
                self.holiday_left = self.holiday.0;
            }
            _ => {}
        }
    }

    fn on_tick(&mut self, _: &mut Turn<'_>) {
        self.holiday_left = self.holiday_left.saturating_sub(1);
    }
}

impl Policy for Shrine {
    const ID: PolicyId = PolicyId(1);

    fn choose_goal(agent: &Agent<'_>, standard: Goal) -> Goal {
        let is_holiday = agent.world().game::<Self>().is_some_and(|it| it.holiday_left > 0);
        if is_holiday && standard == Goal::Work { Goal::Sleep } else { standard }
    }
}
