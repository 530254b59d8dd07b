//! What can be placed and painted.

use egui::{Button, Color32, Image, Rect, ScrollArea, Slider, Ui, Vec2, pos2};
use thorp_core::{
    BuffId, ItemId, JobId, KindId,
    economy::{PlanId, RecipeId},
    terrain::GroundId,
};
use thorp_tools::Run;

use crate::{
    action::Action,
    design::Stamp,
    desk::Desk,
    map::{Look, Sprite, dress_of, ground_looks},
    palette::{self, PAPER},
    panels::widgets::{choice, heading},
    tool::{Shape, Tool},
    words,
};

const SHAPES: [(Shape, &str); 4] = [
    (Shape::Brush, "Brush"),
    (Shape::Line, "Line"),
    (Shape::Rectangle, "Rectangle"),
    (Shape::Fill, "Fill"),
];

/// The part of a villager's pictures that has the head and the hat.
const HEAD: Rect = Rect { min: pos2(0.25, 0.02), max: pos2(0.75, 0.52) };

pub(in crate::panels) struct Palette {
    shape: Shape,
    ground: String,
    width: u16,
    /// Of the agents that it stamps. Without one it is the scenario's first.
    kind: Option<String>,
}

impl Default for Palette {
    fn default() -> Self {
        Self { shape: Shape::default(), ground: "water".into(), width: 3, kind: None }
    }
}

type Offer = (Stamp, (Sprite, Color32));

impl Palette {
    pub(in crate::panels) fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.add_space(6.0);
        let select = ui.add(Button::new("⬉ Select and move").selected(*desk.tool == Tool::Select));
        if select
            .on_hover_text("Click, or drag a box. Drag what is selected to move it. (Escape)")
            .clicked()
        {
            desk.ask(Action::TakeTool(Tool::Select));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(3.0);
            ui.spacing_mut().button_padding.x = 4.0;
            heading(ui, "Paint");
            self.terrain(ui, desk);
            let (run, world) = (desk.run(), desk.world());
            heading(ui, "Agents");
            let kinds = Vec::from_iter(
                KindId::first(world.kinds().len()).map(|kind| run.names().of_kind(kind)),
            );
            let kind = kinds
                .iter()
                .copied()
                .find(|&kind| Some(kind) == self.kind.as_deref())
                .or(kinds.first().copied());
            if let Some(kind) = kind.filter(|_| kinds.len() > 1) {
                self.kind = choice(ui, "Kind to place", kind, kinds).or(Some(kind)).map(Into::into);
            }
            offer(
                ui,
                desk,
                kind.map(|kind| agents(kind, run)).unwrap_or_default(),
                "Define a kind first.",
            );
            heading(ui, "Nodes");
            offer(ui, desk, nodes(run), "Define an item first.");
            heading(ui, "Buildings");
            offer(ui, desk, buildings(run), "");
            heading(ui, "Zones");
            let zone = |buff: BuffId| {
                (
                    Stamp::Zone(run.names().of_buff(buff).into()),
                    (Sprite::Ring, palette::nth(buff.index())),
                )
            };
            offer(
                ui,
                desk,
                BuffId::first(world.buffs().len()).map(zone).collect(),
                "Define a buff first.",
            );
        });
    }

    fn terrain(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let (is_painting, mut is_taken) = (matches!(desk.tool, Tool::Paint(..)), false);
        let grounds = grounds(desk.run());
        if grounds.iter().all(|(name, _)| *name != self.ground) {
            self.ground = Self::default().ground;
        }
        ui.horizontal_wrapped(|ui| {
            for (name, colour) in grounds {
                if button(
                    ui,
                    icon(ui, (Sprite::Solid, colour)),
                    name,
                    is_painting && name == self.ground,
                ) {
                    (self.ground, is_taken) = (name.into(), true);
                }
            }
        });
        ui.horizontal_wrapped(|ui| {
            for (shape, name) in SHAPES {
                if ui.selectable_label(is_painting && shape == self.shape, name).clicked() {
                    (self.shape, is_taken) = (shape, true);
                }
            }
        });
        let has_width = is_painting && matches!(self.shape, Shape::Brush | Shape::Line);
        ui.spacing_mut().slider_width = 90.0;
        is_taken |=
            ui.add_enabled(has_width, Slider::new(&mut self.width, 1..=9).text("wide")).changed();
        if is_taken {
            desk.ask(Action::TakeTool(Tool::Paint(self.shape, self.ground.clone(), self.width)));
        }
    }
}

/// Painting gives a world without terrain the built-in ones.
fn grounds(run: &Run) -> Vec<(&str, Color32)> {
    match run.world().view().terrain().zip(ground_looks(run)) {
        Some((terrain, looks)) => terrain
            .grounds()
            .map(|(id, _)| (run.names().of_ground(id), looks[id.index()].colour))
            .collect(),
        None => GroundId::BUILT_IN.map(|name| (name, palette::GREY)).into(),
    }
}

