//! The one depth-first engine. It searches a branch of the tree, and can pause at any node.
//!
//! `recursion` is the depth-first step as the textbook has it. When it must pause, it unwinds into
//! the explicit `stack`, which goes on from there, and which also takes the nodes that need a record
//! of their own: for the memo, an observer, a shuffle or a pass's limit. Both judge nodes and moves
//! through `rules`. The cheapest counts go faster still in `batches`.
//! `position` passes unexplored branches in and out.

mod batches;
mod dfs;
mod discrepancies;
mod frames;
mod handover;
pub(crate) mod levels;
mod marks;
pub(crate) mod memo;
pub(crate) mod pass;
mod position;
pub(crate) mod probe;
mod records;
mod recursion;
pub(crate) mod rules;
mod stack;
pub(crate) mod stats;
mod table;
pub(crate) mod tally;
pub(crate) mod variants;

use std::sync::{Mutex, MutexGuard, PoisonError};

use batches::Batches;
use dfs::Dfs;
use discrepancies::Discrepancies;
use levels::plan::{WalkPlan, Walked};
use levels::{Walk, WalkCall};
use marks::Marks;
use memo::call::MemoCall;
use memo::open_nodes::OpenNodes;
use pass::{PassConfig, Pause, Slice};
use records::Landmark;
use rules::RuleRunner;
use stats::Stats;
use tally::Tally;
use variants::Visitor;

use crate::model::moves::{Listed, MoveStore};
use crate::model::observer::{Node, Observer};
use crate::model::out_of_line::{OutOfLine, Reset};
use crate::model::policy::catalog::Catalog;
use crate::model::problem::SearchProblem;
use crate::model::undo::Rewind;

/// As much as a main thread has, so that a state that fits there fits on a helper.
pub(crate) const HELPER_STACK_BYTES: usize = 8 << 20;

/// A panic on another thread is raised again by the caller's, so a poisoned lock needs no second one.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Mark<P> = <<P as SearchProblem>::State as Rewind>::Mark;

/// A node on the path, and how far its moves have been tried.
struct Frame<P: SearchProblem> {
    cursor: P::Moves,
    taken: u32,
}

/// The one state that an engine works on, and the way back to the root.
struct Working<P: SearchProblem> {
    state: P::State,
    root: Mark<P>,
}

impl<P: SearchProblem> Working<P> {
    #[inline(never)]
    fn new(mut state: P::State) -> Box<Self> {
        Box::new(Self { root: state.mark(), state })
    }
}

/// What a frame has besides, in a pass that shuffles.
struct Shuffled {
    seed: u64,
    /// Its moves, unless the order did the shuffling. Its own cursor is then spent.
    moves: Option<Listed>,
    /// Where its children's lists may start.
    end: usize,
}

/// A move of the deepest frame that the rules let through, but that there was no budget for.
#[derive(Clone, Copy)]
struct NextMove<M> {
    step: M,
    /// The index from which to look for it again.
    from: u32,
}

/// Who hears of a search as it goes.
pub(crate) struct Listeners<'a, 'v, 'o, P: SearchProblem> {
    pub visitor: Option<&'a mut (dyn Visitor<P> + 'v)>,
    pub observer: Option<&'a mut (dyn Observer<P> + 'o)>,
}

impl<P: SearchProblem> Reset for Option<Box<Walk<P>>> {
    #[inline(never)]
    fn reset_to_default(&mut self) {
        *self = None;
    }
}

pub(crate) struct Engine<P: SearchProblem> {
    /// Its state is that of the deepest frame, or of the root if there is none.
    working: Option<Box<Working<P>>>,
    /// Whether it holds a branch with work left. Without frames, that is the whole tree.
    is_busy: bool,
    /// One for each node on the path.
    frames: Vec<Frame<P>>,
    next: Option<NextMove<P::Move>>,
    /// The untried moves of shallower frames are not this engine's.
    min_depth: usize,
    /// Shallower frames are known to have no move to give away.
    spent_depth: usize,
    /// The move taken at each depth.
    moves: Vec<P::Move>,
    store: MoveStore<P::Move>,
    shuffled: Vec<Shuffled>,
    shuffled_store: MoveStore<P::Move>,
    discrepancies: Discrepancies,
    /// The depths at which the target changes on the path, if any rule has read it.
    targets: Vec<(u32, i64)>,
    target_was_read: bool,
    /// For each frame that the recursion leaves as it unwinds, the move that it took last, if it has
    /// not come back from that.
    unwound_moves: Vec<Option<P::Move>>,
    marks: Marks<P>,
    landmark: OutOfLine<Landmark>,
    batches: Batches<P::State, P::Moves>,
    open: OutOfLine<OpenNodes>,
    walk: OutOfLine<Option<Box<Walk<P>>>>,
    stats: Option<Box<Stats>>,
}

