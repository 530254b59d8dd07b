//! The world at a glance, and who is idle for what reason.

use egui::{Button, CollapsingHeader, Grid, Id, Link, RichText, Ui, vec2};
use thorp_core::{Activity, Agent, AgentId, Faction, ItemId, Reason, economy::PlanId};
use thorp_tools::{
    Instruction,
    report::{self, Census},
    text::grouped,
};

use crate::{
    action::Action,
    design::Stamp,
    desk::Desk,
    map::Look,
    palette::{self, ALARM},
    panels::{
        fields,
        problems::agents_who,
        widgets::{bar, heading, links, picture, row},
    },
    session::Subject,
    tool::Tool,
    words,
};

/// More fields of a game's state are only counted.
const MOST_GAME_FIELDS: usize = 24;
const MOST_FACTIONS: usize = 8;

type AgentTest = fn(&Agent<'_>) -> bool;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk<'_>, is_over_a_game: bool) {
    let census = desk.session.census();
    ui.label(RichText::new(words::short(desk.run().title())).heading().strong());
    ui.horizontal_wrapped(|ui| {
        ui.label(format!("{} alive", grouped(census.alive())));
        let sorts: [(_, _, AgentTest); 2] = [
            (census.starving(), "starving", |it| it.is_starving()),
            (census.dead(), "dead", |it| !it.is_alive()),
        ];
        for (count, what, is_one) in sorts.into_iter().filter(|&(count, ..)| count > 0) {
            if ui
                .add(Link::new(RichText::new(format!("{} {what}", grouped(count))).color(ALARM)))
                .clicked()
            {
                desk.ask(Action::RevealAll(agents_who(&desk.world(), is_one)));
            }
        }
    });
    ui.weak(match is_over_a_game {
        true => "Right click anything in the game to inspect it.",
        false => {
            "Click anything on the map to inspect it, or drag a box. Right click to give an order."
        }
    });
    game(ui, desk);
    use_of_time(ui, census);
    stock(ui, desk, census);

    if !desk.world().items().is_empty() && ui.button("Find the bottleneck").clicked() {
        desk.ask(Action::ShowEconomy);
    }
    factions(ui, desk);
    if desk.world().economy().is_some() {
        sites(ui, desk, is_over_a_game);
        CollapsingHeader::new("Targets").show_unindented(ui, |ui| targets(ui, desk));
    }
    idle(ui, desk);
}

/// Only in a world that has several.
fn factions(ui: &mut Ui, desk: &mut Desk<'_>) {
    let factions = desk.session.factions();
    if factions.len() < 2 {
        return;
    }
    heading(ui, "Factions");
    Grid::new("factions").min_row_height(16.0).show(ui, |ui| {
        for &(faction, [alive, idle, dead]) in factions.iter().take(MOST_FACTIONS) {
            let name = words::short(&desk.names().of_faction(faction));
            ui.colored_label(palette::of_faction(faction.0), "⏹");
            if ui.link(format!("faction {name}")).on_hover_text("Select its agents").clicked() {
                desk.ask(Action::RevealAll(agents_who(&desk.world(), |agent| {
                    agent.faction() == faction
                })));
            }
            let counts = [(alive, "alive"), (idle, "idle"), (dead, "dead")];
            let counts = counts.iter().filter(|&&(count, what)| count > 0 || what == "alive");
            let text =
                Vec::from_iter(counts.map(|&(count, what)| format!("{} {what}", grouped(count))))
                    .join(", ");
            if ui.link(RichText::new(text).color(palette::PAPER)).on_hover_text("Plot it").clicked()
            {
                desk.ask(Action::Plot(Subject::Faction(faction.0)));
            }
            ui.end_row();
        }
    });
    if factions.len() > MOST_FACTIONS {
        ui.weak(format!("and {} more", factions.len() - MOST_FACTIONS));
    }
}

fn sites(ui: &mut Ui, desk: &mut Desk<'_>, is_over_a_game: bool) {
    let plans = desk
        .world()
        .economy()
        .filter(|_| !is_over_a_game)
        .map_or(0, |economy| economy.plans().len());
    if plans == 0 {
        return;
    }
    heading(ui, "Place a site");
    ui.horizontal_wrapped(|ui| {
        let names = desk.names();
        for plan in PlanId::first(plans).map(|plan| names.of_plan(plan)) {
            let tool = Tool::Stamp(Stamp::Site(plan.into()));
            if ui
                .add(
                    Button::new(format!("{} site", words::short(plan)))
                        .selected(*desk.tool == tool),
                )
                .clicked()
            {
                desk.ask(Action::TakeTool(if *desk.tool == tool { Tool::Select } else { tool }));
            }
        }
    });
}

