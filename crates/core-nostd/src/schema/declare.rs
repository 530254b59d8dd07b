//! One list gives commands, or events, their enum, names and schema, and commands their bytes.

/// Defines an enum of commands. A line reads `TAG Variant "name" by WHO { fields }`, and `WHO` is
/// `Player` or `Admin`.
///
/// A field reads `name "key": Type as Sort [Sorts] = default`. The key is needed only where it is not the
/// name, the sort only where it is not the type's, the sorts only for a `Thing` that cannot be all three, and the default only for a field
/// that may be left out. A command acts on the first thing that it names.
macro_rules! commands {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[doc = $doc:literal])* $tag:literal $variant:ident $text:literal by $who:ident {
                $($field:ident $($key:literal)?: $type:ty $(as $as_sort:ident)? $([$($sort:ident),*])? $(= $default:expr)?),*
            })*
        }
        $(else { $(#[$nested_meta:meta])* $nested:ident($nested_type:ty) })?
    ) => {
        $crate::wire::plain_data! {
            $(#[$meta])*
            #[non_exhaustive]
            #[allow(missing_docs, reason = "each variant's text describes its fields")]
            pub enum $name {
                $($(#[doc = $doc])* $variant { $($field: $type),* },)*
                $($(#[$nested_meta])* $nested($nested_type),)?
            }
        }

        $crate::wire::wire_enum!($name {
            $($tag => $variant { $($field: $type),* },)*
            $(.. $nested($nested_type))?
        });

        const _: () = {
            use $crate::schema::{Argument, Field, FieldType, Verb};

            impl $name {
                pub(crate) const VERBS: &[Verb] = &[$(Verb {
                    name: $text,
                    summary: concat!($($doc),*).trim_ascii(),
                    needs_admin: $crate::schema::commands!(@is_admin $who),
                    fields: &[$(Field {
                        key: [$($key,)? stringify!($field)][0],
                        sort: [
                            $($crate::schema::FieldSort::$as_sort,)?
                            $($crate::schema::FieldSort::Thing(&[$($crate::schema::ThingSort::$sort),*]),)?
                            <$type as FieldType>::SORT,
                        ][0],
                        is_optional: [$({ let _: $type = $default; true },)? false][0],
                        may_be_none: <$type as FieldType>::IS_OPTION,
                    }),*],
                    make: |arguments| {
                        $(let $field = match arguments.next()? {
                            $(Argument::None => $default,)?
                            argument => <$type as FieldType>::from_argument(argument)?,
                        };)*
                        Some(Self::$variant { $($field),* }.into())
                    },
                }),*];

                /// Its `do` in scenarios and JSON.
                pub const fn name(&self) -> &'static str {
                    match *self {
                        $(Self::$variant { .. } => $text,)*
                        $(Self::$nested(nested) => nested.name(),)?
                    }
                }

                /// Whether only [`Issuer::Admin`](crate::Issuer::Admin) may give it.
                pub const fn needs_admin(&self) -> bool {
                    match *self {
                        $(Self::$variant { .. } => $crate::schema::commands!(@is_admin $who),)*
                        $(Self::$nested(nested) => nested.needs_admin(),)?
                    }
                }

                /// The thing that it acts on, if there is one: the first that it names.
                pub fn subject(self) -> Option<$crate::Thing> {
                    match self {
                        $(Self::$variant { $($field),* } => {
                            $(if let Some(thing) = $field.thing() {
                                return Some(thing);
                            })*
                            None
                        })*
                        $(Self::$nested(nested) => nested.subject(),)?
                    }
                }

                /// The same command for another thing: each field that can name `thing` does.
                #[must_use]
                #[allow(unreachable_code, reason = "a build may have no extension")]
                pub fn aimed_at(mut self, thing: $crate::Thing) -> Self {
                    match &mut self {
                        $(Self::$variant { $($field),* } => { $($field.aim_at(thing);)* })*
                        $(Self::$nested(nested) => *nested = nested.aimed_at(thing),)?
                    }
                    self
                }

                /// Shows `take` the value of each of the fields that its verb has.
                pub(crate) fn each_argument(self, take: &mut dyn FnMut(Argument)) {
                    match self {
                        $(Self::$variant { $($field),* } => { $(take($field.into());)* })*
                        $(Self::$nested(nested) => nested.each_argument(take),)?
                    }
                }
            }
        };
    };

    (@is_admin Admin) => { true };
    (@is_admin Player) => { false };
}
pub(crate) use commands;

/// Defines an enum of events. A line reads `Variant "name" { fields }`.
macro_rules! events {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[doc = $doc:literal])* $variant:ident $text:literal { $($field:ident: $type:ty),* })*
        }
        $(else { $(#[$nested_meta:meta])* $nested:ident($nested_type:ty) })?
    ) => {
        $crate::wire::plain_data! {
            $(#[$meta])*
            #[non_exhaustive]
            #[allow(missing_docs, reason = "each variant's text describes its fields")]
            pub enum $name {
                $($(#[doc = $doc])* #[non_exhaustive] $variant { $($field: $type),* },)*
                $($(#[$nested_meta])* $nested($nested_type),)?
            }
        }

        impl $name {
            /// The name of each sort, without those of extensions.
            #[doc(hidden)]
            pub const NAMES: &[&str] = &[$($text),*];

            /// Its name in JSON.
            pub const fn name(&self) -> &'static str {
                match *self {
                    $(Self::$variant { .. } => $text,)*
                    $(Self::$nested(nested) => nested.name(),)?
                }
            }

            /// Shows `take` the name and the value of each field.
            #[doc(hidden)]
            pub fn each_argument(self, take: &mut dyn FnMut(&'static str, $crate::schema::Argument)) {
                match self {
                    $(Self::$variant { $($field),* } => { $(take(stringify!($field), $field.into());)* })*
                    $(Self::$nested(nested) => nested.each_argument(take),)?
                }
            }
        }
    };
}
pub(crate) use events;
