//! The output of `enumerate`, which is written while the search runs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::answer::{Style, push_solution};
use super::console::{INTERRUPT, lock, print, remark};
use super::failure::{Failure, Status};
use super::listing_file::ListingFile;
use super::meter::Meter;
use super::plugins::CaseSearch;
use super::saver::Saver;
use super::shown::Shown;
use crate::run::limits::Stop;
use crate::run::options::Options;
use crate::run::task::Task;
use crate::run::ticks::Ticker;
use crate::tools::figures::plural;
use crate::tools::persist::checkpoint::Output;

const FLUSH_BYTES: usize = 1 << 15;

/// Aligned so that two threads' buffers share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Pending(Mutex<String>);

/// It lists one case at a time.
pub(super) struct Listing<'a> {
    meter: &'a Meter,
    style: Style,
    limit: Option<u64>,
    file: Option<Mutex<ListingFile>>,
    case: AtomicU64,
    /// The first is the batch's own thread's; the threads that join a case share the others.
    buffers: Box<[Pending]>,
    /// The solutions that earlier runs listed, and whether this run found anything left to search.
    listed_earlier: AtomicU64,
    has_searched: AtomicBool,
    failure: Mutex<Option<Failure>>,
}

impl<'a> Listing<'a> {
    pub fn new(
        meter: &'a Meter,
        style: Style,
        limit: Option<u64>,
        threads: usize,
        file: Option<ListingFile>,
    ) -> Self {
        Self {
            meter,
            style,
            limit,
            file: file.map(Mutex::new),
            case: 0.into(),
            buffers: (0..threads.max(2)).map(|_| Pending::default()).collect(),
            listed_earlier: 0.into(),
            has_searched: false.into(),
            failure: Mutex::new(None),
        }
    }

    pub fn has_file(&self) -> bool {
        self.file.is_some()
    }

    /// Lists what earlier runs have left of a case, up to the limit.
    pub fn list(
        &self,
        case: u64,
        needs_gap: bool,
        search: &mut dyn CaseSearch,
        ticker: &mut dyn Ticker,
    ) -> Option<Stop> {
        if needs_gap && !self.style.json {
            lock(&self.buffers[0].0).push('\n');
        }
        if search.so_far().is_none() {
            search.begin(Task::Enumerate);
        }
        let listed = search.counted().saturated();
        self.case.store(case, Ordering::Relaxed);
        self.listed_earlier.fetch_add(listed, Ordering::Relaxed);
        if search.so_far()?.finished || self.is_at_limit(search) {
            return None;
        }
        self.has_searched.store(true, Ordering::Relaxed);
        let max_solutions = self.limit.map(|limit| limit - listed);
        search.set_options(Options { max_solutions, ..search.options() });
        let stop = search.list(
            self.style.listed_parts(),
            &|thread, shown| self.take(thread, shown),
            ticker,
        );
        stop.filter(|_| !self.is_at_limit(search))
    }

    fn take(&self, thread: usize, shown: &Shown) {
        let buffer = match thread {
            0..=1 => thread,
            _ => 1 + (thread - 1) % (self.buffers.len() - 1),
        };
        let text = &mut *lock(&self.buffers[buffer].0);
        push_solution(text, self.case.load(Ordering::Relaxed), shown, self.style);
        if text.len() >= FLUSH_BYTES {
            self.write(text);
        }
    }

    fn is_at_limit(&self, search: &dyn CaseSearch) -> bool {
        self.limit.is_some_and(|limit| search.counted() >= limit)
    }

    pub fn end_case(&self, search: &dyn CaseSearch, was_shared: bool) -> Result<(), Failure> {
        let at_limit = self.file.as_ref().zip(self.limit).filter(|_| self.is_at_limit(search));
        let to_note = at_limit.filter(|(file, limit)| !lock(file).has_noted(*limit));
        // Other threads' buffers must not trail into the next case.
        if was_shared || to_note.is_some() {
            self.flush()?;
        }
        to_note.inspect(|(file, limit)| {
            lock(file).note_limit(self.case.load(Ordering::Relaxed), *limit)
        });
        Ok(())
    }

    fn write(&self, text: &mut String) {
        let written = match &self.file {
            _ if text.is_empty() => return,
            Some(file) => lock(file).write(text),
            None => self.meter.aside(|| print(text)),
        };
        if let Err(failure) = written {
            lock(&self.failure).get_or_insert(failure);
            INTERRUPT.cancel();
        }
        text.clear();
    }

    /// Fails if anything listed so far could not be written.
    pub fn flush(&self) -> Result<(), Failure> {
        self.buffers.iter().for_each(|buffer| self.write(&mut lock(&buffer.0)));
        lock(&self.failure).clone().map_or(Ok(()), Err)
    }

    pub fn synced(&self) -> Result<Option<Output>, Failure> {
        self.file.as_ref().map(|file| lock(file).synced()).transpose()
    }

    /// A shell's `>` has by now emptied the output of the earlier runs, so that must not pass unsaid.
    pub fn explain_resumption(&self, saver: &Saver, status: Status) -> Result<(), Failure> {
        let earlier = self.listed_earlier.load(Ordering::Relaxed);
        let solutions = plural(earlier, "solution");
        let was_done = status == Status::Finished && !self.has_searched.load(Ordering::Relaxed);
        let advice = "`-o F` keeps all solutions in one file";
        match &self.file {
            Some(file) if was_done => {
                remark(format_args!("note: {} is complete, with {solutions}", lock(file).name));
            }
            None if was_done && earlier > 0 => {
                return Err(saver.fail(format!(
                    "earlier runs listed {solutions}, and nothing is left; delete it to list them again ({advice})"
                )));
            }
            None if was_done => remark("note: earlier runs found that there is nothing to list"),
            None if earlier > 0 => remark(format_args!(
                "note: this output lacks the {solutions} that earlier runs listed ({advice})"
            )),
            _ => {}
        }
        Ok(())
    }
}
