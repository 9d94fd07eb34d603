//! Expanding a large level on several threads. Each takes a part of it, and owns a part of the next.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::expand::{Expander, Expansion, Halt};
use super::findings::Findings;
use super::level::Part;
use super::next::Post;
use crate::engine::stats::Stats;
use crate::engine::{HELPER_STACK_BYTES, lock};
use crate::model::problem::SearchProblem;

/// It is chosen where `P` is known to be shareable, so that no other search needs that bound.
pub(crate) type ShareCrew<P> = for<'s> fn(&'s Crew<'s, P>) -> &'s (dyn Work + Sync);

pub(crate) trait Work {
    /// Expands parts on the calling thread, which has this number, for at most so many nodes.
    fn work(&self, thread: usize, budget: u64);
}

pub(crate) struct Crew<'a, P: SearchProblem> {
    pub(super) level: &'a Expansion<'a, P>,
    pub(super) gathers_stats: bool,
    pub(super) board: Mutex<Board<P::State>>,
    /// The threads that may still post children.
    pub(super) expanding: AtomicUsize,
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

pub(super) struct Board<S> {
    /// The parts that have nodes left to expand, and those that are done.
    pub open: Vec<Part<S>>,
    pub spent: Vec<Part<S>>,
    pub nodes: u64,
    pub findings: Findings,
    pub stats: Stats,
    pub halt: Option<Halt>,
}

impl<P: SearchProblem> Work for Crew<'_, P> {
    fn work(&self, thread: usize, budget: u64) {
        let mut expander = Expander::new(0);
        expander.out.budget = budget;
        expander.out.post = Some(Post::new(thread));
        let catalog = self.level.book.catalog();
        expander.out.stats = self.gathers_stats.then(|| Box::new(Stats::new(catalog)));
        let root = || unreachable!("threads share only levels that hold their states");
        let (children, terms) = (self.level.children, self.level.terms());
        let expanding = Expanding::begin(&self.expanding);
        let mut halt = None;
        while halt.is_none() {
            let Some(mut part) = lock(&self.board).open.pop() else { break };
            halt = expander.expand(self.level, &mut part, &root).err();
            let mut board = lock(&self.board);
            if halt.is_some() { board.open.push(part) } else { board.spent.push(part) }
        }
        drop(expanding);

        // Merging is most of the work, so it still takes its share of that from the others.
        let mut post = Post::new(thread);
        let mut merged = Ok(());
        while let Some(own) = children.get(thread)
            && merged.is_ok()
            && self.expanding.load(Ordering::Acquire) > 0
        {
            merged = post.empty_inbox(own, terms);
            std::thread::yield_now();
        }
        // Whoever ends last leaves no parcel behind.
        let has_room =
            merged.is_ok() && children.iter().all(|part| post.empty_inbox(part, terms).is_ok());
        let mut board = lock(&self.board);
        board.halt = board.halt.max(if has_room { halt } else { Some(Halt::NoRoom) });
        board.nodes += budget - expander.out.budget;
        board.findings.absorb(&expander.out.findings);
        expander.out.stats.inspect(|stats| board.stats.absorb(stats));
    }
}

/// Has so many threads, the caller's among them, share a budget of nodes.
pub(super) fn work_together(crew: &(dyn Work + Sync), threads: usize, budget: u64) {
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
