//! Spreads a stream of cases over the threads, and prints what they give in input order.
//!
//! One thread starts alone. Whenever it has been busy for a while, a spare thread is put to work:
//! on the next cases if there may be any, and otherwise inside a case that is taking long.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use std::thread::Scope;
use std::time::{Duration, Instant};

use super::cases::CaseReader;
use super::console::{INTERRUPT, lock, print, remark};
use super::declared::Problem;
use super::failure::{Failure, Status};
use super::meter::Meter;
use super::plugins::CaseSearch;
use crate::tools::persist::checkpoint::Record;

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

/// A thread's search, which it uses again for each short case.
pub(super) struct Spare<'a> {
    pub search: Box<dyn CaseSearch + 'a>,
    /// The case whose improvements are logged, or 0: a batch of tiny ones would flood the log.
    pub logged_case: Arc<AtomicU64>,
}

/// What is done with each case.
pub(super) trait Handler: Sync {
    /// What an earlier run left of a case. It is asked in the order of the input.
    fn earlier(&self, case: u64) -> Result<Option<Record>, Failure>;

    /// `spare` is the thread's search of its last case, to be used again.
    fn handle<'a>(
        &'a self,
        case: QueuedCase,
        spare: &mut Option<Spare<'a>>,
        context: &mut dyn CaseContext,
    ) -> Result<(), Failure>;

    /// Called often. Returns once all that was printed directly has left the process.
    fn flush(&self, records: Vec<(u64, Record)>) -> Result<(), Failure>;
}

/// A handler's link to the batch.
pub(super) trait CaseContext {
    fn report(&mut self) -> &mut Report;

    /// Says that the case is taking long, and gives the number of threads that it may now use.
    fn request_threads(&mut self) -> Result<usize, Failure>;
}

pub(super) struct QueuedCase {
    /// Its place in the output, from 0.
    index: u64,
    bytes: u64,
    pub number: u64,
    pub problem: Problem,
    pub earlier: Option<Record>,
    /// Zero unless the batch was asked to measure it.
    pub reading_time: Duration,
}

struct Feed {
    reader: CaseReader,
    next_index: u64,
    times_reading: bool,
    /// Reported after the answers to the cases before it.
    error: Option<Failure>,
}

struct OutputQueue {
    spare_threads: usize,
    input_ended: bool,
    /// Cases that were stuck in a chunk behind a slow one.
    returned: VecDeque<QueuedCase>,
    /// Reports that wait for earlier ones, by the index of their first case.
    ready: BTreeMap<u64, Report>,
    backlog: usize,
    next_index: u64,
    closed: bool,
    stopped: bool,
    failure: Option<Failure>,
}

impl OutputQueue {
    fn may_read(&self) -> bool {
        !self.input_ended && self.backlog < BACKLOG_BYTES
    }
}

pub(super) struct Batch<'a> {
    handler: &'a dyn Handler,
    meter: &'a Meter,
    /// False if the handler prints for itself, so that cases must run one at a time.
    side_by_side: bool,
    feed: Mutex<Feed>,
    queue: Mutex<OutputQueue>,
}

