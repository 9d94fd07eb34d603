//! How far a search has got.

use std::ops::ControlFlow;

use web_time::{Duration, Instant};

use super::ticks::{Tick, Ticker};
use crate::model::count::Count;

/// Deeper levels hardly change the share of the tree, and replaying them may be slow.
const LEVELS_WEIGHED: usize = 48;

/// A report on a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Nodes entered.
    pub nodes: u64,
    /// Solutions counted or listed.
    pub solutions: Count,
    /// The best score so far.
    pub best_score: Option<i64>,
    /// The strategy's current pass, from 1.
    pub pass: u64,
    /// The share of that pass that is done, from 0 to 1. It is rough: it takes siblings to have
    /// subtrees of one size.
    pub share: f64,
    /// The speed since the reports began.
    pub nodes_per_second: f64,
    /// The time to the end of the pass, going by `share`.
    pub time_left: Option<Duration>,
    /// Whether the memo has dropped entries to keep under its cap, so that a larger one would help.
    pub is_memo_full: bool,
}

impl Tick<'_> {
    /// The report of a search that has taken `time` since it had entered `nodes_then` nodes.
    pub fn progress(&self, nodes_then: u64, time: Duration) -> Progress {
        let (frontier, schedules) = (&self.frontier, self.schedules);
        let (config, mut share) = (frontier.config(schedules, self.seed), 1.0);
        (self.explorers)(&mut |explorer| {
            for mut branch in frontier.branches.iter().cloned() {
                branch.path.truncate(LEVELS_WEIGHED);
                if explorer.load(&config, &branch) {
                    share -= explorer.share_left();
                }
            }
        });
        let (share, objective) = (f64::max(share, 0.0), schedules.catalog.objective);
        let nodes = frontier.tally.nodes;
        let nodes_per_second =
            nodes.saturating_sub(nodes_then) as f64 / time.as_secs_f64().max(1e-9);
        let nodes_left = frontier.pass_nodes() as f64 * (1.0 - share) / share;
        let best_value = frontier.best_value().filter(|_| objective.is_scored());
        Progress {
            nodes,
            solutions: frontier.counted(),
            best_score: best_value.map(|value| objective.orient(value)),
            pass: frontier.pass.number + 1,
            share,
            nodes_per_second,
            time_left: Duration::try_from_secs_f64(nodes_left / nodes_per_second).ok(),
            is_memo_full: self.memo.stats().evictions > 0,
        }
    }
}

/// Reports progress at a steady rate, over all the calls of a search.
pub(crate) struct Reporter<'a> {
    every: Duration,
    /// The time and the node count when the reports began, and the time of the last.
    began: Option<(Instant, u64)>,
    last: Option<Instant>,
    report: Box<dyn FnMut(&Progress) + Send + 'a>,
}

impl<'a> Reporter<'a> {
    pub fn new(every: Duration, report: Box<dyn FnMut(&Progress) + Send + 'a>) -> Self {
        Self { every, began: None, last: None, report }
    }

    /// Notes that a call begins, after so many nodes.
    pub fn begin(&mut self, nodes: u64) -> &mut Self {
        self.last = self.last.or(Some(self.began.get_or_insert_with(|| (Instant::now(), nodes)).0));
        self
    }
}

impl Ticker for Reporter<'_> {
    fn delay(&mut self) -> Duration {
        self.every.saturating_sub(self.last.map_or(Duration::ZERO, |last| last.elapsed()))
    }

    fn tick(&mut self, tick: &mut Tick<'_>) -> ControlFlow<()> {
        if let Some((began, nodes_then)) = self.began {
            (self.report)(&tick.progress(nodes_then, began.elapsed()));
        }
        self.last = Some(Instant::now());
        ControlFlow::Continue(())
    }
}
