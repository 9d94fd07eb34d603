//! The size of a search, guessed from random probes.

use std::time::{Duration, Instant};

use crate::engine::Judge;
use crate::moves::MoveStore;
use crate::problem::value_of;
use crate::{Dice, Rewind, Search, SearchProblem, Stop, Strategy, Task};

/// A real search runs first, for at most this long. It gives the cost of a node and a score to beat.
const TRIAL_NODES: u64 = 100_000;
const TRIAL_STINTS: u32 = 8;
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
struct Sample {
    size: f64,
    mean: f64,
    /// The root of the sum of squared deviations.
    spread: f64,
}

impl Sample {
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
        let (max_nodes, time_limit) = (self.max_nodes, self.time_limit);
        let started = Instant::now();
        let (stop, seconds_per_node) = self.trial(
            task,
            max_nodes,
            time_limit.map_or(TRIAL_TIME, |limit| TRIAL_TIME.min(limit / 4)),
        );
        let (seconds, nodes) = (started.elapsed().as_secs_f64(), self.nodes());
        let frontier = self.begin(task).clone();
        let found = if task.is_counting() {
            self.counted().to_string().parse().unwrap_or(0.0)
        } else {
            f64::from(u8::from(frontier.best.is_some()))
        };
        let Some(course) =
            stop.and_then(|_| self.course(frontier.pass.counting, frontier.pass.number))
        else {
            let [nodes, solutions, seconds] = [nodes as f64, found, seconds].map(Interval::exactly);
            return Estimate { nodes, solutions, seconds, probes: 0, unforeseen: Vec::new() };
        };

        let mut prober = Prober {
            judge: &course.judge,
            target: frontier.pass.target,
            max_depth: course.max_depth,
            dice: Dice::new(self.seed),
            store: MoveStore::new(),
            work: 0,
        };
        let mut state = self.problem().root();
        let root = state.mark();
        let (mut sizes, mut solutions) = (Sample::default(), Sample::default());
        let (probe_nodes, probe_time) = (
            if max_nodes == u64::MAX { PROBE_NODES } else { max_nodes },
            time_limit.unwrap_or(PROBE_TIME),
        );
        let (mut probes, started) = (0, Instant::now());
        loop {
            let (size, goals) = prober.probe(&mut state);
            state.rewind(&root);
            sizes.add(size);
            solutions.add(goals);
            probes += 1;
            let is_precise =
                probes >= MIN_PROBES && sizes.standard_error() <= PRECISION * sizes.mean;
            if is_precise
                || prober.work >= probe_nodes
                || started.elapsed() >= probe_time
                || self.is_cancelled()
            {
                break;
            }
        }

        let plan = &course.judge.schedule.plan;
        let earlier = frontier.pass.nodes_before as f64;
        let total = sizes.interval(nodes as f64 - earlier).map(|size| size + earlier);
        let seeking = !frontier.pass.counting;
        let unforeseen = [
            (plan.memo_after.is_some() && self.stats().memo.stores > 0, "memo hits"),
            (
                seeking && P::OBJECTIVE.is_scored() && plan.strategy != Strategy::Ida,
                "bounds that tighten as better solutions turn up",
            ),
            (
                seeking && (!P::OBJECTIVE.is_scored() || plan.strategy == Strategy::Ida),
                "an early first solution",
            ),
            (
                plan.strategy != Strategy::DepthFirst || seeking == task.is_counting(),
                "later passes",
            ),
        ];
        Estimate {
            nodes: total,
            solutions: solutions.interval(if seeking { 0.0 } else { found }),
            seconds: total.map(|total| seconds + (total - nodes as f64) * seconds_per_node),
            probes,
            unforeseen: unforeseen
                .into_iter()
                .filter(|caveat| caveat.0)
                .map(|caveat| caveat.1)
                .collect(),
        }
    }

    /// Runs the task for a moment, and gives the time of a node. That is the median over some stints,
    /// as one of them may have paid for tables that the problem builds on first use.
    fn trial(&mut self, task: Task, max_nodes: u64, time: Duration) -> (Option<Stop>, f64) {
        let last_node = self.nodes().saturating_add(max_nodes);
        let mut costs = Vec::new();
        let stop = loop {
            let (started, nodes) = (Instant::now(), self.nodes());
            self.max_nodes = (last_node - nodes).min(TRIAL_NODES / u64::from(TRIAL_STINTS));
            self.time_limit = Some(time / TRIAL_STINTS);
            let stop = self.run(task);
            costs.push(started.elapsed().as_secs_f64() / (self.nodes() - nodes).max(1) as f64);
            // A search that has hardly backtracked may be about to end, and no probe could tell.
            let is_diving = self.nodes() < 2 * self.depth() as u64;
            let stints = TRIAL_STINTS as usize * if is_diving { 16 } else { 1 };
            if matches!(stop, None | Some(Stop::Cancelled))
                || self.nodes() == last_node
                || costs.len() >= stints
            {
                break stop;
            }
        };
        costs.sort_by(f64::total_cmp);
        (stop, costs[costs.len() / 2])
    }
}

