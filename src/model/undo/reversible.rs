/// Declares a state that is rewound field by field, so that a move costs what it changes.
///
/// [`UndoArray`](crate::UndoArray), [`UndoStack`](crate::UndoStack), [`UndoCell`](crate::UndoCell) and
/// [`UndoLog`](crate::UndoLog) fields undo their own writes, [`PerNode`](crate::PerNode) fields are
/// forgotten, [`OnDemand`](crate::OnDemand) and [`UndoRefCell`](crate::UndoRefCell) wrap such a part,
/// and any `Clone` field is snapshotted. The struct may have lifetimes and generics, and may
/// derive `Debug` and `Hash`, but not `Clone`.
///
/// ```
/// use tremaux::{Rewind, UndoArray, reversible};
///
/// reversible! {
///     struct Walk {
///         visited: UndoArray<bool>,
///         at: usize,
///     }
/// }
///
/// let mut walk = Walk { visited: vec![false; 1_000_000].into(), at: 0 };
/// let mark = walk.mark();
/// walk.at = 7;
/// walk.visited.set(7, true);
/// walk.rewind(&mark);
/// assert_eq!((walk.at, walk.visited[7]), (0, false));
/// ```
#[macro_export]
macro_rules! reversible {
    ($(#[$meta:meta])* $vis:vis struct $name:ident < $($rest:tt)*) => {
        $crate::reversible!(@parameter [$(#[$meta])* $vis struct $name] [] [] $($rest)*);
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident $($rest:tt)*) => {
        $crate::reversible!(@where [$(#[$meta])* $vis struct $name] [] [] [] $($rest)*);
    };

    // The generics are gathered twice: as declared, and as bare names.
    (@parameter $head:tt [$($declared:tt)*] [$($names:tt)*] const $name:ident $($rest:tt)*) => {
        $crate::reversible!(@bounds $head [$($declared)* const $name] [$($names)* $name,] [] $($rest)*);
    };
    (@parameter $head:tt $declared:tt $names:tt > $($rest:tt)*) => {
        $crate::reversible!(@where $head $declared $names [] $($rest)*);
    };
    (@parameter $head:tt [$($declared:tt)*] [$($names:tt)*] $name:tt $($rest:tt)*) => {
        $crate::reversible!(@bounds $head [$($declared)* $name] [$($names)* $name,] [] $($rest)*);
    };

    // The fourth list holds the angle brackets that are open.
    (@bounds $head:tt [$($declared:tt)*] $names:tt [] , $($rest:tt)*) => {
        $crate::reversible!(@parameter $head [$($declared)*,] $names $($rest)*);
    };
    (@bounds $head:tt $declared:tt $names:tt [] > $($rest:tt)*) => {
        $crate::reversible!(@where $head $declared $names [] $($rest)*);
    };
    (@bounds $head:tt $declared:tt $names:tt $open:tt >> $($rest:tt)*) => {
        $crate::reversible!(@bounds $head $declared $names $open > > $($rest)*);
    };
    (@bounds $head:tt [$($declared:tt)*] $names:tt [< $($open:tt)*] > $($rest:tt)*) => {
        $crate::reversible!(@bounds $head [$($declared)* >] $names [$($open)*] $($rest)*);
    };
    (@bounds $head:tt [$($declared:tt)*] $names:tt [$($open:tt)*] < $($rest:tt)*) => {
        $crate::reversible!(@bounds $head [$($declared)* <] $names [$($open)* <] $($rest)*);
    };
    (@bounds $head:tt [$($declared:tt)*] $names:tt $open:tt $next:tt $($rest:tt)*) => {
        $crate::reversible!(@bounds $head [$($declared)* $next] $names $open $($rest)*);
    };

    (
        @where [$(#[$meta:meta])* $vis:vis struct $name:ident]
        [$($declared:tt)*] [$($names:tt)*] [$($clause:tt)*]
        { $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),* $(,)? }
    ) => {
        $(#[$meta])*
        $vis struct $name<$($declared)*> $($clause)* {
            $($(#[$field_meta])* $field_vis $field: $type,)*
        }

        const _: () = {
            #[doc(hidden)]
            #[allow(private_bounds)]
            pub struct FieldMarks<$($declared)*> $($clause)* {
                $($field: <$type as $crate::Rewind>::Mark,)*
            }

            impl<$($declared)*> $crate::Rewind for $name<$($names)*> $($clause)* {
                type Mark = FieldMarks<$($names)*>;

                const HAS_TRAIL: bool = false $(|| <$type as $crate::Rewind>::HAS_TRAIL)*;

                #[inline(always)]
                fn mark(&mut self) -> Self::Mark {
                    FieldMarks { $($field: $crate::Rewind::mark(&mut self.$field),)* }
                }

                #[inline(always)]
                fn rewind(&mut self, mark: &Self::Mark) {
                    $($crate::Rewind::rewind(&mut self.$field, &mark.$field);)*
                }

                #[inline]
                fn fork(&self) -> Self {
                    Self { $($field: $crate::Rewind::fork(&self.$field),)* }
                }

                #[inline(always)]
                fn mark_into(&mut self, mark: &mut Self::Mark) {
                    $($crate::Rewind::mark_into(&mut self.$field, &mut mark.$field);)*
                }

                #[inline(always)]
                fn rewind_once(&mut self, mark: &mut Self::Mark) {
                    $($crate::Rewind::rewind_once(&mut self.$field, &mut mark.$field);)*
                }

                #[inline(always)]
                fn changed(&mut self) {
                    $($crate::Rewind::changed(&mut self.$field);)*
                }
            }
        };
    };
    (@where $head:tt $declared:tt $names:tt [$($clause:tt)*] $next:tt $($rest:tt)+) => {
        $crate::reversible!(@where $head $declared $names [$($clause)* $next] $($rest)+);
    };
}
