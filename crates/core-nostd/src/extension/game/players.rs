//! Co-op: which faction each player commands.

use crate::{
    BuildError, Builder, Faction, Issuer, Refusal, Storage,
    state::{Access, State},
    wire::record,
};

record! {
    pub(crate) struct Players {
        /// By player. One with none has the faction of its number, unless that was given to others.
        faction: [Option<Faction>; Issuer::LAST_PLAYER as usize + 1],
    }
}

impl Players {
    pub(crate) fn faction_of(&self, player: u8) -> Option<Faction> {
        let own = Some(Faction(player));
        self.faction.get(usize::from(player))?.or(own.filter(|_| !self.faction.contains(&own)))
    }
}

impl<A: Access> State<A> {
    pub(crate) fn players(&self) -> Option<&Players> {
        self.game_columns()?.players.first()
    }
}

impl<S: Storage> Builder<'_, S> {
    /// Has these players command a faction, in place of the one with its number. A player commands only
    /// one faction.
    pub fn players(&mut self, faction: Faction, players: &[u8]) -> Result<(), BuildError> {
        if players.iter().any(|&player| player > Issuer::LAST_PLAYER) {
            return Err(Refusal::UnknownPlayer.into());
        }
        self.add_game_extension(0)?;
        self.edit(|sim| {
            let Some(columns) = sim.game_mut() else { return };
            players
                .iter()
                .for_each(|&it| columns.players[0].faction[usize::from(it)] = Some(faction));
        });
        Ok(())
    }
}
