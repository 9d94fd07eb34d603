//! Searches on disk: checkpoints, and the jobs and results of a cluster.
//!
//! [`split`] cuts a search into [`Job`]s, [`Job::work`] turns each into a [`JobResult`] anywhere, and
//! [`Results::settle`] puts them together. Moving the lines about is left to a scheduler.

pub(crate) mod checkpoint;
pub(crate) mod draft;
pub(crate) mod job;
pub(crate) mod json;
mod merge;
mod packed;
mod pages;
pub(crate) mod record;
pub(crate) mod splitter;

pub use checkpoint::Checkpoint;
pub use job::{Job, JobResult};
pub use merge::{Results, Settlement};
pub use record::{PersistError, SearchId};
pub use splitter::split;
