//! The framework's tests, on small made-up trees.

mod answers;
mod dominance;
mod graph;
mod hooks;
mod keys;
mod learning;
mod levels;
mod limits;
mod memo;
mod network;
mod policies;
mod prepared;
mod questions;
mod recurring;
mod shapes;
mod states;
mod strategies;
mod tasks;
mod way;

#[cfg(any(feature = "check", feature = "compare"))]
#[cfg_attr(not(feature = "check"), expect(dead_code))]
mod bare;
#[cfg(all(feature = "check", feature = "compare"))]
mod causes;
#[cfg(feature = "check")]
mod check;
#[cfg(feature = "persist")]
mod cluster;
#[cfg(feature = "compare")]
mod compare;
#[cfg(feature = "plugin")]
mod input;
#[cfg(feature = "serde")]
mod migration;
#[cfg(feature = "compare")]
mod quality;
#[cfg(all(feature = "check", feature = "compare"))]
mod resources;
#[cfg(feature = "threads")]
mod threads;
#[cfg(feature = "trace")]
mod trace;
#[cfg(any(feature = "check", feature = "compare"))]
mod walk;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Calls a function that is generic over the objective once for each.
#[macro_export]
macro_rules! for_each_objective {
    ($test:ident($($argument:expr),*)) => {{
        $test::<{ $crate::graph::PLAIN }>($($argument),*);
        $test::<{ $crate::graph::MOST }>($($argument),*);
        $test::<{ $crate::graph::LEAST }>($($argument),*);
    }};
}
