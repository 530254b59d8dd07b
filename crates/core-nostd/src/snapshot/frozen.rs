//! The widths of the first format. They never change, so that a world without extensions keeps its
//! bytes and its hashes. What a new rule needs goes in the columns of an extension.

use crate::{
    Buff, Item, Job, Kind, Ledger, RuleKey, Value, Zone,
    errand::Errand,
    state::{
        Header, Mind, NodeState, OwnStat, Pocket, Shelf, Status, StoreState, TimedBuff, Vitals,
        Work,
    },
    wire::Wire,
};

macro_rules! frozen {
    ($($record:ident $width:literal,)*) => {
        $(const _: [(); $width] = [(); $record::WIDTH];)*
    };
}

frozen! {
    Header 151, Item 68, Ledger 48, Buff 177, Kind 180, Job 32, Zone 13,
    Status 9, Vitals 28, Mind 32, Errand 10, Work 34, Pocket 7, TimedBuff 6, OwnStat 13,
    NodeState 65, StoreState 23, Shelf 24,
    // A command has more fields after these.
    RuleKey 3, Value 9,
}
