//! What the benchmarks in `src/bin` share. Each times one group of models:
//!
//! ```sh
//! cargo run --release --bin keyed -- [OPTION...] [WORD...]
//! ```
//!
//! A model lives in the binary that searches it, as it would in a small program. Only those of
//! [`layout`] are here, to show what the boundary between two crates costs.

pub mod layout;
mod options;
mod runner;
mod table;

pub use options::Options;
pub use runner::{Runner, best_score};
pub use table::Table;

/// Seeded numbers that the optimiser cannot see.
pub fn numbers(count: usize, below: usize, seed: u64) -> Vec<u64> {
    let mut dice = tremaux::Dice::new(std::hint::black_box(seed));
    (0..count).map(|_| dice.below(below) as u64).collect()
}
