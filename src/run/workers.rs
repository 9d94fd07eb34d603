//! The workers of one call of a task: the caller's thread, and any helpers that join it.
//!
//! Each searches a slice of nodes, then reports under one lock: it adds its tally, takes the latest
//! target, and gives a branch to any worker that has none. Stealing from per-thread deques would put
//! a synchronised push in every node, and would lose the order that the first solution needs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use web_time::{Duration, Instant};

use super::explorer::{Explorer, load};
use super::frontier::Frontier;
use super::levels::{Levels, Situation};
use super::limits::{Cancel, Stop};
use super::options::Options;
use super::preparation::Readiness;
use super::sample::Ranks;
use super::slices::Learning;
use crate::engine::memo::Memo;
use crate::engine::pass::{Branch, Interrupts, PassConfig, Pause, Slice};
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::policy::schedule::Schedules;

/// Long enough to hide the cost of a report, short enough that an idle worker soon gets a branch.
const SLICE: Duration = Duration::from_micros(500);
/// A walk starts its threads anew for each slice.
const SHARED_WALK_SLICE: Duration = Duration::from_millis(30);
/// The nodes of a first slice. A task that ends within them reads no clock.
pub(super) const FIRST_SLICE: u64 = 64;
/// A worker that has replayed a path searches this many times as long before it gives any away.
const WORK_PER_LOAD: u32 = 4;
pub(super) const LEADER: usize = 0;

pub(super) struct Shared<'a> {
    pub frontier: &'a mut Frontier,
    pub readiness: Readiness,
    pub levels: &'a mut Levels,
    pub ranks: &'a mut Ranks,
    pub helper_stats: &'a mut Option<Box<Stats>>,
    /// What is left of the limits, less what the running slices may use.
    pub nodes_left: u64,
    pub solutions_left: Option<u64>,
    /// The workers: all, in a slice, holding a branch, and waiting for one.
    pub workers: usize,
    pub running: usize,
    pub busy: usize,
    pub idle: usize,
    /// The branch of each worker that holds one and waits, for a tick or for its share of a limit.
    pub parked: Vec<(usize, Branch)>,
    pub is_ticking: bool,
    pub has_panicked: bool,
    pub stop: Option<Stop>,
}

pub(super) type Guard<'g, 'a> = MutexGuard<'g, Shared<'a>>;

/// What one thread keeps to itself.
pub(super) struct Worker<'w> {
    pub id: usize,
    pub explorer: &'w mut dyn Explorer,
    /// The nodes of its next slice, and when that began. Without the clock, one slice does it all.
    pub pace: u64,
    pub now: Option<Instant>,
    pub donates_from: Option<Instant>,
    learning: Option<Box<Learning>>,
}

pub(super) struct Workers<'a> {
    pub options: &'a Options,
    pub memo: &'a Memo,
    pub schedules: &'a Schedules,
    pub cancel: Option<&'a Cancel>,
    pub has_key: bool,
    pub may_walk: bool,
    pub deadline: Option<Instant>,
    pub shared: Mutex<Shared<'a>>,
    pub wake: Condvar,
    /// Asks the workers to end their slices, which may have turned slow.
    pub attention: AtomicBool,
}

impl<'a> Workers<'a> {
    pub fn lock(&self) -> Guard<'_, 'a> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wake_all(&self, shared: &Shared<'_>) {
        // Waking is a system call even when no one waits.
        if shared.workers > 1 {
            self.wake.notify_all();
        }
    }

    pub fn halt(&self, shared: &mut Shared<'_>, stop: Stop) {
        shared.stop.get_or_insert(stop);
        self.attention.store(true, Ordering::Relaxed);
        self.wake_all(shared);
    }

    /// Whether there is nothing left to search.
    pub fn is_done(&self, shared: &Shared<'_>) -> bool {
        shared.frontier.finished || (self.options.single_pass && shared.is_drained())
    }

    pub fn is_over(&self, shared: &Shared<'_>) -> bool {
        shared.stop.is_some() || self.is_done(shared)
    }

