//! The workers of one call of a task: the caller's thread, and any helpers that join it.
//!
//! Each searches a slice of nodes, then reports under one lock: it adds its tally, takes the latest
//! target, and gives a branch to any worker that has none. Stealing from per-thread deques would put
//! a synchronised push in every node, and would lose the order that the first solution needs.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::explorer::{Explorer, load};
use super::frontier::Frontier;
use super::limits::{Cancel, Stop};
use super::ticks::{Tick, Ticker};
use super::{Options, Run, Setup};
use crate::engine::memo::Memo;
use crate::engine::open_nodes::MemoUse;
use crate::engine::pass::{Branch, Interrupts, PassConfig, Pause, Slice};
use crate::engine::stats::Stats;
use crate::model::count::Count;
use crate::model::policy::plan::MemoPlan;
use crate::model::policy::schedule::Schedules;

/// A call runs alone for this long before helpers join, so that a tiny one starts none.
const SOLO: Duration = Duration::from_micros(500);
/// Long enough to hide the cost of a report, short enough that an idle worker soon gets a branch.
const SLICE: Duration = Duration::from_micros(400);
/// The nodes of a first slice. A task that ends within them reads no clock.
const FIRST_SLICE: u64 = 64;
const LEADER: usize = 0;

struct Shared<'a> {
    frontier: &'a mut Frontier,
    surveyed: &'a mut Option<u64>,
    helper_stats: &'a mut Option<Box<Stats>>,
    /// A sample's ranks, once it picks them.
    ranks: Vec<Count>,
    /// What is left of the limits, less what the running slices may use.
    nodes_left: u64,
    solutions_left: Option<u64>,
    /// The workers: all, in a slice, holding a branch, and waiting for one.
    workers: usize,
    running: usize,
    busy: usize,
    idle: usize,
    /// The branch of each worker that holds one and waits, for a tick or for its share of a limit.
    parked: Vec<(usize, Branch)>,
    is_ticking: bool,
    has_panicked: bool,
    stop: Option<Stop>,
}

type Guard<'g, 'a> = MutexGuard<'g, Shared<'a>>;

/// What one thread keeps to itself.
struct Worker<'w> {
    id: usize,
    explorer: &'w mut dyn Explorer,
    /// The nodes of its next slice, and when that began. Without the clock, one slice does it all.
    pace: u64,
    now: Option<Instant>,
}

/// What the leader does besides searching.
struct Duties<'d, 't> {
    setup: &'d Setup<'d>,
    ticker: Option<&'d mut (dyn Ticker + 't)>,
    threads: usize,
    /// When the next tick is due, and when helpers may join. Both are set after the first slice.
    times: Option<(Option<Instant>, Instant)>,
}

pub(super) struct Workers<'a> {
    options: &'a Options,
    memo: &'a Memo,
    schedules: &'a Schedules,
    cancel: Option<&'a Cancel>,
    has_key: bool,
    deadline: Option<Instant>,
    shared: Mutex<Shared<'a>>,
    wake: Condvar,
    /// Asks the workers to end their slices, which may have turned slow.
    attention: AtomicBool,
}

