//! `solve`, `count` and `enumerate`.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::answer::{Ending, Style};
use super::args::{Cases, Shared};
use super::batch::{Batch, Handler, Turn};
use super::cases::CaseReader;
use super::console::{Source, catch_signals, is_same_file, lock, remark, spare_input};
use super::listing::Listing;
use super::listing_file::ListingFile;
use super::meter::Meter;
use super::saver::Saver;
use super::{Failure, Status};
use crate::tools::figures::time;
use crate::tools::persist::SearchId;
use crate::tools::persist::checkpoint::{Head, Record};
use crate::tools::plugin::version_1_settings;
use crate::{Plugin, Policy, Rulebook, Search, Stats, Stop, Task};

/// A case runs in stints, between which the run looks up from it. The first is counted in nodes, so
/// that a tiny case never reads the clock; the rest double in length.
const FIRST_STINT_NODES: u64 = 256;
const SHORTEST_STINT: Duration = Duration::from_micros(500);
const LONGEST_STINT: Duration = Duration::from_millis(100);

pub(super) struct Request<'a> {
    pub cases: &'a Cases,
    pub task: Task,
    /// Of `enumerate`.
    pub limit: Option<u64>,
    pub show: bool,
    pub output: Option<&'a std::path::Path>,
}

pub(super) fn run<P: Plugin>(
    book: &Rulebook<P>,
    request: &Request<'_>,
    shared: &Shared,
) -> Result<Status, Failure> {
    let started = Instant::now();
    let task = request.task;
    let mut policy = book.policy(shared.policy_text()?)?;
    let input = request.cases.file.as_deref();
    let mut settings = request.cases.settings(P::SETTINGS)?;
    if let Some(path) = request.output {
        spare_input(path, input)?;
        if shared.checkpoint.as_ref().is_some_and(|saved| is_same_file(path, saved)) {
            return Err(Failure::at(path.display(), "-o and --checkpoint must be two files"));
        }
    }
    let (source, saver, output) = if let Some(path) = &shared.checkpoint {
        let (source, input) = Source::fingerprinted(input, path)?;
        let search = SearchId { input, ..SearchId::new(&[], task, &policy, shared.seed) };
        let head = Head::new(search, shared.policy_text()?, settings);
        let saver =
            Saver::open(path, head, version_1_settings(P::SETTINGS), shared.checkpoint_every)?;
        policy = book.policy(&saver.search.policy).map_err(|error| saver.fail(error))?;
        settings = saver.settings.clone();
        let mut options = String::from("-o F");
        options.extend(
            [(shared.json, " --json"), (request.show, " --show")]
                .map(|(on, flag)| if on { flag } else { "" }),
        );
        options.extend(request.cases.case.map(|case| format!(" --case {case}")));
        let output = saver.start(request.output, options, request.limit)?;
        (source, Some(saver), output)
    } else {
        let source = Source::open(input)?;
        (
            source,
            None,
            request.output.map(|path| ListingFile::open(path, Default::default())).transpose()?,
        )
    };
    catch_signals();

    let meter = Meter::new(shared.progress_every, source.bytes);
    let style = Style { json: shared.json, show: request.show };
    let threads = shared.threads();
    let solver = Solver {
        shared,
        task,
        style,
        threads,
        policy: &policy,
        meter: &meter,
        saver: saver.as_ref(),
        listing: (task == Task::Enumerate)
            .then(|| Listing::new(&meter, style, request.limit, threads, output)),
        first_case: request.cases.case.unwrap_or(1),
        stats: Mutex::new(Stats::new(book.catalog())),
    };
    let ended = Batch::run(
        CaseReader::new(source, request.cases.case).with(&settings)?,
        &solver,
        &meter,
        threads,
        solver.listing.is_none(),
    );
    // Solutions that never left the process must not be saved as listed.
    solver.listing.as_ref().map(Listing::flush).transpose()?;
    solver.save()?;
    if shared.stats && !matches!(ended, Err(Failure::ClosedPipe)) {
        let plan = book.catalog().spell(policy.plan(task.is_counting()));
        meter.aside(|| {
            remark(format_args!(
                "policy: {plan}\ntime: {}\n{}",
                time(started.elapsed().as_secs_f64()),
                lock(&solver.stats)
            ))
        });
    }
    match (&saver, &solver.listing, &ended) {
        (Some(saver), Some(listing), Ok(status)) => {
            listing.explain_resumption(saver, *status).map(|()| *status)
        }
        _ => ended,
    }
}

struct Solver<'a, P: Plugin> {
    shared: &'a Shared,
    task: Task,
    style: Style,
    threads: usize,
    policy: &'a Policy<P>,
    meter: &'a Meter,
    saver: Option<&'a Saver>,
    listing: Option<Listing<'a>>,
    first_case: u64,
    stats: Mutex<Stats>,
}

