//! `solve`, `count`, `enumerate` and `sample`.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::answer::{Ending, Style, explain};
use super::args::{Cases, Shared};
use super::batch::{Batch, CaseContext, Handler, QueuedCase, Spare};
use super::cases::CaseReader;
use super::console::{INTERRUPT, catch_signals, lock, print_unless_stuck, remark};
use super::declared::{Declared, Problem};
use super::destination::{is_same_file, spare_input};
use super::failure::{Failure, Status};
use super::listing::Listing;
use super::listing_file::ListingFile;
use super::meter::Meter;
use super::plugins::{AnyPlugin, AnyPolicy, CaseSearch, OnImprovement};
use super::saver::Saver;
use super::source::Source;
use crate::engine::stats::Stats;
use crate::model::policy::plan::Strategy;
use crate::run::options::Options;
use crate::run::task::Task;
use crate::run::ticks::{Tick, Ticker};
use crate::search::resume::ResumeError;
use crate::tools::figures::time;
use crate::tools::persist::SearchId;
use crate::tools::persist::checkpoint::{Head, Output, Record};
use crate::tools::plugin::version_1_settings;

/// The time between a case's ticks doubles from the first of these to the second.
const TICK_DELAY: (Duration, Duration) = (Duration::from_micros(500), Duration::from_millis(100));
/// A case searches at least this many times as long as its last tick took to copy its frontier.
const WORK_PER_TICK: u32 = 20;

/// With more picks or best solutions than this, cases take turns, so that each can print as it goes.
const MOST_HELD_SOLUTIONS: u64 = 100;

pub(super) struct Request<'a> {
    pub cases: &'a Cases,
    pub task: Task,
    pub show: bool,
    /// These two are of `enumerate`.
    pub limit: Option<u64>,
    pub output: Option<&'a Path>,
}

impl Request<'_> {
    /// The options that decide the lines of its output file.
    fn output_options(&self, shared: &Shared) -> String {
        let flags = [(shared.json, " --json"), (self.show, " --show")];
        let mut options = String::from("-o F");
        options.extend(flags.iter().filter(|flag| flag.0).map(|flag| flag.1));
        options.extend(self.cases.case.map(|case| format!(" --case {case}")));
        options
    }
}

pub(super) fn run(
    plugin: &AnyPlugin,
    request: &Request<'_>,
    shared: &Shared,
) -> Result<Status, Failure> {
    let (started, declared, task) = (Instant::now(), &plugin.declared, request.task);
    let mut policy = plugin.policy(shared.policy_text()?)?;
    let mut settings = request.cases.settings(declared.settings)?;
    let input = request.cases.file.as_deref();
    if let Some(path) = request.output {
        spare_input(path, input)?;
        if shared.checkpoint.as_ref().is_some_and(|saved| is_same_file(path, saved)) {
            return Err(Failure::at(path.display(), "-o and --checkpoint must be two files"));
        }
    }
    let (source, saver, output) = if let Some(path) = &shared.checkpoint {
        let (source, input) = Source::fingerprinted(input, path)?;
        let search = SearchId { input, ..declared.search_id(task, policy.schedules(), shared) };
        let head = Head::new(search, shared.policy_text()?, settings);
        let saver = Saver::open(
            path,
            head,
            version_1_settings(declared.settings),
            shared.checkpoint_every,
        )?;
        if saver.has_cases() {
            policy = plugin.policy(&saver.search.policy).map_err(|error| saver.fail(error))?;
        }
        settings = saver.settings.clone();
        let output = saver.start(request.output, request.output_options(shared), request.limit)?;
        (source, Some(saver), output)
    } else {
        let source = Source::open(input)?;
        (
            source,
            None,
            request.output.map(|path| ListingFile::open(path, Output::default())).transpose()?,
        )
    };
    catch_signals();

    let meter = Arc::new(Meter::new(shared.progress_every, source.bytes));
    let (style, threads) = (Style { json: shared.json, show: request.show }, shared.threads());
    let listing = (task == Task::Enumerate)
        .then(|| Listing::new(&meter, style, request.limit, threads, output));
    let is_side_by_side = match task {
        Task::Enumerate => false,
        Task::Top { size } | Task::Sample { size } => size <= MOST_HELD_SOLUTIONS,
        _ => true,
    };
    let solver = Solver {
        plugin: declared,
        shared,
        task,
        style,
        policy: &*policy,
        meter: &meter,
        saver: saver.as_ref(),
        memo_share: shared.memo_size / if is_side_by_side { threads } else { 1 },
        is_side_by_side,
        restarts: matches!(policy.schedules().plan(false).strategy, Strategy::Restarts { .. }),
        large_memo: Mutex::new(()),
        listing,
        first_case: request.cases.case.unwrap_or(1),
        times_cases: shared.json || shared.timeout.is_some() || shared.max_nodes.is_some(),
        started,
        stats: Mutex::new(Stats::default()),
    };
    // The wait for a pipe is no case's fault.
    let times_reading = shared.timeout.is_some() && source.bytes.is_some();
    let reader = CaseReader::new(declared, source, request.cases.case, settings);
    let ended = Batch::run(reader, &solver, &meter, threads, is_side_by_side, times_reading);
    solver.save()?;
    if shared.stats && !matches!(ended, Err(Failure::ClosedPipe)) {
        let schedules = policy.schedules();
        let (plan, seconds) = (schedules.plan(task.is_counting()), started.elapsed().as_secs_f64());
        let mut stats = Stats::new(&schedules.catalog);
        stats.absorb(&lock(&solver.stats));
        let plan = stats.spell(&schedules.catalog, plan);
        meter.aside(|| remark(format_args!("policy: {plan}\ntime: {}\n{stats}", time(seconds))));
    }
    if let (Some(saver), Some(listing), Ok(status)) = (&saver, &solver.listing, &ended) {
        listing.explain_resumption(saver, *status)?;
    }
    ended
}

