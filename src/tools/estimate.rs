//! The size of a search, guessed from random probes.

use web_time::{Duration, Instant};

use crate::engine::probe::Probing;
use crate::model::dice::Dice;
use crate::model::policy::plan::Strategy;
use crate::model::problem::SearchProblem;
use crate::run::limits::{Cancel, Stop};
use crate::run::options::Options;
use crate::run::task::Task;
use crate::search::Search;
use crate::search::any::AnySearch;

/// A real search runs first, for at most this long. It gives the cost of a node and a score to beat.
const TRIAL_NODES: u64 = 100_000;
const TRIAL_CALLS: u32 = 8;
const TRIAL_TIME: Duration = Duration::from_millis(150);
/// Probing ends once the standard error is this share of the mean, after at least so many probes...
const PRECISION: f64 = 0.015;
const MIN_PROBES: u64 = 2000;
/// ...or after this much work, or time unless the search has a time limit of its own.
const PROBE_NODES: u64 = 5_000_000;
const PROBE_TIME: Duration = Duration::from_secs(2);
/// The two-sided 95% point of the normal distribution.
const Z_95: f64 = 1.96;

/// A guess, with a 95% interval. Lopsided trees fall above the interval more often than that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The guess.
    pub mean: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    fn exactly(number: f64) -> Self {
        Self { low: number, mean: number, high: number }
    }

    /// Figures past the range of `f64` stay at its end.
    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        let [low, mean, high] =
            [self.low, self.mean, self.high].map(|number| change(number).min(f64::MAX));
        Self { low, mean, high }
    }
}

/// What a task is likely to take on one thread; see [`Search::estimate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// Nodes.
    pub nodes: Interval,
    /// Solutions that are good enough for the search at present.
    pub solutions: Interval,
    /// Time.
    pub seconds: Interval,
    /// The number of probes; 0 if a short trial finished the task, so that the figures are exact.
    pub probes: u64,
    /// What the probes cannot foresee in this search, each in a few words.
    pub unforeseen: Vec<&'static str>,
}

/// A running mean and variance (Welford's). It never forms a square, which might not be finite.
#[derive(Default)]
struct Moments {
    size: f64,
    mean: f64,
    /// The root of the sum of squared deviations.
    spread: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.size += 1.0;
        let deviation = value.min(f64::MAX) - self.mean;
        self.mean += deviation / self.size;
        self.spread = self.spread.hypot(deviation * (1.0 - 1.0 / self.size).sqrt());
    }

    fn standard_error(&self) -> f64 {
        if self.size > 1.0 {
            self.spread / (self.size * (self.size - 1.0)).sqrt()
        } else {
            self.mean
        }
    }

    fn interval(&self, at_least: f64) -> Interval {
        let margin = Z_95 * self.standard_error();
        // A mean below what the trial has seen means that the probes missed the heavy paths.
        let mean = self.mean.max(at_least);
        let high = (mean + margin.max(mean - self.mean)).min(f64::MAX);
        Interval { low: (mean - margin).max(at_least), mean, high }
    }
}

impl<P: SearchProblem> Search<'_, P> {
    /// Estimates `task` by Knuth's method: each probe follows one random path, and takes every node on
    /// it to stand for all its siblings that the rules let through.
    ///
    /// The node and time limits bound the estimate's own work.
    pub fn estimate(mut self, task: Task) -> Estimate {
        estimate(&mut self, task)
    }
}

