//! Agents, and the goods that change hands.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Pos2, vec2};
use thorp_core::{
    Activity, Agent, EventKind, ItemId, Meter, Motion, Phase, Thing, economy,
    extension::ExtensionEvent,
};

use super::{
    Painter,
    atlas::Sprite,
    camera::place,
    looks::{badges, dress},
    painter::Sighting,
    scene::{Pose, Tint},
};
use crate::{palette, session::Happening};

/// A villager's height, in units.
pub(super) const HEIGHT: f32 = 3.2;
/// How long a unit is seen on its way.
const FLIGHT_SECONDS: f64 = 0.7;

impl Painter<'_> {
    /// From 0 to 1, so many times a second. It is game time, so a paused village stands still.
    fn beat(&self, agent: &Agent<'_>, a_second: f64) -> f32 {
        (self.seconds * a_second + f64::from(agent.id().slot()) * 0.37).rem_euclid(1.0) as f32
    }

    pub(super) fn villager(&mut self, agent: &Agent<'_>, at: Pos2) {
        self.figure(agent, at, if agent.is_active() { 1.0 } else { 0.4 });
    }

    /// Those behind a store show faintly through it. `things` are from back to front.
    pub(super) fn hidden_villagers(&mut self, things: &[Sighting]) {
        let reach = vec2(3.8, 6.0) * self.camera.unit();
        for (place, &(_, foot)) in
            things.iter().enumerate().filter(|(_, it)| matches!(it.0, Thing::Store(_)))
        {
            for &(thing, at) in
                things[..place].iter().rev().take_while(|it| foot.y - it.1.y < reach.y)
            {
                if let Thing::Agent(id) = thing
                    && (at.x - foot.x).abs() < reach.x
                    && let Some(agent) = self.world.agent(id)
                {
                    self.figure(&agent, at, 0.55);
                }
            }
        }
    }

    fn figure(&mut self, agent: &Agent<'_>, at: Pos2, opacity: f32) {
        let (unit, side) = (self.camera.unit(), HEIGHT * self.camera.unit());
        if !agent.is_alive() {
            return self.scene.sprite(Sprite::Grave, Pose::standing(at, side), Tint::NONE);
        }
        let looks_left = agent.destination().is_some_and(|to| to.x < agent.position().x);
        let facing = if looks_left { -1.0 } else { 1.0 };
        let (legs, lift) = match agent.motion() {
            motion @ (Motion::Walking | Motion::Running) => {
                let step = self.beat(agent, if motion == Motion::Running { 5.0 } else { 3.0 });
                let legs = if step < 0.5 { Sprite::Standing } else { Sprite::Striding };
                (legs, 0.12 * (step * 2.0 * PI).sin().max(0.0))
            }
            Motion::Resting if !agent.is_asleep() => (Sprite::Sitting, -0.4),
            _ => (Sprite::Standing, 0.0),
        };
        let pose = match agent.is_asleep() {
            true => Pose::around(at - vec2(0.0, 0.4 * unit), side).turned(-FRAC_PI_2),
            false => Pose::standing(at - vec2(0.0, lift * unit), side).facing(facing),
        };

        let ((hat, colour), plain) =
            (dress(agent, self.session.branch().run()), Tint::NONE.faded(opacity));
        let cloth = Tint::from(colour).faded(opacity);
        self.scene.sprite(legs, pose, plain);
        self.scene.sprite(Sprite::Tunic, pose, cloth);
        self.scene.sprite(Sprite::Head, pose, plain);
        if let Some(hat) = hat {
            self.scene.sprite(hat, pose, cloth);
        }
        let has_tool =
            matches!(agent.phase(), Phase::Gathering | Phase::Crafting | Phase::Building);
        if has_tool {
            let swing = 0.2 + 1.5 * self.beat(agent, 1.4).powi(3);
            let hand = Pose::around(at + vec2(0.55 * facing, -1.0) * unit, side);
            self.scene.sprite(Sprite::Tool, hand.turned(swing).facing(facing), plain);
        }
        if let Some((item, _)) = agent.load() {
            let arms = vec2(if has_tool { -0.85 } else { 0.8 } * facing, -0.9 - lift);
            self.goods(item, at + arms * unit, 1.0);
        }
    }

    /// What is on the ground under it.
    pub(super) fn villager_base(&mut self, agent: &Agent<'_>, at: Pos2) {
        self.shadow(at, 2.2);
        if self.has_factions {
            let ring = Pose::lying(at, 2.3 * self.camera.unit());
            self.scene.sprite(Sprite::Dot, ring, palette::of_faction(agent.faction().0));
        }
    }

    /// What must not be hidden by those in front of it.
    pub(super) fn villager_signs(&mut self, agent: &Agent<'_>, at: Pos2) {
        if !agent.is_alive() {
            return;
        }
        let unit = self.camera.unit();
        let side = (1.6 * unit).min(24.0);
        let head = if agent.is_asleep() { 1.3 } else { HEIGHT - 0.3 };
        let count = badges(agent).count();
        for (nth, badge) in badges(agent).enumerate() {
            let across = (nth as f32 - (count - 1) as f32 / 2.0) * side * 0.9;
            let middle = at + vec2(across, -head * unit - side / 2.0);
            self.scene.sprite(badge, Pose::around(middle, side), Tint::NONE);
        }
        if let Some((health, most)) = agent.meter(Meter::Health).zip(agent.max(Meter::Health))
            && health < most
        {
            let (top, size) = (at + vec2(0.0, 0.35 * unit), vec2(side * 1.3, 2.5));
            self.gauge(top, size, health.to_f32() / most.to_f32(), palette::ALARM);
        }
        if agent.phase() == Phase::Gathering
            && agent.activity() == Some(Activity::Working)
            && let Some(node) = agent.node().and_then(|node| self.world.node(node))
        {
            let from = self.camera.on_screen(place(node.position()));
            self.flight(node.item(), [from, at], self.beat(agent, 0.7) * 2.0);
        }
    }

    /// Meals and deliveries take one tick, so they are shown for a while afterwards.
    pub(super) fn recent_handovers(&mut self) {
        let branch = self.session.branch();
        for entry in branch.journal.back_from(branch.now()) {
            let age = self.seconds - branch.calendar.seconds(entry.moment);
            if age > FLIGHT_SECONDS {
                break;
            }
            let (agent, item, is_taken) = match entry.what {
                Happening::Event(EventKind::Ate { agent, item, .. }) => (agent, item, true),
                Happening::Event(EventKind::JobDelivered { agent, item, .. }) => {
                    (agent, item, false)
                }
                Happening::Event(EventKind::Extension(ExtensionEvent::Economy(
                    economy::Event::PickedUp { agent, item, .. },
                ))) => (agent, item, true),
                _ => continue,
            };
            let Some(agent) = self.place_of(agent.into()).and_then(|at| self.if_in_sight(at))
            else {
                continue;
            };
            let site = entry.site().and_then(|site| self.place_of(site));
            let site = site.map_or(agent, |site| self.camera.on_screen(site));
            let way = if is_taken { [site, agent] } else { [agent, site] };
            self.flight(item, way, (age / FLIGHT_SECONDS).max(0.0) as f32);
        }
    }

    /// A unit that is thrown, and has come so far of its way.
    fn flight(&mut self, item: ItemId, [from, to]: [Pos2; 2], progress: f32) {
        if progress < 1.0 {
            let height = (1.2 + 1.6 * (progress * PI).sin()) * self.camera.unit();
            self.goods(item, from.lerp(to, progress) - vec2(0.0, height), 0.8);
        }
    }

    fn goods(&mut self, item: ItemId, middle: Pos2, scale: f32) {
        let (sprite, tint) = self.looks[item.index()].goods();
        self.scene.sprite(sprite, Pose::around(middle, 1.5 * scale * self.camera.unit()), tint);
    }
}
