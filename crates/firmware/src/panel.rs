//! The LEDs and the buttons as a player meets them: who is picked, its food, and what is shown.

use thorp_core::{Agent, AgentId, ItemId, Meter, View};

use crate::{
    answer::Failure,
    board::{self, Leds},
    picture::{self, Picture},
};

/// The picked villager's cell is lit for two frames, and dark for two.
const FRAME_MILLISECONDS: u32 = 120;
/// How long a gauge or a cross stands in for the village.
const NOTICE_FRAMES: u8 = 8;

/// How well fed a villager is.
#[derive(Clone, Copy)]
pub struct Fullness {
    pub agent: AgentId,
    pub meter: Meter,
    pub percent: u8,
}

impl Fullness {
    /// By its satiation, or else its energy. An agent with neither needs no food.
    fn of(agent: &Agent<'_>) -> Option<Self> {
        let meter =
            if agent.has(Meter::Satiation.part()) { Meter::Satiation } else { Meter::Energy };
        // In steps of 1/256, a hundred times a meter fits 32 bits.
        let [now, most] =
            [agent.meter(meter)?, agent.max(meter)?].map(|it| it.to_bits() as u32 >> 8);
        Some(Self { agent: agent.id(), meter, percent: (100 * now).checked_div(most)? as u8 })
    }
}

pub struct Panel {
    leds: Leds,
    picked: Option<AgentId>,
    shown: Picture,
    drawn_at: u32,
    frame: u8,
    notice_frames: u8,
}

impl Panel {
    pub fn new(leds: Leds) -> Self {
        let shown = Picture::default();
        Self { leds, picked: None, shown, drawn_at: 0, frame: 0, notice_frames: 0 }
    }

    /// Shows a world that was just loaded, with nobody picked.
    pub fn begin(&mut self, world: &View<'_>) {
        (self.picked, self.notice_frames) = (None, 0);
        self.draw(world);
    }

    pub fn is_due(&self) -> bool {
        board::milliseconds().wrapping_sub(self.drawn_at) >= FRAME_MILLISECONDS
    }

    #[inline(never)]
    pub fn draw(&mut self, world: &View<'_>) {
        (self.drawn_at, self.frame) = (board::milliseconds(), self.frame.wrapping_add(1));
        self.notice_frames = self.notice_frames.saturating_sub(1);
        if self.notice_frames == 0 {
            self.show(picture::village(world, self.picked, self.frame % 4 < 2));
        }
    }

    /// Shows a picture for about a second.
    pub fn notify(&mut self, picture: Picture) {
        self.show(picture);
        self.notice_frames = NOTICE_FRAMES;
    }

    fn show(&mut self, picture: Picture) {
        self.leds.show(&picture);
        self.shown = picture;
    }

    pub fn shown(&self) -> Picture {
        self.shown
    }

    /// Picks the next living agent that needs food. The first follows the last.
    pub fn pick_next(&mut self, world: &View<'_>) -> Result<Fullness, Failure> {
        let (first, slots) = (self.picked.map_or(0, |id| id.slot() + 1), world.agent_slots());
        let next = (first..first + slots).find_map(|slot| {
            let agent = world.agent_in(slot % slots)?;
            Fullness::of(&agent).filter(|_| agent.is_alive())
        });
        self.picked = next.map(|next| next.agent);
        next.ok_or(Failure::NobodyToPick)
    }

    pub fn picked(&self, world: &View<'_>) -> Result<Fullness, Failure> {
        let agent = self.picked.and_then(|id| world.agent(id));
        agent.as_ref().and_then(Fullness::of).ok_or(Failure::NobodyPicked)
    }
}

/// Of the foods that an agent would seek for `meter`, the one that raises it most.
pub fn best_food(world: &View<'_>, meter: Meter) -> Option<ItemId> {
    let foods = ItemId::first(world.items().len()).zip(world.items()).filter_map(|(id, item)| {
        item.food().filter(|food| food.is_sought_for(meter)).map(|food| (id, food.effect(meter)))
    });
    foods.max_by_key(|&(_, effect)| effect).map(|(id, _)| id)
}
