//! The runner: the one client of the engine. It takes a task through its passes, within its limits,
//! on one thread or several. It is compiled once, for every problem.
//!
//! A `frontier` is the data. `phase` orders the stages of a task, and a `strategy` the passes of a stage.
//! `passes` and `slices` apply both to a frontier, with `levels` as a short cut before the passes, and
//! `preparation` before each.
//! `workers` and `leader` only share the slices out.

#[cfg(feature = "persist")]
pub(crate) mod divide;
pub(crate) mod explorer;
pub(crate) mod frontier;
mod inspection;
mod leader;
mod levels;
pub(crate) mod limits;
mod memo_use;
mod migration;
mod passes;
mod phase;
mod preparation;
pub(crate) mod progress;
mod sample;
mod slices;
#[cfg(feature = "serde")]
pub(crate) mod stored;
mod strategy;
pub(crate) mod task;
pub(crate) mod ticks;
mod workers;

use std::time::Duration;

use explorer::ExplorerSource;
use frontier::Frontier;
use levels::Levels;
use limits::Cancel;
use sample::Ranks;
use task::{Scope, Task};

use crate::engine::memo::{DEFAULT_MEMO_BYTES, Memo};
use crate::engine::pass::{Branch, LoopKind};
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::policy::schedule::Schedules;
use crate::model::problem::{ANY_VALUE, Objective};

/// How a search is run. Set those that choose its tree or its solutions before its task begins.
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
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }
}

/// What a run needs of the search that it is part of.
pub(crate) struct Setup<'a> {
    pub schedules: &'a Schedules,
    pub has_key: bool,
    pub has_preparations: bool,
    /// Whether this is the first call since the frontier was handed in.
    pub is_resumed: bool,
    /// An observer sees the passes alone, with no short cut.
    pub is_observed: bool,
    pub cancel: Option<&'a Cancel>,
    pub explorers: &'a dyn ExplorerSource,
    /// The same, if other threads can use it.
    pub helpers: Option<&'a (dyn ExplorerSource + Sync)>,
}

/// The part of a search that is the same type for every problem.
pub(crate) struct Run {
    pub options: Options,
    pub memo: Memo,
    /// It lacks the branch that the leading explorer holds between calls.
    frontier: Option<Frontier>,
    levels: Levels,
    ranks: Ranks,
    helper_stats: Option<Box<Stats>>,
}

impl Run {
    #[inline]
    pub fn new(max_depth: usize) -> Self {
        let options = Options {
            seed: None,
            within: None,
            horizon: None,
            has_start: false,
            max_nodes: u64::MAX,
            time_limit: None,
            max_solutions: None,
            max_depth,
            threads: 1,
            poll_every: None,
            single_pass: false,
            gathers_stats: false,
            loop_kind: LoopKind::default(),
        };
        let memo = Memo::new(DEFAULT_MEMO_BYTES);
        Self {
            options,
            memo,
            frontier: None,
            levels: Levels::NEW,
            ranks: Ranks::default(),
            helper_stats: None,
        }
    }

    /// Drops the work so far. The memo goes too, so that a fresh start repeats its node count.
    pub fn forget(&mut self) {
        self.frontier = None;
        self.levels = Levels::NEW;
        self.ranks = Ranks::default();
        self.helper_stats = None;
        self.memo.clear();
    }

    /// The scope that its options give a task.
    pub fn scope(&self, task: Task, schedules: &Schedules, has_key: bool) -> Scope {
        let Options { within, horizon, has_start, .. } = self.options;
        let is_by_depth = schedules.catalog.unbounded && !schedules.catalog.objective.is_scored();
        let shortest =
            is_by_depth && has_key && horizon.is_none() && !matches!(task, Task::Top { .. });
        Scope { within, horizon, shortest, has_start }
    }

    /// Sets the options that stand for [`Search::within`](crate::Search::within). False if the problem
    /// has neither a score nor an unbounded depth.
    pub fn set_within(&mut self, score: i64, objective: Objective, unbounded: bool) -> bool {
        if objective.is_scored() {
            self.options.within = Some(objective.orient(score).max(ANY_VALUE));
        } else if unbounded {
            self.options.horizon = Some(score.max(0) as u64);
        }
        objective.is_scored() || unbounded
    }

    /// Goes on from a frontier, new or not.
    #[inline]
    pub fn start(&mut self, mut frontier: Frontier) {
        frontier.sort_branches();
        self.options.within = frontier.scope.within;
        self.options.horizon = frontier.scope.horizon;
        self.frontier = Some(frontier);
    }

    /// The current task's frontier, without the leading explorer's branch. Once it is finished there
    /// is none.
    #[inline]
    pub fn frontier(&self) -> Option<&Frontier> {
        self.frontier.as_ref()
    }

    /// The whole frontier, given that branch.
    pub fn frontier_with(&self, rest: Option<Branch>, schedules: &Schedules) -> Option<Frontier> {
        let mut frontier = self.frontier.clone()?;
        rest.map(|rest| frontier.add_branch(rest, frontier.keeps(schedules)));
        Some(frontier)
    }

    /// Takes back the leading explorer's branch.
    pub fn take_back(&mut self, rest: Branch, schedules: &Schedules) {
        self.frontier.as_mut().map(|frontier| frontier.add_branch(rest, frontier.keeps(schedules)));
    }

    #[inline]
    pub fn nodes(&self) -> u64 {
        self.frontier.as_ref().map_or(0, |frontier| frontier.tally.nodes)
    }

    #[inline]
    pub fn counted(&self) -> Count {
        self.frontier.as_ref().map(Frontier::counted).unwrap_or_default()
    }

    /// Adds the figures of the memo and of the other threads to the leader's.
    pub fn stats(&self, leader: Option<&Stats>) -> Stats {
        let mut sum = Stats::default();
        sum.memo = self.memo.stats();
        leader.into_iter().chain(self.helper_stats.as_deref()).for_each(|stats| sum.absorb(stats));
        sum
    }
}
