//! How a scenario wants its items and kinds shown. No rule reads this.

use serde::{Deserialize, Serialize};
use thorp_core::{ItemId, KindId};

use super::Names;

/// The `picture` and the `colour` of an item or a kind, each if the scenario gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Look {
    /// Any name. The viewer knows some, and a game may have its own.
    pub picture: Option<String>,
    /// Red, green and blue, in sRGB.
    pub colour: Option<[u8; 3]>,
}

/// By id. Each list ends with the last entry that has a look.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Looks {
    pub(crate) items: Vec<Look>,
    pub(crate) kinds: Vec<Look>,
}

impl Looks {
    pub(super) fn are_none(&self) -> bool {
        *self == Self::default()
    }
}

static NONE: Look = Look { picture: None, colour: None };

impl Names {
    /// How an item is to be shown.
    pub fn look_of_item(&self, item: ItemId) -> &Look {
        self.looks.items.get(item.index()).unwrap_or(&NONE)
    }

    /// How the agents of a kind are to be shown.
    pub fn look_of_kind(&self, kind: KindId) -> &Look {
        self.looks.kinds.get(kind.index()).unwrap_or(&NONE)
    }
}
