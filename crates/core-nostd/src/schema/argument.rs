//! The values that the fields of commands and events have.

use crate::{
    AgentId, BuffId, Command, Death, Domain, Faction, Interrupt, Issuer, ItemId, JobId, KindId,
    Meter, NodeId, NodeKey, Num, Point, Rate, Refusal, RuleKey, Stat, StoreId, Thing, TicketId,
    Ticks, Value,
};
#[cfg(feature = "extensions")]
use crate::{
    economy::{Jobs, PlanId, RecipeId, StoreKey},
    terrain::{Area, GroundId},
};

/// What a [`Thing`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "they are the variants of `Thing`")]
pub enum ThingSort {
    Agent,
    Node,
    Store,
}

impl ThingSort {
    /// That of `thing`.
    pub const fn of(thing: Thing) -> Self {
        match thing {
            Thing::Agent(_) => Self::Agent,
            Thing::Node(_) => Self::Node,
            Thing::Store(_) => Self::Store,
        }
    }

    /// The key by which a scenario or JSON names a thing of this sort.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Agent => "agent",
            Self::Node => "node",
            Self::Store => "store",
        }
    }
}

/// The type of a command's field.
pub(crate) trait FieldType: Copy + Into<Argument> {
    const SORT: FieldSort;
    const IS_OPTION: bool = false;

    fn from_argument(argument: Argument) -> Option<Self>;

    /// The thing that it names.
    #[inline(always)]
    fn thing(self) -> Option<Thing> {
        None
    }

    /// Names `thing` instead, if it can name one of that sort.
    fn aim_at(&mut self, _: Thing) {}
}

macro_rules! arguments {
    (
        in commands { $(#[$doc:meta] $(#[$cfg:meta])? $variant:ident($type:ty),)* }
        in events alone { $($(#[$event_doc:meta])* $in_event:ident($event_type:ty),)* }
    ) => {
        /// What a field of a command holds.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FieldSort {
            /// A thing of one of these sorts.
            Thing(&'static [ThingSort]),
            /// Which way to go. Its argument is an [`Argument::Place`].
            Direction,
            $(#[$doc] $(#[$cfg])? $variant,)*
        }

        /// The value of a field of a command or an event.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Argument {
            /// An optional field that is empty.
            None,
            /// An agent, a node or a store.
            Thing(Thing),
            /// The name of why something ended.
            Cause(&'static str),
            $(#[$doc] $(#[$cfg])? $variant($type),)*
            $($(#[$event_doc])* $in_event($event_type),)*
        }

        arguments!(@from Thing(Thing) $($(#[$cfg])? $variant($type))* $($in_event($event_type))*);
        $($(#[$cfg])? impl FieldType for $type {
            const SORT: FieldSort = FieldSort::$variant;

            fn from_argument(argument: Argument) -> Option<Self> {
                if let Argument::$variant(value) = argument { Some(value) } else { None }
            }
        })*
    };

    (@from $($(#[$cfg:meta])? $variant:ident($type:ty))*) => {$(
        $(#[$cfg])?
        impl From<$type> for Argument {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

arguments! {
    in commands {
        /// A place.
        Place(Point),
        /// An item.
        Item(ItemId),
        /// A buff.
        Buff(BuffId),
        /// A kind.
        Kind(KindId),
        /// A job.
        Job(JobId),
        /// A faction.
        Faction(Faction),
        /// Yes or no.
        Flag(bool),
        /// A whole number that is not below zero.
        Units(u32),
        /// A rank.
        Priority(i16),
        /// Any whole number.
        Whole(i64),
        /// Points of a meter, not below zero.
        Points(Num),
        /// A rate that is not below zero.
        Rate(Rate),
        /// A duration.
        Duration(Ticks),
        /// A meter.
        Meter(Meter),
        /// A stat.
        Stat(Stat),
        /// A key of a node.
        NodeKey(NodeKey),
        /// A key of a rule.
        Rule(RuleKey),
        /// A value for the stat or the key in the field before it.
        Setting(Value),
        /// A ground.
        #[cfg(feature = "extensions")]
        Ground(GroundId),
        /// A tile or a rectangle of them. Its key is `at` or `within`.
        #[cfg(feature = "extensions")]
        Area(Area),
        /// A recipe.
        #[cfg(feature = "extensions")]
        Recipe(RecipeId),
        /// A plan.
        #[cfg(feature = "extensions")]
        Plan(PlanId),
        /// A key of a store.
        #[cfg(feature = "extensions")]
        StoreKey(StoreKey),
        /// Several jobs, best first.
        #[cfg(feature = "extensions")]
        Jobs(Jobs),
    }
    in events alone {
        /// A ticket.
        Ticket(TicketId),
        /// Who gave a command.
        Issuer(Issuer),
        /// A command.
        Command(Command),
        /// Why it was refused.
        Refusal(Refusal),
    }
}

impl Argument {
    /// What an [`Argument::Setting`] that follows it accepts.
    pub fn domain(self) -> Option<Domain> {
        match self {
            Self::Stat(stat) => Some(stat.domain()),
            Self::NodeKey(key) => Some(key.domain()),
            Self::Rule(key) => Some(key.domain()),
            #[cfg(feature = "extensions")]
            Self::StoreKey(key) => Some(key.domain()),
            _ => None,
        }
    }
}

macro_rules! ids {
    ($($variant:ident($type:ty))*) => {$(
        impl From<$type> for Argument {
            fn from(id: $type) -> Self {
                Self::Thing(id.into())
            }
        }

        impl FieldType for $type {
            const SORT: FieldSort = FieldSort::Thing(&[ThingSort::$variant]);

            fn from_argument(argument: Argument) -> Option<Self> {
                if let Argument::Thing(Thing::$variant(id)) = argument { Some(id) } else { None }
            }

            #[inline(always)]
            fn thing(self) -> Option<Thing> {
                Some(self.into())
            }

            fn aim_at(&mut self, thing: Thing) {
                *self = Self::from_argument(thing.into()).unwrap_or(*self);
            }
        }
    )*};
}
ids!(Agent(AgentId) Node(NodeId) Store(StoreId));

impl FieldType for Thing {
    const SORT: FieldSort =
        FieldSort::Thing(&[ThingSort::Agent, ThingSort::Node, ThingSort::Store]);

    fn from_argument(argument: Argument) -> Option<Self> {
        if let Argument::Thing(thing) = argument { Some(thing) } else { None }
    }

    #[inline(always)]
    fn thing(self) -> Option<Thing> {
        Some(self)
    }

    fn aim_at(&mut self, thing: Thing) {
        *self = thing;
    }
}

impl<T: FieldType> FieldType for Option<T> {
    const SORT: FieldSort = T::SORT;
    const IS_OPTION: bool = true;

    fn from_argument(argument: Argument) -> Option<Self> {
        T::from_argument(argument).map(Some)
    }
}

impl<T: Into<Self>> From<Option<T>> for Argument {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

impl From<Death> for Argument {
    fn from(cause: Death) -> Self {
        Self::Cause(cause.name())
    }
}

impl From<Interrupt> for Argument {
    fn from(cause: Interrupt) -> Self {
        Self::Cause(cause.name())
    }
}