impl<P: SearchProblem> Engine<P> {
    pub fn new() -> Self {
        Self {
            working: None,
            is_busy: false,
            frames: Vec::new(),
            next: None,
            min_depth: 0,
            spent_depth: 0,
            moves: Vec::new(),
            store: MoveStore::default(),
            shuffled: Vec::new(),
            shuffled_store: MoveStore::default(),
            discrepancies: Discrepancies::default(),
            targets: Vec::new(),
            target_was_read: false,
            unwound_moves: Vec::new(),
            marks: Marks::NEW,
            landmark: OutOfLine::default(),
            batches: Batches::NEW,
            open: OutOfLine::default(),
            walk: None.into(),
            stats: None,
        }
    }

    /// Drops its problem's state and its counts, and keeps its memory for the next problem.
    #[inline]
    pub fn reset(&mut self) {
        self.working = None;
        self.is_busy = false;
        self.drop_walk();
        self.stats = None;
        self.frames.clear();
        self.batches = Batches::NEW;
        self.open.reset();
    }

    /// Goes back to the root, before any rule. `make` builds that the first time.
    pub fn root(&mut self, make: impl FnOnce() -> P::State) -> &mut P::State {
        self.is_busy = false;
        self.frames.clear();
        if let Some(working) = &mut self.working {
            working.state.rewind(&working.root);
        }
        &mut self.working.get_or_insert_with(|| Working::new(make())).state
    }

    /// Searches on until the slice is used up, its solutions are found or the branch is done.
    #[inline(always)]
    pub fn step(
        &mut self,
        rules: RuleRunner<'_, P>,
        config: &PassConfig<'_>,
        slice: &Slice<'_>,
        listeners: Listeners<'_, '_, '_, P>,
    ) -> (Pause, Tally) {
        let mut working = self.working.take().expect("a branch is loaded");
        let observer = listeners.observer.map(|observer| observer as _);
        let mut dfs = Dfs::new(self, rules, config, slice, observer);
        dfs.memo = config.memo.map(|memo| MemoCall::new(memo, config, slice, dfs.enough.as_ref()));
        let pause = dfs.search(&mut working.state, listeners.visitor);
        let tally = dfs.finish();
        drop(dfs);
        self.working = Some(working);
        self.is_busy = pause != Pause::Done;
        (pause, tally)
    }

    /// Takes its walk on by a slice, or begins one with this plan. Its branch stays as it is.
    pub fn walk(&mut self, plan: &WalkPlan, call: &WalkCall<'_, P>) -> Walked {
        let walk = self.walk.get_or_insert_with(|| Box::new(Walk::new(*plan, call)));
        walk.widen_room(plan.bytes);
        walk.advance(call, &mut self.stats)
    }

    pub fn drop_walk(&mut self) {
        self.walk.reset_to_default();
    }

    /// It is built where it will lie, as a copy would stall on the narrow writes just made to it.
    #[inline(always)]
    fn push_frame(&mut self, cursor: P::Moves, taken: u32) {
        self.frames.extend(std::iter::once_with(|| Frame { cursor, taken }));
    }

    pub fn depth(&self) -> usize {
        self.frames.len().saturating_sub(1)
    }

    /// The node that it paused at.
    #[inline]
    pub fn node<'a>(&'a self, problem: &'a P, target: i64) -> Node<'a, P> {
        let state = &self.working.as_ref().expect("a branch is loaded").state;
        Node { problem, state, moves: &self.moves[..self.depth()], target }
    }

    /// Its statistics, which it gathers from when they are set.
    pub fn stats(&self) -> Option<&Stats> {
        self.stats.as_deref()
    }

    pub fn gather_stats(&mut self, catalog: &Catalog) {
        self.stats.get_or_insert_with(|| Box::new(Stats::new(catalog)));
    }
}
