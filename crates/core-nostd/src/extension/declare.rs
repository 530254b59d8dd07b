//! One list gives an extension its layout, its columns and both its storages, so that the save, the
//! hash, the diff and the copy cannot forget a column.

/// Declares an extension in its folder; `terrain/mod.rs` and `economy/mod.rs` show every part.
///
/// Columns are listed as in `state/columns.rs`, and may also go by the extension's own tables. The
/// storage has a parameter for each table that they name, and may have one for a constant, with a
/// condition after `where`. `tickets` is only for an extension with an
/// errand, and names the three columns of [`Tickets`](super::Tickets). `answers` names a trait of the
/// core's that its storages implement. A removed thing's `state` is blanked, but not what is `derived`.
///
/// `lasting` columns are large and seldom change. A copy skips them while their version is the same,
/// and the hash leaves them out, so the extension must keep a digest in its `state`, and compare them
/// itself. They outlive the world, so a new one must fill them, and a load that changes one blanks
/// the version. `scratch` columns are never copied.
macro_rules! extension {
    (
        $variant:ident $name:literal, number $number:literal, version $version:literal;
        rules by $behaviour:ty;
        columns by $get:ident, $get_mut:ident;
        $(#[$meta:meta])*
        pub struct $storage:ident<$($capacity:ident $(= $default:literal)?),*> $(where $fits:expr)?;
        tables { $($table:ident $table_name:literal at most $most:expr,)* }
        $(constants { $($constant:ident),* })?
        state { $($tag:literal { $($column:ident: $type:ty [$rows:ident, $each:ident],)* })+ }
        derived { $($derived:tt)* }
        $(lasting by $lasting_version:ident, compared by $compare_lasting:ident {
            $lasting_tag:literal { $lasting:ident: $lasting_type:ty [$lasting_rows:ident, ONE], }
            derived { $($lasting_derived:tt)* }
        })?
        $(scratch { $($scratch:tt)* })?
        $(tickets { $reservations:ident, $links:ident, $tops:ident })?
        $(answers $questions:path, by $ask:ident $(, $ask_mut:ident)?;)?
    ) => {
        mod dim {
            pub(super) use $crate::state::dim::*;

            #[allow(dead_code, non_camel_case_types, clippy::upper_case_acronyms, reason = "it only counts them")]
            enum Place { $($table,)* }
            $(pub(super) const $table: Dim =
                Dim::Own($crate::extension::Extension::$variant, Place::$table as usize);)*
            $($(pub(super) const $constant: Dim = Dim::Constant(super::$constant as u32);)*)?
        }

        pub(super) const LAYOUT: $crate::extension::Layout = $crate::extension::Layout {
            name: $name,
            number: $number,
            version: $version,
            tables: &[$($crate::extension::TableLimit { name: $table_name, most: $most },)*],
            sections: &[$($crate::state::Section {
                tag: *$tag,
                bytes: |used| {
                    0 $(+ used.cells(dim::$rows, dim::$each) * <$type as $crate::wire::Wire>::WIDTH as u64)*
                },
            },)+ $($crate::state::Section {
                tag: *$lasting_tag,
                bytes: |used| {
                    used.cells(dim::$lasting_rows, dim::ONE) * <$lasting_type as $crate::wire::Wire>::WIDTH as u64
                },
            })?],
        };

        impl<A: $crate::state::Access> $crate::state::State<A> {
            /// `None` in a world without the extension.
            fn $get(&self) -> Option<Columns<$crate::state::Shared<'_>>> {
                match self.columns_of($crate::extension::Extension::$variant) {
                    $crate::extension::AnyColumns::$variant(columns) => Some(columns),
                    _ => None,
                }
            }
        }

        impl $crate::state::Sim<'_> {
            fn $get_mut(&mut self) -> Option<Columns<$crate::state::Unique<'_>>> {
                match self.holder_mut($crate::extension::Extension::$variant)?.columns_mut() {
                    $crate::extension::AnyColumns::$variant(columns) => Some(columns),
                    _ => None,
                }
            }
        }

        impl Columns<$crate::state::Shared<'_>> {
            pub(super) fn compare(
                &self,
                other: &Columns<$crate::state::Shared<'_>>,
                comparer: &mut impl $crate::state::ColumnComparer,
            ) {
                $($(
                    let name = concat!($name, ".", stringify!($column));
                    comparer.column(name, [dim::$rows, dim::$each], [self.$column, other.$column]);
                )*)+
                $(self.$compare_lasting(other, comparer);)?
            }
        }

        $crate::extension::extension!(@storages
            $variant $(#[$meta])* $storage [$($capacity $(= $default)?,)*] [$($fits)?] [$($table)*]
            { $($($column: $type [$rows, $each],)*)+ $($derived)* }
            [$($lasting_version)?] { $($lasting: $lasting_type [$lasting_rows, ONE], $($lasting_derived)*)? }
            { $($($scratch)*)? }
            {
                $(
                    fn $ask(&self) -> Option<&dyn $questions> {
                        Some(self)
                    }

                    $(fn $ask_mut(&mut self) -> Option<&mut dyn $questions> {
                        Some(self)
                    })?
                )?

                fn blank_row(&mut self, table: $crate::Table, row: usize, rows: &Capacity) {
                    $($(if dim::$rows == dim::Dim::Table(table) {
                        let width = rows.size(dim::$each) as usize;
                        self.$column.cells_mut()[row * width..][..width].fill(Blank::BLANK);
                    })*)+
                }

                fn seams(&self) -> &'static $crate::extension::Seams {
                    const { &$crate::extension::Seams::of::<$behaviour>() }
                }

                fn tickets(&self) -> Option<$crate::extension::Tickets<$crate::state::Shared<'_>>> {
                    None $(.or(Some($crate::extension::Tickets {
                        reservations: self.$reservations.cells(),
                        links: self.$links.cells(),
                        tops: self.$tops.cells(),
                    })))?
                }

                fn tickets_mut(&mut self) -> Option<$crate::extension::Tickets<$crate::state::Unique<'_>>> {
                    None $(.or(Some($crate::extension::Tickets {
                        reservations: self.$reservations.cells_mut(),
                        links: self.$links.cells_mut(),
                        tops: self.$tops.cells_mut(),
                    })))?
                }

                fn write_section(&self, tag: Tag, used: &Capacity, out: &mut $crate::snapshot::Pieces<'_>) {
                    $(if tag == *$tag {
                        $(out.column(&self.$column.cells()[..used.len(dim::$rows, dim::$each)]);)*
                    })+
                    $(if tag == *$lasting_tag && !out.is_for_hash {
                        out.column(&self.$lasting.cells()[..used.len(dim::$lasting_rows, dim::ONE)]);
                    })?
                }

                fn read_section(&mut self, tag: Tag, used: &Capacity, fields: &mut $crate::wire::Fields<'_>) {
                    $(if tag == *$tag {
                        $(fields.column(&mut self.$column.cells_mut()[..used.len(dim::$rows, dim::$each)]);)*
                    })+
                    $(if tag == *$lasting_tag {
                        for cell in &mut self.$lasting.cells_mut()[..used.len(dim::$lasting_rows, dim::ONE)] {
                            let read = $crate::wire::Wire::take(fields);
                            if core::mem::replace(cell, read) != read {
                                self.$lasting_version.cells_mut().fill(Blank::BLANK);
                            }
                        }
                    })?
                }
            }
        );
    };

    (@storages
        $variant:ident $(#[$meta:meta])* $storage:ident [$($capacity:ident $(= $default:literal)?,)*] [$($fits:expr)?] [$($table:ident)*]
        { $($column:ident: $type:ty [$rows:ident, $each:ident],)* }
        [$($version:ident)?] { $($lasting:ident: $lasting_type:ty [$lasting_rows:ident, ONE],)* }
        { $($scratch:ident: $scratch_type:ty [$scratch_rows:ident, ONE],)* }
        { $($by_section:tt)* }
    ) => {
        pub(crate) struct Columns<A: $crate::state::Access> {
            $($column: A::Ref<[$type]>,)*
            $($lasting: A::Ref<[$lasting_type]>,)*
            $($scratch: A::Ref<[$scratch_type]>,)*
        }

        impl Columns<$crate::state::Unique<'_>> {
            /// For reading.
            #[allow(dead_code, reason = "not every extension needs it")]
            #[inline(always)]
            fn share(&self) -> Columns<$crate::state::Shared<'_>> {
                Columns {
                    $($column: &*self.$column,)*
                    $($lasting: &*self.$lasting,)*
                    $($scratch: &*self.$scratch,)*
                }
            }
        }

        pub(super) const fn bytes(capacity: &$crate::Capacity) -> u64 {
            0u64 $(.saturating_add(capacity.column_bytes::<$type>(dim::$rows, dim::$each)))*
                $(.saturating_add(capacity.column_bytes::<$lasting_type>(dim::$lasting_rows, dim::ONE)))*
                $(.saturating_add(capacity.column_bytes::<$scratch_type>(dim::$scratch_rows, dim::ONE)))*
        }

        $(#[$meta])*
        #[derive(Clone)]
        pub struct $storage<$(const $capacity: usize $(= $default)?),*> {
            $($column: heapless::Vec<[$type; $crate::extension::extension!(@size $each)], { $crate::extension::extension!(@size $rows) }>,)*
            $($lasting: heapless::Vec<[$lasting_type; 1], { $crate::extension::extension!(@size $lasting_rows) }>,)*
            $($scratch: heapless::Vec<$scratch_type, { $crate::extension::extension!(@size $scratch_rows) }>,)*
        }

        #[cfg(feature = "alloc")]
        #[derive(Clone)]
        pub(super) struct OnHeap {
            $($column: $crate::state::HeapColumn<$type>,)*
            $($lasting: $crate::state::HeapColumn<$lasting_type>,)*
            $($scratch: $crate::state::HeapColumn<$scratch_type>,)*
        }

        const _: () = {
            use $crate::{
                Capacity,
                extension::{AnyColumns, Extension, Holder, Holders, storage::Fixed},
                state::{Buffer, ColumnReader, ColumnWriter, Shared, Tag, Unique},
                wire::Blank,
            };

            #[cfg(feature = "alloc")]
            impl OnHeap {
                pub(in $crate::extension) fn new(capacity: &Capacity) -> Option<Self> {
                    Some(Self {
                        $($column: $crate::state::HeapColumn::new(capacity.cells(dim::$rows, dim::$each))?,)*
                        $($lasting: $crate::state::HeapColumn::new(capacity.cells(dim::$lasting_rows, dim::ONE))?,)*
                        $($scratch: $crate::state::HeapColumn::new(capacity.cells(dim::$scratch_rows, dim::ONE))?,)*
                    })
                }
            }

            impl<$(const $capacity: usize),*> Fixed for $storage<$($capacity),*> {
                const EMPTY: Self = {
                    $(assert!($fits, concat!("the storage needs ", stringify!($fits)));)?
                    Self {
                        $($column: heapless::Vec::new(),)*
                        $($lasting: heapless::Vec::new(),)*
                        $($scratch: heapless::Vec::new(),)*
                    }
                };

                fn add_to(mut capacity: Capacity) -> Capacity {
                    let size = |size: usize| size.try_into().unwrap_or(u32::MAX);
                    capacity.extensions = capacity.extensions.with(Extension::$variant, &[$(size($table)),*]);
                    capacity $(.at_most(dim::$capacity, size($capacity)))*
                }
            }

            impl<$(const $capacity: usize),*> Holders for $storage<$($capacity),*> {
                fn holder(&self, extension: Extension) -> Option<&dyn Holder> {
                    (extension == Extension::$variant).then_some(self)
                }

                fn holder_mut(&mut self, extension: Extension) -> Option<&mut dyn Holder> {
                    (extension == Extension::$variant).then_some(self)
                }
            }

            impl<$(const $capacity: usize),*> Holder for $storage<$($capacity),*> {
                $crate::extension::extension!(@holder $variant
                    { $($column [$rows, $each],)* } [$($version)?] { $($lasting $lasting_rows,)* } { $($scratch $scratch_rows,)* }
                );
                $($by_section)*
            }

            #[cfg(feature = "alloc")]
            impl Holder for OnHeap {
                $crate::extension::extension!(@holder $variant
                    { $($column [$rows, $each],)* } [$($version)?] { $($lasting $lasting_rows,)* } { $($scratch $scratch_rows,)* }
                );
                $($by_section)*
            }
        };
    };

    (@holder $variant:ident
        { $($column:ident [$rows:ident, $each:ident],)* }
        [$($version:ident)?] { $($lasting:ident $lasting_rows:ident,)* }
        { $($scratch:ident $scratch_rows:ident,)* }
    ) => {
        #[inline(always)]
        fn columns(&self) -> AnyColumns<Shared<'_>> {
            AnyColumns::$variant(Columns {
                $($column: self.$column.cells(),)*
                $($lasting: self.$lasting.cells(),)*
                $($scratch: $crate::state::Scratch::entries(&self.$scratch),)*
            })
        }

        #[inline(always)]
        fn columns_mut(&mut self) -> AnyColumns<Unique<'_>> {
            AnyColumns::$variant(Columns {
                $($column: self.$column.cells_mut(),)*
                $($lasting: self.$lasting.cells_mut(),)*
                $($scratch: $crate::state::Scratch::entries_mut(&mut self.$scratch),)*
            })
        }

        fn clear(&mut self) {
            $(self.$column.empty();)*
        }

        fn lengthen(&mut self, rows: &Capacity) {
            $(self.$column.lengthen(rows.len(dim::$rows, dim::$each));)*
            $(self.$lasting.lengthen(rows.len(dim::$lasting_rows, dim::ONE));)*
            $($crate::state::Scratch::grow(&mut self.$scratch, rows.len(dim::$scratch_rows, dim::ONE));)*
        }

        fn copy_from(&mut self, other: AnyColumns<Shared<'_>>, rows: &Capacity) {
            let AnyColumns::$variant(other) = other else { return };
            $(
                let len = rows.len(dim::$rows, dim::$each);
                self.$column.cells_mut()[..len].copy_from_slice(&other.$column[..len]);
            )*
            $(if self.$version.cells() == other.$version {
                return;
            })?
            $(
                let len = rows.len(dim::$lasting_rows, dim::ONE);
                self.$lasting.cells_mut()[..len].copy_from_slice(&other.$lasting[..len]);
            )*
        }
    };

    (@size ONE) => { 1 };
    (@size $capacity:ident) => { $capacity };
}
pub(crate) use extension;