struct Solver<'a> {
    plugin: &'a Declared,
    shared: &'a Shared,
    task: Task,
    style: Style,
    policy: &'a dyn AnyPolicy,
    meter: &'a Arc<Meter>,
    saver: Option<&'a Saver>,
    /// The memo's cap for each thread that a case has.
    memo_share: usize,
    /// Whether several cases may run at once.
    is_side_by_side: bool,
    /// When to restart depends on the memo's cap, so such a case has all of it on any number of
    /// threads. Only the holder of `large_memo` may use more than its share.
    restarts: bool,
    large_memo: Mutex<()>,
    listing: Option<Listing<'a>>,
    first_case: u64,
    /// Without limits or JSON, only a signal needs a time, and that of the run will do.
    times_cases: bool,
    started: Instant,
    stats: Mutex<Stats>,
}

impl Handler for Solver<'_> {
    fn earlier(&self, case: u64) -> Result<Option<Record>, Failure> {
        self.saver.map_or(Ok(None), |saver| saver.earlier(case))
    }

    fn handle<'a>(
        &'a self,
        queued: QueuedCase,
        spare: &mut Option<Spare<'a>>,
        context: &mut dyn CaseContext,
    ) -> Result<(), Failure> {
        let QueuedCase { number: case, problem, earlier, reading_time, .. } = queued;
        let started = self.times_cases.then(Instant::now);
        let Spare { search, logged_case } = match spare {
            Some(spare) => {
                spare.search.replace_problem(problem);
                spare
            }
            None => spare.insert(self.new_search(problem)),
        };
        logged_case.store(if case == self.first_case { case } else { 0 }, Ordering::Relaxed);
        let search = &mut **search;
        // Reading a large case counts, but must leave each run time to get somewhere.
        let time_limit =
            self.shared.timeout.map(|limit| limit.saturating_sub(reading_time).max(limit / 2));
        if time_limit.is_some() {
            search.set_options(Options { time_limit, ..search.options() });
        }
        let was_finished =
            earlier.as_ref().map_or(Ok(false), |record| self.resume(search, record))?;
        let nodes_before = search.nodes();
        let mut ticker = CaseTicker {
            solver: self,
            context,
            case,
            logged_case,
            delay: TICK_DELAY.0,
            first_tick: None,
            nodes: nodes_before,
            large_memo: None,
            failure: None,
        };
        let stop = match &self.listing {
            Some(listing) => {
                let needs_gap = earlier.is_none() && case > self.first_case;
                listing.list(case, needs_gap, search, &mut ticker)
            }
            None if was_finished => None,
            None => search.drive(self.task, Some(&mut ticker)),
        };
        let CaseTicker { context, first_tick, nodes, large_memo, failure, .. } = ticker;
        let report = context.report();
        report.nodes += search.nodes() - nodes;
        if self.saver.is_some() && !was_finished {
            let record = match search.so_far().filter(|frontier| frontier.finished) {
                Some(finished) => Some(Record::of(finished)),
                None => search.whole_frontier().as_ref().map(Record::of),
            };
            report.records.extend(record.map(|record| (case, record)));
        }
        failure.map_or(Ok(()), Err)?;
        if self.shared.stats {
            lock(&self.stats).absorb(&search.statistics());
        }
        if !self.is_side_by_side && self.listing.is_none() && first_tick.is_some() {
            // A run may be ended while it prints.
            self.flush(std::mem::take(&mut report.records))?;
            self.save()?;
        }
        let reason = stop.map(explain);
        let print = |text: &str| self.meter.aside(|| print_unless_stuck(text));
        let ending = Ending {
            plugin: self.plugin,
            style: self.style,
            case,
            is_first_case: case == self.first_case,
            stopped: reason.as_deref(),
            seconds: if self.shared.json || stop.is_some() {
                started.unwrap_or(self.started).elapsed().as_secs_f64()
            } else {
                0.0
            },
            // What an earlier run finished is printed whole, or short runs would never get to the end.
            deadline: started
                .zip(time_limit)
                .filter(|_| !was_finished)
                .and_then(|(started, limit)| started.checked_add(limit)),
            print_at_once: (!self.is_side_by_side).then_some(&print),
            misfit: &|error| self.misfit(error),
        };
        ending.write(search, report)?;
        if let Some(listing) = &self.listing {
            listing.end_case(search, first_tick.is_some())?;
        }
        // In a file that is kept exact, the rest of a stopped case must come before the next case.
        let keeps_order =
            || self.saver.is_some() && self.listing.as_ref().is_some_and(Listing::has_file);
        report.last = report.stopped && INTERRUPT.is_cancelled() || stop.is_some() && keeps_order();
        if first_tick.is_some() {
            // A long case's memory goes back at once.
            *spare = None;
        }
        drop(large_memo);
        Ok(())
    }

    fn flush(&self, records: Vec<(u64, Record)>) -> Result<(), Failure> {
        self.listing.as_ref().map(Listing::flush).transpose()?;
        let is_due = self.saver.map_or(Ok(false), |saver| saver.record(records))?;
        if is_due { self.save() } else { Ok(()) }
    }
}