/// Follows random paths. It never backtracks, so it is no second search loop.
pub(crate) struct Prober<'a, P: SearchProblem> {
    pub judge: &'a Judge<'a, P>,
    pub target: i64,
    pub max_depth: Option<u64>,
    pub dice: Dice,
    pub store: MoveStore<P::Move>,
    /// Moves listed and made so far.
    pub work: u64,
}

impl<P: SearchProblem> Prober<'_, P> {
    /// One unbiased guess at the nodes and solutions at and below `state`, which it leaves changed.
    pub fn probe(&mut self, state: &mut P::State) -> (f64, f64) {
        let (mut weight, mut nodes, mut solutions) = (1.0, 1.0, 0.0);
        if !self.survives(state) {
            return (nodes, solutions);
        }
        let mut steps = Vec::new();
        for depth in 0.. {
            if self.judge.problem.goal(state) && value_of(self.judge.problem, state) >= self.target
            {
                solutions += weight;
            }
            self.list_steps(state, &mut steps);
            if steps.is_empty() || self.max_depth == Some(depth) {
                break;
            }
            nodes += weight * steps.len() as f64;
            // A probe that followed a cut child would end there and tell nothing of the depths.
            if !self.judge.schedule.on_nodes.is_empty() || P::UNBOUNDED {
                let mark = state.mark();
                steps.retain(|&step| {
                    let survives = self.descend(state, step);
                    state.rewind(&mark);
                    survives
                });
            }
            let Some(&step) = steps.get(self.dice.below(steps.len())) else { break };
            weight *= steps.len() as f64;
            self.descend(state, step);
        }
        (nodes, solutions)
    }

    /// A guess at the nodes that a move from `state` leads to.
    #[cfg(feature = "persist")]
    pub fn probe_after(&mut self, state: &mut P::State, step: P::Move) -> f64 {
        let judge = self.judge;
        if judge
            .step::<false>(&judge.schedule.on_moves, state, step, self.target, false, |_| {})
            .is_some()
        {
            return 0.0;
        }
        judge.problem.apply(state, step);
        state.changed();
        self.probe(state).0
    }

    fn list_steps(&mut self, state: &P::State, steps: &mut Vec<P::Move>) {
        let judge = self.judge;
        steps.clear();
        for step in judge.moves(state, &mut self.store) {
            self.work += 1;
            match judge.step::<false>(
                &judge.schedule.on_moves,
                state,
                step,
                self.target,
                true,
                |_| {},
            ) {
                None => steps.push(step),
                Some(refusal) if refusal.rest => break,
                Some(_) => {}
            }
        }
    }

    fn descend(&mut self, state: &mut P::State, step: P::Move) -> bool {
        self.judge.problem.apply(state, step);
        state.changed();
        self.survives(state)
    }

    fn survives(&mut self, state: &mut P::State) -> bool {
        self.work += 1;
        let judge = self.judge;
        judge.over_cost(state, self.target).is_none()
            && judge.node_quietly(&judge.schedule.on_nodes, state, self.target).is_none()
    }
}
