//! Searches on disk: checkpoints, and the jobs and results of a cluster.
//!
//! [`split`] cuts a search into [`Job`]s, [`Job::work`] turns each into a [`JobResult`] anywhere, and
//! [`Results::settle`] puts them together. Moving the lines about is left to a scheduler.

mod checkpoint;
mod divide;
mod job;
mod merge;
mod record;

pub use checkpoint::Checkpoint;
#[cfg(feature = "cli")]
pub(crate) use checkpoint::draft_of;
pub use job::{Job, JobResult, split};
pub use merge::{Results, Settlement};
pub use record::{PersistError, SearchId};