    /// Searches one slice, or waits for the chance, at most until `wake_time`.
    pub fn take_turn<'g>(
        &'g self,
        mut shared: Guard<'g, 'a>,
        worker: &mut Worker<'_>,
        wake_time: Option<Instant>,
    ) -> Guard<'g, 'a> {
        if self.may_walk && !shared.is_drained() {
            self.review_levels(&mut shared, worker);
        }
        let is_alone = shared.busy == usize::from(worker.explorer.is_busy());
        if self.cancel.is_some_and(Cancel::is_cancelled) {
            self.halt(&mut shared, Stop::Cancelled);
        } else if shared.levels.is_endless {
            self.halt(&mut shared, Stop::Endless);
        } else if shared.is_drained() {
            self.end_pass(&mut shared);
        } else if shared.is_unprepared() && worker.id == LEADER {
            self.prepare(&mut shared, worker);
        } else if shared.levels.is_due() && worker.id == LEADER && is_alone {
            self.walk_levels(&mut shared, worker);
        } else if shared.ranks.are_due(shared.frontier) && worker.id == LEADER {
            self.draw_ranks(&mut shared, worker);
        } else if !self.may_search(&shared, worker) {
            return self.wait(shared, worker, wake_time);
        } else if shared.solutions_left == Some(0) {
            self.halt(&mut shared, Stop::Cancelled);
        } else {
            return self.search(shared, worker);
        }
        shared
    }

    fn may_search(&self, shared: &Shared<'_>, worker: &Worker<'_>) -> bool {
        let is_for_leader =
            || shared.is_unprepared() || shared.frontier.is_sequential(self.schedules);
        // A running slice may give some of its share back.
        let is_used_up = shared.nodes_left == 0 || shared.solutions_left == Some(0);
        let has_work = worker.explorer.is_busy() || !shared.frontier.branches.is_empty();
        let must_wait = (is_used_up && shared.running > 0) || shared.levels.is_due();
        has_work && !must_wait && (worker.id == LEADER || !(shared.is_ticking || is_for_leader()))
    }

    fn wait<'g>(
        &'g self,
        mut shared: Guard<'g, 'a>,
        worker: &mut Worker<'_>,
        until: Option<Instant>,
    ) -> Guard<'g, 'a> {
        let rest = worker.explorer.rest();
        let is_idle = rest.is_none();
        shared.idle += usize::from(is_idle);
        shared.parked.extend(rest.map(|rest| (worker.id, rest)));
        if shared.is_ticking && !is_idle {
            self.wake.notify_all();
        } else if shared.running > 0 {
            self.attention.store(true, Ordering::Relaxed);
        }
        let time =
            until.map_or(Duration::MAX, |until| until.saturating_duration_since(Instant::now()));
        shared = self.wake.wait_timeout(shared, time).unwrap_or_else(PoisonError::into_inner).0;
        shared.idle -= usize::from(is_idle);
        shared.parked.retain(|parked| parked.0 != worker.id);
        worker.now = Some(Instant::now());
        shared
    }

    #[inline(always)]
    fn config(&self, shared: &Shared<'_>) -> PassConfig<'a> {
        let frontier = &*shared.frontier;
        let mut config = frontier.config_without_failures(
            frontier.is_counting(),
            frontier.pass.number,
            self.schedules,
            self.options.seed(),
        );
        if self.has_key {
            let sharing = (shared.workers, shared.levels.has_dead_states);
            frontier.attach_memo(&mut config, self.memo, self.schedules, sharing);
        }
        config.max_depth = self.options.max_depth;
        config.loop_kind = self.options.loop_kind;
        config
    }

    #[inline(always)]
    fn slice(&self, shared: &Shared<'_>, budget: u64) -> Slice<'_> {
        let interrupts = Interrupts {
            cancel: self.cancel.map(Cancel::flag),
            attention: (shared.workers > 1).then_some(&self.attention),
            deadline: self.deadline,
        };
        let target = shared.frontier.pass.target;
        Slice { budget, target, solutions: None, is_exact: false, interrupts }
    }

    /// Takes a slice's share of the limits, searches it without the lock, and gives back what is left.
    fn search<'g>(&'g self, mut guard: Guard<'g, 'a>, worker: &mut Worker<'_>) -> Guard<'g, 'a> {
        let shared = &mut *guard;
        let fresh = if worker.explorer.is_busy() { None } else { shared.frontier.branches.pop() };
        let mut config = self.config(shared);
        let mut learning = Learning::of(shared.frontier, &config, worker.learning.take());
        if let Some(learning) = &learning {
            config.failures = learning.failures();
        }
        let pace = self.options.poll_every.unwrap_or(worker.pace);
        let budget =
            pace.min(shared.nodes_left).min(shared.levels.nodes_to_review(shared.frontier));
        let mut slice = self.slice(shared, budget);
        let listed = shared.take_solutions();
        slice.solutions = listed.map(Count::from);
        shared.frontier.shorten(&mut slice, self.schedules, shared.ranks);
        shared.nodes_left -= slice.budget;
        shared.busy += usize::from(fresh.is_some());
        shared.running += 1;
        drop(guard);

        if let Some(branch) = &fresh {
            // A replay must not blame again.
            let blames = config.failures.blames.take();
            worker.take_up(&config, branch);
            config.failures.blames = blames;
        }
        let (pause, tally) = worker.explorer.step(&config, &slice);
        worker.end_slice(tally.nodes, SLICE, self.deadline.is_some());

        let mut guard = self.lock();
        let shared = &mut *guard;
        shared.running -= 1;
        shared.nodes_left += slice.budget - tally.nodes;
        if let Some((left, listed)) = shared.solutions_left.as_mut().zip(listed) {
            *left += listed - tally.count.saturated();
        }
        let Shared { frontier, ranks, .. } = shared;
        frontier.end_slice(
            worker.explorer,
            (&config, slice),
            (pause, tally),
            self.schedules,
            ranks,
        );
        if let Some(learning) = &mut learning {
            learning.report(frontier, self.schedules);
        }
        worker.learning = learning;
        self.report(shared, worker, pause);
        guard
    }

    fn report(&self, shared: &mut Shared<'_>, worker: &mut Worker<'_>, pause: Pause) {
        if shared.stop.is_none() && !shared.is_ticking && shared.workers > 1 {
            self.attention.store(false, Ordering::Relaxed);
        }
        if !worker.explorer.is_busy() {
            shared.busy -= 1;
        } else if self.wants_branch(shared, worker)
            && std::iter::from_fn(|| worker.explorer.donate())
                .any(|branch| shared.add_branch(branch, self.schedules))
            && shared.idle > 0
        {
            self.wake.notify_one();
        }
        if shared.is_drained() {
            self.end_pass(shared);
        }
        let is_limited = self.options.max_nodes < u64::MAX || self.options.max_solutions.is_some();
        if is_limited || shared.is_ticking || shared.frontier.finished {
            self.wake_all(shared);
        }
        self.check_limits(shared, worker, pause);
    }

    fn check_limits(&self, shared: &mut Shared<'_>, worker: &Worker<'_>, pause: Pause) {
        match pause {
            Pause::Visitor => self.halt(shared, Stop::Cancelled),
            Pause::TooDeep => self.halt(shared, Stop::DepthLimit),
            Pause::Budget if shared.nodes_left == 0 && shared.running == 0 => {
                self.halt(shared, Stop::NodeLimit)
            }
            _ if self.deadline.is_some() && worker.now >= self.deadline => {
                self.halt(shared, Stop::TimeLimit)
            }
            _ => {}
        }
    }

    /// One branch is kept in stock, so that a worker that runs out need not wait for a report. A
    /// search that has hardly backtracked gives none: each helper would only build its own state.
    fn wants_branch(&self, shared: &Shared<'_>, worker: &Worker<'_>) -> bool {
        let frontier = &*shared.frontier;
        shared.workers > 1
            && (worker.now >= worker.donates_from || self.options.poll_every.is_some())
            && frontier.branches.len() < shared.idle.max(1)
            && frontier.pass_nodes() >= 2 * worker.explorer.depth() as u64
            && !frontier.is_sequential(self.schedules)
    }

    fn end_pass(&self, shared: &mut Shared<'_>) {
        if !self.is_done(shared) {
            shared.frontier.end_pass(self.schedules);
        }
        if self.is_done(shared)
            || shared.is_unprepared()
            || shared.frontier.is_sequential(self.schedules)
        {
            self.wake_all(shared);
        }
    }

    /// Does a slice of the pass's preparation. The helpers wait for its end, so it keeps the lock.
    fn prepare(&self, shared: &mut Shared<'_>, leader: &mut Worker<'_>) {
        let config = shared.frontier.config(self.schedules, self.options.seed());
        if shared.readiness.advance(shared.frontier, leader.explorer, &config) {
            self.wake_all(shared);
        } else {
            leader.now = Some(Instant::now());
            self.check_limits(shared, leader, Pause::Done);
        }
    }

    fn draw_ranks(&self, shared: &mut Shared<'_>, leader: &mut Worker<'_>) {
        shared.ranks.draw(shared.frontier, self.options.seed());
        if shared.ranks.are_due(shared.frontier) {
            leader.now = Some(Instant::now());
            self.check_limits(shared, leader, Pause::Done);
        }
    }

    /// Sees whether a walk is due. Helpers then hand in their branches, which it may make idle.
    fn review_levels(&self, shared: &mut Shared<'_>, worker: &mut Worker<'_>) {
        let Self { schedules, memo, has_key, .. } = *self;
        let situation = Situation { schedules, memo, has_key, depth: worker.explorer.depth() };
        if shared.levels.review(shared.frontier, situation) {
            self.wake_all(shared);
        }
        if shared.levels.is_due()
            && worker.id != LEADER
            && let Some(rest) = worker.explorer.rest()
        {
            shared.add_branch(rest, schedules);
            worker.explorer.abandon();
            shared.busy -= 1;
            self.wake_all(shared);
        }
    }

    /// Takes the walk on by one slice. The helpers wait for its end, so it keeps the lock.
    fn walk_levels(&self, shared: &mut Shared<'_>, leader: &mut Worker<'_>) {
        let config = self.config(shared);
        self.attention.store(false, Ordering::Relaxed);
        let slice = self.slice(shared, leader.pace);
        let Shared { frontier, levels, nodes_left, workers, .. } = shared;
        let limits = (*nodes_left, *workers);
        let walked =
            levels.advance(frontier, leader.explorer, (config, slice), self.schedules, limits);
        *nodes_left -= walked.new_nodes;
        if walked.ends_pass && leader.explorer.is_busy() {
            leader.explorer.abandon();
            shared.busy -= 1;
        }
        let length = if shared.workers > 1 { SHARED_WALK_SLICE } else { SLICE };
        leader.end_slice(walked.nodes, length, self.deadline.is_some());
        if !shared.levels.is_due() {
            leader.pace = if leader.pace == u64::MAX { u64::MAX } else { FIRST_SLICE };
            self.wake_all(shared);
        }
        self.check_limits(shared, leader, walked.pause);
    }
}