impl Run {
    /// Works on the current task until it is finished or stopped. The caller's thread drives `leader`.
    pub fn drive(
        &mut self,
        setup: &Setup<'_>,
        leader: &mut dyn Explorer,
        ticker: Option<&mut (dyn Ticker + '_)>,
    ) -> Option<Stop> {
        let Self { options, memo, frontier, surveyed, helper_stats } = self;
        let frontier = frontier.as_mut().filter(|frontier| !frontier.finished)?;
        let &Setup { schedules, cancel, has_key, .. } = setup;
        let uses_memo = has_key && schedules.plan(frontier.pass.counting).memo != MemoPlan::Off;
        if setup.is_observed || options.single_pass || !uses_memo {
            frontier.survey.is_running = false;
        }
        let is_due = |&nodes: &u64| {
            frontier.survey.is_running || (uses_memo && nodes < frontier.survey.nodes)
        };
        *surveyed = surveyed.filter(is_due);
        let shared = Shared {
            frontier,
            surveyed,
            helper_stats,
            ranks: Vec::new(),
            nodes_left: options.max_nodes,
            solutions_left: options.max_solutions,
            workers: 1,
            running: 0,
            busy: leader.is_busy().into(),
            idle: 0,
            parked: Vec::new(),
            is_ticking: false,
            has_panicked: false,
            stop: None,
        };
        let workers = Workers {
            options,
            memo,
            schedules,
            cancel,
            has_key,
            deadline: options.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            shared: Mutex::new(shared),
            wake: Condvar::new(),
            attention: false.into(),
        };
        let ticker = ticker.map(|ticker| ticker as _);
        workers.run(leader, &mut Duties { setup, ticker, threads: options.threads, times: None });
        let shared = workers.lock();
        shared.stop.filter(|_| !workers.is_done(&shared))
    }
}

/// Stops the other workers if its own panics.
struct StopOnPanic<'s, 'a>(&'s Workers<'a>);

impl Drop for StopOnPanic<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut shared = self.0.lock();
            shared.has_panicked = true;
            self.0.halt(&mut shared, Stop::Cancelled);
        }
    }
}

impl<'a> Workers<'a> {
    fn run(&self, explorer: &mut dyn Explorer, duties: &mut Duties<'_, '_>) {
        let has_duties =
            duties.ticker.is_some() || (duties.threads > 1 && duties.setup.helpers.is_some());
        let pace = if has_duties || self.deadline.is_some() { FIRST_SLICE } else { u64::MAX };
        let leader = &mut Worker { id: LEADER, explorer, pace, now: None };
        let wants_helpers = self.lead(leader, duties);
        let Some(helpers) = duties.setup.helpers.filter(|_| wants_helpers) else { return };
        std::thread::scope(|scope| {
            let (_guard, mut threads) = (StopOnPanic(self), Vec::new());
            loop {
                let hired = std::mem::replace(&mut self.lock().workers, duties.threads);
                for id in hired..duties.threads {
                    let help = move || {
                        let _guard = StopOnPanic(self);
                        helpers.with_explorer(&mut |explorer| self.help(id, explorer));
                    };
                    // If the system has no more threads, the search makes do with those that it has.
                    let Ok(thread) = std::thread::Builder::new().spawn_scoped(scope, help) else {
                        break;
                    };
                    threads.push(thread);
                }
                if !self.lead(leader, duties) {
                    break;
                }
            }
            for thread in threads {
                thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
        });
    }

    /// Searches and ticks until the call is over, or else says that it is time for more helpers.
    fn lead(&self, leader: &mut Worker<'_>, duties: &mut Duties<'_, '_>) -> bool {
        let mut shared = self.lock();
        while !self.is_over(&shared) {
            let tick_time = duties.times.and_then(|times| times.0);
            shared = self.take_turn(shared, leader, tick_time);
            let Some(now) = leader.now.filter(|_| !self.is_done(&shared)) else { continue };
            let solo = if self.options.poll_every.is_some() { Duration::ZERO } else { SOLO };
            let (tick_time, hire_time) = duties.times.get_or_insert_with(|| {
                (
                    duties.ticker.as_mut().and_then(|ticker| now.checked_add(ticker.delay())),
                    now + solo,
                )
            });
            if let Some(ticker) =
                duties.ticker.as_mut().filter(|_| tick_time.is_some_and(|time| now >= time))
            {
                let frontier;
                (shared, frontier) = self.pause_all(shared, leader);
                let (threads, setup, seed) = (duties.threads, duties.setup, self.options.seed());
                let mut tick = Tick { frontier, threads, memo: self.memo, setup, seed };
                if ticker.tick(&mut tick).is_break() {
                    self.halt(&mut shared, Stop::Cancelled);
                }
                leader.now = Some(Instant::now());
                *tick_time = leader.now.and_then(|now| now.checked_add(ticker.delay()));
                (duties.threads, shared.is_ticking) = (tick.threads, false);
                self.wake_all(&shared);
            }
            let can_share =
                duties.setup.helpers.is_some() && !shared.frontier.is_sequential(self.schedules);
            if shared.workers < duties.threads
                && now >= *hire_time
                && can_share
                && !self.is_over(&shared)
            {
                return true;
            }
        }
        self.wake_all(&shared);
        false
    }

    fn help(&self, id: usize, explorer: &mut dyn Explorer) {
        let helper = &mut Worker { id, explorer, pace: FIRST_SLICE, now: None };
        let mut shared = self.lock();
        while !self.is_over(&shared) {
            shared = self.take_turn(shared, helper, None);
        }
        if let Some(rest) = helper.explorer.rest() {
            shared.frontier.add_branch(rest, self.schedules);
            shared.busy -= 1;
        }
        if let Some(stats) = helper.explorer.stats() {
            shared.helper_stats.get_or_insert_default().absorb(stats);
        }
        self.wake.notify_all();
    }

    /// Waits until no helper is searching, and gives the whole frontier.
    fn pause_all<'g>(
        &'g self,
        mut shared: Guard<'g, 'a>,
        leader: &Worker<'_>,
    ) -> (Guard<'g, 'a>, Frontier) {
        shared.is_ticking = true;
        self.attention.store(true, Ordering::Relaxed);
        while shared.parked.len() + usize::from(leader.explorer.is_busy()) < shared.busy
            && !shared.has_panicked
        {
            shared = self.wake.wait(shared).unwrap_or_else(PoisonError::into_inner);
        }
        let mut frontier = shared.frontier.clone();
        for rest in
            shared.parked.iter().map(|parked| parked.1.clone()).chain(leader.explorer.rest())
        {
            frontier.add_branch(rest, self.schedules);
        }
        (shared, frontier)
    }

