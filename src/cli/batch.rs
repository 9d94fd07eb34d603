//! Spreads a stream of cases over the threads, and prints what they give in input order.
//!
//! One thread starts alone. Whenever it has been busy for a while, a spare thread is put to work:
//! on the next cases if there may be any, and otherwise inside a case that is taking long.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::thread::Scope;
use std::time::{Duration, Instant};

use super::cases::CaseReader;
use super::console::{INTERRUPT, lock, print, remark};
use super::meter::Meter;
use super::{Failure, Status};
use crate::tools::persist::checkpoint::Record;
use crate::{Plugin, Search};

/// Cases are taken in chunks of about this much work, so that threads seldom meet at a lock.
const CHUNK_TIME: Duration = Duration::from_micros(500);
const CHUNK_CASES: usize = 512;
const CHUNK_BYTES: u64 = 1 << 16;
/// With this much output waiting behind a slow case, no more cases are read.
const BACKLOG_BYTES: usize = 4 << 20;

/// What some cases in a row have to say.
#[derive(Default)]
pub(super) struct Report {
    pub answers: String,
    pub remarks: String,
    pub nodes: u64,
    /// For the checkpoint.
    pub records: Vec<(u64, Record)>,
    pub stopped: bool,
    /// Nothing after this is printed.
    pub last: bool,
    cases: u64,
    bytes: u64,
}

/// What is done with each case.
pub(super) trait Handler<P: Plugin>: Sync {
    /// `spare` is the thread's search of its last case, to be used again.
    fn handle<'a>(
        &'a self,
        number: u64,
        problem: P,
        spare: &mut Option<Box<Search<'a, P>>>,
        turn: &mut dyn Turn,
    ) -> Result<(), Failure>;

    /// Called often. Returns once all that was printed directly has left the process.
    fn flush(&self, records: Vec<(u64, Record)>) -> Result<(), Failure>;
}

/// A handler's link to the batch.
pub(super) trait Turn {
    fn report(&mut self) -> &mut Report;

    /// Says that the case is taking long, and gives the number of threads that it may now use.
    fn linger(&mut self) -> Result<usize, Failure>;
}

struct Queued<P> {
    /// Its place in the output, from 0.
    place: u64,
    number: u64,
    bytes: u64,
    problem: P,
}

struct Feed<P> {
    reader: CaseReader<P>,
    next_place: u64,
    /// Reported after the answers to the cases before it.
    error: Option<Failure>,
}

struct Desk<P> {
    spare_threads: usize,
    input_ended: bool,
    /// Cases that were stuck in a chunk behind a slow one.
    returned: VecDeque<Queued<P>>,
    /// Reports that wait for earlier ones, by the place of their first case.
    ready: BTreeMap<u64, Report>,
    backlog: usize,
    next_place: u64,
    closed: bool,
    stopped: bool,
    failure: Option<Failure>,
}

impl<P> Desk<P> {
    fn may_read(&self) -> bool {
        !self.input_ended && self.backlog < BACKLOG_BYTES
    }
}

pub(super) struct Batch<'a, P: Plugin> {
    handler: &'a dyn Handler<P>,
    meter: &'a Meter,
    /// False if the handler prints for itself, so that cases must run one at a time.
    side_by_side: bool,
    feed: Mutex<Feed<P>>,
    desk: Mutex<Desk<P>>,
}

impl<'a, P: Plugin> Batch<'a, P> {
    pub fn run(
        reader: CaseReader<P>,
        handler: &'a dyn Handler<P>,
        meter: &'a Meter,
        threads: usize,
        side_by_side: bool,
    ) -> Result<Status, Failure> {
        let feed = Mutex::new(Feed { reader, next_place: 0, error: None });
        let desk = Mutex::new(Desk {
            spare_threads: threads - 1,
            input_ended: false,
            returned: VecDeque::new(),
            ready: BTreeMap::new(),
            backlog: 0,
            next_place: 0,
            closed: false,
            stopped: false,
            failure: None,
        });
        let batch = Self { handler, meter, side_by_side, feed, desk };
        std::thread::scope(|scope| batch.work(scope));

        let (mut desk, mut feed) = (lock(&batch.desk), lock(&batch.feed));
        let interrupted = INTERRUPT.is_cancelled() && (!desk.input_ended || feed.error.is_some());
        match desk.failure.take().or(feed.error.take().filter(|_| !interrupted)) {
            Some(failure) => Err(failure),
            None if desk.stopped || interrupted => Ok(Status::Incomplete),
            None => {
                feed.reader
                    .input
                    .closing_note()
                    .inspect(|note| meter.aside(|| remark(format_args!("note: {note}"))));
                Ok(Status::Finished)
            }
        }
    }

