//! Two cheap models in a library, with and without `#[inline]` on their hooks.

/// Declares the models, with the given attributes on each hook.
#[macro_export]
macro_rules! layout_models {
    ($(#[$hint:meta])*) => {
        use tremaux::{Bits, Buffer, Listed, SearchProblem};

        /// Ways to seat guests, each on one of the seats in their mask.
        pub struct Seating(pub Vec<u64>);

        impl SearchProblem for Seating {
            type State = (usize, u64);
            type Move = u32;
            type Moves = Bits;

            fn root(&self) -> (usize, u64) {
                (0, 0)
            }
            $(#[$hint])*
            fn moves(&self, &(guest, taken): &(usize, u64), _: Buffer<u32>) -> Bits {
                Bits(if guest < self.0.len() { self.0[guest] & !taken } else { 0 })
            }
            $(#[$hint])*
            fn apply(&self, (guest, taken): &mut (usize, u64), seat: u32) {
                *guest += 1;
                *taken |= 1 << seat;
            }
            $(#[$hint])*
            fn goal(&self, &(guest, _): &(usize, u64)) -> bool {
                guest == self.0.len()
            }
        }

        /// Ways to pack the items into three bins of one size.
        pub struct Packing {
            pub items: Vec<u64>,
            pub size: u64,
        }

        impl SearchProblem for Packing {
            type State = (usize, [u64; 3]);
            type Move = usize;
            type Moves = Listed;

            fn root(&self) -> Self::State {
                (0, [0; 3])
            }
            $(#[$hint])*
            fn moves(&self, (item, loads): &Self::State, buffer: Buffer<usize>) -> Listed {
                match self.items.get(*item) {
                    Some(weight) => buffer.filter(0..3, |bin| loads[bin] + weight <= self.size),
                    None => buffer.finish(),
                }
            }
            $(#[$hint])*
            fn apply(&self, (item, loads): &mut Self::State, bin: usize) {
                loads[bin] += self.items[*item];
                *item += 1;
            }
            $(#[$hint])*
            fn goal(&self, (item, _): &Self::State) -> bool {
                *item == self.items.len()
            }
        }
    };
}

pub mod without_inline {
    layout_models!();
}

pub mod with_inline {
    layout_models!(#[inline]);
}
