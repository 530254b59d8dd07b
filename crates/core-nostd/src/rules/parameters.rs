//! One list gives a table its fields, keys, domains, setters and bytes.

/// Defines `$name` with a field for each key of `$key`, after its `hidden` fields.
///
/// A line reads `Key "name" field: Type as SetterArgument, LeastValue;`. Keys are encoded by their
/// place in the list, so new ones go last.
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        pub struct $name:ident { $($hidden:ident: $hidden_type:ty,)* }

        $(#[$key_meta:meta])*
        pub enum $key:ident {
            $($(#[$doc:meta])* $variant:ident $text:literal $field:ident: $type:ty as $argument:ty, $least:ident;)*
        }

        $(after each setter: $after:ident)?
    ) => {
        $crate::wire::record! {
            $(#[$meta])*
            #[must_use]
            pub struct $name {
                $(pub(crate) $hidden: $hidden_type,)*
                $(pub(crate) $field: $type,)*
            }
        }

        $crate::wire::named_enum! {
            $(#[$key_meta])*
            pub enum $key {
                $($(#[$doc])* $variant = $text,)*
            }
        }

        impl $key {
            /// The values that it accepts.
            pub const fn domain(self) -> $crate::Domain {
                match self {
                    $(Self::$variant => $crate::Domain::of::<$type>($crate::rules::Least::$least),)*
                }
            }
        }

        impl $name {
            $(
                $(#[$doc])*
                pub fn $field(mut self, value: $argument) -> Self {
                    self.$field = value.into();
                    self.after_setting($key::$variant);
                    self
                }
            )*

            /// The value of one key.
            pub fn get(&self, key: $key) -> $crate::Value {
                { *self }.setting(key).value()
            }

            /// Changes one key, if `value` is in its domain.
            pub fn set(&mut self, key: $key, value: $crate::Value) -> Result<(), $crate::Invalid> {
                key.domain().check(value)?;
                self.setting(key).assign(&value)?;
                self.after_setting(key);
                Ok(())
            }

            #[inline]
            fn setting(&mut self, key: $key) -> &mut dyn $crate::rules::Setting {
                match key {
                    $($key::$variant => &mut self.$field,)*
                }
            }

            fn after_setting(&mut self, _key: $key) {
                $(self.$after(_key);)?
            }

            fn check_domains(&self) -> Result<(), ($key, $crate::Invalid)> {
                $key::ALL.iter().try_for_each(|&key| {
                    key.domain().check(self.get(key)).map_err(|invalid| (key, invalid))
                })
            }
        }
    };
}
pub(crate) use parameters;
