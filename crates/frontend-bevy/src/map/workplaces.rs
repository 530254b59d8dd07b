//! Workshops and building sites.

use egui::{Pos2, Rect, Vec2, vec2};
use thorp_core::{
    economy::{Outcome, Standstill, Workplace},
    terrain::Area,
};

use super::{
    Painter,
    atlas::Sprite,
    camera::place,
    scene::{Pose, Tint},
    sites::STORE_SIDE,
};
use crate::palette::{GREEN, INK, PAPER, YELLOW};

/// Radians a second of game time.
const COG_SPEED: f64 = 2.0;

impl Painter<'_> {
    /// The tiles that a building site will paint, filled as far as it has come.
    pub(super) fn footprint(&mut self, site: &Workplace<'_>) {
        let (Some(Area::Within(first, last)), Some(terrain)) = (site.footprint(), self.terrain)
        else {
            return;
        };
        let half = Vec2::splat(f32::from(terrain.grid().tile_side()) / 2.0);
        let whole = Rect::from_min_max(
            self.camera.on_screen(place(first) - half),
            self.camera.on_screen(place(last) + half),
        );
        let done = match site.progress().to_f32() {
            share if whole.width() >= whole.height() => {
                whole.with_max_x(whole.left() + whole.width() * share)
            }
            share => whole.with_max_y(whole.top() + whole.height() * share),
        };
        self.scene.block(whole, Tint::from(PAPER).faded(0.25));
        self.scene.block(done, Tint::from(PAPER).faded(0.7));
        let corners =
            [whole.left_top(), whole.right_top(), whole.right_bottom(), whole.left_bottom()];
        self.scene.path(&[&corners[..], &corners[..1]].concat(), 1.6, Tint::from(INK).faded(0.8));
    }

    /// A frame, in which the house shows more as the work goes on.
    pub(super) fn building_site(&mut self, site: &Workplace<'_>, at: Pos2) {
        let pose = Pose::standing(at, STORE_SIDE * self.camera.unit());
        let plan =
            site.plan().zip(self.world.economy()).and_then(|(plan, economy)| economy.plan(plan));
        if plan.is_some_and(|plan| plan.outcome() == Outcome::Store) {
            self.scene.sprite(Sprite::House, pose, Tint::NONE.faded(site.progress().to_f32()));
        }
        self.scene.sprite(
            Sprite::Scaffold,
            pose,
            Tint::NONE.faded(if site.is_cancelled() { 0.4 } else { 1.0 }),
        );
    }

    /// It turns while someone works there.
    pub(super) fn cog(&mut self, workshop: &Workplace<'_>, at: Pos2) {
        let unit = self.camera.unit();
        let turn = if workshop.at_work() > 0 {
            (self.seconds * COG_SPEED % std::f64::consts::TAU) as f32
        } else {
            0.0
        };
        self.scene.sprite(
            Sprite::Cog,
            Pose::around(at + vec2(-3.0, -1.5) * unit, 3.0 * unit).turned(turn),
            Tint::NONE,
        );
    }

    /// Above the roof: how far the work is, or that it stands still.
    pub(super) fn workplace_signs(&mut self, workplace: &Workplace<'_>, at: Pos2) {
        let (unit, is_site) = (self.camera.unit(), workplace.plan().is_some());
        let top = at - vec2(0.0, 6.9 * unit);
        if is_site || workplace.batch().is_some() {
            let size = vec2(4.6 * unit, (0.45 * unit).clamp(3.0, 7.0));
            self.gauge(
                top,
                size,
                workplace.progress().to_f32(),
                if is_site { YELLOW } else { GREEN },
            );
        }
        let sign = match workplace.own_standstill() {
            None | Some(Standstill::WorkerOnItsWay) => return,
            Some(Standstill::TargetMet | Standstill::Paused) => Sprite::Resting,
            Some(_) => Sprite::Idle,
        };
        let side = (2.0 * unit).min(28.0);
        self.scene.sprite(sign, Pose::around(top - vec2(0.0, side * 0.6), side), Tint::NONE);
    }
}