impl<'a> Solver<'a> {
    fn new_search(&self, problem: Problem) -> Spare<'a> {
        let logged_case = Arc::new(AtomicU64::new(0));
        let logs = self.shared.progress_every.is_some() && self.plugin.objective.is_scored();
        let on_improvement = logs.then(|| -> OnImprovement {
            let (meter, logged_case) = (self.meter.clone(), logged_case.clone());
            Box::new(move |score| match logged_case.load(Ordering::Relaxed) {
                0 => {}
                case => meter.log(format_args!("case {case}: found a solution with score {score}")),
            })
        });
        let mut search = self.policy.search(problem, self.shared, on_improvement);
        if !self.restarts {
            search.set_options(Options { memo_size: self.memo_share, ..search.options() });
        }
        Spare { search, logged_case }
    }

    /// Goes on from an earlier run's record, and says whether that is of a finished case.
    fn resume(&self, search: &mut dyn CaseSearch, record: &Record) -> Result<bool, Failure> {
        let Some(saver) = self.saver else { return Ok(false) };
        let frontier = saver.frontier(record)?;
        let is_current = frontier.version == search.schedules().catalog.version;
        if frontier.finished && frontier.kept.is_empty() && is_current {
            // Its one path is checked when it is replayed for the answer.
            search.adopt(frontier);
        } else {
            search.go_on_from(frontier).map_err(|error| self.misfit(error))?;
        }
        Ok(search.so_far().is_some_and(|frontier| frontier.finished))
    }

    fn misfit(&self, error: ResumeError) -> Failure {
        self.saver.map_or_else(
            || Failure::new("a state must give the same moves on every visit"),
            |saver| saver.fail(error),
        )
    }

    /// Solutions that never left the process must not be saved as listed, so it flushes them first.
    fn save(&self) -> Result<(), Failure> {
        self.listing.as_ref().map(Listing::flush).transpose()?;
        let Some(saver) = self.saver else { return Ok(()) };
        saver.save(self.listing.as_ref().map_or(Ok(None), Listing::synced)?)
    }
}

/// What happens while a case takes long.
struct CaseTicker<'t, 'a> {
    solver: &'a Solver<'a>,
    context: &'t mut dyn CaseContext,
    case: u64,
    logged_case: &'t AtomicU64,
    delay: Duration,
    /// Its time, and the nodes by then.
    first_tick: Option<(Instant, u64)>,
    /// The nodes that are reported already.
    nodes: u64,
    large_memo: Option<MutexGuard<'a, ()>>,
    failure: Option<Failure>,
}

impl Ticker for CaseTicker<'_, '_> {
    fn delay(&mut self) -> Duration {
        self.delay
    }

    fn tick(&mut self, tick: &mut Tick<'_>) -> ControlFlow<()> {
        let (solver, case, nodes, now) =
            (self.solver, self.case, tick.frontier.tally.nodes, Instant::now());
        let (began, nodes_then) = *self.first_tick.get_or_insert((now, nodes));
        self.logged_case.store(case, Ordering::Relaxed);
        let report = self.context.report();
        report.nodes += nodes - std::mem::replace(&mut self.nodes, nodes);
        report.records.extend(solver.saver.map(|_| (case, Record::of(&tick.frontier))));
        let asked = [solver.shared.checkpoint_every, solver.shared.progress_every];
        let longest = asked.into_iter().flatten().fold(TICK_DELAY.1, Duration::min);
        self.delay =
            (self.delay * 2).min(longest).max(TICK_DELAY.0).max(now.elapsed() * WORK_PER_TICK);

        match self.context.request_threads() {
            Ok(threads) => tick.threads = threads,
            Err(failure) => {
                self.failure = Some(failure);
                return ControlFlow::Break(());
            }
        }
        let share = solver.memo_share.saturating_mul(tick.threads).min(solver.shared.memo_size);
        tick.memo.grow_to(share);
        if solver.restarts && self.large_memo.is_none() && tick.memo.stats().bytes > share as u64 {
            self.large_memo = Some(lock(&solver.large_memo));
        }
        solver.meter.show(|| Some((case, tick.progress(nodes_then, began.elapsed()))));
        ControlFlow::Continue(())
    }
}