/// Those of this player's faction. The admin's are for all.
fn targets(ui: &mut Ui, desk: &mut Desk<'_>) {
    let (world, player) =
        (desk.world(), desk.session.peer.as_ref().and_then(|peer| peer.seat().player()));
    let faction = player.and_then(|player| world.faction_of(player)).unwrap_or(Faction(0));
    for item in ItemId::first(world.items().len()) {
        let (name, target) = (
            desk.names().of_item(item),
            world.economy().and_then(|economy| economy.target(item, faction)),
        );
        let text = target.map(|units| units.to_string()).unwrap_or_default();
        if let Some(text) = row(ui, &words::short(name), |ui| {
            fields::hinted(ui, &format!("Target for {name}"), &text, "none", 70.0)
        }) {
            let command = Instruction::new("set-target").text("item", name);
            desk.give(if text.is_empty() { command } else { command.value("amount", text) });
        }
    }
}

/// While time runs, it keeps still under the pointer.
fn idle(ui: &mut Ui, desk: &mut Desk<'_>) {
    heading(ui, "Who is idle, and why");
    let (id, below) = (Id::new("idle"), ui.clip_rect().with_min_y(ui.cursor().top()));
    let is_held = desk.session.pace.is_playing() && ui.rect_contains_pointer(below);
    let held =
        ui.data_mut(|data| data.remove_temp::<Vec<(Reason, Vec<AgentId>)>>(id)).filter(|_| is_held);
    let idle = held.unwrap_or_else(|| desk.session.reasons.idle());
    if idle.is_empty() {
        ui.weak("Nobody, at this tick.");
    } else if ui.button("Show me one").on_hover_text("The next idle agent (I)").clicked() {
        desk.ask(Action::NextIdle);
    }
    for &(reason, ref agents) in &idle {
        ui.label(format!(
            "{}: {}",
            grouped(agents.len() as u64),
            words::reason(reason, desk.run())
        ));
        ui.indent(reason, |ui| ui.horizontal_wrapped(|ui| links(ui, desk, agents)));
    }
    ui.data_mut(|data| data.insert_temp(id, idle));
}

fn game(ui: &mut Ui, desk: &Desk<'_>) {
    let world = desk.world();
    let Some(name) = world.game_name() else { return };
    if let Some(fault) = world.game_fault() {
        ui.colored_label(ALARM, format!("The game has a fault: {fault}"));
    }
    let title = format!("The state of {}", words::short(name));
    CollapsingHeader::new(title).default_open(true).show(ui, |ui| {
        let fields = report::game_fields(&world);
        Grid::new("game").min_row_height(16.0).show(ui, |ui| {
            for field in fields.iter().take(MOST_GAME_FIELDS) {
                field.iter().for_each(|text| _ = ui.label(words::short(text)));
                ui.end_row();
            }
        });
        if fields.len() > MOST_GAME_FIELDS {
            ui.weak(format!("and {} more", grouped((fields.len() - MOST_GAME_FIELDS) as u64)));
        }
    });
}

fn use_of_time(ui: &mut Ui, census: &Census) {
    heading(ui, "Doing now");
    Grid::new("use of time").min_col_width(70.0).min_row_height(16.0).show(ui, |ui| {
        for &activity in Activity::ALL {
            let count = census.busy_with(activity);
            ui.label(activity.name());
            let share = count as f32 / census.alive().max(1) as f32;
            bar(ui, vec2(150.0, 9.0), share, palette::of_activity(activity));
            ui.label(grouped(count));
            ui.end_row();
        }
    });
}

fn stock(ui: &mut Ui, desk: &Desk<'_>, census: &Census) {
    let (items, looks): (Vec<ItemId>, _) =
        (census.stored_items().collect(), Look::of_items(desk.run()));
    if items.is_empty() {
        return;
    }
    heading(ui, "In the stores");
    Grid::new("stock").min_col_width(0.0).show(ui, |ui| {
        for pair in items.chunks(2) {
            for &item in pair {
                let (sprite, tint) = looks[item.index()].goods();
                picture(ui, sprite, tint, 20.0);
                let name = words::short(desk.names().of_item(item));
                let text = format!("{} {name}", grouped(census.stock(item)));
                ui.allocate_ui(vec2(110.0, 20.0), |ui| {
                    ui.set_width(110.0);
                    ui.add(egui::Label::new(text).truncate());
                });
            }
            ui.end_row();
        }
    });
}