impl Shared<'_> {
    /// Whether the pass has no branch left.
    fn is_drained(&self) -> bool {
        self.busy == 0 && self.frontier.branches.is_empty()
    }

    fn is_unprepared(&self) -> bool {
        self.readiness.is_due(self.frontier)
    }

    pub fn add_branch(&mut self, branch: Branch, schedules: &Schedules) -> bool {
        self.frontier.add_branch(branch, self.frontier.keeps(schedules))
    }

    /// One worker's share of the solutions that a listing with a limit has left.
    fn take_solutions(&mut self) -> Option<u64> {
        let left = self.solutions_left.as_mut().filter(|_| self.frontier.is_counting())?;
        let share = left.div_ceil(self.workers as u64);
        *left -= share;
        Some(share)
    }
}

impl<'w> Worker<'w> {
    #[inline]
    pub fn new(id: usize, explorer: &'w mut dyn Explorer, pace: u64) -> Self {
        Self { id, explorer, pace, now: None, donates_from: None, learning: None }
    }

    fn take_up(&mut self, config: &PassConfig<'_>, branch: &Branch) {
        let began = self.now.filter(|_| !branch.path.is_empty()).map(|_| Instant::now());
        load(self.explorer, config, branch);
        if let Some(began) = began {
            let now = Instant::now();
            (self.now, self.donates_from) = (Some(now), Some(now + (now - began) * WORK_PER_LOAD));
        }
    }

    /// Reads the clock, and sizes the next slice by how long this one took.
    fn end_slice(&mut self, nodes: u64, length: Duration, has_deadline: bool) {
        if self.now.is_none() && nodes < self.pace && self.pace <= FIRST_SLICE && !has_deadline {
            // A pause at a solution does not end the first slice.
            self.pace -= nodes;
        } else if self.pace < u64::MAX {
            let (began, now) = (self.now, Instant::now());
            let took = began.map_or(length / 4, |began| now - began);
            let fitting = (nodes as f64 * length.div_duration_f64(took)) as u64;
            if nodes == self.pace || took > length {
                self.pace = fitting.clamp(1, 4 * self.pace.max(FIRST_SLICE / 4));
            }
            self.now = Some(now);
        }
    }
}