    fn work<'s>(&'s self, scope: &'s Scope<'s, '_>) {
        struct StopOnPanic;
        impl Drop for StopOnPanic {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    INTERRUPT.cancel();
                }
            }
        }
        let _guard = StopOnPanic;
        let mut worker = Worker {
            batch: self,
            scope,
            chunk: VecDeque::new(),
            first_place: 0,
            report: Report::default(),
            borrowed_threads: 0,
        };
        let ended = worker.run();
        let ended = ended.and(self.handler.flush(std::mem::take(&mut worker.report.records)));
        let mut desk = lock(&self.desk);
        desk.spare_threads += 1;
        if let Err(failure) = ended {
            desk.failure.get_or_insert(failure);
            desk.closed = true;
            INTERRUPT.cancel();
        }
    }

    /// Fills `chunk` with up to `size` cases in a row.
    fn take(&self, chunk: &mut VecDeque<Queued<P>>, size: usize) {
        {
            let mut desk = lock(&self.desk);
            if desk.closed || INTERRUPT.is_cancelled() {
                return;
            }
            chunk.extend(desk.returned.pop_front());
            while chunk.len() < size
                && let Some(next) = desk.returned.pop_front_if(|next| {
                    chunk.back().is_some_and(|last| last.place + 1 == next.place)
                })
            {
                chunk.push_back(next);
            }
            if !chunk.is_empty() || !desk.may_read() {
                return;
            }
        }
        let feed = &mut *lock(&self.feed);
        let mut chunk_bytes = 0;
        // Someone who types cases is waiting for the answers to those read so far.
        while chunk.is_empty()
            || (chunk.len() < size && chunk_bytes < CHUNK_BYTES && !feed.reader.input.may_block())
        {
            let Some(problem) = feed.reader.next_problem().unwrap_or_else(|error| {
                feed.error = Some(error);
                None
            }) else {
                return lock(&self.desk).input_ended = true;
            };
            let bytes = feed.reader.input.case_text().len() as u64 + 1;
            chunk.push_back(Queued {
                place: feed.next_place,
                number: feed.reader.input.case(),
                bytes,
                problem,
            });
            feed.next_place += 1;
            chunk_bytes += bytes;
        }
    }

    /// Prints the report, and any that waited for it, once all before it are printed.
    fn deliver(&self, place: u64, mut report: Report) -> Result<(), Failure> {
        self.meter.add(report.cases, report.bytes, report.nodes);
        self.handler.flush(std::mem::take(&mut report.records))?;
        let desk = &mut *lock(&self.desk);
        let size =
            |report: &Report| report.answers.len() + report.remarks.len() + size_of::<Report>();
        if report.cases > 0 {
            desk.backlog += size(&report);
            desk.ready.insert(place, report);
        }
        while !desk.closed
            && let Some(report) = desk.ready.remove(&desk.next_place)
        {
            desk.backlog -= size(&report);
            desk.next_place += report.cases;
            desk.stopped |= report.stopped;
            desk.closed = report.last;
            self.meter.aside(|| {
                print(&report.answers).inspect(|()| report.remarks.lines().for_each(remark))
            })?;
        }
        Ok(())
    }
}

struct Worker<'s, 'e, 'a, P: Plugin> {
    batch: &'s Batch<'a, P>,
    scope: &'s Scope<'s, 'e>,
    chunk: VecDeque<Queued<P>>,
    first_place: u64,
    report: Report,
    /// Spare threads at work inside the current case.
    borrowed_threads: usize,
}

impl<P: Plugin> Worker<'_, '_, '_, P> {
    fn run(&mut self) -> Result<(), Failure> {
        let batch = self.batch;
        let began = Instant::now();
        let (mut size, mut spare) = (1, None);
        loop {
            batch.take(&mut self.chunk, size);
            let Some(first) = self.chunk.front() else { return Ok(()) };
            self.first_place = first.place;
            let started = Instant::now();
            while !self.report.last
                && let Some(case) = self.chunk.pop_front()
            {
                batch.handler.handle(case.number, case.problem, &mut spare, self)?;
                self.report.cases += 1;
                self.report.bytes += case.bytes;
                if self.borrowed_threads > 0 {
                    lock(&batch.desk).spare_threads += std::mem::take(&mut self.borrowed_threads);
                }
                if !batch.side_by_side && !self.report.remarks.is_empty() && !self.report.last {
                    self.deliver()?;
                }
            }
            self.chunk.clear();
            size = if started.elapsed() < CHUNK_TIME {
                (size * 2).min(CHUNK_CASES)
            } else {
                size.div_ceil(2)
            };
            self.deliver()?;
            batch.meter.show(|| None);
            if began.elapsed() > CHUNK_TIME {
                self.recruit(&mut lock(&batch.desk));
            }
        }
    }

    fn deliver(&mut self) -> Result<(), Failure> {
        let place = self.first_place;
        self.first_place += self.report.cases;
        self.batch.deliver(place, std::mem::take(&mut self.report))
    }

    /// Starts a spare thread on further cases, and says whether there may be any.
    fn recruit(&self, desk: &mut Desk<P>) -> bool {
        let has_work = self.batch.side_by_side && (desk.may_read() || !desk.returned.is_empty());
        let (batch, scope) = (self.batch, self.scope);
        if has_work
            && desk.spare_threads > 0
            && std::thread::Builder::new().spawn_scoped(scope, move || batch.work(scope)).is_ok()
        {
            desk.spare_threads -= 1;
        }
        has_work
    }
}

impl<P: Plugin> Turn for Worker<'_, '_, '_, P> {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }

    fn linger(&mut self) -> Result<usize, Failure> {
        self.deliver()?;
        let desk = &mut *lock(&self.batch.desk);
        if !self.chunk.is_empty() {
            desk.returned.append(&mut self.chunk);
            desk.returned.make_contiguous().sort_by_key(|case| case.place);
        }
        if !self.recruit(desk) {
            self.borrowed_threads += std::mem::take(&mut desk.spare_threads);
        }
        Ok(1 + self.borrowed_threads)
    }
}
