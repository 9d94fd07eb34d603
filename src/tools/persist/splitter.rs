//! Cutting searches into their first jobs.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::job::{Job, Origin};
use super::record::{Fingerprint, SearchId, digest};
use crate::model::policy::Policy;
use crate::model::policy::plan::Strategy;
use crate::model::policy::schedule::Schedules;
use crate::run::divide::Effort;
use crate::run::frontier::{Frontier, Pass};
use crate::run::options::Options;
use crate::run::task::Task;
use crate::run::ticks::{Tick, Ticker};
use crate::search::Search;
use crate::search::any::AnySearch;
use crate::tools::plugin::{Case, Plugin};

/// A search that needs a score or several passes first runs here, for so many nodes or so long, and
/// then again. The first run has time to spare for tables that a plugin builds on first use.
const HEAD_START: [(u64, Duration); 2] =
    [(100_000, Duration::from_secs(10)), (20_000_000, Duration::from_secs(2))];
/// The time for weighing a case's pieces, and that if the head start has finished the search.
const PROBE_TIME: (Duration, Duration) = (Duration::from_secs(10), Duration::from_millis(200));
/// Cutting may take this long even if the head start has used up the time limit.
const LEAST_TIME: Duration = Duration::from_millis(50);

/// Cuts the search of each case into up to `parts` jobs of about equal estimated size.
///
/// Restarts cannot be shared out, so such a policy runs as one depth-first pass.
///
/// # Panics
/// If the task is a sample, whose picks depend on everything to their left.
pub fn split<P: Plugin>(
    cases: &[Case<P>],
    policy: &Policy<P>,
    task: Task,
    seed: u64,
    parts: usize,
) -> Vec<Job> {
    if cases.is_empty() {
        return Vec::new();
    }
    let text = policy_of_jobs(policy.schedules());
    let policy = policy.rulebook().policy(&text).expect("a policy can be read as it is spelled");
    let id = SearchId::new(&[], task, &policy, seed);
    let mut splitter = Splitter::new(id, &mut cases.iter().map(|case| &*case.text), parts);
    for case in cases {
        let search = &mut Search::new(&case.problem).with_policy(&policy).seed(seed);
        splitter.add(case.number, &case.text, search, &mut |_| {});
    }
    splitter.finish()
}

/// A policy spelled out, without restarts.
pub(crate) fn policy_of_jobs(schedules: &Schedules) -> String {
    let restarts = matches!(schedules.plan(false).strategy, Strategy::Restarts { .. });
    format!("{schedules}{}", if restarts { ",solve:strategy=dfs" } else { "" })
}

pub(crate) struct Splitter {
    id: SearchId,
    parts: usize,
    jobs: Vec<Job>,
}

impl Splitter {
    /// The `texts` of all the cases become the input of `id`.
    pub fn new(id: SearchId, texts: &mut dyn Iterator<Item = &str>, parts: usize) -> Self {
        assert!(!matches!(id.task, Task::Sample { .. }), "a sample cannot be split");
        let mut sum = Fingerprint::default();
        for (index, text) in texts.enumerate() {
            sum.add(if index == 0 { b"" } else { b"\n" });
            sum.add(text.as_bytes());
        }
        Self {
            id: SearchId { input: sum.to_string(), ..id },
            parts: parts.max(1),
            jobs: Vec::new(),
        }
    }

    /// Cuts a case, the more roughly if the search's limits are near. `doing` is told often what it does.
    pub fn add(
        &mut self,
        case: u64,
        text: &str,
        search: &mut dyn AnySearch,
        doing: &mut dyn FnMut(&str),
    ) {
        let (started, limit) =
            (Instant::now(), search.options().time_limit.unwrap_or(Duration::MAX));
        let (frontier, was_short) = head_start(search, self.id.task, limit / 2, doing);
        search.start_over();
        let time = limit.saturating_sub(started.elapsed());
        let effort = Effort {
            probe_time: if was_short { PROBE_TIME.1 } else { PROBE_TIME.0 }.min(time / 2),
            time: time.max(LEAST_TIME),
            on_step: &mut || doing("cutting"),
        };
        let whole = Job::new(self.id.clone(), case, text, frontier.clone());
        self.jobs.extend(whole.divided(frontier, search, self.parts, Some(effort)));
    }

    pub fn finish(self) -> Vec<Job> {
        let Self { mut jobs, parts, .. } = self;
        let (split, count) = (digest(&jobs.iter().map(Job::name).collect::<Vec<_>>()), jobs.len());
        for (index, job) in jobs.iter_mut().enumerate() {
            job.origin = Some(Origin { split: split.clone(), index, jobs: count, parts });
        }
        jobs
    }
}

struct HeadStartTicker<'a>(&'a mut dyn FnMut(&str));

impl Ticker for HeadStartTicker<'_> {
    fn delay(&mut self) -> Duration {
        Duration::from_millis(100)
    }

    fn tick(&mut self, _: &mut Tick<'_>) -> ControlFlow<()> {
        (self.0)("searching the first nodes");
        ControlFlow::Continue(())
    }
}

/// The early passes are tiny, and each would cost the cluster a whole round. A good score to beat
/// also makes the estimates far better. Says too whether that was enough to finish the search.
fn head_start(
    search: &mut dyn AnySearch,
    task: Task,
    limit: Duration,
    doing: &mut dyn FnMut(&str),
) -> (Frontier, bool) {
    let (started, max_nodes) = (Instant::now(), search.options().max_nodes);
    let fresh = search.begin(task).clone();
    let strategy = fresh.strategy(search.schedules());
    let is_scored = search.schedules().catalog.objective.is_scored();
    if fresh.finished || (!is_scored && strategy == Strategy::DepthFirst) {
        return (fresh, false);
    }
    let options = search.options();
    for (nodes, time) in HEAD_START {
        let nodes = nodes.min(max_nodes - search.nodes());
        let time = time.min(limit.saturating_sub(started.elapsed()));
        search.set_options(Options { max_nodes: nodes, time_limit: Some(time), ..options });
        if time.is_zero() || search.drive(task, Some(&mut HeadStartTicker(doing))).is_none() {
            break;
        }
    }
    search.set_options(options);
    let reached = search.whole_frontier().expect("the search has a task");
    // Jobs have no table of all states, so they could not prove again what a short cut has.
    let is_top = matches!(task, Task::Top { .. });
    if !reached.finished || reached.short_cut.nodes > 0 || (is_top && !fresh.is_counting()) {
        return (reached, false);
    }
    // The last pass is still the jobs' to do, as that is what was asked for.
    let again = if is_top {
        fresh
    } else if reached.is_counting() {
        Frontier { phase: reached.phase, pass: reached.pass, best: reached.best, ..fresh }
    } else if reached.wants_leftmost(search.schedules()) {
        Frontier { pass: reached.pass, ..fresh }
    } else {
        // The solutions that it found have raised the target.
        Frontier { pass: Pass { target: fresh.pass.target, ..reached.pass }, ..fresh }
    };
    (again, true)
}
