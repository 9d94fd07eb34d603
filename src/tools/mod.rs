//! What is built on a search: estimates, plugins, the pruning lab and stored searches.

#[cfg(any(feature = "check", feature = "compare"))]
pub(crate) mod bound;
#[cfg(feature = "check")]
pub mod check;
#[cfg(feature = "compare")]
pub mod compare;
#[cfg(any(feature = "check", feature = "compare"))]
pub(crate) mod erased;
pub(crate) mod estimate;
#[cfg(feature = "plugin")]
pub(crate) mod figures;
#[cfg(feature = "trace")]
pub(crate) mod page;
#[cfg(feature = "persist")]
pub mod persist;
#[cfg(feature = "plugin")]
pub(crate) mod plugin;
#[cfg(feature = "trace")]
pub mod trace;
#[cfg(feature = "plugin")]
pub(crate) mod view;
