//! Expanding a large level on several threads. Each takes a part of it, and owns a part of the next.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::expand::{Expander, Expansion, Halt};
use super::findings::Findings;
use super::level::Part;
use super::post::{Inbox, Post};
use super::{SHARED_NODES, Walk, WalkCall};
use crate::engine::stats::Stats;
use crate::engine::{HELPER_STACK_BYTES, lock};
use crate::model::problem::SearchProblem;

impl<P: SearchProblem<State: Send> + Sync> Walk<P> {
    /// Expands what is left of the level on all threads, if that is much.
    pub(crate) fn expand_together(&mut self, call: &WalkCall<'_, P>) -> Result<(), Halt> {
        let out = &mut self.expander.out;
        let left: usize =
            self.parents.iter().map(|part| part.nodes.len - part.next.node as usize).sum();
        if call.threads == 1 || left < SHARED_NODES / 2 || out.budget < SHARED_NODES as u64 {
            return Ok(());
        }
        let board = Board {
            open: std::mem::take(&mut self.parents),
            spent: std::mem::take(&mut self.spares),
            nodes: 0,
            findings: Findings::default(),
            stats: Stats::default(),
            halt: None,
        };
        let level = &expansion!(self, call);
        let inboxes = self.children.iter().map(|_| Inbox::default()).collect();
        let crew = Crew {
            level,
            inboxes,
            gathers_stats: out.stats.is_some(),
            board: board.into(),
            expanding: 0.into(),
        };
        work_together(&crew, call.threads, out.budget);
        let board = crew.board.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.parents = board.open;
        self.spares = board.spent;
        out.budget -= board.nodes;
        out.findings.absorb(&board.findings);
        out.stats.iter_mut().for_each(|stats| stats.absorb(&board.stats));
        // What is left of the budget is for one thread to use up.
        board
            .halt
            .filter(|&halt| halt != Halt::Budget || out.budget >= SHARED_NODES as u64)
            .map_or(Ok(()), Err)
    }
}

trait Work {
    /// Expands parts on the calling thread, which has this number, for at most so many nodes.
    fn work(&self, thread: usize, budget: u64);
}

struct Crew<'a, P: SearchProblem> {
    level: &'a Expansion<'a, P>,
    inboxes: Vec<Inbox<P::State>>,
    gathers_stats: bool,
    board: Mutex<Board<P::State>>,
    /// The threads that may still post children.
    expanding: AtomicUsize,
}

/// Counts a thread as expanding until it is dropped, so that a panic keeps no other waiting.
struct Expanding<'a>(&'a AtomicUsize);

impl<'a> Expanding<'a> {
    fn begin(threads: &'a AtomicUsize) -> Self {
        threads.fetch_add(1, Ordering::AcqRel);
        Self(threads)
    }
}

impl Drop for Expanding<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::AcqRel);
    }
}

struct Board<S> {
    /// The parts that have nodes left to expand, and those that are done.
    open: Vec<Part<S>>,
    spent: Vec<Part<S>>,
    nodes: u64,
    findings: Findings,
    stats: Stats,
    halt: Option<Halt>,
}

impl<P: SearchProblem<State: Send>> Work for Crew<'_, P> {
    fn work(&self, thread: usize, budget: u64) {
        let mut expander = Expander::new(0);
        expander.out.budget = budget;
        let post = Post::new(&self.inboxes, thread);
        let level = &Expansion { post: Some(&post), ..*self.level };
        let catalog = self.level.book.catalog();
        expander.out.stats = self.gathers_stats.then(|| Box::new(Stats::new(catalog)));
        let root = || unreachable!("threads share only levels that hold their states");
        let (children, terms) = (self.level.children, self.level.terms());
        let expanding = Expanding::begin(&self.expanding);
        let mut halt = None;
        while halt.is_none() {
            let Some(mut part) = lock(&self.board).open.pop() else { break };
            halt = expander.expand(level, &mut part, &root).err();
            let mut board = lock(&self.board);
            if halt.is_some() { board.open.push(part) } else { board.spent.push(part) }
        }
        drop(expanding);

        // Merging is most of the work, so it still takes its share of that from the others.
        let mut merged = Ok(());
        while thread < children.len()
            && merged.is_ok()
            && self.expanding.load(Ordering::Acquire) > 0
        {
            merged = post.empty_inbox(children, thread, terms);
            std::thread::yield_now();
        }
        // Whoever ends last leaves no parcel behind.
        let has_room = merged.is_ok()
            && (0..children.len()).all(|part| post.empty_inbox(children, part, terms).is_ok());
        let mut board = lock(&self.board);
        board.halt = board.halt.max(if has_room { halt } else { Some(Halt::NoRoom) });
        board.nodes += budget - expander.out.budget;
        board.findings.absorb(&expander.out.findings);
        expander.out.stats.inspect(|stats| board.stats.absorb(stats));
    }
}

/// Has so many threads, the caller's among them, share a budget of nodes.
fn work_together(crew: &(dyn Work + Sync), threads: usize, budget: u64) {
    let share = budget / threads as u64;
    std::thread::scope(|scope| {
        let builder = || std::thread::Builder::new().stack_size(HELPER_STACK_BYTES);
        // If the system has no more threads, it makes do with those that it has.
        let spawn = |thread| builder().spawn_scoped(scope, move || crew.work(thread, share)).ok();
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        crew.work(0, share);
        for helper in helpers {
            helper.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
}