impl<'a> Batch<'a> {
    pub fn run(
        reader: CaseReader,
        handler: &'a dyn Handler,
        meter: &'a Meter,
        threads: usize,
        side_by_side: bool,
        times_reading: bool,
    ) -> Result<Status, Failure> {
        let feed = Mutex::new(Feed { reader, next_index: 0, times_reading, error: None });
        let queue = Mutex::new(OutputQueue {
            spare_threads: threads - 1,
            input_ended: false,
            returned: VecDeque::new(),
            ready: BTreeMap::new(),
            backlog: 0,
            next_index: 0,
            closed: false,
            stopped: false,
            failure: None,
        });
        let batch = Self { handler, meter, side_by_side, feed, queue };
        std::thread::scope(|scope| batch.work(scope));

        let (mut queue, mut feed) = (lock(&batch.queue), lock(&batch.feed));
        let interrupted = INTERRUPT.is_cancelled() && (!queue.input_ended || feed.error.is_some());
        match queue.failure.take().or(feed.error.take().filter(|_| !interrupted)) {
            Some(failure) => Err(failure),
            None if queue.stopped || interrupted => Ok(Status::Incomplete),
            None => {
                feed.reader
                    .input
                    .closing_notes()
                    .for_each(|note| meter.aside(|| remark(format_args!("note: {note}"))));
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
            first_index: 0,
            report: Report::default(),
            borrowed_threads: 0,
        };
        let ended = worker.run();
        let ended = ended.and(self.handler.flush(std::mem::take(&mut worker.report.records)));
        let mut queue = lock(&self.queue);
        queue.spare_threads += 1;
        if let Err(failure) = ended {
            queue.failure.get_or_insert(failure);
            queue.closed = true;
            INTERRUPT.cancel();
        }
    }

    /// Fills `chunk` with up to `size` cases in a row.
    fn take(&self, chunk: &mut VecDeque<QueuedCase>, size: usize) {
        {
            let mut queue = lock(&self.queue);
            if queue.closed || INTERRUPT.is_cancelled() {
                return;
            }
            chunk.extend(queue.returned.pop_front());
            while chunk.len() < size
                && let Some(next) = queue.returned.pop_front_if(|next| {
                    chunk.back().is_some_and(|last| last.index + 1 == next.index)
                })
            {
                chunk.push_back(next);
            }
            if !chunk.is_empty() || !queue.may_read() {
                return;
            }
        }
        let feed = &mut *lock(&self.feed);
        let mut chunk_bytes = 0;
        // Someone who types cases is waiting for the answers to those read so far.
        while chunk.is_empty()
            || (chunk.len() < size && chunk_bytes < CHUNK_BYTES && !feed.reader.input.may_block())
        {
            let started = feed.times_reading.then(Instant::now);
            let mut read = || {
                let Some(problem) = feed.reader.next_problem()? else { return Ok(None) };
                Ok(Some((problem, self.handler.earlier(feed.reader.input.case())?)))
            };
            let Some((problem, earlier)) = read().unwrap_or_else(|error| {
                feed.error = Some(error);
                None
            }) else {
                return lock(&self.queue).input_ended = true;
            };
            let bytes = feed.reader.input.case_text().len() as u64 + 1;
            chunk.push_back(QueuedCase {
                index: feed.next_index,
                number: feed.reader.input.case(),
                bytes,
                problem,
                earlier,
                reading_time: started.map_or(Duration::ZERO, |started| started.elapsed()),
            });
            feed.next_index += 1;
            chunk_bytes += bytes;
        }
    }

    /// Prints the report, and any that waited for it, once all before it are printed.
    fn deliver(&self, index: u64, mut report: Report) -> Result<(), Failure> {
        self.meter.add(report.cases, report.bytes, report.nodes);
        self.handler.flush(std::mem::take(&mut report.records))?;
        let queue = &mut *lock(&self.queue);
        let size =
            |report: &Report| report.answers.len() + report.remarks.len() + size_of::<Report>();
        if report.cases > 0 {
            queue.backlog += size(&report);
            queue.ready.insert(index, report);
        }
        while !queue.closed
            && let Some(report) = queue.ready.remove(&queue.next_index)
        {
            queue.backlog -= size(&report);
            queue.next_index += report.cases;
            queue.stopped |= report.stopped;
            queue.closed = report.last;
            self.meter.aside(|| {
                print(&report.answers).inspect(|()| report.remarks.lines().for_each(remark))
            })?;
        }
        Ok(())
    }
}

struct Worker<'s, 'e, 'a> {
    batch: &'s Batch<'a>,
    scope: &'s Scope<'s, 'e>,
    chunk: VecDeque<QueuedCase>,
    first_index: u64,
    report: Report,
    /// Spare threads at work inside the current case.
    borrowed_threads: usize,
}

impl Worker<'_, '_, '_> {
    fn run(&mut self) -> Result<(), Failure> {
        let batch = self.batch;
        let began = Instant::now();
        let (mut size, mut spare) = (1, None);
        loop {
            batch.take(&mut self.chunk, size);
            let Some(first) = self.chunk.front() else { return Ok(()) };
            self.first_index = first.index;
            let started = Instant::now();
            while !self.report.last
                && let Some(case) = self.chunk.pop_front()
            {
                let bytes = case.bytes;
                batch.handler.handle(case, &mut spare, self)?;
                self.report.cases += 1;
                self.report.bytes += bytes;
                if self.borrowed_threads > 0 {
                    lock(&batch.queue).spare_threads += std::mem::take(&mut self.borrowed_threads);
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
                self.recruit(&mut lock(&batch.queue));
            }
        }
    }

    fn deliver(&mut self) -> Result<(), Failure> {
        let index = self.first_index;
        self.first_index += self.report.cases;
        self.batch.deliver(index, std::mem::take(&mut self.report))
    }

    /// Starts a spare thread on further cases, and says whether there may be any.
    fn recruit(&self, queue: &mut OutputQueue) -> bool {
        let has_work = self.batch.side_by_side && (queue.may_read() || !queue.returned.is_empty());
        let (batch, scope) = (self.batch, self.scope);
        if has_work
            && queue.spare_threads > 0
            && std::thread::Builder::new().spawn_scoped(scope, move || batch.work(scope)).is_ok()
        {
            queue.spare_threads -= 1;
        }
        has_work
    }
}

impl CaseContext for Worker<'_, '_, '_> {
    fn report(&mut self) -> &mut Report {
        &mut self.report
    }

    fn request_threads(&mut self) -> Result<usize, Failure> {
        self.deliver()?;
        let queue = &mut *lock(&self.batch.queue);
        if !self.chunk.is_empty() {
            queue.returned.append(&mut self.chunk);
            queue.returned.make_contiguous().sort_by_key(|case| case.index);
        }
        if !self.recruit(queue) {
            self.borrowed_threads += std::mem::take(&mut queue.spare_threads);
        }
        Ok(1 + self.borrowed_threads)
    }
}