    fn lock(&self) -> Guard<'_, 'a> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_all(&self, shared: &Shared<'_>) {
        // Waking is a system call even when no one waits.
        if shared.workers > 1 {
            self.wake.notify_all();
        }
    }

    fn halt(&self, shared: &mut Shared<'_>, stop: Stop) {
        shared.stop.get_or_insert(stop);
        self.attention.store(true, Ordering::Relaxed);
        self.wake_all(shared);
    }

    /// Whether there is nothing left to search.
    fn is_done(&self, shared: &Shared<'_>) -> bool {
        shared.frontier.finished || (self.options.single_pass && shared.is_drained())
    }

    fn is_over(&self, shared: &Shared<'_>) -> bool {
        shared.stop.is_some() || self.is_done(shared)
    }

    /// Searches one slice, or waits for the chance, at most until `wake_time`.
    fn take_turn<'g>(
        &'g self,
        mut shared: Guard<'g, 'a>,
        worker: &mut Worker<'_>,
        wake_time: Option<Instant>,
    ) -> Guard<'g, 'a> {
        if self.cancel.is_some_and(Cancel::is_cancelled) {
            self.halt(&mut shared, Stop::Cancelled);
        } else if shared.is_drained() {
            self.end_pass(&mut shared);
        } else if shared.surveyed.is_some() && worker.id == LEADER {
            self.survey(&mut shared, worker);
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
            || shared.surveyed.is_some() || shared.frontier.is_sequential(self.schedules);
        // A running slice may give some of its share back.
        let is_used_up = shared.nodes_left == 0 || shared.solutions_left == Some(0);
        (worker.explorer.is_busy() || !shared.frontier.branches.is_empty())
            && !(is_used_up && shared.running > 0)
            && (worker.id == LEADER || !(shared.is_ticking || is_for_leader()))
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
        let (frontier, schedules) = (&*shared.frontier, self.schedules);
        let mut config = frontier.config(schedules, self.options.seed());
        let plan = config.schedule.plan.memo;
        if self.has_key && plan != MemoPlan::Off {
            config.memo = Some(MemoUse {
                table: self.memo,
                plan,
                counts: frontier.memo_counts(schedules),
                is_scored: schedules.catalog.objective.is_scored(),
                is_unbounded: schedules.catalog.unbounded,
                cost: frontier.cost(schedules),
                // Halved, as their buffer grows by doubling.
                open_key_words: self.memo.spare_bytes() / size_of::<u64>() / 2 / shared.workers,
            });
        }
        (config.max_depth, config.loop_kind) = (self.options.max_depth, self.options.loop_kind);
        config
    }

    #[inline(always)]
    fn slice(&self, shared: &Shared<'_>, budget: u64, target: i64) -> Slice<'_> {
        let flags =
            [self.cancel.map(Cancel::flag), (shared.workers > 1).then_some(&self.attention)];
        let interrupts = Interrupts { flags, deadline: self.deadline };
        Slice { budget, target, solutions: None, is_exact: false, interrupts }
    }

    fn search<'g>(&'g self, mut shared: Guard<'g, 'a>, worker: &mut Worker<'_>) -> Guard<'g, 'a> {
        let fresh = if worker.explorer.is_busy() { None } else { shared.frontier.branches.pop() };
        // Restarts are decided at multiples of the quota, so that slices have no say in them.
        let quota = shared.frontier.restart_quota(self.schedules);
        let to_next_check =
            quota.map_or(u64::MAX, |quota| quota - shared.frontier.pass_nodes() % quota);
        let pace = self.options.poll_every.unwrap_or(worker.pace);
        let budget = pace.min(shared.nodes_left).min(to_next_check);
        let config = self.config(&shared);
        let mut slice = self.slice(&shared, budget, shared.frontier.pass.target);
        let listed = shared
            .solutions_left
            .filter(|_| shared.frontier.pass.counting)
            .map(|left| left.div_ceil(shared.workers as u64));
        slice.solutions = shared.solutions_wanted(self.options.seed()).or(listed.map(Count::from));
        slice.is_exact = shared.frontier.total.is_some();
        shared.solutions_left = shared.solutions_left.map(|left| left - listed.unwrap_or(0));
        shared.nodes_left -= budget;
        shared.busy += usize::from(fresh.is_some());
        shared.running += 1;
        drop(shared);

        fresh.inspect(|branch| load(worker.explorer, &config, branch));
        let (pause, tally) = worker.explorer.step(&config, &slice);
        let nodes = tally.nodes;
        worker.end_slice(nodes, self.deadline.is_some());

        let mut shared = self.lock();
        shared.running -= 1;
        shared.nodes_left += budget - nodes;
        if let Some((left, listed)) = shared.solutions_left.as_mut().zip(listed) {
            *left += listed - tally.count.saturated();
        }
        let frontier = &mut *shared.frontier;
        frontier.record(worker.explorer, (pause, tally), self.schedules);
        if nodes == to_next_check && pause == Pause::Found && worker.explorer.is_busy() {
            // The depth that counts is that of the next node to enter, not of the solution.
            let slice = Slice { budget: 0, target: frontier.pass.target, ..slice };
            let backed_up = worker.explorer.step(&config, &slice);
            frontier.record(worker.explorer, backed_up, self.schedules);
        }
        let backed_out_of = frontier.pass_nodes().saturating_sub(worker.explorer.depth() as u64);
        if nodes == to_next_check && worker.explorer.is_busy() && Some(backed_out_of) >= quota {
            worker.explorer.abandon();
            frontier.branches.clear();
            frontier.tally.cut_short = true;
        }
        self.report(&mut shared, worker, pause);
        shared
    }

    fn report(&self, shared: &mut Shared<'_>, worker: &mut Worker<'_>, pause: Pause) {
        if shared.frontier.total.is_some() && shared.frontier.kept.len() == shared.ranks.len() {
            shared.frontier.finish();
            worker.explorer.abandon();
        }
        if shared.stop.is_none() && !shared.is_ticking && shared.workers > 1 {
            self.attention.store(false, Ordering::Relaxed);
        }
        if !worker.explorer.is_busy() {
            shared.busy -= 1;
        } else if self.wants_branch(shared, worker)
            && std::iter::from_fn(|| worker.explorer.donate())
                .any(|branch| shared.frontier.add_branch(branch, self.schedules))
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
            && frontier.branches.len() < shared.idle.max(1)
            && frontier.pass_nodes() >= 2 * worker.explorer.depth() as u64
            && !frontier.is_sequential(self.schedules)
    }

    fn end_pass(&self, shared: &mut Shared<'_>) {
        if !self.is_done(shared) {
            shared.frontier.end_pass(self.schedules);
        }
        if self.is_done(shared) || shared.frontier.is_sequential(self.schedules) {
            self.wake_all(shared);
        }
    }

    /// Takes the survey on by one slice. What an earlier search has paid for is free.
    fn survey(&self, shared: &mut Shared<'_>, leader: &mut Worker<'_>) {
        let (config, done) = (self.config(shared), shared.surveyed.unwrap_or(0));
        let (survey, nodes_before) = (shared.frontier.survey, shared.frontier.tally.nodes);
        let Some(cost) = config.memo.and_then(|memo| memo.cost) else {
            return *shared.surveyed = None;
        };
        let paid = if survey.is_running { shared.nodes_left } else { 0 };
        let budget = leader.pace.min(paid.saturating_add(survey.nodes - done));
        let target = if self.schedules.catalog.objective.is_scored() {
            shared.frontier.least_value()
        } else {
            0
        };
        let surveyed = leader.explorer.survey(&config, &self.slice(shared, budget, target));
        leader.end_slice(surveyed.nodes - done, self.deadline.is_some());
        if survey.is_running {
            shared.frontier.record_survey(surveyed, cost);
            shared.nodes_left -= shared.frontier.tally.nodes - nodes_before;
        }
        let has_caught_up = surveyed.nodes >= survey.nodes;
        let goes_on = !surveyed.is_over && (shared.frontier.survey.is_running || !has_caught_up);
        *shared.surveyed = goes_on.then_some(surveyed.nodes);
        if !goes_on {
            leader.explorer.end_survey();
        }
        self.check_limits(
            shared,
            leader,
            if goes_on && has_caught_up { Pause::Budget } else { Pause::Done },
        );
    }
}