/// [`Search::estimate`], which leaves the search's limits changed.
pub(crate) fn estimate(search: &mut dyn AnySearch, task: Task) -> Estimate {
    let Options { max_nodes, time_limit, max_depth, .. } = search.options();
    let started = Instant::now();
    let time = time_limit.map_or(TRIAL_TIME, |limit| TRIAL_TIME.min(limit / 4));
    let (stop, seconds_per_node) = trial(search, task, max_nodes, time);
    let seconds = started.elapsed().as_secs_f64();
    let frontier = search.so_far().expect("the trial began the task").clone();
    let nodes = frontier.tally.nodes as f64;
    let found = match task {
        Task::First | Task::Solve => f64::from(u8::from(frontier.best.is_some())),
        _ => frontier.counted().to_string().parse().unwrap_or(0.0),
    };
    if stop.is_none() {
        let [nodes, solutions, seconds] = [nodes, found, seconds].map(Interval::exactly);
        return Estimate { nodes, solutions, seconds, probes: 0, unforeseen: Vec::new() };
    }

    let (mut sizes, mut solutions, mut probes) = (Moments::default(), Moments::default(), 0);
    let probe_nodes = if max_nodes == u64::MAX { PROBE_NODES } else { max_nodes };
    let (probe_time, cancel) = (time_limit.unwrap_or(PROBE_TIME), search.cancel().cloned());
    search.inspect(&mut |explorer, schedules, seed| {
        let (config, started) = (frontier.config(schedules, seed), Instant::now());
        let horizon = config.horizon.unwrap_or(max_depth as u64);
        let probing =
            &mut Probing { dice: Dice::new(seed), target: frontier.pass.target, horizon, work: 0 };
        loop {
            let (size, goals) = explorer.probe(&config, probing);
            sizes.add(size);
            solutions.add(goals);
            probes += 1;
            if (probes >= MIN_PROBES && sizes.standard_error() <= PRECISION * sizes.mean)
                || probing.work >= probe_nodes
                || started.elapsed() >= probe_time
                || cancel.as_ref().is_some_and(Cancel::is_cancelled)
            {
                break;
            }
        }
    });

    let earlier = frontier.pass.nodes_before as f64;
    let total = sizes.interval(nodes - earlier).map(|size| size + earlier);
    let (seeking, uses_memo) = (frontier.is_seeking(), search.statistics().memo.stores > 0);
    let schedules = search.schedules();
    let ends_early = frontier.wants_leftmost(schedules);
    let has_later_passes = frontier.strategy(schedules) != Strategy::DepthFirst
        || frontier.is_counting() != task.is_counting();
    let unforeseen = [
        (uses_memo, "memo hits"),
        (seeking && !ends_early, "bounds that tighten as better solutions turn up"),
        (ends_early, "an early first solution"),
        (has_later_passes, "later passes"),
    ];
    Estimate {
        nodes: total,
        solutions: solutions.interval(if seeking { 0.0 } else { found }),
        seconds: total.map(|total| seconds + (total - nodes) * seconds_per_node),
        probes,
        unforeseen: unforeseen
            .into_iter()
            .filter(|caveat| caveat.0)
            .map(|caveat| caveat.1)
            .collect(),
    }
}

/// Runs the task for a moment, and gives the time of a node. That is the median over some calls, as
/// one of them may have paid for tables that the problem builds on first use.
fn trial(
    search: &mut dyn AnySearch,
    task: Task,
    max_nodes: u64,
    time: Duration,
) -> (Option<Stop>, f64) {
    let last_node = search.nodes().saturating_add(max_nodes);
    let mut costs = Vec::new();
    let stop = loop {
        let (started, nodes_before) = (Instant::now(), search.nodes());
        search.set_options(Options {
            max_nodes: (last_node - nodes_before).min(TRIAL_NODES / u64::from(TRIAL_CALLS)),
            time_limit: Some(time / TRIAL_CALLS),
            ..search.options()
        });
        let stop = search.drive(task, None);
        let nodes = search.nodes();
        costs.push(started.elapsed().as_secs_f64() / (nodes - nodes_before).max(1) as f64);
        // A search that has hardly backtracked may be about to end, and no probe could tell.
        let calls = TRIAL_CALLS as usize * if nodes < 2 * search.depth() as u64 { 16 } else { 1 };
        if !matches!(stop, Some(Stop::NodeLimit | Stop::TimeLimit))
            || nodes == last_node
            || costs.len() >= calls
        {
            break stop;
        }
    };
    costs.sort_by(f64::total_cmp);
    (stop, costs[costs.len() / 2])
}
