//! The names and the signs of grounds.

use serde::{Deserialize, Serialize};
use thorp_core::{View, terrain::GroundId};

use super::Names;

/// In the order of [`GroundId::BUILT_IN`].
const BUILT_IN_SIGNS: [char; GroundId::BUILT_IN.len()] = ['.', '=', ',', '#', '~'];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroundName {
    pub(crate) name: String,
    pub(crate) sign: Option<char>,
}

impl GroundName {
    pub(crate) fn built_in() -> impl Iterator<Item = Self> {
        let both = GroundId::BUILT_IN.into_iter().zip(BUILT_IN_SIGNS);
        both.map(|(name, sign)| Self { name: name.into(), sign: Some(sign) })
    }

    /// One for each id up to the world's last, with numbers from 1 past the built-in ones.
    pub(super) fn numbered(world: &View<'_>) -> Vec<Self> {
        let ids = world.terrain().into_iter().flat_map(|terrain| terrain.grounds());
        let count = ids.map(|(id, _)| id.index() + 1).max().unwrap_or(0);
        let numbers = GroundId::BUILT_IN.len() + 1..;
        let added = numbers.map(|number| Self { name: format!("ground-{number}"), sign: None });
        Self::built_in().chain(added).take(count).collect()
    }
}

impl Names {
    /// The ground with this name. A world without terrain has none.
    pub fn ground(&self, name: &str) -> Option<GroundId> {
        GroundId::from_index(self.grounds.iter().position(|ground| ground.name == name)?)
    }

    /// The name of a ground.
    pub fn of_ground(&self, ground: GroundId) -> &str {
        self.grounds.get(ground.index()).map_or("?", |ground| &ground.name)
    }

    /// The character that stands for a ground in a text map, if it has one.
    pub fn sign_of_ground(&self, ground: GroundId) -> Option<char> {
        self.grounds.get(ground.index())?.sign
    }

    pub(crate) fn all_grounds(&self) -> impl Iterator<Item = GroundId> + Clone + use<> {
        (0..self.grounds.len()).filter_map(GroundId::from_index)
    }
}
