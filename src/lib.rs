//! Backtracking search on one fast depth-first engine, with counting, memo, threads, tracing and a
//! lab for pruning rules.
//!
//! Describe a puzzle as a [`SearchProblem`], and hand it to a [`Search`]:
//!
//! ```
//! use tremaux::{Buffer, Key, Listed, Search, SearchProblem};
//!
//! /// The ways up a staircase, one or two stairs at a time.
//! struct Stairs(u32);
//!
//! impl SearchProblem for Stairs {
//!     type State = u32;
//!     type Move = u32;
//!     type Moves = Listed;
//!
//!     fn root(&self) -> u32 {
//!         0
//!     }
//!     fn moves(&self, &stair: &u32, buffer: Buffer<u32>) -> Listed {
//!         buffer.filter(1..=2, |stride| stair + stride <= self.0)
//!     }
//!     fn apply(&self, stair: &mut u32, stride: u32) {
//!         *stair += stride;
//!     }
//!     fn goal(&self, &stair: &u32) -> bool {
//!         stair == self.0
//!     }
//!     // Optional: this turns the memo on.
//!     fn key(&self, stair: &u32, key: &mut Key) {
//!         key.add(stair);
//!     }
//! }
//!
//! let first = Search::new(&Stairs(3)).first().unwrap();
//! assert_eq!(first.map(|found| found.moves), Some(vec![1, 1, 1]));
//! let ways = Search::new(&Stairs(100)).count().unwrap();
//! assert_eq!(ways.to_string(), "573147844013817084101");
//! ```
//!
//! From there, [`Rules`] adds named prunes, a [`Policy`] chooses among them, and [`reversible!`]
//! builds a state that is too large to copy.
//!
//! # Cargo features
//!
//! All are on by default. Without any, the crate is the engine with its tasks, memo and strategies,
//! and reads no clock and no entropy unless a call asks for a time. It runs on
//! `wasm32-unknown-unknown` too, with `wasm-bindgen`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `threads` | `Search::threads` |
//! | `serde` | `Serialize` and `Deserialize` for [`Frontier`] and [`Count`] |
//! | `plugin` | the `Plugin` trait: a file format, a drawing and a generator |
//! | `check`, `trace`, `compare`, `persist` | the modules of those names |
//! | `cli` | `Cli`, the whole command line, and all of the above |

// The engine has hooks that only the optional parts use. The full build still finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[cfg(feature = "cli")]
mod cli;
mod engine;
mod model;
mod run;
mod search;
mod table;
mod tools;

#[cfg(feature = "cli")]
pub use cli::Cli;
pub use engine::levels::plan::{GaveWay, LevelStats};
pub use engine::memo::{DEFAULT_MEMO_BYTES, MemoStats};
pub use engine::stats::{RuleStats, Stats};
pub use model::context::{Context, SettingInfo};
pub use model::count::Count;
pub use model::dice::Dice;
pub use model::key::Key;
pub use model::migration::OldPass;
pub use model::moves::{Bits, Buffer, Cursor, Listed};
pub use model::observer::{Effect, Node, Observer, RuleCall, Verdict};
pub use model::policy::Policy;
pub use model::policy::catalog::{Catalog, PolicyError};
pub use model::policy::rulebook::Rulebook;
pub use model::prepared::{Preparation, Prepared};
pub use model::problem::{Objective, SearchProblem};
pub use model::rule::{Deduced, Keeps, RuleInfo, RuleKind, Skip};
pub use model::rules::{MAX_RULES, Rules};
pub use model::undo::{
    OnDemand, PerNode, Rewind, Undo, UndoArray, UndoCell, UndoLog, UndoRefCell, UndoStack,
};
pub use run::frontier::Frontier;
pub use run::limits::{Cancel, Stop};
pub use run::progress::Progress;
pub use run::task::Task;
pub use search::Search;
pub use search::outcome::{Outcome, Solution};
pub use search::resume::ResumeError;
pub use search::tasks::Solutions;
#[cfg(feature = "threads")]
pub use search::threads::Threaded;
#[cfg(feature = "check")]
pub use tools::check;
#[cfg(feature = "compare")]
pub use tools::compare;
pub use tools::estimate::{Estimate, Interval};
#[cfg(feature = "persist")]
pub use tools::persist;
#[cfg(feature = "plugin")]
pub use tools::plugin::{Case, Input, InputError, Plugin, Setting};
#[cfg(feature = "trace")]
pub use tools::trace;
#[cfg(feature = "plugin")]
pub use tools::view::{View, probe};
