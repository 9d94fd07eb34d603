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
pub(crate) mod options;
mod passes;
mod phase;
mod preparation;
pub(crate) mod progress;
mod sample;
#[cfg(feature = "serde")]
mod serialized;
mod slices;
#[cfg(feature = "serde")]
pub(crate) mod stored;
mod strategy;
pub(crate) mod task;
pub(crate) mod ticks;
mod workers;

use explorer::{Explorers, SharedExplorers};
use frontier::Frontier;
use levels::Levels;
use limits::Cancel;
use options::Options;
use sample::Ranks;
use task::{Scope, Task};

use crate::engine::memo::Memo;
use crate::engine::pass::{Branch, Found};
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::out_of_line::drop_out_of_line;
use crate::model::policy::schedule::Schedules;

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
    pub explorers: &'a Explorers<'a>,
    /// Makes the same for other threads, if they can share the search.
    pub helpers: Option<&'a dyn Fn() -> SharedExplorers<'a>>,
}

/// The part of a search that is the same type for every problem.
pub(crate) struct Run {
    pub options: Options,
    memo: Memo,
    /// It lacks the branch that the leading explorer holds between calls.
    frontier: Option<Frontier>,
    levels: Levels,
    ranks: Ranks,
    helper_stats: Option<Box<Stats>>,
}

drop_out_of_line!(Run);

impl Default for Run {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Run {
    pub fn new(max_depth: usize) -> Self {
        let options = Options::new(max_depth);
        let memo = Memo::new(options.memo_size);
        Self {
            options,
            memo,
            frontier: None,
            levels: Levels::default(),
            ranks: Ranks::default(),
            helper_stats: None,
        }
    }

    /// Drops the work so far. The memo goes too, so that a fresh start repeats its node count.
    pub fn forget(&mut self) {
        self.frontier = None;
        self.levels = Levels::default();
        self.ranks = Ranks::default();
        self.helper_stats = None;
        self.memo.clear();
    }

    #[inline]
    pub fn set_options(&mut self, options: Options) {
        if options.memo_size != self.options.memo_size {
            self.memo.resize(options.memo_size);
        }
        self.options = options;
    }

    pub fn start_task(&mut self, task: Task, scope: Scope, schedules: &Schedules) {
        self.start(Frontier::new(task, scope, schedules));
    }

    /// Goes on from a frontier, new or not.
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

    /// Draws more of the ranks that a finished sample's picks are known by. True if some are left.
    pub fn draw_ranks(&mut self) -> bool {
        let Some(frontier) = self.frontier.as_ref().filter(|frontier| frontier.finished) else {
            return false;
        };
        self.ranks.draw(frontier, self.options.seed());
        self.ranks.are_due(frontier)
    }

    /// The best few solutions, best first, or a finished sample's picks once their ranks are drawn.
    pub fn kept(&self) -> Box<dyn Iterator<Item = &Found> + '_> {
        match &self.frontier {
            Some(frontier @ Frontier { task: Task::Sample { .. }, .. }) => {
                Box::new(self.ranks.picks(frontier, self.options.seed()).into_iter().flatten())
            }
            frontier => Box::new(frontier.iter().flat_map(|frontier| &frontier.kept)),
        }
    }

    pub fn is_memo_full(&self) -> bool {
        self.stats(None).is_memo_full()
    }

    /// Adds the figures of the memo and of the other threads to the leader's.
    pub fn stats(&self, leader: Option<&Stats>) -> Stats {
        let mut sum = Stats::default();
        sum.memo = self.levels.memo_stats(&self.memo);
        sum.levels = self.levels.stats;
        leader.into_iter().chain(self.helper_stats.as_deref()).for_each(|stats| sum.absorb(stats));
        sum
    }
}
