//! The log as people read it.

use thorp_core::{EventKind, economy, extension::ExtensionEvent, terrain};
use thorp_tools::{Instruction, Run, text::grouped};

use super::{Entry, Happening};
use crate::words::{goods, issuer, name, point, short, spaced};

/// One line of the log.
pub(crate) fn log_line(entry: &Entry, run: &Run) -> String {
    let kind = match entry.what {
        Happening::Command(issuer, command) => {
            return format!("Command: {}", Instruction::of(issuer, command, run).in_words());
        }
        Happening::Event(kind) => kind,
    };
    let goods = |amount, item| goods(amount, item, run);
    let at = |word| entry.site().map_or(String::new(), |it| format!(" {word} {}", name(it, run)));
    let buff = |buff| short(run.names().of_buff(buff));

    use EventKind::*;
    let deed = match kind {
        // It may also be to haul, to craft or to build.
        JobAssigned { item, node: None, .. } if run.world().view().economy().is_some() => {
            format!("took a ticket for {}", short(run.names().of_item(item)))
        }
        JobAssigned { item, amount, node: None, .. } => {
            format!("set out to deliver {}", goods(amount, item))
        }
        JobAssigned { item, amount, .. } => {
            format!("set out for {}{}", goods(amount, item), at("at"))
        }
        JobDelivered { item, amount, .. } => {
            format!("delivered {}{}", goods(amount, item), at("to"))
        }
        JobCompleted { .. } => "completed a ticket".into(),
        JobInterrupted { cause, .. } => format!("was interrupted: {}", spaced(cause.name())),
        Ate { item, .. } => format!("ate {}{}", goods(1, item), at("at")),
        StarvingBegan { .. } => "began to starve".into(),
        StarvingEnded { .. } => "stopped starving".into(),
        BuffBegan { buff: id, .. } => format!("got the buff {}", buff(id)),
        BuffEnded { buff: id, .. } => format!("lost the buff {}", buff(id)),
        Died { cause, .. } => format!("died of {cause}"),
        Revived { .. } => "was revived".into(),
        Spawned { .. } => "was spawned".into(),
        Removed { .. } => "was removed".into(),
        GoodsLost { item, amount, .. } => format!("lost {}", goods(amount, item)),
        CommandRejected { issuer, command, refusal, .. } => {
            let command = Instruction::of(issuer, command, run).in_words();
            return format!("Refused: {command}; {refusal}");
        }
        Custom { issuer: by, tag, value, .. } => {
            return format!("Custom event of {}: tag {tag}, value {value}", issuer(by));
        }
        Extension(ExtensionEvent::Terrain(terrain::Event::Painted { ground, tiles, .. })) => {
            let (noun, ground) =
                (if tiles == 1 { "tile" } else { "tiles" }, run.names().of_ground(ground));
            return format!("{} {noun} became {}", grouped(tiles), short(ground));
        }
        Extension(ExtensionEvent::Terrain(terrain::Event::Displaced { to, .. })) => {
            format!("was moved off a blocked tile, to {}", point(to))
        }
        Extension(ExtensionEvent::Economy(event)) => economy_deed(event, &at, run),
        other => spaced(other.name()) + &at("at"),
    };
    format!("{} {deed}", entry.subject().map(|thing| name(thing, run)).unwrap_or_default())
}

/// `at` gives the store, after a word.
fn economy_deed(event: economy::Event, at: &dyn Fn(&'static str) -> String, run: &Run) -> String {
    use economy::Event::*;
    let (recipe, plan) =
        (|id| short(run.names().of_recipe(id)), |id| short(run.names().of_plan(id)));
    match event {
        BatchBegan { recipe: id, .. } => format!("began a batch of {}{}", recipe(id), at("at")),
        BatchMade { recipe: id, .. } => format!("made a batch of {}", recipe(id)),
        PickedUp { item, amount, .. } => {
            format!("picked up {}{}", goods(amount, item, run), at("at"))
        }
        SitePlaced { plan: id, .. } => format!("was placed as a site for {}", plan(id)),
        SiteFinished { .. } => "was built".into(),
        SiteCancelled { .. } => "was cancelled".into(),
        _ => unreachable!("the viewer is released with the core"),
    }
}
