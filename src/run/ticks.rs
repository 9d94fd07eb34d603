//! The moments at which a run looks up from its work: for checkpoints and progress.

use std::ops::ControlFlow;
use std::time::Duration;

use super::explorer::Explorers;
use super::frontier::Frontier;
use crate::engine::memo::Memo;
use crate::model::policy::schedule::Schedules;

/// Called on the caller's thread, while all workers pause.
pub(crate) trait Ticker {
    /// The time to the next tick. It is asked once the first few nodes have not ended the task, and
    /// after each tick.
    fn delay(&mut self) -> Duration;

    /// `Break` stops the run as cancelled.
    fn tick(&mut self, tick: &mut Tick<'_>) -> ControlFlow<()>;
}

pub(crate) struct Tick<'a> {
    /// All the rest of the search. A visitor has seen exactly the solutions that are not in it.
    pub frontier: Frontier,
    /// Raise this for more threads.
    pub threads: usize,
    pub memo: &'a Memo,
    pub(super) schedules: &'a Schedules,
    pub(super) explorers: &'a Explorers<'a>,
    pub(super) seed: u64,
}
