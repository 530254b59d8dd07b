//! All that is made from the list of extensions.

/// A line reads `Variant folder`. The folder has a call of [`extension!`](super::extension), and the
/// types `Reason` and `Invariant`. One `with_commands` also has `Command`, `Event` and `Key`.
macro_rules! extensions {
    (all { $($(#[$cfg:meta])* $variant:ident $module:ident,)* } with_commands { $($commanded:tt)* }) => {
        $($(#[$cfg])* pub mod $module;)*

        $crate::wire::plain_data! {
            /// Rules that a world has or lacks. It prints as its name.
            #[derive(PartialOrd, Ord, Hash)]
            #[non_exhaustive]
            pub enum Extension {
                $(#[doc = concat!("See [`", stringify!($module), "`].")] $(#[$cfg])* $variant,)*
            }
        }

        impl Extension {
            /// Every one.
            pub const ALL: &'static [Self] = &[$($(#[$cfg])* Self::$variant,)*];

            /// Its place in [`Self::ALL`].
            pub(crate) const fn index(self) -> usize {
                match self { $($(#[$cfg])* Self::$variant => self as usize,)* }
            }

            pub(crate) const fn layout(self) -> &'static Layout {
                match self { $($(#[$cfg])* Self::$variant => &$module::LAYOUT,)* }
            }

            /// What its columns take in a fixed storage.
            pub(crate) const fn bytes(self, capacity: &$crate::Capacity) -> u64 {
                match self { $($(#[$cfg])* Self::$variant => $module::bytes(capacity),)* }
            }
        }

        list::extensions!(@commands $($commanded)*);

        list::one_of! {
            /// Why an agent does what it does, by the rules of an extension. It prints as a phrase.
            #[derive(Hash)]
            ExtensionReason of Reason, in $crate::Reason { $($(#[$cfg])* $variant $module,)* }
            displayed
        }

        list::one_of! {
            /// Something that is true of every sound world with an extension. It prints how it is broken.
            #[doc(hidden)]
            ExtensionInvariant of Invariant { $($(#[$cfg])* $variant $module,)* }
            displayed
        }

        /// The columns of one extension, whatever its storage.
        pub(crate) enum AnyColumns<A: $crate::state::Access> {
            None(core::marker::PhantomData<A>),
            $($(#[$cfg])* $variant($module::Columns<A>),)*
        }

        impl AnyColumns<$crate::state::Shared<'_>> {
            /// It is not among the seams, so that only a program that calls for a diff links it.
            pub(crate) fn compare(
                &self,
                other: &AnyColumns<$crate::state::Shared<'_>>,
                comparer: &mut impl $crate::state::ColumnComparer,
            ) {
                match (self, other) {
                    $($(#[$cfg])* (Self::$variant(own), AnyColumns::$variant(other)) => {
                        own.compare(other, comparer);
                    })*
                    _ => {}
                }
            }
        }

        /// The extensions' part of a [`Heap`](crate::Heap).
        #[cfg(feature = "alloc")]
        #[derive(Clone)]
        pub(crate) struct HeapExtensions {
            $($(#[$cfg])* $module: Option<$module::OnHeap>,)*
            #[cfg(feature = "game")]
            pub(crate) hosted: Option<alloc::boxed::Box<dyn game::Hosted>>,
        }

        #[cfg(feature = "alloc")]
        impl HeapExtensions {
            /// `None` if there is no memory.
            pub(crate) fn new(capacity: &$crate::Capacity) -> Option<Self> {
                Some(Self {
                    $($(#[$cfg])* $module: match capacity.has(Extension::$variant) {
                        true => Some($module::OnHeap::new(capacity)?),
                        false => None,
                    },)*
                    #[cfg(feature = "game")]
                    hosted: None,
                })
            }
        }

        #[cfg(feature = "alloc")]
        impl Holders for HeapExtensions {
            fn holder(&self, extension: Extension) -> Option<&dyn Holder> {
                match extension { $($(#[$cfg])* Extension::$variant => Some(self.$module.as_ref()?),)* }
            }

            fn holder_mut(&mut self, extension: Extension) -> Option<&mut dyn Holder> {
                match extension { $($(#[$cfg])* Extension::$variant => Some(self.$module.as_mut()?),)* }
            }

            #[cfg(feature = "game")]
            fn game(&self) -> Option<&dyn game::Hosted> {
                self.hosted.as_deref()
            }

            #[cfg(feature = "game")]
            fn game_mut(&mut self) -> Option<(&mut dyn game::Hosted, &mut dyn Holder)> {
                Some((self.hosted.as_deref_mut()?, self.game.as_mut()?))
            }
        }
    };

    (@commands $($(#[$cfg:meta])* $variant:ident $module:ident,)*) => {
        impl Extension {
            pub(crate) fn verbs(self) -> &'static [$crate::schema::Verb] {
                match self { $($(#[$cfg])* Self::$variant => $module::Command::VERBS,)* _ => &[] }
            }
        }

        list::one_of! {
            /// A command of an extension.
            ExtensionCommand of Command, in $crate::Command { $($(#[$cfg])* $variant $module,)* }
            with_bytes
            const fn name(&self) -> &'static str;
            const fn needs_admin(&self) -> bool;
        }

        impl ExtensionCommand {
            pub(crate) fn subject(self) -> Option<$crate::Thing> {
                match self { $($(#[$cfg])* Self::$variant(own) => own.subject(),)* }
            }

            pub(crate) fn aimed_at(self, thing: $crate::Thing) -> Self {
                match self { $($(#[$cfg])* Self::$variant(own) => Self::$variant(own.aimed_at(thing)),)* }
            }

            pub(crate) fn each_argument(self, take: &mut dyn FnMut($crate::schema::Argument)) {
                match self { $($(#[$cfg])* Self::$variant(own) => own.each_argument(take),)* }
            }
        }

        list::one_of! {
            /// An event of an extension.
            ExtensionEvent of Event, in $crate::EventKind { $($(#[$cfg])* $variant $module,)* }
            const fn name(&self) -> &'static str;
        }

        impl ExtensionEvent {
            pub(crate) fn each_argument(self, take: &mut dyn FnMut(&'static str, $crate::schema::Argument)) {
                match self { $($(#[$cfg])* Self::$variant(own) => own.each_argument(take),)* }
            }
        }

        list::one_of! {
            /// A key of an extension's rules. It prints as the dotted key of a scenario.
            ExtensionKey of Key, in $crate::RuleKey { $($(#[$cfg])* $variant $module,)* }
            with_bytes displayed
            const fn domain(&self) -> $crate::Domain;
        }

        impl ExtensionKey {
            /// Those of every extension.
            #[doc(hidden)]
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                let keys = core::iter::empty();
                $($(#[$cfg])* let keys = keys.chain($module::Key::ALL.iter().copied().map(Self::$variant));)*
                keys
            }
        }
    };
}
pub(super) use extensions;

/// Defines an enum with each extension's type of one name. It stands in the `Extension` variant of
/// one of the core's enums, and gets what is listed after it: bytes, a display form, or functions
/// that it passes on.
macro_rules! one_of {
    (
        $(#[$meta:meta])* $name:ident of $inner:ident $(, in $outer:ty)? { $($list:tt)* }
        $($rest:tt)*
    ) => {
        list::one_of!(@enum $(#[$meta])* $name $inner ($($outer)?) { $($list)* });
        list::one_of!(@more $name $inner { $($list)* } $($rest)*);
    };

    (@enum $(#[$meta:meta])* $name:ident $inner:ident $outer:tt { $($(#[$cfg:meta])* $variant:ident $module:ident,)* }) => {
        $crate::wire::plain_data! {
            $(#[$meta])*
            #[non_exhaustive]
            pub enum $name {
                $(#[doc = concat!("See [`", stringify!($module), "`].")] $(#[$cfg])* $variant($module::$inner),)*
            }
        }

        impl $name {
            /// The one that it belongs to.
            pub const fn extension(&self) -> Extension {
                match *self { $($(#[$cfg])* Self::$variant(_) => Extension::$variant,)* }
            }
        }

        $($(#[$cfg])* list::one_of!(@convert $name $variant ($module::$inner) $outer);)*
    };

    (@convert $name:ident $variant:ident ($type:ty) ($($outer:ty)?)) => {
        impl From<$type> for $name {
            fn from(own: $type) -> Self {
                Self::$variant(own)
            }
        }

        impl TryFrom<$name> for $type {
            type Error = $name;

            #[allow(irrefutable_let_patterns, reason = "there may be only one extension")]
            fn try_from(any: $name) -> Result<Self, $name> {
                if let $name::$variant(own) = any { Ok(own) } else { Err(any) }
            }
        }

        $(impl From<$type> for $outer {
            fn from(own: $type) -> Self {
                Self::Extension(own.into())
            }
        })?
    };

    (@more $name:ident $inner:ident $list:tt) => {};

    (@more $name:ident $inner:ident { $($(#[$cfg:meta])* $variant:ident $module:ident,)* } with_bytes $($rest:tt)*) => {
        impl $crate::wire::Tagged for $name {
            fn tag(&self) -> u8 {
                self.extension().tag()
            }

            fn with_tag(tag: u8) -> Option<Self> {
                match Extension::with_tag(tag)? {
                    $($(#[$cfg])* Extension::$variant => Some(Self::$variant(<$module::$inner as $crate::wire::Blank>::BLANK)),)*
                    _ => None,
                }
            }
        }

        impl $crate::wire::Nested for $name {
            const WIDTH: usize = $crate::wire::widest(&[
                $($(#[$cfg])* <$module::$inner as $crate::wire::Wire>::WIDTH,)*
            ]);

            fn code(&mut self, coder: &mut impl $crate::wire::Coder) -> usize {
                use $crate::wire::Wire;
                match *self {
                    $($(#[$cfg])* Self::$variant(ref mut own) => {
                        own.code(coder);
                        <$module::$inner>::WIDTH
                    })*
                }
            }

            fn show(self, page: &mut $crate::wire::Page<'_>) -> core::fmt::Result {
                match self { $($(#[$cfg])* Self::$variant(own) => $crate::wire::Wire::show(own, page),)* }
            }
        }

        list::one_of!(@more $name $inner { $($(#[$cfg])* $variant $module,)* } $($rest)*);
    };

    (@more $name:ident $inner:ident { $($(#[$cfg:meta])* $variant:ident $module:ident,)* } displayed $($rest:tt)*) => {
        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                match *self { $($(#[$cfg])* Self::$variant(own) => own.fmt(f),)* }
            }
        }

        list::one_of!(@more $name $inner { $($(#[$cfg])* $variant $module,)* } $($rest)*);
    };

    (
        @more $name:ident $inner:ident { $($(#[$cfg:meta])* $variant:ident $module:ident,)* }
        const fn $function:ident(&self) -> $result:ty; $($rest:tt)*
    ) => {
        impl $name {
            pub(crate) const fn $function(&self) -> $result {
                match *self { $($(#[$cfg])* Self::$variant(own) => own.$function(),)* }
            }
        }

        list::one_of!(@more $name $inner { $($(#[$cfg])* $variant $module,)* } $($rest)*);
    };
}
pub(super) use one_of;
