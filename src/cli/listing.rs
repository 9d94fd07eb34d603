//! The output of `enumerate`, which is written while the search runs.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};

use super::answer::{Style, push_json, push_line};
use super::console::{INTERRUPT, lock, print, remark};
use super::listing_file::ListingFile;
use super::meter::Meter;
use super::saver::Saver;
use super::{Failure, Status};
use crate::tools::figures::plural;
use crate::{Node, Plugin};

const FLUSH_BYTES: usize = 1 << 15;

/// Aligned so that two threads' buffers share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Pending(Mutex<String>);

pub(super) struct Listing<'a> {
    meter: &'a Meter,
    style: Style,
    limit: Option<u64>,
    /// Solutions of the current case so far; kept only under a limit.
    listed: AtomicU64,
    /// Solutions that earlier runs listed, and whether this run found anything left to search.
    listed_earlier: AtomicU64,
    has_searched: AtomicBool,
    /// The first is the batch's own thread's; the threads that join a case share the others.
    buffers: Box<[Pending]>,
    failure: Mutex<Option<Failure>>,
    pub file: Option<Mutex<ListingFile>>,
}

thread_local!(static BUFFER: Cell<Option<usize>> = const { Cell::new(None) });
static THREADS_SEEN: AtomicUsize = AtomicUsize::new(0);

impl<'a> Listing<'a> {
    pub fn new(
        meter: &'a Meter,
        style: Style,
        limit: Option<u64>,
        threads: usize,
        file: Option<ListingFile>,
    ) -> Self {
        BUFFER.set(Some(0));
        let buffers = (0..threads.max(2)).map(|_| Pending::default()).collect();
        Self {
            meter,
            style,
            limit,
            listed: 0.into(),
            listed_earlier: 0.into(),
            has_searched: false.into(),
            buffers,
            failure: Mutex::new(None),
            file: file.map(Mutex::new),
        }
    }

    /// Starts a case, of which an earlier run may have listed some solutions.
    pub fn begin_case(&self, listed: u64, needs_gap: bool) {
        self.listed.store(listed, Ordering::Relaxed);
        self.listed_earlier.fetch_add(listed, Ordering::Relaxed);
        if needs_gap && !self.style.json {
            lock(&self.buffers[0].0).push('\n');
        }
    }

    pub fn end_case(&self, case: u64, was_shared: bool, has_searched: bool) -> Result<(), Failure> {
        self.has_searched.fetch_or(has_searched, Ordering::Relaxed);
        let at_limit = self.file.as_ref().zip(self.limit).filter(|_| self.is_at_limit());
        // Other threads' buffers must not trail into the next case.
        if was_shared || at_limit.is_some_and(|(file, limit)| !lock(file).has_noted(limit)) {
            self.flush()?;
        }
        at_limit.inspect(|(file, limit)| lock(file).note_limit(case, *limit));
        Ok(())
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

    pub fn is_at_limit(&self) -> bool {
        self.limit.is_some_and(|limit| self.listed.load(Ordering::Relaxed) >= limit)
    }

    pub fn visit<P: Plugin>(&self, case: u64, node: Node<'_, P>) -> ControlFlow<()> {
        #[derive(serde::Serialize)]
        struct Line<'a> {
            case: u64,
            solution: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            drawing: Option<&'a str>,
        }
        if self.limit.is_some_and(|limit| self.listed.fetch_add(1, Ordering::Relaxed) >= limit) {
            return ControlFlow::Break(());
        }
        let problem = node.problem;
        let solution = problem.solution(node.state, node.moves);
        let drawing = self.style.show.then(|| problem.draw(node.state, node.moves));
        let own = BUFFER.get().unwrap_or_else(|| {
            1 + THREADS_SEEN.fetch_add(1, Ordering::Relaxed) % (self.buffers.len() - 1)
        });
        BUFFER.set(Some(own));
        let text = &mut *lock(&self.buffers[own].0);
        if self.style.json {
            push_json(text, &Line { case, solution: &solution, drawing: drawing.as_deref() });
        } else {
            push_line(text, &solution);
            drawing
                .iter()
                .filter(|drawing| **drawing != solution)
                .for_each(|drawing| push_line(text, drawing));
            // A blank line ends whatever takes several.
            if drawing.is_some() || solution.contains('\n') {
                text.push('\n');
            }
        }
        if text.len() >= FLUSH_BYTES {
            self.write(text);
        }
        if self.is_at_limit() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn write(&self, text: &mut String) {
        if !text.is_empty()
            && let Err(failure) = match &self.file {
                Some(file) => lock(file).write(text),
                None => self.meter.aside(|| print(text)),
            }
        {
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
}
