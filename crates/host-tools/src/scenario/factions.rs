//! `[factions]`: their names, and who commands them.

use thorp_core::{Faction, Issuer};

use super::{
    field::{Field, Fields, Result},
    values::Vocabulary,
};
use crate::{Names, text::quoted};

/// Each player that is listed, with its faction.
pub(super) type Players = Vec<(u8, Faction)>;

pub(super) fn read(root: &Fields<'_>, names: &mut Names) -> Result<Players> {
    let mut players = Players::new();
    for (name, field) in root.entries_of("factions")? {
        let table = field.table()?;
        table.allow(&[&["number", "players"]])?;
        if field.check_name(name)?.trim().parse::<f64>().is_ok_and(f64::is_finite) {
            return Err(field.error("the name of a faction must not be a number"));
        }
        let number = table.require("number")?;
        let faction = Faction(number.whole(0..=u8::MAX)?);
        if names.factions.iter().any(|&(_, other)| other == faction) {
            return Err(number.error(format_args!(
                "{} has this number already",
                quoted(&names.of_faction(faction))
            )));
        }
        names.factions.push((name.into(), faction));

        let Some(listed) = table.get("players") else { continue };
        let own = listed.set_of(|player| player.whole(0..=Issuer::LAST_PLAYER))?;
        if own.is_empty() {
            return Err(
                listed.error("list at least one player; a faction with a number above 15 has none")
            );
        }
        if let Some(&(player, other)) = players.iter().find(|(player, _)| own.contains(player)) {
            let other = quoted(&names.of_faction(other));
            return Err(listed.error(format_args!(
                "player {player} commands {other} already, and a player has one faction"
            )));
        }
        players.extend(own.into_iter().map(|player| (player, faction)));
    }
    Ok(players)
}

impl Vocabulary<'_> {
    /// A number, or a name of `[factions]`.
    pub(super) fn faction(&self, field: &Field<'_>) -> Result<Faction> {
        let known = &self.names.factions;
        match field
            .value
            .as_str()
            .filter(|it| !known.is_empty() && it.trim().parse::<u64>().is_err())
        {
            Some(name) => {
                Ok(known[field.find("faction", name, known.iter().map(|(name, _)| name))?].1)
            }
            None => field.whole(0..=u8::MAX).map(Faction),
        }
    }
}
