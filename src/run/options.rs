//! How a search is run.

use web_time::{Duration, Instant};

use super::task::{Scope, Task};
use crate::engine::memo::DEFAULT_MEMO_BYTES;
use crate::engine::pass::LoopKind;
use crate::model::policy::catalog::Catalog;
use crate::model::problem::{ANY_VALUE, Objective};

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// 0 unless set, or given by a resumed frontier.
    pub seed: Option<u64>,
    /// The least value of a solution, and its greatest depth.
    pub within: Option<i64>,
    pub horizon: Option<u64>,
    pub has_start: bool,
    /// The limits on each call.
    pub max_nodes: u64,
    pub time_limit: Option<Duration>,
    /// A listing stops after exactly this many, over all threads.
    pub max_solutions: Option<u64>,
    pub max_depth: usize,
    pub memo_size: usize,
    pub threads: usize,
    /// The nodes between two reports of a worker, unless it is to find its own pace.
    pub poll_every: Option<u64>,
    /// Set to search only the frontier's branches, and start no further pass.
    pub single_pass: bool,
    pub gathers_stats: bool,
    /// The fastest loop to use.
    pub loop_kind: LoopKind,
}

impl Options {
    /// One thread, and no limit but on the depth.
    #[inline]
    pub fn new(max_depth: usize) -> Self {
        Self {
            seed: None,
            within: None,
            horizon: None,
            has_start: false,
            max_nodes: u64::MAX,
            time_limit: None,
            max_solutions: None,
            max_depth,
            memo_size: DEFAULT_MEMO_BYTES,
            threads: 1,
            poll_every: None,
            single_pass: false,
            gathers_stats: false,
            loop_kind: LoopKind::default(),
        }
    }

    #[inline]
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// When the time of a call that begins now runs out.
    #[inline]
    pub fn deadline(&self) -> Option<Instant> {
        self.time_limit.and_then(|limit| Instant::now().checked_add(limit))
    }

    /// Sets those that stand for [`Search::within`](crate::Search::within). False if the problem has
    /// neither a score nor an unbounded depth.
    pub fn set_within(&mut self, score: i64, objective: Objective, unbounded: bool) -> bool {
        if objective.is_scored() {
            self.within = Some(objective.orient(score).max(ANY_VALUE));
        } else if unbounded {
            self.horizon = Some(score.max(0) as u64);
        }
        objective.is_scored() || unbounded
    }

    /// Whether both give the same tree, and ask about the same solutions.
    #[inline]
    pub fn asks_the_same_as(&self, other: &Self) -> bool {
        self.seed == other.seed && self.within == other.within && self.horizon == other.horizon
    }

    /// The scope that they give a task.
    #[inline]
    pub fn scope(&self, task: Task, catalog: &Catalog, has_key: bool) -> Scope {
        let Self { within, horizon, has_start, .. } = *self;
        let is_by_depth = catalog.unbounded && !catalog.objective.is_scored();
        let shortest =
            is_by_depth && has_key && horizon.is_none() && !matches!(task, Task::Top { .. });
        Scope { within, horizon, shortest, has_start }
    }
}