/// One for each job, and one for each item and recipe that no job is for yet.
fn agents(kind: &str, run: &Run) -> Vec<Offer> {
    let (world, names) = (run.world().view(), run.names());
    let jobs = || JobId::first(world.jobs().len());
    let with = |job: Option<JobId>| Stamp::Agent {
        kind: kind.into(),
        job: job.map(|job| names.of_job(job).into()),
    };
    let worker = |trade, of: &str| {
        (Stamp::Worker { kind: kind.into(), trade, of: of.into() }, (Sprite::Head, Color32::WHITE))
    };
    let is_gathered =
        |item: &ItemId| world.jobs().iter().any(|job| job.items().any(|own| own == *item));
    let is_worked = |recipe: &RecipeId| {
        world.economy().is_some_and(|economy| {
            jobs().any(|job| economy.job_recipes(job).any(|own| own == *recipe))
        })
    };
    let gatherers = raw_items(run)
        .filter(|item| !is_gathered(item))
        .map(|item| worker("items", names.of_item(item)));
    let makers = recipes(run)
        .filter(|recipe| !is_worked(recipe))
        .map(|recipe| worker("recipes", names.of_recipe(recipe)));
    let employed = jobs().map(|job| (with(Some(job)), dress_of(job)));
    let mut offers = Vec::from_iter(employed.chain(gatherers).chain(makers));
    // The first click makes a worker's job, which has the same name, so its button stays where it is.
    offers.sort_by_cached_key(|(stamp, _)| stamp.name());
    offers.insert(0, (with(None), (Sprite::Head, Color32::WHITE)));
    offers
}

fn recipes(run: &Run) -> impl Iterator<Item = RecipeId> {
    RecipeId::first(run.world().view().economy().map_or(0, |economy| economy.recipes().len()))
}

/// Those that no recipe makes, or that a node has all the same.
fn raw_items(run: &Run) -> impl Iterator<Item = ItemId> {
    let world = run.world().view();
    let is_made = move |item| {
        world.economy().is_some_and(|economy| {
            economy.recipes().iter().any(|recipe| recipe.outputs().of(item) > 0)
        })
    };
    ItemId::first(world.items().len())
        .filter(move |&item| !is_made(item) || world.nodes().any(|node| node.item() == item))
}

fn nodes(run: &Run) -> Vec<Offer> {
    let looks = Look::of_items(run);
    raw_items(run)
        .map(|item| (Stamp::Node(run.names().of_item(item).into()), looks[item.index()].goods()))
        .collect()
}

fn buildings(run: &Run) -> Vec<Offer> {
    let plans =
        PlanId::first(run.world().view().economy().map_or(0, |economy| economy.plans().len()));
    let workshops = recipes(run).map(|recipe| {
        (Stamp::Workshop(run.names().of_recipe(recipe).into()), (Sprite::Cog, Color32::WHITE))
    });
    let sites = plans.map(|plan| {
        (Stamp::Site(run.names().of_plan(plan).into()), (Sprite::Scaffold, Color32::WHITE))
    });
    [(Stamp::Store, (Sprite::House, PAPER))].into_iter().chain(workshops).chain(sites).collect()
}

fn offer(ui: &mut Ui, desk: &mut Desk<'_>, offers: Vec<Offer>, if_none: &str) {
    if offers.is_empty() {
        ui.weak(if_none);
    }
    ui.horizontal_wrapped(|ui| {
        for (stamp, picture) in offers {
            // A worker's stamp becomes that of its job with the first click.
            let is_in_hand = matches!(desk.tool, Tool::Stamp(own) if own.name() == stamp.name());
            let picture = match stamp {
                Stamp::Agent { .. } | Stamp::Worker { .. } => icon(ui, picture).uv(HEAD),
                _ => icon(ui, picture),
            };
            if button(ui, picture, &stamp.name(), is_in_hand) {
                desk.ask(Action::TakeTool(if is_in_hand {
                    Tool::Select
                } else {
                    Tool::Stamp(stamp)
                }));
            }
        }
    });
}

fn icon(ui: &Ui, (sprite, tint): (Sprite, Color32)) -> Image<'static> {
    Image::new((sprite.texture(ui.ctx()).id(), Vec2::splat(16.0))).tint(tint)
}

fn button(ui: &mut Ui, picture: Image<'_>, text: &str, is_in_hand: bool) -> bool {
    ui.add(
        Button::image_and_text(picture, words::short(text))
            .selected(is_in_hand)
            .wrap_mode(egui::TextWrapMode::Extend),
    )
    .clicked()
}