impl<P: Plugin> Handler<P> for Solver<'_, P> {
    fn handle<'a>(
        &'a self,
        case: u64,
        problem: P,
        spare: &mut Option<Box<Search<'a, P>>>,
        turn: &mut dyn Turn,
    ) -> Result<(), Failure> {
        let shared = self.shared;
        let mut started = (shared.json || shared.timeout.is_some()).then(Instant::now);
        let mut search = self.prepare(case, problem, spare.take())?;
        let nodes_before = search.nodes();
        let last_node = nodes_before.saturating_add(shared.max_nodes.unwrap_or(u64::MAX));
        let longest = [self.saver.and_then(|saver| saver.every), shared.progress_every]
            .into_iter()
            .flatten()
            .fold(LONGEST_STINT, Duration::min);
        let (mut stint, mut lingered) = (None, false);
        let stop = loop {
            let nodes = search.nodes();
            let time_left = shared
                .timeout
                .zip(started)
                .map(|(limit, started)| limit.saturating_sub(started.elapsed()));
            search.max_nodes =
                (last_node - nodes).min(if stint.is_some() { u64::MAX } else { FIRST_STINT_NODES });
            search.time_limit = stint.into_iter().chain(time_left).min();
            let stop = self.search_on(&mut search, case);
            turn.report().nodes += search.nodes() - nodes;
            if self.saver.is_some()
                && let Some(frontier) = search.frontier()
            {
                turn.report().records.push((case, Record::of(frontier)));
            }
            match stop {
                Some(Stop::NodeLimit) if search.nodes() < last_node => {}
                Some(Stop::TimeLimit) if search.time_limit != time_left => {}
                stop => break stop,
            }
            let started = *started.get_or_insert_with(Instant::now);
            if stint.is_some() {
                let threads = turn.linger()?;
                lingered = true;
                *search =
                    search.threads(threads).memo_size(shared.memo_size / self.threads * threads);
                self.meter.show(|| {
                    Some((case, search.progress(search.nodes() - nodes_before, started.elapsed())?))
                });
            }
            stint = Some(
                stint.map_or(SHORTEST_STINT, |stint| (stint * 2).min(longest).max(SHORTEST_STINT)),
            );
        };
        if let Some(listing) = &self.listing {
            listing.end_case(case, lingered, search.nodes() > nodes_before)?;
        }
        if shared.stats {
            lock(&self.stats).absorb(&search.stats());
        }
        let seconds = started.map_or(0.0, |started| started.elapsed().as_secs_f64());
        let stopped = stop.as_ref().map(|stop| stop as &dyn std::fmt::Display);
        Ending { case, task: self.task, stopped, seconds }.write(
            &mut search,
            self.style,
            turn.report(),
        );
        turn.report().last = stop == Some(Stop::Cancelled);
        if stop.is_some() && self.listing.as_ref().is_some_and(|listing| listing.file.is_some()) {
            // The rest of this case must come before the next.
            turn.report().last |= self.saver.is_some();
        }
        // A long case's memory and threads go back at once.
        *spare = (!lingered).then_some(search);
        Ok(())
    }

    fn flush(&self, records: Vec<(u64, Record)>) -> Result<(), Failure> {
        self.listing.as_ref().map(Listing::flush).transpose()?;
        if self.saver.map_or(Ok(false), |saver| saver.record(records))? {
            self.save()
        } else {
            Ok(())
        }
    }
}

impl<'a, P: Plugin> Solver<'a, P> {
    fn save(&self) -> Result<(), Failure> {
        let Some(saver) = self.saver else { return Ok(()) };
        let file = self.listing.as_ref().and_then(|listing| listing.file.as_ref());
        saver.save(file.map(|file| lock(file).synced()).transpose()?)
    }

    #[inline]
    fn prepare(
        &self,
        case: u64,
        problem: P,
        spare: Option<Box<Search<'a, P>>>,
    ) -> Result<Box<Search<'a, P>>, Failure> {
        let mut search = match spare {
            Some(mut search) => {
                search.set_problem(problem);
                search
            }
            None => Box::new(
                self.shared
                    .configure(Search::owning(problem), self.policy)
                    .memo_size(self.shared.memo_size / self.threads),
            ),
        };
        let saved = self.saver.zip(self.saver.map_or(Ok(None), |saver| saver.earlier(case))?);
        let is_fresh = saved.is_none();
        if let Some((saver, record)) = saved {
            *search = search.resume(saver.frontier(&record)?).map_err(|error| saver.fail(error))?;
        }
        if let Some(listing) = &self.listing {
            listing.begin_case(search.counted().saturated(), is_fresh && case > self.first_case);
        }
        Ok(search)
    }

    #[inline]
    fn search_on(&self, search: &mut Search<'_, P>, case: u64) -> Option<Stop> {
        match &self.listing {
            None => search.run(self.task),
            Some(listing) if listing.is_at_limit() => None,
            Some(listing) => search
                .for_each_in_parallel(|node| listing.visit(case, node))
                .stop()
                .filter(|_| !listing.is_at_limit()),
        }
    }
}
