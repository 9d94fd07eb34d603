//! One call of a task, as the caller's thread leads it: it searches, ticks and starts the helpers.

use std::panic::resume_unwind;
use std::sync::atomic::Ordering;
use std::sync::{Condvar, Mutex, PoisonError};

use web_time::{Duration, Instant};

use super::explorer::Explorer;
use super::frontier::Frontier;
use super::limits::Stop;
use super::preparation::Readiness;
use super::ticks::{Tick, Ticker};
use super::workers::{FIRST_SLICE, Guard, LEADER, Shared, Worker, Workers};
use super::{Run, Setup};
use crate::engine::HELPER_STACK_BYTES;

/// A call runs alone for this long before helpers join, so that a tiny one starts none.
const SOLO: Duration = Duration::from_micros(500);

/// What the leader does besides searching.
struct Duties<'d, 's> {
    setup: &'d Setup<'s>,
    ticker: Option<&'d mut dyn Ticker>,
    threads: usize,
    /// When the next tick is due, and when helpers may join. Both are set after the first slice.
    times: Option<(Option<Instant>, Instant)>,
}

impl Run {
    /// Works on the current task until it is finished or stopped. The caller's thread drives `leader`.
    pub fn drive(
        &mut self,
        setup: &Setup<'_>,
        leader: &mut dyn Explorer,
        ticker: Option<&mut (dyn Ticker + '_)>,
    ) -> Option<Stop> {
        let Self { options, memo, frontier, levels, ranks, helper_stats } = self;
        let frontier = frontier.as_mut().filter(|frontier| !frontier.finished)?;
        let &Setup { schedules, cancel, has_key, .. } = setup;
        let may_walk = !setup.is_observed && !options.single_pass;
        if !may_walk || levels.exceeds_cap(memo) {
            levels.stand_down(leader);
        }
        let mut readiness = Readiness::new(setup.has_preparations);
        if setup.is_resumed {
            readiness.catch_up(
                frontier,
                leader,
                &frontier.config(schedules, options.seed()),
                cancel,
            );
        }
        let shared = Shared {
            frontier,
            readiness,
            levels,
            ranks,
            helper_stats,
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
            may_walk,
            deadline: options.deadline(),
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
        let leader = &mut Worker::new(LEADER, explorer, pace);
        let wants_helpers = self.lead(leader, duties);
        let Some(helpers) = duties.setup.helpers.filter(|_| wants_helpers) else { return };
        let helpers = &helpers();
        std::thread::scope(|scope| {
            let (_guard, mut threads) = (StopOnPanic(self), Vec::new());
            loop {
                let hired = std::mem::replace(&mut self.lock().workers, duties.threads);
                for id in hired..duties.threads {
                    let help = move || {
                        let _guard = StopOnPanic(self);
                        helpers(&mut |explorer| self.help(id, explorer));
                    };
                    let builder = std::thread::Builder::new().stack_size(HELPER_STACK_BYTES);
                    // If the system has no more threads, the search makes do with those that it has.
                    let Ok(thread) = builder.spawn_scoped(scope, help) else {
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
                let mut tick = Tick {
                    frontier,
                    threads: duties.threads,
                    memo: self.memo,
                    schedules: self.schedules,
                    explorers: duties.setup.explorers,
                    seed: self.options.seed(),
                };
                if ticker.tick(&mut tick).is_break() {
                    self.halt(&mut shared, Stop::Cancelled);
                }
                leader.now = Some(Instant::now());
                *tick_time = leader.now.and_then(|now| now.checked_add(ticker.delay()));
                (duties.threads, shared.is_ticking) = (tick.threads, false);
                self.attention.store(shared.stop.is_some(), Ordering::Relaxed);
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
        let helper = &mut Worker::new(id, explorer, FIRST_SLICE);
        let mut shared = self.lock();
        while !self.is_over(&shared) {
            shared = self.take_turn(shared, helper, None);
        }
        if let Some(rest) = helper.explorer.rest() {
            shared.add_branch(rest, self.schedules);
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
            frontier.add_branch(rest, frontier.keeps(self.schedules));
        }
        (shared, frontier)
    }
}