impl Shared<'_> {
    /// Whether the pass has no branch left.
    fn is_drained(&self) -> bool {
        self.busy == 0 && self.frontier.branches.is_empty()
    }

    /// After how many more solutions the task itself wants a pause.
    fn solutions_wanted(&mut self, seed: u64) -> Option<Count> {
        let frontier = &*self.frontier;
        if frontier.is_seeking() {
            return Some(1.into());
        } else if frontier.total.is_none() {
            return frontier.solutions_missing().map(Count::from);
        } else if self.ranks.is_empty() {
            self.ranks = frontier.ranks(seed);
        }
        let mut wanted = self.ranks.get(frontier.kept.len())?.saturating_sub(&frontier.tally.count);
        wanted += &1.into();
        Some(wanted)
    }
}

impl Worker<'_> {
    /// Reads the clock, and sizes the next slice by how long this one took.
    fn end_slice(&mut self, nodes: u64, has_deadline: bool) {
        if self.now.is_none() && nodes < self.pace && self.pace <= FIRST_SLICE && !has_deadline {
            // A pause at a solution does not end the first slice.
            self.pace -= nodes;
        } else if self.pace < u64::MAX {
            let (began, now) = (self.now, Instant::now());
            let took = began.map_or(SLICE / 4, |began| now - began);
            let fitting = (nodes as f64 * SLICE.div_duration_f64(took)) as u64;
            if nodes == self.pace || took > SLICE {
                self.pace = fitting.clamp(1, 4 * self.pace.max(FIRST_SLICE / 4));
            }
            self.now = Some(now);
        }
    }
}
